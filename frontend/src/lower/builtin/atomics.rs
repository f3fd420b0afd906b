//! The atomic functions. Those of OpenCL C 1.x are relaxed; C11's take an order, or are sequentially consistent.

use spirv::{MemorySemantics, Op, Scope};
use spvc_backend::{AddressSpace, MemoryAccess, Type, Value};

use super::synchronization::Direction;
use super::{Call, operands};
use crate::builtins::lowering::{Atomic, MemoryOrder};
use crate::dialect::Feature;
use crate::types::{Scalar, TypeKind};

/// The arguments of an atomic function, sorted out.
struct Access<'a> {
    pointer: Value,
    element: Scalar,
    values: &'a [Value],
    /// The order, and for a comparison the order on failure.
    orders: [Value; 2],
    scope: Value,
}

impl<'a> Call<'a> {
    pub(super) fn atomic(&mut self, operation: Atomic) -> Option<Value> {
        let access = self.access(operation);
        let (pointer, element) = (access.pointer, access.element);
        let (op, direction) = match operation {
            _ if self.is_private(pointer)
                && !matches!(operation, Atomic::CompareExchange | Atomic::ExchangeIfEqual) =>
            {
                return self.private_atomic(operation, element, access.values.first().copied());
            }
            Atomic::Add | Atomic::Subtract | Atomic::Min | Atomic::Max if element.is_float() => {
                return Some(self.float_arithmetic(operation, &access));
            }
            Atomic::Initialize => {
                self.builder.store(pointer, access.values[0], MemoryAccess::aligned(element.bytes()));
                return None;
            }
            Atomic::CompareExchange => return Some(self.compare_exchange(&access)),
            Atomic::ExchangeIfEqual => {
                return Some(self.exchange_if_equal(&access, access.values[0], access.values[1]));
            }
            Atomic::Nand => return Some(self.nand(&access)),
            Atomic::Load => (Op::AtomicLoad, Direction::Load),
            Atomic::Store => (Op::AtomicStore, Direction::Store),
            Atomic::Clear => (Op::AtomicFlagClear, Direction::Store),
            Atomic::TestAndSet => (Op::AtomicFlagTestAndSet, Direction::Both),
            Atomic::Exchange => (Op::AtomicExchange, Direction::Both),
            Atomic::Add => (Op::AtomicIAdd, Direction::Both),
            Atomic::Subtract => (Op::AtomicISub, Direction::Both),
            Atomic::Increment => (Op::AtomicIIncrement, Direction::Both),
            Atomic::Decrement => (Op::AtomicIDecrement, Direction::Both),
            Atomic::Min if element.is_signed_integer() => (Op::AtomicSMin, Direction::Both),
            Atomic::Min => (Op::AtomicUMin, Direction::Both),
            Atomic::Max if element.is_signed_integer() => (Op::AtomicSMax, Direction::Both),
            Atomic::Max => (Op::AtomicUMax, Direction::Both),
            Atomic::And => (Op::AtomicAnd, Direction::Both),
            Atomic::Or => (Op::AtomicOr, Direction::Both),
            Atomic::Xor => (Op::AtomicXor, Direction::Both),
        };
        let pointer = self.pointer_to_bits(&access);
        let mut operands = operands(&[pointer, access.scope, self.semantics(&access, 0, direction)]);
        for &value in access.values {
            operands.push(self.stored_as(pointer, value).into());
        }
        if direction == Direction::Store {
            self.builder.effect(op, &operands);
            return None;
        }
        let ty = if operation == Atomic::TestAndSet { self.result } else { self.builder.pointee(pointer).1 };
        let old = self.builder.instruction(op, ty, &operands);
        Some(self.builder.op(Op::Bitcast, self.result, &[old]))
    }

    /// SPIR-V has no instruction for it. A first guess of the old value spares a load: a wrong one gives the right one.
    fn nand(&mut self, access: &Access) -> Value {
        let relaxed = self.word(MemoryOrder::Relaxed as u32);
        let access = Access { orders: [access.orders[0], relaxed], ..*access };
        let (guess, zero) = (self.builder.variable(self.result), self.builder.zero(self.result));
        self.builder.write(guess, zero);
        let (attempt, done) = (self.builder.block(), self.builder.block());

        self.builder.enter(attempt);
        let expected = self.builder.read(guess);
        let desired = self.updated(Atomic::Nand, expected, access.values[0]);
        let old = self.exchange_if_equal(&access, expected, desired);
        self.builder.write(guess, old);
        let bool = self.builder.ty(Type::Bool);
        let succeeded = self.builder.op(Op::IEqual, bool, &[old, expected]);
        self.builder.branch_if(succeeded, done, attempt);
        self.builder.seal(attempt);

        self.builder.seal_and_enter(done);
        old
    }

    fn access(&mut self, operation: Atomic) -> Access<'a> {
        let (value_count, order_count) = operation.value_and_order_counts();
        let (element, default_order) = match self.overload.parameters[0].pointee().map(|object| object.kind())
        {
            Some(TypeKind::Atomic(element)) => (element, MemoryOrder::Sequential),
            Some(TypeKind::Scalar(element)) => (element, MemoryOrder::Relaxed),
            _ => unreachable!("an atomic function takes a pointer to its object"),
        };
        let (values, explicit) = self.arguments[1..].split_at(value_count);
        let default_order = self.word(default_order as u32);
        let scope = match explicit.get(order_count) {
            Some(&scope) => self.scope(scope),
            None => self.word(Scope::Device as u32),
        };
        let mut orders =
            [0, order_count - 1].map(|index| explicit.get(index).copied().unwrap_or(default_order));
        if order_count == 2 {
            orders[0] = self.covering_order(orders[0], orders[1]);
        }
        if operation != Atomic::Initialize {
            self.check_order(orders[0]);
        }
        Access { pointer: self.arguments[0], element, values, orders, scope }
    }

    /// Fences can always acquire and release, and gcc's builtins take numbers, so a program can name an order without its feature.
    fn check_order(&mut self, order: Value) {
        const ACQUIRING_OR_RELEASING: [u64; 3] =
            [MemoryOrder::Acquire as u64, MemoryOrder::Release as u64, MemoryOrder::AcquireRelease as u64];
        let feature = match self.builder.bits(order) {
            Some(order) if ACQUIRING_OR_RELEASING.contains(&order) => Feature::AcquireReleaseOrder,
            Some(order) if order != MemoryOrder::Relaxed as u64 => Feature::SequentialOrder,
            _ => return,
        };
        if let Some(lack) = self.dialect.lack_of(feature)
            && self.builder.is_reachable()
        {
            self.builder.error(format!("this order needs {lack}"));
        }
    }

    /// An atomic operation orders the kind of memory that its object is in.
    fn semantics(&mut self, access: &Access, order: usize, direction: Direction) -> Value {
        let memory = match self.builder.pointee(access.pointer).0 {
            AddressSpace::Local => MemorySemantics::WORKGROUP_MEMORY,
            AddressSpace::Global => MemorySemantics::CROSS_WORKGROUP_MEMORY,
            _ => MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY,
        };
        self.order(access.orders[order], direction, memory)
    }

    /// The environment moves floats as integers. `cl_ext_float_atomics` moves halves as they are.
    fn pointer_to_bits(&mut self, access: &Access) -> Value {
        if access.element == Scalar::Half {
            return access.pointer;
        }
        let bits = self.builder.ty(Type::Int(access.element.bits()));
        self.builder.cast_pointee(access.pointer, bits)
    }

    fn stored_as(&mut self, pointer: Value, value: Value) -> Value {
        self.builder.op(Op::Bitcast, self.builder.pointee(pointer).1, &[value])
    }

    /// The old bits. The strong instruction serves for the weak one too, which SPIR-V 1.4 dropped.
    fn exchange_if_equal(&mut self, access: &Access, expected: Value, desired: Value) -> Value {
        let pointer = self.pointer_to_bits(access);
        if self.is_private(pointer) {
            let desired = self.stored_as(pointer, desired);
            return self.private_exchange_if_equal(pointer, expected, desired, access.element);
        }
        let (success, failure) =
            (self.semantics(access, 0, Direction::Both), self.semantics(access, 1, Direction::Load));
        let desired = self.stored_as(pointer, desired);
        let operands = operands(&[pointer, access.scope, success, failure, desired, expected]);
        self.builder.instruction(Op::AtomicCompareExchange, self.builder.type_of(expected), &operands)
    }

    /// C11 7.17.7.4: the comparison is of bits, and `expected` is written only on failure.
    fn compare_exchange(&mut self, access: &Access) -> Value {
        let (bits, aligned) = (
            self.builder.ty(Type::Int(access.element.bits())),
            MemoryAccess::aligned(access.element.bytes()),
        );
        let place = self.builder.cast_pointee(access.values[0], bits);
        let expected = self.builder.load(place, aligned);
        let old = self.exchange_if_equal(access, expected, access.values[1]);
        let succeeded = self.builder.op(Op::IEqual, self.result, &[old, expected]);

        let (failed, done) = (self.builder.block(), self.builder.block());
        self.builder.branch_if(succeeded, done, failed);
        self.builder.seal_and_enter(failed);
        self.builder.store(place, old, aligned);
        self.builder.seal_and_enter(done);
        succeeded
    }

    fn float_arithmetic(&mut self, operation: Atomic, access: &Access) -> Value {
        let op = match operation {
            Atomic::Min => Op::AtomicFMinEXT,
            Atomic::Max => Op::AtomicFMaxEXT,
            _ => Op::AtomicFAddEXT,
        };
        let mut value = access.values[0];
        if operation == Atomic::Subtract {
            value = self.builder.op(Op::FNegate, self.result, &[value]);
        }
        let operands =
            operands(&[access.pointer, access.scope, self.semantics(access, 0, Direction::Both), value]);
        self.builder.instruction(op, self.result, &operands)
    }
}
