//! What the C header and the Rust module share: names that a host's compiler takes, and structs with their
//! padding spelled out, so that no host's rules of layout matter.

use std::fmt::Write;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Description, Storage, Struct, vulkan};

/// The names of one scope.
#[derive(Default)]
pub(super) struct Names {
    taken: FxHashSet<String>,
    /// For each name that was asked for again, the last number that it was given.
    repeats: FxHashMap<String, usize>,
}

impl Names {
    pub fn unique(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.repeats.entry(wanted.clone()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }

    pub fn identifier(&mut self, text: &str, is_reserved: fn(&str) -> bool) -> String {
        self.unique(identifier(text, is_reserved))
    }
}

/// An identifier in ASCII that is not reserved.
pub(super) fn identifier(text: &str, is_reserved: fn(&str) -> bool) -> String {
    let mut name = String::new();
    for character in text.chars() {
        match character {
            _ if character.is_ascii_alphanumeric() => name.push(character),
            '_' | '-' | '.' | ' ' => name.push('_'),
            _ => _ = write!(name, "u{:04X}", u32::from(character)),
        }
    }
    // C reserves most names that begin with `_`, and SPIRV-Cross has the prefix `spvc_`.
    if !name.starts_with(char::is_alphabetic) || name.to_ascii_lowercase().starts_with("spvc_") {
        name.insert(0, 'x');
    }
    if is_reserved(&name) {
        name.push('_');
    }
    name
}

pub(super) struct HostStruct<'a> {
    pub source: &'a Struct,
    pub name: String,
    /// Whether its members are less aligned than their types ask. If not, it needs its alignment stated.
    pub is_packed: bool,
    pub members: Vec<Member>,
}

pub(super) struct Member {
    pub name: String,
    pub offset: u64,
    /// Never bits, and a struct has the host's name.
    pub element: Storage,
    pub dimensions: Vec<u64>,
}

impl Member {
    fn bytes(name: String, offset: u64, size: u64) -> Self {
        Self { name, offset, element: Storage::Unsigned(8), dimensions: vec![size] }
    }
}

impl Description {
    /// Whether [`structs`] can lay it out, as it can all that the compiler describes.
    pub(crate) fn is_sound(&self) -> bool {
        let sized = self.structs.iter().filter(|source| source.size > 0);
        let names: FxHashSet<&str> = sized.clone().map(|source| &*source.name).collect();
        let mut fields = sized.clone().flat_map(|source| &source.fields).filter(|field| field.size > 0);
        self.structs.iter().all(|source| source.alignment > 0)
            && fields.all(|field| {
                field.offset.checked_add(field.size).is_some()
                    && match &field.storage {
                        Storage::Signed(bits) | Storage::Unsigned(bits) | Storage::Float(bits) => *bits >= 8,
                        Storage::Struct(name) => names.contains(&**name),
                        Storage::Bits { .. } => true,
                    }
            })
    }
}

/// The structs that have a size. `name_of` names each, in the scope of the file.
pub(super) fn structs<'a>(
    description: &'a Description,
    mut name_of: impl FnMut(&str) -> String,
    is_reserved: fn(&str) -> bool,
) -> Vec<HostStruct<'a>> {
    let sized = description.structs.iter().filter(|source| source.size > 0);
    let known: Known = sized.clone().map(|source| (&*source.name, (name_of(&source.name), source))).collect();
    // In C++, a member cannot have the name of a type that its struct uses.
    let types: FxHashSet<&str> = known.values().map(|(name, _)| name.as_str()).collect();
    let lay_out = |source| {
        let mut names = Names::default();
        host_struct(source, &known, |text| {
            let name = names.identifier(text, is_reserved);
            if types.contains(&*name) { names.unique(name + "_") } else { name }
        })
    };
    sized.map(lay_out).collect()
}

/// Each struct, with the host's name for it.
type Known<'a> = FxHashMap<&'a str, (String, &'a Struct)>;

fn host_struct<'a>(
    source: &'a Struct,
    known: &Known,
    mut name_of: impl FnMut(&str) -> String,
) -> HostStruct<'a> {
    // Rust lets a packed struct neither state an alignment nor hold a struct that does.
    let is_packed = source.alignment == 1
        && !source.fields.iter().any(|field| matches!(field.storage, Storage::Struct(_)));
    let mut members = Vec::new();
    let mut gaps = Vec::new();
    let mut end = 0;
    for field in source.fields.iter().filter(|field| field.size > 0) {
        let (element, alignment) = match field.storage {
            Storage::Signed(bits) => (Storage::Signed(bits), bits / 8),
            // Neither language has a half that every compiler knows.
            Storage::Unsigned(bits) | Storage::Float(bits @ 16) => (Storage::Unsigned(bits), bits / 8),
            Storage::Float(bits) => (Storage::Float(bits), bits / 8),
            Storage::Struct(ref name) => {
                (Storage::Struct(known[&**name].0.clone()), known[&**name].1.alignment)
            }
            Storage::Bits { .. } => continue,
        };
        let name = name_of(field.name.as_deref().unwrap_or("unnamed"));
        let is_aligned = is_packed || (field.offset % alignment == 0 && alignment <= source.alignment);
        // A `[[no_unique_address]]` member may have left its last bytes to the next.
        let is_cut_short =
            matches!(&field.storage, Storage::Struct(name) if field.size < known[&**name].1.size);
        members.push(if is_aligned && !is_cut_short {
            Member { name, offset: field.offset, element, dimensions: field.dimensions.clone() }
        } else {
            Member::bytes(name, field.offset, field.size)
        });
        gaps.push(end..field.offset);
        end = end.max(field.offset + field.size);
    }
    gaps.push(if source.union && end < source.size { 0 } else { end }..source.size);
    // Padding is named last, so that a field that is called `padding` keeps its name.
    let gaps = gaps.into_iter().filter(|gap| !gap.is_empty());
    members.extend(gaps.map(|gap| Member::bytes(name_of("padding"), gap.start, gap.end - gap.start)));
    members.sort_by_key(|member| member.offset);
    HostStruct { source, name: known[&*source.name].0.clone(), is_packed, members }
}

/// The text of a constant for each kernel's name and each named argument's index, and for Vulkan their layout.
pub(super) fn constants(
    description: &Description,
    mut define: impl FnMut(String, Constant) -> String,
) -> String {
    let of_module = match &description.vulkan {
        Some(layout) => vulkan::module_constants(layout),
        None => {
            vec![("build_options".into(), Constant::Text(description.requirements.build_options.join(" ")))]
        }
    };
    let mut text: String = of_module.into_iter().map(|(name, value)| define(name, value)).collect();
    for kernel in &description.kernels {
        text += "\n";
        text += &define(format!("{}_kernel", kernel.name), Constant::Text(kernel.name.clone()));
        for (argument, index) in kernel.arguments.iter().zip(0..) {
            let Some(name) = &argument.name else { continue };
            text += &define(format!("{}_argument_{name}", kernel.name), Constant::Number(index));
        }
        text.extend(vulkan::kernel_constants(kernel).into_iter().map(|(name, value)| define(name, value)));
    }
    text
}

pub(super) enum Constant {
    Text(String),
    Number(u64),
    /// Never empty.
    Bytes(Vec<u8>),
}

/// The function that a host gives the module to.
pub(super) fn loader(description: &Description) -> &'static str {
    if description.vulkan.is_some() { "vkCreateShaderModule" } else { "clCreateProgramWithIL" }
}

/// Adds the elements of an array of bytes, as both languages write them, and then `end`.
pub(super) fn with_byte_rows(start: String, bytes: &[u8], end: &str) -> String {
    const ROW: usize = 24;
    const INDENT: usize = 3;
    /// Each element is copied at this width, which takes one instruction, and the next covers the excess.
    const WIDE: usize = 8;
    static ELEMENTS: LazyLock<[([u8; WIDE], usize); 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| {
            let (text, mut padded) = (format!(" {byte},"), [0; WIDE]);
            padded[..text.len()].copy_from_slice(text.as_bytes());
            (padded, text.len())
        })
    });
    let (elements, mut text) = (&*ELEMENTS, start.into_bytes());
    text.reserve(bytes.len() * 4 + end.len());
    let mut line = [b' '; ROW * WIDE];
    for row in bytes.chunks(ROW) {
        let mut length = INDENT;
        for &byte in row {
            let (element, width) = &elements[usize::from(byte)];
            line[length..length + WIDE].copy_from_slice(element);
            length += width;
        }
        line[length] = b'\n';
        text.extend_from_slice(&line[..=length]);
    }
    text.extend_from_slice(end.as_bytes());
    String::from_utf8(text).expect("the rows are ASCII")
}
