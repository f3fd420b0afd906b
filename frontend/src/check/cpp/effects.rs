//! What checking an expression leaves behind beside its nodes, and how to take that back: C++ checks much that never
//! runs, and tries much that may fail.

use std::sync::Arc;

use crate::check::Checker;
use crate::scope::cpp::{Function, Subject, Use};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{Constant, ExprId};

#[derive(Default)]
pub(crate) struct Effects {
    /// The functions and variables that have been named.
    pub uses: Vec<Use>,
    /// The statics that have become variables. They stay so whatever is taken back.
    pub shared_statics: Vec<Use>,
    /// Those that the open full-expressions have to destroy, and the aggregates whose parts they may have to.
    pub temporaries: Vec<ExprId>,
    /// The functions that have been called, for `noexcept`. One that is trivial or has been folded counts too.
    pub calls: Vec<Arc<Function>>,
    /// The other variables that an initializer has changed, with their new values.
    pub changes: Vec<(Subject, Constant)>,
}

/// A state to go back to, after something has been tried.
#[derive(Clone, Copy, Default)]
pub(crate) struct Checkpoint {
    pub(super) diagnostics: usize,
    pub(super) uses: usize,
    pub(super) temporaries: usize,
    pub(super) statements: usize,
    pub(super) calls: usize,
    pub(super) constants: usize,
}

impl Effects {
    pub fn latest_use(&self, linkage_name: Symbol) -> Option<&Use> {
        self.shared_statics.iter().chain(&self.uses).rfind(|used| used.linkage_name == linkage_name)
    }

    /// An initializer that has been computed needs no functions, only the variables that its value points to.
    pub(super) fn forget_all_but_objects(&mut self, start: Checkpoint, value: &Constant) {
        let is_variable = |used: &&mut Use| matches!(used.subject, Subject::Variable(_));
        let later = self.uses[start.uses..].iter_mut();
        later
            .filter(|used| !(is_variable(used) && value.holds_address()))
            .for_each(|used| used.is_needed = false);
    }
}

impl Checker<'_> {
    pub fn checkpoint(&self) -> Checkpoint {
        let Effects { uses, temporaries, calls, .. } = &self.effects;
        Checkpoint {
            diagnostics: self.log.count(),
            uses: uses.len(),
            temporaries: temporaries.len(),
            statements: self.tree.nodes.stmts.len(),
            calls: calls.len(),
            constants: self.trial.as_ref().map_or(0, |trial| trial.constants.len()),
        }
    }

    pub fn has_errors_after(&self, checkpoint: Checkpoint) -> bool {
        self.log.has_errors_since(checkpoint.diagnostics)
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.log.truncate(checkpoint.diagnostics);
        self.effects.uses.truncate(checkpoint.uses);
        self.forget_effects(checkpoint);
    }

    /// What has been checked since will never run.
    pub fn discard_since(&mut self, checkpoint: Checkpoint) {
        self.effects.uses[checkpoint.uses..].iter_mut().for_each(|used| used.is_needed = false);
        self.forget_effects(checkpoint);
    }

    fn forget_effects(&mut self, checkpoint: Checkpoint) {
        self.effects.temporaries.truncate(checkpoint.temporaries);
        self.effects.calls.truncate(checkpoint.calls);
        self.trial.iter_mut().for_each(|trial| trial.constants.truncate(checkpoint.constants));
    }

    /// Whether something can be done without an error. Nothing of the attempt stays.
    pub(super) fn is_possible<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> bool {
        let (checkpoint, was_speculative) =
            (self.checkpoint(), std::mem::replace(&mut self.mode.is_speculative, true));
        let reported_names = std::mem::take(&mut self.log.reported_names);
        attempt(self);
        let is_possible = !self.log.has_errors_since(checkpoint.diagnostics);
        self.roll_back(checkpoint);
        (self.mode.is_speculative, self.log.reported_names) = (was_speculative, reported_names);
        is_possible
    }

    /// Gives the name by which the tree knows a function or variable.
    pub(super) fn note_use(&mut self, subject: Subject, at: TokenIndex) -> Symbol {
        let linkage_name = subject.linkage_name();
        let is_needed = !self.mode.is_unevaluated;
        self.effects.uses.push(Use { linkage_name, at, is_needed, subject });
        linkage_name
    }
}
