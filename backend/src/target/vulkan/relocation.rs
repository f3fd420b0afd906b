//! Addresses in initializers. The host copies the module's data to a buffer and knows of no relocations, so the first
//! launch that needs them writes them itself.
//!
//! Until then each *slot* holds a placeholder, and a table at the end of the data says what belongs there. A work-item
//! cannot wait for another group. So each one that finds the table unfinished goes through all of it, and replaces only
//! what is still the placeholder: by then the program may have assigned to a slot.

use spirv::{MemorySemantics, Op, Scope};

use super::reference::{PushConstantKind, Reference};
use super::shader::{Pointer, Shader};
use super::shape::Form;
use crate::build::MemoryAccess;
use crate::ir::Value;

/// Arbitrary bits, which a program is unlikely to assign.
const PLACEHOLDER: u64 = 0xA7C3_9D5B_E18F_B6D9;

/// The slot's offset in a word, and the target's in two.
const ENTRY_BYTES: u64 = 12;

/// Appends the table for some slots, each of which holds the offset of its target, and gives its own offset. Its first
/// word counts the entries until all are written, and is zero from then on.
pub(crate) fn add_table(data: &mut Vec<u8>, slots: &[u32]) -> u64 {
    let start = data.len().next_multiple_of(4);
    data.resize(start, 0);
    data.extend((slots.len() as u32).to_le_bytes());
    for &slot in slots {
        let bytes = data[slot as usize..].first_chunk_mut().expect("it holds an address");
        let target = std::mem::replace(bytes, PLACEHOLDER.to_le_bytes());
        data.extend(slot.to_le_bytes().into_iter().chain(target));
    }
    start as u64
}

impl Shader<'_> {
    pub(super) fn relocate(&mut self) {
        let data = self.launch(PushConstantKind::ConstantData);
        let start = self.late_constant(Reference::Relocations, self.address_type);
        let table = self.binary(Op::IAdd, data, start);
        let memory = MemorySemantics::UNIFORM_MEMORY;
        let count = self.on_word(Op::AtomicLoad, table, memory | MemorySemantics::ACQUIRE, &[]);
        let is_unfinished = self.compare_with(Op::INotEqual, count, 0);
        self.when(is_unfinished, |this| {
            let (zero, table) = (this.word(0), Pointer::new(table, Form::Address));
            this.count(zero, count, |this, index| {
                let entry = this.advance_by(table, index, ENTRY_BYTES);
                let [slot, target] = [(4, this.word_type), (8, this.address_type)].map(|(offset, ty)| {
                    let field = this.advance(entry, offset);
                    let offset = this.load(field, ty, MemoryAccess::aligned(4));
                    let offset = this.resize(offset, 64);
                    this.binary(Op::IAdd, data, offset)
                });
                this.fill_slot(slot, target);
                this.with(Op::IAdd, index, 1)
            });
            this.on_word(Op::AtomicExchange, table.value, memory | MemorySemantics::ACQUIRE_RELEASE, &[zero]);
        });
    }

    /// In a packed struct, a slot has parts of three words.
    fn fill_slot(&mut self, slot: Value, target: Value) {
        let within = self.with(Op::BitwiseAnd, slot, 3);
        let (first, shift) = (self.binary(Op::ISub, slot, within), self.with(Op::IMul, within, 8));
        let [ones, placeholder] = [u64::MAX, PLACEHOLDER].map(|bits| self.like(slot, bits));
        let [masks, placeholders, targets] = [ones, placeholder, target].map(|bits| self.spread(bits, shift));
        for word in 0..3 {
            let address = self.add_constant(first, 4 * word as u64);
            let change = self.binary(Op::BitwiseXor, placeholders[word], targets[word]);
            self.until(|this| {
                let old = this.on_word(Op::AtomicLoad, address, MemorySemantics::empty(), &[]);
                let own = this.binary(Op::BitwiseAnd, old, masks[word]);
                let is_unwritten = this.compare(Op::IEqual, own, placeholders[word]);
                let written = this.binary(Op::BitwiseXor, old, change);
                let new = this.select(is_unwritten, written, old);
                let found =
                    this.on_word(Op::AtomicCompareExchange, address, MemorySemantics::empty(), &[new, old]);
                this.compare(Op::IEqual, found, old)
            });
        }
    }

    /// The words of 64 bits that are shifted left by less than 32.
    fn spread(&mut self, bits: Value, shift: Value) -> [Value; 3] {
        let high = self.with(Op::ShiftRightLogical, bits, 32);
        let [low, high] = [bits, high].map(|part| {
            let shifted = self.binary(Op::ShiftLeftLogical, part, shift);
            self.cut(shifted, 4)
        });
        [low[0], low[1], high[1]]
    }

    fn on_word(&mut self, op: Op, address: Value, semantics: MemorySemantics, values: &[Value]) -> Value {
        let pointer = self.buffer_pointer(address, None, self.word_type);
        self.native_atomic(op, pointer, Scope::Device, semantics, values).expect("it gives the old value")
    }
}
