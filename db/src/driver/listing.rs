//! A unit as text, part of the way through the pipeline: `-E` and `--emit`.

use std::sync::Arc;

use spvc_frontend::diagnostic::errors;
use spvc_frontend::preprocess::listing;
use spvc_frontend::syntax::Item;

use super::{ModuleFile, compile};
use crate::diagnostics::Collector;
use crate::input::Unit;
use crate::queries::{Catalog, Database, read_unit, segments};
use crate::{Compilation, Diagnostic};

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

/// What [`crate::Session::print`] writes. The texts are for people and for tests, and may change in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// What the parser reads: a line of expanded tokens for each top-level declaration.
    Tokens,
    /// The checked tree of every function and variable.
    Tree,
    /// The IR of those that go into the module. There is none if the unit has errors.
    Ir,
}

pub(crate) fn preprocess(db: &Database, unit: Unit, wanted: Listing) -> (String, Compilation) {
    let (listing, probed) = read_unit(db, unit, |input, host| match wanted {
        Listing::Macros => listing::macros(input, host),
        _ => listing::text(input, host, wanted == Listing::Source),
    });
    match listing {
        // All else that a compilation says takes a second run of the preprocessor.
        Some(listing) if !listing.has_problems && !unit.options(db).has_system_folders() => {
            (listing.text, compile::with_files(db, unit, &probed))
        }
        _ => (listing.map(|listing| listing.text).unwrap_or_default(), after_preprocessing(db, unit)),
    }
}

fn after_preprocessing(db: &Database, unit: Unit) -> Compilation {
    let mut compilation = compile::files_of(db, unit, segments(db, unit));
    Collector::of_preprocessor(db, unit).report(&mut compilation);
    compilation
}

pub(crate) fn print(db: &Database, unit: Unit, stage: Stage) -> (String, Compilation) {
    if ModuleFile::of(db, unit).is_some() {
        return (String::new(), Compilation::failed(Diagnostic::error(errors::not_one_source())));
    }
    if stage == Stage::Tokens {
        let line = |item: &Arc<Item>| {
            Vec::from_iter(item.tokens.iter().map(|token| token.symbol().text())).join(" ")
        };
        let text = segments(db, unit).items().map(|item| line(item) + "\n").collect();
        return (text, after_preprocessing(db, unit));
    }
    let compilation = Arc::unwrap_or_clone(compile::unit(db, unit, &Default::default()).compilation);
    let mut texts = Vec::new();
    if stage == Stage::Tree {
        let catalog = Catalog::new(db, unit);
        let all = (0..catalog.written.count()).chain(catalog.instance_indices());
        let results = all.map(|index| catalog.checked(index)).filter(|result| result.checked.is_ok());
        texts.extend(results.map(|result| result.whole().to_string()));
    } else if !compilation.has_errors() {
        let mut reachable = compile::emit_reachable(db, unit, true);
        reachable.sort_by_key(|&(index, _)| index);
        for (_, emitted) in reachable {
            texts.push(emitted.lowered.with_ir(ToString::to_string));
            emitted.lowered.release_ir();
        }
    }
    (texts.join("\n"), compilation)
}
