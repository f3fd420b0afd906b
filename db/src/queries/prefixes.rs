//! What units have in common because they begin alike. A *prefix* is the file scope as it stands after some segments.
//!
//! The store shares a prefix between all the units whose heads are the same so far. So a unit reads only the heads
//! after its last prefix, and the definitions within one need no questions to be shared.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use spvc_frontend::dialect::Language;
use spvc_frontend::fingerprint::Fingerprint;
use spvc_frontend::parse;
use spvc_frontend::preprocess::Segment;
use spvc_frontend::scope::Prefix;
use spvc_frontend::syntax::Item;

use super::checking::CheckResult;
use super::database::{ByAddress, Db, Phase};
use super::declaring::{heads, items};
use super::{Emitted, scope, segments};
use crate::input::Unit;

/// Fewer items are read sooner than a prefix is made.
const FEWEST_ITEMS: usize = 32;
/// Each adds a layer to the file scope's tables, through which a name that is not declared must go.
pub(super) const MOST_PREFIXES: usize = 12;

pub(super) struct PlacedPrefix {
    pub prefix: Arc<Prefix>,
    key: Fingerprint,
    /// Those that it adds to the prefix before it, among the unit's segments that have items.
    pub segments: Range<usize>,
}

/// Each extends the one before it. Where one ends depends on nothing that follows, or it could not be shared.
#[salsa::tracked(no_eq)]
pub(super) fn prefixes(db: &dyn Db, unit: Unit) -> Vec<PlacedPrefix> {
    let (all, dialect) = (&heads(db, unit).0, unit.options(db).dialect);
    let mut found: Vec<PlacedPrefix> = Vec::new();
    let (mut key, mut start, mut count) = (Fingerprint::of(&dialect), 0, 0);
    // The last segment is nearly always the main file's, and so the unit's own.
    for (segment, end) in all.iter().zip(1..all.len()) {
        if dialect.language == Language::Cpp || found.len() == MOST_PREFIXES {
            break;
        }
        key = key.then(segment.heads);
        count += segment.items.len();
        if count < FEWEST_ITEMS {
            continue;
        }
        let extend = |()| {
            let earlier = found.last().map(|placed| &*placed.prefix);
            let work = || parse::declare_prefix(earlier, &items_of(db, &all[..end], start), dialect);
            db.shared().meter.record(Phase::Declare, None, work)
        };
        let prefix = db.shared().prefixes.share(key, (), |(), prefix| !prefix.reads_tables(), extend);
        if prefix.reads_tables() {
            // `heads` must not shield it from an edit to the table.
            segments(db, unit);
        }
        found.push(PlacedPrefix { prefix, key, segments: start..end });
        (start, count) = (end, 0);
    }
    found
}

/// The longest of the unit's prefixes that ends before an item.
pub(crate) fn prefix_before(db: &dyn Db, unit: Unit, item: u32) -> Option<&Prefix> {
    prefixes(db, unit).iter().map(|placed| &*placed.prefix).rfind(|prefix| prefix.item_count() <= item)
}

/// All the items of some segments. The heads of those from `start` on are about to be read.
pub(super) fn items_of<'a>(db: &dyn Db, segments: &'a [Arc<Segment>], start: usize) -> Vec<&'a Arc<Item>> {
    let new = segments[start..].iter().flat_map(|segment| &segment.items);
    db.shared().meter.add_effort(new.map(|item| item.head().len()).sum());
    segments.iter().flat_map(|segment| &segment.items).collect()
}

/// The results for the definitions that one prefix adds, as the first unit to need each has left them.
pub(crate) struct SharedResults {
    pub definitions: Range<u32>,
    pub(super) slots: Box<[Slot]>,
}

#[derive(Clone, Default)]
pub(super) struct Slot {
    pub checked: OnceLock<Arc<CheckResult>>,
    pub emitted: OnceLock<Arc<Emitted>>,
}

/// For the unit's first definitions, in order.
#[salsa::tracked]
pub(super) fn shared_results(db: &dyn Db, unit: Unit) -> Vec<ByAddress<SharedResults>> {
    let (placed, segments) = (prefixes(db, unit), &items(db, unit).segments);
    if !scope(db, unit).depends_only_on_earlier_heads() {
        return Vec::new();
    }
    let mut end = 0;
    let results = |placed: &PlacedPrefix| {
        let key =
            segments[placed.segments.clone()].iter().fold(placed.key, |key, added| key.then(added.contents));
        let definitions = end..placed.prefix.definition_count() as u32;
        end = definitions.end;
        let blank = || SharedResults { slots: vec![Slot::default(); definitions.len()].into(), definitions };
        ByAddress(db.shared().shared_results.get_or_compute(key, blank))
    };
    placed.iter().map(results).collect()
}
