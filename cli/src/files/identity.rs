//! Tells files apart by what they are, since links, `..` and letter case give one file many spellings.

use std::fs::{self, Metadata};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

/// Equal for all the paths to one file. A file that is deleted may hand its identity on to a new one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Identity(#[cfg(unix)] [u64; 2], #[cfg(not(unix))] PathBuf);

impl Identity {
    /// Of what a path leads to.
    pub fn of(path: &Path) -> Option<Self> {
        Some(Self::with(path, &fs::metadata(path).ok()?))
    }

    #[cfg(unix)]
    fn with(_: &Path, metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self([metadata.dev(), metadata.ino()])
    }

    #[cfg(not(unix))]
    fn with(path: &Path, _: &Metadata) -> Self {
        Self(real_path(path))
    }
}

/// The state of a folder's entry. Writing to it or replacing it gives another, even if its size and time are kept.
#[derive(Clone, PartialEq, Eq)]
pub struct Stamp {
    pub identity: Identity,
    pub kind: fs::FileType,
    size: u64,
    modified: Option<SystemTime>,
    /// A time that programs cannot set.
    pub changed: Option<SystemTime>,
}

impl Stamp {
    /// Of a symbolic link itself, and not of its target.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::symlink_metadata(path).ok()?;
        Some(Self {
            identity: Identity::with(path, &metadata),
            kind: metadata.file_type(),
            size: metadata.len(),
            modified: metadata.modified().ok(),
            changed: time_of_change(&metadata),
        })
    }
}

#[cfg(unix)]
fn time_of_change(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanoseconds) = (metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, nanoseconds))
}

#[cfg(not(unix))]
fn time_of_change(metadata: &Metadata) -> Option<SystemTime> {
    metadata.created().ok()
}

/// Where a path leads, from the root and with no links, or where it would once its missing folders were made.
pub fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(super::or_current(path)).unwrap_or_else(|_| {
        let mut parts = path.components();
        let Some(last) = parts.next_back() else { return PathBuf::new() };
        let mut real = real_path(parts.as_path());
        match last {
            Component::ParentDir => _ = real.pop(),
            _ => real.push(last),
        }
        fs::canonicalize(&real).unwrap_or(real)
    })
}
