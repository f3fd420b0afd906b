//! Writes the sections of a module, in the order that SPIR-V lays down (section 2.4).

use std::collections::BTreeSet;

use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, LinkageType, MemoryModel, Op,
    StorageClass,
};

use super::declarations::Declarations;
use super::graph::Graph;
use super::{Definitions, Gatherer, Lines, LinkError, LinkProblem, LinkedKernel, Module, Needs, marks};
use crate::analysis::Contraction;
use crate::emit::{Fragment, FunctionCode, opcode_word, string_words};
use crate::ir::limits;
use crate::{SpirvVersion, Target};

/// Instructions with their final ids.
#[derive(Clone, Default)]
pub(super) struct Section(pub Vec<u32>);

impl Section {
    pub fn add(&mut self, op: Op, operands: impl IntoIterator<Item = u32>) {
        let start = self.0.len();
        self.0.push(0);
        self.0.extend(operands);
        self.0[start] = opcode_word(op, self.0.len() - start);
    }

    pub fn with_string<const N: usize>(
        &mut self,
        op: Op,
        before: [u32; N],
        text: &str,
        after: impl IntoIterator<Item = u32>,
    ) {
        self.add(op, before.into_iter().chain(string_words(text)).chain(after));
    }

    /// A name that is too long is left out, since nothing depends on it.
    pub fn name(&mut self, id: u32, name: &str) {
        if name.len() <= limits::STRING_BYTES {
            self.with_string(Op::Name, [id], name, []);
        }
    }

    pub fn decorate<const N: usize>(&mut self, id: u32, decoration: Decoration, literals: [u32; N]) {
        self.add(Op::Decorate, [id, decoration as u32].into_iter().chain(literals));
    }

    fn append(&mut self, other: &Section) {
        self.0.extend_from_slice(&other.0);
    }
}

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
    declarations: Declarations<'a>,
    lines: Lines,
    entry_points: Vec<EntryPoint<'a>>,
    /// See [`Graph::contractions`].
    contractions: Vec<(Contraction, bool)>,
    out: Section,
}

pub(super) fn write<'a>(
    graph: &'a Graph<'a>,
    definitions: &dyn Definitions,
    declarations: Declarations<'a>,
    lines: Lines,
    target: Target,
) -> Result<Module, Vec<LinkError>> {
    const BOUND_POSITION: usize = 3;
    let code_size: usize = graph.postorder.iter().map(|(_, fragment)| fragment.word_count()).sum();
    let out = Section(Vec::with_capacity(code_size + declarations.globals.0.len() + 1024));
    let contractions = graph.contractions();
    let mut writer = Writer { graph, declarations, lines, entry_points: Vec::new(), contractions, out };
    writer.entry_points = graph
        .kernels
        .iter()
        .chain(&graph.enqueued)
        .map(|&(node, fragment)| writer.entry_point(node, fragment))
        .collect();

    let needs = Needs::of(graph, definitions);
    let marks = if graph.is_object {
        marks::of_object(graph, definitions, &writer.contractions, &needs)?
    } else {
        Vec::new()
    };
    writer.header(&needs, target);
    writer.entry_points(needs.version)?;
    writer.debug_information(definitions, &marks);
    writer.annotations();
    writer.out.append(&writer.declarations.globals);
    writer.functions();
    writer.out.0[BOUND_POSITION] = writer.declarations.last_id + 1;
    writer.check_size()?;

    let hashes = graph.hashes();
    let kernels = graph.kernels.iter().map(|&(node, kernel)| LinkedKernel {
        name: kernel.name().into(),
        hash: hashes[node],
        local_variables: Vec::new(),
    });
    let bytes = writer.out.0.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened();
    Ok(Module { bytes, kernels: kernels.collect(), needs })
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
    fn header(&mut self, needs: &Needs, target: Target) {
        const UNREGISTERED_GENERATOR: u32 = 0;
        let mut capabilities = BTreeSet::from([Capability::Addresses, Capability::Kernel]);
        capabilities.extend(needs.capabilities.keys());
        if self.entry_points.is_empty() || self.graph.nodes.iter().any(|node| node.has_linkage) {
            capabilities.insert(Capability::Linkage);
        }

        self.out.0.extend([spirv::MAGIC_NUMBER, needs.version.word(), UNREGISTERED_GENERATOR, 0, 0]);
        capabilities.into_iter().for_each(|capability| self.out.add(Op::Capability, [capability as u32]));
        needs.extensions.iter().for_each(|name| self.out.with_string(Op::Extension, [], name, []));
        self.out.append(&self.declarations.instruction_sets);
        let addressing = match target {
            Target::Spirv32 => AddressingModel::Physical32,
            Target::Spirv64 => AddressingModel::Physical64,
        };
        self.out.add(Op::MemoryModel, [addressing as u32, MemoryModel::OpenCL as u32]);
    }

    fn entry_points(&mut self, version: SpirvVersion) -> Result<(), Vec<LinkError>> {
        let is_listed = |class| class == StorageClass::Input || version >= SpirvVersion::V1_4;
        let (nodes, placements) = (&self.graph.nodes, &self.declarations.placements);
        let mut interfaces = Gatherer::default();
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.fragment.is_none()) {
            let is_variable = !node.is_called && version >= SpirvVersion::V1_4;
            interfaces.add(index, Vec::from_iter(is_variable.then_some(placements[index].id)), Vec::new());
        }
        let has_interface = self.graph.reaching(|fragment| {
            let used =
                fragment.code.references.iter().filter_map(|reference| reference.usage.storage_class());
            fragment.code.variables.iter().map(|&(_, class)| class).chain(used).any(is_listed)
        });
        for &(index, fragment) in &self.graph.postorder {
            let variables = fragment.code.variables.iter().filter(|&&(_, class)| is_listed(class));
            let ids = variables.map(|&(id, _)| placements[index].ids[id as usize]).collect();
            interfaces.add(
                index,
                ids,
                if has_interface[index] { nodes[index].uses.clone() } else { Vec::new() },
            );
        }
        for entry in &self.entry_points {
            let interface = interfaces.gather(entry.node);
            let start = self.out.0.len();
            let head = [ExecutionModel::Kernel as u32, entry.id];
            self.out.with_string(Op::EntryPoint, head, entry.fragment.name(), interface);
            if self.out.0.len() - start > limits::INSTRUCTION_WORDS {
                let message = "this kernel uses more variables than a SPIR-V entry point can list".into();
                return Err(vec![LinkError::new(
                    entry.fragment,
                    entry.fragment.at,
                    LinkProblem::Inexpressible(message),
                )]);
            }
        }

        for entry in &self.entry_points {
            for (mode, literals) in entry.function.kernel.iter().flat_map(|kernel| &kernel.modes) {
                self.out.add(
                    Op::ExecutionMode,
                    [entry.id, *mode as u32].into_iter().chain(literals.iter().copied()),
                );
            }
            let (contraction, calls_import) = self.contractions[entry.node];
            if contraction.must_be_off() || calls_import {
                self.out.add(Op::ExecutionMode, [entry.id, ExecutionMode::ContractionOff as u32]);
            }
        }
        Ok(())
    }

    fn debug_information(&mut self, definitions: &dyn Definitions, marks: &[String]) {
        self.out.append(&self.lines.files);
        let kernels = self.entry_points.iter().flat_map(|entry| &entry.function.kernel);
        let strings = kernels.flat_map(|kernel| &kernel.strings).chain(marks);
        for text in strings.filter(|text| text.len() <= limits::STRING_BYTES) {
            self.out.with_string(Op::String, [self.declarations.fresh_id()], text, []);
        }
        if let Some(source) = self.graph.postorder.iter().map(|(_, fragment)| fragment.code.source).max() {
            self.out.add(Op::Source, [source.language as u32, source.version]);
        }
        self.out.append(&self.declarations.names);
        let suffix = self.graph.is_object.then(|| marks::private_suffix(self.graph));
        for &(node, fragment) in &self.graph.postorder {
            let placement = &self.declarations.placements[node];
            // Drivers take a function with a kernel's name for the kernel, so only the entry point has it.
            if fragment.kernel().is_none() {
                match suffix.as_deref().filter(|_| marks::is_private(&self.graph.nodes[node], definitions)) {
                    Some(suffix) => self.out.name(placement.id, &[fragment.name(), suffix].concat()),
                    None => self.out.name(placement.id, fragment.name()),
                }
                if let Some(function) = fragment.function() {
                    function.parameter_names.relocate(&placement.ids, &mut self.out.0);
                }
            }
            fragment.code.names.relocate(&placement.ids, &mut self.out.0);
        }
        for entry in &self.entry_points {
            let ids = entry.wrapper_ids.as_ref().unwrap_or(&self.declarations.placements[entry.node].ids);
            self.out.name(entry.id, entry.fragment.name());
            entry.function.parameter_names.relocate(ids, &mut self.out.0);
        }
    }

    fn annotations(&mut self) {
        self.out.append(&self.declarations.annotations);
        for (node, placement) in self.graph.nodes.iter().zip(&self.declarations.placements) {
            if node.has_linkage && placement.id != 0 {
                let linkage = if node.fragment.is_some() { LinkageType::Export } else { LinkageType::Import };
                let head = [placement.id, Decoration::LinkageAttributes as u32];
                self.out.with_string(Op::Decorate, head, node.name, [linkage as u32]);
            }
            let Some(fragment) = node.fragment else { continue };
            if let Some(function) = fragment.function() {
                function.parameter_annotations.relocate(&placement.ids, &mut self.out.0);
            }
            fragment.code.annotations.relocate(&placement.ids, &mut self.out.0);
        }
        for entry in &self.entry_points {
            if let Some(ids) = &entry.wrapper_ids {
                entry.function.parameter_annotations.relocate(ids, &mut self.out.0);
            }
        }
    }

    fn functions(&mut self) {
        self.out.append(&self.declarations.imported_functions);
        for &(node, fragment) in &self.graph.postorder {
            let Some(function) = fragment.function() else { continue };
            let placement = &self.declarations.placements[node];
            self.lines.introduce(node, &mut self.out);
            function.signature.relocate(&placement.ids, &mut self.out.0);
            function.prologue.relocate(&placement.ids, &mut self.out.0);
            self.out.append(&placement.casts);
            let start = self.out.0.len();
            function.body.relocate(&placement.ids, &mut self.out.0);
            self.lines.insert(node, fragment, start, &mut self.out);
        }
        for EntryPoint { node, function, wrapper_ids, .. } in &self.entry_points {
            let Some(ids) = wrapper_ids else { continue };
            function.signature.relocate(ids, &mut self.out.0);
            self.out.add(Op::Label, [self.declarations.fresh_id()]);
            let call = [
                ids[function.result as usize],
                self.declarations.fresh_id(),
                self.declarations.placements[*node].id,
            ];
            let arguments = ids[function.id as usize + 1..].iter().copied();
            self.out.add(Op::FunctionCall, call.into_iter().chain(arguments));
            self.out.add(Op::Return, []);
            self.out.add(Op::FunctionEnd, []);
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
