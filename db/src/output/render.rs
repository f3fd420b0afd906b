//! Diagnostics as text, so that they read the same on a terminal, in a build log and in an exception.

use std::fmt;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Patch, Renderer, Snippet};

use super::{Compilation, Diagnostic, Location, Note, Severity, Suggestion};

/// How a diagnostic is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// With the source line.
    Plain,
    /// The same, with a terminal's colours.
    Coloured,
    /// `file:line:column: error: text` for each place, which editors know from other C compilers.
    Short,
}

impl Compilation {
    /// All the diagnostics as a build log, which is empty if there are none.
    pub fn log(&self, style: Style) -> String {
        self.shown_diagnostics().iter().map(|diagnostic| diagnostic.render(style) + "\n").collect()
    }

    /// The diagnostics, of which the last says how many errors were left out.
    pub fn shown_diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics.clone();
        if let (Some(last), count @ 1..) = (diagnostics.last_mut(), self.omitted_errors) {
            let errors = if count == 1 { "error" } else { "errors" };
            last.notes.push(Note::advice(format!(
                "this unit has {count} more {errors}; mend the first ones first"
            )));
        }
        diagnostics
    }
}

impl Diagnostic {
    /// The text, to be followed by a line end.
    pub fn render(&self, style: Style) -> String {
        match style {
            Style::Plain => self.with_source(Renderer::plain()),
            Style::Coloured => self.with_source(Renderer::styled()),
            Style::Short => self.in_lines(),
        }
    }

    fn title(&self) -> String {
        let option = self.name.as_ref().map(|name| format!(" [-W{name}]")).unwrap_or_default();
        format!("{}{option}", self.message)
    }

    fn in_lines(&self) -> String {
        let headline = line(self.location.as_ref(), self.severity.label(), &self.title());
        let notes = self.notes.iter().map(|Note { message, location }| {
            line(location.as_ref(), if location.is_some() { "note" } else { "help" }, message)
        });
        let suggestions = self.suggestions.iter().map(|suggestion| line(None, "help", &suggestion.message));
        [headline].into_iter().chain(notes).chain(suggestions).collect::<Vec<_>>().join("\n")
    }

    fn with_source(&self, renderer: Renderer) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let title = level.with_name(self.severity.label()).primary_title(self.title());
        let advice = self.notes.iter().filter(|note| note.location.is_none());
        let main = Group::with_title(title)
            .elements(self.location.iter().flat_map(|location| location.excerpt(self.label.as_deref())))
            .elements(advice.map(|note| Level::HELP.message(&note.message)));
        let elsewhere = self.notes.iter().filter_map(|note| {
            Some(Level::NOTE.secondary_title(&note.message).elements(note.location.as_ref()?.excerpt(None)))
        });
        let suggestions = self.suggestions.iter().map(|Suggestion { message, location, replacement }| {
            let snippet = Snippet::source(&location.text).line_start(location.line as usize);
            let patch = Patch::new(location.span.clone(), replacement);
            Level::HELP.secondary_title(message).element(snippet.patch(patch))
        });
        let groups: Vec<Group<'_>> = [main].into_iter().chain(suggestions).chain(elsewhere).collect();
        let gap = if self.location.is_some() { "\n" } else { "" };
        renderer.render(&groups) + gap
    }
}

fn line(location: Option<&Location>, label: &str, text: &str) -> String {
    let place = location.map(|location| format!("{location}: ")).unwrap_or_default();
    format!("{place}{label}: {text}")
}

impl Severity {
    /// The word that programs match on.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
            Severity::Fault => "fault",
        }
    }

    fn label(self) -> &'static str {
        if self == Severity::Fault { "internal compiler error" } else { self.name() }
    }
}

impl Location {
    fn excerpt<'a>(&'a self, label: Option<&'a str>) -> Vec<Element<'a>> {
        let (file, line, column) = (self.path.to_string_lossy(), self.line as usize, self.column as usize);
        let marked = AnnotationKind::Primary.span(self.span.clone()).label(label);
        let snippet = Snippet::source(&self.text).line_start(line).annotation(marked);
        // A snippet works its column out from its text, which for a very long line is only a part.
        if self.text[..self.span.start].chars().count() + 1 == column {
            return vec![snippet.path(file).into()];
        }
        vec![Origin::path(file).line(line).char_column(column).into(), snippet.into()]
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}
