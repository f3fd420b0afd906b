//! Spreads work over threads, once it has proved to be worth them.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Database, Db};

/// So many tokens of work show what a task costs.
const SAMPLE: usize = 50_000;
/// Some ten milliseconds of work, in tokens. Threads start with cold caches and heaps, and would not repay less.
const WORTH_THREADS: usize = 100_000;
const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(crate) struct Workers {
    /// `None` for one to a processor.
    threads: Option<NonZeroUsize>,
    /// `None` within if there is to be one thread, or no more can be started.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub fn new(threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), pool: OnceLock::new() }
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let threads = self.threads.or_else(|| std::thread::available_parallelism().ok())?.get();
            let builder = (threads > 1).then(ThreadPoolBuilder::new)?;
            builder.num_threads(threads).stack_size(STACK_BYTES).build().ok()
        };
        self.pool.get_or_init(start).as_ref()
    }
}

impl Database {
    /// Does each task, in no particular order. It must not be called within a query.
    ///
    /// How many of the tasks are memoised is not known beforehand. So this thread begins alone, and shares
    /// what is left only when it has really worked for a while, and enough seems to be left.
    pub fn for_each<T: Sync>(&self, tasks: &[T], work: impl Fn(&Database, &T) + Sync) {
        let work = |db: &Database, task| {
            db.shared().canceller.unwind_if_cancelled();
            work(db, task);
        };
        let effort_before = self.shared().meter.effort();
        let (mut effort, mut busy_tasks) = (0, 0);
        for (index, task) in tasks.iter().enumerate() {
            let rest = &tasks[index..];
            if rest.len() > 1
                && effort >= SAMPLE
                && (effort / busy_tasks).saturating_mul(rest.len()) >= WORTH_THREADS
                && let Some(pool) = self.workers.pool()
            {
                // Tasks differ greatly in size, so each can be stolen on its own.
                let (db, rest) = (self.clone(), rest.par_iter().with_max_len(1));
                // This is the only way by which a session's work comes to another thread.
                let tables = &self.shared().tables;
                return pool.install(|| rest.for_each_with(db, |db, task| tables.enter(|| work(db, task))));
            }
            work(self, task);
            let effort_now = self.shared().meter.effort().wrapping_sub(effort_before);
            busy_tasks += usize::from(effort_now != effort);
            effort = effort_now;
        }
    }
}
