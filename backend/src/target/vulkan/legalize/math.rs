//! The functions of `OpenCL.std` on floats. Those that `GLSL.std.450` computes exactly are its instructions, and its
//! approximations serve `native_*`. All others call the [library](crate::target::vulkan::library).

use std::f64::consts::{LOG2_10, LOG10_2, PI};
use std::fmt::Display;

use spirv::{GlslStd450Op as Glsl, Op, OpenclStd100Op as Std};

use super::arithmetic::float_limits;
use crate::ir::{Type, TypeId, Value};
use crate::target::vulkan::shader::{Shader, Values};

impl Shader<'_> {
    /// Any function that takes no pointer.
    pub(super) fn function(&mut self, op: Std, ty: TypeId, inputs: &[Value]) -> Value {
        use Std::*;
        match op {
            shuffle | shuffle2 => self.pick_lanes(ty, inputs),
            _ => self.by_parts(ty, inputs, |this, ty, parts| match (op, parts) {
                (select, &[no, yes, test]) => this.select_lanes(no, yes, test),
                (bitselect, &[clear, set, mask]) => this.select_bits(clear, set, mask),
                (nan, _) => {
                    let (least_normal, infinity) = float_limits(this.lane_bits(ty));
                    this.builder.constant(ty, infinity | least_normal >> 1)
                }
                _ if this.is_float(this.type_of(parts[0])) => this.float_function(op, ty, parts),
                _ => this.integer_function(op, ty, parts),
            }),
        }
    }

    /// Calls the library for each lane, by the type of the first argument.
    pub(super) fn library_function(&mut self, name: impl Display, ty: TypeId, inputs: &[Value]) -> Value {
        let (kind, width) =
            (if self.is_float(self.type_of(inputs[0])) { 'f' } else { 'i' }, self.width(inputs[0]));
        self.by_lanes(ty, inputs, |this, element, scalars| {
            this.call_library(format_args!("{name}_{kind}{width}"), element, scalars)
        })
    }

    pub(super) fn float_function(&mut self, op: Std, ty: TypeId, inputs: &[Value]) -> Value {
        use Std::*;
        let (modes, width) = (self.shape.modes, self.width(inputs[0]));
        match (op, inputs) {
            (fabs, _) => self.glsl(Glsl::FAbs, inputs),
            (floor, _) => self.glsl(Glsl::Floor, inputs),
            (ceil | trunc | rint, _) if width == 64 => {
                self.library_function(format_args!("{op:?}"), ty, inputs)
            }
            (ceil, _) => self.glsl(Glsl::Ceil, inputs),
            (trunc, _) => self.glsl(Glsl::Trunc, inputs),
            (rint, _) => self.glsl(Glsl::RoundEven, inputs),
            (fmin | fmin_common, _) => self.glsl(Glsl::NMin, inputs),
            (fmax | fmax_common, _) => self.glsl(Glsl::NMax, inputs),
            (fclamp, _) => self.glsl(Glsl::NClamp, inputs),
            (mad, _) if self.may_contract => self.glsl(Glsl::Fma, inputs),
            (mad, _) => self.fused(inputs),
            (fma, _) if modes.fuses => self.fused(inputs),
            (copysign, &[magnitude, negative]) => {
                let mask = self.like(magnitude, 1 << (width - 1));
                self.select_bits(magnitude, negative, mask)
            }
            (nextafter, &[from, toward]) if width == 16 => self.next_half(from, toward),
            (fma, _) if width == 16 => self
                .through_float(ty, inputs, |this, ty, wide| this.library_function("fma_of_halves", ty, wide)),
            _ if width == 16 => {
                self.through_float(ty, inputs, |this, ty, wide| this.float_function(op, ty, wide))
            }
            (sqrt, _) if width == 32 && modes.exact_division => {
                self.library_function("exact_sqrt", ty, inputs)
            }
            (sqrt | half_sqrt, _) => self.glsl(Glsl::Sqrt, inputs),
            // Both allow 2 ULP.
            (rsqrt | half_rsqrt, _) if width == 32 => self.glsl(Glsl::InverseSqrt, inputs),
            (half_divide, &[left, right]) => self.divide(left, right),
            (half_recip, &[value]) => {
                let one = self.float_like(value, 1.0);
                self.divide(one, value)
            }
            (degrees, &[value]) => self.times(value, 180.0 / PI),
            (radians, &[value]) => self.times(value, PI / 180.0),
            (mix, &[start, end, share]) => {
                let span = self.binary(Op::FSub, end, start);
                self.glsl(Glsl::Fma, &[span, share, start])
            }
            (step, &[edge, value]) => {
                let [below, above] = [0.0, 1.0].map(|number| self.float_like(value, number));
                let is_below = self.compare(Op::FOrdLessThan, value, edge);
                self.select(is_below, below, above)
            }
            (cross | distance | length | normalize | fast_distance | fast_length | fast_normalize, _) => {
                self.geometric(op, ty, inputs)
            }
            _ => {
                let name = format!("{op:?}");
                let (family, stem) = name.split_once('_').unwrap_or(("", &name));
                let may_approximate = family == "native" || (modes.relaxed_math && width == 32);
                let approximation = may_approximate.then(|| self.approximate(stem, inputs)).flatten();
                approximation.unwrap_or_else(|| self.library_function(stem, ty, inputs))
            }
        }
    }

    /// With this decoration a driver treats every `Fma` alike, so [one trial](crate::target::vulkan::entry) speaks for all.
    pub(in crate::target::vulkan) fn fused(&mut self, inputs: &[Value]) -> Value {
        let result = self.glsl(Glsl::Fma, inputs);
        self.builder.decorate(result, spirv::Decoration::NoContraction, None);
        result
    }

    fn times(&mut self, value: Value, factor: f64) -> Value {
        let factor = self.float_like(value, factor);
        self.binary(Op::FMul, value, factor)
    }

    fn approximate(&mut self, name: &str, inputs: &[Value]) -> Option<Value> {
        let op = match name {
            "sin" => Glsl::Sin,
            "cos" => Glsl::Cos,
            "tan" => Glsl::Tan,
            "exp" => Glsl::Exp,
            "exp2" => Glsl::Exp2,
            "log" => Glsl::Log,
            "log2" => Glsl::Log2,
            "powr" => Glsl::Pow,
            "sqrt" => Glsl::Sqrt,
            "rsqrt" => Glsl::InverseSqrt,
            "exp10" => {
                let power = self.times(inputs[0], LOG2_10);
                return Some(self.glsl(Glsl::Exp2, &[power]));
            }
            "log10" => {
                let logarithm = self.glsl(Glsl::Log2, inputs);
                return Some(self.times(logarithm, LOG10_2));
            }
            "divide" => return Some(self.binary(Op::FDiv, inputs[0], inputs[1])),
            "recip" => {
                let one = self.float_like(inputs[0], 1.0);
                return Some(self.binary(Op::FDiv, one, inputs[0]));
            }
            _ => return None,
        };
        Some(self.glsl(op, inputs))
    }

    fn geometric(&mut self, op: Std, ty: TypeId, inputs: &[Value]) -> Value {
        let (element, lanes) = self.lanes_of(self.type_of(inputs[0]));
        let is_fast = (self.shape.modes.relaxed_math && self.width(inputs[0]) == 32)
            || matches!(op, Std::fast_distance | Std::fast_length | Std::fast_normalize);
        let vector = match (op, inputs) {
            (Std::cross, _) => {
                let triples: Values = inputs.iter().map(|&input| self.with_length(input, 3)).collect();
                let product = self.glsl(Glsl::Cross, &triples);
                return self.with_length(product, lanes);
            }
            (_, &[from, to]) => self.binary(Op::FSub, from, to),
            _ => inputs[0],
        };
        let (width, normalizes) = (self.width(vector), matches!(op, Std::normalize | Std::fast_normalize));
        if !is_fast {
            let padded = self.with_length(vector, 4);
            if !normalizes {
                return self.call_library(format_args!("length_f{width}"), element, &[padded]);
            }
            let unit = self.call_library(format_args!("normalize_f{width}"), self.type_of(padded), &[padded]);
            return self.with_length(unit, lanes);
        }
        let square = self.dot(vector, vector);
        if !normalizes {
            return self.glsl(Glsl::Sqrt, &[square]);
        }
        let (inverse, is_zero) =
            (self.glsl(Glsl::InverseSqrt, &[square]), self.compare_with(Op::FOrdEqual, square, 0));
        let inverse = self.splat(inverse, self.lanes_of(ty).1);
        let unit = self.binary(Op::FMul, vector, inverse);
        self.select(is_zero, vector, unit)
    }

    /// A step in `float` would be rounded away.
    fn next_half(&mut self, from: Value, toward: Value) -> Value {
        const SIGN: u64 = 0x8000;
        let ty = self.type_of(from);
        // As `float`s, none is a denormal that could be flushed.
        let [start, end] = [from, toward].map(|half| {
            let bits = self.bits_of(half);
            let float = self.builder.ty(Type::Float(32));
            let floats = self.vector_type(float, self.lanes_of(ty).1);
            self.by_lanes(floats, &[bits], |this, _, bits| this.float_of_half(bits[0]))
        });
        let [bits, goal] = [from, toward].map(|half| self.bits_of(half));
        let (rises, is_positive) =
            (self.compare(Op::FOrdLessThan, start, end), self.compare_with(Op::FOrdGreaterThan, start, 0));
        let grows = self.binary(Op::LogicalEqual, rises, is_positive);
        let [larger, smaller] = [Op::IAdd, Op::ISub].map(|op| self.with(op, bits, 1));
        let sign = self.with(Op::BitwiseAnd, goal, SIGN);
        let cases = [
            (self.compare_with(Op::FOrdEqual, start, 0), self.with(Op::BitwiseOr, sign, 1)),
            (self.compare(Op::FUnordEqual, start, end), goal),
            (self.compare(Op::FUnordNotEqual, start, start), bits),
        ];
        let usual = self.select(grows, larger, smaller);
        let result =
            cases.into_iter().fold(usual, |rest, (applies, special)| self.select(applies, special, rest));
        self.bitcast(result, ty)
    }

    /// A function that also stores a result, of the type `second`.
    pub(super) fn two_results(&mut self, op: Std, inputs: &[Value], second: TypeId) -> (Value, Value) {
        const GREATEST_HALF_BELOW_ONE: f64 = 1.0 - 1.0 / 2048.0;
        let (element, lanes) = self.lanes_of(self.type_of(inputs[0]));
        let (width, second_element) = (self.width(inputs[0]).max(32), self.lanes_of(second).0);
        let wide = self.builder.ty(Type::Float(width));
        let pair_type = self.vector_type(wide, 2);
        let (mut firsts, mut seconds) = (Vec::new(), Vec::new());
        for lane in 0..lanes {
            let widened = |&input: &Value| {
                let scalar = self.lane(input, lane);
                self.builder.op(Op::FConvert, wide, &[scalar])
            };
            let scalars: Values = inputs.iter().map(widened).collect();
            let [mut first, other] = if op == Std::sincos && self.shape.modes.relaxed_math && width == 32 {
                [Glsl::Sin, Glsl::Cos].map(|op| self.glsl(op, &scalars))
            } else {
                let pair = self.call_library(format_args!("{op:?}_f{width}"), pair_type, &scalars);
                [0, 1].map(|lane| self.lane(pair, lane))
            };
            if op == Std::fract && element != wide {
                let limit = self.float_like(first, GREATEST_HALF_BELOW_ONE);
                let is_above = self.compare(Op::FOrdGreaterThan, first, limit);
                first = self.select(is_above, limit, first);
            }
            firsts.push(self.compute(Op::FConvert, element, &[first]));
            let conversion = if self.is_float(second) { Op::FConvert } else { Op::ConvertFToS };
            seconds.push(self.builder.op(conversion, second_element, &[other]));
        }
        (self.vector(&firsts), self.vector(&seconds))
    }
}
