//! From a unit's definitions to its modules.

mod interface;
mod linker;

pub(crate) use linker::{Linker, Unlinkable, modules, publish};
