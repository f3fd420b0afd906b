//! The IR, and its way to a SPIR-V module. This crate knows nothing of C, salsa or files.
//!
//! A [`Builder`] makes the [`Definition`] of one function or variable. [`emit`] runs the target's passes over it and
//! encodes it as a [`Fragment`], which depends on nothing else, and [`link`] joins fragments into a [`Module`].
//!
//! Finished modules, from any compiler, go through [`link_objects`], [`disassemble`] and [`assemble`].
//!
//! Each folder uses only those before it: `spirv`, `ir`, `analysis`, `build`, `passes`, `target`, `link`. The lints
//! need only `ir` and `analysis`.

mod analysis;
mod build;
mod content_hash;
mod ir;
mod link;
pub mod lint;
mod passes;
mod spirv;
mod target;
#[cfg(test)]
mod tests;

pub use build::{Builder, MemoryAccess, Variable};
pub use content_hash::ContentHash;
pub use ir::{
    AddressSpace, Block, ContractionRule, Definition, Image, Kernel, KernelArgument, Layout, Operand,
    Position, SharedStruct, Source, Target, Type, TypeId, Value, VectorHint,
};
pub use link::{
    ArgumentKind, ArgumentLayout, Cause, Changer, Definitions, Gatherer, KernelLayout, LinkError,
    LinkProblem, LinkedKernel, Mention, Module, ModuleKind, ModuleLayout, ModuleRequirements, ObjectError,
    PreparedDefinitions, ProgramVariable, SourceLine, VulkanDescription, assemble, carry_object,
    has_variables, kernel_groups, link, link_for_vulkan, link_objects, link_objects_for_vulkan,
    link_objects_per_kernel, may_leak_constant_address, program_variables, reach, with_copying_kernels,
};
pub use target::opencl::{
    DeviceFeature, FloatAtomic, Fragment, Requirement, emit, emit_with_lines, share_struct,
};

pub use target::vulkan::{
    Feature as VulkanFeature, FloatControl, FloatWidths, LIBRARY_PREFIX, Limits as VulkanLimits, Prepared,
    Settings as VulkanSettings, library_file, prepare,
};

pub use self::spirv::assembly::{ASSEMBLY_HEADING, AssemblyError, disassemble};
pub use self::spirv::{NamelessModule, ReadError, SpirvVersion, is_binary, limits};
