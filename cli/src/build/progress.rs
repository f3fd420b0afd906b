//! The progress bar, which appears on a terminal once a build has taken a noticeable time.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const NOTICEABLE: Duration = Duration::from_millis(300);

/// Dropping it clears the bar.
pub struct Progress {
    start: Instant,
    total: u64,
    done: AtomicU64,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(units: usize) -> Self {
        Self { start: Instant::now(), total: units as u64, done: AtomicU64::new(0), bar: OnceLock::new() }
    }

    pub fn advance(&self, unit_name: &str) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if self.start.elapsed() < NOTICEABLE {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("Compiling [{bar:30}] {pos}/{len} {wide_msg}");
            ProgressBar::new(self.total)
                .with_style(style.expect("the template is valid").progress_chars("=> "))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_position(done);
        bar.set_message(unit_name.to_owned());
    }
}
