//! Conversions between numbers. A shader's have neither saturation nor a choice of rounding.

use spirv::{FPRoundingMode, GlslStd450Op, Op, OpenclStd100Op as Std};

use super::Hints;
use crate::ir::{Type, TypeId, Value};
use crate::target::vulkan::reference::PushConstantKind;
use crate::target::vulkan::shader::{Shader, Values};

/// The least and the greatest integer of a width.
pub(super) fn range(width: u32, is_signed: bool) -> (i128, i128) {
    if is_signed { (-1 << (width - 1), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
}

impl Shader<'_> {
    pub(super) fn conversion(&mut self, op: Op, ty: TypeId, value: Value, hints: Hints) -> Value {
        let width = self.lane_bits(ty);
        let rounding = hints.rounding.unwrap_or(FPRoundingMode::RTE);
        match op {
            Op::UConvert if hints.is_saturated => self.saturate(value, false, width, false),
            Op::SConvert if hints.is_saturated => self.saturate(value, true, width, true),
            Op::UConvert | Op::SConvert if width < self.width(value) => self.resize(value, width),
            Op::SatConvertSToU => self.saturate(value, true, width, false),
            Op::SatConvertUToS => self.saturate(value, false, width, true),
            Op::ConvertFToS | Op::ConvertFToU => self.float_to_integer(op, value, width, hints),
            Op::ConvertSToF | Op::ConvertUToF => self.integer_to_float(op, value, ty, rounding),
            Op::FConvert if width < self.width(value) => self.narrow_float(value, ty, rounding),
            Op::ConvertBF16ToFINTEL => {
                let word = self.resize(value, 32);
                let raised = self.with(Op::ShiftLeftLogical, word, 16);
                self.bitcast(raised, ty)
            }
            Op::ConvertFToBF16INTEL => self.brain_float(value),
            _ => self.builder.op(op, ty, &[value]),
        }
    }

    pub(super) fn saturate(
        &mut self,
        mut value: Value,
        is_signed: bool,
        width: u32,
        to_signed: bool,
    ) -> Value {
        let ((own_least, own_greatest), (least, greatest)) =
            (range(self.width(value), is_signed), range(width, to_signed));
        if own_least < least {
            let least = self.like(value, least as u64);
            value = self.glsl(GlslStd450Op::SMax, &[value, least]);
        }
        if own_greatest > greatest {
            let greatest = self.like(value, greatest as u64);
            value = self
                .glsl(if is_signed { GlslStd450Op::SMin } else { GlslStd450Op::UMin }, &[value, greatest]);
        }
        self.extend(value, width, is_signed)
    }

    fn float_to_integer(&mut self, op: Op, value: Value, width: u32, hints: Hints) -> Value {
        let value = self.convert(Op::FConvert, value, Type::Float(self.width(value).max(32)));
        let ty = self.type_of(value);
        let whole = match hints.rounding {
            Some(FPRoundingMode::RTE) => self.float_function(Std::rint, ty, &[value]),
            Some(FPRoundingMode::RTP) => self.float_function(Std::ceil, ty, &[value]),
            Some(FPRoundingMode::RTN) => self.float_function(Std::floor, ty, &[value]),
            Some(FPRoundingMode::RTZ) | None => value,
        };
        let mut result = self.convert(op, whole, Type::Int(width));
        if hints.is_saturated {
            // Both bounds are powers of two, and so exact.
            let (least, greatest) = range(width, op == Op::ConvertFToS);
            let bounds =
                [(Op::FOrdLessThanEqual, least, least), (Op::FOrdGreaterThanEqual, greatest + 1, greatest)];
            for (comparison, bound, limit) in bounds {
                let (bound, limit) = (self.float_like(whole, bound as f64), self.like(result, limit as u64));
                let is_beyond = self.compare(comparison, whole, bound);
                result = self.select(is_beyond, limit, result);
            }
            let (is_nan, zero) = (self.compare(Op::FUnordNotEqual, whole, whole), self.like(result, 0));
            result = self.select(is_nan, zero, result);
        }
        result
    }

    fn integer_to_float(&mut self, op: Op, value: Value, ty: TypeId, rounding: FPRoundingMode) -> Value {
        let (from, to) = (self.width(value), self.lane_bits(ty).max(32));
        let is_exact = from < to;
        // Some drivers convert 64 bits in two steps, and round twice.
        let float = if is_exact
            || (rounding == FPRoundingMode::RTE && (from == 32 || self.shape.modes.is_library))
        {
            self.convert(op, value, Type::Float(to))
        } else {
            let (sign, mode) = (if op == Op::ConvertSToF { 's' } else { 'u' }, self.word(rounding as u32));
            let element = self.builder.ty(Type::Float(to));
            let wide = self.vector_type(element, self.lanes_of(ty).1);
            self.by_lanes(wide, &[value, mode], |this, element, scalars| {
                this.call_library(format_args!("f{to}_from_{sign}{from}"), element, scalars)
            })
        };
        if self.lane_bits(ty) < to { self.narrow_float(float, ty, rounding) } else { float }
    }

    fn narrow_float(&mut self, value: Value, ty: TypeId, rounding: FPRoundingMode) -> Value {
        let (from, to) = (self.width(value), self.lane_bits(ty));
        if rounding == FPRoundingMode::RTE && from == 2 * to {
            let narrow = self.compute(Op::FConvert, ty, &[value]);
            return if to == 16 && !self.may_contract { self.kept_rounded(narrow) } else { narrow };
        }
        self.by_lanes(ty, &[value], |this, element, scalar| {
            if to == 32 {
                let mode = this.word(rounding as u32);
                return this.call_library(format_args!("f32_from_f64"), element, &[scalar[0], mode]);
            }
            let bits = this.half_bits(scalar[0], rounding);
            this.bitcast(bits, element)
        })
    }

    /// NVIDIA's driver drops a conversion to half and back, whatever it is told. It cannot if the bits go through an
    /// operation with a zero that only the host knows to be one.
    fn kept_rounded(&mut self, half: Value) -> Value {
        let size = self.launch(PushConstantKind::EnqueuedLocalSize);
        let extent = self.lane(size, 0);
        let zero = self.with(Op::ShiftRightLogical, extent, 31);
        let (ty, zero) = (self.type_of(half), self.resize(zero, 16));
        let (bits, zeros) = (self.bits_of(half), self.splat(zero, self.lanes_of(ty).1));
        let same = self.binary(Op::BitwiseOr, bits, zeros);
        self.bitcast(same, ty)
    }

    /// The 16 bits of the half that a scalar rounds to. It needs no `Float16`, nor does the next.
    pub(super) fn half_bits(&mut self, value: Value, rounding: FPRoundingMode) -> Value {
        let (from, mode) = (self.width(value), self.word(rounding as u32));
        let word = self.call_library(format_args!("f16_from_f{from}"), self.word_type, &[value, mode]);
        self.resize(word, 16)
    }

    pub(super) fn float_of_half(&mut self, bits: Value) -> Value {
        let (float, word) = (self.builder.ty(Type::Float(32)), self.resize(bits, 32));
        self.call_library(format_args!("f32_from_f16"), float, &[word])
    }

    /// To the nearest bfloat16, with ties to even. A NaN stays one.
    fn brain_float(&mut self, value: Value) -> Value {
        let bits = self.bits_of(value);
        let high = self.with(Op::ShiftRightLogical, bits, 16);
        let (is_odd, almost_half) = (self.with(Op::BitwiseAnd, high, 1), self.with(Op::IAdd, bits, 0x7FFF));
        let raised = self.binary(Op::IAdd, almost_half, is_odd);
        let (rounded, quiet) =
            (self.with(Op::ShiftRightLogical, raised, 16), self.with(Op::BitwiseOr, high, 0x40));
        let is_nan = self.compare(Op::FUnordNotEqual, value, value);
        let result = self.select(is_nan, quiet, rounded);
        self.resize(result, 16)
    }

    /// Computes in `float` what has halves for its operands or its result.
    pub(super) fn through_float(
        &mut self,
        ty: TypeId,
        inputs: &[Value],
        compute: impl FnOnce(&mut Self, TypeId, &[Value]) -> Value,
    ) -> Value {
        let widened = |&input: &Value| match self.is_float(self.type_of(input)) {
            true => self.convert(Op::FConvert, input, Type::Float(32)),
            false => input,
        };
        let inputs: Values = inputs.iter().map(widened).collect();
        if !self.is_float(ty) {
            return compute(self, ty, &inputs);
        }
        let float = self.builder.ty(Type::Float(32));
        let wide = self.vector_type(float, self.lanes_of(ty).1);
        let result = compute(self, wide, &inputs);
        self.narrow_float(result, ty, FPRoundingMode::RTE)
    }
}
