//! Builds a definition in SSA form, folding constants and skipping unreachable code on the way. Lowering and passes
//! both write through it, so neither has to tidy up after itself.

mod declare;
mod edit;
mod finish;
mod flow;
mod fold;
mod phis;
mod retype;
mod ssa;

pub(crate) use edit::Editor;
use hashbrown::HashTable;
use smallvec::{SmallVec, smallvec};
use smol_str::SmolStr;
use spirv::{Decoration, Op, OpenclStd100Op};
pub use ssa::Variable;

use crate::ir::{
    AddressSpace, Annotation, Block, Home, Identity, Instructions, Operand, Position, Source, Target, Type,
    TypeId, Usage, Value, alignment_word,
};
use crate::spirv::{SpirvVersion, limits};

type Operands = SmallVec<[Operand; 8]>;

/// Where no block is open, code is unreachable: instructions are dropped, and their results are undefined.
pub struct Builder {
    /// The source position of the instructions to come.
    pub at: Position,
    /// The source may jump to labels, so the function's loops need not be any that it wrote.
    pub has_goto: bool,
    name: SmolStr,
    defined_at: Position,
    source: Source,
    pub(crate) instructions: Instructions,
    /// The types and constants, by their parts.
    shared: HashTable<Value>,
    pub(crate) identities: Vec<Identity>,
    /// What has an identity, by that and its type.
    identified: HashTable<Value>,
    annotations: Vec<Annotation>,
    names: Vec<(Value, SmolStr)>,
    least_version: Option<(SpirvVersion, Position)>,
    errors: Vec<(Position, String)>,
    parameters: Vec<Value>,
    blocks: Vec<flow::BlockData>,
    current: Option<Block>,
    entered_count: u32,
    variables: ssa::Variables,
}

/// What is known of a load, a store or a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryAccess {
    pub alignment: u64,
    pub volatile: bool,
}

impl MemoryAccess {
    pub fn aligned(alignment: u64) -> Self {
        Self { alignment, volatile: false }
    }

    pub(crate) fn operands(self) -> [Operand; 2] {
        let mut mask = spirv::MemoryAccess::ALIGNED;
        mask.set(spirv::MemoryAccess::VOLATILE, self.volatile);
        [Operand::Literal(mask.bits()), Operand::Literal(alignment_word(self.alignment))]
    }
}

fn as_operands(values: &[Value]) -> Operands {
    values.iter().map(|&value| value.into()).collect()
}

impl Builder {
    /// Starts the definition that others know as `name`, with its first block open.
    pub fn new(name: impl Into<SmolStr>, at: Position, source: Source, target: Target) -> Self {
        let mut builder = Builder::adding_to(Instructions::new(target), name.into(), at, source);
        let entry = builder.block();
        builder.enter(entry);
        builder.seal(entry);
        builder
    }

    fn adding_to(instructions: Instructions, name: SmolStr, at: Position, source: Source) -> Self {
        Builder {
            at,
            has_goto: false,
            name,
            defined_at: at,
            source,
            instructions,
            shared: HashTable::with_capacity(112),
            identities: Vec::new(),
            identified: HashTable::with_capacity(28),
            annotations: Vec::new(),
            names: Vec::new(),
            least_version: None,
            errors: Vec::new(),
            parameters: Vec::new(),
            blocks: Vec::new(),
            current: None,
            entered_count: 0,
            variables: ssa::Variables::default(),
        }
    }

    /// Makes room for about so many instructions, operands of them all, and variables.
    pub fn reserve(&mut self, instructions: usize, operands: usize, variables: usize) {
        self.instructions.reserve(instructions, operands);
        self.blocks.reserve(instructions / 16);
        self.variables.reserve(variables);
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.instructions.type_of(value)
    }

    #[inline]
    pub fn describe(&self, ty: TypeId) -> Type {
        self.instructions.describe(ty)
    }

    /// A vector's element and length, or any other type and 1.
    #[inline]
    pub fn shape(&self, ty: TypeId) -> (TypeId, u32) {
        self.instructions.shape(ty)
    }

    /// The zero-extended bits of a scalar constant.
    #[inline]
    pub fn bits(&self, value: Value) -> Option<u64> {
        self.instructions.bits(value)
    }

    #[inline(always)]
    fn add(&mut self, op: Op, ty: Option<TypeId>, home: Home, operands: &[Operand]) -> Value {
        self.instructions.add(op, ty, home, operands, self.at)
    }

    /// Any instruction that has a result, exactly as given.
    #[inline(always)]
    pub fn instruction(&mut self, op: Op, ty: TypeId, operands: &[Operand]) -> Value {
        if self.is_reachable() { self.add(op, Some(ty), Home::Code, operands) } else { self.undefined(ty) }
    }

    /// Any instruction that has no result.
    #[inline(always)]
    pub fn effect(&mut self, op: Op, operands: &[Operand]) {
        if self.is_reachable() {
            self.add(op, None, Home::Code, operands);
        }
    }

    /// An instruction on values, or what it folds to. The result must not be decorated.
    #[inline]
    pub fn op(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        self.fold(op, ty, operands).unwrap_or_else(|| self.unfolded(op, ty, operands))
    }

    fn unfolded(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        match *operands {
            [only] => self.instruction(op, ty, &[only.into()]),
            [left, right] => self.instruction(op, ty, &[left.into(), right.into()]),
            _ => self.instruction(op, ty, &as_operands(operands)),
        }
    }

    /// As [`Self::op`], with a decoration that only allows optimisations and is lost in folding.
    pub fn op_with_hint(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: &[Value],
        hint: (Decoration, Option<u32>),
    ) -> Value {
        self.fold(op, ty, operands).unwrap_or_else(|| {
            let result = self.unfolded(op, ty, operands);
            self.decorate(result, hint.0, hint.1);
            result
        })
    }

    /// An instruction of `OpenCL.std`.
    pub fn extended(&mut self, op: OpenclStd100Op, ty: TypeId, arguments: &[Operand]) -> Value {
        let set = self.identify(Identity::InstructionSet, Op::ExtInstImport, None, &[]);
        let mut operands: Operands = smallvec![set.into(), Operand::Literal(op as u32)];
        operands.extend_from_slice(arguments);
        self.instruction(Op::ExtInst, ty, &operands)
    }

    /// `OpenCL.std`'s `rotate`, or what it folds to. A scalar count that is known becomes a literal, above zero and
    /// below the width.
    pub fn rotate(&mut self, value: Value, count: Value) -> Value {
        let ty = self.type_of(value);
        let width = 8 * self.instructions.layout(ty).size;
        let count = match (self.bits(value), self.bits(count).map(|count| count % width)) {
            (_, None) => count.into(),
            (_, Some(0)) => return value,
            (Some(bits), Some(count)) => return self.constant(ty, bits << count | bits >> (width - count)),
            (None, Some(count)) => Operand::Literal(count as u32),
        };
        self.extended(OpenclStd100Op::rotate, ty, &[value.into(), count])
    }

    /// Decorates a parameter, a variable, or the result of [`Self::instruction`] or [`Self::extended`].
    pub fn decorate(&mut self, target: Value, decoration: Decoration, literal: Option<u32>) {
        if self.instructions[target].op != Op::Undef {
            debug_assert!(self.instructions[target].home != Home::Shared, "constants are not decorated");
            self.annotations.push(Annotation { target, decoration, literal });
        }
    }

    pub fn align(&mut self, pointer: Value, alignment: u64) {
        self.decorate(pointer, Decoration::Alignment, Some(alignment_word(alignment)));
    }

    /// Gives a parameter or a variable an `OpName`.
    pub fn name(&mut self, target: Value, name: impl Into<SmolStr>) {
        self.names.push((target, name.into()));
    }

    /// Names a value that the function computes. A constant is shared, so it is left as it is.
    pub fn name_result(&mut self, value: Value, name: impl Into<SmolStr>) {
        if self.instructions[value].home == Home::Code {
            self.name(value, name);
        }
    }

    /// Asks for a version of SPIR-V that the instructions do not show. What they do show, the target works out.
    pub fn require_version(&mut self, version: SpirvVersion) {
        if self.is_reachable() && self.least_version.is_none_or(|(least, _)| least < version) {
            self.least_version = Some((version, self.at));
        }
    }

    /// Reports, in any module that reaches this definition, something that SPIR-V cannot express.
    pub fn error(&mut self, message: impl Into<String>) {
        self.errors.push((self.at, message.into()));
    }

    /// Adds the function's next parameter.
    pub fn parameter(&mut self, ty: TypeId) -> Value {
        let parameter = self.add(Op::FunctionParameter, Some(ty), Home::Parameter, &[]);
        self.parameters.push(parameter);
        parameter
    }

    /// A pointer to new private memory, which lasts for the whole call.
    pub fn local(&mut self, ty: TypeId, alignment: u64) -> Value {
        let pointer = self.ty(Type::Pointer(AddressSpace::Private, ty));
        let variable =
            self.add(Op::Variable, Some(pointer), Home::Local, &[Operand::Space(AddressSpace::Private)]);
        self.align(variable, alignment);
        variable
    }

    /// The address space and the pointee of a pointer.
    #[inline]
    pub fn pointee(&self, pointer: Value) -> (AddressSpace, TypeId) {
        self.instructions.pointee(pointer)
    }

    /// Whether a pointer is null or an offset from null, as in the usual `offsetof`. It lies within no object.
    #[inline]
    pub fn is_made_from_null(&self, pointer: Value) -> bool {
        let is_null = |pointer: Value| {
            matches!(self.instructions[pointer].op, Op::ConstantNull | Op::AccessChain | Op::PtrAccessChain)
        };
        match (self.instructions[pointer].op, self.instructions.operands(pointer)) {
            (Op::Bitcast, &[Operand::Value(original)]) => is_null(original),
            _ => is_null(pointer),
        }
    }

    pub fn load(&mut self, pointer: Value, access: MemoryAccess) -> Value {
        let [mask, alignment] = access.operands();
        self.instruction(Op::Load, self.pointee(pointer).1, &[pointer.into(), mask, alignment])
    }

    pub fn store(&mut self, pointer: Value, value: Value, access: MemoryAccess) {
        let [mask, alignment] = access.operands();
        self.effect(Op::Store, &[pointer.into(), value.into(), mask, alignment]);
    }

    /// Copies `size` bytes. The access describes both sides.
    pub fn copy(&mut self, target: Value, source: Value, size: Value, access: MemoryAccess) {
        let [mask, alignment] = access.operands();
        self.effect(Op::CopyMemorySized, &[target.into(), source.into(), size.into(), mask, alignment]);
    }

    /// The same address, as a pointer to another type.
    #[inline]
    pub fn cast_pointee(&mut self, pointer: Value, pointee: TypeId) -> Value {
        let (space, old) = self.pointee(pointer);
        if old == pointee {
            return pointer;
        }
        let ty = self.ty(Type::Pointer(space, pointee));
        self.op(Op::Bitcast, ty, &[pointer])
    }

    /// Calls the function that is defined as `name`.
    pub fn call(&mut self, name: impl Into<SmolStr>, result: TypeId, arguments: &[Value]) -> Value {
        let ty = self.function_type(result, arguments);
        let callee = self.symbol(name.into(), Usage::Call, ty);
        let mut operands = Operands::new();
        operands.push(callee.into());
        arguments.iter().for_each(|&argument| operands.push(argument.into()));
        self.instruction(Op::FunctionCall, result, &operands)
    }

    fn function_type(&mut self, result: TypeId, parameters: &[Value]) -> TypeId {
        if parameters.len() > limits::PARAMETERS {
            self.error(format!("a kernel can have at most {} parameters in SPIR-V", limits::PARAMETERS));
        }
        let mut operands = Operands::new();
        operands.push(result.into());
        parameters.iter().for_each(|&value| operands.push(self.type_of(value).into()));
        self.share_type(Op::TypeFunction, &operands)
    }

    /// One lane of a vector.
    pub fn extract(&mut self, vector: Value, lane: u32) -> Value {
        let (element, _) = self.shape(self.type_of(vector));
        self.fold_extract(vector, lane).unwrap_or_else(|| {
            self.instruction(Op::CompositeExtract, element, &[vector.into(), Operand::Literal(lane)])
        })
    }

    /// A vector with one lane replaced.
    pub fn insert(&mut self, vector: Value, lane: u32, value: Value) -> Value {
        let operands = [value.into(), vector.into(), Operand::Literal(lane)];
        self.instruction(Op::CompositeInsert, self.type_of(vector), &operands)
    }

    /// Two or more lanes, numbered through `first` and then `second`. `None` is an undefined lane.
    pub fn shuffle(
        &mut self,
        first: Value,
        second: Value,
        lanes: impl IntoIterator<Item = Option<u32>>,
    ) -> Value {
        let mut operands = as_operands(&[first, second]);
        operands.extend(lanes.into_iter().map(|lane| Operand::Literal(lane.unwrap_or(u32::MAX))));
        let (element, _) = self.shape(self.type_of(first));
        let ty = self.ty(Type::Vector(element, operands.len() as u32 - 2));
        self.instruction(Op::VectorShuffle, ty, &operands)
    }

    /// A 3-vector with an undefined fourth lane.
    pub fn pad(&mut self, vector: Value) -> Value {
        self.shuffle(vector, vector, [Some(0), Some(1), Some(2), None])
    }

    /// The first three lanes of a 4-vector.
    pub fn unpad(&mut self, vector: Value) -> Value {
        self.fold_unpad(vector).unwrap_or_else(|| self.shuffle(vector, vector, [0, 1, 2].map(Some)))
    }

    /// A vector of these lanes. They are inserted one by one, since older drivers take only constants in
    /// `OpCompositeConstruct`.
    pub fn vector(&mut self, lanes: &[Value]) -> Value {
        let ty = self.ty(Type::Vector(self.type_of(lanes[0]), lanes.len() as u32));
        if lanes.iter().all(|&lane| self.bits(lane).is_some()) {
            return self.composite(ty, lanes);
        }
        let empty = self.undefined(ty);
        lanes.iter().zip(0..).fold(empty, |vector, (&value, lane)| self.insert(vector, lane, value))
    }

    /// A vector with `scalar` in every lane, or for one lane the scalar itself.
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        if lanes == 1 {
            return scalar;
        }
        if self.bits(scalar).is_some() {
            return self.vector(&[scalar; 16][..lanes as usize]);
        }
        let ty = self.ty(Type::Vector(self.type_of(scalar), lanes));
        let empty = self.undefined(ty);
        let first = self.insert(empty, 0, scalar);
        self.shuffle(first, empty, (0..lanes).map(|_| Some(0)))
    }
}
