//! What a unit carries from one segment to the next, and how a stored segment is tested and replayed against it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::definition::Macro;
use super::directive_trace::Visit;
use super::macros::MacroTable;
use super::origin::{Carried, Traced};
use super::overrun::Overrun;
use super::reader::Expander;
use super::segment::Question;
use super::{Host, Input, OpenFile, Origin, PlacedSegment, Position, Segment, SegmentRequest};
use crate::dialect::CodeOptions;
use crate::fingerprint::Fingerprint;
use crate::lex::Lexicon;
use crate::syntax::{PragmaState, Symbol, Token};

pub(super) const MAX_INCLUDE_DEPTH: usize = 200;

/// What a unit may use up. The limits stop a runaway expansion within about a second.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    /// Roughly, how many tokens were moved.
    pub steps: usize,
    /// How many tokens the items have.
    pub tokens: usize,
}

impl Cost {
    pub const LIMIT: Cost = Cost { steps: 100_000_000, tokens: 16_000_000 };

    fn plus(self, other: Cost) -> Cost {
        Cost { steps: self.steps + other.steps, tokens: self.tokens + other.tokens }
    }

    pub fn is_affordable_after(self, spent: Cost) -> bool {
        let total = self.plus(spent);
        total.steps <= Self::LIMIT.steps && total.tokens <= Self::LIMIT.tokens
    }
}

/// How far an open file has been read. It needs no stack of conditionals, since the file has matched them.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(super) struct Bookmark {
    /// The file's number in the current segment.
    pub file: u32,
    /// The first chunk that is not wholly read.
    pub chunk: u32,
    pub token: u32,
    /// What `#line` adds to line numbers.
    pub line_shift: i64,
    /// The contents of the string literal that `#line` gave.
    pub presumed_path: Option<Symbol>,
}

pub(super) struct Frame {
    pub file: OpenFile,
    pub bookmark: Bookmark,
}

pub(super) struct State<'a> {
    pub input: Input<'a>,
    pub host: &'a dyn Host,
    pub lexicon: Lexicon,
    dialect_fingerprint: Fingerprint,
    /// The open files, innermost last.
    pub frames: Vec<Frame>,
    pub macros: MacroTable,
    pub pragmas: PragmaState,
    pub counter: u32,
    pub spent: Cost,
    /// The files that said `#pragma once` in earlier segments, by their contents.
    pub once: FxHashMap<Fingerprint, Vec<OpenFile>>,
    pub pushed_macros: FxHashMap<Symbol, Vec<Option<Arc<Macro>>>>,
    pub pushed_packs: Vec<(Option<Symbol>, Option<u8>)>,
    /// The files of the segment that is being expanded or tested.
    pub files: Vec<OpenFile>,
    /// For a listing, the pragmas that it has yet to print.
    pub kept_pragmas: Option<Vec<(Position, Vec<Token>)>>,
    /// Kept only for an editor.
    pub visits: Option<Vec<Visit>>,
}

impl<'a> State<'a> {
    pub fn new(input: Input<'a>, host: &'a dyn Host) -> Self {
        let lexicon = Lexicon::of(&input.dialect);
        let frame =
            |file: &OpenFile| Frame { file: file.clone().in_lexicon(lexicon), bookmark: Bookmark::default() };
        Self {
            input,
            host,
            lexicon,
            dialect_fingerprint: Fingerprint::of(&input.dialect),
            frames: vec![frame(input.main), frame(input.command_line)],
            macros: MacroTable::new(input.dialect),
            pragmas: PragmaState {
                contraction_off: input.dialect.code.contains(CodeOptions::NO_CONTRACTION),
                ..PragmaState::default()
            },
            counter: 0,
            spent: Cost::default(),
            once: FxHashMap::default(),
            pushed_macros: FxHashMap::default(),
            pushed_packs: Vec::new(),
            files: Vec::new(),
            kept_pragmas: None,
            visits: None,
        }
    }

    /// The key of the next segment, unless the unit has ended.
    pub fn next_key(&mut self) -> Option<Fingerprint> {
        let frame = self.frames.last_mut()?;
        frame.bookmark.file = 0;
        Some(Fingerprint::of(&(
            frame.file.source.fingerprint,
            frame.bookmark,
            self.pragmas,
            self.dialect_fingerprint,
        )))
    }

    pub fn next_segment(&mut self, key: Fingerprint, overrun: Overrun) -> PlacedSegment {
        let host = self.host;
        host.poll();
        let key = if let Overrun::StopAfter(items) = overrun { Fingerprint::of(&(key, items)) } else { key };
        let mut request = Request { state: self, overrun, was_expanded: false };
        let segment = host.share_segment(key, &mut request);
        let was_expanded = request.was_expanded;
        let placed =
            PlacedSegment { segment, files: std::mem::take(&mut self.files), first_reading: Vec::new() };
        if !was_expanded {
            self.replay(&placed);
        }
        placed
    }

    /// Goes over a placed segment that this unit is known to have next.
    pub fn repeat(&mut self, placed: &PlacedSegment) {
        if placed.segment.is_private {
            self.expand(placed.segment.overrun);
        } else {
            self.replay(placed);
        }
    }

    /// Expands the next segment again for the origins of its items' tokens.
    pub fn trace(&mut self, segment: &Segment) -> Vec<Box<[Origin]>> {
        self.run_expander::<Traced>(segment.overrun).1
    }

    /// Expands the next segment again for the chunks that it comes to.
    pub fn retrace(&mut self, segment: &Segment) -> Vec<Visit> {
        self.visits = Some(Vec::new());
        self.expand(segment.overrun);
        self.visits.take().unwrap_or_default()
    }

    fn expand(&mut self, overrun: Overrun) -> Segment {
        self.run_expander::<Token>(overrun).0
    }

    fn run_expander<T: Carried>(&mut self, overrun: Overrun) -> (Segment, Vec<Box<[Origin]>>) {
        self.begin_segment();
        let (segment, origins) = Expander::<T>::new(self, overrun).run();
        self.end_segment(&segment);
        (segment, origins)
    }

    pub fn end_segment(&mut self, segment: &Segment) {
        let files = std::mem::take(&mut self.files);
        self.account_for(segment, &files);
        self.files = files;
    }

    pub fn begin_segment(&mut self) {
        self.files.clear();
        if let Some(frame) = self.frames.last_mut() {
            frame.bookmark.file = 0;
            self.files.push(frame.file.clone());
        }
    }

    /// Asks a segment's questions again. The macros come first, so that a segment that does not apply never
    /// makes this unit look for a file that it would not look for itself.
    fn accepts(&mut self, segment: &Segment) -> bool {
        if segment.is_private
            || self.frames.len() + segment.depth > MAX_INCLUDE_DEPTH
            || !segment.cost.is_affordable_after(self.spent)
            || !self.macros.agrees_with(&segment.macros)
        {
            return false;
        }
        self.begin_segment();
        let mut counter = self.counter..;
        segment.questions.iter().all(|question| match question {
            Question::Search { from, name, found } => match self.search(*from, name) {
                Ok(file) => *found == file.map(|file| self.files[file as usize].source.fingerprint),
                Err(_) => false,
            },
            Question::Once { file, own, answer } => self.said_once(*file, &segment.once[..*own]) == *answer,
            Question::Path { file, path } => self.files[*file as usize].path.as_os_str() == path.as_os_str(),
            Question::Level(level) => self.frames.len() == *level,
            Question::Counter(value) => counter.next() == Some(*value),
        })
    }

    fn replay(&mut self, PlacedSegment { segment, files, .. }: &PlacedSegment) {
        self.macros.replay(&segment.macros);
        self.pragmas = segment.final_pragmas;
        self.counter +=
            segment.questions.iter().filter(|question| matches!(question, Question::Counter(_))).count()
                as u32;
        self.frames.pop();
        let frame = |&bookmark: &Bookmark| Frame { file: files[bookmark.file as usize].clone(), bookmark };
        self.frames.extend(segment.exit.iter().map(frame));
        self.account_for(segment, files);
    }

    /// The effects that wait for a segment's end, whether it was expanded or replayed.
    fn account_for(&mut self, segment: &Segment, files: &[OpenFile]) {
        self.spent = self.spent.plus(segment.cost);
        for file in segment.once.iter().map(|&file| &files[file as usize]) {
            self.once.entry(file.source.fingerprint).or_default().push(file.clone());
        }
    }
}

struct Request<'s, 'a> {
    state: &'s mut State<'a>,
    overrun: Overrun,
    was_expanded: bool,
}

impl SegmentRequest for Request<'_, '_> {
    fn accepts(&mut self, segment: &Segment) -> bool {
        (segment.cut.is_none() || self.overrun == Overrun::Cut) && self.state.accepts(segment)
    }

    fn expand(&mut self) -> Segment {
        self.was_expanded = true;
        self.state.expand(self.overrun)
    }
}
