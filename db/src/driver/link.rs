//! Units that are linked from several inputs, and their errors in terms of those inputs' sources.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use spvc_backend::{Mention, ModuleKind, ObjectError};
use spvc_frontend::diagnostic::errors;
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{Symbol, TokenIndex};

use crate::diagnostics::locate;
use crate::diagnostics::unlocated::DEFAULT_ERROR_LIMIT;
use crate::driver::compile::unlocated;
use crate::driver::module_file::ModuleFile;
use crate::interruption::{Fault, catch_fault};
use crate::queries::database::Db;
use crate::queries::{Linker, Unit, publish, scope};
use crate::reflection::requirements;
use crate::{Compilation, Diagnostic, Location, Module, Note, Severity, UnitId, reflection};

/// Its parts are units of their own, which are compiled to objects.
pub(crate) struct LinkedUnit {
    pub parts: Vec<UnitId>,
    kind: ModuleKind,
    latest: Mutex<Option<Latest>>,
}

struct Latest {
    parts: Vec<Arc<Compilation>>,
    whole: Arc<Compilation>,
}

impl LinkedUnit {
    pub fn new(parts: Vec<UnitId>, kind: ModuleKind) -> Self {
        Self { parts, kind, latest: Mutex::default() }
    }

    /// `units` and `parts` are in the order of [`Self::parts`].
    pub fn link(&self, db: &dyn Db, units: &[Unit], parts: Vec<Arc<Compilation>>) -> Arc<Compilation> {
        let mut latest = self.latest.lock();
        let pairs = latest.iter().flat_map(|latest| latest.parts.iter().zip(&parts));
        let mut whole = gather(&parts);
        match &*latest {
            Some(latest) if pairs.clone().all(|(old, new)| Arc::ptr_eq(old, new)) => {
                return latest.whole.clone();
            }
            _ if whole.has_errors() => {}
            Some(latest)
                if !latest.whole.has_errors()
                    && pairs.clone().all(|(old, new)| old.modules == new.modules) =>
            {
                whole.modules.clone_from(&latest.whole.modules);
            }
            _ => {
                let modules = parts.iter().flat_map(|part| &part.modules);
                let modules: Vec<_> = modules.collect();
                let linked = catch_fault(format_args!("linking"), || {
                    objects(db, units, &modules, self.kind, &mut whole)
                });
                whole.diagnostics.extend(
                    linked
                        .err()
                        .map(|Fault(message)| unlocated(Severity::Fault, &errors::internal_fault(&message))),
                );
            }
        }
        latest.insert(Latest { parts, whole: Arc::new(whole) }).whole.clone()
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
            module.needs.add_build_options(requirements.clone().flat_map(|part| part.build_options.clone()));
            requirements::limit_orders_and_scopes(&mut module.needs, |feature| {
                requirements.clone().any(|part| part.lists(feature))
            });
            let parts: Vec<_> = objects.iter().filter_map(|object| object.description.as_deref()).collect();
            let description = reflection::join(&parts, &module);
            compilation.modules.push(publish(module, description));
        }
        Err(errors) => {
            compilation.omitted_errors = errors.len().saturating_sub(DEFAULT_ERROR_LIMIT);
            compilation
                .diagnostics
                .extend(errors.iter().take(DEFAULT_ERROR_LIMIT).map(|error| diagnostic(db, units, error)));
        }
    }
}

/// An input that has no lines is named in the text.
fn diagnostic(db: &dyn Db, units: &[Unit], error: &ObjectError) -> Diagnostic {
    let mut places = error.places.iter().map(|&(object, mention)| {
        let location = error.symbol.as_ref().and_then(|symbol| location(db, units[object], symbol, mention));
        (object, mention, units[object].path(db).display(), location)
    });
    let mut diagnostic = unlocated(Severity::Error, &errors::cannot_link(&error.message));
    let Some((first_object, first_mention, path, location)) = places.next() else { return diagnostic };
    if location.is_none() {
        diagnostic = unlocated(Severity::Error, &errors::cannot_link_file(path, &error.message));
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
    let definition = || {
        let defined = linker.catalog.declared(linker.definition_named(name)?);
        Some(Place { item: defined.item, token: defined.header.at })
    };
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
