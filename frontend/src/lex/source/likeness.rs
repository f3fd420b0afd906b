//! Tells an edit that only moves tokens to other lines, as one in a comment does, from one that may change a program.

use std::sync::Arc;

use memchr::memchr;

use super::{ChunkKind, Directive, SourceFile, Spot};
use crate::lex::Lexicon;

impl SourceFile {
    /// Whether a later text of the file gives all who have read this one the same, but for the numbers of its lines.
    /// The two then have the same tokens, in the same columns, and no warning of their own.
    pub fn reads_like(&self, later: &Arc<Self>) -> bool {
        let as_cpp = |earlier: &Arc<Self>| earlier.reads_like(&later.clone().in_lexicon(Lexicon::Cpp));
        let is_sound = |file: &Self| file.flaws.is_empty() && file.cautions.is_empty();
        is_sound(self) && is_sound(later) && self.has_chunks_of(later) && self.as_cpp.get().is_none_or(as_cpp)
    }

    fn has_chunks_of(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (self.chunks_with_tokens(), other.chunks_with_tokens());
        loop {
            match (ours.next(), theirs.next()) {
                (Some(ours), Some(theirs)) if self.is_chunk_like(ours, other, theirs) => {}
                (None, None) => return true,
                _ => return false,
            }
        }
    }

    /// A comment between two directives is a chunk too.
    fn chunks_with_tokens(&self) -> impl Iterator<Item = u32> {
        let has_tokens = |&chunk: &u32| {
            self.directive(chunk).is_some() || self.lexicon.spans(self.text(chunk)).next().is_some()
        };
        (0..self.chunks.len() as u32).filter(has_tokens)
    }

    fn is_chunk_like(&self, ours: u32, other: &Self, theirs: u32) -> bool {
        let kind = self.chunks[ours as usize].kind;
        if kind != other.chunks[theirs as usize].kind {
            return false;
        }
        if self.original[self.chunk_bytes(ours)] == other.original[other.chunk_bytes(theirs)] {
            return true;
        }
        // A header's name is not made of tokens.
        !matches!(kind, ChunkKind::Directive(Directive::Include | Directive::IncludeNext))
            && self.tokens(ours) == other.tokens(theirs)
            && self.moved_tokens(ours, other, theirs).all(|token| {
                self.layout(Spot { chunk: ours, token }) == other.layout(Spot { chunk: theirs, token })
            })
    }

    /// Of two chunks with the same tokens, those that are not in the text that they begin with alike, or on the lines that
    /// they end with alike. Looking up each token's line would take longer than compiling a large table.
    fn moved_tokens(&self, ours: u32, other: &Self, theirs: u32) -> impl Iterator<Item = u32> {
        let (our_range, their_range) = (self.chunk_bytes(ours), other.chunk_bytes(theirs));
        let our_text = &self.original.as_bytes()[our_range.clone()];
        let their_text = &other.original.as_bytes()[their_range.clone()];
        let is_same = |(a, b): &(&u8, &u8)| a == b;
        // A directive's `#` is no part of it, and may have moved.
        let is_text = self.directive(ours).is_none();
        let head = if is_text { our_text.iter().zip(their_text).take_while(is_same).count() } else { 0 };
        let tail = our_text.iter().rev().zip(their_text.iter().rev()).take_while(is_same).count();
        let tail =
            memchr(b'\n', &our_text[our_text.len() - tail..]).map_or(0, |line_end| tail - line_end - 1);
        let spans = self.token_spans(ours).iter().zip(other.token_spans(theirs));
        // Whether a token is on the line of the one before depends on both.
        let mut was_moved = false;
        (0..).zip(spans).filter_map(move |(token, (our_span, their_span))| {
            let (ours, theirs) =
                (self.original_range(our_span).start, other.original_range(their_span).start);
            let (from_start, from_end) = (ours - our_range.start, our_range.end - ours);
            let is_moved = !(from_start < head && from_start == theirs - their_range.start
                || from_end <= tail && from_end == their_range.end - theirs);
            (std::mem::replace(&mut was_moved, is_moved) || is_moved).then_some(token)
        })
    }

    /// What the lints know of a token's place: its column, and whether it is on the line of the one before.
    fn layout(&self, spot: Spot) -> (usize, bool) {
        let line = |token| self.line(spot.chunk, token).number;
        (self.column(spot), spot.token > 0 && line(spot.token - 1) == line(spot.token))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_may_change_lines_but_not_columns_or_neighbours() {
        let file = |text: &str| Arc::new(SourceFile::new(text.into()));
        let earlier = file("int a;\n  int b; int c;\n  int d;\n");
        for (later, is_alike) in [
            ("// x\nint a;\n  int b; int c;\n  int d;\n", true),
            ("int a; // x\n\n  int b; int c;\n  int d;", true),
            ("int a;\n   int b; int c;\n  int d;\n", false),
            ("int a;\n  int b; /**/ int c;\n  int d;\n", false),
            ("int a;\n  int b;\n         int c;\n  int d;\n", false),
            ("int a;\n  int b; int c;\n int d;\n", false),
        ] {
            assert_eq!(earlier.reads_like(&file(later)), is_alike, "{later}");
        }
    }
}
