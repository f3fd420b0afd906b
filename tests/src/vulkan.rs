//! The tests of values, for `-target vulkan`. They run with the validation layers on, and any message fails them.

use anyhow::{Result, bail};
use opencl3::memory::{
    CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, CL_RGBA,
};
use spvc_example_host::device::Argument;
use spvc_example_vulkan::{
    self as host, Addressing, Buffer, Device, Filter, Format, Image, Program, Range, Sampler, Shape,
    Validation,
};

use crate::isolate::Test;
use crate::target::Target;
use crate::{cases, kernels, layouts, lifetimes, vectors, vulkan_linking, vulkan_programs};

pub fn tests() -> Result<Vec<Test>> {
    let mut tests = cases::vulkan_tests()?;
    tests.extend(kernels::tests(Target::Vulkan));
    tests.extend(vectors::tests(Target::Vulkan)?);
    tests.extend(layouts::tests(Target::Vulkan)?);
    tests.extend(lifetimes::tests(Target::Vulkan)?);
    tests.extend(vulkan_linking::tests()?);
    tests.extend(vulkan_programs::tests());
    Ok(tests)
}

/// Does what the OpenCL host's `run` does: buffers and images go to the device before the launch, and back after it.
pub fn run<const DIMENSIONS: usize>(
    module: &[u8],
    kernel: &str,
    items: [usize; DIMENSIONS],
    group: [usize; DIMENSIONS],
    arguments: &mut [Argument],
) -> Result<()> {
    let device = Device::open(Validation::On)?;
    let resources = arguments.iter().map(|it| Resource::new(&device, it)).collect::<Result<Vec<_>>>()?;
    let range = Range::new(items.map(|size| size as u32), group.map(|size| size as u32));
    let given: Vec<_> = resources.iter().map(Resource::argument).collect();
    print!("{}", Program::load(&device, module)?.run(kernel, &range, &given)?.printed);

    for pair in arguments.iter_mut().zip(&resources) {
        match pair {
            (Argument::Buffer(bytes), Resource::Buffer(buffer)) => bytes.copy_from_slice(&buffer.read()?),
            (Argument::Image { pixels, .. }, Resource::Image(image)) => {
                pixels.copy_from_slice(&image.read()?)
            }
            _ => {}
        }
    }
    Ok(())
}

/// Vulkan's side of an argument.
enum Resource<'d> {
    Bytes(Vec<u8>),
    Buffer(Buffer<'d>),
    Local { bytes: u32 },
    Image(Image<'d>),
    Sampler(Sampler),
}

impl<'d> Resource<'d> {
    fn new(device: &'d Device, argument: &Argument) -> Result<Self> {
        Ok(match argument {
            Argument::Value(bytes) => Self::Bytes(bytes.to_vec()),
            Argument::Buffer(bytes) => Self::Buffer(Buffer::new(device, bytes)?),
            Argument::Local { bytes } => Self::Local { bytes: *bytes as u32 },
            Argument::Image { pixels, size: [width, height], channel } => {
                let shape = Shape::Image2d { width: *width as u32, height: *height as u32 };
                Self::Image(Image::new(
                    device,
                    shape,
                    Format { order: CL_RGBA, data_type: *channel },
                    pixels,
                )?)
            }
            &Argument::Sampler(addressing, filter) => {
                let addressing = match addressing {
                    CL_ADDRESS_NONE => Addressing::None,
                    CL_ADDRESS_CLAMP => Addressing::Clamp,
                    CL_ADDRESS_CLAMP_TO_EDGE => Addressing::ClampToEdge,
                    _ => bail!("only normalized coordinates can repeat"),
                };
                let filter = if filter == CL_FILTER_LINEAR { Filter::Linear } else { Filter::Nearest };
                Self::Sampler(Sampler { normalized: false, addressing, filter })
            }
            Argument::Pipe(_) => bail!("Vulkan has no pipes"),
        })
    }

    fn argument(&self) -> host::Argument<'_> {
        match self {
            Self::Bytes(bytes) => host::Argument::Bytes(bytes),
            Self::Buffer(buffer) => host::Argument::Buffer(buffer),
            &Self::Local { bytes } => host::Argument::Local { bytes },
            Self::Image(image) => host::Argument::Image(image),
            &Self::Sampler(sampler) => host::Argument::Sampler(sampler),
        }
    }
}
