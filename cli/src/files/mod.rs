//! The command's dealings with files: spelling paths here, and reading, finding and writing in the submodules.

mod identity;
mod read;
mod walk;
mod write;

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::{fs, path};

use path_clean::PathClean;

pub use identity::{Identity, Stamp, real_path};
pub use read::{holds, read_named, read_named_text, read_regular, read_text, read_to_end};
pub use walk::{is_hidden, is_in_repository, walk};
pub use write::Writer;

/// The most symbolic links that one path may pass through, as on Linux.
pub const MOST_LINKS: usize = 40;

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

/// The name of the file, in a missing one's folder, that is the fewest slips away from its name.
pub fn spelt_alike(missing: &Path, except: Option<&Path>) -> Option<String> {
    let (folder, name) = (missing.parent()?, missing.file_name()?.to_str()?);
    // An extension is shared by many files, and so is no sign of likeness.
    let most_slips = (missing.file_stem()?.len() / 3).min(2);
    let others = fs::read_dir(or_current(folder))
        .ok()?
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let near = others.filter_map(|other| {
        let (slips, path) = (strsim::osa_distance(name, &other), tidy(&folder.join(&other)));
        let is_near = (1..=most_slips).contains(&slips) && Some(&*path) != except && path.is_file();
        is_near.then_some((slips, other))
    });
    near.min().map(|(_, other)| other)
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
