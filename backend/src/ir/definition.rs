//! The IR of one definition. As in SPIR-V, types and constants are instructions too.

mod print;
mod types;
mod verify;

use std::ops::{Index, Range};

use smallvec::SmallVec;
use spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, FunctionControl, Op, SourceLanguage, StorageClass,
};
pub use types::{Image, Type, TypeId};

use crate::{DeviceFeature, SpirvVersion};

/// SPIR-V's universal limits (section 2.17).
pub mod limits {
    pub const INSTRUCTION_WORDS: usize = 65_535;
    /// What is left of an instruction after its opcode, its type and its result.
    pub const CONSTITUENTS: usize = INSTRUCTION_WORDS - 3;
    pub const STRUCT_MEMBERS: usize = 16_383;
    pub const STRUCT_DEPTH: u32 = 255;
    pub const SWITCH_CASES: usize = 16_383;
    pub const PARAMETERS: usize = 255;
    pub const STRING_BYTES: usize = 65_535;
    pub const GLOBAL_VARIABLES: usize = 65_535;
    pub const LOCAL_VARIABLES: usize = 524_287;
    pub const ID_BOUND: u32 = 4_194_303;
}

/// An instruction, and so its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(crate) u32);

/// A basic block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(crate) u32);

/// The index of a source token within its definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Value(Value),
    Literal(u32),
    Block(Block),
}

impl Value {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Block {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Operand {
    pub(crate) fn value(self) -> Option<Value> {
        if let Operand::Value(value) = self { Some(value) } else { None }
    }

    pub(crate) fn block(self) -> Option<Block> {
        if let Operand::Block(block) = self { Some(block) } else { None }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Operand::Value(value)
    }
}

impl From<TypeId> for Operand {
    fn from(ty: TypeId) -> Self {
        Operand::Value(ty.0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    pub ty: Option<TypeId>,
    pub home: Home,
    pub operands: Range<u32>,
    pub at: Position,
}

/// Where in a module an instruction stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// A type or a constant, which equal ones merge with.
    Shared,
    /// At module scope, and known by its entry in [`Definition::identities`].
    Identified(u32),
    /// A variable at module scope that belongs to this definition.
    Static,
    Parameter,
    /// A variable in private memory, which stands at the top of the first block.
    Local,
    Phi,
    Code,
    Terminator,
}

impl Home {
    pub fn is_module(self) -> bool {
        matches!(self, Home::Shared | Home::Identified(_) | Home::Static)
    }
}

/// What makes something at module scope the same thing in every definition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Struct {
        name: Box<str>,
        packed: bool,
    },
    /// A struct that is only pointed to. It is opaque unless another definition has its members.
    IncompleteStruct(Box<str>),
    Symbol(Box<str>, Usage),
    Builtin(BuiltIn),
    /// `OpenCL.std`.
    InstructionSet,
}

/// How a definition refers to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    Call,
    /// The function is a kernel that is enqueued or asked about.
    Enqueue,
    /// Code uses the variable, through a pointer of the type that it states.
    Access(Declared),
    /// An initializer holds the variable's address, which it casts itself.
    Address(Declared),
}

/// What a definition takes another's variable to be, besides its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Declared {
    pub class: StorageClass,
    pub alignment: u32,
}

impl Usage {
    /// `None` for a function.
    pub fn storage_class(self) -> Option<StorageClass> {
        self.variable().map(|variable| variable.class)
    }

    pub fn variable(self) -> Option<Declared> {
        match self {
            Usage::Call | Usage::Enqueue => None,
            Usage::Access(variable) | Usage::Address(variable) => Some(variable),
        }
    }
}

/// Every instruction that was built, live or not, with the operands of all in one pool.
#[derive(Debug)]
pub(crate) struct Instructions {
    list: Vec<Instruction>,
    pool: Vec<Operand>,
}

impl Instructions {
    pub fn with_capacity(count: usize) -> Self {
        Self { list: Vec::with_capacity(count), pool: Vec::with_capacity(2 * count) }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn add(
        &mut self,
        op: Op,
        ty: Option<TypeId>,
        home: Home,
        operands: &[Operand],
        at: Position,
    ) -> Value {
        let operands = self.pooled(operands);
        self.list.push(Instruction { op, ty, home, operands, at });
        Value(self.list.len() as u32 - 1)
    }

    fn pooled(&mut self, operands: &[Operand]) -> Range<u32> {
        let start = self.pool.len() as u32;
        self.pool.extend_from_slice(operands);
        start..self.pool.len() as u32
    }

    pub fn operands(&self, value: Value) -> &[Operand] {
        let range = &self[value].operands;
        &self.pool[range.start as usize..range.end as usize]
    }

    pub fn operands_mut(&mut self, value: Value) -> &mut [Operand] {
        let range = self[value].operands.clone();
        &mut self.pool[range.start as usize..range.end as usize]
    }

    pub fn set_operands(&mut self, value: Value, operands: &[Operand]) {
        self.list[value.index()].operands = self.pooled(operands);
    }

    pub fn targets(&self, value: Value) -> impl DoubleEndedIterator<Item = Block> {
        self.operands(value).iter().filter_map(|operand| operand.block())
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self[value].ty.expect("the instruction has a result")
    }

    /// The zero-extended bits of a scalar constant.
    pub fn bits(&self, value: Value) -> Option<u64> {
        match (self[value].op, self.operands(value)) {
            (Op::ConstantFalse, _) => Some(0),
            (Op::ConstantTrue, _) => Some(1),
            (Op::Constant, &[Operand::Literal(low)]) => Some(low.into()),
            (Op::Constant, &[Operand::Literal(low), Operand::Literal(high)]) => {
                Some(u64::from(high) << 32 | u64::from(low))
            }
            _ => None,
        }
    }
}

impl Index<Value> for Instructions {
    type Output = Instruction;

    #[inline]
    fn index(&self, value: Value) -> &Instruction {
        &self.list[value.index()]
    }
}

/// Something that a module must declare, or that its device must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Requirement {
    Capability(Capability),
    Extension(&'static str),
    /// An extension that is part of SPIR-V from this version on.
    ExtensionBefore(&'static str, SpirvVersion),
    Version(SpirvVersion),
    Feature(DeviceFeature),
}

/// The language that a definition was written in, as `OpSource` has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source {
    pub language: SourceLanguage,
    pub version: u32,
}

/// What makes a function an entry point.
#[derive(Clone, Debug, Default, Hash)]
pub struct Kernel {
    pub modes: Vec<(ExecutionMode, SmallVec<[u32; 3]>)>,
    /// Descriptions that drivers read from `OpString`s.
    pub strings: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Annotation {
    pub target: Value,
    pub decoration: Decoration,
    pub literal: Option<u32>,
}

/// A function, or a variable with its initializer, and the statics that belong to it. It prints as text.
#[derive(Debug)]
pub struct Definition {
    pub(crate) name: Box<str>,
    pub(crate) at: Position,
    pub(crate) source: Source,
    pub(crate) instructions: Instructions,
    pub(crate) identities: Vec<Identity>,
    /// The live instructions at module scope, each after those that it uses.
    pub(crate) declarations: Vec<Value>,
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) names: Vec<(Value, Box<str>)>,
    pub(crate) requirements: Vec<(Requirement, Position)>,
    /// What SPIR-V cannot express. It is an error in any module that reaches the definition.
    pub(crate) errors: Vec<(Position, String)>,
    pub(crate) is_abandoned: bool,
    pub(crate) content: Content,
    /// The functions that are written inside it, such as blocks. They are known only to it and to each other.
    pub(crate) nested: Vec<Definition>,
}

/// Which of a function's products and sums a driver may fuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContractionRule {
    Never,
    /// Those that are written as `mad`.
    WithinExpressions,
    Anywhere,
}

#[derive(Debug)]
pub(crate) enum Content {
    Function(Function),
    Variable(Value),
    /// Nothing but its declarations.
    Types,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub ty: TypeId,
    pub result: TypeId,
    pub control: FunctionControl,
    pub kernel: Option<Kernel>,
    pub contraction: ContractionRule,
    pub parameters: Vec<Value>,
    pub locals: Vec<Value>,
    /// The live instructions, block after block. A block comes after those that dominate it.
    pub code: Vec<Value>,
    /// Where each block ends in `code`.
    pub block_ends: Vec<u32>,
}

impl Function {
    pub fn blocks(&self) -> impl Iterator<Item = &[Value]> {
        let starts = std::iter::once(&0).chain(&self.block_ends);
        starts.zip(&self.block_ends).map(|(&start, &end)| &self.code[start as usize..end as usize])
    }

    /// The parameters, the locals and the code.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.parameters.iter().chain(&self.locals).chain(&self.code).copied()
    }
}

impl Definition {
    /// Whether its builder ran out of steps. Such a definition is an error in any module.
    pub fn is_abandoned(&self) -> bool {
        self.is_abandoned
    }

    pub fn nest(&mut self, function: Definition) {
        self.nested.push(function);
    }

    pub(crate) fn function(&self) -> Option<&Function> {
        if let Content::Function(function) = &self.content { Some(function) } else { None }
    }

    pub(crate) fn identity(&self, value: Value) -> Option<&Identity> {
        match self.instructions[value].home {
            Home::Identified(index) => Some(&self.identities[index as usize]),
            _ => None,
        }
    }
}
