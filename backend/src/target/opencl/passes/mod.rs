//! What must change in the IR before OpenCL's drivers can take it.

mod byte_pointers;
mod padding;
mod rotations;
mod runtime_operands;

use std::borrow::Cow;

use crate::ir::Definition;
use crate::passes::{self, Pass};

const PASSES: [Pass; 4] = [byte_pointers::PASS, padding::PASS, rotations::PASS, runtime_operands::PASS];

pub(crate) fn legalize(definition: &Definition) -> Cow<'_, Definition> {
    passes::run(&PASSES, definition)
}
