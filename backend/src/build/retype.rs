//! Gives a constant's bytes another type, by the layout that drivers give SPIR-V's types.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use spirv::Op;

use super::Builder;
use crate::Target;
use crate::ir::{Home, Identity, Type, TypeId, Value, limits};

/// Zeros are spelled out in the result, so this bounds the parts of all its composites together.
const MOST_PARTS: u64 = 1 << 20;
const MOST_LEVELS: u32 = limits::STRUCT_DEPTH;

impl Builder {
    /// `None` if the type cannot hold it: an address would be cut up, or it would be too large to write out.
    pub fn retype_constant(&mut self, constant: Value, ty: TypeId, target: Target) -> Option<Value> {
        let mut retyper = Retyper {
            builder: self,
            target,
            layouts: FxHashMap::default(),
            scalars: BTreeMap::new(),
            parts_left: MOST_PARTS,
        };
        let size = retyper.layout(ty, 0)?.size;
        if retyper.layout(retyper.builder.type_of(constant), 0)?.size != size {
            return None;
        }
        retyper.scatter(constant, 0)?;
        retyper.gather(ty, 0)
    }
}

struct Retyper<'a> {
    builder: &'a mut Builder,
    target: Target,
    layouts: FxHashMap<TypeId, Rc<Layout>>,
    /// Those of the constant that are not zero, by their offsets, with their sizes.
    scalars: BTreeMap<u64, (Value, u64)>,
    parts_left: u64,
}

struct Layout {
    size: u64,
    alignment: u64,
    parts: Parts,
}

enum Parts {
    None,
    Elements { ty: TypeId, count: u64, stride: u64 },
    Members(Vec<(TypeId, u64)>),
}

impl Parts {
    fn count(&self) -> u64 {
        match self {
            Parts::None => 0,
            Parts::Elements { count, .. } => *count,
            Parts::Members(members) => members.len() as u64,
        }
    }

    /// A part's type and offset.
    fn get(&self, index: u64) -> (TypeId, u64) {
        match self {
            Parts::None => unreachable!("a scalar has no parts"),
            Parts::Elements { ty, stride, .. } => (*ty, index * stride),
            Parts::Members(members) => members[index as usize],
        }
    }
}

impl Retyper<'_> {
    fn layout(&mut self, ty: TypeId, level: u32) -> Option<Rc<Layout>> {
        if let Some(known) = self.layouts.get(&ty) {
            return Some(known.clone());
        }
        let scalar = |size| Layout { size, alignment: size, parts: Parts::None };
        let layout = match self.builder.describe(ty) {
            _ if level > MOST_LEVELS => return None,
            Type::Int(bits) | Type::Float(bits) => scalar(u64::from(bits / 8)),
            Type::Pointer(..) => scalar(self.target.pointer_bytes()),
            Type::Vector(ty, lanes) => {
                let stride = self.layout(ty, level + 1)?.size;
                let parts = Parts::Elements { ty, count: lanes.into(), stride };
                Layout { parts, ..scalar(stride * u64::from(lanes.next_power_of_two())) }
            }
            Type::Array(ty, length) => {
                let (element, count) = (self.layout(ty, level + 1)?, self.builder.bits(length)?);
                let parts = Parts::Elements { ty, count, stride: element.size };
                Layout { size: element.size.checked_mul(count)?, alignment: element.alignment, parts }
            }
            Type::Other(Op::TypeStruct) => self.struct_layout(ty, level)?,
            _ => return None,
        };
        Some(self.layouts.entry(ty).or_insert(Rc::new(layout)).clone())
    }

    fn struct_layout(&mut self, ty: TypeId, level: u32) -> Option<Layout> {
        let is_packed = match self.builder.instructions[ty.0].home {
            Home::Identified(index) => {
                matches!(self.builder.identities[index as usize], Identity::Struct { packed: true, .. })
            }
            _ => true,
        };
        let (mut end, mut alignment, mut members) = (0u64, 1, Vec::new());
        for member in self.operands(ty.0).into_iter().map(TypeId) {
            let layout = self.layout(member, level + 1)?;
            let member_alignment = if is_packed { 1 } else { layout.alignment };
            let offset = end.next_multiple_of(member_alignment);
            members.push((member, offset));
            (end, alignment) = (offset + layout.size, alignment.max(member_alignment));
        }
        Some(Layout { size: end.next_multiple_of(alignment), alignment, parts: Parts::Members(members) })
    }

    fn operands(&self, value: Value) -> Vec<Value> {
        self.builder.instructions.operands(value).iter().filter_map(|operand| operand.value()).collect()
    }

    fn scatter(&mut self, constant: Value, offset: u64) -> Option<()> {
        let layout = self.layout(self.builder.type_of(constant), 0)?;
        match self.builder.instructions[constant].op {
            Op::ConstantNull => {}
            Op::ConstantComposite | Op::SpecConstantComposite => {
                for (part, index) in self.operands(constant).into_iter().zip(0..) {
                    self.scatter(part, offset + layout.parts.get(index).1)?;
                }
            }
            _ if self.builder.bits(constant) == Some(0) => {}
            _ => _ = self.scalars.insert(offset, (constant, layout.size)),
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

    fn gather(&mut self, ty: TypeId, offset: u64) -> Option<Value> {
        let layout = self.layout(ty, 0)?;
        let Some((last_offset, last)) = self.overlapping(offset, layout.size).next() else {
            return Some(self.builder.zero(ty));
        };
        if last_offset == offset && self.builder.type_of(last) == ty {
            return Some(last);
        }
        if let Parts::None = layout.parts {
            return self.gather_number(ty, offset, layout.size);
        }
        let count = Some(layout.parts.count()).filter(|&count| count <= limits::CONSTITUENTS as u64)?;
        self.parts_left = self.parts_left.checked_sub(count)?;
        let parts = (0..count).map(|index| layout.parts.get(index));
        let parts = parts.map(|(ty, within)| self.gather(ty, offset + within)).collect::<Option<Vec<_>>>()?;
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
