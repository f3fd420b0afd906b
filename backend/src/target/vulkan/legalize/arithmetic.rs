//! The core instructions on numbers and vectors. Most are a shader's too, and the rest are spelled out.

use spirv::{Capability, GlslStd450Op, Op, OpenclStd100Op, Scope};

use super::{Hints, lack_of};
use crate::ir::{Type, TypeId, Value, is_comparison, keeps_type};
use crate::target::vulkan::Feature;
use crate::target::vulkan::shader::Shader;

impl Shader<'_> {
    pub(super) fn operation(&mut self, op: Op, ty: TypeId, inputs: &[Value], hints: Hints) -> Value {
        match op {
            Op::Bitcast => self.reinterpret(inputs[0], ty),
            Op::VectorExtractDynamic => self.lane_at(inputs[0], inputs[1]),
            Op::VectorInsertDynamic => self.insert_at(inputs[0], inputs[2], inputs[1]),
            Op::Any => self.reduce(Op::LogicalOr, inputs[0]),
            Op::All => self.reduce(Op::LogicalAnd, inputs[0]),
            Op::Dot => self.dot(inputs[0], inputs[1]),
            Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
                self.integer_dot(op, ty, inputs)
            }
            Op::FRem => self.function(OpenclStd100Op::fmod, ty, inputs),
            Op::ReadClockKHR => {
                self.require(Capability::ShaderClockKHR);
                let is_of_sub_group = self.builder.bits(inputs[0]) == Some(Scope::Subgroup as u64);
                self.require(if is_of_sub_group { Feature::SubGroupClock } else { Feature::DeviceClock });
                let scope = self.word(if is_of_sub_group { Scope::Subgroup } else { Scope::Device } as u32);
                self.builder.instruction(op, ty, &[scope.into()])
            }
            _ => self.by_parts(ty, inputs, |this, ty, parts| this.on_part(op, ty, parts, hints)),
        }
    }

    fn on_part(&mut self, op: Op, ty: TypeId, inputs: &[Value], hints: Hints) -> Value {
        use Op::*;
        match (op, inputs) {
            (FDiv, &[left, right]) if !hints.allows_reciprocal => self.divide(left, right),
            // A shader's remainder is undefined for negative operands.
            (SRem, &[left, right]) => {
                let quotient = self.binary(SDiv, left, right);
                let product = self.binary(IMul, quotient, right);
                self.binary(ISub, left, product)
            }
            (FAdd | FSub | FMul | FDiv, &[left, right]) => self.binary(op, left, right),
            _ if keeps_type(op) || is_comparison(op) => self.builder.op(op, ty, inputs),
            (
                ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic | Select | IsNan | IsInf
                | LogicalAnd | LogicalOr | LogicalNot | LogicalEqual | LogicalNotEqual,
                _,
            ) => self.builder.op(op, ty, inputs),
            (
                UConvert | SConvert | SatConvertSToU | SatConvertUToS | FConvert | ConvertFToS | ConvertFToU
                | ConvertSToF | ConvertUToF | ConvertFToBF16INTEL | ConvertBF16ToFINTEL,
                &[value],
            ) => self.conversion(op, ty, value, hints),
            (IsFinite | IsNormal | SignBitSet, &[value]) => self.classify(op, value),
            (Ordered | Unordered, &[left, right]) => {
                let [left, right] = [left, right].map(|value| self.builder.op(IsNan, ty, &[value]));
                let has_nan = self.binary(LogicalOr, left, right);
                if op == Ordered { self.unary(LogicalNot, has_nan) } else { has_nan }
            }
            (BitFieldInsert | BitFieldSExtract | BitFieldUExtract, _) => self.bit_field(op, inputs),
            (BitReverse, &[value]) => self.reverse_bits(value),
            _ => self.refuse(lack_of(op), ty),
        }
    }

    /// A shader's division is accurate only for divisors up to 2¹²⁶, since it multiplies by their reciprocals.
    pub(super) fn divide(&mut self, left: Value, right: Value) -> Value {
        let modes = self.shape.modes;
        let is_small = |bits: u64| f32::from_bits(bits as u32).abs() < 2f32.powi(96);
        let is_small_constant =
            self.lanes(right).iter().all(|&lane| self.builder.bits(lane).is_some_and(is_small));
        match self.width(left) {
            16 => self.through_float(self.type_of(left), &[left, right], |this, _, wide| {
                this.binary(Op::FDiv, wide[0], wide[1])
            }),
            32 if modes.exact_division => {
                self.library_function("exact_divide", self.type_of(left), &[left, right])
            }
            32 if !modes.is_library && !is_small_constant => {
                let [large, small, one] =
                    [96, -32, 0].map(|exponent| self.float_like(right, 2f64.powi(exponent)));
                let magnitude = self.glsl(GlslStd450Op::FAbs, &[right]);
                let is_large = self.compare(Op::FOrdGreaterThan, magnitude, large);
                let scale = self.select(is_large, small, one);
                let divisor = self.binary(Op::FMul, right, scale);
                let quotient = self.binary(Op::FDiv, left, divisor);
                self.binary(Op::FMul, quotient, scale)
            }
            _ => self.binary(Op::FDiv, left, right),
        }
    }

    pub(super) fn dot(&mut self, left: Value, right: Value) -> Value {
        match self.lanes_of(self.type_of(left)) {
            (_, 1) => self.binary(Op::FMul, left, right),
            (element, _) => self.builder.op(Op::Dot, element, &[left, right]),
        }
    }

    fn classify(&mut self, op: Op, value: Value) -> Value {
        let width = self.width(value);
        let bits = self.bits_of(value);
        if op == Op::SignBitSet {
            return self.compare_with(Op::SLessThan, bits, 0);
        }
        let (least_normal, infinity) = float_limits(width);
        let magnitude = self.with(Op::BitwiseAnd, bits, (1 << (width - 1)) - 1);
        let least = if op == Op::IsNormal { least_normal } else { 0 };
        let above_least = self.with(Op::ISub, magnitude, least);
        self.compare_with(Op::ULessThan, above_least, infinity - least)
    }

    /// The instructions need a feature that many devices lack, and drivers find the pattern.
    fn integer_dot(&mut self, op: Op, ty: TypeId, inputs: &[Value]) -> Value {
        let (left_is_signed, right_is_signed) = match op {
            Op::SDot | Op::SDotAccSat => (true, true),
            Op::SUDot | Op::SUDotAccSat => (true, false),
            _ => (false, false),
        };
        let [left, right] =
            [(inputs[0], left_is_signed), (inputs[1], right_is_signed)].map(|(value, is_signed)| {
                if self.lanes_of(self.type_of(value)).1 > 1 {
                    return self.extend(value, 32, is_signed);
                }
                let (packed, shifts) = (self.splat(value, 4), [24, 16, 8, 0].map(|shift| self.word(shift)));
                let shifts = self.vector(&shifts);
                let raised = self.binary(Op::ShiftLeftLogical, packed, shifts);
                self.with(
                    if is_signed { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical },
                    raised,
                    24,
                )
            });
        let products = self.binary(Op::IMul, left, right);
        let sum = self.reduce(Op::IAdd, products);
        let Some(&addend) = inputs.get(2) else { return sum };
        let add = if left_is_signed { OpenclStd100Op::s_add_sat } else { OpenclStd100Op::u_add_sat };
        self.function(add, ty, &[sum, addend])
    }

    /// A shader has these only for words.
    fn bit_field(&mut self, op: Op, inputs: &[Value]) -> Value {
        let &[base, .., offset, count] = inputs else { unreachable!("a field has an offset and a width") };
        let (width, lanes) = (self.width(base), self.lanes_of(self.type_of(base)).1);
        let is_empty = self.compare_with(Op::IEqual, count, 0);
        let [offset, count] = [offset, count].map(|scalar| {
            let scalar = self.resize(scalar, width);
            self.splat(scalar, lanes)
        });
        let whole = self.like(base, width.into());
        let unused = self.binary(Op::ISub, whole, count);
        if op == Op::BitFieldInsert {
            let ones = self.like(base, u64::MAX);
            let low_ones = self.binary(Op::ShiftRightLogical, ones, unused);
            let [mask, field] =
                [low_ones, inputs[1]].map(|bits| self.binary(Op::ShiftLeftLogical, bits, offset));
            let inserted = self.select_bits(base, field, mask);
            return self.select(is_empty, base, inserted);
        }
        let above = self.binary(Op::ISub, unused, offset);
        let raised = self.binary(Op::ShiftLeftLogical, base, above);
        let lowering =
            if op == Op::BitFieldSExtract { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
        let (field, zero) = (self.binary(lowering, raised, unused), self.like(base, 0));
        self.select(is_empty, zero, field)
    }

    fn reverse_bits(&mut self, value: Value) -> Value {
        let width = self.width(value);
        let low = self.resize(value, 32);
        let reversed = self.unary(Op::BitReverse, low);
        if width <= 32 {
            let lowered = self.with(Op::ShiftRightLogical, reversed, (32 - width).into());
            return self.resize(lowered, width);
        }
        let high = self.with(Op::ShiftRightLogical, value, 32);
        let high = self.convert(Op::UConvert, high, Type::Int(32));
        let new_low = self.unary(Op::BitReverse, high);
        self.upsample(reversed, new_low)
    }
}

/// The bits of the least normal number of a width, and of infinity.
pub(super) fn float_limits(width: u32) -> (u64, u64) {
    let fraction_bits = match width {
        16 => 10,
        32 => 23,
        _ => 52,
    };
    (1 << fraction_bits, (1 << (width - 1)) - (1 << fraction_bits))
}
