//! Takes units through the queries, and gathers what comes out. It is the layer that may start threads, which salsa
//! allows between queries and never within one.

pub(crate) mod compile;
pub(crate) mod link;
pub(crate) mod listing;
mod module_file;
#[cfg(test)]
mod tests;

pub(crate) use module_file::ModuleFile;
