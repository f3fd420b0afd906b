//! Between offsets in a text and the protocol's lines and columns.

use std::ops::Range;
use std::sync::Arc;

use gen_lsp_types::{self as lsp, Position};

/// What a column counts.
#[derive(Clone, Copy, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

pub struct Text {
    text: Arc<str>,
    encoding: Encoding,
    line_starts: Vec<usize>,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
        }
    }

    pub fn width(self, text: &str) -> u32 {
        match self {
            Self::Utf16 if !text.is_ascii() => text.encode_utf16().count() as u32,
            _ => text.len() as u32,
        }
    }
}

impl Text {
    pub fn new(text: Arc<str>, encoding: Encoding) -> Self {
        let bytes = text.as_bytes();
        let ends =
            memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&end| !bytes[end..].starts_with(b"\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|end| end + 1)).collect();
        Self { text, encoding, line_starts }
    }

    /// Where a line starts, and its text without its end. The lines after the last are empty.
    fn line(&self, line: u32) -> (usize, &str) {
        let start = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        let bytes = start(line as usize)..start(line as usize + 1);
        (bytes.start, self.text[bytes].trim_end_matches(['\r', '\n']))
    }

    /// A column past the end of its line stands for that end, and one within a character for its start.
    pub fn offset(&self, position: Position) -> usize {
        let (start, line) = self.line(position.line);
        let mut width = 0;
        let is_past = |&(at, character): &(usize, char)| {
            width += self.encoding.width(&line[at..at + character.len_utf8()]);
            width > position.character
        };
        start + line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let number = self.line_starts.partition_point(|&start| start <= offset) as u32 - 1;
        let (start, line) = self.line(number);
        Position {
            line: number,
            character: self.encoding.width(&line[..line.floor_char_boundary(offset - start)]),
        }
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp::Range {
        lsp::Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// The part that each line has of some bytes, where it has any.
    pub fn line_ranges(&self, bytes: &Range<usize>) -> impl Iterator<Item = lsp::Range> {
        let lsp::Range { start, end } = self.range(bytes);
        let part = move |line| {
            let first = if line == start.line { start } else { Position { line, character: 0 } };
            let last = if line == end.line { end.character } else { self.encoding.width(self.line(line).1) };
            (first.character < last)
                .then_some(lsp::Range { start: first, end: Position { line, character: last } })
        };
        (start.line..=end.line).filter_map(part)
    }

    /// The bytes that a diagnostic means.
    pub fn bytes_of(&self, location: &spvc_db::Location) -> Range<usize> {
        let (start, line) = self.line(location.line - 1);
        let start =
            start + line.char_indices().nth(location.column as usize - 1).map_or(line.len(), |(at, _)| at);
        start..start + location.span.len()
    }

    pub fn replaced(&self, range: lsp::Range, replacement: &str) -> Arc<str> {
        let start = self.offset(range.start);
        [&self.text[..start], replacement, &self.text[self.offset(range.end).max(start)..]].concat().into()
    }
}
