//! A variable that is changed and also used in one expression, with no sequence point between (C99 6.5/2).

use std::cell::LazyCell;

use super::body::{Body, REACH};
use super::{Lint, walk};
use crate::diagnostic::{Note, warnings};
use crate::syntax::{Token, sym};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind};

/// Whether a change of a variable can be part of a larger expression. Most begin their statements.
#[inline(always)]
pub(super) fn may_be_nested(body: &Body, change: &Expr, place: ExprId) -> bool {
    let (start, end) = (change.at.min(body[place].at), change.at.max(body[place].at));
    let is_first = matches!(
        body.symbol(start, -1),
        sym::SEMICOLON | sym::L_BRACE | sym::R_BRACE | sym::R_PAREN | sym::ELSE
    );
    let is_step = matches!(body.symbol(change.at, 0), sym::PLUS_PLUS | sym::MINUS_MINUS);
    !is_first || (is_step && !matches!(body.symbol(end, 1), sym::SEMICOLON | sym::R_PAREN | sym::COMMA))
}

/// `changes` are assignments and updates, each with the variable that it changes.
pub(super) fn unsequenced(body: &Body, changes: &[(ExprId, ExprId)]) -> Vec<Lint> {
    let parents = LazyCell::new(|| {
        let mut parents = vec![None; body.exprs.len()];
        for (id, _) in body.nodes() {
            walk::operands(body, id).for_each(|operand| parents[operand.0 as usize] = Some(id));
        }
        parents
    });
    let lint = |&(change, place): &(ExprId, ExprId)| {
        let ExprKind::Local(local) = body[place].kind else { return None };
        let name = body[local].name.filter(|_| recurs_in_statement(body, place))?;
        let first = place.0.saturating_sub(REACH as u32);
        let near = (first..).map(ExprId).zip(&body.exprs[first as usize..]).take(2 * REACH);
        let mut others = near.filter(|&(id, other)| id != place && other.kind == body[place].kind);
        let (_, other) = others.find(|&(other, _)| conflict(body, &parents, change, other))?;
        let lint = Lint::at(body[change].at, warnings::unsequenced(name))
            .note(Note::At(other.at, "the other use is here"));
        body.is_live(change).then_some((lint, other.at.min(body[place].at)))
    };
    // Two changes find each other.
    let mut found: Vec<_> = changes.iter().filter_map(lint).collect();
    found.dedup_by_key(|(_, first)| *first);
    found.into_iter().map(|(lint, _)| lint).collect()
}

fn recurs_in_statement(body: &Body, name: ExprId) -> bool {
    let Some((before, [own, after @ ..])) = body.tokens.split_at_checked(body[name].at.0 as usize) else {
        return false;
    };
    let is_inside = |token: &&Token| !matches!(token.symbol(), sym::SEMICOLON | sym::L_BRACE | sym::R_BRACE);
    let mut near = before
        .iter()
        .rev()
        .take(REACH)
        .take_while(is_inside)
        .chain(after.iter().take(REACH).take_while(is_inside));
    near.any(|token| token.symbol() == own.symbol())
}

/// Whether nothing orders a change and another use of its variable.
fn conflict(body: &Body, parents: &[Option<ExprId>], change: ExprId, other: ExprId) -> bool {
    use ExprKind::*;
    let is_mention = |id: ExprId| {
        parents[id.0 as usize].is_none_or(|parent| matches!(body[parent].kind, AddressOf(_) | Decay(_)))
    };
    if is_mention(other) {
        return false;
    }
    // A node comes after its operands, so the earlier of two cannot be their common ancestor.
    let (mut own, mut theirs, mut is_complete) = (change, other, false);
    for _ in 0..REACH {
        if own == theirs {
            break;
        }
        let is_own = own.0 < theirs.0;
        let child = if is_own { own } else { theirs };
        let Some(parent) = parents[child.0 as usize] else { return false };
        if is_own {
            is_complete |= match body[parent].kind {
                Call(..) | Builtin(..) => true,
                Comma(first, _) | Logical(_, first, _) | Conditional(first, ..) => first == child,
                _ => false,
            };
        }
        *(if is_own { &mut own } else { &mut theirs }) = parent;
    }
    match body[own].kind {
        _ if own != theirs || own == change => false,
        Comma(..) | Logical(..) | Conditional(..) | Statements(..) | Object(_) | Temporary(..)
        | Finally(..) | Defer(..) => false,
        // C++17 orders these.
        Assign(..)
        | Update { .. }
        | Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, ..)
        | Vector(_)
        | Call(..)
        | Builtin(..)
            if body.is_cpp =>
        {
            false
        }
        Offset(..) if body.is_cpp => body.spelling(own) != sym::L_BRACKET,
        // The store comes after the value, and a sequence point within that has completed the change.
        Assign(place, _) if place == other => !is_complete,
        _ => true,
    }
}
