//! A session's methods for editors. `editor/` works the answers out.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use spvc_frontend::index;
use spvc_frontend::preprocess::OpenFile;

use super::Session;
use crate::EditorError::{self, Refused};
use crate::editor::{self, Analysis, References, Rename, Site};
use crate::input::{Unit, UnitSettings};
use crate::interruption::{Fault, Interruption};
use crate::queries::Db;
use crate::{Completion, Declaration, Highlight, Hover, Reference, Signature, Span, UnitId};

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
/// A unit that is [linked from others](Session::add_linked_unit), or is not in this session, is
/// [refused](EditorError::Refused).
impl Session {
    /// Whether the file is the unit's main file, or one that it includes. This checks no function.
    pub fn reads(&mut self, unit: UnitId, path: impl AsRef<Path>) -> Answer<bool> {
        self.ask(unit, path.as_ref(), |_, _| Ok(true))
    }

    /// The path that answers give for a file: the one that its buffer was set by, if it has one. `None` if the file has
    /// no [text](Session::editor_text).
    pub fn editor_path(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.editor_text(&path)?;
        let find = |Self { db, .. }: &Self| {
            Some(editor::shown(db, db.shared().files.get(path.as_ref())?).path(db).clone())
        };
        Self::guarded(self, find).ok()?
    }

    pub fn hover(&mut self, unit: UnitId, path: impl AsRef<Path>, offset: usize) -> Answer<Option<Hover>> {
        self.ask(unit, path.as_ref(), |analysis, file| {
            Ok(analysis.confined_near(file, within(file, offset)).hover(file, within(file, offset)))
        })
    }

    /// Where a name is defined, or else declared. On an `#include`, the start of the file that it finds.
    pub fn definitions(&mut self, unit: UnitId, path: impl AsRef<Path>, offset: usize) -> Answer<Vec<Span>> {
        self.ask(unit, path.as_ref(), |analysis, file| {
            Ok(analysis.confined_near(file, within(file, offset)).definitions(file, within(file, offset)))
        })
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
        let units = self.inputs_of([unit].iter().chain(project))?;
        self.ask(unit, path.as_ref(), |analysis, file| {
            let Some(start) = Site::words_at(file, within(file, offset)).next() else {
                return Ok(Vec::new());
            };
            Ok(References::find(analysis.db, &units, start, false).published(analysis.db))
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
        self.change(Self::follow_links_again);
        let units = self.inputs_of([unit].iter().chain(project))?;
        let rename = self.ask(unit, path.as_ref(), |analysis, file| {
            let start = Site::words_at(file, within(file, offset)).next();
            let start = start.ok_or(Refused("there is no name here".into()))?;
            let new = index::identifier(new_name, analysis.dialect());
            let new = new.ok_or_else(|| Refused(format!("`{new_name}` cannot be a name")))?;
            let references = References::find(analysis.db, &units, start, true);
            Rename::new(analysis.db, references, start.symbol(), new).map(Some).map_err(Refused)
        })?;
        let Some(rename) = rename else { return Ok(Vec::new()) };

        let trials = [(); 2].map(|()| self.new_input(UnitSettings::blank()));
        let references = Self::guarded(&mut *self, |Self { db, .. }| {
            rename.prove(db, &units, trials).map(|references| references.published(db))
        });
        self.change(|session| trials.into_iter().for_each(|trial| session.retire(trial)));
        Ok(references?.map_err(Refused)?.into_iter().map(|reference| reference.span).collect())
    }

    /// What a file declares, in order.
    pub fn declarations(&mut self, unit: UnitId, path: impl AsRef<Path>) -> Answer<Vec<Declaration>> {
        self.ask(unit, path.as_ref(), |analysis, file| Ok(analysis.confined_to(file).outline(file)))
    }

    /// The declarations in all the units' files whose names have the characters of `pattern`, in order and in either
    /// case. Each file is seen as the first unit that reads it sees it.
    pub fn find_declarations(&mut self, project: &[UnitId], pattern: &str) -> Answer<Vec<Declaration>> {
        let units = self.inputs_of(project)?;
        self.db.shared().canceller.take();
        Ok(Self::guarded(&*self, |session| editor::find_declarations(&session.db, &units, pattern))?)
    }

    /// The names of a file, in order, outside its [inactive regions](Session::inactive_regions).
    pub fn highlights(&mut self, unit: UnitId, path: impl AsRef<Path>) -> Answer<Vec<Highlight>> {
        self.ask(unit, path.as_ref(), |analysis, file| Ok(analysis.confined_to(file).highlights(file)))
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
        self.ask(unit, path.as_ref(), |analysis, file| {
            Ok(analysis.confined_near(file, within(file, offset)).completions(file, within(file, offset)))
        })
    }

    /// Those of the innermost call whose arguments hold the offset.
    pub fn signatures(
        &mut self,
        unit: UnitId,
        path: impl AsRef<Path>,
        offset: usize,
    ) -> Answer<Vec<Signature>> {
        self.ask(unit, path.as_ref(), |analysis, file| {
            Ok(analysis.confined_near(file, within(file, offset)).signatures(file, within(file, offset)))
        })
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
            analysis.assembly(file, within(file, offset)).map_err(Refused)
        })
    }

    /// Each once, in order.
    fn inputs_of<'a>(&self, units: impl IntoIterator<Item = &'a UnitId>) -> Answer<Vec<Unit>> {
        let mut seen = FxHashSet::default();
        let input = |unit| self.input_of(unit).map_err(|message| Refused(message.text.into()));
        units.into_iter().copied().filter(|&unit| seen.insert(unit)).map(input).collect()
    }

    /// Runs a query on a file, if the unit reads that.
    fn ask<'db, T: Default>(
        &'db self,
        unit: UnitId,
        path: &Path,
        query: impl FnOnce(&Analysis<'db>, &'db OpenFile) -> Answer<T>,
    ) -> Answer<T> {
        let unit = self.inputs_of([&unit])?[0];
        self.db.shared().canceller.take();
        Self::guarded(self, |session| {
            let analysis = Analysis::new(&session.db, unit);
            analysis.file(path).map_or(Ok(T::default()), |file| query(&analysis, file))
        })?
    }
}

impl From<Interruption> for EditorError {
    fn from(interruption: Interruption) -> Self {
        match interruption {
            Interruption::Cancelled => Self::Cancelled,
            Interruption::Panic(payload) => Self::Fault(Fault::new("answering the editor", payload).text()),
        }
    }
}

/// Every offset past a file's end means the same, and this one is safe to count on from.
fn within(file: &OpenFile, offset: usize) -> usize {
    offset.min(file.source.original().len() + 1)
}
