//! Shares equal work between units. salsa keeps a memo for each unit, and knows nothing of two units that include one
//! header. So a query that runs looks here first, under a key that names no unit.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use dashmap::{DashMap, Entry};
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use spvc_frontend::SHARDS;
use spvc_frontend::fingerprint::Fingerprint;

/// Results by key. One key may have several, which differ in what they learnt of their surroundings.
///
/// The store keeps nothing alive: a result lasts as long as a memo or the session holds it.
pub(crate) struct Store<T> {
    keys: DashMap<Fingerprint, Variants<T>, FxBuildHasher>,
    /// How many more keys may be added before the dead ones are dropped.
    until_sweep: AtomicUsize,
}

type Variants<T> = Arc<Mutex<Vec<Weak<T>>>>;

const FEWEST_BETWEEN_SWEEPS: usize = 256;

/// Bounds the search, since a file that includes itself can make variants without end.
const MAX_VARIANTS: usize = 512;

impl<T> Default for Store<T> {
    fn default() -> Self {
        let keys = DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS);
        Self { keys, until_sweep: FEWEST_BETWEEN_SWEEPS.into() }
    }
}

impl<T> Store<T> {
    /// A result under `key` that `holds`, or else a new one. Both closures are given `context`.
    ///
    /// They run with no part of the map locked. Only a thread that wants this very key waits, since it would otherwise
    /// repeat the work.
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

    /// For a result that its key decides alone.
    pub fn get_or_compute(&self, key: Fingerprint, compute: impl FnOnce() -> T) -> Arc<T> {
        self.share(key, (), |(), _| true, |()| compute())
    }

    fn variants(&self, key: Fingerprint) -> Variants<T> {
        let variants = match self.keys.entry(key) {
            Entry::Occupied(known) => return known.get().clone(),
            Entry::Vacant(new) => new.insert(Variants::default()).clone(),
        };
        if self.until_sweep.fetch_sub(1, Ordering::Relaxed) == 1 {
            // A list that no thread has taken cannot be locked, so this never waits.
            let is_alive = |variant: &Weak<T>| variant.strong_count() > 0;
            self.keys.retain(|_, variants| {
                Arc::strong_count(variants) > 1 || variants.lock().iter().any(is_alive)
            });
            self.until_sweep.store(self.keys.len() + FEWEST_BETWEEN_SWEEPS, Ordering::Relaxed);
        }
        variants
    }
}

/// A stored result, as the value of a query. Equal results have one address, so comparing two is free.
pub(crate) struct ByAddress<T>(pub Arc<T>);

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::ops::Deref for ByAddress<T> {
    type Target = Arc<T>;

    fn deref(&self) -> &Arc<T> {
        &self.0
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
        assert!(store.keys.len() < 1000);
    }
}
