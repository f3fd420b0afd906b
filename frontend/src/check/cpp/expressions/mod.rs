//! Expressions, which come down to C's once their classes, references and temporaries are dealt with.

pub mod allocation;
pub mod atomic;
pub mod call;
pub mod cast;
pub mod category;
pub mod conditional;
pub mod constant;
pub mod full_expression;
pub mod function_type;
pub mod lifetime;
pub mod member;
pub mod member_pointer;
pub mod noexcept;
pub mod operator;
pub mod type_trait;
