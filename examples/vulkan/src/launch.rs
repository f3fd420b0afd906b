//! A kernel built for one range and one list of arguments: a pipeline and a dispatch for each region.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ash::vk;

use crate::arguments::{Inputs, PushConstants};
use crate::descriptors::DescriptorSet;
use crate::handle::Owned;
use crate::range::Region;
use crate::reflection::{Kernel, RangeValue};
use crate::{Argument, Device, Program, Range};

pub struct Launch<'a> {
    program: &'a Program<'a>,
    dispatches: Vec<Dispatch>,
    /// By local size, which is a specialization constant.
    pipelines: BTreeMap<[u32; 3], Owned<'a, vk::Pipeline>>,
    layout: Owned<'a, vk::PipelineLayout>,
    sets: Vec<DescriptorSet<'a>>,
    inputs: Inputs<'a>,
}

struct Dispatch {
    pipeline: vk::Pipeline,
    push_constants: PushConstants,
    groups: [u32; 3],
}

pub struct Outcome {
    /// What `printf` wrote.
    pub printed: String,
    /// How long the kernel ran by the device's clock, if it has one.
    pub time: Option<Duration>,
}

impl<'a> Launch<'a> {
    pub fn new(program: &'a Program, name: &str, range: &Range, arguments: &[Argument<'a>]) -> Result<Self> {
        Self::build(program, name, range, arguments).with_context(|| format!("cannot launch `{name}`"))
    }

    /// Runs the kernel, and waits for it.
    pub fn run(&self) -> Result<Outcome> {
        let time = self.layout.device.submit_timed(|commands| self.record(commands))?;
        Ok(Outcome { printed: self.program.take_printed()?, time })
    }

    fn build(program: &'a Program, name: &str, range: &Range, arguments: &[Argument<'a>]) -> Result<Self> {
        let device = program.module.device;
        let kernel = program.reflection.kernels.get(name).context("the module has no such kernel")?;
        let regions = regions(program, kernel, range)?;
        let inputs = Inputs::new(program, kernel, arguments)?;
        let sets = DescriptorSet::all(device, &inputs.descriptors)?;
        let layout = create_layout(device, &sets)?;
        let mut launch =
            Self { program, dispatches: Vec::new(), pipelines: BTreeMap::new(), layout, sets, inputs };
        for region in &regions {
            launch.add(name, range, region)?;
        }
        Ok(launch)
    }

    fn add(&mut self, name: &str, range: &Range, region: &Region) -> Result<()> {
        let local = region.map(|span| span.local);
        if !self.pipelines.contains_key(&local) {
            self.pipelines.insert(local, self.create_pipeline(name, range.dimensions, local)?);
        }
        let mut push_constants = self.inputs.push_constants.clone();
        for &(value, offset) in &self.program.reflection.range_values {
            push_constants.set(offset, bytemuck::bytes_of(&range.value(value, region)))?;
        }
        let groups = region.map(|span| span.groups);
        self.dispatches.push(Dispatch { pipeline: *self.pipelines[&local], push_constants, groups });
        Ok(())
    }

    fn create_pipeline(
        &self,
        name: &str,
        dimensions: u32,
        local: [u32; 3],
    ) -> Result<Owned<'a, vk::Pipeline>> {
        let (device, reflection) = (self.layout.device, &self.program.reflection);
        let mut constants = self.inputs.specialization.clone();
        constants.extend(reflection.local_size_ids.into_iter().flatten().zip(local));
        constants.extend(reflection.work_dim_id.map(|id| (id, dimensions)));
        constants.extend(reflection.subgroup_size_id.map(|id| (id, device.subgroup_size)));
        let entry = |(&constant_id, offset)| vk::SpecializationMapEntry { constant_id, offset, size: 4 };
        let entries: Vec<_> = constants.keys().zip((0..).step_by(4)).map(entry).collect();
        let values: Vec<u32> = constants.into_values().collect();
        let specialization =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&values));

        let name = CString::new(name)?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(*self.program.module)
            .name(&name)
            .specialization_info(&specialization);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(*self.layout);
        // SAFETY: the layout has what the reflection asks for.
        let created =
            unsafe { device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        device.own(created.map(|pipelines| pipelines[0]).map_err(|(_, status)| status))
    }

    fn record(&self, commands: vk::CommandBuffer) {
        let (device, layout, compute) =
            (&self.layout.device.raw, *self.layout, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the launch owns or borrows everything that the commands name.
        unsafe {
            for (index, set) in (0..).zip(&self.sets) {
                device.cmd_bind_descriptor_sets(commands, compute, layout, index, &[set.raw], &[]);
            }
            for Dispatch { pipeline, push_constants, groups: [x, y, z] } in &self.dispatches {
                device.cmd_bind_pipeline(commands, compute, *pipeline);
                device.cmd_push_constants(
                    commands,
                    layout,
                    vk::ShaderStageFlags::COMPUTE,
                    0,
                    &push_constants.0,
                );
                device.cmd_dispatch(commands, *x, *y, *z);
            }
        }
    }
}

/// The range's regions, if the kernel and the device can run them.
fn regions(program: &Program, kernel: &Kernel, range: &Range) -> Result<Vec<Region>> {
    let (limits, reflection, local) = (&program.module.device.limits, &program.reflection, range.local);
    if let Some(required) = kernel.required_local_size {
        ensure!(local == required, "it requires work-groups of {required:?}, not {local:?}");
    }
    if let Some(required) = kernel.required_subgroup_size {
        let size = program.module.device.subgroup_size;
        ensure!(size == required, "it requires sub-groups of {required}, and the device has {size}");
    }
    let fits = (0..3).all(|axis| (1..=limits.max_compute_work_group_size[axis]).contains(&local[axis]))
        && local.iter().product::<u32>() <= limits.max_compute_work_group_invocations;
    ensure!(fits, "the device has no work-groups of {local:?}");

    let regions = range.regions(limits.max_compute_work_group_count);
    let knows_its_region = reflection
        .range_values
        .iter()
        .any(|(value, _)| matches!(value, RangeValue::RegionOffset | RangeValue::RegionGroupOffset));
    ensure!(regions.len() <= 1 || knows_its_region, "the module cannot run a range in several regions");
    let is_uniform = regions.iter().all(|region| region.map(|span| span.local) == local);
    ensure!(is_uniform || reflection.local_size_ids.is_some(), "the module cannot run smaller work-groups");
    Ok(regions)
}

fn create_layout<'d>(device: &'d Device, sets: &[DescriptorSet]) -> Result<Owned<'d, vk::PipelineLayout>> {
    let layouts: Vec<_> = sets.iter().map(|set| *set.layout).collect();
    let size = device.limits.max_push_constants_size;
    let ranges = [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::COMPUTE, offset: 0, size }];
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&ranges);
    // SAFETY: the sets' layouts are this device's.
    device.own(unsafe { device.raw.create_pipeline_layout(&info, None) })
}
