//! A session asks one trait for all that it learns of sources, so that a host can keep it off the disk.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use parking_lot::RwLock;

/// Where a [session](crate::Session::with_file_system) finds the files that it is not given. Every path that it
/// passes is absolute, and any of its threads may call. The defaults suit a tree that has no links.
pub trait FileSystem: Send + Sync {
    /// A file's bytes. Those past `limit` may be left out. After [`ErrorKind::NotFound`], `NotADirectory` or
    /// `IsADirectory` the search for an included file goes on, and any other error is reported.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// Where relative paths start. A session asks once.
    fn working_folder(&self) -> PathBuf {
        "/".into()
    }

    /// The names in a folder, each with whether it is a folder too. An editor offers them in an `#include`.
    fn list(&self, _folder: &Path) -> Vec<(OsString, bool)> {
        Vec::new()
    }

    fn is_symlink(&self, _path: &Path) -> bool {
        false
    }

    /// The path with its symbolic links followed, if it leads anywhere.
    fn canonicalize(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether two paths lead to one file, even if only by hard links.
    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        first == second
    }
}

/// The operating system's files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        // Merely opening a pipe or a device could block for ever.
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        } else if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize + 1);
        fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn working_folder(&self) -> PathBuf {
        env::current_dir().unwrap_or_default()
    }

    fn list(&self, folder: &Path) -> Vec<(OsString, bool)> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| (entry.file_name(), entry.path().is_dir())).collect()
    }

    fn is_symlink(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn canonicalize(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        same_file::is_same_file(first, second).unwrap_or(false)
    }
}

/// Files in memory, whose relative paths start at `/`. Clones share their files, so one can be edited while sessions
/// hold others. As with the disk, a session sees an edit once it [reloads](crate::Session::reload) the file.
#[derive(Clone, Debug, Default)]
pub struct MemoryFileSystem(Arc<RwLock<BTreeMap<PathBuf, Vec<u8>>>>);

impl MemoryFileSystem {
    pub fn write(&self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.0.write().insert(self.working_folder().join(path), contents.into());
    }

    pub fn remove(&self, path: impl AsRef<Path>) {
        self.0.write().remove(&self.working_folder().join(path));
    }
}

impl FileSystem for MemoryFileSystem {
    fn read(&self, path: &Path, _limit: u64) -> io::Result<Vec<u8>> {
        self.0.read().get(path).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<(OsString, bool)> {
        let entry = |path: &PathBuf| {
            let mut names = path.strip_prefix(folder).ok()?.iter();
            Some((names.next()?.to_owned(), names.next().is_some()))
        };
        let mut entries: Vec<_> = self.0.read().keys().filter_map(entry).collect();
        entries.dedup();
        entries
    }
}
