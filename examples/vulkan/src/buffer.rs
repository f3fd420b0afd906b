//! Buffers in the device's own memory, which the host reaches through a staging copy.

use anyhow::{Result, ensure};
use ash::vk::{self, BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
use bytemuck::{NoUninit, Pod};

use crate::Device;
use crate::handle::Owned;

/// Buffers are padded to this, since a module may reach the last bytes through a word or a vector of words.
const GRANULE: usize = 16;

pub struct Buffer<'d> {
    pub(crate) raw: Owned<'d, vk::Buffer>,
    memory: Owned<'d, vk::DeviceMemory>,
    bytes: usize,
}

impl<'d> Buffer<'d> {
    pub fn new(device: &'d Device, contents: &[impl NoUninit]) -> Result<Self> {
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::SHADER_DEVICE_ADDRESS;
        let buffer = Self::allocate(device, size_of_val(contents), usage, Memory::DEVICE_LOCAL)?;
        buffer.write(contents)?;
        Ok(buffer)
    }

    /// The value of a `global` or `constant` pointer to the first byte.
    pub fn address(&self) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(*self.raw);
        // SAFETY: `new` asked for an address.
        unsafe { self.raw.device.raw.get_buffer_device_address(&info) }
    }

    /// Replaces the whole contents.
    pub fn write(&self, contents: &[impl NoUninit]) -> Result<()> {
        let bytes = size_of_val(contents);
        ensure!(bytes == self.bytes, "the buffer has {} bytes, not {bytes}", self.bytes);
        Staging::holding(self.raw.device, bytemuck::cast_slice(contents))?.0.copy_to(self)
    }

    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let staging = Staging::new(self.raw.device, self.bytes)?;
        self.copy_to(&staging.0)?;
        staging.read()
    }

    fn allocate(device: &'d Device, bytes: usize, usage: Usage, properties: Memory) -> Result<Self> {
        let usage = usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(padded(bytes)).usage(usage);
        // SAFETY: the memory is made to the buffer's requirements.
        unsafe {
            let raw = device.own(device.raw.create_buffer(&info, None))?;
            let memory = device.allocate(device.raw.get_buffer_memory_requirements(*raw), properties)?;
            device.raw.bind_buffer_memory(*raw, *memory, 0)?;
            Ok(Self { raw, memory, bytes })
        }
    }

    fn copy_to(&self, other: &Buffer) -> Result<()> {
        let device = self.raw.device;
        let all = vk::BufferCopy::default().size(padded(self.bytes));
        // SAFETY: a staging buffer is as long as the one that it stands for.
        device
            .submit(|commands| unsafe { device.raw.cmd_copy_buffer(commands, *self.raw, *other.raw, &[all]) })
    }
}

fn padded(bytes: usize) -> u64 {
    bytes.max(1).next_multiple_of(GRANULE) as u64
}

/// A buffer in memory that the host can map.
pub(crate) struct Staging<'d>(pub Buffer<'d>);

impl<'d> Staging<'d> {
    pub fn new(device: &'d Device, bytes: usize) -> Result<Self> {
        Buffer::allocate(device, bytes, Usage::empty(), Memory::HOST_VISIBLE | Memory::HOST_COHERENT)
            .map(Self)
    }

    pub fn holding(device: &'d Device, contents: &[u8]) -> Result<Self> {
        let staging = Self::new(device, contents.len())?;
        staging.mapped(|bytes| bytes.copy_from_slice(contents))?;
        Ok(staging)
    }

    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        ensure!(self.0.bytes.is_multiple_of(size_of::<T>()), "the last element would be cut short");
        let mut elements = vec![T::zeroed(); self.0.bytes / size_of::<T>()];
        self.mapped(|bytes| bytemuck::cast_slice_mut(&mut elements).copy_from_slice(bytes))?;
        Ok(elements)
    }

    fn mapped(&self, access: impl FnOnce(&mut [u8])) -> Result<()> {
        let Buffer { memory, bytes, .. } = &self.0;
        let device = &memory.device.raw;
        // SAFETY: the memory has at least that many bytes, and the device is idle.
        unsafe {
            let start = device.map_memory(**memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            access(std::slice::from_raw_parts_mut(start.cast(), *bytes));
            device.unmap_memory(**memory);
        }
        Ok(())
    }
}
