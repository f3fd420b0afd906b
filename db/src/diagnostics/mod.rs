//! From what the stages found to what the user is shown. A stage knows only which token of which item is at fault,
//! so that its result survives edits elsewhere. Lines and columns are added here, and only for what is shown.

mod levels;
pub(crate) mod lints;
pub(crate) mod locate;
mod spelling;
mod unlocated;

pub(crate) use levels::Timeline;
pub(crate) use unlocated::{Collector, DEFAULT_ERROR_LIMIT};
