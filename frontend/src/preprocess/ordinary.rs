//! Passes over *ordinary* tokens in blocks. Those neither expand, nor stand for another, nor could end a body, and nearly
//! all tokens are such.

use std::sync::Arc;

use super::Position;
use super::cpp::without_alternative;
use super::definition::Macro;
use super::macros::MacroTable;
use super::origin::Carried;
use super::reader::Expander;
use crate::lex::Lexicon;
use crate::syntax::{Symbol, Token, TokenFlags, TokenKind, sym};

const REMEMBERED: usize = 1024;

/// Some tokens that the segment has found to be ordinary, by their symbols. Looking here takes no branch on a token's kind.
pub(super) struct Ordinary {
    known: Box<[Token; REMEMBERED]>,
    lexicon: Lexicon,
}

impl Ordinary {
    const NONE: Token = Token::new(TokenKind::Identifier, sym::EMPTY);

    pub fn new(lexicon: Lexicon) -> Self {
        Self { known: bytemuck::zeroed_box(), lexicon }
    }

    #[inline(always)]
    fn includes(&mut self, token: Token, macros: &mut MacroTable) -> bool {
        self.known[token.symbol().index() % REMEMBERED].is_alike(token) || self.examine(token, macros)
    }

    #[inline(never)]
    fn examine(&mut self, token: Token, macros: &mut MacroTable) -> bool {
        let is_special = match token.kind() {
            TokenKind::Identifier => {
                macros.named_by(token).is_some()
                    || self.lexicon == Lexicon::Cpp && without_alternative(token) != token
            }
            TokenKind::End => true,
            _ => matches!(token.symbol(), sym::L_BRACE | sym::R_BRACE) || token.without_digraph() != token,
        };
        // The same name may expand where it is not painted.
        if !is_special && !token.flags().contains(TokenFlags::PAINTED) {
            self.known[token.symbol().index() % REMEMBERED] = token;
        }
        !is_special
    }
}

impl<T: Carried> Expander<'_, '_, T> {
    /// Defines or undefines.
    pub fn set_macro(&mut self, name: Symbol, definition: Option<Arc<Macro>>) {
        self.ordinary.known[name.index() % REMEMBERED] = Ordinary::NONE;
        self.state.macros.set(name, definition);
    }

    /// Reads the ordinary tokens that come next in the text, and gives the position of the first. No token may be pending.
    #[inline(always)]
    pub fn skip_ordinary_text(&mut self) -> Position {
        let (first, rest) = (self.next, self.text.get(self.next.token as usize..).unwrap_or_default());
        let special = rest.iter().position(|&token| !self.ordinary.includes(token, &mut self.state.macros));
        self.next.token += special.unwrap_or(rest.len()) as u32;
        first
    }

    /// The tokens that have been read since a position of the current text.
    #[inline(always)]
    pub fn text_since(&self, first: Position) -> &[Token] {
        self.text.get(first.token as usize..self.next.token as usize).unwrap_or_default()
    }

    /// Where the ordinary tokens that come next begin in `pending`.
    #[inline(always)]
    pub fn first_ordinary_pending(&mut self) -> usize {
        let is_special = |carried: &T| !self.ordinary.includes(carried.token(), &mut self.state.macros);
        self.pending.iter().rposition(is_special).map_or(0, |last| last + 1)
    }

    /// Moves the ordinary tokens that come next to the unfinished item.
    #[inline(always)]
    pub fn gather_ordinary_tokens(&mut self) {
        if self.pending.is_empty() {
            let first = self.skip_ordinary_text();
            let tokens = self.text.get(first.token as usize..self.next.token as usize).unwrap_or_default();
            let read = |(&token, index)| T::read(token, Position { token: index, ..first });
            self.item.extend(tokens.iter().zip(first.token..self.next.token).map(read));
        } else {
            let start = self.first_ordinary_pending();
            self.item.extend(self.pending[start..].iter().rev());
            self.pending.truncate(start);
        }
    }
}
