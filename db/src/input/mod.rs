//! What the queries start from.

pub(crate) mod files;
