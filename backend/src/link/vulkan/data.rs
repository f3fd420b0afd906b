//! Lays out the module's data, and numbers the strings that `printf` names.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Linker;
use crate::ContentHash;
use crate::ir::{Content, Position};
use crate::spirv::limits;
use crate::target::vulkan::data::{Datum, DatumName, MOST_BYTES, RELATIVE_TAG, too_much_data};
use crate::target::vulkan::generous_alignment;
use crate::target::vulkan::plan::NodeId;
use crate::target::vulkan::reference::Reference;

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
    has_string_pointers: bool,
}

/// A string that is known only at run time is numbered from here, by its offset.
const FIRST_STRING: u32 = 1 << 30;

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
                let (offset, hash) = self.lay_out(self.datum_id(user, name), place);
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
            _ => {
                self.data.has_string_pointers = true;
                self.globals.word(FIRST_STRING)
            }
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
        if self.data.bytes.len() > BYTES_PER_STRING {
            self.data.overflow.get_or_insert(place);
        }
        let hash = ContentHash::of(&hashes).0;
        for (id, offset) in added {
            self.data.placed.insert(id, (offset, hash));
            for (within, target) in &self.datum(id).relocations {
                let start = self.data.placed[&self.datum_id(id.0, target)].0 as u32;
                let slot = self.data.bytes[(offset + within) as usize..]
                    .first_chunk_mut::<8>()
                    .expect("it holds an address");
                let low = start.wrapping_add(u64::from_le_bytes(*slot) as u32);
                *slot = (u64::from(RELATIVE_TAG) << 32 | u64::from(low)).to_le_bytes();
            }
        }
        self.data.placed[&root]
    }

    /// The number and the text of each string that a pointer may lead to, if `printf` is given one that is not a literal.
    pub(super) fn strings_by_offset(&self) -> BTreeMap<u32, String> {
        let placed = self.data.placed.iter().filter(|_| self.data.has_string_pointers);
        let mut strings = BTreeMap::new();
        for (&id, &(offset, _)) in placed.filter(|&(&id, _)| self.datum(id).relocations.is_empty()) {
            let bytes = &self.datum(id).bytes;
            // A table of strings has several, and code may point at any.
            let starts = (0..bytes.len()).filter(|&at| at == 0 || (bytes[at - 1] == 0 && bytes[at] != 0));
            let is_text = bytes.last() == Some(&0) && std::str::from_utf8(bytes).is_ok();
            strings.extend(
                starts
                    .filter(|_| is_text)
                    .map(|at| (FIRST_STRING + offset as u32 + at as u32, text(&bytes[at..]))),
            );
        }
        strings
    }
}
