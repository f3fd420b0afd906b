//! Units whose main file is a SPIR-V module, or its assembly text. They pass through no query.

use std::path::Path;
use std::sync::Arc;

use spvc_backend::ASSEMBLY_HEADING;
use spvc_frontend::diagnostic::errors;

use crate::diagnostics::locate;
use crate::input::{File, Unit};
use crate::queries::Db;
use crate::{Diagnostic, Location, Module, Options};

const TEXT_EXTENSIONS: [&str; 3] = ["spvasm", "spt", "s"];
const BINARY_EXTENSIONS: [&str; 2] = ["spv", "o"];

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|&known| extension == known))
}

/// A unit's main file, if it is a module and not source.
pub(crate) struct ModuleFile<'db> {
    pub path: &'db Path,
    pub input: File,
    text: &'db Arc<str>,
}

impl<'db> ModuleFile<'db> {
    pub fn of(db: &'db dyn Db, unit: Unit) -> Option<Self> {
        let path = unit.path(db);
        let input = db.file(path);
        let text = input.text(db).as_ref().ok()?;
        let is_module = text.starts_with(ASSEMBLY_HEADING)
            || has_extension(path, &TEXT_EXTENSIONS)
            || has_extension(path, &BINARY_EXTENSIONS);
        is_module.then_some(Self { path, input, text })
    }

    /// Where the text first names a symbol, if the user has it as text.
    pub fn location_of(&self, symbol: &str) -> Option<Location> {
        if !has_extension(self.path, &TEXT_EXTENSIONS) {
            return None;
        }
        let start = self.text.find(&format!("\"{symbol}\""))?;
        Some(locate::in_text(self.path, self.text, start + 1..start + 1 + symbol.len()))
    }

    pub fn assemble(&self, options: &Options) -> Result<Module, Box<Diagnostic>> {
        if has_extension(self.path, &BINARY_EXTENSIONS) && !self.text.starts_with(ASSEMBLY_HEADING) {
            return Err(Diagnostic::error(errors::not_spirv(self.path.display())).into());
        }
        let mut module = spvc_backend::assemble(self.text).map_err(|error| Diagnostic {
            location: Some(locate::in_text(self.path, self.text, error.span)),
            ..Diagnostic::error(errors::malformed_assembly(&error.message))
        })?;
        if let Some(objection) = options.objection_to(module.requirements.version) {
            return Err(Diagnostic::error(errors::module_too_new(self.path.display(), &objection)).into());
        }
        module.requirements.add_build_options(options.driver_options());
        Ok(Module::new(module, None))
    }
}
