//! From source text to IR, as plain functions over plain values. This crate knows nothing of salsa or
//! files: where a stage needs something from outside, it asks through a small trait.
//!
//! A module imports only from those before it: `syntax`, `types`, `dialect`, `diagnostic`, `lex`, `builtins`,
//! `preprocess`, `tree`, `mangle`, `scope`, `interpret`, `index`, `check`, `parse`, `lint`, `lower`.

pub mod builtins;
pub mod diagnostic;
pub mod dialect;
pub mod fingerprint;
pub mod index;
pub mod interpret;
pub mod lex;
pub mod lint;
pub mod lower;
pub mod mangle;
pub mod parse;
pub mod preprocess;
pub mod scope;
pub mod stack;
pub mod syntax;
pub mod tree;
pub mod types;

mod check;
mod growing_list;
mod interner;
mod tables;
#[cfg(test)]
mod testing;

pub use interner::SHARDS;
pub use tables::Tables;
