//! The lines of `--message-format json`, as `docs/events.md` describes them.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use spvc_db::Location;

use super::{Message, Rebuild, digest};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event<'a> {
    Diagnostic {
        severity: &'static str,
        kind: Option<&'a str>,
        name: Option<&'a str>,
        message: &'a str,
        location: Option<Place>,
        label: Option<&'a str>,
        notes: Vec<Note<'a>>,
        suggestions: Vec<Suggestion<'a>>,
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

#[derive(Serialize)]
pub struct Place {
    file: String,
    line: u32,
    column: u32,
}

#[derive(Serialize)]
pub struct Note<'a> {
    message: &'a str,
    location: Option<Place>,
}

#[derive(Serialize)]
pub struct Suggestion<'a> {
    message: &'a str,
    location: Place,
    /// How many characters are replaced.
    length: usize,
    replacement: &'a str,
}

fn place(location: &Location) -> Place {
    Place { file: location.path.display().to_string(), line: location.line, column: location.column }
}

fn diagnostic<'a>(found: &'a Message, units: Vec<&'a str>) -> Event<'a> {
    let note = |note: &'a spvc_db::Note| Note {
        message: &note.message,
        location: note.location.as_ref().map(place),
    };
    let suggestion = |spvc_db::Suggestion { message, location, replacement, .. }: &'a _| {
        let length = location.text[location.span.clone()].chars().count();
        Suggestion { message, location: place(location), length, replacement }
    };
    Event::Diagnostic {
        severity: found.severity.name(),
        kind: (!found.kind.is_empty()).then_some(&found.kind),
        name: found.name.as_deref(),
        message: &found.message,
        location: found.location.as_ref().map(place),
        label: found.label.as_deref(),
        notes: found.notes.iter().map(note).collect(),
        suggestions: found.suggestions.iter().map(suggestion).collect(),
        units,
    }
}

pub fn of(rebuild: &Rebuild, elapsed: Duration) -> impl Iterator<Item = Event<'_>> {
    let as_text = |paths: &[PathBuf]| paths.iter().map(|path| path.display().to_string()).collect();
    let problems = rebuild.problems.iter().map(|message| diagnostic(message, Vec::new()));
    let diagnostics = digest::distinct(&rebuild.reports)
        .into_iter()
        .map(|shared| diagnostic(shared.message, shared.units.iter().map(|unit| &*unit.label).collect()));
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
