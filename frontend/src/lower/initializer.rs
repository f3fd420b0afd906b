//! Gives objects their first values. What an initializer leaves out is zero, so an object is cleared once and
//! then only the other parts are stored.

use spvc_backend::AddressSpace as IrSpace;

use super::Lowerer;
use super::memory::Memory;
use super::place::Storage;
use crate::tree::{Constant, ExprKind, Initializer, InitializerId, LocalId};
use crate::types::{RecordKind, Type};

/// What an object holds before its parts are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Unknown,
    Zero,
}

impl Lowerer<'_> {
    pub(super) fn initialize_local(&mut self, local: LocalId, id: InitializerId) -> Storage {
        let (storage, tree) = (self.local(local), self.tree);
        match (storage, &tree[id]) {
            (Storage::Memory(memory), initializer) => self.initialize(memory, initializer, Contents::Unknown),
            (_, &Initializer::Value(value)) => {
                let value = self.value(value);
                if let Some(name) = self.debug_name(local) {
                    self.builder.name_result(value, name.text());
                }
                self.write(storage.into(), value);
            }
            (_, Initializer::Constant(constant)) => {
                let value = self.constant_as_value(tree[local].ty, constant);
                self.write(storage.into(), value);
            }
            (_, Initializer::Aggregate(_)) => unreachable!("aggregates are in memory"),
        }
        storage
    }

    pub(super) fn initialize_object(&mut self, memory: Memory, id: InitializerId) {
        self.initialize(memory, &self.tree[id], Contents::Unknown);
    }

    fn initialize(&mut self, memory: Memory, initializer: &Initializer, contents: Contents) {
        match initializer {
            &Initializer::Value(value) => {
                if contents == Contents::Unknown || !matches!(self.tree[value].kind, ExprKind::Constant(0)) {
                    self.evaluate_into(memory, value);
                }
            }
            Initializer::Constant(constant) if self.is_worth_a_table(memory.ty, constant) => {
                let table = self.define(IrSpace::Constant, memory.ty, memory.alignment, Some(constant));
                self.copy(memory, Memory { pointer: table, ty: memory.ty.unqualified(), ..memory });
            }
            Initializer::Constant(constant) => self.store_constant(memory, constant, contents),
            Initializer::Aggregate(parts) => self.initialize_parts(memory, parts, contents, Self::initialize),
        }
    }

    /// Whether to copy a constant from constant memory, which is scarce, rather than store its parts.
    fn is_worth_a_table(&self, ty: Type, constant: &Constant) -> bool {
        const MOST_STORES: u64 = 16;
        const MOST_BYTES_PER_PART: u64 = 64;
        let (mut pending, mut part_count) = (vec![constant], 0);
        while let Some(constant) = pending.pop() {
            match constant {
                Constant::Aggregate(parts) => pending.extend(parts.iter().map(|(_, part)| part)),
                _ => part_count += 1,
            }
        }
        part_count > MOST_STORES && self.size_of(ty) <= part_count * MOST_BYTES_PER_PART
    }

    fn store_constant(&mut self, memory: Memory, constant: &Constant, contents: Contents) {
        match constant {
            Constant::Zero if contents == Contents::Zero => {}
            Constant::Zero => self.clear(memory),
            Constant::Aggregate(parts) if memory.ty.is_aggregate() => {
                self.initialize_parts(memory, parts, contents, Self::store_constant);
            }
            _ => {
                let value = self.constant_as_value(memory.ty, constant);
                self.store(memory, value);
            }
        }
    }

    /// The parts that are not listed are zero.
    fn initialize_parts<Part>(
        &mut self,
        whole: Memory,
        parts: &[(u64, Part)],
        mut contents: Contents,
        initialize: fn(&mut Self, Memory, &Part, Contents),
    ) {
        let are_all_listed = match whole.ty.as_array() {
            Some((_, length)) => length == Some(parts.len() as u64),
            None => {
                let record = self.record(whole.ty);
                record.id.kind() == RecordKind::Struct && record.fields.len() == parts.len()
            }
        };
        if contents == Contents::Unknown && !are_all_listed {
            self.clear(whole);
            contents = Contents::Zero;
        }
        for (index, part) in parts {
            let (memory, bits) = if whole.ty.is_array() {
                let index = self.size(*index);
                (self.element(whole, index), None)
            } else {
                (self.field(whole, *index as usize), self.record(whole.ty).fields[*index as usize].bits)
            };
            if let Some(range) = bits {
                let staged = self.temporary(memory.ty);
                initialize(self, staged, part, Contents::Unknown);
                let value = self.load(staged);
                self.write_bits(memory, range, value);
            } else {
                self.nested(|this| initialize(this, memory, part, contents));
            }
        }
    }
}
