//! The two ways in which work ends early, both by unwinding: it is cancelled, or the compiler is at fault.

use std::any::Any;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use spvc_frontend::diagnostic::{Message, errors};
use spvc_frontend::types::TooManyTypes;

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

/// Why work unwound.
pub(crate) enum Interruption {
    Cancelled,
    Panic(Box<dyn Any + Send>),
}

pub(crate) fn catch<R>(work: impl FnOnce() -> R) -> Result<R, Interruption> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        if payload.is::<Cancelled>() { Interruption::Cancelled } else { Interruption::Panic(payload) }
    })
}

/// Why work was given up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// With the message of its diagnostic.
    Panic(String),
    TooManyTypes,
}

impl Fault {
    /// `activity` completes the sentence "the compiler failed while …".
    pub fn new(activity: impl fmt::Display, panic: Box<dyn Any + Send>) -> Self {
        if panic.is::<TooManyTypes>() {
            return Self::TooManyTypes;
        }
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        // A thread that waits for a query which panics on another gets a payload of salsa's own.
        let reason = text.unwrap_or("work that it waited for failed");
        Self::Panic(format!("the compiler failed while {activity}: {reason}"))
    }

    pub fn message(&self) -> Message {
        match self {
            Self::Panic(text) => errors::internal_fault(text),
            Self::TooManyTypes => errors::too_many_types(),
        }
    }

    pub fn text(&self) -> String {
        self.message().text.to_string()
    }
}

/// Turns a panic in `work` into a value, so that it spoils no more than that. A cancellation goes on unwinding.
pub(crate) fn catch_fault<R>(activity: fmt::Arguments, work: impl FnOnce() -> R) -> Result<R, Fault> {
    let work = || {
        #[cfg(debug_assertions)]
        fail_on_request(activity);
        work()
    };
    catch(work).map_err(|interruption| match interruption {
        Interruption::Cancelled => panic::resume_unwind(Box::new(Cancelled)),
        Interruption::Panic(payload) => Fault::new(activity, payload),
    })
}

/// Lets tests see what becomes of a fault: `SPVC_FAIL_WHILE` names an activity.
#[cfg(debug_assertions)]
fn fail_on_request(activity: fmt::Arguments) {
    static DOOMED: std::sync::LazyLock<Option<String>> =
        std::sync::LazyLock::new(|| std::env::var("SPVC_FAIL_WHILE").ok());
    assert!(DOOMED.as_ref().is_none_or(|doomed| *doomed != activity.to_string()), "a test asked for this");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_fault_and_a_cancellation_is_not() {
        let fault = catch_fault(format_args!("checking `f`"), || panic!("no luck"));
        assert_eq!(
            fault,
            Err::<(), _>(Fault::Panic("the compiler failed while checking `f`: no luck".into()))
        );

        let canceller = Canceller::new();
        canceller.cancel();
        let work = || drop(catch_fault(format_args!("waiting"), || canceller.unwind_if_cancelled()));
        assert!(matches!(catch(work), Err(Interruption::Cancelled)));
    }
}
