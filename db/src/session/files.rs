//! How a session is told of text: files that changed, files from memory, and an editor's buffers. Each change sets an
//! input, and outdates the compilations of the units that looked for that file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use salsa::Setter;
use spvc_frontend::lex::SourceFile;
use spvc_frontend::preprocess::OpenError;

use super::Session;
use super::compiling::Source;
use crate::input::{Buffer, File, Text, decode};
use crate::queries::{Database, Db, follow_links, opened, target, tokens};
use crate::{Compilation, Output};

impl Session {
    /// Gives a file's contents from memory, in place of whatever the disk has, until it is reloaded.
    pub fn set_file(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        let contents = contents.into();
        self.edit(|session| {
            let (path, text) = (session.db.shared().files.resolve(path.as_ref()), decode(&contents));
            session.given.texts.insert(path.clone(), text.clone());
            session.put_text(&path, text);
        });
    }

    /// Reads a file again, if any unit has read it or looked for it. Returns whether it changed.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> bool {
        self.edit(|session| {
            session.db.shared().files.get(path.as_ref()).is_some_and(|file| session.read_again(file))
        })
    }

    /// Reloads every file.
    pub fn reload_all(&mut self) {
        self.edit(|session| {
            session.db.shared().files.all().into_iter().for_each(|file| _ = session.read_again(file))
        });
    }

    /// Reloads every file but those that [`Session::set_file`] gave.
    pub fn reload_all_but_given(&mut self) {
        self.change(|session| {
            for file in session.db.shared().files.all() {
                if !session.given.texts.contains_key(file.path(&session.db)) {
                    session.read_again(file);
                }
            }
        });
    }

    /// Frees a file's text, its buffer and its tokens. To a unit that looks for it again, it is a new file.
    pub fn forget_file(&mut self, path: impl AsRef<Path>) {
        self.change(|session| {
            let file = session.db.shared().files.get(path.as_ref())?;
            session.given.texts.remove(file.path(&session.db));
            if session.given.buffers.remove(file.path(&session.db)).is_some() {
                session.put_buffer(file, None);
            }
            for reader in session.state.readers.get_mut().of(file) {
                session.state.builds[&reader].history.lock().current = None;
            }
            session.db.shared().files.remove(file);
            file.set_path(&mut session.db).to(PathBuf::new());
            _ = file.set_text(&mut session.db).to(Err(OpenError::Missing));
            // A memo is freed only when it is replaced.
            tokens(&session.db, file);
            for alias in file.set_aliases(&mut session.db).to(Vec::new()) {
                session.add_alias(alias);
            }
            session.state.spare_files.push(file);
            Some(())
        });
    }

    /// Gives the unsaved text of a file to the units of [`Output::Editor`], or with `None` takes it away. They see
    /// it by any path that leads to the file.
    pub fn set_buffer(&mut self, path: impl AsRef<Path>, text: Option<&str>) {
        self.edit(|session| {
            let file = session.db.file(path.as_ref());
            let (path, text) = (file.path(&session.db), text.map(|text| decode(text.as_bytes())));
            match &text {
                Some(text) => session.given.buffers.insert(path.clone(), text.clone()),
                None => session.given.buffers.remove(path),
            };
            session.put_buffer(file, text);
        });
    }

    /// A file as the units of [`Output::Editor`] see it, if it has a buffer or a unit has read it.
    pub fn editor_text(&self, path: impl AsRef<Path>) -> Option<Arc<str>> {
        let find = |Self { db, .. }: &Self| {
            let file = db.shared().files.get(path.as_ref())?;
            match opened(db, file).and_then(|open| open.buffer(db).as_ref()) {
                Some(buffer) => buffer.as_ref().ok().map(|source| source.original().clone()),
                None => file.text(db).clone().ok(),
            }
        };
        Self::guarded(self, find).ok()?
    }

    /// Notices the links that have been repointed to a file with the same text, which reloading does not.
    pub(super) fn follow_links_again(&mut self) {
        for file in self.db.shared().files.all() {
            if target(&self.db, file) != follow_links(&self.db, file) {
                self.set_text(file, file.text(&self.db).clone());
            }
        }
    }

    /// Gives a new database the texts of some files of an old one, and those from the user. A fault that comes again
    /// stops no other file from being restored.
    pub(super) fn restore_files(&mut self, old: &Database, files: FxHashSet<File>) {
        let read = files.into_iter().map(|file| (file.path(old).clone(), file.text(old).clone()));
        for (path, text) in read.chain(self.given.texts.clone()) {
            _ = Self::guarded(&mut *self, |session| session.put_text(&path, text));
        }
        for (path, text) in self.given.buffers.clone() {
            _ = Self::guarded(&mut *self, |session| session.put_buffer(session.db.file(&path), Some(text)));
        }
    }

    fn read_again(&mut self, file: File) -> bool {
        let path = file.path(&self.db);
        self.given.texts.remove(path);
        let text = self.db.shared().files.read(path);
        let has_changed = *file.text(&self.db) != text;
        if has_changed {
            self.set_text(file, text);
        }
        has_changed
    }

    /// Sets the text at a resolved path, without reading what is there.
    fn put_text(&mut self, path: &Path, text: Text) {
        if self.db.shared().files.get(path).is_none()
            && let Some(spare) = self.state.spare_files.pop()
        {
            spare.set_path(&mut self.db).to(path.into());
            self.db.shared().files.get_or_add(path, |_| spare);
        }
        let files = &self.db.shared().files;
        let file = files.get_or_add(path, |path| files.new_input(&self.db, path, text.clone()));
        if *file.text(&self.db) != text {
            self.set_text(file, text);
        }
    }

    fn set_text(&mut self, file: File, text: Text) {
        let builds = self.state.readers.get_mut().of(file).map(|reader| &self.state.builds[&reader]);
        let histories = builds.map(|build| build.history.lock());
        let readers = Vec::from_iter(histories.filter(|history| history.current.is_some()));
        let may_spare_any = readers.iter().any(|history| history.ignores_line_numbers);
        let earlier = may_spare_any.then(|| tokens(&self.db, file).clone());
        _ = file.set_text(&mut self.db).to(text);

        let only_moves_lines = earlier.is_some_and(|earlier| only_moves_lines(&self.db, file, &earlier));
        for mut history in readers {
            let history = &mut *history;
            match &mut history.current {
                Some((compilation, _)) if only_moves_lines && history.ignores_line_numbers => {
                    // Callers go by the address to know that a unit has met a change.
                    let located_causes = Default::default();
                    *compilation =
                        Arc::new(Compilation { located_causes, ..Compilation::clone(compilation) });
                    history.source = Some(Source::EarlierText);
                }
                _ => history.current = None,
            }
        }
    }

    fn put_buffer(&mut self, file: File, text: Option<Text>) {
        let buffer = text.map(|text| text.map(|text| Arc::new(SourceFile::new(text))));
        _ = file.set_buffer(&mut self.db).to(buffer);
        let real = self.add_alias(file);
        let readers = &*self.state.readers.get_mut();
        for input in readers.files() {
            let builds = readers.of(input).map(|reader| &self.state.builds[&reader]);
            let mut editors = builds.filter(|build| build.unit.output(&self.db) == Output::Editor).peekable();
            if editors.peek().is_some() && target(&self.db, input) == real {
                editors.for_each(|build| build.history.lock().current = None);
            }
        }
    }

    /// Lets every path to a file find a buffer that was set by this one. Gives the input with no links.
    fn add_alias(&mut self, file: File) -> File {
        let real = target(&self.db, file);
        if real != file && !real.aliases(&self.db).contains(&file) {
            let aliases = [real.aliases(&self.db), &[file][..]].concat();
            real.set_aliases(&mut self.db).to(aliases);
        }
        real
    }
}

/// Whether a file's new text differs from the earlier one in nothing but the numbers of its lines, as after an edit in a comment.
fn only_moves_lines(db: &Database, file: File, earlier: &Buffer) -> bool {
    let (Ok(earlier), Ok(later)) = (earlier, tokens(db, file)) else { return false };
    // To `#pragma once`, two paths with equal texts may be one file, and a link that is repointed shows as an edit.
    let is_twin = |other: &File| {
        let has_either_text = |text| text == earlier.original() || text == later.original();
        *other != file && other.text(db).as_ref().is_ok_and(has_either_text)
    };
    earlier.reads_like(later) && !db.shared().files.all().iter().any(is_twin)
}
