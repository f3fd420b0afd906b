//! The lines of `--message-format json`, as `docs/events.md` describes them.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use spvc_db::DiagnosticJson;

use super::{Rebuild, digest};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event<'a> {
    Diagnostic {
        #[serde(flatten)]
        message: DiagnosticJson<'a>,
        units: Vec<&'a str>,
    },
    Removed {
        modules: Vec<String>,
    },
    Finished {
        written: Vec<String>,
        kernels: &'a [String],
        errors: usize,
        functions: Functions,
        elapsed_ms: f64,
    },
    Exec {
        status: Option<i32>,
    },
}

#[derive(Serialize)]
pub struct Functions {
    checked: usize,
    lowered: usize,
    emitted: usize,
}

pub fn of(rebuild: &Rebuild, elapsed: Duration) -> impl Iterator<Item = Event<'_>> {
    let as_text = |paths: &[PathBuf]| paths.iter().map(|path| path.display().to_string()).collect();
    let problems = rebuild
        .problems
        .iter()
        .map(|message| Event::Diagnostic { message: message.json(), units: Vec::new() });
    let diagnostics = digest::distinct(&rebuild.reports).into_iter().map(|shared| Event::Diagnostic {
        message: shared.message.json(),
        units: shared.units.iter().map(|unit| &*unit.label).collect(),
    });
    let removed =
        (!rebuild.removed.is_empty()).then(|| Event::Removed { modules: as_text(&rebuild.removed) });
    let counts = &rebuild.functions;
    let finished = Event::Finished {
        written: as_text(&rebuild.written),
        kernels: &rebuild.kernels,
        errors: rebuild.errors(),
        functions: Functions { checked: counts.checked, lowered: counts.lowered, emitted: counts.emitted },
        elapsed_ms: elapsed.as_micros() as f64 / 1e3,
    };
    problems.chain(diagnostics).chain(removed).chain([finished])
}

pub fn send<'a>(events: impl IntoIterator<Item = Event<'a>>) -> io::Result<()> {
    let mut lines = Vec::new();
    for event in events {
        serde_json::to_writer(&mut lines, &event)?;
        lines.push(b'\n');
    }
    io::stdout().write_all(&lines)
}
