//! What the two example programs share: a device that runs SPIR-V, and a launch of each example kernel.

pub mod device;
pub mod examples;
