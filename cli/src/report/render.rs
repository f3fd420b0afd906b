//! Turns a message into text on standard error.

use std::fmt;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Patch, Renderer, Snippet};

use super::Status;
use super::message::{Message, Place, Severity, Suggestion};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// With the source line.
    #[default]
    Human,
    /// One line for each place.
    Short,
    /// Events on standard output, beside short diagnostics on standard error.
    Json,
}

/// Writes a line to standard error, with colours only where they will be understood.
pub fn say(line: &str) {
    // With standard error closed, there is nowhere left to complain.
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Writes to standard output.
pub fn print(text: &str) {
    // A reader such as `head` may stop before the end.
    let _ = io::stdout().write_all(text.as_bytes());
}

impl Message {
    pub fn print(&self, format: Format) {
        match format {
            Format::Human => say(&self.with_source()),
            Format::Short | Format::Json => say(&self.in_lines()),
        }
    }

    /// Ends the process with an error that leaves nothing else to do.
    pub fn exit(&self) -> ! {
        self.print(Format::Human);
        Status::Errors.exit()
    }

    /// `file:line:column: error: text`, which editors know from other C compilers.
    pub fn headline(&self) -> String {
        line(self.place.as_deref(), self.severity.label(), &self.title())
    }

    fn title(&self) -> String {
        match &self.facts.name {
            Some(name) => format!("{} [-W{name}]", self.text),
            None => self.text.clone(),
        }
    }

    fn in_lines(&self) -> String {
        let notes = self.notes.iter().map(|note| {
            line(note.place.as_deref(), if note.place.is_some() { "note" } else { "help" }, &note.text)
        });
        let suggestions = self.suggestions.iter().map(|suggestion| line(None, "help", &suggestion.text));
        [self.headline()].into_iter().chain(notes).chain(suggestions).collect::<Vec<_>>().join("\n")
    }

    fn with_source(&self) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let title = level.with_name(self.severity.label()).primary_title(self.title());
        let advice = self.notes.iter().filter(|note| note.place.is_none());
        let main = Group::with_title(title)
            .elements(self.place.iter().flat_map(|place| place.excerpt(self.label.as_deref())))
            .elements(advice.map(|note| Level::HELP.message(&note.text)));
        let elsewhere = self.notes.iter().filter_map(|note| {
            Some(Level::NOTE.secondary_title(&note.text).elements(note.place.as_ref()?.excerpt(None)))
        });
        let suggestions = self.suggestions.iter().map(|Suggestion { text, place, replacement, .. }| {
            let patch = Patch::new(place.span.clone(), replacement);
            Level::HELP
                .secondary_title(text)
                .element(Snippet::source(&place.line_text).line_start(place.line).patch(patch))
        });
        let groups: Vec<Group<'_>> = [main].into_iter().chain(suggestions).chain(elsewhere).collect();
        let gap = if self.place.is_some() { "\n" } else { "" };
        Renderer::styled().render(&groups) + gap
    }
}

fn line(place: Option<&Place>, label: &str, text: &str) -> String {
    match place {
        Some(place) => format!("{place}: {label}: {text}"),
        None => format!("{label}: {text}"),
    }
}

impl Severity {
    fn label(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
            Severity::Fault => "internal compiler error",
        }
    }
}

impl Place {
    fn excerpt<'a>(&'a self, label: Option<&'a str>) -> Vec<Element<'a>> {
        let marked = AnnotationKind::Primary.span(self.span.clone()).label(label);
        let snippet = Snippet::source(&self.line_text).line_start(self.line).annotation(marked);
        // A snippet works its column out from its text, which for a very long line is only a part.
        if self.line_text[..self.span.start].chars().count() + 1 == self.column {
            return vec![snippet.path(&self.file).into()];
        }
        vec![Origin::path(&self.file).line(self.line).char_column(self.column).into(), snippet.into()]
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}
