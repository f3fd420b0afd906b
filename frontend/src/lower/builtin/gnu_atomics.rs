//! The atomic builtins of gcc and clang, as OpenCL's `_explicit` functions with other arguments and results.

use smallvec::SmallVec;
use spirv::{Op, OpenclStd100Op as StdOp};
use spvc_backend::{AddressSpace, MemoryAccess, Type, Value};

use super::{Call, by_kind};
use crate::builtins::lowering::{Atomic, ClangScope, MemoryOrder, MemoryScope, Yield};
use crate::types::Scalar;

impl Call<'_> {
    pub(super) fn gnu_atomic(&mut self, operation: Atomic, result: Yield) -> Option<Value> {
        let mut arguments = SmallVec::<[Value; 7]>::from_slice(self.arguments);
        let (value_count, order_count) = operation.value_and_order_counts();
        let (value_type, aligned) =
            (self.builder.pointee(arguments[0]).1, MemoryAccess::aligned(self.cell().bytes()));
        match (operation, &arguments[..]) {
            // Whether it may fail spuriously, which it never does.
            (Atomic::CompareExchange, _) => _ = arguments.remove(3),
            (Atomic::Store, &[_lock]) => arguments.push(self.builder.zero(value_type)),
            _ => {}
        }
        let mut destination = None;
        if result == Yield::InMemory {
            if operation != Atomic::Load {
                arguments[value_count] = self.builder.load(arguments[value_count], aligned);
            }
            if matches!(operation, Atomic::Load | Atomic::Exchange) {
                destination = Some(arguments.remove(1 + value_count));
            }
        }
        let scope = arguments.get(1 + value_count + order_count).map(|&scope| self.opencl_scope(scope));
        arguments.resize(1 + value_count + order_count, self.word(MemoryOrder::Sequential as u32));
        arguments.extend(scope);

        let mut call = self.with_arguments(&arguments);
        if destination.is_some() {
            call.result = value_type;
        }
        let old = call.atomic(operation)?;
        if let Some(destination) = destination {
            self.builder.store(destination, old, aligned);
            return None;
        }
        Some(match result {
            Yield::Usual | Yield::InMemory => old,
            Yield::NewValue => self.updated(operation, old, arguments[1]),
            Yield::Success => self.builder.op(Op::IEqual, self.result, &[old, arguments[1]]),
        })
    }

    /// The type of the object.
    fn cell(&self) -> Scalar {
        self.overload.parameters[0]
            .pointee()
            .and_then(|object| object.as_scalar())
            .expect("the object is a number")
    }

    /// A cluster of work-groups is taken for the device.
    pub(super) fn opencl_scope(&mut self, scope: Value) -> Value {
        let cases = [
            (ClangScope::WorkItem, MemoryScope::WorkItem),
            (ClangScope::SubGroup, MemoryScope::SubGroup),
            (ClangScope::WorkGroup, MemoryScope::WorkGroup),
            (ClangScope::System, MemoryScope::AllDevices),
        ];
        self.translate(scope, cases.map(|(from, to)| (from as u32, to as u32)), MemoryScope::Device as u32)
    }

    /// What an operation stores.
    pub(super) fn updated(&mut self, operation: Atomic, old: Value, operand: Value) -> Value {
        let (values, element) = ([old, operand], self.cell());
        let op = match operation {
            Atomic::Store | Atomic::Exchange => return operand,
            Atomic::Min => {
                return self.extended(by_kind(element, StdOp::s_min, StdOp::u_min, StdOp::fmin), &values);
            }
            Atomic::Max => {
                return self.extended(by_kind(element, StdOp::s_max, StdOp::u_max, StdOp::fmax), &values);
            }
            Atomic::Nand => {
                let both = self.builder.op(Op::BitwiseAnd, self.result, &values);
                return self.builder.op(Op::Not, self.result, &[both]);
            }
            Atomic::Add if element.is_float() => Op::FAdd,
            Atomic::Subtract if element.is_float() => Op::FSub,
            Atomic::Add => Op::IAdd,
            Atomic::Subtract => Op::ISub,
            Atomic::And => Op::BitwiseAnd,
            Atomic::Or => Op::BitwiseOr,
            Atomic::Xor => Op::BitwiseXor,
            _ => unreachable!("the operation has no one value to store"),
        };
        self.builder.op(op, self.result, &values)
    }

    /// Drivers have no atomic instructions for private memory, and no other work-item can see it.
    pub(super) fn is_private(&self, pointer: Value) -> bool {
        self.builder.pointee(pointer).0 == AddressSpace::Private
    }

    pub(super) fn private_atomic(
        &mut self,
        operation: Atomic,
        element: Scalar,
        operand: Option<Value>,
    ) -> Option<Value> {
        let (pointer, aligned) = (self.arguments[0], MemoryAccess::aligned(element.bytes()));
        let old = self.builder.load(pointer, aligned);
        if let Some(operand) = operand {
            let new = self.updated(operation, old, operand);
            self.builder.store(pointer, new, aligned);
        }
        (operation != Atomic::Store).then_some(old)
    }

    pub(super) fn private_exchange_if_equal(
        &mut self,
        pointer: Value,
        expected: Value,
        desired: Value,
        element: Scalar,
    ) -> Value {
        let (bool, aligned) = (self.builder.ty(Type::Bool), MemoryAccess::aligned(element.bytes()));
        let old = self.builder.load(pointer, aligned);
        let is_equal = self.builder.op(Op::IEqual, bool, &[old, expected]);
        let new = self.select(is_equal, desired, old);
        self.builder.store(pointer, new, aligned);
        old
    }
}
