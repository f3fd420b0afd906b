//! The editor queries. Each looks at one file as one unit sees it, and remembers nothing of its own.

mod analysis;
mod answers;
mod assembly;
mod comments;
mod completion;
mod cpp;
mod hover;
mod macros;
mod names;
mod namesakes;
mod navigation;
mod outline;
mod references;
mod rename;
mod signature;
mod unfollowed;

use std::ops::Range;
use std::path::{Path, PathBuf};

use analysis::{Analysis, Site};
pub use answers::{
    Completion, Declaration, EditorError, Highlight, Hover, NameKind, Reference, Signature, Span,
};
use references::References;
use rename::Rename;
use rustc_hash::FxHashSet;
use spvc_frontend::index;
use spvc_frontend::preprocess::OpenFile;

use crate::interruption::catch_cancellation;
use crate::queries::database::Db;
use crate::{Session, UnitId};

type Answer<T> = Result<T, EditorError>;

/// # Editor queries
///
/// Each takes a unit, which is usually one of [`Output::Editor`](crate::Output::Editor), and a `path` that is its
/// main file or one that it includes. An `offset` is in bytes of the file's [text](Session::editor_text). They work
/// in source that has errors. Where the unit does not read the file, or nothing is at the offset, the answer is empty.
///
/// ```
/// use spvc_db::{Options, Output, Session};
///
/// let text = "kernel void halve(global float4 *data) { *data = data->";
/// let mut session = Session::new();
/// session.set_buffer("halve.cl", Some(text));
/// let unit = session.add_unit("halve.cl", Options::default(), Output::Editor);
///
/// let hover = session.hover(unit, "halve.cl", text.find("data").unwrap())?.unwrap();
/// assert_eq!(hover.code, "global float4 *data");
/// assert_eq!(session.completions(unit, "halve.cl", text.len())?[0].name, "x");
/// # Ok::<(), spvc_db::EditorError>(())
/// ```
///
/// # Panics
///
/// If a unit is not in this session.
impl Session {
    /// Whether the file is the unit's main file, or one that it includes. This checks no function.
    pub fn reads(&mut self, unit: UnitId, path: impl AsRef<Path>) -> Answer<bool> {
        self.ask(unit, path.as_ref(), |_, _| Ok(true))
    }

    /// The path that answers give for a file: the one that its buffer was set by, if it has one. `None` if the file has
    /// no [text](Session::editor_text).
    pub fn editor_path(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.editor_text(&path)?;
        let db = self.database();
        Some(analysis::shown(db, db.shared().files.get(path.as_ref())?).path(db).clone())
    }

    pub fn hover(&mut self, unit: UnitId, path: impl AsRef<Path>, offset: usize) -> Answer<Option<Hover>> {
        self.ask(unit, path.as_ref(), |analysis, file| Ok(analysis.hover(file, offset)))
    }

    /// Where a name is defined, or else declared. On an `#include`, the start of the file that it finds.
    pub fn definitions(&mut self, unit: UnitId, path: impl AsRef<Path>, offset: usize) -> Answer<Vec<Span>> {
        self.ask(unit, path.as_ref(), |analysis, file| Ok(analysis.definitions(file, offset)))
    }

    /// Each mention of what a name stands for, in order of path and offset. It looks in `unit`, and in those of
    /// `project` that share a mention with it or are [linked](Session::mark_linked) with it. Where one token stands
    /// for several things, as in a macro's body, the mentions of them all are given.
    pub fn references(
        &mut self,
        unit: UnitId,
        path: impl AsRef<Path>,
        offset: usize,
        project: &[UnitId],
    ) -> Answer<Vec<Reference>> {
        let units = with_first(unit, project);
        self.ask(unit, path.as_ref(), |analysis, file| {
            let start = Site::words_at(file, offset).next();
            Ok(start
                .map_or(Vec::new(), |start| self.references_of(start, &units, false).published(analysis.db)))
        })
    }

    /// What to replace with `new_name`, in order to rename a thing wherever [`Session::references`] finds it. The edits
    /// are tried in memory first, and are refused unless each unit that sees them keeps the meaning of every name,
    /// its errors and its code. Files that have changed on disk must be [reloaded](Session::reload_all) beforehand.
    pub fn rename(
        &mut self,
        unit: UnitId,
        path: impl AsRef<Path>,
        offset: usize,
        project: &[UnitId],
        new_name: &str,
    ) -> Answer<Vec<Span>> {
        self.follow_links_again();
        let units = with_first(unit, project);
        let rename = self.ask(unit, path.as_ref(), |analysis, file| {
            let refused = EditorError::Refused;
            let start = Site::words_at(file, offset).next().ok_or(refused("there is no name here".into()))?;
            let new = index::identifier(new_name, analysis.dialect())
                .ok_or_else(|| refused(format!("`{new_name}` cannot be a name")))?;
            Rename::new(analysis.db, self.references_of(start, &units, true), start.symbol(), new)
                .map(Some)
                .map_err(refused)
        })?;
        let Some(rename) = rename else { return Ok(Vec::new()) };
        let references = rename.prove(self, &units)?.published(self.database());
        Ok(references.into_iter().map(|reference| reference.span).collect())
    }

    /// What a file declares, in order.
    pub fn declarations(&mut self, unit: UnitId, path: impl AsRef<Path>) -> Answer<Vec<Declaration>> {
        self.ask(unit, path.as_ref(), |analysis, file| Ok(analysis.outline(file, "")))
    }

    /// The declarations in all the units' files whose names have the characters of `pattern`, in order and in either
    /// case. Each file is seen as the first unit that reads it sees it.
    pub fn find_declarations(&mut self, project: &[UnitId], pattern: &str) -> Answer<Vec<Declaration>> {
        self.database().shared().canceller.take();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        catch_cancellation(|| {
            for analysis in self.analyses(project) {
                let is_new = |file: &&OpenFile| analysis.path(file).is_some_and(|path| seen.insert(path));
                found
                    .extend(analysis.files().filter(is_new).flat_map(|file| analysis.outline(file, pattern)));
            }
        })?;
        Ok(found)
    }

    /// The names of a file, in order, outside its [inactive regions](Session::inactive_regions).
    pub fn highlights(&mut self, unit: UnitId, path: impl AsRef<Path>) -> Answer<Vec<Highlight>> {
        self.ask(unit, path.as_ref(), |analysis, file| Ok(analysis.highlights(file)))
    }

    /// What conditional directives skip, in order.
    pub fn inactive_regions(&mut self, unit: UnitId, path: impl AsRef<Path>) -> Answer<Vec<Range<usize>>> {
        self.ask(unit, path.as_ref(), |analysis, file| Ok(analysis.inactive_regions(file)))
    }

    /// What fits at the offset and has the characters that are typed before it, the likeliest first.
    pub fn completions(
        &mut self,
        unit: UnitId,
        path: impl AsRef<Path>,
        offset: usize,
    ) -> Answer<Vec<Completion>> {
        self.ask(unit, path.as_ref(), |analysis, file| Ok(analysis.completions(file, offset)))
    }

    /// Those of the innermost call whose arguments hold the offset.
    pub fn signatures(
        &mut self,
        unit: UnitId,
        path: impl AsRef<Path>,
        offset: usize,
    ) -> Answer<Vec<Signature>> {
        self.ask(unit, path.as_ref(), |analysis, file| Ok(analysis.signatures(file, offset)))
    }

    /// SPIR-V assembly for the function whose definition holds the offset, with all that it calls as imports. It is
    /// refused if the function has errors.
    pub fn assembly(
        &mut self,
        unit: UnitId,
        path: impl AsRef<Path>,
        offset: usize,
    ) -> Answer<Option<String>> {
        self.ask(unit, path.as_ref(), |analysis, file| {
            analysis.assembly(file, offset).map_err(EditorError::Refused)
        })
    }

    fn references_of(&self, start: Site, units: &[UnitId], is_for_rename: bool) -> References {
        References::find(
            self.database(),
            &Vec::from_iter(units.iter().map(|&unit| self.input_of(unit))),
            start,
            is_for_rename,
        )
    }

    fn analysis(&self, unit: UnitId) -> Analysis<'_> {
        Analysis::new(self.database(), self.input_of(unit))
    }

    fn analyses(&self, units: &[UnitId]) -> impl Iterator<Item = Analysis<'_>> {
        units.iter().map(|&unit| self.analysis(unit))
    }

    fn ask<'db, T: Default>(
        &'db self,
        unit: UnitId,
        path: &Path,
        query: impl FnOnce(&Analysis<'db>, &'db OpenFile) -> Answer<T>,
    ) -> Answer<T> {
        self.database().shared().canceller.take();
        catch_cancellation(|| {
            let analysis = self.analysis(unit);
            analysis.file(path).map_or(Ok(T::default()), |file| query(&analysis, file))
        })?
    }
}

/// A unit and then the others of a project, each once.
fn with_first(unit: UnitId, project: &[UnitId]) -> Vec<UnitId> {
    let mut seen = FxHashSet::default();
    std::iter::once(unit).chain(project.iter().copied()).filter(|&unit| seen.insert(unit)).collect()
}

/// Whether a name has the characters of a pattern, in order and in either case.
fn matches(pattern: &str, name: &str) -> bool {
    let mut rest = name.chars();
    pattern.chars().all(|wanted| rest.any(|character| character.eq_ignore_ascii_case(&wanted)))
}
