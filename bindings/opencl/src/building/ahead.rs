//! Builds kernels side by side. While the application waits for one, the other processors build those that it is likely to
//! want next. They are done before its call returns, so no thread is in the driver when it releases a context, forks or exits.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{self, Scope};

/// A smaller module takes a driver little longer than an empty one.
const LARGE_MODULE_BYTES: usize = 4096;
/// So many small modules add up.
const MANY_MODULES: usize = 4;
/// Drivers' optimisers recurse deeply.
const STACK_BYTES: usize = 16 << 20;

/// What the application has wanted of one program.
#[derive(Default)]
pub struct Demand {
    wanted: AtomicUsize,
    /// Then an earlier process has run this program, and what the cache lacks is edited or unused.
    has_met_cache: AtomicBool,
}

impl Demand {
    /// One more of the program's modules is wanted.
    pub fn grow(&self) {
        self.wanted.fetch_add(1, Relaxed);
    }

    pub fn meet_cache(&self) {
        self.has_met_cache.store(true, Relaxed);
    }

    /// Whether to build others along with a module of so many bytes.
    pub fn is_worth_building_ahead(&self, modules: usize, bytes: usize) -> bool {
        let wanted = self.wanted.load(Relaxed);
        let is_likely = wanted >= modules.div_ceil(4).max(2);
        let is_slow = bytes >= LARGE_MODULE_BYTES || wanted >= MANY_MODULES;
        is_likely && is_slow && !self.has_met_cache.load(Relaxed)
    }
}

/// The application waits for the other modules too, so none may take much longer than the one that it wants.
pub fn can_accompany(wanted_bytes: usize, bytes: usize) -> bool {
    bytes <= 2 * wanted_bytes.max(LARGE_MODULE_BYTES)
}

/// Starts `work` on each processor but one, and on no more than `most`.
pub fn start_threads<'scope>(
    scope: &'scope Scope<'scope, '_>,
    most: usize,
    work: impl Fn() + Clone + Send + 'scope,
) {
    let spare = thread::available_parallelism().map_or(0, |count| count.get() - 1);
    for _ in 0..spare.min(most) {
        // What a thread that cannot start would have built is built when it is wanted.
        let _ = thread::Builder::new()
            .name("spvc-build".into())
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn building_ahead_takes_signs_of_use() {
        let after = |wanted| {
            let demand = Demand::default();
            (0..wanted).for_each(|_| demand.grow());
            demand
        };
        let worth = |wanted, modules, bytes| after(wanted).is_worth_building_ahead(modules, bytes);
        assert_eq!([worth(1, 3, 9000), worth(2, 3, 9000), worth(2, 3, 500)], [false, true, false]);
        assert_eq!([worth(9, 40, 500), worth(10, 40, 500)], [false, true]);

        let run_before = after(2);
        run_before.meet_cache();
        assert!(!run_before.is_worth_building_ahead(3, 9000));
    }
}
