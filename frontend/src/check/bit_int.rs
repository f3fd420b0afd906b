//! Operations on `_BitInt`s (C23 6.3.1). They are never promoted, so each is done in a scalar and converted back.
//! The rules of C come here only with operands that they would otherwise refuse.

use super::{Checker, Prefix, Value};
use crate::diagnostic::errors;
use crate::syntax::TokenIndex;
use crate::tree::{BinaryOp, ExprId, ExprKind, fold};
use crate::types::{BitInt, Scalar, Type};

pub(super) fn any_bit_int(left: Value, right: Value) -> bool {
    left.ty.as_bit_int().is_some() || right.ty.as_bit_int().is_some()
}

/// The result of the usual arithmetic conversions, if it is a `_BitInt`. A standard integer outranks one of its width.
fn common_bit_int(left: Type, right: Type) -> Option<BitInt> {
    match (left.as_bit_int(), right.as_bit_int()) {
        (Some(a), Some(b)) => [a, b].into_iter().max_by_key(|integer| (integer.width, !integer.is_signed)),
        (Some(integer), None) => {
            let other = right.as_scalar().filter(|scalar| scalar.is_integer())?;
            (u32::from(integer.width) > other.promoted().bits()).then_some(integer)
        }
        (None, Some(_)) => common_bit_int(right, left),
        (None, None) => None,
    }
}

/// The scalar that its operations are done in. One with no sign wraps, as it does itself.
fn working_type(integer: BitInt) -> Type {
    let wide = integer.storage().promoted();
    Type::scalar(if integer.is_signed { wide } else { wide.to_unsigned() })
}

impl Checker<'_> {
    /// `_BitInt(width)`, which `unsigned` may yet change.
    pub fn bit_int_type(&mut self, width: ExprId, at: TokenIndex) -> Type {
        if self.scopes.is_cpp() {
            return self.log.invalid_type(at, errors::bit_int_in_cpp());
        }
        match self.require_integer(width, "the width of a `_BitInt`").map(u8::try_from) {
            Some(Ok(width @ 1..=BitInt::MAX_WIDTH)) => BitInt { width, is_signed: true }.ty(),
            Some(_) => self.log.invalid_type(at, errors::bit_int_width()),
            None => Type::ERROR,
        }
    }

    /// Converts between a `_BitInt` and a scalar or another.
    pub(super) fn convert_bit_int(&mut self, value: Value, to: Type) -> Value {
        if value.ty == to {
            return value;
        }
        let scalars = value.ty.underlying().as_scalar().zip(to.underlying().as_scalar());
        let folded = self.tree.bits(value.id).zip(scalars).map(|(bits, (from, into))| {
            let bits = fold::convert(from, into, bits);
            to.as_bit_int().map_or(bits, |integer| integer.wrap(bits))
        });
        let kind = folded.map_or(ExprKind::Convert(value.id), ExprKind::Constant);
        Value { id: self.tree.node(kind, to, self.tree[value.id].at), ty: to }
    }

    /// A `_BitInt` as a scalar with the same value. Any other value stays as it is.
    pub(super) fn without_bit_int(&mut self, value: Value) -> Value {
        value
            .ty
            .as_bit_int()
            .map_or(value, |integer| self.convert_bit_int(value, Type::scalar(integer.holder())))
    }

    fn working_value(&mut self, value: Value, integer: BitInt) -> Value {
        let converted = self.convert_bit_int(value, integer.ty());
        self.convert_bit_int(converted, working_type(integer))
    }

    fn as_bit_int(&mut self, id: ExprId, integer: Option<BitInt>) -> ExprId {
        let value = Value { id, ty: self.tree[id].ty.unqualified() };
        integer
            .filter(|_| value.ty.is_integer())
            .map_or(id, |integer| self.convert_bit_int(value, integer.ty()).id)
    }

    /// Two operands with no `_BitInt` among them, and the one that their result is, if it is one.
    pub(super) fn balanced(&mut self, left: Value, right: Value) -> ([Value; 2], Option<BitInt>) {
        match common_bit_int(left.ty, right.ty) {
            Some(common) => ([left, right].map(|value| self.working_value(value, common)), Some(common)),
            None => ([left, right].map(|value| self.without_bit_int(value)), None),
        }
    }

    /// The arms of `?:`, in one type if that is a `_BitInt`.
    pub(super) fn bit_int_arms(&mut self, arms: [Value; 2]) -> [Value; 2] {
        let common = common_bit_int(arms[0].ty, arms[1].ty);
        arms.map(|arm| match common {
            Some(common) => self.convert_bit_int(arm, common.ty()),
            None => self.without_bit_int(arm),
        })
    }

    /// As [`Self::balanced`]. A shift has the type of its left operand, and counts modulo that one's width.
    fn operands_for(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
        at: TokenIndex,
    ) -> ([Value; 2], Option<BitInt>) {
        if !matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
            return self.balanced(left, right);
        }
        let count = self.without_bit_int(right);
        let Some(integer) = left.ty.as_bit_int().filter(|_| count.ty.is_integer()) else {
            return ([self.without_bit_int(left), count], None);
        };
        let count = self.working_value(count, BitInt { is_signed: false, ..integer });
        let width = Value { id: self.tree.constant(count.ty, integer.width.into(), at), ty: count.ty };
        let count = Value { id: self.arithmetic(BinaryOp::Remainder, count, width, at), ty: count.ty };
        ([self.working_value(left, integer), count], Some(integer))
    }

    pub(super) fn bit_int_arithmetic(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
        at: TokenIndex,
    ) -> ExprId {
        let ([left, right], common) = self.operands_for(op, left, right, at);
        let result = self.arithmetic(op, left, right, at);
        self.as_bit_int(result, common)
    }

    pub(super) fn bit_int_prefix(
        &mut self,
        op: Prefix,
        value: Value,
        integer: BitInt,
        at: TokenIndex,
    ) -> ExprId {
        let operand = self.working_value(value, integer);
        let result = self.prefix(op, operand.id, at);
        self.as_bit_int(result, (op != Prefix::Not).then_some(integer))
    }

    /// `target op= operand`, or a step.
    pub(super) fn bit_int_update(
        &mut self,
        op: BinaryOp,
        target: Value,
        operand: Value,
        yields_old: bool,
        at: TokenIndex,
    ) -> ExprId {
        // An update converts its target straight to the working type, which would extend a sign too far.
        let loses_sign = target.ty.underlying().as_scalar().is_some_and(Scalar::is_signed_integer)
            && common_bit_int(target.ty, operand.ty).is_some_and(|common| !common.is_signed);
        if loses_sign && matches!(op, BinaryOp::Divide | BinaryOp::Remainder) {
            let address = self.address_of(target.id, at);
            let address = self.value(address);
            let (saved, save) = self.evaluate_once(address);
            let place = self.dereference(saved, at);
            let result = self.bit_int_arithmetic(op, Value { id: place, ..target }, operand, at);
            let assignment = self.assign(place, result, at);
            return self.tree.sequence(save, assignment);
        }
        let ([old, operand], _) = self.operands_for(op, target, operand, at);
        self.update(op, (Value { ty: old.ty, ..target }, target.ty), operand, yields_old, at)
    }
}
