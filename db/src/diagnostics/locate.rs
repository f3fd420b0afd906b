//! Gives a diagnostic its file, line and column, and the notes that say how its token came to be there. Tokens have
//! no positions, so this runs the preprocessor again over the token's segment.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use spvc_frontend::diagnostic::{self, Anchor, Message};
use spvc_frontend::lex::{SourceFile, SourceLine};
use spvc_frontend::preprocess::{self, Origin, PlacedSegment, Position, Problem};
use spvc_frontend::scope::Place;
use spvc_frontend::scope::cpp::Spot;

use super::spelling;
use crate::Diagnostic;
use crate::Location;
use crate::Note;
use crate::Severity;
use crate::Suggestion;
use crate::input::Unit;
use crate::queries::{Catalog, Db, scope, segments};

/// How much of a line is kept on each side of a token, so that many diagnostics on one endless line stay small.
const CONTEXT_BYTES: usize = 1000;
const SHOWN_INSTANCES: usize = 4;
/// A file that includes itself has hundreds.
const MOST_INCLUDERS: usize = 10;

/// A diagnostic that has no line yet.
pub(super) struct Unlocated<'db> {
    pub place: Place,
    pub severity: Severity,
    pub detail: Detail<'db>,
    /// The definition that it was found in, since that may be an instance of a template.
    pub definition: Option<u32>,
}

pub(super) enum Detail<'db> {
    Preprocessor(&'db PlacedSegment, &'db Problem),
    Checker(Cow<'db, diagnostic::Diagnostic>),
    /// From the back end, or a fault.
    Message(Message),
}

impl Detail<'_> {
    pub fn message(&self) -> &Message {
        match self {
            Self::Preprocessor(_, problem) => &problem.message,
            Self::Checker(found) => &found.message,
            Self::Message(message) => message,
        }
    }
}

pub(super) fn diagnostic(db: &dyn Db, unit: Unit, unlocated: &Unlocated) -> Diagnostic {
    let Place { item, token } = unlocated.place;
    let site = match unlocated.detail {
        Detail::Preprocessor(segment, problem) => {
            Some(TokenOrigin { segment, origin: Origin::at(problem.position), is_past_token: false })
        }
        Detail::Message(_) => TokenOrigin::of(db, unit, item, Anchor::At(token)),
        Detail::Checker(ref found) => TokenOrigin::of(db, unit, item, found.anchor),
    };
    let mut shown = Diagnostic::new(unlocated.severity, unlocated.detail.message());
    shown.location = site.map(TokenOrigin::location);
    match unlocated.detail {
        Detail::Preprocessor(segment, problem) => {
            if let Some(bytes) = problem.bytes.clone() {
                let (file, _) = segment.spot(problem.position);
                shown.location = Some(on_line(&file.path, file.source.line_around(bytes)));
            }
            shown.not_found = problem.missing_include.clone();
            shown.notes.extend(problem.help.map(Note::advice));
        }
        Detail::Message(_) => {}
        Detail::Checker(ref found) => {
            found.notes.iter().for_each(|note| add_note(db, unit, item, site, note, &mut shown));
        }
    }
    shown.notes.extend(site.into_iter().flat_map(|site| site.provenance(&segments(db, unit).segments)));
    if let Some(definition) = unlocated.definition {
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

fn add_note(
    db: &dyn Db,
    unit: Unit,
    item: u32,
    site: Option<TokenOrigin>,
    note: &diagnostic::Note,
    shown: &mut Diagnostic,
) {
    let located = |message: &str, place| Note { message: message.into(), location: at(db, unit, place) };
    // The text of a macro's use is not the place to mend what the macro wrote.
    let mut suggest = |message: String, replacement: &str| match site {
        Some(site) if site.origin.written_by.is_none() => {
            let location = site.location();
            shown.suggestions.push(Suggestion { message, location, replacement: replacement.into() });
        }
        _ => shown.notes.push(Note::advice(message)),
    };
    let elsewhere = |spot: Spot| {
        let item = scope(db, unit).program.as_ref()?.position(spot.item)?;
        at(db, unit, Place { item, token: spot.token })
    };
    match *note {
        diagnostic::Note::Elsewhere(spot, ref message) => {
            shown.notes.push(Note { message: message.clone(), location: elsewhere(spot) })
        }
        diagnostic::Note::Instance(spot, instance) => {
            shown.notes.push(instance_note(instance, elsewhere(spot)))
        }
        diagnostic::Note::Help(ref text) => shown.notes.push(Note::advice(text)),
        diagnostic::Note::At(token, message) => shown.notes.push(located(message, Place { item, token })),
        diagnostic::Note::Declaration(name, message) => {
            let defined = || Some(scope(db, unit).symbol(name)?.first_declared);
            let place = scope(db, unit).declaration(name).or_else(defined);
            shown.notes.extend(place.map(|place| located(message, place)));
        }
        diagnostic::Note::Undeclared(name) => shown.not_found = Some(name.to_string()),
        diagnostic::Note::Label(label) => shown.label = Some(label.into()),
        diagnostic::Note::Inaccessible => shown.label = Some("not accessible here".into()),
        diagnostic::Note::Insertion(text) => suggest(format!("add `{text}`"), text),
        diagnostic::Note::Replacement(ref text, ref message) => suggest(message.clone(), text),
        diagnostic::Note::Misspelt { name, kind, ref known_here } => {
            if let Some(meant) =
                spelling::correction(name, kind, known_here, scope(db, unit), item).as_deref()
            {
                suggest(format!("did you mean `{meant}`?"), meant);
            }
        }
    }
}

/// A token, and how it came to be where it is.
#[derive(Clone, Copy)]
pub(crate) struct TokenOrigin<'db> {
    pub segment: &'db PlacedSegment,
    pub origin: Origin,
    is_past_token: bool,
}

impl<'db> TokenOrigin<'db> {
    pub fn of(db: &'db dyn Db, unit: Unit, item: u32, anchor: Anchor) -> Option<Self> {
        let (segment, origins) = segments(db, unit).origins(db, unit, item)?;
        let (Anchor::At(token) | Anchor::After(token)) = anchor;
        let index = (token.0 as usize).min(origins.len() - 1);
        let is_past_token = matches!(anchor, Anchor::After(_)) || index < token.0 as usize;
        Some(Self { segment, origin: origins[index], is_past_token })
    }

    fn location(self) -> Location {
        let mut location = location(self.segment, self.origin.position);
        if self.is_past_token {
            location.column += location.text[location.span.clone()].chars().count() as u32;
            location.span.start = location.span.end;
        }
        location
    }

    /// The macros that wrote the token, and the `#include`s that lead to its file.
    fn provenance(self, segments: &[PlacedSegment]) -> Vec<Note> {
        let Origin { position, written_by, spelled_by, .. } = self.origin;
        let expansion = written_by.zip(spelled_by).map(|(outer, inner)| {
            let way = if inner == outer { String::new() } else { format!(", which leads to `{inner}`") };
            Note::advice(format!("this is in the expansion of the macro `{outer}`{way}"))
        });
        let earlier = &segments[..segments.element_offset(self.segment).expect("the segment is the unit's")];
        let includers = preprocess::includers(earlier, position).into_iter().take(MOST_INCLUDERS);
        let locations = includers.map(|(segment, position)| Some(location(segment, position)));
        let includers = locations.map(|location| Note { message: "included from here".into(), location });
        expansion.into_iter().chain(includers).collect()
    }
}

fn location(segment: &PlacedSegment, position: Position) -> Location {
    let (path, line) = segment.line(position);
    on_line(path, line)
}

pub(crate) fn at(db: &dyn Db, unit: Unit, place: Place) -> Option<Location> {
    TokenOrigin::of(db, unit, place.item, Anchor::At(place.token)).map(TokenOrigin::location)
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
