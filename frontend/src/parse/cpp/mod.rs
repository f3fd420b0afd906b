//! The rules of the grammar that C lacks.

mod class;
mod declaration;
mod declarator;
mod definition;
mod expression;
mod lambda;
mod name;
mod pack;
mod primary;
mod reread;
mod specifier;
mod statement;
mod template;

use super::Parser;
use crate::diagnostic::errors;
use crate::syntax::{Symbol, TokenIndex};
use crate::types::Type;

pub(super) use definition::declare;
pub(super) use specifier::Specifier;

/// What the parser keeps for C++.
#[derive(Default)]
pub(super) struct State {
    /// The last name that was read ahead, since that may have instantiated templates.
    peeked: Option<name::Peeked>,
    /// The class, name and token of a declarator that turned out to be of a member of a class template.
    pub postponed: Option<(Type, Symbol, TokenIndex)>,
    /// Whether the specifiers that are being read may be a constructor's or the like, which have no type.
    pub may_lack_type: bool,
    /// Whether the declarator is known to be a function's.
    pub is_function: bool,
    /// Whether `extern "C"` comes right before the declaration.
    is_extern: bool,
    /// The depth of the innermost statement expression's own block.
    result_block: Option<usize>,
}

impl Parser<'_, '_> {
    /// Reports a part of C++ that C++ for OpenCL leaves out, and gives up on what holds it.
    pub fn excluded(&mut self, feature: &str) -> super::Abandoned {
        self.fail(errors::excluded_from_cpp(feature))
    }
}
