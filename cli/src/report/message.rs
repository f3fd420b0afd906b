//! An error or a warning to show, whether the compiler found it or the command did.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use spvc_db::{Compilation, Diagnostic, Location, Note, Severity, Style};

use super::Status;
use crate::files;

/// What most of the command's functions give.
pub type Result<T, E = Message> = std::result::Result<T, E>;

/// Boxed, since it is the error of many results.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message(Box<Diagnostic>);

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

impl Message {
    pub fn error(text: impl Into<String>) -> Self {
        Diagnostic::of_host(Severity::Error, text).into()
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self::error(text).into_warning()
    }

    pub fn cannot(verb: &str, path: &Path, reason: impl Display) -> Self {
        Self::error(format!("cannot {verb} `{}`: {reason}", path.display()))
    }

    pub fn into_warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }

    pub fn at(mut self, location: Option<Location>) -> Self {
        self.location = location;
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.notes.push(Note::advice(text));
        self
    }

    pub fn all_of(compilation: &Compilation) -> Vec<Self> {
        let mut messages: Vec<Self> = compilation.shown_diagnostics().into_iter().map(Self::from).collect();
        for message in &mut messages {
            if let Some(found) = message.include_in_other_case(compilation) {
                message.notes.retain(|note| note.location.is_some());
                let text = format!("there is `{}`, which differs in letter case", found.display());
                message.notes.insert(0, Note::advice(text));
            } else if let Some(found) = message.include_spelt_alike(compilation) {
                // The one that was named may still be in another folder, so the advice on `-I` stays.
                message.notes.insert(0, Note::advice(format!("did you mean `{}`?", found.display())));
            }
        }
        messages
    }

    /// The name of the included file, if the trouble is that it is missing.
    pub fn missing_include(&self) -> Option<&str> {
        self.not_found.as_deref().filter(|_| self.kind == "missing-include")
    }

    /// For an included file that is missing, one that Windows and macOS would have found. The compiler cannot
    /// look, since its results depend only on the paths that it tried.
    pub fn include_in_other_case(&self, compilation: &Compilation) -> Option<PathBuf> {
        self.paths_tried(compilation).find_map(|path| files::in_other_case(path))
    }

    /// The same for a slip in the file's name. Gives the name as the directive should have it.
    fn include_spelt_alike(&self, compilation: &Compilation) -> Option<PathBuf> {
        let includer = self.location.as_ref().map(|location| files::tidy(&location.path));
        let mut found =
            self.paths_tried(compilation).filter_map(|path| files::spelt_alike(path, includer.as_deref()));
        Some(Path::new(self.missing_include()?).with_file_name(found.next()?))
    }

    fn paths_tried<'a>(&self, compilation: &'a Compilation) -> impl Iterator<Item = &'a PathBuf> {
        let name = self.missing_include().map(|name| files::tidy(name.replace('\\', "/").as_ref()));
        compilation
            .missing_files
            .iter()
            .filter(move |path| name.as_ref().is_some_and(|name| path.ends_with(name)))
    }

    /// What is the same in all the units that share a mistake. They include its file from different places.
    pub fn identity(&self) -> (Severity, &str, Option<&Location>) {
        (self.severity, &self.message, self.location.as_ref())
    }

    pub fn status(&self) -> Status {
        match self.severity {
            Severity::Warning => Status::Success,
            Severity::Fault => Status::Fault,
            _ => Status::Errors,
        }
    }

    pub fn print(&self, format: Format) {
        say(&self.render(if format == Format::Human { Style::Coloured } else { Style::Short }));
    }

    /// Ends the process with an error that leaves nothing else to do.
    pub fn exit(&self) -> ! {
        self.print(Format::Human);
        Status::Errors.exit()
    }
}

impl From<Diagnostic> for Message {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(diagnostic.into())
    }
}

impl Deref for Message {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.0
    }
}

impl DerefMut for Message {
    fn deref_mut(&mut self) -> &mut Diagnostic {
        &mut self.0
    }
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
