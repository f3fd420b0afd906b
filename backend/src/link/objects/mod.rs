//! Links finished modules, whichever compiler made them.
//!
//! All objects are loaded into one [`Pool`], in which equal types and constants are one. Imports are then bound
//! to their definitions, with casts where the two differ, and what the kernels and exports reach is written out.

mod bind;
mod initial_values;
mod lift;
mod load;
mod pool;
mod provenance;
mod reach;
mod reconcile;
mod split;
mod types;
mod variables;
mod write;

pub use lift::link_objects_for_vulkan;
use pool::Pool;
use reach::Reached;
pub use variables::{
    ProgramVariable, has_variables, may_leak_constant_address, program_variables, with_copying_kernels,
};

use super::{Module, ModuleKind, carried};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectError {
    pub message: String,
    /// The linkage name that it is about, if any.
    pub symbol: Option<String>,
    /// Indices into the objects, each with what it does to the symbol. The first is at fault.
    pub places: Vec<(usize, Mention)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention {
    Use,
    Declaration,
    Definition,
}

impl ObjectError {
    fn in_object(object: usize, message: impl Into<String>) -> Self {
        Self { message: message.into(), symbol: None, places: vec![(object, Mention::Use)] }
    }

    fn about(symbol: &str, message: String, places: impl Into<Vec<(usize, Mention)>>) -> Self {
        Self { message, symbol: Some(symbol.into()), places: places.into() }
    }
}

/// Joins objects into a program, or into an object that keeps their exports: a library. The result has the
/// highest of their versions.
pub fn link_objects(objects: &[impl AsRef<[u8]>], kind: ModuleKind) -> Result<Module, Vec<ObjectError>> {
    let (pool, reached) = join(objects, kind)?;
    write::write(&pool, &reached, kind).map_err(|error| vec![error])
}

/// Joins objects into a program for each kernel. Kernels that share a writable variable share a module.
pub fn link_objects_per_kernel(objects: &[impl AsRef<[u8]>]) -> Result<Vec<Module>, Vec<ObjectError>> {
    let (pool, _) = join(objects, ModuleKind::Program)?;
    split::write_each(pool).map_err(|error| vec![error])
}

fn join(objects: &[impl AsRef<[u8]>], kind: ModuleKind) -> Result<(Pool, Reached), Vec<ObjectError>> {
    let mut pool = Pool::new();
    for (index, bytes) in objects.iter().enumerate() {
        let loaded =
            carried::object_in(bytes.as_ref()).and_then(|binary| load::load(&mut pool, index, binary));
        loaded.map_err(|message| vec![ObjectError::in_object(index, message)])?;
    }
    let mut errors = bind::bind(&mut pool);
    let reached = reach::walk(&pool, kind, &mut errors);
    if errors.is_empty() { Ok((pool, reached)) } else { Err(errors) }
}
