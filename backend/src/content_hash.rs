//! A hash wide enough to stand for what it was made from.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// Stands for some code. It depends on no position and on nothing particular to a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash(pub u128);

impl ContentHash {
    pub fn of(content: &impl Hash) -> Self {
        let mut hasher = Buffered { buffer: [0; BUFFER_BYTES], filled: 0, earlier: None };
        content.hash(&mut hasher);
        Self(hasher.digest())
    }
}

const BUFFER_BYTES: usize = 256;

/// A derived `Hash` writes a few bytes at a time, and most values are short. XXH3 is slow to start and to take each
/// write, so it gets them in blocks.
struct Buffered {
    buffer: [u8; BUFFER_BYTES],
    filled: usize,
    earlier: Option<Box<Xxh3Default>>,
}

impl Buffered {
    #[inline(never)]
    fn flush_with(&mut self, bytes: &[u8]) {
        let earlier = self.earlier.get_or_insert_default();
        earlier.update(&self.buffer[..std::mem::take(&mut self.filled)]);
        earlier.update(bytes);
    }

    fn digest(&mut self) -> u128 {
        let latest = &self.buffer[..self.filled];
        let Some(earlier) = &mut self.earlier else { return xxh3_128(latest) };
        earlier.update(latest);
        earlier.digest128()
    }
}

impl Hasher for Buffered {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        match self.buffer.get_mut(self.filled..self.filled + bytes.len()) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.filled += bytes.len();
            }
            None => self.flush_with(bytes),
        }
    }

    fn finish(&self) -> u64 {
        unreachable!("only the wide digest is asked for")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffering_leaves_the_digest_as_it_is() {
        for length in 0..3 * BUFFER_BYTES {
            let content = (1u8, vec![7u8; length], vec![(2u8, 3u16); length / 2]);
            let mut direct = Xxh3Default::new();
            content.hash(&mut direct);
            assert_eq!(ContentHash::of(&content).0, direct.digest128());
        }
    }
}
