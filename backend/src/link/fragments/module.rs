//! Fills the sections that merging the declarations has left: the preamble, the entry points, the names and the code.

use std::collections::BTreeSet;

use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, LinkageType, MemoryModel, Op,
};

use super::declarations::Declarations;
use super::graph::Graph;
use super::lines::Lines;
use super::{Definitions, LinkError, LinkProblem, marks, requirements};
use crate::ir::{AddressSpace, Target};
use crate::link::{Gatherer, LinkedKernel, Module, ModuleRequirements};
use crate::spirv::{Header, Sections, SpirvVersion, limits};
use crate::target::opencl::fragment::FunctionCode;
use crate::target::opencl::{Contraction, Fragment};

struct EntryPoint<'a> {
    node: usize,
    fragment: &'a Fragment,
    function: &'a FunctionCode,
    /// An entry point cannot be called, so a kernel that is called has a wrapper. These are the ids for the
    /// wrapper's copy of the signature.
    wrapper_ids: Option<Vec<u32>>,
    id: u32,
}

struct Writer<'a> {
    graph: &'a Graph<'a>,
    declarations: Declarations,
    lines: Lines,
    entry_points: Vec<EntryPoint<'a>>,
    /// See [`Graph::contractions`].
    contractions: Vec<(Contraction, bool)>,
    out: Sections,
}

pub(super) fn write<'a>(
    graph: &'a Graph<'a>,
    definitions: &dyn Definitions,
    mut declarations: Declarations,
    lines: Lines,
    target: Target,
) -> Result<Module, Vec<LinkError>> {
    let out = std::mem::take(&mut declarations.sections);
    let contractions = graph.contractions();
    let mut writer = Writer { graph, declarations, lines, entry_points: Vec::new(), contractions, out };
    writer.entry_points = graph
        .kernels
        .iter()
        .chain(&graph.enqueued)
        .map(|&(node, fragment)| writer.entry_point(node, fragment))
        .collect();

    let required = requirements::of(graph, definitions);
    let marks = if graph.is_object {
        marks::of_object(graph, definitions, &writer.contractions, &required.build_options)?
    } else {
        Vec::new()
    };
    writer.preamble(&required, target);
    writer.entry_points(required.version)?;
    writer.execution_modes();
    writer.strings(&marks);
    writer.names(definitions);
    writer.annotations();
    writer.functions();
    writer.wrappers();
    writer.check_size()?;

    let hashes = graph.hashes();
    let kernels = graph.kernels.iter().map(|&(node, kernel)| LinkedKernel {
        name: kernel.name().into(),
        hash: hashes[node],
        local_variables: Vec::new(),
    });
    let bound = writer.declarations.last_id + 1;
    let header = Header { version: required.version, generator: Header::UNREGISTERED, bound };
    let bytes = header.module(&writer.out.in_order());
    Ok(Module { bytes, kernels: kernels.collect(), requirements: required, vulkan: None })
}

impl<'a> Writer<'a> {
    fn entry_point(&mut self, node: usize, fragment: &'a Fragment) -> EntryPoint<'a> {
        let function = fragment.function().expect("a kernel is a function");
        let wrapper_ids = self.graph.nodes[node].is_called.then(|| {
            let mut ids = self.declarations.placements[node].ids[..function.id as usize].to_vec();
            ids.extend((0..=function.parameter_count).map(|_| self.declarations.fresh_id()));
            ids
        });
        let id =
            wrapper_ids.as_ref().unwrap_or(&self.declarations.placements[node].ids)[function.id as usize];
        EntryPoint { node, fragment, function, wrapper_ids, id }
    }

    /// All that comes before the entry points.
    fn preamble(&mut self, required: &ModuleRequirements, target: Target) {
        let mut capabilities = BTreeSet::from([Capability::Addresses, Capability::Kernel]);
        capabilities.extend(required.capabilities.keys());
        if self.entry_points.is_empty() || self.graph.nodes.iter().any(|node| node.has_linkage) {
            capabilities.insert(Capability::Linkage);
        }

        capabilities
            .into_iter()
            .for_each(|capability| self.out.capabilities.add(Op::Capability, [capability as u32]));
        required
            .extensions
            .iter()
            .for_each(|name| self.out.extensions.with_string(Op::Extension, [], name, []));
        let addressing = match target {
            Target::Spirv32 => AddressingModel::Physical32,
            Target::Spirv64 => AddressingModel::Physical64,
        };
        self.out.memory_model.add(Op::MemoryModel, [addressing as u32, MemoryModel::OpenCL as u32]);
    }

    /// The variables that each node reaches and an entry point must list: its inputs, and from 1.4 all of them.
    fn interfaces(&self, version: SpirvVersion) -> Gatherer {
        let is_listed = |space| space == AddressSpace::Builtin || version >= SpirvVersion::V1_4;
        let (nodes, placements) = (&self.graph.nodes, &self.declarations.placements);
        let mut interfaces = Gatherer::default();
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.fragment.is_none()) {
            let is_variable = !node.is_called && version >= SpirvVersion::V1_4;
            interfaces.add(index, Vec::from_iter(is_variable.then_some(placements[index].id)), Vec::new());
        }
        let has_interface = self.graph.reaching(|fragment| {
            let used = fragment.code.references.iter().filter_map(|reference| reference.usage.space());
            fragment.code.variables.iter().map(|&(_, space)| space).chain(used).any(is_listed)
        });
        for &(index, fragment) in &self.graph.postorder {
            let variables = fragment.code.variables.iter().filter(|&&(_, space)| is_listed(space));
            let ids = variables.map(|&(id, _)| placements[index].ids[id as usize]).collect();
            interfaces.add(
                index,
                ids,
                if has_interface[index] { nodes[index].uses.clone() } else { Vec::new() },
            );
        }
        interfaces
    }

    fn entry_points(&mut self, version: SpirvVersion) -> Result<(), Vec<LinkError>> {
        let mut interfaces = self.interfaces(version);
        let out = &mut self.out.entry_points;
        for entry in &self.entry_points {
            let interface = interfaces.gather(entry.node);
            let start = out.0.len();
            let head = [ExecutionModel::Kernel as u32, entry.id];
            out.with_string(Op::EntryPoint, head, entry.fragment.name(), interface);
            if out.0.len() - start > limits::INSTRUCTION_WORDS {
                let message = "this kernel uses more variables than a SPIR-V entry point can list".into();
                return Err(vec![LinkError::new(
                    entry.fragment,
                    entry.fragment.at,
                    LinkProblem::Inexpressible(message),
                )]);
            }
        }
        Ok(())
    }

    fn execution_modes(&mut self) {
        let out = &mut self.out.execution_modes;
        for entry in &self.entry_points {
            for (mode, literals) in entry.function.kernel.iter().flat_map(|kernel| &kernel.modes) {
                out.add(
                    Op::ExecutionMode,
                    [entry.id, *mode as u32].into_iter().chain(literals.iter().copied()),
                );
            }
            let (contraction, calls_import) = self.contractions[entry.node];
            if contraction.must_be_off() || calls_import {
                out.add(Op::ExecutionMode, [entry.id, ExecutionMode::ContractionOff as u32]);
            }
        }
    }

    fn strings(&mut self, marks: &[String]) {
        let out = &mut self.out.strings;
        let kernels = self.entry_points.iter().flat_map(|entry| &entry.function.kernel);
        let strings = kernels.flat_map(|kernel| &kernel.strings).chain(marks);
        for text in strings.filter(|text| text.len() <= limits::STRING_BYTES) {
            out.with_string(Op::String, [self.declarations.fresh_id()], text, []);
        }
        if let Some(source) = self.graph.postorder.iter().map(|(_, fragment)| fragment.code.source).max() {
            out.add(Op::Source, [source.language as u32, source.version]);
        }
    }

    fn names(&mut self, definitions: &dyn Definitions) {
        let out = &mut self.out.names;
        let suffix = self.graph.is_object.then(|| marks::private_suffix(self.graph));
        for &(node, fragment) in &self.graph.postorder {
            let placement = &self.declarations.placements[node];
            // Drivers take a function with a kernel's name for the kernel, so only the entry point has it.
            if fragment.kernel().is_none() {
                match suffix.as_deref().filter(|_| marks::is_private(&self.graph.nodes[node], definitions)) {
                    Some(suffix) => out.name(placement.id, &[fragment.name(), suffix].concat()),
                    None => out.name(placement.id, fragment.name()),
                }
                if let Some(function) = fragment.function() {
                    function.parameter_names.relocate(&placement.ids, &mut out.0);
                }
            }
            fragment.code.names.relocate(&placement.ids, &mut out.0);
        }
        for entry in &self.entry_points {
            let ids = entry.wrapper_ids.as_ref().unwrap_or(&self.declarations.placements[entry.node].ids);
            out.name(entry.id, entry.fragment.name());
            entry.function.parameter_names.relocate(ids, &mut out.0);
        }
    }

    fn annotations(&mut self) {
        let out = &mut self.out.annotations;
        for (node, placement) in self.graph.nodes.iter().zip(&self.declarations.placements) {
            if node.has_linkage && placement.id != 0 {
                let linkage = if node.fragment.is_some() { LinkageType::Export } else { LinkageType::Import };
                let head = [placement.id, Decoration::LinkageAttributes as u32];
                out.with_string(Op::Decorate, head, node.name, [linkage as u32]);
            }
            let Some(fragment) = node.fragment else { continue };
            if let Some(function) = fragment.function() {
                function.parameter_annotations.relocate(&placement.ids, &mut out.0);
            }
            fragment.code.annotations.relocate(&placement.ids, &mut out.0);
        }
        for entry in &self.entry_points {
            if let Some(ids) = &entry.wrapper_ids {
                entry.function.parameter_annotations.relocate(ids, &mut out.0);
            }
        }
    }

    fn functions(&mut self) {
        let out = &mut self.out.functions;
        out.0.reserve(self.graph.postorder.iter().map(|(_, fragment)| fragment.word_count()).sum());
        for &(node, fragment) in &self.graph.postorder {
            let Some(function) = fragment.function() else { continue };
            let placement = &self.declarations.placements[node];
            self.lines.introduce(node, out);
            function.signature.relocate(&placement.ids, &mut out.0);
            function.prologue.relocate(&placement.ids, &mut out.0);
            out.append(&placement.casts);
            let start = out.0.len();
            function.body.relocate(&placement.ids, &mut out.0);
            self.lines.insert(node, fragment, start, out);
        }
    }

    fn wrappers(&mut self) {
        let out = &mut self.out.functions;
        for EntryPoint { node, function, wrapper_ids, .. } in &self.entry_points {
            let Some(ids) = wrapper_ids else { continue };
            function.signature.relocate(ids, &mut out.0);
            out.add(Op::Label, [self.declarations.fresh_id()]);
            let call = [
                ids[function.result as usize],
                self.declarations.fresh_id(),
                self.declarations.placements[*node].id,
            ];
            let arguments = ids[function.id as usize + 1..].iter().copied();
            out.add(Op::FunctionCall, call.into_iter().chain(arguments));
            out.add(Op::Return, []);
            out.add(Op::FunctionEnd, []);
        }
    }

    fn check_size(&self) -> Result<(), Vec<LinkError>> {
        let message = if self.declarations.last_id >= limits::ID_BOUND {
            format!("the module needs more than the {} ids that SPIR-V allows", limits::ID_BOUND)
        } else if self.declarations.variable_count > limits::GLOBAL_VARIABLES {
            format!("the module has more than the {} variables that SPIR-V allows", limits::GLOBAL_VARIABLES)
        } else {
            return Ok(());
        };
        let fragments = self.graph.postorder.iter().map(|&(_, fragment)| fragment);
        let largest =
            fragments.max_by_key(|fragment| fragment.code.id_count).expect("the module is not empty");
        Err(vec![LinkError::new(largest, largest.at, LinkProblem::Inexpressible(message))])
    }
}
