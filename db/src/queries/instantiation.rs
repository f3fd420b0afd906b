//! The definitions that a unit of C++ has only because others use them: the instances of templates, lambdas,
//! the members of local classes, and the members that classes have without declaring them.

use rustc_hash::FxHashMap;
use spvc_frontend::diagnostic::{Diagnostic, errors};
use spvc_frontend::scope::cpp::{MAX_INSTANCES, MAX_INSTANTIATION_DEPTH, Use};
use spvc_frontend::scope::{Checked, Definition, FileScope, Place};
use spvc_frontend::syntax::Symbol;

use super::checking::Surroundings;
use super::database::{ByAddress, Db};
use super::{DefinitionId, check, definitions, scope, segments};
use crate::input::Unit;

#[derive(Default, salsa::SalsaValue)]
pub(crate) struct Instances<'db> {
    list: Vec<Instance<'db>>,
    indices: FxHashMap<Symbol, u32>,
    /// The use that went past a limit, by the index of its user.
    pub excess: Option<(u32, Diagnostic)>,
}

#[derive(salsa::SalsaValue)]
struct Instance<'db> {
    definition: DefinitionId<'db>,
    declared: Definition,
    /// The first definition that needs it, and where.
    user: u32,
    used_at: Place,
}

/// Each is checked on the way, since that is what finds the next ones.
#[salsa::tracked(no_eq)]
pub(crate) fn instances(db: &dyn Db, unit: Unit) -> Instances<'_> {
    let (scope, written) = (scope(db, unit), definitions(db, unit));
    let mut found = Instances::default();
    let Some(program) = scope.program.as_ref().filter(|_| written.len() == scope.definitions.len()) else {
        return found;
    };
    let (surroundings, preprocessed) = (Surroundings::new(db, unit, scope, 0), segments(db, unit));
    // Depth first, so that a recursion without end meets its limit before it has spread.
    let may_need =
        |index: &u32| preprocessed.need_no_instances.get().is_none_or(|known| !known.contains(index));
    let mut pending: Vec<_> = (0..written.len() as u32)
        .rev()
        .filter(may_need)
        .map(|index| (index, written[index as usize], 0))
        .collect();
    while let Some((user, definition, depth)) = pending.pop() {
        let Ok(checked) = &check(db, definition).checked else { continue };
        // What an instance with an error goes on to use would only repeat it.
        if depth > 0 && checked.has_errors() {
            continue;
        }
        let item = definition.declared(db).item;
        for used in checked.uses.iter().filter(|used| used.is_needed) {
            if scope.symbol(used.linkage_name).is_some() || found.indices.contains_key(&used.linkage_name) {
                continue;
            }
            let Some(declared) = program.instance(used, &surroundings) else { continue };
            if depth == MAX_INSTANTIATION_DEPTH || found.list.len() == MAX_INSTANCES as usize {
                let message = match depth {
                    MAX_INSTANTIATION_DEPTH => errors::instantiation_too_deep(depth),
                    _ => errors::unit_needs_too_many_instances(MAX_INSTANCES),
                };
                found.excess = Some((user, Diagnostic::new(used.at, message)));
                return found;
            }
            let index = (written.len() + found.list.len()) as u32;
            let tokens = ByAddress(preprocessed.item(declared.item).clone());
            let definition =
                DefinitionId::new(db, unit, used.linkage_name, 0, tokens, Some(Box::new(declared.clone())));
            found.indices.insert(used.linkage_name, index);
            found.list.push(Instance { definition, declared, user, used_at: Place { item, token: used.at } });
            pending.push((index, definition, depth + 1));
        }
    }
    found
}

/// All of a unit's definitions by their indices: those of [`FileScope::definitions`], and then the instances.
#[derive(Clone, Copy)]
pub(crate) struct Catalog<'db> {
    pub scope: &'db FileScope,
    written: &'db [DefinitionId<'db>],
    pub instances: &'db Instances<'db>,
}

impl<'db> Catalog<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit) -> Self {
        Self { scope: scope(db, unit), written: definitions(db, unit), instances: instances(db, unit) }
    }

    fn instance(self, index: u32) -> Option<&'db Instance<'db>> {
        self.instances.list.get((index as usize).checked_sub(self.scope.definitions.len())?)
    }

    pub fn is_instance(self, index: u32) -> bool {
        self.instance(index).is_some()
    }

    /// Whether a definition is known to bring no instance into the unit.
    pub fn needs_no_instance(self, checked: &Checked) -> bool {
        let is_complete =
            self.instances.excess.is_none() && self.written.len() == self.scope.definitions.len();
        let is_instance =
            |used: &Use| !is_complete || self.instances.indices.contains_key(&used.linkage_name);
        !checked.uses.iter().any(|used| used.is_needed && is_instance(used))
    }

    pub fn definition(self, index: u32) -> DefinitionId<'db> {
        self.instance(index).map_or_else(|| self.written[index as usize], |instance| instance.definition)
    }

    pub fn declared(self, index: u32) -> &'db Definition {
        let written = || &self.scope.definitions[index as usize];
        self.instance(index).map_or_else(written, |instance| &instance.declared)
    }

    /// Where a definition's name is written.
    pub fn place(self, index: u32) -> Place {
        Place { item: self.declared(index).item, token: self.declared(index).header.at }
    }

    pub fn named(self, linkage_name: Symbol) -> Option<u32> {
        match self.scope.symbol(linkage_name) {
            Some(symbol) => symbol.definition,
            None => self.instances.indices.get(&linkage_name).copied(),
        }
    }

    pub fn numbered_instances(self) -> impl Iterator<Item = (u32, DefinitionId<'db>)> {
        (self.scope.definitions.len() as u32..)
            .zip(self.instances.list.iter().map(|instance| instance.definition))
    }

    /// The instances of templates that led to a definition, itself first, each with the place that needs it.
    pub fn chain(self, index: u32) -> impl Iterator<Item = (spvc_frontend::types::Path, Place)> {
        let links = std::iter::successors(self.instance(index), move |instance| self.instance(instance.user));
        links.filter_map(|instance| Some((instance.declared.job.as_ref()?.instance()?, instance.used_at)))
    }
}
