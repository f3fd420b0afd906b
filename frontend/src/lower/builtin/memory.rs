//! Vector loads and stores, asynchronous copies and the address space functions.

use spirv::{Op, OpenclStd100Op as StdOp, Scope};
use spvc_backend::{Operand, Type, Value};

use super::synchronization::FENCE_FLAGS;
use super::{Call, operands};
use crate::builtins::lowering::HalfLayout;

impl Call<'_> {
    pub(super) fn vector_load(&mut self, op: StdOp) -> Value {
        let mut operands = operands(self.arguments);
        operands.push(Operand::Literal(self.result_lanes()));
        self.builder.extended(op, self.result, &operands)
    }

    pub(super) fn half_load(&mut self, layout: HalfLayout) -> Value {
        match (self.result_lanes(), layout) {
            (1, _) => self.extended(StdOp::vload_half, self.arguments),
            (_, HalfLayout::Packed) => self.vector_load(StdOp::vload_halfn),
            (_, HalfLayout::Aligned) => self.vector_load(StdOp::vloada_halfn),
        }
    }

    pub(super) fn half_store(&mut self, layout: HalfLayout) -> Value {
        let (plain, rounded) = match (self.lanes(self.arguments[0]), layout) {
            (1, _) => (StdOp::vstore_half, StdOp::vstore_half_r),
            (_, HalfLayout::Packed) => (StdOp::vstore_halfn, StdOp::vstore_halfn_r),
            (_, HalfLayout::Aligned) => (StdOp::vstorea_halfn, StdOp::vstorea_halfn_r),
        };
        let rounding = self.overload.modes.rounding;
        let mut operands = operands(self.arguments);
        operands.extend(rounding.map(|mode| Operand::Literal(mode as u32)));
        self.builder.extended(if rounding.is_some() { rounded } else { plain }, self.result, &operands)
    }

    pub(super) fn async_copy(&mut self) -> Value {
        let mut operands = operands(self.arguments);
        if let [_destination, _source, _count, _event] = self.arguments {
            operands.insert(3, self.size(1).into());
        }
        self.scoped(Op::GroupAsyncCopy, self.result, Scope::Workgroup, &operands)
    }

    pub(super) fn wait_for_copies(&mut self) {
        let scope = self.word(Scope::Workgroup as u32);
        self.builder.effect(Op::GroupWaitEvents, &operands(&[scope, self.arguments[0], self.arguments[1]]));
    }

    pub(super) fn narrow_pointer(&mut self) -> Value {
        let Type::Pointer(class, _) = self.builder.describe(self.result) else {
            unreachable!("it gives a pointer")
        };
        let operands = [self.arguments[0].into(), Operand::Literal(class as u32)];
        self.instruction(Op::GenericCastToPtrExplicit, self.result, &operands)
    }

    pub(super) fn fence_of_pointer(&mut self) -> Value {
        let semantics = self.instruction(Op::GenericPtrMemSemantics, self.result, &operands(self.arguments));
        self.translate_flags(semantics, FENCE_FLAGS.map(|(flag, memory)| (memory, flag)))
    }
}
