//! Keeps the manifest true of an output folder that several builds share, and in which any may be killed.
//!
//! A build holds the folder's lock while it changes anything. Saving the manifest takes longer than a rebuild, so
//! before a build writes a module it adds the module's record to a journal. The manifest and the journal together
//! then name every file that spvc has written. Whoever next saves the manifest removes the journal.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::{self, Manifest, ModuleRecord, UnitRecord, hash_of_file};
use super::reflection;
use crate::files::{self, Stamp, Writer};

/// Each line is a unit's name and its record, with only the modules that are about to be written.
const JOURNAL: &str = ".spvc-journal";
/// A lock whose holder writes nothing for so long is not that of a running build.
const PATIENCE: Duration = Duration::from_secs(5);
const LOCK_INTERVAL: Duration = Duration::from_millis(2);

#[derive(Default)]
pub struct Records {
    folder: PathBuf,
    manifest: Manifest,
    /// The manifest and the journal as this process last left them.
    seen: [Option<Stamp>; 2],
    journal: Journal,
    lag: Lag,
    lock: Option<File>,
}

#[derive(Default)]
enum Journal {
    #[default]
    Absent,
    Own(File),
    /// Of a build that was killed or is idle, with the folders that it wrote in.
    Foreign(FxHashSet<PathBuf>),
}

/// What the manifest on disk lacks.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lag {
    #[default]
    Nothing,
    Hashes,
    /// Something that hosts read.
    Modules,
}

impl Records {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    pub fn units(&self) -> impl Iterator<Item = (&String, &UnitRecord)> {
        self.manifest.units.iter()
    }

    pub fn get(&self, name: &str) -> Option<&UnitRecord> {
        self.manifest.units.get(name)
    }

    pub fn lag(&self) -> Lag {
        self.lag
    }

    /// If so, this process can keep no journal until it has saved the manifest.
    pub fn has_foreign_journal(&self) -> bool {
        matches!(self.journal, Journal::Foreign(_))
    }

    pub fn is_manifest_as_left(&self) -> bool {
        Stamp::of(&self.folder.join(manifest::FILE_NAME)) == self.seen[0]
    }

    fn stamps(&self) -> [Option<Stamp>; 2] {
        [manifest::FILE_NAME, JOURNAL].map(|name| Stamp::of(&self.folder.join(name)))
    }

    /// Takes the lock and catches up with the disk. Returns whether anyone else had changed the records.
    pub fn lock(&mut self) -> bool {
        self.lock = self.wait_for_lock();
        let stamps = self.stamps();
        if stamps == self.seen {
            return false;
        }
        match Manifest::load(&self.folder) {
            Some(manifest) => (self.manifest, self.lag) = (manifest, Lag::Nothing),
            // What this process remembers is then the best that there is.
            None if !self.manifest.units.is_empty() => self.lag = Lag::Modules,
            None => {}
        }
        self.journal = Journal::Absent;
        if stamps[1].is_some() {
            self.replay_journal();
        }
        true
    }

    pub fn unlock(&mut self) {
        self.seen = self.stamps();
        self.lock = None;
    }

    /// Where there is no lock to be had, builds that run together may lose a record, but never half write a module.
    fn wait_for_lock(&self) -> Option<File> {
        // Only a folder has a `.`, so this opens no pipe.
        let folder = File::open(files::or_current(&self.folder).join(".")).ok()?;
        let (mut progress, mut since) = (None, Instant::now());
        loop {
            match folder.try_lock() {
                Ok(()) => return Some(folder),
                Err(TryLockError::WouldBlock) if since.elapsed() < PATIENCE => thread::sleep(LOCK_INTERVAL),
                Err(_) => return None,
            }
            let stamps = Some(self.stamps());
            if stamps != progress {
                (progress, since) = (stamps, Instant::now());
            }
        }
    }

    fn replay_journal(&mut self) {
        let text = files::read_regular(&self.folder.join(JOURNAL)).unwrap_or_default();
        // The last line may have been cut short, in which case none of its modules was written.
        let entries =
            text.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<(String, UnitRecord)>);
        let mut folders = FxHashSet::from_iter([PathBuf::new()]);
        for (name, intended) in entries.filter(|(_, record)| record.stays_inside()) {
            folders.extend(intended.modules.iter().map(|module| module.folder().to_owned()));
            self.adopt(name, intended);
        }
        (self.journal, self.lag) = (Journal::Foreign(folders), Lag::Modules);
    }

    /// Adds to a unit's record those of some intended files that did get written.
    pub fn adopt(&mut self, name: String, mut intended: UnitRecord) {
        let intended_modules = std::mem::take(&mut intended.modules);
        let mut modules = self.get(&name).map(|record| record.modules.clone()).unwrap_or_default();
        let positions: FxHashMap<String, usize> =
            modules.iter().map(|module| module.path.clone()).zip(0..).collect();
        let mut is_any_written = false;
        for mut module in intended_modules {
            let path = self.folder.join(&module.path);
            if hash_of_file(&path).as_ref() != Some(&module.hashes.module) {
                continue;
            }
            is_any_written = true;
            module.hashes.reflections.retain(|extension, hash| {
                hash_of_file(&reflection::path_beside(&path, extension)).as_ref() == Some(hash)
            });
            match positions.get(&module.path) {
                Some(&position) => replace_keeping_reflections(&mut modules[position], module),
                None => modules.push(module),
            }
        }
        if is_any_written {
            self.set(&name, Some(UnitRecord { modules, ..intended }));
        }
    }

    /// Gives the record that the unit had.
    pub fn set(&mut self, name: &str, record: Option<UnitRecord>) -> Option<UnitRecord> {
        let earlier = self.manifest.units.remove(name);
        if earlier != record {
            let [before, after] =
                [&earlier, &record].map(|record| record.as_ref().map(UnitRecord::without_hashes));
            self.lag = self.lag.max(if before == after { Lag::Hashes } else { Lag::Modules });
        }
        self.manifest.units.extend(record.map(|record| (name.to_owned(), record)));
        earlier
    }

    /// Must come before any of the record's files is written.
    pub fn announce(&mut self, name: &str, intended: &UnitRecord) -> io::Result<()> {
        self.lag = self.lag.max(Lag::Hashes);
        let mut line = serde_json::to_vec(&(name, intended))?;
        line.push(b'\n');
        self.append(&line)
    }

    fn append(&mut self, line: &[u8]) -> io::Result<()> {
        match &mut self.journal {
            Journal::Absent => self.journal = Journal::Own(Writer::create(&self.folder.join(JOURNAL), line)?),
            // A part of a line must not spoil the next.
            Journal::Own(journal) => journal.write_all(line).inspect_err(|_| _ = journal.write_all(b"\n"))?,
            Journal::Foreign(_) => {}
        }
        Ok(())
    }

    pub fn save(&mut self, writer: &mut Writer) -> io::Result<()> {
        if self.lag == Lag::Nothing || !files::or_current(&self.folder).is_dir() {
            return Ok(());
        }
        if let Journal::Foreign(folders) = &self.journal {
            for folder in folders.iter().flat_map(|folder| Writer::folder_within(&self.folder, folder)) {
                remove_drafts(&folder, writer)?;
                Writer::remove_empty_folders(&self.folder, &folder);
            }
        }
        // Even an empty journal tells the next build to look for a draft of the manifest.
        self.append(b"")?;
        writer.replace(&self.folder.join(manifest::FILE_NAME), self.manifest.to_json()?.as_bytes())?;
        writer.remove(&self.folder.join(JOURNAL))?;
        (self.journal, self.lag) = (Journal::Absent, Lag::Nothing);
        Ok(())
    }
}

/// The files beside the old module are still there, except for those that have been written anew.
fn replace_keeping_reflections(old: &mut ModuleRecord, mut new: ModuleRecord) {
    old.hashes.reflections.append(&mut new.hashes.reflections);
    new.hashes.reflections = std::mem::take(&mut old.hashes.reflections);
    *old = new;
}

fn remove_drafts(folder: &Path, writer: &mut Writer) -> io::Result<()> {
    for entry in fs::read_dir(files::or_current(folder)).into_iter().flatten().flatten() {
        if writer.is_draft_of_its_kind(&entry.file_name()) {
            writer.remove(&entry.path())?;
        }
    }
    Ok(())
}
