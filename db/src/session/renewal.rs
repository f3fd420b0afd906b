//! Keeps a session's memory in proportion to its units. Nothing is ever taken out of the tables of symbols and types, or
//! out of salsa's own, so edits fill them with what no result names any more. Once that outweighs the rest, the session
//! goes on with a new database. As with a vector that doubles, the work that is lost is paid for by the growth before it.

use super::compiling::{Build, Source};
use super::{Session, State};
use crate::input::Unit;
use crate::queries::{Database, Db};

/// The tables may be this many times the size that the units need,
const GROWTH: usize = 3;
/// and this much more, which is about a megabyte.
const SLACK: usize = 8192;

/// A unit's part of the tables, which is taken to be what it added when it was first used.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Share {
    #[default]
    Unused,
    Unmeasured,
    Entries(usize),
}

impl Share {
    pub fn begin(&mut self) {
        if *self == Share::Unused {
            *self = Share::Unmeasured;
        }
    }
}

impl Session {
    pub(super) fn renew_if_old(&mut self) {
        let tables = self.db.shared().tables.clone();
        let size = tables.size();
        let growth = size - std::mem::replace(&mut self.state.measured_size, size);
        if growth > 0 && (size > GROWTH * self.live_size(growth) + SLACK || tables.is_crowded()) {
            self.renew();
        }
    }

    /// Divides the latest growth among the units that are new, if there are any, and adds up the shares.
    fn live_size(&mut self, growth: usize) -> usize {
        let shares: Vec<&mut Share> =
            self.state.builds.values_mut().map(|build| build.share.get_mut()).collect();
        let newcomers = shares.iter().filter(|share| ***share == Share::Unmeasured).count();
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
            for (file, _) in new.current.iter_mut().flat_map(|(_, inputs)| inputs) {
                *file = self.db.file(file.path(&old_db));
            }
        }
    }

    /// Starts again with the same inputs and no results, and gives back what is replaced.
    pub(super) fn replace_database(&mut self) -> (Database, State) {
        let fresh = self.db.successor();
        let old = std::mem::replace(&mut self.db, fresh);
        let old_state = std::mem::take(&mut self.state);
        for (&id, settings) in &self.given.units {
            self.state.builds.insert(id, Build::new(Unit::new(&self.db, settings.clone())));
        }
        self.restore_files(&old);
        (old, old_state)
    }
}
