//! Which lines a file's bytes and tokens are on. Only diagnostics, debug information and listings ask.

use std::ops::Range;
use std::sync::Arc;

use super::{SourceFile, Spot};
use crate::lex::block::Block;
use crate::syntax::Token;

/// The line that a token is on, as the user wrote it.
pub struct SourceLine<'a> {
    /// From 1.
    pub number: u32,
    /// Without its end.
    pub text: &'a str,
    /// The token's bytes within `text`.
    pub span: Range<usize>,
}

/// A line that a chunk has tokens on, or the one that it begins on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChunkLine {
    pub number: u32,
    pub first_token: u32,
}

impl SourceFile {
    /// A token past the chunk's last stands for the place just after that one.
    pub(crate) fn line(&self, chunk: u32, token: u32) -> SourceLine<'_> {
        let Range { start, end } = self.bytes(Spot { chunk, token });
        self.line_around(start as u32..end as u32)
    }

    /// The line on which some bytes of the text begin.
    pub fn line_around(&self, span: Range<u32>) -> SourceLine<'_> {
        let bytes = self.original.as_bytes();
        let starts = self.line_starts();
        let number = starts.partition_point(|&start| start <= span.start);
        let start = starts[number - 1] as usize;
        let end = starts.get(number).map_or(bytes.len(), |&next| next as usize);
        let text = self.original[start..end].trim_end_matches(['\n', '\r']);
        let within = |offset: u32| (offset as usize - start).min(text.len());
        SourceLine { number: number as u32, text, span: within(span.start)..within(span.end) }
    }

    /// The spaces and tabs that a line begins with.
    #[inline]
    pub(crate) fn indentation(&self, number: u32) -> &[u8] {
        let rest = &self.original.as_bytes()[self.line_starts()[number as usize - 1] as usize..];
        &rest[..rest.iter().take_while(|blank| matches!(blank, b' ' | b'\t')).count()]
    }

    #[inline]
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| line_starts(self.original.as_bytes()))
    }

    /// In order.
    #[inline]
    pub(crate) fn chunk_lines(&self, chunk: u32) -> &[ChunkLine] {
        self.chunks[chunk as usize].lines.get_or_init(|| self.lex_with_lines(chunk).1)
    }

    /// As [`Self::tokens`], for a reader that will ask for [`Self::chunk_lines`]. That then takes no second lexing.
    pub(crate) fn tokens_on_lines(&self, chunk: u32) -> &Arc<[Token]> {
        self.chunks[chunk as usize].tokens.get_or_init(|| {
            let (tokens, lines) = self.lex_with_lines(chunk);
            self.chunks[chunk as usize].lines.get_or_init(|| lines);
            tokens.into()
        })
    }

    fn lex_with_lines(&self, chunk: u32) -> (Vec<Token>, Box<[ChunkLine]>) {
        let (starts, span) = (self.line_starts(), &self.chunks[chunk as usize].span);
        let original = self.original_range(span);
        let spliced = self.spliced.as_ref().filter(|_| original.len() != span.len());
        let end_in_chunk = |number: usize| match (starts.get(number), spliced) {
            (None, _) => usize::MAX,
            (Some(&next), None) => next as usize - original.start,
            (Some(&next), Some(spliced)) => (spliced.spliced_offset(next) - span.start) as usize,
        };
        let mut number = starts.partition_point(|&start| start as usize <= original.start);
        let mut end = end_in_chunk(number);
        let mut lines = vec![ChunkLine { number: number as u32, first_token: 0 }];
        let mut next_line = end;
        let mut begin_line = |token: usize, start: usize| {
            while end <= start {
                number += 1;
                end = end_in_chunk(number);
            }
            lines.push(ChunkLine { number: number as u32, first_token: token as u32 });
            end
        };
        let mut tokens = self.lexicon.tokens_and_starts(self.text(chunk), |token, start| {
            if start >= next_line {
                next_line = begin_line(token, start);
            }
        });
        self.unsplice_raw_strings(chunk, &mut tokens);
        (tokens, lines.into())
    }
}

fn line_starts(bytes: &[u8]) -> Box<[u32]> {
    let mut starts = vec![0];
    for block_start in (0..bytes.len()).step_by(Block::LENGTH) {
        let mut breaks = Block::at(bytes, block_start).line_breaks();
        while breaks != 0 {
            let at = block_start + breaks.trailing_zeros() as usize;
            if !matches!(bytes[at..], [b'\r', b'\n', ..]) {
                starts.push(at as u32 + 1);
            }
            breaks &= breaks - 1;
        }
    }
    starts.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_s_lines_are_those_of_its_tokens() {
        let text =
            "a b\r\n\r\n/* c\n*/ d \\\n\\\ne f\\\ng h\r#define A ??( \\\n 1\n\n\n  // i\n#endif\nj ??/\nk";
        let file = SourceFile::new(text.into());
        let mut numbers = Vec::new();
        for chunk in 0..file.chunks.len() as u32 {
            for token in 0..file.tokens_on_lines(chunk).len() as u32 {
                let line = file.chunk_lines(chunk).iter().rfind(|line| line.first_token <= token).unwrap();
                assert_eq!(line.number, file.line(chunk, token).number);
                numbers.push(line.number);
            }
        }
        assert_eq!(numbers, [1, 1, 4, 6, 6, 7, 8, 8, 8, 9, 13, 14, 15]);
    }
}
