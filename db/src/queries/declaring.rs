//! From items to the file scope, and to a list of the unit's functions and variables.
//!
//! An item's head is all of it but its body. The file scope reads only heads, so an edit in a body never rebuilds it.

use std::ops::Range;
use std::sync::Arc;

use spvc_frontend::parse;
use spvc_frontend::preprocess::Segment;
use spvc_frontend::scope::{Definition, FileScope};
use spvc_frontend::syntax::{Item, Symbol};

use super::database::{ByAddress, Db, Phase};
use super::prefixes::{MOST_PREFIXES, items_of, prefixes, shared_results};
use super::segments;
use crate::input::Unit;

/// A unit's items, equal to any others that have the same heads. It shields the file scope from edits in bodies.
pub(super) struct Heads(pub Vec<Arc<Segment>>);

impl PartialEq for Heads {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|segment| segment.heads).eq(other.0.iter().map(|segment| segment.heads))
    }
}

#[salsa::tracked]
pub(super) fn heads(db: &dyn Db, unit: Unit) -> Heads {
    Heads(segments_with_items(db, unit))
}

fn segments_with_items(db: &dyn Db, unit: Unit) -> Vec<Arc<Segment>> {
    let shared = segments(db, unit).segments.iter().map(|placed| &placed.segment);
    shared.filter(|segment| !segment.items.is_empty()).cloned().collect()
}

/// A unit's items, equal to any others that have the same tokens. It shields the definitions from edits in comments.
pub(super) struct Items {
    pub segments: Vec<Arc<Segment>>,
    /// The position of the item that has a fatal error.
    fatal: Option<u32>,
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        let contents = |segment: &Arc<Segment>| segment.contents;
        self.fatal == other.fatal
            && self.segments.iter().map(contents).eq(other.segments.iter().map(contents))
    }
}

#[salsa::tracked]
pub(super) fn items(db: &dyn Db, unit: Unit) -> Items {
    let fatal = segments(db, unit).problems().find(|(_, _, problem)| problem.is_fatal);
    Items { segments: segments_with_items(db, unit), fatal: fatal.map(|(place, ..)| place.item) }
}

/// The types, prototypes and variables that the unit declares.
#[salsa::tracked(no_eq)]
pub(crate) fn scope(db: &dyn Db, unit: Unit) -> FileScope {
    let (last, dialect) = (prefixes(db, unit).last(), unit.options(db).dialect);
    let items = items_of(db, &heads(db, unit).0, last.map_or(0, |last| last.segments.end));
    let scope = db.shared().meter.record(Phase::Declare, None, || match last {
        Some(last) => parse::declare_after(&last.prefix, &items, dialect),
        None => parse::declare(items.iter().copied(), dialect),
    });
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
    pub instance: Option<Box<Definition>>,
}

impl<'db> DefinitionId<'db> {
    pub fn declared(self, db: &'db dyn Db) -> &'db Definition {
        let written = || &scope(db, self.unit(db)).definitions[self.index(db) as usize];
        self.instance(db).as_deref().unwrap_or_else(written)
    }
}

/// A run of [`FileScope::definitions`].
#[derive(PartialEq, salsa::SalsaValue)]
pub(super) struct Definitions<'db> {
    pub first: u32,
    pub ids: Vec<DefinitionId<'db>>,
}

/// Those that come after the unit's prefixes.
#[salsa::tracked]
pub(super) fn definitions(db: &dyn Db, unit: Unit) -> Definitions<'_> {
    let first = shared_results(db, unit).last().map_or(0, |last| last.definitions.end);
    identify(db, unit, first..u32::MAX)
}

/// Those that one prefix adds.
#[salsa::tracked]
pub(super) fn prefix_definitions(db: &dyn Db, unit: Unit, prefix: usize) -> Definitions<'_> {
    identify(
        db,
        unit,
        shared_results(db, unit).get(prefix).map_or(0..0, |results| results.definitions.clone()),
    )
}

/// It stops at a fatal error.
fn identify(db: &dyn Db, unit: Unit, wanted: Range<u32>) -> Definitions<'_> {
    let (Items { segments, fatal }, listed) = (items(db, unit), &scope(db, unit).definitions);
    let count = fatal.map_or(listed.len(), |end| listed.iter().take_while(|it| it.item < end).count()) as u32;
    let all = Vec::from_iter(segments.iter().flat_map(|segment| &segment.items));
    let first = wanted.start.min(count);
    let ids = (first..wanted.end.min(count)).map(|index| {
        let definition = &listed[index as usize];
        let item = ByAddress(all[definition.item as usize].clone());
        DefinitionId::new(db, unit, definition.header.linkage_name, index, item, None)
    });
    Definitions { first, ids: ids.collect() }
}

/// A memo is freed only when it is replaced. The unit must have no file by now.
pub(crate) fn free_definitions(db: &dyn Db, unit: Unit) {
    definitions(db, unit);
    (0..MOST_PREFIXES).for_each(|prefix| _ = prefix_definitions(db, unit, prefix));
}
