//! A file as the preprocessor sees it: directives, and the runs of text between them.
//!
//! Finding the directives looks at few bytes. A run is lexed when a unit first reads it, so a group that
//! `#if` skips is never lexed at all.

mod cautions;
mod indentation;
mod likeness;
mod lines;
mod spots;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use memchr::{memchr, memchr2, memchr3, memrchr2};

use cautions::Caution;
use lines::ChunkLine;
pub use lines::SourceLine;
pub use spots::Spot;

use super::Lexicon;
use super::lexer::{blank_length, comment_end, cpp, line_end, literal_end, word_end};
use super::splice::Spliced;
use crate::diagnostic::{Message, errors};
use crate::fingerprint::Fingerprint;
use crate::syntax::{Token, TokenKind};

/// A chunk that is an error wherever the file is included, and the message for it.
type Flaw = (u32, fn() -> Message);

#[derive(Debug)]
pub struct SourceFile {
    original: Arc<str>,
    lexicon: Lexicon,
    /// The same text as C++ reads it.
    as_cpp: OnceLock<Arc<SourceFile>>,
    spliced: Option<Spliced>,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) chunks: Vec<Chunk>,
    /// What is wrong with the file whatever the macros are, each with its chunk.
    pub(crate) flaws: Vec<Flaw>,
    /// What is worth a warning wherever its chunk is read, in order.
    pub(crate) cautions: Vec<Caution>,
    misleading_statements: OnceLock<Box<[[Spot; 2]]>>,
    line_starts: OnceLock<Box<[u32]>>,
}

#[derive(Debug)]
pub(crate) struct Chunk {
    pub kind: ChunkKind,
    /// For a directive that opens a conditional group, the chunk that closes the group.
    pub group_end: u32,
    /// In the spliced text. A directive's begins after its `#`.
    span: Range<u32>,
    tokens: OnceLock<Arc<[Token]>>,
    token_spans: OnceLock<Box<[Range<u32>]>>,
    lines: OnceLock<Box<[ChunkLine]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChunkKind {
    Text,
    Directive(Directive),
    /// A misplaced directive or an endless comment, which is among the file's flaws.
    Flawed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    If,
    Ifdef,
    Ifndef,
    Elif,
    Elifdef,
    Elifndef,
    Else,
    Endif,
    Define,
    Undef,
    Include,
    IncludeNext,
    Line,
    /// `# 12 "file"`, as preprocessors write it.
    LineMarker,
    Error,
    Warning,
    Pragma,
    Ignored,
    Unknown,
}

impl Directive {
    fn named(name: &[u8]) -> Self {
        match name {
            b"if" => Self::If,
            b"ifdef" => Self::Ifdef,
            b"ifndef" => Self::Ifndef,
            b"elif" => Self::Elif,
            b"elifdef" => Self::Elifdef,
            b"elifndef" => Self::Elifndef,
            b"else" => Self::Else,
            b"endif" => Self::Endif,
            b"define" => Self::Define,
            b"undef" => Self::Undef,
            b"include" => Self::Include,
            b"include_next" => Self::IncludeNext,
            b"line" => Self::Line,
            [b'0'..=b'9', ..] => Self::LineMarker,
            b"error" => Self::Error,
            b"warning" => Self::Warning,
            b"pragma" => Self::Pragma,
            b"ident" | b"sccs" => Self::Ignored,
            _ => Self::Unknown,
        }
    }
}

impl SourceFile {
    /// The most bytes that a source file may have.
    pub const MAX_BYTES: u64 = 64 << 20;

    pub fn new(original: Arc<str>) -> Self {
        let fingerprint = Fingerprint::of_bytes(original.as_bytes());
        Self::outlined(original, fingerprint, Lexicon::C)
    }

    /// The file as a unit's language reads it. All units of C++ share one such reading.
    pub(crate) fn in_lexicon(self: Arc<Self>, lexicon: Lexicon) -> Arc<Self> {
        if lexicon == self.lexicon {
            return self;
        }
        debug_assert_eq!(lexicon, Lexicon::Cpp);
        let outline = || Arc::new(Self::outlined(self.original.clone(), self.fingerprint, lexicon));
        self.as_cpp.get_or_init(outline).clone()
    }

    fn outlined(original: Arc<str>, fingerprint: Fingerprint, lexicon: Lexicon) -> Self {
        let spliced = Spliced::new(&original, lexicon);
        let bytes = spliced.as_ref().map_or(&*original, |spliced| &spliced.text).as_bytes();
        let raw_quotes = if lexicon == Lexicon::Cpp { cpp::raw_quotes(bytes) } else { Vec::new() };
        let mut outline = Outline {
            bytes,
            lexicon,
            raw_quotes,
            chunks: Vec::new(),
            flaws: Vec::new(),
            comments: Vec::new(),
            open_comment: None,
        };
        outline.find_chunks();
        outline.match_groups();
        let Outline { chunks, flaws, comments, .. } = outline;
        let file = Self {
            original,
            lexicon,
            as_cpp: OnceLock::new(),
            spliced,
            fingerprint,
            chunks,
            flaws,
            cautions: Vec::new(),
            misleading_statements: OnceLock::new(),
            line_starts: OnceLock::new(),
        };
        Self { cautions: file.find_cautions(&comments), ..file }
    }

    fn spliced_text(&self) -> &str {
        self.spliced.as_ref().map_or(&*self.original, |spliced| &spliced.text)
    }

    /// A directive's text begins with its name.
    pub(crate) fn text(&self, chunk: u32) -> &str {
        let span = &self.chunks[chunk as usize].span;
        &self.spliced_text()[span.start as usize..span.end as usize]
    }

    pub(crate) fn tokens(&self, chunk: u32) -> &Arc<[Token]> {
        self.chunks[chunk as usize].tokens.get_or_init(|| self.lex(chunk).into())
    }

    /// As [`Self::tokens`], but nothing is kept.
    pub(crate) fn lex(&self, chunk: u32) -> Vec<Token> {
        let mut tokens = self.lexicon.tokens(self.text(chunk));
        self.unsplice_raw_strings(chunk, &mut tokens);
        tokens
    }

    /// Within a raw string, a backslash joins no lines (C++17 5.4).
    fn unsplice_raw_strings(&self, chunk: u32, tokens: &mut [Token]) {
        if self.lexicon != Lexicon::Cpp || self.spliced.is_none() || !self.text(chunk).contains("R\"") {
            return;
        }
        for (index, token) in (0..).zip(tokens).filter(|(_, token)| token.kind() == TokenKind::String) {
            if let Some(raw) =
                self.lexicon.single_token(&self.original[self.bytes(Spot { chunk, token: index })])
            {
                *token = raw.with_flags(token.flags());
            }
        }
    }

    /// The text of a directive from its second token on.
    pub(crate) fn operand_text(&self, chunk: u32) -> &str {
        let text = self.text(chunk);
        self.lexicon.spans(text).nth(1).map_or("", |span| &text[span.start..])
    }
}

/// Divides a text into chunks.
struct Outline<'a> {
    bytes: &'a [u8],
    lexicon: Lexicon,
    /// Where raw strings may begin, which can hide the lines after them.
    raw_quotes: Vec<usize>,
    chunks: Vec<Chunk>,
    flaws: Vec<Flaw>,
    comments: Vec<Range<u32>>,
    open_comment: Option<usize>,
}

impl Outline<'_> {
    fn find_chunks(&mut self) {
        let mut at = 0;
        while at < self.bytes.len() {
            let hash = self.next_hash(at);
            let text_end = hash.as_ref().map_or(self.bytes.len(), |hash| hash.start);
            if !self.bytes[at..text_end].iter().all(u8::is_ascii_whitespace) {
                self.push(ChunkKind::Text, at..text_end);
            }
            let Some(hash) = hash else { break };
            at = self.directive(hash.end);
        }
        if let Some(start) = self.open_comment {
            self.flaws.push((self.chunks.len() as u32, errors::unclosed_comment));
            self.push(ChunkKind::Flawed, start..start + 1);
        }
    }

    fn push(&mut self, kind: ChunkKind, span: Range<usize>) {
        let span = span.start as u32..span.end as u32;
        self.chunks.push(Chunk {
            kind,
            group_end: 0,
            span,
            tokens: OnceLock::new(),
            token_spans: OnceLock::new(),
            lines: OnceLock::new(),
        });
    }

    /// The next `#` or `%:` that is the first token of its line. Only the lines that hold one of those,
    /// a `/` or a raw string are walked.
    fn next_hash(&mut self, mut at: usize) -> Option<Range<usize>> {
        let bytes = self.bytes;
        let mut line_is_blank = true;
        loop {
            let raw = self.raw_quotes.get(self.raw_quotes.partition_point(|&quote| quote < at)).copied();
            let plain = memchr3(b'#', b'%', b'/', &bytes[at..raw.unwrap_or(bytes.len())]);
            let candidate = plain.map(|distance| at + distance).or(raw)?;
            // Most directives and comments begin their lines, which takes no search to see.
            let indentation =
                bytes[at..candidate].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t'));
            if bytes[at..candidate - indentation.count()].ends_with(b"\n") {
                (at, line_is_blank) = (candidate, true);
            } else {
                (at, line_is_blank) = self.walk_line_to(candidate, at, line_is_blank);
            }
            if at == candidate {
                match bytes[at..] {
                    [b'#', ..] if line_is_blank => return Some(at..at + 1),
                    [b'%', b':', ..] if line_is_blank => return Some(at..at + 2),
                    [b'/', b'*', ..] => {}
                    _ => line_is_blank = false,
                }
                at = self.step(at);
            }
        }
    }

    /// Goes from `at` to a later byte, or to the end of a literal that holds it. Gives that place, and whether only
    /// blanks and comments are before it on its line.
    fn walk_line_to(&mut self, candidate: usize, mut at: usize, mut line_is_blank: bool) -> (usize, bool) {
        let bytes = self.bytes;
        if let Some(line_end) = memrchr2(b'\n', b'\r', &bytes[at..candidate]) {
            at += line_end + 1;
            line_is_blank = true;
        }
        while line_is_blank && let Some(length) = blank_length(&bytes[at..candidate]) {
            at += length;
        }
        line_is_blank &= at == candidate;
        while let Some(distance) = bytes.get(at..candidate).and_then(|before| memchr2(b'"', b'\'', before)) {
            at = self.step(at + distance);
        }
        (at.max(candidate), line_is_blank)
    }

    /// Adds the directive whose `#` ends at `start`, and gives its end.
    fn directive(&mut self, start: usize) -> usize {
        let bytes = self.bytes;
        let name = self.skip_blanks(start);
        let mut at = word_end(bytes, name);
        let directive = match bytes.get(name) {
            None | Some(b'\n' | b'\r') => Directive::Ignored,
            Some(_) => Directive::named(&bytes[name..at]),
        };
        if matches!(directive, Directive::Include | Directive::IncludeNext) {
            at = self.skip_blanks(at);
            // A header name has no comments and no escapes.
            if let Some(&opening @ (b'<' | b'"')) = bytes.get(at) {
                let closing = if opening == b'<' { b'>' } else { opening };
                let inside = &bytes[at + 1..line_end(bytes, at)];
                at += memchr(closing, inside).map_or(0, |length| length + 2);
            }
        }
        let mut end = line_end(bytes, at);
        while let Some(distance) = memchr3(b'"', b'\'', b'/', &bytes[at..end]) {
            at = self.step(at + distance);
            if at > end {
                end = line_end(bytes, at);
            }
        }
        self.push(ChunkKind::Directive(directive), start..end);
        end
    }

    fn skip_blanks(&mut self, mut at: usize) -> usize {
        loop {
            match blank_length(&self.bytes[at..]) {
                Some(length) => at += length,
                None if comment_end(self.bytes, at).is_some() => at = self.step(at),
                None => return at,
            }
        }
    }

    /// Passes a comment, a literal or one byte.
    #[inline]
    fn step(&mut self, at: usize) -> usize {
        match self.bytes[at] {
            b'"' | b'\''
                if self.lexicon == Lexicon::Cpp
                    && let Some(end) = cpp::end_around_quote(self.bytes, at) =>
            {
                end
            }
            b'"' | b'\'' => literal_end(self.bytes, at).unwrap_or_else(|line_end| line_end),
            b'/' => match comment_end(self.bytes, at) {
                None => at + 1,
                Some(Some(end)) => {
                    self.comments.push(at as u32..end as u32);
                    end
                }
                Some(None) => {
                    self.open_comment = Some(at);
                    self.bytes.len()
                }
            },
            _ => at + 1,
        }
    }

    /// Links each directive that opens a group to the one that closes it, so that skipping takes one step.
    fn match_groups(&mut self) {
        use Directive::*;
        let count = self.chunks.len() as u32;
        // For each open conditional, its `#if` and the directive that opened its latest group.
        let mut open: Vec<(u32, usize)> = Vec::new();
        for index in 0..self.chunks.len() {
            let ChunkKind::Directive(directive) = self.chunks[index].kind else { continue };
            self.chunks[index].group_end = count;
            let flaw: fn() -> Message = match (directive, open.last_mut()) {
                (If | Ifdef | Ifndef, _) => {
                    open.push((index as u32, index));
                    continue;
                }
                (Endif, Some(&mut (_, latest))) => {
                    self.chunks[latest].group_end = index as u32;
                    open.pop();
                    continue;
                }
                (Elif | Elifdef | Elifndef | Else, Some((_, latest))) => {
                    if self.chunks[*latest].kind != ChunkKind::Directive(Else) {
                        self.chunks[std::mem::replace(latest, index)].group_end = index as u32;
                        continue;
                    }
                    errors::directive_after_else
                }
                (Elif | Elifdef | Elifndef | Else | Endif, None) => errors::directive_without_if,
                _ => continue,
            };
            self.chunks[index].kind = ChunkKind::Flawed;
            self.flaws.push((index as u32, flaw));
        }
        for (first, _) in open {
            self.flaws.push((first, errors::unclosed_conditional));
        }
        self.flaws.sort_by_key(|&(chunk, _)| chunk);
    }
}
