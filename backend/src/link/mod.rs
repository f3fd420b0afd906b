//! Makes modules: of a unit's fragments, of finished objects, or of assembly text.
//!
//! There are two linkers, since their inputs differ in what can be trusted and in what is known. `docs/linking.md` says
//! why neither can do the other's work. They share the writer of sections, the marks, and the target's rules.

mod carried;
mod fragments;
mod gather;
mod marks;
mod objects;
mod requirements;
mod vulkan;

pub use carried::carry_object;
pub use fragments::{Definitions, LinkError, LinkProblem, SourceLine, kernel_groups, link, reach};
pub use gather::Gatherer;
pub use marks::Changer;
pub use objects::{
    Mention, ObjectError, ProgramVariable, has_variables, link_objects, link_objects_for_vulkan,
    link_objects_per_kernel, may_leak_constant_address, program_variables, with_copying_kernels,
};
pub use requirements::{Cause, ModuleRequirements};
use spirv::Op;
pub use vulkan::layout::{ArgumentKind, ArgumentLayout, KernelLayout, ModuleLayout, VulkanDescription};
pub use vulkan::{PreparedDefinitions, link_for_vulkan};

use crate::ContentHash;
use crate::spirv::assembly::{self, AssemblyError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModuleKind {
    /// Complete, and with no exports.
    Program,
    Object,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    pub bytes: Vec<u8>,
    /// The roots that are kernels, in order.
    pub kernels: Vec<LinkedKernel>,
    pub requirements: ModuleRequirements,
    /// Only [`link_for_vulkan`] gives it.
    pub vulkan: Option<VulkanDescription>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkedKernel {
    pub name: String,
    /// Covers the kernel and all that it reaches.
    pub hash: ContentHash,
    /// The size and the alignment of each variable in local memory that it reaches.
    /// Only [`crate::link_objects`] fills it.
    pub local_variables: Vec<(u64, u64)>,
}

/// The module has the version that a `; Version:` comment at the top names, or else the lowest that will do.
pub fn assemble(text: &str) -> Result<Module, AssemblyError> {
    let binary = assembly::parse(text)?;
    let bytes = binary.to_bytes();
    let hash = ContentHash::of(&bytes);
    let entry_points = binary.instructions.iter().filter(|instruction| instruction.op == Op::EntryPoint);
    let kernels = entry_points
        .map(|entry| LinkedKernel { name: entry.text(2), hash, local_variables: Vec::new() })
        .collect();
    Ok(Module { bytes, kernels, requirements: ModuleRequirements::declared_by(&binary), vulkan: None })
}

/// Bytes as a string of SPIR-V can hold them.
fn hexadecimal(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let digits = bytes.iter().flat_map(|&byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(DIGITS[usize::from(digit)])).collect()
}
