//! Working out the answers to the questions of C++, for all the definitions of a unit.

pub mod answerer;
pub mod sharing;
pub mod start_up;
