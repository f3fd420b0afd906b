//! The pipeline, as salsa queries. A query is a function whose result salsa remembers, together with the inputs and
//! queries that it read. After an edit it runs again only if one of those gives another value.
//!
//! ```text
//! text → tokens → segments → heads → scope → check → lower → emit → modules
//! ```
//!
//! | file | queries | one for each |
//! | --- | --- | --- |
//! | `lexing.rs` | `tokens` | file |
//! | `preprocessing.rs` | `segments` | unit |
//! | `declaring.rs` | `heads`, `scope`, `items`, `definitions`, `prefix_definitions` | unit |
//! | `prefixes.rs` | `prefixes`, `shared_results` | unit |
//! | `checking.rs` | `check`, `builtin` | definition; kind of call |
//! | `instantiation.rs` | `instances` | unit of C++ |
//! | `lowering.rs`, `emission.rs` | `lower`, `emit` | definition that a root reaches |
//! | `linking/` | `modules` | unit |
//!
//! `docs/queries.md` follows an edit through them.

mod checking;
mod database;
mod declaring;
mod emission;
mod instantiation;
mod lexing;
mod library;
mod linking;
mod lowering;
mod prefixes;
mod preprocessing;
mod written;

pub(crate) use checking::CheckResult;
use checking::check;
pub(crate) use database::{Database, Db, Workers};
pub use database::{FunctionCounts, Profile};
pub(crate) use declaring::{DefinitionId, free_definitions, scope};
pub(crate) use emission::Emitted;
use emission::emit;
pub(crate) use instantiation::{Catalog, Trusted};
pub(crate) use lexing::{follow_links, opened, source, target, tokens};
pub(crate) use linking::{Linked, Linker, Unlinkable, VulkanLinker, link_again, modules};
use lowering::lower;
pub(crate) use prefixes::prefix_before;
pub(crate) use preprocessing::{Preprocessed, read_unit, segments};
pub(crate) use written::Written;
