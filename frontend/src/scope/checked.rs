//! A checked definition, with all that it has learnt of its unit.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cpp::Use;
use super::{Answers, Header};
use crate::diagnostic::Diagnostic;
use crate::dialect::Dialect;
use crate::tree::{Content, Tree};
use crate::types::{Layout, Record, RecordId, Records, Type};

/// The result of checking one definition. It is lowered only if it has no errors.
#[derive(Debug)]
pub struct Checked {
    pub dialect: Dialect,
    pub header: Arc<Header>,
    pub content: Content,
    pub tree: Tree,
    /// Every record whose layout the definition depends on, with all that those hold by value, and every
    /// record that the body itself defines.
    pub records: FxHashMap<RecordId, Arc<Record>>,
    /// What it asked of the file scope. It holds for any unit that gives the same answers.
    pub answers: Answers,
    pub diagnostics: Vec<Diagnostic>,
    /// The functions and variables of C++ that it names. A template's instance exists only through these.
    pub uses: Box<[Use]>,
}

/// Two results are equal if they mean the same, whatever was asked on the way.
impl PartialEq for Checked {
    fn eq(&self, other: &Self) -> bool {
        (&self.header, &self.content, &self.tree, &self.records, &self.diagnostics, &self.uses)
            == (&other.header, &other.content, &other.tree, &other.records, &other.diagnostics, &other.uses)
    }
}

impl Eq for Checked {}

impl Checked {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The layout of a type that the definition uses by value, or does pointer arithmetic on.
    #[inline]
    pub fn layout(&self, ty: Type) -> Option<Layout> {
        ty.layout(self.dialect.target, self)
    }
}

impl Records for Checked {
    fn record(&self, id: RecordId) -> Option<&Record> {
        self.records.record(id)
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let role = match self.content {
            Content::Function { .. } if self.header.is_kernel() => "kernel",
            Content::Function { .. } => "function",
            Content::Variable(_) | Content::Block(_) => "variable",
        };
        self.tree.print(f, format!("{role} {}: {}", self.header.linkage_name, self.header.ty), &self.content)
    }
}
