//! The `#include`s that a unit did not follow, because `#if` skips them or their file is missing. Built with other
//! options, the unit may read more than the editor sees, and a rename must not break that.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_frontend::lex::{Directive, SourceFile, Spot};

use super::analysis::{Analysis, Site};
use crate::input::File;
use crate::queries::{segments, source, target};

/// The names that each file's `#include`s spell out. Many units share a file, so they are kept.
#[derive(Default)]
pub(super) struct Includes(FxHashMap<File, Rc<[PathBuf]>>);

impl Includes {
    /// The files that a unit does not read, but would if every group were compiled.
    pub fn unread(&mut self, analysis: &Analysis) -> Vec<File> {
        let (db, unit) = (analysis.db, analysis.unit);
        let mut pending: Vec<File> = analysis.files().filter_map(|file| analysis.input(file)).collect();
        let mut seen: FxHashSet<File> = pending.iter().map(|&file| target(db, file)).collect();
        let mut unread = Vec::new();
        while let Some(includer) = pending.pop() {
            let Ok(text) = source(db, unit, includer) else { continue };
            for name in self.0.entry(includer).or_insert_with(|| header_names(text)).clone().iter() {
                let searched = unit.options(db).include_paths.iter().map(|path| path.folder.as_path());
                let folders = includer.path(db).parent().into_iter().chain(searched);
                let open = |folder: &Path| db.file(&folder.join(name));
                let found = folders.map(open).find(|&file| source(db, unit, file).is_ok());
                if let Some(file) = found.filter(|&file| seen.insert(target(db, file))) {
                    unread.push(file);
                    pending.push(file);
                }
            }
        }
        unread
    }
}

impl Analysis<'_> {
    /// Whether an `#include` that was carried out found no file.
    pub fn misses_an_include(&self) -> bool {
        let has_problems = segments(self.db, self.unit).problems().next().is_some();
        let is_missing = |site: Site| {
            self.trace().is_read(site.file, site.spot.chunk) && self.trace().included(site).is_none()
        };
        has_problems
            && self.files().any(|file| includes(&file.source).any(|spot| is_missing(Site { file, spot })))
    }
}

fn includes(source: &SourceFile) -> impl Iterator<Item = Spot> {
    let is_include = |spot: &Spot| {
        spot.token == 0
            && matches!(source.directive(spot.chunk), Some(Directive::Include | Directive::IncludeNext))
    };
    source.spots_near("include").filter(is_include)
}

fn header_names(source: &SourceFile) -> Rc<[PathBuf]> {
    let name = |spot: Spot| {
        let line = &source.original()[source.chunk_bytes(spot.chunk)];
        Some(line.split(['"', '<', '>']).nth(1)?.replace('\\', "/").into())
    };
    includes(source).filter_map(name).collect()
}
