//! The one place where the command makes, replaces and removes files.
//!
//! A [`Writer`] is told what the command has read, and touches none of it under any spelling. It follows a symbolic
//! link only where its caller asks, and never within an output folder.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use super::read::unless_stuck;
use super::{Identity, MOST_LINKS, Stamp};

#[derive(Default)]
pub struct Writer {
    inputs: FxHashMap<PathBuf, Identity>,
    /// Those of `inputs`, and perhaps some that they had before.
    input_identities: FxHashSet<Identity>,
    /// What this build has written. Where letter case does not matter, two names may be one file.
    written: FxHashMap<Identity, PathBuf>,
    /// With `draft_number`, it names the hidden file that is written first and then put in place.
    draft_prefix: &'static str,
    /// Process ids repeat between the containers that may share a folder.
    draft_number: u64,
    /// Some of the files that have lost their names to new ones. See [`Self::free_replaced`].
    replaced: Vec<File>,
}

const DRAFT_SUFFIX: &str = ".tmp";
const MOST_REPLACED: usize = 16;

impl Writer {
    pub fn for_single_files() -> Self {
        Self::new(".spvc-")
    }

    /// Its drafts have names of their own, so whoever holds the folder's lock knows any that it finds to be dead.
    pub fn for_output_folder() -> Self {
        Self::new(".spvc-build-")
    }

    fn new(draft_prefix: &'static str) -> Self {
        Self { draft_prefix, draft_number: RandomState::new().hash_one(()), ..Self::default() }
    }

    pub fn is_draft_of_its_kind(&self, name: &OsStr) -> bool {
        name.to_str().is_some_and(|name| name.starts_with(self.draft_prefix) && name.ends_with(DRAFT_SUFFIX))
    }

    /// Says which files the command reads. It looks only at those that are new to it.
    pub fn set_inputs<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) {
        let mut earlier = std::mem::take(&mut self.inputs);
        for path in paths {
            if !self.inputs.contains_key(path) {
                let known = earlier.remove_entry(path);
                self.inputs.extend(known.or_else(|| Some((path.clone(), Identity::of(path)?))));
            }
        }
        self.input_identities = self.inputs.values().cloned().collect();
    }

    /// Adds an input, or looks again at one that may have been replaced.
    pub fn add_input(&mut self, path: &Path) {
        if let Some(identity) = Identity::of(path) {
            self.input_identities.insert(identity.clone());
            self.inputs.insert(path.to_owned(), identity);
        }
    }

    /// From now on, the files that were written may be written again under other names.
    pub fn end_build(&mut self) {
        self.written.clear();
    }

    /// Refuses a path that leads to an input.
    pub fn check(&mut self, path: &Path) -> io::Result<()> {
        Identity::of(path).map_or(Ok(()), |identity| self.check_identity(&identity))
    }

    /// The same for a path whose stamp is at hand. It also refuses another name for an output.
    pub fn check_entry(&mut self, path: &Path, stamp: &Stamp) -> io::Result<()> {
        if stamp.kind.is_symlink() {
            return self.check(path);
        }
        match self.written.get(&stamp.identity) {
            Some(other) if other != path && Identity::of(other).as_ref() == Some(&stamp.identity) => {
                refuse(format!("it is the same file as the output `{}`", other.display()))
            }
            _ => self.check_identity(&stamp.identity),
        }
    }

    fn check_identity(&mut self, identity: &Identity) -> io::Result<()> {
        if !self.input_identities.contains(identity) {
            return Ok(());
        }
        let had_it = self.inputs.iter().filter(|(_, known)| *known == identity).map(|(input, _)| input);
        if let Some(input) = had_it.filter(|input| Identity::of(input).as_ref() == Some(identity)).min() {
            return refuse(format!("it would overwrite the input `{}`", input.display()));
        }
        self.input_identities.remove(identity);
        Ok(())
    }

    /// Joins the path of a folder to the output folder, unless it could lead out of that.
    pub fn folder_within(root: &Path, relative: &Path) -> io::Result<PathBuf> {
        let mut path = root.to_owned();
        for part in relative.components() {
            if !matches!(part, Component::Normal(_)) {
                return refuse("that is no path within the output folder".into());
            }
            path.push(part);
            if path.is_symlink() {
                let link = path.display();
                return refuse(format!("`{link}` is a link, which could lead out of the output folder"));
            }
        }
        Ok(path)
    }

    /// Removes a folder that [`Self::folder_within`] gave and those above it, as far as they are empty.
    pub fn remove_empty_folders(root: &Path, folder: &Path) {
        for folder in folder.ancestors().take_while(|folder| *folder != root) {
            if fs::remove_dir(folder).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
                break;
            }
        }
    }

    /// Writes a file so that a reader sees the old contents or the new, and never a part. A link or a pipe that has
    /// the name gives way to it.
    pub fn replace(&mut self, path: &Path, bytes: &[u8]) -> io::Result<Stamp> {
        match Stamp::of(path) {
            Some(old) if old.kind.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(old) => self.check_entry(path, &old)?,
            None => {}
        }
        let draft =
            path.with_file_name(format!("{}{:x}{DRAFT_SUFFIX}", self.draft_prefix, self.draft_number));
        Self::create(&draft, bytes)?;
        // The first error is the one to report.
        let replaced = put_in_place(&draft, path).inspect_err(|_| _ = fs::remove_file(&draft))?;
        if self.replaced.len() < MOST_REPLACED {
            self.replaced.extend(replaced);
        }
        let stamp = Stamp::of(path).ok_or(ErrorKind::NotFound)?;
        self.written.insert(stamp.identity.clone(), path.to_owned());
        Ok(stamp)
    }

    /// Freeing a file's blocks may wait for the disk, so it is left until the rebuild has been reported.
    pub fn free_replaced(&mut self) {
        self.replaced.clear();
    }

    /// As [`Self::replace`], but a file whose bytes are right only gets a new time, which is what Make looks at.
    pub fn renew(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.check(path)?;
        let touch = || File::options().write(true).open(path)?.set_modified(SystemTime::now());
        if super::holds(path, bytes) && touch().is_ok() {
            Ok(())
        } else {
            self.replace(path, bytes).map(drop)
        }
    }

    /// The name at the end of a chain of links. There need be no such file.
    pub fn target_of(path: &Path) -> io::Result<PathBuf> {
        let mut target = path.to_owned();
        for _ in 0..=MOST_LINKS {
            let Ok(link) = fs::read_link(&target) else { return Ok(target) };
            target.set_file_name(link);
        }
        refuse("its links lead round in a circle".into())
    }

    /// Writes to a device, a pipe or an open descriptor, after whatever it holds.
    pub fn send(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let path = path.to_owned();
        unless_stuck("nothing reads from it", || File::options().append(true).open(path))?.write_all(bytes)
    }

    /// Makes a file where there is none, not even a link.
    pub fn create(path: &Path, bytes: &[u8]) -> io::Result<File> {
        let mut file = File::create_new(path)?;
        // The first error is the one to report.
        file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))?;
        Ok(file)
    }

    /// Removes a file unless it is an input. Returns whether it did.
    pub fn remove(&mut self, path: &Path) -> io::Result<bool> {
        if self.check(path).is_err() {
            return Ok(false);
        }
        match fs::remove_file(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }
}

fn refuse<T>(reason: String) -> io::Result<T> {
    Err(io::Error::other(reason))
}

/// May give the file that had the name, which is freed only once it is closed.
fn put_in_place(draft: &Path, target: &Path) -> io::Result<Option<File>> {
    // ext4 starts writing a file to disk when it is renamed over another, which takes longer than a rebuild.
    // An exchange is as atomic, and a module that a power cut damages is mended by the next build.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, Mode, OFlags, RenameFlags, open, renameat_with};
        if renameat_with(CWD, draft, CWD, target, RenameFlags::EXCHANGE).is_ok() {
            let replaced = open(draft, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty());
            return fs::remove_file(draft).map(|()| replaced.ok().map(File::from));
        }
    }
    fs::rename(draft, target).map(|()| None)
}
