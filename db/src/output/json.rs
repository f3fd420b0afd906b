//! Diagnostics as programs read them: in the command's events, which `docs/events.md` describes, and in Python.

use serde::Serialize;

use super::{Diagnostic, Location};

/// Serializes as the fields of a `diagnostic` event.
#[derive(Serialize)]
pub struct DiagnosticJson<'a> {
    severity: &'static str,
    kind: Option<&'a str>,
    name: Option<&'a str>,
    message: &'a str,
    location: Option<Place>,
    label: Option<&'a str>,
    notes: Vec<Note<'a>>,
    suggestions: Vec<Suggestion<'a>>,
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: u32,
    column: u32,
}

#[derive(Serialize)]
struct Note<'a> {
    message: &'a str,
    location: Option<Place>,
}

#[derive(Serialize)]
struct Suggestion<'a> {
    message: &'a str,
    location: Place,
    /// How many characters are replaced.
    length: usize,
    replacement: &'a str,
}

impl Diagnostic {
    pub fn json(&self) -> DiagnosticJson<'_> {
        DiagnosticJson {
            severity: self.severity.name(),
            kind: (!self.kind.is_empty()).then_some(&self.kind),
            name: self.name.as_deref(),
            message: &self.message,
            location: self.location.as_ref().map(place),
            label: self.label.as_deref(),
            notes: self.notes.iter().map(note).collect(),
            suggestions: self.suggestions.iter().map(suggestion).collect(),
        }
    }
}

fn place(location: &Location) -> Place {
    Place { file: location.path.display().to_string(), line: location.line, column: location.column }
}

fn note(super::Note { message, location }: &super::Note) -> Note<'_> {
    Note { message, location: location.as_ref().map(place) }
}

fn suggestion(super::Suggestion { message, location, replacement }: &super::Suggestion) -> Suggestion<'_> {
    let length = location.text[location.span.clone()].chars().count();
    Suggestion { message, location: place(location), length, replacement }
}
