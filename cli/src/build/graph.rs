//! Which units read which files, and which sources are included by others.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use spvc_db::UnitId;

use super::unit::Unit;
use crate::project::{Found, is_source};

#[derive(Default)]
pub struct Graph {
    /// By the session's spelling of the path.
    files: FxHashMap<PathBuf, File>,
    /// Grows whenever the files, or the plan behind them, may have changed.
    pub revision: u64,
}

struct File {
    presence: Presence,
    readers: Vec<UnitId>,
}

/// Whether a file was there when a unit looked for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Found,
    Missing,
}

impl Graph {
    pub(super) fn update<'a>(&mut self, units: impl Iterator<Item = (UnitId, &'a Unit)>) {
        self.revision += 1;
        self.files.clear();
        for (id, unit) in units {
            unit.compilation.missing_files.iter().for_each(|path| self.add(path, Presence::Missing, id));
            unit.compilation.files.iter().for_each(|path| self.add(path, Presence::Found, id));
            // So that a save can cancel the unit's first build.
            if unit.compilation.files.is_empty() {
                unit.plan.inputs().for_each(|(path, _)| self.add(path, Presence::Found, id));
            }
        }
    }

    fn add(&mut self, path: &Path, presence: Presence, reader: UnitId) {
        match self.files.get_mut(path) {
            Some(file) => file.readers.push(reader),
            None => drop(self.files.insert(path.to_owned(), File { presence, readers: vec![reader] })),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    /// Those that were there to be read.
    pub(super) fn found(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|(_, file)| file.presence == Presence::Found).map(|(path, _)| path)
    }

    /// `None` if no unit cares about the file.
    pub fn presence(&self, path: &Path) -> Option<Presence> {
        Some(self.files.get(path)?.presence)
    }

    pub(super) fn readers(&self, path: &Path) -> &[UnitId] {
        self.files.get(path).map_or(&[], |file| &file.readers)
    }
}

/// For each unit that was found in a folder and that others include, the first of them.
/// Sources that include each other are all units: otherwise none would answer for their errors.
pub(super) fn includers<'a>(
    units: impl Iterator<Item = (UnitId, &'a Unit)> + Clone,
) -> FxHashMap<UnitId, PathBuf> {
    if units.clone().all(|(_, unit)| unit.plan.found == Found::ByName) {
        return FxHashMap::default();
    }
    let mut identities = Identities::default();
    let mut included_by: FxHashMap<usize, Vec<(usize, &Path)>> = FxHashMap::default();
    let mut candidates = Vec::new();
    for (id, unit) in units.filter(|(_, unit)| !unit.compilation.files.is_empty()) {
        let own = identities.of(&unit.plan.source);
        let sources = unit.compilation.files.iter().filter(|file| is_source(file));
        let read: Vec<usize> = sources.map(|file| identities.of(file)).chain([own]).collect();
        for &file in &read {
            included_by.entry(file).or_default().push((own, &unit.plan.source));
        }
        if unit.plan.found == Found::InFolder {
            candidates.push((id, own, read));
        }
    }
    let first_includer = |(id, own, read): (UnitId, usize, Vec<usize>)| {
        let (_, includer) = included_by[&own].iter().find(|(includer, _)| !read.contains(includer))?;
        Some((id, includer.to_path_buf()))
    };
    candidates.into_iter().filter_map(first_includer).collect()
}

/// Gives all the spellings of one file one number.
#[derive(Default)]
struct Identities<'a> {
    by_spelling: FxHashMap<&'a Path, usize>,
    by_real_path: FxHashMap<PathBuf, usize>,
}

impl<'a> Identities<'a> {
    fn of(&mut self, path: &'a Path) -> usize {
        *self.by_spelling.entry(path).or_insert_with(|| {
            let next = self.by_real_path.len();
            let real_path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            *self.by_real_path.entry(real_path).or_insert(next)
        })
    }
}
