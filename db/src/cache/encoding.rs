//! Records as bytes. Only this file knows of bincode.

use bincode::config::{self, Config};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// No record is larger, and decoding never claims more memory.
pub(super) const MAX_BYTES: usize = 256 << 20;

fn format() -> impl Config {
    config::standard().with_limit::<MAX_BYTES>()
}

/// `None` for what cannot be kept: a value that is too large, or has a path that is not Unicode.
pub(super) fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    bincode::serde::encode_to_vec(value, format()).ok().filter(|bytes| bytes.len() <= MAX_BYTES)
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, length) = bincode::serde::borrow_decode_from_slice(bytes, format()).ok()?;
    (length == bytes.len()).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_past_the_end_or_the_limit_is_refused() {
        let bytes = encode(&"text").unwrap();
        assert_eq!(decode::<String>(&bytes).as_deref(), Some("text"));
        assert_eq!(decode::<String>(&bytes[..3]), None);
        assert_eq!(decode::<String>(&encode(&(u64::MAX / 4)).unwrap()), None);
    }
}
