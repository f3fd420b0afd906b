//! Turns findings, which know only tokens, into diagnostics with files, lines and columns.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use spvc_frontend::diagnostic::{self, Anchor};
use spvc_frontend::preprocess::{Passage, Position};
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{SourceFile, SourceLine, Symbol};

use crate::database::Db;
use crate::findings::{Detail, Finding};
use crate::queries::{Unit, pieces, scope};
use crate::{Diagnostic, Location, Note};

/// How much of a line is kept on each side of a token, so that many diagnostics on one endless line stay small.
const CONTEXT_BYTES: usize = 1000;

pub(crate) fn diagnostic(db: &dyn Db, unit: Unit, finding: &Finding) -> Diagnostic {
    let item = finding.place.item;
    let advice = |message: String| Note { message, location: None };
    let (message, (location, written_by), mut notes) = match finding.detail {
        Detail::Preprocessor(passage, problem) => {
            let notes = problem.help.iter().map(|&help| advice(help.into())).collect();
            (problem.message.as_str(), (Some(location(passage, problem.position)), None), notes)
        }
        Detail::Message(message) => {
            (message, locate(db, unit, item, Anchor::At(finding.place.token)), Vec::new())
        }
        Detail::Checker(found) => {
            let located = |message: &str, item, token| Note {
                message: message.into(),
                location: locate(db, unit, item, Anchor::At(token)).0,
            };
            let notes = found.notes.iter().filter_map(|note| match note {
                diagnostic::Note::Help(text) => Some(advice(text.clone())),
                diagnostic::Note::At(token, message) => Some(located(message, item, *token)),
                diagnostic::Note::Declaration(name, message) => {
                    scope(db, unit).declaration(*name).map(|place| located(message, place.item, place.token))
                }
            });
            (found.message.as_str(), locate(db, unit, item, found.anchor), notes.collect())
        }
    };
    notes.extend(written_by.map(|name| advice(format!("this is in the expansion of the macro `{name}`"))));
    let name = finding.warning.map(|warning| warning.name().into());
    Diagnostic { severity: finding.severity, name, message: message.into(), location, notes }
}

/// Where a token of an item is, and the macro that wrote it.
fn locate(db: &dyn Db, unit: Unit, item: u32, anchor: Anchor) -> (Option<Location>, Option<Symbol>) {
    let Some((passage, origins)) = pieces(db, unit).origins(db, unit, item) else { return (None, None) };
    let (Anchor::At(token) | Anchor::After(token)) = anchor;
    let index = (token.0 as usize).min(origins.len() - 1);
    let mut location = location(passage, origins[index].position);
    if matches!(anchor, Anchor::After(_)) || index < token.0 as usize {
        location.column += location.text[location.span.clone()].chars().count() as u32;
        location.span.start = location.span.end;
    }
    (Some(location), origins[index].written_by)
}

fn location(passage: &Passage, position: Position) -> Location {
    let (path, line) = passage.line(position);
    on_line(path, line)
}

pub(crate) fn at(db: &dyn Db, unit: Unit, place: Place) -> Option<Location> {
    locate(db, unit, place.item, Anchor::At(place.token)).0
}

/// For a file that is not source. It ends with the first line of the bytes.
pub(crate) fn in_text(path: &Path, text: &Arc<str>, bytes: Range<usize>) -> Location {
    on_line(path, SourceFile::new(text.clone()).line_around(bytes.start as u32..bytes.end as u32))
}

fn on_line(path: &Path, line: SourceLine) -> Location {
    let Range { start, end } = line.span;
    let first = line.text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES));
    let last = line.text.ceil_char_boundary(end + CONTEXT_BYTES);
    Location {
        path: path.into(),
        line: line.number,
        column: line.text[..start].chars().count() as u32 + 1,
        text: line.text[first..last].into(),
        span: start - first..end - first,
    }
}
