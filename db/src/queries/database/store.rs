//! Shares equal work between units, behind the queries.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use spvc_frontend::fingerprint::Fingerprint;

/// Results by key. One key may have several, which differ in what they learnt of their surroundings.
///
/// The store keeps nothing alive: a result lasts as long as a memo or the session holds it.
pub(crate) struct Store<T> {
    table: Mutex<Table<T>>,
}

type Variants<T> = Arc<Mutex<Vec<Weak<T>>>>;

struct Table<T> {
    keys: FxHashMap<Fingerprint, Variants<T>>,
    /// The size at which dead keys are next dropped.
    sweep_at: usize,
}

/// Bounds the search, since a file that includes itself can make variants without end.
const MAX_VARIANTS: usize = 512;

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { table: Mutex::new(Table { keys: FxHashMap::default(), sweep_at: 0 }) }
    }
}

impl<T> Store<T> {
    /// A result under `key` that `holds`, or else a new one. Both closures are given `context`, and run under
    /// the key's lock, so that threads never repeat work.
    pub fn share<C>(
        &self,
        key: Fingerprint,
        mut context: C,
        holds: impl Fn(&mut C, &T) -> bool,
        compute: impl FnOnce(C) -> T,
    ) -> Arc<T> {
        let variants = self.variants(key);
        let mut variants = variants.lock();
        let mut living = variants.iter().rev().filter_map(Weak::upgrade);
        if let Some(found) = living.find(|variant| holds(&mut context, variant)) {
            return found;
        }
        let result = Arc::new(compute(context));
        variants.retain(|variant| variant.strong_count() > 0);
        if variants.len() == MAX_VARIANTS {
            variants.remove(0);
        }
        variants.push(Arc::downgrade(&result));
        result
    }

    fn variants(&self, key: Fingerprint) -> Variants<T> {
        let mut table = self.table.lock();
        if table.keys.len() >= table.sweep_at {
            // A list that no thread has taken cannot be locked.
            table.keys.retain(|_, variants| {
                Arc::strong_count(variants) > 1
                    || variants.lock().iter().any(|variant| variant.strong_count() > 0)
            });
            table.sweep_at = 2 * table.keys.len() + 256;
        }
        table.keys.entry(key).or_default().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_shared_while_they_live_and_their_keys_are_dropped_afterwards() {
        let store = Store::default();
        let share =
            |key: u32, value: u32| store.share(Fingerprint::of(&key), value, |a, b| a == b, |value| value);
        let (first, other) = (share(0, 1), share(0, 2));
        (1..10_000).for_each(|key| drop(share(key, 0)));
        assert!(Arc::ptr_eq(&first, &share(0, 1)) && Arc::ptr_eq(&other, &share(0, 2)));
        assert!(store.table.lock().keys.len() < 1000);
    }
}
