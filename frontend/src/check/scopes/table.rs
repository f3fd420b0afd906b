//! Answers [`Question::Table`](crate::scope::Question::Table), by checking the array's initializer.

use std::sync::Arc;

use crate::builtins::{Argument, BuiltinFunction, Resolution};
use crate::check::Checker;
use crate::dialect::Dialect;
use crate::scope::{Answer, Checked, Definition, Host, View};
use crate::stack::with_ample_room;
use crate::syntax::{Item, Symbol};
use crate::tree::Content;

/// The parser implements it for the checker.
pub(crate) trait ReadTable {
    fn read_table(item: &Item, definition: &Definition, dialect: Dialect, host: &dyn Host) -> Checked;
}

pub(super) fn answer(host: &dyn Host, name: Symbol) -> Answer {
    let Some((definition, view)) = host.view().earlier_table(name) else { return Answer::No };
    let read = || {
        let earlier = EarlierPoint { view, unit: host.unit().unwrap_or(host) };
        // Its mistakes are reported where it is checked for its own sake.
        match Checker::read_table(&host.item(definition.item), definition, view.dialect(), &earlier).content {
            Content::Variable(value) if value.is_self_contained() => Some(Arc::new(value)),
            _ => None,
        }
    };
    view.tables().value(name, host.edition(), || with_ample_room(read)).map_or(Answer::No, Answer::Value)
}

/// The same unit, as an earlier definition sees it.
struct EarlierPoint<'a> {
    view: View<'a>,
    unit: &'a dyn Host,
}

impl Host for EarlierPoint<'_> {
    fn view(&self) -> View<'_> {
        self.view
    }

    fn builtin(&self, function: BuiltinFunction, arguments: &[Argument]) -> Resolution {
        self.unit.builtin(function, arguments)
    }

    fn item(&self, position: u32) -> Arc<Item> {
        self.unit.item(position)
    }

    fn edition(&self) -> u64 {
        self.unit.edition()
    }

    fn unit(&self) -> Option<&dyn Host> {
        Some(self.unit)
    }
}
