//! `--explain`: why each unit was compiled, which functions were redone, and why other files were not.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use spvc_db::Profile;

use super::{Builder, Pending};
use crate::files::{self, is_hidden};
use crate::project::is_source;

/// Why a unit is out of date.
pub enum Cause {
    New,
    Settings,
    File(Arc<Path>),
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::New => write!(formatter, "it is new to this run"),
            Cause::Settings => write!(formatter, "its settings changed"),
            Cause::File(path) => write!(formatter, "{} changed", path.display()),
        }
    }
}

fn with_repeats_counted(sorted_names: &[String]) -> String {
    let describe = |repeats: &[String]| match repeats {
        [name] => name.clone(),
        _ => format!("{} ({} times)", repeats[0], repeats.len()),
    };
    sorted_names.chunk_by(PartialEq::eq).map(describe).collect::<Vec<_>>().join(", ")
}

impl Builder<'_> {
    pub(super) fn explain(&self, mut pending: Pending, profile: &Profile) -> Vec<String> {
        pending.compiled.sort_by_key(|(id, _)| &self.units[id].name);
        pending.compiled.dedup_by_key(|(id, _)| *id);
        let mut lines = Vec::new();
        for (id, cause) in &pending.compiled {
            let unit = &self.units[id];
            let label = unit.plan.label();
            lines.push(match &unit.includer {
                Some(includer) if unit.is_fragment() => {
                    format!("skipped {label}: {} includes it, and it defines no kernel", includer.display())
                }
                _ if self.session.is_from_cache(*id) => format!("loaded {label}: the disk cache has it"),
                _ if unit.modules().is_some_and(<[_]>::is_empty) => {
                    format!("checked {label}: {cause}; it defines no kernel, so it has no module")
                }
                _ => format!("compiled {label}: {cause}"),
            });
        }
        for (done, functions) in [("checked", &profile.checked), ("lowered and emitted", &profile.emitted)] {
            if !functions.is_empty() {
                lines.push(format!("functions {done}: {}", with_repeats_counted(functions)));
            }
        }
        if pending.is_replanned {
            for (path, why) in self.left_out() {
                lines.push(format!("skipped {}: {why}", path.display()));
            }
        }
        lines
    }

    /// The sources and folders that the search for units passed by.
    fn left_out(&self) -> Vec<(PathBuf, &'static str)> {
        let layout = &self.layout;
        let sources = self.units.values().map(|unit| &unit.plan.source);
        let taken: FxHashSet<&PathBuf> = layout.folders.iter().chain(sources).collect();
        let excluded: FxHashSet<&PathBuf> = layout.excluded.iter().collect();
        let out_dir = files::absolute(&layout.out_dir);
        let reason = |path: &PathBuf| match () {
            () if excluded.contains(path) => "spvc.toml excludes it",
            () if files::absolute(path) == out_dir => "it is the output folder",
            () if is_hidden(path) => "it is hidden",
            () if path.is_dir() && path.is_symlink() => "git ignores it, or it links to a folder above it",
            () => "git ignores it",
        };
        let entries = layout.folders.iter().flat_map(|folder| fs::read_dir(files::or_current(folder)));
        let mut paths: Vec<_> = entries.flatten().flatten().map(|entry| files::tidy(&entry.path())).collect();
        paths.retain(|path| !taken.contains(path) && (path.is_dir() || is_source(path) && path.is_file()));
        paths.sort();
        paths.iter().map(|path| (path.clone(), reason(path))).collect()
    }
}
