//! Conditions, bodies and loops that do something else than they seem to.

use smallvec::SmallVec;

use super::Lint;
use super::body::{Body, DEPTH, REACH};
use super::proviso::Proviso;
use super::walk::{self, Event, Jump};
use crate::diagnostic::warnings;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{Comparison, ExprId, ExprKind, LocalId, Stmt, StmtId, StmtKind, is_immutable};

/// `if (a = b)` and `if ((a == b))`. `keyword` is the statement's.
#[inline]
pub(super) fn condition(body: &Body, keyword: TokenIndex, condition: ExprId) -> Option<Lint> {
    let (at, operator) = (body[condition].at, body.spelling(condition));
    if !matches!(operator, sym::EQ | sym::PIPE_EQ)
        && (operator != sym::EQ_EQ || body.symbol(keyword, 2) != sym::L_PAREN)
    {
        return None;
    }
    let open = enclosing_parenthesis(body, at)?;
    let is_bare = matches!(body.symbol(open, -1), sym::IF | sym::WHILE | sym::FOR);
    match body[body.stripped(condition)].kind {
        ExprKind::Assign(..) | ExprKind::Update { .. } if is_bare => {
            let lint = Lint::at(at, warnings::assignment_as_condition());
            let lint = lint.replacement(if operator == sym::EQ { "==" } else { "!=" }, "to compare");
            Some(lint.help("put parentheses around the assignment if it is meant"))
        }
        ExprKind::Compare(Comparison::Equal, left, _) if open.0 == keyword.0 + 2 && !body.is_instance() => {
            let place = body[body.stripped(left)];
            let is_assignable = place.ty.space().is_some() && !is_immutable(place.ty) && !place.ty.is_array();
            let proviso = Proviso::OutsideMacros([open].into());
            is_assignable.then(|| {
                Lint::at(at, warnings::parenthesized_equality())
                    .help("remove them, or write `=`")
                    .provided(proviso)
            })
        }
        _ => None,
    }
}

pub(super) fn enclosing_parenthesis(body: &Body, at: TokenIndex) -> Option<TokenIndex> {
    let mut depth = 0;
    (0..at.0).rev().take(REACH).map(TokenIndex).find(|&position| {
        let symbol = body.symbol(position, 0);
        depth += i32::from(symbol == sym::R_PAREN) - i32::from(symbol == sym::L_PAREN);
        depth < 0
    })
}

/// A loop is often meant to have no body, so it is reported only if what follows looks like one.
#[inline]
pub(super) fn empty_body(body: &Body, keyword: TokenIndex, inner: StmtId) -> Option<Lint> {
    let at = body[inner].at;
    if body.symbol(at, 0) != sym::SEMICOLON || body.symbol(at, -1) != sym::R_PAREN {
        return None;
    }
    let proviso = match (body.symbol(keyword, 0), body.symbol(at, 1)) {
        (sym::IF | sym::SWITCH, _) | (sym::FOR | sym::WHILE, sym::L_BRACE) => Proviso::Adjacent,
        (sym::FOR | sym::WHILE, next) if next != sym::R_BRACE => Proviso::AdjacentAndIndented(keyword),
        _ => return None,
    };
    let lint = Lint::at(at, warnings::empty_body(body.symbol(keyword, 0)));
    Some(lint.help("remove it, or write `{}` if nothing is to be done").provided(proviso))
}

/// `then` is the body of an `if` that has no `else`.
#[inline]
pub(super) fn dangling_else(body: &Body, mut then: StmtId) -> Option<Lint> {
    // A block of one statement is that statement in the tree, so braces show only in the tokens.
    while body.symbol(body[then].at, -1) == sym::R_PAREN {
        then = match body[then].kind {
            StmtKind::If { otherwise, .. } => {
                let start = body[otherwise?].at.0;
                let keyword = (0..start)
                    .rev()
                    .take(REACH)
                    .map(TokenIndex)
                    .find(|&at| body.symbol(at, 0) == sym::ELSE)?;
                return Some(
                    Lint::at(keyword, warnings::dangling_else()).help("add braces to show what is meant"),
                );
            }
            StmtKind::Loop { body: inner, .. } => inner,
            StmtKind::Block(list) if body.symbol(body[then].at, 0) == sym::FOR => *body[list].last()?,
            _ => return None,
        };
    }
    None
}

pub(super) fn switch_on_truth(body: &Body, keyword: TokenIndex, value: ExprId) -> Option<Lint> {
    (!body.is_constant(value) && body.is_truth(value) && !body.is_instance())
        .then(|| Lint::at(keyword, warnings::switch_on_truth()))
}

pub(super) fn empty_init_statement(body: &Body, at: TokenIndex) -> Option<Lint> {
    let is_empty = body.symbol(at, 0) == sym::SEMICOLON
        && body.symbol(at, -1) == sym::L_PAREN
        && matches!(body.symbol(at, -2), sym::IF | sym::SWITCH);
    is_empty.then(|| Lint::at(at, warnings::empty_init_statement()).provided(Proviso::Adjacent))
}

/// A `for` whose condition reads only variables that nothing in it changes, and that has no other way out.
pub(super) fn stuck_loop(body: &Body, statement: &Stmt) -> Option<Lint> {
    let StmtKind::Loop { condition: Some(condition), step, body: inner, .. } = statement.kind else {
        return None;
    };
    let mut variables = SmallVec::new();
    read_variables(body, condition, DEPTH, &mut variables)
        .filter(|()| body.symbol(statement.at, 0) == sym::FOR)?;
    let may_end = |event| match event {
        Event::Jump(jump) => jump != Jump::Continue,
        Event::Evaluate(id, _) => changed_variable(body, id).is_some_and(|local| variables.contains(&local)),
        _ => false,
    };
    let is_stuck = !variables.is_empty()
        && !step.is_some_and(|step| walk::any_in_expression(body, step, may_end))
        && !walk::any_in_statement(body, inner, may_end)
        // The walk passes over code that a constant cuts off.
        && !variables.iter().any(|&local| body[local].name.is_none_or(|name| is_changed_nearby(body, name, statement.at)));
    is_stuck.then(|| Lint::at(body[condition].at, warnings::unchanging_condition()))
}

/// Whether the rest of a loop's head, or its braces, seem to change a variable.
fn is_changed_nearby(body: &Body, name: Symbol, keyword: TokenIndex) -> bool {
    let braces = body.closing(TokenIndex(keyword.0 + 1)).map(|head_end| TokenIndex(head_end.0 + 1));
    let Some(open) = braces.filter(|&open| body.symbol(open, 0) == sym::L_BRACE) else { return false };
    let Some(close) = body.closing(open) else { return true };
    let changes = |symbol: Symbol| {
        matches!(symbol, sym::PLUS_PLUS | sym::MINUS_MINUS | sym::EQ | sym::PLUS_EQ | sym::MINUS_EQ)
    };
    (open.0..close.0).map(TokenIndex).any(|at| body.symbol(at, 0) == name && changes(body.symbol(at, 1)))
}

/// `None` if the value depends on anything but these variables.
fn read_variables(body: &Body, id: ExprId, depth: u32, variables: &mut SmallVec<[LocalId; 4]>) -> Option<()> {
    use ExprKind::*;
    match body[id].kind {
        Local(local) if !body[local].address_taken && !body[local].ty.is_volatile() => variables.push(local),
        Constant(_) | Convert(_) | Negate(_) | Not(_) | Binary(..) | Compare(..) | Logical(..) => {
            for operand in walk::operands(body, id) {
                read_variables(body, operand, depth.checked_sub(1)?, variables)?;
            }
        }
        _ => return None,
    }
    Some(())
}

fn changed_variable(body: &Body, id: ExprId) -> Option<LocalId> {
    let (ExprKind::Assign(place, _) | ExprKind::Update { place, .. }) = body[id].kind else { return None };
    if let ExprKind::Local(local) = body[place].kind { Some(local) } else { None }
}

/// `for (…; i++) { …; i++; }`.
pub(super) fn stepped_twice(body: &Body, statement: &Stmt) -> Option<Lint> {
    let StmtKind::Loop { step: Some(step), body: inner, .. } = statement.kind else { return None };
    let StmtKind::Block(list) = body[inner].kind else { return None };
    let StmtKind::Expr(last) = body[*body[list].last()?].kind else { return None };
    let [step, last] = [step, last].map(|id| body.stripped(id));
    let is_same_step = matches!(body.spelling(step), sym::PLUS_PLUS | sym::MINUS_MINUS)
        && body.spelling(step) == body.spelling(last);
    let local = changed_variable(body, step)
        .filter(|&local| is_same_step && changed_variable(body, last) == Some(local))?;
    let continues = walk::any_in_statement(body, inner, |event| matches!(event, Event::Jump(Jump::Continue)));
    (!continues).then_some(Lint::at(body[last].at, warnings::stepped_twice(body[local].name?)))
}

/// The `({` and `})` of the statement expression whose brace is at a token, if there is one.
pub(super) fn split_brackets(body: &Body, brace: TokenIndex) -> Vec<Lint> {
    if (body.symbol(brace, -1), body.symbol(brace, 0)) != (sym::L_PAREN, sym::L_BRACE) {
        return Vec::new();
    }
    let mut depth = 0;
    let length = body.tokens[brace.0 as usize..].iter().position(|token| {
        depth += i32::from(token.symbol() == sym::L_BRACE) - i32::from(token.symbol() == sym::R_BRACE);
        depth == 0
    });
    let Some(end) = length.map(|length| TokenIndex(brace.0 + length as u32)) else { return Vec::new() };
    let split = |(at, token)| Lint::at(at, warnings::split_token(token)).provided(Proviso::SplitFromNext);
    [(TokenIndex(brace.0 - 1), "({"), (end, "})")].into_iter().map(split).collect()
}
