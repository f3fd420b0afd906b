//! The definitions that a unit of C++ has only because others use them: the instances of templates, lambdas,
//! the members of local classes, and the members that classes have without declaring them.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_frontend::diagnostic::{Diagnostic, errors};
use spvc_frontend::scope::cpp::{MAX_INSTANCES, MAX_INSTANTIATION_DEPTH, Use};
use spvc_frontend::scope::{Checked, Definition, FileScope, Place, View};
use spvc_frontend::syntax::Symbol;

use super::checking::Surroundings;
use super::database::{ByAddress, Db};
use super::{CheckResult, DefinitionId, Emitted, Written, check, emit, scope, segments};
use crate::input::Unit;

/// The definitions that are known to have nothing to report, and nor have their instances.
#[derive(Clone, Default)]
pub(crate) struct Trusted {
    /// By their indices.
    pub needs_instances: FxHashMap<u32, bool>,
    /// They have no more than so many together.
    pub most_instances: u32,
}

impl Trusted {
    pub fn has(&self, definition: u32) -> bool {
        self.needs_instances.contains_key(&definition)
    }

    pub fn is_empty(&self) -> bool {
        self.needs_instances.is_empty()
    }
}

#[derive(Default, salsa::SalsaValue)]
pub(crate) struct Instances<'db> {
    list: Vec<Instance<'db>>,
    indices: FxHashMap<Symbol, u32>,
    /// There would be no more than so many if no definition were trusted.
    pub most: u32,
    /// The use that went past a limit, by the index of its user.
    pub excess: Option<(u32, Diagnostic)>,
}

#[derive(salsa::SalsaValue)]
struct Instance<'db> {
    definition: DefinitionId<'db>,
    /// Kept here, since the lints and the linker ask for it often. One that is past a limit has none.
    checked: Option<Arc<CheckResult>>,
    declared: Definition,
    /// The first definition that needs it, and where.
    user: u32,
    used_at: Place,
}

/// Each is checked on the way, since that is what finds the next ones.
#[salsa::tracked(no_eq)]
pub(crate) fn instances(db: &dyn Db, unit: Unit) -> Instances<'_> {
    if scope(db, unit).program.is_none() {
        return Instances::default();
    }
    // Where a limit is met depends on all the definitions.
    let is_within_limits = |found: &Instances| found.excess.is_none() && found.most <= MAX_INSTANCES;
    let trusted = segments(db, unit).trusted.get().filter(|trusted| !trusted.is_empty());
    let found = trusted.map(|trusted| find(db, unit, trusted)).filter(is_within_limits);
    found.unwrap_or_else(|| find(db, unit, &Trusted::default()))
}

/// It passes over the trusted definitions that no kernel reaches.
fn find<'db>(db: &'db dyn Db, unit: Unit, trusted: &Trusted) -> Instances<'db> {
    let (scope, written) = (scope(db, unit), Written::new(db, unit));
    let mut found = Instances::default();
    let Some(program) =
        scope.program.as_ref().filter(|_| written.count() as usize == scope.definitions.len())
    else {
        return found;
    };
    let (surroundings, preprocessed) = (Surroundings::new(db, unit, scope, 0), segments(db, unit));
    let task = |index: u32| (index, written.id(db, index), 0);
    let (passed_over, others): (Vec<_>, Vec<_>) = (0..written.count()).partition(|&index| trusted.has(index));
    // Depth first, so that a recursion without end meets its limit before it has spread.
    let mut pending: Vec<_> = others.into_iter().rev().map(task).collect();
    // These come last, so that an instance that has something to report has the same first user as without them.
    let (mut reached, mut unreached) = (Vec::new(), FxHashSet::default());
    if trusted.needs_instances.values().any(|&needs| needs) {
        found.most = trusted.most_instances;
        unreached.extend(passed_over);
        reached.extend(unreached.extract_if(|&index| scope.definitions[index as usize].header.is_kernel()));
        reached.sort_unstable();
    }
    while let Some((user, definition, depth)) = pending.pop().or_else(|| reached.pop().map(task)) {
        let result = check(db, definition);
        if let Some(position) = user.checked_sub(written.count()) {
            found.list[position as usize].checked = Some(result.clone());
        }
        let Ok(checked) = &result.checked else { continue };
        // What an instance with an error goes on to use would only repeat it.
        if depth > 0 && checked.has_errors() {
            continue;
        }
        let item = definition.declared(db).item;
        for used in checked.uses.iter().filter(|used| used.is_needed) {
            if let Some(symbol) = scope.symbol(used.linkage_name) {
                reached.extend(symbol.definition.filter(|index| unreached.remove(index)));
                continue;
            }
            if found.indices.contains_key(&used.linkage_name) {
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
            let index = written.count() + found.list.len() as u32;
            let tokens = ByAddress(preprocessed.item(declared.item).clone());
            let definition =
                DefinitionId::new(db, unit, used.linkage_name, 0, tokens, Some(Box::new(declared.clone())));
            found.indices.insert(used.linkage_name, index);
            let used_at = Place { item, token: used.at };
            found.list.push(Instance { definition, checked: None, declared, user, used_at });
            found.most = found.most.saturating_add(1);
            pending.push((index, definition, depth + 1));
        }
    }
    found
}

/// All of a unit's definitions by their indices: those of [`FileScope::definitions`], and then the instances.
#[derive(Clone, Copy)]
pub(crate) struct Catalog<'db> {
    db: &'db dyn Db,
    unit: Unit,
    pub scope: &'db FileScope,
    pub written: Written<'db>,
    pub instances: &'db Instances<'db>,
}

impl<'db> Catalog<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit) -> Self {
        Self {
            db,
            unit,
            scope: scope(db, unit),
            written: Written::new(db, unit),
            instances: instances(db, unit),
        }
    }

    fn instance(self, index: u32) -> Option<&'db Instance<'db>> {
        self.instances.list.get((index as usize).checked_sub(self.scope.definitions.len())?)
    }

    /// An instance is made at no point of the unit, and has the view of the first definition.
    pub fn view(self, index: u32) -> View<'db> {
        self.scope.view(if self.instance(index).is_some() { 0 } else { index })
    }

    /// Their indices. `None` if the list may lack some.
    pub fn instances_needed_by(self, checked: &Checked) -> Option<Vec<u32>> {
        let is_written = |used: &Use| self.scope.symbol(used.linkage_name).is_some();
        let mut needed = Vec::new();
        for used in checked.uses.iter().filter(|used| used.is_needed && !is_written(used)) {
            let surroundings = || Surroundings::new(self.db, self.unit, self.scope, 0);
            match self.instances.indices.get(&used.linkage_name) {
                Some(&index) => needed.push(index),
                None if self.scope.program.as_ref()?.instance(used, &surroundings()).is_some() => {
                    return None;
                }
                None => {}
            }
        }
        Some(needed)
    }

    /// The items of the definitions by which the unit comes to the instances in some items. `None` if one of them
    /// has no instance that becomes code.
    pub fn items_leading_to(self, items: &FxHashSet<u32>) -> Option<Vec<u32>> {
        let (mut found, mut seen, mut without_instance) = (Vec::new(), FxHashSet::default(), items.clone());
        for first in self.instances.list.iter().filter(|instance| items.contains(&instance.declared.item)) {
            let links = std::iter::successors(Some(first), |instance| self.instance(instance.user));
            found.extend(links.take_while(|link| seen.insert(link.user)).map(|link| link.used_at.item));
            without_instance.remove(&first.declared.item);
        }
        without_instance.is_empty().then_some(found)
    }

    pub fn checked(self, index: u32) -> &'db Arc<CheckResult> {
        let Some(instance) = self.instance(index) else { return self.written.checked(self.db, index) };
        instance.checked.as_ref().unwrap_or_else(|| check(self.db, instance.definition))
    }

    /// For a definition that has no errors.
    pub fn emitted(self, index: u32) -> &'db Arc<Emitted> {
        let written = || self.written.emitted(self.db, index);
        self.instance(index).map_or_else(written, |instance| emit(self.db, instance.definition))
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

    pub fn instance_indices(self) -> Range<u32> {
        let first = self.scope.definitions.len() as u32;
        first..first + self.instances.list.len() as u32
    }

    /// The instances of templates that led to a definition, itself first, each with the place that needs it.
    pub fn chain(self, index: u32) -> impl Iterator<Item = (spvc_frontend::types::Path, Place)> {
        let links = std::iter::successors(self.instance(index), move |instance| self.instance(instance.user));
        links.filter_map(|instance| Some((instance.declared.job.as_ref()?.instance()?, instance.used_at)))
    }
}
