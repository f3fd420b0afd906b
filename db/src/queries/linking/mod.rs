//! From a unit's fragments to its modules. The roots, where linking starts, are the kernels, and in an object also
//! whatever it exports.

mod interface;
mod linker;
mod objects;

use std::sync::Arc;

use spvc_backend::{LinkError, LinkProblem, ModuleKind, VulkanSettings};
use spvc_frontend::dialect::{CodeOptions, Family};
use spvc_frontend::fingerprint::Fingerprint;

use super::Emitted;
use super::database::{Db, Phase};
use crate::input::{Unit, UnitSettings};
use crate::interruption::Fault;
use crate::reflection::{self, requirements};
use crate::{Module, Output};
pub(crate) use linker::Linker;
pub(crate) use objects::VulkanLinker;

/// Why a unit whose definitions are all sound has no module.
pub(crate) enum Unlinkable {
    Errors(Vec<LinkError>),
    /// With an index into the [`Catalog`].
    Fault(u32, Fault),
}

pub(crate) struct Linked {
    pub modules: Result<Vec<Module>, Unlinkable>,
    /// Their addresses are the key in the store, so they must live as long as this.
    _sources: (Arc<UnitSettings>, Vec<Arc<Emitted>>),
}

/// The modules of a unit that has no errors so far.
#[salsa::tracked(no_eq)]
pub(crate) fn modules(db: &dyn Db, unit: Unit) -> Arc<Linked> {
    let (linker, settings) = (Linker::new(db, unit), unit.settings(db));
    let is_object = match unit.output(db) {
        Output::Editor => settings.linked_into.is_some(),
        output => output == Output::Object,
    };
    // For Vulkan, `references` may be those of a form that is not the one linked.
    let may_read_more = is_object
        || linker.scope.dialect.family == Family::Vulkan
        || linker.scope.program.is_some()
        || linker.scope.dialect.code.contains(CodeOptions::DEBUG_INFORMATION)
        || settings.options.reflections().next().is_some();
    if may_read_more {
        return Arc::new(Linked {
            modules: link(linker, is_object),
            _sources: (settings.clone(), Vec::new()),
        });
    }
    // A new declaration runs this query again, but seldom changes any code that the kernels reach.
    let reached = linker.reached();
    let addresses = Vec::from_iter(reached.iter().map(|&emitted| Arc::as_ptr(emitted).addr()));
    let key = Fingerprint::of(&(Arc::as_ptr(settings), linker.roots().count(), addresses));
    let holds = |_: &mut Linker, linked: &Linked| !matches!(linked.modules, Err(Unlinkable::Fault(..)));
    db.shared().linked.share(key, linker, holds, |linker| Linked {
        modules: link(linker, is_object),
        _sources: (settings.clone(), reached.into_iter().cloned().collect()),
    })
}

fn link(linker: Linker, is_object: bool) -> Result<Vec<Module>, Unlinkable> {
    let (db, unit, dialect) = (linker.db, linker.unit, &linker.scope.dialect);
    let kind = if is_object { ModuleKind::Object } else { ModuleKind::Program };
    let vulkan = unit.options(db).vulkan_settings();
    let should_run = unit.output(db) == Output::Object && !unit.settings(db).is_part;

    let (mut modules, mut errors) = (Vec::new(), Vec::new());
    let name = |index: u32| linker.catalog.declared(index).header.linkage_name.text();
    let roots: Vec<_> = linker.roots().map(name).collect();
    for roots in roots_of_each_module(&linker, roots.iter().map(|root| &**root).collect(), kind) {
        db.shared().canceller.unwind_if_cancelled();
        let link = || match &vulkan {
            Some(settings) if !is_object => spvc_backend::link_for_vulkan(&roots, &linker, settings),
            Some(settings) if should_run => object_for_vulkan(&roots, &linker, settings),
            _ => spvc_backend::link(&roots, &linker, kind, dialect.target),
        };
        match db.shared().meter.record(Phase::Link, None, link) {
            Ok(mut module) => {
                requirements::limit_orders_and_scopes(&mut module.requirements, |feature| {
                    dialect.has(feature)
                });
                let is_described = unit.options(db).reflections().next().is_some();
                let description = is_described.then(|| reflection::describe(&linker, &module));
                modules.push(Module::new(module, description));
            }
            Err(more) => errors.extend(more),
        }
    }
    match linker.fault.into_inner() {
        Some((definition, fault)) => Err(Unlinkable::Fault(definition, fault)),
        None if errors.is_empty() => Ok(modules),
        None => Err(Unlinkable::Errors(errors)),
    }
}

/// The program of the unit's kernels with the object inside it, or the object alone if they make no program.
fn object_for_vulkan(
    roots: &[&str],
    linker: &Linker,
    settings: &VulkanSettings,
) -> Result<spvc_backend::Module, Vec<LinkError>> {
    let object = spvc_backend::link(roots, linker, ModuleKind::Object, linker.scope.dialect.target)?;
    let kernels: Vec<&str> = object.kernels.iter().map(|kernel| &*kernel.name).collect();
    if kernels.is_empty() {
        return Ok(object);
    }
    let is_import = |error: &LinkError| matches!(error.problem, LinkProblem::Undefined(_));
    let mut program = match spvc_backend::link_for_vulkan(&kernels, linker, settings) {
        Err(errors) if errors.iter().any(is_import) => return Ok(object),
        program => program?,
    };
    program.bytes = spvc_backend::carry_object(&program.bytes, &object.bytes);
    Ok(program)
}

fn roots_of_each_module<'a>(linker: &Linker, roots: Vec<&'a str>, kind: ModuleKind) -> Vec<Vec<&'a str>> {
    if kind == ModuleKind::Program && roots.is_empty() {
        Vec::new()
    } else if linker.unit.output(linker.db) == Output::ProgramPerKernel {
        let groups = spvc_backend::kernel_groups(&roots, linker).into_iter();
        groups.map(|group| group.into_iter().map(|kernel| roots[kernel]).collect()).collect()
    } else {
        vec![roots]
    }
}
