//! The pipeline as memoised queries. `docs/queries.md` has the map.

mod definitions;
mod modules;
mod pieces;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use definitions::{Compiled, check, definitions, scope};
pub(crate) use modules::{Linker, Unlinkable, modules};
pub(crate) use pieces::{Preprocessed, pieces};

use crate::{Options, Output};

/// Inputs are never freed, so a removed unit is emptied and used again.
#[salsa::input]
pub(crate) struct Unit {
    pub path: PathBuf,
    pub options: Options,
    #[returns(copy)]
    pub output: Output,
}
