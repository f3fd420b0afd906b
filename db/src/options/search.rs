//! The folders in which included files are looked for, in clang's order.

use std::path::{Path, PathBuf};
use std::{env, mem};

use rustc_hash::FxHashMap;
use spvc_frontend::dialect::Language;
use spvc_frontend::preprocess::{IncludePath, IncludeRank};

use super::Options;

/// What waits for the source's language to be known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Unsettled {
    for_c: Vec<PathBuf>,
    for_cpp: Vec<PathBuf>,
    /// `-nostdinc`.
    pub puts_built_in_last: bool,
}

impl Options {
    /// Adds the folders that clang takes from the environment: `CPATH` after those of `-I` so far, and
    /// `C_INCLUDE_PATH` or for C++ `CPLUS_INCLUDE_PATH` after those of `-isystem`. Nothing else reads them.
    pub fn read_environment(&mut self) {
        for folder in folders_in("CPATH") {
            self.add_include_path(folder, IncludeRank::Ordinary);
        }
        self.search.for_c = folders_in("C_INCLUDE_PATH");
        self.search.for_cpp = folders_in("CPLUS_INCLUDE_PATH");
    }

    /// Every folder in which an included file may be looked for. Those that are one folder are searched once, as the
    /// disk has them when a unit is added.
    pub fn include_folders(&self) -> impl Iterator<Item = &Path> {
        let listed = self.include_paths.iter().map(|path| &path.folder);
        listed.chain(&self.search.for_c).chain(&self.search.for_cpp).map(PathBuf::as_path)
    }

    pub(crate) fn has_system_folders(&self) -> bool {
        self.include_paths.last().is_some_and(|path| path.rank.is_system())
    }

    pub(super) fn add_include_path(&mut self, folder: PathBuf, rank: IncludeRank) {
        let position = self.include_paths.partition_point(|path| path.rank <= rank);
        self.include_paths.insert(position, IncludePath { folder, rank });
    }

    pub(super) fn settle_search(&mut self, real_path: impl Fn(&Path) -> PathBuf) {
        let Unsettled { for_c, for_cpp, puts_built_in_last } = mem::take(&mut self.search);
        for folder in if self.dialect.language == Language::Cpp { for_cpp } else { for_c } {
            self.add_include_path(folder, IncludeRank::System);
        }
        if puts_built_in_last {
            self.include_paths.iter_mut().for_each(|path| path.rank = path.rank.min(IncludeRank::System));
        }
        if self.include_paths.len() > 1 {
            drop_repeats(&mut self.include_paths, real_path);
        }
    }
}

/// An empty member is the current folder, but an empty variable has no member.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    let Some(list) = env::var_os(variable).filter(|list| !list.is_empty()) else { return Vec::new() };
    env::split_paths(&list)
        .map(|folder| if folder.as_os_str().is_empty() { ".".into() } else { folder })
        .collect()
}

/// A folder keeps its first place, or its first as a system folder if it has one. Those of `-iquote` are a list of
/// their own.
fn drop_repeats(paths: &mut Vec<IncludePath>, real_path: impl Fn(&Path) -> PathBuf) {
    let mut places = FxHashMap::default();
    for (place, IncludePath { folder, rank }) in paths.iter().enumerate() {
        let kept = places.entry((*rank == IncludeRank::Quoted, real_path(folder))).or_insert(place);
        if rank.is_system() && !paths[*kept].rank.is_system() {
            *kept = place;
        }
    }
    let mut kept: Vec<usize> = places.into_values().collect();
    kept.sort_unstable();
    *paths = kept.into_iter().map(|place| paths[place].clone()).collect();
}
