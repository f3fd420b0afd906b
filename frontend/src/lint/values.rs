//! Values that are computed and then dropped, and commas that are too many or too few.

use rustc_hash::FxHashSet;
use spirv::OpenclStd100Op;

use super::Lint;
use super::body::{Body, DEPTH, REACH};
use super::proviso::Proviso;
use super::statements::enclosing_parenthesis;
use super::walk::{Event, walk};
use crate::builtins::Overload;
use crate::builtins::lowering::Lowering;
use crate::diagnostic::warnings;
use crate::syntax::{Token, TokenIndex, TokenKind, sym};
use crate::tree::{Comparison, ExprId, ExprKind, StaticId};

/// Whether a builtin does nothing but give a result.
pub(super) fn is_pure(overload: &Overload) -> bool {
    use Lowering::*;
    match overload.lowering {
        Std(op) => {
            op != OpenclStd100Op::printf
                && !overload.parameters.iter().any(|parameter| parameter.is_pointer())
        }
        StdInteger(..) | StdNumber(..) | Test(_) | TopBits(_) | Rotate | Dot | Convert | Variable(_)
        | Dimension(..) => true,
        ReadImage | QueryImage(_) => true,
        _ => false,
    }
}

/// Whether the last thing that an expression does is to compute its value.
#[inline(always)]
pub(super) fn is_idle(body: &Body, id: ExprId) -> bool {
    !matches!(body[id].kind, ExprKind::Assign(..) | ExprKind::Update { .. } | ExprKind::Call(..))
        && idle_part(body, id, DEPTH).is_some()
}

fn idle_part(body: &Body, id: ExprId, depth: u32) -> Option<ExprId> {
    use ExprKind::*;
    let (ty, part) = (body[id].ty, |operand| idle_part(body, operand, depth.checked_sub(1)?));
    let is_idle = match body[id].kind {
        _ if ty.is_void() || stands_for_call(body, id) => false,
        Local(_) | Static(_) | Global(_) | Deref(_) | Member(..) | Swizzle(..) | Lane(..) => {
            !ty.is_volatile()
        }
        Constant(_) | AddressOf(_) | Negate(_) | Complement(_) | Not(_) | Binary(..) | Offset(..)
        | Distance(..) | Compare(..) => true,
        Builtin(overload, _) => is_pure(&body[overload]),
        Convert(operand) | Splat(operand) | Reinterpret(operand) => return part(operand),
        Comma(_, last) if body.spelling(id) == sym::COMMA => return part(last),
        Logical(_, first, second) | Conditional(_, first, second) => part(first).and(part(second)).is_some(),
        _ => false,
    };
    is_idle.then_some(id)
}

/// In C++, what has an effect may give a reference, and a call may have been folded.
fn stands_for_call(body: &Body, id: ExprId) -> bool {
    use ExprKind::*;
    body.is_cpp
        && match body[id].kind {
            Deref(pointer) => {
                !matches!(body[pointer].kind, Local(_) | Static(_) | Global(_) | Member(..) | Offset(..))
            }
            Constant(_) => matches!(body.symbol(body[id].at, 1), sym::L_PAREN | sym::LT | sym::ELLIPSIS),
            _ => false,
        }
}

pub(super) fn dropped(body: &Body) -> Vec<Lint> {
    let (mut found, mut reported_commas) = (Vec::new(), FxHashSet::default());
    walk(body.checked, |event| {
        let value = match event {
            Event::Discard(value) => value,
            Event::Evaluate(id, _) => match body[id].kind {
                ExprKind::Splat(lane) => {
                    return found.extend(untyped_vector_literal(body, id, lane, &mut reported_commas));
                }
                // A fold over `,` drops values by its nature.
                ExprKind::Comma(left, _)
                    if is_comma(body, id) && !reported_commas.contains(&id) && !body.is_instance() =>
                {
                    left
                }
                _ => return,
            },
            _ => return,
        };
        let Some(idle) = idle_part(body, value, DEPTH) else { return };
        let lint = match body[idle].kind {
            ExprKind::Compare(Comparison::Equal, ..) => {
                Lint::at(body[idle].at, warnings::unused_comparison()).help("`==` compares, and `=` assigns")
            }
            ExprKind::Compare(..) => Lint::at(body[idle].at, warnings::unused_comparison()),
            _ => Lint::at(body[idle].at, warnings::unused_value()),
        };
        // A macro often gives a value that only some of its users want.
        found.push(lint.provided(Proviso::NotInMacroText));
    });
    found
}

/// Whether it is the operator, and no sequence that the compiler made.
fn is_comma(body: &Body, id: ExprId) -> bool {
    matches!(body[id].kind, ExprKind::Comma(_, last) if body[last].at > body[id].at)
        && body.spelling(id) == sym::COMMA
}

/// `float4 v = (1, 2, 3, 4)`. Its commas need no warnings of their own.
fn untyped_vector_literal(
    body: &Body,
    splat: ExprId,
    lane: ExprId,
    reported: &mut FxHashSet<ExprId>,
) -> Option<Lint> {
    let (ty, last) = (body.type_of(splat), body.stripped(lane));
    let earlier = |&id: &ExprId| if let ExprKind::Comma(left, _) = body[id].kind { Some(left) } else { None };
    let commas: Vec<_> =
        std::iter::successors(Some(last), earlier).take_while(|&id| is_comma(body, id)).collect();
    if commas.len() + 1 != ty.shape()?.1.into() || body.is_cast(splat) {
        return None;
    }
    let open = enclosing_parenthesis(body, body[last].at)?;
    reported.extend(commas);
    let lint = Lint::at(open, warnings::untyped_vector_literal(ty));
    Some(lint.replacement(format!("({ty})("), "to give each lane its own").provided(Proviso::NotInMacroText))
}

/// `{"one", "two" "three", "four"}`, where the other strings are whole.
pub(super) fn joined_strings(body: &Body, id: ExprId) -> Option<Lint> {
    let at = body[id].at;
    let is_string = |offset| body.token(at, offset).kind() == TokenKind::String;
    let is_whole_before = body.symbol(at, -1) == sym::COMMA
        && is_string(-2)
        && matches!(body.symbol(at, -3), sym::COMMA | sym::L_BRACE);
    let is_whole_after = body.symbol(at, 2) == sym::COMMA
        && is_string(3)
        && matches!(body.symbol(at, 4), sym::COMMA | sym::R_BRACE);
    let is_in_list = body.symbol(at, -3) == sym::L_BRACE
        || body.symbol(at, 4) == sym::R_BRACE
        || (is_string(-4) && is_string(5));
    let second = TokenIndex(at.0 + 1);
    (is_string(0) && is_string(1) && is_whole_before && is_whole_after && is_in_list).then(|| {
        Lint::at(second, warnings::joined_strings())
            .help("add a comma, or parentheses if they are one")
            .outside_macros()
    })
}

/// `static int n = n + 1;`, in an initializer that has only names, numbers and arithmetic before the use.
pub(super) fn self_initialization(body: &Body, id: ExprId, object: StaticId) -> Option<Lint> {
    let (name, declared, at) = (body[object].name?, body[object].at, body[id].at);
    let before =
        body.tokens.get(declared.0 as usize + 2..at.0 as usize).filter(|before| before.len() <= REACH)?;
    let is_plain = |token: &Token| match token.symbol() {
        sym::PLUS | sym::MINUS | sym::STAR | sym::SLASH => true,
        symbol => {
            matches!(token.kind(), TokenKind::Number | TokenKind::Identifier)
                && !body.checked.dialect.keywords().contains(symbol)
        }
    };
    let is_mistake = body.symbol(declared, 1) == sym::EQ
        && body[object].ty.shape().is_some()
        && before.iter().all(is_plain);
    is_mistake.then(|| Lint::at(at, warnings::static_self_init(name)))
}
