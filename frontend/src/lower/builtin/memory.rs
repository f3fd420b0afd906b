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

    /// SPIR-V copies one line at a time, so each copy joins the event of the one before.
    pub(super) fn async_copy_lines(&mut self) -> Value {
        let &[target, target_offset, source, source_offset, element, length, lines, ref rest @ .., event] =
            self.arguments
        else {
            unreachable!("the table has these parameters")
        };
        let (zero, one, size_type) = (self.size(0), self.size(1), self.builder.type_of(lines));
        // The steps from line to line and from plane to plane, in the source and in the target.
        let (planes, steps) = match *rest {
            [source_line, target_line] => (one, [[source_line, zero], [target_line, zero]]),
            [planes, source_line, source_plane, target_line, target_plane] => {
                (planes, [[source_line, source_plane], [target_line, target_plane]])
            }
            _ => unreachable!("a copy has two dimensions or three"),
        };
        let mut arithmetic = |op, left, right| self.builder.op(op, size_type, &[left, right]);
        let (total, bytes) = (arithmetic(Op::IMul, lines, planes), arithmetic(Op::IMul, length, element));
        // With no lines there is one empty copy, so that there is an event to wait for.
        let is_empty = self.compare(Op::IEqual, total, 0);
        let (bytes, lines) = (self.select(is_empty, zero, bytes), self.select(is_empty, one, lines));

        let (done, joined) = (self.builder.variable(size_type), self.builder.variable(self.result));
        self.builder.write(done, zero);
        self.builder.write(joined, event);
        let [body, exit] = [(); 2].map(|()| self.builder.block());
        self.builder.enter(body);
        let (index, event) = (self.builder.read(done), self.builder.read(joined));
        let position = [Op::UMod, Op::UDiv].map(|op| self.builder.op(op, size_type, &[index, lines]));
        let source = self.line_address(source, source_offset, position, steps[0], element);
        let target = self.line_address(target, target_offset, position, steps[1], element);
        let event = self.scoped(
            Op::GroupAsyncCopy,
            self.result,
            Scope::Workgroup,
            &operands(&[target, source, bytes, one, event]),
        );
        let (next, bool) = (self.with_constant(Op::IAdd, index, 1), self.builder.ty(Type::Bool));
        self.builder.write(done, next);
        self.builder.write(joined, event);
        let has_more = self.builder.op(Op::ULessThan, bool, &[next, total]);
        self.builder.branch_if(has_more, body, exit);
        self.builder.seal(body);
        self.builder.seal_and_enter(exit);
        event
    }

    /// `position` has a line and a plane, and `steps` their lengths. Offsets count elements of `element` bytes.
    fn line_address(
        &mut self,
        base: Value,
        mut offset: Value,
        position: [Value; 2],
        steps: [Value; 2],
        element: Value,
    ) -> Value {
        let size_type = self.builder.type_of(position[0]);
        for (count, step) in position.into_iter().zip(steps) {
            let distance = self.builder.op(Op::IMul, size_type, &[count, step]);
            offset = self.builder.op(Op::IAdd, size_type, &[offset, distance]);
        }
        let offset = self.builder.op(Op::IMul, size_type, &[offset, element]);
        self.builder.op(Op::PtrAccessChain, self.builder.type_of(base), &[base, offset])
    }

    pub(super) fn wait_for_copies(&mut self) {
        let scope = self.word(Scope::Workgroup as u32);
        self.builder.effect(Op::GroupWaitEvents, &operands(&[scope, self.arguments[0], self.arguments[1]]));
    }

    pub(super) fn narrow_pointer(&mut self) -> Value {
        let Type::Pointer(space, _) = self.builder.describe(self.result) else {
            unreachable!("it gives a pointer")
        };
        let operands = [self.arguments[0].into(), Operand::Space(space)];
        self.builder.instruction(Op::GenericCastToPtrExplicit, self.result, &operands)
    }

    pub(super) fn fence_of_pointer(&mut self) -> Value {
        let semantics =
            self.builder.instruction(Op::GenericPtrMemSemantics, self.result, &operands(self.arguments));
        self.translate_flags(semantics, FENCE_FLAGS.map(|(flag, memory)| (memory, flag)))
    }
}
