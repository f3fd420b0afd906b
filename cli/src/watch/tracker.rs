//! Keeps the system watching the folders that matter to the project, and no others.
//!
//! Folders are watched rather than files, because editors save by renaming, and one by one rather than
//! recursively, so that ignored trees cost nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use parking_lot::RwLock;
use rustc_hash::{FxHashMap, FxHashSet};
use spvc_db::Canceller;

use super::changes::{Change, Extent, Notice, Progress};
use super::routes::Routes;
use super::watches::Watches;
use crate::build::Builder;
use crate::files::{self, is_hidden};
use crate::output::OutputFolder;
use crate::project::is_source;
use crate::report::{Message, Result};

pub struct Tracker {
    pub watches: Watches,
    /// The thread that receives events reads this, so it is never held across a call to `watches`.
    routes: Arc<RwLock<Routes>>,
    /// The real paths of the folders in which units are sought.
    source_folders: FxHashSet<PathBuf>,
    /// The revision of the builder's graph that the routes and watches reflect.
    revision: Option<u64>,
    /// To the folders that hold modules. They are apart from `routes`, since a change there cancels nothing.
    output_routes: Routes,
    /// The builder's spelling of each of those, by its real path.
    output_folders: FxHashMap<PathBuf, PathBuf>,
    /// The output folder, and the revision of its claims, that those two reflect.
    output_revision: Option<(PathBuf, u64)>,
}

/// What has only now come under watch.
#[derive(Default)]
pub struct Added {
    pub files: Vec<PathBuf>,
    pub has_plan_inputs: bool,
}

impl Tracker {
    pub fn start(poll: bool, notices: Sender<Notice>, canceller: Canceller) -> Result<Self> {
        let current_folder =
            fs::canonicalize(".").map_err(|error| Message::cannot("read", Path::new("."), error))?;
        let routes = Arc::new(RwLock::new(Routes::new(current_folder.clone())));
        let shared_routes = routes.clone();
        let notify = move |notice| {
            if let Notice::Changed(change) = &notice
                && change.is_certain()
                && shared_routes.read().through(change).next().is_some()
            {
                canceller.cancel();
            }
            // The receiver lives until the process ends.
            let _ = notices.send(notice);
        };
        Ok(Self {
            watches: Watches::start(poll, notify)?,
            routes,
            source_folders: FxHashSet::default(),
            revision: None,
            output_routes: Routes::new(current_folder),
            output_folders: FxHashMap::default(),
            output_revision: None,
        })
    }

    /// Leaves events with the system until the guard is dropped. Writing a module makes several, and waking the thread that
    /// receives them for each takes as long as the writing.
    pub fn hold_events(&self) -> impl Sized {
        self.routes.write()
    }

    pub fn concerns(&self, change: &Change) -> bool {
        self.routes.read().through(change).next().is_some() || self.may_change_units(change)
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
        let paths: BTreeSet<PathBuf> = self.routes.read().through(change).cloned().collect();
        if change.extent == Extent::Contents {
            return paths;
        }
        // A watch belongs to the folder that had the name, not to the one that has it now.
        let was_watched = self.watches.remove_tree(&change.path);
        let is_file = fs::symlink_metadata(&change.path).is_ok_and(|entry| entry.is_file());
        let mut routes = self.routes.write();
        // An editor that saves by renaming puts a file where the route ended already.
        let may_be_rerouted = |routes: &Routes, path: &Path| {
            !is_file || routes.end(path) != Some(&change.path) || path.file_name() != change.path.file_name()
        };
        let rerouted =
            paths.iter().filter(|path| may_be_rerouted(&routes, path) && routes.trace(path)).count();
        if was_watched || rerouted > 0 {
            self.revision = None;
        }
        paths
    }

    /// Whether a change is to a folder that holds modules, or to the way there.
    pub fn moves_outputs(&self, change: &Change) -> bool {
        change.extent == Extent::Entry && self.output_routes.through(change).next().is_some()
    }

    /// Has the next [`Self::follow_outputs`] find the way to each folder again.
    pub fn forget_outputs(&mut self) {
        self.output_revision = None;
    }

    /// The builder's spelling of a file in a folder that holds modules.
    pub fn output_at(&self, path: &Path) -> Option<PathBuf> {
        Some(self.output_folders.get(path.parent()?)?.join(path.file_name()?))
    }

    /// Has the next [`Self::follow`] watch the folders that hold modules. Returns whether they may be others now.
    pub fn follow_outputs(&mut self, outputs: &OutputFolder) -> bool {
        let revision = Some((outputs.path().to_owned(), outputs.claims.revision));
        if self.output_revision == revision {
            return false;
        }
        let was_forgotten = std::mem::replace(&mut self.output_revision, revision).is_none();
        let earlier = std::mem::take(&mut self.output_folders);
        self.output_routes.clear();
        for folder in outputs.folders() {
            self.output_routes.trace(&folder);
            // A route ends at the first part that is missing, and the folder above that tells when it comes.
            if let Some(real) = self.output_routes.end(&folder)
                && files::or_current(&folder).is_dir()
            {
                self.output_folders.insert(real.clone(), folder);
            }
        }
        let is_changed = was_forgotten || self.output_folders != earlier || earlier.is_empty();
        if is_changed {
            self.revision = None;
        }
        is_changed
    }

    /// Stands in for the events that the system has lost.
    pub fn everything(&self) -> Vec<Change> {
        let roots: BTreeSet<&Path> =
            self.watches.folders().iter().filter_map(|folder| folder.ancestors().last()).collect();
        let change = |root: &Path| Change {
            path: root.to_owned(),
            progress: Progress::Doubtful,
            extent: Extent::Entry,
        };
        roots.into_iter().map(change).collect()
    }

    /// Watches all that the builder now depends on.
    pub fn follow(&mut self, builder: &Builder<'_>) -> Added {
        if self.revision == Some(builder.graph.revision) {
            return Added::default();
        }
        self.revision = Some(builder.graph.revision);
        let wanted: FxHashSet<&PathBuf> = builder.graph.paths().chain(builder.plan_inputs()).collect();
        let mut fresh = FxHashSet::default();
        let mut routes = self.routes.write();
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
            let mut routes = self.routes.write();
            for path in new_folders {
                let change = Change { path, progress: Progress::Doubtful, extent: Extent::Entry };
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
        let mut wanted = BTreeSet::from_iter(self.routes.read().folders().into_iter().map(Path::to_owned));
        wanted.extend(self.output_routes.folders().into_iter().map(Path::to_owned));
        wanted.extend(self.source_folders.iter().chain(self.output_folders.keys()).cloned());
        let mut added = self.watches.set(wanted);
        added.dedup_by(|inner, outer| inner.starts_with(outer));
        added
    }
}
