//! What must change in the IR before OpenCL's drivers can take it.

mod byte_pointers;
mod padding;
mod rotations;
mod runtime_operands;

use std::borrow::Cow;

use crate::build::Builder;
use crate::ir::{Definition, SharedStruct, TypeId};
use crate::passes::{self, Pass};

const PASSES: [Pass; 4] = [byte_pointers::PASS, padding::PASS, rotations::PASS, runtime_operands::PASS];

pub(crate) fn legalize(definition: &Definition) -> Cow<'_, Definition> {
    passes::run(&PASSES, definition)
}

/// Ends a builder that has declared nothing but a struct, so that functions can [name](Builder::shared_struct_type) it.
/// `None` if it needs padding, which would renumber the members in each function.
pub fn share_struct(builder: Builder, ty: TypeId) -> Option<SharedStruct> {
    let definition = builder.finish_types(&[ty]);
    if !definition.errors.is_empty() || !padding::is_natural(&definition) {
        return None;
    }
    SharedStruct::new(passes::run(&[byte_pointers::PASS], &definition).into_owned(), ty)
}
