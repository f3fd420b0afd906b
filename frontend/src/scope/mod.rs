//! The file scope of a unit, and the questions through which a body sees it.

mod builder;
mod checked;
mod constant_tables;
pub mod cpp;
mod entity;
mod file_scope;
mod layered;
mod outline;
mod overloads;
mod portable;
mod questions;
mod redeclaration;

pub use builder::Prefix;
pub(crate) use builder::{ForwardDeclarations, FunctionDeclaration, ScopeBuilder, VariableDeclaration};
pub use checked::Checked;
pub use entity::CVariable;
pub(crate) use entity::{CFunction, Entity, Tag};
pub use file_scope::{
    Definition, FileScope, GlobalSymbol, Header, Inlining, KernelAttributes, Linkage, Parameter, Role, View,
};
pub(crate) use overloads::COverloads;
pub(crate) use questions::{Answer, Entry, Question};
pub use questions::{Answers, Host};
pub(crate) use redeclaration::{Redeclaration, check_variable_linkage, merged_type};

pub use crate::syntax::place::Place;
