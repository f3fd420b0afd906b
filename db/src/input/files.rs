//! Files as salsa's inputs. One that is missing is an input too, since its appearing can change what an `#include`
//! finds. Each is read when a unit first looks for it.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use spvc_frontend::SHARDS;
use spvc_frontend::lex::SourceFile;
use spvc_frontend::preprocess::OpenError;

use super::FileSystem;
use crate::interruption::catch_fault;

#[salsa::input]
pub(crate) struct File {
    /// Absolute, with no `.`, and with `..` only after a link.
    pub path: PathBuf,
    pub text: Text,
    /// What an editor has in place of `text`.
    #[default]
    pub buffer: Option<Buffer>,
    /// The paths with links by which an editor has opened this file.
    #[default]
    pub aliases: Vec<File>,
}

/// A file, with a path by which a unit looked for it.
pub(crate) type Spelled = (File, PathBuf);
pub(crate) type Text = Result<Arc<str>, OpenError>;
pub(crate) type Buffer = Result<Arc<SourceFile>, OpenError>;

/// Finds the one input that the spellings of a path have in common.
pub(crate) struct Files {
    pub system: Arc<dyn FileSystem>,
    pub working_folder: OnceLock<PathBuf>,
    /// Saves resolving a path each time that a unit includes it.
    by_spelling: DashMap<OsString, File, FxBuildHasher>,
    by_path: DashMap<OsString, File, FxBuildHasher>,
    weight: AtomicUsize,
}

impl Files {
    pub fn new(system: Arc<dyn FileSystem>, working_folder: OnceLock<PathBuf>) -> Self {
        let map = || DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS);
        Self { system, working_folder, by_spelling: map(), by_path: map(), weight: AtomicUsize::new(0) }
    }

    /// The input for a path. If it is new, the file is read.
    pub fn open(&self, db: &dyn salsa::Database, spelling: &Path) -> File {
        self.get_or_add(spelling, |path| self.new_input(db, path, self.read(path)))
    }

    pub fn new_input(&self, db: &dyn salsa::Database, path: &Path, text: Text) -> File {
        const EMPTY_FILE: usize = 16;
        const BYTES_PER_ENTRY: usize = 64;
        let bytes = text.as_ref().map_or(0, |text| text.len());
        self.weight.fetch_add(EMPTY_FILE + bytes / BYTES_PER_ENTRY, Ordering::Relaxed);
        File::new(db, path.into(), text)
    }

    /// The memory of the inputs and their tokens, which salsa never frees, as so many entries of a session's tables.
    pub fn weight(&self) -> usize {
        self.weight.load(Ordering::Relaxed)
    }

    /// `create` runs with no shard locked, since it may wait for a disk. Where threads race, all take the first's input.
    pub fn get_or_add(&self, spelling: &Path, create: impl FnOnce(&Path) -> File) -> File {
        if let Some(file) = self.by_spelling.get(spelling.as_os_str()) {
            return *file;
        }
        let path = self.resolve(spelling);
        let known = self.by_path.get(path.as_os_str()).map(|file| *file);
        let file = known.unwrap_or_else(|| create(&path));
        let file = *self.by_path.entry(path.into()).or_insert(file);
        self.by_spelling.insert(spelling.into(), file);
        file
    }

    pub fn get(&self, spelling: &Path) -> Option<File> {
        let known = self.by_spelling.get(spelling.as_os_str()).map(|file| *file);
        known.or_else(|| self.by_path.get(self.resolve(spelling).as_os_str()).map(|file| *file))
    }

    pub fn all(&self) -> Vec<File> {
        self.by_path.iter().map(|file| *file).collect()
    }

    pub fn remove(&self, file: File) {
        self.by_spelling.retain(|_, known| *known != file);
        self.by_path.retain(|_, known| *known != file);
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        self.working_folder.get_or_init(|| self.system.working_folder()).join(path)
    }

    /// No link is followed, since it may be repointed. So a `..` stays where it leads out of a link's target.
    pub fn resolve(&self, spelling: &Path) -> PathBuf {
        let mut path = PathBuf::new();
        for component in self.absolute(spelling).components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if !path.ends_with("..") && !self.system.is_symlink(&path) => {
                    _ = path.pop()
                }
                other => path.push(other),
            }
        }
        path
    }

    /// The same for all the paths to a file or a folder, once symbolic links are followed.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        let path = self.absolute(path);
        self.system.canonicalize(&path).unwrap_or(path)
    }

    pub fn is_same(&self, db: &dyn salsa::Database, first: File, second: File) -> bool {
        first == second || self.real_path(first.path(db)) == self.real_path(second.path(db))
    }

    pub fn read(&self, path: &Path) -> Text {
        let read = || match self.system.read(path, SourceFile::MAX_BYTES + 1) {
            Ok(bytes) => decode(&bytes),
            Err(error) => Err(match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => {
                    OpenError::Missing
                }
                _ => OpenError::Unreadable(error.to_string()),
            }),
        };
        catch_fault(format_args!("reading it"), read)
            .unwrap_or_else(|fault| Err(OpenError::Unreadable(fault.text())))
    }
}

/// How LLVM's bitcode begins. A module may follow it in a file, for hosts such as clvk that expect that of an object.
pub const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

pub(crate) fn decode(bytes: &[u8]) -> Text {
    if bytes.len() as u64 > SourceFile::MAX_BYTES {
        return Err(OpenError::Unreadable(format!("it is larger than {} MiB", SourceFile::MAX_BYTES >> 20)));
    }
    let bytes = match bytes.strip_prefix(BITCODE_MAGIC) {
        Some(module) if spvc_backend::is_binary(module) => module,
        Some(_) => {
            return Err(OpenError::Unreadable("it is LLVM's bitcode; compile its source with spvc".into()));
        }
        None => bytes,
    };
    // A binary module is known by its disassembly, so that it is watched and compared as any other file is.
    if spvc_backend::is_binary(bytes) {
        return spvc_backend::disassemble(bytes)
            .map(Arc::from)
            .map_err(|error| OpenError::Unreadable(error.to_string()));
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.chars().take(2).any(|character| character == '\0') {
        let reason = "it has NUL bytes, as in UTF-32 or in UTF-16 with no byte-order mark; save it as UTF-8";
        return Err(OpenError::Unreadable(reason.into()));
    }
    Ok(text.into())
}
