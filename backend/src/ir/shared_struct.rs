//! A struct that is lowered and legalized once, for all the functions that use it.
//!
//! A function that reads one parameter of a struct of hundreds would otherwise spend most of its lowering, emission and
//! linking on the other members, and one that so much as holds a reference would need a pass. Its IR names a shared
//! struct instead, and the linker declares the members.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use spirv::Op;

use super::{AddressSpace, Definition, Identity, Instructions, StructLayout, Type, TypeId};
use crate::ContentHash;

/// See [`crate::share_struct`]. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct SharedStruct(Arc<Declared>);

#[derive(Debug)]
struct Declared {
    definition: Definition,
    ty: TypeId,
    leaves: Vec<Leaf>,
    hash: ContentHash,
}

/// A scalar or a vector, or a pointer to one, in terms that hold in any definition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaf {
    pub pointer_into: Option<AddressSpace>,
    pub element: Type,
    pub lanes: u32,
}

impl Leaf {
    fn of(instructions: &Instructions, ty: TypeId) -> Option<Self> {
        let (pointer_into, number) = match instructions.describe(ty) {
            Type::Pointer(space, pointee) => (Some(space), pointee),
            _ => (None, ty),
        };
        let (element, lanes) = instructions.shape(number);
        let element = instructions.describe(element);
        matches!(element, Type::Int(_) | Type::Float(_)).then_some(Self { pointer_into, element, lanes })
    }
}

impl SharedStruct {
    /// `None` if the struct holds anything but leaves, and arrays and structs of them.
    pub(crate) fn new(definition: Definition, ty: TypeId) -> Option<Self> {
        let instructions = &definition.instructions;
        let (mut leaves, mut parts) = (Vec::new(), Vec::new());
        for &value in &definition.declarations {
            let op = instructions[value].op;
            if !matches!(op, Op::TypeStruct | Op::TypeArray | Op::Constant) {
                leaves.push(Leaf::of(instructions, TypeId(value))?);
            }
            parts.push((value, op, instructions.operands(value)));
        }
        let hash = ContentHash::of(&(parts, &definition.identities));
        Some(Self(Arc::new(Declared { definition, ty, leaves, hash })))
    }

    pub(crate) fn name(&self) -> &str {
        match self.0.definition.identity(self.0.ty.0) {
            Some(Identity::Struct { name, .. }) => name,
            _ => unreachable!("only a struct with a name is shared"),
        }
    }

    /// It has nothing but the struct and its members' types.
    pub(crate) fn definition(&self) -> &Definition {
        &self.0.definition
    }

    pub(crate) fn layout(&self) -> &Arc<StructLayout> {
        self.0.definition.instructions.struct_layout(self.0.ty)
    }

    /// Each that it holds, at any depth.
    pub(crate) fn leaves(&self) -> &[Leaf] {
        &self.0.leaves
    }

    /// Whether some types of another definition have the layouts and the leaves of its members.
    pub(crate) fn has_members_like(
        &self,
        theirs: &Instructions,
        types: impl Iterator<Item = TypeId>,
    ) -> bool {
        let form = |instructions: &Instructions, ty| {
            (instructions.layout(ty), Leaf::of(instructions, instructions.innermost(ty)))
        };
        let ours = &self.0.definition.instructions;
        ours.members(self.0.ty).map(|(member, _)| form(ours, member)).eq(types.map(|ty| form(theirs, ty)))
    }

    /// A member that is a pointer, and the lengths of the arrays around it from the outside in.
    pub(crate) fn pointer_member(&self, index: u32) -> Option<(Leaf, Vec<u64>)> {
        let instructions = &self.0.definition.instructions;
        let ((mut ty, _), mut lengths) = (instructions.part(self.0.ty, index.into()), Vec::new());
        while let Type::Array(element, length) = instructions.describe(ty) {
            lengths.push(length);
            ty = element;
        }
        Some((Leaf::of(instructions, ty).filter(|leaf| leaf.pointer_into.is_some())?, lengths))
    }
}

impl PartialEq for SharedStruct {
    fn eq(&self, other: &Self) -> bool {
        self.0.hash == other.0.hash
    }
}

impl Eq for SharedStruct {}

/// It covers the members, so that a kernel's hash does.
impl Hash for SharedStruct {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash.hash(hasher);
    }
}
