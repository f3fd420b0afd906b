//! The IR, and its way to a SPIR-V module. This crate knows nothing of C, salsa or files.
//!
//! A [`Builder`] makes the [`Definition`] of one function or variable. [`emit`] encodes it as a
//! [`Fragment`], which depends on nothing else, and [`link`] joins fragments into a [`Module`].

mod build;
mod emit;
mod ir;
mod link;
mod target;
#[cfg(test)]
mod tests;

pub use build::{Builder, MemoryAccess, Variable};
pub use emit::{ContentHash, Fragment, emit};
pub use ir::{
    Block, Definition, Image, Kernel, Operand, Position, Requirement, Source, Type, TypeId, Value, limits,
};
pub use link::{Definitions, LinkError, LinkedKernel, Module, ModuleKind, kernel_groups, link};
pub use spirv;
pub use target::{SpirvVersion, Target};
