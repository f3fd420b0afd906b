//! Tokens, their spellings, and the runs of them that the parser reads.

mod item;
mod symbol;
mod token;

pub use item::{Item, PragmaState, TokenIndex};
pub use symbol::{Symbol, sym};
pub use token::{Token, TokenFlags, TokenKind};
