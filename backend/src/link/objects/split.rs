//! Writes a linked program as one module for each kernel, so that a driver can build only those that are used.
//!
//! The walk and the writer take their roots from the pool, so the pool is given a few entry points at a time.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pool::{EntryPoint, Pool};
use super::reach::{self, Reached};
use super::{ObjectError, write};
use crate::analysis::Partition;
use crate::link::{Module, ModuleKind};
use crate::spirv::Id;

/// The whole pool has been walked with no errors.
pub(super) fn write_each(mut pool: Pool) -> Result<Vec<Module>, ObjectError> {
    let entry_points = mem::take(&mut pool.entry_points);
    let mut descriptions: FxHashMap<Option<String>, Vec<Id>> = FxHashMap::default();
    for id in mem::take(&mut pool.descriptions) {
        descriptions.entry(described_kernel(&pool, id)).or_default().push(id);
    }
    let mut modules = Vec::new();
    for group in groups(&mut pool, &entry_points) {
        let members: Vec<EntryPoint> = group.into_iter().map(|index| entry_points[index].clone()).collect();
        let subjects = members.iter().map(|entry| Some(entry.name.clone())).chain([None]);
        pool.descriptions = subjects.filter_map(|name| descriptions.get(&name)).flatten().copied().collect();
        let reached = walk_from(&mut pool, members);
        modules.push(write::write(&pool, &reached, ModuleKind::Program)?);
    }
    Ok(modules)
}

/// The name in `kernel_arg_type.NAME.TYPES`. `None` for a string that is about the whole program.
fn described_kernel(pool: &Pool, string: Id) -> Option<String> {
    let text = pool.definition(string)?.text(0);
    Some(text.strip_prefix("kernel_arg_")?.split('.').nth(1)?.to_owned())
}

/// Entry points stay together if they reach one writable variable, or if one enqueues the other.
pub(super) fn groups(pool: &mut Pool, entry_points: &[EntryPoint]) -> Vec<Vec<usize>> {
    let functions: FxHashSet<Id> = entry_points.iter().map(|entry| entry.function).collect();
    let mut partition = Partition::new(entry_points.len());
    let mut first_users = FxHashMap::default();
    for (index, entry) in entry_points.iter().enumerate() {
        for id in walk_from(pool, vec![entry.clone()]).order {
            if functions.contains(&id) || pool.nodes[&id].is_global_variable() {
                partition.unite(index, *first_users.entry(id).or_insert(index));
            }
        }
    }
    partition.groups(0..entry_points.len())
}

fn walk_from(pool: &mut Pool, entry_points: Vec<EntryPoint>) -> Reached {
    pool.entry_points = entry_points;
    reach::walk(pool, ModuleKind::Program, &mut Vec::new())
}
