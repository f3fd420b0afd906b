//! Tests of the `spvc` binary, each in a scratch folder of its own.

mod build;
mod cache;
mod code;
mod config;
mod direct;
mod errors;
mod linking;
mod lsp;
mod preprocess;
mod reflection;
mod support;
mod targets;
mod watch;
