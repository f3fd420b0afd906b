//! The expander's outer loop: it reads tokens from the open files and gathers them into one segment's items.

use std::sync::Arc;

use super::directive_trace::Visit;
use super::ordinary::Ordinary;
use super::origin::Carried;
use super::overrun::{Cut, Overrun};
use super::split::Splitter;
use super::state::{Bookmark, Cost, State};
use super::{Origin, Position, Problem, Segment};
use crate::diagnostic::{Message, errors};
use crate::fingerprint::Fingerprint;
use crate::lex::{ChunkKind, SourceFile};
use crate::syntax::place::Place;
use crate::syntax::{Item, PragmaState, Token, TokenIndex, TokenKind};

/// What various things cost, in [`Cost::steps`].
pub(super) mod steps {
    pub const EXPANSION: usize = 4;
    pub const NEW_TOKEN: usize = 40;
    pub const COMPUTED_TOKEN: usize = 200;
    pub const STRINGIFIED_BYTE: usize = 4;
    pub const CHUNK: usize = 20;
    pub const ITEM: usize = 100;
    pub const PROBLEM: usize = 500;
    pub const SEARCH: usize = 5000;
    pub const BETWEEN_POLLS: usize = 1 << 16;
}

/// Expands one segment.
pub(super) struct Expander<'s, 'a, T> {
    pub state: &'s mut State<'a>,
    pub segment: Segment,
    /// How many files were open when the segment began.
    pub first_level: usize,
    /// An include has begun or ended, so the segment ends as soon as it can.
    pub has_crossed_files: bool,
    /// A limit was hit.
    pub has_stopped: bool,
    next_poll: usize,

    /// The run of text that is being read, and the position of its next token.
    pub text: Arc<[Token]>,
    pub next: Position,
    /// The directive or the outermost macro name that is being worked on.
    pub site: Position,

    /// Tokens that come before the text, the next one last. Beneath a macro's expansion lies an `End`
    /// token with the macro's name, and beneath a list that is expanded on its own lies [`Token::END`].
    pub pending: Vec<T>,
    /// A stack of the arguments and results of the macros that are being substituted.
    pub scratch: Vec<T>,
    /// How many macro calls and directives enclose the current token.
    pub nesting: u32,
    pub ordinary: Ordinary,

    /// The tokens of the unfinished item.
    pub item: Vec<T>,
    pub splitter: Splitter,
    /// The pragma states of the unfinished item, each with its first token. The first is at 0.
    pub pragma_states: Vec<(TokenIndex, PragmaState)>,
    origins: Vec<Box<[Origin]>>,
}

impl<'s, 'a, T: Carried> Expander<'s, 'a, T> {
    pub fn new(state: &'s mut State<'a>, overrun: Overrun) -> Self {
        Self {
            segment: Segment { overrun, ..Segment::default() },
            first_level: state.frames.len(),
            has_crossed_files: false,
            has_stopped: false,
            next_poll: 0,
            text: Arc::default(),
            next: Position::default(),
            site: Position::default(),
            pending: Vec::new(),
            scratch: Vec::new(),
            nesting: 0,
            ordinary: Ordinary::new(state.lexicon),
            item: Vec::new(),
            splitter: Splitter::new(state.lexicon),
            pragma_states: vec![(TokenIndex(0), state.pragmas)],
            origins: Vec::new(),
            state,
        }
    }

    /// Gives the segment, and the origins of its items' tokens if they were carried.
    pub fn run(mut self) -> (Segment, Vec<Box<[Origin]>>) {
        self.gather_items();
        self.finish_segment()
    }

    /// Whether the segment ends with the item that has just ended.
    pub fn is_at_boundary(&mut self) -> bool {
        self.close_expansions();
        let is_told_to_stop = self.segment.overrun == Overrun::StopAfter(self.segment.items.len());
        (self.has_crossed_files || is_told_to_stop) && self.pending.is_empty()
    }

    pub fn finish_segment(mut self) -> (Segment, Vec<Box<[Origin]>>) {
        if (self.next.token as usize) < self.text.len() {
            let Position { chunk, token, .. } = self.next;
            let bookmark = self.bookmark();
            (bookmark.chunk, bookmark.token) = (chunk, token);
        }
        let mut segment = self.segment;
        segment.macros = self.state.macros.take_log();
        segment.final_pragmas = self.state.pragmas;
        segment.exit =
            self.state.frames.iter().skip(self.first_level - 1).map(|frame| frame.bookmark).collect();
        segment.heads =
            Fingerprint::of(&Vec::from_iter(segment.items.iter().map(|item| item.head_fingerprint)));
        segment.contents =
            Fingerprint::of(&Vec::from_iter(segment.items.iter().map(|item| item.fingerprint)));
        (segment, self.origins)
    }

    pub fn push_item(&mut self, tokens: &[T], item: Item) {
        // Each character of a string becomes a constant, however often a macro repeats the one token.
        let characters = string_characters(&item.tokens);
        self.segment.cost.tokens += tokens.len() + characters;
        self.charge(steps::ITEM + characters);
        if !self.has_stopped {
            self.segment.items.push(self.state.host.share_item(item));
            if tokens[0].origin().is_some() {
                self.origins.push(tokens.iter().filter_map(|token| token.origin()).collect());
            }
        }
    }

    pub fn set_pragmas(&mut self, pragmas: PragmaState) {
        self.state.pragmas = pragmas;
        let from = TokenIndex(self.item.len() as u32);
        self.pragma_states.pop_if(|(latest, _)| *latest == from);
        self.pragma_states.push((from, pragmas));
    }

    /// The next token, unexpanded. [`Token::END`] is given again and again.
    #[inline(always)]
    pub fn next_unexpanded(&mut self) -> T {
        loop {
            match self.pending.last() {
                Some(&carried) if carried.token().kind() != TokenKind::End => {
                    self.pending.pop();
                    return carried;
                }
                Some(&end) if end.token() == Token::END => return end,
                Some(_) => self.close_expansions(),
                None => {
                    if let Some(&token) = self.text.get(self.next.token as usize) {
                        let position = self.next;
                        self.next.token += 1;
                        return T::read(token, position);
                    }
                    if !self.advance() {
                        return T::read(Token::END, self.site);
                    }
                }
            }
        }
    }

    /// What comes next, without passing a directive or the end of a file.
    #[inline]
    pub fn peek(&mut self) -> Token {
        self.close_expansions();
        match self.pending.last() {
            Some(carried) => carried.token(),
            None => self.text.get(self.next.token as usize).copied().unwrap_or(Token::END),
        }
    }

    /// Lets the macros whose expansions have been wholly read expand again.
    #[inline]
    fn close_expansions(&mut self) {
        let closes =
            |carried: &mut T| carried.token().kind() == TokenKind::End && carried.token() != Token::END;
        while let Some(end) = self.pending.pop_if(closes) {
            self.state.macros.set_expanding(end.token().symbol(), false);
        }
    }

    /// The last token that was read from the text.
    pub fn last_read(&self) -> Position {
        Position { token: self.next.token.saturating_sub(1), ..self.next }
    }

    /// Moves on by one chunk or one file. Returns false if there is nothing more to give.
    #[inline(never)]
    fn advance(&mut self) -> bool {
        let is_between_items = (self.item.is_empty() && self.nesting == 0) || self.segment.cut.is_some();
        let Some(frame) =
            self.state.frames.last_mut().filter(|_| !(self.has_crossed_files && is_between_items))
        else {
            return false;
        };
        let Bookmark { file, chunk, token, .. } = frame.bookmark;
        let source = frame.file.source.clone();
        let Some(kind) = source.chunks.get(chunk as usize).map(|chunk| chunk.kind) else {
            // A macro's arguments end with their file.
            return self.nesting == 0 && self.leave_file(file, &source);
        };
        (frame.bookmark.chunk, frame.bookmark.token) = (chunk + 1, 0);
        let position = Position { file, chunk, token };
        if let Some(visits) = &mut self.state.visits {
            visits.push(Visit { position, files: self.state.files.len() });
        }
        if !source.cautions.is_empty() && token == 0 {
            self.report_cautions(position, &source);
        }
        match kind {
            ChunkKind::Text => {
                let text = if T::NEEDS_LINES { source.tokens_on_lines(chunk) } else { source.tokens(chunk) };
                (self.text, self.next) = (text.clone(), position);
                self.site = if self.nesting == 0 { position } else { self.site };
                self.charge(steps::CHUNK + self.text.len() - token as usize);
            }
            ChunkKind::Directive(directive) => {
                let enclosing = std::mem::replace(&mut self.site, position);
                self.read_at_site();
                self.directive(directive, &source);
                self.site = if self.nesting == 0 { position } else { enclosing };
            }
            ChunkKind::Flawed => {}
        }
        true
    }

    #[cold]
    fn report_cautions(&mut self, position: Position, source: &SourceFile) {
        for caution in source.cautions_in(position.chunk) {
            self.report(position, caution.message.clone());
            if let Some(problem) = self.segment.problems.last_mut().filter(|_| !self.has_stopped) {
                problem.bytes = Some(caution.bytes.clone());
            }
        }
    }

    /// Makes the directive at `site` the place that `__LINE__` refers to.
    pub fn read_at_site(&mut self) {
        (self.text, self.next) = (Arc::default(), self.site);
    }

    fn leave_file(&mut self, file: u32, source: &SourceFile) -> bool {
        for &(chunk, flaw) in &source.flaws {
            self.report(Position { file, chunk, token: 0 }, flaw());
        }
        self.state.frames.pop();
        self.has_crossed_files = true;
        if self.state.frames.len() >= self.first_level || self.item.is_empty() {
            return true;
        }
        if self.segment.overrun == Overrun::Cut && !self.state.frames.is_empty() {
            let is_within_braces = self.splitter.is_within_braces();
            self.segment.cut = Some(Cut { whole_items: self.segment.items.len(), is_within_braces });
        } else {
            // The item goes on in a file that the segment knows nothing of.
            self.segment.is_private = true;
            if let Some(includer) = self.state.frames.last_mut() {
                includer.bookmark.file = self.state.files.len() as u32;
                self.state.files.push(includer.file.clone());
            }
        }
        true
    }

    /// The bookmark of the innermost file. There is one as long as the segment has not stopped.
    pub fn bookmark(&mut self) -> &mut Bookmark {
        &mut self.state.frames.last_mut().expect("a file is being read").bookmark
    }

    #[inline]
    pub fn charge(&mut self, steps: usize) {
        self.segment.cost.steps += steps;
        if self.segment.cost.steps >= self.next_poll {
            self.check_cost();
        }
    }

    #[cold]
    fn check_cost(&mut self) {
        self.state.host.poll();
        self.next_poll = self.segment.cost.steps + steps::BETWEEN_POLLS;
        let cost = Cost { tokens: self.segment.cost.tokens + self.item.len(), ..self.segment.cost };
        if !cost.is_affordable_after(self.state.spent) {
            self.stop(errors::preprocessing_limit());
        }
    }

    /// Gives up on the unit. The readers that are under way see nothing but ends from here on.
    pub fn stop(&mut self, message: Message) {
        self.fatal(message);
        self.has_stopped = true;
        self.segment.is_private = true;
        self.segment.items.clear();
        self.segment.warning_pragmas.clear();
        self.segment
            .problems
            .iter_mut()
            .for_each(|problem| problem.before = Place { item: 0, token: TokenIndex(0) });
        self.state.frames.clear();
        self.text = Arc::default();
        self.pending.clear();
    }

    pub fn error(&mut self, message: Message) {
        self.report(self.site, message);
    }

    pub fn warn(&mut self, message: Message) {
        self.report(self.site, message);
    }

    /// Reports an error that makes those after it worthless. `None` if the reader has stopped.
    pub fn fatal(&mut self, message: Message) -> Option<&mut Problem> {
        self.report(self.site, message);
        let problem = self.segment.problems.last_mut().filter(|_| !self.has_stopped)?;
        problem.is_fatal = true;
        Some(problem)
    }

    pub fn report(&mut self, position: Position, message: Message) {
        if !self.has_stopped {
            let before = self.next_place();
            self.segment.cost.steps += steps::PROBLEM + message.text.len();
            self.segment.problems.push(Problem {
                message,
                is_fatal: false,
                missing_include: None,
                help: None,
                position,
                bytes: None,
                before,
            });
        }
    }

    /// The place in the segment of the next token that it makes.
    pub fn next_place(&self) -> Place {
        Place { item: self.segment.items.len() as u32, token: TokenIndex(self.item.len() as u32) }
    }

    /// A token of the current directive, counted from its name.
    pub fn operand(&self, token: usize) -> Position {
        Position { token: token as u32, ..self.site }
    }
}

fn string_characters(tokens: &[Token]) -> usize {
    let is_string = |token: &Token| token.kind() == TokenKind::String;
    // Most blocks have none, and a test of a whole block is vectorized.
    let blocks =
        tokens.chunks(32).filter(|block| block.iter().fold(false, |any, token| any | is_string(token)));
    blocks.flatten().filter(|token| is_string(token)).map(|string| string.symbol().with_text(str::len)).sum()
}
