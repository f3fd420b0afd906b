//! Programs and kernels as the application sees them, by the specification's rules.
//!
//! A program's handle is a real one, of a source program that the driver is never asked to build. So the driver keeps its
//! context alive and calls its release callbacks, and can take it over in a fall-back. A kernel's handle is the layer's own,
//! since the driver has no kernel until one is needed. Any other handle is passed on untouched.

mod answer;
mod arguments;
mod kernel;
mod kernel_info;
mod link;
mod program;
mod program_info;
mod registry;

pub use answer::Answer;
pub use kernel::Kernel;
pub use link::{Input, link};
pub use program::{Program, Request};
pub use registry::{KERNELS, MEMORY, PROGRAMS};
