//! Which functions each stage worked on, and for how long, for a session that asks.

use std::mem;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use spvc_frontend::syntax::Symbol;

/// The work that was really done. What was shared or remembered is not in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The functions that were checked, sorted. One that means different things in different units is repeated.
    pub checked: Vec<String>,
    /// Likewise, those that were lowered and emitted.
    pub emitted: Vec<String>,
    /// The time of each stage, in order, summed over threads. The stages' names are for people, and may change.
    pub stages: Vec<(&'static str, Duration)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Preprocess,
    Declare,
    Check,
    Lower,
    Emit,
    Link,
}

const STAGE_NAMES: [&str; 6] =
    ["preprocessing", "declarations", "checking", "lowering", "emitting", "linking"];

/// It does nothing until it is started.
#[derive(Default)]
pub(crate) struct Profiler(OnceLock<Mutex<Profile>>);

impl Profiler {
    pub fn start(&self) {
        self.0.get_or_init(|| Mutex::new(blank()));
    }

    /// `function` is the one that the work is on, if any.
    pub fn record<R>(&self, stage: Stage, function: Option<Symbol>, work: impl FnOnce() -> R) -> R {
        let Some(profile) = self.0.get() else { return work() };
        let start = Instant::now();
        let result = work();
        let elapsed = start.elapsed();
        let mut profile = profile.lock();
        profile.stages[stage as usize].1 += elapsed;
        let name = function.map(|name| name.to_string());
        match stage {
            Stage::Check => profile.checked.extend(name),
            Stage::Emit => profile.emitted.extend(name),
            _ => {}
        }
        result
    }

    /// Does work that is to be in no profile.
    pub fn leave_out<R>(&self, work: impl FnOnce() -> R) -> R {
        let Some(profile) = self.0.get() else { return work() };
        let before = profile.lock().clone();
        let result = work();
        *profile.lock() = before;
        result
    }

    pub fn take(&self) -> Profile {
        let mut profile =
            self.0.get().map(|profile| mem::replace(&mut *profile.lock(), blank())).unwrap_or_default();
        profile.checked.sort();
        profile.emitted.sort();
        profile
    }
}

fn blank() -> Profile {
    Profile { stages: STAGE_NAMES.map(|name| (name, Duration::ZERO)).into(), ..Profile::default() }
}
