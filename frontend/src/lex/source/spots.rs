//! A file's tokens by their places in it, as an editor needs them.

use std::ops::Range;
use std::sync::Arc;

use super::{ChunkKind, Directive, SourceFile};
use crate::syntax::Token;

/// A token as it is written in a file. In a directive, token 0 is the directive's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub chunk: u32,
    pub token: u32,
}

impl SourceFile {
    /// The text as the user wrote it, which all offsets here are in.
    pub fn original(&self) -> &Arc<str> {
        &self.original
    }

    /// A directive's tokens, or those of a run of text between directives.
    pub fn chunk_tokens(&self, chunk: u32) -> &[Token] {
        self.tokens(chunk)
    }

    pub fn token(&self, spot: Spot) -> Token {
        self.tokens(spot.chunk).get(spot.token as usize).copied().unwrap_or(Token::END)
    }

    /// `None` for a run of text.
    pub fn directive(&self, chunk: u32) -> Option<Directive> {
        if let ChunkKind::Directive(directive) = self.chunks[chunk as usize].kind {
            Some(directive)
        } else {
            None
        }
    }

    /// The tokens of each chunk that has these characters. The other chunks are not lexed.
    pub fn spots_near<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Spot> + 'a {
        let chunks = (0..self.chunks.len() as u32).filter(move |&chunk| self.text(chunk).contains(text));
        chunks.flat_map(|chunk| (0..self.tokens(chunk).len() as u32).map(move |token| Spot { chunk, token }))
    }

    /// A token past the chunk's last stands for the place just after that one.
    pub fn bytes(&self, spot: Spot) -> Range<usize> {
        let spans = self.token_spans(spot.chunk);
        let end = spans.last().map_or(self.chunks[spot.chunk as usize].span.start, |last| last.end);
        self.original_range(spans.get(spot.token as usize).unwrap_or(&(end..end)))
    }

    /// A directive's bytes begin after its `#`, and stop short of the line's end.
    pub fn chunk_bytes(&self, chunk: u32) -> Range<usize> {
        self.original_range(&self.chunks[chunk as usize].span)
    }

    /// The last token that begins before an offset.
    pub fn spot_before(&self, offset: usize) -> Option<Spot> {
        let is_before = |span: &Range<u32>| self.original_range(span).start < offset;
        (0..self.chunks.partition_point(|chunk| is_before(&chunk.span)) as u32).rev().find_map(|chunk| {
            let token = self.token_spans(chunk).partition_point(is_before).checked_sub(1)?;
            Some(Spot { chunk, token: token as u32 })
        })
    }

    /// The outermost conditional groups none of whose chunks is read, each from the end of the directive that
    /// opens it to the end of its last chunk.
    pub fn skipped_groups(&self, is_read: impl Fn(u32) -> bool) -> Vec<Range<usize>> {
        use Directive::*;
        let (mut groups, mut chunk) = (Vec::new(), 0);
        while let Some(end) = self.chunks.get(chunk as usize).map(|chunk| chunk.group_end) {
            let opens =
                matches!(self.directive(chunk), Some(If | Ifdef | Ifndef | Elif | Elifdef | Elifndef | Else));
            if opens && chunk + 1 < end && !is_read(chunk + 1) {
                groups.push(self.chunk_bytes(chunk).end..self.chunk_bytes(end - 1).end);
                chunk = end;
            } else {
                chunk += 1;
            }
        }
        groups
    }

    pub(super) fn token_spans(&self, chunk: u32) -> &[Range<u32>] {
        let whole = &self.chunks[chunk as usize];
        whole.token_spans.get_or_init(|| {
            let absolute = |offset| whole.span.start + offset as u32;
            self.lexicon
                .spans(self.text(chunk))
                .map(|span| absolute(span.start)..absolute(span.end))
                .collect()
        })
    }

    pub(super) fn original_range(&self, span: &Range<u32>) -> Range<usize> {
        let original =
            |offset| self.spliced.as_ref().map_or(offset, |spliced| spliced.original_offset(offset));
        original(span.start) as usize..original(span.end) as usize
    }
}
