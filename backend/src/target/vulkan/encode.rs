//! The last pass, and then words: one function for one shape, with ids of its own.

use std::ops::Range;

use spirv::{Capability, Decoration, Op};

use super::FloatWidths;
use super::features::Need;
use super::reference::Reference;
use super::shader::Legalized;
use super::structurize::structurize;
use crate::ContentHash;
use crate::ir::{Definition, Function, Identity, Position, Type, Value};
use crate::spirv::limits;
use crate::target::encoding::Numbering;
use crate::target::opencl::fragment::LineSite;
use crate::target::opencl::words::Words;

/// Ids count from zero: the declarations, and then the function, its parameters, its blocks and its results.
#[derive(Default)]
pub(crate) struct Code {
    pub declarations: Vec<Declaration>,
    /// The instructions of the shared declarations, each with zero for its result.
    pub declaration_words: Words,
    pub id_count: u32,
    pub ty: u32,
    pub annotations: Words,
    pub body: Words,
    /// Each with the first place that needs it.
    pub capabilities: Vec<(Need, Position)>,
    /// The floating types that it has values of.
    pub float_widths: FloatWidths,
    /// Empty unless source lines are wanted.
    pub line_sites: Vec<LineSite>,
    pub errors: Vec<(Position, String)>,
    pub hash: u128,
}

pub(crate) enum Declaration {
    /// A type or a constant, and whether it has a type.
    Shared(Range<usize>, bool),
    /// With the id of its type or, for a block, of its member's.
    External(Reference, u32, Position),
}

pub(crate) fn encode(legalized: Legalized, has_lines: bool) -> Code {
    let Legalized { definition, references, capabilities, convergences } = legalized;
    let definition = structurize(definition, &convergences);
    let function = definition.function().expect("only functions have code");
    let code = Code { capabilities, errors: definition.errors.clone(), ..Code::default() };
    let mut encoder = Encoder::new(&definition, function, code);
    definition.declarations.iter().for_each(|&value| encoder.declare(value, &references));
    encoder.annotations();
    encoder.function(function, has_lines);
    let mut code = encoder.code;
    code.hash = ContentHash::of(&(&code.declaration_words, &code.annotations, &code.body, references)).0;
    code
}

struct Encoder<'a> {
    definition: &'a Definition,
    ids: Numbering<'a>,
    code: Code,
}

impl<'a> Encoder<'a> {
    fn new(definition: &'a Definition, function: &Function, mut code: Code) -> Self {
        let ids = Numbering::new(definition);
        (code.id_count, code.ty) = (ids.id_count, ids.id(function.ty.0));
        Self { definition, ids, code }
    }

    fn id(&self, value: Value) -> u32 {
        self.ids.id(value)
    }

    #[inline]
    fn instruction(&mut self, value: Value, out: &mut Words) {
        let instructions = &self.definition.instructions;
        if self.ids.encode(value, out) > limits::INSTRUCTION_WORDS {
            let message = "this has too many operands for a SPIR-V instruction".into();
            self.code.errors.push((instructions[value].at, message));
        }
    }

    fn declare(&mut self, value: Value, references: &[Reference]) {
        let instructions = &self.definition.instructions;
        let (ty, at) = (instructions[value].ty, instructions[value].at);
        if let Some(&Identity::External(number)) = self.definition.identity(value) {
            let ty = ty.map(|ty| ty.0).or(instructions.operand(value, 0)).map_or(0, |ty| self.id(ty));
            return self.code.declarations.push(Declaration::External(
                references[number as usize].clone(),
                ty,
                at,
            ));
        }
        if matches!(instructions[value].op, Op::TypeInt | Op::TypeFloat) {
            self.number_type(instructions.describe(crate::ir::TypeId(value)), at);
        }
        let mut words = std::mem::take(&mut self.code.declaration_words);
        let start = words.len();
        self.instruction(value, &mut words);
        self.code.declarations.push(Declaration::Shared(start..words.len(), ty.is_some()));
        self.code.declaration_words = words;
    }

    fn number_type(&mut self, ty: Type, at: Position) {
        if let Type::Float(bits) = ty {
            self.code.float_widths |= FloatWidths::from_bits_truncate(bits);
        }
        let capability = match ty {
            Type::Int(8) => Capability::Int8,
            Type::Int(16) => Capability::Int16,
            Type::Float(16) => Capability::Float16,
            Type::Float(64) => Capability::Float64,
            _ => return,
        };
        self.code.capabilities.push((capability.into(), at));
    }

    /// The builder also aligns variables, which only kernels of OpenCL may.
    fn annotations(&mut self) {
        for annotation in &self.definition.annotations {
            if annotation.decoration == Decoration::NoContraction {
                let target = self.id(annotation.target);
                self.code.annotations.instruction(Op::Decorate, |out| {
                    out.id(target);
                    out.literal(Decoration::NoContraction as u32);
                });
            }
        }
    }

    fn function(&mut self, function: &Function, has_lines: bool) {
        let mut body = Words::with_capacity(5 * function.code.len() + 16);
        body.instruction(Op::Function, |out| {
            out.id(self.id(function.result.0));
            out.id(self.definition.declarations.len() as u32);
            out.literal(function.control.bits());
            out.id(self.code.ty);
        });
        function.parameters.iter().for_each(|&value| self.instruction(value, &mut body));
        for (block, label) in function.blocks().zip(self.ids.first_block_id..) {
            body.instruction(Op::Label, |out| out.id(label));
            if label == self.ids.first_block_id {
                function.locals.iter().for_each(|&value| self.instruction(value, &mut body));
            }
            let mut previous = Op::Label;
            for &value in block {
                let instruction = &self.definition.instructions[value];
                // Nothing may part a merge from its branch.
                if has_lines && !matches!(previous, Op::LoopMerge | Op::SelectionMerge) {
                    self.code.line_sites.push(LineSite { word: body.len(), label, at: instruction.at });
                }
                previous = instruction.op;
                self.instruction(value, &mut body);
            }
        }
        body.instruction(Op::FunctionEnd, |_| {});
        self.code.body = body;
    }
}
