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

mod cache;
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

pub use cache::{Cache, CacheUsage};
pub use driver::listing::Listing;
pub use driver::module_file::{MalformedModule, assemble, disassemble};
pub use editor::{
    Completion, Declaration, EditorError, Highlight, Hover, NameKind, Reference, Signature, Span,
};
pub use interruption::{Cancelled, Canceller};
pub use options::{LateOptions, OptionError, Options};
pub use output::compilation::{
    Compilation, Diagnostic, FunctionCounts, Kernel, Location, Module, Note, Severity, Suggestion,
};
pub use queries::database::profile::Profile;
pub use reflection::Reflection;
pub use reflection::requirements::{Need, Requirements};
pub use session::{Output, Session, UnitId};
