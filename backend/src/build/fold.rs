//! Computes what is known while building. Arithmetic on floats is left to the device, whose rounding it is.

use spirv::Op;

use super::Builder;
use crate::ir::{Operand, Type, TypeId, Value};

impl Builder {
    #[inline]
    pub(super) fn fold(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Select, &[condition, yes, no]) => Some(if self.bits(condition)? != 0 { yes } else { no }),
            (Op::Bitcast | Op::UConvert | Op::SConvert | Op::FConvert, &[operand])
                if self.type_of(operand) == ty =>
            {
                Some(operand)
            }
            (_, &[operand]) => self.fold_unary(op, ty, operand),
            (_, &[left, right]) => self.fold_binary(op, ty, left, right),
            _ => None,
        }
    }

    fn width(&self, ty: TypeId) -> Option<u32> {
        match self.describe(ty) {
            Type::Bool => Some(1),
            Type::Int(width) | Type::Float(width) => Some(width),
            _ => None,
        }
    }

    fn fold_unary(&mut self, op: Op, ty: TypeId, operand: Value) -> Option<Value> {
        let bits = self.bits(operand)?;
        let width = self.width(self.type_of(operand))?;
        self.width(ty)?;
        let result = match op {
            Op::UConvert | Op::Bitcast => bits,
            Op::SConvert => signed(bits, width) as u64,
            Op::SNegate => bits.wrapping_neg(),
            Op::FNegate => bits ^ 1 << (width - 1),
            Op::Not => !bits,
            Op::LogicalNot => bits ^ 1,
            _ => return None,
        };
        Some(self.constant(ty, result))
    }

    #[inline]
    fn fold_binary(&mut self, op: Op, ty: TypeId, left: Value, right: Value) -> Option<Value> {
        match (self.bits(left), self.bits(right)) {
            (Some(a), Some(b)) => {
                let result = evaluate(op, a, b, self.width(self.type_of(left))?)?;
                Some(self.constant(ty, result))
            }
            (None, Some(b)) => self.fold_with_constant_right(op, left, b),
            (Some(0), None) if matches!(op, Op::IAdd | Op::BitwiseOr | Op::BitwiseXor) => Some(right),
            (Some(1), None) if op == Op::IMul => Some(right),
            _ => None,
        }
    }

    #[inline]
    fn fold_with_constant_right(&self, op: Op, left: Value, right: u64) -> Option<Value> {
        match (op, right) {
            (Op::IAdd | Op::ISub | Op::BitwiseOr | Op::BitwiseXor | Op::InBoundsPtrAccessChain, 0)
            | (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, 0)
            | (Op::IMul | Op::UDiv | Op::SDiv, 1) => Some(left),
            // A truth value that became a number is tested again.
            (Op::INotEqual, 0) if self.instructions[left].op == Op::Select => {
                let constant = |index| self.bits(self.instructions.operand(left, index)?);
                let is_truth = constant(1)? != 0 && constant(2)? == 0;
                if is_truth { self.instructions.operand(left, 0) } else { None }
            }
            _ => None,
        }
    }

    pub(super) fn fold_unpad(&self, vector: Value) -> Option<Value> {
        use Operand::Literal;
        match (self.instructions[vector].op, self.instructions.operands(vector)) {
            (Op::VectorShuffle, &[whole, _, Literal(0), Literal(1), Literal(2), _]) => {
                whole.value().filter(|&whole| self.shape(self.type_of(whole)).1 == 3)
            }
            _ => None,
        }
    }

    pub(super) fn fold_extract(&self, mut vector: Value, lane: u32) -> Option<Value> {
        for _ in 0..self.shape(self.type_of(vector)).1 {
            match (self.instructions[vector].op, self.instructions.operands(vector)) {
                (Op::ConstantComposite, lanes) => return lanes.get(lane as usize)?.value(),
                (Op::CompositeInsert, &[inserted, _, Operand::Literal(at)]) if at == lane => {
                    return inserted.value();
                }
                (Op::CompositeInsert, &[_, rest, _]) => vector = rest.value()?,
                _ => break,
            }
        }
        None
    }
}

fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// `None` where the result is undefined, or the operation is not one on integers.
fn evaluate(op: Op, a: u64, b: u64, width: u32) -> Option<u64> {
    let (signed_a, signed_b) = (signed(a, width), signed(b, width));
    let count = || (b < u64::from(width)).then_some(b);
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv => signed_a.checked_div(signed_b)? as u64,
        Op::SRem => signed_a.checked_rem(signed_b)? as u64,
        Op::ShiftLeftLogical => a << count()?,
        Op::ShiftRightLogical => a >> count()?,
        Op::ShiftRightArithmetic => (signed_a >> count()?) as u64,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    })
}
