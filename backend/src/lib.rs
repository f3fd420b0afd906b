//! The IR, and its way to a SPIR-V module. This crate knows nothing of C, salsa or files.

mod target;

pub use target::Target;
