//! Comparisons that have only one outcome, or that compare something else than they seem to.

use super::body::Body;
use super::pointers::{self, Address};
use super::proviso::Proviso;
use super::range::Range;
use super::{Lint, scope};
use crate::diagnostic::warnings;
use crate::syntax::{TokenKind, sym};
use crate::tree::{BinaryOp, Comparison, ExprId, ExprKind, LogicalOp, fold};
use crate::types::{Scalar, Type};

fn holds(comparison: Comparison, left: i128, right: i128) -> bool {
    fold::is_met_by(comparison, left.cmp(&right))
}

fn is_equality(comparison: Comparison) -> bool {
    matches!(comparison, Comparison::Equal | Comparison::NotEqual)
}

/// A comparison of something with a constant integer.
#[derive(Clone, Copy)]
struct Test {
    comparison: Comparison,
    tested: ExprId,
    constant: ExprId,
    value: i128,
    is_constant_first: bool,
}

impl Test {
    #[inline]
    fn new(body: &Body, comparison: Comparison, [left, right]: [ExprId; 2]) -> Option<Self> {
        let is_constant_first = body.is_constant(left);
        let (tested, constant) = if is_constant_first { (right, left) } else { (left, right) };
        let value = body.integer(constant).filter(|_| !body.is_constant(tested))?;
        Some(Self { comparison, tested, constant, value, is_constant_first })
    }

    fn outcome(self, tested: i128) -> bool {
        let (left, right) = if self.is_constant_first { (self.value, tested) } else { (tested, self.value) };
        holds(self.comparison, left, right)
    }
}

/// The one outcome of some cases, if they agree.
fn agreed(mut outcomes: impl Iterator<Item = bool>) -> Option<bool> {
    let first = outcomes.next()?;
    outcomes.all(|outcome| outcome == first).then_some(first)
}

fn limits(scalar: Scalar) -> [i128; 2] {
    let Range { bits, may_be_negative } = Range::of_type(scalar);
    if may_be_negative { [-(1 << (bits - 1)), (1 << (bits - 1)) - 1] } else { [0, (1 << bits) - 1] }
}

pub(super) fn by_default(
    body: &Body,
    id: ExprId,
    comparison: Comparison,
    operands: [ExprId; 2],
) -> Option<Lint> {
    let [left, right] = operands;
    let lint = match body[left].ty.shape() {
        Some((element, _)) if element.is_float() => inexact_equality(body, id, comparison, operands),
        Some(_) => match Test::new(body, comparison, operands) {
            Some(test) => out_of_range(body, id, test),
            None => with_itself(body, id, comparison, operands),
        },
        None => of_pointers(body, id, comparison, operands),
    };
    let lint =
        if body.is_cpp { lint.or_else(|| scope::mixed_cpp_enums(body, id, [left, right])) } else { lint }?;
    let is_written =
        matches!(body.spelling(id), sym::LT | sym::GT | sym::LE | sym::GE | sym::EQ_EQ | sym::NE);
    (is_written && !body.is_instance() && body.is_live(id)).then_some(lint)
}

fn with_itself(body: &Body, id: ExprId, comparison: Comparison, [left, right]: [ExprId; 2]) -> Option<Lint> {
    if !body.are_same_place(left, right) || body[body.stripped(left)].ty.is_volatile() {
        return None;
    }
    let lint = Lint::at(body[id].at, warnings::self_comparison(holds(comparison, 0, 0)));
    Some(lint.provided(Proviso::OutsideMacros([body[left].at, body[right].at].into())))
}

/// `c == 256` for a `uchar`, and `flag > 1`.
fn out_of_range(body: &Body, id: ExprId, test: Test) -> Option<Lint> {
    // Only a value that has been widened, or a test, has fewer values than the constant's type.
    if !matches!(
        body[test.tested].kind,
        ExprKind::Convert(_) | ExprKind::Compare(..) | ExprKind::Logical(..) | ExprKind::Not(_)
    ) {
        return None;
    }
    let (tested, common) = (body.stripped(test.tested), body[test.constant].ty.as_scalar()?);
    let is_truth = !body.is_constant(tested) && body.is_truth(tested);
    let own = if is_truth { Scalar::Bool } else { body[tested].ty.as_scalar()? };
    let [least, most] = limits(own);
    let converted = |value: i128| common.value_of(common.wrap(value));
    // In an unsigned type the negative values lie at the top.
    let is_possible = (least..=most).contains(&own.value_of(own.wrap(test.value)))
        && converted(own.value_of(own.wrap(test.value))) == test.value;
    if is_possible && !is_truth {
        return None;
    }
    let outcome =
        agreed([least, least.max(-1), 0, most].into_iter().map(|value| test.outcome(converted(value))))?;
    if !matches!(
        body[body.unfolded(test.constant)].kind,
        ExprKind::Constant(_) | ExprKind::Negate(_) | ExprKind::Binary(..)
    ) {
        return None;
    }
    let (at, constant) = (body[id].at, body[test.constant].at);
    match is_possible {
        false => {
            Some(Lint::at(at, warnings::out_of_range_comparison(Type::scalar(own), test.value, outcome)))
        }
        true => body.literal(test.constant).map(|_| {
            Lint::at(at, warnings::truth_comparison(outcome))
                .provided(Proviso::OutsideMacros([constant].into()))
        }),
    }
}

/// `x == 0.1` for a `float`.
fn inexact_equality(
    body: &Body,
    id: ExprId,
    comparison: Comparison,
    [left, right]: [ExprId; 2],
) -> Option<Lint> {
    let (literal, other) = if body.is_constant(left) { (left, right) } else { (right, left) };
    let (ExprKind::Constant(bits), ExprKind::Convert(narrow)) = (body[literal].kind, body[other].kind) else {
        return None;
    };
    let (wide, scalar) = (body[literal].ty.as_scalar()?, body[narrow].ty.as_scalar()?);
    let is_mistake = is_equality(comparison)
        && scalar.is_float()
        && body.is_spelled_as(literal, TokenKind::Number)
        && !fold::are_equal((wide, bits), (scalar, fold::convert(wide, scalar, bits)));
    is_mistake.then(|| {
        Lint::at(
            body[id].at,
            warnings::inexact_equality(Type::scalar(scalar), comparison == Comparison::NotEqual),
        )
    })
}

fn of_pointers(body: &Body, id: ExprId, comparison: Comparison, [left, right]: [ExprId; 2]) -> Option<Lint> {
    let at = body[id].at;
    if let Some((null, other)) =
        [(left, right), (right, left)].into_iter().find(|&(null, _)| body.is_constant(null))
    {
        if body.is_spelled_as(null, TokenKind::Character) {
            return Some(
                Lint::at(at, warnings::pointer_and_character()).help("use `*` to compare what it points to"),
            );
        }
        let message = match pointers::sure_address(body, other).filter(|_| is_equality(comparison))? {
            Address::Object => warnings::address_compared(),
            Address::Referent => warnings::referent_compared(),
        };
        return Some(Lint::at(body[other].at, message).outside_macros());
    }
    if body.is_string(left) || body.is_string(right) {
        return Some(Lint::at(at, warnings::string_compared()));
    }
    let array = |operand| match body[body.stripped(operand)].kind {
        ExprKind::Decay(array) => Some(array),
        _ => None,
    };
    let is_variable =
        |id: ExprId| matches!(body[id].kind, ExprKind::Local(_) | ExprKind::Static(_) | ExprKind::Global(_));
    match array(left).zip(array(right)) {
        Some(_) if body.is_cpp => Some(Lint::at(at, warnings::arrays_compared())),
        Some((a, b))
            if is_variable(a)
                && is_variable(b)
                && body[a].kind != body[b].kind
                && is_equality(comparison) =>
        {
            Some(Lint::at(at, warnings::distinct_arrays(comparison == Comparison::NotEqual)).outside_macros())
        }
        _ => with_itself(body, id, comparison, [left, right]),
    }
}

/// `(a & 4) == 3`.
pub(super) fn masked(body: &Body, id: ExprId, comparison: Comparison, operands: [ExprId; 2]) -> Option<Lint> {
    let test = Test::new(body, comparison, operands).filter(|test| is_equality(test.comparison))?;
    let ExprKind::Binary(op, left, right) = body[test.tested].kind else { return None };
    let (mask, bits) = [right, left].into_iter().find_map(|side| Some((side, body.literal(side)?)))?;
    let wanted = body.literal(test.constant)?;
    let is_impossible = match op {
        BinaryOp::And => bits & wanted != wanted,
        BinaryOp::Or => bits | wanted != wanted,
        _ => false,
    };
    let tokens = [id, mask, test.constant].map(|id| body[id].at);
    (is_impossible && !body.is_instance()).then(|| {
        Lint::at(body[id].at, warnings::bitwise_tautology(comparison == Comparison::NotEqual))
            .provided(Proviso::OutsideMacros(tokens.into()))
    })
}

/// `a > 5 && a < 3`, and `a || !a`.
pub(super) fn joined_tests(body: &Body, id: ExprId, op: LogicalOp, operands: [ExprId; 2]) -> Option<Lint> {
    let (at, [left, right]) = (body[id].at, operands.map(|operand| body.stripped(operand)));
    if body.is_instance() || body[id].ty.is_vector() {
        return None;
    }
    let negates = |not: ExprId, other| matches!(body[not].kind, ExprKind::Not(inner) if body.are_same_place(body.stripped(inner), other));
    if negates(left, right) || negates(right, left) {
        return Some(Lint::at(at, warnings::negated_test(op == LogicalOp::Or)).outside_macros());
    }
    let test = |id: ExprId| match body[id].kind {
        ExprKind::Compare(comparison, left, right) => {
            Test::new(body, comparison, [left, right]).filter(|test| body.literal(test.constant).is_some())
        }
        _ => None,
    };
    let (first, second) =
        test(left).zip(test(right)).filter(|(a, b)| body.are_same_place(a.tested, b.tested))?;
    let [least, most] = limits(body[first.constant].ty.as_scalar()?);
    let near = [first.value, second.value].into_iter().flat_map(|value| [value - 1, value, value + 1]);
    let cases = near.filter(|value| (least..=most).contains(value));
    // A test that has one outcome by itself is another matter.
    if [first, second].iter().any(|test| agreed(cases.clone().map(|value| test.outcome(value))).is_some()) {
        return None;
    }
    let outcome = agreed(cases.map(|value| match op {
        LogicalOp::And => first.outcome(value) && second.outcome(value),
        LogicalOp::Or => first.outcome(value) || second.outcome(value),
    }))?;
    let tokens = [id, first.constant, second.constant].map(|id| body[id].at);
    Some(Lint::at(at, warnings::overlapping_tests(outcome)).provided(Proviso::OutsideMacros(tokens.into())))
}

pub(super) fn mixed_signs(
    body: &Body,
    id: ExprId,
    comparison: Comparison,
    [left, right]: [ExprId; 2],
) -> Option<Lint> {
    let common = body[left].ty.as_scalar().filter(|scalar| matches!(scalar, Scalar::UInt | Scalar::ULong))?;
    if body.is_constant(left) && body.is_constant(right) {
        return None;
    }
    let [left, right] = [left, right].map(|operand| super::conversions::source(body, operand));
    let is_signed = |id: ExprId| body[id].ty.as_scalar().is_some_and(Scalar::is_signed_integer);
    let (signed, unsigned) =
        [(left, right), (right, left)].into_iter().find(|&(signed, _)| is_signed(signed))?;
    // A narrow unsigned value equals no negative one, even after the conversion.
    let is_safe = !Range::of(body, signed)?.may_be_negative
        || (is_equality(comparison) && Range::of(body, unsigned)?.bits < common.bits());
    (!is_safe && body.is_live(id))
        .then(|| Lint::at(body[id].at, warnings::mixed_signs(body.type_of(signed), Type::scalar(common))))
}
