//! Between offsets in a text and the protocol's lines and columns.

use std::cell::OnceCell;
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
    landmarks: OnceCell<Vec<Landmark>>,
}

/// How much text comes before a place. There is one at the start, and one after each character that is not ASCII, so
/// all measures grow alike from one to the next, and no column needs a walk along its line.
#[derive(Clone, Copy, Default)]
struct Landmark {
    bytes: u32,
    /// In the encoding's units.
    width: u32,
    characters: u32,
    /// The characters that stand for bytes which were not UTF-8.
    replacements: u32,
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
        Self { text, encoding, line_starts, landmarks: OnceCell::new() }
    }

    fn landmarks(&self) -> &[Landmark] {
        self.landmarks.get_or_init(|| {
            let mut landmarks = vec![Landmark::default()];
            let text = if self.text.is_ascii() { "" } else { &*self.text };
            for (at, character) in text.char_indices().filter(|(_, character)| !character.is_ascii()) {
                let (before, end) = (landmarks[landmarks.len() - 1].moved_to(at), at + character.len_utf8());
                landmarks.push(Landmark {
                    bytes: end as u32,
                    width: before.width + self.encoding.width(&text[at..end]),
                    characters: before.characters + 1,
                    replacements: before.replacements + u32::from(character == char::REPLACEMENT_CHARACTER),
                });
            }
            landmarks
        })
    }

    /// Of the text before a character's start.
    fn measure(&self, offset: usize) -> Landmark {
        let landmarks = self.landmarks();
        landmarks[landmarks.partition_point(|landmark| landmark.bytes as usize <= offset) - 1]
            .moved_to(offset)
    }

    /// The offset of a column in one of the measures. One past the end of its line stands for that end, and one within a
    /// character for its start.
    fn offset_of(&self, line: u32, column: u32, measure: fn(&Landmark) -> u32) -> usize {
        let ((start, line), landmarks) = (self.line(line), self.landmarks());
        let wanted = measure(&self.measure(start)).saturating_add(column);
        let before = &landmarks[landmarks.partition_point(|landmark| measure(landmark) <= wanted) - 1];
        let offset = before.bytes as usize + (wanted - measure(before)) as usize;
        start + line.floor_char_boundary(offset - start)
    }

    /// Where a line starts, and its text without its end. The lines after the last are empty.
    fn line(&self, line: u32) -> (usize, &str) {
        let start = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        let bytes = start(line as usize)..start(line as usize + 1);
        (bytes.start, self.text[bytes].trim_end_matches(['\r', '\n']))
    }

    pub fn offset(&self, position: Position) -> usize {
        self.offset_of(position.line, position.character, |landmark| landmark.width)
    }

    pub fn position(&self, offset: usize) -> Position {
        let number = self.line_starts.partition_point(|&start| start <= offset) as u32 - 1;
        let (start, line) = self.line(number);
        let end = start + line.floor_char_boundary(offset - start);
        Position { line: number, character: self.measure(end).width - self.measure(start).width }
    }

    /// The number of an offset's line, from 1, if bytes before it there were not UTF-8. Its column then depends on the
    /// encoding that an editor guesses.
    pub fn undecoded_line(&self, offset: usize) -> Option<u32> {
        let line = self.position(offset).line;
        (self.measure(offset).replacements > self.measure(self.line(line).0).replacements).then_some(line + 1)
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
        let start = self.offset_of(location.line - 1, location.column - 1, |landmark| landmark.characters);
        start..start + location.span.len()
    }

    /// The ranges are in order.
    pub fn replaced(&self, changes: impl Iterator<Item = (lsp::Range, String)>) -> Arc<str> {
        let (mut text, mut copied) = (String::with_capacity(self.text.len()), 0);
        for (range, replacement) in changes {
            let start = self.offset(range.start).max(copied);
            text.extend([&self.text[copied..start], &replacement]);
            copied = self.offset(range.end).max(start);
        }
        (text + &self.text[copied..]).into()
    }
}

impl Landmark {
    /// On over ASCII.
    fn moved_to(self, offset: usize) -> Self {
        let distance = offset as u32 - self.bytes;
        let (width, characters) = (self.width + distance, self.characters + distance);
        Self { bytes: offset as u32, width, characters, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_agree_with_a_walk_along_the_line() {
        let lines = ["aé😀b€", "", "😀😀 x", "plain"];
        for encoding in [Encoding::Utf8, Encoding::Utf16] {
            let (text, mut start) = (Text::new(lines.join("\r\n").into(), encoding), 0);
            for (line, content) in (0..).zip(lines) {
                let width = |at: usize| encoding.width(&content[..at]);
                for character in 0..20 {
                    let mut fitting = (0..=content.len()).filter(|&at| content.is_char_boundary(at));
                    let at = fitting.rfind(|&at| width(at) <= character).unwrap();
                    assert_eq!(text.offset(Position { line, character }), start + at);
                    assert_eq!(text.position(start + at), Position { line, character: width(at) });
                }
                start += content.len() + 2;
            }
        }
    }
}
