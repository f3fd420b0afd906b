//! Lets one test run on OpenCL and on Vulkan.

use anyhow::Result;
use spvc_db::Output;
use spvc_example_host::device::{Argument, Device};

use crate::compile::{compile_for, module};
use crate::source::Source;
use crate::{validate, vulkan};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    OpenCl,
    Vulkan,
}

impl Target {
    pub fn test_name(self, name: impl std::fmt::Display) -> String {
        match self {
            Self::OpenCl => name.to_string(),
            Self::Vulkan => format!("vulkan/{name}"),
        }
    }

    /// The compile options that choose the target.
    pub fn options(self) -> &'static [&'static str] {
        match self {
            Self::OpenCl => &[],
            Self::Vulkan => &["-target", "vulkan"],
        }
    }

    pub fn validate(self, module: &[u8]) -> Result<()> {
        match self {
            Self::OpenCl => validate::validate(module),
            Self::Vulkan => validate::validate_for_vulkan(module),
        }
    }

    /// Compiles a source, and takes a kernel from its module. `driver_options` are for `clBuildProgram`.
    pub fn build(self, source: &Source, driver_options: &str, name: &str) -> Result<Kernel> {
        self.load(module(&*compile_for(self, source, Output::Program)?)?, driver_options, name)
    }

    pub fn load(self, module: &[u8], driver_options: &str, name: &str) -> Result<Kernel> {
        Ok(match self {
            Self::OpenCl => {
                let device = Device::open()?;
                Kernel::OpenCl(device.load(module, driver_options, name)?, device)
            }
            Self::Vulkan => Kernel::Vulkan { module: module.to_vec(), name: name.into() },
        })
    }
}

pub enum Kernel {
    OpenCl(opencl3::kernel::Kernel, Device),
    Vulkan { module: Vec<u8>, name: String },
}

impl Kernel {
    /// Runs `items` work-items in work-groups of the size `group`. What they print goes to the standard output.
    pub fn run<const DIMENSIONS: usize>(
        &self,
        items: [usize; DIMENSIONS],
        group: [usize; DIMENSIONS],
        arguments: &mut [Argument],
    ) -> Result<()> {
        match self {
            Self::OpenCl(kernel, device) => device.run(kernel, items, group, arguments),
            Self::Vulkan { module, name } => vulkan::run(module, name, items, group, arguments),
        }
    }
}
