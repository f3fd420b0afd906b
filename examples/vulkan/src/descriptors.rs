//! Descriptor sets, laid out and filled from one list.

use anyhow::{Result, ensure};
use ash::vk;

use crate::Device;
use crate::handle::Owned;
use crate::reflection::Binding;

pub(crate) struct Descriptor {
    pub binding: Binding,
    pub ty: vk::DescriptorType,
    pub resource: Resource,
}

pub(crate) enum Resource {
    Buffer(vk::Buffer),
    TexelBuffer(vk::BufferView),
    Image(vk::ImageView),
    Sampler(vk::Sampler),
}

pub(crate) struct DescriptorSet<'d> {
    pub raw: vk::DescriptorSet,
    pub layout: Owned<'d, vk::DescriptorSetLayout>,
    _pool: Owned<'d, vk::DescriptorPool>,
}

impl<'d> DescriptorSet<'d> {
    /// Every set from 0 to the last that has a descriptor.
    pub fn all(device: &'d Device, descriptors: &[Descriptor]) -> Result<Vec<Self>> {
        let Some(last) = descriptors.iter().map(|it| it.binding.set).max() else { return Ok(Vec::new()) };
        ensure!(last < device.limits.max_bound_descriptor_sets, "the device has no descriptor set {last}");
        let members = |set| Vec::from_iter(descriptors.iter().filter(|it| it.binding.set == set));
        (0..=last).map(|set| Self::new(device, &members(set))).collect()
    }

    fn new(device: &'d Device, members: &[&Descriptor]) -> Result<Self> {
        let (mut bindings, mut sizes) = (Vec::new(), Vec::new());
        for &&Descriptor { binding: Binding { binding, .. }, ty, .. } in members {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_type(ty);
            bindings.push(binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE));
            sizes.push(vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        }
        let layout = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: the pool has room for exactly this set.
        let set = unsafe {
            let layout = device.own(device.raw.create_descriptor_set_layout(&layout, None))?;
            let pool = device.own(device.raw.create_descriptor_pool(&pool, None))?;
            let layouts = [*layout];
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(&layouts);
            Self { raw: device.raw.allocate_descriptor_sets(&info)?[0], layout, _pool: pool }
        };
        members.iter().for_each(|member| set.write(member));
        Ok(set)
    }

    fn write(&self, descriptor: &Descriptor) {
        let write = vk::WriteDescriptorSet::default()
            .dst_set(self.raw)
            .dst_binding(descriptor.binding.binding)
            .descriptor_type(descriptor.ty);
        // SAFETY: the layout has this binding, and the launch keeps the resource alive.
        let update = |write| unsafe { self.layout.device.raw.update_descriptor_sets(&[write], &[]) };
        let image = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
        let (buffers, views, images);
        update(match descriptor.resource {
            Resource::Buffer(buffer) => {
                buffers = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                write.buffer_info(&buffers)
            }
            Resource::TexelBuffer(view) => {
                views = [view];
                write.texel_buffer_view(&views)
            }
            Resource::Image(view) => {
                images = [image.image_view(view)];
                write.image_info(&images)
            }
            Resource::Sampler(sampler) => {
                images = [image.sampler(sampler)];
                write.image_info(&images)
            }
        });
    }
}
