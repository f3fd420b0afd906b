//! Whether a rename leaves errors and code as they were. That shows the uses that have no token, as by `__func__`, a
//! range-`for` or the linker.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_backend::{ModuleKind, NamelessModule, link_objects};

use super::{Proof, Rename};
use crate::{Compilation, Diagnostic, Severity, UnitId};

/// Each unit's object, before and after.
pub(super) struct Objects<'a> {
    rename: &'a Rename,
    /// The inputs of each linked module, before and after.
    modules: FxHashMap<UnitId, [Vec<Arc<Compilation>>; 2]>,
    /// The imports that the rename has changed, each with a unit that has it.
    new_imports: Vec<(String, String)>,
    new_exports: FxHashSet<String>,
}

impl<'a> Objects<'a> {
    pub fn new(rename: &'a Rename) -> Self {
        let (modules, new_imports, new_exports) = Default::default();
        Self { rename, modules, new_imports, new_exports }
    }

    pub fn add(&mut self, module: Option<UnitId>, [before, after]: [Arc<Compilation>; 2]) -> Proof {
        self.keeps_errors(&before, &after)?;
        let changed =
            before.modules.iter().zip(&after.modules).filter(|(first, second)| first.bytes != second.bytes);
        for (first, second) in changed {
            let [first, second] = self.keeps_code(&first.bytes, &second.bytes, &label(&before))?;
            let imports = first.imports.into_iter().zip(second.imports).filter(|(old, new)| old != new);
            self.new_imports.extend(imports.map(|(_, new)| (new, label(&before))));
            self.new_exports.extend(second.exports);
        }
        if let Some(module) = module {
            let [originals, renamed] = self.modules.entry(module).or_default();
            originals.push(before);
            renamed.push(after);
        }
        Ok(())
    }

    /// Once all the units are added.
    pub fn link(self) -> Proof {
        let Rename { old, new, references, .. } = self.rename;
        for [before, after] in self.modules.values().filter(|_| references.is_external) {
            let inputs = Vec::from_iter(before.iter().map(|input| label(input))).join(" + ");
            let before = link(before).map_err(|problem| {
                format!("`{old}` is external, and cannot be renamed until {inputs} can be linked: {problem}")
            })?;
            let after = link(after)
                .map_err(|problem| format!("with `{new}`, {inputs} could not be linked: {problem}"))?;
            self.keeps_code(&before, &after, &inputs)?;
        }
        match self.new_imports.iter().find(|(import, _)| !self.new_exports.contains(import)) {
            Some((_, unit)) => {
                Err(format!("{unit} imports `{old}`, or what is named after it, from outside the sources"))
            }
            None => Ok(()),
        }
    }

    fn keeps_errors(&self, before: &Compilation, after: &Compilation) -> Proof {
        let line = |error: &Diagnostic| error.location.as_ref().map(|place| (place.path.clone(), place.line));
        let mut earlier = errors(before);
        let new = self.rename.new;
        if let Some(error) = errors(after).find(|error| earlier.next().map(line) != Some(line(error))) {
            let location = line(error).map(|(path, line)| format!(" at {}:{line}", path.display()));
            let location = location.unwrap_or_default();
            return Err(format!("the name `{new}` would cause an error{location}: {}", error.message));
        }
        if earlier.next().is_some() || before.omitted_errors != after.omitted_errors {
            return Err(format!("the name `{new}` would change the errors of {}", label(before)));
        }
        Ok(())
    }

    fn keeps_code(&self, before: &[u8], after: &[u8], label: &str) -> Result<[NamelessModule; 2], String> {
        let read = |bytes| NamelessModule::read(bytes).map_err(|error| error.to_string());
        let (before, after) = (read(before)?, read(after)?);
        if before.code != after.code {
            return Err(format!("the name `{}` would change the code of {label}", self.rename.new));
        }
        Ok([before, after])
    }
}

fn errors(compilation: &Compilation) -> impl Iterator<Item = &Diagnostic> {
    compilation.diagnostics.iter().filter(|found| found.severity != Severity::Warning)
}

fn label(compilation: &Compilation) -> String {
    let main = compilation.files.first().or(compilation.missing_files.first());
    main.map(|main| format!("`{}`", main.display())).unwrap_or_default()
}

/// A library, so that nothing is left out for being unused.
fn link(inputs: &[Arc<Compilation>]) -> Result<Arc<[u8]>, String> {
    if let Some(error) = inputs.iter().find_map(|input| errors(input).next()) {
        return Err(error.message.clone());
    }
    let objects: Vec<_> =
        inputs.iter().flat_map(|input| &input.modules).map(|module| &module.bytes).collect();
    match link_objects(&objects, ModuleKind::Object) {
        Ok(module) => Ok(module.bytes.into()),
        Err(errors) => Err(errors[0].message.clone()),
    }
}
