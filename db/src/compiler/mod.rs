//! What the bindings share. Their callers have source text and want its modules, so this keeps the
//! session's units and files for them, and turns every way of failing into a diagnostic.

#[cfg(target_os = "linux")]
mod floats;

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, process, thread};

use rustc_hash::FxHashMap;
use spvc_frontend::diagnostic::errors;
use spvc_frontend::stack;

use crate::{
    Cache, Compilation, Diagnostic, Disk, FileSystem, MemoryFileSystem, OptionError, Options, Output,
    Session, UnitId,
};

/// Bounds the memory of a host that makes up names or options as it goes.
const MOST_UNITS: usize = 64;

/// Compiles one source at a time, and redoes only what differs from the work that it remembers.
///
/// ```
/// use spvc_db::{Compiler, Request};
///
/// let mut compiler = Compiler::new(false);
/// compiler.set_file("zero.h".into(), Some(b"int zero(void) { return 0; }".into()));
/// let source = b"#include \"zero.h\"\nkernel void clear(global int *out) { *out = zero(); }";
/// let compiled = compiler.compile(Request { source, ..Request::default() });
/// assert_eq!(compiled.compilation.modules[0].kernels[0].name, "clear");
/// assert_eq!(compiled.functions_compiled, 2);
/// ```
pub struct Compiler {
    session: Session,
    files: FxHashMap<PathBuf, Vec<u8>>,
    /// The least recently compiled first.
    units: VecDeque<(UnitKey, UnitId)>,
    /// The one in which the session's threads were started.
    process: u32,
}

#[derive(Default)]
pub struct Request<'a> {
    pub source: &'a [u8],
    /// The path at which the source is taken to be. It names it in diagnostics, and may choose the language.
    pub name: Option<PathBuf>,
    /// Those of [`Options::parse`], and `-c` for an object.
    pub options: Vec<String>,
    /// For [`Options::set_device`].
    pub device: Option<&'a str>,
}

#[non_exhaustive]
pub struct Compiled {
    /// It has either an error or one module, which can be [described](crate::Module::reflect) if it is from source.
    pub compilation: Arc<Compilation>,
    /// The functions that had to be checked, since no earlier work served.
    pub functions_compiled: usize,
}

#[derive(PartialEq)]
struct UnitKey {
    name: PathBuf,
    options: Options,
    output: Output,
}

impl Compiler {
    /// Without `reads_disk`, a source can include only the files that are [set](Self::set_file).
    pub fn new(reads_disk: bool) -> Self {
        if reads_disk {
            Self::with_file_system(Disk)
        } else {
            Self::with_file_system(MemoryFileSystem::default())
        }
    }

    /// As [`Session::with_file_system`].
    pub fn with_file_system(system: impl FileSystem + 'static) -> Self {
        let session = Session::with_file_system(system);
        Self { session, files: FxHashMap::default(), units: VecDeque::new(), process: process::id() }
    }

    /// As [`Session::set_cache`].
    pub fn set_cache(&mut self, cache: Cache) {
        self.session.set_cache(cache);
    }

    /// Writes the latest compilation to the cache, if there is one.
    pub fn save_to_cache(&self) -> io::Result<()> {
        self.session.save_with_given_text(self.units.back().map(|(_, unit)| *unit).as_slice())
    }

    /// Gives a file for sources to include, in place of whatever the disk has. `None` takes it away.
    pub fn set_file(&mut self, path: PathBuf, contents: Option<Vec<u8>>) {
        match contents {
            Some(contents) => self.files.insert(path.clone(), contents),
            None => self.files.remove(&path),
        };
        self.restore(&path);
    }

    /// Files on the disk are seen as they are now.
    pub fn compile(&mut self, Request { source, name, options, device }: Request) -> Compiled {
        let name = name.filter(|name| !name.as_os_str().is_empty()).unwrap_or_else(|| "<source>".into());
        let mut compilation = match parse_options(options, device) {
            Ok((options, output)) => self.compile_with(name.clone(), source, options, output),
            Err(error) => Compilation::failed(Diagnostic::error(errors::invalid_option(error))).into(),
        };
        if compilation.modules.is_empty() && !compilation.has_errors() {
            Arc::make_mut(&mut compilation).diagnostics.push(Diagnostic::no_kernel(&name));
        }
        Compiled { compilation, functions_compiled: self.session.take_counts().checked }
    }

    /// For a caller that has made its own options. A program with no kernel has no module, and that is no error.
    pub fn compile_with(
        &mut self,
        name: PathBuf,
        source: &[u8],
        options: Options,
        output: Output,
    ) -> Arc<Compilation> {
        #[cfg(target_os = "linux")]
        let _hosts = floats::SetAside::new();
        // The caller's thread may have a small stack.
        stack::with_ample_room(|| self.compile_unit(UnitKey { name, options, output }, source))
    }

    fn compile_unit(&mut self, key: UnitKey, source: &[u8]) -> Arc<Compilation> {
        self.survive_fork();
        // A source stands at its path only while it is the one being compiled.
        if let Some((previous, _)) = self.units.back()
            && previous.name != key.name
        {
            self.restore(&previous.name.clone());
        }
        self.session.set_file(&key.name, source);
        self.session.reload_all_but_given();

        let known = self.units.iter().position(|(known, _)| *known == key);
        let unit = match known.and_then(|index| self.units.remove(index)) {
            Some((_, unit)) => unit,
            None => self.session.add_unit(&key.name, key.options.clone(), key.output),
        };
        let compilation = self.session.compile(unit).expect("nothing else can reach the canceller");
        self.units.push_back((key, unit));
        if self.units.len() > MOST_UNITS {
            self.drop_oldest_unit();
        }
        compilation
    }

    /// A child has none of its parent's threads, and would wait for them for ever.
    fn survive_fork(&mut self) {
        if self.process != process::id() {
            self.process = process::id();
            self.session.set_threads(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
        }
    }

    /// Puts the file that was set at a path, or else the disk's.
    fn restore(&mut self, path: &Path) {
        match self.files.get(path) {
            Some(contents) => self.session.set_file(path, contents.clone()),
            None => _ = self.session.reload(path),
        }
    }

    fn drop_oldest_unit(&mut self) {
        let Some((UnitKey { name, .. }, unit)) = self.units.pop_front() else { return };
        self.session.remove_unit(unit);
        if !self.files.contains_key(&name) && self.units.iter().all(|(other, _)| other.name != name) {
            self.session.forget_file(name);
        }
    }
}

fn parse_options(words: Vec<String>, device: Option<&str>) -> Result<(Options, Output), OptionError> {
    let mut output = Output::Program;
    let mut others = vec!["--reflect=json".to_owned()];
    for word in words {
        // In `-I -c` it is a value, and the words before it are incomplete.
        if word == "-c" && Options::parse(&others).is_ok() {
            output = Output::Object;
        } else {
            others.push(word);
        }
    }
    let mut options = Options::parse(others)?;
    if let Some(description) = device {
        options.set_device(description)?;
    }
    Ok((options, output))
}
