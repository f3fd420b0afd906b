//! Numbers values for the life of the process, so that results can be shared between units.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Reading a value takes no lock. The numbers depend on timing, so nothing observable may depend on them.
pub(crate) struct Interner<T> {
    values: boxcar::Vec<T>,
    numbers: Mutex<HashTable<u32>>,
}

impl<T: Hash + Eq> Interner<T> {
    pub const fn new() -> Self {
        Self { values: boxcar::Vec::new(), numbers: Mutex::new(HashTable::new()) }
    }

    pub fn intern(&self, value: T) -> u32 {
        let mut numbers = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = numbers.entry(
            FxBuildHasher.hash_one(&value),
            |&number| *self.get(number) == value,
            |&number| FxBuildHasher.hash_one(self.get(number)),
        );
        *entry.or_insert_with(|| self.values.push(value) as u32).get()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &T {
        &self.values[number as usize]
    }
}
