//! The salsa database, and what its queries share besides their memos.

mod meter;
mod store;
mod workers;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use spvc_frontend::Tables;
use spvc_frontend::preprocess::Segment;
use spvc_frontend::scope::Prefix;
use spvc_frontend::syntax::Item;

use super::checking::CheckResult;
use super::emission::Emitted;
use super::library::Library;
use super::linking::Linked;
use super::lowering::Lowered;
use super::prefixes::SharedResults;
use crate::Canceller;
use crate::input::{File, FileSystem, Files};
pub use meter::{FunctionCounts, Profile};
pub(crate) use meter::{Meter, Phase};
pub(crate) use store::ByAddress;
use store::Store;
pub(crate) use workers::Workers;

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
    pub workers: Arc<Workers>,
}

pub(crate) struct Shared {
    /// What the symbols and types in every result stand for.
    pub tables: Arc<Tables>,
    pub files: Files,
    pub canceller: Canceller,
    pub meter: Arc<Meter>,
    pub(super) segments: Store<Segment>,
    pub(super) items: Store<Item>,
    pub(super) prefixes: Store<Prefix>,
    pub(super) shared_results: Store<SharedResults>,
    pub(super) checked: Store<CheckResult>,
    pub(super) lowered: Store<Lowered>,
    pub(super) emitted: Store<Emitted>,
    pub(super) linked: Store<Linked>,
    pub(super) library: Library,
}

impl Database {
    pub fn new(storage: salsa::Storage<Self>, system: Arc<dyn FileSystem>) -> Self {
        let shared = Shared::new(Files::new(system, OnceLock::new()), Canceller::new(), Arc::default());
        Self { storage, shared, workers: Arc::default() }
    }

    /// One with no inputs and no results, but with all that callers hold or have set.
    pub fn successor(&self) -> Self {
        let Shared { files, canceller, meter, .. } = &*self.shared;
        let files = Files::new(files.system.clone(), files.working_folder.clone());
        let shared = Shared::new(files, canceller.clone(), meter.clone());
        Self { storage: salsa::Storage::default(), shared, workers: self.workers.clone() }
    }
}

impl Shared {
    fn new(files: Files, canceller: Canceller, meter: Arc<Meter>) -> Arc<Self> {
        let (tables, segments, items, prefixes, shared_results) = Default::default();
        let (checked, lowered, emitted, linked, library) = Default::default();
        Arc::new(Self {
            tables,
            files,
            canceller,
            meter,
            segments,
            items,
            prefixes,
            shared_results,
            checked,
            lowered,
            emitted,
            linked,
            library,
        })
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
