//! Lists a tree without what is hidden or git-ignored.
//!
//! The `ignore` crate's own walk opens whatever has the name `.gitignore`, and would wait for ever on a pipe.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};
use walkdir::{DirEntry, WalkDir};

use super::{or_current, read_text, real_path};

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Outside a repository, a `.gitignore` above a folder is about something else.
pub fn is_in_repository(folder: &Path) -> bool {
    super::absolute(folder).ancestors().any(|folder| folder.join(".git").exists())
}

/// The root and what is in it, in order of name. A folder that is not wanted is not entered.
pub fn walk(
    root: &Path,
    follows_links: bool,
    mut is_wanted: impl FnMut(&DirEntry) -> bool,
) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let root = or_current(root);
    let mut rules = Rules::above(root);
    let entries = WalkDir::new(root).follow_links(follows_links).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| rules.admit(entry, &mut is_wanted))
}

/// What git ignores at one point of a walk.
struct Rules {
    root: PathBuf,
    real_root: PathBuf,
    is_in_repository: bool,
    /// The folders above the root, and then those that the walk is in. The innermost is last.
    levels: Vec<Level>,
    levels_above: usize,
    /// The user's own patterns, which start at the current folder.
    global: Gitignore,
}

struct Level {
    gitignore: Gitignore,
    /// A repository's `info/exclude`. `None` for a folder that is no repository's top.
    exclude: Option<Gitignore>,
}

impl Rules {
    fn above(root: &Path) -> Self {
        let (real_root, is_in_repository) = (real_path(root), is_in_repository(root));
        let above = real_root.ancestors().skip(1).filter(|_| is_in_repository);
        let mut levels: Vec<Level> = above.map(Level::of).collect();
        levels.reverse();
        let global = gitconfig_excludes_path()
            .map_or_else(Gitignore::empty, |file| patterns(&super::absolute(Path::new("")), &file));
        let levels_above = levels.len();
        Self { root: root.to_owned(), real_root, is_in_repository, levels_above, levels, global }
    }

    fn admit(&mut self, entry: &DirEntry, is_wanted: impl FnOnce(&DirEntry) -> bool) -> bool {
        self.levels.truncate(self.levels_above + entry.depth());
        let path = self.real_root.join(entry.path().strip_prefix(&self.root).unwrap_or(entry.path()));
        let is_folder = entry.file_type().is_dir();
        if entry.depth() > 0 && (self.ignores(&path, is_folder) || !is_wanted(entry)) {
            return false;
        }
        if is_folder || entry.depth() == 0 {
            self.levels.push(Level::of(&path));
        }
        true
    }

    /// The nearest pattern decides. One with `!` also brings back a hidden file.
    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let top =
            self.levels.iter().rposition(|level| level.exclude.is_some()).filter(|_| self.is_in_repository);
        let levels = self.levels[top.unwrap_or(0)..].iter().rev();
        let excludes = levels.clone().filter_map(|level| level.exclude.as_ref());
        let all = levels.map(|level| &level.gitignore).chain(excludes).chain([&self.global]);
        let found = all.map(|patterns| patterns.matched(path, is_folder)).find(|found| !found.is_none());
        found.map_or_else(|| is_hidden(path), |found| found.is_ignore())
    }
}

impl Level {
    fn of(folder: &Path) -> Self {
        let exclude = git_folder(folder).map(|git| patterns(folder, &git.join("info/exclude")));
        Self { gitignore: patterns(folder, &folder.join(".gitignore")), exclude }
    }
}

/// In a submodule or a linked work tree `.git` is a file that says where to look (gitrepository-layout(5)).
fn git_folder(top: &Path) -> Option<PathBuf> {
    let git = top.join(".git");
    if git.metadata().ok()?.is_dir() {
        return Some(git);
    }
    let pointer = read_text(&git).unwrap_or_default();
    let own = top.join(pointer.strip_prefix("gitdir: ").unwrap_or(".git").trim_end());
    Some(own.join(read_text(&own.join("commondir")).unwrap_or_default().trim_end()))
}

/// As git does, it passes over a file that it cannot read, and a line that is no pattern.
fn patterns(folder: &Path, file: &Path) -> Gitignore {
    let Ok(text) = read_text(file) else { return Gitignore::empty() };
    let mut builder = GitignoreBuilder::new(folder);
    text.lines().for_each(|line| _ = builder.add_line(None, line));
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
