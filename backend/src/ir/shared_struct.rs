//! A long struct of numbers, declared once for all the functions that use it.
//!
//! A function that reads one parameter of a struct of hundreds would otherwise spend most of its lowering, emission and
//! linking on the other members. Its IR names a shared struct instead, and the linker declares the members.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use spirv::Op;

use super::{Definition, Identity, StructLayout, Type, TypeId};
use crate::ContentHash;

/// See [`crate::share_struct`]. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct SharedStruct(Arc<Declared>);

#[derive(Debug)]
struct Declared {
    definition: Definition,
    ty: TypeId,
    numbers: Vec<(Type, u32)>,
    hash: ContentHash,
}

impl SharedStruct {
    /// `None` if the struct holds anything but numbers, and arrays and structs of them.
    pub(crate) fn new(definition: Definition, ty: TypeId) -> Option<Self> {
        let instructions = &definition.instructions;
        let (mut numbers, mut parts) = (Vec::new(), Vec::new());
        for &value in &definition.declarations {
            match instructions[value].op {
                Op::TypeInt | Op::TypeFloat | Op::TypeVector => {
                    let (element, lanes) = instructions.shape(TypeId(value));
                    numbers.push((instructions.describe(element), lanes));
                }
                Op::TypeStruct | Op::TypeArray | Op::Constant => {}
                _ => return None,
            }
            parts.push((value, instructions[value].op, instructions.operands(value)));
        }
        let hash = ContentHash::of(&(parts, &definition.identities));
        Some(Self(Arc::new(Declared { definition, ty, numbers, hash })))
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

    /// The element and the length of each scalar and vector type that it holds, at any depth.
    pub(crate) fn numbers(&self) -> &[(Type, u32)] {
        &self.0.numbers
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
