//! Loads SPIR-V modules into an OpenCL device and runs their kernels.

#![expect(
    unsafe_code,
    reason = "OpenCL is a C interface, and a kernel is trusted to stay inside its arguments"
)]

use std::ptr::null_mut;

use anyhow::{Context as _, Result, anyhow};
use bytemuck::{NoUninit, Pod};
use opencl3::command_queue::{
    CL_QUEUE_ON_DEVICE, CL_QUEUE_ON_DEVICE_DEFAULT, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue,
};
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, get_all_devices};
use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{
    Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, CL_RGBA, ClMem, Image, Pipe,
    Sampler,
};
use opencl3::program::Program;
use opencl3::types::{
    CL_BLOCKING, cl_addressing_mode, cl_channel_type, cl_filter_mode, cl_image_desc, cl_image_format,
};

const NO_DEVICE: &str = "found no OpenCL device that takes SPIR-V. Put `tests/run --exec` before the command \
                         to install Intel's CPU runtime and use it, or set OCL_ICD_FILENAMES to a driver";

/// A kernel's argument. Buffers and images are copied to the device before a launch, and back after it.
pub enum Argument<'a> {
    Value(&'a [u8]),
    Buffer(&'a mut [u8]),
    Local {
        bytes: usize,
    },
    /// Two dimensions, and four channels to a pixel.
    Image {
        pixels: &'a mut [u8],
        size: [usize; 2],
        channel: cl_channel_type,
    },
    /// Takes coordinates in pixels.
    Sampler(cl_addressing_mode, cl_filter_mode),
    Pipe(&'a Pipe),
}

impl<'a> Argument<'a> {
    pub fn value(value: &'a impl NoUninit) -> Self {
        Self::Value(bytemuck::bytes_of(value))
    }

    pub fn buffer(elements: &'a mut [impl Pod]) -> Self {
        Self::Buffer(bytemuck::cast_slice_mut(elements))
    }

    pub fn image<T: Pod>(pixels: &'a mut [[T; 4]], width: usize, channel: cl_channel_type) -> Self {
        Self::Image { size: [width, pixels.len() / width], pixels: bytemuck::cast_slice_mut(pixels), channel }
    }
}

/// The device's side of an argument, which must outlive the launch.
enum Resource {
    None,
    Buffer(Buffer<u8>),
    Image(Image),
    Sampler { _keep_alive: Sampler },
}

pub struct Device {
    queue: CommandQueue,
    context: Context,
}

impl Device {
    /// The first device that takes SPIR-V.
    pub fn open() -> Result<Self> {
        let device = get_all_devices(CL_DEVICE_TYPE_ALL)
            .context(NO_DEVICE)?
            .into_iter()
            .map(opencl3::device::Device::new)
            .find(|device| device.il_version().is_ok_and(|languages| languages.contains("SPIR-V")))
            .context(NO_DEVICE)?;
        let context = Context::from_device(&device)?;
        Ok(Self { queue: CommandQueue::create_default(&context, 0)?, context })
    }

    /// Has the driver build a module, with `options` for `clBuildProgram`, and takes one kernel from it.
    pub fn load(&self, module: &[u8], options: &str, name: &str) -> Result<Kernel> {
        self.build(Program::create_from_il(&self.context, module)?, options, name)
    }

    /// As [`Self::load`], with the driver's own compiler.
    pub fn load_source(&self, source: &str, options: &str, name: &str) -> Result<Kernel> {
        self.build(Program::create_from_source(&self.context, source)?, options, name)
    }

    fn build(&self, mut program: Program, options: &str, name: &str) -> Result<Kernel> {
        if let Err(error) = program.build(self.context.devices(), options) {
            return Err(anyhow!("{error}: {}", program.get_build_log(self.context.default_device())?));
        }
        Kernel::create(&program, name).with_context(|| format!("cannot load the kernel `{name}`"))
    }

    /// The queue that `get_default_queue` gives, for as long as it is kept.
    pub fn default_device_queue(&self) -> Result<CommandQueue> {
        let properties =
            CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        Ok(CommandQueue::create_default_with_properties(&self.context, properties, 0)?)
    }

    pub fn pipe(&self, packet_bytes: u32, capacity: u32) -> Result<Pipe> {
        // SAFETY: no memory of the host is involved.
        Ok(unsafe { Pipe::create(&self.context, CL_MEM_READ_WRITE, packet_bytes, capacity) }?)
    }

    /// Runs `items` work-items in work-groups of the size `group`, and waits for them.
    pub fn run<const DIMENSIONS: usize>(
        &self,
        kernel: &Kernel,
        items: [usize; DIMENSIONS],
        group: [usize; DIMENSIONS],
        arguments: &mut [Argument],
    ) -> Result<()> {
        let mut resources = Vec::new();
        for (index, argument) in (0..).zip(&mut *arguments) {
            resources.push(self.bind(kernel, index, argument).with_context(|| format!("argument {index}"))?);
        }
        let (items, group) = (items.as_ptr(), group.as_ptr());
        // SAFETY: both sizes have `DIMENSIONS` elements.
        unsafe {
            self.queue.enqueue_nd_range_kernel(
                kernel.get(),
                DIMENSIONS as u32,
                null_mut(),
                items,
                group,
                &[],
            )?;
        }
        for (argument, resource) in arguments.iter_mut().zip(&resources) {
            self.read_back(argument, resource)?;
        }
        Ok(self.queue.finish()?)
    }

    fn bind(&self, kernel: &Kernel, index: u32, argument: &mut Argument) -> Result<Resource> {
        let context = &self.context;
        // SAFETY: each pointer goes with the size of the slice that it came from, and is only read.
        unsafe {
            Ok(match argument {
                Argument::Value(bytes) => {
                    set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())
                        .map_err(ClError)?;
                    Resource::None
                }
                Argument::Local { bytes } => {
                    kernel.set_arg_local_buffer(index, *bytes)?;
                    Resource::None
                }
                Argument::Buffer(bytes) => {
                    let buffer = Buffer::create(
                        context,
                        CL_MEM_COPY_HOST_PTR,
                        bytes.len(),
                        bytes.as_mut_ptr().cast(),
                    )?;
                    kernel.set_arg(index, &buffer.get())?;
                    Resource::Buffer(buffer)
                }
                Argument::Image { pixels, size, channel } => {
                    let format =
                        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: *channel };
                    let shape = cl_image_desc {
                        image_type: CL_MEM_OBJECT_IMAGE2D,
                        image_width: size[0],
                        image_height: size[1],
                        ..std::mem::zeroed()
                    };
                    let pixels = pixels.as_mut_ptr().cast();
                    let image = Image::create(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels)?;
                    kernel.set_arg(index, &image.get())?;
                    Resource::Image(image)
                }
                Argument::Pipe(pipe) => {
                    kernel.set_arg(index, &pipe.get())?;
                    Resource::None
                }
                Argument::Sampler(addressing, filter) => {
                    let sampler = Sampler::create(context, false.into(), *addressing, *filter)?;
                    kernel.set_arg(index, &sampler.get())?;
                    Resource::Sampler { _keep_alive: sampler }
                }
            })
        }
    }

    fn read_back(&self, argument: &mut Argument, resource: &Resource) -> Result<()> {
        // SAFETY: the reads block, and each fills the slice that its object was made from.
        unsafe {
            match (argument, resource) {
                (Argument::Buffer(bytes), Resource::Buffer(buffer)) => {
                    self.queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, bytes, &[])?;
                }
                (Argument::Image { pixels, size, .. }, Resource::Image(image)) => {
                    let (origin, region) = ([0; 3], [size[0], size[1], 1]);
                    let (origin, region, pixels) =
                        (origin.as_ptr(), region.as_ptr(), pixels.as_mut_ptr().cast());
                    self.queue.enqueue_read_image(image, CL_BLOCKING, origin, region, 0, 0, pixels, &[])?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
