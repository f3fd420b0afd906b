//! Gathers the [layout](super::layout) of a module whose code is written.

use spirv::{AccessQualifier, Dim};

use super::Linker;
use super::data::BYTES_PER_STRING;
use super::entry_points::Written;
use super::layout::{
    ArgumentKind, ArgumentLayout, KernelDescription, KernelLayout, LiteralSampler, ModuleLayout,
    PrintfString, PushConstant, PushConstantKind, VulkanDescription,
};
use super::variables::{DIMENSIONS_CONSTANT, GROUP_SIZE_CONSTANTS};
use crate::link::hexadecimal;
use crate::target::vulkan::interface::{Argument, CommonConstants, Interface};
use crate::target::vulkan::reference::Launch;

impl Linker<'_> {
    pub(super) fn describe(&mut self, kernels: &[Written], common: &CommonConstants) -> VulkanDescription {
        let set = self.place_descriptors();
        let kernels = kernels.iter().map(|kernel| self.describe_kernel(kernel, set)).collect();
        let push_constants = common.offsets.iter().map(|(&kind, &offset)| PushConstant {
            kind,
            offset,
            size: 4 * Launch::Pushed(kind).words(),
        });
        let has = |kind| common.offsets.contains_key(&kind);
        let constant_data = has(PushConstantKind::ConstantData).then(|| self.constant_data());
        let samplers = self.variables.literal_samplers.iter().zip(0..);
        let formats = self.data.formats.iter().map(|((text, sizes), &id)| PrintfString {
            id,
            text: text.clone(),
            argument_sizes: sizes.to_vec(),
        });
        let layout = ModuleLayout {
            work_group_size_constants: self.variables.group_size.map(|_| GROUP_SIZE_CONSTANTS),
            work_dim_constant: self.variables.has_dimensions.then_some(DIMENSIONS_CONSTANT),
            push_constants: push_constants.collect(),
            literal_samplers: samplers
                .map(|(&mask, binding)| LiteralSampler { set: 0, binding, mask })
                .collect(),
            constant_data,
            printf_buffer_size: has(PushConstantKind::PrintfBuffer)
                .then_some(self.settings.printf_buffer_bytes),
            printf_strings: formats.chain(self.strings_by_offset()).collect(),
        };
        VulkanDescription { layout, kernels }
    }

    fn constant_data(&mut self) -> String {
        if let Some(place) = self.data.overflow.filter(|_| !self.settings.splits_data) {
            let message = format!(
                "this host takes at most {BYTES_PER_STRING} bytes of tables and program-scope variables"
            );
            self.refuse(place, message);
        }
        // No host can make an empty buffer.
        let mut bytes = self.data.bytes.clone();
        bytes.resize(bytes.len().next_multiple_of(4).max(4), 0);
        hexadecimal(&bytes)
    }

    fn describe_kernel(&mut self, kernel: &Written, set: u32) -> KernelDescription {
        let Interface { arguments, pushed_bytes, uniforms } = &kernel.interface;
        KernelDescription {
            layout: KernelLayout {
                push_constant_size: *pushed_bytes,
                uniform_buffer_size: uniforms.map_or(0, |uniforms| uniforms.end),
                may_use_printf: kernel.prints,
            },
            arguments: (0..arguments.len() as u32)
                .map(|ordinal| self.place_argument(kernel, ordinal, set))
                .collect(),
            requirements: kernel.requirements.clone(),
            local_memory: kernel.local_memory,
        }
    }

    fn place_argument(&mut self, kernel: &Written, ordinal: u32, set: u32) -> ArgumentLayout {
        use ArgumentKind::*;
        let bound = |kind, binding| ArgumentLayout {
            set: Some(set),
            binding: Some(binding),
            ..ArgumentLayout::of(kind)
        };
        match kernel.interface.arguments[ordinal as usize] {
            Argument::Value { offset, size, is_pointer } => {
                let block = match kernel.interface.uniforms {
                    Some(uniforms) => {
                        bound(if is_pointer { PointerUniform } else { PodUniform }, uniforms.binding)
                    }
                    None => {
                        ArgumentLayout::of(if is_pointer { PointerPushConstant } else { PodPushConstant })
                    }
                };
                ArgumentLayout { offset: Some(offset), size: Some(size), ..block }
            }
            Argument::Local { element_size } => {
                let entry_point = self.instances[kernel.number].instance.node;
                ArgumentLayout {
                    spec_constant: Some(self.local_argument(entry_point, ordinal).number),
                    element_size: Some(element_size),
                    ..ArgumentLayout::of(Workgroup)
                }
            }
            Argument::Image { binding, image, description } => {
                let kind = match (image.dimensions, image.access) {
                    (Dim::DimBuffer, AccessQualifier::ReadOnly) => UniformTexelBuffer,
                    (Dim::DimBuffer, _) => StorageTexelBuffer,
                    (_, AccessQualifier::ReadOnly) => SampledImage,
                    _ => StorageImage,
                };
                ArgumentLayout {
                    channel_order_offset: description,
                    channel_data_type_offset: description.map(|offset| offset + 4),
                    ..bound(kind, binding)
                }
            }
            Argument::Sampler { binding, mask } => {
                ArgumentLayout { sampler_mask_offset: mask, ..bound(Sampler, binding) }
            }
        }
    }
}
