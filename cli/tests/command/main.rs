//! Tests of the `spvc` binary, each in a scratch folder of its own.

#[cfg(unix)]
mod as_clang;
mod build;
mod cache;
mod clspv;
mod code;
mod config;
mod direct;
mod errors;
#[cfg(debug_assertions)]
mod faults;
mod help;
mod limits;
mod linking;
mod lsp;
mod preprocess;
mod real_files;
mod recovery;
mod reflection;
#[cfg(unix)]
mod safety;
mod stages;
mod support;
mod targets;
mod vulkan;
mod watch;
