//! Barriers and fences, and SPIR-V's numbers for OpenCL's flags, orders and scopes. Those may be known only at
//! run time, so each translation is code, which folds when they are constants.

use spirv::{MemorySemantics, Op, Scope};
use spvc_backend::Value;

use super::{Call, operands};
use crate::builtins::lowering::{MemoryOrder, MemoryScope};
use crate::dialect::{CodeOptions, Feature, Version};

/// `CLK_LOCAL_MEM_FENCE`, `CLK_GLOBAL_MEM_FENCE` and `CLK_IMAGE_MEM_FENCE`.
pub(super) const FENCE_FLAGS: [(u32, u32); 3] = [
    (1, MemorySemantics::WORKGROUP_MEMORY.bits()),
    (2, MemorySemantics::CROSS_WORKGROUP_MEMORY.bits()),
    (4, MemorySemantics::IMAGE_MEMORY.bits()),
];
const LOCAL_AND_GLOBAL: u32 = FENCE_FLAGS[0].0 | FENCE_FLAGS[1].0;

/// SPIR-V forbids a load to release and a store to acquire, where C11 only leaves it undefined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Load,
    Store,
    Both,
}

impl Call<'_> {
    pub(super) fn barrier(&mut self, group: Scope) {
        let execution = self.word(group as u32);
        let memory = self.arguments.get(1).map_or(execution, |&scope| self.scope(scope));
        let semantics = self.fence_semantics(MemorySemantics::ACQUIRE_RELEASE);
        self.builder.effect(Op::ControlBarrier, &operands(&[execution, memory, semantics]));
    }

    pub(super) fn fence(&mut self, order: MemorySemantics) {
        let operands = operands(&[self.word(Scope::Workgroup as u32), self.fence_semantics(order)]);
        self.builder.effect(Op::MemoryBarrier, &operands);
    }

    /// An OpenCL 1.2 environment takes only sequentially consistent fences, and a later one need not have them. Where
    /// nothing is known of the device, the language's version stands for it.
    fn fence_semantics(&mut self, order: MemorySemantics) -> Value {
        let may_be_old = self.dialect.version < Version::Cl20
            && !self.dialect.switched_off.contains(Feature::SequentialOrder);
        let is_sequential = may_be_old || self.dialect.code.contains(CodeOptions::SEQUENTIAL_FENCES);
        let order = if is_sequential { MemorySemantics::SEQUENTIALLY_CONSISTENT } else { order };
        let memory = self.translate_flags(self.arguments[0], FENCE_FLAGS);
        self.with_constant(Op::BitwiseOr, memory, order.bits().into())
    }

    pub(super) fn work_item_fence(&mut self) {
        let memory = self.translate_flags(self.arguments[0], FENCE_FLAGS);
        let order = self.order(self.arguments[1], Direction::Both, MemorySemantics::empty());
        let semantics = self.builder.op(Op::BitwiseOr, self.builder.type_of(memory), &[memory, order]);
        let operands = operands(&[self.scope(self.arguments[2]), semantics]);
        self.builder.effect(Op::MemoryBarrier, &operands);
    }

    pub(super) fn thread_fence(&mut self) {
        let order =
            self.arguments.first().copied().unwrap_or_else(|| self.word(MemoryOrder::Sequential as u32));
        let scope = match self.arguments.get(1) {
            Some(&scope) => self.opencl_scope(scope),
            None => self.word(MemoryScope::Device as u32),
        };
        let arguments = [self.word(LOCAL_AND_GLOBAL), order, scope];
        self.with_arguments(&arguments).work_item_fence();
    }

    pub(super) fn compiler_fence(&mut self) {
        let flags = self.word(LOCAL_AND_GLOBAL);
        self.with_arguments(&[flags]).fence(MemorySemantics::ACQUIRE_RELEASE);
    }

    /// The semantics for a `memory_order`, which names `memory` unless it is relaxed.
    pub(super) fn order(&mut self, order: Value, direction: Direction, memory: MemorySemantics) -> Value {
        let (acquire, release) = (MemorySemantics::ACQUIRE | memory, MemorySemantics::RELEASE | memory);
        let relaxed = MemorySemantics::empty();
        let (acquire, release, both) = match direction {
            Direction::Load => (acquire, relaxed, acquire),
            Direction::Store => (relaxed, release, release),
            Direction::Both => (acquire, release, MemorySemantics::ACQUIRE_RELEASE | memory),
        };
        let cases = [
            (MemoryOrder::Relaxed, relaxed),
            (MemoryOrder::Acquire, acquire),
            (MemoryOrder::Release, release),
            (MemoryOrder::AcquireRelease, both),
        ];
        let sequential = MemorySemantics::SEQUENTIALLY_CONSISTENT | memory;
        self.translate(
            order,
            cases.map(|(order, semantics)| (order as u32, semantics.bits())),
            sequential.bits(),
        )
    }

    /// The order of a comparison's success, made at least as strong as that of its failure. SPIR-V asks for that,
    /// and C++17 does not.
    pub(super) fn covering_order(&mut self, success: Value, failure: Value) -> Value {
        use MemoryOrder::*;
        let cases = [
            (Relaxed, Acquire),
            (Acquire, Acquire),
            (Release, AcquireRelease),
            (AcquireRelease, AcquireRelease),
        ];
        let acquiring =
            self.translate(success, cases.map(|(from, to)| (from as u32, to as u32)), Sequential as u32);
        let cases =
            [(Relaxed, success), (Release, success), (Acquire, acquiring), (AcquireRelease, acquiring)];
        let sequential = self.word(Sequential as u32);
        cases.into_iter().fold(sequential, |rest, (order, covering)| {
            let matches = self.compare(Op::IEqual, failure, order as u64);
            self.select(matches, covering, rest)
        })
    }

    /// The scope for a `memory_scope`.
    pub(super) fn scope(&mut self, scope: Value) -> Value {
        let cases = [
            (MemoryScope::WorkItem, Scope::Invocation),
            (MemoryScope::SubGroup, Scope::Subgroup),
            (MemoryScope::WorkGroup, Scope::Workgroup),
            (MemoryScope::AllDevices, Scope::CrossDevice),
        ];
        self.translate(scope, cases.map(|(from, to)| (from as u32, to as u32)), Scope::Device as u32)
    }

    pub(super) fn translate(&mut self, value: Value, cases: [(u32, u32); 4], otherwise: u32) -> Value {
        let otherwise = self.word(otherwise);
        cases.into_iter().fold(otherwise, |rest, (from, to)| {
            let (matches, to) = (self.compare(Op::IEqual, value, from.into()), self.word(to));
            self.select(matches, to, rest)
        })
    }

    /// Moves each bit to another place.
    pub(super) fn translate_flags(&mut self, flags: Value, moves: [(u32, u32); 3]) -> Value {
        let none = self.word(0);
        moves.into_iter().fold(none, |others, (from, to)| {
            let bit = self.with_constant(Op::BitwiseAnd, flags, from.into());
            let shift = if to > from { Op::ShiftLeftLogical } else { Op::ShiftRightLogical };
            let moved = self.with_constant(shift, bit, to.ilog2().abs_diff(from.ilog2()).into());
            self.builder.op(Op::BitwiseOr, self.builder.type_of(flags), &[others, moved])
        })
    }
}
