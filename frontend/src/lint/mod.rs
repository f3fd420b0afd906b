//! The warnings that are looked for in finished results, and so cost nothing when they are off.
//!
//! A lint is a function from a node of a [`Body`](body::Body) to a [`Lint`], if it has one to give. [`passes`] calls them, in
//! one scan of the tree for each tier of warnings. Where clang has the warning, a lint is quiet wherever clang is.

mod atomics;
mod attributes;
mod body;
mod comparisons;
mod conversions;
mod declarations;
mod format;
mod inline;
mod names;
mod operators;
mod passes;
mod pointers;
mod precedence;
mod proviso;
mod range;
mod scope;
mod sequence;
mod sizes;
mod spelling;
mod statements;
mod unit;
mod unset;
mod values;
mod variables;
mod walk;

use std::sync::{Arc, OnceLock};

pub use declarations::across_declarations;
pub use proviso::{Lint, may_mislead, misleading_statements};
pub use scope::against_scope;
pub use unit::{
    MemoryLimits, Program, is_worth_summarizing, unit_lints, unused_cpp_functions, unused_functions,
    unused_variables,
};

use self::body::Body;
use crate::diagnostic::{Warning, Warnings};
use crate::scope::Checked;
use crate::syntax::Token;

type Pass = fn(&Body) -> Vec<Lint>;

/// Each pass over a definition, with the warnings that it may give.
const PASSES: [(Warnings, Pass); 8] = {
    use Warning::*;
    [
        (Warnings::DEFAULT, passes::by_default),
        (Warnings::ALL, passes::under_all),
        (Warnings::EXTRA, passes::under_extra),
        (Warnings::CONVERSION, conversions::lossy),
        (Warnings::of(&[Shadow]), names::shadows),
        (Warnings::of(&[DoubleLiteral]), conversions::double_literals),
        (
            Warnings::of(&[
                Uninitialized,
                SometimesUninitialized,
                UninitializedConstPointer,
                UninitializedConstReference,
            ]),
            unset::reads,
        ),
        (
            Warnings::of(&[UnusedParameter, UnusedVariable, UnusedButSetParameter, UnusedButSetVariable]),
            variables::unused,
        ),
    ]
};

/// What the passes have found in one definition. Each runs once, when a unit first wants it.
#[derive(Default)]
pub struct BodyLints([OnceLock<Box<[Lint]>>; PASSES.len()]);

impl BodyLints {
    /// `tokens` are those of the definition's item. It asks for the definition only if a pass has yet to run.
    pub fn get(&self, checked: impl Fn() -> Arc<Checked>, tokens: &[Token], wanted: Warnings) -> Vec<&Lint> {
        let passes = PASSES.iter().zip(&self.0).filter(|((given, _), _)| given.meets(wanted));
        if passes.clone().any(|(_, found)| found.get().is_none()) {
            let checked = checked();
            let body = Body::new(&checked, tokens);
            for ((_, pass), found) in passes.clone() {
                found.get_or_init(|| body.as_ref().map(pass).unwrap_or_default().into());
            }
        }
        let lints = passes.filter_map(|(_, found)| found.get()).flatten();
        lints.filter(|lint| lint.is_among(wanted)).collect()
    }
}
