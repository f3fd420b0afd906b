//! An object for Vulkan that is complete is a module that runs. Shaders cannot be linked, so it also carries the object
//! that it was made with, in [marks](super::marks::OBJECT).

use spirv::{MemoryModel, Op};

use super::{hexadecimal, marks};
use crate::spirv::{Binary, Header, Section, SpirvVersion, limits};

/// The bytes whose digits fit one mark.
const BYTES_PER_MARK: usize = (limits::STRING_BYTES - marks::OBJECT.len()) / 2;

/// `module` is what [`link_for_vulkan`](super::link_for_vulkan) made.
pub fn carry_object(module: &[u8], object: &[u8]) -> Vec<u8> {
    let mut words: Vec<u32> = module.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (version, mut bound) =
        (SpirvVersion::ALL.into_iter().find(|known| known.word() == words[1]), words[3]);
    let mut strings = Section::default();
    for part in object.chunks(BYTES_PER_MARK) {
        let text = String::from(marks::OBJECT) + &hexadecimal(part);
        strings.with_string(Op::String, [bound], &text, []);
        bound += 1;
    }
    // The reflection names each kernel, so there is a string to go before.
    let mut first_string = Header::WORDS;
    while words[first_string] & 0xFFFF != Op::String as u32 {
        first_string += words[first_string] as usize >> 16;
    }
    let rest = Section(words.split_off(first_string));
    let header = Header { version: version.expect("spvc wrote it"), generator: Header::UNREGISTERED, bound };
    header.module(&[Section(words.split_off(Header::WORDS)), strings, rest])
}

/// The object that an input of a link is, or carries.
pub(super) fn object_in(bytes: &[u8]) -> Result<Binary, String> {
    let binary = Binary::read(bytes).map_err(|error| error.to_string())?;
    let all = |op| binary.instructions.iter().filter(move |instruction| instruction.op == op);
    let shader_models = [MemoryModel::GLSL450 as u32, MemoryModel::Vulkan as u32];
    if !all(Op::MemoryModel).any(|model| shader_models.contains(&model.word(1))) {
        return Ok(binary);
    }
    let digits: String = all(Op::String)
        .filter_map(|string| string.text(0).strip_prefix(marks::OBJECT).map(String::from))
        .collect();
    if digits.is_empty() {
        return Err("it is a finished module for Vulkan, which cannot be linked; `-c` makes an object".into());
    }
    let digit = |digit: u8| char::from(digit).to_digit(16);
    let bytes = digits
        .as_bytes()
        .as_chunks()
        .0
        .iter()
        .map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8));
    let object = bytes.collect::<Option<Vec<u8>>>().and_then(|bytes| Binary::read(&bytes).ok());
    object.ok_or_else(|| "the object that it carries is damaged".into())
}
