//! Which of a unit's definitions had nothing to report. After an edit, a new process need not check those again,
//! unless a root reaches them. Most of a large unit is such headers' functions.

use std::io;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use spvc_frontend::diagnostic::{Diagnostic, Warnings};
use spvc_frontend::fingerprint::Fingerprint;

use super::{Cache, Key, Root, encoding};
use crate::diagnostics::Timeline;
use crate::driver::{ModuleFile, compile};
use crate::input::Unit;
use crate::queries::{Catalog, CheckResult, Database, Db, definitions, scope, segments};

#[derive(Serialize, Deserialize)]
struct Record {
    key: Key,
    clean: Vec<u128>,
}

/// The main file's text is no part of it, so it outlives edits.
fn key(db: &dyn Db, unit: Unit) -> Key {
    Key::of(db, unit, &Root::of(db, unit), None)
}

/// Pragmas have a say in which lints run, so a definition is known to be clean only while that stays the same.
fn wanted_warnings(db: &dyn Db, unit: Unit) -> Warnings {
    Timeline::new(unit.options(db), segments(db, unit)).ever_enabled()
}

fn fingerprints(db: &dyn Db, unit: Unit) -> impl Iterator<Item = (u32, u128)> {
    let items = segments(db, unit).items().map(AsRef::as_ref);
    let all = scope(db, unit).portable_fingerprints(items).into_iter().take(definitions(db, unit).len());
    let wanted = wanted_warnings(db, unit);
    (0..).zip(all).filter_map(move |(index, fingerprint)| {
        Some((index, Fingerprint::of(&(fingerprint?, wanted)).to_bits()))
    })
}

/// The indices of the definitions that are known to check cleanly.
pub(crate) fn load(cache: &Cache, db: &dyn Db, unit: Unit) -> FxHashSet<u32> {
    let key = key(db, unit);
    let found = cache.find(key, |bytes| encoding::decode(bytes).filter(|record: &Record| record.key == key));
    let Some(record) = found else { return FxHashSet::default() };
    let clean: FxHashSet<u128> = record.clean.into_iter().collect();
    let known = fingerprints(db, unit).filter(|(_, fingerprint)| clean.contains(fingerprint));
    known.map(|(index, _)| index).collect()
}

/// `trusted` is what [`load`] gave, if the unit's latest compilation relied on that.
pub(crate) fn save(cache: &Cache, db: &Database, unit: Unit, trusted: &FxHashSet<u32>) -> io::Result<()> {
    if ModuleFile::of(db, unit).is_some() {
        return Ok(());
    }
    let wanted = wanted_warnings(db, unit);
    let catalog = Catalog::new(db, unit);
    let is_clean = |&(index, result): &(u32, &Arc<CheckResult>)| {
        let is_unwanted = |found: &Diagnostic| found.message.warning().is_some_and(|it| !wanted.contains(it));
        result.is_shareable
            && result.body_lints(wanted).is_empty()
            && result.scope_lints(catalog.scope.view(index), wanted).is_empty()
            && result.checked.as_ref().is_ok_and(|checked| {
                checked.diagnostics.iter().all(is_unwanted) && catalog.needs_no_instance(checked)
            })
    };
    let checked = compile::check_written(db, unit, trusted, wanted).into_iter();
    let checked: FxHashSet<u32> = checked.filter(is_clean).map(|(index, _)| index).collect();
    let clean =
        fingerprints(db, unit).filter(|(index, _)| trusted.contains(index) || checked.contains(index));
    let record = Record { key: key(db, unit), clean: clean.map(|(_, fingerprint)| fingerprint).collect() };
    // A lone definition is the one that the next edit changes.
    let bytes = encoding::encode(&record).filter(|_| record.clean.len() > 1);
    bytes.map_or(Ok(()), |bytes| cache.add(record.key, &bytes))
}
