//! The sizes, offsets and strides of types. A struct has those that the source gave it, and the rest follow OpenCL C's
//! rules, so a target can reproduce the layout in whatever way its SPIR-V allows.

use std::sync::Arc;

use spirv::Op;

use super::{Instructions, Type, TypeId, Value};

/// SPIR-V's physical addressing model, which decides the width of pointers and of `size_t`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    Spirv32,
    #[default]
    Spirv64,
}

impl Target {
    pub fn pointer_bytes(self) -> u64 {
        match self {
            Target::Spirv32 => 4,
            Target::Spirv64 => 8,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Also the stride of an array of the type.
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct StructLayout {
    pub whole: Layout,
    /// One for each member, ascending.
    pub offsets: Vec<u64>,
}

#[derive(Clone, Debug)]
pub(super) struct StructEntry {
    ty: TypeId,
    layout: Arc<StructLayout>,
    is_shared: bool,
}

/// An alignment as a literal. One that does not fit promises less than is known, which is safe.
pub(crate) fn alignment_word(alignment: u64) -> u32 {
    alignment.min(1 << 31) as u32
}

impl Instructions {
    /// A type that cannot be in memory has no bytes.
    pub fn layout(&self, mut ty: TypeId) -> Layout {
        let natural = |size: u64| Layout { size, alignment: size.max(1) };
        let mut count = 1u64;
        let element = loop {
            match self.describe(ty) {
                Type::Array(element, length) => (ty, count) = (element, count.saturating_mul(length)),
                Type::Int(bits) | Type::Float(bits) => break natural(u64::from(bits / 8)),
                // A 3-vector takes the room of four.
                Type::Vector(lane, lanes) => {
                    break natural(self.layout(lane).size * u64::from(lanes.next_power_of_two()));
                }
                Type::Struct => break self.struct_layout(ty).whole,
                Type::Void | Type::Bool | Type::Function | Type::IncompleteStruct => break natural(0),
                // Images, events and the like are handles, as wide as a pointer.
                _ => break natural(self.target.pointer_bytes()),
            }
        };
        Layout { size: element.size.saturating_mul(count), ..element }
    }

    /// Those that have their members here, live or not, each after those that it holds.
    pub fn struct_types(&self) -> impl Iterator<Item = TypeId> {
        self.structs.iter().filter(|entry| !entry.is_shared).map(|entry| entry.ty)
    }

    fn find_struct(&self, ty: TypeId) -> Result<usize, usize> {
        self.structs.binary_search_by_key(&ty.0.0, |entry| entry.ty.0.0)
    }

    /// A [shared struct](super::SharedStruct) has a layout here, but no members.
    pub fn is_shared_struct(&self, ty: TypeId) -> bool {
        self.find_struct(ty).is_ok_and(|index| self.structs[index].is_shared)
    }

    pub fn struct_layout(&self, ty: TypeId) -> &Arc<StructLayout> {
        &self.structs[self.find_struct(ty).expect("it is a struct")].layout
    }

    pub fn set_struct_layout(&mut self, ty: TypeId, layout: StructLayout) {
        self.set_struct(StructEntry { ty, layout: Arc::new(layout), is_shared: false });
    }

    pub fn set_shared_struct_layout(&mut self, ty: TypeId, layout: Arc<StructLayout>) {
        self.set_struct(StructEntry { ty, layout, is_shared: true });
    }

    fn set_struct(&mut self, entry: StructEntry) {
        match self.find_struct(entry.ty) {
            Ok(index) => self.structs[index] = entry,
            Err(index) => self.structs.insert(index, entry),
        }
    }

    /// The types of a struct's members, with their offsets.
    pub fn members(&self, ty: TypeId) -> impl Iterator<Item = (TypeId, u64)> {
        debug_assert!(!self.is_shared_struct(ty));
        let members = self.operands(ty.0).iter().zip(&self.struct_layout(ty).offsets);
        members.filter_map(|(member, &offset)| Some((TypeId(member.value()?), offset)))
    }

    /// How many lanes, elements or members a type has. `None` for a scalar.
    pub fn part_count(&self, ty: TypeId) -> Option<u64> {
        match self.describe(ty) {
            Type::Vector(_, lanes) => Some(lanes.into()),
            Type::Array(_, length) => Some(length),
            Type::Struct => Some(self.struct_layout(ty).offsets.len() as u64),
            _ => None,
        }
    }

    /// The type and the offset of a lane, an element or a member.
    pub fn part(&self, ty: TypeId, index: u64) -> (TypeId, u64) {
        if let Type::Vector(element, _) | Type::Array(element, _) = self.describe(ty) {
            return (element, index * self.layout(element).size);
        }
        debug_assert!(!self.is_shared_struct(ty));
        let member = self.operand(ty.0, index as usize).expect("the struct has such a member");
        (TypeId(member), self.struct_layout(ty).offsets[index as usize])
    }

    /// The struct and the index of the member that an instruction gives the address of, if it does that.
    pub fn member_access(&self, value: Value) -> Option<(TypeId, u64)> {
        if !matches!(self[value].op, Op::AccessChain | Op::InBoundsAccessChain) {
            return None;
        }
        let (_, whole) = self.pointee(self.operand(value, 0)?);
        if self.describe(whole) != Type::Struct {
            return None;
        }
        Some((whole, self.bits(self.operand(value, 1)?)?))
    }
}
