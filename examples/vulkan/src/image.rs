//! OpenCL's images as Vulkan's. They stay in the general layout, in which they can be sampled, stored and copied.

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{self, FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
use bytemuck::{NoUninit, Pod};

use crate::buffer::Staging;
use crate::handle::Owned;
use crate::{Buffer, Device};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Image1d { width: u32 },
    Image1dBuffer { width: u32 },
    Image1dArray { width: u32, layers: u32 },
    Image2d { width: u32, height: u32 },
    Image2dArray { width: u32, height: u32, layers: u32 },
    Image3d { width: u32, height: u32, depth: u32 },
}

impl Shape {
    /// The width, height, depth and number of layers.
    fn sizes(self) -> [u32; 4] {
        match self {
            Self::Image1d { width } | Self::Image1dBuffer { width } => [width, 1, 1, 1],
            Self::Image1dArray { width, layers } => [width, 1, 1, layers],
            Self::Image2d { width, height } => [width, height, 1, 1],
            Self::Image2dArray { width, height, layers } => [width, height, 1, layers],
            Self::Image3d { width, height, depth } => [width, height, depth, 1],
        }
    }

    /// `None` for the one shape that Vulkan takes as a buffer.
    fn types(self) -> Option<(vk::ImageType, vk::ImageViewType)> {
        use vk::{ImageType as Image, ImageViewType as View};
        match self {
            Self::Image1dBuffer { .. } => None,
            Self::Image1d { .. } => Some((Image::TYPE_1D, View::TYPE_1D)),
            Self::Image1dArray { .. } => Some((Image::TYPE_1D, View::TYPE_1D_ARRAY)),
            Self::Image2d { .. } => Some((Image::TYPE_2D, View::TYPE_2D)),
            Self::Image2dArray { .. } => Some((Image::TYPE_2D, View::TYPE_2D_ARRAY)),
            Self::Image3d { .. } => Some((Image::TYPE_3D, View::TYPE_3D)),
        }
    }

    fn whole(self) -> vk::BufferImageCopy {
        let [width, height, depth, layers] = self.sizes();
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(layers);
        vk::BufferImageCopy::default().image_subresource(layers).image_extent(vk::Extent3D {
            width,
            height,
            depth,
        })
    }
}

/// OpenCL's `cl_image_format`. Kernels can ask for both numbers.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub order: u32,
    pub data_type: u32,
}

impl Format {
    pub const R: u32 = 0x10B0;
    pub const RG: u32 = 0x10B2;
    pub const RGBA: u32 = 0x10B5;
    pub const BGRA: u32 = 0x10B6;

    pub const SNORM_INT8: u32 = 0x10D0;
    pub const SNORM_INT16: u32 = 0x10D1;
    pub const UNORM_INT8: u32 = 0x10D2;
    pub const UNORM_INT16: u32 = 0x10D3;
    pub const SIGNED_INT8: u32 = 0x10D7;
    pub const SIGNED_INT16: u32 = 0x10D8;
    pub const SIGNED_INT32: u32 = 0x10D9;
    pub const UNSIGNED_INT8: u32 = 0x10DA;
    pub const UNSIGNED_INT16: u32 = 0x10DB;
    pub const UNSIGNED_INT32: u32 = 0x10DC;
    pub const HALF_FLOAT: u32 = 0x10DD;
    pub const FLOAT: u32 = 0x10DE;

    /// Vulkan's format, and the bytes of a pixel.
    fn in_vulkan(self) -> Option<(vk::Format, usize)> {
        use vk::Format as F;
        let (channel_bytes, [r, rg, rgba]) = match self.data_type {
            Self::SNORM_INT8 => (1, [F::R8_SNORM, F::R8G8_SNORM, F::R8G8B8A8_SNORM]),
            Self::SNORM_INT16 => (2, [F::R16_SNORM, F::R16G16_SNORM, F::R16G16B16A16_SNORM]),
            Self::UNORM_INT8 => (1, [F::R8_UNORM, F::R8G8_UNORM, F::R8G8B8A8_UNORM]),
            Self::UNORM_INT16 => (2, [F::R16_UNORM, F::R16G16_UNORM, F::R16G16B16A16_UNORM]),
            Self::SIGNED_INT8 => (1, [F::R8_SINT, F::R8G8_SINT, F::R8G8B8A8_SINT]),
            Self::SIGNED_INT16 => (2, [F::R16_SINT, F::R16G16_SINT, F::R16G16B16A16_SINT]),
            Self::SIGNED_INT32 => (4, [F::R32_SINT, F::R32G32_SINT, F::R32G32B32A32_SINT]),
            Self::UNSIGNED_INT8 => (1, [F::R8_UINT, F::R8G8_UINT, F::R8G8B8A8_UINT]),
            Self::UNSIGNED_INT16 => (2, [F::R16_UINT, F::R16G16_UINT, F::R16G16B16A16_UINT]),
            Self::UNSIGNED_INT32 => (4, [F::R32_UINT, F::R32G32_UINT, F::R32G32B32A32_UINT]),
            Self::HALF_FLOAT => (2, [F::R16_SFLOAT, F::R16G16_SFLOAT, F::R16G16B16A16_SFLOAT]),
            Self::FLOAT => (4, [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32A32_SFLOAT]),
            _ => return None,
        };
        match self.order {
            Self::R => Some((r, channel_bytes)),
            Self::RG => Some((rg, 2 * channel_bytes)),
            Self::RGBA => Some((rgba, 4 * channel_bytes)),
            Self::BGRA if self.data_type == Self::UNORM_INT8 => Some((F::B8G8R8A8_UNORM, 4)),
            _ => None,
        }
    }
}

pub struct Image<'d> {
    pub(crate) storage: Storage<'d>,
    pub(crate) format: Format,
    shape: Shape,
    bytes: usize,
}

pub(crate) enum Storage<'d> {
    Image {
        view: Owned<'d, vk::ImageView>,
        image: Owned<'d, vk::Image>,
        _memory: Owned<'d, vk::DeviceMemory>,
    },
    Buffer {
        view: Owned<'d, vk::BufferView>,
        buffer: Buffer<'d>,
    },
}

impl<'d> Image<'d> {
    /// The pixels come row by row, with nothing between rows, slices or layers.
    pub fn new(device: &'d Device, shape: Shape, format: Format, pixels: &[impl NoUninit]) -> Result<Self> {
        let pixels: &[u8] = bytemuck::cast_slice(pixels);
        let (in_vulkan, pixel_bytes) =
            format.in_vulkan().with_context(|| format!("Vulkan has no {format:x?}"))?;
        let bytes =
            shape.sizes().iter().fold(pixel_bytes, |bytes, &size| bytes.saturating_mul(size as usize));
        ensure!(bytes > 0 && bytes == pixels.len(), "{} bytes do not fill {shape:?}", pixels.len());
        let storage = match shape.types() {
            Some(types) => create_image(device, shape, types, in_vulkan, pixels)?,
            None => create_texel_buffer(device, in_vulkan, pixels)?,
        };
        Ok(Self { storage, format, shape, bytes })
    }

    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let image = match &self.storage {
            Storage::Buffer { buffer, .. } => return buffer.read(),
            Storage::Image { image, .. } => image,
        };
        let (device, whole) = (image.device, [self.shape.whole()]);
        let staging = Staging::new(device, self.bytes)?;
        // SAFETY: the staging buffer has room for the whole image.
        device.submit(|commands| unsafe {
            device.raw.cmd_copy_image_to_buffer(commands, **image, GENERAL, *staging.0.raw, &whole);
        })?;
        staging.read()
    }
}

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

fn create_texel_buffer<'d>(device: &'d Device, format: vk::Format, pixels: &[u8]) -> Result<Storage<'d>> {
    let buffer = Buffer::new(device, pixels)?;
    let info =
        vk::BufferViewCreateInfo::default().buffer(*buffer.raw).format(format).range(pixels.len() as u64);
    // SAFETY: the view is dropped before its buffer.
    Ok(Storage::Buffer { view: device.own(unsafe { device.raw.create_buffer_view(&info, None) })?, buffer })
}

fn create_image<'d>(
    device: &'d Device,
    shape: Shape,
    (image_type, view_type): (vk::ImageType, vk::ImageViewType),
    format: vk::Format,
    pixels: &[u8],
) -> Result<Storage<'d>> {
    let whole = shape.whole();
    let layers = whole.image_subresource.layer_count;
    let info = vk::ImageCreateInfo::default()
        .image_type(image_type)
        .format(format)
        .extent(whole.image_extent)
        .mip_levels(1)
        .array_layers(layers)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage(device, format)?);
    let range = vk::ImageSubresourceRange::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .level_count(1)
        .layer_count(layers);
    let staging = Staging::holding(device, pixels)?;
    // SAFETY: the memory is made to the image's requirements, and the pixels fill the image.
    unsafe {
        let image = device.own(device.raw.create_image(&info, None))?;
        let needs = device.raw.get_image_memory_requirements(*image);
        let memory = device.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
        device.raw.bind_image_memory(*image, *memory, 0)?;
        device.submit(|commands| {
            let transition = vk::ImageMemoryBarrier::default()
                .image(*image)
                .subresource_range(range)
                .new_layout(GENERAL)
                .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE);
            let all = vk::PipelineStageFlags::ALL_COMMANDS;
            device.raw.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &[transition]);
            device.raw.cmd_copy_buffer_to_image(commands, *staging.0.raw, *image, GENERAL, &[whole]);
        })?;
        let view = vk::ImageViewCreateInfo::default()
            .image(*image)
            .view_type(view_type)
            .format(format)
            .subresource_range(range);
        Ok(Storage::Image {
            view: device.own(device.raw.create_image_view(&view, None))?,
            image,
            _memory: memory,
        })
    }
}

fn usage(device: &Device, format: vk::Format) -> Result<Usage> {
    let features = device.format_properties(format).optimal_tiling_features;
    let readable = Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::SAMPLED;
    if features.contains(Feature::SAMPLED_IMAGE | Feature::STORAGE_IMAGE) {
        Ok(readable | Usage::STORAGE)
    } else if features.contains(Feature::SAMPLED_IMAGE) {
        Ok(readable)
    } else {
        bail!("the device has no images of {format:?}")
    }
}
