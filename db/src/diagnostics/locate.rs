//! Turns findings, which know only tokens, into diagnostics with files, lines and columns.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use spvc_frontend::diagnostic::{self, Anchor};
use spvc_frontend::preprocess::{self, Origin, Passage, Position};
use spvc_frontend::scope::Place;
use spvc_frontend::scope::cpp::Spot;
use spvc_frontend::syntax::{SourceFile, SourceLine};

use crate::diagnostics::spelling;
use crate::diagnostics::unlocated::{Detail, Finding};
use crate::driver::compile::unlocated;
use crate::queries::database::Db;
use crate::queries::{Catalog, Unit, pieces, scope};
use crate::{Diagnostic, Location, Note, Suggestion};

/// How much of a line is kept on each side of a token, so that many diagnostics on one endless line stay small.
const CONTEXT_BYTES: usize = 1000;
const SHOWN_INSTANCES: usize = 4;
/// A file that includes itself has hundreds.
const MOST_INCLUDERS: usize = 10;

pub(crate) fn diagnostic(db: &dyn Db, unit: Unit, finding: &Finding) -> Diagnostic {
    let Place { item, token } = finding.place;
    let site = match finding.detail {
        Detail::Preprocessor(passage, problem) => {
            let origin = Origin { position: problem.position, written_by: None, spelled_by: None };
            Some(Site { passage, origin, is_past_token: false })
        }
        Detail::Message(_) => Site::of(db, unit, item, Anchor::At(token)),
        Detail::Checker(found) => Site::of(db, unit, item, found.anchor),
    };
    let mut shown = unlocated(finding.severity, finding.detail.message());
    shown.location = site.map(Site::location);
    match finding.detail {
        Detail::Preprocessor(_, problem) => {
            shown.not_found = problem.missing_include.clone();
            shown.notes.extend(problem.help.map(advice));
        }
        Detail::Message(_) => {}
        Detail::Checker(found) => {
            found.notes.iter().for_each(|note| add_note(db, unit, item, site, note, &mut shown));
        }
    }
    shown.notes.extend(site.into_iter().flat_map(|site| site.provenance(&pieces(db, unit).passages)));
    if let Some(definition) = finding.definition {
        // The nearest instances and the outermost are the ones that tell.
        let mut chain = Catalog::new(db, unit).chain(definition);
        let nearest: Vec<_> = chain.by_ref().take(SHOWN_INSTANCES - 1).collect();
        let notes = nearest.into_iter().chain(chain.last());
        shown.notes.extend(notes.map(|(instance, place)| instance_note(instance, at(db, unit, place))));
    }
    shown
}

fn instance_note(instance: spvc_frontend::types::Path, location: Option<Location>) -> Note {
    Note { message: format!("in `{instance}`, which is needed here"), location }
}

fn advice(message: impl Into<String>) -> Note {
    Note { message: message.into(), location: None }
}

fn add_note(
    db: &dyn Db,
    unit: Unit,
    item: u32,
    site: Option<Site>,
    note: &diagnostic::Note,
    shown: &mut Diagnostic,
) {
    let located = |message: &str, place| Note { message: message.into(), location: at(db, unit, place) };
    // The text of a macro's use is not the place to mend what the macro wrote.
    let mut suggest = |message: String, replacement: &str| match site {
        Some(site) if site.origin.written_by.is_none() => {
            shown.suggestions.push(Suggestion {
                message,
                location: site.location(),
                replacement: replacement.into(),
            });
        }
        _ => shown.notes.push(advice(message)),
    };
    let elsewhere = |spot: Spot| {
        at(
            db,
            unit,
            Place { item: scope(db, unit).program.as_ref()?.position(spot.item)?, token: spot.token },
        )
    };
    match *note {
        diagnostic::Note::Elsewhere(spot, ref message) => {
            shown.notes.push(Note { message: message.clone(), location: elsewhere(spot) })
        }
        diagnostic::Note::Instance(spot, instance) => {
            shown.notes.push(instance_note(instance, elsewhere(spot)))
        }
        diagnostic::Note::Help(ref text) => shown.notes.push(advice(text)),
        diagnostic::Note::At(token, message) => shown.notes.push(located(message, Place { item, token })),
        diagnostic::Note::Declaration(name, message) => {
            let defined = || Some(scope(db, unit).symbol(name)?.first_declared);
            shown.notes.extend(
                scope(db, unit).declaration(name).or_else(defined).map(|place| located(message, place)),
            );
        }
        diagnostic::Note::Undeclared(name) => shown.not_found = Some(name.to_string()),
        diagnostic::Note::Label(label) => shown.label = Some(label.into()),
        diagnostic::Note::Insertion(text) => suggest(format!("add `{text}`"), text),
        diagnostic::Note::Misspelt { name, kind, ref known_here } => {
            if let Some(meant) = spelling::correction(name, kind, known_here, scope(db, unit), item) {
                suggest(format!("did you mean `{meant}`?"), meant);
            }
        }
    }
}

/// A token, and how it came to be where it is.
#[derive(Clone, Copy)]
pub(crate) struct Site<'db> {
    pub passage: &'db Passage,
    pub origin: Origin,
    is_past_token: bool,
}

impl<'db> Site<'db> {
    pub fn of(db: &'db dyn Db, unit: Unit, item: u32, anchor: Anchor) -> Option<Self> {
        let (passage, origins) = pieces(db, unit).origins(db, unit, item)?;
        let (Anchor::At(token) | Anchor::After(token)) = anchor;
        let index = (token.0 as usize).min(origins.len() - 1);
        let is_past_token = matches!(anchor, Anchor::After(_)) || index < token.0 as usize;
        Some(Self { passage, origin: origins[index], is_past_token })
    }

    fn location(self) -> Location {
        let mut location = location(self.passage, self.origin.position);
        if self.is_past_token {
            location.column += location.text[location.span.clone()].chars().count() as u32;
            location.span.start = location.span.end;
        }
        location
    }

    /// The macros that wrote the token, and the `#include`s that lead to its file.
    fn provenance(self, passages: &[Passage]) -> Vec<Note> {
        let Origin { position, written_by, spelled_by } = self.origin;
        let expansion = written_by.zip(spelled_by).map(|(outer, inner)| {
            let way = if inner == outer { String::new() } else { format!(", which leads to `{inner}`") };
            advice(format!("this is in the expansion of the macro `{outer}`{way}"))
        });
        let earlier = &passages[..passages.element_offset(self.passage).expect("the passage is the unit's")];
        let includers = preprocess::includers(earlier, position).into_iter().take(MOST_INCLUDERS).map(
            |(passage, position)| Note {
                message: "included from here".into(),
                location: Some(location(passage, position)),
            },
        );
        expansion.into_iter().chain(includers).collect()
    }
}

fn location(passage: &Passage, position: Position) -> Location {
    let (path, line) = passage.line(position);
    on_line(path, line)
}

pub(crate) fn at(db: &dyn Db, unit: Unit, place: Place) -> Option<Location> {
    Site::of(db, unit, place.item, Anchor::At(place.token)).map(Site::location)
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
