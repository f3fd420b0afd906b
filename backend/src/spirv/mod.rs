//! SPIR-V as a format: words, sections, the grammar and assembly text. Nothing here knows the IR or a target, so it
//! serves spvc's own modules and other compilers' alike.

pub(crate) mod assembly;
mod binary;
mod expect;
mod grammar;
pub mod limits;
mod nameless;
mod read;
mod version;
mod writer;

pub(crate) use binary::{Binary, Id, Instruction, Word, text_bytes};
pub(crate) use expect::{Context, NumberType};
pub(crate) use grammar::{Category, GRAMMAR, Kind, Row, Table};
pub use nameless::NamelessModule;
pub use read::{ReadError, is_binary};
pub use version::SpirvVersion;
pub(crate) use writer::{Header, Section, Sections, opcode_word, string_words};
