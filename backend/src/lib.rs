//! The IR, and its way to a SPIR-V module. This crate knows nothing of C, salsa or files.
//!
//! A [`Builder`] makes the [`Definition`] of one function or variable. [`emit`] encodes it as a
//! [`Fragment`], which depends on nothing else, and [`link`] joins fragments into a [`Module`].
//!
//! Finished modules, from any compiler, go through [`link_objects`], [`disassemble`] and [`assemble`].

mod analysis;
mod assembly;
mod binary;
mod build;
mod emit;
mod ir;
mod link;
pub mod lint;
mod marks;
mod objects;
mod target;
#[cfg(test)]
mod tests;

pub use analysis::{DeviceFeature, FloatAtomic};
pub use assembly::{ASSEMBLY_HEADING, AssemblyError, assemble, disassemble};
pub use binary::{NamelessModule, ReadError, is_binary};
pub use build::{Builder, MemoryAccess, Variable};
pub use emit::{ContentHash, Fragment, emit, emit_with_lines};
pub use ir::{
    Block, ContractionRule, Definition, Image, Kernel, Operand, Position, Requirement, Source, Type, TypeId,
    Value, limits,
};
pub use link::{
    Cause, Changer, Definitions, Gatherer, LinkError, LinkProblem, LinkedKernel, Module, ModuleKind, Needs,
    SourceLine, kernel_groups, link, reach,
};
pub use objects::{Mention, ObjectError, link_objects};
pub use spirv;
pub use target::{SpirvVersion, Target};
