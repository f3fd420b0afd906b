//! Makes a module for Vulkan from a unit's prepared definitions. It follows the plan from the kernels down, and copies
//! each instance's code with the ids of that instance's regions, descriptors and callees.

mod data;
mod entry_points;
mod globals;
mod instances;
mod reflection;
mod variables;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use spirv::{AddressingModel, Capability, MemoryModel, Op};

use self::data::Data;
use self::globals::Globals;
use self::instances::Placed;
use self::variables::Variables;
use super::{Cause, LinkError, LinkProblem, Module, ModuleRequirements, SourceLine};
use crate::ir::Position;
use crate::spirv::{Header, SpirvVersion, limits};
use crate::target::opencl::Requirement;
use crate::target::vulkan::features::Need;
use crate::target::vulkan::plan::{Instance, NodeId, Objection, ObjectionKind, Plan};
use crate::target::vulkan::{Feature, Prepared, Settings};

/// The functions and variables of a unit, and the functions of the [library](crate::library_file).
pub trait PreparedDefinitions {
    /// `None` if it is not defined.
    fn prepared(&self, name: &str) -> Option<&Prepared>;

    /// Why the device cannot meet a requirement, if it cannot.
    fn objection_to(&self, requirement: Requirement) -> Option<String>;

    /// Where each of some tokens of a definition is, or nothing. It is asked about what was prepared with lines.
    fn lines(&self, definition: &str, positions: &[Position]) -> Vec<SourceLine>;
}

/// That of Vulkan 1.2.
const VERSION: SpirvVersion = SpirvVersion::V1_5;

const OF_EVERY_MODULE: [Capability; 3] =
    [Capability::Shader, Capability::Int64, Capability::PhysicalStorageBufferAddresses];

struct Linker<'a> {
    definitions: &'a dyn PreparedDefinitions,
    settings: &'a Settings,
    plan: Plan<'a>,
    globals: Globals,
    variables: Variables,
    data: Data,
    instances: Vec<Placed>,
    instance_numbers: FxHashMap<Instance, usize>,
    /// How many of the instances have their code in the module.
    written: usize,
    required: ModuleRequirements,
    errors: Vec<LinkError>,
}

pub fn link_for_vulkan(
    kernels: &[&str],
    definitions: &dyn PreparedDefinitions,
    settings: &Settings,
) -> Result<Module, Vec<LinkError>> {
    let lookup = |name: &str| definitions.prepared(name);
    let mut linker = Linker {
        definitions,
        settings,
        plan: Plan::new(&lookup, settings),
        globals: Globals::default(),
        variables: Variables::default(),
        data: Data::default(),
        instances: Vec::new(),
        instance_numbers: FxHashMap::default(),
        written: 0,
        required: ModuleRequirements { version: VERSION, ..ModuleRequirements::default() },
        errors: Vec::new(),
    };
    let entry_points: Vec<Instance> =
        kernels.iter().filter_map(|kernel| linker.plan.entry_point(kernel)).collect();
    linker.check()?;
    let kernels = linker.write_kernels(entry_points)?;
    linker.preamble();
    let header =
        Header { version: VERSION, generator: Header::UNREGISTERED, bound: linker.globals.last_id + 1 };
    let Globals { mut sections, reflection, .. } = linker.globals;
    // Reflection names functions, and so comes after them.
    sections.functions.append(&reflection);
    Ok(Module { bytes: header.module(&sections.in_order()), kernels, requirements: linker.required })
}

impl Linker<'_> {
    /// Gives up if anything has gone wrong so far.
    fn check(&mut self) -> Result<(), Vec<LinkError>> {
        for Objection { node, at, kind } in std::mem::take(&mut self.plan.objections) {
            let problem = match kind {
                ObjectionKind::Undefined(name) => LinkProblem::Undefined(name),
                ObjectionKind::Recursive(name) => LinkProblem::Recursive(name),
                ObjectionKind::ConflictingTypes(name) => LinkProblem::ConflictingTypes(name),
                ObjectionKind::Inexpressible(message) => LinkProblem::Inexpressible(message),
            };
            self.report((node, at), problem);
        }
        if self.errors.is_empty() { Ok(()) } else { Err(std::mem::take(&mut self.errors)) }
    }

    /// Several instances may find one fault.
    fn report(&mut self, (node, at): (NodeId, Position), problem: LinkProblem) {
        const MOST_ERRORS: usize = 1000;
        let error = LinkError { definition: self.plan.node(node).owner.into(), at, problem };
        if self.errors.len() < MOST_ERRORS && !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    fn refuse(&mut self, place: (NodeId, Position), message: impl Into<String>) {
        self.report(place, LinkProblem::Inexpressible(message.into()));
    }

    fn require(&mut self, need: impl Into<Need>, place: (NodeId, Position)) {
        match need.into() {
            Need::Capability(capability) if self.required.capabilities.contains_key(&capability) => {}
            Need::Capability(capability) => {
                if let Some(objection) = self.definitions.objection_to(Requirement::Capability(capability)) {
                    return self.report(place, LinkProblem::UnmetRequirement(objection));
                }
                let cause = Cause { definition: self.plan.node(place.0).owner.into(), at: place.1 };
                self.required.capabilities.insert(capability, Some(cause));
                if let Some(feature) = Feature::behind(capability) {
                    self.require(feature, place);
                }
            }
            Need::Feature(feature) => {
                // Only its first use is reported, since a program may have thousands.
                let is_new = self.required.vulkan_features.insert(feature);
                if is_new && self.settings.lacks.contains(&feature) {
                    let objection =
                        format!("this needs Vulkan's `{}`, which the device lacks", feature.name());
                    self.report(place, LinkProblem::UnmetRequirement(objection));
                }
            }
        }
    }

    /// Whether the module has grown past what SPIR-V allows, which is then an error at a place.
    fn is_too_large(&mut self, place: (NodeId, Position)) -> bool {
        let message = if self.globals.last_id >= limits::ID_BOUND {
            format!("the module needs more than the {} ids that SPIR-V allows", limits::ID_BOUND)
        } else if self.globals.variable_count > limits::GLOBAL_VARIABLES {
            format!("the module has more than the {} variables that SPIR-V allows", limits::GLOBAL_VARIABLES)
        } else {
            return false;
        };
        self.refuse(place, message);
        true
    }

    fn preamble(&mut self) {
        let (required, sections) = (&mut self.required, &mut self.globals.sections);
        required.vulkan_features.extend(Feature::OF_EVERY_MODULE);
        required.extensions.insert("SPV_KHR_non_semantic_info".into());
        if required.capabilities.contains_key(&Capability::ShaderClockKHR) {
            required.extensions.insert("SPV_KHR_shader_clock".into());
        }
        let capabilities: BTreeSet<Capability> =
            OF_EVERY_MODULE.into_iter().chain(required.capabilities.keys().copied()).collect();
        capabilities
            .into_iter()
            .for_each(|capability| sections.capabilities.add(Op::Capability, [capability as u32]));
        required
            .extensions
            .iter()
            .for_each(|name| sections.extensions.with_string(Op::Extension, [], name, []));
        let models = [AddressingModel::PhysicalStorageBuffer64 as u32, MemoryModel::GLSL450 as u32];
        sections.memory_model.add(Op::MemoryModel, models);
        if let Some(source) = self.plan.nodes.first().map(|node| node.prepared.ir.source) {
            sections.strings.add(Op::Source, [source.language as u32, source.version]);
        }
    }
}
