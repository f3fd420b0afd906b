//! Tests of `spvc lsp`. What the answers say is tested in `spvc-db`; these are about the protocol and projects.

pub mod client;
mod features;
mod neovim;
mod projects;
mod protocol;
mod rename;
