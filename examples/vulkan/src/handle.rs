//! Vulkan's objects, destroyed when they are dropped.

use std::ops::Deref;

use ash::vk;

use crate::Device;

/// An object of a device. Every submission is waited for, so the device never uses one when it is dropped.
pub(crate) struct Owned<'d, T: Handle> {
    pub device: &'d Device,
    pub handle: T,
}

impl<T: Handle> Deref for Owned<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Handle> Drop for Owned<'_, T> {
    fn drop(&mut self) {
        // SAFETY: this device made the object, and nothing else owns it.
        unsafe { self.handle.destroy(&self.device.raw) }
    }
}

pub(crate) trait Handle: Copy {
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! handles {
    ($($handle:ident: $destroy:ident,)*) => {$(
        impl Handle for vk::$handle {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller owns the object.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

handles! {
    Buffer: destroy_buffer,
    BufferView: destroy_buffer_view,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    DeviceMemory: free_memory,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    Sampler: destroy_sampler,
    ShaderModule: destroy_shader_module,
}
