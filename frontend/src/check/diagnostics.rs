//! The errors and warnings of one check. C++ tries much that may fail, so what has been reported can be taken back.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::diagnostic::{Diagnostic, Message, NameKind, Note, errors};
use crate::scope::cpp::Spot;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::ExprId;
use crate::types::Type;

#[derive(Default)]
pub(crate) struct Diagnostics {
    list: Vec<Diagnostic>,
    /// The errors within instances, which no failed substitution takes back.
    pub(super) hard_errors: Vec<Diagnostic>,
    /// The undeclared names that have had their error.
    pub(super) reported_names: FxHashSet<Symbol>,
}

impl Diagnostics {
    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        self.list.push_mut(diagnostic)
    }

    pub fn report_failure(&mut self, outcome: Result<(), Diagnostic>) {
        self.list.extend(outcome.err());
    }

    /// Adds advice to the diagnostic that was just reported.
    pub fn help(&mut self, text: impl Into<String>) {
        self.list.last_mut().expect("a diagnostic was just reported").help(text);
    }

    /// How many there are so far, which is how the other methods name a point in time.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty() && self.hard_errors.is_empty()
    }

    pub fn since(&mut self, count: usize) -> &mut [Diagnostic] {
        &mut self.list[count..]
    }

    pub fn truncate(&mut self, count: usize) {
        self.list.truncate(count);
    }

    pub fn has_errors(&self) -> bool {
        self.has_errors_since(0)
    }

    pub fn has_errors_since(&self, count: usize) -> bool {
        self.list[count..].iter().any(Diagnostic::is_error)
    }

    /// What comes before a function's name has that function's access, which was not known when it was read.
    pub fn forgive_access(&mut self, since: usize) {
        let later = self.list.split_off(since);
        self.list.extend(later.into_iter().filter(|found| !found.notes.contains(&Note::Inaccessible)));
    }

    /// For a template with no arguments, whose other errors may only come of not knowing them.
    pub fn keep_certain(&mut self) {
        self.list.retain(|found| found.is_certain);
        self.hard_errors.retain(|found| found.is_certain);
    }

    /// Why a substitution has failed. The hard errors stay.
    pub fn take_first_error(&mut self) -> Option<Diagnostic> {
        std::mem::take(&mut self.list).into_iter().find(Diagnostic::is_error)
    }

    pub fn take(&mut self) -> Vec<Diagnostic> {
        let mut all = std::mem::take(&mut self.hard_errors);
        all.append(&mut self.list);
        all
    }

    pub fn misspelt(&self, name: Symbol, kind: NameKind, known: impl Iterator<Item = Symbol>) -> Note {
        // Later diagnostics are not shown, and a list for each would take quadratic time.
        const MOST_LISTS: usize = 64;
        let known_here = if self.count() < MOST_LISTS { known.collect() } else { Box::default() };
        Note::Misspelt { name, kind, known_here }
    }

    #[cold]
    pub fn error(&mut self, at: TokenIndex, message: Message) -> &mut Diagnostic {
        debug_assert!(message.warning().is_none());
        self.report(Diagnostic::new(at, message))
    }

    #[cold]
    pub fn warn(&mut self, at: TokenIndex, message: Message) -> &mut Diagnostic {
        debug_assert!(message.warning().is_some());
        self.report(Diagnostic::new(at, message))
    }

    /// Reports an error that needs no notes.
    pub fn reject(&mut self, at: TokenIndex, message: Message) {
        self.error(at, message);
    }

    /// The same, but silent where one of the types comes from an earlier error.
    #[cold]
    pub fn error_for(&mut self, types: &[Type], at: TokenIndex, message: Message) {
        if !types.iter().any(|ty| ty.holds_error()) {
            self.error(at, message);
        }
    }

    /// Reports an error that points to a declaration too.
    pub fn error_about(&mut self, at: TokenIndex, message: Message, declared: Spot, note: &str) {
        self.error(at, message).note(Note::Elsewhere(declared, note.into()));
    }

    /// Reports a part of C++ that C++ for OpenCL leaves out.
    pub fn excluded(&mut self, at: TokenIndex, feature: &str) {
        self.error(at, errors::excluded_from_cpp(feature)).is_certain = true;
    }

    /// Reports an error, and gives the type that stands in for what was wrong.
    pub fn invalid_type(&mut self, at: TokenIndex, message: Message) -> Type {
        self.error(at, message);
        Type::ERROR
    }
}

impl Checker<'_> {
    /// Reports an error, and gives the expression that stands in for what was wrong.
    #[cold]
    pub fn invalid(&mut self, at: TokenIndex, message: Message) -> ExprId {
        self.log.error(at, message);
        self.tree.error_node(at)
    }

    /// The same, but silent where one of the types comes from an earlier error.
    #[cold]
    pub fn invalid_for(&mut self, types: &[Type], at: TokenIndex, message: Message) -> ExprId {
        self.log.error_for(types, at, message);
        self.tree.error_node(at)
    }
}
