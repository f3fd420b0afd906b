//! What compiling a unit gives: plain values that need no database to read.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::reflection::Description;
use crate::reflection::requirements::{LocatedCauses, Need, Requirements};

/// The outcome of one unit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Compilation {
    /// None if there is an error, or if a program has no kernel.
    pub modules: Vec<Module>,
    /// In source order, with `-w` and `-Werror` applied. There are at most 20 errors, and none after a
    /// missing include.
    pub diagnostics: Vec<Diagnostic>,
    /// The errors past the first 20.
    pub omitted_errors: usize,
    /// Whether the unit defines a kernel, with or without errors.
    pub defines_kernel: bool,
    /// Every file that it read, the main file first, spelled as [`crate::Session::reload`] takes them.
    pub files: Vec<PathBuf>,
    /// Those of `files` that it read only as system headers: from a folder of `-isystem` or `-idirafter`, or because
    /// such a header includes them.
    pub system_files: Vec<PathBuf>,
    /// Every file that it looked for and did not find.
    pub missing_files: Vec<PathBuf>,
    pub(crate) located_causes: LocatedCauses,
}

impl Compilation {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity != Severity::Warning)
    }
}

/// A SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Module {
    /// What `clCreateProgramWithIL` takes.
    #[serde(with = "crate::cache::in_one_piece")]
    pub bytes: Arc<[u8]>,
    /// In source order.
    pub kernels: Vec<Kernel>,
    /// What a device may lack. [`crate::Session::locate_need`] finds the line responsible.
    pub needs: Vec<Need>,
    /// All that it needs of its device and its host, for all of its sources.
    pub requirements: Requirements,
    pub(crate) description: Option<Arc<Description>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kernel {
    pub name: String,
    /// Changes when the code of the kernel, or of anything that it reaches, does. It is the same in every
    /// process of one build of the compiler.
    pub code_hash: u128,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// Which rule it is about, such as `undeclared-identifier`. Match on this, since `message` may be reworded.
    pub kind: String,
    /// A warning's name, as in `-Wname`. It may cover several kinds.
    pub name: Option<String>,
    pub message: String,
    /// The name that is not declared, or that of the file for the kind `missing-include`. Macros in it are expanded.
    pub not_found: Option<String>,
    /// For a token that a macro wrote, where the macro was used. `None` if no file is at fault.
    pub location: Option<Location>,
    /// A few words to show beside `location`.
    pub label: Option<String>,
    pub notes: Vec<Note>,
    pub suggestions: Vec<Suggestion>,
}

/// An edit that probably mends what a diagnostic is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    pub message: String,
    /// What to replace. Its span is empty for an insertion.
    pub location: Location,
    pub replacement: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    Warning,
    Error,
    /// A fault in the compiler, not in the source.
    Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    pub message: String,
    /// `None` for advice.
    pub location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// As the user spelled it.
    pub path: PathBuf,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The line, without its end. Of a line with thousands of bytes, only the part around `span`.
    pub text: String,
    /// The bytes of `text` that are meant. The range lies on character boundaries, and may be empty.
    pub span: Range<usize>,
}

/// How many functions went through each stage. What was shared or remembered does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionCounts {
    pub checked: usize,
    pub lowered: usize,
    pub emitted: usize,
}
