//! One file for each subcommand. They are the top of the program: each puts the other folders together, and no
//! folder imports from here.

pub mod assemble;
pub mod build;
pub mod cache;
pub mod clean;
pub mod compile;
pub mod completions;
pub mod disassemble;
pub mod explain;
pub mod help;
pub mod init;
pub mod lsp;
pub mod run;
pub mod watch;
