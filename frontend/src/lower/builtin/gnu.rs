//! The builtins of gcc and clang that have no OpenCL function behind them.

use spirv::{Op, OpenclStd100Op as StdOp};
use spvc_backend::{MemoryAccess, Type, Value};

use super::Call;
use crate::builtins::lowering::Gnu;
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
            Gnu::Count(op) => self.count_bits(op),
            Gnu::Parity => {
                let count = self.count_bits(StdOp::popcount);
                self.with_constant(Op::BitwiseAnd, count, 1)
            }
            Gnu::FindFirstSet => {
                let below = self.count_bits(StdOp::ctz);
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
            Gnu::CopyMemory => {
                // SPIR-V forbids a constant size of zero.
                if self.builder.bits(self.arguments[2]) != Some(0) {
                    self.builder.copy(first, self.arguments[1], self.arguments[2], MemoryAccess::aligned(1));
                }
                first
            }
            Gnu::FillMemory => {
                self.fill_memory(first, self.arguments[1], self.arguments[2]);
                first
            }
            Gnu::Nothing => return None,
        })
    }

    fn count_bits(&mut self, op: StdOp) -> Value {
        let value = self.arguments[0];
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

    /// SPIR-V has no instruction for it, and drivers know this loop when they see it.
    fn fill_memory(&mut self, start: Value, value: Value, size: Value) {
        let (size_type, bool) = (self.builder.type_of(size), self.builder.ty(Type::Bool));
        let byte = self.builder.op(Op::UConvert, self.builder.pointee(start).1, &[value]);
        let (filled, zero) = (self.builder.variable(size_type), self.size(0));
        self.builder.write(filled, zero);
        let [test, body, done] = [(); 3].map(|()| self.builder.block());

        self.builder.enter(test);
        let index = self.builder.read(filled);
        let has_more = self.builder.op(Op::ULessThan, bool, &[index, size]);
        self.builder.branch_if(has_more, body, done);

        self.builder.seal_and_enter(body);
        let place = self.builder.op(Op::InBoundsPtrAccessChain, self.result, &[start, index]);
        self.builder.store(place, byte, MemoryAccess::aligned(1));
        let next = self.with_constant(Op::IAdd, index, 1);
        self.builder.write(filled, next);
        self.builder.branch(test);
        self.builder.seal(test);

        self.builder.seal_and_enter(done);
    }
}
