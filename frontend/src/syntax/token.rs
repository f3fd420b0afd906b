//! A token in four bytes: a spelling, a kind and a few flags. It has no position.

use std::fmt;
use std::hash::{Hash, Hasher};

use bitflags::bitflags;
use bytemuck::{NoUninit, Zeroable};

use super::{Symbol, sym};

#[derive(Clone, Copy, PartialEq, Eq, NoUninit, Zeroable)]
#[repr(transparent)]
pub struct Token(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Keywords too: the parser tells them by their symbols.
    Identifier,
    /// A digraph has the symbol of what it stands for by the time that the parser sees it.
    Punctuator,
    /// A preprocessing number, which need not be a valid literal.
    Number,
    /// Spelled with its prefix and quotes.
    Character,
    /// Spelled with its prefix and quotes.
    String,
    /// A stray character or an unterminated literal: an error only where the parser meets it.
    Stray,
    /// Written by the preprocessor, not by the user; see [`super::sym::PRAGMA_UNROLL`].
    Marker,
    /// Past the last token.
    End,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        const LEADING_SPACE = 1 << 0;
        const LINE_START = 1 << 1;
        const COLUMN_ONE = 1 << 2;
        /// A macro's name met inside its own expansion, which never expands (C99 6.10.3.4).
        const PAINTED = 1 << 3;
    }
}

const FLAG_BITS: u32 = 4;
const KIND_BITS: u32 = 3;
pub(super) const SYMBOL_BITS: u32 = u32::BITS - FLAG_BITS - KIND_BITS;

impl Token {
    pub const END: Token = Token::new(TokenKind::End, sym::EMPTY);

    #[inline]
    pub const fn new(kind: TokenKind, symbol: Symbol) -> Self {
        Self(symbol.0 << (FLAG_BITS + KIND_BITS) | (kind as u32) << FLAG_BITS)
    }

    #[inline]
    pub fn symbol(self) -> Symbol {
        Symbol(self.0 >> (FLAG_BITS + KIND_BITS))
    }

    #[inline]
    pub fn kind(self) -> TokenKind {
        match self.0 >> FLAG_BITS & ((1 << KIND_BITS) - 1) {
            0 => TokenKind::Identifier,
            1 => TokenKind::Punctuator,
            2 => TokenKind::Number,
            3 => TokenKind::Character,
            4 => TokenKind::String,
            5 => TokenKind::Stray,
            6 => TokenKind::Marker,
            _ => TokenKind::End,
        }
    }

    #[inline]
    pub fn flags(self) -> TokenFlags {
        TokenFlags::from_bits_truncate(self.0 as u8)
    }

    #[inline]
    pub fn with_flags(self, flags: TokenFlags) -> Self {
        Self(self.0 >> FLAG_BITS << FLAG_BITS | u32::from(flags.bits()))
    }

    #[inline]
    pub(crate) fn add_flags(self, flags: TokenFlags) -> Self {
        Self(self.0 | u32::from(flags.bits()))
    }

    /// Whether the two differ at most in their flags.
    #[inline]
    pub(crate) fn is_alike(self, other: Self) -> bool {
        (self.0 ^ other.0) >> FLAG_BITS == 0
    }

    /// The token that a digraph stands for (C99 6.4.6), or else this one.
    #[inline]
    pub(crate) fn without_digraph(self) -> Self {
        let meaning = match self.symbol() {
            sym::DIGRAPH_L_BRACKET => sym::L_BRACKET,
            sym::DIGRAPH_R_BRACKET => sym::R_BRACKET,
            sym::DIGRAPH_L_BRACE => sym::L_BRACE,
            sym::DIGRAPH_R_BRACE => sym::R_BRACE,
            sym::DIGRAPH_HASH => sym::HASH,
            sym::DIGRAPH_HASH_HASH => sym::HASH_HASH,
            _ => return self,
        };
        Self::new(TokenKind::Punctuator, meaning).with_flags(self.flags())
    }
}

impl Hash for Token {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }

    /// A streaming hasher is many times faster on blocks than on single words.
    fn hash_slice<H: Hasher>(tokens: &[Self], hasher: &mut H) {
        hasher.write(bytemuck::cast_slice(tokens));
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.symbol().fmt(f)
    }
}
