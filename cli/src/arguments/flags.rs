//! The subcommands and spvc's own flags, as tables that the parser, `--help` and the completions read.

use std::ffi::OsString;

use spvc_db::Stage;

use super::Arguments;
use super::cache::Choice;
use super::dependencies::Mode::{Also, Only};
use super::dependencies::{Headers, quoted};
use crate::report::Format;
use Command::*;
use Effect::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Command {
    Build,
    Watch,
    Check,
    Run,
    Clean,
    Lsp,
    Init,
    Cache,
    Disassemble,
    Assemble,
    Explain,
    Completions,
    /// clang's command line, with no subcommand.
    #[default]
    Direct,
    Help,
    Version,
}

pub struct Subcommand {
    pub name: &'static str,
    pub operands: &'static str,
    pub command: Command,
    pub help: &'static str,
}

const BUILDING: &str = "[PATH]... [OPTION]...";

#[rustfmt::skip]
pub const SUBCOMMANDS: &[Subcommand] = &[
    Subcommand { name: "run", operands: "[OPTION]... -- COMMAND...", command: Run, help: "Run an OpenCL application, with spvc as its compiler" },
    Subcommand { name: "build", operands: BUILDING, command: Build, help: "Compile the files and folders, then exit" },
    Subcommand { name: "watch", operands: BUILDING, command: Watch, help: "Compile the files and folders, and again on every save" },
    Subcommand { name: "check", operands: BUILDING, command: Check, help: "Give the diagnostics, and write nothing" },
    Subcommand { name: "clean", operands: "[PATH]", command: Clean, help: "Remove what builds wrote to the output folder" },
    Subcommand { name: "lsp", operands: "", command: Lsp, help: "Serve an editor, on standard input and output" },
    Subcommand { name: "init", operands: "[FOLDER]", command: Init, help: "Write a spvc.toml" },
    Subcommand { name: "cache", operands: "info|clean", command: Cache, help: "Describe the disk cache, or empty it" },
    Subcommand { name: "dis", operands: "FILE [-o OUT]", command: Disassemble, help: "Show a SPIR-V module as assembly text" },
    Subcommand { name: "as", operands: "FILE [-o OUT]", command: Assemble, help: "Make a SPIR-V module of assembly text" },
    Subcommand { name: "explain", operands: "[WARNING]", command: Explain, help: "Say what a warning means, or list them all" },
    Subcommand { name: "completions", operands: "bash|zsh|fish", command: Completions, help: "Write a shell's script for completing spvc's arguments" },
    Subcommand { name: "help", operands: "[SUBCOMMAND]", command: Help, help: "Show the options, or those of one subcommand" },
];

pub struct Flag {
    pub name: &'static str,
    /// Those that it works with.
    pub commands: &'static [Command],
    pub effect: Effect,
    pub help: &'static str,
}

/// One that takes a value has what the help calls that.
pub enum Effect {
    Switch(fn(&mut Arguments)),
    Value(&'static str, fn(&mut Arguments, OsString)),
    /// It may refuse its value.
    Parsed(&'static str, fn(&mut Arguments, &str) -> Result<(), String>),
}

const fn flag(name: &'static str, commands: &'static [Command], effect: Effect, help: &'static str) -> Flag {
    Flag { name, commands, effect, help }
}

const DIRECT: &[Command] = &[Direct];
const PROJECT: &[Command] = &[Build, Watch, Check];
const COMPILING: &[Command] = &[Build, Watch, Check, Direct];
const CACHING: &[Command] = &[Build, Watch, Check, Direct, Run, Cache];
const ANY: &[Command] = &[
    Build,
    Watch,
    Check,
    Direct,
    Run,
    Clean,
    Lsp,
    Init,
    Cache,
    Disassemble,
    Assemble,
    Explain,
    Completions,
    Help,
];

#[rustfmt::skip]
pub const FLAGS: &[Flag] = &[
    flag("--out-dir", &[Build, Watch, Check, Clean], Value("FOLDER", |to, value| to.out_dir = Some(value.into())),
        "Where modules go (default: spvc-out)"),
    flag("--split-kernels", PROJECT, Switch(|to| to.split_kernels = true), "Write one module for each kernel"),
    flag("-c", COMPILING, Switch(|to| to.object = true), "Write objects, which keep exports and may have imports"),
    flag("--device-info", COMPILING, Value("FILE", |to, value| to.device_info = Some(value.into())),
        "Compile for the device that the output of clinfo or vulkaninfo describes"),
    flag("--cache-dir", CACHING, Value("FOLDER", |to, value| to.cache = Choice::Folder(value.into())),
        "Where the disk cache is (default: $SPVC_CACHE_DIR, or the user's)"),
    flag("--no-cache", &[Build, Watch, Check, Direct, Run], Switch(|to| to.cache = Choice::Off),
        "Neither read nor write the disk cache"),
    flag("-j", COMPILING, Parsed("N", set_jobs), "Use at most N threads (default: one for each processor)"),
    flag("--message-format", PROJECT, Parsed("FORMAT", set_format), "human (the default), short or json"),
    flag("--explain", PROJECT, Switch(|to| to.explain = true), "Say what was compiled, what was not, and why"),
    flag("--timings", PROJECT, Switch(|to| to.timings = true), "Say where the time went"),
    flag("--poll", &[Watch], Switch(|to| to.poll = true), "watch: poll for changes, as network file systems need"),
    flag("--exec", &[Watch], Value("COMMAND", |to, value| to.exec = Some(value)),
        "watch: run a shell command after each good rebuild"),
    flag("--watch", &[Run], Value("PATH", |to, value| to.watched.push(value.into())),
        "run: give the running application each edit to a kernel under PATH"),
    flag("--strict", &[Run], Switch(|to| to.strict = true), "run: never fall back on the driver's own compiler"),
    flag("-o", &[Direct, Disassemble, Assemble], Value("FILE", |to, value| to.out_file = Some(value.into())),
        "With no subcommand, dis or as: where the output goes"),
    flag("-S", DIRECT, Switch(|to| to.assembly = true), "With no subcommand: write objects as assembly text"),
    flag("-create-library", DIRECT, Switch(|to| to.library = true),
        "With no subcommand: link the inputs into an object"),
    flag("-fsyntax-only", DIRECT, Switch(|to| to.syntax_only = true), "With no subcommand: write nothing"),
    flag("-E", DIRECT, Switch(|to| to.preprocess = true), "With no subcommand: write the preprocessed source"),
    flag("-P", DIRECT, Switch(|to| to.no_line_markers = true), "With -E: leave out the line markers"),
    flag("-dM", DIRECT, Switch(|to| to.macros_only = true), "With -E: write the macros that are defined at the end"),
    flag("--emit", DIRECT, Parsed("STAGE", set_stage), "With no subcommand: write the tokens, tree or ir, as text"),
    flag("-M", DIRECT, Switch(|to| to.dependencies.ask(Only, Headers::All)),
        "With no subcommand: write a Make rule of the files that are read"),
    flag("-MM", DIRECT, Switch(|to| to.dependencies.ask(Only, Headers::NotSystem)),
        "As -M, without the system headers"),
    flag("-MD", DIRECT, Switch(|to| to.dependencies.ask(Also, Headers::All)), "Write that rule beside the output"),
    flag("-MMD", DIRECT, Switch(|to| to.dependencies.ask(Also, Headers::NotSystem)),
        "As -MD, without the system headers"),
    flag("-MF", DIRECT, Value("FILE", |to, value| to.dependencies.file = Some(value.into())), "Where the rule goes"),
    flag("-MT", DIRECT, Value("TARGET", |to, value| to.dependencies.targets.push(value.to_string_lossy().into())),
        "The rule's target"),
    flag("-MQ", DIRECT, Value("TARGET", |to, value| to.dependencies.targets.push(quoted(value.as_ref()))),
        "The same, quoted for Make"),
    flag("-MP", DIRECT, Switch(|to| to.dependencies.has_phony_rules = true), "Add an empty rule for each header"),
    flag("--help", ANY, Switch(ask_for_help), "Show this text"),
    flag("-h", ANY, Switch(ask_for_help), "The same"),
    flag("--version", ANY, Switch(|to| to.command = Version), "Show the version"),
    flag("-V", ANY, Switch(|to| to.command = Version), "The same"),
];

impl Command {
    pub fn flags(self) -> impl Iterator<Item = &'static Flag> {
        FLAGS.iter().filter(move |flag| flag.commands.contains(&self))
    }

    pub fn takes_compile_options(self) -> bool {
        COMPILING.contains(&self)
    }
}

impl Flag {
    /// Empty if it takes no value.
    pub fn value_name(&self) -> &'static str {
        if let Value(name, _) | Parsed(name, _) = self.effect { name } else { "" }
    }

    /// If the word is this flag, the value that is joined to it, which may be empty.
    pub fn attached_value<'word>(&self, word: &'word str) -> Option<&'word str> {
        match word.strip_prefix(self.name)? {
            "" => Some(""),
            _ if self.value_name().is_empty() => None,
            rest if self.name.starts_with("--") => rest.strip_prefix('=').filter(|value| !value.is_empty()),
            rest => Some(rest),
        }
    }
}

fn ask_for_help(to: &mut Arguments) {
    to.help_topic = SUBCOMMANDS.iter().find(|subcommand| subcommand.command == to.command);
    to.command = Help;
}

fn set_jobs(to: &mut Arguments, text: &str) -> Result<(), String> {
    to.jobs = Some(text.parse().map_err(|_| format!("`-j` needs a number above 0, not `{text}`"))?);
    Ok(())
}

fn set_format(to: &mut Arguments, text: &str) -> Result<(), String> {
    to.format = match text {
        "human" => Format::Human,
        "short" => Format::Short,
        "json" => Format::Json,
        _ => return Err(format!("unknown format `{text}`; use human, short or json")),
    };
    Ok(())
}

fn set_stage(to: &mut Arguments, text: &str) -> Result<(), String> {
    to.emit = Some(match text {
        "tokens" => Stage::Tokens,
        "tree" => Stage::Tree,
        "ir" => Stage::Ir,
        _ => return Err(format!("unknown stage `{text}`; use tokens, tree or ir")),
    });
    Ok(())
}
