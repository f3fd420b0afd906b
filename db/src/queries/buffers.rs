//! Text that is not on the disk: an editor's buffers, and the drafts of a change that is being tried.
//!
//! Links give one file many paths, each an input of its own. Unsaved text shows by all of them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spvc_frontend::preprocess::OpenError;
use spvc_frontend::syntax::SourceFile;

use super::Unit;
use crate::Output;
use crate::input::files::{self, File};
use crate::queries::database::Db;

pub(crate) type Buffer = Result<Arc<SourceFile>, OpenError>;

/// New texts, by the [`target`] of each file.
pub(crate) type Drafts = FxHashMap<File, Buffer>;

/// The input for the path that has no links, which stands for all the paths to a file.
#[salsa::tracked(returns(copy))]
pub(crate) fn target(db: &dyn Db, file: File) -> File {
    // A link that is repointed shows as a change of text.
    file.text(db);
    follow_links(db, file)
}

/// The same as [`target`], but as the disk has it now.
pub(crate) fn follow_links(db: &dyn Db, file: File) -> File {
    file.path(db).canonicalize().map_or(file, |path| db.shared().files.get_or_add(db, &path, files::read))
}

/// The input by which an editor has the file open, if it does.
pub(crate) fn opened(db: &dyn Db, file: File) -> Option<File> {
    if file.buffer(db).is_some() {
        return Some(file);
    }
    let real = target(db, file);
    let mut paths = std::iter::once(real).chain(real.aliases(db).iter().copied());
    paths.find(|&path| path.buffer(db).is_some() && target(db, path) == real)
}

/// What a unit sees in place of the disk's text.
pub(super) fn unsaved(db: &dyn Db, unit: Unit, file: File) -> Option<&Buffer> {
    let buffer = || opened(db, file)?.buffer(db).as_ref();
    match unit.drafts(db) {
        Some(drafts) => drafts.get(&target(db, file)).or_else(buffer),
        None if unit.output(db) == Output::Editor => buffer(),
        None => None,
    }
}
