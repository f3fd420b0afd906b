//! Takes a unit through the queries, on as many threads as pay.

pub(crate) mod compile;
pub(crate) mod link;
pub(crate) mod listing;
pub(crate) mod module_file;
pub(crate) mod workers;
