//! From text to tokens, and what their spellings stand for.

mod attribute;
mod block;
mod lexer;
pub mod literal;
mod source;
mod splice;
mod stray;

pub(crate) use attribute::{Attribute, CallCautions};
pub(crate) use lexer::Lexicon;
pub(crate) use source::ChunkKind;
pub use source::{Directive, SourceFile, SourceLine, Spot};
pub(crate) use stray::describe_stray;
