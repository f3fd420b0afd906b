//! An incremental compiler from OpenCL C to SPIR-V, as a library. [`Session`] is the door.

mod options;
mod report;
mod session;

pub use options::{OptionError, Options};
pub use report::{Compilation, Diagnostic, FunctionCounts, Kernel, Location, Module, Note, Severity};
pub use session::{Cancelled, Canceller, Output, Session, UnitId};
