//! How the process ends.

use std::process;

/// A greater status outranks a lesser one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// Errors in the source, its files or its compile options.
    Errors = 1,
    /// Wrong use of a subcommand.
    Usage = 2,
    /// A fault in the compiler. Rust ends a process that panics with the same status.
    Fault = 101,
}

impl Status {
    /// Ends the process without dropping anything: freeing a session takes time and gains nothing.
    pub fn exit(self) -> ! {
        process::exit(self as i32)
    }
}
