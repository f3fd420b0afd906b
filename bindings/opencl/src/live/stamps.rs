//! Tells whether some files have changed, without reading them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use super::Freshness;

/// A save may take several writes, and a file's times are only as fine as the system's tick. A file that has been left alone
/// for this long is taken to be whole, and its next change is sure to give it another time.
const QUIET: Duration = Duration::from_millis(20);
/// A file that never stops changing holds a launch up for no more than so many such spells.
const MOST_WAITS: usize = 10;

#[derive(Default)]
pub struct Stamps(BTreeMap<PathBuf, Stamp>);

#[derive(Clone, Copy, PartialEq)]
enum Stamp {
    Missing,
    Present {
        changed: SystemTime,
        size: u64,
    },
    /// It may have changed since it was read.
    Doubtful,
}

impl Stamps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Stamps some more files, and all those so far.
    pub fn take(&mut self, more: impl Iterator<Item = PathBuf>, freshness: Freshness) {
        self.0.extend(more.map(|path| (path, Stamp::Doubtful)));
        for (path, stamp) in &mut self.0 {
            let current = Stamp::of(path);
            *stamp = match freshness {
                Freshness::Since(read) if !current.is_unsettled_at(read) => current,
                _ => Stamp::Doubtful,
            };
        }
    }

    pub fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    /// Some editors remove a file before they write it, so one that has just gone gets one spell to come back.
    pub fn wait_for_quiet(&self) {
        for wait in 0..MOST_WAITS {
            let is_busy = |(path, stamp): (&PathBuf, &Stamp)| match Stamp::of(path) {
                Stamp::Missing => wait == 0 && matches!(stamp, Stamp::Present { .. }),
                current => current.is_unsettled_at(SystemTime::now()),
            };
            if !self.0.iter().any(is_busy) {
                return;
            }
            thread::sleep(QUIET);
        }
    }
}

impl Stamp {
    fn of(path: &Path) -> Self {
        path.metadata().map_or(Self::Missing, |metadata| Self::Present {
            changed: changed(&metadata),
            size: metadata.len(),
        })
    }

    /// Whether it changed just before a moment, or since. A time in the future is another machine's clock, and says nothing.
    fn is_unsettled_at(self, moment: SystemTime) -> bool {
        matches!(self, Self::Present { changed, .. } if moment - QUIET < changed && changed < SystemTime::now() + QUIET)
    }
}

/// Unlike the time of the last write, this cannot be set back, and follows a rename.
#[cfg(unix)]
fn changed(metadata: &std::fs::Metadata) -> SystemTime {
    use std::os::unix::fs::MetadataExt;
    SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
}

#[cfg(not(unix))]
fn changed(metadata: &std::fs::Metadata) -> SystemTime {
    metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}
