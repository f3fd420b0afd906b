//! Labels, typedefs and captures that are never used, and variables that hide others.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lint;
use super::body::{Body, REACH, bracket_step};
use super::spelling::Spellings;
use super::variables::{is_excused, is_in_parentheses, parameters};
use crate::diagnostic::{Note, warnings};
use crate::syntax::{Symbol, TokenIndex, TokenKind, sym};
use crate::tree::StmtKind;

pub(super) fn unused_labels(body: &Body) -> Vec<Lint> {
    let target = |kind| if let StmtKind::Goto(label) = kind { Some(label) } else { None };
    let targets: FxHashSet<_> = body.stmts.iter().filter_map(|statement| target(statement.kind)).collect();
    let unused = body.stmts.iter().filter(|statement| {
        matches!(statement.kind, StmtKind::Label(label) if !targets.contains(&label))
            && body.symbol(statement.at, 0) != sym::DEFAULT
            && body.symbol(statement.at, 1) == sym::COLON
            && !matches!(body.symbol(statement.at, 2), sym::__ATTRIBUTE | sym::__ATTRIBUTE__)
    });
    unused.map(|label| Lint::at(label.at, warnings::unused_label(body.symbol(label.at, 0)))).collect()
}

/// The tree has no trace of a typedef, so this goes by the tokens.
pub(super) fn unused_typedefs(body: &Body) -> Vec<Lint> {
    let declared: Vec<TokenIndex> = body.positions().filter_map(|at| typedef_name(body, at)).collect();
    if declared.is_empty() {
        return Vec::new();
    }
    let spellings = Spellings::new(body.tokens, declared.iter().map(|&at| body.symbol(at, 0)));
    // A local class's own typedef is named from outside it.
    let qualified = body.positions().filter(|&at| body.symbol(at, -1) == sym::COLON_COLON);
    let qualified: FxHashSet<Symbol> = qualified.map(|at| body.symbol(at, 0)).collect();
    let others = declared.iter().copied().collect();
    let unused = declared.into_iter().map(|at| (at, body.symbol(at, 0))).filter(|&(at, name)| {
        !spellings.recurs(name, at, &others)
            && !qualified.contains(&name)
            && !is_excused(body.tokens, at, &[sym::SEMICOLON, sym::L_BRACE, sym::R_BRACE])
    });
    unused.map(|(at, name)| Lint::at(at, warnings::unused_typedef(name))).collect()
}

/// The first name that is declared by the `typedef` or `using` at a position, unless it is in parentheses.
fn typedef_name(body: &Body, keyword: TokenIndex) -> Option<TokenIndex> {
    match body.symbol(keyword, 0) {
        sym::TYPEDEF => {}
        sym::USING if body.is_cpp && body.symbol(keyword, 2) == sym::EQ => {
            return Some(TokenIndex(keyword.0 + 1));
        }
        _ => return None,
    }
    let mut depth = 0;
    let end = (keyword.0 + 2..).take(REACH).map(TokenIndex).find(|&at| {
        let symbol = body.symbol(at, 0);
        let ends_name =
            matches!(symbol, sym::SEMICOLON | sym::L_BRACKET) || (symbol == sym::COMMA && !body.is_cpp);
        let is_end = depth == 0 && ends_name;
        depth += bracket_step(symbol);
        is_end
    })?;
    let name = TokenIndex(end.0 - 1);
    let is_name = body.token(name, 0).kind() == TokenKind::Identifier;
    (is_name && !body.checked.dialect.keywords().contains(body.symbol(name, 0))).then_some(name)
}

/// A capture of a number or a pointer by its name, which the lambda never has again.
pub(super) fn unused_captures(body: &Body) -> Vec<Lint> {
    let mut found = Vec::new();
    if !body.is_cpp || body.is_instance() {
        return found;
    }
    let classes = body.locals.iter().filter(|local| local.ty.innermost().as_record().is_some());
    let classes: FxHashSet<_> = classes.filter_map(|local| local.name).collect();
    for open in body.positions().filter(|&at| body.symbol(at, 0) == sym::L_BRACKET) {
        let Some((close, end)) = lambda_at(body, open) else { continue };
        let rest = &body.tokens[close.0 as usize..end.0 as usize];
        for at in (open.0 + 1..close.0).take(REACH).map(TokenIndex) {
            let name = body.symbol(at, 0);
            let start = if body.symbol(at, -1) == sym::AMP { -2 } else { -1 };
            let is_whole_capture = body.token(at, 0).kind() == TokenKind::Identifier
                && matches!(body.symbol(at, start), sym::L_BRACKET | sym::COMMA)
                && matches!(body.symbol(at, 1), sym::COMMA | sym::R_BRACKET)
                && body.nesting_between(open, at) == Some(0);
            if is_whole_capture
                && name != sym::THIS
                && !classes.contains(&name)
                && rest.iter().all(|token| token.symbol() != name)
            {
                found.push(Lint::at(at, warnings::unused_capture(name)));
            }
        }
    }
    found
}

/// The `]` and the last `}` of the lambda that a `[` begins, if it begins one.
fn lambda_at(body: &Body, open: TokenIndex) -> Option<(TokenIndex, TokenIndex)> {
    matches!(
        body.symbol(open, -1),
        sym::EQ | sym::L_PAREN | sym::COMMA | sym::RETURN | sym::SEMICOLON | sym::L_BRACE
    )
    .then_some(())?;
    let close =
        body.closing(open).filter(|&close| matches!(body.symbol(close, 1), sym::L_PAREN | sym::L_BRACE))?;
    let brace = (close.0..).take(REACH).map(TokenIndex).find(|&at| body.symbol(at, 0) == sym::L_BRACE)?;
    Some((close, body.closing(brace)?))
}

/// The variables of a function, with their places. A prototype's parameters are none.
pub(super) fn variables<'a>(body: &'a Body) -> impl Iterator<Item = (TokenIndex, Symbol)> + 'a {
    let locals = body.locals.iter().zip(parameters(body.checked));
    let locals =
        locals.filter(|(local, is_parameter)| *is_parameter || !is_in_parentheses(body.tokens, local.at));
    let all = locals
        .map(|(local, _)| (local.at, local.name))
        .chain(body.statics.iter().map(|object| (object.at, object.name)));
    all.filter_map(|(at, name)| Some((at, name?)))
}

/// Those that hide a variable at file scope are found [against the scope](super::against_scope).
pub(super) fn shadows(body: &Body) -> Vec<Lint> {
    if body.written.shadows.is_empty() {
        return Vec::new();
    }
    let variables: FxHashMap<_, _> = variables(body).collect();
    let lint = |&[inner, outer]: &[TokenIndex; 2]| {
        let name = variables.get(&inner).filter(|_| inner != outer && variables.contains_key(&outer))?;
        Some(Lint::at(inner, warnings::shadow(*name)).note(Note::At(outer, "the other is declared here")))
    };
    body.written.shadows.iter().filter_map(lint).collect()
}
