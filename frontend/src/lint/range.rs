//! How many bits an integer expression can need. Like clang's estimate, it takes a sum or a product to need no more than
//! its wider operand, since a warning for each would drown the rest.

use super::body::{Body, DEPTH};
use crate::tree::{BinaryOp, ExprId, ExprKind};
use crate::types::Scalar;

#[derive(Clone, Copy)]
pub(super) struct Range {
    /// With the sign, if there is one.
    pub bits: u32,
    pub may_be_negative: bool,
}

impl Range {
    const TRUTH: Self = Self { bits: 1, may_be_negative: false };

    pub fn of_type(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::TRUTH,
            _ => Self { bits: scalar.bits(), may_be_negative: scalar.is_signed_integer() },
        }
    }

    pub fn of_value(value: i128) -> Self {
        let magnitude = if value < 0 { !value } else { value };
        Self::with(i128::BITS - magnitude.leading_zeros(), value < 0)
    }

    /// `None` for what is no integer.
    pub fn of(body: &Body, id: ExprId) -> Option<Self> {
        estimate(body, id, DEPTH)
    }

    fn with(value_bits: u32, may_be_negative: bool) -> Self {
        Self { bits: value_bits + u32::from(may_be_negative), may_be_negative }
    }

    fn value_bits(self) -> u32 {
        self.bits - u32::from(self.may_be_negative)
    }

    fn join(self, other: Self) -> Self {
        Self::with(self.value_bits().max(other.value_bits()), self.may_be_negative || other.may_be_negative)
    }

    fn masked_by(self, other: Self) -> Self {
        let masks = [self, other].into_iter().filter(|range| !range.may_be_negative);
        masks.min_by_key(|mask| mask.bits).unwrap_or(self.join(other))
    }

    fn shifted_right(self, count: u32) -> Self {
        Self::with(self.value_bits().saturating_sub(count), self.may_be_negative)
    }
}

fn estimate(body: &Body, id: ExprId, depth: u32) -> Option<Range> {
    use BinaryOp::*;
    let whole = Range::of_type(body[id].ty.underlying().as_scalar().filter(|scalar| scalar.is_integer())?);
    let of = |operand| if depth == 0 { None } else { estimate(body, operand, depth - 1) };
    let narrower = || {
        Some(match body[id].kind {
            ExprKind::Constant(_) => Range::of_value(body.integer(id)?),
            ExprKind::Compare(..) | ExprKind::Logical(..) | ExprKind::Not(_) => Range::TRUTH,
            ExprKind::Convert(operand) if !body.is_cast(id) => {
                of(operand).filter(|range| range.bits < whole.bits)?
            }
            ExprKind::Comma(_, value) | ExprKind::Assign(_, value) | ExprKind::FullExpression(value) => {
                of(value)?
            }
            ExprKind::Conditional(_, then, otherwise) => of(then)?.join(of(otherwise)?),
            ExprKind::Member(..) => body
                .bit_range(id)
                .map(|field| Range { bits: field.width.into(), may_be_negative: field.is_signed })?,
            ExprKind::Negate(operand) if whole.may_be_negative => Range::with(of(operand)?.bits, true),
            ExprKind::Complement(operand) if whole.may_be_negative => {
                Range::with(of(operand)?.value_bits(), true)
            }
            ExprKind::Binary(op, left, right) => match (op, body.integer(right)) {
                (ShiftLeft, _) => {
                    body.literal(left).filter(|&one| one == 1).map(|_| Range::with(whole.bits, false))?
                }
                (ShiftRight, count) => {
                    of(left)?.shifted_right(count.and_then(|count| count.try_into().ok()).unwrap_or(0))
                }
                (Divide, Some(divisor @ 1..)) => of(left)?.shifted_right(divisor.ilog2()),
                (Divide, _) => of(left)
                    .zip(of(right))
                    .map(|(a, b)| Range { may_be_negative: a.may_be_negative || b.may_be_negative, ..a })?,
                (Remainder, _) => of(left)
                    .zip(of(right))
                    .map(|(a, b)| Range::with(a.value_bits().min(b.value_bits()), a.may_be_negative))?,
                (And, _) => of(left)?.masked_by(of(right)?),
                _ => of(left)?.join(of(right)?),
            },
            _ => return None,
        })
    };
    let range = narrower().unwrap_or(whole);
    let may_be_negative = range.may_be_negative && whole.may_be_negative;
    Some(Range { bits: range.bits.min(whole.bits).max(may_be_negative.into()), may_be_negative })
}
