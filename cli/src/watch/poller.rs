//! Finds changes by listing folders, where the system sends no events.
//!
//! `notify`'s poller goes by sizes and times of modification, which `cp -p`, `rsync` and `tar` keep.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use parking_lot::Mutex;

use super::changes::{Change, Extent, Progress};
use crate::files::Stamp;

const INTERVAL: Duration = Duration::from_millis(200);
/// The coarsest step of a file system's clock. A second write within one step may leave the stamp as it was.
const CLOCK_STEP: Duration = Duration::from_secs(2);

pub struct Poller(Arc<Mutex<Folders>>);

type Folders = BTreeMap<PathBuf, Listing>;
type Listing = BTreeMap<OsString, Entry>;

struct Entry {
    stamp: Stamp,
    /// When a stamp that was new on being seen can no longer hide a write.
    second_look: Option<Instant>,
}

impl Poller {
    pub fn start(report: impl Fn(Change) + Send + 'static) -> Self {
        let folders = Arc::<Mutex<Folders>>::default();
        let shared = Arc::downgrade(&folders);
        thread::spawn(move || {
            while let Some(folders) = shared.upgrade() {
                let mut changes = Vec::new();
                folders.lock().iter_mut().for_each(|(folder, listing)| update(folder, listing, &mut changes));
                changes.into_iter().for_each(&report);
                thread::sleep(INTERVAL);
            }
        });
        Self(folders)
    }

    /// A folder that cannot be listed counts as empty until it can.
    pub fn watch(&self, folder: &Path) {
        let entries = list(folder).map(|(name, stamp)| {
            let age = stamp.changed.and_then(|changed| SystemTime::now().duration_since(changed).ok());
            let is_old = age.is_some_and(|age| age > CLOCK_STEP);
            (name, Entry::new(stamp, is_old))
        });
        let listing = entries.collect();
        self.0.lock().insert(folder.to_owned(), listing);
    }

    pub fn unwatch(&self, folder: &Path) {
        self.0.lock().remove(folder);
    }
}

impl Entry {
    fn new(stamp: Stamp, is_old: bool) -> Self {
        let second_look = (!is_old && stamp.kind.is_file()).then(|| Instant::now() + CLOCK_STEP);
        Self { stamp, second_look }
    }
}

fn list(folder: &Path) -> impl Iterator<Item = (OsString, Stamp)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.file_name(), Stamp::of(&entry.path())?)))
}

fn update(folder: &Path, listing: &mut Listing, changes: &mut Vec<Change>) {
    let mut earlier = std::mem::take(listing);
    let mut report = |name: &OsString, progress, extent| {
        changes.push(Change { path: folder.join(name), progress, extent })
    };
    for (name, stamp) in list(folder) {
        let entry = match earlier.remove(&name) {
            Some(mut old) if old.stamp == stamp => {
                if old.second_look.take_if(|time| *time <= Instant::now()).is_some() {
                    report(&name, Progress::Doubtful, Extent::Contents);
                }
                old
            }
            Some(old) if old.stamp.identity == stamp.identity && old.stamp.kind == stamp.kind => {
                // A folder's own listing tells what changed in it. A new link may have the old one's identity.
                if !stamp.kind.is_dir() {
                    let extent = if stamp.kind.is_file() { Extent::Contents } else { Extent::Entry };
                    report(&name, Progress::Begun, extent);
                }
                Entry::new(stamp, false)
            }
            _ => {
                report(&name, Progress::Begun, Extent::Entry);
                Entry::new(stamp, false)
            }
        };
        listing.insert(name, entry);
    }
    earlier.keys().for_each(|name| report(name, Progress::Begun, Extent::Entry));
}
