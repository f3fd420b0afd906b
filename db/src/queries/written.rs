//! The way to the results for a unit's written definitions. Those in a prefix are nearly all of a large unit. Only the first
//! unit to need one runs its queries, and leaves the result for the others, which then keep no memo of their own for it.

use std::sync::Arc;

use super::database::{ByAddress, Db};
use super::declaring::{Definitions, definitions, prefix_definitions};
use super::prefixes::{SharedResults, Slot, shared_results};
use super::{CheckResult, DefinitionId, Emitted, check, emit};
use crate::Output;
use crate::input::Unit;

/// Its methods take indices into `FileScope::definitions`.
#[derive(Clone, Copy)]
pub(crate) struct Written<'db> {
    unit: Unit,
    pub shared: &'db [ByAddress<SharedResults>],
    definitions: &'db Definitions<'db>,
    /// Its variables have another form if it exports them.
    is_object: bool,
}

impl<'db> Written<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit) -> Self {
        let is_object = unit.output(db) == Output::Object;
        Self { unit, shared: shared_results(db, unit), definitions: definitions(db, unit), is_object }
    }

    /// Those after a fatal error are left out: nothing that is found in them would be shown.
    pub fn count(self) -> u32 {
        self.definitions.first + self.definitions.ids.len() as u32
    }

    /// The number of the prefix that adds a definition, and its slot there.
    fn slot(self, index: u32) -> Option<(usize, &'db Slot)> {
        let prefix = self.shared.partition_point(|results| results.definitions.end <= index);
        let results = self.shared.get(prefix)?;
        Some((prefix, &results.slots[(index - results.definitions.start) as usize]))
    }

    pub fn id(self, db: &'db dyn Db, index: u32) -> DefinitionId<'db> {
        let list = self
            .slot(index)
            .map_or(self.definitions, |(prefix, _)| prefix_definitions(db, self.unit, prefix));
        list.ids[(index - list.first) as usize]
    }

    pub fn shared_check(self, index: u32) -> Option<&'db Arc<CheckResult>> {
        self.slot(index)?.1.checked.get()
    }

    pub fn shared_code(self, index: u32) -> Option<&'db Arc<Emitted>> {
        self.slot(index).filter(|_| !self.is_object)?.1.emitted.get()
    }

    pub fn checked(self, db: &'db dyn Db, index: u32) -> &'db Arc<CheckResult> {
        self.shared_check(index).unwrap_or_else(|| {
            let result = check(db, self.id(db, index));
            match self.slot(index) {
                Some((_, slot)) if result.is_shareable => slot.checked.get_or_init(|| result.clone()),
                _ => result,
            }
        })
    }

    /// For a definition that has no errors.
    pub fn emitted(self, db: &'db dyn Db, index: u32) -> &'db Arc<Emitted> {
        self.shared_code(index).unwrap_or_else(|| {
            let emitted = emit(db, self.id(db, index));
            match self.slot(index) {
                Some((_, slot)) if !self.is_object && self.checked(db, index).is_shareable => {
                    slot.emitted.get_or_init(|| emitted.clone())
                }
                _ => emitted,
            }
        })
    }
}
