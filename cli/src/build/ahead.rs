//! Once a project's modules fill a budget, each further one is written as soon as it is linked, and its bytes are freed.
//! That bounds the memory that they take, and lets the writing go on beside the compiling. Publishing then only confirms it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use spvc_db::{Compilation, UnitId};

use super::unit::{Unit, bytes_of};
use crate::output::{ModuleRecord, OutputFolder, Rendered};
use crate::report::Rebuild;

/// In bytes. Within it, a module that is deleted can be restored even while its unit has errors.
fn budget() -> usize {
    const USUAL_MIB: usize = 32;
    let chosen = std::env::var("SPVC_HELD_MODULES_MIB").ok().and_then(|mib| mib.parse().ok());
    chosen.unwrap_or(USUAL_MIB).saturating_mul(1 << 20)
}

/// Whether another unit may want the path of one of a unit's modules, which is known only once both are compiled. Under
/// `--split-kernels`, the kernel `b` of the unit `a` has the same path as the unit `a/b`.
pub(super) fn may_clash(
    name: &str,
    units: &BTreeMap<String, UnitId>,
    is_split: impl Fn(UnitId) -> bool,
) -> bool {
    let is_split = |name: &str| units.get(name).is_some_and(|&unit| is_split(unit));
    let folder = format!("{name}/");
    let has_inner_units =
        || units.range(folder.clone()..).next().is_some_and(|(inner, _)| inner.starts_with(&folder));
    name.rsplit_once('/').is_some_and(|(outer, _)| is_split(outer)) || (is_split(name) && has_inner_units())
}

pub(super) struct Ahead<'a> {
    budget: usize,
    held: AtomicUsize,
    /// `None` for `check`.
    outputs: Option<Mutex<&'a mut OutputFolder>>,
    attempts: Mutex<Vec<Attempt>>,
}

pub(super) struct Attempt {
    pub unit: UnitId,
    /// `None` unless all its files are in place.
    pub records: Option<Vec<ModuleRecord>>,
    /// What it has written.
    pub news: Rebuild,
}

impl<'a> Ahead<'a> {
    /// `held` of the budget's bytes are taken already.
    pub fn new(held: usize, outputs: Option<&'a mut OutputFolder>) -> Self {
        Self {
            budget: budget(),
            held: held.into(),
            outputs: outputs.map(Mutex::new),
            attempts: Mutex::default(),
        }
    }

    /// Returns whether the modules' bytes are needed no more.
    pub fn take(
        &self,
        id: UnitId,
        unit: &Unit,
        compilation: &Compilation,
        may_clash: impl FnOnce() -> bool,
    ) -> bool {
        // Without a kernel, it may turn out to be only a part of another unit.
        let size = if compilation.defines_kernel { bytes_of(compilation) } else { 0 };
        let growth = size.saturating_sub(unit.held_bytes());
        if size == 0 || self.held.fetch_add(growth, Ordering::Relaxed) + growth <= self.budget {
            return false;
        }
        let Some(outputs) = &self.outputs else { return true };
        if may_clash() {
            return false;
        }
        // Any failure comes again, and is reported, when the unit is published.
        let Ok(modules) = Rendered::all(&unit.name, &unit.plan, &compilation.modules) else { return false };
        let mut news = Rebuild::default();
        let is_written = outputs.lock().publish_ahead(&unit.name, &unit.plan, &modules, &mut news);
        let records = is_written.then(|| modules.into_iter().map(|module| module.record).collect());
        self.attempts.lock().push(Attempt { unit: id, records, news });
        is_written
    }

    pub fn into_attempts(self) -> Vec<Attempt> {
        self.attempts.into_inner()
    }
}
