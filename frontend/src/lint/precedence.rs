//! Operators that bind otherwise than most readers expect, and have no parentheses to show it.

use super::Lint;
use super::body::{Body, REACH, bracket_step};
use crate::diagnostic::{Message, warnings};
use crate::syntax::{Symbol, sym};
use crate::tree::{BinaryOp, ExprId, ExprKind};

const ADVICE: &str = "add parentheses to show what is meant";

/// The operation that an operand is, if it is spelled as `is_wanted` wants and has no parentheses.
#[inline(always)]
fn bare_operation(
    body: &Body,
    outer: ExprId,
    operand: ExprId,
    is_wanted: impl Fn(Symbol) -> bool,
) -> Option<ExprId> {
    if !is_wanted(body.spelling(operand)) || !body.is_bare(operand, body[outer].at) {
        return None;
    }
    Some(body.unfolded(operand)).filter(|&operation| !body.is_cast(operation))
}

fn report(body: &Body, inner: ExprId, outer: ExprId, message: fn(Symbol, Symbol) -> Message) -> Lint {
    Lint::at(body[inner].at, message(body.spelling(inner), body.spelling(outer))).help(ADVICE)
}

fn is_comparison(symbol: Symbol) -> bool {
    matches!(symbol, sym::LT | sym::GT | sym::LE | sym::GE | sym::EQ_EQ | sym::NE)
}

fn is_bitwise(symbol: Symbol) -> bool {
    matches!(symbol, sym::AMP | sym::PIPE | sym::CARET)
}

/// `a << b + c`.
#[inline(always)]
pub(super) fn sum_in_shift(body: &Body, shift: ExprId, operand: ExprId) -> Option<Lint> {
    let sum = bare_operation(body, shift, operand, |symbol| matches!(symbol, sym::PLUS | sym::MINUS))?;
    matches!(body[sum].kind, ExprKind::Binary(..))
        .then(|| report(body, sum, shift, warnings::sum_before_shift))
}

/// `a & b == c` and `!a & b`. Tests on both sides, or a chain, are taken for logic that is meant not to be lazy.
#[inline(always)]
pub(super) fn test_in_bitwise(
    body: &Body,
    id: ExprId,
    op: BinaryOp,
    [left, right]: [ExprId; 2],
) -> Option<Lint> {
    let (first, second) = (body.spelling(left), body.spelling(right));
    if first == sym::BANG && op == BinaryOp::And {
        return not_on_the_left(body, id, left, right);
    }
    if !is_comparison(first) && !is_comparison(second) {
        return None;
    }
    let test = |operand| bare_operation(body, id, operand, is_comparison);
    let (comparison, other) = match (test(left), test(right)) {
        (Some(comparison), None) => (comparison, right),
        (None, Some(comparison)) => (comparison, left),
        _ => return None,
    };
    let is_mistake = matches!(body[comparison].kind, ExprKind::Compare(..))
        && bare_operation(body, id, other, is_bitwise).is_none();
    is_mistake.then(|| report(body, comparison, id, warnings::binds_first))
}

/// `!a == b`, where neither is a truth value.
#[inline(always)]
pub(super) fn not_on_the_left(body: &Body, id: ExprId, left: ExprId, right: ExprId) -> Option<Lint> {
    let not = bare_operation(body, id, left, |symbol| symbol == sym::BANG)?;
    let ExprKind::Not(operand) = body[not].kind else { return None };
    let is_mistake = !body[not].ty.is_vector() && !body.is_truth(operand) && !body.is_truth(right);
    is_mistake.then(|| report(body, not, id, warnings::not_before))
}

/// `a + (b > c) ? d : e`, where the last operand before the `?` looks like the condition.
pub(super) fn before_conditional(body: &Body, id: ExprId, test: ExprId) -> Option<Lint> {
    let is_arithmetic = |symbol| {
        matches!(
            symbol,
            sym::PLUS
                | sym::MINUS
                | sym::STAR
                | sym::SLASH
                | sym::PERCENT
                | sym::SHL
                | sym::SHR
                | sym::AMP
                | sym::PIPE
        )
    };
    let operation =
        bare_operation(body, id, test, is_arithmetic).filter(|_| body.spelling(id) == sym::QUESTION)?;
    let ExprKind::Binary(op, _, last) = body[operation].kind else { return None };
    let is_bitwise = matches!(op, BinaryOp::And | BinaryOp::Or);
    let message = if is_bitwise {
        warnings::bitwise_before_conditional
    } else {
        warnings::arithmetic_before_conditional
    };
    let looks_like_test = body.is_truth(last)
        && !matches!(body[body.unfolded(last)].kind, ExprKind::Binary(..) | ExprKind::Conditional(..));
    looks_like_test.then(|| Lint::at(body[operation].at, message(body.spelling(operation))).help(ADVICE))
}

/// `a && b || c`, and the same among the bitwise operators.
pub(super) fn mixed_operators(body: &Body, outer: ExprId, operand: ExprId) -> Option<Lint> {
    let (tighter, message): (&[Symbol], fn(_, _) -> _) = match body.spelling(outer) {
        sym::PIPE_PIPE => (&[sym::AMP_AMP], warnings::mixed_logical),
        sym::PIPE => (&[sym::AMP, sym::CARET], warnings::mixed_bitwise),
        sym::CARET => (&[sym::AMP], warnings::mixed_bitwise),
        _ => return None,
    };
    let inner = bare_operation(body, outer, operand, |symbol| tighter.contains(&symbol))?;
    let (ExprKind::Binary(_, left, right) | ExprKind::Logical(_, left, right)) = body[inner].kind else {
        return None;
    };
    // `a || b && "why"` means the same either way.
    (!body.is_string(left) && !body.is_string(right))
        .then(|| report(body, inner, outer, message).outside_macros())
}

/// `stream << a == b`. The operands of a call have many shapes, so this goes by the tokens.
#[inline]
pub(super) fn overloaded_shift(body: &Body, call: ExprId) -> Option<Lint> {
    let (at, shift) = (body[call].at, body.spelling(call));
    if !matches!(shift, sym::SHL | sym::SHR) {
        return None;
    }
    let mut depth = 0;
    let outer = (1..REACH as i32).map(|offset| body.symbol(at, offset)).find(|&symbol| {
        depth += bracket_step(symbol);
        let binds_no_tighter = matches!(
            symbol,
            sym::SHL
                | sym::SHR
                | sym::LT
                | sym::GT
                | sym::LE
                | sym::GE
                | sym::EQ_EQ
                | sym::NE
                | sym::AMP
                | sym::CARET
                | sym::PIPE
                | sym::AMP_AMP
                | sym::PIPE_PIPE
                | sym::QUESTION
                | sym::COLON
                | sym::COMMA
                | sym::SEMICOLON
        );
        depth < 0 || (depth == 0 && binds_no_tighter)
    })?;
    // A `<` may open a template's arguments.
    matches!(outer, sym::LE | sym::GE | sym::EQ_EQ | sym::NE).then(|| {
        Lint::at(at, warnings::overloaded_shift_first(shift, outer))
            .help("add parentheses to show what is meant")
    })
}
