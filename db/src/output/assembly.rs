//! Modules as text and back, which needs no session.

use std::ops::Range;
use std::{error, fmt};

use crate::interruption::{Fault, catch_fault};

/// Why some bytes or some text are not a SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MalformedModule {
    pub message: String,
    /// The bytes of the input that are at fault. It may be empty.
    pub span: Range<usize>,
}

impl fmt::Display for MalformedModule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl error::Error for MalformedModule {}

impl From<Fault> for MalformedModule {
    fn from(fault: Fault) -> Self {
        Self { message: fault.text(), span: 0..0 }
    }
}

/// Writes a module in the syntax of `spirv-as`, with readable names.
pub fn disassemble(module: &[u8]) -> Result<String, MalformedModule> {
    let text = catch_fault(format_args!("disassembling"), || spvc_backend::disassemble(module))?;
    text.map_err(|error| MalformedModule { message: error.to_string(), span: error.offset..error.offset })
}

/// Reads the syntax of `spirv-as`, or that of `llvm-spirv -to-text`.
///
/// ```
/// let module = spvc_db::assemble("OpCapability Kernel  OpMemoryModel Physical64 OpenCL")?;
/// assert!(spvc_db::disassemble(&module)?.contains("OpCapability Kernel\n"));
/// # Ok::<(), spvc_db::MalformedModule>(())
/// ```
pub fn assemble(text: &str) -> Result<Vec<u8>, MalformedModule> {
    let module = catch_fault(format_args!("assembling"), || spvc_backend::assemble(text))?;
    Ok(module.map_err(|error| MalformedModule { message: error.message, span: error.span })?.bytes)
}
