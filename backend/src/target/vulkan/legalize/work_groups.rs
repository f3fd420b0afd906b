//! What a whole work-group does together: broadcasts, reductions, scans and copies. A shader has none of them.

use spirv::{BuiltIn, GlslStd450Op as Glsl, GroupOperation, MemorySemantics, Op, Scope, StorageClass};

use super::Legalizer;
use super::arithmetic::float_limits;
use super::conversions::range;
use crate::build::MemoryAccess;
use crate::ir::{AddressSpace, Type, Value};
use crate::target::vulkan::reference::{Launch, Reference};
use crate::target::vulkan::shader::Shader;

impl Legalizer<'_> {
    /// The work-items take turns with the elements, and are done when the call returns.
    pub(super) fn async_copy(&mut self, copy: Value) -> Value {
        let [target, source] = [1, 2].map(|index| self.pointer(self.operand(copy, index)));
        let (space, element) = self.source.pointee(self.operand(copy, 1));
        let layout = self.source.layout(element);
        let [count, stride, event] = [3, 4, 5].map(|index| self.input(copy, index));
        let first = self.out.work_item_value(BuiltIn::LocalInvocationIndex, self.out.type_of(count));
        self.out.count(first, count, |out, index| {
            // The stride is that of the side in global memory.
            let spread = out.binary(Op::IMul, index, stride);
            let (to, from) = if space == AddressSpace::Local { (index, spread) } else { (spread, index) };
            let (target, source) =
                (out.advance_by(target, to, layout.size), out.advance_by(source, from, layout.size));
            out.copy(target, source, layout.size, MemoryAccess::aligned(layout.alignment));
            let items = out.items(Launch::LocalSize);
            let step = out.resize(items, out.width(index));
            out.binary(Op::IAdd, index, step)
        });
        event
    }
}

impl Shader<'_> {
    fn barrier_for(&mut self, memory: MemorySemantics) {
        self.synchronize(Some(Scope::Workgroup), Scope::Workgroup, MemorySemantics::ACQUIRE_RELEASE | memory);
    }

    pub(super) fn wait_for_copies(&mut self) {
        self.barrier_for(MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::UNIFORM_MEMORY);
    }

    /// The scalar that another work-item of the group gives.
    fn exchange(&mut self, value: Value, from: Value) -> Value {
        let ty = self.type_of(value);
        if self.builder.describe(ty) == Type::Bool {
            let [yes, no] = [1, 0].map(|word| self.word(word));
            let word = self.select(value, yes, no);
            let other = self.exchange(word, from);
            return self.compare_with(Op::INotEqual, other, 0);
        }
        let (own, size) = (self.builtin(BuiltIn::LocalInvocationIndex, 1), self.size_of(ty).min(4));
        let mut words = self.cut(value, size);
        for word in &mut words {
            let slot = self.element(Reference::Exchange, StorageClass::Workgroup, self.word_type, own);
            self.write(slot, *word);
            self.barrier_for(MemorySemantics::WORKGROUP_MEMORY);
            let slot = self.element(Reference::Exchange, StorageClass::Workgroup, self.word_type, from);
            *word = self.read(slot);
            self.barrier_for(MemorySemantics::WORKGROUP_MEMORY);
        }
        self.join(words, size, ty)
    }

    pub(super) fn work_group_broadcast(&mut self, value: Value, position: Value) -> Value {
        let (position, size) = (self.resize(position, 32), self.launch(Launch::LocalSize));
        let from = self.linear(position, size);
        self.exchange(value, from)
    }

    /// `op` is the instruction that would do it for a sub-group. Each step doubles the run of work-items that a value covers.
    pub(super) fn work_group_scan(&mut self, op: Op, operation: GroupOperation, value: Value) -> Value {
        let (own, items) = (self.builtin(BuiltIn::LocalInvocationIndex, 1), self.items(Launch::LocalSize));
        let earlier = |this: &mut Self, value: Value, distance: Value| {
            let (exists, position) =
                (this.compare(Op::UGreaterThanEqual, own, distance), this.binary(Op::ISub, own, distance));
            let from = this.select(exists, position, own);
            (exists, this.exchange(value, from))
        };
        let (running, one) = (self.temporary(self.type_of(value)), self.word(1));
        self.write(running, value);
        self.count(one, items, |this, distance| {
            let covered = this.read(running);
            let (exists, before) = earlier(this, covered, distance);
            let combined = this.combine(op, before, covered);
            let covered = this.select(exists, combined, covered);
            this.write(running, covered);
            this.with(Op::ShiftLeftLogical, distance, 1)
        });
        let inclusive = self.read(running);
        match operation {
            GroupOperation::InclusiveScan => inclusive,
            GroupOperation::ExclusiveScan => {
                let ((exists, before), identity) = (earlier(self, inclusive, one), self.identity(op, value));
                self.select(exists, before, identity)
            }
            _ => {
                let last = self.with(Op::ISub, items, 1);
                self.exchange(inclusive, last)
            }
        }
    }

    fn combine(&mut self, op: Op, left: Value, right: Value) -> Value {
        use Op::*;
        let plain = match op {
            GroupNonUniformSMin => return self.glsl(Glsl::SMin, &[left, right]),
            GroupNonUniformUMin => return self.glsl(Glsl::UMin, &[left, right]),
            GroupNonUniformFMin => return self.glsl(Glsl::NMin, &[left, right]),
            GroupNonUniformSMax => return self.glsl(Glsl::SMax, &[left, right]),
            GroupNonUniformUMax => return self.glsl(Glsl::UMax, &[left, right]),
            GroupNonUniformFMax => return self.glsl(Glsl::NMax, &[left, right]),
            GroupNonUniformIAdd => IAdd,
            GroupNonUniformFAdd => FAdd,
            GroupNonUniformIMul => IMul,
            GroupNonUniformFMul => FMul,
            GroupNonUniformBitwiseAnd => BitwiseAnd,
            GroupNonUniformBitwiseOr => BitwiseOr,
            GroupNonUniformBitwiseXor => BitwiseXor,
            GroupNonUniformLogicalAnd => LogicalAnd,
            GroupNonUniformLogicalOr => LogicalOr,
            _ => LogicalNotEqual,
        };
        self.binary(plain, left, right)
    }

    /// What an exclusive scan gives the first work-item.
    fn identity(&mut self, op: Op, model: Value) -> Value {
        use Op::*;
        let width = self.width(model);
        let bits = match op {
            GroupNonUniformIMul | GroupNonUniformLogicalAnd => 1,
            GroupNonUniformUMin | GroupNonUniformBitwiseAnd => u64::MAX,
            GroupNonUniformSMin => range(width, true).1 as u64,
            GroupNonUniformSMax => range(width, true).0 as u64,
            GroupNonUniformFMin => float_limits(width).1,
            GroupNonUniformFMax => float_limits(width).1 | 1 << (width - 1),
            // The exponent of 1 has all its bits but the top one.
            GroupNonUniformFMul => float_limits(width).1 >> 1 & float_limits(width).1,
            _ => 0,
        };
        self.like(model, bits)
    }
}
