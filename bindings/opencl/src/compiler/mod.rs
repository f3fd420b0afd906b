//! Compiles and links with spvc. Each program gets a compiler of its own, so builds run side by side, see the files as they
//! are now, and leave nothing behind.

mod artifact;
mod options;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spvc_db::{Compilation, Compiler, Disk, FileSystem, Module, OptionError, Options, Output, Style};
use xxhash_rust::xxh3::xxh3_128;

pub use artifact::{Artifact, Kind, Recipe, Source, version_suffix};
use options::Words;
pub use options::{LinkOptions, with_folders_from};

use crate::cache;
use crate::device::Dialect;
use crate::settings::SETTINGS;

/// What diagnostics call the text that the application gave. It stands in the working folder, as with drivers.
const SOURCE_NAME: &str = "<source>";

pub struct Compiled {
    pub artifact: Artifact,
    /// The warnings.
    pub log: String,
}

pub struct Refusal {
    /// One line.
    pub reason: String,
    pub log: String,
    pub is_about_options: bool,
    /// As [`Artifact::files`].
    pub files: Vec<OsString>,
}

impl Refusal {
    pub fn new(reason: String) -> Self {
        Self { log: format!("error: {reason}\n"), reason, is_about_options: false, files: Vec::new() }
    }

    pub fn of_options(reason: impl ToString) -> Self {
        Self { is_about_options: true, ..Self::new(reason.to_string()) }
    }
}

/// A source is made an executable or an object, as `kind` says. What a link makes is up to its options.
pub fn follow(recipe: &Arc<Recipe>, kind: Kind, dialect: &Dialect) -> Result<Compiled, Refusal> {
    match &**recipe {
        Recipe::Source(source) => {
            let Words { ours, drivers } = Words::of(&source.options);
            let options = options_of(ours, dialect).map_err(Refusal::of_options)?;
            if options.is_for_vulkan() {
                return Err(Refusal::of_options("an OpenCL driver cannot load what `-target vulkan` makes"));
            }
            let compilation = split_if_safe(kind, |output| compile(source, options.clone(), output));
            let files = files_of(source, &compilation);
            let artifact = Artifact {
                kind,
                modules: Vec::new(),
                driver_options: drivers,
                dialect: dialect.hash(),
                recipe: recipe.clone(),
                files,
            };
            finish(artifact, &compilation)
        }
        Recipe::Link { inputs, options } => {
            let compile = |input| Ok(follow(input, Kind::Object, dialect)?.artifact);
            let inputs: Vec<Artifact> = inputs.iter().map(compile).collect::<Result<_, Refusal>>()?;
            link(&Vec::from_iter(&inputs), options, dialect)
        }
    }
}

/// The inputs are objects and libraries.
pub fn link(inputs: &[&Artifact], options: &str, dialect: &Dialect) -> Result<Compiled, Refusal> {
    let LinkOptions { is_library, drivers } = LinkOptions::parse(options).map_err(Refusal::of_options)?;
    let kind = if is_library { Kind::Library } else { Kind::Executable };

    let names: Vec<String> = (0..inputs.len()).map(|index| format!("input_programs[{index}]")).collect();
    let named = names.iter().zip(inputs);
    let modules: Vec<_> = named
        .flat_map(|(name, input)| input.modules.iter().map(move |module| (name.as_str(), module)))
        .collect();
    let compilation = split_if_safe(kind, |output| Arc::new(link_or_recall(&modules, output)));

    // Inputs mostly agree, and an option may be two words.
    let mut lists: Vec<&Vec<String>> =
        inputs.iter().map(|input| &input.driver_options).chain([&drivers]).collect();
    lists.dedup();
    let recipes = inputs.iter().map(|input| input.recipe.clone()).collect();
    let artifact = Artifact {
        kind,
        modules: Vec::new(),
        driver_options: lists.into_iter().flatten().cloned().collect(),
        dialect: dialect.hash(),
        recipe: Arc::new(Recipe::Link { inputs: recipes, options: options.into() }),
        files: inputs.iter().flat_map(|input| &input.files).cloned().collect(),
    };
    finish(artifact, &compilation)
}

/// An object has all its functions, used or not, so linking one can take as long as compiling it.
fn link_or_recall(modules: &[(&str, &Module)], output: Output) -> Compilation {
    let link = || spvc_db::link(modules, output);
    let Some(inputs) = spvc_db::seal(&modules) else { return link() };
    let key = format!("link\n{output:?}\n{:032x}", xxh3_128(&inputs));
    cache::get(&key, spvc_db::unseal).unwrap_or_else(|| {
        let compilation = link();
        cache::put(&key, || if compilation.has_errors() { None } else { spvc_db::seal(&compilation) });
        compilation
    })
}

fn options_of(words: Vec<String>, dialect: &Dialect) -> Result<Options, OptionError> {
    let mut options = dialect.options()?;
    options.override_with(words, Path::new(""))?;
    // Drivers search the working folder, and the headers that the application gave stand there too.
    options.override_with(["--reflect=json", "-I."], Path::new(""))?;
    Ok(options)
}

fn compile(source: &Source, options: Options, output: Output) -> Arc<Compilation> {
    let mut compiler = Compiler::with_file_system(DiskFrom(source.folder.clone().into()));
    // Of two headers with one name, the first counts.
    for (name, text) in source.headers.iter().rev() {
        compiler.set_file(name.into(), Some(text.to_vec()));
    }
    if let Some(cache) = &SETTINGS.cache {
        compiler.set_cache(cache.clone());
    }
    let compilation = compiler.compile_with(SOURCE_NAME.into(), &source.text, options, output);
    cache::warn_once(compiler.save_to_cache());
    compilation
}

/// An executable has a module for each kernel, unless its kernels could tell.
fn split_if_safe(kind: Kind, make: impl Fn(Output) -> Arc<Compilation>) -> Arc<Compilation> {
    if kind != Kind::Executable {
        return make(Output::Object);
    }
    let split = make(Output::ProgramPerKernel);
    let could_tell = split.modules.len() > 1 && split.modules.iter().any(Module::may_leak_constant_address);
    if could_tell { make(Output::Program) } else { split }
}

/// Those on the disk, and not those that the application gave.
fn files_of(source: &Source, compilation: &Compilation) -> Vec<OsString> {
    let folder = Path::new(&source.folder);
    let given = source.headers.iter().map(|(name, _)| name.as_str()).chain([SOURCE_NAME]);
    let given: rustc_hash::FxHashSet<PathBuf> = given.map(|name| folder.join(name)).collect();
    let paths = compilation.files.iter().chain(&compilation.missing_files).map(|path| folder.join(path));
    paths.filter(|path| !given.contains(path)).map(OsString::from).collect()
}

fn finish(artifact: Artifact, compilation: &Compilation) -> Result<Compiled, Refusal> {
    let log = compilation.log(Style::Plain);
    let Some(error) = compilation.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else {
        return Ok(Compiled { artifact: Artifact { modules: compilation.modules.clone(), ..artifact }, log });
    };
    let reason = error.render(Style::Short).lines().next().unwrap_or_default().to_owned();
    Err(Refusal { reason, log, is_about_options: false, files: artifact.files })
}

/// The disk, as seen from the folder that the application was in when it built the program.
struct DiskFrom(PathBuf);

impl FileSystem for DiskFrom {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Disk.read(path, limit)
    }

    fn working_folder(&self) -> PathBuf {
        self.0.clone()
    }

    fn is_symlink(&self, path: &Path) -> bool {
        Disk.is_symlink(path)
    }

    fn canonicalize(&self, path: &Path) -> Option<PathBuf> {
        Disk.canonicalize(path)
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        Disk.is_same_file(first, second)
    }
}
