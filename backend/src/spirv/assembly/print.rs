//! The disassembler. rspirv's would misprint halves, NaNs and `vloadn`.

use spirv::Op;

use super::names::{Names, enumerant_text, literal_text};
use super::{ASSEMBLY_HEADING, GENERATOR_COMMENT, VERSION_COMMENT};
use crate::spirv::{Binary, Context, GRAMMAR, Instruction, Kind, ReadError, Word};

/// Opcodes line up here, unless a result's name is too long.
const OPCODE_COLUMN: usize = 15;

/// Text that `spirv-as` and [`crate::assemble`] turn back into the same module, apart from the numbers of ids.
pub fn disassemble(bytes: &[u8]) -> Result<String, ReadError> {
    let binary = Binary::read(bytes)?;
    let mut context = Context::default();
    binary.instructions.iter().for_each(|instruction| context.end(instruction));
    let mut printer = Printer {
        names: Names::new(&binary.instructions, &context),
        context,
        text: format!(
            "{ASSEMBLY_HEADING}{VERSION_COMMENT}{}\n{GENERATOR_COMMENT}{:#x}\n",
            binary.version, binary.generator
        ),
    };
    binary.instructions.iter().for_each(|instruction| printer.instruction(instruction));
    Ok(printer.text)
}

struct Printer {
    context: Context,
    names: Names,
    text: String,
}

impl Printer {
    fn instruction(&mut self, instruction: &Instruction) {
        if instruction.op == Op::Function {
            self.text.push('\n');
        }
        let result = match instruction.result {
            0 => String::new(),
            result => format!("%{} = ", self.names.of(result)),
        };
        self.text += &format!("{result:>OPCODE_COLUMN$}Op{}", GRAMMAR.name_of(instruction.op));
        if instruction.ty != 0 {
            self.text += &format!(" %{}", self.names.of(instruction.ty));
        }
        let mut index = 0;
        while index < instruction.operands.len() {
            let (text, word_count) = self.operand(instruction, index);
            self.text.extend([" ", &text]);
            index += word_count;
        }
        self.text.push('\n');
    }

    /// The operand that begins at a word, and the number of its words.
    fn operand(&self, instruction: &Instruction, index: usize) -> (String, usize) {
        let words = &instruction.operands[index..];
        let Word { kind, value } = words[0];
        let text = match kind {
            Kind::Type | Kind::Result | Kind::Id => format!("%{}", self.names.of(value)),
            Kind::Enumerant(_) => enumerant_text(words[0]),
            Kind::Extended | Kind::Operation => {
                let set = || self.context.instruction_set(instruction.word(index - 1));
                let table = if kind == Kind::Extended { set() } else { Some(GRAMMAR.core()) };
                table
                    .and_then(|table| table.row(value))
                    .map_or_else(|| value.to_string(), |row| row.name.clone())
            }
            Kind::Text => {
                let text = instruction.text(index);
                return (
                    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
                    text.len() / 4 + 1,
                );
            }
            Kind::Integer | Kind::Float | Kind::Number | Kind::Case => {
                let ty = self.context.number_type(instruction, kind).expect("the reader found its type");
                return (literal_text(words, ty), ty.word_count());
            }
        };
        (text, 1)
    }
}
