//! What the editor queries give. Every offset and range is in bytes of [`crate::Session::editor_text`].

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use crate::Cancelled;

pub use spvc_frontend::index::NameKind;

/// Some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Span {
    /// Absolute, with no `.` or `..`.
    pub path: PathBuf,
    pub range: Range<usize>,
}

/// What is known of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The name itself.
    pub range: Range<usize>,
    /// OpenCL C: its declaration and value, or a macro's definition and expansion.
    pub code: String,
    /// Its comment or documentation, and its layout.
    pub paragraphs: Vec<String>,
}

/// A place where a name is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reference {
    pub span: Span,
    pub is_declaration: bool,
}

/// Something that a file declares outside any function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    pub name: String,
    pub kind: NameKind,
    /// Its type, if it has one.
    pub detail: String,
    /// The name.
    pub span: Span,
    /// The whole declaration, in the same file.
    pub extent: Range<usize>,
    /// Those of the struct, union, class or namespace that it defines.
    pub members: Vec<Declaration>,
}

/// A name to colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Highlight {
    pub range: Range<usize>,
    pub kind: NameKind,
    pub is_declaration: bool,
    pub is_builtin: bool,
}

/// Something that may be written in place of the word that ends at the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    pub name: String,
    pub kind: NameKind,
    /// The part of the word that it replaces, which has been typed.
    pub range: Range<usize>,
    /// Its type, or a macro's definition.
    pub detail: String,
    /// A builtin's.
    pub documentation: String,
}

/// One way of calling the function or macro whose arguments hold the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    pub code: String,
    /// The bytes of `code` that each parameter takes.
    pub parameters: Vec<Range<usize>>,
    /// The parameter that the cursor's argument is for. `None` if there are too few.
    pub active_parameter: Option<usize>,
    pub documentation: String,
}

/// Why an editor query has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditorError {
    /// A [`crate::Canceller`] stopped it.
    Cancelled,
    /// What was asked cannot be done. The sentence is for the user.
    Refused(String),
    /// A fault in the compiler, not in the source. The session can still be used.
    Fault(String),
}

impl From<Cancelled> for EditorError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl fmt::Display for EditorError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("the query was cancelled"),
            Self::Refused(reason) | Self::Fault(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for EditorError {}
