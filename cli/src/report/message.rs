//! An error or a warning to show, whether the compiler found it or the command did.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;
use spvc_db::{Compilation, Diagnostic, Location};

use super::Status;
use crate::files;

/// What most of the command's functions give.
pub type Result<T, E = Message> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Message {
    pub severity: Severity,
    /// Boxed, since a message is the error of many results.
    #[serde(flatten)]
    pub facts: Box<Facts>,
    #[serde(rename = "message")]
    pub text: String,
    #[serde(rename = "location")]
    pub place: Option<Box<Place>>,
    pub label: Option<Box<str>>,
    pub notes: Vec<Note>,
    pub suggestions: Vec<Suggestion>,
}

/// What programs match on, as in [`Diagnostic`]. A message of the command's own has none of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Facts {
    pub kind: Option<String>,
    /// A warning's name, as in `-Wname`.
    pub name: Option<String>,
    #[serde(skip)]
    pub not_found: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Suggestion {
    #[serde(rename = "message")]
    pub text: String,
    #[serde(rename = "location")]
    pub place: Place,
    /// How many characters are replaced.
    pub length: usize,
    pub replacement: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
    Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Note {
    #[serde(rename = "message")]
    pub text: String,
    /// `None` for advice.
    #[serde(rename = "location")]
    pub place: Option<Box<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    #[serde(skip)]
    pub line_text: String,
    /// The bytes of `line_text` that are meant.
    #[serde(skip)]
    pub span: Range<usize>,
}

impl Message {
    pub fn error(text: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            facts: Box::default(),
            text: text.into(),
            place: None,
            label: None,
            notes: Vec::new(),
            suggestions: Vec::new(),
        }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self::error(text).into_warning()
    }

    pub fn cannot(verb: &str, path: &Path, reason: impl Display) -> Self {
        Self::error(format!("cannot {verb} `{}`: {reason}", path.display()))
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn at(self, place: Option<Place>) -> Self {
        Self { place: place.map(Box::new), ..self }
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.notes.push(Note { text: text.into(), place: None });
        self
    }

    /// A unit's diagnostics. The last says how many errors were left out.
    pub fn all_of(compilation: &Compilation) -> Vec<Self> {
        let mut messages: Vec<Self> = compilation.diagnostics.iter().map(Self::from).collect();
        for message in &mut messages {
            if let Some(found) = message.include_in_other_case(compilation) {
                message.notes.retain(|note| note.place.is_some());
                let text = format!("there is `{}`, which differs in letter case", found.display());
                message.notes.insert(0, Note { text, place: None });
            }
        }
        if compilation.omitted_errors > 0
            && let Some(last) = messages.pop()
        {
            let omitted = counted(compilation.omitted_errors, "more error");
            messages.push(last.help(format!("this unit has {omitted}; mend the first ones first")));
        }
        messages
    }

    /// The name of the included file, if the trouble is that it is missing.
    pub fn missing_include(&self) -> Option<&str> {
        self.facts.not_found.as_deref().filter(|_| self.facts.kind.as_deref() == Some("missing-include"))
    }

    /// For an included file that is missing, one that Windows and macOS would have found. The compiler cannot
    /// look, since its results depend only on the paths that it tried.
    pub fn include_in_other_case(&self, compilation: &Compilation) -> Option<PathBuf> {
        let name = files::tidy(self.missing_include()?.replace('\\', "/").as_ref());
        let mut tried = compilation.missing_files.iter().filter(|path| path.ends_with(&name));
        tried.find_map(|path| files::in_other_case(path))
    }

    /// What is the same in all the units that share a mistake. They include its file from different places.
    pub fn identity(&self) -> (Severity, &str, Option<&Place>) {
        (self.severity, &self.text, self.place.as_deref())
    }

    pub fn is_error(&self) -> bool {
        self.severity != Severity::Warning
    }

    pub fn status(&self) -> Status {
        match self.severity {
            Severity::Warning => Status::Success,
            Severity::Error => Status::Errors,
            Severity::Fault => Status::Fault,
        }
    }
}

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Self {
        let place = |location: &Option<Location>| location.as_ref().map(|location| Box::new(location.into()));
        let notes = diagnostic.notes.iter();
        Self {
            severity: match diagnostic.severity {
                spvc_db::Severity::Warning => Severity::Warning,
                spvc_db::Severity::Fault => Severity::Fault,
                _ => Severity::Error,
            },
            facts: Box::new(Facts {
                kind: Some(diagnostic.kind.clone()),
                name: diagnostic.name.clone(),
                not_found: diagnostic.not_found.clone(),
            }),
            text: diagnostic.message.clone(),
            place: place(&diagnostic.location),
            label: diagnostic.label.as_deref().map(Box::from),
            suggestions: diagnostic.suggestions.iter().map(Suggestion::from).collect(),
            notes: notes
                .map(|note| Note { text: note.message.clone(), place: place(&note.location) })
                .collect(),
        }
    }
}

impl From<&spvc_db::Suggestion> for Suggestion {
    fn from(spvc_db::Suggestion { message, location, replacement, .. }: &spvc_db::Suggestion) -> Self {
        let length = location.text[location.span.clone()].chars().count();
        Self { text: message.clone(), place: location.into(), length, replacement: replacement.clone() }
    }
}

impl Place {
    /// The place of some bytes of a file's text. It ends with their first line.
    pub fn in_text(file: &Path, text: &str, bytes: Range<usize>) -> Self {
        let start = text.floor_char_boundary(bytes.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_text = text[line_start..].lines().next().unwrap_or_default();
        let within_line = |offset: usize| line_text.floor_char_boundary(offset.max(start) - line_start);
        Self {
            file: file.display().to_string(),
            line: text[..start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            line_text: line_text.to_owned(),
            span: within_line(start)..within_line(bytes.end),
        }
    }
}

impl From<&Location> for Place {
    fn from(location: &Location) -> Self {
        Self {
            file: location.path.display().to_string(),
            line: location.line as usize,
            column: location.column as usize,
            line_text: location.text.clone(),
            span: location.span.clone(),
        }
    }
}

/// "1 unit", "2 units".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b, c and 4 more".
pub fn first_few(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 3;
    let shown = names.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}

/// Asks whether a misspelt word was one of the known ones, if any is near enough.
pub fn did_you_mean<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let (distance, nearest) = known.map(|known| (strsim::osa_distance(word, known), known)).min()?;
    (distance <= word.len().div_ceil(3)).then(|| format!("did you mean `{nearest}`?"))
}
