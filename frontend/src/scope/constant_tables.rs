//! The constant arrays at file scope. The file scope does not hold their values, so that editing one recompiles nothing
//! else. Only where the language needs a constant is an initializer read for another's sake.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::syntax::{Item, Symbol};
use crate::tree::Constant;

#[derive(Debug, Default)]
pub(crate) struct ConstantTables {
    /// The items that define them, by position, as they were when the heads were read.
    pub(super) items: FxHashMap<u32, Arc<Item>>,
    known: Mutex<KnownValues>,
}

#[derive(Debug, Default)]
struct KnownValues {
    /// See [`Host::edition`](super::Host::edition).
    edition: u64,
    values: FxHashMap<Symbol, Option<Arc<Constant>>>,
}

impl ConstantTables {
    /// Works each out once for an edition. No lock is held meanwhile, since one table may read another.
    pub fn value(
        &self,
        name: Symbol,
        edition: u64,
        read: impl FnOnce() -> Option<Arc<Constant>>,
    ) -> Option<Arc<Constant>> {
        if let Some(value) = self.known_in(edition).values.get(&name) {
            return value.clone();
        }
        let value = read();
        self.known_in(edition).values.insert(name, value.clone());
        value
    }

    /// The same tables in another unit, which may give them other values.
    pub(super) fn for_items(&self, items: &[&Arc<Item>]) -> Self {
        let items = self.items.keys().map(|&position| (position, items[position as usize].clone()));
        Self { items: items.collect(), known: Mutex::default() }
    }

    pub(super) fn is_any_read(&self) -> bool {
        !self.known.lock().unwrap_or_else(PoisonError::into_inner).values.is_empty()
    }

    fn known_in(&self, edition: u64) -> MutexGuard<'_, KnownValues> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if known.edition != edition {
            *known = KnownValues { edition, ..KnownValues::default() };
        }
        known
    }
}
