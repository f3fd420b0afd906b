//! SPIR-V as text, in the syntax of Khronos's `spirv-as` and `spirv-dis`.

mod lex;
mod names;
mod number;
mod parse;
mod print;

use std::ops::Range;

pub(crate) use parse::parse;
pub use print::disassemble;

/// The first line of a disassembly.
pub const ASSEMBLY_HEADING: &str = "; SPIR-V\n";

/// The comments that hold what `spirv-as` would take from its command line or from itself.
const VERSION_COMMENT: &str = "; Version: ";
const GENERATOR_COMMENT: &str = "; Generator: ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssemblyError {
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    pub message: String,
}
