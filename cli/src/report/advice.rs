//! Guesses which `-I`, `-D` or `-include` a failing unit lacks, from the text of the files around it.
//!
//! The compiler cannot know: the answer lies in files that the unit never read, or in text that it skipped.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::{Message, UnitReport};
use crate::files;

/// Bounds on the search, which holds up the report.
const MOST_ENTRIES: usize = 5_000;
const MOST_BYTES: u64 = 8 << 20;

const HEADER_EXTENSIONS: &[&str] = &["h", "hpp", "clh", "cl"];
/// How the compiler's messages say that a name means nothing.
const UNKNOWN_NAME_WORDS: &[&str] = &["unknown", "undeclared", "not declared"];

pub struct Adviser<'a> {
    roots: &'a [PathBuf],
    /// The files under the roots, headers first.
    files: OnceCell<Vec<PathBuf>>,
}

impl<'a> Adviser<'a> {
    pub fn new(roots: &'a [PathBuf]) -> Self {
        Self { roots, files: OnceCell::new() }
    }

    pub fn advise(&self, error: &Message, unit: &UnitReport) -> Vec<String> {
        let Some(place) = &error.place else { return Vec::new() };
        if let Some(name) = included_name(&place.line_text) {
            let is_missing =
                unit.compilation.missing_files.iter().any(|path| path.ends_with(files::tidy(name)));
            return is_missing.then(|| self.include_path(name)).into_iter().collect();
        }
        let name = &place.line_text[place.span.clone()];
        let is_unknown_name = words(name).eq([name])
            && error.text.contains(name)
            && UNKNOWN_NAME_WORDS.iter().any(|word| error.text.contains(word));
        if !is_unknown_name {
            return Vec::new();
        }
        let definition = self.definition(name, unit);
        let guard = skipped_includes(unit);
        let is_macro_case = !name.contains(char::is_lowercase) && name.len() > 1;
        let fallback = (definition.is_none() && guard.is_none() && is_macro_case)
            .then(|| format!("if `{name}` is a macro that the host program defines, pass `-D {name}=VALUE`"));
        // A unit that means to include its headers needs the macro, not `-include`.
        guard.or(definition).or(fallback).into_iter().collect()
    }

    fn include_path(&self, name: &Path) -> String {
        let name = files::tidy(name);
        let is_match = |file: &&PathBuf| file.ends_with(&name);
        let folder =
            self.files().iter().find(is_match).and_then(|file| file.ancestors().nth(name.iter().count()));
        match folder {
            Some(folder) => {
                format!("`{}` is there with `-I {}`", name.display(), files::or_current(folder).display())
            }
            None => format!("pass `-I FOLDER` for the folder that holds `{}`", name.display()),
        }
    }

    fn definition(&self, name: &str, unit: &UnitReport) -> Option<String> {
        let mut budget = MOST_BYTES;
        let is_within_budget = |file: &&PathBuf| {
            budget = budget.saturating_sub(file.metadata().map_or(0, |metadata| metadata.len()));
            budget > 0
        };
        let candidates = self.files().iter().filter(|file| header_rank(file).is_some());
        let (file, text) = candidates.take_while(is_within_budget).find_map(|file| {
            let text = files::read_text(file).ok()?;
            (text.contains(name) && text.lines().any(|line| defines(line, name))).then_some((file, text))
        })?;
        let is_read =
            unit.compilation.files.iter().any(|read| files::absolute(read) == files::absolute(file));
        let guard = guard_of(&text, |line| defines(line, name)).map(|name| format!("-D {name}"));
        let include = (!is_read).then(|| format!("-include {}", file.display()));
        let options: Vec<String> = guard.into_iter().chain(include).collect();
        (!options.is_empty())
            .then(|| format!("`{name}` is defined in {}: try `{}`", file.display(), options.join(" ")))
    }

    fn files(&self) -> &[PathBuf] {
        self.files.get_or_init(|| {
            let mut folders: Vec<&Path> = self
                .roots
                .iter()
                .map(|root| if root.is_file() { root.parent().unwrap_or(root) } else { root })
                .collect();
            folders.dedup();
            let walk =
                |folder| WalkBuilder::new(files::or_current(folder)).sort_by_file_name(Ord::cmp).build();
            let entries = folders.into_iter().flat_map(walk).take(MOST_ENTRIES).flatten();
            let regular = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
            let mut found: Vec<PathBuf> = regular.map(|entry| files::tidy(entry.path())).collect();
            found.sort_by_key(|file| header_rank(file));
            found
        })
    }
}

fn header_rank(file: &Path) -> Option<usize> {
    let extension = file.extension()?;
    HEADER_EXTENSIONS.iter().position(|known| extension == *known)
}

/// Advice for a unit that includes nothing, because its `#include`s are under an `#ifdef`.
fn skipped_includes(unit: &UnitReport) -> Option<String> {
    let text = files::read_text(&unit.source).ok().filter(|_| unit.compilation.files.len() == 1)?;
    let name = guard_of(&text, |line| directive(line, "include").is_some())?;
    Some(format!("the #include lines under `#ifdef {name}` were skipped: try `-D {name}`"))
}

/// The macro that the innermost `#if` asks for, around the first line of some kind.
fn guard_of(text: &str, is_sought: impl Fn(&str) -> bool) -> Option<&str> {
    let mut open: Vec<Option<&str>> = Vec::new();
    for line in text.lines() {
        if is_sought(line) {
            return *open.last()?;
        } else if let Some(rest) = directive(line, "ifdef") {
            open.push(words(rest).next());
        } else if let Some(rest) = directive(line, "if") {
            let tested: Vec<&str> = words(rest).collect();
            open.push(if let (["defined", name], false) = (&*tested, rest.contains('!')) {
                Some(name)
            } else {
                None
            });
        } else if directive(line, "endif").is_some() {
            open.pop();
        } else if directive(line, "el").is_some() {
            *open.last_mut()? = None;
        }
    }
    None
}

/// What follows `#` and the start of a directive's name.
fn directive<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.trim_start().strip_prefix('#')?.trim_start().strip_prefix(name)
}

fn included_name(line: &str) -> Option<&Path> {
    directive(line, "include")?.split(['"', '<', '>']).nth(1).map(Path::new)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

/// Whether a line has the look of defining a name as a macro, a type or a function.
fn defines(line: &str, name: &str) -> bool {
    if let Some(rest) = directive(line, "define") {
        return words(rest).next() == Some(name);
    }
    let ends_typedef = line.starts_with("typedef") || line.starts_with('}');
    let (declarator, _) = line.split_once(if ends_typedef { ';' } else { '(' }).unwrap_or_default();
    (ends_typedef || line.starts_with(char::is_alphabetic) && words(declarator).count() > 1)
        && words(declarator).last() == Some(name)
}
