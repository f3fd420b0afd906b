//! The arithmetic of numbers and of pointers. The IR's integers have no sign, so C's types pick the instruction.

use spirv::{Decoration, FPFastMathMode, Op};
use spvc_backend::{SpirvVersion, Value};

use super::Lowerer;
use super::types::shape;
use crate::dialect::CodeOptions;
use crate::tree::{BinaryOp, ExprId};
use crate::types::{Scalar, Type};

/// Picks among the instructions for signed integers, unsigned integers and floats.
pub(super) fn by_class(scalar: Scalar, [signed, unsigned, float]: [Op; 3]) -> Op {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed_integer() => signed,
        _ => unsigned,
    }
}

fn instructions(op: BinaryOp) -> [Op; 3] {
    match op {
        BinaryOp::Add => [Op::IAdd, Op::IAdd, Op::FAdd],
        BinaryOp::Subtract => [Op::ISub, Op::ISub, Op::FSub],
        BinaryOp::Multiply => [Op::IMul, Op::IMul, Op::FMul],
        BinaryOp::Divide => [Op::SDiv, Op::UDiv, Op::FDiv],
        BinaryOp::Remainder => [Op::SRem, Op::UMod, Op::FRem],
        BinaryOp::ShiftLeft => [Op::ShiftLeftLogical; 3],
        BinaryOp::ShiftRight => [Op::ShiftRightArithmetic, Op::ShiftRightLogical, Op::ShiftRightLogical],
        BinaryOp::And => [Op::BitwiseAnd; 3],
        BinaryOp::Or => [Op::BitwiseOr; 3],
        BinaryOp::Xor => [Op::BitwiseXor; 3],
    }
}

const FAST_MATH: [(CodeOptions, FPFastMathMode); 4] = [
    (CodeOptions::FINITE_MATH_ONLY, FPFastMathMode::NOT_NAN.union(FPFastMathMode::NOT_INF)),
    (CodeOptions::NO_SIGNED_ZEROS, FPFastMathMode::NSZ),
    (CodeOptions::UNSAFE_MATH, FPFastMathMode::ALLOW_RECIP),
    (CodeOptions::FAST_RELAXED_MATH, FPFastMathMode::FAST),
];

impl Lowerer<'_> {
    /// Both operands and the result have the type `ty`.
    pub(super) fn binary(&mut self, op: BinaryOp, ty: Type, left: Value, mut right: Value) -> Value {
        let (scalar, result) = (shape(ty).0, self.builder.type_of(left));
        if scalar == Scalar::BFloat {
            return self.bfloat_binary(op, ty, left, right);
        }
        if let BinaryOp::ShiftLeft | BinaryOp::ShiftRight = op {
            // Only the low bits of a count are used (OpenCL C 6.5.10).
            let mask = self.builder.constant(result, u64::from(scalar.bits() - 1));
            right = self.builder.op(Op::BitwiseAnd, result, &[right, mask]);
        }
        let op = by_class(scalar, instructions(op));
        match self.hint(op, ty) {
            Some(hint) => {
                if hint.0 == Decoration::NoSignedWrap
                    && self.dialect.code.contains(CodeOptions::CORE_WRAP_DECORATIONS)
                {
                    self.builder.require_version(SpirvVersion::V1_4);
                }
                self.builder.op_with_hint(op, result, &[left, right], hint)
            }
            None => self.builder.op(op, result, &[left, right]),
        }
    }

    /// As [`Self::binary`], with a constant on the right.
    pub(super) fn with_number(&mut self, op: BinaryOp, ty: Type, left: Value, bits: u64) -> Value {
        let right = self.number(ty, bits);
        self.binary(op, ty, left, right)
    }

    /// What the language and the options let a driver assume of an operation.
    fn hint(&self, op: Op, ty: Type) -> Option<(Decoration, Option<u32>)> {
        let options = self.dialect.code;
        match op {
            // Lanes are not promoted, and programs rely on their wrapping, as they do with other compilers.
            Op::IAdd | Op::ISub | Op::IMul => {
                let is_signed = matches!(ty.as_scalar(), Some(Scalar::Int | Scalar::Long));
                (is_signed && !options.contains(CodeOptions::WRAPPING_SIGNED))
                    .then_some((Decoration::NoSignedWrap, None))
            }
            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv => {
                let allowed = FAST_MATH.iter().filter(|(option, _)| options.contains(*option));
                let mut mode: FPFastMathMode = allowed.map(|&(_, mode)| mode).collect();
                // It allows every transformation, and so contraction too.
                if self.forbids_contraction() {
                    mode -= FPFastMathMode::FAST;
                }
                (!mode.is_empty()).then_some((Decoration::FPFastMathMode, Some(mode.bits())))
            }
            _ => None,
        }
    }

    pub(super) fn negate(&mut self, value: Value, ty: Type) -> Value {
        if shape(ty).0 == Scalar::BFloat {
            let sign = self.number(ty, 1 << 15);
            return self.builder.op(Op::BitwiseXor, self.builder.type_of(value), &[value, sign]);
        } else if shape(ty).0.is_float() {
            return self.builder.op(Op::FNegate, self.builder.type_of(value), &[value]);
        }
        let zero = self.number(ty, 0);
        self.binary(BinaryOp::Subtract, ty, zero, value)
    }

    pub(super) fn complement(&mut self, value: Value) -> Value {
        self.builder.op(Op::Not, self.builder.type_of(value), &[value])
    }

    /// Moves a pointer forward or back by a count that is as wide as it is.
    pub(super) fn offset(&mut self, op: BinaryOp, pointer: Value, element: Type, count: Value) -> Value {
        if !element.is_void() && self.size_of(element) == 0 {
            return pointer;
        }
        let count =
            if op == BinaryOp::Subtract { self.negate(count, self.dialect.size_type()) } else { count };
        self.element_pointer(pointer, element, count)
    }

    pub(super) fn distance(&mut self, end: ExprId, start: ExprId) -> Value {
        let element = self.tree[end].ty.pointee().expect("it is a pointer");
        let [end, start] = [end, start].map(|pointer| {
            let pointer = self.value(pointer);
            self.address(pointer)
        });
        let bytes = self.binary(BinaryOp::Subtract, self.dialect.size_type(), end, start);
        let size = self.size(self.size_of(element).max(1));
        self.binary(BinaryOp::Divide, self.dialect.difference_type(), bytes, size)
    }
}
