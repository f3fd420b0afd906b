//! Copies each instance's code into the module, and gives its references their ids.

use std::collections::BTreeSet;

use super::Linker;
use crate::ir::Position;
use crate::link::LinkProblem;
use crate::link::fragments::insert_lines;
use crate::target::vulkan::FloatWidths;
use crate::target::vulkan::encode::{Code, Declaration};
use crate::target::vulkan::features::Need;
use crate::target::vulkan::plan::{Instance, NodeId};
use crate::target::vulkan::reference::{Launch, Reference};

/// An instance that has an id.
pub(super) struct Placed {
    pub instance: Instance,
    pub id: u32,
    /// The type that it is called with, and where that is first.
    called_as: Option<(u32, (NodeId, Position))>,
    /// The library has no places that a user could look at, so the first call in the program stands for them.
    stand_in: Option<(NodeId, Position)>,
    pub callees: Vec<usize>,
    /// What it refers to by itself, as are the rest.
    pub variables: Vec<u32>,
    pub launch: BTreeSet<Launch>,
    pub relocates: bool,
    pub float_widths: FloatWidths,
    pub needs: Vec<Need>,
    /// Of its code and of all else that decides what it does.
    pub hashes: Vec<u128>,
}

impl Linker<'_> {
    /// The number of an instance, which is written later if it is new.
    pub(super) fn number(&mut self, instance: Instance, stand_in: Option<(NodeId, Position)>) -> usize {
        *self.instance_numbers.entry(instance).or_insert_with_key(|instance| {
            *self.instance_counts.entry(instance.node).or_default() += 1;
            self.instances.push(Placed {
                instance: instance.clone(),
                id: self.globals.fresh_id(),
                called_as: None,
                stand_in,
                callees: Vec::new(),
                variables: Vec::new(),
                launch: BTreeSet::new(),
                relocates: false,
                float_widths: FloatWidths::empty(),
                needs: Vec::new(),
                hashes: Vec::new(),
            });
            self.instances.len() - 1
        })
    }

    /// Writes those that have been numbered, and all that they call.
    pub(super) fn write_instances(&mut self) {
        while let Some(Placed { instance, id, .. }) = self.instances.get(self.written) {
            let (node, id) = (instance.node, *id);
            let prepared = self.plan.node(node).prepared;
            let code = prepared.code(self.plan.shape(instance));
            self.globals.sections.names.name(id, prepared.name());
            self.write(self.written, &code);
            self.written += 1;
            if self.is_too_large(self.place(self.written - 1, prepared.ir.at)) {
                return;
            }
        }
    }

    /// Where to report what happens at a position of an instance.
    pub(super) fn place(&self, number: usize, at: Position) -> (NodeId, Position) {
        self.instances[number].stand_in.unwrap_or((self.instances[number].instance.node, at))
    }

    pub(super) fn write(&mut self, number: usize, code: &Code) {
        code.errors.iter().for_each(|(at, message)| self.refuse(self.place(number, *at), message));
        code.capabilities
            .iter()
            .for_each(|&(capability, at)| self.require(capability, self.place(number, at)));
        self.instances[number].needs = code.capabilities.iter().map(|&(need, _)| need).collect();
        self.instances[number].float_widths = code.float_widths;
        self.instances[number].hashes.push(code.hash);

        let (mut ids, mut words) = (Vec::with_capacity(code.id_count as usize), Vec::new());
        for declaration in &code.declarations {
            let id = match declaration {
                Declaration::Shared(range, has_type) => {
                    words.clear();
                    code.declaration_words.relocate_range(range.clone(), &ids, &mut words);
                    if words.is_empty() {
                        // A reference has been refused.
                        return;
                    }
                    self.globals.share(&words, *has_type)
                }
                Declaration::External(reference, ty, at) => {
                    let ty = ids.get(*ty as usize).copied().unwrap_or(0);
                    self.resolve(number, reference, ty, *at)
                }
            };
            ids.push(id);
        }
        self.agree_on_type(number, ids[code.ty as usize], None);
        ids.push(self.instances[number].id);
        let first = self.globals.last_id + 1;
        self.globals.last_id += code.id_count - ids.len() as u32;
        ids.extend(first..=self.globals.last_id);

        code.annotations.relocate(&ids, &mut self.globals.sections.annotations.0);
        let start = self.globals.sections.functions.0.len();
        code.body.relocate(&ids, &mut self.globals.sections.functions.0);
        if !code.line_sites.is_empty() {
            self.write_lines(number, code, start);
        }
    }

    fn write_lines(&mut self, number: usize, code: &Code, start: usize) {
        let positions: Vec<Position> = code.line_sites.iter().map(|site| site.at).collect();
        let found =
            self.definitions.lines(self.plan.node(self.instances[number].instance.node).owner, &positions);
        let operands: Vec<[u32; 3]> =
            found.iter().map(|line| [self.globals.string(&line.file), line.line, line.column]).collect();
        insert_lines(&code.line_sites, &operands, start, &mut self.globals.sections.functions);
    }

    /// C lets a block declare a function otherwise than its definition does. `call` is `None` for the definition.
    fn agree_on_type(&mut self, number: usize, ty: u32, call: Option<(NodeId, Position)>) {
        let node = self.instances[number].instance.node;
        let own = (node, self.plan.node(node).prepared.ir.at);
        let (known, first) = *self.instances[number].called_as.get_or_insert((ty, call.unwrap_or(own)));
        if known != ty {
            let name = self.plan.node(node).prepared.name();
            self.report(call.unwrap_or(first), LinkProblem::ConflictingTypes(name.into()));
        }
    }

    fn resolve(&mut self, number: usize, reference: &Reference, ty: u32, at: Position) -> u32 {
        let place = self.place(number, at);
        let Placed { instance, stand_in, .. } = &self.instances[number];
        let (callee, stand_in) = match reference {
            &Reference::Callee(call) => (Some(self.plan.callee(instance, call, false)), *stand_in),
            Reference::FusedKernel => (Some(self.plan.callee(instance, 0, true)), None),
            Reference::Library(name) => (self.plan.library_function(name), Some(place)),
            Reference::InstructionSet => return self.globals.instruction_set("GLSL.std.450"),
            Reference::Datum(_)
            | Reference::Format(..)
            | Reference::PrintfWords
            | Reference::AllStrings(_)
            | Reference::Relocations => {
                return self.data_constant(number, reference, place);
            }
            _ => return self.declare(number, reference, ty, place),
        };
        let Some(callee) = callee else {
            self.refuse(place, format!("the library for Vulkan lacks {reference:?}"));
            return 0;
        };
        if self.plan.has_too_many(callee.node, self.instance_counts.get(&callee.node).copied().unwrap_or(0)) {
            self.crowded.insert(callee.node);
            return 0;
        }
        let callee = self.number(callee, stand_in);
        self.agree_on_type(callee, ty, Some(place));
        self.instances[number].callees.push(callee);
        self.instances[callee].id
    }
}
