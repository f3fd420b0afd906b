//! What turns the IR into the SPIR-V of one kind of driver: its storage classes, its capabilities and its workarounds.
//! Nothing that comes earlier in the pipeline knows of any of them.

mod encoding;
pub(crate) mod opencl;
pub(crate) mod vulkan;
