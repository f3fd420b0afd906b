//! Units as salsa's inputs. A unit is a main file with its options, as one command line of a C compiler has them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::{Buffer, File};
use crate::Options;

/// A main file with its options. No two in a process are equal, so a session knows one that is not its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitId(u64);

impl UnitId {
    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What a unit is compiled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// One complete module with all the kernels and no exports.
    Program,
    /// A complete module for each kernel. Kernels that share a writable variable share a module.
    ProgramPerKernel,
    /// One module that keeps its exports and may have imports. For Vulkan, if the unit is a program too, that program
    /// with the object inside it.
    Object,
    /// No module, but the diagnostics of a [program](Self::Program). Only such a unit sees the editor's
    /// [buffers](crate::Session::set_buffer), so unsaved text never reaches a module. It shares its work with all others.
    Editor,
}

#[salsa::input]
pub(crate) struct Unit {
    pub settings: Arc<UnitSettings>,
}

#[derive(Clone)]
pub(crate) struct UnitSettings {
    pub path: PathBuf,
    pub options: Options,
    pub output: Output,
    /// For a unit of [`Output::Editor`] that is an input of a linked module, what stands for that module.
    pub linked_into: Option<UnitId>,
    /// It is an object that only a link in this session will read, so for Vulkan it need not run.
    pub is_part: bool,
    /// For a unit that tries a change out. It sees these over the editor's buffers.
    pub drafts: Option<Arc<Drafts>>,
}

/// New texts, each under the input whose path has no links.
pub(crate) type Drafts = FxHashMap<File, Buffer>;

impl UnitSettings {
    pub fn new(path: PathBuf, options: Options, output: Output) -> Arc<Self> {
        Arc::new(Self { path, options, output, linked_into: None, is_part: false, drafts: None })
    }

    /// Those of a unit that reads no file.
    pub fn blank() -> Arc<Self> {
        Self::new(PathBuf::new(), Options::default(), Output::Program)
    }
}

impl Unit {
    pub fn path(self, db: &dyn salsa::Database) -> &Path {
        &self.settings(db).path
    }

    pub fn options(self, db: &dyn salsa::Database) -> &Options {
        &self.settings(db).options
    }

    pub fn output(self, db: &dyn salsa::Database) -> Output {
        self.settings(db).output
    }
}
