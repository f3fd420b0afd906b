//! From the IR's instructions to words, for any target.

use super::opencl::storage_class;
use super::opencl::words::{Word, Words};
use crate::ir::{Definition, Operand, Value};

/// Ids for one definition, from zero: its declarations, and then its function, parameters, blocks and results.
pub(crate) struct Numbering<'a> {
    definition: &'a Definition,
    /// For each live value.
    ids: Vec<u32>,
    pub first_block_id: u32,
    pub id_count: u32,
}

impl<'a> Numbering<'a> {
    pub fn new(definition: &'a Definition) -> Self {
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
        Self { definition, ids, first_block_id, id_count }
    }

    #[inline]
    pub fn id(&self, value: Value) -> u32 {
        self.ids[value.index()]
    }

    /// Appends an instruction, and gives its number of words. A declaration has zero for its result.
    #[inline]
    pub fn encode(&self, value: Value, out: &mut Words) -> usize {
        let instruction = &self.definition.instructions[value];
        let operands = self.definition.instructions.operands(value);
        let word = |operand| self.word(operand);
        let result = if instruction.home.is_module() { Word::Literal(0) } else { Word::Id(self.id(value)) };
        match instruction.ty {
            Some(ty) => out.encode(instruction.op, [Word::Id(self.id(ty.0)), result], operands, word),
            None if instruction.home.is_module() => out.encode(instruction.op, [result], operands, word),
            None => out.encode(instruction.op, [], operands, word),
        }
    }

    #[inline(always)]
    fn word(&self, operand: Operand) -> Word {
        match operand {
            Operand::Value(value) => Word::Id(self.id(value)),
            Operand::Block(block) => Word::Id(self.first_block_id + block.0),
            Operand::Literal(word) => Word::Literal(word),
            Operand::Space(space) => Word::Literal(storage_class(space) as u32),
        }
    }
}
