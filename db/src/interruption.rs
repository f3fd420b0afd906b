//! The two ways in which work ends early, both by unwinding: it is cancelled, or the compiler is at fault.

use std::any::Any;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stops a build from another thread.
#[derive(Clone)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    /// Stops the build in progress, if there is one. The work that it finished is kept.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether there has been a cancellation since the last call.
    pub(crate) fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }

    pub(crate) fn unwind_if_cancelled(&self) {
        if self.0.load(Ordering::Relaxed) {
            panic::resume_unwind(Box::new(Cancelled));
        }
    }
}

/// A [`Canceller`] stopped the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the build was cancelled")
    }
}

impl std::error::Error for Cancelled {}

pub(crate) fn catch_cancellation<R>(work: impl FnOnce() -> R) -> Result<R, Cancelled> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .map_err(|payload| if payload.is::<Cancelled>() { Cancelled } else { panic::resume_unwind(payload) })
}

/// A panic, as the message of a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault(pub String);

/// Turns a panic in `work` into a value. `activity` completes the sentence "the compiler failed while …".
pub(crate) fn catch_fault<R>(activity: fmt::Arguments, work: impl FnOnce() -> R) -> Result<R, Fault> {
    let work = || {
        #[cfg(debug_assertions)]
        fail_on_request(activity);
        work()
    };
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        if payload.is::<Cancelled>() {
            panic::resume_unwind(payload);
        }
        Fault(format!("the compiler failed while {activity}: {}", reason(&*payload)))
    })
}

/// Lets tests see what becomes of a fault: `SPVC_FAIL_WHILE` names an activity.
#[cfg(debug_assertions)]
fn fail_on_request(activity: fmt::Arguments) {
    static DOOMED: std::sync::LazyLock<Option<String>> =
        std::sync::LazyLock::new(|| std::env::var("SPVC_FAIL_WHILE").ok());
    assert!(DOOMED.as_ref().is_none_or(|doomed| *doomed != activity.to_string()), "a test asked for this");
}

fn reason(payload: &dyn Any) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("work that it waited for failed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_fault_and_a_cancellation_is_not() {
        let fault = catch_fault(format_args!("checking `f`"), || panic!("no luck"));
        assert_eq!(fault, Err::<(), _>(Fault("the compiler failed while checking `f`: no luck".into())));

        let canceller = Canceller::new();
        canceller.cancel();
        let work = || drop(catch_fault(format_args!("waiting"), || canceller.unwind_if_cancelled()));
        assert_eq!(catch_cancellation(work), Err(Cancelled));
    }
}
