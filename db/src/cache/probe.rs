//! What a unit found at each path that it tried. Files are read through the session, so that what is hashed is what
//! is compiled, whatever the disk has by now.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use spvc_frontend::preprocess::OpenError;
use xxhash_rust::xxh3::xxh3_128;

use crate::input::File;
use crate::queries::Db;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Probe {
    /// As the unit spelled it.
    pub path: PathBuf,
    found: Found,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Found {
    Nothing,
    /// With the hash of its text.
    File(u128),
    /// The file that an earlier probe found. To `#pragma once`, a link differs from a copy.
    SameAs(usize),
}

/// Tries the paths of one unit, in order.
pub(super) struct Prober<'db> {
    db: &'db dyn Db,
    by_digest: FxHashMap<u128, Vec<(usize, File)>>,
    count: usize,
}

impl<'db> Prober<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Self { db, by_digest: FxHashMap::default(), count: 0 }
    }

    /// `None` if something is there that cannot be read.
    pub fn probe(&mut self, path: &Path) -> Option<(File, Probe)> {
        let file = self.db.file(path);
        let found = match *digest(self.db, file) {
            Err(OpenError::Unreadable(_)) => return None,
            Err(OpenError::Missing) => Found::Nothing,
            Ok(digest) => {
                let equals = self.by_digest.entry(digest).or_default();
                let files = &self.db.shared().files;
                match equals.iter().find(|(_, earlier)| files.is_same(self.db, *earlier, file)) {
                    Some(&(index, _)) => Found::SameAs(index),
                    None => {
                        equals.push((self.count, file));
                        Found::File(digest)
                    }
                }
            }
        };
        self.count += 1;
        Some((file, Probe { path: path.into(), found }))
    }
}

pub(super) fn digest_of(db: &dyn Db, path: &Path) -> Option<u128> {
    digest(db, db.file(path)).clone().ok()
}

#[salsa::tracked]
fn digest(db: &dyn Db, file: File) -> Result<u128, OpenError> {
    file.text(db).clone().map(|text| xxh3_128(text.as_bytes()))
}
