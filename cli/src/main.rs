//! The `spvc` command.

mod arguments;
mod direct;
mod files;
mod help;
mod report;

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

fn main() {
    let arguments = Arguments::parse(env::args_os().skip(1)).unwrap_or_else(|mistake| {
        Message::error(mistake.text).print(Format::Human);
        mistake.status.exit()
    });
    match arguments.command {
        Command::Direct => direct::run(&arguments),
        Command::Help => help::print(&help::text()),
        Command::Version => help::print(concat!("spvc ", env!("CARGO_PKG_VERSION"), "\n")),
        _ => Status::Usage.exit(),
    }
}
