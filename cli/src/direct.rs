//! clang's command line: files in, files out, and no project.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_db::{Compilation, Listing, Output, Session, UnitId};

use crate::arguments::Arguments;
use crate::dependencies::Mode;
use crate::report::{Format, Message};
use crate::{Status, cache, fail, files, reflection};

/// What `-` is called among the inputs.
const STANDARD_INPUT: &str = "<stdin>";

/// What the command is to make. As in clang, the option that stops earliest wins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Product {
    /// Only the Make rule.
    Dependencies,
    Listing(Listing),
    Nothing,
    Assembly,
    Object,
    Library,
    Program,
}

impl Product {
    fn of(arguments: &Arguments) -> Self {
        let listing = match (arguments.macros_only, arguments.no_line_markers) {
            (true, _) => Listing::Macros,
            (_, true) => Listing::SourceWithoutLines,
            _ => Listing::Source,
        };
        let choices = [
            (arguments.dependencies.mode == Some(Mode::Only), Self::Dependencies),
            (arguments.preprocess, Self::Listing(listing)),
            (arguments.syntax_only, Self::Nothing),
            (arguments.assembly, Self::Assembly),
            (arguments.object, Self::Object),
            (arguments.library, Self::Library),
        ];
        choices.into_iter().find(|&(is_asked, _)| is_asked).map_or(Self::Program, |(_, product)| product)
    }
}

/// A unit, and the file that is to be made of it.
struct Job<'a> {
    /// One, unless they are linked.
    inputs: &'a [PathBuf],
    destination: PathBuf,
    unit: UnitId,
}

pub fn run(arguments: &Arguments) -> ! {
    let product = Product::of(arguments);
    let mut session = arguments.new_session();
    let jobs = plan(arguments, product, &mut session).unwrap_or_else(|message| fail(&message));
    let status = match product {
        Product::Dependencies => list(&jobs, arguments, None, &mut session),
        Product::Listing(listing) => list(&jobs, arguments, Some(listing), &mut session),
        _ => build(&jobs, arguments, product, &mut session),
    };
    status.exit()
}

fn build(jobs: &[Job], arguments: &Arguments, product: Product, session: &mut Session) -> Status {
    let units: Vec<UnitId> = jobs.iter().map(|job| job.unit).collect();
    let compilations = compile(session, &units);
    let finish = |job: &Job| {
        let compilation = &compilations[&job.unit];
        conclude(compilation, || {
            deliver(job, product, compilation)?;
            if let Some(module) = compilation.modules.first().filter(|_| product != Product::Nothing) {
                reflection::write(module, &job.destination, &arguments.options)?;
            }
            write_rule(job, arguments, compilation)
        })
    };
    let status = jobs.iter().map(finish).fold(Status::Success, Status::max);
    session.save_to_cache(&units).unwrap_or_else(|error| cache::warn(&error, arguments));
    status
}

/// Runs only the preprocessor. Without a listing, its purpose is the Make rule.
fn list(jobs: &[Job], arguments: &Arguments, listing: Option<Listing>, session: &mut Session) -> Status {
    let finish = |job: &Job| {
        let (text, compilation) = session
            .preprocess(job.unit, listing.unwrap_or(Listing::Macros))
            .expect("nothing cancels this build");
        conclude(&compilation, || {
            if listing.is_some() {
                write(
                    arguments.out_file.as_deref().unwrap_or(Path::new("-")),
                    text.as_bytes(),
                    &compilation.files,
                )?;
            }
            write_rule(job, arguments, &compilation)
        })
    };
    jobs.iter().map(finish).fold(Status::Success, Status::max)
}

/// Writes what comes of a job, if it has no errors, and shows its diagnostics.
fn conclude(compilation: &Compilation, write: impl FnOnce() -> Result<(), Message>) -> Status {
    let mut messages = Message::all_of(compilation);
    if !compilation.has_errors() {
        messages.extend(write().err());
    }
    messages.iter().for_each(|message| message.print(Format::Human));
    messages.iter().map(Message::status).fold(Status::Success, Status::max)
}

fn write_rule(job: &Job, arguments: &Arguments, compilation: &Compilation) -> Result<(), Message> {
    let request = &arguments.dependencies;
    let (target, default_file) = match request.mode {
        None => return Ok(()),
        Some(Mode::Also) => (job.destination.clone(), job.destination.with_extension("d")),
        Some(Mode::Only) => {
            (named_after(&job.inputs[0], "spv"), arguments.out_file.clone().unwrap_or("-".into()))
        }
    };
    let files: Vec<_> = compilation.files.iter().filter(|file| *file != Path::new(STANDARD_INPUT)).collect();
    write(
        request.file.as_ref().unwrap_or(&default_file),
        request.rule(&target, &files).as_bytes(),
        &compilation.files,
    )
}

fn plan<'a>(
    arguments: &'a Arguments,
    product: Product,
    session: &mut Session,
) -> Result<Vec<Job<'a>>, Message> {
    let inputs = inputs_of(arguments)?;
    let is_linked = matches!(product, Product::Library | Product::Program);
    if inputs.len() > 1 && !is_linked && product != Product::Nothing && arguments.out_file.is_some() {
        return Err(Message::error("`-o` names one file, but each input gives its own").help(
            "without `-c` and `-S` the inputs are linked, and with `-create-library` they keep their exports",
        ));
    }
    if inputs.iter().any(|input| input == Path::new("-")) {
        let text = files::read_to_end(io::stdin())
            .map_err(|error| Message::cannot("read", STANDARD_INPUT.as_ref(), error))?;
        session.set_file(STANDARD_INPUT, text);
    }
    let output = if product == Product::Program { Output::Program } else { Output::Object };
    let extension = if product == Product::Assembly { "spvasm" } else { "spv" };
    let job = |inputs: &'a [PathBuf]| {
        let with_options = |input: &'a PathBuf| {
            (
                if input == Path::new("-") { Path::new(STANDARD_INPUT) } else { input },
                arguments.options.clone(),
            )
        };
        let unit = match inputs {
            [source] => {
                let (path, options) = with_options(source);
                session.add_unit(path, options, output)
            }
            _ => session.add_linked_unit(inputs.iter().map(with_options), output),
        };
        Job { inputs, destination: destination(arguments, &inputs[0], extension), unit }
    };
    let jobs: Vec<Job> = inputs.chunks(if is_linked { inputs.len() } else { 1 }).map(job).collect();

    let mut taken = FxHashSet::default();
    let writes_modules = matches!(product, Product::Assembly | Product::Object);
    match jobs.iter().find(|job| writes_modules && !taken.insert(&job.destination)) {
        Some(job) => {
            Err(Message::error(format!("two inputs would both become `{}`", job.destination.display())))
        }
        None => Ok(jobs),
    }
}

fn inputs_of(arguments: &Arguments) -> Result<&[PathBuf], Message> {
    match arguments.paths.iter().find(|path| path.is_dir()) {
        Some(folder) => Err(Message::error(format!("`{}` is a folder", folder.display()))
            .help(format!("`spvc build {}` compiles the files in it", folder.display()))),
        None if arguments.paths.is_empty() => Err(Message::error("no input file")),
        None => Ok(&arguments.paths),
    }
}

/// What `-o` names, or else a file in the current folder that is named after the input.
pub fn destination(arguments: &Arguments, input: &Path, extension: &str) -> PathBuf {
    arguments.out_file.clone().unwrap_or_else(|| named_after(input, extension))
}

fn named_after(input: &Path, extension: &str) -> PathBuf {
    Path::new(input.file_name().unwrap_or_default()).with_extension(extension)
}

fn compile(session: &mut Session, units: &[UnitId]) -> FxHashMap<UnitId, Arc<Compilation>> {
    let compilations = Mutex::new(FxHashMap::default());
    let keep = |unit, compilation: &Arc<Compilation>| {
        compilations.lock().expect("inserting does not panic").insert(unit, compilation.clone());
    };
    session.compile_all(units, keep).expect("nothing cancels this build");
    compilations.into_inner().expect("inserting does not panic")
}

/// Writes all that comes of a job with no errors.
fn deliver(job: &Job, product: Product, compilation: &Compilation) -> Result<(), Message> {
    if product == Product::Nothing {
        return Ok(());
    }
    let module = compilation.modules.first().ok_or_else(|| no_kernel(job.inputs))?;
    if product == Product::Assembly {
        let text = spvc_db::disassemble(&module.bytes).expect("the compiler writes sound modules");
        return write(&job.destination, text.as_bytes(), &compilation.files);
    }
    write(&job.destination, &module.bytes, &compilation.files)
}

fn no_kernel(inputs: &[PathBuf]) -> Message {
    match inputs {
        [source] => Message::error(format!("`{}` defines no kernel, so it is no program", source.display()))
            .help("`-c` writes its functions as an object"),
        _ => Message::error("no input defines a kernel, so they make no program")
            .help("`-create-library` links their functions into an object"),
    }
}

/// Writes a file, or standard output for `-`, unless it is one of the sources.
pub fn write(destination: &Path, bytes: &[u8], sources: &[PathBuf]) -> Result<(), Message> {
    let written = if destination == Path::new("-") {
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else if sources.iter().any(|source| files::tidy(source) == files::tidy(destination)) {
        return Err(Message::error(format!(
            "the output would overwrite the source `{}`",
            destination.display()
        )));
    } else if files::holds(destination, bytes) {
        // Make takes an output that is older than its source to be out of date.
        File::options().write(true).open(destination).and_then(|file| file.set_modified(SystemTime::now()))
    } else {
        files::replace(destination, bytes)
    };
    match written {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        _ => written.map_err(|error| Message::cannot("write", destination, error)),
    }
}
