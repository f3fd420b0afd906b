//! SPIR-V for Vulkan's drivers: compute shaders, with the interface of clspv.
//!
//! A shader has addresses only for buffers. So global and constant pointers become 64-bit integers. Every private or
//! local pointer becomes an index into one array, its *region*, which must be known where it is used. That takes three
//! steps:
//!
//! 1. [`prepare`] sorts one function's pointers into classes ([`flow`]), knowing nothing of other functions.
//! 2. The [`plan`] joins the classes across calls and gives each its regions. A function has one *instance* for each
//!    set of regions that its callers pass.
//! 3. [`legalize`] and [`structurize`] rewrite the function, and [`encode`] makes words of it.
//!
//! The words depend only on the [`Shape`] of an instance, and not on which regions it has. They are kept with the
//! [`Prepared`] function, so an edit rewrites that function and those whose shapes it changes.

pub(crate) mod cells;
pub(crate) mod data;
pub(crate) mod encode;
pub(crate) mod entry;
pub(crate) mod features;
pub(crate) mod flow;
pub(crate) mod interface;
mod legalize;
mod library;
pub(crate) mod plan;
mod prepared;
pub(crate) mod reference;
pub(crate) mod relocation;
mod settings;
mod shader;
pub(crate) mod shape;
mod structurize;

pub use features::{Feature, FloatControl};
pub(crate) use legalize::{NO_ENQUEUE, NO_PIPES, coordinate_count};
pub use library::{LIBRARY_PREFIX, library_file};
pub use prepared::{Prepared, prepare};
pub use settings::{FloatWidths, Limits, Settings};

/// For an object that lies beside others. Programs read arrays of bytes as words, which they get away with wherever an
/// object has an allocation of its own.
pub(crate) fn generous_alignment(size: u64, declared: u64) -> u64 {
    declared.max(1 << size.clamp(1, 16).ilog2())
}
