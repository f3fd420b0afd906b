//! What a caller gets back: plain values, which need no database to read and outlive their session.

mod assembly;
mod compilation;
mod json;
mod render;

pub use assembly::{MalformedModule, assemble, disassemble};
pub use compilation::{Compilation, Diagnostic, Kernel, Location, Module, Note, Severity, Suggestion};
pub use json::DiagnosticJson;
pub use render::Style;
