//! OpenCL's samplers, and the masks that stand for them in a module.

use anyhow::{Result, bail};
use ash::vk::{self, SamplerAddressMode as Mode};

use crate::Device;
use crate::handle::Owned;

#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    pub normalized: bool,
    pub addressing: Addressing,
    pub filter: Filter,
}

/// The numbers are those of `CLK_ADDRESS_*`.
#[derive(Clone, Copy, Debug)]
pub enum Addressing {
    None = 0,
    ClampToEdge = 2,
    Clamp = 4,
    Repeat = 6,
    MirroredRepeat = 8,
}

/// The numbers are those of `CLK_FILTER_*`.
#[derive(Clone, Copy, Debug)]
pub enum Filter {
    Nearest = 0x10,
    Linear = 0x20,
}

impl Sampler {
    pub(crate) fn from_mask(mask: u32) -> Result<Self> {
        let addressing = match mask & 0xE {
            0 => Addressing::None,
            2 => Addressing::ClampToEdge,
            4 => Addressing::Clamp,
            6 => Addressing::Repeat,
            8 => Addressing::MirroredRepeat,
            _ => bail!("the sampler {mask:#x} has an unknown addressing mode"),
        };
        let filter = if mask & Filter::Linear as u32 == 0 { Filter::Nearest } else { Filter::Linear };
        Ok(Self { normalized: mask & 1 == 1, addressing, filter })
    }

    pub(crate) fn mask(self) -> u32 {
        u32::from(self.normalized) | self.addressing as u32 | self.filter as u32
    }

    pub(crate) fn create(self, device: &Device) -> Result<Owned<'_, vk::Sampler>> {
        let mode = match self.addressing {
            Addressing::Clamp => Mode::CLAMP_TO_BORDER,
            Addressing::Repeat if self.normalized => Mode::REPEAT,
            Addressing::MirroredRepeat if self.normalized => Mode::MIRRORED_REPEAT,
            // To repeat with coordinates in pixels is undefined in OpenCL, and forbidden in Vulkan.
            _ => Mode::CLAMP_TO_EDGE,
        };
        let filter = match self.filter {
            Filter::Nearest => vk::Filter::NEAREST,
            Filter::Linear => vk::Filter::LINEAR,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .address_mode_u(mode)
            .address_mode_v(mode)
            .address_mode_w(mode)
            .unnormalized_coordinates(!self.normalized);
        // SAFETY: the description holds no pointer.
        device.own(unsafe { device.raw.create_sampler(&info, None) })
    }
}
