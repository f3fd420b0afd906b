//! The integer and selecting functions of `OpenCL.std`.

use spirv::{GlslStd450Op as Glsl, Op, OpenclStd100Op as Std};

use crate::ir::{TypeId, Value};
use crate::target::vulkan::shader::{Shader, Values};

impl Shader<'_> {
    /// For at most four lanes.
    pub(super) fn integer_function(&mut self, op: Std, ty: TypeId, inputs: &[Value]) -> Value {
        use Std::*;
        match (op, inputs) {
            (u_abs, &[value]) => value,
            (s_abs, _) => self.glsl(Glsl::SAbs, inputs),
            (s_min, _) => self.glsl(Glsl::SMin, inputs),
            (u_min, _) => self.glsl(Glsl::UMin, inputs),
            (s_max, _) => self.glsl(Glsl::SMax, inputs),
            (u_max, _) => self.glsl(Glsl::UMax, inputs),
            (s_clamp, _) => self.glsl(Glsl::SClamp, inputs),
            (u_clamp, _) => self.glsl(Glsl::UClamp, inputs),
            (rotate, &[value, count]) => self.rotate(value, count),
            (s_upsample | u_upsample, &[high, low]) => self.upsample(high, low),
            (s_mul24 | u_mul24, &[left, right]) => self.binary(Op::IMul, left, right),
            (s_mad24 | u_mad24 | s_mad_hi | u_mad_hi, &[left, right, addend]) => {
                let product = match op {
                    s_mad_hi => self.integer_function(s_mul_hi, ty, &[left, right]),
                    u_mad_hi => self.integer_function(u_mul_hi, ty, &[left, right]),
                    _ => self.binary(Op::IMul, left, right),
                };
                self.binary(Op::IAdd, product, addend)
            }
            _ if self.lane_bits(ty) == 64 => self.library_function(format_args!("{op:?}"), ty, inputs),
            (s_mul_hi | u_mul_hi, &[left, right]) => {
                let width = self.width(left);
                let [left, right] =
                    [left, right].map(|factor| self.extend(factor, (2 * width).max(32), op == s_mul_hi));
                let product = self.binary(Op::IMul, left, right);
                let high = self.with(Op::ShiftRightLogical, product, width.into());
                self.resize(high, width)
            }
            (clz | ctz | popcount, &[value]) => self.count_bits(op, value),
            _ => self.through_words(op, ty, inputs),
        }
    }

    fn through_words(&mut self, op: Std, ty: TypeId, inputs: &[Value]) -> Value {
        let (name, width) = (format!("{op:?}"), self.lane_bits(ty));
        let is_signed = name.starts_with("s_");
        let words: Values = inputs.iter().map(|&input| self.extend(input, 32, is_signed)).collect();
        let result = self.library_function(&name, self.type_of(words[0]), &words);
        if name.ends_with("_sat") {
            self.saturate(result, is_signed, width, is_signed)
        } else {
            self.resize(result, width)
        }
    }

    /// The searches give -1 for zero.
    fn count_bits(&mut self, op: Std, value: Value) -> Value {
        let (width, word) = (self.width(value), self.resize(value, 32));
        let count = match op {
            Std::clz => {
                let (highest, top) =
                    (self.glsl(Glsl::FindUMsb, &[word]), self.like(word, (width - 1).into()));
                self.binary(Op::ISub, top, highest)
            }
            Std::ctz => {
                let (lowest, all) = (self.glsl(Glsl::FindILsb, &[word]), self.like(word, width.into()));
                self.glsl(Glsl::UMin, &[lowest, all])
            }
            _ => {
                // NVIDIA's driver counts a `short` that has been extended by zeros as if it had been by its sign.
                let raised = self.with(Op::ShiftLeftLogical, word, (32 - width).into());
                self.unary(Op::BitCount, raised)
            }
        };
        self.resize(count, width)
    }

    fn rotate(&mut self, value: Value, count: Value) -> Value {
        let mask = u64::from(self.width(value) - 1);
        let opposite = self.unary(Op::SNegate, count);
        let [left, right] = [count, opposite].map(|count| self.with(Op::BitwiseAnd, count, mask));
        let (raised, lowered) = (
            self.binary(Op::ShiftLeftLogical, value, left),
            self.binary(Op::ShiftRightLogical, value, right),
        );
        self.binary(Op::BitwiseOr, raised, lowered)
    }

    pub(super) fn upsample(&mut self, high: Value, low: Value) -> Value {
        let width = self.width(low);
        let [high, low] = [high, low].map(|half| self.resize(half, 2 * width));
        let raised = self.with(Op::ShiftLeftLogical, high, width.into());
        self.binary(Op::BitwiseOr, raised, low)
    }

    /// `bitselect`, on any numbers.
    pub(super) fn select_bits(&mut self, clear: Value, set: Value, mask: Value) -> Value {
        let ty = self.type_of(clear);
        let [clear, set, mask] = [clear, set, mask].map(|value| self.bits_of(value));
        let differences = self.binary(Op::BitwiseXor, clear, set);
        let changes = self.binary(Op::BitwiseAnd, differences, mask);
        let bits = self.binary(Op::BitwiseXor, clear, changes);
        self.bitcast(bits, ty)
    }

    /// `select` tests the top bits of a vector, and the whole of a scalar.
    pub(super) fn select_lanes(&mut self, no: Value, yes: Value, test: Value) -> Value {
        let is_scalar = self.lanes_of(self.type_of(test)).1 == 1;
        let condition = self.compare_with(if is_scalar { Op::INotEqual } else { Op::SLessThan }, test, 0);
        self.select(condition, yes, no)
    }

    /// `shuffle` and `shuffle2`, for vectors of any length.
    pub(super) fn pick_lanes(&mut self, ty: TypeId, inputs: &[Value]) -> Value {
        let (&mask, vectors) = inputs.split_last().expect("the mask comes last");
        let length = u64::from(self.lanes_of(self.type_of(vectors[0])).1);
        self.by_lanes(ty, &[mask], |this, _, pick| {
            let index = this.with(Op::BitwiseAnd, pick[0], length - 1);
            let first = this.lane_at(vectors[0], index);
            let Some(&second) = vectors.get(1) else { return first };
            let (second, side) = (this.lane_at(second, index), this.with(Op::BitwiseAnd, pick[0], length));
            let is_second = this.compare_with(Op::INotEqual, side, 0);
            this.select(is_second, second, first)
        })
    }
}
