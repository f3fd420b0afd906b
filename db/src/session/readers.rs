//! Which units looked for which files, so that an edit costs the others nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::UnitId;
use crate::input::{File, Spelled};

/// It goes by each unit's latest compilation, which may be out of date.
#[derive(Default)]
pub(super) struct Readers {
    by_unit: FxHashMap<UnitId, Vec<File>>,
    by_file: FxHashMap<File, FxHashSet<UnitId>>,
}

impl Readers {
    pub fn set(&mut self, unit: UnitId, inputs: &[Spelled]) {
        let files = Vec::from_iter(inputs.iter().map(|&(file, _)| file));
        if self.by_unit.get(&unit) == Some(&files) {
            return;
        }
        self.remove(unit);
        for &file in &files {
            self.by_file.entry(file).or_default().insert(unit);
        }
        self.by_unit.insert(unit, files);
    }

    pub fn remove(&mut self, unit: UnitId) {
        for file in self.by_unit.remove(&unit).unwrap_or_default() {
            if let Some(units) = self.by_file.get_mut(&file) {
                units.remove(&unit);
                if units.is_empty() {
                    self.by_file.remove(&file);
                }
            }
        }
    }

    pub fn files(&self) -> impl Iterator<Item = File> {
        self.by_file.keys().copied()
    }

    pub fn of(&self, file: File) -> impl Iterator<Item = UnitId> {
        self.by_file.get(&file).into_iter().flatten().copied()
    }
}
