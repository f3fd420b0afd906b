//! From items to the file scope, and to a list of the unit's functions and variables.
//!
//! An item's head is all of it but its body. The file scope reads only heads, so an edit in a body never rebuilds it.

use std::sync::Arc;

use spvc_frontend::parse;
use spvc_frontend::preprocess::Segment;
use spvc_frontend::scope::{Definition, FileScope};
use spvc_frontend::syntax::{Item, Symbol};

use super::database::{ByAddress, Db, Phase};
use super::segments;
use crate::input::Unit;

/// A unit's items, equal to any others that have the same heads. It shields the file scope from edits in bodies.
struct Heads(Vec<Arc<Segment>>);

impl PartialEq for Heads {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|segment| segment.heads).eq(other.0.iter().map(|segment| segment.heads))
    }
}

#[salsa::tracked]
fn heads(db: &dyn Db, unit: Unit) -> Heads {
    let shared = segments(db, unit).segments.iter().map(|placed| &placed.segment);
    Heads(shared.filter(|segment| !segment.items.is_empty()).cloned().collect())
}

/// The types, prototypes and variables that the unit declares.
#[salsa::tracked(no_eq)]
pub(crate) fn scope(db: &dyn Db, unit: Unit) -> FileScope {
    let items = heads(db, unit).0.iter().flat_map(|segment| &segment.items);
    let items = items.inspect(|item| db.shared().meter.add_effort(item.head().len()));
    let scope =
        db.shared().meter.record(Phase::Declare, None, || parse::declare(items, unit.options(db).dialect));
    if scope.reads_tables {
        // `heads` must not shield it from an edit to the table.
        segments(db, unit);
    }
    scope
}

/// A function or variable of one unit. It is known by its name, so it outlives edits.
#[salsa::tracked]
pub(crate) struct DefinitionId<'db> {
    #[returns(copy)]
    pub unit: Unit,
    #[returns(copy)]
    pub linkage_name: Symbol,
    /// An index into [`FileScope::definitions`].
    #[tracked]
    #[returns(copy)]
    pub index: u32,
    #[tracked]
    pub item: ByAddress<Item>,
    /// One that is made on demand is not in the file scope, and has no index there.
    #[tracked]
    pub instance: Option<Definition>,
}

impl<'db> DefinitionId<'db> {
    pub fn declared(self, db: &'db dyn Db) -> &'db Definition {
        let written = || &scope(db, self.unit(db)).definitions[self.index(db) as usize];
        self.instance(db).as_ref().unwrap_or_else(written)
    }
}

/// In the order of [`FileScope::definitions`]. Those after a fatal error are left out: nothing that is found in
/// them would be shown.
#[salsa::tracked]
pub(crate) fn definitions(db: &dyn Db, unit: Unit) -> Vec<DefinitionId<'_>> {
    let preprocessed = segments(db, unit);
    let fatal = preprocessed.problems().find(|(_, _, problem)| problem.is_fatal);
    let end = fatal.map_or(u32::MAX, |(place, ..)| place.item);
    let listed = scope(db, unit).definitions.iter().take_while(|definition| definition.item < end);
    let tracked = listed.zip(0..).map(|(definition, index)| {
        let item = ByAddress(preprocessed.item(definition.item).clone());
        DefinitionId::new(db, unit, definition.header.linkage_name, index, item, None)
    });
    tracked.collect()
}
