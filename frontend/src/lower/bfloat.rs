//! `__bf16`, which few devices can compute with. It is held as 16 bits of an integer, and each operation is that of
//! `float`, rounded to the nearest. A `float` has over twice its digits, so rounding twice changes nothing there.

use spirv::Op;
use spvc_backend::Value;

use super::Lowerer;
use super::types::shape;
use crate::tree::{BinaryOp, Comparison};
use crate::types::{Scalar, Type};

/// Another element in the same number of lanes.
fn like(ty: Type, element: Scalar) -> Type {
    Type::vector(element, shape(ty).1)
}

impl Lowerer<'_> {
    /// The same number as a `float`, and that type.
    pub(super) fn bfloat_as_float(&mut self, value: Value, ty: Type) -> (Value, Type) {
        let (word, float) = (like(ty, Scalar::UInt), like(ty, Scalar::Float));
        let low = self.convert(value, like(ty, Scalar::UShort), word);
        let high = self.with_number(BinaryOp::ShiftLeft, word, low, 16);
        (self.reinterpret(high, word, float), float)
    }

    pub(super) fn bfloat_binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Value {
        let [(left, float), (right, _)] = [left, right].map(|value| self.bfloat_as_float(value, ty));
        let result = self.binary(op, float, left, right);
        self.rounded_to_bfloat(result, float)
    }

    /// Any other number as a `__bf16`.
    pub(super) fn rounded_to_bfloat(&mut self, value: Value, from: Type) -> Value {
        const QUIET: u64 = 1 << 22;
        let (word, float) = (like(from, Scalar::UInt), like(from, Scalar::Float));
        let shortened = self.shortened_for_float(value, from);
        let number = self.convert(shortened, from, float);
        let bits = self.reinterpret(number, float, word);

        let kept = self.with_number(BinaryOp::ShiftRight, word, bits, 16);
        let is_odd = self.with_number(BinaryOp::And, word, kept, 1);
        let half = self.with_number(BinaryOp::Add, word, is_odd, 0x7FFF);
        let rounded = self.binary(BinaryOp::Add, word, bits, half);
        let is_nan = self.compare(Comparison::NotEqual, float, number, number);
        let nan = self.with_number(BinaryOp::Or, word, bits, QUIET);
        let chosen = self.builder.op(Op::Select, self.builder.type_of(bits), &[is_nan, nan, rounded]);
        let high = self.with_number(BinaryOp::ShiftRight, word, chosen, 16);
        self.convert(high, word, like(from, Scalar::UShort))
    }

    /// A number that a `float` holds exactly, and that has the same nearest `__bf16`.
    fn shortened_for_float(&mut self, value: Value, ty: Type) -> Value {
        let scalar = shape(ty).0;
        let unsigned = like(ty, scalar.to_unsigned());
        if scalar == Scalar::Double {
            // Even a subnormal `float` holds the 17 digits that are left.
            let (bits, mask) = (self.reinterpret(value, ty, unsigned), self.number(unsigned, (1 << 36) - 1));
            let shortened = self.rounded_to_odd(bits, unsigned, mask);
            return self.reinterpret(shortened, unsigned, ty);
        }
        if scalar.is_float() || scalar.bytes() < 4 {
            return value;
        }
        // An integer keeps its first twelve or thirteen digits, whose place the exponent of a `float` tells.
        const FIRST_WITH_EXCESS: u64 = 127 + 12;
        let (word, float) = (like(ty, Scalar::UInt), like(ty, Scalar::Float));
        let estimate = self.convert(value, ty, float);
        let bits = self.reinterpret(estimate, float, word);
        let signed_exponent = self.with_number(BinaryOp::ShiftRight, word, bits, 23);
        let exponent = self.with_number(BinaryOp::And, word, signed_exponent, 0xFF);
        let least = self.number(word, FIRST_WITH_EXCESS);
        let is_short = self.compare(Comparison::Less, word, exponent, least);
        let exponent = self.builder.op(Op::Select, self.builder.type_of(bits), &[is_short, least, exponent]);
        let excess = self.binary(BinaryOp::Subtract, word, exponent, least);
        let (one, excess) = (self.number(unsigned, 1), self.convert(excess, word, unsigned));
        let unit = self.binary(BinaryOp::ShiftLeft, unsigned, one, excess);
        let mask = self.binary(BinaryOp::Subtract, unsigned, unit, one);
        self.rounded_to_odd(value, unsigned, mask)
    }

    /// Clears the low bits in a mask, and sets the next if any of them was set.
    fn rounded_to_odd(&mut self, bits: Value, ty: Type, mask: Value) -> Value {
        let low = self.binary(BinaryOp::And, ty, bits, mask);
        let carried = self.binary(BinaryOp::Add, ty, low, mask);
        let (marked, high) = (self.binary(BinaryOp::Or, ty, bits, carried), self.complement(mask));
        self.binary(BinaryOp::And, ty, marked, high)
    }
}
