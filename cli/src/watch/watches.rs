//! The folders that are under watch. One that the system refuses is polled, and offered to it again.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::changes::{Change, Notice};
use super::poller::Poller;
use crate::report::{Message, Result};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub struct Watches {
    /// `None` for `--poll`.
    system: Option<RecommendedWatcher>,
    /// Started when it is first needed.
    poller: LazyCell<Poller, Box<dyn FnOnce() -> Poller>>,
    folders: BTreeSet<PathBuf>,
    polled: BTreeSet<PathBuf>,
    retry_at: Option<Instant>,
    problem: Option<Message>,
    has_warned: bool,
}

impl Watches {
    /// `notify` is called from other threads.
    pub fn start(poll: bool, notify: impl Fn(Notice) + Clone + Send + 'static) -> Result<Self> {
        let notify_of_event = notify.clone();
        // An error is a file that could not be examined, which the unit that reads it will report.
        let handler = move |event: notify::Result<Event>| {
            event.into_iter().flat_map(notices_of).for_each(&notify_of_event);
        };
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE)
            .with_follow_symlinks(false);
        let system =
            (!poll).then(|| RecommendedWatcher::new(handler, config)).transpose().map_err(|error| {
                Message::error(format!("cannot watch for changes: {error}"))
                    .help("`--poll` needs nothing from the system")
            })?;
        Ok(Self {
            system,
            poller: LazyCell::new(Box::new(|| Poller::start(move |change| notify(Notice::Changed(change))))),
            folders: BTreeSet::new(),
            polled: BTreeSet::new(),
            retry_at: None,
            problem: None,
            has_warned: false,
        })
    }

    pub fn folders(&self) -> &BTreeSet<PathBuf> {
        &self.folders
    }

    /// Whether some changes are heard of only after a while.
    pub fn is_polling(&self) -> bool {
        !self.polled.is_empty()
    }

    /// Returns the folders that were not watched before, in order.
    pub fn set(&mut self, wanted: BTreeSet<PathBuf>) -> Vec<PathBuf> {
        for folder in &self.folders - &wanted {
            self.remove(&folder);
        }
        let added: Vec<PathBuf> = wanted.difference(&self.folders).cloned().collect();
        for folder in &added {
            if !self.offer_to_system(folder) {
                self.poller.watch(folder);
                self.polled.insert(folder.clone());
            }
        }
        self.folders = wanted;
        added
    }

    /// Ends the watches of a folder and of those in it. Returns whether there were any.
    pub fn remove_tree(&mut self, root: &Path) -> bool {
        let onwards = self.folders.range(root.to_owned()..);
        let within: Vec<PathBuf> = onwards.take_while(|folder| folder.starts_with(root)).cloned().collect();
        within.iter().for_each(|folder| self.remove(folder));
        !within.is_empty()
    }

    fn remove(&mut self, folder: &Path) {
        self.folders.remove(folder);
        if self.polled.remove(folder) {
            self.poller.unwatch(folder);
        } else if let Some(system) = &mut self.system {
            // The system ends the watch of a deleted folder by itself.
            let _ = system.unwatch(folder);
        }
    }

    fn offer_to_system(&mut self, folder: &Path) -> bool {
        let Some(system) = &mut self.system else { return false };
        let Err(error) = system.watch(folder, RecursiveMode::NonRecursive) else { return true };
        self.retry_at.get_or_insert_with(|| Instant::now() + RETRY_INTERVAL);
        if matches!(error.kind, ErrorKind::MaxFilesWatch) && !std::mem::replace(&mut self.has_warned, true) {
            let text = format!("cannot watch every folder, so some are polled: {error}");
            self.problem = Some(Message::warning(text));
        }
        false
    }

    /// When [`Self::retry`] is due.
    pub fn retry_at(&self) -> Option<Instant> {
        self.retry_at
    }

    /// Returns the folders that the system now takes. They may have changed since they were last polled.
    pub fn retry(&mut self) -> Vec<PathBuf> {
        self.retry_at = None;
        let mut taken = Vec::from_iter(self.polled.clone());
        taken.retain(|folder| self.offer_to_system(folder));
        for folder in &taken {
            self.polled.remove(folder);
            self.poller.unwatch(folder);
        }
        taken
    }

    pub fn take_problem(&mut self) -> Option<Message> {
        self.problem.take()
    }
}

fn notices_of(event: Event) -> Vec<Notice> {
    if event.need_rescan() {
        return vec![Notice::Lost];
    }
    let Some((progress, extent)) = Change::meaning(event.kind) else { return Vec::new() };
    event.paths.into_iter().map(|path| Notice::Changed(Change { path, progress, extent })).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_folder_that_cannot_be_watched_is_polled_and_tried_again() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().canonicalize().unwrap().join("late");
        let (sender, notices) = mpsc::channel();
        let mut watches = Watches::start(false, move |notice| _ = sender.send(notice)).unwrap();
        let hears_of_new_file = |name| {
            fs::write(folder.join(name), "").unwrap();
            let mut notices = std::iter::from_fn(|| notices.recv_timeout(Duration::from_secs(60)).ok());
            notices
                .any(|notice| matches!(notice, Notice::Changed(change) if change.path == folder.join(name)))
        };
        watches.set(BTreeSet::from([folder.clone()]));
        assert!(watches.retry().is_empty() && watches.retry_at().is_some());

        fs::create_dir(&folder).unwrap();
        assert!(watches.is_polling() && hears_of_new_file("first"));
        assert_eq!(watches.retry(), std::slice::from_ref(&folder));
        assert!(!watches.is_polling() && watches.retry_at().is_none() && hears_of_new_file("second"));
    }
}
