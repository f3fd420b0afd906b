//! Lints on a function's variables: those that are never used, and those that are read before they are set.

use super::walk::{Access, Event, walk};
use crate::diagnostic::{Diagnostic, Note, Warning};
use crate::syntax::{Symbol, Token, TokenIndex, sym};
use crate::tree::{Checked, ExprKind, StmtKind};

/// For each local, whether it is a parameter of the function or of a block in it.
fn parameters(checked: &Checked) -> Vec<bool> {
    let count = checked.header.signature().parameters.len();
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
    near.any(|token| matches!(token.symbol().as_str().trim_matches('_'), "unused" | "maybe_unused" | "used"))
}

pub(super) fn unused(checked: &Checked, tokens: &[Token]) -> Vec<Diagnostic> {
    let tree = &checked.tree;
    let locals = tree
        .locals
        .iter()
        .zip(parameters(checked))
        .map(|(local, is_parameter)| (local.name, local.at, is_parameter));
    let mut unused: Vec<_> =
        locals.chain(tree.statics.iter().map(|object| (object.name, object.at, false))).collect();
    // The arena has the operands of `sizeof` and of folded operations too, which count as uses.
    for expr in &tree.exprs {
        match expr.kind {
            ExprKind::Local(local) => unused[local.0 as usize].0 = None,
            ExprKind::Static(id) => unused[tree.locals.len() + id.0 as usize].0 = None,
            _ => {}
        }
    }
    let warnings = unused.into_iter().filter_map(|(name, at, is_parameter)| {
        let (warning, noun, separator) = match is_parameter {
            true => (Warning::UnusedParameter, "parameter", sym::COMMA),
            false => (Warning::UnusedVariable, "variable", sym::SEMICOLON),
        };
        // A prototype in a block has locals for its parameters, which no statement could use.
        let is_in_prototype = !is_parameter && is_in_parentheses(tokens, at);
        let name = name.filter(|_| {
            !is_in_prototype && !is_excused(tokens, at, &[separator, sym::L_BRACE, sym::R_BRACE])
        })?;
        Some(Diagnostic::warning(warning, at, format!("the {noun} `{name}` is never used")))
    });
    warnings.collect()
}

/// Whether a `)` that it has not opened comes before a declaration ends.
fn is_in_parentheses(tokens: &[Token], name: TokenIndex) -> bool {
    const REACH: usize = 64;
    let mut depth = 0;
    let rest = tokens[name.0 as usize..].iter().take(REACH).map(|token| token.symbol());
    rest.take_while(|&symbol| symbol != sym::SEMICOLON).any(|symbol| {
        depth += i32::from(symbol == sym::L_PAREN) - i32::from(symbol == sym::R_PAREN);
        depth < 0
    })
}

#[derive(Clone, Copy)]
enum State {
    Unset,
    /// With the number of the outermost loop around the read, in which a later write may still come first.
    ReadUnset(TokenIndex, Option<u32>),
    MayBeSet,
}

/// Reports a read only if no write can come before it.
pub(super) fn uninitialized(checked: &Checked, _: &[Token]) -> Vec<Diagnostic> {
    let tree = &checked.tree;
    if tree.stmts.iter().any(|statement| matches!(statement.kind, StmtKind::Goto(_))) {
        return Vec::new();
    }
    let initial = tree.locals.iter().zip(parameters(checked)).map(|(local, is_parameter)| {
        if is_parameter || local.address_taken || local.ty.is_aggregate() {
            State::MayBeSet
        } else {
            State::Unset
        }
    });
    let mut states: Vec<State> = initial.collect();
    let (mut depth, mut loops) = (0, 0);
    walk(checked, |event| {
        let current_loop = (depth > 0).then_some(loops);
        let (local, read) = match event {
            Event::LoopBegins => return (loops, depth) = (loops + u32::from(depth == 0), depth + 1),
            Event::LoopEnds => return depth -= 1,
            Event::Initialize(local) => (local, None),
            Event::Evaluate(id, access)
                if access != Access::Mention
                    && let ExprKind::Local(local) = tree[id].kind =>
            {
                (local, (access == Access::Read).then_some(tree[id].at))
            }
            _ => return,
        };
        let state = &mut states[local.0 as usize];
        *state = match (*state, read) {
            (State::Unset, Some(at)) => State::ReadUnset(at, current_loop),
            (State::ReadUnset(_, around), _)
                if read.is_some() || around.is_none() || around != current_loop =>
            {
                *state
            }
            _ => State::MayBeSet,
        };
    });
    let warnings = tree.locals.iter().zip(states).filter_map(|(local, state)| {
        let State::ReadUnset(at, _) = state else { return None };
        let mut warning = Diagnostic::warning(
            Warning::Uninitialized,
            at,
            format!("`{}` is read before it is set", local.name?),
        );
        warning.note(Note::At(local.at, "it is declared here, with no initializer"));
        Some(warning)
    });
    warnings.collect()
}
