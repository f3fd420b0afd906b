//! Runs a target's passes over a definition.
//!
//! The IR that lowering made is shared, between units and with the lints, so a pass changes a copy. Most definitions
//! give a pass nothing to do, and copying would cost more than looking. So each pass first says whether it applies.

use std::borrow::Cow;

use crate::analysis::verify_after;
use crate::ir::Definition;

pub(crate) struct Pass {
    /// Says which pass is at fault when the verifier objects.
    pub name: &'static str,
    /// It is asked about every definition, so it must be quick.
    pub applies: fn(&Definition) -> bool,
    /// Makes its changes through an [`Editor`](crate::build::Editor).
    pub run: fn(Definition) -> Definition,
}

/// Leaves the nested functions as they are, since each is a definition of its own.
#[inline]
pub(crate) fn run<'a>(passes: &[Pass], definition: &'a Definition) -> Cow<'a, Definition> {
    let mut current = Cow::Borrowed(definition);
    for pass in passes {
        if (pass.applies)(&current) {
            current = Cow::Owned((pass.run)(current.into_owned()));
            verify_after(pass.name, &current);
        }
    }
    current
}
