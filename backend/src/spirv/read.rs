//! Reads a module from bytes. It checks the encoding of each instruction, and that each id is defined once.

use std::fmt;

use rustc_hash::FxHashSet;
use spirv::{MAGIC_NUMBER, Op};

use super::{
    Binary, Context, GRAMMAR, Header, Id, Instruction, Kind, SpirvVersion, Word, limits, text_bytes,
};

/// Why some bytes are not a SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The byte at which the faulty instruction, or word of the header, begins.
    pub offset: usize,
    pub message: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "malformed SPIR-V at byte {}: {}", self.offset, self.message)
    }
}

fn error(word: usize, message: impl Into<String>) -> ReadError {
    ReadError { offset: word * 4, message: message.into() }
}

/// Whether the bytes begin with SPIR-V's magic number, in either order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

impl Binary {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let words = words_of(bytes)?;
        let Some(&[_, version, generator, bound, _]) = words.first_chunk::<{ Header::WORDS }>() else {
            return Err(error(words.len(), "the file ends within the header"));
        };
        let version = SpirvVersion::ALL.into_iter().find(|known| known.word() == version);
        let version = version
            .ok_or_else(|| error(1, format!("{:#010x} is not a version from 1.0 to 1.6", words[1])))?;
        if bound > limits::ID_BOUND {
            return Err(error(3, format!("the bound of its ids, {bound}, is above {}", limits::ID_BOUND)));
        }

        let mut reader = Reader { context: Context::default(), bound, defined: FxHashSet::default() };
        let mut instructions = Vec::new();
        let mut position = Header::WORDS;
        while position < words.len() {
            let instruction =
                reader.instruction(&words[position..]).map_err(|message| error(position, message))?;
            position += instruction.word_count();
            instructions.push(instruction);
        }
        reader.check_whole(&instructions)?;
        Ok(Self { version, generator, instructions })
    }
}

fn words_of(bytes: &[u8]) -> Result<Vec<u32>, ReadError> {
    if !is_binary(bytes) {
        return Err(error(0, "the file does not begin with SPIR-V's magic number"));
    }
    let (words, []) = bytes.as_chunks::<4>() else {
        return Err(error(bytes.len() / 4, "the file ends within a word"));
    };
    let decode = if words[0] == MAGIC_NUMBER.to_le_bytes() { u32::from_le_bytes } else { u32::from_be_bytes };
    Ok(words.iter().copied().map(decode).collect())
}

struct Reader {
    context: Context,
    bound: Id,
    defined: FxHashSet<Id>,
}

impl Reader {
    /// The one that the words begin with.
    fn instruction(&mut self, words: &[u32]) -> Result<Instruction, String> {
        let (count, opcode) = (words[0] as usize >> 16, words[0] & 0xFFFF);
        let (Some(op), Some(row)) = (Op::from_u32(opcode), GRAMMAR.core().row(opcode)) else {
            return Err(format!("{opcode} is not a known opcode"));
        };
        self.context.begin(row);
        let instruction = match words.get(1..count) {
            Some(operands) => self.operands(op, operands),
            None if count == 0 => Err("its length is zero".into()),
            None => Err(format!("it has {count} words, but the file ends after {}", words.len())),
        };
        instruction.map_err(|message| format!("in Op{}, {message}", row.name))
    }

    fn operands(&mut self, op: Op, mut words: &[u32]) -> Result<Instruction, String> {
        let mut instruction = Instruction::new(op, 0, 0, []);
        while let Some(&first) = words.first() {
            let kind = self.context.next().ok_or("there are more words than it has operands")?;
            let count = match kind {
                Kind::Type | Kind::Result | Kind::Id if first == 0 || first >= self.bound => {
                    return Err(format!("%{first} is not between 0 and the header's bound, {}", self.bound));
                }
                Kind::Result if !self.defined.insert(first) => {
                    return Err(format!("%{first} is defined again"));
                }
                Kind::Text => text_length(words)?,
                Kind::Number | Kind::Case => self.context.number_type(&instruction, kind)?.word_count(),
                _ => 1,
            };
            for &value in words.split_off(..count).ok_or("a literal is cut short")? {
                self.context.push(&mut instruction, kind, value)?;
            }
        }
        if let Some(kind) = self.context.required() {
            return Err(format!("{} is missing", kind.description()));
        }
        self.context.end(&instruction);
        Ok(instruction)
    }

    /// Finds what a file that was cut between two instructions lacks.
    fn check_whole(&self, instructions: &[Instruction]) -> Result<(), ReadError> {
        let mut position = Header::WORDS;
        let mut is_in_function = false;
        for instruction in instructions {
            if let Some(id) = instruction.uses().find(|id| !self.defined.contains(id)) {
                let name = GRAMMAR.name_of(instruction.op);
                return Err(error(position, format!("in Op{name}, %{id} is used but never defined")));
            }
            match (instruction.op, is_in_function) {
                (Op::Function, true) => return Err(error(position, "a function begins within another")),
                (Op::FunctionEnd, false) => {
                    return Err(error(position, "a function ends that did not begin"));
                }
                (Op::Function | Op::FunctionEnd, _) => is_in_function = !is_in_function,
                _ => {}
            }
            position += instruction.word_count();
        }
        if is_in_function {
            return Err(error(position, "the file ends within a function"));
        }
        if !instructions.iter().any(|instruction| instruction.op == Op::MemoryModel) {
            return Err(error(position, "the file ends with no OpMemoryModel"));
        }
        Ok(())
    }
}

/// The number of words in the string that these begin with.
fn text_length(words: &[u32]) -> Result<usize, &'static str> {
    let words = words.iter().map(|&value| Word { kind: Kind::Text, value });
    let count = words.clone().position(Word::ends_text).ok_or("a string has no end")? + 1;
    str::from_utf8(&text_bytes(&words.take(count).collect::<Vec<_>>()))
        .map_err(|_| "a string is not UTF-8")?;
    Ok(count)
}
