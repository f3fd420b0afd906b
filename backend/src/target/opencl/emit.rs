//! Encodes a definition as a [`Fragment`]. What is more than a matter of encoding, the passes have done before.

use std::sync::OnceLock;

use smol_str::SmolStr;
use spirv::{FunctionControl, Op};

use super::contraction::Contraction;
use super::entry_point::EntryPoint;
use super::fragment::{Code, Declaration, Fragment, FunctionCode, Kind, LineSite, Reference, Span};
use super::passes::legalize;
use super::requirements::requirements;
use super::view::InDefinition;
use super::words::Words;
use crate::ir::{
    AddressSpace, Content, ContractionRule, Definition, Function, Home, Identity, Position, Value,
};
use crate::spirv::limits;
use crate::target::encoding::Numbering;

pub fn emit(definition: &Definition) -> Fragment {
    emit_with(definition, false)
}

/// As [`emit`], for a fragment that linking gives `OpLine`s.
pub fn emit_with_lines(definition: &Definition) -> Fragment {
    emit_with(definition, true)
}

fn emit_with(definition: &Definition, has_lines: bool) -> Fragment {
    let legal = legalize(definition);
    let mut fragment = Emitter::new(&legal, has_lines).fragment();
    for nested in &definition.nested {
        fragment
            .nested
            .push(Fragment { owner: Some(definition.name.clone()), ..emit_with(nested, has_lines) });
    }
    fragment
}

struct Emitter<'a> {
    definition: &'a Definition,
    numbering: Numbering<'a>,
    line_sites: Option<Vec<LineSite>>,
    errors: Vec<(Position, String)>,
}

impl<'a> Emitter<'a> {
    fn new(definition: &'a Definition, has_lines: bool) -> Self {
        Self {
            definition,
            numbering: Numbering::new(definition),
            line_sites: has_lines.then(Vec::new),
            errors: definition.errors.clone(),
        }
    }

    fn fragment(mut self) -> Fragment {
        let definition = self.definition;
        let (requirements, requirement_positions) = requirements(definition).into_iter().unzip();
        let kind = self.content();
        let (names, annotations) = self.descriptions(|home| home != Home::Parameter);
        let mut code = Code {
            name: definition.name.clone(),
            source: definition.source,
            requirements,
            id_count: self.numbering.id_count,
            declarations: Vec::with_capacity(definition.declarations.len()),
            declaration_words: Words::with_capacity(self.word_count(&definition.declarations)),
            identities: Vec::with_capacity(definition.identities.len()),
            references: Vec::new(),
            variables: Vec::new(),
            static_names: self.static_names(),
            names,
            annotations,
            kind,
        };
        let reference_positions = self.declare_all(&mut code);
        Fragment {
            hash: OnceLock::new(),
            code,
            at: definition.at,
            reference_positions,
            requirement_positions,
            line_sites: self.line_sites.unwrap_or_default(),
            errors: self.errors,
            nested: Vec::new(),
            owner: None,
        }
    }

    fn content(&mut self) -> Kind {
        let instructions = &self.definition.instructions;
        match self.definition.content {
            Content::Function(ref function) => Kind::Function(Box::new(self.function(function))),
            Content::Variable(variable) => Kind::Variable {
                id: self.id(variable),
                ty: self.id(instructions.type_of(variable).0),
                space: instructions.pointee(variable).0,
            },
            Content::Types(_) => Kind::Types,
        }
    }

    #[inline]
    fn id(&self, value: Value) -> u32 {
        self.numbering.id(value)
    }

    /// Enough for some instructions. A fragment is kept, so it should have neither grown nor much to spare.
    fn word_count(&self, values: &[Value]) -> usize {
        values.iter().map(|&value| 3 + self.definition.instructions[value].operands.len()).sum()
    }

    #[inline]
    fn instruction(&mut self, value: Value, out: &mut Words) {
        if self.numbering.encode(value, out) > limits::INSTRUCTION_WORDS {
            let at = self.definition.instructions[value].at;
            self.errors.push((at, "this has too many operands for a SPIR-V instruction".into()));
        }
    }

    /// Gives the position of each reference.
    fn declare_all(&mut self, code: &mut Code) -> Vec<Position> {
        let mut reference_positions = Vec::new();
        for &value in &self.definition.declarations {
            let declaration = self.declare(value, code);
            if let Declaration::Reference(_) = declaration {
                reference_positions.push(self.definition.instructions[value].at);
            }
            code.declarations.push(declaration);
        }
        reference_positions
    }

    fn declare(&mut self, value: Value, code: &mut Code) -> Declaration {
        let instruction = &self.definition.instructions[value];
        let identity = self.definition.identity(value);
        if let Some(Identity::Symbol(name, usage)) = identity {
            let ty = self.id(self.definition.instructions.type_of(value).0);
            code.references.push(Reference { name: name.clone(), usage: *usage, ty });
            return Declaration::Reference(code.references.len() as u32 - 1);
        }
        if instruction.op == Op::Variable {
            code.variables.push((self.id(value), self.definition.instructions.pointee(value).0));
        }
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

    fn static_names(&self) -> Vec<SmolStr> {
        let lasts = |target: Value| {
            self.definition.instructions[target].home == Home::Static
                && self.definition.instructions.space_of(target) != Some(AddressSpace::Local)
        };
        self.definition
            .names
            .iter()
            .filter(|(target, _)| lasts(*target))
            .map(|(_, name)| name.clone())
            .collect()
    }

    fn contraction(&self, function: &Function) -> Contraction {
        let Definition { instructions, declarations, .. } = self.definition;
        let code = function.code.iter().map(|&value| InDefinition(instructions, value));
        let has_floats = declarations.iter().any(|&value| instructions[value].op == Op::TypeFloat);
        match function.contraction {
            ContractionRule::Never => Contraction::FORBIDDEN,
            _ if !has_floats => Contraction::default(),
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
            kernel: function.kernel.as_ref().map(|kernel| EntryPoint::new(&self.definition.name, kernel)),
            contraction: self.contraction(function),
            parameter_names,
            parameter_annotations,
            body: Words::with_capacity(self.word_count(&function.code) + 2 * function.block_ends.len()),
            signature: Words::with_capacity(5 + 3 * function.parameters.len()),
            ..FunctionCode::default()
        };
        code.signature.instruction(Op::Function, |out| {
            out.id(code.result);
            out.id(code.id);
            // Intel's runtime gives wrong results with `DontInline`.
            out.literal((function.control - FunctionControl::DONT_INLINE).bits());
            out.id(code.ty);
        });
        function.parameters.iter().for_each(|&value| self.instruction(value, &mut code.signature));
        for (block, label) in function.blocks().zip(self.numbering.first_block_id..) {
            let is_first = label == self.numbering.first_block_id;
            let out = if is_first { &mut code.prologue } else { &mut code.body };
            out.instruction(Op::Label, |out| out.id(label));
            self.block(block, label, &mut code.body);
        }
        function.locals.iter().for_each(|&value| self.instruction(value, &mut code.prologue));
        code.body.instruction(Op::FunctionEnd, |_| {});
        code
    }

    fn block(&mut self, block: &[Value], label: u32, body: &mut Words) {
        let mut previous = Op::Label;
        for &value in block {
            let instruction = &self.definition.instructions[value];
            // Nothing may part a merge from its branch, and a phi stands for no line.
            if let Some(sites) = &mut self.line_sites
                && previous != Op::LoopMerge
                && instruction.op != Op::Phi
            {
                sites.push(LineSite { word: body.len(), label, at: instruction.at });
            }
            previous = instruction.op;
            self.instruction(value, body);
        }
    }
}
