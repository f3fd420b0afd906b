//! Guesses which `-I`, `-D` or `-include` a failing unit lacks, from the text of the files around it.
//!
//! The compiler cannot know: the answer lies in files that the unit never read, or in text that it skipped.

use std::cell::OnceCell;
use std::fmt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Message, UnitReport};
use crate::files;

/// Bounds on the search, which holds up the report.
const MOST_ENTRIES: usize = 5_000;
const MOST_BYTES: u64 = 8 << 20;

const HEADER_EXTENSIONS: &[&str] = &["h", "hpp", "clh", "cl"];

pub struct Adviser<'a> {
    roots: &'a [PathBuf],
    /// The files under the roots, headers first.
    files: OnceCell<Vec<PathBuf>>,
}

struct Advice {
    options: String,
    reason: String,
}

impl fmt::Display for Advice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "try `{}`, {}", self.options, self.reason)
    }
}

impl<'a> Adviser<'a> {
    pub fn new(roots: &'a [PathBuf]) -> Self {
        Self { roots, files: OnceCell::new() }
    }

    /// Advice on the first errors of some units, with no option suggested twice.
    pub fn advise(&self, first_errors: &[(&Message, &UnitReport)]) -> Vec<String> {
        // Headers that were skipped explain any unknown name, and including them one by one would not do.
        let mut lacking_names = first_errors.iter().filter(|(error, _)| unknown_name(error).is_some());
        if let Some(advice) = lacking_names.find_map(|(_, unit)| skipped_includes(unit)) {
            return vec![advice.to_string()];
        }
        let mut suggested = FxHashSet::default();
        let advice = first_errors.iter().filter_map(|(error, unit)| self.advise_on(error, unit));
        let distinct = advice.filter(|advice| suggested.insert(advice.options.clone()));
        distinct.map(|advice| advice.to_string()).collect()
    }

    fn advise_on(&self, error: &Message, unit: &UnitReport) -> Option<Advice> {
        let Some(operand) = directive(&error.location.as_ref()?.text, "include") else {
            let name = unknown_name(error)?;
            return self.definition(name, unit).or_else(|| host_macro(name));
        };
        if error.include_in_other_case(&unit.compilation).is_some() {
            return None;
        }
        if let Some(name) = error.missing_include() {
            let name = files::tidy(Path::new(name));
            return self.folder_macro(&name, operand).or_else(|| Some(self.include_path(&name)));
        }
        let name = words(operand).next().filter(|_| !operand.contains(['"', '<']))?;
        if operand.contains('(') { Some(quoting_macro(name)) } else { host_macro(name) }
    }

    fn folder_that_holds(&self, name: &Path) -> Option<&Path> {
        let found = self.files().iter().find(|file| file.ends_with(name))?;
        found.ancestors().nth(name.iter().count())
    }

    fn include_path(&self, name: &Path) -> Advice {
        let folder = self.folder_that_holds(name).map_or(Path::new("FOLDER"), files::or_current);
        Advice {
            options: format!("-I {}", folder.display()),
            reason: format!("for the folder that holds `{}`", name.display()),
        }
    }

    /// For `#include QUOTE(FOLDER/file.h)`, where `FOLDER` was meant to be a macro too.
    fn folder_macro(&self, name: &Path, operand: &str) -> Option<Advice> {
        let first = name.iter().next()?.to_str().filter(|first| operand.contains(&format!("({first}/")))?;
        let rest = name.strip_prefix(first).ok().filter(|_| self.folder_that_holds(name).is_none())?;
        let folder = files::or_current(self.folder_that_holds(rest)?).display();
        Some(Advice { options: format!("-D {first}=. -I {folder}"), ..host_macro(first)? })
    }

    fn definition(&self, name: &str, unit: &UnitReport) -> Option<Advice> {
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
            .then(|| Advice { options: options.join(" "), reason: format!("to define `{name}`") })
    }

    fn files(&self) -> &[PathBuf] {
        self.files.get_or_init(|| {
            let mut folders = Vec::new();
            for root in self.roots {
                folders.push(if root.is_file() { root.parent().unwrap_or(root) } else { root });
            }
            folders.dedup();
            let walk = |folder| files::walk(folder, false, |_| true);
            let entries = folders.into_iter().flat_map(walk).take(MOST_ENTRIES).flatten();
            let regular = entries.filter(|entry| entry.file_type().is_file());
            let mut found: Vec<PathBuf> = regular.map(|entry| files::tidy(entry.path())).collect();
            found.sort_by_key(|file| header_rank(file));
            found
        })
    }
}

/// The name that an error is about, if the trouble is that it means nothing.
fn unknown_name(error: &Message) -> Option<&str> {
    let place = error.location.as_ref()?;
    let name = &place.text[place.span.clone()];
    // They differ where a macro wrote the name.
    (error.missing_include().is_none() && error.not_found.as_deref() == Some(name)).then_some(name)
}

fn host_macro(name: &str) -> Option<Advice> {
    (name.len() > 1 && !name.contains(char::is_lowercase)).then(|| Advice {
        options: format!("-D {name}=VALUE"),
        reason: "if this is a macro that the host program defines".to_owned(),
    })
}

/// For `#include NAME(FOLDER/file.h)`. It takes two macros to expand an argument and then quote it.
fn quoting_macro(name: &str) -> Advice {
    Advice {
        options: format!("-D '{name}(x)={name}_(x)' -D '{name}_(x)=#x'"),
        reason: "if the host program defines this macro to put a path in quotes".to_owned(),
    }
}

/// Whether a source has no kernel, not even one whose keyword is a macro such as `KERNEL` that is not defined.
pub fn lacks_kernel(unit: &UnitReport) -> bool {
    let starts_kernel = |line: &str| {
        let start = line.trim_start_matches('_').get(.."kernel".len());
        start.is_some_and(|start| start.eq_ignore_ascii_case("kernel"))
    };
    !unit.compilation.defines_kernel
        && files::read_text(&unit.source).is_ok_and(|text| !text.lines().any(starts_kernel))
}

fn header_rank(file: &Path) -> Option<usize> {
    let extension = file.extension()?;
    HEADER_EXTENSIONS.iter().position(|known| extension == *known)
}

/// Advice for a unit that includes nothing, because its `#include`s are under an `#ifdef`.
fn skipped_includes(unit: &UnitReport) -> Option<Advice> {
    let text = files::read_text(&unit.source).ok().filter(|_| unit.compilation.files.len() == 1)?;
    let name = guard_of(&text, |line| directive(line, "include").is_some())?;
    let reason = format!("without which `{}` skips its #include lines", unit.source.display());
    Some(Advice { options: format!("-D {name}"), reason })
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
            open.push(match tested[..] {
                ["defined", name] if !rest.contains('!') => Some(name),
                _ => None,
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
