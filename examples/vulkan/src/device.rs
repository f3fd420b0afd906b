//! A device and its one queue: it allocates memory, and runs commands to their end.

use std::cell::Cell;
use std::marker::PhantomData;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ash::prelude::VkResult;
use ash::vk;

use crate::features::create_device;
use crate::handle::{Handle, Owned};
use crate::instance::{Instance, Validation};

pub struct Device {
    pub name: String,
    pub(crate) raw: ash::Device,
    pub(crate) limits: vk::PhysicalDeviceLimits,
    pub(crate) subgroup_size: u32,
    physical: vk::PhysicalDevice,
    queue_family: u32,
    /// How many bits of a timestamp count, which is 0 if the queue has no clock.
    timestamp_bits: u32,
    /// Vulkan leaves it to the host to keep two threads off one queue.
    not_sync: PhantomData<Cell<()>>,
    instance: Instance,
}

impl Device {
    /// The most capable kind of device that has Vulkan 1.2. `VK_DRIVER_FILES` narrows the choice.
    pub fn open(validation: Validation) -> Result<Self> {
        let instance = Instance::open(validation)?;
        let physical = choose(&instance.raw)?;
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
        // SAFETY: the device is this instance's.
        let families = unsafe {
            instance.raw.get_physical_device_properties2(physical, &mut properties);
            instance.raw.get_physical_device_queue_family_properties(physical)
        };
        let properties = properties.properties;
        let (queue_family, family) = (0..)
            .zip(families)
            .find(|(_, family)| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
            .context("the device has no compute queue")?;
        let device = Self {
            name: properties.device_name_as_c_str()?.to_string_lossy().into_owned(),
            raw: create_device(&instance.raw, physical, queue_family)?,
            limits: properties.limits,
            subgroup_size: subgroups.subgroup_size,
            physical,
            queue_family,
            timestamp_bits: family.timestamp_valid_bits,
            not_sync: PhantomData,
            instance,
        };
        device.instance.check()?;
        Ok(device)
    }

    /// Takes charge of a new object. The layers' complaint comes first, since it says more than a status does.
    pub(crate) fn own<T: Handle>(&self, created: VkResult<T>) -> Result<Owned<'_, T>> {
        let owned = created.map(|handle| Owned { device: self, handle });
        self.instance.check()?;
        Ok(owned?)
    }

    pub(crate) fn format_properties(&self, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: the device is this instance's.
        unsafe { self.instance.raw.get_physical_device_format_properties(self.physical, format) }
    }

    pub(crate) fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        properties: vk::MemoryPropertyFlags,
    ) -> Result<Owned<'_, vk::DeviceMemory>> {
        // SAFETY: the device is this instance's.
        let memory = unsafe { self.instance.raw.get_physical_device_memory_properties(self.physical) };
        let (index, _) = (0..)
            .zip(memory.memory_types_as_slice())
            .find(|(index, ty)| {
                needs.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(properties)
            })
            .with_context(|| format!("the device has no {properties:?} memory"))?;
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(index)
            .push_next(&mut flags);
        // SAFETY: the type of memory is one of this device's.
        self.own(unsafe { self.raw.allocate_memory(&info, None) })
    }

    /// Runs the commands that `record` gives, and waits. The host and all later commands see what they wrote.
    pub(crate) fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
        let written = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let readers = all | vk::PipelineStageFlags::HOST;
        // SAFETY: the pool outlives the wait, and only this thread has the queue.
        unsafe {
            let pool = self.own(self.raw.create_command_pool(&pool, None))?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
            let commands = self.raw.allocate_command_buffers(&one)?[0];
            self.raw.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            record(commands);
            self.raw.cmd_pipeline_barrier(commands, all, readers, Default::default(), &[written], &[], &[]);
            self.raw.end_command_buffer(commands)?;
            // What the layers object to could crash the driver.
            self.instance.check()?;

            let queue = self.raw.get_device_queue(self.queue_family, 0);
            let commands = [commands];
            let batch = vk::SubmitInfo::default().command_buffers(&commands);
            self.raw.queue_submit(queue, &[batch], vk::Fence::null())?;
            self.raw.queue_wait_idle(queue)?;
        }
        self.instance.check()
    }

    /// As [`Self::submit`], and gives the time that the commands took by the device's clock, if it has one.
    pub(crate) fn submit_timed(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<Option<Duration>> {
        if self.timestamp_bits == 0 {
            return self.submit(record).map(|()| None);
        }
        let pool = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        let mut stamps = [0_u64; 2];
        // SAFETY: the pool has two queries, and both are written before they are read.
        unsafe {
            let pool = self.own(self.raw.create_query_pool(&pool, None))?;
            self.submit(|commands| {
                self.raw.cmd_reset_query_pool(commands, *pool, 0, 2);
                self.raw.cmd_write_timestamp(commands, vk::PipelineStageFlags::TOP_OF_PIPE, *pool, 0);
                record(commands);
                self.raw.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, *pool, 1);
            })?;
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            self.raw.get_query_pool_results(*pool, 0, &mut stamps, flags)?;
        }
        let ticks = stamps[1].wrapping_sub(stamps[0]) & (u64::MAX >> (64 - self.timestamp_bits));
        Ok(Some(Duration::from_secs_f64(ticks as f64 * f64::from(self.limits.timestamp_period) * 1e-9)))
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: its objects borrow the device, so all of them are gone.
        unsafe { self.raw.destroy_device(None) }
    }
}

fn choose(instance: &ash::Instance) -> Result<vk::PhysicalDevice> {
    // SAFETY: the instance is alive, and the devices are its own.
    let properties = |device| unsafe { instance.get_physical_device_properties(device) };
    // SAFETY: as above.
    let mut devices = unsafe { instance.enumerate_physical_devices() }?;
    devices.retain(|&device| properties(device).api_version >= vk::API_VERSION_1_2);
    devices.sort_by_key(|&device| match properties(device).device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::CPU => 2,
        _ => 1,
    });
    ensure!(!devices.is_empty(), "found no device with Vulkan 1.2");
    Ok(devices[0])
}
