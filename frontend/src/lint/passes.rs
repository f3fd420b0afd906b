//! Which lints look at which nodes. A pass goes along the arenas once, which is much cheaper than a walk of the tree.
//!
//! Every compile pays for [`by_default`], and nearly every node is fine. So its guards turn most nodes away by their
//! kinds alone, before any token or type is looked at.

use super::body::Body;
use super::{
    Lint, atomics, comparisons, conversions, format, names, operators, pointers, precedence, sequence, sizes,
    statements, values,
};
use crate::dialect::CodeOptions;
use crate::syntax::sym;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, StmtKind};

#[derive(Default)]
struct Found(Vec<Lint>);

impl Found {
    #[inline(always)]
    fn add(&mut self, lint: Option<Lint>) {
        if let Some(lint) = lint {
            self.push(lint);
        }
    }

    #[cold]
    fn push(&mut self, lint: Lint) {
        self.0.push(lint);
    }
}

pub(super) fn by_default(body: &Body) -> Vec<Lint> {
    use ExprKind::*;
    let mut found = Found::default();
    let (mut drops_value, mut is_outside_array, mut nested_changes) = (false, false, Vec::new());
    let size_type = body.checked.dialect.size_type().bare();
    for (id, expr) in body.nodes() {
        match expr.kind {
            Constant(_) if expr.ty.as_scalar() == size_type.as_scalar() => {
                found.add(sizes::odd_operand(body, id))
            }
            Convert(operand) => conversion(body, id, operand, &mut found),
            Deref(pointer) => match body[pointer].kind {
                Offset(..) => is_outside_array |= pointers::index_outside(body, expr).is_some(),
                Constant(_) => found.add(pointers::null_dereference(body, id)),
                _ if expr.ty.is_void() => found.add(pointers::void_dereference(body, id)),
                _ => {}
            },
            Offset(BinaryOp::Add, base, count) if body.spelling(id) == sym::PLUS => {
                found.add(pointers::string_addition(body, id, base, count))
            }
            AddressOf(place) if matches!(body[place].kind, Member(..)) => {
                found.add(pointers::packed_member(body, id, place))
            }
            Binary(op, left, right) => binary(body, id, op, [left, right], &mut found),
            Negate(operand) if body.is_constant(operand) => {
                found.add(operators::negation_overflow(body, id, operand))
            }
            Compare(comparison, left, right) => {
                found.add(precedence::not_on_the_left(body, id, left, right));
                found.add(comparisons::by_default(body, id, comparison, [left, right]));
            }
            Logical(op, left, right) if body.is_constant(right) => {
                found.add(operators::constant_logical_operand(body, id, op, [left, right]))
            }
            Conditional(test, ..) => found.add(precedence::before_conditional(body, id, test)),
            Comma(left, _) => drops_value |= values::is_idle(body, left),
            Assign(place, value) => match body[place].kind {
                Local(_) if sequence::may_be_nested(body, expr, place) => nested_changes.push((id, place)),
                Member(..) => {
                    found.add(conversions::into_bit_field(body, place, value).or_else(|| {
                        operators::self_assignment(body, id, place, value).filter(|_| body.is_cpp)
                    }))
                }
                _ => {}
            },
            Update { op, place, operand, .. } => {
                if body.is_constant(operand) {
                    found.add(operators::constant_operand(body, id, op, operand));
                }
                if matches!(body[place].kind, Local(_)) && sequence::may_be_nested(body, expr, place) {
                    nested_changes.push((id, place));
                }
            }
            Builtin(overload, _) if format::is_printf(&body[overload]) => {
                found.add(format::mismatch(body, id, false))
            }
            Builtin(overload, arguments) if let Some(access) = atomics::ordered_access(&body[overload]) => {
                found.add(atomics::invalid_order(body, id, access, &body[arguments]))
            }
            _ => {}
        }
    }
    for statement in &body.stmts {
        match statement.kind {
            StmtKind::Expr(value) => drops_value |= values::is_idle(body, value),
            StmtKind::Return(Some(value)) => found.add(pointers::returned_address(body, value)),
            StmtKind::If { condition, then, otherwise } => {
                found.add(statements::condition(body, statement.at, condition));
                found.add(statements::empty_body(body, statement.at, then));
                if otherwise.is_none() {
                    found.add(statements::dangling_else(body, then));
                }
            }
            StmtKind::Loop { condition, step, body: inner, .. } => {
                drops_value |= step.is_some_and(|step| values::is_idle(body, step));
                found.add(
                    condition.and_then(|condition| statements::condition(body, statement.at, condition)),
                );
                found.add(statements::empty_body(body, statement.at, inner));
            }
            StmtKind::DoWhile { condition, .. } => {
                found.add(statements::condition(body, statement.at, condition))
            }
            StmtKind::Switch(switch) => {
                found.add(statements::switch_on_truth(body, statement.at, body[switch].value));
                found.add(statements::empty_body(body, statement.at, body[switch].body));
            }
            _ => {}
        }
    }
    if body.is_cpp {
        only_in_cpp(body, &mut found);
    }
    let Found(mut found) = found;
    if drops_value {
        found.extend(values::dropped(body));
    }
    if is_outside_array {
        found.extend(pointers::out_of_bounds(body));
    }
    if !nested_changes.is_empty() {
        found.extend(sequence::unsequenced(body, &nested_changes));
    }
    if body.checked.dialect.code.contains(CodeOptions::FINITE_MATH_ONLY) {
        found.extend(body.nodes().filter_map(|(id, _)| operators::nonfinite_constant(body, id)));
    }
    found
}

fn only_in_cpp(body: &Body, found: &mut Found) {
    for (id, expr) in body.nodes() {
        match expr.kind {
            ExprKind::Call(..) => found.add(precedence::overloaded_shift(body, id)),
            ExprKind::Emplace(place, value) => found.add(pointers::dangling_member(body, place, value)),
            ExprKind::Static(object) => found.add(values::self_initialization(body, id, object)),
            _ => {}
        }
    }
    for statement in &body.stmts {
        if let StmtKind::Initialize(local, initializer) = statement.kind
            && body[local].ty.is_pointer()
        {
            found.add(pointers::dangling_variable(body, local, &body[initializer]));
        }
    }
}

#[inline(always)]
fn conversion(body: &Body, id: ExprId, operand: ExprId, found: &mut Found) {
    let Expr { kind, ty: from, .. } = body[operand];
    match (from.shape().is_some(), body[id].ty.shape().is_some()) {
        (true, true) if matches!(kind, ExprKind::Constant(_) | ExprKind::Conditional(..)) => {
            found.0.extend(conversions::changed_constants(body, id, operand))
        }
        (true, true) | (false, false) => {}
        _ => found.add(pointers::conversion(body, id, operand)),
    }
}

#[inline(always)]
fn binary(body: &Body, id: ExprId, op: BinaryOp, [left, right]: [ExprId; 2], found: &mut Found) {
    use BinaryOp::*;
    if body.is_constant(right) {
        if body.is_constant(left) {
            found.add(operators::on_constants(body, id, op, [left, right]));
        }
        found.add(operators::constant_operand(body, id, op, right));
    }
    match op {
        ShiftLeft | ShiftRight => {
            for operand in [left, right] {
                found.add(precedence::sum_in_shift(body, id, operand));
            }
        }
        And | Or | Xor => found.add(precedence::test_in_bitwise(body, id, op, [left, right])),
        _ => {}
    }
}

pub(super) fn under_all(body: &Body) -> Vec<Lint> {
    use ExprKind::*;
    let mut found = Found::default();
    for (id, expr) in body.nodes() {
        match expr.kind {
            Statements(..) => found.0.extend(statements::split_brackets(body, expr.at)),
            Convert(operand) => found.add(operators::tested_number(body, id, operand)),
            Offset(_, _, index) => found.add(operators::char_index(body, id, index)),
            Complement(operand) => found.add(operators::complement_of_truth(body, id, operand)),
            Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), left, right) => {
                for operand in [left, right] {
                    found.add(precedence::mixed_operators(body, id, operand));
                }
                found.add(operators::bitwise_on_tests(body, id, op, [left, right]));
            }
            Logical(op, left, right) => {
                for operand in [left, right] {
                    found.add(precedence::mixed_operators(body, id, operand));
                }
                found.add(comparisons::joined_tests(body, id, op, [left, right]));
            }
            Compare(comparison, left, right) => {
                found.add(comparisons::masked(body, id, comparison, [left, right]))
            }
            Assign(..) if expr.ty.as_class().is_some() => {
                found.add(operators::object_self_assignment(body, id))
            }
            Assign(place, value) if !matches!(body[place].kind, Member(..)) => {
                found.add(operators::self_assignment(body, id, place, value))
            }
            Call(..) => found.add(operators::object_self_assignment(body, id)),
            _ => {}
        }
    }
    for statement in &body.stmts {
        found.add(
            statements::stuck_loop(body, statement).or_else(|| statements::stepped_twice(body, statement)),
        );
    }
    let Found(mut found) = found;
    found.extend(names::unused_labels(body));
    found.extend(names::unused_typedefs(body));
    found.extend(names::unused_captures(body));
    found
}

pub(super) fn under_extra(body: &Body) -> Vec<Lint> {
    let mut found = Found::default();
    for (id, expr) in body.nodes() {
        found.add(match expr.kind {
            ExprKind::Compare(comparison, left, right) => {
                comparisons::mixed_signs(body, id, comparison, [left, right])
            }
            ExprKind::Offset(..) | ExprKind::Distance(..) => pointers::null_arithmetic(body, id),
            ExprKind::Builtin(overload, _) if format::is_printf(&body[overload]) => {
                format::mismatch(body, id, true)
            }
            ExprKind::Static(_) => values::joined_strings(body, id),
            _ => None,
        });
    }
    body.positions().for_each(|at| found.add(statements::empty_init_statement(body, at)));
    found.0
}
