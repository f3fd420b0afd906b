//! Units that are linked from several inputs, and their errors in terms of those inputs' sources.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use spvc_backend::{Mention, ModuleKind, ObjectError};
use spvc_frontend::diagnostic::errors;
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{Symbol, TokenIndex};

use super::ModuleFile;
use crate::diagnostics::{DEFAULT_ERROR_LIMIT, locate};
use crate::input::Unit;
use crate::interruption::catch_fault;
use crate::queries::{Db, Linker, scope};
use crate::reflection::{self, requirements};
use crate::{Compilation, Diagnostic, Location, Module, Note};

/// A linked unit's compilation, with those of the parts that it was made from.
pub(crate) struct Linked {
    parts: Vec<Arc<Compilation>>,
    pub whole: Arc<Compilation>,
}

impl Linked {
    /// `parts` are the compilations of `units`. What `earlier` did is not done again.
    pub fn new(
        db: &dyn Db,
        units: &[Unit],
        parts: Vec<Arc<Compilation>>,
        kind: ModuleKind,
        earlier: Option<Self>,
    ) -> Self {
        let mut whole = gather(&parts);
        let have_same_modules = |old: &Arc<Compilation>, new: &Arc<Compilation>| old.modules == new.modules;
        let all =
            |old: &Self, agree: fn(&_, &_) -> bool| old.parts.iter().zip(&parts).all(|(a, b)| agree(a, b));
        match earlier {
            Some(earlier) if all(&earlier, Arc::ptr_eq) => return earlier,
            _ if whole.has_errors() => {}
            Some(earlier) if !earlier.whole.has_errors() && all(&earlier, have_same_modules) => {
                whole.modules.clone_from(&earlier.whole.modules);
            }
            _ => {
                let modules: Vec<_> = parts.iter().flat_map(|part| &part.modules).collect();
                let link = || objects(db, units, &modules, kind, &mut whole);
                let fault = catch_fault(format_args!("linking"), link).err();
                whole.diagnostics.extend(fault.map(Diagnostic::fault));
            }
        }
        Self { parts, whole: Arc::new(whole) }
    }
}

/// All that the parts say, but their modules. What they have in common is there once.
fn gather(parts: &[Arc<Compilation>]) -> Compilation {
    fn distinct<'a, T: Clone + Eq + std::hash::Hash + 'a>(lists: impl Iterator<Item = &'a Vec<T>>) -> Vec<T> {
        let mut seen = FxHashSet::default();
        lists.flatten().filter(|&item| seen.insert(item)).cloned().collect()
    }
    let mut system_files = distinct(parts.iter().map(|part| &part.system_files));
    if !system_files.is_empty() {
        let mut others = FxHashSet::default();
        for part in parts {
            let own: FxHashSet<_> = part.system_files.iter().collect();
            others.extend(part.files.iter().filter(|file| !own.contains(file)));
        }
        system_files.retain(|file| !others.contains(file));
    }
    Compilation {
        system_files,
        diagnostics: distinct(parts.iter().map(|part| &part.diagnostics)),
        omitted_errors: parts.iter().map(|part| part.omitted_errors).sum(),
        defines_kernel: parts.iter().any(|part| part.defines_kernel),
        files: distinct(parts.iter().map(|part| &part.files)),
        missing_files: distinct(parts.iter().map(|part| &part.missing_files)),
        ..Compilation::default()
    }
}

/// Links the units' objects, and adds the module or the errors to a compilation.
pub(crate) fn objects(
    db: &dyn Db,
    units: &[Unit],
    objects: &[&Module],
    kind: ModuleKind,
    compilation: &mut Compilation,
) {
    let bytes: Vec<_> = objects.iter().map(|object| &object.bytes).collect();
    match spvc_backend::link_objects(&bytes, kind) {
        Ok(module) if module.kernels.is_empty() && kind == ModuleKind::Program => {}
        Ok(mut module) => {
            let requirements = objects.iter().map(|object| &object.requirements);
            module
                .requirements
                .add_build_options(requirements.clone().flat_map(|part| part.build_options.clone()));
            requirements::limit_orders_and_scopes(&mut module.requirements, |feature| {
                requirements.clone().any(|part| part.lists(feature))
            });
            let parts: Vec<_> = objects.iter().filter_map(|object| object.description.as_deref()).collect();
            let description = reflection::join(&parts, &module);
            compilation.modules.push(Module::new(module, description));
        }
        Err(errors) => {
            compilation.omitted_errors = errors.len().saturating_sub(DEFAULT_ERROR_LIMIT);
            let shown = errors.iter().take(DEFAULT_ERROR_LIMIT);
            compilation.diagnostics.extend(shown.map(|error| diagnostic(db, units, error)));
        }
    }
}

/// An input that has no lines is named in the text.
fn diagnostic(db: &dyn Db, units: &[Unit], error: &ObjectError) -> Diagnostic {
    let mut places = error.places.iter().map(|&(object, mention)| {
        let location = error.symbol.as_ref().and_then(|symbol| location(db, units[object], symbol, mention));
        (object, mention, units[object].path(db).display(), location)
    });
    let mut diagnostic = Diagnostic::error(errors::cannot_link(&error.message));
    let Some((first_object, first_mention, path, location)) = places.next() else { return diagnostic };
    if location.is_none() {
        diagnostic = Diagnostic::error(errors::cannot_link_file(path, &error.message));
    }
    diagnostic.location = location;
    for (object, mention, path, location) in places {
        let verb = match (first_mention, mention) {
            (Mention::Definition, Mention::Definition) => "first defined",
            (_, Mention::Definition) => "defined",
            _ => "declared",
        };
        let message = match &location {
            _ if object == first_object && (location.is_none() || location == diagnostic.location) => {
                continue;
            }
            Some(_) => format!("it is {verb} here"),
            None => format!("it is {verb} in `{path}`"),
        };
        diagnostic.notes.push(Note { message, location });
    }
    diagnostic
}

fn location(db: &dyn Db, unit: Unit, name: &str, mention: Mention) -> Option<Location> {
    if let Some(module) = ModuleFile::of(db, unit) {
        return module.location_of(name);
    }
    let (scope, linker) = (scope(db, unit), Linker::new(db, unit));
    let definition = || Some(linker.catalog.place(linker.definition_named(name)?));
    let declaration = || scope.declaration(Symbol::intern(name));
    let first_use = || {
        let (user, at) = linker.first_use_of(name)?;
        Some(Place { item: linker.catalog.declared(user).item, token: TokenIndex(at.0) })
    };
    let place = match mention {
        Mention::Use => first_use().or_else(declaration),
        Mention::Declaration => declaration().or_else(first_use),
        Mention::Definition => definition(),
    };
    locate::at(db, unit, place?)
}
