//! Gives a constant's bytes another type, so that a variable can be exported with the type that it is declared with.

use std::collections::BTreeMap;

use spirv::Op;

use super::Builder;
use crate::ir::{Type, TypeId, Value};
use crate::spirv::limits;

/// Zeros are spelled out in the result, so this bounds the parts of all its composites together.
const MOST_PARTS: u64 = 1 << 20;
/// Bounds the recursion, since arrays can nest without end.
const MOST_LEVELS: u32 = limits::STRUCT_DEPTH;

impl Builder {
    /// `None` if the type cannot hold it: an address would be cut up, or it would be too large to write out.
    pub fn retype_constant(&mut self, constant: Value, ty: TypeId) -> Option<Value> {
        if self.instructions.layout(self.type_of(constant)).size != self.instructions.layout(ty).size {
            return None;
        }
        let mut retyper = Retyper { builder: self, scalars: BTreeMap::new(), parts_left: MOST_PARTS };
        retyper.scatter(constant, 0, MOST_LEVELS)?;
        retyper.gather(ty, 0, MOST_LEVELS)
    }
}

struct Retyper<'a> {
    builder: &'a mut Builder,
    /// Those of the constant that are not zero, by their offsets, with their sizes.
    scalars: BTreeMap<u64, (Value, u64)>,
    parts_left: u64,
}

impl Retyper<'_> {
    fn scatter(&mut self, constant: Value, offset: u64, levels_left: u32) -> Option<()> {
        let ty = self.builder.type_of(constant);
        match self.builder.instructions[constant].op {
            Op::ConstantNull => {}
            Op::ConstantComposite | Op::SpecConstantComposite => {
                let parts: Vec<Value> = self.builder.instructions.inputs(constant).collect();
                for (part, index) in parts.into_iter().zip(0..) {
                    let (_, within) = self.builder.instructions.part(ty, index);
                    self.scatter(part, offset + within, levels_left.checked_sub(1)?)?;
                }
            }
            _ if self.builder.bits(constant) == Some(0) => {}
            _ => _ = self.scalars.insert(offset, (constant, self.builder.instructions.layout(ty).size)),
        }
        Some(())
    }

    /// The scalars that have a byte among these, the last first.
    fn overlapping(&self, start: u64, size: u64) -> impl Iterator<Item = (u64, Value)> {
        let earlier = self.scalars.range(..start + size).rev();
        earlier
            .take_while(move |&(&offset, &(_, size))| offset + size > start)
            .map(|(&offset, &(value, _))| (offset, value))
    }

    fn gather(&mut self, ty: TypeId, offset: u64, levels_left: u32) -> Option<Value> {
        let size = self.builder.instructions.layout(ty).size;
        let Some((last_offset, last)) = self.overlapping(offset, size).next() else {
            return Some(self.builder.zero(ty));
        };
        if last_offset == offset && self.builder.type_of(last) == ty {
            return Some(last);
        }
        let count = match self.builder.instructions.part_count(ty) {
            None => return self.gather_number(ty, offset, size),
            Some(count) if count > limits::CONSTITUENTS as u64 => return None,
            Some(count) => count,
        };
        self.parts_left = self.parts_left.checked_sub(count)?;
        let mut parts = Vec::new();
        for index in 0..count {
            let (part, within) = self.builder.instructions.part(ty, index);
            parts.push(self.gather(part, offset + within, levels_left.checked_sub(1)?)?);
        }
        Some(self.builder.composite(ty, &parts))
    }

    /// Devices are little-endian.
    fn gather_number(&mut self, ty: TypeId, start: u64, size: u64) -> Option<Value> {
        let mut bits = 0;
        for (offset, scalar) in self.overlapping(start, size) {
            let part = self.builder.bits(scalar)?;
            bits |=
                if offset < start { part >> (8 * (start - offset)) } else { part << (8 * (offset - start)) };
        }
        matches!(self.builder.describe(ty), Type::Int(_) | Type::Float(_))
            .then(|| self.builder.constant(ty, bits))
    }
}
