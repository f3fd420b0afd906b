//! The SPIR-V of one function, as text.

use spvc_backend::{Definitions, Fragment, ModuleKind};
use spvc_frontend::preprocess::OpenFile;

use super::analysis::{Analysis, Site};
use crate::queries::{check, definitions};

/// A unit that defines nothing but one function, and imports the rest.
struct Alone<'a>(&'a str, &'a Fragment);

impl Definitions for Alone<'_> {
    fn fragment(&self, name: &str) -> Option<&Fragment> {
        (name == self.0).then_some(self.1)
    }

    fn is_external(&self, _: &str) -> bool {
        true
    }
}

impl<'db> Analysis<'db> {
    pub fn assembly(&self, file: &'db OpenFile, offset: usize) -> Result<Option<String>, String> {
        let Some(definition) = self.function_at(file, offset) else { return Ok(None) };
        let declared = &self.scope().definitions[definition as usize];
        let is_head_sound =
            !self.scope().diagnostics.iter().any(|(item, found)| *item == declared.item && found.is_error());
        let compiled =
            definitions(self.db, self.unit).get(definition as usize).map(|&found| check(self.db, found));
        let compiled = compiled
            .filter(|compiled| {
                is_head_sound && compiled.checked.as_ref().is_ok_and(|checked| !checked.has_errors())
            })
            .ok_or_else(|| format!("`{}` has no SPIR-V until its errors are mended", declared.header.name))?;
        let name = declared.header.linkage_name.as_str();
        let alone = Alone(name, compiled.fragment(self.db, self.unit).map_err(|fault| fault.0.clone())?);
        let module = spvc_backend::link(&[name], &alone, ModuleKind::Object, self.dialect().target)
            .map_err(|errors| errors[0].message.clone())?;
        spvc_backend::disassemble(&module.bytes).map(Some).map_err(|error| error.to_string())
    }

    /// The function whose definition holds an offset, as an index into the scope's definitions.
    fn function_at(&self, file: &'db OpenFile, offset: usize) -> Option<u32> {
        let item = self.place_until(Site::before(file, offset + 1)?)?.item;
        let is_function =
            |&definition: &u32| self.scope().definitions[definition as usize].header.is_function();
        self.definitions_in(item)
            .find(is_function)
            .filter(|_| self.sources(item).next_back().is_some_and(|last| offset <= last.site.bytes().end))
    }
}
