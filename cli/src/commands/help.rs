//! `--help`, made from the tables that the parsers read.

use spvc_db::Options;

use crate::arguments::{FLAGS, SUBCOMMANDS};

const INTRODUCTION: &str =
    "spvc compiles OpenCL C to SPIR-V, and after an edit redoes only the functions that changed.";

const CLOSING: &str = "\
(*) A module cannot hold all of this option, so give it to clBuildProgram too.

PATH is a file or a folder. With none, it is the sources that spvc.toml lists, or else the current folder.
Exit status: 0 success, 1 errors, 2 wrong use of a subcommand, 101 a fault in spvc. That of run is its command's.
";

pub fn text() -> String {
    let direct = ("spvc [OPTION]... -o OUT FILE".to_owned(), "Compile one file, with clang's command line");
    let usage = SUBCOMMANDS.iter().map(|row| (format!("spvc {} {}", row.name, row.operands), row.help));
    let flags = FLAGS.iter().map(|flag| (format!("{} {}", flag.name, flag.value_name()), flag.help));
    [
        format!("{INTRODUCTION}\n"),
        section("Usage", usage.chain([direct])),
        section("Options", flags),
        section("Compile options", Options::help()),
        CLOSING.to_owned(),
    ]
    .join("\n")
}

fn section(title: &str, rows: impl Iterator<Item = (String, &'static str)>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(usage, _)| usage.len()).max().unwrap_or_default();
    let lines: String = rows.iter().map(|(usage, help)| format!("  {usage:width$}  {help}\n")).collect();
    format!("{title}:\n{lines}")
}
