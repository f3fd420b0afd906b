//! A hash wide enough to stand for what it was made from.

use std::hash::Hash;

use spvc_backend::ContentHash;
use xxhash_rust::xxh3::xxh3_128;

/// Equal fingerprints mean equal values. One that covers a symbol or a type holds only within this
/// process, since those are interned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint([u64; 2]);

impl Fingerprint {
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        Self::from_digest(ContentHash::of(&value).0)
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::from_digest(xxh3_128(bytes))
    }

    /// Stands for this and then the next.
    pub fn then(self, next: Self) -> Self {
        Self::of_bytes([self, next].map(|part| part.to_bits().to_le_bytes()).as_flattened())
    }

    pub fn to_bits(self) -> u128 {
        u128::from(self.0[1]) << 64 | u128::from(self.0[0])
    }

    fn from_digest(digest: u128) -> Self {
        Self([digest as u64, (digest >> 64) as u64])
    }
}
