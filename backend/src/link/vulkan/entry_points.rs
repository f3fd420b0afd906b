//! Writes the kernels, and then their entry points, which depend on all that the kernels turn out to need.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::device_limits::excesses;
use super::layout::VulkanDescription;
use super::{Linker, requirements_of};
use crate::ContentHash;
use crate::analysis::postorder;
use crate::ir::Kernel;
use crate::link::{LinkError, LinkProblem, LinkedKernel, ModuleRequirements};
use crate::spirv::limits;
use crate::target::vulkan::entry::{EntryPoint, Setup};
use crate::target::vulkan::features::Need;
use crate::target::vulkan::interface::{CommonConstants, Interface};
use crate::target::vulkan::plan::Instance;
use crate::target::vulkan::reference::{PushConstantKind, Reference};
use crate::target::vulkan::{FloatControl, FloatWidths};

/// A kernel whose entry point has been written.
pub(super) struct Written {
    /// Of the entry point's instance.
    pub number: usize,
    pub interface: Interface,
    pub prints: bool,
    /// These two are known once it is declared.
    pub requirements: ModuleRequirements,
    pub local_memory: u64,
}

impl<'a> Linker<'a> {
    pub(super) fn attributes(&self, entry_point: &Instance) -> &'a Kernel {
        let function = self.plan.node(entry_point.node).prepared.ir.function();
        function.and_then(|function| function.kernel.as_ref()).expect("an entry point has a kernel")
    }

    pub(super) fn write_kernels(
        &mut self,
        entry_points: Vec<Instance>,
    ) -> Result<(Vec<LinkedKernel>, VulkanDescription), Vec<LinkError>> {
        let sizes: Option<Vec<[u32; 3]>> =
            entry_points.iter().map(|entry| self.attributes(entry).work_group_size).collect();
        let items = |size: &[u32; 3]| size.iter().fold(1u32, |items, &extent| items.saturating_mul(extent));
        self.variables.largest_group = sizes.iter().flatten().map(items).max().unwrap_or(1);
        let group_size = sizes.is_none().then(|| self.specialize_group_size());

        let roots: Vec<Vec<usize>> = entry_points.iter().map(|entry| self.number_versions(entry)).collect();
        self.write_instances();
        self.check()?;
        let setups: Vec<Setup> = roots.iter().map(|roots| self.setup(roots)).collect();
        let common = CommonConstants::new(&setups.iter().flat_map(|setup| &setup.launch).copied().collect());

        let (mut written, mut kernels) = (Vec::new(), Vec::new());
        for (entry, setup) in entry_points.into_iter().zip(&setups) {
            if let Some(mut kernel) = self.write_entry_point(entry, setup, &common, group_size) {
                kernels.push(self.declare_entry_point(&mut kernel, group_size.is_some()));
                written.push(kernel);
            }
        }
        self.check()?;
        let description = self.describe(&written, &common);
        self.check()?;
        self.reflect(&written, &description);
        if let Some(last) = written.last() {
            let node = self.instances[last.number].instance.node;
            self.is_too_large((node, self.plan.node(node).prepared.ir.at));
        }
        self.check().map(|()| (kernels, description))
    }

    /// The kernel's instance, and the one for a driver that fuses if the entry point must choose.
    fn number_versions(&mut self, entry: &Instance) -> Vec<usize> {
        let versions = [false, true].into_iter().take(if self.plan.trials(entry).is_empty() { 1 } else { 2 });
        versions.map(|fuses| self.number(self.plan.callee(entry, 0, fuses), None)).collect()
    }

    fn reached(&self, roots: &[usize]) -> Vec<usize> {
        postorder(roots.iter().copied(), self.instances.len(), |number| {
            self.instances[number].callees.iter().copied()
        })
    }

    /// Each instance's code, with what it calls and the variables that it uses. Those are counted within the kernel, since
    /// their numbers in the module change with other kernels.
    fn hashes(&self, reached: &[usize]) -> Vec<u128> {
        let positions: FxHashMap<usize, usize> = reached.iter().copied().zip(0..).collect();
        let mut ranks = FxHashMap::default();
        let mut rank = |&variable: &u32| {
            let next = ranks.len();
            *ranks.entry(variable).or_insert(next)
        };
        let instances = reached.iter().map(|&number| &self.instances[number]);
        let hashes = instances.map(|placed| {
            let callees: Vec<usize> = placed.callees.iter().map(|callee| positions[callee]).collect();
            let variables: Vec<usize> = placed.variables.iter().map(&mut rank).collect();
            ContentHash::of(&(&placed.hashes, callees, variables)).0
        });
        hashes.collect()
    }

    fn setup(&self, roots: &[usize]) -> Setup {
        let mut setup = Setup::default();
        for number in self.reached(roots) {
            setup.launch.extend(&self.instances[number].launch);
            setup.relocates |= self.instances[number].relocates;
        }
        setup
    }

    fn write_entry_point(
        &mut self,
        entry: Instance,
        setup: &Setup,
        common: &CommonConstants,
        group_size: Option<u32>,
    ) -> Option<Written> {
        let (kernel, flow) = (self.plan.node(entry.node).prepared, self.plan.node(entry.node).flow);
        let uses = self.plan.argument_uses(entry.node);
        let interface = Interface::new(kernel, &uses, common, self.settings.push_constant_bytes)
            .map_err(|(at, message)| self.refuse((entry.node, at), message))
            .ok()?;
        let (shape, trials) = (self.plan.shape(&entry), self.plan.trials(&entry));
        let code =
            EntryPoint { kernel, flow, shape: &shape, interface: &interface, common, setup, trials }.code();

        self.variables.own.clear();
        let word = self.globals.integer_type(32);
        let size = group_size.unwrap_or_else(|| {
            let extents = self
                .attributes(&entry)
                .work_group_size
                .unwrap_or_default()
                .map(|extent| self.globals.word(extent));
            let ty = self.globals.ty(Op::TypeVector, &[word, 3]);
            self.globals.constant(Op::ConstantComposite, ty, &extents)
        });
        self.variables.own.insert(Reference::GroupSize, size);
        if interface.pushed_bytes > 0 {
            let block = self.globals.block(&vec![word; interface.pushed_bytes as usize / 4], 0, None);
            self.variables
                .own
                .insert(Reference::PushConstants, self.globals.variable(block, StorageClass::PushConstant));
        }
        if let Some(uniforms) = interface.uniforms {
            let block = self.globals.block(
                &vec![word; (uniforms.end - uniforms.start) as usize / 4],
                uniforms.start,
                None,
            );
            let variable = self.globals.variable(block, StorageClass::Uniform);
            self.variables.own.insert(Reference::Uniforms, variable);
            self.variables.unplaced.push((variable, uniforms.binding));
        }
        let number = self.number(entry, None);
        self.written += 1;
        self.write(number, &code);
        let prints = setup.launch.contains(&PushConstantKind::PrintfBuffer.into());
        Some(Written {
            number,
            interface,
            prints,
            requirements: ModuleRequirements::default(),
            local_memory: 0,
        })
    }

    fn declare_entry_point(&mut self, kernel: &mut Written, is_size_specialized: bool) -> LinkedKernel {
        let (id, entry) = (self.instances[kernel.number].id, self.instances[kernel.number].instance.clone());
        let definition = &self.plan.node(entry.node).prepared.ir;
        let (name, place, size) =
            (&*definition.name, (entry.node, definition.at), self.attributes(&entry).work_group_size);
        let numbers = self.reached(&[kernel.number]);
        let reached: Vec<_> = numbers.iter().map(|&number| &self.instances[number]).collect();
        let variables: BTreeSet<u32> =
            reached.iter().flat_map(|placed| placed.variables.iter().copied()).collect();
        let widths: FloatWidths = reached.iter().map(|placed| placed.float_widths).collect();
        let hash = ContentHash::of(&(self.hashes(&numbers), &kernel.interface, size, self.settings));
        let needs: Vec<Need> = reached.iter().flat_map(|placed| placed.needs.iter().copied()).collect();
        let local_bytes = variables.iter().filter_map(|variable| self.variables.local_bytes.get(variable));
        kernel.local_memory = local_bytes.sum();

        let sections = &mut self.globals.sections;
        let start = sections.entry_points.0.len();
        sections.entry_points.with_string(
            Op::EntryPoint,
            [ExecutionModel::GLCompute as u32, id],
            name,
            variables,
        );
        if let Some(size) = size.filter(|_| !is_size_specialized) {
            sections
                .execution_modes
                .add(Op::ExecutionMode, [id, ExecutionMode::LocalSize as u32].into_iter().chain(size));
        }
        if sections.entry_points.0.len() - start > limits::INSTRUCTION_WORDS {
            self.refuse(place, "this kernel uses more variables than a SPIR-V entry point can list");
        }
        for message in excesses(self.settings, self.attributes(&entry), kernel, widths) {
            self.report(place, LinkProblem::UnmetRequirement(message));
        }
        let controls = self.declare_float_controls(id, widths);
        controls.iter().for_each(|&need| self.require(need, place));
        kernel.requirements = requirements_of(needs.into_iter().chain(controls));
        LinkedKernel { name: name.into(), hash, local_variables: Vec::new() }
    }

    /// Gives what they need.
    fn declare_float_controls(&mut self, entry_point: u32, widths: FloatWidths) -> Vec<Need> {
        use {Capability as Needs, ExecutionMode::*, FloatControl::*};
        let settings = self.settings;
        let flushed = settings.flush_denormals - settings.preserve_denormals;
        let mut needs = Vec::new();
        for (control, wanted, mode, capability) in [
            (
                PreserveSpecials,
                settings.preserve_specials,
                SignedZeroInfNanPreserve,
                Needs::SignedZeroInfNanPreserve,
            ),
            (PreserveDenormals, settings.preserve_denormals, DenormPreserve, Needs::DenormPreserve),
            (FlushDenormals, flushed, DenormFlushToZero, Needs::DenormFlushToZero),
            (RoundToEven, settings.round_to_even, RoundingModeRTE, Needs::RoundingModeRTE),
        ] {
            for width in wanted & widths {
                self.globals
                    .sections
                    .execution_modes
                    .add(Op::ExecutionMode, [entry_point, mode as u32, width.bits()]);
                needs.extend([Need::from(capability), control.feature(width).into()]);
            }
        }
        needs
    }

    /// The set of the arguments' descriptors. Literal samplers come before them.
    pub(super) fn place_descriptors(&mut self) -> u32 {
        let set = u32::from(!self.variables.literal_samplers.is_empty());
        for &(variable, binding) in &self.variables.unplaced {
            self.globals.sections.annotations.decorate(variable, Decoration::DescriptorSet, [set]);
            self.globals.sections.annotations.decorate(variable, Decoration::Binding, [binding]);
        }
        set
    }
}
