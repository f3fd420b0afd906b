//! Where tokens come from. The expander is generic over whether it keeps track, so it is free when it does not.

use crate::syntax::{Symbol, Token, TokenFlags};

/// A token of one of a segment's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub(super) file: u32,
    pub(super) chunk: u32,
    pub(super) token: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// For a token that a macro wrote, where the macro was used.
    pub position: Position,
    /// The macro that is named at `position`, if it wrote the token.
    pub written_by: Option<Symbol>,
    /// The macro whose own text has the token. It differs from `written_by` where macros use others.
    pub spelled_by: Option<Symbol>,
    /// It has been passed to a macro.
    pub is_argument: bool,
}

impl Position {
    /// Whether it is an earlier token of the same chunk.
    #[inline]
    pub(super) fn precedes(self, other: Self) -> bool {
        (self.file, self.chunk) == (other.file, other.chunk) && self.token < other.token
    }

    pub(crate) fn is_followed_by(self, next: Self) -> bool {
        Self { token: self.token + 1, ..self } == next
    }
}

impl Origin {
    /// That of a token that stands in a file, and that no macro has touched.
    pub fn at(position: Position) -> Self {
        Self { position, written_by: None, spelled_by: None, is_argument: false }
    }

    pub(crate) fn is_from_macro(self) -> bool {
        self.written_by.is_some() || self.is_argument
    }
}

/// A token on its way through the expander.
pub(super) trait Carried: Copy {
    /// Whether the line of nearly every token will be asked for.
    const NEEDS_LINES: bool = false;

    fn read(token: Token, position: Position) -> Self;

    fn token(self) -> Token;

    /// Another token from the same place.
    fn replaced(self, token: Token) -> Self;

    /// A token of the expansion of the macro that `self` names.
    fn writes(self, token: Token) -> Self;

    fn origin(self) -> Option<Origin>;

    #[inline]
    fn mark_as_argument(&mut self) {}

    #[inline]
    fn add_flags(self, flags: TokenFlags) -> Self {
        self.replaced(self.token().add_flags(flags))
    }
}

impl Carried for Token {
    #[inline]
    fn read(token: Token, _: Position) -> Self {
        token
    }

    #[inline]
    fn token(self) -> Token {
        self
    }

    #[inline]
    fn replaced(self, token: Token) -> Self {
        token
    }

    #[inline]
    fn writes(self, token: Token) -> Self {
        token
    }

    #[inline]
    fn origin(self) -> Option<Origin> {
        None
    }
}

#[derive(Clone, Copy)]
pub(super) struct Traced(Token, Origin);

impl Carried for Traced {
    fn read(token: Token, position: Position) -> Self {
        Self(token, Origin::at(position))
    }

    fn token(self) -> Token {
        self.0
    }

    fn replaced(self, token: Token) -> Self {
        Self(token, self.1)
    }

    fn writes(self, token: Token) -> Self {
        let spelled_by = Some(self.0.symbol());
        Self(token, Origin { written_by: self.1.written_by.or(spelled_by), spelled_by, ..self.1 })
    }

    fn origin(self) -> Option<Origin> {
        Some(self.1)
    }

    fn mark_as_argument(&mut self) {
        self.1.is_argument = true;
    }
}

/// A token with only the position of its origin, which is all that a listing needs.
#[derive(Clone, Copy)]
pub(super) struct Placed(pub Token, pub Position);

impl Carried for Placed {
    const NEEDS_LINES: bool = true;

    #[inline]
    fn read(token: Token, position: Position) -> Self {
        Self(token, position)
    }

    #[inline]
    fn token(self) -> Token {
        self.0
    }

    #[inline]
    fn replaced(self, token: Token) -> Self {
        Self(token, self.1)
    }

    #[inline]
    fn writes(self, token: Token) -> Self {
        Self(token, self.1)
    }

    fn origin(self) -> Option<Origin> {
        None
    }
}
