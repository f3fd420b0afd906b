//! Finds the statements that are indented as if a condition guarded them. This goes by a file's own tokens, since those
//! of an item have no columns, and finding them would take a second run of the preprocessor.

use super::{ChunkKind, SourceFile, Spot};
use crate::syntax::{Symbol, Token, TokenFlags, TokenKind, sym};

const TAB_WIDTH: usize = 8;
/// The most tokens of a condition or a statement, which keeps the search linear.
const REACH: usize = 512;

impl SourceFile {
    /// The first token of each such statement, and the keyword that seems to guard it, in order. A macro or an `#if`
    /// may yet make either something else.
    pub(crate) fn misleading_statements(&self) -> &[[Spot; 2]] {
        self.misleading_statements.get_or_init(|| {
            let mut found = Vec::new();
            for (chunk, _) in (0..).zip(&self.chunks).filter(|(_, chunk)| chunk.kind == ChunkKind::Text) {
                let keywords = (0..self.tokens(chunk).len() as u32).map(|token| Spot { chunk, token });
                found.extend(keywords.filter_map(|keyword| Some([self.misleading_after(keyword)?, keyword])));
            }
            found.sort();
            found.into()
        })
    }

    #[inline]
    fn misleading_after(&self, keyword: Spot) -> Option<Spot> {
        let tokens = self.tokens(keyword.chunk);
        let start = keyword.token as usize;
        let body = match tokens[start].symbol() {
            sym::IF | sym::FOR | sym::WHILE => past(tokens, start + 1, sym::R_PAREN)?,
            sym::ELSE => start + 1,
            _ => return None,
        };
        if let sym::L_BRACE | sym::SEMICOLON | sym::IF | sym::FOR | sym::WHILE | sym::DO | sym::SWITCH =
            tokens.get(body)?.symbol()
        {
            return None;
        }
        let next = past(tokens, body, sym::SEMICOLON)?;
        let follower = tokens.get(next)?;
        let is_label =
            follower.kind() == TokenKind::Identifier && tokens.get(next + 1)?.symbol() == sym::COLON;
        let starts_line = |token: &Token| token.flags().contains(TokenFlags::LINE_START);
        if is_label
            || matches!(follower.symbol(), sym::SEMICOLON | sym::R_BRACE | sym::ELSE | sym::CASE)
            || !tokens[start + 1..=next].iter().any(starts_line)
        {
            return None;
        }
        let spot = |token: usize| Spot { token: token as u32, ..keyword };
        // `else if` and `} else` are indented as far as their lines.
        let line_start = (start.saturating_sub(2)..=start).rev().find(|&token| starts_line(&tokens[token]));
        let column = |token: usize| self.column(spot(token));
        let is_misleading = !starts_line(follower)
            || (column(next) == column(body) && column(body) > column(line_start.unwrap_or(start)));
        is_misleading.then(|| spot(next))
    }

    /// As an editor would show it, from 0.
    pub(crate) fn column(&self, spot: Spot) -> usize {
        let line = self.line(spot.chunk, spot.token);
        let advance = |column: usize, byte| {
            if byte == b'\t' { (column + 1).next_multiple_of(TAB_WIDTH) } else { column + 1 }
        };
        line.text[..line.span.start].bytes().take(REACH).fold(0, advance)
    }
}

/// The position after the first `end` that leaves no bracket open.
fn past(tokens: &[Token], start: usize, end: Symbol) -> Option<usize> {
    let mut depth = 0;
    for (position, token) in tokens.iter().enumerate().skip(start).take(REACH) {
        match token.symbol() {
            sym::L_PAREN | sym::L_BRACE | sym::L_BRACKET => depth += 1,
            sym::R_PAREN | sym::R_BRACE | sym::R_BRACKET if depth == 0 => return None,
            sym::R_PAREN | sym::R_BRACE | sym::R_BRACKET => depth -= 1,
            _ => {}
        }
        if depth == 0 && token.symbol() == end {
            return Some(position + 1);
        }
    }
    None
}
