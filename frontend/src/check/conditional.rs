//! `?:` (C99 6.5.15), and its selection lane by lane (OpenCL C 6.5.9).

use super::bit_int::any_bit_int;
use super::{Checker, Value};
use crate::diagnostic::errors;
use crate::syntax::TokenIndex;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Opaque, Scalar, Type};

impl Checker<'_> {
    /// Without a middle operand this is GNU's `a ?: b`, which evaluates `a` once.
    pub fn conditional(
        &mut self,
        test: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        let (test, otherwise) = (self.value(test), self.value(otherwise));
        let (test, then) = match then {
            Some(then) => (test, self.value(then)),
            None if self.tree.bits(test.id).is_some() => (test, test),
            None => {
                let named = self.tree.ranked_type(test.ty, &[test]);
                let (saved, save) = self.evaluate_once(Value { ty: named, ..test });
                (Value { id: save, ..test }, Value { id: saved, ..test })
            }
        };
        let is_restricted = self.dialect.restricts_c() || test.ty.is_vector();
        if is_restricted && test.ty.shape().is_some_and(|(element, _)| element.is_float()) {
            self.log.error(at, errors::conditional_condition_type(test.ty)).help("compare it with zero");
            return self.tree.error_node(at);
        }
        if test.ty.is_vector() {
            return self.select(test, then, otherwise, at);
        }
        let test = self.condition(test.id);
        let [then, otherwise] = if any_bit_int(then, otherwise) {
            self.bit_int_arms([then, otherwise])
        } else {
            [then, otherwise]
        };
        let Some(ty) = self.type_of_arms(then, otherwise, at) else { return self.tree.error_node(at) };
        let named = self.tree.ranked_type(ty, &[then, otherwise]);
        let (then, otherwise) = (self.operand_as(then, ty), self.operand_as(otherwise, ty));
        let operation = self.tree.node(ExprKind::Conditional(test, then, otherwise), named, at);
        let Some(bits) = self.tree.bits(test) else { return operation };
        let chosen = self.tree.without_place(Value { id: if bits == 0 { otherwise } else { then }, ty });
        self.tree.named_as(chosen, named)
    }

    fn type_of_arms(&mut self, then: Value, otherwise: Value, at: TokenIndex) -> Option<Type> {
        if then.ty.shape().is_some() && otherwise.ty.shape().is_some() {
            self.common_type(then.ty, otherwise.ty, at)
        } else if then.ty.is_void() || otherwise.ty.is_void() {
            Some(Type::VOID)
        } else if let Some(opaque) =
            then.ty.as_opaque().filter(|&opaque| !opaque.is_first_class() && opaque != Opaque::Sampler)
        {
            self.log.error(at, errors::conditional_opaque(opaque.noun()));
            None
        } else if then.ty == otherwise.ty {
            Some(then.ty)
        } else {
            self.common_pointer_operand(then, otherwise, at)
        }
    }

    fn select(&mut self, test: Value, then: Value, otherwise: Value, at: TokenIndex) -> ExprId {
        let (mask, lanes) = test.ty.shape().expect("a vector type");
        let ty = match (then.ty.shape(), otherwise.ty.shape()) {
            // Two scalars are not promoted here.
            (Some((a, 1)), Some((b, 1))) => Type::vector(a.max(b).max(Scalar::Char), lanes),
            (Some(_), Some(_)) => match self.common_vector(then.ty, otherwise.ty, at) {
                Some(ty) => ty,
                None => return self.tree.error_node(at),
            },
            _ => return self.invalid_operands(then, otherwise, at),
        };
        if ty.shape().is_none_or(|(element, count)| count != lanes || element.bits() != mask.bits()) {
            return self.invalid(at, errors::conditional_lane_mismatch(test.ty, ty));
        }
        let (then, otherwise) = (self.operand_as(then, ty), self.operand_as(otherwise, ty));
        self.tree.node(ExprKind::Conditional(test.id, then, otherwise), ty, at)
    }
}
