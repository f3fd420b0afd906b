//! Lints on a function's variables: those that are never used, and those that are read before they are set.

use rustc_hash::FxHashSet;

use super::spelling::Spellings;
use super::walk::{Access, Event, walk};
use crate::diagnostic::{Diagnostic, Note, warnings};
use crate::dialect::Language;
use crate::scope::Checked;
use crate::syntax::{Symbol, Token, TokenIndex, sym};
use crate::tree::{ExprKind, Initializer, StmtKind};
use crate::types::Type;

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
    near.any(|token| matches!(token.symbol().text().trim_matches('_'), "unused" | "maybe_unused" | "used"))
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
    let used = if checked.dialect.language == Language::Cpp {
        used_in_cpp(checked, tokens, &unused)
    } else {
        used_in_tree(checked)
    };
    used.into_iter().for_each(|variable| unused[variable].0 = None);
    let warnings = unused.into_iter().filter_map(|(name, at, is_parameter)| {
        let separator = if is_parameter { sym::COMMA } else { sym::SEMICOLON };
        // A prototype in a block has locals for its parameters, which no statement could use.
        let is_in_prototype = !is_parameter && is_in_parentheses(tokens, at);
        let name = name.filter(|_| {
            !is_in_prototype && !is_excused(tokens, at, &[separator, sym::L_BRACE, sym::R_BRACE])
        })?;
        let message =
            if is_parameter { warnings::unused_parameter(name) } else { warnings::unused_variable(name) };
        Some(Diagnostic::new(at, message))
    });
    warnings.collect()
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
pub(super) fn uninitialized(checked: &Checked, tokens: &[Token]) -> Vec<Diagnostic> {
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
        // `[=]` copies whatever a lambda might mean by its names.
        if spells(tokens, at, sym::L_BRACKET) {
            return None;
        }
        let mut warning = Diagnostic::new(at, warnings::uninitialized_read(local.name?));
        warning.note(Note::At(local.at, "it is declared here, with no initializer"));
        Some(warning)
    });
    warnings.collect()
}
