//! The IR: what a function or a variable means, in SSA form, before any target has had its say.
//!
//! Its opcodes are SPIR-V's, and as there, types and constants are instructions too. It differs from a module in that
//! pointers have OpenCL's address spaces, members have offsets, other definitions are known by name, and nothing
//! states a capability.

mod definition;
mod effects;
mod instructions;
mod layout;
mod print;
mod shared_struct;
mod types;

pub(crate) use definition::{Annotation, Content, Declared, Function, Identity, Usage};
pub use definition::{ContractionRule, Definition, Kernel, KernelArgument, Source, VectorHint};
pub(crate) use effects::{Atomic, Effect, is_comparison, is_convergent, keeps_type, waits};
pub(crate) use instructions::{Home, Instructions};
pub use layout::{Layout, Target};
pub(crate) use layout::{StructLayout, alignment_word};
pub(crate) use shared_struct::Leaf;
pub use shared_struct::SharedStruct;
pub use types::{AddressSpace, Image, Type, TypeId};

/// An instruction, and so its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(crate) u32);

/// A basic block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(crate) u32);

/// The index of a source token within its definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Value(Value),
    Literal(u32),
    Block(Block),
    /// Stands where SPIR-V has a storage class, which the target chooses.
    Space(AddressSpace),
}

impl Value {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Block {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Operand {
    #[inline]
    pub(crate) fn value(self) -> Option<Value> {
        if let Operand::Value(value) = self { Some(value) } else { None }
    }

    #[inline]
    pub(crate) fn block(self) -> Option<Block> {
        if let Operand::Block(block) = self { Some(block) } else { None }
    }
}

impl From<Value> for Operand {
    #[inline]
    fn from(value: Value) -> Self {
        Operand::Value(value)
    }
}

impl From<TypeId> for Operand {
    #[inline]
    fn from(ty: TypeId) -> Self {
        Operand::Value(ty.0)
    }
}
