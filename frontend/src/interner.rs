//! Numbers values, so that a type or a name is four bytes that compare at once and mean the same in every unit.
//!
//! A number does not say which table it is from. As in rustc, a thread has one current set of tables, which
//! [`Tables::enter`](crate::Tables::enter) sets. A table gives out copies and never references, so nothing outlives it.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

/// For every `DashMap`. Left to itself it counts the processors, which reads files and slows a small compile.
pub const SHARDS: usize = 16;

const RECENT: usize = 256;

/// Reading a value takes no lock. The numbers depend on timing, so nothing observable may depend on them.
pub(crate) struct Interner<T> {
    values: boxcar::Vec<T>,
    numbers: DashMap<T, u32, FxBuildHasher>,
    /// The latest number for each hash. A function makes the same few types again and again, and those take no lock.
    recent: [AtomicU32; RECENT],
}

impl<T: Hash + Eq> Default for Interner<T> {
    fn default() -> Self {
        let numbers = DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS);
        Self { values: boxcar::Vec::new(), numbers, recent: [const { AtomicU32::new(0) }; RECENT] }
    }
}

impl<T: Clone + Hash + Eq> Interner<T> {
    pub fn intern(&self, value: T) -> u32 {
        self.intern_borrowed(&value, T::clone)
    }

    /// The same for a value that has no owner yet, and needs none if it is recent.
    pub fn intern_borrowed<B: Hash + Eq + ?Sized>(&self, value: &B, to_owned: impl FnOnce(&B) -> T) -> u32
    where
        T: Borrow<B>,
    {
        let recent = &self.recent[FxBuildHasher.hash_one(value) as usize % RECENT];
        let guess = recent.load(Ordering::Relaxed);
        if self.values.get(guess as usize).is_some_and(|known| known.borrow() == value) {
            return guess;
        }
        let owned = to_owned(value);
        let number = *self.numbers.entry(owned.clone()).or_insert_with(|| self.values.push(owned) as u32);
        recent.store(number, Ordering::Relaxed);
        number
    }

    #[inline]
    pub fn get(&self, number: u32) -> T {
        self.values[number as usize].clone()
    }

    /// Lends a value, for a question that need not copy it.
    #[inline]
    pub fn read<R>(&self, number: u32, read: impl FnOnce(&T) -> R) -> R {
        read(&self.values[number as usize])
    }

    pub fn len(&self) -> usize {
        self.values.count()
    }
}

/// Gives a type `enter`, which makes a value the thread's current one, and `with`, which reads that.
macro_rules! current_per_thread {
    ($tables:ty) => {
        scoped_tls::scoped_thread_local!(static CURRENT: $tables);

        impl $tables {
            pub(crate) fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
                CURRENT.set(self, work)
            }

            #[inline]
            pub(crate) fn with<R>(read: impl FnOnce(&Self) -> R) -> R {
                // This crate's own tests have no session, and share one set.
                #[cfg(test)]
                if !CURRENT.is_set() {
                    static SHARED: std::sync::LazyLock<$tables> = std::sync::LazyLock::new(Default::default);
                    return read(&SHARED);
                }
                CURRENT.with(read)
            }
        }
    };
}
pub(crate) use current_per_thread;
