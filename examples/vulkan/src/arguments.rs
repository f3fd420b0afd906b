//! Turns a kernel's arguments into push constants, uniform buffers, descriptors and specialization constants.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{self, DescriptorType as Type};
use bytemuck::NoUninit;

use crate::descriptors::{Descriptor, Resource};
use crate::handle::Owned;
use crate::image::Storage;
use crate::reflection::{Binding, Field, Input, Kernel};
use crate::{Buffer, Device, Image, Program, Sampler};

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Buffer(&'a Buffer<'a>),
    /// A null `global` or `constant` pointer.
    Null,
    /// A scalar, vector or struct, laid out as in OpenCL C.
    Bytes(&'a [u8]),
    Local {
        bytes: u32,
    },
    Image(&'a Image<'a>),
    Sampler(Sampler),
}

impl<'a> Argument<'a> {
    pub fn value(value: &'a impl NoUninit) -> Self {
        Self::Bytes(bytemuck::bytes_of(value))
    }
}

/// What every region of a launch is given.
pub(crate) struct Inputs<'d> {
    pub push_constants: PushConstants,
    pub descriptors: Vec<Descriptor>,
    /// By id.
    pub specialization: BTreeMap<u32, u32>,
    uniform_blocks: BTreeMap<Binding, Vec<u8>>,
    /// What the descriptors name, and no argument owns.
    uniform_buffers: Vec<Buffer<'d>>,
    samplers: Vec<Owned<'d, vk::Sampler>>,
    device: &'d Device,
}

impl<'d> Inputs<'d> {
    pub fn new(program: &Program<'d>, kernel: &Kernel, arguments: &[Argument]) -> Result<Self> {
        if let Some(count) = kernel.argument_count {
            ensure!(count as usize == arguments.len(), "it takes {count} arguments, not {}", arguments.len());
        }
        let device = program.module.device;
        let mut inputs = Self {
            push_constants: PushConstants(vec![0; device.limits.max_push_constants_size as usize]),
            descriptors: Vec::new(),
            specialization: BTreeMap::new(),
            uniform_blocks: BTreeMap::new(),
            uniform_buffers: Vec::new(),
            samplers: Vec::new(),
            device,
        };
        for (buffer, offset) in program.data.iter().chain(&program.printf_buffer) {
            inputs.push_constants.set(*offset, &buffer.address().to_le_bytes())?;
        }
        for (sampler, binding) in &program.literal_samplers {
            inputs.bind(*binding, Type::SAMPLER, Resource::Sampler(**sampler));
        }
        for &(index, input) in &kernel.inputs {
            let argument =
                *arguments.get(index as usize).with_context(|| format!("argument {index} is missing"))?;
            let is_masked =
                |&(other, input): &(u32, Input)| other == index && matches!(input, Input::SamplerMask(_));
            let given = match (input, argument) {
                (Input::Descriptor(binding, Type::SAMPLER), Argument::Sampler(mut sampler)) => {
                    sampler.normalized |= kernel.inputs.iter().any(is_masked);
                    inputs.bind_sampler(binding, sampler)
                }
                _ => inputs.give(input, argument),
            };
            given.with_context(|| format!("argument {index}"))?;
        }
        for (binding, block) in std::mem::take(&mut inputs.uniform_blocks) {
            let buffer = Buffer::new(device, &block)?;
            inputs.bind(binding, Type::UNIFORM_BUFFER, Resource::Buffer(*buffer.raw));
            inputs.uniform_buffers.push(buffer);
        }
        Ok(inputs)
    }

    fn give(&mut self, input: Input, argument: Argument) -> Result<()> {
        match (input, argument) {
            (Input::Value(field), Argument::Bytes(bytes)) => self.fill(field, bytes)?,
            (Input::Address(field), Argument::Buffer(buffer)) => {
                self.fill(field, &buffer.address().to_le_bytes())?
            }
            (Input::Address(field), Argument::Null) => self.fill(field, &0_u64.to_le_bytes())?,
            (Input::ChannelOrder(field), Argument::Image(image)) => {
                self.fill(field, &image.format.order.to_le_bytes())?;
            }
            (Input::ChannelDataType(field), Argument::Image(image)) => {
                self.fill(field, &image.format.data_type.to_le_bytes())?;
            }
            (Input::SamplerMask(field), Argument::Sampler(sampler)) => {
                self.fill(field, &sampler.mask().to_le_bytes())?;
            }
            (Input::LocalLength { id, element_bytes }, Argument::Local { bytes }) => {
                ensure!(bytes > 0 && element_bytes > 0, "local memory cannot be empty");
                self.specialization.insert(id, bytes.div_ceil(element_bytes));
            }
            (Input::Descriptor(binding, ty @ Type::STORAGE_BUFFER), Argument::Buffer(buffer)) => {
                self.bind(binding, ty, Resource::Buffer(*buffer.raw));
            }
            (Input::Descriptor(binding, ty), Argument::Image(image)) => match (ty, &image.storage) {
                (Type::SAMPLED_IMAGE | Type::STORAGE_IMAGE, Storage::Image { view, .. }) => {
                    self.bind(binding, ty, Resource::Image(**view));
                }
                (Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER, Storage::Buffer { view, .. }) => {
                    self.bind(binding, ty, Resource::TexelBuffer(**view));
                }
                _ => bail!("this image cannot be a {ty:?}"),
            },
            _ => bail!("it is of the wrong kind for {input:?}"),
        }
        Ok(())
    }

    fn fill(&mut self, field: Field, bytes: &[u8]) -> Result<()> {
        ensure!(bytes.len() == field.size as usize, "it takes {} bytes, not {}", field.size, bytes.len());
        let Some(binding) = field.uniform_buffer else { return self.push_constants.set(field.offset, bytes) };
        let block = self.uniform_blocks.entry(binding).or_default();
        let (start, end) = (field.offset as usize, field.offset as usize + bytes.len());
        block.resize(block.len().max(end), 0);
        block[start..end].copy_from_slice(bytes);
        Ok(())
    }

    fn bind_sampler(&mut self, binding: Binding, sampler: Sampler) -> Result<()> {
        let sampler = sampler.create(self.device)?;
        self.bind(binding, Type::SAMPLER, Resource::Sampler(*sampler));
        self.samplers.push(sampler);
        Ok(())
    }

    fn bind(&mut self, binding: Binding, ty: Type, resource: Resource) {
        self.descriptors.push(Descriptor { binding, ty, resource });
    }
}

/// As many bytes as the device takes, so that they cover a kernel's block whatever its padding.
#[derive(Clone)]
pub(crate) struct PushConstants(pub Vec<u8>);

impl PushConstants {
    pub fn set(&mut self, offset: u32, bytes: &[u8]) -> Result<()> {
        let limit = self.0.len();
        let place = self.0.get_mut(offset as usize..offset as usize + bytes.len());
        place
            .with_context(|| format!("the device has only {limit} bytes of push constants"))?
            .copy_from_slice(bytes);
        Ok(())
    }
}
