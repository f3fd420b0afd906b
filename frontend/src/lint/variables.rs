//! Lints on a function's variables: those that are never used, and those that are only set.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::Lint;
use super::body::Body;
use super::spelling::Spellings;
use crate::diagnostic::warnings;
use crate::scope::Checked;
use crate::syntax::{Symbol, Token, TokenIndex, sym};
use crate::tree::{Expr, ExprId, ExprKind, Initializer, StmtKind};
use crate::types::Type;

/// For each local, whether it is a parameter of the function or of a block in it.
pub(super) fn parameters(checked: &Checked) -> Vec<bool> {
    let count = checked.header.ty.as_function().map_or(0, |signature| signature.parameters.len());
    let mut are_parameters: Vec<bool> = (0..checked.tree.locals.len()).map(|local| local < count).collect();
    for local in checked.tree.closures.iter().flat_map(|closure| &closure.parameters) {
        are_parameters[local.0 as usize] = true;
    }
    are_parameters
}

/// Whether an attribute beside a declarator says that its name may go unused.
pub(super) fn is_excused(tokens: &[Token], name: TokenIndex, ends: &[Symbol]) -> bool {
    const REACH: usize = 32;
    let (before, after) = tokens.split_at(name.0 as usize);
    let is_inside = |token: &&Token| !ends.contains(&token.symbol());
    let mut near = before
        .iter()
        .rev()
        .take(REACH)
        .take_while(is_inside)
        .chain(after.iter().skip(1).take(REACH).take_while(is_inside));
    near.any(|token| matches!(token.symbol().text().trim_matches('_'), "unused" | "maybe_unused" | "used"))
}

pub(super) fn unused(body: &Body) -> Vec<Lint> {
    let (checked, tokens) = (body.checked, body.tokens);
    if !checked.header.is_function() {
        return Vec::new();
    }
    let locals = body
        .locals
        .iter()
        .zip(parameters(checked))
        .map(|(local, is_parameter)| (local.name, local.at, is_parameter));
    let variables: Vec<_> =
        locals.chain(body.statics.iter().map(|object| (object.name, object.at, false))).collect();
    let mut usages = vec![Usage::None; variables.len()];
    let used = if body.is_cpp { used_in_cpp(checked, tokens, &variables) } else { used_in_tree(checked) };
    used.into_iter().for_each(|variable| usages[variable] = Usage::Read);
    let unseen = LazyCell::new(|| names_outside_tree(body));
    for variable in unread(body) {
        if !(body.is_cpp && variables[variable].0.is_some_and(|name| unseen.contains(&name))) {
            usages[variable] = Usage::Set;
        }
    }
    let lints = variables.into_iter().zip(usages).filter_map(|((name, at, is_parameter), usage)| {
        let message = match (usage, is_parameter) {
            (Usage::Read, _) => return None,
            (Usage::None, false) => warnings::unused_variable,
            (Usage::None, true) => warnings::unused_parameter,
            (Usage::Set, false) => warnings::unread_variable,
            (Usage::Set, true) => warnings::unread_parameter,
        };
        let (name, separator) = (name?, if is_parameter { sym::COMMA } else { sym::SEMICOLON });
        // A prototype in a block has locals for its parameters, which no statement could use.
        let is_in_prototype = !is_parameter && is_in_parentheses(tokens, at);
        let is_meant = is_in_prototype || is_excused(tokens, at, &[separator, sym::L_BRACE, sym::R_BRACE]);
        (!is_meant).then(|| Lint::at(at, message(name)))
    });
    lints.collect()
}

#[derive(Clone, Copy)]
enum Usage {
    None,
    Set,
    Read,
}

/// The variables that are used, as indices into the locals and then the statics. The arena has the operands of
/// `sizeof` and of folded operations too, which count as uses.
fn used_in_tree(Checked { tree, .. }: &Checked) -> Vec<usize> {
    let variables = tree.exprs.iter().filter_map(|expr| match expr.kind {
        ExprKind::Local(local) => Some(local.0 as usize),
        ExprKind::Static(id) => Some(tree.locals.len() + id.0 as usize),
        _ => None,
    });
    variables.collect()
}

/// The same in C++, where making or destroying an object may be all that it is for.
fn used_in_cpp(
    checked: &Checked,
    tokens: &[Token],
    variables: &[(Option<Symbol>, TokenIndex, bool)],
) -> Vec<usize> {
    let tree = &checked.tree;
    let spellings = Spellings::new(tokens, variables.iter().filter_map(|&(name, ..)| name));
    // One that parentheses declare ends before its block does.
    let in_blocks =
        variables.iter().filter(|&&(name, at, _)| name.is_some() && !is_near_parenthesis(tokens, at));
    let declared: FxHashSet<TokenIndex> = in_blocks.map(|&(_, at, _)| at).collect();
    let is_class = |ty: Type| ty.innermost().as_record().is_some();
    // What is destroyed may also be a temporary that the variable keeps alive.
    let cleanups = tree.stmts.iter().filter(|statement| matches!(statement.kind, StmtKind::Defer(_)));
    let destroyed: FxHashSet<TokenIndex> = cleanups.map(|statement| statement.at).collect();
    let has_effects = |variable: usize, at: TokenIndex| {
        let object = variable.checked_sub(tree.locals.len()).map(|index| &tree.statics[index]);
        destroyed.contains(&at) || object.is_some_and(|object| is_class(object.ty))
    };
    let named = variables.iter().enumerate().filter(|&(variable, &(name, at, is_parameter))| {
        name.is_some_and(|name| {
            !spells(tokens, at, name)
                || spellings.recurs(name, at, &declared)
                || !is_parameter && has_effects(variable, at)
        })
    });
    let constructed = tree.stmts.iter().filter_map(|statement| {
        let StmtKind::Initialize(local, initializer) = statement.kind else { return None };
        let is_computed =
            |part: &Initializer| matches!(*part, Initializer::Value(value) if is_class(tree[value].ty));
        let is_constructed = match &tree[initializer] {
            Initializer::Aggregate(parts) => parts.iter().any(|(_, part)| is_computed(part)),
            whole => is_computed(whole),
        };
        is_constructed.then_some(local.0 as usize)
    });
    named.map(|(variable, _)| variable).chain(constructed).collect()
}

fn spells(tokens: &[Token], at: TokenIndex, name: Symbol) -> bool {
    tokens.get(at.0 as usize).is_some_and(|token| token.symbol() == name)
}

/// Whether a `(` comes between the start of a statement and a name.
fn is_near_parenthesis(tokens: &[Token], name: TokenIndex) -> bool {
    const REACH: usize = 64;
    let before = tokens.iter().take(name.0 as usize).rev().take(REACH).map(|token| token.symbol());
    let mut marks = before.filter(|&symbol| matches!(symbol, sym::L_PAREN | sym::SEMICOLON | sym::L_BRACE));
    marks.next().is_none_or(|mark| mark == sym::L_PAREN) || is_in_parentheses(tokens, name)
}

/// Whether a `)` that it has not opened comes before a declaration ends.
pub(super) fn is_in_parentheses(tokens: &[Token], name: TokenIndex) -> bool {
    const REACH: usize = 64;
    let mut depth = 0;
    let rest = tokens.iter().skip(name.0 as usize).take(REACH).map(|token| token.symbol());
    rest.take_while(|&symbol| symbol != sym::SEMICOLON).any(|symbol| {
        depth += i32::from(symbol == sym::L_PAREN) - i32::from(symbol == sym::R_PAREN);
        depth < 0
    })
}

/// The variables whose every use is as the left of an assignment or a step that stands by itself.
fn unread(body: &Body) -> Vec<usize> {
    let variable = |id: ExprId| match body[id].kind {
        ExprKind::Local(local) if body[id].at != body[local].at => Some(local.0 as usize),
        ExprKind::Static(object) if body[id].at != body[object].at => {
            Some(body.locals.len() + object.0 as usize)
        }
        _ => None,
    };
    let dropped = body.stmts.iter().filter_map(|statement| match statement.kind {
        StmtKind::Expr(value) | StmtKind::Loop { step: Some(value), .. } => Some(value),
        _ => None,
    });
    let (mut dropped, mut targets) = (Vec::from_iter(dropped), vec![false; body.exprs.len()]);
    while let Some(id) = dropped.pop() {
        match body[id].kind {
            ExprKind::Assign(place, _) | ExprKind::Update { place, .. } => {
                let ty = body[place].ty;
                targets[place.0 as usize] = !ty.is_volatile() && ty.as_class().is_none();
            }
            // As in clang, `i++, j++` uses `j`.
            ExprKind::Comma(inner, _) | ExprKind::FullExpression(inner) => dropped.push(inner),
            _ => {}
        }
    }
    let count = body.locals.len() + body.statics.len();
    let (mut is_set, mut is_read) = (vec![false; count], vec![false; count]);
    for ((id, _), is_target) in body.nodes().zip(targets) {
        if let Some(variable) = variable(id) {
            *(if is_target { &mut is_set[variable] } else { &mut is_read[variable] }) = true;
        }
    }
    (0..count).filter(|&variable| is_set[variable] && !is_read[variable]).collect()
}

/// The names that are written where the tree has no variable: in C++, in a lambda or a discarded statement, say.
fn names_outside_tree(body: &Body) -> FxHashSet<Symbol> {
    let is_variable = |expr: &&Expr| matches!(expr.kind, ExprKind::Local(_) | ExprKind::Static(_));
    let in_tree: FxHashSet<TokenIndex> = body.exprs.iter().filter(is_variable).map(|expr| expr.at).collect();
    let positions =
        (body.checked.header.body.map_or(0, |start| start.0)..body.tokens.len() as u32).map(TokenIndex);
    positions.filter(|at| !in_tree.contains(at)).map(|at| body.symbol(at, 0)).collect()
}
