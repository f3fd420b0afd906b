//! Keeps the system watching the folders that matter to the project, and no others.
//!
//! Folders are watched rather than files, because editors save by renaming, and one by one rather than
//! recursively, so that ignored trees cost nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use notify::{
    Config, ErrorKind, Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher,
};
use rustc_hash::FxHashSet;
use spvc_db::Canceller;

use super::changes::{Change, Extent, Notice, Stage};
use super::routes::Routes;
use crate::build::Builder;
use crate::project::{is_hidden, is_source};
use crate::report::Message;

const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub struct Tracker {
    watcher: Box<dyn Watcher>,
    /// The thread that receives events reads this, so it is never held across a call to `watcher`.
    routes: Arc<RwLock<Routes>>,
    watched: BTreeSet<PathBuf>,
    /// The real paths of the folders in which units are sought.
    source_folders: FxHashSet<PathBuf>,
    /// The revision of the builder's graph that the routes and watches reflect.
    revision: Option<u64>,
    problem: Option<Message>,
}

/// What has only now come under watch.
#[derive(Default)]
pub struct Added {
    pub files: Vec<PathBuf>,
    pub has_plan_inputs: bool,
}

impl Tracker {
    pub fn start(poll: bool, notices: Sender<Notice>, canceller: Canceller) -> Result<Self, Message> {
        let current_folder =
            fs::canonicalize(".").map_err(|error| Message::cannot("read", Path::new("."), error))?;
        let routes = Arc::new(RwLock::new(Routes::new(current_folder)));
        let shared_routes = routes.clone();
        let handler = move |event: notify::Result<Event>| {
            // An error is a file that could not be examined, which the unit that reads it will report.
            for notice in event.map(notices_of).unwrap_or_default() {
                if let Notice::Changed(change) = &notice
                    && change.is_certain()
                    && read(&shared_routes).through(change).next().is_some()
                {
                    canceller.cancel();
                }
                // The receiver lives until the process ends.
                let _ = notices.send(notice);
            }
        };
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE)
            .with_follow_symlinks(false)
            .with_poll_interval(POLL_INTERVAL);
        let watcher: Box<dyn Watcher> = if poll {
            Box::new(PollWatcher::new(handler, config).map_err(|error| cannot_watch(&error))?)
        } else {
            Box::new(RecommendedWatcher::new(handler, config).map_err(|error| cannot_watch(&error))?)
        };
        let (watched, source_folders) = Default::default();
        Ok(Self { watcher, routes, watched, source_folders, revision: None, problem: None })
    }

    pub fn concerns(&self, change: &Change) -> bool {
        read(&self.routes).through(change).next().is_some() || self.may_change_units(change)
    }

    /// Whether a source folder may now yield other units.
    pub fn may_change_units(&self, Change { path, extent, .. }: &Change) -> bool {
        let may_be_unit =
            || *extent == Extent::Entry && !is_hidden(path) && (is_source(path) || path.is_dir());
        path.parent().is_some_and(|folder| self.source_folders.contains(folder))
            && (path.ends_with(".gitignore") || may_be_unit())
    }

    /// Notes a change, and gives the paths that it may have altered.
    pub fn take_in(&mut self, change: &Change) -> BTreeSet<PathBuf> {
        let paths: BTreeSet<PathBuf> = read(&self.routes).through(change).cloned().collect();
        // Polling sees a repointed link only as a new time.
        if change.extent == Extent::Contents && !change.path.is_symlink() {
            return paths;
        }
        // A watch belongs to the folder that had the name, not to the one that has it now.
        let onwards = self.watched.range(change.path.clone()..);
        let outdated: Vec<PathBuf> =
            onwards.take_while(|folder| folder.starts_with(&change.path)).cloned().collect();
        outdated.iter().for_each(|folder| self.unwatch(folder));
        let rerouted = paths.iter().filter(|path| self.routes_mut().trace(path)).count();
        if rerouted + outdated.len() > 0 {
            self.revision = None;
        }
        paths
    }

    /// Stands in for the events that the system has lost.
    pub fn everything(&self) -> Vec<Change> {
        let roots: BTreeSet<&Path> =
            self.watched.iter().filter_map(|folder| folder.ancestors().last()).collect();
        let change =
            |root: &Path| Change { path: root.to_owned(), stage: Stage::Doubtful, extent: Extent::Entry };
        roots.into_iter().map(change).collect()
    }

    /// Watches all that the builder now depends on.
    pub fn follow(&mut self, builder: &Builder<'_>) -> Added {
        if self.revision.replace(builder.graph.revision) == self.revision {
            return Added::default();
        }
        let wanted: FxHashSet<&PathBuf> = builder.graph.paths().chain(builder.plan_inputs()).collect();
        let mut fresh = FxHashSet::default();
        let mut routes = self.routes_mut();
        let unwanted: Vec<PathBuf> = routes.paths().filter(|path| !wanted.contains(path)).cloned().collect();
        unwanted.iter().for_each(|path| routes.remove(path));
        for path in wanted {
            if !routes.contains(path) {
                routes.trace(path);
                fresh.insert(path.clone());
            }
        }
        let source_folders =
            builder.layout.folders.iter().filter_map(|folder| routes.end(folder)).cloned().collect();
        drop(routes);
        self.source_folders = source_folders;

        // Until a folder is watched, anything in it may change unseen, links and missing folders included.
        while let new_folders = self.update_watches()
            && !new_folders.is_empty()
        {
            let mut routes = self.routes_mut();
            for path in new_folders {
                let change = Change { path, stage: Stage::Doubtful, extent: Extent::Entry };
                for path in routes.through(&change).cloned().collect::<Vec<_>>() {
                    routes.trace(&path);
                    fresh.insert(path);
                }
            }
        }
        Added {
            has_plan_inputs: builder.plan_inputs().any(|path| fresh.contains(path)),
            files: builder.graph.paths().filter(|path| fresh.contains(*path)).cloned().collect(),
        }
    }

    /// Returns the folders that were not watched before, less those within others of them.
    fn update_watches(&mut self) -> Vec<PathBuf> {
        let mut wanted: BTreeSet<PathBuf> =
            read(&self.routes).folders().into_iter().map(Path::to_owned).collect();
        wanted.extend(self.source_folders.iter().cloned());
        for folder in &self.watched - &wanted {
            self.unwatch(&folder);
        }
        let mut added: Vec<PathBuf> = (&wanted - &self.watched).into_iter().collect();
        for folder in &added {
            // A folder that is gone, or closed to us, has nothing to tell; its parent tells when that changes.
            if let Err(error) = self.watcher.watch(folder, RecursiveMode::NonRecursive)
                && matches!(error.kind, ErrorKind::MaxFilesWatch)
            {
                self.problem = Some(cannot_watch(&error).into_warning());
            }
        }
        self.watched = wanted;
        added.dedup_by(|inner, outer| inner.starts_with(outer));
        added
    }

    fn unwatch(&mut self, folder: &Path) {
        self.watched.remove(folder);
        // The system ends the watch of a deleted folder by itself.
        let _ = self.watcher.unwatch(folder);
    }

    pub fn take_problem(&mut self) -> Option<Message> {
        self.problem.take()
    }

    fn routes_mut(&self) -> RwLockWriteGuard<'_, Routes> {
        self.routes.write().expect("readers do not poison the lock")
    }
}

fn read(routes: &RwLock<Routes>) -> RwLockReadGuard<'_, Routes> {
    routes.read().expect("a panic in the only writer ends the process")
}

fn notices_of(event: Event) -> Vec<Notice> {
    if event.need_rescan() {
        return vec![Notice::Lost];
    }
    let Some((stage, extent)) = Change::meaning(event.kind) else { return Vec::new() };
    event.paths.into_iter().map(|path| Notice::Changed(Change { path, stage, extent })).collect()
}

fn cannot_watch(error: &notify::Error) -> Message {
    Message::error(format!("cannot watch for changes: {error}"))
        .help("`--poll` needs nothing from the system")
}
