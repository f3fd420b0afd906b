//! The warnings that are looked for in finished results, and so cost nothing when they are off.

mod expressions;
mod format;
mod spelling;
mod unit;
mod variables;
mod walk;

use std::sync::OnceLock;

pub use unit::{
    MemoryLimits, Program, is_worth_summarizing, unit_lints, unused_cpp_functions, unused_functions,
};

use crate::diagnostic::{Diagnostic, Warning, Warnings};
use crate::scope::Checked;
use crate::syntax::Token;
use crate::tree::Content;

type Pass = fn(&Checked, &[Token]) -> Vec<Diagnostic>;

/// Each pass over a function, with the warnings that it gives.
const PASSES: [(Warnings, Pass); 4] = {
    use Warning::*;
    [
        (Warnings::of(&[ArrayBounds, Format, FormatVersion, UnusedValue]), expressions::mistakes),
        (Warnings::of(&[DoubleLiteral]), expressions::double_literals),
        (Warnings::of(&[Uninitialized]), variables::uninitialized),
        (Warnings::of(&[UnusedParameter, UnusedVariable]), variables::unused),
    ]
};

/// What the passes have found in one definition. Each runs once, when a unit first wants it.
#[derive(Default)]
pub struct BodyLints([OnceLock<Box<[Diagnostic]>>; PASSES.len()]);

impl BodyLints {
    /// `tokens` are those of the definition's item. A function with errors gets no lints, since its tree has gaps.
    pub fn get<'a>(
        &'a self,
        checked: &'a Checked,
        tokens: &'a [Token],
        wanted: Warnings,
    ) -> impl Iterator<Item = &'a Diagnostic> {
        let is_sound = matches!(checked.content, Content::Function { .. }) && !checked.has_errors();
        let passes =
            PASSES.into_iter().zip(&self.0).filter(move |((given, _), _)| is_sound && given.meets(wanted));
        passes.flat_map(move |((_, pass), found)| found.get_or_init(|| pass(checked, tokens).into()).iter())
    }
}
