//! Modules as text, and as inputs. The session knows a binary module by its disassembly, so that it is read,
//! watched and compared as any other file is.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::{error, fmt};

use spvc_backend::{ASSEMBLY_HEADING, ModuleKind};
use spvc_frontend::diagnostic::errors;
use spvc_frontend::preprocess::OpenError;

use crate::diagnostics::locate;
use crate::driver::compile::{self, Outcome};
use crate::driver::link;
use crate::input::files::{self, File};
use crate::queries::database::Db;
use crate::queries::{Unit, publish};
use crate::{Compilation, Diagnostic, Location, Output, Severity};

const TEXT_EXTENSIONS: [&str; 3] = ["spvasm", "spt", "s"];
const BINARY_EXTENSIONS: [&str; 2] = ["spv", "o"];

/// Why some bytes or some text are not a SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MalformedModule {
    pub message: String,
    /// The bytes of the input that are at fault. It may be empty.
    pub span: Range<usize>,
}

impl fmt::Display for MalformedModule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl error::Error for MalformedModule {}

/// Writes a module in the syntax of `spirv-as`, with readable names.
pub fn disassemble(module: &[u8]) -> Result<String, MalformedModule> {
    spvc_backend::disassemble(module)
        .map_err(|error| MalformedModule { message: error.to_string(), span: error.offset..error.offset })
}

/// Reads the syntax of `spirv-as`, or that of `llvm-spirv -to-text`.
///
/// ```
/// let module = spvc_db::assemble("OpCapability Kernel  OpMemoryModel Physical64 OpenCL")?;
/// assert!(spvc_db::disassemble(&module)?.contains("OpCapability Kernel\n"));
/// # Ok::<(), spvc_db::MalformedModule>(())
/// ```
pub fn assemble(text: &str) -> Result<Vec<u8>, MalformedModule> {
    let module = spvc_backend::assemble(text);
    module
        .map(|module| module.bytes)
        .map_err(|error| MalformedModule { message: error.message, span: error.span })
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|&known| extension == known))
}

/// A unit's main file, if it is a module and not source.
pub(crate) struct ModuleFile<'db> {
    path: &'db Path,
    file: File,
    text: &'db Arc<str>,
}

impl<'db> ModuleFile<'db> {
    pub fn of(db: &'db dyn Db, unit: Unit) -> Option<Self> {
        let path = unit.path(db);
        let file = db.shared().files.get_or_add(db, path, files::read);
        let text = file.text(db).as_ref().ok()?;
        let is_module = text.starts_with(ASSEMBLY_HEADING)
            || has_extension(path, &TEXT_EXTENSIONS)
            || has_extension(path, &BINARY_EXTENSIONS);
        is_module.then_some(Self { path, file, text })
    }

    /// Where the text first names a symbol, if the user has it as text.
    pub fn location_of(&self, symbol: &str) -> Option<Location> {
        let start = self
            .text
            .find(&format!("\"{symbol}\""))
            .filter(|_| has_extension(self.path, &TEXT_EXTENSIONS))?;
        Some(locate::in_text(self.path, self.text, start + 1..start + 1 + symbol.len()))
    }

    /// An object is the module as it stands, and a program is the module linked alone.
    pub fn compile(&self, db: &dyn Db, unit: Unit) -> Outcome {
        let mut compilation = Compilation { files: vec![self.path.into()], ..Compilation::default() };
        match self.assemble() {
            Ok(module) if let Some(objection) = unit.options(db).objection_to(module.needs.version) => {
                let message = errors::module_too_new(self.path.display(), &objection);
                compilation.diagnostics.push(compile::unlocated(Severity::Error, &message));
            }
            Ok(mut module) => {
                module.needs.add_build_options(unit.options(db).driver_options());
                compilation.defines_kernel = !module.kernels.is_empty();
                let object = publish(module, None);
                match unit.output(db) {
                    Output::Object => compilation.modules.push(object),
                    _ => link::objects(db, &[unit], &[&object], ModuleKind::Program, &mut compilation),
                }
            }
            Err(diagnostic) => compilation.diagnostics.push(*diagnostic),
        }
        Outcome {
            compilation: Arc::new(compilation),
            inputs: Some(vec![(self.file, self.path.into())]),
            results: Vec::new(),
        }
    }

    fn assemble(&self) -> Result<spvc_backend::Module, Box<Diagnostic>> {
        if has_extension(self.path, &BINARY_EXTENSIONS) && !self.text.starts_with(ASSEMBLY_HEADING) {
            let message = errors::not_spirv(self.path.display());
            return Err(compile::unlocated(Severity::Error, &message).into());
        }
        spvc_backend::assemble(self.text).map_err(|error| {
            let location = Some(locate::in_text(self.path, self.text, error.span));
            Diagnostic {
                location,
                ..compile::unlocated(Severity::Error, &errors::malformed_assembly(&error.message))
            }
            .into()
        })
    }
}

/// The text by which the session knows a binary module.
pub(crate) fn text_of(module: &[u8]) -> files::Text {
    disassemble(module).map(Arc::from).map_err(|error| OpenError::Unreadable(error.message))
}
