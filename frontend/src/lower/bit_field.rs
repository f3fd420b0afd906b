//! Bit-fields. Only the bytes that one touches are read and written, since its neighbours may be in use.

use spvc_backend::Value;

use super::Lowerer;
use super::memory::{Memory, alignment_after};
use super::types::shape;
use crate::tree::BinaryOp;
use crate::types::{BitRange, Scalar, Type};

/// An integer in memory that holds some of a bit-field.
struct Chunk {
    memory: Memory,
    /// Where those bits begin in the chunk, where they begin in the field, and how many they are.
    start: u32,
    position: u32,
    width: u32,
}

impl Chunk {
    fn mask(&self) -> u64 {
        u64::MAX >> (u64::BITS - self.width) << self.start
    }
}

impl Lowerer<'_> {
    /// `field` has the field's type, and the address of its first byte.
    pub(super) fn read_bits(&mut self, field: Memory, range: BitRange) -> Value {
        let unsigned = unsigned_like(field.ty);
        let mut gathered = self.number(unsigned, 0);
        for chunk in self.chunks(field, range) {
            let (unit, loaded) = (chunk.memory.ty, self.load(chunk.memory));
            let own = self.with_constant(BinaryOp::And, unit, loaded, chunk.mask());
            let own = self.with_constant(BinaryOp::ShiftRight, unit, own, chunk.start.into());
            let own = self.convert(own, unit, unsigned);
            let own = self.with_constant(BinaryOp::ShiftLeft, unsigned, own, chunk.position.into());
            gathered = self.binary(BinaryOp::Or, unsigned, gathered, own);
        }
        let value = self.convert(gathered, unsigned, field.ty);
        if range.is_signed { self.cut_to_width(value, field.ty, range) } else { value }
    }

    pub(super) fn write_bits(&mut self, field: Memory, range: BitRange, value: Value) {
        let unsigned = unsigned_like(field.ty);
        let value = self.convert(value, field.ty, unsigned);
        for chunk in self.chunks(field, range) {
            let unit = chunk.memory.ty;
            let own = self.with_constant(BinaryOp::ShiftRight, unsigned, value, chunk.position.into());
            let mut stored = self.convert(own, unsigned, unit);
            if chunk.width < shape(unit).0.bits() {
                let own = self.with_constant(BinaryOp::ShiftLeft, unit, stored, chunk.start.into());
                let own = self.with_constant(BinaryOp::And, unit, own, chunk.mask());
                let old = self.load(chunk.memory);
                let others = self.with_constant(BinaryOp::And, unit, old, !chunk.mask());
                stored = self.binary(BinaryOp::Or, unit, others, own);
            }
            self.store(chunk.memory, stored);
        }
    }

    /// What a bit-field of the type `ty` holds once it is given a value.
    pub(super) fn cut_to_width(&mut self, value: Value, ty: Type, range: BitRange) -> Value {
        let scalar = shape(ty).0;
        if scalar == Scalar::Bool {
            return value;
        }
        let shifted = Type::scalar(if range.is_signed { scalar.to_signed() } else { scalar.to_unsigned() });
        let spare = u64::from(scalar.bits() - u32::from(range.width));
        let raised = self.with_constant(BinaryOp::ShiftLeft, shifted, value, spare);
        self.with_constant(BinaryOp::ShiftRight, shifted, raised, spare)
    }

    /// The fewest aligned integers that cover the field's bytes.
    fn chunks(&mut self, field: Memory, range: BitRange) -> Vec<Chunk> {
        let (mut chunks, mut offset, mut position) = (Vec::new(), 0, 0);
        while offset < range.bytes() {
            let alignment = alignment_after(field.alignment, offset);
            let unit = [Scalar::ULong, Scalar::UInt, Scalar::UShort]
                .into_iter()
                .find(|unit| unit.bytes() <= alignment.min(range.bytes() - offset))
                .unwrap_or(Scalar::UChar);
            let (ty, index) = (Type::scalar(unit).qualified(field.ty.qualifiers()), self.size(offset));
            let byte = self.element_pointer(field.pointer, Type::CHAR, index);
            let memory = Memory { pointer: self.pointer_to(byte, ty), ty, alignment };
            let start = if offset == 0 { range.start.into() } else { 0 };
            let width = (unit.bits() - start).min(u32::from(range.width) - position);
            chunks.push(Chunk { memory, start, position, width });
            offset += unit.bytes();
            position += width;
        }
        chunks
    }

    fn with_constant(&mut self, op: BinaryOp, ty: Type, value: Value, constant: u64) -> Value {
        let constant = self.number(ty, constant);
        self.binary(op, ty, value, constant)
    }
}

fn unsigned_like(ty: Type) -> Type {
    Type::scalar(shape(ty).0.to_unsigned())
}
