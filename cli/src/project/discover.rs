//! Finds the sources in a folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder};

use super::config::Config;
use super::{Layout, in_and_above};
use crate::files;
use crate::report::Message;

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "cl" || extension == "clcpp")
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The sources outside hidden, git-ignored, excluded and output folders. What else is learnt goes in `layout`.
pub fn sources(root: &Path, config: &Config, layout: &mut Layout) -> Vec<PathBuf> {
    let (out_dir, exclude) = (files::absolute(&layout.out_dir), config.exclude.clone());
    let (note_excluded, excluded) = mpsc::channel();
    let is_wanted = move |entry: &DirEntry| {
        let (path, is_folder) = (entry.path(), entry.file_type().is_some_and(|kind| kind.is_dir()));
        let is_candidate = if is_folder { files::absolute(path) != out_dir } else { is_source(path) };
        let is_excluded = is_candidate && exclude.matches(path, is_folder);
        if is_excluded {
            note_excluded.send(files::tidy(path)).expect("the receiver outlives the walk");
        }
        is_candidate && !is_excluded
    };

    // Outside a repository, a `.gitignore` above the root is about something else.
    let in_repository = files::absolute(root).ancestors().any(|folder| folder.join(".git").exists());
    if in_repository {
        layout.consulted.extend(in_and_above(root, ".gitignore"));
    }
    let walk = WalkBuilder::new(files::or_current(root))
        .ignore(false)
        .require_git(in_repository)
        .parents(in_repository)
        .follow_links(true)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(is_wanted)
        .build();

    let mut sources = Vec::new();
    for entry in walk {
        match entry {
            Ok(entry) => match entry.file_type() {
                Some(kind) if kind.is_dir() => layout.folders.push(files::tidy(entry.path())),
                Some(kind) if kind.is_file() => sources.push(files::tidy(entry.path())),
                _ => {}
            },
            Err(error) => note_failure(&error, layout),
        }
    }
    layout.excluded.extend(excluded.try_iter());
    sources
}

/// A link that leads round in a circle hides no source, and one that leads nowhere may yet lead to one.
fn note_failure(error: &ignore::Error, layout: &mut Layout) {
    match error {
        ignore::Error::WithDepth { err, .. } => note_failure(err, layout),
        ignore::Error::WithPath { path, err } if !is_hidden(path) => {
            match err.io_error().map(|error| error.kind()) {
                Some(ErrorKind::NotFound) => layout.consulted.push(files::tidy(path)),
                Some(kind) => layout.problems.push(Message::cannot("read", path, kind).into_warning()),
                None => {}
            }
        }
        _ => {}
    }
}
