//! The pipeline as memoised queries. `docs/queries.md` has the map.

mod buffers;
mod checking;
pub(crate) mod database;
mod instances;
mod linking;
mod preprocessing;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use buffers::{Drafts, follow_links, opened, target};
pub(crate) use checking::{Compiled, Definition, check, definitions, lints, scope};
pub(crate) use instances::Catalog;
pub(crate) use linking::{Linker, Unlinkable, modules, publish};
pub(crate) use preprocessing::{Preprocessed, pieces, source};

use crate::{Options, Output, UnitId};

/// Inputs are never freed, so a removed unit is emptied and used again.
#[salsa::input]
pub(crate) struct Unit {
    pub path: PathBuf,
    pub options: Options,
    #[returns(copy)]
    pub output: Output,
    /// For a unit that tries a change out. It sees these over the editor's buffers.
    #[default]
    pub drafts: Option<Arc<Drafts>>,
    /// For a unit of [`Output::Editor`] that is an input of a linked module, what stands for that module.
    #[default]
    #[returns(copy)]
    pub linked_into: Option<UnitId>,
}
