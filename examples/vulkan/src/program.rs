//! A module on a device, with the memory and samplers that all its kernels share.

use std::io::Cursor;

use anyhow::{Context, Result};
use ash::vk;

use crate::handle::Owned;
use crate::reflection::{Binding, Reflection};
use crate::{Argument, Buffer, Device, Launch, Outcome, Range, printf};

pub struct Program<'d> {
    pub(crate) reflection: Reflection,
    pub(crate) module: Owned<'d, vk::ShaderModule>,
    /// Constant tables and program-scope variables, each with the offset of its address among the push constants.
    pub(crate) data: Vec<(Buffer<'d>, u32)>,
    pub(crate) printf_buffer: Option<(Buffer<'d>, u32)>,
    pub(crate) literal_samplers: Vec<(Owned<'d, vk::Sampler>, Binding)>,
}

impl<'d> Program<'d> {
    pub fn load(device: &'d Device, module: &[u8]) -> Result<Self> {
        Self::load_as(device, module, Reflection::read(&words(module)?)?)
    }

    /// Loads a module that does not describe itself, such as one compiled from GLSL.
    pub fn load_as(device: &'d Device, module: &[u8], reflection: Reflection) -> Result<Self> {
        let words = words(module)?;
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the module is trusted to be valid.
        let module = device.own(unsafe { device.raw.create_shader_module(&info, None) })?;
        let (mut data, mut literal_samplers, mut printf_buffer) = (Vec::new(), Vec::new(), None);
        for (contents, offset) in &reflection.data {
            data.push((Buffer::new(device, contents)?, *offset));
        }
        for (sampler, binding) in &reflection.literal_samplers {
            literal_samplers.push((sampler.create(device)?, *binding));
        }
        if let Some(wanted) = reflection.printf_buffer {
            let buffer = Buffer::new(device, &printf::empty(wanted.bytes as usize))?;
            printf_buffer = Some((buffer, wanted.address_offset));
        }
        Ok(Self { reflection, module, data, printf_buffer, literal_samplers })
    }

    /// Launches a kernel once, and waits for it. A [`Launch`] can be repeated without building it again.
    pub fn run(&self, kernel: &str, range: &Range, arguments: &[Argument]) -> Result<Outcome> {
        Launch::new(self, kernel, range, arguments)?.run()
    }

    /// What kernels have printed since the last call.
    pub(crate) fn take_printed(&self) -> Result<String> {
        let Some((buffer, _)) = &self.printf_buffer else { return Ok(String::new()) };
        let contents = buffer.read()?;
        buffer.write(&printf::empty(contents.len()))?;
        printf::decode(&contents, &self.reflection.printf_strings).context("in printf's buffer")
    }
}

fn words(module: &[u8]) -> Result<Vec<u32>> {
    ash::util::read_spv(&mut Cursor::new(module)).context("the module is not SPIR-V")
}
