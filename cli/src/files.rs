//! Writing files whole, and spelling paths.

use std::path::{Component, Path, PathBuf};
use std::{fs, io, process};

/// The most symbolic links that one path may pass through, as on Linux.
pub const MOST_LINKS: usize = 40;

/// Whether a regular file has exactly these bytes.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|contents| contents == bytes)
}

/// Writes a file so that a reader sees the old contents or the new, and never a part.
/// A symbolic link stays a link, and a device or a pipe is written to as it is.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|file| !file.is_file()) {
        return fs::write(path, bytes);
    }
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(link) = fs::read_link(&target) else { break };
        target.set_file_name(link);
    }
    let draft = target.with_file_name(format!(".spvc-{}.tmp", process::id()));
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, &target)).inspect_err(|_| {
        // There may be no draft, and the first error is the one to report.
        let _ = fs::remove_file(&draft);
    })
}

/// The same path without its `.` parts, so that the current folder is the empty path.
pub fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
