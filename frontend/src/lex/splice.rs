//! The first two phases of translation: trigraphs are replaced, and lines that end in `\` are joined.

use std::ops::Range;

use memchr::memchr2;

use super::Lexicon;
use super::lexer::blank_length;

/// A text that the first two phases changed.
#[derive(Debug)]
pub(super) struct Spliced {
    pub text: String,
    /// Each change, with the offset just after it in `text`, and its bytes in the original.
    pub changes: Vec<(Change, u32, Range<u32>)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Trigraph,
    Splice,
    /// There are blanks between the `\` and the end of the line.
    LooseSplice,
}

impl Spliced {
    /// `None` if the phases leave the text as it is. C++17 has no trigraphs.
    pub fn new(original: &str, lexicon: Lexicon) -> Option<Self> {
        let bytes = original.as_bytes();
        let mut spliced = Self { text: String::new(), changes: Vec::new() };
        let (mut copied, mut at) = (0, 0);
        while let Some(distance) = memchr2(b'\\', b'?', &bytes[at..]) {
            let start = at + distance;
            let trigraph = trigraph(&bytes[start..]).filter(|_| lexicon == Lexicon::C);
            at = start + if trigraph.is_some() { 3 } else { 1 };
            let is_backslash = trigraph.unwrap_or(bytes[start]) == b'\\';
            let (change, replacement) = match line_break(&bytes[at..]).filter(|_| is_backslash) {
                Some(length) => {
                    let is_tight = matches!(bytes[at], b'\r' | b'\n');
                    at += length;
                    (if is_tight { Change::Splice } else { Change::LooseSplice }, None)
                }
                None if trigraph.is_some() => (Change::Trigraph, trigraph),
                None => continue,
            };
            spliced.text.reserve(original.len() - copied);
            spliced.text.push_str(&original[copied..start]);
            spliced.text.extend(replacement.map(char::from));
            spliced.changes.push((change, spliced.text.len() as u32, start as u32..at as u32));
            copied = at;
        }
        (copied > 0).then(|| {
            spliced.text.push_str(&original[copied..]);
            spliced
        })
    }

    /// For an offset that is within no change.
    pub fn spliced_offset(&self, offset: u32) -> u32 {
        let before = self.changes.partition_point(|(_, _, original)| original.end <= offset);
        self.changes[..before]
            .last()
            .map_or(offset, |(_, spliced, original)| spliced + (offset - original.end))
    }

    pub fn original_offset(&self, offset: u32) -> u32 {
        let before = self.changes.partition_point(|&(_, spliced, _)| spliced <= offset);
        self.changes[..before]
            .last()
            .map_or(offset, |(_, spliced, original)| original.end + (offset - spliced))
    }
}

/// C99 5.2.1.1.
fn trigraph(bytes: &[u8]) -> Option<u8> {
    let [b'?', b'?', third, ..] = bytes else { return None };
    memchr::memchr(*third, b"=(/)'<!>-").map(|index| b"#[\\]^{|}~"[index])
}

/// The length of the line end that `bytes` begin with. Like clang, this forgives blanks before it.
fn line_break(bytes: &[u8]) -> Option<usize> {
    let mut blanks = 0;
    while let Some(length) = blank_length(&bytes[blanks..]) {
        blanks += length;
    }
    match bytes[blanks..] {
        [b'\r', b'\n', ..] => Some(blanks + 2),
        [b'\r' | b'\n', ..] => Some(blanks + 1),
        _ => None,
    }
}
