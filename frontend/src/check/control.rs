//! Labels, jumps and switches, and whether a function can run off its end.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::diagnostics::Diagnostics;
use super::tree::TreeBuilder;
use super::{Checker, Value};
use crate::check::scopes::Blocks;
use crate::diagnostic::{Note, errors, warnings};
use crate::index::Usage;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{Case, ExprId, ExprKind, Initializer, LabelId, StmtId, StmtKind, Switch, Unroll};
use crate::types::{Scalar, Type};

#[derive(Default)]
pub(crate) struct Control {
    labels: FxHashMap<LabelName, Label>,
    /// What `__label__` has declared in the open blocks.
    local_labels: Blocks<()>,
    gotos: Vec<(LabelName, TokenIndex)>,
    /// The enclosing loops and switches.
    targets: Vec<Target>,
    /// The first token of each enclosing statement expression.
    open_expressions: Vec<TokenIndex>,
    /// The last token of each statement expression, by its first.
    expression_ends: FxHashMap<TokenIndex, TokenIndex>,
    unreachable: bool,
}

/// A label's name, and where `__label__` declares it, if that hides the function's label of that name.
type LabelName = (Symbol, Option<TokenIndex>);

struct Label {
    id: LabelId,
    defined: Option<TokenIndex>,
    /// The statement expression that holds it, which no jump may enter.
    expression: Option<TokenIndex>,
}

struct Target {
    has_break: bool,
    /// `None` for a loop.
    switch: Option<OpenSwitch>,
}

struct OpenSwitch {
    value: Value,
    cases: Vec<Case>,
    /// By its first value, each case's last value and its label.
    seen: BTreeMap<i128, (i128, TokenIndex)>,
    default: Option<(LabelId, TokenIndex)>,
    expression: Option<TokenIndex>,
}

/// The values of a case label.
pub(crate) struct CaseRange {
    pub first: ExprId,
    pub last: ExprId,
}

impl Control {
    pub fn is_reachable(&self) -> bool {
        !self.unreachable
    }

    pub fn set_reachable(&mut self, reachable: bool) {
        self.unreachable = !reachable;
    }

    pub fn begin_loop(&mut self) {
        self.targets.push(Target { has_break: false, switch: None });
    }

    /// Returns whether a `break` leaves the loop.
    pub fn end_loop(&mut self) -> bool {
        self.targets.pop().expect("an open loop").has_break
    }

    pub fn end_local_labels(&mut self) {
        self.local_labels.close();
    }

    fn label_name(&self, name: Symbol) -> LabelName {
        (name, self.local_labels.declaration(name))
    }

    pub fn begin_statement_expression(&mut self, at: TokenIndex) {
        self.open_expressions.push(at);
    }
}

/// Builds the statements that change where control goes.
pub(crate) struct Flow<'c> {
    control: &'c mut Control,
    tree: &'c mut TreeBuilder,
    log: &'c mut Diagnostics,
}

impl Flow<'_> {
    /// A statement that control does not come back from.
    fn jump(&mut self, kind: StmtKind, at: TokenIndex) -> StmtId {
        self.control.set_reachable(false);
        self.tree.statement(kind, at)
    }

    #[inline]
    pub fn expression(&mut self, value: ExprId, at: TokenIndex) -> StmtId {
        self.note_evaluation(value);
        self.tree.statement(StmtKind::Expr(value), at)
    }

    /// For what is sure to be evaluated before control leaves the block.
    #[inline]
    pub fn note_evaluation(&mut self, value: ExprId) {
        const DEPTH: u32 = 64;
        if !self.tree.nodes.written.final_calls.is_empty() && self.never_ends(value, DEPTH) {
            self.control.set_reachable(false);
        }
    }

    /// Whether an expression calls a `noreturn` function on every path, no more than `depth` levels down.
    fn never_ends(&self, id: ExprId, depth: u32) -> bool {
        use ExprKind::*;
        let never_ends = |operand| depth > 0 && self.never_ends(operand, depth - 1);
        match self.tree[id].kind {
            Call(_, arguments) => {
                self.tree.nodes.written.is_final_call(id)
                    || self.tree.nodes[arguments].iter().copied().any(never_ends)
            }
            Temporary(_, initializer) if let Initializer::Value(value) = self.tree[initializer] => {
                never_ends(value)
            }
            // A temporary is destroyed if it has been made, as it has on this path.
            Defer(_, cleanup) if let Conditional(_, destruction, _) = self.tree[cleanup].kind => {
                never_ends(destruction)
            }
            Convert(inner) | FullExpression(inner) | Deref(inner) | AddressOf(inner) | Member(inner, _) => {
                never_ends(inner)
            }
            Comma(first, second) => never_ends(second) || never_ends(first),
            Conditional(_, then, otherwise) => never_ends(then) && never_ends(otherwise),
            _ => false,
        }
    }

    /// `__builtin_unreachable()`.
    pub fn unreachable(&mut self, at: TokenIndex) -> ExprId {
        self.control.set_reachable(false);
        self.tree.node(ExprKind::Unreachable, Type::VOID, at)
    }

    fn named_label(&mut self, name: LabelName) -> &mut Label {
        if !self.control.labels.contains_key(&name) {
            let id = self.tree.new_label();
            self.control.labels.insert(name, Label { id, defined: None, expression: None });
        }
        self.control.labels.get_mut(&name).expect("just inserted")
    }

    fn place_label(&mut self, id: LabelId, at: TokenIndex) -> StmtId {
        self.control.set_reachable(true);
        self.tree.statement(StmtKind::Label(id), at)
    }

    pub fn label(&mut self, name: Symbol, at: TokenIndex) -> StmtId {
        let expression = self.control.open_expressions.last().copied();
        let label = self.named_label(self.control.label_name(name));
        let (id, earlier) = (label.id, label.defined.replace(at));
        label.expression = expression;
        if let Some(earlier) = earlier {
            self.log.error(at, errors::duplicate_label(name)).note(Note::At(earlier, "first defined here"));
        }
        self.place_label(id, at)
    }

    pub fn goto(&mut self, name: Symbol, at: TokenIndex) -> StmtId {
        let name = self.control.label_name(name);
        self.control.gotos.push((name, at));
        let id = self.named_label(name).id;
        self.jump(StmtKind::Goto(id), at)
    }

    pub fn break_statement(&mut self, at: TokenIndex) -> StmtId {
        match self.control.targets.last_mut() {
            Some(target) => target.has_break |= !self.control.unreachable,
            None => self.log.reject(at, errors::misplaced_break()),
        }
        self.jump(StmtKind::Break, at)
    }

    pub fn continue_statement(&mut self, at: TokenIndex) -> StmtId {
        if self.control.targets.iter().rev().all(|target| target.switch.is_some()) {
            self.log.error(at, errors::misplaced_continue());
        }
        self.jump(StmtKind::Continue, at)
    }

    pub fn end_switch(&mut self, body: Option<StmtId>, at: TokenIndex) -> Option<StmtId> {
        let Target { has_break, switch } = self.control.targets.pop().expect("an open switch");
        let OpenSwitch { value, cases, default, .. } = switch.expect("an open switch");
        // With no default, the cases may still cover an enum, so only a `break` is known to get out.
        self.control.set_reachable(self.control.is_reachable() || has_break);
        let switch =
            self.tree.add(Switch { value: value.id, cases, default: default.map(|(id, _)| id), body: body? });
        Some(self.tree.statement(StmtKind::Switch(switch), at))
    }

    /// The value is that of the last statement, if it is an expression.
    pub fn end_statement_expression(&mut self, mut statements: &[StmtId], end: TokenIndex) -> ExprId {
        let at = self.control.open_expressions.pop().expect("an open statement expression");
        self.control.expression_ends.insert(at, end);
        let mut value = None;
        if let [before @ .., last] = statements
            && let StmtKind::Expr(result) = self.tree[*last].kind
        {
            (statements, value) = (before, Some(result));
        }
        let block = self.tree.block(statements, at);
        let ty = value.map_or(Type::VOID, |value| self.tree[value].ty.bare());
        self.tree.node(ExprKind::Statements(block, value), ty, at)
    }
}

impl Checker<'_> {
    pub fn flow(&mut self) -> Flow<'_> {
        Flow { control: &mut self.control, tree: &mut self.tree, log: &mut self.log }
    }

    /// GNU C's `__label__`, which confines labels to a block until [`Control::end_local_labels`].
    pub fn begin_local_labels(&mut self, names: &[(Symbol, TokenIndex)]) {
        self.control.local_labels.open();
        for &(name, at) in names {
            self.noting(|notes| notes.label(name, at, Usage::Declaration));
            self.control.local_labels.bind(name, (), at);
        }
    }

    pub fn return_statement(&mut self, value: Option<ExprId>, at: TokenIndex) -> StmtId {
        let value = value.map(|value| self.value(value));
        let result = match self.closure_result(value, at) {
            Some(result) => result,
            None => self.scopes.function().expect("statements are inside functions").signature().result,
        };
        let value = match value {
            Some(value) if !result.is_void() => Some(self.coerce_value(value, result)),
            Some(value) if value.ty.is_void() => Some(value.id),
            Some(value) => {
                Some(self.invalid_for(&[value.ty], at, errors::return_value_in_void(&self.returner())))
            }
            None if result.is_void() => None,
            None => Some(self.invalid_for(&[result], at, errors::missing_return_value(&self.returner()))),
        };
        self.flow().jump(StmtKind::Return(value), at)
    }

    /// What a message calls the function or block that is being read.
    fn returner(&self) -> String {
        self.scopes
            .function()
            .filter(|_| self.closures.is_empty())
            .map_or("this block".into(), |header| format!("`{}`", header.name))
    }

    /// The operand of `#pragma unroll` or of `opencl_unroll_hint`.
    pub fn unroll_count(&mut self, count: ExprId) -> Unroll {
        match self.require_integer(count, "an unroll count").map(u32::try_from) {
            Some(Ok(0 | 1)) => Unroll::Never,
            Some(Ok(count)) => Unroll::By(count),
            Some(Err(_)) => {
                self.log.error(self.tree[count].at, errors::unroll_count_range());
                Unroll::Unspecified
            }
            None => Unroll::Unspecified,
        }
    }

    pub fn begin_switch(&mut self, value: ExprId) {
        let value = self.value(value);
        let mut value = self.without_bit_int(value);
        if !value.ty.is_integer() {
            let message = errors::switch_type(value.ty);
            value =
                Value { id: self.invalid_for(&[value.ty], self.tree[value.id].at, message), ty: Type::LONG };
        }
        let switch = OpenSwitch {
            value: self.promote(value),
            cases: Vec::new(),
            seen: BTreeMap::new(),
            default: None,
            expression: self.control.open_expressions.last().copied(),
        };
        self.control.targets.push(Target { has_break: false, switch: Some(switch) });
        self.control.set_reachable(false);
    }

    /// `case`, or `default` if there are no values.
    pub fn case(&mut self, values: Option<CaseRange>, at: TokenIndex) -> StmtId {
        let id = self.tree.new_label();
        let range = values.map(|CaseRange { first, last }| {
            let low = self.require_integer(first, "a case label")?;
            Some((low, if last == first { low } else { self.require_integer(last, "a case label")? }))
        });
        let expression = self.control.open_expressions.last().copied();
        let switch = self.control.targets.iter_mut().rev().find_map(|target| target.switch.as_mut());
        let (problem, earlier) = match (switch.filter(|switch| switch.expression == expression), range) {
            (None, _) => (Some(errors::label_outside_switch()), None),
            (Some(switch), None) => {
                let earlier = switch.default.replace((id, at)).map(|(_, earlier)| earlier);
                (earlier.map(|_| errors::duplicate_default()), earlier)
            }
            (Some(switch), Some(range)) => {
                let repeated = range.and_then(|(first, last)| switch.add(first, last, id, at));
                (repeated.map(|(value, _)| errors::duplicate_case(value)), repeated.map(|r| r.1))
            }
        };
        if let Some(problem) = problem {
            self.log.error(at, problem).notes.extend(earlier.map(|earlier| Note::At(earlier, "it is here")));
        }
        self.flow().place_label(id, at)
    }

    pub fn is_in_function(&self) -> bool {
        self.scopes.function().is_some() || !self.closures.is_empty()
    }

    /// `main` returns 0 at its closing brace (C11 5.1.2.2.3).
    pub fn implicit_return(&mut self, end: TokenIndex) -> Option<StmtId> {
        self.scopes
            .function()
            .filter(|header| header.name == sym::MAIN && header.signature().result == Type::INT)?;
        let zero = self.tree.constant(Type::INT, 0, end);
        Some(self.flow().jump(StmtKind::Return(Some(zero)), end))
    }

    /// What can be told only when the whole body has been seen. `end` is its closing brace.
    pub fn end_function(&mut self, result: Type, end: TokenIndex) {
        for (key @ (name, declaration), at) in std::mem::take(&mut self.control.gotos) {
            let label = &self.control.labels[&key];
            let holds_goto = |start: TokenIndex| {
                start < at && self.control.expression_ends.get(&start).is_none_or(|&end| at < end)
            };
            if label.defined.is_none() {
                let scope = if declaration.is_some() { "block" } else { "function" };
                self.log.error(at, errors::undefined_label(name, scope));
            } else if !label.expression.is_none_or(holds_goto) {
                self.log.error(at, errors::jump_into_statement_expression());
            }
        }
        if self.control.is_reachable() && !result.is_void() && !self.log.has_errors() {
            self.log.warn(end, warnings::missing_return(&self.returner()));
        }
    }
}

impl OpenSwitch {
    /// Adds a case, or returns a value that it shares with an earlier one, and that one's label.
    fn add(&mut self, first: i128, last: i128, label: LabelId, at: TokenIndex) -> Option<(i128, TokenIndex)> {
        let scalar = self.value.ty.as_scalar().unwrap_or(Scalar::Long);
        let [first, last] = [first, last].map(|value| scalar.value_of(scalar.wrap(value)));
        if last < first {
            return None;
        }
        match self.seen.range(..=last).next_back() {
            Some((&start, &(end, earlier))) if end >= first => Some((first.max(start), earlier)),
            _ => {
                self.seen.insert(first, (last, at));
                self.cases.push(Case { bits: scalar.wrap(first), further: (last - first) as u64, label });
                None
            }
        }
    }
}
