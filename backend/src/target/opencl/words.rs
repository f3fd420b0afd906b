//! SPIR-V words whose ids can be renumbered without parsing them. Linking is then a copy and a patch for each id.

use std::ops::Range;

use spirv::Op;

use crate::spirv::{opcode_word, string_words};

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Words {
    words: Vec<u32>,
    /// A bit for each word, set if it is an id. Words beyond the last mask are literals.
    id_masks: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(crate) enum Word {
    Id(u32),
    Literal(u32),
}

impl Words {
    pub fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), id_masks: Vec::with_capacity(words.div_ceil(64)) }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Appends an instruction whose operands `write` gives, and returns its number of words.
    #[inline]
    pub fn instruction(&mut self, op: Op, write: impl FnOnce(&mut Words)) -> usize {
        let start = self.words.len();
        self.words.push(0);
        write(self);
        let count = self.words.len() - start;
        self.words[start] = opcode_word(op, count);
        count
    }

    /// The same for the bulk of the code, with one test for room and one write of a mask.
    #[inline(always)]
    pub fn encode<const N: usize, T: Copy>(
        &mut self,
        op: Op,
        head: [Word; N],
        operands: &[T],
        word: impl Fn(T) -> Word,
    ) -> usize {
        let (start, count) = (self.words.len(), 1 + N + operands.len());
        if start % 64 + count > 64 {
            return self.instruction(op, |out| {
                head.into_iter().for_each(|word| out.push(word));
                operands.iter().for_each(|&operand| out.push(word(operand)));
            });
        }
        self.words.resize(start + count, 0);
        let (room, mut ids) = (&mut self.words[start..], 0);
        room[0] = opcode_word(op, count);
        let mut put = |index: usize, word: Word| match word {
            Word::Id(id) => (room[index], ids) = (id, ids | 1 << index),
            Word::Literal(literal) => room[index] = literal,
        };
        for (index, &word) in head.iter().enumerate() {
            put(1 + index, word);
        }
        for (index, &operand) in operands.iter().enumerate() {
            put(1 + N + index, word(operand));
        }
        self.mark(start / 64, ids << (start % 64));
        count
    }

    #[inline]
    fn push(&mut self, word: Word) {
        match word {
            Word::Id(id) => self.id(id),
            Word::Literal(literal) => self.literal(literal),
        }
    }

    #[inline]
    pub fn literal(&mut self, word: u32) {
        self.words.push(word);
    }

    #[inline]
    pub fn id(&mut self, id: u32) {
        self.mark(self.words.len() / 64, 1 << (self.words.len() % 64));
        self.words.push(id);
    }

    #[inline(always)]
    fn mark(&mut self, index: usize, ids: u64) {
        match self.id_masks.get_mut(index) {
            Some(mask) => *mask |= ids,
            None if ids != 0 => self.add_mask(index, ids),
            None => {}
        }
    }

    #[cold]
    fn add_mask(&mut self, index: usize, ids: u64) {
        self.id_masks.resize(index, 0);
        self.id_masks.push(ids);
    }

    pub fn string(&mut self, text: &str) {
        self.words.extend(string_words(text));
    }

    /// Appends the words to `out`, with `ids[id]` in place of each id.
    pub fn relocate(&self, ids: &[u32], out: &mut Vec<u32>) {
        let start = out.len();
        out.extend_from_slice(&self.words);
        for (chunk, &mask) in out[start..].chunks_mut(64).zip(&self.id_masks) {
            let mut mask = mask;
            while mask != 0 {
                let word = &mut chunk[mask.trailing_zeros() as usize];
                *word = ids[*word as usize];
                mask &= mask - 1;
            }
        }
    }

    /// As [`Self::relocate`] for some of the words. If an id has no number yet, it appends nothing.
    pub fn relocate_range(&self, range: Range<usize>, ids: &[u32], out: &mut Vec<u32>) -> Option<()> {
        let start = out.len();
        for position in range {
            let is_id = self.id_masks.get(position / 64).is_some_and(|mask| mask >> (position % 64) & 1 != 0);
            let word = self.words[position];
            let word = if is_id { ids[word as usize] } else { word };
            if is_id && word == 0 {
                out.truncate(start);
                return None;
            }
            out.push(word);
        }
        Some(())
    }
}
