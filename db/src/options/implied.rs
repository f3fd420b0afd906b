//! The macros by which clang tells a source of options that change nothing else here. They are kept out of the
//! dialect, so units that differ only in these options still share their functions.

use spvc_frontend::dialect::{CodeOptions, Family, Feature, Language};

use super::table::DriverOptions;
use super::{MacroOption, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Optimization {
    Off,
    Speed,
    Size,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Implied {
    /// `-O`.
    pub optimization: Option<Optimization>,
    /// `-std=c…`, and not `-std=gnu…`.
    pub is_strict_c: bool,
    /// `-cl-fast-relaxed-math`, and not only `-ffast-math`.
    pub is_relaxed_by_name: bool,
}

impl Options {
    /// Puts them before the user's `-D` and `-U`, once the language is settled.
    pub(super) fn imply_macros(&mut self) {
        let is_c = matches!(self.dialect.language, Language::C(_));
        let is_disabled = self.driver.contains(DriverOptions::OPT_DISABLE);
        let optimization = self.implied.optimization.or(is_disabled.then_some(Optimization::Off));
        let mut settings = Vec::new();
        if let Some(optimization) = optimization {
            settings.extend([
                ("__OPTIMIZE__", optimization != Optimization::Off),
                ("__OPTIMIZE_SIZE__", optimization == Optimization::Size),
                ("__NO_INLINE__", optimization == Optimization::Off),
            ]);
        }
        if is_c && self.implied.is_strict_c {
            settings.push(("__STRICT_ANSI__", true));
        }
        if self.dialect.code.contains(CodeOptions::FAST_RELAXED_MATH) && !self.implied.is_relaxed_by_name {
            settings.push(("__FAST_RELAXED_MATH__", false));
        }
        if self.dialect.family == Family::Vulkan {
            // Blocks come with device-side enqueue, and work. So the features stay on, and only their macros go.
            settings.extend(
                [Feature::Pipes, Feature::DeviceEnqueue, Feature::TypedLocalArguments]
                    .map(|lack| (lack.name(), false)),
            );
            settings.push(("VULKAN=100", true));
        }
        let option = |(name, is_defined): (&str, bool)| match is_defined {
            true => MacroOption::Define(name.into()),
            false => MacroOption::Undefine(name.into()),
        };
        self.macros.splice(..0, settings.into_iter().map(option));
    }
}
