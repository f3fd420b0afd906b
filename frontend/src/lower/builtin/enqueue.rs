//! Pipes and device-side enqueue.

use spirv::{Op, Scope, StorageClass};
use spvc_backend::{MemoryAccess, Type, Value};

use super::{Call, operands};
use crate::types::Opaque;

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

    /// Two operands differ from SPIR-V's specification, since Khronos's translator, with which drivers read a module, takes them
    /// only as it writes them: the ND-range is a pointer to one, and the sizes of local memory are pointers into an array.
    pub(super) fn launch(&mut self, op: Op) -> Value {
        /// The operands of `OpEnqueueKernel` before those sizes.
        const FIXED_OPERANDS: usize = 10;
        let parameters = &self.overload.parameters;
        let mut values = self.arguments.to_vec();
        if let Some(range) = parameters.iter().position(|ty| ty.as_opaque() == Some(Opaque::NdRange)) {
            values[range] = self.spill(values[range]);
        }
        if op == Op::EnqueueKernel {
            if parameters[3].as_block().is_some() {
                let event = self.builder.ty(Type::Other(Op::TypeDeviceEvent));
                let pointer = self.builder.ty(Type::Pointer(StorageClass::Generic, event));
                let none = self.builder.zero(pointer);
                values.splice(3..3, [self.word(0), none, none]);
            }
            self.spill_sizes(&mut values[FIXED_OPERANDS..]);
        }
        self.instruction(op, self.result, &operands(&values))
    }

    fn spill_sizes(&mut self, sizes: &mut [Value]) {
        if sizes.is_empty() {
            return;
        }
        let first = self.size(0);
        let size_type = self.builder.type_of(first);
        let array = self.builder.array_type(size_type, sizes.len() as u64);
        let array = self.builder.local(array, self.size_access().alignment);
        let pointer = self.builder.ty(Type::Pointer(StorageClass::Function, size_type));
        for (size, index) in sizes.iter_mut().zip(0..) {
            let (index, wide) = (self.size(index), self.builder.op(Op::UConvert, size_type, &[*size]));
            *size = self.builder.op(Op::PtrAccessChain, pointer, &[array, first, index]);
            self.builder.store(*size, wide, self.size_access());
        }
    }

    pub(super) fn nd_range(&mut self, dimensions: u8) -> Value {
        let zero = self.size(0);
        let mut extents = self.builder.type_of(zero);
        let mut given = self.arguments.to_vec();
        if dimensions > 1 {
            extents = self.builder.array_type(extents, dimensions.into());
            for extent in &mut given {
                let array = self.builder.cast_pointee(*extent, extents);
                *extent = self.builder.load(array, self.size_access());
            }
        }
        let none = self.builder.zero(extents);
        let values = match given[..] {
            [global] => [global, none, none],
            [global, local] => [global, local, none],
            [offset, global, local] => [global, local, offset],
            _ => unreachable!("the table has these parameters"),
        };
        // The translator needs the result to be stored at once.
        let range = self.instruction(Op::BuildNDRange, self.result, &operands(&values));
        let stored = self.spill(range);
        self.builder.load(stored, self.size_access())
    }

    /// A pointer to a copy of an ND-range.
    fn spill(&mut self, range: Value) -> Value {
        let pointer = self.builder.local(self.builder.type_of(range), self.size_access().alignment);
        self.builder.store(pointer, range, self.size_access());
        pointer
    }

    fn size_access(&self) -> MemoryAccess {
        MemoryAccess::aligned(self.dialect.target.pointer_bytes())
    }
}
