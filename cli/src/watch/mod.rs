//! Tells `spvc watch` which of a project's files have changed, and when a run of changes is ready to build.

mod changes;
mod exec;
mod poller;
mod routes;
mod tracker;
mod watches;

pub use changes::{Change, Changes, Extent, Notice, Progress};
pub use exec::Exec;
pub use tracker::Tracker;
