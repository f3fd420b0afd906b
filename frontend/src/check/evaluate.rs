//! Asks the interpreter for the constants that are not folded as they are built: vectors, addresses, aggregates
//! and the values of constant variables.

use std::mem::take;
use std::sync::Arc;

use super::Checker;
use crate::diagnostic::reasons;
use crate::interpret::{DefinitionSource, RootTree, Rules, interpret};
use crate::scope::{Answer, Checked, Entity, Question};
use crate::syntax::Symbol;
use crate::tree::{Constant, ExprId, ExprKind, Object, is_immutable};

/// The most values that one definition may copy out of other constants, since copies of copies multiply.
const MAX_COPIED_VALUES: u64 = 1 << 16;

/// A constant of C never calls a function or reads a definition, so the interpreter is given none.
impl DefinitionSource for Checker<'_> {
    fn definition(&mut self, _: Option<&Checked>, name: Symbol) -> Result<Arc<Checked>, String> {
        Err(reasons::unknown_name(name))
    }

    fn declared_value(&mut self, name: Symbol) -> Option<Arc<Constant>> {
        let Entity::CVariable(variable) = self.scopes.file_entity(name)? else { return None };
        if !(self.tree.needs_constant && variable.ty.is_array() && is_immutable(variable.ty)) {
            return variable.value;
        }
        if let Answer::Value(value) = self.scopes.ask(Question::Table(name)) { Some(value) } else { None }
    }
}

impl Checker<'_> {
    /// The value of an expression, if it may initialize an object with static storage (C99 6.6).
    pub(super) fn evaluate(&mut self, id: ExprId) -> Option<Constant> {
        if let Some(bits) = self.tree.bits(id) {
            return Some(Constant::from_bits(bits));
        }
        if !self.tree[id].ty.is_aggregate() {
            return self.folded(id);
        }
        let room = MAX_COPIED_VALUES.checked_sub(self.tree.copied_values)?;
        let copy = self.folded(id)?;
        let count = copy.value_count();
        self.tree.copied_values += count;
        (count <= room).then_some(copy)
    }

    /// Evaluates what has to be a constant, and so is worth making the result depend on a table's initializer.
    pub(super) fn needing_constant<R>(&mut self, evaluate: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.tree.needs_constant, true);
        let result = evaluate(self);
        self.tree.needs_constant = outer;
        result
    }

    /// The bits of a scalar, or of a pointer that is an offset from null as in the traditional `offsetof`.
    pub(super) fn constant_scalar(&mut self, id: ExprId) -> Option<u64> {
        self.evaluate(id)?.bits()
    }

    /// The same for a variable. Every read of a `const` one asks, and
    /// starting the interpreter for each adds 1% to the instructions that a debug build spends on a unit of hashcat.
    pub(super) fn known_value(&mut self, variable: ExprId) -> Option<u64> {
        match self.tree[variable].kind {
            ExprKind::Local(local) => self.tree.constant_locals.get(&local)?.bits(),
            ExprKind::Global(name) => self.declared_value(name)?.bits(),
            _ => self.constant_scalar(variable),
        }
    }

    fn folded(&mut self, id: ExprId) -> Option<Constant> {
        let outcome = self.with_root_tree(Rules::Folding, None, |this, root| interpret(root, id, this));
        outcome.ok().map(|outcome| outcome.value)
    }

    /// Lends the interpreter what it reads, so that the checker is free to answer its questions.
    pub(super) fn with_root_tree<R>(
        &mut self,
        rules: Rules,
        object: Option<Object>,
        work: impl FnOnce(&mut Self, &RootTree) -> R,
    ) -> R {
        let (tree, locals, records) =
            (take(&mut self.tree.nodes), take(&mut self.tree.constant_locals), take(&mut self.records));
        let target = self.dialect.target;
        let result =
            work(self, &RootTree { tree: &tree, records: &records, locals: &locals, target, object, rules });
        (self.tree.nodes, self.tree.constant_locals, self.records) = (tree, locals, records);
        result
    }
}
