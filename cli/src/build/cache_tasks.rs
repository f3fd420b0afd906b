//! What the disk cache leaves to be done once a rebuild is reported.

use std::collections::VecDeque;
use std::io::ErrorKind;

use rustc_hash::FxHashSet;
use spvc_db::{Cancelled, UnitId};

use super::Builder;
use crate::arguments::cache;

/// How many units one task takes on. A change that cancels nothing, such as a new file, waits for no more.
const BATCH: usize = 8;

#[derive(Default)]
pub(super) struct CacheTasks {
    /// The units of which the session has only the compilation, as after a load from the cache.
    cold: VecDeque<UnitId>,
    /// The units that the cache may not have.
    unsaved: FxHashSet<UnitId>,
    has_warned: bool,
}

impl CacheTasks {
    pub fn save_later(&mut self, id: UnitId) {
        self.unsaved.insert(id);
    }
}

impl Builder<'_> {
    pub fn find_cold_units(&mut self) {
        self.cache_tasks.cold.clear();
        if self.session.has_cold_units() {
            self.cache_tasks.cold.extend(self.by_name.values().filter(|&&id| self.session.is_cold(id)));
        }
    }

    pub fn is_warm(&self) -> bool {
        self.cache_tasks.cold.is_empty()
    }

    /// Makes the next edit cheap in a few more of the cold units.
    pub fn warm_some(&mut self) -> Result<(), Cancelled> {
        let batch: Vec<UnitId> = self.cache_tasks.cold.iter().take(BATCH).copied().collect();
        self.session.warm(&batch)?;
        self.cache_tasks.cold.drain(..batch.len());
        Ok(())
    }

    pub fn is_cached(&self) -> bool {
        self.cache_tasks.unsaved.is_empty()
    }

    /// Writes a few more units to the cache.
    pub fn cache_some(&mut self) {
        let batch: Vec<UnitId> = self.cache_tasks.unsaved.extract_if(|_| true).take(BATCH).collect();
        match self.session.save_to_cache(&batch) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Interrupted => self.cache_tasks.unsaved.extend(batch),
            Err(error) => {
                self.cache_tasks.unsaved.clear();
                if !std::mem::replace(&mut self.cache_tasks.has_warned, true) {
                    cache::warn(&error, self.arguments);
                }
            }
        }
    }

    pub fn cache_all(&mut self) {
        while !self.is_cached() {
            self.cache_some();
        }
    }
}
