//! Reading and writing whole files, and spelling paths.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::{fs, io, path, process};

use path_clean::PathClean;

/// The most symbolic links that one path may pass through, as on Linux.
pub const MOST_LINKS: usize = 40;

/// A device or a pipe may never end.
const MOST_BYTES: u64 = 256 << 20;

pub fn read_to_end(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MOST_BYTES >> 20)));
    }
    Ok(bytes)
}

/// A file that the user named, which may be a pipe. Its lines end with `\n`.
pub fn read_named_text(path: &Path) -> io::Result<String> {
    let bytes = read_to_end(File::open(path)?)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The same for a file that was only found. Merely opening a pipe could block for ever.
pub fn read_text(path: &Path) -> io::Result<String> {
    if fs::metadata(path)?.is_file() {
        read_named_text(path)
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

/// The file that a path would name if letter case did not matter, as on Windows.
pub fn in_other_case(path: &Path) -> Option<PathBuf> {
    let lowercase = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let found = path.iter().try_fold(PathBuf::new(), |folder, name| {
        Some(folder.join(name)).filter(|exact| exact.exists()).or_else(|| {
            let names = fs::read_dir(or_current(&folder)).ok()?.flatten().map(|entry| entry.file_name());
            Some(folder.join(names.filter(|other| lowercase(other) == lowercase(name)).min()?))
        })
    });
    found.filter(|found| found != path && found.is_file())
}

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
    fs::write(&draft, bytes).and_then(|()| put_in_place(&draft, &target)).inspect_err(|_| {
        // There may be no draft, and the first error is the one to report.
        let _ = fs::remove_file(&draft);
    })
}

fn put_in_place(draft: &Path, target: &Path) -> io::Result<()> {
    // ext4 starts writing a file to disk when it is renamed over another, which takes longer than a rebuild.
    // An exchange is as atomic, and a module that a power cut damages is mended by the next build.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, draft, CWD, target, RenameFlags::EXCHANGE).is_ok() {
            return fs::remove_file(draft);
        }
    }
    fs::rename(draft, target)
}

/// The same path without its `.` parts, so that the current folder is the empty path.
pub fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

/// A folder as the system takes it, which has no empty path.
pub fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The path from the root, judged by its spelling alone.
pub fn absolute(path: &Path) -> PathBuf {
    path::absolute(or_current(path)).unwrap_or_else(|_| path.to_owned()).clean()
}

/// The way from a folder to a path, judged by their spelling alone.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let path = absolute(path);
    pathdiff::diff_paths(&path, absolute(folder)).unwrap_or(path)
}

/// A relative path as text that is the same on every system.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}
