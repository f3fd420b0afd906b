//! From files to items: the queries that run the preprocessor, and the host that it runs in.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashSet;
use spvc_frontend::fingerprint::Fingerprint;
use spvc_frontend::preprocess::{
    self, CommandLine, Host, Input, OpenError, OpenFile, Origin, Passage, Piece, PieceRequest, PlacedPragma,
    Problem, Step,
};
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{Item, SourceFile};

use super::Unit;
use super::buffers::unsaved;
use crate::input::files::{self, File, Spelled};
use crate::options::MacroOption;
use crate::queries::database::Db;
use crate::queries::database::profile::Stage;

/// A file, ready to be lexed once for all who include it.
#[salsa::tracked(no_eq)]
fn tokens(db: &dyn Db, file: File) -> Result<Arc<SourceFile>, OpenError> {
    file.text(db).clone().map(|text| Arc::new(SourceFile::new(text)))
}

/// A file in a unit's view: the disk, or for [`crate::Output::Editor`] the buffers over the disk.
pub(crate) fn source(db: &dyn Db, unit: Unit, file: File) -> &Result<Arc<SourceFile>, OpenError> {
    unsaved(db, unit, file).unwrap_or_else(|| tokens(db, file))
}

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

pub(crate) struct Preprocessed {
    pub main: Result<OpenFile, OpenError>,
    pub passages: Vec<Passage>,
    /// For each passage, how many items come before it.
    first_items: Vec<u32>,
    /// Each file that was looked for, in each of its spellings.
    pub probed: Vec<Spelled>,
    /// No other has it, and it is not zero.
    pub edition: u64,
}

#[salsa::tracked(no_eq)]
pub(crate) fn pieces(db: &dyn Db, unit: Unit) -> Preprocessed {
    let host = QueryHost::new(db, unit);
    let main = host.open(unit.path(db)).map(|source| OpenFile::new(unit.path(db), source));
    let expand = || main.as_ref().map(|main| preprocess::passages(input(db, unit, main), &host));
    let passages = db.shared().profiler.record(Stage::Preprocess, None, expand).unwrap_or_default();
    let first_item = |count: &mut u32, passage: &Passage| {
        Some(std::mem::replace(count, *count + passage.piece.items.len() as u32))
    };
    let first_items = passages.iter().scan(0, first_item).collect();
    static EDITIONS: AtomicU64 = AtomicU64::new(1);
    let edition = EDITIONS.fetch_add(1, Ordering::Relaxed);
    Preprocessed { edition, main, passages, first_items, probed: host.probed.into_inner().0 }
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
    /// The passage that holds one of the unit's items, and the item's place in it.
    fn find(&self, item: u32) -> (usize, usize) {
        let passage = self.first_items.partition_point(|&first| first <= item) - 1;
        (passage, (item - self.first_items[passage]) as usize)
    }

    pub fn item(&self, item: u32) -> &Arc<Item> {
        let (passage, index) = self.find(item);
        &self.passages[passage].piece.items[index]
    }

    /// The preprocessor's diagnostics, each with the token of the unit that it comes before.
    pub fn problems(&self) -> impl Iterator<Item = (Place, &Passage, &Problem)> {
        self.passages.iter().zip(&self.first_items).flat_map(|(passage, first)| {
            let placed =
                move |problem: &Problem| Place { item: first + problem.before.item, ..problem.before };
            passage.piece.problems.iter().map(move |problem| (placed(problem), passage, problem))
        })
    }

    /// The way that the preprocessor took through the files.
    pub fn trail(&self, db: &dyn Db, unit: Unit) -> Vec<Step<'_>> {
        let trail =
            |main| preprocess::trail(input(db, unit, main), &QueryHost::new(db, unit), &self.passages);
        self.main.as_ref().map(trail).unwrap_or_default()
    }

    /// The pragmas on warnings, with items and problems counted within the unit.
    pub fn warning_pragmas(&self) -> Vec<PlacedPragma> {
        let (mut all, mut problems) = (Vec::new(), 0);
        for (Passage { piece, .. }, first) in self.passages.iter().zip(&self.first_items) {
            all.extend(piece.warning_pragmas.iter().map(|placed| PlacedPragma {
                before: Place { item: first + placed.before.item, ..placed.before },
                among_members: Place { item: first + placed.among_members.item, ..placed.among_members },
                problems: problems + placed.problems,
                ..*placed
            }));
            problems += piece.problems.len();
        }
        all
    }

    /// Where the tokens of an item came from.
    pub fn origins(&self, db: &dyn Db, unit: Unit, item: u32) -> Option<(&Passage, &[Origin])> {
        let (passage, index) = self.find(item);
        let find =
            |input: Input, host: &dyn Host| preprocess::origins(input, host, &self.passages, passage, index);
        Some((&self.passages[passage], self.with_input(db, unit, find)?))
    }

    /// Says beforehand that the origins of these items, and perhaps of no others, will be wanted.
    pub fn expect_origins(&self, db: &dyn Db, unit: Unit, items: BTreeSet<u32>) {
        let mut by_passage = BTreeMap::<usize, Vec<usize>>::new();
        for (passage, index) in items.into_iter().map(|item| self.find(item)) {
            by_passage.entry(passage).or_default().push(index);
        }
        for (passage, indices) in by_passage {
            self.with_input(db, unit, |input, host| {
                preprocess::expect_origins(input, host, &self.passages, passage, &indices)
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

/// A unit's items, equal to any others that have the same heads. It shields the file scope from edits in bodies.
pub(super) struct Heads(Vec<Arc<Piece>>);

impl Heads {
    pub fn items(&self) -> impl Iterator<Item = &Arc<Item>> {
        self.0.iter().flat_map(|piece| &piece.items)
    }
}

impl PartialEq for Heads {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|piece| piece.heads).eq(other.0.iter().map(|piece| piece.heads))
    }
}

#[salsa::tracked]
pub(super) fn heads(db: &dyn Db, unit: Unit) -> Heads {
    let pieces = pieces(db, unit).passages.iter().map(|passage| &passage.piece);
    Heads(pieces.filter(|piece| !piece.items.is_empty()).cloned().collect())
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

    fn file(&self, path: &Path) -> File {
        self.db.shared().files.get_or_add(self.db, path, files::read)
    }
}

impl Host for QueryHost<'_> {
    fn open(&self, path: &Path) -> Result<Arc<SourceFile>, OpenError> {
        let file = self.file(path);
        let (in_order, seen) = &mut *self.probed.borrow_mut();
        if seen.insert(Fingerprint::of_bytes(path.as_os_str().as_encoded_bytes())) {
            in_order.push((file, path.into()));
        }
        source(self.db, self.unit, file).clone()
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        self.file(first).is_same_as(self.db, self.file(second))
    }

    fn share_piece(&self, key: Fingerprint, request: &mut dyn PieceRequest) -> Arc<Piece> {
        self.db.shared().pieces.share(
            key,
            request,
            |request, piece| request.accepts(piece),
            PieceRequest::expand,
        )
    }

    fn share_item(&self, item: Item) -> Arc<Item> {
        self.db.shared().add_effort(item.tokens.len());
        self.db.shared().items.share(item.fingerprint, item, |_, _| true, |item| item)
    }

    fn poll(&self) {
        self.db.shared().canceller.unwind_if_cancelled();
    }
}
