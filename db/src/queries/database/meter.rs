//! Counts the work that is really done, as opposed to shared or remembered. No result depends on it.

use std::mem;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use spvc_frontend::scope::Header;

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

/// How many functions went through each stage. What was shared or remembered does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionCounts {
    pub checked: usize,
    pub lowered: usize,
    pub emitted: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Phase {
    Preprocess,
    Declare,
    Check,
    Lower,
    Emit,
    Link,
}

const STAGE_NAMES: [&str; 6] =
    ["preprocessing", "declarations", "checking", "lowering", "emitting", "linking"];

#[derive(Default)]
pub(crate) struct Meter {
    counts: Mutex<FunctionCounts>,
    /// Reading the clock has a cost, so this is empty until a caller asks.
    profile: OnceLock<Mutex<Profile>>,
    /// In tokens. It decides only when threads are used.
    effort: AtomicUsize,
}

impl Meter {
    pub fn add_effort(&self, tokens: usize) {
        self.effort.fetch_add(tokens, Ordering::Relaxed);
    }

    pub fn effort(&self) -> usize {
        self.effort.load(Ordering::Relaxed)
    }

    pub fn start_profiling(&self) {
        self.profile.get_or_init(|| Mutex::new(blank()));
    }

    /// `subject` is the definition that the work is on, if any. Only functions are counted.
    pub fn record<R>(&self, phase: Phase, subject: Option<&Header>, work: impl FnOnce() -> R) -> R {
        let start = self.profile.get().map(|profile| (profile, Instant::now()));
        let result = work();
        let function = subject.filter(|header| header.is_function());
        if let Some((profile, start)) = start {
            let (elapsed, mut profile) = (start.elapsed(), profile.lock());
            profile.stages[phase as usize].1 += elapsed;
            let name = function.map(|header| header.name.to_string());
            match phase {
                Phase::Check => profile.checked.extend(name),
                Phase::Emit => profile.emitted.extend(name),
                _ => {}
            }
        }
        match (phase, function) {
            (Phase::Check, Some(_)) => self.counts.lock().checked += 1,
            (Phase::Lower, Some(_)) => self.counts.lock().lowered += 1,
            (Phase::Emit, Some(_)) => self.counts.lock().emitted += 1,
            _ => {}
        }
        result
    }

    /// Does work that is to be in no count or profile.
    pub fn leave_out<R>(&self, work: impl FnOnce() -> R) -> R {
        let (counts, profile) = (self.take_counts(), self.take_profile());
        let result = work();
        *self.counts.lock() = counts;
        if let Some(current) = self.profile.get() {
            *current.lock() = profile;
        }
        result
    }

    pub fn take_counts(&self) -> FunctionCounts {
        mem::take(&mut self.counts.lock())
    }

    pub fn take_profile(&self) -> Profile {
        let Some(current) = self.profile.get() else { return Profile::default() };
        let mut profile = mem::replace(&mut *current.lock(), blank());
        profile.checked.sort();
        profile.emitted.sort();
        profile
    }
}

fn blank() -> Profile {
    Profile { stages: STAGE_NAMES.map(|name| (name, Duration::ZERO)).into(), ..Profile::default() }
}
