//! The builtins of gcc and clang that have no OpenCL function behind them.

use spirv::{Op, OpenclStd100Op as StdOp};
use spvc_backend::{MemoryAccess, Type, Value};

use super::{Call, by_kind};
use crate::builtins::lowering::Gnu;
use crate::tree::fold;
use crate::types::Scalar;

/// An integer of twice the width of its halves, in two's complement.
#[derive(Clone, Copy)]
struct Wide {
    low: Value,
    high: Value,
}

impl Call<'_> {
    pub(super) fn gnu(&mut self, function: Gnu) -> Option<Value> {
        let first = self.arguments[0];
        Some(match function {
            Gnu::Count(op) => {
                let count = self.count_bits(op, first);
                let Some(&for_zero) = self.arguments.get(1) else { return Some(count) };
                let is_zero = self.compare(Op::IEqual, first, 0);
                self.select(is_zero, for_zero, count)
            }
            Gnu::RedundantSignBits => {
                let sign =
                    self.with_constant(Op::ShiftRightArithmetic, first, (self.element(0).bits() - 1).into());
                let differences =
                    self.builder.op(Op::BitwiseXor, self.builder.type_of(first), &[first, sign]);
                let with_sign = self.count_bits(StdOp::clz, differences);
                self.with_constant(Op::ISub, with_sign, 1)
            }
            Gnu::ReverseBits => self.reverse_bits(),
            Gnu::Parity => {
                let count = self.count_bits(StdOp::popcount, first);
                self.with_constant(Op::BitwiseAnd, count, 1)
            }
            Gnu::FindFirstSet => {
                let below = self.count_bits(StdOp::ctz, first);
                let position = self.with_constant(Op::IAdd, below, 1);
                let (is_zero, zero) = (self.compare(Op::IEqual, first, 0), self.word(0));
                self.select(is_zero, zero, position)
            }
            Gnu::SwapBytes => {
                let (byte, count) = (self.builder.ty(Type::Int(8)), self.element(0).bytes() as u32);
                let ty = self.builder.vector_type(byte, count);
                let bytes = self.builder.op(Op::Bitcast, ty, &[first]);
                let swapped = self.builder.shuffle(bytes, bytes, (0..count).rev().map(Some));
                self.builder.op(Op::Bitcast, self.result, &[swapped])
            }
            Gnu::RotateRight => {
                let leftward = self.builder.op(Op::SNegate, self.result, &[self.arguments[1]]);
                self.builder.rotate(first, leftward)
            }
            Gnu::Overflow(op) => self.overflow(op),
            Gnu::WithCarry(op) => self.with_carry(op),
            Gnu::Reduce(op) => self.reduce_lanes(|call, pair| call.builder.op(op, call.result, &pair)),
            Gnu::ReduceStd(signed, unsigned, float) => {
                let op = by_kind(self.element(0), signed, unsigned, float);
                self.reduce_lanes(|call, pair| call.extended(op, &pair))
            }
            Gnu::CopyMemory => self.copy_memory(),
            Gnu::MoveMemory => self.move_memory(),
            Gnu::FillMemory => self.fill_memory(),
            Gnu::StringLength => self.string_length(),
            Gnu::NontemporalLoad => self.nontemporal_load(),
            Gnu::NontemporalStore => return self.effect(Self::nontemporal_store),
            Gnu::LoadHalf => self.load_half(),
            Gnu::StoreHalf => {
                let start = self.size(0);
                self.extended(StdOp::vstore_half, &[first, start, self.arguments[1]])
            }
            Gnu::Canonicalize => {
                let one = self.builder.constant(self.result, fold::round(self.element(0), 1.0));
                self.builder.op(Op::FMul, self.result, &[first, one])
            }
            Gnu::Identity => first,
            Gnu::Nothing => return None,
        })
    }

    fn count_bits(&mut self, op: StdOp, value: Value) -> Value {
        let count = self.builder.extended(op, self.builder.type_of(value), &[value.into()]);
        self.builder.op(Op::UConvert, self.result, &[count])
    }

    /// Works in twice the width of the widest type, where no result is lost. PoCL cannot run `OpIAddCarry`.
    fn overflow(&mut self, op: Op) -> Value {
        let (place, bool) = (self.arguments[2], self.result);
        let stored = self.overload.parameters[2].pointee().and_then(|ty| ty.as_scalar()).expect("an integer");
        let bits = stored.bits().max(self.element(0).bits()).max(self.element(1).bits());
        let half = self.builder.ty(Type::Int(bits));
        let [a, b] = [0, 1].map(|index| self.widened(self.arguments[index], self.element(index), bits));

        let low = self.builder.op(op, half, &[a.low, b.low]);
        let high = if op == Op::IMul {
            let carried = self.builder.extended(StdOp::u_mul_hi, half, &[a.low.into(), b.low.into()]);
            [[a.high, b.low], [a.low, b.high]].into_iter().fold(carried, |sum, factors| {
                let product = self.builder.op(Op::IMul, half, &factors);
                self.builder.op(Op::IAdd, half, &[sum, product])
            })
        } else {
            let carries = self.builder.op(
                Op::ULessThan,
                bool,
                &if op == Op::IAdd { [low, a.low] } else { [a.low, low] },
            );
            let [one, zero] = [1, 0].map(|bit| self.builder.int(bits, bit));
            let carry = self.select(carries, one, zero);
            let high = self.builder.op(op, half, &[a.high, b.high]);
            self.builder.op(op, half, &[high, carry])
        };

        let result = self.builder.op(Op::UConvert, self.builder.pointee(place).1, &[low]);
        self.builder.store(place, result, MemoryAccess::aligned(stored.bytes()));
        let kept = self.widened(result, stored, bits);
        let lost =
            [[kept.low, low], [kept.high, high]].map(|pair| self.builder.op(Op::INotEqual, bool, &pair));
        self.builder.op(Op::LogicalOr, bool, &lost)
    }

    fn widened(&mut self, value: Value, ty: Scalar, half_bits: u32) -> Wide {
        let half = self.builder.ty(Type::Int(half_bits));
        if ty.is_signed_integer() {
            let low = self.builder.op(Op::SConvert, half, &[value]);
            Wide { low, high: self.with_constant(Op::ShiftRightArithmetic, low, (half_bits - 1).into()) }
        } else {
            Wide { low: self.builder.op(Op::UConvert, half, &[value]), high: self.builder.zero(half) }
        }
    }

    /// Swaps halves, then quarters, and so on. `OpBitReverse` needs an extension that a device may lack.
    fn reverse_bits(&mut self) -> Value {
        let width = self.element(0).bits();
        let all = u64::MAX >> (u64::BITS - width);
        (0..width.ilog2()).map(|level| 1u64 << level).fold(self.arguments[0], |value, run| {
            let lower_runs = all / ((1 << run) + 1);
            let lower = self.with_constant(Op::BitwiseAnd, value, lower_runs);
            let raised = self.with_constant(Op::ShiftLeftLogical, lower, run);
            let shifted = self.with_constant(Op::ShiftRightLogical, value, run);
            let lowered = self.with_constant(Op::BitwiseAnd, shifted, lower_runs);
            self.builder.op(Op::BitwiseOr, self.result, &[raised, lowered])
        })
    }

    fn with_carry(&mut self, op: Op) -> Value {
        let bool = self.builder.ty(Type::Bool);
        let mut step = |left: Value, right: Value| {
            let result = self.builder.op(op, self.result, &[left, right]);
            let compared = if op == Op::IAdd { [result, left] } else { [left, result] };
            (result, self.builder.op(Op::ULessThan, bool, &compared))
        };
        let (partial, first_carries) = step(self.arguments[0], self.arguments[1]);
        let (result, second_carries) = step(partial, self.arguments[2]);
        let carries = self.builder.op(Op::LogicalOr, bool, &[first_carries, second_carries]);
        let carry = self.truth(carries);
        self.builder.store(self.arguments[3], carry, MemoryAccess::aligned(self.element(0).bytes()));
        result
    }

    fn reduce_lanes(&mut self, combine: impl Fn(&mut Self, [Value; 2]) -> Value) -> Value {
        let vector = self.arguments[0];
        let first = self.builder.extract(vector, 0);
        (1..self.lanes(vector)).fold(first, |so_far, lane| {
            let next = self.builder.extract(vector, lane);
            combine(self, [so_far, next])
        })
    }
}
