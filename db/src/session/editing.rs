//! What a session keeps for an editor: its buffers, which units are linked, and units that try a change out.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use salsa::Setter;
use spvc_frontend::syntax::SourceFile;

use super::{Output, Session, UnitId};
use crate::Compilation;
use crate::driver::compile;
use crate::input::files;
use crate::queries::database::Db;
use crate::queries::{Drafts, follow_links, opened, target};

impl Session {
    /// Gives the unsaved text of a file to the units of [`Output::Editor`], or with `None` takes it away. They see
    /// it by any path that leads to the file.
    pub fn set_buffer(&mut self, path: impl AsRef<Path>, text: Option<&str>) {
        let file = self.db.shared().files.get_or_add(&self.db, path.as_ref(), files::read);
        let buffer =
            text.map(|text| files::decode(text.as_bytes()).map(|text| Arc::new(SourceFile::new(text))));
        _ = file.set_buffer(&mut self.db).to(buffer);
        let real = target(&self.db, file);
        if real != file && !real.aliases(&self.db).contains(&file) {
            let aliases = [real.aliases(&self.db), &[file][..]].concat();
            real.set_aliases(&mut self.db).to(aliases);
        }
        self.outdate_readers(|db, output, input| output == Output::Editor && target(db, input) == real);
    }

    /// A file as the units of [`Output::Editor`] see it, if it has a buffer or a unit has read it.
    pub fn editor_text(&self, path: impl AsRef<Path>) -> Option<Arc<str>> {
        let file = self.db.shared().files.get(path.as_ref())?;
        match opened(&self.db, file).and_then(|open| open.buffer(&self.db).as_ref()) {
            Some(buffer) => buffer.as_ref().ok().map(|source| source.original().clone()),
            None => file.text(&self.db).clone().ok(),
        }
    }

    /// Says that some units of [`Output::Editor`] are the inputs of one linked module. It is then no error for one of
    /// them to use what it does not define, and a [rename](Session::rename) must hold for the module too.
    ///
    /// # Panics
    ///
    /// If a unit is linked from others, or is not in this session.
    pub fn mark_linked(&mut self, units: &[UnitId]) {
        let module = self.fresh_id();
        for unit in units {
            let member = self.units.get_mut(unit).expect("the unit is in this session");
            member.unit.set_linked_into(&mut self.db).to(Some(module));
            member.memory.get_mut().current = None;
        }
    }

    /// Notices the links that have been repointed to a file with the same text, which reloading does not.
    pub(crate) fn follow_links_again(&mut self) {
        for file in self.db.shared().files.all() {
            if target(&self.db, file) != follow_links(&self.db, file) {
                let text = file.text(&self.db).clone();
                _ = file.set_text(&mut self.db).to(text);
                self.outdate_readers(|_, _, input| input == file);
            }
        }
    }

    /// Makes `trial` a copy of another unit, but with drafts over the buffers, and compiles it to an object.
    pub(crate) fn try_out(&mut self, trial: UnitId, like: UnitId, drafts: &Arc<Drafts>) -> Arc<Compilation> {
        let (unit, like) = (self.input_of(trial), self.input_of(like));
        self.reset(unit, like.path(&self.db).clone(), like.options(&self.db).clone(), Output::Object);
        _ = unit.set_drafts(&mut self.db).to(Some(drafts.clone()));
        compile::unit(&self.db, &self.workers, unit, &FxHashSet::default()).compilation
    }
}
