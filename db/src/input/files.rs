//! Files as inputs, whether or not they exist. Each is read when a unit first looks for it.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use spvc_frontend::preprocess::OpenError;
use spvc_frontend::syntax::SourceFile;

use crate::driver::module_file;
use crate::queries::database::Db;

#[salsa::input]
pub(crate) struct File {
    /// Absolute, with no `.`, and with `..` only after a link.
    pub path: PathBuf,
    pub text: Text,
    /// What an editor has in place of `text`.
    #[default]
    pub buffer: Option<Result<Arc<SourceFile>, OpenError>>,
    /// The paths with links by which an editor has opened this file.
    #[default]
    pub aliases: Vec<File>,
}

impl File {
    /// Whether two inputs are one file on disk, once links are followed.
    pub fn is_same_as(self, db: &dyn Db, other: Self) -> bool {
        let real_path = |file: Self| file.path(db).canonicalize();
        self == other || matches!((real_path(self), real_path(other)), (Ok(a), Ok(b)) if a == b)
    }
}

/// A file, with a path by which a unit looked for it.
pub(crate) type Spelled = (File, PathBuf);

pub(crate) type Text = Result<Arc<str>, OpenError>;

/// Finds the one input that the spellings of a path have in common.
#[derive(Default)]
pub(crate) struct Files(Mutex<Index>);

#[derive(Default)]
struct Index {
    by_spelling: FxHashMap<OsString, File>,
    by_path: FxHashMap<OsString, File>,
    working_folder: Option<PathBuf>,
}

impl Files {
    /// `text` is asked only if the file is new.
    pub fn get_or_add(&self, db: &dyn Db, spelling: &Path, text: impl FnOnce(&Path) -> Text) -> File {
        let mut index = self.0.lock();
        if let Some(&file) = index.by_spelling.get(spelling.as_os_str()) {
            return file;
        }
        let path = index.resolve(spelling);
        let file = *index.by_path.entry(path.clone().into()).or_insert_with(|| {
            let text = text(&path);
            File::new(db, path, text)
        });
        index.by_spelling.insert(spelling.into(), file);
        file
    }

    pub fn all(&self) -> Vec<File> {
        self.0.lock().by_path.values().copied().collect()
    }

    pub fn get(&self, spelling: &Path) -> Option<File> {
        let mut index = self.0.lock();
        index.by_spelling.get(spelling.as_os_str()).copied().or_else(|| {
            let path = index.resolve(spelling);
            index.by_path.get(path.as_os_str()).copied()
        })
    }
}

impl Index {
    /// No link is followed, since it may be repointed. So a `..` stays where it leads out of a link's target.
    fn resolve(&mut self, spelling: &Path) -> PathBuf {
        let mut path =
            self.working_folder.get_or_insert_with(|| env::current_dir().unwrap_or_default()).clone();
        for component in spelling.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if !path.ends_with("..") && !path.is_symlink() => _ = path.pop(),
                other => path.push(other),
            }
        }
        path
    }
}

pub(crate) fn read(path: &Path) -> Text {
    decode(&read_bytes(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => OpenError::Missing,
        _ => OpenError::Unreadable(error.to_string()),
    })?)
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    // Merely opening a pipe or a device could block for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(if metadata.is_dir() {
            ErrorKind::IsADirectory.into()
        } else {
            io::Error::other("it is not a regular file")
        });
    }
    let limit = SourceFile::MAX_BYTES + 1;
    let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize + 1);
    fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn decode(bytes: &[u8]) -> Text {
    if bytes.len() as u64 > SourceFile::MAX_BYTES {
        return Err(OpenError::Unreadable(format!("it is larger than {} MiB", SourceFile::MAX_BYTES >> 20)));
    }
    if spvc_backend::is_binary(bytes) {
        return module_file::text_of(bytes);
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.chars().take(2).any(|character| character == '\0') {
        let reason = "it has NUL bytes, as in UTF-32 or in UTF-16 with no byte-order mark; save it as UTF-8";
        return Err(OpenError::Unreadable(reason.into()));
    }
    Ok(text.into())
}
