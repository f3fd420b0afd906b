//! A function or a variable in the IR. It names all that it shares with others, so it holds in any unit.

use smol_str::SmolStr;
use spirv::{BuiltIn, Decoration, FunctionControl, Op, SourceLanguage};

use super::{AddressSpace, Home, Instructions, Position, SharedStruct, TypeId, Value};
use crate::spirv::SpirvVersion;

/// What makes something at module scope the same thing in every definition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Struct {
        name: SmolStr,
        /// Set by a target whose structs have no offsets, where the members lie closer than it would put them.
        packed: bool,
    },
    /// A struct whose members are declared elsewhere. Its operands are only the types of number and pointer that it holds,
    /// which a device must have.
    SharedStruct(SharedStruct),
    /// A struct that is pointed to by its name alone. It is opaque unless some definition has its members.
    IncompleteStruct(SmolStr),
    Symbol(SmolStr, Usage),
    Builtin(BuiltIn),
    /// `OpenCL.std`.
    InstructionSet,
    /// What a target's linker supplies, by its number in that target's list.
    External(u32),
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
    pub space: AddressSpace,
    pub alignment: u32,
}

impl Usage {
    /// `None` for a function.
    pub fn space(self) -> Option<AddressSpace> {
        self.variable().map(|variable| variable.space)
    }

    pub fn variable(self) -> Option<Declared> {
        match self {
            Usage::Call | Usage::Enqueue => None,
            Usage::Access(variable) | Usage::Address(variable) => Some(variable),
        }
    }
}

/// The language that a definition was written in, as `OpSource` has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source {
    pub language: SourceLanguage,
    pub version: u32,
}

/// What a host or a driver learns of a kernel besides its code.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub work_group_size: Option<[u32; 3]>,
    pub work_group_size_hint: Option<[u32; 3]>,
    pub vector_hint: Option<VectorHint>,
    pub sub_group_size: Option<u32>,
    /// `None` for a block that is enqueued, about which no host can ask.
    pub arguments: Option<Vec<KernelArgument>>,
}

/// The type in `vec_type_hint`. It is no [`TypeId`], since naming `double` there must not ask for doubles.
#[derive(Clone, Copy, Debug)]
pub struct VectorHint {
    pub is_float: bool,
    pub bits: u32,
    pub lanes: u32,
}

/// A parameter as `clGetKernelArgInfo` spells it.
#[derive(Clone, Debug)]
pub struct KernelArgument {
    pub type_name: String,
    pub qualifiers: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Annotation {
    pub target: Value,
    pub decoration: Decoration,
    pub literal: Option<u32>,
}

/// A function, or a variable with its initializer, and the statics that belong to it. It prints as text.
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) name: SmolStr,
    pub(crate) at: Position,
    pub(crate) source: Source,
    pub(crate) instructions: Instructions,
    pub(crate) identities: Vec<Identity>,
    /// The live instructions at module scope, each after those that it uses.
    pub(crate) declarations: Vec<Value>,
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) names: Vec<(Value, SmolStr)>,
    /// See [`crate::Builder::require_version`].
    pub(crate) least_version: Option<(SpirvVersion, Position)>,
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

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Function(Function),
    Variable(Value),
    /// Nothing but these types.
    Types(Vec<TypeId>),
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub ty: TypeId,
    pub result: TypeId,
    pub control: FunctionControl,
    pub kernel: Option<Kernel>,
    pub contraction: ContractionRule,
    /// See [`crate::Builder::has_goto`].
    pub has_goto: bool,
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

    /// Puts in each instruction's place those that `replace` appends.
    pub fn replace_code(&mut self, mut replace: impl FnMut(Value, &mut Vec<Value>)) {
        let mut code = Vec::with_capacity(self.code.len());
        let mut start = 0;
        for end in &mut self.block_ends {
            self.code[start..*end as usize].iter().for_each(|&value| replace(value, &mut code));
            start = std::mem::replace(end, code.len() as u32) as usize;
        }
        self.code = code;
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

    /// A variable has none.
    pub(crate) fn code(&self) -> &[Value] {
        self.function().map_or(&[], |function| &function.code)
    }

    /// The builtin variable that an instruction loads, if it loads one.
    pub(crate) fn loaded_builtin(&self, value: Value) -> Option<BuiltIn> {
        if self.instructions[value].op != Op::Load {
            return None;
        }
        match self.identity(self.instructions.operand(value, 0)?)? {
            Identity::Builtin(builtin) => Some(*builtin),
            _ => None,
        }
    }

    pub(crate) fn identity(&self, value: Value) -> Option<&Identity> {
        match self.instructions[value].home {
            Home::Identified(index) => Some(&self.identities[index as usize]),
            _ => None,
        }
    }
}
