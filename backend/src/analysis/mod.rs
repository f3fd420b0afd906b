//! Facts about a function's IR that the builder, passes and lints all need, each worked out in one place.

mod control_flow;
mod dominators;
pub(crate) mod uniformity;
mod verify;

pub(crate) use control_flow::ControlFlow;
pub(crate) use dominators::{Budget, postorder};
pub(crate) use verify::verify_after;
