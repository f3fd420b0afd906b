//! Finds the sources in a folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::config::Config;
use super::{Layout, in_and_above};
use crate::files::{self, is_hidden};
use crate::report::Message;

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "cl" || extension == "clcpp")
}

/// The sources outside hidden, git-ignored, excluded and output folders. What else is learnt goes in `layout`.
pub fn sources(root: &Path, config: &Config, layout: &mut Layout) -> Vec<PathBuf> {
    let (out_dir, mut excluded) = (files::absolute(&layout.out_dir), Vec::new());
    let is_wanted = |entry: &DirEntry| {
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let is_candidate = if is_folder { files::absolute(path) != out_dir } else { is_source(path) };
        let is_excluded = is_candidate && config.exclude.matches(path, is_folder);
        if is_excluded {
            excluded.push(files::tidy(path));
        }
        is_candidate && !is_excluded
    };
    if files::is_in_repository(root) {
        layout.consulted.extend(in_and_above(root, ".gitignore"));
    }

    let mut sources = Vec::new();
    for entry in files::walk(root, true, is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => layout.folders.push(files::tidy(entry.path())),
            Ok(entry) if entry.file_type().is_file() => sources.push(files::tidy(entry.path())),
            Ok(_) => {}
            Err(error) => note_failure(&error, layout),
        }
    }
    layout.excluded.append(&mut excluded);
    sources
}

/// A link that leads round in a circle hides no source, and one that leads nowhere may yet lead to one.
fn note_failure(error: &walkdir::Error, layout: &mut Layout) {
    let Some(path) = error.path().filter(|path| !is_hidden(path)) else { return };
    match error.io_error().map(|error| error.kind()) {
        Some(ErrorKind::NotFound) => layout.consulted.push(files::tidy(path)),
        Some(kind) => layout.problems.push(Message::cannot("read", path, kind).into_warning()),
        None => {}
    }
}
