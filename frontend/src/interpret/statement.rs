//! Statements. A jump unwinds to a block that holds its label, which is then entered at that label.

use smallvec::SmallVec;

use super::{Eval, Frame, FrameSlot, Stop};
use crate::syntax::TokenIndex;
use crate::tree::{ExprId, LabelId, StmtId, StmtKind, Switch};

/// The `Defer`s that a block has passed, with their positions in it.
type Deferred = SmallVec<[(usize, ExprId); 2]>;

impl Frame<'_, '_> {
    /// Runs a statement from its start, or from a label that it holds.
    pub(super) fn statement(&mut self, id: StmtId, entry: Option<LabelId>) -> Eval {
        let (tree, statement) = (self.tree, self.tree[id]);
        self.nested(statement.at, |this| match statement.kind {
            StmtKind::Expr(expr) | StmtKind::Defer(expr) => this.discard(expr),
            StmtKind::Initialize(local, initializer) => {
                this.scoped.extend(tree[local].name.map(|_| local));
                this.initialize_local(local, initializer).map(drop)
            }
            StmtKind::Block(statements) => this.block(id, &tree[statements], entry, |_| Ok(())),
            StmtKind::If { condition, then, otherwise } => {
                let is_then = match entry {
                    Some(label) => this.has_label(then, label)?,
                    None => this.holds(condition)?,
                };
                if is_then { Some(then) } else { otherwise }.map_or(Ok(()), |arm| this.statement(arm, entry))
            }
            StmtKind::Loop { condition, step, body, .. } => {
                this.repeat(condition, step, body, entry, entry.is_none())
            }
            StmtKind::DoWhile { body, condition, .. } => {
                this.repeat(Some(condition), None, body, entry, false)
            }
            StmtKind::Switch(switch) => this.switch(&tree[switch], entry),
            StmtKind::Label(_) => Ok(()),
            StmtKind::Goto(label) => Err(Stop::Goto(label)),
            StmtKind::Break => Err(Stop::Break),
            StmtKind::Continue => Err(Stop::Continue),
            StmtKind::Return(value) => this.return_from_function(value),
        })
    }

    /// `({ … })` at a token, whose value is computed before its block is left.
    pub(super) fn statements_then<R>(
        &mut self,
        body: StmtId,
        at: TokenIndex,
        last: impl FnOnce(&mut Self) -> Eval<R>,
    ) -> Eval<R> {
        match self.tree[body].kind {
            StmtKind::Block(statements) => {
                let outer = self.own_from;
                self.own_from = outer.or(Some(at));
                let result = self.block(body, &self.tree[statements], None, last);
                self.own_from = outer;
                result
            }
            _ => self.statement(body, None).and_then(|()| last(self)),
        }
    }

    /// Evaluates a full-expression, and then what it has deferred, even if it is left by a jump.
    pub(super) fn with_cleanups<R>(&mut self, evaluate: impl FnOnce(&mut Self) -> Eval<R>) -> Eval<R> {
        let outer = self.cleanups.len();
        let result = evaluate(self);
        if !matches!(result, Err(Stop::Fault(_) | Stop::Failure(_) | Stop::ErrorNode)) {
            self.cleanups.split_off(outer).into_iter().rev().try_for_each(|cleanup| self.discard(cleanup))?;
        }
        result
    }

    fn block<R>(
        &mut self,
        id: StmtId,
        statements: &[StmtId],
        entry: Option<LabelId>,
        last: impl FnOnce(&mut Self) -> Eval<R>,
    ) -> Eval<R> {
        let (scope, mut deferred) = (self.scoped.len(), Deferred::new());
        let result = self.sequence(id, statements, entry, &mut deferred).and_then(|()| last(self));
        if !matches!(result, Err(Stop::Fault(_) | Stop::Failure(_) | Stop::ErrorNode)) {
            self.run_deferred(&mut deferred, 0)?;
            while self.scoped.len() > scope {
                self.scoped.pop().into_iter().for_each(|local| self.end_lifetime(FrameSlot::Local(local)));
            }
        }
        result
    }

    fn sequence(
        &mut self,
        id: StmtId,
        statements: &[StmtId],
        entry: Option<LabelId>,
        deferred: &mut Deferred,
    ) -> Eval {
        let (mut position, mut result) = (0, entry.map_or(Ok(()), |label| Err(Stop::Goto(label))));
        loop {
            let entry = match result {
                Err(Stop::Goto(label)) => {
                    position = self.position_of(id, statements, label)?.ok_or(Stop::Goto(label))?;
                    self.run_deferred(deferred, position)?;
                    Some(label)
                }
                result => result.map(|()| None)?,
            };
            let Some(&statement) = statements.get(position) else { return Ok(()) };
            result = match self.tree[statement].kind {
                StmtKind::Defer(expr) => {
                    deferred.push((position, expr));
                    Ok(())
                }
                _ => self.statement(statement, entry),
            };
            position += 1;
        }
    }

    fn run_deferred(&mut self, deferred: &mut Deferred, from: usize) -> Eval {
        while let Some(&(_, expr)) = deferred.last().filter(|&&(position, _)| position >= from) {
            deferred.pop();
            self.discard(expr)?;
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        mut entry: Option<LabelId>,
        mut tests: bool,
    ) -> Eval {
        while condition.filter(|_| tests).map_or(Ok(true), |condition| self.holds(condition))? {
            match self.statement(body, entry.take()) {
                Ok(()) | Err(Stop::Continue) => step.map_or(Ok(()), |step| self.discard(step))?,
                Err(Stop::Break) => break,
                Err(stop) => return Err(stop),
            }
            tests = true;
        }
        Ok(())
    }

    fn switch(&mut self, switch: &Switch, mut entry: Option<LabelId>) -> Eval {
        if entry.is_none() {
            const CASES_PER_STEP: u64 = 16;
            self.machine.spend(switch.cases.len() as u64 / CASES_PER_STEP)?;
            let scalar = super::arithmetic::shape(self.tree[switch.value].ty).0;
            let bits = self.bits(switch.value)?;
            let mut cases = switch.cases.iter();
            let case = cases.find(|case| scalar.wrap(bits.wrapping_sub(case.bits).into()) <= case.further);
            entry = case.map(|case| case.label).or(switch.default);
        }
        match entry.map(|label| self.statement(switch.body, Some(label))) {
            None | Some(Err(Stop::Break)) => Ok(()),
            Some(result) => result,
        }
    }

    fn position_of(&mut self, block: StmtId, statements: &[StmtId], label: LabelId) -> Eval<Option<usize>> {
        let key = (self.view.name(), block, label);
        if let Some(&known) = self.machine.label_positions.get(&key) {
            return Ok(known);
        }
        for (position, &statement) in statements.iter().enumerate() {
            if self.has_label(statement, label)? {
                self.machine.label_positions.insert(key, Some(position));
                return Ok(Some(position));
            }
        }
        self.machine.label_positions.insert(key, None);
        Ok(None)
    }

    fn has_label(&mut self, id: StmtId, label: LabelId) -> Eval<bool> {
        let tree = self.tree;
        self.nested(tree[id].at, |this| match tree[id].kind {
            StmtKind::Label(own) => Ok(own == label),
            StmtKind::Block(statements) => Ok(this.position_of(id, &tree[statements], label)?.is_some()),
            StmtKind::If { then, otherwise: Some(otherwise), .. } => {
                Ok(this.has_label(then, label)? || this.has_label(otherwise, label)?)
            }
            StmtKind::If { then: body, .. }
            | StmtKind::Loop { body, .. }
            | StmtKind::DoWhile { body, .. } => this.has_label(body, label),
            StmtKind::Switch(switch) => this.has_label(tree[switch].body, label),
            _ => Ok(false),
        })
    }
}
