//! Unary and binary operators (C99 6.5 and OpenCL C 6.5). Constant scalars are folded on the way.

use super::bit_int::any_bit_int;
use super::vector::mask_type;
use super::{Checker, Value, common_space};
use crate::diagnostic::{errors, warnings};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{BinaryOp, Comparison, ExprId, ExprKind, LogicalOp, fold};
use crate::types::{Opaque, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prefix {
    Plus,
    Minus,
    Complement,
    Not,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Infix {
    Arithmetic(BinaryOp),
    Compare(Comparison),
    Logical(LogicalOp),
}

impl Checker<'_> {
    pub fn prefix(&mut self, op: Prefix, operand: ExprId, at: TokenIndex) -> ExprId {
        let value = self.value(operand);
        match (op, value.ty.shape()) {
            (Prefix::Plus, Some(_)) => {
                let value = self.promote(value);
                let result = self.tree.without_place(value);
                self.tree.named_as(result, self.tree.ranked_type(value.ty, &[value]))
            }
            (Prefix::Minus, Some(_)) => {
                let value = self.promote(value);
                self.tree.negate(value, at)
            }
            (Prefix::Complement, Some((element, _))) if element.is_integer() => {
                let value = self.promote(value);
                let folded =
                    self.tree.scalar_bits(value).map(|(scalar, bits)| fold::complement(scalar, bits));
                self.tree.folded_or(
                    folded,
                    ExprKind::Complement(value.id),
                    self.tree.ranked_type(value.ty, &[value]),
                    at,
                )
            }
            (Prefix::Not, Some((_, 2..))) => self.tree.node(ExprKind::Not(value.id), mask_type(value.ty), at),
            (Prefix::Not, shape) if shape.is_some() || value.ty.is_pointer() => {
                let truth = self.convert(value, Type::BOOL);
                self.tree.folded_or(
                    self.tree.bits(truth).map(|bits| bits ^ 1),
                    ExprKind::Not(truth),
                    Type::INT,
                    at,
                )
            }
            _ if let Some(integer) = value.ty.as_bit_int() => self.bit_int_prefix(op, value, integer, at),
            _ => self.invalid_operand(value, at),
        }
    }

    pub fn infix(&mut self, op: Infix, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        let (left, right) = (self.value(left), self.value(right));
        match op {
            Infix::Arithmetic(op) => self.arithmetic(op, left, right, at),
            Infix::Compare(comparison) => self.compare(comparison, left, right, at),
            Infix::Logical(op) => self.logical(op, left, right, at),
        }
    }

    pub fn comma(&mut self, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        let left = self.value(left);
        let (right, ty) = self.named_value(right);
        let comma = self.tree.node(ExprKind::Comma(left.id, right.id), right.ty, at);
        self.tree.named_as(comma, ty)
    }

    pub(super) fn arithmetic(&mut self, op: BinaryOp, left: Value, right: Value, at: TokenIndex) -> ExprId {
        if left.ty.shape().is_none() || right.ty.shape().is_none() {
            return match op {
                BinaryOp::Add | BinaryOp::Subtract if moves(left, right) => self.offset(op, left, right, at),
                BinaryOp::Add if moves(right, left) => self.offset(op, right, left, at),
                _ if any_bit_int(left, right) => self.bit_int_arithmetic(op, left, right, at),
                BinaryOp::Subtract => self.distance(left, right, at),
                _ => self.invalid_operands(left, right, at),
            };
        }
        let Some(ty) = self.operation_type(op, left, right, at) else { return self.tree.error_node(at) };
        let result = match op {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => self.tree.ranked_type(ty, &[left]),
            _ => self.tree.ranked_type(ty, &[left, right]),
        };
        let (left, right) = (self.operand_as(left, ty), self.operand_as(right, ty));
        let folded =
            self.tree.scalar_pair(left, right).and_then(|(scalar, a, b)| fold::binary(op, scalar, a, b));
        self.tree.folded_or(folded, ExprKind::Binary(op, left, right), result, at)
    }

    /// The type in which an operation on scalars or vectors is done.
    fn operation_type(&mut self, op: BinaryOp, left: Value, right: Value, at: TokenIndex) -> Option<Type> {
        let ty = match (op, left.ty.shape(), right.ty.shape()) {
            (
                BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide,
                Some(_),
                Some(_),
            ) => {
                return self.common_type(left.ty, right.ty, at);
            }
            (_, Some((a, _)), Some((b, _))) if a.is_float() || b.is_float() => None,
            // The count of a shift has no say in the type.
            (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, Some((element, lanes)), Some((_, counts))) => {
                match lanes {
                    1 => (counts == 1).then(|| Type::scalar(element.promoted())),
                    _ => (counts == 1 || counts == lanes).then_some(left.ty),
                }
            }
            (_, Some(_), Some(_)) => return self.common_type(left.ty, right.ty, at),
            _ => None,
        };
        if ty.is_none() {
            self.invalid_operands(left, right, at);
        }
        ty
    }

    /// The usual arithmetic conversions, for scalars and vectors.
    #[inline]
    pub(super) fn common_type(&mut self, left: Type, right: Type, at: TokenIndex) -> Option<Type> {
        match (left.as_scalar(), right.as_scalar()) {
            (Some(left), Some(right)) => Some(Type::scalar(left.common(right))),
            _ => self.common_vector(left, right, at),
        }
    }

    #[inline]
    pub(super) fn operand_as(&mut self, value: Value, ty: Type) -> ExprId {
        if value.ty != ty && ty.is_vector() && !value.ty.is_vector() {
            self.splat(value, ty)
        } else {
            self.convert(value, ty)
        }
    }

    /// The integer promotions, which leave vectors alone.
    pub(super) fn promote(&mut self, value: Value) -> Value {
        let ty = value.ty.as_scalar().map_or(value.ty, |scalar| Type::scalar(scalar.promoted()));
        Value { id: self.convert(value, ty), ty }
    }

    /// A pointer plus or minus an integer.
    pub(super) fn offset(&mut self, op: BinaryOp, pointer: Value, count: Value, at: TokenIndex) -> ExprId {
        if !self.has_stride(pointer.ty, at) {
            return self.tree.error_node(at);
        }
        let count = self.promote(count);
        self.tree.node(ExprKind::Offset(op, pointer.id, count.id), pointer.ty, at)
    }

    /// Arithmetic on `void *` counts bytes, as in GNU C.
    fn has_stride(&mut self, pointer: Type, at: TokenIndex) -> bool {
        pointer.pointee().is_some_and(|pointee| {
            pointee.shape().is_some()
                || pointee.is_void()
                || self.require_layout(pointee, at, "what this pointer points to").is_some()
        })
    }

    fn distance(&mut self, left: Value, right: Value, at: TokenIndex) -> ExprId {
        let pointees = left.ty.pointee().zip(right.ty.pointee()).filter(|(a, b)| a.is_compatible(*b));
        let Some(ty) = pointees.and_then(|(a, b)| common_pointer(a, b)) else {
            return self.invalid_operands(left, right, at);
        };
        if !self.has_stride(ty, at) {
            return self.tree.error_node(at);
        }
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        self.tree.node(ExprKind::Distance(left, right), self.dialect.difference_type(), at)
    }

    fn compare(&mut self, comparison: Comparison, left: Value, right: Value, at: TokenIndex) -> ExprId {
        let ty = if left.ty.shape().is_some() && right.ty.shape().is_some() {
            self.common_type(left.ty, right.ty, at)
        } else if any_bit_int(left, right) {
            let ([left, right], _) = self.balanced(left, right);
            return self.compare(comparison, left, right, at);
        } else if let Comparison::Equal | Comparison::NotEqual = comparison
            && let Some(ty) = self.common_handle(left, right)
        {
            Some(ty)
        } else {
            self.common_pointer_operand(left, right, at)
        };
        let Some(ty) = ty else { return self.tree.error_node(at) };
        let (left, right) = (self.operand_as(left, ty), self.operand_as(right, ty));
        let folded =
            self.tree.scalar_pair(left, right).map(|(scalar, a, b)| fold::compare(comparison, scalar, a, b));
        let result = if ty.is_vector() { mask_type(ty) } else { Type::INT };
        self.tree.folded_or(folded.map(u64::from), ExprKind::Compare(comparison, left, right), result, at)
    }

    /// The type in which a queue or its kin is compared with its like, or with null.
    fn common_handle(&self, left: Value, right: Value) -> Option<Type> {
        let fits = |&(handle, other): &(Value, Value)| {
            handle.ty.as_opaque().is_some_and(Opaque::is_comparable)
                && (other.ty == handle.ty || self.is_null(other))
        };
        [(left, right), (right, left)].into_iter().find(fits).map(|(handle, _)| handle.ty)
    }

    /// The type that the operands of a comparison, or the arms of `?:`, take when one is a pointer.
    pub(super) fn common_pointer_operand(
        &mut self,
        left: Value,
        right: Value,
        at: TokenIndex,
    ) -> Option<Type> {
        let are_arms =
            self.item.tokens.get(at.0 as usize).is_some_and(|token| token.symbol() == sym::QUESTION);
        match (left.ty.pointee(), right.ty.pointee()) {
            (Some(_), _) if self.is_null(right) => Some(left.ty),
            (_, Some(_)) if self.is_null(left) => Some(right.ty),
            (Some(a), Some(b)) => {
                let common = common_pointer(a, b);
                if common.is_none() {
                    self.log.error(at, errors::disjoint_address_spaces(left.ty, right.ty));
                } else if !(a.is_void() || b.is_void() || a.is_compatible(b)) {
                    let message =
                        if are_arms { warnings::mixed_pointer_arms } else { warnings::mixed_pointers };
                    self.log.warn(at, message(left.ty, right.ty));
                }
                common
            }
            _ if moves(left, right) || moves(right, left) => {
                let message =
                    if are_arms { warnings::mixed_arms } else { warnings::mixed_pointer_and_integer };
                self.log.warn(at, message(left.ty, right.ty));
                Some(if left.ty.is_pointer() { left.ty } else { right.ty })
            }
            _ => {
                self.invalid_operands(left, right, at);
                None
            }
        }
    }

    fn logical(&mut self, op: LogicalOp, left: Value, right: Value, at: TokenIndex) -> ExprId {
        if left.ty.is_vector() || right.ty.is_vector() {
            let Some(ty) = self.common_vector(left.ty, right.ty, at) else { return self.tree.error_node(at) };
            let (left, right) = (self.operand_as(left, ty), self.operand_as(right, ty));
            return self.tree.node(ExprKind::Logical(op, left, right), mask_type(ty), at);
        }
        let is_testable = |value: Value| value.ty.as_scalar().is_some() || value.ty.is_pointer();
        if !is_testable(left) || !is_testable(right) {
            if any_bit_int(left, right) {
                let [left, right] = [left, right].map(|value| self.without_bit_int(value));
                return self.logical(op, left, right, at);
            }
            return self.invalid_operands(left, right, at);
        }
        let (left, right) = (self.convert(left, Type::BOOL), self.convert(right, Type::BOOL));
        let deciding = u64::from(op == LogicalOp::Or);
        let folded = self
            .tree
            .bits(left)
            .and_then(|bits| if bits == deciding { Some(bits) } else { self.tree.bits(right) });
        self.tree.folded_or(folded, ExprKind::Logical(op, left, right), Type::INT, at)
    }

    /// `place op= operand`.
    pub fn compound_assign(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        operand: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        let operand = self.value(operand);
        let named = self.tree[place].ty.bare();
        let Some(target) = self.modifiable(place, at) else { return self.tree.error_node(at) };
        self.update(op, (target, named), operand, false, at)
    }

    /// `++` and `--`, before the place or, if they yield the old value, after it.
    pub fn step(&mut self, op: BinaryOp, place: ExprId, yields_old: bool, at: TokenIndex) -> ExprId {
        let named = self.tree[place].ty.bare();
        let Some(target) = self.modifiable(place, at) else { return self.tree.error_node(at) };
        let unit = match target.ty.shape() {
            Some((element, lanes)) if lanes == 1 || element.is_integer() => Type::CHAR,
            None if target.ty.is_pointer() || target.ty.as_bit_int().is_some() => Type::INT,
            _ => return self.invalid_operand(target, at),
        };
        let one = Value { id: self.tree.constant(unit, 1, at), ty: unit };
        self.update(op, (target, named), one, yields_old, at)
    }

    /// The target comes with its type as the program names it, which is that of the result.
    pub(super) fn update(
        &mut self,
        op: BinaryOp,
        (target, named): (Value, Type),
        operand: Value,
        yields_old: bool,
        at: TokenIndex,
    ) -> ExprId {
        let operand = if matches!(op, BinaryOp::Add | BinaryOp::Subtract) && moves(target, operand) {
            if !self.has_stride(target.ty, at) {
                return self.tree.error_node(at);
            }
            self.promote(operand).id
        } else if any_bit_int(target, operand) {
            return self.bit_int_update(op, target, operand, yields_old, at);
        } else if operand.ty.is_vector() && !target.ty.is_vector() {
            return self.invalid_operands(target, operand, at);
        } else {
            let Some(ty) = self.operation_type(op, target, operand, at) else {
                return self.tree.error_node(at);
            };
            self.operand_as(operand, ty)
        };
        self.tree.node(ExprKind::Update { op, place: target.id, operand, yields_old }, named, at)
    }

    #[cold]
    fn invalid_operand(&mut self, value: Value, at: TokenIndex) -> ExprId {
        let operator = self.item.tokens[at.0 as usize].symbol();
        self.invalid_for(&[value.ty], at, errors::invalid_operand(operator, value.ty))
    }

    #[cold]
    pub(super) fn invalid_operands(&mut self, left: Value, right: Value, at: TokenIndex) -> ExprId {
        let operator = self.item.tokens[at.0 as usize].symbol();
        let message = errors::invalid_operands(operator, left.ty, right.ty);
        self.invalid_for(&[left.ty, right.ty], at, message)
    }
}

/// Whether these are a pointer and a count to move it by.
fn moves(pointer: Value, count: Value) -> bool {
    count.ty.is_integer() && pointer.ty.is_pointer()
}

/// The pointer type that two pointers convert to (C99 6.5.15), unless their address spaces are disjoint.
fn common_pointer(a: Type, b: Type) -> Option<Type> {
    let pointee = if a.is_compatible(b) { a } else { Type::VOID };
    Some(Type::pointer(pointee.qualified(a.qualifiers() | b.qualifiers()).in_space(common_space(a, b)?)))
}
