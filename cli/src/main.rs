//! The `spvc` command.

mod arguments;
mod assembly;
mod build;
mod cache;
mod conformance;
mod dependencies;
mod destination;
mod device;
mod direct;
mod files;
mod heap;
mod help;
mod lsp;
mod project;
mod reflection;
mod report;
mod response_files;
mod status;
mod watch;

use std::env;

use arguments::{Arguments, Command};
use heap::Heap;
use report::{Format, Message};
use status::Status;

#[global_allocator]
static HEAP: Heap = Heap;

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
    if matches!(arguments.command, Command::Build | Command::Check | Command::Direct) {
        Heap::open();
    }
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
