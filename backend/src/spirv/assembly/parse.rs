//! The assembler. Besides the standard syntax it reads the one that `llvm-spirv -to-text` writes.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{MAGIC_NUMBER, Op, StorageClass};

use super::lex::{Token, tokens};
use super::{AssemblyError, GENERATOR_COMMENT, VERSION_COMMENT, number};
use crate::spirv::{
    Binary, Category, Context, GRAMMAR, Id, Instruction, Kind, NumberType, SpirvVersion, Table, Word, limits,
};

type Parsed<T> = Result<T, AssemblyError>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// `%sum = OpIAdd %uint %a %b`
    Standard,
    /// `5 IAdd 2 9 7 8`: the count of words, the opcode's name, and then the words much as a binary has them.
    Translator,
}

pub(crate) fn parse(text: &str) -> Parsed<Binary> {
    let tokens = tokens(text)?;
    let is_translators = tokens.first().is_some_and(|first| first.text.parse() == Ok(MAGIC_NUMBER));
    let mut assembler = Assembler {
        text,
        rest: &tokens,
        syntax: if is_translators { Syntax::Translator } else { Syntax::Standard },
        context: Context::default(),
        ids: FxHashMap::default(),
        first_uses: Vec::new(),
        defined: FxHashSet::default(),
    };
    let (version, generator) = assembler.header()?;
    let instructions = assembler.instructions()?;
    assembler.check_whole(&instructions)?;
    let version =
        version.unwrap_or_else(|| assembler.context.version.max(version_of_interfaces(&instructions)));
    Ok(Binary { version, generator, instructions })
}

/// Only from 1.4 may an entry point list variables that are not inputs.
fn version_of_interfaces(instructions: &[Instruction]) -> SpirvVersion {
    let of = |op| instructions.iter().filter(move |instruction| instruction.op == op);
    let listed: FxHashSet<Id> = of(Op::EntryPoint).flat_map(Instruction::uses).collect();
    let mut others = of(Op::Variable).filter(|variable| variable.word(0) != StorageClass::Input as u32);
    if others.any(|variable| listed.contains(&variable.result)) {
        SpirvVersion::V1_4
    } else {
        SpirvVersion::V1_0
    }
}

struct Assembler<'a> {
    text: &'a str,
    rest: &'a [Token<'a>],
    syntax: Syntax,
    context: Context,
    ids: FxHashMap<&'a str, Id>,
    /// For each id, from 1.
    first_uses: Vec<Token<'a>>,
    defined: FxHashSet<Id>,
}

impl<'a> Assembler<'a> {
    /// The version and the generator.
    fn header(&mut self) -> Parsed<(Option<SpirvVersion>, u32)> {
        let (version, generator) = if self.syntax == Syntax::Translator {
            let first = self.rest[0];
            let header =
                self.rest.split_off(..5).ok_or_else(|| first.error("the header needs five numbers"))?;
            let named = |version: &SpirvVersion| header[1].text.parse() == Ok(version.word());
            (Some((header[1], SpirvVersion::ALL.into_iter().find(named))), Some(header[2]))
        } else {
            let comments = &self.text[..self.rest.first().map_or(0, |first| first.offset)];
            let value_after = |label: &str| {
                let offset = comments.find(label)? + label.len();
                Some(Token { text: comments[offset..].lines().next()?.trim_end(), offset })
            };
            let version = value_after(VERSION_COMMENT).map(|token| (token, SpirvVersion::named(token.text)));
            (version, value_after(GENERATOR_COMMENT))
        };
        let version = version.map(|(token, version)| {
            version.ok_or_else(|| token.error("this is not a version from 1.0 to 1.6"))
        });
        // `spirv-dis` gives the generator by name.
        const KHRONOS_ASSEMBLER: u32 = 7 << 16;
        let generator = generator.and_then(|token| number::parse_unsigned(token.text)?.try_into().ok());
        Ok((version.transpose()?, generator.unwrap_or(KHRONOS_ASSEMBLER)))
    }

    fn instructions(&mut self) -> Parsed<Vec<Instruction>> {
        let mut instructions = Vec::new();
        let mut open_function = None;
        while let Some(&first) = self.rest.first() {
            let instruction = self.instruction()?;
            match instruction.op {
                Op::Function if open_function.replace(first).is_some() => {
                    return Err(first.error("this function begins within another"));
                }
                Op::FunctionEnd if open_function.take().is_none() => {
                    return Err(first.error("no function has begun"));
                }
                _ => instructions.push(instruction),
            }
        }
        if let Some(function) = open_function {
            return Err(function.error("this function has no OpFunctionEnd"));
        }
        Ok(instructions)
    }

    fn instruction(&mut self) -> Parsed<Instruction> {
        let (mut result, opcode, name) = self.head()?;
        let row = GRAMMAR.core().named(name);
        let Some((row, op)) = row.and_then(|row| Some((row, Op::from_u32(row.number)?))) else {
            return Err(opcode.error(format!("`{}` is not a known instruction", opcode.text)));
        };
        if self.syntax == Syntax::Standard {
            match (result, row.operands.iter().any(|operand| operand.kind == Kind::Result)) {
                (Some(result), false) => return Err(result.error(format!("`Op{name}` has no result"))),
                (None, true) => {
                    return Err(opcode.error(format!("`Op{name}` needs a result: `%name = Op{name}`")));
                }
                _ => {}
            }
        }

        let mut instruction = Instruction::new(op, 0, 0, []);
        self.context.begin(row);
        let mut last = opcode;
        loop {
            if self.context.required() == Some(Kind::Result)
                && let Some(result) = result.take()
            {
                self.context.next();
                self.operand(&mut instruction, Kind::Result, result)?;
            }
            let Some(token) = self.next_operand(last) else { break };
            let kind = self.context.next();
            let kind = kind.ok_or_else(|| token.error(format!("`Op{name}` takes no more operands")))?;
            last = self.operand(&mut instruction, kind, token)?;
        }
        if let Some(kind) = self.context.required() {
            return Err(last.error(format!("expected {} after `{}`", kind.description(), last.text)));
        }
        if instruction.word_count() > limits::INSTRUCTION_WORDS {
            return Err(
                opcode.error(format!("an instruction holds at most {} words", limits::INSTRUCTION_WORDS))
            );
        }
        self.context.end(&instruction);
        Ok(instruction)
    }

    /// The result, if it comes first, then the opcode and its name in the grammar.
    fn head(&mut self) -> Parsed<(Option<Token<'a>>, Token<'a>, &'a str)> {
        let (result, opcode, rest) = match (self.syntax, self.rest) {
            (Syntax::Translator, [count, opcode, rest @ ..]) if count.text.parse::<u16>().is_ok() => {
                self.rest = rest;
                return Ok((None, *opcode, opcode.text));
            }
            (Syntax::Standard, [result, Token { text: "=", .. }, opcode, rest @ ..]) => {
                (Some(*result), *opcode, rest)
            }
            (_, tokens) => (None, tokens[0], &tokens[1..]),
        };
        self.rest = rest;
        let name = opcode.text.strip_prefix("Op").filter(|_| self.syntax == Syntax::Standard);
        Ok((
            result,
            opcode,
            name.ok_or_else(|| opcode.error(format!("expected an instruction, not `{}`", opcode.text)))?,
        ))
    }

    /// `None` where the next instruction begins.
    fn next_operand(&mut self, last: Token) -> Option<Token<'a>> {
        let (&token, rest) = self.rest.split_first()?;
        let is_next_instruction = match self.syntax {
            Syntax::Translator => self.text[last.offset + last.text.len()..token.offset].contains('\n'),
            Syntax::Standard => {
                token.text.strip_prefix("Op").is_some_and(|name| name.starts_with(char::is_uppercase))
                    || rest.first().is_some_and(|next| next.text == "=")
            }
        };
        if !is_next_instruction {
            self.rest = rest;
        }
        (!is_next_instruction).then_some(token)
    }

    /// Returns the operand's last token.
    fn operand(&mut self, instruction: &mut Instruction, kind: Kind, token: Token<'a>) -> Parsed<Token<'a>> {
        let unexpected = || token.error(format!("expected {}, not `{}`", kind.description(), token.text));
        let value = match kind {
            Kind::Type | Kind::Result | Kind::Id => Some(self.id(token, kind)?),
            Kind::Enumerant(index) => row_number(Some(GRAMMAR.enumeration(index)), token.text),
            Kind::Operation => row_number(Some(GRAMMAR.core()), token.text),
            Kind::Extended => {
                let set = instruction.operands.last().and_then(|set| self.context.instruction_set(set.value));
                row_number(set, token.text)
            }
            Kind::Text => {
                let text = token.string().filter(|text| !text.contains('\0')).ok_or_else(unexpected)?;
                instruction.operands.extend(Word::text(&text));
                return Ok(token);
            }
            Kind::Integer | Kind::Float | Kind::Number | Kind::Case => {
                return self.literal(instruction, kind, token);
            }
        };
        self.context
            .push(instruction, kind, value.ok_or_else(unexpected)?)
            .map_err(|message| token.error(message))?;
        Ok(token)
    }

    fn literal(
        &mut self,
        instruction: &mut Instruction,
        kind: Kind,
        mut token: Token<'a>,
    ) -> Parsed<Token<'a>> {
        let ty = self.context.number_type(instruction, kind).map_err(|message| token.error(message))?;
        let parse = |token: Token, ty: NumberType| {
            let what = if matches!(ty, NumberType::Float(_)) { "a float" } else { "an integer" };
            let message = || format!("expected {what} of {} bits, not `{}`", ty.bits(), token.text);
            number::parse(token.text, ty).ok_or_else(|| token.error(message()))
        };
        for index in 0..ty.word_count() {
            let word = match self.syntax {
                Syntax::Standard => parse(token, ty)? >> (32 * index),
                Syntax::Translator => {
                    if index > 0 {
                        token = self
                            .next_operand(token)
                            .ok_or_else(|| token.error("this literal needs two words"))?;
                    }
                    parse(token, NumberType::Unsigned(32))?
                }
            };
            instruction.push(kind, word as u32);
        }
        Ok(token)
    }

    /// Ids are numbered as they first appear.
    fn id(&mut self, token: Token<'a>, kind: Kind) -> Parsed<Id> {
        let is_id = match self.syntax {
            Syntax::Standard => token.text.len() > 1 && token.text.starts_with('%'),
            Syntax::Translator => token.text.parse::<Id>().is_ok(),
        };
        if !is_id {
            return Err(token.error(format!("expected {}, not `{}`", kind.description(), token.text)));
        }
        let id = *self.ids.entry(token.text).or_insert_with(|| {
            self.first_uses.push(token);
            self.first_uses.len() as Id
        });
        if id >= limits::ID_BOUND {
            return Err(token.error(format!("a module has fewer than {} ids", limits::ID_BOUND)));
        }
        if kind == Kind::Result && !self.defined.insert(id) {
            return Err(token.error(format!("`{}` is defined again", token.text)));
        }
        Ok(id)
    }

    fn check_whole(&self, instructions: &[Instruction]) -> Parsed<()> {
        if let Some((token, _)) = self.first_uses.iter().zip(1..).find(|(_, id)| !self.defined.contains(id)) {
            return Err(token.error(format!("`{}` is used but never defined", token.text)));
        }
        if !instructions.iter().any(|instruction| instruction.op == Op::MemoryModel) {
            return Err(Token { text: "", offset: 0 }.error("the module has no OpMemoryModel"));
        }
        Ok(())
    }
}

/// The word for a number, a name, or the names of a mask's bits.
fn row_number(table: Option<&Table>, text: &str) -> Option<u32> {
    let named = |name| Some(table?.named(name)?.number);
    match number::parse(text, NumberType::Unsigned(32)) {
        Some(number) => Some(number as u32),
        None if table?.category != Category::Bits => named(text),
        None => {
            text.split('|').filter(|&name| name != "None").try_fold(0, |mask, name| Some(mask | named(name)?))
        }
    }
}
