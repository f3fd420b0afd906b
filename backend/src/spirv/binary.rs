//! Finished modules, whoever made them, as lists of instructions in which each word's meaning is known. That lets
//! the linker renumber, and the disassembler print, instructions that spvc never emits.

use smallvec::SmallVec;
use spirv::Op;

use super::{Header, Kind, Section, SpirvVersion, string_words};

/// Zero is no id.
pub(crate) type Id = u32;

pub(crate) struct Binary {
    pub version: SpirvVersion,
    pub generator: u32,
    pub instructions: Vec<Instruction>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Instruction {
    pub op: Op,
    pub ty: Id,
    pub result: Id,
    pub operands: SmallVec<[Word; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    pub kind: Kind,
    pub value: u32,
}

impl Word {
    pub fn id(value: Id) -> Self {
        Self { kind: Kind::Id, value }
    }

    /// A value of one of the grammar's enumerations.
    pub fn enumerant(enumeration: &str, value: u32) -> Self {
        Self { kind: Kind::enumerant(enumeration), value }
    }

    pub fn text(text: &str) -> impl Iterator<Item = Self> {
        string_words(text).map(|value| Self { kind: Kind::Text, value })
    }
}

/// The bytes of the string that these words begin with.
pub(crate) fn text_bytes(words: &[Word]) -> Vec<u8> {
    words.iter().flat_map(|word| word.value.to_le_bytes()).take_while(|&byte| byte != 0).collect()
}

impl Instruction {
    pub fn new(op: Op, ty: Id, result: Id, operands: impl IntoIterator<Item = Word>) -> Self {
        Self { op, ty, result, operands: operands.into_iter().collect() }
    }

    pub fn name(id: Id, text: &str) -> Self {
        Self::new(Op::Name, 0, 0, [Word::id(id)].into_iter().chain(Word::text(text)))
    }

    /// A word after the type and the result, or zero past the end.
    pub fn word(&self, index: usize) -> u32 {
        self.operands.get(index).map_or(0, |word| word.value)
    }

    /// The string that begins at a word.
    pub fn text(&self, index: usize) -> String {
        String::from_utf8_lossy(&text_bytes(self.operands.get(index..).unwrap_or_default())).into_owned()
    }

    pub fn push(&mut self, kind: Kind, value: u32) {
        match kind {
            Kind::Type => self.ty = value,
            Kind::Result => self.result = value,
            _ => self.operands.push(Word { kind, value }),
        }
    }

    /// Its type, and the ids among its operands.
    pub fn uses(&self) -> impl Iterator<Item = Id> {
        let operands = self.operands.iter().filter(|word| word.kind == Kind::Id).map(|word| word.value);
        (self.ty != 0).then_some(self.ty).into_iter().chain(operands)
    }

    /// Changes what [`Self::uses`] gives.
    pub fn replace_uses(&mut self, mut replace: impl FnMut(Id) -> Id) {
        if self.ty != 0 {
            self.ty = replace(self.ty);
        }
        for word in self.operands.iter_mut().filter(|word| word.kind == Kind::Id) {
            word.value = replace(word.value);
        }
    }

    /// Changes every id, the result too.
    pub fn renumber(&mut self, mut number: impl FnMut(Id) -> Id) {
        self.replace_uses(&mut number);
        if self.result != 0 {
            self.result = number(self.result);
        }
    }

    pub fn word_count(&self) -> usize {
        1 + usize::from(self.ty != 0) + usize::from(self.result != 0) + self.operands.len()
    }
}

impl Binary {
    pub fn bound(&self) -> Id {
        self.instructions.iter().map(|instruction| instruction.result).max().unwrap_or(0) + 1
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = Section::default();
        for instruction in &self.instructions {
            let ids = [instruction.ty, instruction.result].into_iter().filter(|&id| id != 0);
            words.add(instruction.op, ids.chain(instruction.operands.iter().map(|word| word.value)));
        }
        Header { version: self.version, generator: self.generator, bound: self.bound() }.module(&[words])
    }
}
