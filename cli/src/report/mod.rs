//! Everything that a build says: diagnostics and a summary on standard error, and events on standard output.

mod advice;
mod digest;
mod events;
mod message;
mod run;
mod status;
mod summary;

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use spvc_db::{Compilation, FunctionCounts, Location, Need, Profile};

use events::Event;
pub use message::{Format, Message, Result, counted, did_you_mean, print, say};
pub use run::summary_of_run;
pub use status::Status;

/// What one rebuild did, and how it left the project.
#[derive(Default)]
pub struct Rebuild {
    start: Option<Instant>,
    /// It had no modules to write.
    is_check: bool,
    /// What is wrong outside any unit.
    pub problems: Vec<Message>,
    distinct_problems: FxHashSet<Message>,
    /// The units whose messages are not those of the last rebuild, in order.
    pub reports: Vec<UnitReport>,
    /// All the units that have errors, new or old.
    pub failing: Vec<String>,
    /// The errors besides `problems`, new or old.
    pub standing_errors: usize,
    pub written: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
    /// The kernels whose code changed.
    pub kernels: Vec<String>,
    /// The optional capabilities that no earlier rebuild named.
    pub needs: Vec<(Need, Option<Location>)>,
    /// Likewise, the options that a host must pass on.
    pub driver_options: Vec<String>,
    pub functions: FunctionCounts,
    pub profile: Profile,
    pub timings: Timings,
    pub explanation: Vec<String>,
}

pub struct UnitReport {
    pub label: String,
    pub source: PathBuf,
    pub messages: Vec<Message>,
    pub compilation: Arc<Compilation>,
}

#[derive(Clone, Copy, Default)]
pub struct Timings {
    pub planning: Duration,
    pub reading: Duration,
    pub compiling: Duration,
    pub writing: Duration,
}

impl Rebuild {
    pub fn new(start: Instant, is_check: bool) -> Self {
        Self { start: Some(start), is_check, ..Self::default() }
    }

    fn elapsed(&self) -> Duration {
        self.start.map(|start| start.elapsed()).unwrap_or_default()
    }

    pub fn add_problems(&mut self, problems: impl IntoIterator<Item = Message>) {
        for problem in problems {
            if self.distinct_problems.insert(problem.clone()) {
                self.problems.push(problem);
            }
        }
    }

    pub fn errors(&self) -> usize {
        self.standing_errors + self.problems.iter().filter(|problem| problem.is_error()).count()
    }
}

pub fn summary_of(rebuild: &Rebuild) -> String {
    summary::line(rebuild, rebuild.elapsed())
}

/// Tells of a rebuild. `roots` is where to look for what a failing unit lacks.
/// It fails if the reader of the events has gone.
pub fn finished(rebuild: &Rebuild, format: Format, shows_timings: bool, roots: &[PathBuf]) -> io::Result<()> {
    let elapsed = rebuild.elapsed();
    rebuild.problems.iter().for_each(|problem| problem.print(format));
    digest::print(&rebuild.reports, format, roots);
    rebuild.explanation.iter().for_each(|line| say(line));
    if shows_timings {
        say(&summary::timings(rebuild, elapsed));
    }
    if format == Format::Json {
        return events::send(events::of(rebuild, elapsed));
    }
    rebuild.needs.iter().for_each(|(need, location)| say(&summary::need(need, location.as_ref())));
    rebuild.driver_options.iter().for_each(|option| say(&summary::driver_option(option)));
    say(&summary::line(rebuild, elapsed));
    Ok(())
}

/// Tells how the command of `--exec` ended.
pub fn exited(status: ExitStatus, format: Format) -> io::Result<()> {
    if format == Format::Json {
        return events::send([Event::Exec { status: status.code() }]);
    }
    say(&format!("The command ended ({status})"));
    Ok(())
}
