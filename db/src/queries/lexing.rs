//! From text to tokens, and which text a unit sees: the file's, an editor's buffer, or the draft of a change that is
//! being tried.
//!
//! Links give one file many paths, each an input of its own. Unsaved text shows by all of them.

use std::sync::Arc;

use spvc_frontend::lex::SourceFile;

use crate::Output;
use crate::input::{Buffer, File, Unit};
use crate::queries::Db;

/// A file as directives and runs of text. A run is lexed when first read, once for all who include the file.
#[salsa::tracked(no_eq)]
pub(crate) fn tokens(db: &dyn Db, file: File) -> Buffer {
    file.text(db).clone().map(|text| Arc::new(SourceFile::new(text)))
}

/// A file as one unit sees it. Only an editor's units see unsaved text, so that none reaches a module.
pub(crate) fn source(db: &dyn Db, unit: Unit, file: File) -> &Buffer {
    let buffer = || opened(db, file)?.buffer(db).as_ref();
    let settings = unit.settings(db);
    let unsaved = match &settings.drafts {
        Some(drafts) => drafts.get(&target(db, file)).or_else(buffer),
        None if settings.output == Output::Editor => buffer(),
        None => None,
    };
    unsaved.unwrap_or_else(|| tokens(db, file))
}

/// The input for the path that has no links, which stands for all the paths to a file.
#[salsa::tracked(returns(copy))]
pub(crate) fn target(db: &dyn Db, file: File) -> File {
    // A link that is repointed shows as a change of text.
    file.text(db);
    let real = follow_links(db, file);
    // An input that is forgotten loses its path.
    real.path(db);
    real
}

/// The same as [`target`], but as the disk has it now.
pub(crate) fn follow_links(db: &dyn Db, file: File) -> File {
    db.shared().files.system.canonicalize(file.path(db)).map_or(file, |path| db.file(&path))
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
