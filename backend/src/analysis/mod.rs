//! Facts about a function's IR that the builder, passes and lints all need, each worked out in one place.

mod control_flow;
mod dominators;
mod partition;
pub(crate) mod uniformity;
mod verify;

pub(crate) use control_flow::{Cfg, ControlFlow};
pub(crate) use dominators::{Budget, Dominators, Edges, postorder};
pub(crate) use partition::Partition;
pub(crate) use verify::verify_after;
