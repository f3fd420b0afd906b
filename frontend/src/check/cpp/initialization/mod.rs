//! How an object gets its first value (C++17 11.6).

pub mod aggregate;
pub mod initialize;
pub mod initializer_list;
pub mod zero;
