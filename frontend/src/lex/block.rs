//! Looks at sixteen bytes of text at once. A loop over a word's bytes would mispredict its end nearly every time.

use wide::u8x16;

#[derive(Clone, Copy)]
pub(super) struct Block(pub [u8; Block::LENGTH]);

impl Block {
    pub const LENGTH: usize = 16;

    /// Zeros follow the end of the text.
    #[inline(always)]
    pub fn at(bytes: &[u8], start: usize) -> Self {
        let rest = &bytes[start..];
        rest.first_chunk().map_or_else(|| Self::padded(rest), |&block| Self(block))
    }

    #[inline(never)]
    fn padded(rest: &[u8]) -> Self {
        let mut block = [0; Self::LENGTH];
        block[..rest.len()].copy_from_slice(rest);
        Self(block)
    }

    /// How many ASCII letters, digits, `_` and `$` it begins with.
    #[inline(always)]
    pub fn word_length(self) -> usize {
        let bytes = u8x16::from_array(self.0);
        let letters = within(bytes | u8x16::splat(b'a' - b'A'), b'a', b'z');
        let in_word = letters | within(bytes, b'0', b'9') | self.equal_to(b'_') | self.equal_to(b'$');
        in_word.to_bitmask().trailing_ones() as usize
    }

    /// A bit for each `\n` and `\r`, with the lowest for the first byte.
    #[inline(always)]
    pub fn line_breaks(self) -> u32 {
        (self.equal_to(b'\n') | self.equal_to(b'\r')).to_bitmask()
    }

    #[inline(always)]
    fn equal_to(self, byte: u8) -> u8x16 {
        u8x16::from_array(self.0).simd_eq(u8x16::splat(byte))
    }
}

#[inline(always)]
fn within(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    let offsets = bytes - u8x16::splat(first);
    offsets.min(u8x16::splat(last - first)).simd_eq(offsets)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_byte_in_any_place_ends_a_word_or_does_not() {
        for (place, byte) in (0..Block::LENGTH).flat_map(|place| (0..=u8::MAX).map(move |byte| (place, byte)))
        {
            let mut bytes = [b'x'; Block::LENGTH];
            bytes[place] = byte;
            let is_in_word = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
            assert_eq!(Block(bytes).word_length(), if is_in_word { Block::LENGTH } else { place });
            assert_eq!(Block::at(&bytes[..place], 0).word_length(), place);
            assert_eq!(Block(bytes).line_breaks(), u32::from(matches!(byte, b'\n' | b'\r')) << place);
        }
    }
}
