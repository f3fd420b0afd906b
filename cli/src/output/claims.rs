//! Which units want which paths in the output folder. With `--split-kernels`, that is known only once they compile.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Claims {
    by_unit: FxHashMap<String, Vec<String>>,
    /// A unit is here once for each of its modules with the path.
    by_path: FxHashMap<String, Vec<String>>,
    /// Grows whenever the paths change.
    pub revision: u64,
}

impl Claims {
    /// Makes these the paths of a unit, and gives the other units that want any of them.
    pub fn set(&mut self, unit: &str, paths: Vec<String>) -> Vec<String> {
        if self.by_unit.get(unit).map_or(&[][..], Vec::as_slice) == paths {
            return Vec::new();
        }
        self.revision += 1;
        for path in self.by_unit.remove(unit).unwrap_or_default() {
            if let Some(units) = self.by_path.get_mut(&path) {
                units.retain(|other| other != unit);
                if units.is_empty() {
                    self.by_path.remove(&path);
                }
            }
        }
        let mut rivals = Vec::new();
        for path in &paths {
            let units = self.by_path.entry(path.clone()).or_default();
            rivals.extend(units.iter().filter(|other| *other != unit).cloned());
            units.push(unit.to_owned());
        }
        if !paths.is_empty() {
            self.by_unit.insert(unit.to_owned(), paths);
        }
        rivals
    }

    pub fn is_empty(&self) -> bool {
        self.by_path.is_empty()
    }

    pub fn has(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.by_path.keys()
    }

    /// The first of a unit's paths that is wanted twice, with the units that want it.
    pub fn conflict(&self, unit: &str) -> Option<(&String, &[String])> {
        let mut claims = self.by_unit.get(unit)?.iter().map(|path| (path, &*self.by_path[path]));
        claims.find(|(_, units)| units.len() > 1)
    }
}
