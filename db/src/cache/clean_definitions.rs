//! Which of a unit's definitions had nothing to report. After an edit, a new process need not check those again,
//! unless a root reaches them. Most of a large unit is such headers' functions.
//!
//! A function of C++ is clean only if all the instances that it leads to are. What is known of one that has any rests
//! on the bodies of the unit's templates too.

use std::io;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use spvc_frontend::diagnostic::{Diagnostic, Warnings};
use spvc_frontend::fingerprint::Fingerprint;
use spvc_frontend::scope::cpp::MAX_INSTANTIATION_DEPTH;

use super::{Cache, Key, Root, encoding};
use crate::Output;
use crate::diagnostics::Timeline;
use crate::driver::{ModuleFile, compile};
use crate::input::Unit;
use crate::queries::{Catalog, CheckResult, Database, Db, Trusted, Written, scope, segments};

#[derive(Serialize, Deserialize)]
struct Record {
    key: Key,
    clean: Vec<u128>,
    /// See [`Trusted::most_instances`].
    most_instances: u32,
}

/// The main file's text is no part of it, so it outlives edits.
fn key(db: &dyn Db, unit: Unit) -> Key {
    Key::of(db, unit, &Root::of(db, unit), None)
}

/// Pragmas have a say in which lints run, so a definition is known to be clean only while that stays the same.
fn wanted_warnings(db: &dyn Db, unit: Unit) -> Warnings {
    Timeline::new(unit.options(db), segments(db, unit)).ever_enabled()
}

/// How a record knows the unit's definitions.
struct Fingerprints {
    own: Vec<Option<Fingerprint>>,
    wanted: Warnings,
    /// Covers the bodies of the templates.
    templates: Fingerprint,
}

impl Fingerprints {
    fn new(db: &dyn Db, unit: Unit) -> Self {
        let scope = scope(db, unit);
        let mut own = scope.portable_fingerprints(segments(db, unit).items().map(AsRef::as_ref));
        own.truncate(Written::new(db, unit).count() as usize);
        let templates =
            scope.portable_fingerprint_of_templates(segments(db, unit).items().map(AsRef::as_ref));
        Self { own, wanted: wanted_warnings(db, unit), templates }
    }

    fn of(&self, definition: u32, needs_instances: bool) -> Option<u128> {
        let own = self.own[definition as usize]?;
        Some(Fingerprint::of(&(own, self.wanted, needs_instances.then_some(self.templates))).to_bits())
    }
}

pub(crate) fn load(cache: &Cache, db: &dyn Db, unit: Unit) -> Trusted {
    let key = key(db, unit);
    let found = cache.find(key, |bytes| encoding::decode(bytes).filter(|record: &Record| record.key == key));
    let Some(record) = found else { return Trusted::default() };
    let (clean, fingerprints) = (FxHashSet::from_iter(record.clean), Fingerprints::new(db, unit));
    let is_listed = |index, needs_instances| {
        fingerprints.of(index, needs_instances).is_some_and(|it| clean.contains(&it))
    };
    let entry =
        |index| [false, true].into_iter().find(|&needs| is_listed(index, needs)).map(|needs| (index, needs));
    let needs_instances = (0..fingerprints.own.len() as u32).filter_map(entry).collect();
    Trusted { needs_instances, most_instances: record.most_instances }
}

pub(crate) fn save(cache: &Cache, db: &Database, unit: Unit) -> io::Result<()> {
    if ModuleFile::of(db, unit).is_some() {
        return Ok(());
    }
    let (catalog, fingerprints) = (Catalog::new(db, unit), Fingerprints::new(db, unit));
    let trusted = segments(db, unit).trusted.get_or_init(Trusted::default);
    let judge = Judge { catalog, wanted: fingerprints.wanted };
    let heights = judge.heights_of_clean_instances();
    let verdict = |index, result| {
        let needed = judge.instances_of_clean(index, result)?;
        // An object has nearly all its functions for roots.
        let may_have_instances = unit.output(db) != Output::Object;
        let is_clean =
            |instance| heights.get(instance).is_some_and(|&height| height < MAX_INSTANTIATION_DEPTH);
        (needed.is_empty() || may_have_instances && needed.iter().all(is_clean))
            .then_some((index, !needed.is_empty()))
    };
    let checked = compile::check_written(db, unit, trusted, fingerprints.wanted).into_iter();
    let mut clean = Vec::from_iter(checked.filter_map(|(index, result)| verdict(index, result)));
    clean.extend(trusted.needs_instances.clone());
    clean.sort_unstable();
    let record = Record {
        key: key(db, unit),
        clean: clean.into_iter().filter_map(|(index, needs)| fingerprints.of(index, needs)).collect(),
        most_instances: catalog.instances.most,
    };
    // A lone definition is the one that the next edit changes.
    let bytes = encoding::encode(&record).filter(|_| record.clean.len() > 1);
    bytes.map_or(Ok(()), |bytes| cache.add(record.key, &bytes))
}

struct Judge<'a> {
    catalog: Catalog<'a>,
    wanted: Warnings,
}

impl Judge<'_> {
    /// The instances that a definition needs, if it has nothing to report itself.
    fn instances_of_clean(&self, index: u32, result: &CheckResult) -> Option<Vec<u32>> {
        let (checked, wanted) = (result.checked.as_ref().ok()?, self.wanted);
        let is_unwanted = |found: &Diagnostic| found.message.warning().is_some_and(|it| !wanted.contains(it));
        let is_clean = result.is_shareable
            && result.body_lints(wanted).is_empty()
            && result.scope_lints(self.catalog.view(index), wanted).is_empty()
            && checked.diagnostics.iter().all(is_unwanted);
        if is_clean { self.catalog.instances_needed_by(checked) } else { None }
    }

    /// For each instance that is clean with all that it leads to, the length of the longest chain from it.
    fn heights_of_clean_instances(&self) -> FxHashMap<u32, u32> {
        let mut users = FxHashMap::<u32, Vec<u32>>::default();
        // How many of each one's instances are yet to be found clean, and its height so far.
        let (mut waiting, mut ready) = (FxHashMap::default(), Vec::new());
        for index in self.catalog.instance_indices() {
            let Some(needed) = self.instances_of_clean(index, self.catalog.checked(index)) else { continue };
            needed.iter().for_each(|&used| users.entry(used).or_default().push(index));
            waiting.insert(index, (needed.len(), 1));
            ready.extend(needed.is_empty().then_some((index, 1)));
        }
        let mut heights = FxHashMap::default();
        while let Some((instance, height)) = ready.pop() {
            heights.insert(instance, height);
            for user in users.remove(&instance).unwrap_or_default() {
                let (count, highest) = waiting.get_mut(&user).expect("each user waits");
                (*count, *highest) = (*count - 1, (height + 1).max(*highest));
                ready.extend((*count == 0).then_some((user, *highest)));
            }
        }
        heights
    }
}
