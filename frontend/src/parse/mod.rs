//! The grammar.

use crate::constant::Constant;
use crate::dialect::Dialect;
use crate::scope::{Definition, Environment, FileScope};
use crate::syntax::Item;
use crate::tree::{Checked, Content};

/// Reads the heads of a unit's items, in order.
pub fn declare<'a>(_items: impl IntoIterator<Item = &'a Item>, dialect: Dialect) -> FileScope {
    FileScope { dialect, ..FileScope::default() }
}

/// Parses and checks the body or initializer of a definition, which lies in `item`.
pub fn check(
    _item: &Item,
    definition: &Definition,
    dialect: Dialect,
    _environment: &dyn Environment,
) -> Checked {
    Checked {
        dialect,
        header: definition.header.clone(),
        content: Content::Variable(Constant::Zero),
        tree: Default::default(),
        records: Default::default(),
        answers: Default::default(),
        diagnostics: Vec::new(),
    }
}

/// `__has_attribute`.
pub fn has_attribute(_name: &str) -> bool {
    false
}
