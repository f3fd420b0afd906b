//! Items that are unfinished when their header ends.
//!
//! Such an item may go on in the includer, but far more often it has lost a `}` or a `;`. A segment that followed it
//! into the includer would serve one unit only, so one mistake in a header would have every unit expand and keep
//! all of that header. So a unit is first read with each such item cut off at the end of its header, which gives
//! segments that can be shared. Only if the rest of the unit may continue one of them is it read again.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::state::State;
use super::{Host, Input, PlacedSegment, split};
use crate::fingerprint::Fingerprint;
use crate::syntax::{Item, sym};

/// What a segment does about an item that outlasts the segment's first file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Overrun {
    #[default]
    Follow,
    Cut,
    /// It ends after so many items, which leaves that one to the next segment.
    StopAfter(usize),
}

/// The item that a segment has cut off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    /// How many of the segment's items come before it.
    pub whole_items: usize,
    pub is_within_braces: bool,
}

/// Preprocesses a unit.
pub fn segments(input: Input, host: &dyn Host) -> Vec<PlacedSegment> {
    let mut stops = FxHashMap::<Fingerprint, usize>::default();
    let (mut state, mut first_reading) = (State::new(input, host), Vec::new());
    while let Some(key) = state.next_key() {
        let placed = state.next_segment(key, Overrun::Cut);
        stops.extend(placed.segment.cut.map(|cut| (key, cut.whole_items)));
        first_reading.push(placed);
    }
    if stops.is_empty() || !may_continue_a_cut(&first_reading) {
        return first_reading;
    }

    let (mut state, mut segments) = (State::new(input, host), Vec::new());
    while let Some(key) = state.next_key() {
        let overrun = match stops.get(&key) {
            Some(&items @ 1..) => Overrun::StopAfter(items),
            _ => Overrun::Follow,
        };
        segments.push(state.next_segment(key, overrun));
    }
    segments[0].first_reading = first_reading.into_iter().map(|placed| placed.segment).collect();
    segments
}

/// An item within braces can go on only if the unit has a `}` to spare.
fn may_continue_a_cut(segments: &[PlacedSegment]) -> bool {
    let segments = || segments.iter().map(|placed| &placed.segment);
    if segments().filter_map(|segment| segment.cut).any(|cut| !cut.is_within_braces) {
        return true;
    }
    let mut items = segments().flat_map(|segment| &segment.items);
    items.try_fold(0, |depth: u32, item| depth.checked_add_signed(depth_change(item))).is_none()
}

/// 1 for an item that opens a namespace, and -1 for one that ends with a `}` that it has not opened.
fn depth_change(item: &Arc<Item>) -> i32 {
    let count = |brace| item.tokens.iter().filter(|token| token.symbol() == brace).count();
    match item.tokens.split_last().map(|(last, before)| (last.symbol(), before)) {
        _ if item.has_body() => 0,
        Some((sym::L_BRACE, before)) if split::opens_scope(before) => 1,
        Some((sym::R_BRACE, _)) if count(sym::R_BRACE) > count(sym::L_BRACE) => -1,
        _ => 0,
    }
}
