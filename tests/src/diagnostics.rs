//! Runs the files in `diagnostics/`, whose `//~` comments list every diagnostic that they must get.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use spvc_db::{Output, Severity};

use crate::compile::{Expected, compile, describe};
use crate::isolate::Test;
use crate::source::Source;

const SECTION: &str = "//--- ";
const MARK: &str = "//~";

pub fn tests() -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    let mut names = HashSet::new();
    for (name, source) in Source::all_in("diagnostics")?.iter().flat_map(sections) {
        ensure!(names.insert(name.clone()), "two sections are named {name}");
        tests.push(Test::new(name, move || check(&source)));
    }
    Ok(tests)
}

/// Each section as a unit with its test's name. It keeps the lines before the first section, and those of
/// the other sections are blank, so that lines have the numbers that they have in the file.
fn sections(file: &Source) -> Vec<(String, Source)> {
    let section = |title| {
        let mut current = None;
        let lines = file.text.lines().map(|line| {
            current = line.strip_prefix(SECTION).or(current);
            if current.is_none_or(|current| current == title) { line } else { "" }
        });
        let text = lines.flat_map(|line| [line, "\n"]).collect();
        (format!("{}/{title}", file.name()), Source { path: file.path.clone(), text })
    };
    let sections: Vec<_> =
        file.text.lines().filter_map(|line| line.strip_prefix(SECTION)).map(section).collect();
    if sections.is_empty() { vec![(file.name(), file.clone())] } else { sections }
}

fn check(source: &Source) -> Result<()> {
    // In an object every external function is lowered, so a test needs no kernel.
    let output = match source.header("output") {
        None => Output::Object,
        Some("program") => Output::Program,
        Some(other) => bail!("unknown output `{other}`"),
    };
    let compilation = compile(source, output)?;
    ensure!(compilation.omitted_errors == 0, "too many errors for one unit: split it into sections");

    let mut unexpected: Vec<_> = compilation.diagnostics.iter().collect();
    let mut complaints = String::new();
    for expected in expectations(source)? {
        match unexpected.iter().position(|diagnostic| expected.is_met_by(diagnostic, source)) {
            Some(index) => drop(unexpected.remove(index)),
            None => writeln!(complaints, "missing {expected:?}")?,
        }
    }
    for diagnostic in unexpected {
        write!(complaints, "unexpected {}", describe(diagnostic))?;
    }
    ensure!(complaints.is_empty(), "the diagnostics differ\n{complaints}");
    Ok(())
}

fn expectations(source: &Source) -> Result<Vec<Expected<'_>>> {
    let mut expectations = Vec::new();
    for (number, line) in (1_u32..).zip(source.text.lines()) {
        for mark in line.split(MARK).skip(1) {
            let rest = mark.trim_start_matches('^');
            let line = number
                .checked_sub((mark.len() - rest.len()) as u32)
                .context("a `^` points above the file")?;
            if let Some(flag) = rest.trim().strip_prefix("-W") {
                expectations.push(Expected {
                    severity: Severity::Warning,
                    line,
                    kind: None,
                    flag: Some(flag),
                    text: "",
                });
                continue;
            }
            let (severity, text) = match rest.trim().split_once(": ") {
                Some(("error", text)) => (Severity::Error, text),
                Some(("warning", text)) => (Severity::Warning, text),
                _ => bail!("line {number}: `{MARK}` takes `error: TEXT`, `warning: TEXT` or `-WNAME`"),
            };
            expectations.push(Expected { severity, line, kind: None, flag: None, text });
        }
    }
    // A short text must not take the diagnostic that a longer one on its line needs.
    expectations.sort_by_key(|expected| (expected.line, Reverse(expected.text.len())));
    Ok(expectations)
}
