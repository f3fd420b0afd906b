//! The file scope of a unit, and the questions through which a body sees it.

mod builder;
pub mod cpp;
mod file_scope;
mod overloads;
mod portable;
mod questions;

pub(crate) use builder::{ForwardDeclarations, FunctionDeclaration, ScopeBuilder, VariableDeclaration};
pub use file_scope::{
    Definition, FileScope, GlobalSymbol, Header, Inlining, KernelAttributes, Linkage, Parameter, Place, Role,
    View,
};
pub use overloads::Overloads;
pub use questions::{Answers, Entity, Environment, Function, Tag, Variable};
