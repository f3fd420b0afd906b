//! The salsa database, and what its queries share besides their memos.

mod meter;
mod store;

use std::path::Path;
use std::sync::Arc;

use spvc_frontend::preprocess::Piece;
use spvc_frontend::syntax::Item;

use super::checking::CheckResult;
use super::emission::Emitted;
use super::lowering::Lowered;
use crate::Canceller;
use crate::input::{File, Files};
pub use meter::{FunctionCounts, Profile};
pub(crate) use meter::{Meter, Phase};
pub(crate) use store::ByAddress;
use store::Store;

#[salsa::db]
pub(crate) trait Db: salsa::Database {
    fn shared(&self) -> &Shared;

    /// The input for a path. If it is new, the file is read.
    fn file(&self, path: &Path) -> File;
}

/// Each thread works through a clone.
#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    storage: salsa::Storage<Self>,
    shared: Arc<Shared>,
}

pub(crate) struct Shared {
    pub files: Files,
    pub canceller: Canceller,
    pub meter: Arc<Meter>,
    pub(super) segments: Store<Piece>,
    pub(super) items: Store<Item>,
    pub(super) checked: Store<CheckResult>,
    pub(super) lowered: Store<Lowered>,
    pub(super) emitted: Store<Emitted>,
}

impl Database {
    pub fn new(storage: salsa::Storage<Self>, files: Files, canceller: Canceller, meter: Arc<Meter>) -> Self {
        let (segments, items, checked, lowered, emitted) = Default::default();
        let shared = Shared { files, canceller, meter, segments, items, checked, lowered, emitted };
        Self { storage, shared: Arc::new(shared) }
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn file(&self, path: &Path) -> File {
        self.shared.files.open(self, path)
    }
}
