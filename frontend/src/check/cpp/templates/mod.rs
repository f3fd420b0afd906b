//! Templates: their declarations, their arguments and their instances (C++17 17).

pub mod address_argument;
pub mod builtin;
pub mod deduction;
pub mod guide;
pub mod instance;
pub mod pack;
pub mod pattern;
pub mod template;
