//! The one public door to the compiler.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Compilation, FunctionCounts, Options};

/// Compiles units, and remembers its work so that the next build redoes only what an edit outdates.
#[derive(Default)]
pub struct Session {}

/// A main file with its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitId(usize);

/// What a unit is compiled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// One complete module with all the kernels and no exports.
    Program,
    /// A complete module for each kernel. Kernels that share a writable variable share a module.
    ProgramPerKernel,
    /// One module that keeps its exports and may have imports.
    Object,
}

/// Stops a build from another thread.
#[derive(Clone)]
pub struct Canceller {}

impl Canceller {
    /// Stops the build in progress, if there is one. The work that it finished is kept.
    pub fn cancel(&self) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl Session {
    pub fn new() -> Self {
        Self::default()
    }

    /// The default is one thread for each processor. A small build starts none.
    pub fn set_threads(&mut self, _threads: NonZeroUsize) {}

    /// Adds a unit. Nothing is read until it is compiled.
    pub fn add_unit(&mut self, _path: impl Into<PathBuf>, _options: Options, _output: Output) -> UnitId {
        UnitId(0)
    }

    pub fn remove_unit(&mut self, _unit: UnitId) {}

    /// Gives a file's contents from memory, in place of whatever the disk has.
    pub fn set_file(&mut self, _path: impl AsRef<Path>, _contents: impl Into<Vec<u8>>) {}

    /// Reads a file from disk again, if any unit has read it or looked for it. Returns whether it changed.
    pub fn reload(&mut self, _path: impl AsRef<Path>) -> bool {
        false
    }

    /// Compiles one unit.
    pub fn compile(&mut self, _unit: UnitId) -> Result<Arc<Compilation>, Cancelled> {
        Err(Cancelled)
    }

    /// Compiles units side by side, and calls `done` from any thread as each is ready. A unit none of whose
    /// files has changed costs nothing, and gives the same `Arc` as before.
    pub fn compile_all(
        &mut self,
        _units: &[UnitId],
        _done: impl Fn(UnitId, &Arc<Compilation>) + Sync,
    ) -> Result<(), Cancelled> {
        Err(Cancelled)
    }

    /// The work done since the last call.
    pub fn take_counts(&mut self) -> FunctionCounts {
        FunctionCounts::default()
    }

    pub fn canceller(&self) -> Canceller {
        Canceller {}
    }
}
