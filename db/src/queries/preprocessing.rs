//! From a unit's files to its items: one run of expanded tokens for each top-level declaration.
//!
//! Items come in segments, which end where an `#include` begins or ends. The store shares a segment between all the
//! units that would expand it alike, so an edit to the main file expands no header again.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use spvc_frontend::fingerprint::Fingerprint;
use spvc_frontend::lex::SourceFile;
use spvc_frontend::preprocess::{
    self, CommandLine, Host, Input, OpenError, OpenFile, Origin, PlacedPragma, PlacedSegment, Problem,
    Segment, SegmentRequest, TraceStep,
};
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::Item;

use super::database::{Db, Phase};
use super::{Trusted, source};
use crate::input::{Spelled, Unit};
use crate::options::MacroOption;

#[salsa::tracked(no_eq)]
fn command_line(db: &dyn Db, unit: Unit) -> OpenFile {
    let options = unit.options(db);
    let mut command_line = CommandLine::default();
    for option in &options.macros {
        match option {
            MacroOption::Define(definition) => command_line.define(definition),
            MacroOption::Undefine(name) => command_line.undefine(name),
        }
    }
    options.forced_includes.iter().for_each(|path| command_line.include(path));
    command_line.into_file()
}

pub(crate) type PassingOrigins<'a> = Cow<'a, [Box<[Origin]>]>;

pub(crate) struct Preprocessed {
    pub main: Result<OpenFile, OpenError>,
    pub segments: Vec<PlacedSegment>,
    /// For each segment, how many items come before it.
    first_items: Vec<u32>,
    /// Each file that was looked for, in each of its spellings.
    pub probed: Vec<Spelled>,
    /// Tells this from every other run of the preprocessor, so that C++ knows when to doubt its answers. Not zero.
    pub edition: u64,
    /// What the disk cache knows of these items, so that `instances` need not check them all.
    pub trusted: OnceLock<Trusted>,
}

#[salsa::tracked(no_eq)]
pub(crate) fn segments(db: &dyn Db, unit: Unit) -> Preprocessed {
    let host = QueryHost::new(db, unit);
    let main = host.open_main();
    let expand = || main.as_ref().map(|main| preprocess::segments(input(db, unit, main), &host));
    let segments = db.shared().meter.record(Phase::Preprocess, None, expand).unwrap_or_default();
    let (mut first_items, mut count) = (Vec::new(), 0);
    for placed in &segments {
        first_items.push(count);
        count += placed.segment.items.len() as u32;
    }
    static EDITIONS: AtomicU64 = AtomicU64::new(1);
    let edition = EDITIONS.fetch_add(1, Ordering::Relaxed);
    Preprocessed {
        edition,
        trusted: OnceLock::new(),
        main,
        segments,
        first_items,
        probed: host.probed.into_inner().0,
    }
}

/// Runs the preprocessor outside any query, unless there is no main file. Gives the files that it looked for too.
pub(crate) fn read_unit<R>(
    db: &dyn Db,
    unit: Unit,
    run: impl FnOnce(Input, &dyn Host) -> R,
) -> (Option<R>, Vec<Spelled>) {
    let host = QueryHost::new(db, unit);
    let result = host.open_main().ok().map(|main| run(input(db, unit, &main), &host));
    (result, host.probed.into_inner().0)
}

fn input<'a>(db: &'a dyn Db, unit: Unit, main: &'a OpenFile) -> Input<'a> {
    let options = unit.options(db);
    Input {
        main,
        command_line: command_line(db, unit),
        include_paths: &options.include_paths,
        dialect: options.dialect,
    }
}

impl Preprocessed {
    /// The segment that holds one of the unit's items, and the item's place in it.
    pub fn find(&self, item: u32) -> (usize, usize) {
        let segment = self.first_items.partition_point(|&first| first <= item) - 1;
        (segment, (item - self.first_items[segment]) as usize)
    }

    pub fn item(&self, item: u32) -> &Arc<Item> {
        let (segment, index) = self.find(item);
        &self.segments[segment].segment.items[index]
    }

    pub fn segment_of(&self, item: u32) -> &PlacedSegment {
        &self.segments[self.find(item).0]
    }

    /// Each segment, with the positions of its items in the unit.
    pub fn items_by_segment(&self) -> impl Iterator<Item = (&PlacedSegment, Range<u32>)> {
        let firsts = self.segments.iter().zip(&self.first_items);
        firsts.map(|(placed, &first)| (placed, first..first + placed.segment.items.len() as u32))
    }

    pub fn items(&self) -> impl Iterator<Item = &Arc<Item>> {
        self.segments.iter().flat_map(|placed| &placed.segment.items)
    }

    /// The preprocessor's diagnostics, each with the token of the unit that it comes before.
    pub fn problems(&self) -> impl Iterator<Item = (Place, &PlacedSegment, &Problem)> {
        self.segments.iter().zip(&self.first_items).flat_map(|(placed, first)| {
            let in_unit =
                move |problem: &Problem| Place { item: first + problem.before.item, ..problem.before };
            placed.segment.problems.iter().map(move |problem| (in_unit(problem), placed, problem))
        })
    }

    /// The way that the preprocessor took through the files.
    pub fn trace(&self, db: &dyn Db, unit: Unit) -> Vec<TraceStep<'_>> {
        self.with_input(db, unit, |input, host| preprocess::directive_trace(input, host, &self.segments))
            .unwrap_or_default()
    }

    /// The pragmas on warnings, with items and problems counted within the unit.
    pub fn warning_pragmas(&self) -> Vec<PlacedPragma> {
        let (mut all, mut problems) = (Vec::new(), 0);
        for (PlacedSegment { segment, .. }, first) in self.segments.iter().zip(&self.first_items) {
            all.extend(segment.warning_pragmas.iter().map(|placed| PlacedPragma {
                before: Place { item: first + placed.before.item, ..placed.before },
                among_members: Place { item: first + placed.among_members.item, ..placed.among_members },
                problems: problems + placed.problems,
                ..*placed
            }));
            problems += segment.problems.len();
        }
        all
    }

    /// Where the tokens of an item came from.
    pub fn origins(&self, db: &dyn Db, unit: Unit, item: u32) -> Option<(&PlacedSegment, &[Origin])> {
        let (segment, index) = self.find(item);
        let find =
            |input: Input, host: &dyn Host| preprocess::origins(input, host, &self.segments, segment, index);
        Some((&self.segments[segment], self.with_input(db, unit, find)?))
    }

    /// The same for each item of a segment, for a reader that will not come back.
    pub fn passing_origins(&self, db: &dyn Db, unit: Unit, segment: usize) -> PassingOrigins<'_> {
        let find =
            |input: Input, host: &dyn Host| preprocess::passing_origins(input, host, &self.segments, segment);
        self.with_input(db, unit, find).unwrap_or_default()
    }

    /// Says beforehand that the origins of these items, and perhaps of no others, will be wanted.
    pub fn expect_origins(&self, db: &dyn Db, unit: Unit, items: BTreeSet<u32>) {
        let mut by_segment = BTreeMap::<usize, Vec<usize>>::new();
        for (segment, index) in items.into_iter().map(|item| self.find(item)) {
            by_segment.entry(segment).or_default().push(index);
        }
        for (segment, indices) in by_segment {
            self.with_input(db, unit, |input, host| {
                preprocess::expect_origins(input, host, &self.segments, segment, &indices)
            });
        }
    }

    /// Runs the preprocessor again, unless there is no main file.
    pub fn with_input<R>(
        &self,
        db: &dyn Db,
        unit: Unit,
        run: impl FnOnce(Input, &dyn Host) -> R,
    ) -> Option<R> {
        Some(run(input(db, unit, self.main.as_ref().ok()?), &QueryHost::new(db, unit)))
    }
}

struct QueryHost<'db> {
    db: &'db dyn Db,
    unit: Unit,
    probed: RefCell<Probed>,
}

/// In order, and as a set of spellings.
type Probed = (Vec<Spelled>, FxHashSet<Fingerprint>);

impl<'db> QueryHost<'db> {
    fn new(db: &'db dyn Db, unit: Unit) -> Self {
        Self { db, unit, probed: RefCell::default() }
    }

    fn open_main(&self) -> Result<OpenFile, OpenError> {
        let path = self.unit.path(self.db);
        // A unit that has been removed has no path, and must read nothing.
        if path.as_os_str().is_empty() {
            return Err(OpenError::Missing);
        }
        Ok(OpenFile::new(path, self.open(path)?))
    }
}

impl Host for QueryHost<'_> {
    fn open(&self, path: &Path) -> Result<Arc<SourceFile>, OpenError> {
        let file = self.db.file(path);
        let (in_order, seen) = &mut *self.probed.borrow_mut();
        if seen.insert(Fingerprint::of_bytes(path.as_os_str().as_encoded_bytes())) {
            in_order.push((file, path.into()));
        }
        source(self.db, self.unit, file).clone()
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        self.db.shared().files.is_same(self.db, self.db.file(first), self.db.file(second))
    }

    fn share_segment(&self, key: Fingerprint, request: &mut dyn SegmentRequest) -> Arc<Segment> {
        let store = &self.db.shared().segments;
        store.share(key, request, |request, segment| request.accepts(segment), SegmentRequest::expand)
    }

    fn share_item(&self, item: Item) -> Arc<Item> {
        self.db.shared().meter.add_effort(item.tokens.len());
        self.db.shared().items.get_or_compute(item.fingerprint, || item)
    }

    fn poll(&self) {
        self.db.shared().canceller.unwind_if_cancelled();
    }
}
