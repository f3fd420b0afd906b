//! Encodes a definition as a fragment: SPIR-V words with ids of its own, ready to be copied into modules.

mod requirements;
mod words;

use std::hash::Hash;
use std::ops::Range;

use spirv::{Op, StorageClass};
pub(crate) use words::{Words, opcode_word, string_words};
use xxhash_rust::xxh3::Xxh3Default;

use crate::analysis::{Contraction, InDefinition};
use crate::ir::{
    Content, ContractionRule, Definition, Function, Home, Identity, Kernel, Operand, Position, Requirement,
    Source, Usage, Value, limits,
};

/// Stands for some code. It depends on no position and on nothing particular to a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash(pub u128);

impl ContentHash {
    pub(crate) fn of(content: &impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        content.hash(&mut hasher);
        Self(hasher.digest128())
    }
}

/// One emitted definition. It names all that it shares with others, so it holds in any module.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub(crate) code: Code,
    hash: ContentHash,
    pub(crate) at: Position,
    /// Where each of the references is first made.
    pub(crate) reference_positions: Vec<Position>,
    /// Where each of the requirements first arises.
    requirement_positions: Vec<Position>,
    /// Empty unless source lines are wanted.
    pub(crate) marks: Vec<Mark>,
    pub(crate) errors: Vec<(Position, String)>,
    pub(crate) nested: Vec<Fragment>,
    /// The definition that it is nested in, whose tokens its positions count.
    pub(crate) owner: Option<Box<str>>,
}

/// An instruction of a function's body that an `OpLine` may precede.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub word: usize,
    /// Of its block.
    pub label: u32,
    pub at: Position,
}

/// Ids count from zero: the declarations, and then the function, its parameters, its blocks and its results.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Code {
    pub name: Box<str>,
    pub source: Source,
    pub requirements: Vec<Requirement>,
    pub id_count: u32,
    pub declarations: Vec<Declaration>,
    /// Their instructions, each with zero for its result.
    pub declaration_words: Words,
    pub identities: Vec<Identity>,
    pub references: Vec<Reference>,
    /// The ids of its variables at module scope, builtin ones included.
    pub variables: Vec<(u32, StorageClass)>,
    /// The names of those that last from one kernel to the next.
    pub static_names: Vec<Box<str>>,
    pub names: Words,
    pub annotations: Words,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Declaration {
    Shared(Span),
    Static(Span),
    /// With an index into [`Code::identities`].
    Identified(Span, u32),
    /// An index into [`Code::references`].
    Reference(u32),
}

/// One instruction of [`Code::declaration_words`].
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Span {
    start: u32,
    length: u16,
    /// Which of its words is the result.
    pub result: u8,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

#[derive(Clone, Debug, Hash)]
pub(crate) struct Reference {
    pub name: Box<str>,
    pub usage: Usage,
    /// The id of the function type, or of the pointer type, that it is used as.
    pub ty: u32,
}

#[derive(Clone, Debug, Hash)]
pub(crate) enum Kind {
    Function(Box<FunctionCode>),
    Variable { id: u32, ty: u32, class: StorageClass },
    Types,
}

/// A function, in the parts between which linking may add instructions.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct FunctionCode {
    pub id: u32,
    pub ty: u32,
    pub result: u32,
    pub parameter_count: u32,
    pub kernel: Option<Kernel>,
    pub contraction: Contraction,
    pub parameter_names: Words,
    pub parameter_annotations: Words,
    /// `OpFunction` and the parameters.
    pub signature: Words,
    /// The first label and the variables.
    pub prologue: Words,
    pub body: Words,
}

impl Fragment {
    pub fn name(&self) -> &str {
        &self.code.name
    }

    pub fn hash(&self) -> ContentHash {
        self.hash
    }

    /// The names of the functions and variables that it uses. A name may come more than once.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        let parts = std::iter::once(self).chain(&self.nested);
        parts.flat_map(|part| &part.code.references).map(|reference| &*reference.name)
    }

    pub(crate) fn enqueues(&self) -> bool {
        self.code.references.iter().any(|reference| reference.usage == Usage::Enqueue)
    }

    /// Where it first uses a function or a variable.
    pub fn position_of(&self, name: &str) -> Option<Position> {
        Some(self.reference_positions[self.references().position(|used| used == name)?])
    }

    /// The name of the definition whose tokens its positions count.
    pub(crate) fn definition(&self) -> &str {
        self.owner.as_deref().unwrap_or(self.name())
    }

    pub(crate) fn requirements(&self) -> impl Iterator<Item = (Requirement, Position)> {
        self.code.requirements.iter().copied().zip(self.requirement_positions.iter().copied())
    }

    pub(crate) fn function(&self) -> Option<&FunctionCode> {
        if let Kind::Function(function) = &self.code.kind { Some(function) } else { None }
    }

    /// About what it adds to a module, besides its declarations.
    pub(crate) fn word_count(&self) -> usize {
        const NAME_AND_LINKAGE: usize = 64;
        let function = self.function().into_iter().flat_map(|function| {
            [
                &function.parameter_names,
                &function.parameter_annotations,
                &function.signature,
                &function.prologue,
                &function.body,
            ]
        });
        function.chain([&self.code.names, &self.code.annotations]).map(Words::len).sum::<usize>()
            + NAME_AND_LINKAGE
    }

    pub(crate) fn kernel(&self) -> Option<&Kernel> {
        self.function()?.kernel.as_ref()
    }
}

pub fn emit(definition: &Definition) -> Fragment {
    emit_with(Emitter::new(definition))
}

/// As [`emit`], for a fragment that linking gives `OpLine`s.
pub fn emit_with_lines(definition: &Definition) -> Fragment {
    emit_with(Emitter { marks: Some(Vec::new()), ..Emitter::new(definition) })
}

fn emit_with(mut emitter: Emitter) -> Fragment {
    let definition = emitter.definition;
    let emit_nested = if emitter.marks.is_some() { emit_with_lines } else { emit };
    let (requirements, requirement_positions) = requirements::requirements(definition).into_iter().unzip();
    let kind = match &definition.content {
        Content::Function(function) => Kind::Function(Box::new(emitter.function(function))),
        Content::Variable(variable) => Kind::Variable {
            id: emitter.id(*variable),
            ty: emitter.id(definition.instructions.type_of(*variable).0),
            class: emitter.storage_class(*variable).expect("it is a variable"),
        },
        Content::Types => Kind::Types,
    };
    let (names, annotations) = emitter.descriptions(|home| home != Home::Parameter);
    let mut code = Code {
        name: definition.name.clone(),
        source: definition.source,
        requirements,
        id_count: emitter.id_count,
        declarations: Vec::with_capacity(definition.declarations.len()),
        declaration_words: Words::with_capacity(4 * definition.declarations.len()),
        identities: Vec::with_capacity(definition.identities.len()),
        references: Vec::new(),
        variables: Vec::new(),
        static_names: emitter.static_names(),
        names,
        annotations,
        kind,
    };
    let mut reference_positions = Vec::new();
    for &value in &definition.declarations {
        let declaration = emitter.declare(value, &mut code);
        if let Declaration::Reference(_) = declaration {
            reference_positions.push(definition.instructions[value].at);
        }
        code.declarations.push(declaration);
    }
    Fragment {
        hash: ContentHash::of(&code),
        code,
        at: definition.at,
        reference_positions,
        requirement_positions,
        marks: emitter.marks.unwrap_or_default(),
        errors: emitter.errors,
        nested: definition
            .nested
            .iter()
            .map(|nested| Fragment { owner: Some(definition.name.clone()), ..emit_nested(nested) })
            .collect(),
        owner: None,
    }
}

struct Emitter<'a> {
    definition: &'a Definition,
    ids: Vec<u32>,
    first_block_id: u32,
    id_count: u32,
    marks: Option<Vec<Mark>>,
    errors: Vec<(Position, String)>,
}

impl<'a> Emitter<'a> {
    fn new(definition: &'a Definition) -> Self {
        let mut ids = vec![u32::MAX; definition.instructions.len()];
        let mut number = |next: u32, value: &Value| {
            ids[value.index()] = next;
            next + 1
        };
        let mut id_count = definition.declarations.iter().fold(0, &mut number);
        let mut first_block_id = 0;
        if let Some(function) = definition.function() {
            first_block_id = function.parameters.iter().fold(id_count + 1, &mut number);
            let results = function.code.iter().filter(|&&value| definition.instructions[value].ty.is_some());
            let first_result_id = first_block_id + function.block_ends.len() as u32;
            id_count = function.locals.iter().chain(results).fold(first_result_id, &mut number);
        }
        Self { definition, ids, first_block_id, id_count, marks: None, errors: definition.errors.clone() }
    }

    fn id(&self, value: Value) -> u32 {
        self.ids[value.index()]
    }

    fn storage_class(&self, value: Value) -> Option<StorageClass> {
        let instructions = &self.definition.instructions;
        match (instructions[value].op, instructions.operands(value)) {
            (Op::Variable, &[Operand::Literal(class), ..]) => StorageClass::from_u32(class),
            _ => None,
        }
    }

    #[inline]
    fn instruction(&mut self, value: Value, out: &mut Words) {
        let instruction = &self.definition.instructions[value];
        let word_count = out.instruction(instruction.op, |out| {
            if let Some(ty) = instruction.ty {
                out.id(self.id(ty.0));
            }
            if instruction.home.is_module() {
                out.literal(0);
            } else if instruction.ty.is_some() {
                out.id(self.id(value));
            }
            for operand in self.definition.instructions.operands(value) {
                match *operand {
                    Operand::Value(value) => out.id(self.id(value)),
                    Operand::Block(block) => out.id(self.first_block_id + block.0),
                    Operand::Literal(word) => out.literal(word),
                }
            }
        });
        if word_count > limits::INSTRUCTION_WORDS {
            self.errors.push((instruction.at, "this has too many operands for a SPIR-V instruction".into()));
        }
    }

    fn declare(&mut self, value: Value, code: &mut Code) -> Declaration {
        let instruction = &self.definition.instructions[value];
        let identity = self.definition.identity(value);
        if let Some(Identity::Symbol(name, usage)) = identity {
            let ty = self.id(self.definition.instructions.type_of(value).0);
            code.references.push(Reference { name: name.clone(), usage: *usage, ty });
            return Declaration::Reference(code.references.len() as u32 - 1);
        }
        code.variables.extend(self.storage_class(value).map(|class| (self.id(value), class)));
        let start = code.declaration_words.len();
        self.instruction(value, &mut code.declaration_words);
        let length = (code.declaration_words.len() - start) as u16;
        let span = Span { start: start as u32, length, result: 1 + u8::from(instruction.ty.is_some()) };
        match identity {
            Some(identity) => {
                code.identities.push(identity.clone());
                Declaration::Identified(span, code.identities.len() as u32 - 1)
            }
            None if instruction.home == Home::Static => Declaration::Static(span),
            None => Declaration::Shared(span),
        }
    }

    /// The `OpName`s and the `OpDecorate`s of some of the values.
    fn descriptions(&self, wanted: impl Fn(Home) -> bool) -> (Words, Words) {
        let is_wanted = |target: Value| wanted(self.definition.instructions[target].home);
        let (mut names, mut annotations) = (Words::default(), Words::default());
        for (target, name) in &self.definition.names {
            if is_wanted(*target) && name.len() <= limits::STRING_BYTES {
                names.instruction(Op::Name, |out| {
                    out.id(self.id(*target));
                    out.string(name);
                });
            }
        }
        for annotation in self.definition.annotations.iter().filter(|annotation| is_wanted(annotation.target))
        {
            annotations.instruction(Op::Decorate, |out| {
                out.id(self.id(annotation.target));
                out.literal(annotation.decoration as u32);
                annotation.literal.into_iter().for_each(|word| out.literal(word));
            });
        }
        (names, annotations)
    }

    fn static_names(&self) -> Vec<Box<str>> {
        let lasts = |target: Value| {
            self.definition.instructions[target].home == Home::Static
                && self.storage_class(target) != Some(StorageClass::Workgroup)
        };
        self.definition
            .names
            .iter()
            .filter(|(target, _)| lasts(*target))
            .map(|(_, name)| name.clone())
            .collect()
    }

    fn contraction(&self, function: &Function) -> Contraction {
        let code = function.code.iter().map(|&value| InDefinition(&self.definition.instructions, value));
        match function.contraction {
            ContractionRule::Never => Contraction::FORBIDDEN,
            rule => Contraction::of(code, |_| rule == ContractionRule::Anywhere),
        }
    }

    fn function(&mut self, function: &Function) -> FunctionCode {
        let (parameter_names, parameter_annotations) = self.descriptions(|home| home == Home::Parameter);
        let mut code = FunctionCode {
            id: self.definition.declarations.len() as u32,
            ty: self.id(function.ty.0),
            result: self.id(function.result.0),
            parameter_count: function.parameters.len() as u32,
            kernel: function.kernel.clone(),
            contraction: self.contraction(function),
            parameter_names,
            parameter_annotations,
            body: Words::with_capacity(5 * function.code.len()),
            ..FunctionCode::default()
        };
        code.signature.instruction(Op::Function, |out| {
            out.id(code.result);
            out.id(code.id);
            out.literal(function.control.bits());
            out.id(code.ty);
        });
        function.parameters.iter().for_each(|&value| self.instruction(value, &mut code.signature));
        for (block, label) in function.blocks().zip(self.first_block_id..) {
            let is_first = label == self.first_block_id;
            let out = if is_first { &mut code.prologue } else { &mut code.body };
            out.instruction(Op::Label, |out| out.id(label));
            let mut previous = Op::Label;
            for &value in block {
                let instruction = &self.definition.instructions[value];
                // Nothing may part a merge from its branch, and a phi stands for no line.
                if let Some(marks) = &mut self.marks
                    && std::mem::replace(&mut previous, instruction.op) != Op::LoopMerge
                    && instruction.op != Op::Phi
                {
                    marks.push(Mark { word: code.body.len(), label, at: instruction.at });
                }
                self.instruction(value, &mut code.body);
            }
        }
        function.locals.iter().for_each(|&value| self.instruction(value, &mut code.prologue));
        code.body.instruction(Op::FunctionEnd, |_| {});
        code
    }
}
