//! The cache's files. A record is `KEY/CHECKSUM`, never changes, and appears by a rename, so processes share
//! the folder with no lock, and any of them may remove any record at any time.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::fs::{self, DirEntry, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_128;

use super::Key;
use super::encoding::MAX_BYTES;

/// All that the cache writes is in this folder, so that it can be given one that holds other things.
const RECORDS: &str = "spvc-records";
/// Grows by one byte for each block written. Appending needs no lock, and the file has no contents to corrupt.
const LEDGER: &str = "ledger";
const DRAFT_EXTENSION: &str = "draft";
/// The unit in which file systems hand out space.
const BLOCK_BYTES: u64 = 4096;
/// How many states of its headers are kept for one unit. A lookup may have to read them all.
const MAX_VARIANTS: usize = 16;

/// A folder in which sessions keep their compilations for later ones. See [`crate::Session::set_cache`].
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    max_bytes: u64,
}

/// What a [`Cache`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheUsage {
    pub records: usize,
    /// With each file rounded up to whole blocks, and a block for its folder.
    pub bytes: u64,
}

/// A record, or a draft of one.
struct Stored {
    path: PathBuf,
    blocks: u64,
    last_used: SystemTime,
}

impl Cache {
    /// The folder is made when it is first written to. Past `max_bytes`, the least recently used records go.
    pub fn new(folder: impl Into<PathBuf>, max_bytes: u64) -> Self {
        Self { folder: folder.into(), max_bytes }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn max_bytes(&self) -> u64 {
        self.max_bytes
    }

    pub fn usage(&self) -> io::Result<CacheUsage> {
        Ok(usage_of(&self.list()?))
    }

    /// Removes every record, and says what they came to. Other files in the folder stay.
    pub fn clean(&self) -> io::Result<CacheUsage> {
        let all = self.list()?;
        all.iter().try_for_each(Stored::remove)?;
        unless_gone(fs::remove_file(self.folder.join(RECORDS).join(LEDGER)))?;
        Ok(usage_of(&all))
    }

    /// Offers each sound record under a key to `accept`, until it takes one.
    pub(super) fn find<T>(&self, key: Key, mut accept: impl FnMut(&[u8]) -> Option<T>) -> Option<T> {
        variants(&self.folder_of(key)).into_iter().find_map(|stored| {
            let file = File::open(&stored.path).ok()?;
            let mut bytes = Vec::with_capacity((stored.blocks * BLOCK_BYTES).min(MAX_BYTES as u64) as usize);
            (&file).take(MAX_BYTES as u64).read_to_end(&mut bytes).ok()?;
            let accepted = stored.path.ends_with(name(xxh3_128(&bytes))).then(|| accept(&bytes))??;
            // A read-only cache serves all the same.
            let _ = file.set_modified(SystemTime::now());
            Some(accepted)
        })
    }

    pub(super) fn add(&self, key: Key, bytes: &[u8]) -> io::Result<()> {
        let blocks = blocks_for(bytes.len() as u64);
        if blocks * BLOCK_BYTES > self.max_bytes {
            return Ok(());
        }
        self.make_room(blocks)?;
        let folder = self.folder_of(key);
        variants(&folder).iter().skip(MAX_VARIANTS - 1).try_for_each(Stored::remove)?;

        // Process ids repeat between the machines that may share the folder.
        let draft = folder.join(name(RandomState::new().hash_one(()).into())).with_extension(DRAFT_EXTENSION);
        let written = fs::create_dir_all(&folder)
            .and_then(|()| fs::write(&draft, bytes))
            .and_then(|()| fs::rename(&draft, folder.join(name(xxh3_128(bytes)))));
        if written.is_err() {
            // There may be no draft, and the first error is the one to report.
            let _ = fs::remove_file(&draft);
        }
        unless_gone(written)
    }

    /// Enters so many blocks in the ledger before they are written, so that a crash only makes it count too many.
    /// The whole cache is listed only when the ledger is new or says that it is full.
    fn make_room(&self, blocks: u64) -> io::Result<()> {
        let records = self.folder.join(RECORDS);
        let path = records.join(LEDGER);
        let existing = fs::symlink_metadata(&path).ok();
        // A link would lead the writing elsewhere, and opening a pipe could block for ever.
        if existing.as_ref().is_some_and(|ledger| !ledger.is_file()) {
            return Err(io::Error::other(format!("`{}` is not a regular file", path.display())));
        }
        let is_new = existing.is_none();
        if is_new {
            fs::create_dir_all(&records)?;
            match File::create_new(records.join(".gitignore")) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                created => created?.write_all(b"*\n")?,
            }
        }
        let mut ledger = File::options().create(true).append(true).open(&path)?;
        ledger.write_all(&vec![0; blocks as usize])?;
        let max_blocks = self.max_bytes / BLOCK_BYTES;
        if is_new || ledger.metadata()?.len() > max_blocks {
            let mut all = self.list()?;
            let mut total = blocks + all.iter().map(|stored| stored.blocks).sum::<u64>();
            // Making more room than is needed keeps listings rare.
            while total > max_blocks - max_blocks / 5
                && let Some(oldest) = all.pop()
            {
                oldest.remove()?;
                total -= oldest.blocks;
            }
            unless_gone(File::options().write(true).open(&path).and_then(|ledger| ledger.set_len(total)))?;
        }
        Ok(())
    }

    /// The most recently used comes first.
    fn list(&self) -> io::Result<Vec<Stored>> {
        let keys = match fs::read_dir(self.folder.join(RECORDS)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            keys => keys?.flatten(),
        };
        let keys =
            keys.filter(|key| is_name(&key.file_name()) && key.file_type().is_ok_and(|key| key.is_dir()));
        let mut all: Vec<Stored> = keys.flat_map(|key| variants(&key.path())).collect();
        all.sort_by_key(|stored| Reverse(stored.last_used));
        Ok(all)
    }

    fn folder_of(&self, key: Key) -> PathBuf {
        self.folder.join(RECORDS).join(name(key.0))
    }
}

/// What is stored under one key. The most recently used comes first.
fn variants(folder: &Path) -> Vec<Stored> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut variants: Vec<Stored> = entries.filter_map(|entry| Stored::of(&entry)).collect();
    variants.sort_by_key(|stored| Reverse(stored.last_used));
    variants
}

impl Stored {
    /// `None` for what the cache did not write.
    fn of(entry: &DirEntry) -> Option<Self> {
        let (path, metadata) = (entry.path(), entry.metadata().ok()?);
        let is_ours = metadata.is_file()
            && is_name(path.file_stem()?)
            && path.extension().is_none_or(|extension| extension == DRAFT_EXTENSION);
        let last_used = metadata.modified().ok()?;
        is_ours.then_some(Self { path, blocks: blocks_for(metadata.len()), last_used })
    }

    fn remove(&self) -> io::Result<()> {
        unless_gone(fs::remove_file(&self.path))?;
        // This fails, as it should, while the key has other records.
        let _ = self.path.parent().map(fs::remove_dir);
        Ok(())
    }
}

fn usage_of(all: &[Stored]) -> CacheUsage {
    CacheUsage {
        records: all.iter().filter(|stored| stored.path.extension().is_none()).count(),
        bytes: all.iter().map(|stored| stored.blocks * BLOCK_BYTES).sum(),
    }
}

/// With one for the key's folder.
fn blocks_for(bytes: u64) -> u64 {
    bytes.div_ceil(BLOCK_BYTES) + 1
}

fn name(hash: u128) -> String {
    format!("{hash:032x}")
}

fn is_name(text: &OsStr) -> bool {
    text.len() == 32 && text.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit)
}

/// Another process may have removed what this one was working on.
fn unless_gone(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
