//! Writes one function of a shader. These are the operations that both [`legalize`](super::legalize) and entry points
//! build with: arithmetic, vectors of any length, control flow and memory.

mod control;
mod memory;
mod pieces;
mod pointers;
mod vectors;

pub(super) use memory::chunks;
pub(super) use pointers::{InRegion, Place, Pointer};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use spirv::{BuiltIn, Decoration, FunctionControl, GlslStd450Op, Op, StorageClass};

use super::LIBRARY_PREFIX;
use super::features::Need;
use super::reference::{Launch, Reference};
use super::shape::{Convergence, Shape};
use crate::build::Builder;
use crate::ir::{
    AddressSpace, ContractionRule, Definition, Identity, Operand, Position, Target, Type, TypeId, Value,
    is_convergent,
};

pub(super) type Values = SmallVec<[Value; 4]>;
pub(super) type Operands = SmallVec<[Operand; 8]>;

pub(super) fn operands(values: &[Value]) -> Operands {
    values.iter().map(|&value| value.into()).collect()
}

pub(super) struct Shader<'a> {
    pub builder: Builder,
    pub shape: &'a Shape,
    /// Whether the driver may regroup the arithmetic on floats that is built from here on.
    pub may_contract: bool,
    pub convergences: FxHashMap<Value, Convergence>,
    pub word_type: TypeId,
    pub address_type: TypeId,
    references: Vec<Reference>,
    referred: FxHashMap<(Reference, Option<TypeId>), Value>,
    capabilities: Vec<(Need, Position)>,
}

/// A function whose instructions a shader can have, and whose control flow is yet to be structured.
pub(crate) struct Legalized {
    pub definition: Definition,
    /// What each [`Identity::External`] stands for.
    pub references: Vec<Reference>,
    /// Those that its types do not show.
    pub capabilities: Vec<(Need, Position)>,
    /// What opcodes do not show: that of calls, and which functions of a sub-group the source had for all of it.
    pub convergences: FxHashMap<Value, Convergence>,
}

impl<'a> Shader<'a> {
    pub fn new(source: &Definition, shape: &'a Shape) -> Self {
        let mut builder = Builder::new(source.name.clone(), source.at, source.source, Target::Spirv64);
        builder.reserve(source.instructions.len(), 2 * source.instructions.len(), 0);
        let [word_type, address_type] = [32, 64].map(|bits| builder.ty(Type::Int(bits)));
        let (references, referred, capabilities, convergences) = Default::default();
        Self {
            builder,
            shape,
            may_contract: false,
            convergences,
            word_type,
            address_type,
            references,
            referred,
            capabilities,
        }
    }

    pub fn finish(self, result: TypeId, control: FunctionControl) -> Legalized {
        let definition = self.builder.finish_function(result, control, None, ContractionRule::Never);
        crate::analysis::verify_after("legalize", &definition);
        Legalized {
            definition,
            references: self.references,
            capabilities: self.capabilities,
            convergences: self.convergences,
        }
    }

    /// Says that the code from an instruction on stands for a function that all of a group must come to.
    pub fn note_waiting_since(&mut self, first: u32) {
        let instructions = &self.builder.instructions;
        let code = (first..instructions.len() as u32).map(Value);
        let convergent = code.filter(|&value| is_convergent(instructions[value].op));
        self.convergences.extend(convergent.map(|value| (value, Convergence::Whole)));
    }

    pub fn require(&mut self, need: impl Into<Need>) {
        let need = need.into();
        if self.capabilities.iter().all(|&(known, _)| known != need) {
            self.capabilities.push((need, self.builder.at));
        }
    }

    /// Reports something that Vulkan cannot express, and gives a value to go on with.
    pub fn refuse(&mut self, message: &str, ty: TypeId) -> Value {
        self.builder.error(message);
        self.builder.undefined(ty)
    }

    /// `op` says what kind of thing the linker will supply. A block has its member in place of a type.
    pub fn refer(&mut self, reference: Reference, op: Op, ty: Option<TypeId>) -> Value {
        *self.referred.entry((reference, ty)).or_insert_with_key(|(reference, _)| {
            let identity = Identity::External(self.references.len() as u32);
            self.references.push(reference.clone());
            match ty {
                Some(member) if op == Op::TypeStruct => {
                    self.builder.identify(identity, op, None, &[member.into()])
                }
                _ => self.builder.identify(identity, op, ty, &[]),
            }
        })
    }

    /// A constant whose value the linker or the host supplies.
    pub fn late_constant(&mut self, reference: Reference, ty: TypeId) -> Value {
        self.refer(reference, Op::SpecConstant, Some(ty))
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: TypeId) -> TypeId {
        self.builder.ty(Type::Pointer(AddressSpace::Storage(class), pointee))
    }

    pub fn variable(&mut self, reference: Reference, class: StorageClass, ty: TypeId) -> Value {
        let pointer = self.pointer_type(class, ty);
        self.refer(reference, Op::Variable, Some(pointer))
    }

    /// A pointer to an element or a member of an array or a block that the linker declares.
    pub fn element(&mut self, reference: Reference, class: StorageClass, ty: TypeId, index: Value) -> Value {
        // Only the linker knows the whole type, so the variable stands here with its element's.
        let whole = self.variable(reference, class, ty);
        self.builder.instruction(Op::AccessChain, self.type_of(whole), &operands(&[whole, index]))
    }

    /// Through one of a shader's own pointers, as is the next.
    pub fn read(&mut self, pointer: Value) -> Value {
        self.builder.instruction(Op::Load, self.builder.pointee(pointer).1, &[pointer.into()])
    }

    pub fn write(&mut self, pointer: Value, value: Value) {
        self.builder.effect(Op::Store, &[pointer.into(), value.into()]);
    }

    pub fn builtin(&mut self, builtin: BuiltIn, lanes: u32) -> Value {
        let ty = self.builder.vector_type(self.word_type, lanes);
        let variable = self.variable(Reference::Builtin(builtin), StorageClass::Input, ty);
        self.read(variable)
    }

    pub fn launch_variable(&mut self, launch: Launch) -> Value {
        let ty =
            if launch.words() == 2 { self.address_type } else { self.builder.vector_type(self.word_type, 3) };
        self.variable(Reference::Launch(launch), StorageClass::Private, ty)
    }

    pub fn launch(&mut self, launch: impl Into<Launch>) -> Value {
        let variable = self.launch_variable(launch.into());
        self.read(variable)
    }

    pub fn call(&mut self, callee: Reference, result: TypeId, arguments: &[Value]) -> Value {
        let types: Operands = [result]
            .into_iter()
            .chain(arguments.iter().map(|&value| self.type_of(value)))
            .map(Operand::from)
            .collect();
        let ty = TypeId(self.builder.share(Op::TypeFunction, None, &types));
        let mut all = operands(arguments);
        all.insert(0, self.refer(callee, Op::Function, Some(ty)).into());
        self.builder.instruction(Op::FunctionCall, result, &all)
    }

    pub fn call_library(&mut self, name: std::fmt::Arguments, result: TypeId, arguments: &[Value]) -> Value {
        self.call(Reference::Library(format!("{LIBRARY_PREFIX}{name}").into()), result, arguments)
    }

    /// An instruction of `GLSL.std.450` whose result has its first argument's type.
    pub fn glsl(&mut self, op: GlslStd450Op, arguments: &[Value]) -> Value {
        let set = self.refer(Reference::InstructionSet, Op::ExtInstImport, None);
        let mut all: Operands = smallvec![set.into(), Operand::Literal(op as u32)];
        all.extend(arguments.iter().map(|&value| value.into()));
        self.builder.instruction(Op::ExtInst, self.type_of(arguments[0]), &all)
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.builder.type_of(value)
    }

    pub fn int_type(&mut self, bits: u32) -> TypeId {
        self.builder.ty(Type::Int(bits))
    }

    pub fn word(&mut self, word: u32) -> Value {
        self.builder.constant(self.word_type, word.into())
    }

    /// A constant of the type that a value has.
    pub fn like(&mut self, model: Value, bits: u64) -> Value {
        self.builder.constant(self.type_of(model), bits)
    }

    /// The same for a `float` or a `double`.
    pub fn float_like(&mut self, model: Value, number: f64) -> Value {
        let bits = if self.width(model) == 64 { number.to_bits() } else { (number as f32).to_bits().into() };
        self.like(model, bits)
    }

    pub fn unary(&mut self, op: Op, operand: Value) -> Value {
        self.builder.op(op, self.type_of(operand), &[operand])
    }

    /// An operation whose result has its first operand's type.
    pub fn binary(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.compute(op, self.type_of(left), &[left, right])
    }

    /// Unless it is told otherwise, a driver may regroup what rounds, or leave the rounding out.
    pub fn compute(&mut self, op: Op, ty: TypeId, inputs: &[Value]) -> Value {
        use Op::*;
        if matches!(op, FAdd | FSub | FMul | FDiv | FConvert | ConvertSToF | ConvertUToF)
            && !self.may_contract
        {
            return self.builder.op_with_hint(op, ty, inputs, (Decoration::NoContraction, None));
        }
        self.builder.op(op, ty, inputs)
    }

    pub fn with(&mut self, op: Op, left: Value, bits: u64) -> Value {
        let right = self.like(left, bits);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, op: Op, left: Value, right: Value) -> Value {
        let bools = self.builder.bools_like(self.type_of(left));
        self.builder.op(op, bools, &[left, right])
    }

    pub fn compare_with(&mut self, op: Op, left: Value, bits: u64) -> Value {
        let right = self.like(left, bits);
        self.compare(op, left, right)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.builder.op(Op::Select, self.type_of(yes), &[condition, yes, no])
    }

    /// The bits of a number, or of a vector's lanes.
    pub fn width(&self, value: Value) -> u32 {
        self.lane_bits(self.type_of(value))
    }

    pub fn lane_bits(&self, ty: TypeId) -> u32 {
        8 * self.builder.instructions.layout(self.lanes_of(ty).0).size as u32
    }

    pub fn is_float(&self, ty: TypeId) -> bool {
        matches!(self.builder.describe(self.lanes_of(ty).0), Type::Float(_))
    }

    /// Converts each lane.
    pub fn convert(&mut self, op: Op, value: Value, element: Type) -> Value {
        let element = self.builder.ty(element);
        let ty = self.builder.vector_type(element, self.builder.shape(self.type_of(value)).1);
        self.compute(op, ty, &[value])
    }

    /// Cuts an integer, or extends it by zeros.
    pub fn resize(&mut self, value: Value, bits: u32) -> Value {
        if let Some(original) = self.before_extension(value, bits) {
            return original;
        }
        // `i += get_local_size(0)` needs no sum of 64 bits.
        let instructions = &self.builder.instructions;
        let op = instructions[value].op;
        if matches!(op, Op::IAdd | Op::ISub | Op::IMul)
            && let [Some(left), Some(right)] =
                [0, 1].map(|side| self.before_extension(instructions.operand(value, side)?, bits))
        {
            return self.binary(op, left, right);
        }
        self.convert(Op::UConvert, value, Type::Int(bits))
    }

    /// The integer of so many bits that a wider one was made from.
    fn before_extension(&self, value: Value, bits: u32) -> Option<Value> {
        let instructions = &self.builder.instructions;
        if !matches!(instructions[value].op, Op::UConvert | Op::SConvert) || bits >= self.width(value) {
            return None;
        }
        instructions.operand(value, 0).filter(|&original| self.width(original) == bits)
    }

    pub fn extend(&mut self, value: Value, bits: u32, is_signed: bool) -> Value {
        self.convert(if is_signed { Op::SConvert } else { Op::UConvert }, value, Type::Int(bits))
    }

    pub fn bits_of(&mut self, value: Value) -> Value {
        self.convert(Op::Bitcast, value, Type::Int(self.width(value)))
    }

    /// Between types of one size, neither of which has over four lanes.
    pub fn bitcast(&mut self, value: Value, ty: TypeId) -> Value {
        let instructions = &self.builder.instructions;
        let original = instructions.operand(value, 0).filter(|_| instructions[value].op == Op::Bitcast);
        self.builder.op(Op::Bitcast, ty, &[original.unwrap_or(value)])
    }
}
