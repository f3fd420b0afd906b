//! `-M` and its kin: a rule that tells Make or Ninja which files an output was made from.

use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Request {
    pub mode: Option<Mode>,
    pub headers: Headers,
    /// `-MF`.
    pub file: Option<PathBuf>,
    /// `-MT` and `-MQ`, ready for Make to read.
    pub targets: Vec<String>,
    /// `-MP`: an empty rule for each header, so that deleting one does not stop Make.
    pub has_phony_rules: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// `-MD`: the rule is written beside the output.
    Also,
    /// `-M`: the rule is the output.
    Only,
}

/// Which headers a rule names.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Headers {
    #[default]
    All,
    NotSystem,
}

impl Request {
    /// `-M` and `-MM` outrank `-MD` and `-MMD`. Of each pair, clang prefers the second, in whichever order.
    pub fn ask(&mut self, mode: Mode, headers: Headers) {
        if Some(mode) > self.mode || Some(mode) == self.mode && headers == Headers::NotSystem {
            (self.mode, self.headers) = (Some(mode), headers);
        }
    }

    /// The first of the files is the main one, unless that came from standard input.
    pub fn rule(&self, output: &Path, files: &[&PathBuf], has_main_file: bool) -> String {
        let targets = if self.targets.is_empty() { quoted(output) } else { self.targets.join(" ") };
        let files: Vec<String> = files.iter().map(|file| quoted(file)).collect();
        let mut rule = format!("{targets}: {}\n", files.join(" \\\n  "));
        if self.has_phony_rules {
            rule.extend(files.iter().skip(has_main_file.into()).map(|header| format!("\n{header}:\n")));
        }
        rule
    }
}

/// A path as GNU Make reads it. Backslashes are special only before a space.
pub fn quoted(path: &Path) -> String {
    let mut text = String::new();
    for character in path.to_string_lossy().chars() {
        match character {
            ' ' | '\t' => text += &"\\".repeat(text.len() - text.trim_end_matches('\\').len() + 1),
            '#' => text.push('\\'),
            '$' => text.push('$'),
            _ => {}
        }
        text.push(character);
    }
    text
}
