//! Sorts a function's private, local and generic pointers into classes, such that two that may lead to one object are in
//! one class. This is Steensgaard's analysis with one class, [`Class::ESCAPED`], for all that is ever in memory.
//! Images and samplers have classes too, since a shader must name their descriptors just as it names its arrays.

use std::num::NonZeroU8;

use bitflags::bitflags;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{
    Decoration, Dim, FunctionParameterAttribute, ImageOperands, MemorySemantics, Op, OpenclStd100Op,
};

use super::cells::{Texel, Uses, grain_of};
use super::data::{SamplerKey, Step, is_chain, sampler_mask, steps};
use super::shape::Space;
use super::{FloatWidths, generous_alignment};
use crate::analysis::Partition;
use crate::ir::{
    AddressSpace, Definition, Effect, Function, Home, Identity, Instructions, Operand, Position, Type,
    TypeId, Value, is_comparison, is_convergent, keeps_type, waits,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Class(pub u32);

impl Class {
    pub const ESCAPED: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub(crate) struct Flow {
    classes: Vec<Option<Class>>,
    /// One for each class.
    pub uses: Vec<Uses>,
    pub objects: Vec<Object>,
    pub parameters: Vec<Option<Class>>,
    pub result: Option<Class>,
    /// Calls of one function with the same classes are here once.
    pub calls: Vec<Call>,
    call_numbers: FxHashMap<Value, u32>,
    pub traits: Traits,
    /// The types that it calls `fma` with.
    pub fma_widths: FloatWidths,
}

pub(crate) struct Object {
    /// Its variable or, in an entry point, the kernel's parameter.
    pub value: Value,
    pub class: Class,
    pub kind: ObjectKind,
}

#[derive(Clone, Copy)]
pub(crate) enum ObjectKind {
    Memory {
        space: Space,
        size: u64,
        alignment: u64,
    },
    /// By its position among the kernel's parameters, as is the next.
    LocalArgument(u32),
    Image(u32),
    Sampler(SamplerKey),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    /// The function's symbol. An entry point's one call has none.
    pub callee: Option<Value>,
    pub arguments: SmallVec<[Option<Class>; 4]>,
    pub result: Option<Class>,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Traits: u8 {
        const ACCESSES_GLOBAL = 1;
        /// A barrier, a fence or an atomic operation orders global memory.
        const ORDERS_GLOBAL = 1 << 1;
        const HAS_ESCAPED = 1 << 2;
        /// It has a barrier, or another function of a group.
        const CONVERGES = 1 << 3;
        /// One of those is for all of a group, and not for whichever work-items come to it together.
        const WAITS = 1 << 4;
    }
}

impl Flow {
    /// That of a variable.
    pub fn empty() -> Self {
        Self { uses: vec![Uses::ESCAPED], ..Self::default() }
    }

    pub fn of(definition: &Definition, function: &Function) -> Self {
        let mut analysis = Analysis::new(definition);
        analysis.add_objects(function);
        analysis.flow.parameters = function.parameters.iter().map(|&value| analysis.class(value)).collect();
        analysis.flow.result = has_class(&definition.instructions, function.result).then(|| analysis.fresh());
        function.code.iter().for_each(|&value| analysis.instruction(value));
        if analysis.takes_addresses {
            function.code.iter().for_each(|&value| analysis.uses_of_addresses(value));
        }
        analysis.finish()
    }

    /// That of the entry point, which owns what the kernel's parameters lead to.
    pub fn of_entry_point(definition: &Definition, kernel: &Function) -> Self {
        let instructions = &definition.instructions;
        let mut flow = Flow::empty();
        let mut arguments = SmallVec::new();
        for (&value, ordinal) in kernel.parameters.iter().zip(0..) {
            let ty = instructions.type_of(value);
            let class = has_class(instructions, ty).then_some(Class(flow.uses.len() as u32));
            arguments.push(class);
            let Some(class) = class else { continue };
            let mut uses = Uses::NONE;
            let kind = match instructions.describe(ty) {
                Type::Pointer(AddressSpace::Local, _) => Some(ObjectKind::LocalArgument(ordinal)),
                Type::Pointer(_, pointee) if is_by_value(definition, value) => {
                    let size = instructions.layout(pointee).size;
                    uses.step(size);
                    Some(ObjectKind::Memory {
                        space: Space::Private,
                        size,
                        alignment: alignment(definition, value),
                    })
                }
                Type::Pointer(..) => {
                    uses.is_global = true;
                    None
                }
                Type::Sampler => Some(ObjectKind::Sampler(SamplerKey::Argument(ordinal))),
                _ => Some(ObjectKind::Image(ordinal)),
            };
            flow.objects.extend(kind.map(|kind| Object { value, class, kind }));
            flow.uses.push(uses);
        }
        flow.calls.push(Call { callee: None, arguments, result: None });
        flow
    }

    /// `None` for a constant, and for what is neither such a pointer nor a handle.
    pub fn class_of(&self, value: Value) -> Option<Class> {
        self.classes[value.index()]
    }

    pub fn call_number(&self, call: Value) -> u32 {
        self.call_numbers[&call]
    }
}

fn has_class(instructions: &Instructions, ty: TypeId) -> bool {
    use AddressSpace::{Generic, Local, Private};
    matches!(
        instructions.describe(ty),
        Type::Pointer(Private | Local | Generic, _) | Type::Image(_) | Type::Sampler
    )
}

pub(crate) fn has_attribute(
    definition: &Definition,
    value: Value,
    attribute: FunctionParameterAttribute,
) -> bool {
    definition.annotations.iter().any(|annotation| {
        (annotation.target, annotation.decoration, annotation.literal)
            == (value, Decoration::FuncParamAttr, Some(attribute as u32))
    })
}

pub(crate) fn is_by_value(definition: &Definition, parameter: Value) -> bool {
    has_attribute(definition, parameter, FunctionParameterAttribute::ByVal)
}

/// Of what a parameter points to.
pub(crate) fn alignment(definition: &Definition, parameter: Value) -> u64 {
    let is_alignment = |decoration| decoration == Decoration::Alignment;
    let found = definition.annotations.iter().find(|a| a.target == parameter && is_alignment(a.decoration));
    found.and_then(|annotation| annotation.literal).unwrap_or(1).into()
}

/// The alignment of each variable. Asking [`alignment`] about each would be quadratic.
pub(crate) fn alignments(definition: &Definition) -> FxHashMap<Value, u64> {
    let all =
        definition.annotations.iter().filter(|annotation| annotation.decoration == Decoration::Alignment);
    all.filter_map(|annotation| Some((annotation.target, annotation.literal?.into()))).collect()
}

/// What a read or a write of an image takes the texels for. `value` is the texel.
pub(crate) fn texel_of(instructions: &Instructions, access: Value, value: Value) -> Texel {
    let mask = instructions.operands(access).iter().find_map(|operand| match operand {
        &Operand::Literal(mask) => Some(ImageOperands::from_bits_truncate(mask)),
        _ => None,
    });
    match instructions.describe(instructions.shape(instructions.type_of(value)).0) {
        Type::Float(_) => Texel::Float,
        _ if mask.is_some_and(|mask| mask.contains(ImageOperands::SIGN_EXTEND)) => Texel::Signed,
        _ => Texel::Unsigned,
    }
}

struct Analysis<'a> {
    definition: &'a Definition,
    instructions: &'a Instructions,
    /// Its classes are yet to be merged.
    flow: Flow,
    partition: Partition,
    calls: Vec<(Value, Call)>,
    /// Some pointer is made an integer.
    takes_addresses: bool,
    /// The alignment that each object, cast or chain is known to have.
    alignments: Vec<Option<NonZeroU8>>,
}

impl<'a> Analysis<'a> {
    fn new(definition: &'a Definition) -> Self {
        let instructions = &definition.instructions;
        let flow = Flow { classes: vec![None; instructions.len()], ..Flow::empty() };
        Self {
            definition,
            instructions,
            flow,
            partition: Partition::new(1),
            calls: Vec::new(),
            takes_addresses: false,
            alignments: vec![None; instructions.len()],
        }
    }

    fn fresh(&mut self) -> Class {
        self.flow.uses.push(Uses::NONE);
        Class(self.partition.add() as u32)
    }

    /// Each use of a constant pointer has a class of its own, or all that are ever null would be one.
    fn class(&mut self, value: Value) -> Option<Class> {
        if let Some(class) = self.flow.classes[value.index()] {
            return Some(class);
        }
        if !has_class(self.instructions, self.instructions[value].ty?) {
            return None;
        }
        let class = self.fresh();
        if self.instructions[value].home != Home::Shared {
            self.flow.classes[value.index()] = Some(class);
        } else if self.instructions[value].op == Op::SpecConstantOp {
            self.flow.uses[class.index()] = Uses { grain: 1, is_global: true, ..Uses::NONE };
        }
        Some(class)
    }

    fn note(&mut self, value: Value, note: impl FnOnce(&mut Uses)) {
        if let Some(class) = self.class(value) {
            note(&mut self.flow.uses[class.index()]);
        }
    }

    fn unite(&mut self, first: Option<Class>, second: Option<Class>) {
        if let Some((first, second)) = first.zip(second) {
            self.partition.unite(first.index(), second.index());
        }
    }

    /// The result leads where the operand does.
    fn derive(&mut self, result: Value, operand: Value) {
        let class = self.class(operand);
        match self.flow.classes[result.index()] {
            None => self.flow.classes[result.index()] = class,
            known => self.unite(known, class),
        }
    }

    fn escape(&mut self, value: Value) {
        let class = self.class(value);
        if class.is_some() {
            self.flow.traits |= Traits::HAS_ESCAPED;
        }
        self.unite(class, Some(Class::ESCAPED));
    }

    fn add_objects(&mut self, function: &Function) {
        let alignments = alignments(self.definition);
        for &value in self.definition.declarations.iter().chain(&function.locals) {
            let space = match self.instructions[value].op {
                Op::Variable => self.instructions.space_of(value),
                Op::ConstantSampler => None,
                _ => continue,
            };
            let memory = |space| {
                let size = self.instructions.layout(self.instructions.pointee(value).1).size;
                ObjectKind::Memory { space, size, alignment: alignments.get(&value).copied().unwrap_or(1) }
            };
            let kind = match space {
                Some(AddressSpace::Private) => memory(Space::Private),
                Some(AddressSpace::Local) => memory(Space::Local),
                Some(_) => continue,
                None => ObjectKind::Sampler(SamplerKey::Literal(sampler_mask(self.instructions, value))),
            };
            let class = self.fresh();
            self.flow.classes[value.index()] = Some(class);
            self.flow.objects.push(Object { value, class, kind });
            if let ObjectKind::Memory { size, alignment, .. } = kind {
                self.align(value, generous_alignment(size, alignment));
            }
        }
    }

    fn instruction(&mut self, value: Value) {
        let instructions = self.instructions;
        let operand = |index| instructions.operand(value, index).expect("the opcode has such an operand");
        match instructions[value].op {
            Op::Load => {
                self.access(operand(0), instructions.type_of(value));
                self.escape(value);
            }
            Op::Store => {
                self.access(operand(0), instructions.type_of(operand(1)));
                if instructions[operand(1)].home != Home::Shared || self.flow.class_of(operand(1)).is_some() {
                    self.escape(operand(1));
                }
            }
            Op::CopyMemorySized => {
                let size = instructions.bits(operand(2)).unwrap_or(1);
                [0, 1].into_iter().for_each(|side| self.access_bytes(operand(side), size));
            }
            op if is_chain(op) => self.chain(value, operand(0)),
            Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr | Op::GenericCastToPtrExplicit => {
                self.cast(value, operand(0));
            }
            Op::Phi | Op::Select if has_class(instructions, instructions.type_of(value)) => {
                instructions.inputs(value).for_each(|input| self.derive(value, input));
            }
            Op::ConvertUToPtr => {
                self.escape(value);
                self.align(value, 1);
            }
            Op::ConvertPtrToU => self.takes_addresses = true,
            Op::FunctionCall => {
                let arguments = instructions.inputs(value).skip(1).map(|input| self.class(input)).collect();
                let call = Call { callee: Some(operand(0)), arguments, result: self.class(value) };
                self.calls.push((value, call));
            }
            Op::ReturnValue => {
                let class = self.class(operand(0));
                self.unite(class, self.flow.result);
            }
            op if keeps_type(op) || is_comparison(op) => {}
            _ => self.builtin(value),
        }
    }

    fn cast(&mut self, result: Value, operand: Value) {
        if !has_class(self.instructions, self.instructions.type_of(result)) {
            return;
        }
        if has_class(self.instructions, self.instructions.type_of(operand)) {
            self.derive(result, operand);
            self.align(result, self.alignment_of(operand));
        } else {
            self.note(result, |uses| uses.is_global = true);
        }
    }

    /// Any other pointer is trusted to have its type's, since the cast or the step that made it has been looked at.
    fn alignment_of(&self, pointer: Value) -> u64 {
        let of_type = || self.instructions.layout(self.instructions.pointee(pointer).1).alignment;
        self.alignments[pointer.index()].map_or_else(of_type, |known| known.get().into())
    }

    /// Notes the alignment that a new pointer is known to have, which may be less than its type promises.
    fn align(&mut self, pointer: Value, known: u64) {
        let known = grain_of(known) as u8;
        if u64::from(known) < self.alignment_of(pointer) {
            self.note(pointer, |uses| uses.least_alignment = uses.least_alignment.min(known));
        }
        self.alignments[pointer.index()] = NonZeroU8::new(known);
    }

    fn chain(&mut self, chain: Value, base: Value) {
        self.derive(chain, base);
        let Some(class) = self.flow.classes[chain.index()] else { return };
        let instructions = self.instructions;
        let all = steps(instructions, instructions[chain].op, instructions.operands(chain));
        let bits = all.fold(0, |bits, (Step::Constant(bytes) | Step::Scaled(_, bytes))| bits | bytes);
        self.flow.uses[class.index()].step(bits);
        self.align(chain, self.alignment_of(base) | bits);
    }

    fn touch(&mut self, pointer: Value) {
        if matches!(self.instructions.space_of(pointer), Some(AddressSpace::Global | AddressSpace::Generic)) {
            self.flow.traits |= Traits::ACCESSES_GLOBAL;
        }
    }

    fn access(&mut self, pointer: Value, ty: TypeId) {
        let (element, lanes) = self.instructions.shape(ty);
        let size = self.instructions.layout(element).size;
        if matches!(self.instructions.describe(ty), Type::Struct | Type::Array(..)) {
            return self.access_bytes(pointer, size);
        }
        self.touch(pointer);
        self.note(pointer, |uses| uses.access(size, lanes));
    }

    fn access_bytes(&mut self, pointer: Value, size: u64) {
        self.touch(pointer);
        self.note(pointer, |uses| uses.step(size));
    }

    /// Any access of the type that it points to.
    fn access_pointee(&mut self, pointer: Value) {
        self.access(pointer, self.instructions.pointee(pointer).1);
    }

    fn builtin(&mut self, value: Value) {
        let instructions = self.instructions;
        let operand = |index| instructions.operand(value, index).expect("the opcode has such an operand");
        let pointers = instructions.inputs(value).filter(|&input| instructions.space_of(input).is_some());
        if is_convergent(instructions[value].op) {
            self.flow.traits |= Traits::CONVERGES;
            if waits(instructions[value].op) {
                self.flow.traits |= Traits::WAITS;
            }
        }
        match instructions[value].op {
            Op::ExtInst => {
                if instructions.operands(value)[1] == Operand::Literal(OpenclStd100Op::fma as u32) {
                    let (element, _) = instructions.shape(instructions.type_of(value));
                    let bits = 8 * instructions.layout(element).size as u32;
                    self.flow.fma_widths |= FloatWidths::from_bits_truncate(bits);
                }
                if instructions.operands(value)[1] == Operand::Literal(OpenclStd100Op::printf as u32) {
                    // `%p` tells objects apart by their addresses.
                    let has_region = |&pointer: &Value| {
                        !matches!(
                            instructions.space_of(pointer),
                            Some(AddressSpace::Global | AddressSpace::Constant)
                        )
                    };
                    pointers.filter(has_region).for_each(|pointer| self.escape(pointer));
                    return;
                }
                pointers.for_each(|pointer| self.access_pointee(pointer));
            }
            Op::SubgroupBlockReadINTEL | Op::SubgroupBlockWriteINTEL => self.access_pointee(operand(0)),
            Op::GroupAsyncCopy => {
                // A 3-vector is copied as a 4-vector.
                let size = instructions.layout(instructions.pointee(operand(1)).1).size;
                pointers.for_each(|pointer| self.access_bytes(pointer, size));
                if instructions.space_of(operand(1)) == Some(AddressSpace::Global) {
                    self.flow.traits |= Traits::ORDERS_GLOBAL;
                }
            }
            Op::ControlBarrier => self.order(operand(2)),
            Op::MemoryBarrier => self.order(operand(1)),
            Op::ImageSampleExplicitLod => self.sample(value),
            Op::ImageRead => self.texel(operand(0), texel_of(instructions, value, value)),
            Op::ImageWrite => self.texel(operand(0), texel_of(instructions, value, operand(2))),
            Op::ImageQueryOrder | Op::ImageQueryFormat => {
                self.note(operand(0), |uses| uses.is_described = true)
            }
            op if matches!(Effect::of(op), Effect::Atomic(_)) => {
                self.access_pointee(operand(0));
                let size = instructions.layout(instructions.pointee(operand(0)).1).size as u8;
                self.note(operand(0), |uses| uses.widest_atomic = uses.widest_atomic.max(size));
                self.order(operand(2));
            }
            _ => {}
        }
    }

    fn order(&mut self, semantics: Value) {
        let global = u64::from(MemorySemantics::CROSS_WORKGROUP_MEMORY.bits());
        if self.instructions.bits(semantics).is_none_or(|bits| bits & global != 0) {
            self.flow.traits |= Traits::ORDERS_GLOBAL;
        }
    }

    fn texel(&mut self, image: Value, texel: Texel) {
        self.note(image, |uses| uses.texel = Some(texel));
    }

    fn sample(&mut self, read: Value) {
        let instructions = self.instructions;
        let pair = instructions.operand(read, 0).expect("it samples an image");
        let [image, sampler] = [0, 1].map(|index| instructions.operand(pair, index).expect("it joins two"));
        self.texel(image, texel_of(instructions, read, read));
        if let Type::Image(image) = instructions.describe(instructions.type_of(image))
            && (image.arrayed || image.dimensions == Dim::Dim3D)
        {
            self.note(sampler, |uses| uses.must_normalize = true);
        }
    }

    /// An address that is only compared, subtracted or tested for alignment cannot become a pointer again.
    fn uses_of_addresses(&mut self, user: Value) {
        const LARGEST_ALIGNMENT: u64 = 1 << 16;
        let instructions = self.instructions;
        let pointer_of = |address: Value| {
            (instructions[address].op == Op::ConvertPtrToU)
                .then(|| instructions.operand(address, 0))
                .flatten()
        };
        let op = instructions[user].op;
        if let &[Operand::Value(left), Operand::Value(right)] = instructions.operands(user) {
            if let Some((left, right)) = pointer_of(left).zip(pointer_of(right))
                && (is_comparison(op) || op == Op::ISub)
            {
                let (left, right) = (self.class(left), self.class(right));
                return self.unite(left, right);
            }
            let constant = instructions.bits(left).or(instructions.bits(right));
            let tests_alignment = matches!(op, Op::BitwiseAnd | Op::UMod)
                && constant.is_some_and(|bits| bits <= LARGEST_ALIGNMENT);
            if tests_alignment || (is_comparison(op) && constant.is_some()) {
                return;
            }
        }
        instructions.inputs(user).filter_map(pointer_of).for_each(|pointer| self.escape(pointer));
    }

    /// Numbers the merged classes from zero.
    fn finish(mut self) -> Flow {
        let mut flow = self.flow;
        let unmerged = std::mem::take(&mut flow.uses);
        let mut numbers = vec![None; unmerged.len()];
        let mut merged = Vec::with_capacity(unmerged.len());
        for (index, uses) in unmerged.into_iter().enumerate() {
            let class = *numbers[self.partition.leader_of(index)].get_or_insert_with(|| {
                flow.uses.push(Uses::NONE);
                Class(flow.uses.len() as u32 - 1)
            });
            flow.uses[class.index()].join(uses);
            merged.push(class);
        }
        let renumber = |class: &mut Class| *class = merged[class.index()];
        let slots = flow.classes.iter_mut().chain(&mut flow.parameters).chain([&mut flow.result]);
        slots.flatten().chain(flow.objects.iter_mut().map(|object| &mut object.class)).for_each(renumber);

        let mut distinct = FxHashMap::default();
        for (value, mut call) in self.calls {
            call.arguments.iter_mut().chain([&mut call.result]).flatten().for_each(renumber);
            let number = *distinct.entry(call).or_insert_with_key(|call| {
                flow.calls.push(call.clone());
                flow.calls.len() as u32 - 1
            });
            flow.call_numbers.insert(value, number);
        }
        flow
    }
}

impl Call {
    pub fn callee_in<'a>(&self, definition: &'a Definition) -> (&'a str, Position) {
        match self.callee.map(|symbol| (definition.identity(symbol), definition.instructions[symbol].at)) {
            Some((Some(Identity::Symbol(name, _)), at)) => (name, at),
            _ => (&definition.name, definition.at),
        }
    }
}
