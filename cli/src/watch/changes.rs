//! What the system's file events mean, and when a run of them is ready to build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::EventKind;
use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};

/// How long to wait for the rest of a save that has only begun. Reading at once often sees half a file.
const REST_OF_SAVE: Duration = Duration::from_millis(20);
/// A file that never stops changing holds a rebuild up for no longer than this.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

/// What other threads tell the one that builds.
pub enum Notice {
    Changed(Change),
    /// The system dropped events.
    Lost,
    Interrupt,
}

pub struct Change {
    /// From the root, with no links in its folder.
    pub path: PathBuf,
    pub progress: Progress,
    pub extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// Perhaps only the file's time or permissions changed.
    Doubtful,
    /// The file is being written, or is gone and may be about to come back.
    Begun,
    Complete,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Contents,
    /// The name now stands for something else, or for nothing, and so does every path through it.
    Entry,
}

impl Change {
    /// `None` for an event that changes nothing, or that repeats others.
    pub fn meaning(kind: EventKind) -> Option<(Progress, Extent)> {
        Some(match kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => (Progress::Complete, Extent::Contents),
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => return None,
            EventKind::Modify(ModifyKind::Name(RenameMode::From)) => (Progress::Begun, Extent::Entry),
            EventKind::Modify(ModifyKind::Name(_)) => (Progress::Complete, Extent::Entry),
            EventKind::Modify(ModifyKind::Metadata(_)) => (Progress::Doubtful, Extent::Contents),
            EventKind::Modify(_) => (Progress::Begun, Extent::Contents),
            _ => (Progress::Begun, Extent::Entry),
        })
    }

    pub fn is_certain(&self) -> bool {
        self.progress != Progress::Doubtful
    }
}

/// The changes since the last rebuild, one for each path.
#[derive(Default)]
pub struct Changes {
    by_path: BTreeMap<PathBuf, (Progress, Extent)>,
    /// How many of them are not complete.
    incomplete: usize,
    first: Option<Instant>,
    patient_until: Option<Instant>,
}

impl Changes {
    pub fn has(&self, path: &Path) -> bool {
        self.by_path.contains_key(path)
    }

    pub fn add(&mut self, Change { path, mut progress, mut extent }: Change) {
        if let Some(&(earlier_progress, earlier_extent)) = self.by_path.get(&path) {
            self.incomplete -= usize::from(earlier_progress != Progress::Complete);
            extent = extent.max(earlier_extent);
            if progress == Progress::Doubtful {
                progress = earlier_progress;
            }
        }
        self.by_path.insert(path, (progress, extent));
        self.first.get_or_insert_with(Instant::now);
        if progress != Progress::Complete {
            self.incomplete += 1;
            self.expect_more();
        }
    }

    /// Makes a rebuild due shortly, whether or not more comes.
    pub fn expect_more(&mut self) {
        self.patient_until = Some(Instant::now() + REST_OF_SAVE);
    }

    /// When to rebuild, if no more notices are waiting by then.
    pub fn due(&self) -> Option<Instant> {
        match self.first {
            None => self.patient_until,
            Some(first) if self.incomplete == 0 => Some(first),
            Some(first) => self.patient_until.min(Some(first + LONGEST_WAIT)),
        }
    }

    pub fn into_iter(self) -> impl Iterator<Item = Change> {
        self.by_path.into_iter().map(|(path, (progress, extent))| Change { path, progress, extent })
    }
}
