//! All that a host must do to launch a module's kernels, as data. The linker writes its reflection instructions from this,
//! and `docs/reflection.md` has it as JSON, field for field. Sizes and offsets are in bytes.

use serde::{Deserialize, Serialize};

use crate::link::ModuleRequirements;
pub use crate::target::vulkan::reference::PushConstantKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VulkanDescription {
    pub layout: ModuleLayout,
    /// In the order of the module's kernels.
    pub kernels: Vec<KernelDescription>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelDescription {
    pub layout: KernelLayout,
    pub arguments: Vec<ArgumentLayout>,
    /// What it would need alone.
    pub requirements: ModuleRequirements,
    /// Without what depends on the launch.
    pub local_memory: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModuleLayout {
    /// The specialization constants for the size of a work-group, unless every kernel requires its own.
    pub work_group_size_constants: Option<[u32; 3]>,
    /// The one for `get_work_dim`.
    pub work_dim_constant: Option<u32>,
    /// Those that come before every kernel's own.
    pub push_constants: Vec<PushConstant>,
    pub literal_samplers: Vec<LiteralSampler>,
    /// What the buffer for tables and program-scope variables starts with, in hexadecimal.
    pub constant_data: Option<String>,
    pub printf_buffer_size: Option<u32>,
    pub printf_strings: Vec<PrintfString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PushConstant {
    pub kind: PushConstantKind,
    pub offset: u32,
    pub size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LiteralSampler {
    pub set: u32,
    pub binding: u32,
    /// The `CLK_` flags.
    pub mask: u32,
}

/// A format, or the text for a `%s`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PrintfString {
    pub id: u32,
    pub text: String,
    pub argument_sizes: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KernelLayout {
    /// With those of the module.
    pub push_constant_size: u32,
    /// Zero if the arguments are push constants.
    pub uniform_buffer_size: u32,
    pub may_use_printf: bool,
}

/// What does not apply to its kind is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ArgumentLayout {
    pub kind: ArgumentKind,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub offset: Option<u32>,
    pub size: Option<u32>,
    /// The specialization constant for the length of a `local` argument, in elements.
    pub spec_constant: Option<u32>,
    pub element_size: Option<u32>,
    /// The push constants for what a kernel asks about an image or a sampler, each of four bytes.
    pub channel_order_offset: Option<u32>,
    pub channel_data_type_offset: Option<u32>,
    pub sampler_mask_offset: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ArgumentKind {
    PodPushConstant,
    PointerPushConstant,
    PodUniform,
    PointerUniform,
    Workgroup,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    Sampler,
}

impl ArgumentLayout {
    pub(super) fn of(kind: ArgumentKind) -> Self {
        Self {
            kind,
            set: None,
            binding: None,
            offset: None,
            size: None,
            spec_constant: None,
            element_size: None,
            channel_order_offset: None,
            channel_data_type_offset: None,
            sampler_mask_offset: None,
        }
    }
}
