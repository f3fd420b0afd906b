//! The salsa database, and what its handles share besides their memos.

pub(crate) mod profile;
pub(crate) mod store;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use spvc_frontend::preprocess::Piece;
use spvc_frontend::syntax::Item;

use crate::input::files::Files;
use crate::queries::Compiled;
use crate::queries::database::profile::Profiler;
use crate::queries::database::store::Store;
use crate::{Canceller, FunctionCounts};

#[salsa::db]
pub(crate) trait Db: salsa::Database {
    fn shared(&self) -> &Shared;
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
    pub pieces: Store<Piece>,
    pub items: Store<Item>,
    pub definitions: Store<Compiled>,
    pub canceller: Canceller,
    pub counts: Mutex<FunctionCounts>,
    pub profiler: Profiler,
    effort: AtomicUsize,
}

impl Shared {
    /// Notes that a stage has really worked through so many tokens. It decides only when threads are used.
    pub fn add_effort(&self, tokens: usize) {
        self.effort.fetch_add(tokens, Ordering::Relaxed);
    }

    pub fn effort(&self) -> usize {
        self.effort.load(Ordering::Relaxed)
    }
}

impl Database {
    pub fn new(storage: salsa::Storage<Self>) -> Self {
        let shared = Shared {
            files: Files::default(),
            pieces: Store::default(),
            items: Store::default(),
            definitions: Store::default(),
            canceller: Canceller::new(),
            counts: Mutex::default(),
            profiler: Profiler::default(),
            effort: AtomicUsize::new(0),
        };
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
}
