//! C and C++ have one set of rules for declarations. `declarations.txt` holds them to it, a line at a time.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use spvc_db::{Output, Severity};

use crate::compile::compile;
use crate::isolate::Test;
use crate::source::Source;

/// One for each paragraph after the first, named by the comment that opens it.
pub fn tests() -> Result<Vec<Test>> {
    let paragraphs = include_str!("../declarations.txt").split("\n\n").skip(1);
    let test = |paragraph: &'static str| {
        let (title, lines) = paragraph
            .strip_prefix("# ")
            .and_then(|rest| rest.split_once('\n'))
            .context("a paragraph needs a title")?;
        let name = title.to_lowercase().replace(',', "").replace(' ', "-");
        Ok(Test::new(format!("declarations/{name}"), move || check(lines)))
    };
    paragraphs.map(test).collect()
}

fn check(lines: &str) -> Result<()> {
    let mut complaints = String::new();
    for line in lines.lines() {
        let (expected, text) = line.split_once('|').with_context(|| format!("no `|` in: {line}"))?;
        let (in_c, in_cpp) = expected.split_once('/').unwrap_or((expected, expected));
        for (standard, expected) in [("CL3.0", in_c.trim()), ("clc++2021", in_cpp.trim())] {
            let found = outcome(text, standard).with_context(|| format!("as {standard}:{text}"))?;
            if found != expected {
                writeln!(complaints, "`{found}` instead of `{expected}` as {standard}:{text}")?;
            }
        }
    }
    ensure!(complaints.is_empty(), "the outcomes differ\n{complaints}");
    Ok(())
}

fn outcome(text: &str, standard: &str) -> Result<String> {
    let source =
        Source { path: "declaration.cl".into(), text: format!("// options: -cl-std={standard}\n{text}\n") };
    let compilation = compile(&source, Output::Object)?;
    let error = compilation.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    Ok(error.map_or("ok".into(), |error| error.kind.to_string()))
}
