//! When a session writes to the disk cache, and how it catches up on the work that the cache saved it. Both wait for
//! the caller's word, so that neither delays a result.

use std::io;

use super::Session;
use super::compiling::{Build, History, Source};
use crate::cache::{self, clean_definitions};
use crate::interruption::{Fault, Interruption};
use crate::queries::Db;
use crate::{Cache, Cancelled, Diagnostic, Output, Severity, UnitId};

impl Session {
    /// From now on, a unit's first compilation comes from this cache if none of its files has changed.
    /// Nothing is written there until [`Session::save_to_cache`].
    pub fn set_cache(&mut self, cache: Cache) {
        self.cache = Some(cache);
    }

    /// Whether the unit's compilation came from the cache, and the unit has been neither warmed nor rebuilt since.
    pub fn is_from_cache(&self, unit: UnitId) -> bool {
        self.builds_of(&unit).any(|build| {
            let history = build.history.lock();
            history.source == Some(Source::Cache) && history.current.is_some()
        })
    }

    /// Writes the compilations of these units to the cache, if there is one. It passes over a unit that is out
    /// of date or gone, that met a fault, that read text from [`Session::set_file`], or that is an editor's.
    /// A cancellation ends it with an error of the kind [`Interrupted`](io::ErrorKind::Interrupted).
    pub fn save_to_cache(&self, units: &[UnitId]) -> io::Result<()> {
        let builds = units.iter().flat_map(|unit| self.builds_of(unit));
        self.save_all(builds.filter(|build| !self.has_read_given_text(build)))
    }

    /// For a caller that will give the same text again.
    pub(crate) fn save_with_given_text(&self, units: &[UnitId]) -> io::Result<()> {
        self.save_all(units.iter().flat_map(|unit| self.builds_of(unit)))
    }

    fn has_read_given_text(&self, build: &Build) -> bool {
        let history = build.history.lock();
        let mut inputs = history.current.iter().flat_map(|(_, inputs)| inputs);
        inputs.any(|(file, _)| self.given.texts.contains_key(file.path(&self.db)))
    }

    fn save_all<'a>(&self, mut builds: impl Iterator<Item = &'a Build>) -> io::Result<()> {
        let Some(cache) = &self.cache else { return Ok(()) };
        self.db.shared().canceller.take();
        let error = match Self::guarded(self, |session| {
            session.db.shared().meter.leave_out(|| builds.try_for_each(|build| session.save(cache, build)))
        }) {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(error)) => error,
            Err(Interruption::Cancelled) => {
                return Err(io::Error::new(io::ErrorKind::Interrupted, Cancelled));
            }
            Err(Interruption::Panic(payload)) => {
                io::Error::other(Fault::new("making a record", payload).text())
            }
        };
        Err(cache.complaint(error))
    }

    fn save(&self, cache: &Cache, build: &Build) -> io::Result<()> {
        let (compilation, inputs) = match &*build.history.lock() {
            History {
                current: Some((compilation, inputs)),
                source: Some(Source::Queries | Source::EarlierText),
                ..
            } => (compilation.clone(), inputs.clone()),
            _ => return Ok(()),
        };
        // The types of other units count towards that limit too.
        let may_pass =
            |found: &Diagnostic| found.severity == Severity::Fault || found.kind == "too-many-types";
        if build.unit.output(&self.db) == Output::Editor || compilation.diagnostics.iter().any(may_pass) {
            return Ok(());
        }
        cache::save(cache, &self.db, build.unit, (build.restored(&self.db, compilation), inputs))?;
        clean_definitions::save(cache, &self.db, build.unit)
    }

    /// Whether [`Session::warm`] has work to do for the unit.
    pub fn is_cold(&self, unit: UnitId) -> bool {
        self.builds_of(&unit).any(is_cold)
    }

    /// Whether any unit [is cold](Session::is_cold). It is much quicker than asking about each.
    pub fn has_cold_units(&self) -> bool {
        self.state.builds.values().any(is_cold)
    }

    /// Does the work that the cache saved these units, or that the session has dropped to free memory, so that an edit to
    /// them redoes only what it outdates. It changes no result and adds to no count or profile.
    ///
    /// A cancellation just before the call stops it too, so the caller can look for changes and then warm, and
    /// miss none. The next call carries on.
    pub fn warm(&mut self, units: &[UnitId]) -> Result<(), Cancelled> {
        let cold: Vec<&Build> =
            units.iter().flat_map(|unit| self.builds_of(unit)).filter(|build| is_cold(build)).collect();
        let work = |Self { db, state, .. }: &Self| {
            db.for_each(&cold, |db, build| _ = build.run_queries(db, Default::default(), &state.readers));
        };
        // A fault is not lost: the next edit meets it again, and reports it.
        if let Err(Interruption::Cancelled) = self.db.shared().meter.leave_out(|| Self::guarded(&*self, work))
        {
            self.db.shared().canceller.take();
            return Err(Cancelled);
        }
        self.tidy();
        Ok(())
    }
}

fn is_cold(build: &Build) -> bool {
    let history = build.history.lock();
    history.current.is_some() && (history.source != Some(Source::Queries) || history.has_trusted_any)
}
