//! For a caller that keeps the modules elsewhere, as on disk. They are a third of the memory of a large project, and
//! linking one again takes less than a millisecond.

use std::sync::Arc;

use parking_lot::Mutex;

use super::Session;
use super::compiling::Build;
use crate::driver::ModuleFile;
use crate::queries::{self, Database};
use crate::{Cancelled, Compilation, UnitId};

impl Session {
    /// As [`Session::compile_all`], but if `take` returns true, the session may free the bytes of the unit's modules.
    /// Until those change, this method then gives them [without bytes](Compilation::is_released), and every other
    /// links them again. The compilations come in no particular order.
    ///
    /// ```
    /// # use spvc_db::{Options, Output, Session};
    /// let mut session = Session::new();
    /// session.set_file("one.cl", "kernel void one(global int *x) { *x = 1; }");
    /// let unit = session.add_unit("one.cl", Options::default(), Output::Program);
    /// let (_, released) = &session.hand_over(&[unit], |_, _| true)?[0];
    /// assert!(released.is_released() && released.modules[0].bytes.is_empty());
    /// assert!(session.compile(unit)?.has_modules_of(released));
    /// # Ok::<(), spvc_db::Cancelled>(())
    /// ```
    pub fn hand_over(
        &mut self,
        units: &[UnitId],
        take: impl Fn(UnitId, &Compilation) -> bool + Sync,
    ) -> Result<Vec<(UnitId, Arc<Compilation>)>, Cancelled> {
        let compiled = Mutex::new(Vec::with_capacity(units.len()));
        self.compile_each(units, |db, id, build, compilation| {
            let released =
                if take(id, &compilation) { build.and_then(|build| build.release(db)) } else { None };
            compiled.lock().push((id, released.unwrap_or(compilation)));
        })?;
        Ok(compiled.into_inner())
    }
}

impl Build {
    /// Gives the compilation that takes the latest one's place.
    pub(super) fn release(&self, db: &Database) -> Option<Arc<Compilation>> {
        // The queries could not link it again.
        if ModuleFile::of(db, self.unit).is_some() {
            return None;
        }
        let history = &mut *self.history.lock();
        let (compilation, _) = history.current.as_mut()?;
        if !compilation.is_released() {
            Arc::make_mut(compilation).modules.iter_mut().for_each(|module| module.bytes = Arc::default());
        }
        history.linked.iter().for_each(|linked| linked.release());
        Some(compilation.clone())
    }

    /// The unit's latest compilation, with its bytes.
    pub(super) fn restored(&self, db: &Database, mut compilation: Arc<Compilation>) -> Arc<Compilation> {
        if compilation.is_released() {
            Arc::make_mut(&mut compilation).modules = queries::link_again(db, self.start_using());
        }
        compilation
    }
}
