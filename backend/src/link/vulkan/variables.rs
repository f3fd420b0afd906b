//! Declares the variables, blocks and specialization constants that code refers to.

use rustc_hash::FxHashMap;
use spirv::{AccessQualifier, BuiltIn, Decoration, Op, StorageClass};

use super::Linker;
use crate::ContentHash;
use crate::ir::{Position, Type};
use crate::target::vulkan::flow::alignment;
use crate::target::vulkan::interface::{binding_of, element_size};
use crate::target::vulkan::plan::{Handle, NodeId, Region, RegionId, UNKNOWN_IMAGE};
use crate::target::vulkan::reference::{Launch, Qualifier, Reference};
use crate::target::vulkan::shape::Space;

/// The specialization constants from zero on: the size of a work-group, the dimensions, and each `local` argument's length.
pub(super) const GROUP_SIZE_CONSTANTS: [u32; 3] = [0, 1, 2];
pub(super) const DIMENSIONS_CONSTANT: u32 = 3;

#[derive(Default)]
pub(super) struct Variables {
    /// What is the same for all instances, with its type.
    common: FxHashMap<(Reference, u32), u32>,
    regions: FxHashMap<RegionId, u32>,
    /// The size of each variable in local memory, without what depends on the launch.
    pub local_bytes: FxHashMap<u32, u64>,
    descriptors: FxHashMap<(Handle, u32), u32>,
    /// The arguments' descriptors, with their bindings. Their set is known once all literal samplers are.
    pub unplaced: Vec<(u32, u32)>,
    /// The masks, in the order of their bindings.
    pub literal_samplers: Vec<u32>,
    /// By entry point and position.
    local_arguments: FxHashMap<(NodeId, u32), LocalArgument>,
    pub has_dimensions: bool,
    /// The three constants, unless every kernel requires its own size.
    pub group_size: Option<[u32; 3]>,
    /// The most work-items that a kernel requires.
    pub largest_group: u32,
    /// For the entry point that is being written.
    pub own: FxHashMap<Reference, u32>,
}

#[derive(Clone, Copy)]
pub(super) struct LocalArgument {
    /// Of its specialization constant.
    pub number: u32,
    offset: u32,
}

impl Linker<'_> {
    pub(super) fn declare(
        &mut self,
        number: usize,
        reference: &Reference,
        ty: u32,
        place: (NodeId, Position),
    ) -> u32 {
        let instance = &self.instances[number].instance;
        let id = match *reference {
            Reference::Region(class, space) => {
                let id =
                    self.plan.binding(instance, class).regions[space as usize].expect("the shape has cells");
                let Region { bytes, ref arguments, .. } = self.plan.regions[id.0];
                self.instances[number].hashes.push(ContentHash::of(&(bytes, arguments)).0);
                self.region(id)
            }
            Reference::Image(class) => {
                let Some(handle) = self.plan.binding(instance, class).image else {
                    self.refuse(place, UNKNOWN_IMAGE);
                    return 0;
                };
                self.descriptor(number, handle, ty)
            }
            Reference::Sampler(class, choice) => {
                let Some(&(_, handle)) = self.plan.binding(instance, class).samplers.get(choice) else {
                    self.refuse(place, "this sampler has not been given a value");
                    return 0;
                };
                self.descriptor(number, handle, ty)
            }
            Reference::LocalArgument(ordinal) => return self.local_argument(instance.node, ordinal).offset,
            Reference::GroupSize => return self.variables.own[reference],
            Reference::PushConstants | Reference::Uniforms => self.variables.own[reference],
            Reference::Block(_) | Reference::Dimensions => return self.common(reference, ty),
            Reference::Launch(launch) => {
                self.instances[number].launch.insert(launch);
                self.common(reference, ty)
            }
            _ => self.common(reference, ty),
        };
        self.instances[number].variables.push(id);
        id
    }

    fn common(&mut self, reference: &Reference, ty: u32) -> u32 {
        let key = (reference.clone(), ty);
        if let Some(&id) = self.variables.common.get(&key) {
            return id;
        }
        let globals = &mut self.globals;
        let id = match *reference {
            Reference::Block(Qualifier::ReadOnly) => globals.block(&[ty], 0, Some(Decoration::NonWritable)),
            Reference::Block(Qualifier::Coherent) => globals.block(&[ty], 0, Some(Decoration::Coherent)),
            Reference::Dimensions => {
                self.variables.has_dimensions = true;
                globals.specialized(DIMENSIONS_CONSTANT, 3)
            }
            Reference::Builtin(builtin) => {
                let id = globals.variable_of(ty, StorageClass::Input);
                globals.sections.annotations.decorate(id, Decoration::BuiltIn, [builtin as u32]);
                id
            }
            Reference::Launch(launch) => {
                let id = globals.variable_of(ty, StorageClass::Private);
                let name = match launch {
                    Launch::Pushed(kind) => format!("{kind:?}"),
                    Launch::LocalSize => format!("{launch:?}"),
                };
                globals.sections.names.name(id, &name);
                id
            }
            Reference::Exchange => {
                let items = match self.variables.group_size {
                    Some(size) => size
                        .into_iter()
                        .reduce(|a, b| globals.computed(Op::IMul, a, b))
                        .expect("there are three"),
                    None => globals.word(self.variables.largest_group),
                };
                let word = globals.integer_type(32);
                let array = globals.ty(Op::TypeArray, &[word, items]);
                let id = globals.variable(array, StorageClass::Workgroup);
                if self.variables.group_size.is_none() {
                    self.variables.local_bytes.insert(id, 4 * u64::from(self.variables.largest_group));
                }
                id
            }
            _ => unreachable!("{reference:?} depends on the instance"),
        };
        self.variables.common.insert(key, id);
        id
    }

    /// The constant that is the size of every kernel's work-groups.
    pub(super) fn specialize_group_size(&mut self) -> u32 {
        let globals = &mut self.globals;
        let size = *self
            .variables
            .group_size
            .insert(GROUP_SIZE_CONSTANTS.map(|number| globals.specialized(number, 1)));
        let word = globals.integer_type(32);
        let ty = globals.ty(Op::TypeVector, &[word, 3]);
        let id = globals.constant(Op::SpecConstantComposite, ty, &size);
        globals.sections.annotations.decorate(id, Decoration::BuiltIn, [BuiltIn::WorkgroupSize as u32]);
        id
    }

    fn region(&mut self, id: RegionId) -> u32 {
        if let Some(&variable) = self.variables.regions.get(&id) {
            return variable;
        }
        let Region { owner, space, cells, bytes, ref arguments } = self.plan.regions[id.0];
        let (cell, arguments) = (cells.cell, arguments.clone());
        let length = if arguments.is_empty() {
            self.globals.word(bytes.div_ceil(cell.bytes()) as u32)
        } else {
            let start = self.globals.word(bytes as u32);
            let end = arguments
                .into_iter()
                .fold(start, |end, ordinal| self.add_local_argument(owner, ordinal, end, cell.bytes()));
            self.divide_upward(end, cell.bytes() as u32)
        };
        let mut element = self.globals.integer_type(cell.bits.into());
        if cell.lanes > 1 {
            element = self.globals.ty(Op::TypeVector, &[element, cell.lanes.into()]);
        }
        let array = self.globals.ty(Op::TypeArray, &[element, length]);
        let (class, kind) = match space {
            Space::Private => (StorageClass::Private, "private"),
            Space::Local => (StorageClass::Workgroup, "local"),
        };
        let variable = self.globals.variable(array, class);
        self.globals
            .sections
            .names
            .name(variable, &format!("{}.{kind}", self.plan.node(owner).prepared.name()));
        if space == Space::Local {
            self.variables.local_bytes.insert(variable, bytes);
        }
        self.variables.regions.insert(id, variable);
        variable
    }

    fn divide_upward(&mut self, bytes: u32, size: u32) -> u32 {
        let [rest, size] = [size - 1, size].map(|word| self.globals.word(word));
        let raised = self.globals.computed(Op::IAdd, bytes, rest);
        self.globals.computed(Op::UDiv, raised, size)
    }

    /// Puts it after `end`, and gives the new end. Both are constants.
    fn add_local_argument(&mut self, entry_point: NodeId, ordinal: u32, end: u32, cell_bytes: u64) -> u32 {
        let kernel = &self.plan.node(entry_point).prepared.ir;
        let parameter = kernel.function().expect("a kernel is a function").parameters[ordinal as usize];
        let element = element_size(&kernel.instructions, parameter);
        // A pointer to `void` or to `char` is often cast to a wider type.
        let alignment =
            alignment(kernel, parameter).max(cell_bytes).max(if element == 1 { 16 } else { 1 }) as u32;
        let units = self.divide_upward(end, alignment);
        let [alignment, element] = [alignment, element].map(|word| self.globals.word(word));
        let offset = self.globals.computed(Op::IMul, units, alignment);

        let number = DIMENSIONS_CONSTANT + 1 + self.variables.local_arguments.len() as u32;
        self.variables.local_arguments.insert((entry_point, ordinal), LocalArgument { number, offset });
        let length = self.globals.specialized(number, 1);
        let size = self.globals.computed(Op::IMul, length, element);
        self.globals.computed(Op::IAdd, offset, size)
    }

    pub(super) fn local_argument(&mut self, entry_point: NodeId, ordinal: u32) -> LocalArgument {
        let holds_it = |region: &Region| region.owner == entry_point && region.arguments.contains(&ordinal);
        if !self.variables.local_arguments.contains_key(&(entry_point, ordinal)) {
            let region =
                self.plan.regions.iter().rposition(holds_it).expect("each local argument has a region");
            self.region(RegionId(region));
        }
        self.variables.local_arguments[&(entry_point, ordinal)]
    }

    /// `ty` is the variable's.
    fn descriptor(&mut self, number: usize, handle: Handle, ty: u32) -> u32 {
        let (Handle::Argument(_, which) | Handle::LiteralSampler(which)) = handle;
        self.instances[number].hashes.push(which.into());
        *self.variables.descriptors.entry((handle, ty)).or_insert_with(|| {
            let id = self.globals.variable_of(ty, StorageClass::UniformConstant);
            let annotations = &mut self.globals.sections.annotations;
            match handle {
                Handle::LiteralSampler(mask) => {
                    annotations.decorate(id, Decoration::DescriptorSet, [0]);
                    annotations.decorate(
                        id,
                        Decoration::Binding,
                        [self.variables.literal_samplers.len() as u32],
                    );
                    self.variables.literal_samplers.push(mask);
                }
                Handle::Argument(entry_point, ordinal) => {
                    let kernel = self.plan.node(entry_point).prepared;
                    let (instructions, function) =
                        (&kernel.ir.instructions, kernel.ir.function().expect("it is a kernel"));
                    if let Type::Image(image) =
                        instructions.describe(instructions.type_of(function.parameters[ordinal as usize]))
                    {
                        match image.access {
                            AccessQualifier::WriteOnly => {
                                annotations.decorate(id, Decoration::NonReadable, [])
                            }
                            AccessQualifier::ReadWrite => annotations.decorate(id, Decoration::Coherent, []),
                            AccessQualifier::ReadOnly => {}
                        }
                    }
                    self.variables.unplaced.push((id, binding_of(kernel, ordinal)));
                }
            }
            id
        })
    }
}
