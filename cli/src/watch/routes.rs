//! Where on disk a change can alter what a path means.
//!
//! Units spell paths as their sources do, through links and `..`, and name files that are not there. Events
//! name real places. A path's route is the real places that decide it: each link on the way, and then the
//! file itself or the first part that is missing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::changes::{Change, Extent};
use crate::files::MOST_LINKS;

pub struct Routes {
    /// With no links in it.
    current_folder: PathBuf,
    by_path: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// Sorted, so that the places under a folder follow it.
    by_place: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Routes {
    pub fn new(current_folder: PathBuf) -> Self {
        Self { current_folder, by_path: FxHashMap::default(), by_place: BTreeMap::new() }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.by_path.keys()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.by_path.contains_key(path)
    }

    /// Where a known path leads.
    pub fn end(&self, path: &Path) -> Option<&PathBuf> {
        self.by_path.get(path)?.last()
    }

    /// The paths that a change may have altered.
    pub fn through<'a>(&'a self, change: &'a Change) -> impl Iterator<Item = &'a PathBuf> {
        let is_reached = |place: &PathBuf| match change.extent {
            Extent::Contents => *place == change.path,
            Extent::Entry => place.starts_with(&change.path),
        };
        let onwards = self.by_place.range::<Path, _>((Bound::Included(&*change.path), Bound::Unbounded));
        onwards.take_while(move |(place, _)| is_reached(place)).flat_map(|(_, paths)| paths)
    }

    /// The folders whose events tell of every route. Any folder on the way may be moved, except that those above
    /// the current folder take it along.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let mut folders = BTreeSet::new();
        for place in self.by_place.keys() {
            for (level, folder) in place.ancestors().skip(1).enumerate() {
                if level > 0 && self.current_folder.starts_with(folder) || !folders.insert(folder) {
                    break;
                }
            }
        }
        folders
    }

    /// Finds a path's route, perhaps again. Returns whether it is new or different.
    pub fn trace(&mut self, path: &Path) -> bool {
        let route = self.route(path);
        if self.by_path.get(path) == Some(&route) {
            return false;
        }
        self.remove(path);
        for place in &route {
            self.by_place.entry(place.clone()).or_default().insert(path.to_owned());
        }
        self.by_path.insert(path.to_owned(), route);
        true
    }

    pub fn clear(&mut self) {
        self.by_path.clear();
        self.by_place.clear();
    }

    pub fn remove(&mut self, path: &Path) {
        for place in self.by_path.remove(path).unwrap_or_default() {
            if let Some(paths) = self.by_place.get_mut(&place) {
                paths.remove(path);
                if paths.is_empty() {
                    self.by_place.remove(&place);
                }
            }
        }
    }

    fn route(&self, path: &Path) -> Vec<PathBuf> {
        let mut route = Vec::new();
        let mut here = self.current_folder.clone();
        let mut rest = path.to_owned();
        while let Some((link, onwards)) = walk_to_link(&mut here, &rest)
            && route.len() < MOST_LINKS
        {
            route.push(link);
            rest = onwards;
        }
        route.push(here);
        route
    }
}

/// Moves `here` along a path, up to its end or its first missing part. At a link it stops in the link's
/// folder, and gives the link with the path that is left.
fn walk_to_link(here: &mut PathBuf, path: &Path) -> Option<(PathBuf, PathBuf)> {
    let mut parts = path.components();
    while let Some(part) = parts.next() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(here.pop()),
            Component::Prefix(_) | Component::RootDir => here.push(part),
            Component::Normal(name) => {
                here.push(name);
                match fs::read_link(&*here) {
                    Ok(target) => {
                        let link = here.clone();
                        here.pop();
                        return Some((link, target.join(parts.as_path())));
                    }
                    Err(error) if error.kind() == ErrorKind::NotFound => return None,
                    Err(error) if error.kind() == ErrorKind::NotADirectory => {
                        here.pop();
                        return None;
                    }
                    Err(_) => {}
                }
            }
        }
    }
    None
}
