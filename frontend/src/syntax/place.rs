//! The two ways to name a token of any item of a unit: by the item's position, or by a key that outlives edits.

use super::TokenIndex;
use crate::fingerprint::Fingerprint;

/// A token of the unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The item's position in the unit.
    pub item: u32,
    pub token: TokenIndex,
}

/// An item by what its head says, so that it is the same in every unit and survives edits of its body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ItemKey(pub(crate) Fingerprint);

/// A token of any item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spot {
    pub item: ItemKey,
    pub token: TokenIndex,
}

impl Spot {
    /// The item that holds the body for which a class has a marker here.
    pub(crate) fn member_item(self) -> ItemKey {
        ItemKey(Fingerprint::of(&self))
    }

    pub(crate) fn with(self, token: TokenIndex) -> Spot {
        Spot { token, ..self }
    }
}
