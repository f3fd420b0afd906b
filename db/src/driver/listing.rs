//! Runs the preprocessor alone, for its output as text.

use spvc_frontend::preprocess::listing;

use crate::Compilation;
use crate::diagnostics::unlocated::Findings;
use crate::driver::compile;
use crate::queries::database::Database;
use crate::queries::{Unit, pieces};

/// What [`crate::Session::preprocess`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Listing {
    /// The expanded source, with line markers: `-E`.
    Source,
    /// `-E -P`.
    SourceWithoutLines,
    /// The macros that are defined at the end: `-E -dM`.
    Macros,
}

pub(crate) fn unit(db: &Database, unit: Unit, wanted: Listing) -> (String, Compilation) {
    let preprocessed = pieces(db, unit);
    let mut compilation = compile::files_of(db, unit, preprocessed);
    compile::report(db, unit, Findings::of_preprocessor(db, unit), &mut compilation);
    let text = preprocessed.with_input(db, unit, |input, host| match wanted {
        Listing::Macros => listing::macros(input, host),
        _ => listing::text(input, host, wanted == Listing::Source),
    });
    (text.unwrap_or_default(), compilation)
}
