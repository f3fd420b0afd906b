//! Makes a module for Vulkan from a unit's prepared definitions. It follows the plan from the kernels down, and copies
//! each instance's code with the ids of that instance's regions, descriptors and callees.

mod data;
mod describe;
mod device_limits;
mod entry_points;
mod globals;
mod instances;
pub(super) mod layout;
mod reflection;
mod variables;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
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
    instance_counts: FxHashMap<NodeId, usize>,
    /// The functions that have too many instances. Calls of the further ones are left out, so the module is of no use.
    crowded: FxHashSet<NodeId>,
    /// How many of the instances have their code in the module.
    written: usize,
    needs: FxHashSet<Need>,
    required: ModuleRequirements,
    errors: Vec<LinkError>,
}

pub fn link_for_vulkan(
    kernels: &[&str],
    definitions: &dyn PreparedDefinitions,
    settings: &Settings,
) -> Result<Module, Vec<LinkError>> {
    let lookup = |name: &str| definitions.prepared(name);
    let mut general = FxHashSet::default();
    loop {
        let mut linker = Linker::new(definitions, settings, Plan::new(&lookup, settings, general.clone()));
        let linked = linker.link(kernels);
        let crowded = linker.crowded;
        if crowded.is_empty() {
            return linked;
        }
        general.extend(crowded);
    }
}

/// With those of every module.
fn requirements_of(needs: impl IntoIterator<Item = Need>) -> ModuleRequirements {
    let mut required = ModuleRequirements { version: VERSION, ..ModuleRequirements::default() };
    required.extensions.insert("SPV_KHR_non_semantic_info".into());
    for need in Feature::OF_EVERY_MODULE.map(Need::from).into_iter().chain(needs) {
        add_need(&mut required, need, None);
    }
    required
}

fn add_need(required: &mut ModuleRequirements, need: Need, cause: Option<Cause>) {
    if let Some(feature) = need.feature() {
        required.vulkan_features.insert(feature, cause.clone());
    }
    if let Need::Capability(capability) = need {
        required.capabilities.insert(capability, cause);
        if capability == Capability::ShaderClockKHR {
            required.extensions.insert("SPV_KHR_shader_clock".into());
        }
    }
}

impl<'a> Linker<'a> {
    fn new(definitions: &'a dyn PreparedDefinitions, settings: &'a Settings, plan: Plan<'a>) -> Self {
        Self {
            definitions,
            settings,
            plan,
            globals: Globals::default(),
            variables: Variables::default(),
            data: Data::default(),
            instances: Vec::new(),
            instance_numbers: FxHashMap::default(),
            instance_counts: FxHashMap::default(),
            crowded: FxHashSet::default(),
            written: 0,
            needs: FxHashSet::default(),
            required: requirements_of([]),
            errors: Vec::new(),
        }
    }

    fn link(&mut self, kernels: &[&str]) -> Result<Module, Vec<LinkError>> {
        let entry_points: Vec<Instance> =
            kernels.iter().filter_map(|kernel| self.plan.entry_point(kernel)).collect();
        let objection = self.definitions.objection_to(Requirement::Version(VERSION));
        if let (Some(objection), Some(first)) = (objection, entry_points.first()) {
            let place = (first.node, self.plan.node(first.node).prepared.ir.at);
            self.report(place, LinkProblem::UnmetRequirement(objection));
        }
        self.check()?;
        let (kernels, description) = self.write_kernels(entry_points)?;
        self.preamble();
        let header =
            Header { version: VERSION, generator: Header::UNREGISTERED, bound: self.globals.last_id + 1 };
        let Globals { mut sections, reflection, .. } = std::mem::take(&mut self.globals);
        // Reflection names functions, and so comes after them.
        sections.functions.append(&reflection);
        Ok(Module {
            bytes: header.module(&sections.in_order()),
            kernels,
            requirements: std::mem::take(&mut self.required),
            vulkan: Some(description),
        })
    }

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
        if self.errors.is_empty() && self.crowded.is_empty() {
            Ok(())
        } else {
            Err(std::mem::take(&mut self.errors))
        }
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

    /// Only the first use of what the device lacks is reported, since a program may have thousands.
    fn require(&mut self, need: Need, place: (NodeId, Position)) {
        if !self.needs.insert(need) {
            return;
        }
        let objection = match need {
            Need::Capability(capability) => {
                self.definitions.objection_to(Requirement::Capability(capability))
            }
            Need::Feature(_) => None,
        };
        let lack = need.feature().filter(|feature| self.settings.lacks.contains(feature));
        let lack =
            lack.map(|feature| format!("this needs Vulkan's `{}`, which the device lacks", feature.name()));
        if let Some(objection) = objection.or(lack) {
            self.report(place, LinkProblem::UnmetRequirement(objection));
        }
        let cause = Cause { definition: self.plan.node(place.0).owner.into(), at: place.1 };
        add_need(&mut self.required, need, Some(cause));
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
        let (required, sections) = (&self.required, &mut self.globals.sections);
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
