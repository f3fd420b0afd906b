//! What a host keeps for a later process: records of its own in the cache, such as a driver's binaries, and values
//! that it stores elsewhere.

use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

use super::encoding::{self, MAX_BYTES};
use super::{BUILD_ID, Cache, Key};

impl Cache {
    /// Offers `accept` what [`Self::put`] has stored under a key, the most recently used first, until it takes one.
    /// A damaged record is passed over.
    pub fn get<T>(&self, key: &[u8], mut accept: impl FnMut(&[u8]) -> Option<T>) -> Option<T> {
        let key = xxh3_128(key);
        self.find(Key(key), |record| accept(record.strip_prefix(&key.to_le_bytes())?))
    }

    /// Stores bytes, with the guarantees and under the size limit of all records. The key must cover all that they
    /// depend on: the compiler's build is no part of it.
    pub fn put(&self, key: &[u8], bytes: &[u8]) -> io::Result<()> {
        let key = xxh3_128(key);
        // A record names its key, so that one in the wrong folder is not taken for another.
        let record = [&key.to_le_bytes(), bytes].concat();
        if record.len() > MAX_BYTES {
            Ok(())
        } else {
            self.add(Key(key), &record).map_err(|error| self.complaint(error))
        }
    }

    pub(crate) fn complaint(&self, error: io::Error) -> io::Error {
        io::Error::new(
            error.kind(),
            format!("cannot write to the cache `{}`: {error}", self.folder().display()),
        )
    }
}

/// Encodes a value that holds [modules](crate::Module), with a checksum that only this [build](BUILD_ID) agrees with.
/// `None` if it comes to more than 256 MiB.
pub fn seal(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut bytes = encoding::encode(value)?;
    bytes.extend(checksum(&bytes));
    Some(bytes)
}

/// `None` if the bytes are damaged, or were [sealed](seal) by another build.
pub fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (encoded, recorded) = bytes.split_last_chunk()?;
    if *recorded == checksum(encoded) { encoding::decode(encoded) } else { None }
}

fn checksum(bytes: &[u8]) -> [u8; 16] {
    xxh3_128_with_seed(bytes, xxh3_64(BUILD_ID.as_bytes())).to_le_bytes()
}
