//! Objects in memory: reaching their parts, and loading, storing, copying and clearing them.
//! Each address carries what is known of its alignment, since within a packed struct that is less than its type's.

use spirv::Op;
use spvc_backend::{MemoryAccess, Type as IrType, TypeId, Value};

use super::Lowerer;
use super::types::plain;
use crate::types::{Scalar, Type};

/// An object, through a pointer to its memory type.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub pointer: Value,
    pub ty: Type,
    /// What is known of the address, which may be less than the type asks for.
    pub alignment: u64,
}

impl Memory {
    #[inline]
    fn access(self) -> MemoryAccess {
        MemoryAccess { alignment: self.alignment, volatile: self.ty.is_volatile() }
    }
}

/// The alignment of an address that is `offset` bytes, or any multiple of that, from an aligned one.
pub(super) fn alignment_after(alignment: u64, offset: u64) -> u64 {
    1 << (alignment | offset).trailing_zeros()
}

impl Lowerer<'_> {
    /// New private memory.
    pub(super) fn allocate(&mut self, ty: Type, alignment: u64) -> Memory {
        let memory_type = self.memory_type(ty);
        Memory { pointer: self.builder.local(memory_type, alignment), ty, alignment }
    }

    pub(super) fn temporary(&mut self, ty: Type) -> Memory {
        let ty = ty.unqualified();
        self.allocate(ty, self.alignment_of(ty))
    }

    /// The same address, as a pointer to a `ty`.
    #[inline]
    pub(super) fn pointer_to(&mut self, pointer: Value, ty: Type) -> Value {
        let pointee = self.memory_type(ty);
        self.builder.cast_pointee(pointer, pointee)
    }

    #[inline]
    pub(super) fn load(&mut self, memory: Memory) -> Value {
        let loaded = self.builder.load(memory.pointer, memory.access());
        if plain(memory.ty) == Type::BOOL { self.is_nonzero(loaded, Type::CHAR) } else { loaded }
    }

    #[inline]
    pub(super) fn store(&mut self, memory: Memory, value: Value) {
        let is_bool = plain(memory.ty) == Type::BOOL;
        let stored = if is_bool { self.convert(value, Type::BOOL, Type::CHAR) } else { value };
        self.builder.store(memory.pointer, stored, memory.access());
    }

    /// A value's bits as another type of its size. SPIR-V has no casts for queues, events and reservations.
    pub(super) fn pun(&mut self, value: Value, from: Type, to: Type) -> Value {
        let memory = self.temporary(from);
        self.store(memory, value);
        let pointer = self.pointer_to(memory.pointer, to);
        self.load(Memory { pointer, ty: to, ..memory })
    }

    pub(super) fn copy(&mut self, target: Memory, source: Memory) {
        let size = self.data_size_of(target.ty);
        if size > 0 {
            let access = MemoryAccess {
                alignment: target.alignment.min(source.alignment),
                volatile: target.ty.is_volatile() || source.ty.is_volatile(),
            };
            let size = self.size(size);
            self.builder.copy(target.pointer, source.pointer, size, access);
        }
    }

    /// Sets an object to zero. Drivers take a large constant apart element by element, so a large object
    /// is cleared by a loop, which they know for a `memset`.
    pub(super) fn clear(&mut self, memory: Memory) {
        const LARGEST_STORE: u64 = 256;
        match self.data_size_of(memory.ty) {
            0 => {}
            size if size < self.size_of(memory.ty) => {
                let ty = Type::array(Type::CHAR, Some(size)).qualified(memory.ty.qualifiers());
                let pointer = self.pointer_to(memory.pointer, ty);
                self.clear(Memory { pointer, ty, ..memory });
            }
            1..=LARGEST_STORE => {
                let zero = self.builder.zero(self.builder.pointee(memory.pointer).1);
                self.builder.store(memory.pointer, zero, memory.access());
            }
            size => self.clear_by_loop(memory, size),
        }
    }

    fn clear_by_loop(&mut self, memory: Memory, size: u64) {
        let unit = if alignment_after(memory.alignment, size) >= 4 { Scalar::Int } else { Scalar::Char };
        let unit_type = Type::scalar(unit).qualified(memory.ty.qualifiers());
        let [start, step, end] = [0, 1, size / unit.bytes()].map(|number| self.size(number));
        let index_type = self.builder.type_of(start);
        let counter = self.builder.variable(index_type);
        self.builder.write(counter, start);

        let [body, exit] = [self.builder.block(), self.builder.block()];
        self.builder.enter(body);
        let index = self.builder.read(counter);
        let pointer = self.element_pointer(memory.pointer, unit_type, index);
        self.clear(Memory { pointer, ty: unit_type, alignment: unit.bytes() });
        let next = self.builder.op(Op::IAdd, index_type, &[index, step]);
        self.builder.write(counter, next);
        let goes_on = self.test(Op::ULessThan, next, end);
        self.builder.branch_if(goes_on, body, exit);
        self.builder.seal(body);
        self.builder.seal_and_enter(exit);
    }

    /// `(element *)base + index`.
    #[inline]
    pub(super) fn element_pointer(&mut self, base: Value, element: Type, index: Value) -> Value {
        let first = self.pointer_to(base, element);
        let op = if self.builder.is_made_from_null(first) {
            Op::PtrAccessChain
        } else {
            Op::InBoundsPtrAccessChain
        };
        self.builder.op(op, self.builder.type_of(first), &[first, index])
    }

    /// A pointer to a member or an element, which has the type `part`.
    fn step_into(&mut self, whole: Value, index: Value, part: TypeId) -> Value {
        let ty = self.builder.ty(IrType::Pointer(self.builder.pointee(whole).0, part));
        let op =
            if self.builder.is_made_from_null(whole) { Op::AccessChain } else { Op::InBoundsAccessChain };
        self.builder.op(op, ty, &[whole, index])
    }

    pub(super) fn field(&mut self, whole: Memory, index: usize) -> Memory {
        let record = self.record(whole.ty);
        let (field, representation) = (record.fields[index], self.representation(record));
        let pointer = match representation.member_of(index) {
            Some(member) => {
                let index = self.number(Type::INT, member.into());
                let own = self.memory_type(field.ty);
                let part = self.shared_pointer_type(record, member).unwrap_or(own);
                self.step_into(whole.pointer, index, part)
            }
            None if field.offset == 0 => whole.pointer,
            None => {
                let offset = self.size(field.offset);
                self.element_pointer(whole.pointer, Type::CHAR, offset)
            }
        };
        Memory {
            pointer: self.pointer_to(pointer, field.ty),
            ty: field.ty.qualified(whole.ty.qualifiers()),
            alignment: alignment_after(whole.alignment, field.offset),
        }
    }

    /// An element of an array, by an index as wide as a pointer.
    pub(super) fn element(&mut self, array: Memory, index: Value) -> Memory {
        let (ty, _) = array.ty.as_array().expect("it is an array");
        let part = self.memory_type(ty);
        let index = if self.size_of(ty) == 0 { self.size(0) } else { index };
        Memory {
            pointer: self.step_into(array.pointer, index, part),
            ty,
            alignment: self.alignment_at(array.alignment, ty, index),
        }
    }

    /// The alignment that is left after moving by `index` elements.
    #[inline]
    pub(super) fn alignment_at(&self, alignment: u64, element: Type, index: Value) -> u64 {
        alignment_after(alignment, self.size_of(element).wrapping_mul(self.builder.bits(index).unwrap_or(1)))
    }
}
