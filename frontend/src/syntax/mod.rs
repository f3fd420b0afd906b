//! Tokens, their spellings, and the runs of them that the parser reads.

mod attribute;
mod item;
mod lexer;
pub mod literal;
pub mod place;
mod source;
mod splice;
mod stray;
mod symbol;
mod token;

pub(crate) use attribute::Attribute;
pub use item::{Item, PragmaState, TokenIndex};
pub(crate) use lexer::Lexicon;
pub(crate) use source::ChunkKind;
pub use source::{Directive, SourceFile, SourceLine, Spot};
pub(crate) use stray::describe_stray;
pub(crate) use symbol::Symbols;
pub use symbol::{Keywords, Symbol, sym};
pub use token::{Token, TokenFlags, TokenKind};
