//! Tries options on the driver with an empty kernel. Some applications find out what a driver takes by building with an
//! option, and again without it if that fails. They must hear of a refusal then, and not at their first launch.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::build::from_module;
use crate::cache;
use crate::compiler::{self, Compiled, Kind, Recipe, Refusal, Source};
use crate::device::Device;
use crate::driver::Context;

const EMPTY_KERNEL: &str = "kernel void empty(void) {}";

/// The keys of the trials that have passed.
static PASSED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Hands the program back, unless the driver refuses one of its options.
pub fn try_options(compiled: Compiled, context: Context, device: &Device) -> Result<Compiled, Refusal> {
    let artifact = &compiled.artifact;
    let required = artifact.modules.iter().take(1).flat_map(|module| &module.requirements.build_options);
    let doubtful = required.filter(|option| device.may_refuse(option)).chain(&artifact.driver_options);
    let options = Vec::from_iter(doubtful.map(String::as_str)).join(" ");
    let key = format!("trial\n{options}\n{}", device.identity);
    if options.is_empty() || PASSED.lock().contains(&key) {
        return Ok(compiled);
    }
    if cache::get(&key, |_| Some(())).is_none() {
        let recipe = Arc::new(Recipe::Source(Source { text: EMPTY_KERNEL.into(), ..Source::default() }));
        let empty = compiler::follow(&recipe, Kind::Executable, &device.dialect)?.artifact;
        from_module(context, device, &empty.modules[0].bytes, &options).map_err(|refusal| {
            Refusal::of_options(format!("the driver refused `{options}`, with {refusal}"))
        })?;
        cache::put(&key, || Some(Vec::new()));
    }
    PASSED.lock().insert(key);
    Ok(compiled)
}
