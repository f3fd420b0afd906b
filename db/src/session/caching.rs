//! A session's use of the disk cache.

use std::io;

use super::{Member, Session, Source, UnitId};
use crate::cache::clean_definitions;
use crate::interruption::catch_cancellation;
use crate::queries::database::Db;
use crate::{Cache, Cancelled, Output, Severity, cache};

impl Session {
    /// From now on, a unit's first compilation comes from this cache if none of its files has changed.
    /// Nothing is written there until [`Session::save_to_cache`].
    pub fn set_cache(&mut self, cache: Cache) {
        self.cache = Some(cache);
    }

    /// Whether the unit's compilation came from the cache, and the unit has been neither warmed nor rebuilt since.
    pub fn is_from_cache(&self, unit: UnitId) -> bool {
        self.members_of(&unit).any(Member::is_from_cache)
    }

    /// Writes the compilations of these units to the cache, if there is one. It passes over a unit that is out
    /// of date or gone, that met a fault, that read text from [`Session::set_file`], or that is an editor's.
    pub fn save_to_cache(&self, units: &[UnitId]) -> io::Result<()> {
        let Some(cache) = &self.cache else { return Ok(()) };
        for member in units.iter().flat_map(|unit| self.members_of(unit)) {
            let memory = member.memory.lock();
            if let Some((compilation, inputs)) = &memory.current
                && memory.source == Source::Queries
                && member.unit.output(&self.db) != Output::Editor
                && !inputs.iter().any(|(file, _)| self.given_files.contains(file))
                && !compilation.diagnostics.iter().any(|found| found.severity == Severity::Fault)
            {
                let saved = cache::save(cache, &self.db, member.unit, compilation, inputs);
                saved
                    .and_then(|()| clean_definitions::save(cache, &self.db, member.unit, &memory.trusted))
                    .map_err(|error| {
                    let text = format!("cannot write to the cache `{}`: {error}", cache.folder().display());
                    io::Error::new(error.kind(), text)
                })?;
            }
        }
        Ok(())
    }

    /// Does the work that the cache saved these units, so that an edit to them redoes only what it outdates.
    /// It changes no result and adds to no count or profile.
    ///
    /// A cancellation just before the call stops it too, so the caller can look for changes and then warm, and
    /// miss none. The next call carries on.
    pub fn warm(&mut self, units: &[UnitId]) -> Result<(), Cancelled> {
        let members = units.iter().flat_map(|unit| self.members_of(unit));
        let cold: Vec<&Member> = members.filter(|member| member.is_cold()).collect();
        let (shared, workers) = (self.db.shared(), &self.workers);
        let counts = *shared.counts.lock();
        let work = || {
            workers.for_each(&self.db, &cold, |db, member| {
                drop(member.run_queries(db, workers, Default::default()))
            })
        };
        let outcome = shared.profiler.leave_out(|| catch_cancellation(work));
        *shared.counts.lock() = counts;
        outcome.inspect_err(|_| _ = shared.canceller.take())
    }
}

impl Member {
    /// Whether the cache stood in for some of its work.
    fn is_cold(&self) -> bool {
        let memory = self.memory.lock();
        memory.current.is_some() && (memory.source == Source::Cache || !memory.trusted.is_empty())
    }

    fn is_from_cache(&self) -> bool {
        let memory = self.memory.lock();
        memory.source == Source::Cache && memory.current.is_some()
    }
}
