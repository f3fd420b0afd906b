//! The one place that knows how a module is laid out. Both linkers fill [`Sections`] in whatever order suits them, and
//! every module becomes bytes through [`Header::module`].

use spirv::{Decoration, Op};

use super::limits;
use super::version::SpirvVersion;

/// The first word of an instruction.
pub(crate) fn opcode_word(op: Op, word_count: usize) -> u32 {
    (word_count as u32) << 16 | op as u32
}

/// A literal string: its bytes, and at least one zero.
pub(crate) fn string_words(text: &str) -> impl Iterator<Item = u32> {
    let (whole, rest) = text.as_bytes().as_chunks::<4>();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    whole.iter().copied().chain([last]).map(u32::from_le_bytes)
}

/// Instructions with their final ids.
#[derive(Clone, Default)]
pub(crate) struct Section(pub Vec<u32>);

impl Section {
    pub fn add(&mut self, op: Op, operands: impl IntoIterator<Item = u32>) {
        let start = self.0.len();
        self.0.push(0);
        self.0.extend(operands);
        self.0[start] = opcode_word(op, self.0.len() - start);
    }

    pub fn with_string<const N: usize>(
        &mut self,
        op: Op,
        before: [u32; N],
        text: &str,
        after: impl IntoIterator<Item = u32>,
    ) {
        self.add(op, before.into_iter().chain(string_words(text)).chain(after));
    }

    /// A name that is too long is left out, since nothing depends on it.
    pub fn name(&mut self, id: u32, name: &str) {
        if name.len() <= limits::STRING_BYTES {
            self.with_string(Op::Name, [id], name, []);
        }
    }

    pub fn decorate<const N: usize>(&mut self, id: u32, decoration: Decoration, literals: [u32; N]) {
        self.add(Op::Decorate, [id, decoration as u32].into_iter().chain(literals));
    }

    pub fn append(&mut self, other: &Section) {
        self.0.extend_from_slice(&other.0);
    }
}

/// The parts of a module: as words, or as instructions that are yet to be numbered.
#[derive(Default)]
pub(crate) struct Sections<S = Section> {
    pub capabilities: S,
    pub extensions: S,
    pub instruction_sets: S,
    pub memory_model: S,
    pub entry_points: S,
    pub execution_modes: S,
    /// With `OpSource` and its kin, which follow the strings that they name.
    pub strings: S,
    pub names: S,
    pub annotations: S,
    /// Types, constants and variables.
    pub globals: S,
    pub imported_functions: S,
    pub functions: S,
}

impl<S> Sections<S> {
    /// In the order of the specification's logical layout (section 2.4).
    pub fn in_order(self) -> [S; 12] {
        [
            self.capabilities,
            self.extensions,
            self.instruction_sets,
            self.memory_model,
            self.entry_points,
            self.execution_modes,
            self.strings,
            self.names,
            self.annotations,
            self.globals,
            self.imported_functions,
            self.functions,
        ]
    }
}

pub(crate) struct Header {
    pub version: SpirvVersion,
    pub generator: u32,
    /// One more than the highest id.
    pub bound: u32,
}

impl Header {
    pub const WORDS: usize = 5;
    /// What spvc has for its generator, since it has no number in Khronos's registry.
    pub const UNREGISTERED: u32 = 0;

    /// The bytes of a module with this header.
    pub fn module(self, sections: &[Section]) -> Vec<u8> {
        let length: usize = sections.iter().map(|section| section.0.len()).sum();
        let mut words = Vec::with_capacity(Self::WORDS + length);
        let header = [spirv::MAGIC_NUMBER, self.version.word(), self.generator, self.bound, 0];
        words.extend(header.map(u32::to_le_bytes));
        for section in sections {
            words.extend(section.0.iter().map(|word| word.to_le_bytes()));
        }
        words.into_flattened()
    }
}
