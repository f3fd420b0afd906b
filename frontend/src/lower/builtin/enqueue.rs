//! Pipes and device-side enqueue.

use spirv::{Op, Scope};
use spvc_backend::{AddressSpace, MemoryAccess, Type, Value};

use super::{Call, operands};

impl Call<'_> {
    pub(super) fn pipe(&mut self, scope: Option<Scope>, op: Op) -> Option<Value> {
        let is_reserved = self.overload.parameters.len() == 4;
        let op = match op {
            Op::ReadPipe if is_reserved => Op::ReservedReadPipe,
            Op::WritePipe if is_reserved => Op::ReservedWritePipe,
            _ => op,
        };
        let scope = scope.map(|scope| self.word(scope as u32));
        self.core(op, &[scope.as_slice(), self.arguments].concat())
    }

    pub(super) fn launch(&mut self, op: Op) -> Value {
        const EVENTS: usize = 3;
        let mut values = self.arguments.to_vec();
        // The instruction always has a list of events to wait for, and a place for its own.
        if op == Op::EnqueueKernel && self.overload.parameters[EVENTS].as_block().is_some() {
            let event = self.builder.ty(Type::DeviceEvent);
            let pointer = self.builder.ty(Type::Pointer(AddressSpace::Generic, event));
            let none = self.builder.zero(pointer);
            values.splice(EVENTS..EVENTS, [self.word(0), none, none]);
        }
        self.builder.instruction(op, self.result, &operands(&values))
    }

    pub(super) fn nd_range(&mut self, dimensions: u8) -> Value {
        let zero = self.size(0);
        let mut extents = self.builder.type_of(zero);
        let mut given = self.arguments.to_vec();
        if dimensions > 1 {
            extents = self.builder.ty(Type::Array(extents, dimensions.into()));
            for extent in &mut given {
                let array = self.builder.cast_pointee(*extent, extents);
                *extent =
                    self.builder.load(array, MemoryAccess::aligned(self.dialect.target.pointer_bytes()));
            }
        }
        let none = self.builder.zero(extents);
        let values = match given[..] {
            [global] => [global, none, none],
            [global, local] => [global, local, none],
            [offset, global, local] => [global, local, offset],
            _ => unreachable!("the table has these parameters"),
        };
        self.builder.instruction(Op::BuildNDRange, self.result, &operands(&values))
    }
}
