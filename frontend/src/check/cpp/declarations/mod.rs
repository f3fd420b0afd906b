//! Names: how they join their scopes, and how they are found there.

pub mod enumeration;
pub mod function;
pub mod function_rules;
pub mod lookup;
pub mod name;
pub mod parts;
pub mod variable;
