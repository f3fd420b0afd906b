//! An incremental compiler from OpenCL C to SPIR-V, as a library. [`Session`] is the door.
//!
//! ```
//! use spvc_db::{Options, Output, Session};
//!
//! let mut session = Session::new();
//! session.set_file("scale.h", "float scale(float x) { return x * FACTOR; }");
//! session.set_file("main.cl", r#"
//!     #include "scale.h"
//!     kernel void apply(global float *data) { *data = scale(*data); }
//! "#);
//! let unit = session.add_unit("main.cl", Options::parse(["-DFACTOR=2"])?, Output::Program);
//!
//! let compilation = session.compile(unit)?;
//! assert_eq!(compilation.diagnostics, []);
//! assert_eq!(compilation.modules[0].kernels[0].name, "apply");
//! assert_eq!(session.take_counts().checked, 2);
//!
//! // After an edit, only the function that changed is compiled again.
//! session.set_file("scale.h", "float scale(float x) { return x / FACTOR; }");
//! assert_ne!(session.compile(unit)?.modules[0].bytes, compilation.modules[0].bytes);
//! assert_eq!(session.take_counts().checked, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each of these imports only from those below it.
//
// compiler      source text in, one module out
// session       the door
// editor        hover, completion, references and rename
// cache         compilations on disk
// driver        takes a unit through the queries, on several threads
// diagnostics   chooses which to show, and finds their lines
// queries       the pipeline, memoised
// output        the values that callers get
// input         files and units
// options       command lines and devices
// reflection    what a host needs to know of a module
// interruption  cancellation and faults
mod cache;
mod compiler;
mod diagnostics;
mod driver;
mod editor;
mod input;
mod interruption;
mod options;
mod output;
mod queries;
mod reflection;
mod session;

pub use cache::{BUILD_ID, Cache, CacheUsage, seal, unseal};
pub use compiler::{Compiled, Compiler, Request};
pub use driver::link::link;
pub use driver::listing::{Listing, Stage};
pub use editor::{
    Completion, Declaration, EditorError, Highlight, Hover, NameKind, Reference, Signature, Span,
};
pub use input::{BITCODE_MAGIC, Disk, FileSystem, MemoryFileSystem, Output, UnitId};
pub use interruption::{Cancelled, Canceller};
pub use options::{LateOptions, OptionError, Options, WarningDescription};
pub use output::{
    Compilation, Diagnostic, DiagnosticJson, Kernel, Location, MalformedModule, Module, Note, Severity,
    Style, Suggestion, assemble, disassemble,
};
pub use queries::{FunctionCounts, Profile};
pub use reflection::{Argument, Kernel as KernelInterface, Need, Reflection, Requirements};
pub use session::Session;
pub use spvc_backend::{ArgumentKind, ArgumentLayout, KernelLayout, ProgramVariable};
