//! Builds a function anew from instructions that a shader can have, for one shape. The blocks stay as they are, and
//! each phi becomes a variable, so that [`structurize`](super::structurize) is free to move them.
//!
//! What depends only on an instruction's operands is a method of [`Shader`]. [`Legalizer`] has what must also look at
//! the source: pointers, handles and decorations.

mod arithmetic;
mod atomics;
mod conversions;
mod guards;
mod images;
mod integers;
mod math;
mod memory;
mod printf;
mod sub_groups;
mod work_groups;
mod work_items;

pub(crate) use images::coordinate_count;
use rustc_hash::FxHashMap;
use spirv::{Decoration, FPFastMathMode, FPRoundingMode, FunctionControl, LoopControl, Op, OpenclStd100Op};

use super::Prepared;
use super::data::{SamplerKey, is_chain, sampler_mask};
use super::flow::{Class, ObjectKind};
use super::reference::Reference;
use super::shader::{Legalized, Shader, Values};
use super::shape::{Convergence, Shape};
use crate::ir::{
    Block, ContractionRule, Effect, Function, Home, Instructions, Operand, Type, TypeId, Value,
    is_comparison, keeps_type, waits,
};

pub(super) fn legalize(prepared: &Prepared, shape: &Shape) -> Legalized {
    let function = prepared.ir.function().expect("only functions have code");
    let mut legalizer = Legalizer::new(prepared, function, shape);
    legalizer.begin();
    for (code, block) in function.blocks().zip(0..) {
        if block > 0 {
            legalizer.out.builder.enter(legalizer.blocks[block]);
            legalizer.is_certain = false;
        }
        for &value in code {
            let first_new = legalizer.out.builder.instructions.len() as u32;
            legalizer.instruction(value, block);
            if waits(prepared.ir.instructions[value].op) {
                legalizer.out.note_waiting_since(first_new);
            }
        }
    }
    let result = legalizer.typed(function.result, prepared.flow.result);
    // Drivers that heed `DontInline` have been seen to go wrong with it.
    legalizer.out.finish(result, function.control - FunctionControl::DONT_INLINE)
}

struct Legalizer<'a> {
    out: Shader<'a>,
    prepared: &'a Prepared,
    function: &'a Function,
    source: &'a Instructions,
    /// What stands for each of the source's values and types.
    values: Vec<Option<Value>>,
    blocks: Vec<Block>,
    /// For each block, the phis that it leads to, with their values.
    phi_inputs: Vec<Vec<(Value, Value)>>,
    phi_variables: FxHashMap<Value, Value>,
    hints: FxHashMap<Value, Hints>,
    /// The pointers to global memory that nothing writes while the kernel runs.
    is_read_only: Vec<bool>,
    /// The values so far that differ between work-items, as far as a driver can tell.
    varies: Vec<bool>,
    /// The code at hand is the first block of a kernel, which every work-item runs.
    is_certain: bool,
}

/// What the decorations of an instruction say.
#[derive(Clone, Copy, Default)]
struct Hints {
    is_saturated: bool,
    rounding: Option<FPRoundingMode>,
    allows_reciprocal: bool,
}

impl<'a> Legalizer<'a> {
    fn new(prepared: &'a Prepared, function: &'a Function, shape: &'a Shape) -> Self {
        let source = &prepared.ir.instructions;
        let mut out = Shader::new(&prepared.ir, shape);
        out.builder.has_goto = function.has_goto;
        out.may_contract = function.contraction == ContractionRule::Anywhere;
        let later_blocks = function.block_ends.iter().skip(1).map(|_| out.builder.block());
        let blocks: Vec<Block> = [Block(0)].into_iter().chain(later_blocks).collect();
        Self {
            out,
            prepared,
            function,
            source,
            values: vec![None; source.len()],
            phi_inputs: vec![Vec::new(); blocks.len()],
            blocks,
            phi_variables: FxHashMap::default(),
            hints: FxHashMap::default(),
            is_read_only: vec![false; source.len()],
            varies: vec![false; source.len()],
            is_certain: function.kernel.is_some(),
        }
    }

    /// Deals with all that comes before the code.
    fn begin(&mut self) {
        self.read_decorations();
        for &parameter in &self.function.parameters {
            let ty = self.type_of(parameter);
            self.values[parameter.index()] = Some(self.out.builder.parameter(ty));
        }
        for (object, &offset) in self.prepared.flow.objects.iter().zip(&self.out.shape.offsets) {
            if let ObjectKind::Memory { space, .. } = object.kind {
                let offset = self.out.word(offset);
                self.values[object.value.index()] =
                    Some(self.out.pointer_into(object.class, space, offset).value);
            }
        }
        for code in self.function.blocks() {
            for &phi in code.iter().take_while(|&&value| self.source[value].op == Op::Phi) {
                for (input, from) in self.source.inputs(phi).zip(self.source.targets(phi)) {
                    self.phi_inputs[from.index()].push((phi, input));
                }
            }
        }
    }

    fn read_decorations(&mut self) {
        const NO_WRITE: Option<u32> = Some(spirv::FunctionParameterAttribute::NoWrite as u32);
        for annotation in &self.prepared.ir.annotations {
            let (target, literal) = (annotation.target, annotation.literal);
            match annotation.decoration {
                Decoration::SaturatedConversion => self.hints.entry(target).or_default().is_saturated = true,
                Decoration::FPRoundingMode => {
                    self.hints.entry(target).or_default().rounding =
                        literal.and_then(FPRoundingMode::from_u32);
                }
                Decoration::FPFastMathMode if self.source[target].op == Op::FDiv => {
                    let mode = FPFastMathMode::from_bits_truncate(literal.unwrap_or(0));
                    self.hints.entry(target).or_default().allows_reciprocal =
                        mode.contains(FPFastMathMode::ALLOW_RECIP);
                }
                Decoration::FuncParamAttr if literal == NO_WRITE => self.is_read_only[target.index()] = true,
                _ => {}
            }
        }
    }

    fn class_of(&self, value: Value) -> Option<Class> {
        self.prepared.flow.class_of(value)
    }

    /// The type that stands for one of the source's. A pointer is its address.
    fn ty(&mut self, ty: TypeId) -> TypeId {
        if let Some(known) = self.values[ty.0.index()] {
            return TypeId(known);
        }
        let made = match self.source.describe(ty) {
            plain @ (Type::Void | Type::Bool | Type::Int(_) | Type::Float(_)) => self.out.builder.ty(plain),
            Type::Vector(element, lanes) => {
                let element = self.ty(element);
                self.out.vector_type(element, lanes)
            }
            // The value of an image or a sampler is a word that describes it. Its descriptor is known by its class.
            Type::Image(_) | Type::Sampler => self.out.word_type,
            _ => self.out.address_type,
        };
        self.values[ty.0.index()] = Some(made.0);
        made
    }

    /// The same for a value of a class.
    fn typed(&mut self, ty: TypeId, class: Option<Class>) -> TypeId {
        match self.source.describe(ty) {
            Type::Pointer(space, _) => self.out.form_type(self.out.shape.form(space, class)),
            _ => self.ty(ty),
        }
    }

    fn type_of(&mut self, value: Value) -> TypeId {
        match self.class_of(value) {
            None => self.ty(self.source.type_of(value)),
            class => self.typed(self.source.type_of(value), class),
        }
    }

    #[inline]
    fn value(&mut self, value: Value) -> Value {
        self.values[value.index()].unwrap_or_else(|| self.declaration(value))
    }

    fn declaration(&mut self, value: Value) -> Value {
        let ty = self.ty(self.source.type_of(value));
        let constant = match self.source[value].op {
            Op::Undef => self.out.builder.undefined(ty),
            Op::ConstantSampler => {
                self.out.word(SamplerKey::Literal(sampler_mask(self.source, value)).word())
            }
            Op::ConstantComposite => {
                let lanes: Vec<Value> = self.source.inputs(value).map(|lane| self.value(lane)).collect();
                self.out.vector(&lanes)
            }
            Op::Variable | Op::SpecConstantOp => return self.known_address(value, ty),
            _ => self.out.builder.constant(ty, self.source.bits(value).unwrap_or(0)),
        };
        self.values[value.index()] = Some(constant);
        constant
    }

    fn operand(&self, value: Value, index: usize) -> Value {
        self.source.operand(value, index).expect("the opcode has such an operand")
    }

    fn input(&mut self, value: Value, index: usize) -> Value {
        self.value(self.operand(value, index))
    }

    fn inputs(&mut self, value: Value) -> Values {
        self.source.inputs(value).map(|input| self.value(input)).collect()
    }

    fn literal(&self, value: Value, index: usize) -> Option<u32> {
        if let &Operand::Literal(word) = self.source.operands(value).get(index)? { Some(word) } else { None }
    }

    /// A value in the form that a class has for it.
    fn passed(&mut self, value: Value, class: Option<Class>) -> Value {
        let made = self.value(value);
        let Some(space) = class.and_then(|_| self.source.space_of(value)) else { return made };
        self.out.change_form(made, self.form_of(value), self.out.shape.form(space, class))
    }

    fn instruction(&mut self, value: Value, block: usize) {
        self.out.builder.at = self.source[value].at;
        let op = self.source[value].op;
        self.values[value.index()] = match op {
            _ if keeps_type(op) || is_comparison(op) => Some(self.elementwise(value)),
            Op::Load => Some(self.load(value)),
            _ if is_chain(op) => Some(self.access_chain(value)),
            Op::Phi => {
                let variable = self.phi_variable(value);
                Some(self.out.read(variable))
            }
            Op::FunctionCall => Some(self.call(value)),
            Op::ExtInst => self.extended(value),
            Op::SampledImage | Op::SubgroupBlockPrefetchINTEL => None,
            _ if self.source[value].home == Home::Terminator => return self.terminator(value, block),
            _ if matches!(Effect::of(op), Effect::Atomic(_)) => self.atomic(value),
            _ if self.source[value].ty.is_none() => return self.effect(value, block),
            _ => Some(self.computation(value)),
        };
        if self.out.shape.modes.guards_loads {
            self.note_variation(value);
        }
    }

    fn effect(&mut self, value: Value, block: usize) {
        match self.source[value].op {
            Op::Store => self.store(value),
            Op::CopyMemorySized => self.copy(value),
            Op::LoopMerge => self.loop_hint(value, block),
            Op::ControlBarrier | Op::MemoryBarrier => self.barrier(value),
            Op::GroupWaitEvents => self.out.wait_for_copies(),
            Op::ImageWrite => self.write_image(value),
            Op::SubgroupBlockWriteINTEL => self.write_block(value),
            op => self.out.builder.error(lack_of(op)),
        }
    }

    fn computation(&mut self, value: Value) -> Value {
        use Op::*;
        match self.source[value].op {
            Select if self.class_of(value).is_some() => {
                let [yes, no] =
                    [1, 2].map(|index| self.passed(self.operand(value, index), self.class_of(value)));
                let condition = self.input(value, 0);
                self.out.select(condition, yes, no)
            }
            Bitcast if self.source.space_of(value).is_some() => self.cast_pointer(value),
            PtrCastToGeneric
            | GenericCastToPtr
            | GenericCastToPtrExplicit
            | GenericPtrMemSemantics
            | ConvertPtrToU
            | ConvertUToPtr => self.cast_pointer(value),
            CompositeExtract | CompositeInsert | VectorShuffle => self.rearrangement(value),
            ImageSampleExplicitLod | ImageRead => self.read_image(value),
            ImageQueryFormat | ImageQueryOrder | ImageQuerySizeLod | ImageQuerySize | ImageQueryLevels
            | ImageQuerySamples => self.query_image(value),
            GroupAsyncCopy => self.async_copy(value),
            SubgroupBlockReadINTEL => self.read_block(value),
            _ => self.group_function(value).unwrap_or_else(|| self.elementwise(value)),
        }
    }

    /// An instruction whose operands and result are all numbers or vectors.
    fn elementwise(&mut self, value: Value) -> Value {
        if let Some(compared) = self.compare_indices(value) {
            return compared;
        }
        let (op, ty, inputs) = (self.source[value].op, self.type_of(value), self.inputs(value));
        let hints = if self.hints.is_empty() {
            Hints::default()
        } else {
            self.hints.get(&value).copied().unwrap_or_default()
        };
        self.out.operation(op, ty, &inputs, hints)
    }

    fn rearrangement(&mut self, value: Value) -> Value {
        let (source, inputs) = (self.source, self.inputs(value));
        let literal =
            |operand: &Operand| if let &Operand::Literal(word) = operand { Some(word) } else { None };
        let mut lanes = source.operands(value).iter().filter_map(literal);
        match source[value].op {
            Op::VectorShuffle => self.out.shuffle(inputs[0], inputs[1], lanes),
            Op::CompositeInsert => {
                self.out.insert(inputs[1], lanes.next().expect("it names a lane"), inputs[0])
            }
            _ if self.prepared.ir.loaded_builtin(self.operand(value, 0)).is_some() => {
                // Ids and sizes are words, and are often cut back to one.
                let words = self.out.resize(inputs[0], 32);
                let word = self.out.lane(words, lanes.next().expect("it names a lane"));
                self.out.resize(word, self.out.width(inputs[0]))
            }
            _ => self.out.lane(inputs[0], lanes.next().expect("it names a lane")),
        }
    }

    fn extended(&mut self, value: Value) -> Option<Value> {
        let op = self.literal(value, 1).and_then(OpenclStd100Op::from_u32).expect("it names a function");
        if op == OpenclStd100Op::printf {
            return Some(self.printf(value));
        }
        if let Some(pointer) = self.source.inputs(value).find(|&input| self.source.space_of(input).is_some())
        {
            return self.function_with_pointer(value, op, pointer);
        }
        let ty = self.type_of(value);
        let mut inputs: Values = self.source.inputs(value).skip(1).map(|input| self.value(input)).collect();
        if let (OpenclStd100Op::rotate, Some(count)) = (op, self.literal(value, 3)) {
            inputs.push(self.out.builder.constant(ty, count.into()));
        }
        Some(self.out.function(op, ty, &inputs))
    }

    fn call(&mut self, value: Value) -> Value {
        let number = self.prepared.flow.call_number(value);
        let classes = &self.prepared.flow.calls[number as usize].arguments;
        let arguments = self.source.inputs(value).skip(1).zip(classes);
        let arguments: Values = arguments.map(|(argument, &class)| self.passed(argument, class)).collect();
        let result = self.type_of(value);
        let call = self.out.call(Reference::Callee(number), result, &arguments);
        match self.out.shape.calls[number as usize] {
            Convergence::None => {}
            convergence => _ = self.out.convergences.insert(call, convergence),
        }
        call
    }

    fn phi_variable(&mut self, phi: Value) -> Value {
        let ty = self.type_of(phi);
        *self.phi_variables.entry(phi).or_insert_with(|| self.out.temporary(ty))
    }

    /// Only a phi reads its variable, so it does no harm to set it on the way to another block too.
    fn set_phis(&mut self, block: usize) {
        for (phi, input) in std::mem::take(&mut self.phi_inputs[block]) {
            if self.source[input].op != Op::Undef {
                let (variable, value) = (self.phi_variable(phi), self.passed(input, self.class_of(phi)));
                self.out.write(variable, value);
            }
        }
    }

    fn loop_hint(&mut self, hint: Value, block: usize) {
        self.set_phis(block);
        let control = LoopControl::from_bits_truncate(self.literal(hint, 2).unwrap_or(0));
        // The structurizer finds the loop's blocks for itself, and wants only the control.
        let header = self.blocks[block];
        let count = self.literal(hint, 3);
        self.out.builder.control_loop(control, count, header, header);
    }

    fn terminator(&mut self, value: Value, block: usize) {
        self.set_phis(block);
        let targets: Vec<Block> =
            self.source.targets(value).map(|target| self.blocks[target.index()]).collect();
        let input = self.source.operand(value, 0).map(|input| self.passed(input, self.prepared.flow.result));
        let builder = &mut self.out.builder;
        match (self.source[value].op, input) {
            (Op::Branch, _) => builder.branch(targets[0]),
            (Op::BranchConditional, Some(condition)) => builder.branch_if(condition, targets[0], targets[1]),
            (Op::Switch, Some(selector)) => {
                let cases =
                    self.source.operands(value)[2..].split_inclusive(|operand| operand.block().is_some());
                let bits = |case: &[Operand]| {
                    case.iter().rev().fold(0, |bits, operand| match operand {
                        &Operand::Literal(word) => bits << 32 | u64::from(word),
                        _ => bits,
                    })
                };
                let cases: Vec<_> = cases.map(bits).zip(targets[1..].iter().copied()).collect();
                builder.switch(selector, &cases, targets[0]);
            }
            (Op::Unreachable, _) => builder.unreachable(),
            (_, result) => builder.return_from_function(result),
        }
    }
}

/// Why an instruction that nothing here knows is an error.
fn lack_of(op: Op) -> &'static str {
    match format!("{op:?}") {
        name if name.contains("Pipe") || name.contains("Reserve") => NO_PIPES,
        name if name.contains("ImageBlock") => "Vulkan has no block reads and writes of images",
        _ => NO_ENQUEUE,
    }
}

pub(crate) const NO_PIPES: &str = "Vulkan has no pipes";
pub(crate) const NO_ENQUEUE: &str = "Vulkan cannot enqueue work from a kernel";
