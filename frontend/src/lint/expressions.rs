//! Lints on single expressions: an index out of bounds, a value that is dropped, a `double` among `float`s.

use super::format;
use super::walk::{Access, Event, walk};
use crate::diagnostic::{Diagnostic, Note, warnings};
use crate::dialect::Language;
use crate::scope::Checked;
use crate::syntax::{Token, sym};
use crate::tree::{BinaryOp, Comparison, Expr, ExprId, ExprKind, StmtKind, Tree};
use crate::types::Type;

pub(super) fn mistakes(checked: &Checked, tokens: &[Token]) -> Vec<Diagnostic> {
    let (tree, mut found) = (&checked.tree, Vec::new());
    // Few functions have anything to report, and going along the arenas is much cheaper than a walk.
    let is_suspect = (tree.overloads.iter().any(format::is_printf)
        && (0..tree.exprs.len() as u32).any(|id| format::mismatch(checked, ExprId(id)).is_some()))
        || tree.stmts.iter().any(|statement| match statement.kind {
            StmtKind::Expr(value) | StmtKind::Loop { step: Some(value), .. } => only_computes(tree[value]),
            _ => false,
        })
        || tree.exprs.iter().any(|expr| out_of_bounds(tree, expr, Access::Read).is_some());
    if is_suspect {
        walk(checked, |event| match event {
            Event::Discard(id) if only_computes(tree[id]) && !stands_for_call(checked, tokens, id) => {
                let mut warning = Diagnostic::new(tree[id].at, warnings::unused_value());
                if matches!(tree[id].kind, ExprKind::Compare(Comparison::Equal, ..)) {
                    warning.help("`==` compares, and `=` assigns");
                }
                found.push(warning);
            }
            Event::Evaluate(id, access) => {
                found.extend(out_of_bounds(tree, &tree[id], access));
                found.extend(format::mismatch(checked, id));
            }
            _ => {}
        });
    }
    found
}

fn only_computes(Expr { kind, ty, .. }: Expr) -> bool {
    use ExprKind::*;
    match kind {
        Local(_) | Static(_) | Global(_) | Deref(_) | Member(..) | Swizzle(..) | Lane(..) => {
            !ty.is_volatile() && !ty.is_void()
        }
        Constant(_) | AddressOf(_) | Negate(_) | Complement(_) | Not(_) | Binary(..) | Offset(..)
        | Distance(..) | Compare(..) => !ty.is_void(),
        _ => false,
    }
}

/// In C++, what has an effect may give a reference, and a call may have been folded.
fn stands_for_call(checked: &Checked, tokens: &[Token], id: ExprId) -> bool {
    use ExprKind::*;
    let (tree, Expr { kind, at, .. }) = (&checked.tree, checked.tree[id]);
    let symbol = |offset: u32| tokens.get((at.0 + offset) as usize).map(|token| token.symbol());
    checked.dialect.language == Language::Cpp
        && match kind {
            Deref(pointer) => {
                !matches!(tree[pointer].kind, Local(_) | Static(_) | Global(_) | Member(..) | Offset(..))
            }
            Constant(_) => matches!(symbol(1), Some(sym::L_PAREN | sym::LT | sym::ELLIPSIS)),
            _ => false,
        }
}

#[inline]
fn out_of_bounds(tree: &Tree, element: &Expr, access: Access) -> Option<Diagnostic> {
    let ExprKind::Deref(pointer) = element.kind else { return None };
    let ExprKind::Offset(BinaryOp::Add, base, index) = tree[pointer].kind else { return None };
    let (ExprKind::Decay(array), ExprKind::Constant(bits)) = (tree[base].kind, tree[index].kind) else {
        return None;
    };
    let length = i128::from(tree[array].ty.as_array()?.1?);
    let position = tree[index].ty.as_scalar()?.value_of(bits);
    // The address just past the end may be taken, and a member of one element or none often stands for any number.
    let is_allowed = (0..length + i128::from(access == Access::Mention)).contains(&position)
        || (length <= 1 && position >= 0 && matches!(tree[array].kind, ExprKind::Member(..)));
    if is_allowed {
        return None;
    }
    let message = warnings::array_bounds(position, length);
    let mut warning = Diagnostic::new(tree[index].at, message);
    const DECLARED: &str = "the array is declared here";
    warning.notes.extend(match tree[array].kind {
        ExprKind::Local(local) => Some(Note::At(tree[local].at, DECLARED)),
        ExprKind::Static(id) => Some(Note::At(tree[id].at, DECLARED)),
        ExprKind::Global(name) => Some(Note::Declaration(name, DECLARED)),
        _ => None,
    });
    Some(warning)
}

/// A function that says `double` anywhere is taken to mean it.
pub(super) fn double_literals(checked: &Checked, tokens: &[Token]) -> Vec<Diagnostic> {
    let (tree, mut found) = (&checked.tree, Vec::new());
    if tokens.iter().any(|token| token.symbol() == sym::DOUBLE)
        || tree.locals.iter().any(|local| local.ty.unqualified() == Type::DOUBLE)
    {
        return found;
    }
    let is_literal =
        |id: ExprId| matches!(tree[id].kind, ExprKind::Constant(_)) && tree[id].ty == Type::DOUBLE;
    let is_float = |id: ExprId| tree[id].ty.unqualified() == Type::FLOAT;
    let is_widened = |id: ExprId| matches!(tree[id].kind, ExprKind::Convert(operand) if is_float(operand));
    walk(checked, |event| {
        let Event::Evaluate(id, _) = event else { return };
        let literal = match tree[id].kind {
            ExprKind::Binary(_, left, right)
            | ExprKind::Compare(_, left, right)
            | ExprKind::Conditional(_, left, right) => [(left, right), (right, left)]
                .into_iter()
                .find(|&(_, other)| is_widened(other))
                .map(|pair| pair.0),
            ExprKind::Update { place, operand, .. } => is_float(place).then_some(operand),
            _ => None,
        };
        if let Some(literal) = literal.filter(|&literal| is_literal(literal)) {
            let message = warnings::double_literal();
            let warning = found.push_mut(Diagnostic::new(tree[literal].at, message));
            warning.help("add the suffix `f`, or use `-cl-single-precision-constant`");
        }
    });
    found
}
