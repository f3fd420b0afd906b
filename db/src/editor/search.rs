//! Finds declarations by name in a whole project. Each file's outline is kept, so a search only compares names.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::analysis::{Analysis, is_same_file, shown};
use super::{Declaration, matches};
use crate::input::{File, Unit};
use crate::queries::{Database, Db};

/// The files that a unit reads, as the editor knows them. An outline is made only by the first unit with that file.
#[salsa::tracked(no_eq)]
pub(crate) fn outlines(db: &dyn Db, unit: Unit) -> Vec<(File, OnceLock<Vec<Declaration>>)> {
    let analysis = Analysis::new(db, unit);
    let inputs = analysis.files().filter_map(|file| analysis.input(file));
    inputs.map(|input| (shown(db, input), OnceLock::new())).collect()
}

pub(crate) fn find_declarations(db: &Database, units: &[Unit], pattern: &str) -> Vec<Declaration> {
    db.for_each(units, |db, &unit| _ = outlines(db, unit));
    let (mut seen, mut all, mut missing) = (FxHashSet::default(), Vec::new(), Vec::new());
    for &unit in units {
        let own = outlines(db, unit).iter().enumerate().filter(|(_, (file, _))| seen.insert(*file));
        let own = own.inspect(|(_, (_, outline))| all.push(outline));
        let positions =
            Vec::from_iter(own.filter(|(_, (_, outline))| outline.get().is_none()).map(|(at, _)| at));
        missing.extend((!positions.is_empty()).then_some((unit, positions)));
    }
    db.for_each(&missing, |db, (unit, positions)| make_outlines(db, *unit, positions));
    let declarations = all.into_iter().filter_map(OnceLock::get).flatten();
    declarations.filter(|declared| matches(pattern, &declared.name)).cloned().collect()
}

/// For some of the files that [`outlines`] lists.
fn make_outlines(db: &dyn Db, unit: Unit, positions: &[usize]) {
    let analysis = Analysis::new(db, unit);
    let files = Vec::from_iter(analysis.files().filter(|file| analysis.input(file).is_some()));
    for &position in positions {
        let file = files[position];
        // In C++ the headers share one index of the whole unit, and most units bring no new header.
        let outline = match analysis.main_file().is_some_and(|main| is_same_file(main, file)) {
            true => Analysis::new(db, unit).confined_to(file).flat_outline(file),
            false => analysis.flat_outline(file),
        };
        outlines(db, unit)[position].1.get_or_init(|| outline);
    }
}
