//! Tokens, their spellings, and the runs of them that the parser reads.

mod item;
pub mod place;
mod symbol;
mod token;

pub use item::{Item, PragmaState, TokenIndex};
pub(crate) use symbol::{Key, LockedSymbols, Symbols};
pub use symbol::{Keywords, Symbol, sym};
pub use token::{Token, TokenFlags, TokenKind};
