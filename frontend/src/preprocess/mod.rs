//! The preprocessor: from a unit's files to its items (C99 6.10).
//!
//! It works segment by segment. A [`Segment`] remembers what it asked of the state before it and what it did to
//! that state, so any unit that gives the same answers can take it without expanding a token.

pub mod alone;
mod builtin;
mod condition;
mod cpp;
mod definition;
mod directive;
mod directive_trace;
mod expand;
mod headers;
mod include;
pub mod listing;
mod macros;
mod ordinary;
mod origin;
mod overrun;
mod pragma;
mod reader;
mod segment;
mod split;
mod state;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use state::State;

pub use directive_trace::{TraceStep, directive_trace};
pub use origin::{Origin, Position};
pub use overrun::segments;
pub use segment::{PlacedPragma, Problem, Segment};

use crate::dialect::Dialect;
use crate::fingerprint::Fingerprint;
use crate::lex::{Lexicon, SourceFile, SourceLine};
use crate::syntax::Item;

/// What the preprocessor needs from outside.
pub trait Host {
    fn open(&self, path: &Path) -> Result<Arc<SourceFile>, OpenError>;

    /// Whether two paths whose contents are equal lead to one file.
    fn is_same_file(&self, first: &Path, second: &Path) -> bool;

    /// A segment that was made under `key` and that `request` accepts, or else the one that it expands.
    fn share_segment(&self, key: Fingerprint, request: &mut dyn SegmentRequest) -> Arc<Segment>;

    /// This item, or an earlier one with its fingerprint.
    fn share_item(&self, item: Item) -> Arc<Item>;

    /// Called now and then, so that the host can unwind out of work that is no longer wanted.
    fn poll(&self);
}

pub trait SegmentRequest {
    fn accepts(&mut self, segment: &Segment) -> bool;

    fn expand(&mut self) -> Segment;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpenError {
    /// Nothing is there, or a folder is. The search for an include goes on.
    Missing,
    /// With the reason.
    Unreadable(String),
}

/// A file, as one unit came to it.
#[derive(Clone, Debug)]
pub struct OpenFile {
    /// As the user spelled it.
    pub path: Arc<Path>,
    pub source: Arc<SourceFile>,
    /// How many of the include paths an `#include_next` in it passes over.
    searched_paths: usize,
    /// It was found in a system folder, or a system header included it.
    pub is_system: bool,
}

impl OpenFile {
    pub fn new(path: &Path, source: Arc<SourceFile>) -> Self {
        Self { path: path.into(), source, searched_paths: 0, is_system: false }
    }

    fn in_lexicon(self, lexicon: Lexicon) -> Self {
        Self { source: self.source.in_lexicon(lexicon), ..self }
    }
}

/// The options that act before the main file, written as directives.
#[derive(Default)]
pub struct CommandLine(String);

impl CommandLine {
    /// The path of the file that these directives seem to be in.
    pub const PATH: &str = "<command line>";

    /// `-D`, with `NAME`, `NAME=VALUE` or `NAME(PARAMETERS)=VALUE`.
    pub fn define(&mut self, definition: &str) {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        self.push("define", &format!("{name} {value}"));
    }

    pub fn undefine(&mut self, name: &str) {
        self.push("undef", name);
    }

    pub fn include(&mut self, path: &Path) {
        self.push("include", &format!("\"{}\"", path.display()));
    }

    fn push(&mut self, directive: &str, operand: &str) {
        let line = operand.split(['\n', '\r']).next().unwrap_or_default();
        // The empty line keeps a final backslash from joining two directives.
        _ = writeln!(self.0, "#{directive} {line}\n");
    }

    pub fn into_file(self) -> OpenFile {
        OpenFile::new(Path::new(Self::PATH), Arc::new(SourceFile::new(self.0.into())))
    }
}

/// A folder in which included files are looked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IncludePath {
    pub folder: PathBuf,
    pub rank: IncludeRank,
}

/// In the order of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum IncludeRank {
    /// `-iquote`, which `#include <…>` passes over.
    Quoted,
    /// `-I`.
    Ordinary,
    /// `-isystem`.
    System,
    /// `-idirafter`, which comes after the built-in headers too.
    Last,
}

impl IncludeRank {
    pub fn is_system(self) -> bool {
        self >= Self::System
    }
}

/// What a unit begins with.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub main: &'a OpenFile,
    pub command_line: &'a OpenFile,
    pub include_paths: &'a [IncludePath],
    pub dialect: Dialect,
}

/// A segment in its place in one unit.
#[derive(Debug)]
pub struct PlacedSegment {
    pub segment: Arc<Segment>,
    /// The files that the segment's positions refer to.
    files: Vec<OpenFile>,
    /// If the unit was read twice, its first placed segment keeps the other segments alive for the next unit to find.
    first_reading: Vec<Arc<Segment>>,
}

impl PlacedSegment {
    pub fn is_in_system_header(&self, position: Position) -> bool {
        self.files[position.file as usize].is_system
    }

    pub fn is_in(&self, file: &OpenFile, position: Position) -> bool {
        self.files[position.file as usize].path == file.path
    }

    pub fn line(&self, position: Position) -> (&Path, SourceLine<'_>) {
        let file = &self.files[position.file as usize];
        (&file.path, file.source.line(position.chunk, position.token))
    }
}

/// The `#include`s that lead to a position, innermost first. `earlier` are the placed segments before its own. There are
/// none for a file that is included in the middle of a declaration.
pub fn includers(earlier: &[PlacedSegment], position: Position) -> Vec<(&PlacedSegment, Position)> {
    let mut open = Vec::new();
    for placed in earlier.iter().filter(|_| position.file == 0) {
        open.pop();
        open.extend(placed.segment.exit.iter().map(|bookmark| (placed, bookmark)));
    }
    let includers = open.into_iter().rev().skip(1).filter_map(|(placed, bookmark)| {
        Some((placed, Position { file: bookmark.file, chunk: bookmark.chunk.checked_sub(1)?, token: 0 }))
    });
    includers.collect()
}

/// Each request for origins goes over the placed segments before it, so far into a unit all are traced in one pass.
const FAR: usize = 256;

/// Where each token of one of a placed segment's items came from. The first request for a segment expands it again.
pub fn origins<'a>(
    input: Input,
    host: &dyn Host,
    segments: &'a [PlacedSegment],
    wanted: usize,
    item: usize,
) -> &'a [Origin] {
    let Segment { origins, few_origins, .. } = &*segments[wanted].segment;
    if let Some(known) = few_origins.get().and_then(|few| few.get(&item)) {
        return known;
    }
    if wanted >= FAR {
        trace_all(input, host, segments, wanted);
    }
    &origins.get_or_init(|| trace(input, host, segments, wanted))[item]
}

/// As [`origins`] for each of a placed segment's items, for a reader that will not come back. It adds none to those that are kept.
pub fn passing_origins<'a>(
    input: Input,
    host: &dyn Host,
    segments: &'a [PlacedSegment],
    wanted: usize,
) -> Cow<'a, [Box<[Origin]>]> {
    if wanted >= FAR {
        trace_all(input, host, segments, wanted);
    }
    match segments[wanted].segment.origins.get() {
        Some(kept) => kept.into(),
        None => trace(input, host, segments, wanted).into(),
    }
}

/// Has [`origins`] ready for these of a placed segment's items, without keeping those of the others. They take five times
/// the room of the tokens, and a header that reads a macro of each unit's own has a segment for each unit.
pub fn expect_origins(
    input: Input,
    host: &dyn Host,
    segments: &[PlacedSegment],
    wanted: usize,
    items: &[usize],
) {
    let Segment { origins, few_origins, .. } = &*segments[wanted].segment;
    if wanted < FAR && origins.get().is_none() {
        few_origins.get_or_init(|| {
            let mut all = trace(input, host, segments, wanted);
            items.iter().map(|&item| (item, std::mem::take(&mut all[item]))).collect()
        });
    }
}

/// Unless the one that is wanted has its origins.
fn trace_all(input: Input, host: &dyn Host, segments: &[PlacedSegment], wanted: usize) {
    if segments[wanted].segment.origins.get().is_some() {
        return;
    }
    let mut state = State::new(input, host);
    for placed in segments {
        match placed.segment.origins.get() {
            Some(_) => state.repeat(placed),
            None => _ = placed.segment.origins.set(state.trace(&placed.segment)),
        }
    }
}

fn trace(input: Input, host: &dyn Host, segments: &[PlacedSegment], wanted: usize) -> Vec<Box<[Origin]>> {
    let mut state = State::new(input, host);
    segments[..wanted].iter().for_each(|placed| state.repeat(placed));
    state.trace(&segments[wanted].segment)
}
