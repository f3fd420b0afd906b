//! The last line of `spvc run`, from the events that the layer wrote. `docs/run.md` lists those.

use std::collections::BTreeSet;

use super::counted;

pub fn summary_of_run(events: &str) -> String {
    let details = |kind: &str| -> Vec<&str> {
        let events = events.lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
        events.filter(|(word, _)| *word == kind).map(|(_, detail)| detail).collect()
    };
    let mut line = format!(
        "spvc: {} compiled, {} built, {} from the cache",
        counted(details("compiled").len(), "program"),
        counted(details("built").len(), "kernel"),
        counted(details("cached").len(), "kernel"),
    );
    for (kind, fate) in [("failed", "failed"), ("fallback", "went to the driver's compiler")] {
        let reasons = details(kind);
        let Some(first) = reasons.first() else { continue };
        line += &format!("; {} {fate}: {first}", counted(reasons.len(), "program"));
        if let others @ 1.. = BTreeSet::from_iter(&reasons).len() - 1 {
            line += &format!(" (and {})", counted(others, "other reason"));
        }
    }
    if details("loaded").is_empty() {
        line += "; the command called no OpenCL loader that takes layers";
    }
    line
}
