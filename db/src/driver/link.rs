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
use crate::queries::{Db, Linker, VulkanLinker, scope};
use crate::reflection::{self, requirements};
use crate::{Compilation, Diagnostic, Location, Module, Note, Output};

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
    let output = if kind == ModuleKind::Object { Output::Object } else { Output::Program };
    let place = |object: usize, symbol: Option<&str>, mention| {
        let location = symbol.and_then(|symbol| location(db, units[object], symbol, mention));
        (units[object].path(db).display().to_string(), location)
    };
    let vulkan = VulkanLinker::new(db, units.iter().map(|unit| unit.options(db)));
    link_into(objects, output, vulkan, &place, compilation);
}

/// Links objects that were compiled earlier, perhaps by another process. Each has a name, by which errors refer to it.
/// With [`Output::Object`] the result is a library, and with [`Output::ProgramPerKernel`] it is split. The result is for
/// OpenCL: [`Session::link`](crate::Session::link) takes a target.
///
/// ```
/// # use spvc_db::{Options, Output, Session};
/// let mut session = Session::new();
/// session.set_file("a.cl", "int f(void); kernel void a(global int *x) { *x = f(); }");
/// session.set_file("b.cl", "int f(void) { return 2; } kernel void b(global int *x) { *x = 1; }");
/// let units = ["a.cl", "b.cl"].map(|path| session.add_unit(path, Options::default(), Output::Object));
/// let (a, b) = (session.compile(units[0])?, session.compile(units[1])?);
/// let linked = spvc_db::link(&[("a", &a.modules[0]), ("b", &b.modules[0])], Output::ProgramPerKernel);
/// assert_eq!(linked.modules.len(), 2);
/// # Ok::<(), spvc_db::Cancelled>(())
/// ```
pub fn link(inputs: &[(&str, &Module)], output: Output) -> Compilation {
    link_named(inputs, output, None)
}

pub(crate) fn link_named(
    inputs: &[(&str, &Module)],
    output: Output,
    vulkan: Option<VulkanLinker>,
) -> Compilation {
    let objects: Vec<&Module> = inputs.iter().map(|&(_, object)| object).collect();
    let defines_kernel = objects.iter().any(|object| !object.kernels.is_empty());
    let mut compilation = Compilation { defines_kernel, ..Compilation::default() };
    let place = |object: usize, _: Option<&str>, _| (inputs[object].0.to_owned(), None);
    let link = || link_into(&objects, output, vulkan, &place, &mut compilation);
    let fault = catch_fault(format_args!("linking"), link).err();
    compilation.diagnostics.extend(fault.map(Diagnostic::fault));
    compilation
}

/// Gives an input's name and, if it has lines, where it mentions a symbol.
type Locator<'a> = dyn Fn(usize, Option<&str>, Mention) -> (String, Option<Location>) + 'a;

fn link_into(
    objects: &[&Module],
    output: Output,
    vulkan: Option<VulkanLinker>,
    place: &Locator,
    compilation: &mut Compilation,
) {
    let bytes: Vec<_> = objects.iter().map(|object| &object.bytes).collect();
    let whole = |kind| spvc_backend::link_objects(&bytes, kind).map(|module| vec![module]);
    let linked = match output {
        Output::Object => whole(ModuleKind::Object),
        _ if let Some(vulkan) = vulkan => vulkan.link(&bytes, output == Output::ProgramPerKernel),
        Output::ProgramPerKernel => spvc_backend::link_objects_per_kernel(&bytes),
        Output::Program | Output::Editor => whole(ModuleKind::Program),
    };
    match linked {
        Ok(mut modules) => {
            modules.retain(|module| output == Output::Object || !module.kernels.is_empty());
            compilation.modules.extend(modules.into_iter().map(|module| describe(module, objects)));
        }
        Err(errors) => {
            compilation.omitted_errors = errors.len().saturating_sub(DEFAULT_ERROR_LIMIT);
            let shown = errors.iter().take(DEFAULT_ERROR_LIMIT);
            compilation.diagnostics.extend(shown.map(|error| diagnostic(error, place)));
        }
    }
}

/// Adds to a linked module what only its inputs know.
fn describe(mut module: spvc_backend::Module, objects: &[&Module]) -> Module {
    let requirements = objects.iter().map(|object| &object.requirements);
    if module.vulkan.is_none() {
        module
            .requirements
            .add_build_options(requirements.clone().flat_map(|part| part.build_options.clone()));
    }
    requirements::limit_orders_and_scopes(&mut module.requirements, |feature| {
        requirements.clone().any(|part| part.lists(feature))
    });
    // A block that is enqueued is an entry point too, but no kernel that a host can launch.
    let listed = objects.iter().flat_map(|object| &object.kernels);
    let kernels: FxHashSet<&str> = listed.map(|kernel| kernel.name.as_str()).collect();
    module.kernels.retain(|kernel| kernels.contains(kernel.name.as_str()));
    let parts: Vec<_> = objects.iter().filter_map(|object| object.description.as_deref()).collect();
    let description = reflection::join(&parts, &module);
    Module::new(module, description)
}

/// An input that has no lines is named in the text.
fn diagnostic(error: &ObjectError, place: &Locator) -> Diagnostic {
    let mut places = error.places.iter().map(|&(object, mention)| {
        let (path, location) = place(object, error.symbol.as_deref(), mention);
        (object, mention, path, location)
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
