//! The `spvc` command. Each folder imports only from those after it in this list:
//!
//! | folder | job |
//! | --- | --- |
//! | `commands` | One file for each subcommand |
//! | `lsp`, `watch` | Turn an editor's messages, or changes on disk, into work |
//! | `build` | Keeps a project's modules in step with its sources |
//! | `output` | Writes modules, reflections and the manifest |
//! | `project` | Finds the units, from `spvc.toml` and the folders |
//! | `arguments` | Reads the command line |
//! | `report` | Diagnostics, summaries and events |
//! | `child` | Runs another program in spvc's place |
//! | `files` | Reads, finds and writes files safely |

mod arguments;
mod build;
mod child;
mod commands;
mod files;
mod lsp;
mod output;
mod project;
mod report;
mod watch;

use std::env;

use arguments::{Arguments, Command, conformance};
use report::{Format, Message, Result};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let mut words = env::args_os();
    let program = words.next().unwrap_or_default();
    let words = conformance::translate(words.collect());
    let arguments = words
        .and_then(|words| Arguments::parse(program.as_ref(), words.into_iter()))
        .unwrap_or_else(|mistake| {
            Message::error(mistake.text).print(Format::Human);
            mistake.status.exit()
        });
    run(&arguments).unwrap_or_else(|message| message.exit());
}

fn run(arguments: &Arguments) -> Result<()> {
    match arguments.command {
        Command::Build | Command::Check => commands::build::run(arguments),
        Command::Watch => commands::watch::run(arguments),
        Command::Run => commands::run::run(arguments)?,
        Command::Clean => commands::clean::run(arguments)?,
        Command::Lsp => commands::lsp::run(),
        Command::Init => commands::init::run(arguments)?,
        Command::Cache => commands::cache::run(arguments)?,
        Command::Direct => commands::compile::run(arguments),
        Command::Disassemble => commands::disassemble::run(arguments)?,
        Command::Assemble => commands::assemble::run(arguments)?,
        Command::Explain => commands::explain::run(arguments),
        Command::Completions => commands::completions::run(arguments),
        Command::Help => report::print(&commands::help::text(arguments.help_topic)),
        Command::Version => report::print(concat!("spvc ", env!("CARGO_PKG_VERSION"), "\n")),
    }
    Ok(())
}
