//! From a unit's fragments to its modules. The roots, where linking starts, are the kernels, and in an object also
//! whatever it exports.

mod interface;
mod linker;
mod objects;
mod questions;

use std::sync::Arc;

use parking_lot::Mutex;
use spvc_backend::{LinkError, LinkProblem, ModuleKind, VulkanSettings};
use spvc_frontend::dialect::CodeOptions;
use spvc_frontend::fingerprint::Fingerprint;

use super::database::{Db, Phase};
use crate::input::{Unit, UnitSettings};
use crate::interruption::Fault;
use crate::reflection::{self, requirements};
use crate::{Module, Output};
pub(crate) use linker::Linker;
pub(crate) use objects::VulkanLinker;
use questions::Questions;

/// Why a unit whose definitions are all sound has no module.
pub(crate) enum Unlinkable {
    Errors(Vec<LinkError>),
    /// With an index into the [`Catalog`].
    Fault(u32, Fault),
}

pub(crate) struct Linked {
    pub modules: Result<Mutex<Vec<Module>>, Unlinkable>,
    questions: Questions,
    /// Its address is in the key in the store, so it must live as long as this.
    _settings: Arc<UnitSettings>,
}

impl Linked {
    fn new(linker: Linker) -> Self {
        let modules = link(&linker).map(Mutex::new);
        let _settings = linker.unit.settings(linker.db).clone();
        Self { modules, questions: linker.questions.into_inner().without_repeats(), _settings }
    }

    /// Frees the modules' bytes. See [`link_again`].
    pub fn release(&self) {
        if let Ok(modules) = &self.modules {
            modules.lock().iter_mut().for_each(|module| module.bytes = Arc::default());
        }
    }
}

/// The modules of a unit that has no errors so far.
#[salsa::tracked(no_eq)]
pub(crate) fn modules(db: &dyn Db, unit: Unit) -> Arc<Linked> {
    let linker = Linker::new(db, unit);
    // A new declaration is likely to be one of an object's exports, and to move the lines of debug information.
    if is_object(db, unit) || linker.scope.dialect.code.contains(CodeOptions::DEBUG_INFORMATION) {
        return Arc::new(Linked::new(linker));
    }
    let roots = Vec::from_iter(linker.roots().map(|root| linker.catalog.declared(root).header.linkage_name));
    let key = Fingerprint::of(&(Arc::as_ptr(unit.settings(db)), roots));
    let holds = |linker: &mut Linker, linked: &Linked| {
        !matches!(linked.modules, Err(Unlinkable::Fault(..)))
            && linked.questions.are_answered_alike_by(linker)
    };
    db.shared().linked.share(key, linker, holds, Linked::new)
}

/// The modules that a unit has had, and whose bytes were released.
pub(crate) fn link_again(db: &dyn Db, unit: Unit) -> Vec<Module> {
    link(&Linker::new(db, unit)).unwrap_or_else(|_| unreachable!("the same inputs have linked before"))
}

fn is_object(db: &dyn Db, unit: Unit) -> bool {
    match unit.output(db) {
        Output::Editor => unit.settings(db).linked_into.is_some(),
        output => output == Output::Object,
    }
}

fn link(linker: &Linker) -> Result<Vec<Module>, Unlinkable> {
    let (db, unit, dialect) = (linker.db, linker.unit, &linker.scope.dialect);
    let is_object = is_object(db, unit);
    let kind = if is_object { ModuleKind::Object } else { ModuleKind::Program };
    let vulkan = unit.options(db).vulkan_settings();
    let should_run = unit.output(db) == Output::Object && !unit.settings(db).is_part;

    let (mut modules, mut errors) = (Vec::new(), Vec::new());
    let name = |index: u32| linker.catalog.declared(index).header.linkage_name.text();
    let roots: Vec<_> = linker.roots().map(name).collect();
    for roots in roots_of_each_module(linker, roots.iter().map(|root| &**root).collect(), kind) {
        db.shared().canceller.unwind_if_cancelled();
        let link = || match &vulkan {
            Some(settings) if !is_object => spvc_backend::link_for_vulkan(&roots, linker, settings),
            Some(settings) if should_run => object_for_vulkan(&roots, linker, settings),
            _ => spvc_backend::link(&roots, linker, kind, dialect.target),
        };
        match db.shared().meter.record(Phase::Link, None, link) {
            Ok(mut module) => {
                requirements::limit_orders_and_scopes(&mut module.requirements, |feature| {
                    dialect.has(feature)
                });
                let is_described = unit.options(db).reflections().next().is_some();
                let description = is_described.then(|| reflection::describe(linker, &module));
                modules.push(Module::new(module, description));
            }
            Err(more) => errors.extend(more),
        }
    }
    match linker.fault.get().cloned() {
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
