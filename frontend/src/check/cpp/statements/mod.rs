//! A function's body, and the variables in it.

pub mod binding;
pub mod body;
pub mod jumps;
pub mod local;
pub mod once;
pub mod shared_static;
