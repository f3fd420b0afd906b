//! `--help`, made from the tables that the parsers read.

use spvc_db::Options;

use crate::arguments::{FLAGS, Flag, SUBCOMMANDS, Subcommand};

const INTRODUCTION: &str =
    "spvc compiles OpenCL C to SPIR-V, and after an edit redoes only the functions that changed.";

const FOR_THE_DRIVER: &str =
    "(*) A module cannot hold all of this option, so give it to clBuildProgram too.\n";
const PATHS: &str = "PATH is a file or a folder. With none, it is the sources that spvc.toml lists, or else the current folder.\n";
const STATUSES: &str = "Exit status: 0 success, 1 errors, 2 wrong use of a subcommand, 101 a fault in spvc. That of run is its command's.\n";

pub fn text(topic: Option<&Subcommand>) -> String {
    topic.map_or_else(overview, of_subcommand)
}

fn overview() -> String {
    let direct = ("spvc [OPTION]... -o OUT FILE".to_owned(), "Compile one file, with clang's command line");
    [
        format!("{INTRODUCTION}\n"),
        section("Usage", SUBCOMMANDS.iter().map(usage).chain([direct])),
        section("Options", FLAGS.iter().map(flag_row)),
        section("Compile options", Options::help()),
        FOR_THE_DRIVER.to_owned(),
        [PATHS, STATUSES].concat(),
    ]
    .join("\n")
}

fn of_subcommand(subcommand: &Subcommand) -> String {
    let mut parts = vec![
        section("Usage", [usage(subcommand)].into_iter()),
        section("Options", subcommand.command.flags().map(flag_row)),
    ];
    if subcommand.command.takes_compile_options() {
        parts.extend([section("Compile options", Options::help()), FOR_THE_DRIVER.to_owned()]);
    }
    if subcommand.operands.contains("PATH") {
        parts.push(PATHS.to_owned());
    }
    parts.join("\n")
}

fn usage(subcommand: &Subcommand) -> (String, &'static str) {
    (format!("spvc {} {}", subcommand.name, subcommand.operands), subcommand.help)
}

fn flag_row(flag: &Flag) -> (String, &'static str) {
    (format!("{} {}", flag.name, flag.value_name()), flag.help)
}

pub fn section(title: &str, rows: impl Iterator<Item = (String, &'static str)>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(usage, _)| usage.len()).max().unwrap_or_default();
    let lines: String = rows.iter().map(|(usage, help)| format!("  {usage:width$}  {help}\n")).collect();
    format!("{title}:\n{lines}")
}
