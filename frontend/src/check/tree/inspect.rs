//! What the nodes so far say of an expression.

use rustc_hash::FxHashSet;

use super::TreeBuilder;
use crate::check::Value;
use crate::syntax::{Item, TokenKind};
use crate::tree::{Expr, ExprId, ExprKind, StmtId, StmtKind};
use crate::types::{Scalar, Type, TypeKind};

impl TreeBuilder {
    /// Whether a condition is there and is not known to be `value`.
    pub fn may_differ_from(&self, condition: Option<ExprId>, value: bool) -> bool {
        condition.is_some_and(|condition| self.bits(condition) != Some(value.into()))
    }

    pub fn is_variable(&self, id: ExprId) -> bool {
        matches!(self[id].kind, ExprKind::Local(_) | ExprKind::Static(_) | ExprKind::Global(_))
    }

    /// What an expression holds, if it is an atomic object.
    pub fn atomic_value(&self, id: ExprId) -> Option<Scalar> {
        if let TypeKind::Atomic(scalar) = self[id].ty.kind() { Some(scalar) } else { None }
    }

    pub fn has_no_effects(&self, id: ExprId) -> bool {
        match self[id].kind {
            ExprKind::Deref(inner) | ExprKind::Member(inner, _) => self.has_no_effects(inner),
            kind => matches!(kind, ExprKind::Local(_) | ExprKind::Static(_) | ExprKind::Global(_)),
        }
    }

    pub fn is_zero(&self, id: ExprId) -> bool {
        match self[id].kind {
            ExprKind::Comma(null, _) => self[null].ty.is_null_pointer(),
            _ => self.bits(id) == Some(0) && self[id].ty.underlying().is_integer(),
        }
    }

    pub fn is_temporary_address(&self, id: ExprId) -> bool {
        match self[id].kind {
            ExprKind::Convert(inner) | ExprKind::AddressOf(inner) => self.is_temporary_address(inner),
            kind => matches!(kind, ExprKind::Temporary(..)),
        }
    }

    pub fn initializes_whole(&self, value: ExprId, aggregate: Type) -> bool {
        match aggregate.as_array() {
            Some((element, _)) => {
                let unit = |ty: Type| {
                    ty.as_scalar()
                        .filter(|&scalar| scalar.is_integer() && scalar != Scalar::Bool)
                        .map(Scalar::bytes)
                };
                self.is_string(value) && unit(element) == unit(self[value].ty.innermost())
            }
            None => self[value].ty.is_compatible(aggregate),
        }
    }

    /// Names the type of an operation: `long long` outranks `long`, `long double` `double`, and `_Float16` `half`.
    #[inline]
    pub fn ranked_type(&self, ty: Type, operands: &[Value]) -> Type {
        let has_twin = |scalar: &Scalar| scalar.bytes() == 8 || *scalar == Scalar::Half;
        let Some(result) = ty.as_scalar().filter(has_twin) else { return ty };
        let is_alike =
            |scalar: Scalar| scalar.bytes() == result.bytes() && scalar.is_float() == result.is_float();
        let outranks =
            |value: &Value| self[value.id].ty.is_twin() && value.ty.as_scalar().is_some_and(is_alike);
        if operands.iter().any(outranks) { ty.twin() } else { ty }
    }

    pub fn scalar_bits(&self, value: Value) -> Option<(Scalar, u64)> {
        value.ty.as_scalar().zip(self.bits(value.id))
    }

    #[inline]
    pub fn scalar_pair(&self, left: ExprId, right: ExprId) -> Option<(Scalar, u64, u64)> {
        let (a, b) = (self.bits(left)?, self.bits(right)?);
        Some((self[left].ty.as_scalar()?, a, b))
    }

    pub fn repeats_a_lane(&self, place: ExprId) -> bool {
        let expr = self[place];
        match (expr.kind, expr.ty.shape()) {
            (ExprKind::Swizzle(_, lanes), Some((_, count))) => {
                lanes.take(count).fold(0u16, |seen, lane| seen | 1 << lane).count_ones() < count.into()
            }
            _ => false,
        }
    }

    /// Whether a `goto` after a statement leads back to before it.
    pub fn is_jumped_back_over(&self, statement: StmtId) -> bool {
        let (before, after) = self.nodes.stmts.split_at(statement.0 as usize);
        let earlier: FxHashSet<_> = before
            .iter()
            .filter_map(
                |statement| if let StmtKind::Label(label) = statement.kind { Some(label) } else { None },
            )
            .collect();
        after
            .iter()
            .any(|statement| matches!(statement.kind, StmtKind::Goto(label) if earlier.contains(&label)))
    }

    /// Only a literal zero is a null pointer constant.
    pub fn is_null_literal(&self, id: ExprId, item: &Item) -> bool {
        let Expr { ty, at, .. } = self[id];
        let is_number =
            || item.tokens.get(at.0 as usize).is_some_and(|token| token.kind() == TokenKind::Number);
        ty.is_null_pointer() || (ty.is_integer() && self.bits(id) == Some(0) && is_number())
    }
}
