//! Operators on operands that they were hardly meant for, or that they have no result for.

use super::Lint;
use super::body::{Body, DEPTH};
use super::proviso::Proviso;
use super::{sizes, values, walk};
use crate::diagnostic::warnings;
use crate::syntax::{TokenKind, sym};
use crate::tree::{BinaryOp, ExprId, ExprKind, LogicalOp};
use crate::types::Type;

/// A divisor or a shift count that is a constant, in `a op b` or `a op= b`.
#[inline(always)]
pub(super) fn constant_operand(body: &Body, id: ExprId, op: BinaryOp, operand: ExprId) -> Option<Lint> {
    let message = match op {
        BinaryOp::Divide | BinaryOp::Remainder if body.integer(operand) == Some(0) => {
            warnings::division_by_zero()
        }
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if !body.checked.dialect.restricts_c() => {
            let (count, scalar) = (body.integer(operand)?, body[operand].ty.as_scalar()?);
            match count {
                ..0 => warnings::negative_shift_count(),
                _ if count >= scalar.bits().into() => warnings::large_shift_count(Type::scalar(scalar)),
                _ => return None,
            }
        }
        _ => return None,
    };
    body.is_live(id).then(|| Lint::at(body[id].at, message))
}

/// An operation that has been folded.
pub(super) fn on_constants(
    body: &Body,
    id: ExprId,
    op: BinaryOp,
    [left, right]: [ExprId; 2],
) -> Option<Lint> {
    let scalar = body[id].ty.as_scalar()?;
    match op {
        BinaryOp::Xor => return xor_as_power(body, id, [left, right]),
        BinaryOp::Divide if body.spelling(left) == sym::SIZEOF => {
            return sizes::quotient(body, id, [left, right]);
        }
        _ if !scalar.is_signed_integer() => return None,
        _ => {}
    }
    let (a, b, ty) = (body.integer(left)?, body.integer(right)?, Type::scalar(scalar));
    let overflow = |exact: i128| (!scalar.holds(exact)).then(|| warnings::integer_overflow(ty, exact));
    let message = match op {
        BinaryOp::Add => overflow(a + b)?,
        BinaryOp::Subtract => overflow(a - b)?,
        BinaryOp::Multiply => overflow(a * b)?,
        BinaryOp::ShiftLeft
            if !body.checked.dialect.restricts_c() && (0..scalar.bits().into()).contains(&b) =>
        {
            match a {
                ..0 => warnings::negative_shifted(),
                // A bit that only reaches the sign is usually meant to.
                _ if !scalar.to_unsigned().holds(a << b) => warnings::shift_overflow(ty, a << b),
                _ => return None,
            }
        }
        _ => return None,
    };
    body.is_live(id).then(|| Lint::at(body[id].at, message))
}

pub(super) fn negation_overflow(body: &Body, id: ExprId, operand: ExprId) -> Option<Lint> {
    let scalar = body[id].ty.as_scalar().filter(|scalar| scalar.is_signed_integer())?;
    let exact = -body.integer(operand)?;
    (!scalar.holds(exact) && body.is_live(id))
        .then(|| Lint::at(body[id].at, warnings::integer_overflow(Type::scalar(scalar), exact)))
}

fn xor_as_power(body: &Body, id: ExprId, [left, right]: [ExprId; 2]) -> Option<Lint> {
    let decimal = |operand| {
        let digits = body.spelling(operand).text();
        digits.parse::<u64>().ok().filter(|_| !digits.starts_with('0'))
    };
    let base = body.literal(left).filter(|base| matches!(base, 2 | 10)).and_then(|_| decimal(left))?;
    let exponent = decimal(right).filter(|_| body[right].at.0 == body[left].at.0 + 2)?;
    let advice = if base == 2 { format!("write `1 << {exponent}`") } else { format!("write `1e{exponent}`") };
    let lint = Lint::at(body[id].at, warnings::xor_as_power(base, exponent)).help(advice);
    Some(lint.provided(Proviso::OutsideMacros([body[left].at, body[id].at].into())))
}

/// `a && 4`.
pub(super) fn constant_logical_operand(
    body: &Body,
    id: ExprId,
    op: LogicalOp,
    [left, right]: [ExprId; 2],
) -> Option<Lint> {
    let is_number = |id: ExprId| body[id].ty.is_integer() && body.type_of(id) != Type::BOOL;
    // A conversion to `bool` that changes a constant is kept just before its result.
    let is_wide = matches!(body[ExprId(right.0.checked_sub(1)?)].kind, ExprKind::Convert(source)
        if body[source].at == body[right].at && body.integer(source).is_some_and(|value| value != 0 && value != 1));
    if !(is_wide || body.is_cpp)
        || body.is_instance()
        || !matches!(body.spelling(id), sym::AMP_AMP | sym::PIPE_PIPE)
    {
        return None;
    }
    let constant = body.unfolded(right);
    let is_variable =
        matches!(body[constant].kind, ExprKind::Local(_) | ExprKind::Static(_) | ExprKind::Global(_));
    if !is_number(body.unfolded(left)) || !is_number(constant) || is_variable || body.is_cast(right) {
        return None;
    }
    let bitwise = if op == LogicalOp::And { "&" } else { "|" };
    let lint = Lint::at(body[id].at, warnings::constant_logical_operand(body.spelling(id)));
    // A macro that stands for 0 or 1 is a switch.
    let own = if is_wide { body[id].at } else { body[right].at };
    Some(
        lint.replacement(bitwise, "to combine bits")
            .provided(Proviso::OutsideMacros([body[id].at, own].into())),
    )
}

pub(super) fn nonfinite_constant(body: &Body, id: ExprId) -> Option<Lint> {
    let is_nonfinite = body.is_constant(id)
        && matches!(
            body.spelling(id),
            sym::BUILTIN_INF | sym::BUILTIN_INFF | sym::BUILTIN_NAN | sym::BUILTIN_NANF
        );
    is_nonfinite.then(|| Lint::at(body[id].at, warnings::nonfinite_constant()))
}

/// `if (a << b)` and `if (a | 4)`.
pub(super) fn tested_number(body: &Body, id: ExprId, operand: ExprId) -> Option<Lint> {
    let ExprKind::Binary(op, left, right) = body[operand].kind else { return None };
    if body[id].ty != Type::BOOL || body.is_cast(id) || body.is_instance() {
        return None;
    }
    let at = body[operand].at;
    match op {
        BinaryOp::ShiftLeft if body[operand].ty.as_scalar()?.is_signed_integer() => Some(
            Lint::at(at, warnings::shift_as_condition())
                .help("compare it with 0, or write `<`")
                .outside_macros(),
        ),
        BinaryOp::Or => {
            let mask =
                [left, right].into_iter().find(|&side| body.literal(side).is_some_and(|bits| bits != 0))?;
            Some(
                Lint::at(at, warnings::bitwise_tautology(true))
                    .provided(Proviso::OutsideMacros([at, body[mask].at].into())),
            )
        }
        _ => None,
    }
}

pub(super) fn char_index(body: &Body, id: ExprId, index: ExprId) -> Option<Lint> {
    let written = body.stripped(index);
    (body.type_of(written) == Type::CHAR && body.spelling(id) == sym::L_BRACKET)
        .then(|| Lint::at(body[written].at, warnings::char_index()))
}

pub(super) fn complement_of_truth(body: &Body, id: ExprId, operand: ExprId) -> Option<Lint> {
    (!body.is_constant(operand) && body.is_truth(operand))
        .then(|| Lint::at(body[id].at, warnings::complement_of_truth()).replacement("!", "to negate it"))
}

/// `(f() > 0) & (g() > 0)`.
pub(super) fn bitwise_on_tests(body: &Body, id: ExprId, op: BinaryOp, operands: [ExprId; 2]) -> Option<Lint> {
    let lazy = match op {
        BinaryOp::And => "&&",
        BinaryOp::Or => "||",
        _ => return None,
    };
    let is_suspect =
        |operand| !body.is_constant(operand) && body.is_truth(operand) && has_effects(body, operand, DEPTH);
    operands.into_iter().all(is_suspect).then(|| {
        Lint::at(body[id].at, warnings::bitwise_on_tests(body.spelling(id)))
            .replacement(lazy, "to stop at the first that decides")
    })
}

fn has_effects(body: &Body, id: ExprId, depth: u32) -> bool {
    match body[id].kind {
        ExprKind::Assign(..) | ExprKind::Update { .. } | ExprKind::Call(..) => true,
        ExprKind::Builtin(overload, _) if !values::is_pure(&body[overload]) => true,
        _ => depth > 0 && walk::operands(body, id).any(|operand| has_effects(body, operand, depth - 1)),
    }
}

pub(super) fn self_assignment(body: &Body, id: ExprId, place: ExprId, value: ExprId) -> Option<Lint> {
    if !body.are_same_place(place, value)
        || body[place].ty.is_volatile()
        || body.spelling(id) != sym::EQ
        || body.is_instance()
    {
        return None;
    }
    let message = match body[place].kind {
        ExprKind::Member(whole, _) if is_own_object(body, whole) => warnings::member_self_assignment(),
        _ if !body.is_spelled_as(place, TokenKind::Identifier)
            || matches!(body[place].kind, ExprKind::Member(..)) =>
        {
            return None;
        }
        _ => warnings::self_assignment(),
    };
    Some(Lint::at(body[id].at, message).outside_macros())
}

/// Whether it is `*this`.
pub(super) fn is_own_object(body: &Body, id: ExprId) -> bool {
    matches!(body[id].kind, ExprKind::Deref(pointer)
        if matches!(body[body.stripped(pointer)].kind, ExprKind::Local(local) if local.0 == 0 && body[local].name.is_none()))
}

/// `a = a;` for an object of a class, whose operands the tree has in many shapes.
pub(super) fn object_self_assignment(body: &Body, id: ExprId) -> Option<Lint> {
    let at = body[id].at;
    let is_mistake = body.symbol(at, 0) == sym::EQ
        && matches!(body.symbol(at, -2), sym::SEMICOLON | sym::L_BRACE | sym::R_BRACE | sym::R_PAREN)
        && body.symbol(at, -1) == body.symbol(at, 1)
        && body.symbol(at, 2) == sym::SEMICOLON;
    (is_mistake && !body.is_instance())
        .then(|| Lint::at(at, warnings::object_self_assignment()).outside_macros())
}
