//! From a unit's definitions to its modules: the roots, what they reach, and linking.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use spvc_backend::{Definitions, Fragment, LinkError, ModuleKind, Position};
use spvc_frontend::scope::{Definition, FileScope, Linkage};
use spvc_frontend::syntax::Symbol;

use super::{Unit, check, definitions, scope};
use crate::database::Db;
use crate::interruption::Fault;
use crate::profile::Stage;
use crate::{Kernel, Module, Output};

/// Why a unit whose definitions are all sound has no module.
#[derive(PartialEq)]
pub(crate) enum Unlinkable {
    Errors(Vec<LinkError>),
    /// With an index into [`FileScope::definitions`].
    Fault(u32, Fault),
}

/// The modules of a unit that has no errors so far.
#[salsa::tracked]
pub(crate) fn modules(db: &dyn Db, unit: Unit) -> Result<Vec<Module>, Unlinkable> {
    let linker = Linker::new(db, unit);
    let name = |index: u32| linker.scope.definitions[index as usize].header.linkage_name.as_str();
    let roots: Vec<&str> = linker.roots().map(name).collect();
    let (groups, kind) = match unit.output(db) {
        Output::Object => (vec![roots], ModuleKind::Object),
        _ if roots.is_empty() => return Ok(Vec::new()),
        Output::Program | Output::Editor => (vec![roots], ModuleKind::Program),
        Output::ProgramPerKernel => {
            let groups = spvc_backend::kernel_groups(&roots, &linker).into_iter();
            (
                groups.map(|group| group.into_iter().map(|kernel| roots[kernel]).collect()).collect(),
                ModuleKind::Program,
            )
        }
    };

    let (mut modules, mut errors) = (Vec::new(), Vec::new());
    for roots in groups {
        db.shared().canceller.unwind_if_cancelled();
        let link = || spvc_backend::link(&roots, &linker, kind, linker.scope.dialect.target);
        match db.shared().profiler.record(Stage::Link, None, link) {
            Ok(module) => modules.push(publish(module)),
            Err(more) => errors.extend(more),
        }
    }
    match linker.fault.into_inner() {
        Some(fault) => Err(fault),
        None if errors.is_empty() => Ok(modules),
        None => Err(Unlinkable::Errors(errors)),
    }
}

pub(crate) fn publish(module: spvc_backend::Module) -> Module {
    let kernels =
        module.kernels.into_iter().map(|kernel| Kernel { name: kernel.name, code_hash: kernel.hash.0 });
    Module { bytes: module.bytes.into(), kernels: kernels.collect() }
}

/// A unit as linking sees it. Definitions are indices into [`FileScope::definitions`].
pub(crate) struct Linker<'db> {
    db: &'db dyn Db,
    unit: Unit,
    scope: &'db FileScope,
    fault: RefCell<Option<Unlinkable>>,
}

impl<'db> Linker<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit) -> Self {
        Self { db, unit, scope: scope(db, unit), fault: RefCell::new(None) }
    }

    /// The kernels and, in an object, all else that has external linkage.
    pub fn roots(&self) -> impl Iterator<Item = u32> {
        let exports = self.unit.output(self.db) == Output::Object;
        let is_root = move |(definition, index): &(&Definition, u32)| {
            self.scope.symbol(definition.header.linkage_name).is_some_and(|symbol| {
                symbol.definition == Some(*index)
                    && (definition.header.is_kernel() || (exports && symbol.linkage == Linkage::External))
            })
        };
        self.scope.definitions.iter().zip(0..).filter(is_root).map(|(_, index)| index)
    }

    pub fn definition_named(&self, name: &str) -> Option<u32> {
        self.scope.symbol(Symbol::intern(name))?.definition
    }

    /// The definition nearest to the roots that uses a function or a variable, and where it does.
    pub fn first_use_of(&self, name: &str) -> Option<(u32, Position)> {
        let mut pending: VecDeque<u32> = self.roots().collect();
        let mut seen: FxHashSet<u32> = pending.iter().copied().collect();
        while let Some(user) = pending.pop_front() {
            let fragment = self.emit(user)?;
            if let Some(at) = fragment.position_of(name) {
                return Some((user, at));
            }
            let used = fragment.references().filter_map(|name| self.definition_named(name));
            pending.extend(used.filter(|&used| seen.insert(used)));
        }
        None
    }

    /// `None` if the compiler fails on it.
    pub fn emit(&self, definition: u32) -> Option<&'db Fragment> {
        let fragment = check(self.db, definitions(self.db, self.unit)[definition as usize]).fragment(self.db);
        if let Err(fault) = fragment {
            self.fault.borrow_mut().get_or_insert_with(|| Unlinkable::Fault(definition, fault.clone()));
        }
        fragment.ok()
    }
}

impl Definitions for Linker<'_> {
    fn fragment(&self, name: &str) -> Option<&Fragment> {
        self.emit(self.definition_named(name)?)
    }

    /// What only a block declares is external too (C99 6.2.2).
    fn is_external(&self, name: &str) -> bool {
        self.scope.symbol(Symbol::intern(name)).is_none_or(|symbol| symbol.linkage == Linkage::External)
    }
}
