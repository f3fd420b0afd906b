//! The builtins of gcc and clang that have no OpenCL function behind them.

use spirv::{Op, OpenclStd100Op as StdOp};
use spvc_backend::{MemoryAccess, Type, Value};

use super::Call;
use crate::builtins::lowering::Gnu;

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
                self.extended(StdOp::rotate, &[first, leftward])
            }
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
