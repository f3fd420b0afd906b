//! Lays out the module's data, and numbers the strings that `printf` names.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Linker;
use super::layout::PrintfString;
use crate::ContentHash;
use crate::ir::{Content, Position};
use crate::spirv::limits;
use crate::target::vulkan::data::{Datum, DatumName, MOST_BYTES, too_much_data};
use crate::target::vulkan::plan::NodeId;
use crate::target::vulkan::reference::Reference;
use crate::target::vulkan::{generous_alignment, relocation};

/// One of a node's statics.
type DatumId = (NodeId, usize);

#[derive(Default)]
pub(super) struct Data {
    pub bytes: Vec<u8>,
    /// Each with its offset and a hash of all that it reaches.
    placed: FxHashMap<DatumId, (u64, u128)>,
    /// Where the data first became too long for one string.
    pub overflow: Option<(NodeId, Position)>,
    /// Each text with the sizes of its arguments, and its number.
    pub formats: BTreeMap<(String, Box<[u32]>), u32>,
    /// The sizes of the arguments that go with strings which are known only at run time. Each list has a range of
    /// numbers, with one for each byte of the data.
    signatures: Vec<Box<[u32]>>,
    /// Where the bytes hold the offset of something, in place of its address.
    slots: Vec<u32>,
    relocation_table: Option<u64>,
}

/// The number of the string at offset zero, for a signature.
fn first_string(signature: usize) -> Option<u32> {
    (signature as u32 + 1).checked_mul(MOST_BYTES as u32)
}

/// The bytes whose digits fit one `OpString`.
pub(super) const BYTES_PER_STRING: usize = (limits::INSTRUCTION_WORDS - 3) * 2 / 16 * 16;

/// Up to the first zero. A string of SPIR-V is UTF-8.
fn text(bytes: &[u8]) -> String {
    let length = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    let mut text = String::from_utf8_lossy(&bytes[..length]).into_owned();
    text.truncate(text.floor_char_boundary(limits::STRING_BYTES));
    text
}

impl<'a> Linker<'a> {
    fn datum_id(&self, user: NodeId, name: &DatumName) -> DatumId {
        match name {
            &DatumName::Static(index) => (user, index as usize),
            DatumName::Symbol(name) => {
                let node = self.plan.named(name).expect("each symbol has been reached");
                let prepared = self.plan.node(node).prepared;
                let Content::Variable(variable) = prepared.ir.content else {
                    unreachable!("it is used as a variable")
                };
                (
                    node,
                    prepared.statics.position(variable).expect("it is in global or constant memory") as usize,
                )
            }
        }
    }

    fn datum(&self, (node, index): DatumId) -> &'a Datum {
        &self.plan.node(node).prepared.data[index]
    }

    pub(super) fn data_constant(
        &mut self,
        number: usize,
        reference: &Reference,
        place: (NodeId, Position),
    ) -> u32 {
        let user = self.instances[number].instance.node;
        match reference {
            Reference::Datum(name) => {
                let id = self.datum_id(user, name);
                let (offset, hash) = self.lay_out(id, place);
                self.instances[number].relocates |= !self.datum(id).relocations.is_empty();
                self.instances[number].hashes.push(hash);
                self.globals.long(offset)
            }
            Reference::Format(name, offset, sizes) => {
                let text = text(
                    self.datum(self.datum_id(user, name)).bytes.get(*offset as usize..).unwrap_or_default(),
                );
                self.instances[number].hashes.push(ContentHash::of(&text).0);
                let count = self.data.formats.len() as u32;
                let format = *self.data.formats.entry((text, sizes.clone())).or_insert(count);
                self.globals.word(format)
            }
            Reference::PrintfWords => self.globals.long((self.settings.printf_buffer_bytes / 4).into()),
            Reference::AllStrings(sizes) => {
                let first = self.number_all_strings(sizes, place);
                self.globals.word(first)
            }
            Reference::Relocations => {
                let Data { bytes, slots, relocation_table, .. } = &mut self.data;
                let offset = *relocation_table.get_or_insert_with(|| relocation::add_table(bytes, slots));
                self.note_overflow(place);
                self.globals.long(offset)
            }
            _ => unreachable!("{reference:?} is not about the data"),
        }
    }

    fn number_all_strings(&mut self, sizes: &[u32], place: (NodeId, Position)) -> u32 {
        let signatures = &mut self.data.signatures;
        let signature = signatures.iter().position(|known| **known == *sizes).unwrap_or(signatures.len());
        let Some(first) = first_string(signature) else {
            let message = format!(
                "for Vulkan, formats that are not literals can go with at most {signature} lists of argument sizes"
            );
            self.refuse(place, message);
            return 0;
        };
        if signature == signatures.len() {
            signatures.push(sizes.into());
        }
        first
    }

    fn note_overflow(&mut self, place: (NodeId, Position)) {
        if self.data.bytes.len() > BYTES_PER_STRING {
            self.data.overflow.get_or_insert(place);
        }
    }

    /// Gives a datum its place, and all whose addresses it holds theirs.
    fn lay_out(&mut self, root: DatumId, place: (NodeId, Position)) -> (u64, u128) {
        let (mut pending, mut added, mut hashes) = (vec![root], Vec::new(), Vec::new());
        while let Some(id) = pending.pop() {
            if let Some(&(_, hash)) = self.data.placed.get(&id) {
                hashes.push(hash);
                continue;
            }
            let datum = self.datum(id);
            let offset = (self.data.bytes.len() as u64)
                .next_multiple_of(generous_alignment(datum.bytes.len() as u64, datum.alignment));
            if offset + datum.bytes.len() as u64 > MOST_BYTES {
                self.refuse(place, too_much_data());
                return (0, 0);
            }
            self.data.bytes.resize(offset as usize, 0);
            self.data.bytes.extend(&datum.bytes);
            self.data.placed.insert(id, (offset, 0));
            hashes.push(ContentHash::of(datum).0);
            added.push((id, offset));
            pending.extend(datum.relocations.iter().map(|(_, target)| self.datum_id(id.0, target)));
        }
        self.note_overflow(place);
        let hash = ContentHash::of(&hashes).0;
        for (id, offset) in added {
            self.data.placed.insert(id, (offset, hash));
            for (within, target) in &self.datum(id).relocations {
                let start = self.data.placed[&self.datum_id(id.0, target)].0;
                let slot = self.data.bytes[(offset + within) as usize..]
                    .first_chunk_mut::<8>()
                    .expect("it holds an address");
                *slot = start.wrapping_add(u64::from_le_bytes(*slot)).to_le_bytes();
                self.data.slots.push((offset + within) as u32);
            }
        }
        self.data.placed[&root]
    }

    /// Each string that a pointer may lead to, once for each signature.
    pub(super) fn strings_by_offset(&self) -> Vec<PrintfString> {
        let placed = self.data.placed.iter().filter(|_| !self.data.signatures.is_empty());
        let mut texts = BTreeMap::new();
        for (&id, &(offset, _)) in placed.filter(|&(&id, _)| self.datum(id).relocations.is_empty()) {
            let bytes = &self.datum(id).bytes;
            // A table of strings has several, and code may point at any.
            let starts = (0..bytes.len()).filter(|&at| at == 0 || (bytes[at - 1] == 0 && bytes[at] != 0));
            let is_text = bytes.last() == Some(&0) && std::str::from_utf8(bytes).is_ok();
            texts
                .extend(starts.filter(|_| is_text).map(|at| (offset as u32 + at as u32, text(&bytes[at..]))));
        }
        let mut strings = Vec::new();
        for (signature, sizes) in self.data.signatures.iter().enumerate() {
            let first = first_string(signature).expect("it has been given its numbers");
            strings.extend(texts.iter().map(|(offset, text)| PrintfString {
                id: first + offset,
                text: text.clone(),
                argument_sizes: sizes.to_vec(),
            }));
        }
        strings
    }
}
