//! From what the stages found to what the user is shown.

pub(crate) mod levels;
pub(crate) mod lints;
pub(crate) mod locate;
pub(crate) mod spelling;
pub(crate) mod unlocated;
