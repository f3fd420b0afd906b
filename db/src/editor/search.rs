//! Finds declarations by name in a whole project. Each file's outline is kept, so a search only compares names.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::analysis::{Analysis, is_same_file, shown};
use super::{Declaration, matches};
use crate::input::{File, Unit};
use crate::queries::Db;

/// The files that a unit reads, as the editor knows them. An outline is made only by the first unit with that file.
#[salsa::tracked(no_eq)]
pub(crate) fn outlines(db: &dyn Db, unit: Unit) -> Vec<(File, OnceLock<Vec<Declaration>>)> {
    let analysis = Analysis::new(db, unit);
    let inputs = analysis.files().filter_map(|file| analysis.input(file));
    inputs.map(|input| (shown(db, input), OnceLock::new())).collect()
}

pub(crate) fn find_declarations(db: &dyn Db, units: &[Unit], pattern: &str) -> Vec<Declaration> {
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    for &unit in units {
        let analysis = std::cell::LazyCell::new(|| Analysis::new(db, unit));
        for (position, (file, outline)) in outlines(db, unit).iter().enumerate() {
            if !seen.insert(*file) {
                continue;
            }
            let outline = outline.get_or_init(|| {
                let file = analysis.files().filter(|file| analysis.input(file).is_some()).nth(position);
                let file = file.expect("`outlines` has listed it");
                // The headers share one index of the whole unit, and most units bring no new one.
                match analysis.main_file().is_some_and(|main| is_same_file(main, file)) {
                    true => Analysis::new(db, unit).confined_to(file).flat_outline(file),
                    false => analysis.flat_outline(file),
                }
            });
            found.extend(outline.iter().filter(|declared| matches(pattern, &declared.name)).cloned());
        }
    }
    found
}
