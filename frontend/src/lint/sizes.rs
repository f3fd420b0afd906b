//! `sizeof`s that measure something else than was meant.

use super::Lint;
use super::body::Body;
use crate::diagnostic::warnings;
use crate::syntax::{TokenIndex, sym};
use crate::tree::{ExprId, ExprKind};
use crate::types::Type;

/// The expression that a `sizeof` measures. Its nodes come just before the size, and its tokens just after the keyword.
fn measured(body: &Body, size: ExprId) -> Option<ExprId> {
    let operand = ExprId(size.0.checked_sub(1).filter(|_| body.spelling(size) == sym::SIZEOF)?);
    let (keyword, at) = (body[size].at, body[operand].at);
    // A type may hold expressions too, but those are constants.
    (at > keyword && !body.is_constant(operand) && body.symbol(keyword, 2) != sym::TYPEOF).then_some(operand)
}

#[inline(always)]
pub(super) fn odd_operand(body: &Body, size: ExprId) -> Option<Lint> {
    let operand = measured(body, size)?;
    let (at, ty) = (body[operand].at, body.type_of(operand));
    let message = match body[operand].kind {
        ExprKind::Local(local) if ty.is_pointer() && body.symbol(body[local].at, 1) == sym::L_BRACKET => {
            warnings::size_of_parameter(body[local].name?, ty)
        }
        ExprKind::Offset(_, base, _) if matches!(body[body.stripped(base)].kind, ExprKind::Decay(_)) => {
            warnings::size_of_decayed(ty)
        }
        ExprKind::Assign(..) | ExprKind::Update { .. } if !body.is_instance() => {
            return Some(Lint::at(at, warnings::unevaluated_effect()).outside_macros());
        }
        _ => return None,
    };
    Some(Lint::at(at, message))
}

/// `sizeof a / sizeof b`, where that is not a number of elements. Parentheses around the divisor say that it is meant.
pub(super) fn quotient(body: &Body, id: ExprId, [left, right]: [ExprId; 2]) -> Option<Lint> {
    let at = body[id].at;
    if body.spelling(right) != sym::SIZEOF || body[right].at != TokenIndex(at.0 + 1) || body.is_instance() {
        return None;
    }
    let (whole, divisor) = (body.type_of(measured(body, left)?), body.integer(right)?);
    let size = |ty: Type| body.checked.layout(ty).map(|layout| i128::from(layout.size));
    let message = match (whole.pointee(), whole.as_array()) {
        (Some(pointee), _) if size(pointee)? == divisor && !pointee.is_pointer() => {
            warnings::pointer_size_divided()
        }
        (_, Some((element, _))) if !element.is_array() && ![1, divisor].contains(&size(element)?) => {
            warnings::array_size_divided(element.bare())
        }
        _ => return None,
    };
    Some(Lint::at(at, message))
}
