//! Lets a record that has absolute paths serve a checkout in another place.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Record, locations};
use crate::Compilation;
use crate::input::Unit;
use crate::queries::Db;

/// The deepest folder with which a unit's main file and all its absolute include paths begin, as they spell it.
/// `None` if the main file's path is relative, since then nothing changes with the checkout's place.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Root(Option<String>);

impl Root {
    pub fn of(db: &dyn Db, unit: Unit) -> Self {
        let include_paths =
            unit.options(db).include_paths.iter().map(|path| &path.folder).filter(|path| path.is_absolute());
        let folders = unit.path(db).ancestors().skip(1).filter(|folder| folder.is_absolute());
        let mut roots = folders.filter_map(Path::to_str).map(|folder| Self(Some(folder.to_owned())));
        let holds_all = |root: &Self| include_paths.clone().all(|path| root.rest(path).is_some());
        roots.find(holds_all).unwrap_or(Self(None))
    }

    /// What follows the root in a path. `Path::strip_prefix` would not keep its spelling.
    fn rest<'path>(&self, path: &'path Path) -> Option<&'path str> {
        let rest = path.to_str()?.strip_prefix(self.0.as_deref()?)?;
        (rest.is_empty() || rest.starts_with(['/', MAIN_SEPARATOR])).then_some(rest)
    }

    /// The path with a character that no path has in place of the root.
    pub fn strip(&self, path: &Path) -> PathBuf {
        self.rest(path).map_or_else(|| path.to_owned(), |rest| format!("\0{rest}").into())
    }

    pub fn is_named_in(&self, module: &[u8]) -> bool {
        self.0.as_ref().is_some_and(|root| memchr::memmem::find(module, root.as_bytes()).is_some())
    }
}

impl Record {
    /// Spells each of its files as a unit under another root does.
    pub(super) fn move_to(&mut self, root: &Root) {
        let moved = |path: &Path| Some(PathBuf::from(root.0.clone()? + self.root.rest(path)?));
        let paths = self.probes.iter().map(|probe| &probe.path);
        let moves: FxHashMap<_, _> =
            paths.filter_map(|path| Some((path.clone().into_os_string(), moved(path)?))).collect();

        let respell = |path: &mut PathBuf| {
            if let Some(moved) = moves.get(path.as_os_str()) {
                path.clone_from(moved);
            }
        };
        self.probes.iter_mut().for_each(|probe| respell(&mut probe.path));
        let compilation = Arc::make_mut(&mut self.compilation);
        locations(compilation).for_each(|location| respell(&mut location.path));
        let Compilation { files, system_files, missing_files, .. } = compilation;
        [files, system_files, missing_files].into_iter().flatten().for_each(respell);
    }
}
