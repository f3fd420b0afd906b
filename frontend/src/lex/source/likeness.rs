//! Tells an edit that only moves tokens to other lines, as one in a comment does, from one that may change a program.

use std::sync::Arc;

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
            && self.layout(ours).eq(other.layout(theirs))
    }

    /// What the lints know of each token's place: its column, and whether it is on the line of the one before.
    fn layout(&self, chunk: u32) -> impl Iterator<Item = (usize, bool)> {
        (0..self.tokens(chunk).len() as u32).scan(0, move |previous_line, token| {
            let line = self.line(chunk, token).number;
            Some((self.column(Spot { chunk, token }), std::mem::replace(previous_line, line) == line))
        })
    }
}
