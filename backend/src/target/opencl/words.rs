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

    #[inline]
    pub fn literal(&mut self, word: u32) {
        self.words.push(word);
    }

    #[inline]
    pub fn id(&mut self, id: u32) {
        let position = self.words.len();
        match self.id_masks.get_mut(position / 64) {
            Some(mask) => *mask |= 1 << (position % 64),
            None => self.add_mask(position),
        }
        self.words.push(id);
    }

    #[cold]
    fn add_mask(&mut self, first_id: usize) {
        self.id_masks.resize(first_id / 64, 0);
        self.id_masks.push(1 << (first_id % 64));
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
