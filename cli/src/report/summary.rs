//! The line that ends a rebuild, and the lines of `--timings`.

use std::time::Duration;

use spvc_db::{Location, Need};

use super::Rebuild;
use super::message::{counted, first_few};

pub fn line(rebuild: &Rebuild, elapsed: Duration) -> String {
    let mut parts = Vec::new();
    match (rebuild.errors(), rebuild.failing.as_slice()) {
        (0, _) => {}
        (errors, []) => parts.push(counted(errors, "error")),
        (errors, [unit]) => parts.push(format!("{} in {unit}", counted(errors, "error"))),
        (errors, units) => {
            parts.push(format!("{} in {}", counted(errors, "error"), counted(units.len(), "unit")))
        }
    }
    let kernels = match rebuild.kernels.as_slice() {
        [] => String::new(),
        kernels => format!(" (changed: {})", first_few(kernels)),
    };
    match rebuild.written.as_slice() {
        _ if rebuild.is_check => {}
        [] => parts.push("no module changed".to_owned()),
        [module] => parts.push(format!("wrote {}{kernels}", module.display())),
        modules => parts.push(format!("wrote {}{kernels}", counted(modules.len(), "module"))),
    }
    if !rebuild.removed.is_empty() {
        parts.push(format!("removed {}", counted(rebuild.removed.len(), "module")));
    }
    parts.push(format!("checked {}", counted(rebuild.functions.checked, "function")));
    let outcome = if rebuild.errors() == 0 { "Finished" } else { "Failed" };
    format!("{outcome} in {}: {}", readable(elapsed), parts.join(", "))
}

pub fn need(Need { capability, option, .. }: &Need, location: Option<&Location>) -> String {
    let cause = location.map(|at| format!(", for {}:{}", at.path.display(), at.line)).unwrap_or_default();
    format!("Needs {capability}, which a device may lack{cause}; `{option}` turns it off")
}

pub fn driver_option(option: &str) -> String {
    format!("Needs `{option}` among the options of `clBuildProgram`")
}

pub fn timings(rebuild: &Rebuild, elapsed: Duration) -> String {
    let timings = &rebuild.timings;
    let row = |step: &str, time| format!("{:>12}  {step}\n", readable(time));
    let stages = rebuild.profile.stages.iter().map(|(stage, time)| row(&format!("  {stage}"), *time));
    let rows = [
        row("finding units", timings.planning),
        row("reading changed files", timings.reading),
        row("compiling, of which (summed over threads)", timings.compiling),
        stages.collect(),
        row("writing modules", timings.writing),
        row("in all", elapsed),
    ];
    rows.concat().trim_end().to_owned()
}

fn readable(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds => format!("{:.1} ms", seconds * 1e3),
    }
}
