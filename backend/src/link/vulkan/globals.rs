//! The module's ids and sections, with each type, constant and string declared once.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Decoration, Op, StorageClass};

use crate::spirv::{Section, Sections, opcode_word};

#[derive(Default)]
pub(super) struct Globals {
    pub sections: Sections,
    pub reflection: Section,
    pub last_id: u32,
    pub variable_count: usize,
    /// By their words, with zero for the result.
    shared: FxHashMap<SmallVec<[u32; 6]>, u32>,
    strings: FxHashMap<Box<str>, u32>,
    instruction_sets: FxHashMap<&'static str, u32>,
}

impl Globals {
    pub fn fresh_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// The id of a whole instruction, which has zero for its result.
    pub fn share(&mut self, words: &[u32], has_type: bool) -> u32 {
        if let Some(&id) = self.shared.get(words) {
            return id;
        }
        let id = self.fresh_id();
        let out = &mut self.sections.globals.0;
        let result = out.len() + 1 + usize::from(has_type);
        out.extend_from_slice(words);
        out[result] = id;
        self.shared.insert(words.into(), id);
        id
    }

    pub fn ty(&mut self, op: Op, operands: &[u32]) -> u32 {
        let head = [opcode_word(op, 2 + operands.len()), 0];
        self.share(&head.iter().chain(operands).copied().collect::<SmallVec<[u32; 6]>>(), false)
    }

    pub fn constant(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let head = [opcode_word(op, 3 + operands.len()), ty, 0];
        self.share(&head.iter().chain(operands).copied().collect::<SmallVec<[u32; 6]>>(), true)
    }

    pub fn integer_type(&mut self, bits: u32) -> u32 {
        self.ty(Op::TypeInt, &[bits, 0])
    }

    pub fn word(&mut self, word: u32) -> u32 {
        let ty = self.integer_type(32);
        self.constant(Op::Constant, ty, &[word])
    }

    pub fn long(&mut self, number: u64) -> u32 {
        let ty = self.integer_type(64);
        self.constant(Op::Constant, ty, &[number as u32, (number >> 32) as u32])
    }

    /// A word that the host sets, by its number, when it makes a pipeline.
    pub fn specialized(&mut self, number: u32, default: u32) -> u32 {
        let (ty, id) = (self.integer_type(32), self.fresh_id());
        self.sections.globals.add(Op::SpecConstant, [ty, id, default]);
        self.sections.annotations.decorate(id, Decoration::SpecId, [number]);
        id
    }

    /// Arithmetic on such words.
    pub fn computed(&mut self, op: Op, left: u32, right: u32) -> u32 {
        let ty = self.integer_type(32);
        self.constant(Op::SpecConstantOp, ty, &[op as u32, left, right])
    }

    /// `pointer` is its type.
    pub fn variable_of(&mut self, pointer: u32, class: StorageClass) -> u32 {
        let id = self.fresh_id();
        self.sections.globals.add(Op::Variable, [pointer, id, class as u32]);
        self.variable_count += 1;
        id
    }

    pub fn variable(&mut self, pointee: u32, class: StorageClass) -> u32 {
        let pointer = self.ty(Op::TypePointer, &[class as u32, pointee]);
        self.variable_of(pointer, class)
    }

    /// A struct whose members are words apart, from an offset on. A block is never shared with a plain struct.
    pub fn block(&mut self, members: &[u32], start: u32, decoration: Option<Decoration>) -> u32 {
        let id = self.fresh_id();
        self.sections.globals.add(Op::TypeStruct, [id].into_iter().chain(members.iter().copied()));
        let annotations = &mut self.sections.annotations;
        annotations.decorate(id, Decoration::Block, []);
        for member in 0..members.len() as u32 {
            annotations.add(Op::MemberDecorate, [id, member, Decoration::Offset as u32, start + 4 * member]);
            if let Some(decoration) = decoration {
                annotations.add(Op::MemberDecorate, [id, member, decoration as u32]);
            }
        }
        id
    }

    pub fn string(&mut self, text: &str) -> u32 {
        if let Some(&id) = self.strings.get(text) {
            return id;
        }
        let id = self.fresh_id();
        self.sections.strings.with_string(Op::String, [id], text, []);
        self.strings.insert(text.into(), id);
        id
    }

    pub fn instruction_set(&mut self, name: &'static str) -> u32 {
        *self.instruction_sets.entry(name).or_insert_with(|| {
            self.last_id += 1;
            self.sections.instruction_sets.with_string(Op::ExtInstImport, [self.last_id], name, []);
            self.last_id
        })
    }
}
