//! The pipeline as memoised queries. `docs/queries.md` has the map.

mod checking;
mod instances;
mod linking;
mod preprocessing;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use checking::{Compiled, Definition, check, definitions, lints, scope};
pub(crate) use instances::Catalog;
pub(crate) use linking::{Linker, Unlinkable, modules, publish};
pub(crate) use preprocessing::{Preprocessed, pieces, source};

use crate::{Options, Output};

/// Inputs are never freed, so a removed unit is emptied and used again.
#[salsa::input]
pub(crate) struct Unit {
    pub path: PathBuf,
    pub options: Options,
    #[returns(copy)]
    pub output: Output,
}
