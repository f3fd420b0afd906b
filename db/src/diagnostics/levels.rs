//! The levels of the warnings along a unit, as its options and then its pragmas set them.

use spvc_frontend::diagnostic::{Levels, WarningPragma, Warnings};
use spvc_frontend::preprocess::PlacedPragma;
use spvc_frontend::scope::Place;

use crate::Options;
use crate::queries::Preprocessed;

pub(crate) struct Timeline {
    initial: Levels,
    /// The levels after each pragma.
    changes: Vec<(PlacedPragma, Levels)>,
}

impl Timeline {
    pub fn new(options: &Options, preprocessed: &Preprocessed) -> Self {
        let mut timeline = Self { initial: options.warning_levels, changes: Vec::new() };
        if options.no_warnings {
            timeline.initial.enabled = Warnings::default();
            return timeline;
        }
        let (mut levels, mut pushed) = (timeline.initial, Vec::new());
        for placed in preprocessed.warning_pragmas() {
            match placed.pragma {
                WarningPragma::Push => pushed.push(levels),
                WarningPragma::Pop => levels = pushed.pop().unwrap_or(levels),
                WarningPragma::Set(warnings, level) => levels.set(warnings, level),
            }
            timeline.changes.push((placed, levels));
        }
        timeline
    }

    /// The warnings that are on anywhere in the unit. No others need be looked for.
    pub fn ever_enabled(&self) -> Warnings {
        self.changes.iter().fold(self.initial.enabled, |all, (_, levels)| all.union(levels.enabled))
    }

    pub fn at(&self, place: Place) -> Levels {
        self.after(|pragma| {
            place >= if place.item > pragma.before.item { pragma.among_members } else { pragma.before }
        })
    }

    /// For one of the preprocessor's problems, by its number in the unit. Several may come before one token.
    pub fn at_problem(&self, number: usize) -> Levels {
        self.after(|pragma| pragma.problems <= number)
    }

    fn after(&self, is_earlier: impl Fn(&PlacedPragma) -> bool) -> Levels {
        let earlier = self.changes.partition_point(|(pragma, _)| is_earlier(pragma));
        self.changes[..earlier].last().map_or(self.initial, |&(_, levels)| levels)
    }
}
