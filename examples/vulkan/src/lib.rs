//! Launches the kernels of a module for Vulkan, with nothing to go by but the reflection inside it.
//!
//! ```text
//! let device = Device::open(Validation::On)?;
//! let program = Program::load(&device, &module)?;
//! let out = Buffer::new(&device, &[0_i32; 64])?;
//! program.run("test", &Range::new([64], [16]), &[Argument::Buffer(&out)])?;
//! let values: Vec<i32> = out.read()?;
//! ```

#![expect(
    unsafe_code,
    reason = "Vulkan is a C interface, and a kernel is trusted to stay inside its arguments"
)]

mod arguments;
mod buffer;
mod descriptors;
mod device;
mod features;
mod handle;
mod image;
mod instance;
mod launch;
mod printf;
mod program;
mod range;
pub mod reflection;
mod sampler;

pub use self::arguments::Argument;
pub use self::buffer::Buffer;
pub use self::device::Device;
pub use self::image::{Format, Image, Shape};
pub use self::instance::Validation;
pub use self::launch::{Launch, Outcome};
pub use self::program::Program;
pub use self::range::Range;
pub use self::sampler::{Addressing, Filter, Sampler};
