//! The `spvc` command.

mod arguments;
mod assembly;
mod build;
mod cache;
mod conformance;
mod dependencies;
mod device;
mod direct;
mod files;
mod help;
mod lsp;
mod project;
mod reflection;
mod report;
mod response_files;
mod watch;

use std::{env, process};

use arguments::{Arguments, Command};
use report::{Format, Message};

/// How the process ends. A greater status outranks a lesser one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// Errors in the source, its files or its compile options.
    Errors = 1,
    /// Wrong use of a subcommand.
    Usage = 2,
    /// A fault in the compiler. Rust ends a process that panics with the same status.
    Fault = 101,
}

impl Status {
    /// Ends the process without dropping anything: freeing a session takes time and gains nothing.
    fn exit(self) -> ! {
        process::exit(self as i32)
    }
}

/// Ends the process with an error that leaves nothing else to do.
fn fail(message: &Message) -> ! {
    message.print(Format::Human);
    Status::Errors.exit()
}

fn main() {
    let words = conformance::translate(env::args_os().skip(1).collect());
    let arguments = words.and_then(|words| Arguments::parse(words.into_iter())).unwrap_or_else(|mistake| {
        Message::error(mistake.text).print(Format::Human);
        mistake.status.exit()
    });
    match arguments.command {
        Command::Build | Command::Check => build::run(&arguments),
        Command::Watch => watch::run(&arguments),
        Command::Lsp => lsp::run(),
        Command::Init => project::init(&arguments).unwrap_or_else(|message| fail(&message)),
        Command::Cache => cache::run(&arguments).unwrap_or_else(|message| fail(&message)),
        Command::Direct => direct::run(&arguments),
        Command::Disassemble => assembly::disassemble(&arguments).unwrap_or_else(|message| fail(&message)),
        Command::Assemble => assembly::assemble(&arguments).unwrap_or_else(|message| fail(&message)),
        Command::Help => help::print(&help::text()),
        Command::Version => help::print(concat!("spvc ", env!("CARGO_PKG_VERSION"), "\n")),
    }
}
