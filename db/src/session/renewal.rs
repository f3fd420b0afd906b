//! Keeps a session's memory in proportion to its units. Nothing is ever taken out of the tables of symbols and types, or
//! out of salsa's own, so edits fill them with what no result names any more. Once that outweighs the rest, the session
//! goes on with a new database. As with a vector that doubles, the work that is lost is paid for by the growth before it.

use rustc_hash::FxHashSet;

use super::compiling::{Build, Share, Source};
use super::{Session, State};
use crate::input::Unit;
use crate::queries::{Database, Db};

/// The tables may be this many times the size that the units need,
const GROWTH: usize = 3;
/// and this much more, which is about a megabyte.
const SLACK: usize = 8192;

impl Session {
    pub(super) fn renew_if_old(&mut self) {
        let size = self.size();
        let growth = size - std::mem::replace(&mut self.state.measured_size, size);
        if growth == 0 {
            return;
        }
        // The first unit to include a header pays for it, and the others still need it when that one is removed.
        if !self.state.has_all_shares {
            self.state.needed_size = self.live_size(growth).max(self.state.needed_size);
        }
        if size > GROWTH * self.state.needed_size + SLACK || self.db.shared().tables.is_crowded() {
            self.renew();
        }
    }

    fn size(&self) -> usize {
        self.db.shared().tables.size() + self.db.shared().files.weight()
    }

    /// Divides the latest growth among the units that are new, if there are any, and adds up the shares.
    fn live_size(&mut self, growth: usize) -> usize {
        let shares: Vec<&mut Share> =
            self.state.builds.values_mut().map(|build| build.share.get_mut()).collect();
        let newcomers = shares.iter().filter(|share| ***share == Share::Unmeasured).count();
        self.state.has_all_shares = shares.iter().all(|share| **share != Share::Unused);
        let mut total = 0;
        for share in shares {
            if *share == Share::Unmeasured {
                *share = Share::Entries(growth.div_ceil(newcomers));
            }
            if let Share::Entries(entries) = *share {
                total += entries;
            }
        }
        total
    }

    /// Compilations hold no symbols, so they are kept: a unit costs nothing until it is edited or warmed.
    fn renew(&mut self) {
        let (old_db, old_state) = self.replace_database();
        self.state.links = old_state.links;
        for (id, old_build) in old_state.builds {
            let Some(build) = self.state.builds.get_mut(&id) else { continue };
            let (old, new) = (old_build.history.into_inner(), build.history.get_mut());
            new.source = old.source.map(|_| Source::EarlierDatabase);
            new.current = old.current;
            if let Some((_, inputs)) = &mut new.current {
                inputs.iter_mut().for_each(|(file, _)| *file = self.db.file(file.path(&old_db)));
                self.state.readers.get_mut().set(id, inputs);
            }
        }
    }

    /// Starts again with the same inputs and no results, less the files that no unit uses any more, and gives back what is replaced.
    pub(super) fn replace_database(&mut self) -> (Database, State) {
        let fresh = self.db.successor();
        let old = std::mem::replace(&mut self.db, fresh);
        let mut old_state = std::mem::take(&mut self.state);
        for (&id, settings) in &self.given.units {
            self.state.builds.insert(id, Build::new(id, Unit::new(&self.db, settings.clone())));
        }
        let mut in_use = FxHashSet::default();
        for build in old_state.builds.values_mut() {
            in_use.extend(old.shared().files.get(build.unit.path(&old)));
            let inputs = build.history.get_mut().current.iter().flat_map(|(_, inputs)| inputs);
            in_use.extend(inputs.map(|&(file, _)| file));
        }
        self.restore_files(&old, in_use);
        self.state.measured_size = self.size();
        self.state.needed_size = self.size();
        (old, old_state)
    }
}
