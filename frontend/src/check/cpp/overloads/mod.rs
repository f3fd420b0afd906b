//! Which of several functions a call means (C++17 16.3).

pub mod partial_order;
pub mod ranking;
pub mod resolution;
pub mod shortlist;
