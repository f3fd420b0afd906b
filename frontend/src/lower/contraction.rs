//! `a * b + c` as one operation (C99 6.5p8). A module has no expressions, so a driver cannot tell which products and sums
//! it may fuse. `mad` means just what the language allows: a fused or a separate multiply and add.

use spirv::OpenclStd100Op;
use spvc_backend::{ContractionRule, Value};

use super::Lowerer;
use super::types::shape;
use crate::dialect::CodeOptions;
use crate::tree::{BinaryOp, Content, ExprId, ExprKind};
use crate::types::{Scalar, Type};

/// An operand that has been evaluated, apart from a last multiplication that may be contracted.
#[derive(Clone, Copy)]
pub(super) enum Term {
    Value(Value),
    Product(Value, Value),
}

impl Lowerer<'_> {
    pub(super) fn forbids_contraction(&self) -> bool {
        matches!(self.checked.content, Content::Function { contraction_off: true, .. })
    }

    pub(super) fn contraction_rule(&self) -> ContractionRule {
        if self.forbids_contraction() {
            ContractionRule::Never
        } else if self.dialect.code.intersects(CodeOptions::UNSAFE_MATH | CodeOptions::FAST_CONTRACTION) {
            ContractionRule::Anywhere
        } else {
            ContractionRule::WithinExpressions
        }
    }

    /// Evaluates an operand of `op`.
    pub(super) fn term(&mut self, op: BinaryOp, id: ExprId) -> Term {
        let expr = self.tree[id];
        match (op, expr.kind) {
            // With fast math a driver may contract and regroup as it likes, and `mad` would be in its way.
            (BinaryOp::Add | BinaryOp::Subtract, ExprKind::Binary(BinaryOp::Multiply, left, right))
                if shape(expr.ty).0 > Scalar::BFloat
                    && !self.forbids_contraction()
                    && !self
                        .dialect
                        .code
                        .intersects(CodeOptions::FAST_RELAXED_MATH | CodeOptions::INEXACT_MAD) =>
            {
                Term::Product(self.value(left), self.value(right))
            }
            _ => Term::Value(self.value(id)),
        }
    }

    /// As [`Self::binary`]. Of two products the first is contracted, as it is by clang.
    pub(super) fn combine(&mut self, op: BinaryOp, ty: Type, left: Term, right: Term) -> Value {
        let signed =
            |this: &mut Self, value| if op == BinaryOp::Add { value } else { this.negate(value, ty) };
        let operands = match (left, right) {
            (Term::Value(left), Term::Value(right)) => return self.binary(op, ty, left, right),
            (Term::Value(c), Term::Product(a, b)) => [signed(self, a), b, c],
            (Term::Product(a, b), Term::Value(c)) => [a, b, signed(self, c)],
            (Term::Product(a, b), Term::Product(c, d)) => {
                let product = self.binary(BinaryOp::Multiply, ty, c, d);
                [a, b, signed(self, product)]
            }
        };
        self.builder.extended(
            OpenclStd100Op::mad,
            self.builder.type_of(operands[0]),
            &operands.map(Into::into),
        )
    }
}
