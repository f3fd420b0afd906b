//! Which warnings are shown, and which are errors. Levels are applied to finished results, so no stored result
//! depends on them.

use super::{Warning, Warnings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Ignored,
    Warning,
    Error,
}

/// `#pragma clang diagnostic`, or its `GCC` form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningPragma {
    Push,
    Pop,
    Set(Warnings, Level),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Levels {
    pub enabled: Warnings,
    errors: Warnings,
    /// Those that `-Werror` leaves alone.
    exempt: Warnings,
    /// `-Werror`.
    pub all_are_errors: bool,
}

impl Default for Levels {
    fn default() -> Self {
        // A name that is unknown here may be one of clang's, and the build should then still pass.
        let exempt = Warnings::of(&[Warning::UnknownOption, Warning::PragmaMessage]);
        Self { enabled: Warnings::DEFAULT, errors: Warnings::default(), exempt, all_are_errors: false }
    }
}

impl Levels {
    pub fn of(&self, warning: Warning) -> Level {
        if !self.enabled.contains(warning) {
            Level::Ignored
        } else if self.errors.contains(warning) || (self.all_are_errors && !self.exempt.contains(warning)) {
            Level::Error
        } else {
            Level::Warning
        }
    }

    /// Carries out what follows `-W`. `None` if it names no warning.
    pub fn apply_option(&mut self, option: &str) -> Option<()> {
        let (is_on, option) = option.strip_prefix("no-").map_or((true, option), |rest| (false, rest));
        match option.strip_prefix("error=") {
            Some(name) if is_on => self.set(Warnings::named(name)?, Level::Error),
            Some(name) => self.set_errors(Warnings::named(name)?, false),
            None => self.enabled.set(Warnings::named(option)?, is_on),
        }
        Some(())
    }

    pub fn set(&mut self, warnings: Warnings, level: Level) {
        self.enabled.set(warnings, level != Level::Ignored);
        self.set_errors(warnings, level == Level::Error);
    }

    fn set_errors(&mut self, warnings: Warnings, are_errors: bool) {
        self.errors.set(warnings, are_errors);
        self.exempt.set(warnings, !are_errors);
    }
}
