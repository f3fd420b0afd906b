//! The output folder: writes the modules that changed, and removes those that no unit gives any more.
//!
//! All of that is done between [`OutputFolder::enter`] and [`OutputFolder::leave`], but for [`OutputFolder::publish_ahead`].

use std::fs;
use std::io::{self, ErrorKind};
use std::mem;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_db::{Module, Output};

use super::claims::Claims;
use super::manifest::{self, Hashes, ModuleRecord, UnitRecord, Ways, hash_of_file};
use super::records::{Lag, Records};
use super::reflection;
use super::rendered::{Rendered, path_of};
use crate::files::{self, Identity, Stamp, Writer};
use crate::project::UnitPlan;
use crate::report::{Message, Rebuild, Result};

/// It is written only into a folder that a build has made.
const IGNORE_FILE: &str = ".gitignore";
/// The comment tells it from one that the user wrote, which `spvc clean` must leave.
const IGNORE_ALL: &[u8] = b"# Written by spvc.\n*\n";

pub struct OutputFolder {
    path: PathBuf,
    /// If there is one, the folder must lie within it.
    workspace: Option<Vec<PathBuf>>,
    pub writer: Writer,
    pub claims: Claims,
    records: Records,
    ways: Ways,
    /// The files that this process has written or read. While one keeps its stamp, it needs no reading.
    known: FxHashMap<PathBuf, (Stamp, String)>,
    /// The records of modules that their units no longer give.
    stale: Vec<ModuleRecord>,
    trust: Trust,
    has_warned_of_takeover: bool,
}

/// Whether the folder is as this process left it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    Intact,
    Doubtful,
    Disturbed,
}

/// A module or a reflection that the disk lacks.
struct Outdated<'a> {
    path: PathBuf,
    bytes: &'a [u8],
    hash: String,
    /// For a module, the kernels that it changes.
    kernels: Option<Vec<String>>,
}

impl OutputFolder {
    pub fn new(path: &Path, workspace: Option<Vec<PathBuf>>) -> Self {
        Self {
            path: path.to_owned(),
            workspace,
            writer: Writer::for_output_folder(),
            claims: Claims::default(),
            records: Records::new(path),
            ways: Ways::new(path),
            known: FxHashMap::default(),
            stale: Vec::new(),
            trust: Trust::Intact,
            has_warned_of_takeover: false,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder itself, and those in it that hold modules.
    pub fn folders(&self) -> FxHashSet<PathBuf> {
        let inner: FxHashSet<&Path> =
            self.claims.paths().filter_map(|path| Path::new(path).parent()).collect();
        inner.into_iter().map(|inner| self.path.join(inner)).chain([self.path.clone()]).collect()
    }

    /// Whether a path is that of one of the folder's files, and someone else has changed that.
    pub fn is_tampered(&self, path: &Path) -> bool {
        match self.known.get(path) {
            Some((stamp, _)) => Stamp::of(path).as_ref() != Some(stamp),
            None => path.ends_with(manifest::FILE_NAME) && !self.records.is_manifest_as_left(),
        }
    }

    /// Makes the next rebuild look at every file, and not only at those of the units that changed.
    pub fn doubt(&mut self) {
        self.trust = self.trust.max(Trust::Doubtful);
    }

    /// Whether the manifest is gone, or a file of this build's that it lists. No build leaves the folder so, and
    /// therefore two watchers that mend only this never take turns at undoing each other's work.
    pub fn has_lost_files(&mut self) -> bool {
        self.lock();
        let lacks_files = self.trust == Trust::Disturbed && !self.claims.is_empty() && self.lacks_files();
        self.records.unlock();
        lacks_files
    }

    fn lacks_files(&self) -> bool {
        let modules = self.records.units().flat_map(|(_, unit)| &unit.modules);
        let own = modules.filter(|module| self.claims.has(&module.path));
        let paths = own.flat_map(|module| module.files(&self.path)).map(|(path, _)| path);
        paths.chain([self.path.join(manifest::FILE_NAME)]).any(|path| !path.exists())
    }

    /// Looks at every file, if they are in [doubt](Self::doubt).
    pub fn settle_doubt(&mut self) {
        let is_any_tampered = || self.known.keys().any(|path| self.is_tampered(path));
        if self.trust == Trust::Doubtful {
            self.trust = if is_any_tampered() { Trust::Disturbed } else { Trust::Intact };
        }
    }

    fn lock(&mut self) {
        self.settle_doubt();
        if self.records.lock() {
            self.trust = Trust::Disturbed;
        }
    }

    /// Locks the folder, and makes it if there are modules for it. Returns whether anyone else has changed it, in
    /// which case every unit must be published again.
    pub fn enter(&mut self) -> Result<bool> {
        self.prepare(!self.claims.is_empty())?;
        let is_disturbed = self.trust == Trust::Disturbed;
        if is_disturbed {
            self.known.retain(|path, (stamp, _)| Stamp::of(path).as_ref() == Some(stamp));
            self.ways = Ways::new(&self.path);
        }
        Ok(is_disturbed)
    }

    /// Takes the lock.
    fn prepare(&mut self, has_modules: bool) -> Result<()> {
        self.check_workspace()?;
        if has_modules && !self.path.exists() && !files::real_path(&self.path).exists() {
            // A folder that was already there may hold files that belong in the repository. Any failure comes
            // again, and is reported, with the first module.
            let _ = fs::create_dir_all(&self.path)
                .and_then(|()| Writer::create(&self.path.join(IGNORE_FILE), IGNORE_ALL));
        }
        self.lock();
        if self.records.has_foreign_journal() {
            // A failure comes again, and is reported, on leaving.
            let _ = self.save_records();
        }
        Ok(())
    }

    /// After a plain edit, the manifest's hashes wait for [`Self::save_manifest`].
    pub fn leave(&mut self, rebuild: &mut Rebuild) {
        self.remove_stale(rebuild);
        let was_disturbed = mem::replace(&mut self.trust, Trust::Intact) == Trust::Disturbed;
        if was_disturbed || self.records.lag() == Lag::Modules {
            rebuild.add_problems(self.save_records().err());
        }
        self.records.unlock();
        self.writer.end_build();
    }

    pub fn save_manifest(&mut self) -> Result<()> {
        if self.records.lag() == Lag::Nothing {
            return Ok(());
        }
        self.check_workspace()?;
        self.lock();
        let saved = self.save_records();
        self.records.unlock();
        saved
    }

    fn save_records(&mut self) -> Result<()> {
        let saved = self.records.save(&mut self.writer);
        saved.map_err(|error| Message::cannot("write", &self.path.join(manifest::FILE_NAME), error))
    }

    fn check_workspace(&self) -> Result<()> {
        let Some(workspace) = &self.workspace else { return Ok(()) };
        let roots: Vec<PathBuf> = workspace.iter().map(|root| files::real_path(root)).collect();
        let to_be_made =
            self.path.ancestors().skip(1).take_while(|folder| !files::or_current(folder).exists());
        let mut touched = [&*self.path].into_iter().chain(to_be_made).map(files::real_path);
        let Some(outside) = touched.find(|folder| !roots.iter().any(|root| folder.starts_with(root))) else {
            return Ok(());
        };
        let text =
            format!("a save writes nothing to `{}`, which is outside the workspace", outside.display());
        Err(Message::error(text).help("change `out-dir`, or use `spvc watch`"))
    }

    /// Says which modules a unit is about to publish, and gives the other units that want any of their paths.
    pub fn claim(&mut self, name: &str, output: Output, modules: &[Module]) -> Vec<String> {
        self.claims.set(name, modules.iter().map(|module| path_of(name, output, module)).collect())
    }

    /// Makes these the modules of a unit.
    pub fn publish(
        &mut self,
        name: &str,
        plan: &UnitPlan,
        modules: &[Rendered],
        rebuild: &mut Rebuild,
    ) -> Result<()> {
        let mut record = self.blank_record(plan, modules.first().map(|module| &module.record));
        let takeover = self.takeover(name, &record, plan);
        let (mut intended, mut outdated) = (record.clone(), Vec::new());
        let earlier = self.records.get(name).into_iter().flat_map(|unit| &unit.modules);
        let earlier: FxHashMap<String, Hashes> =
            earlier.map(|module| (module.path.clone(), module.hashes.clone())).collect();
        for module in modules {
            let described = &module.record;
            // A unit's modules are all in one folder.
            if record.modules.is_empty() {
                Writer::folder_within(&self.path, described.folder())
                    .map_err(|error| Message::cannot("write", &self.path.join(&described.path), error))?;
            }
            let files = self.outdated_files(module, earlier.get(&described.path))?;
            if !files.is_empty() {
                intended.modules.push(described.clone());
                outdated.extend(files);
            }
            record.modules.push(described.clone());
        }
        if let Err(error) = self.write(name, &intended, outdated, rebuild) {
            self.records.adopt(name.to_owned(), intended);
            return Err(error);
        }
        self.has_warned_of_takeover |= takeover.is_some();
        rebuild.add_problems(takeover);
        self.set_record(name, record);
        Ok(())
    }

    /// The same while other units are still being compiled. It is not yet known what those read, so this replaces no file
    /// but the unit's own. Returns whether all the files are in place, which must later be [confirmed](Self::confirm).
    pub fn publish_ahead(
        &mut self,
        name: &str,
        plan: &UnitPlan,
        modules: &[Rendered],
        rebuild: &mut Rebuild,
    ) -> bool {
        let mut paths = FxHashSet::default();
        let has_clash = modules.iter().any(|module| !paths.insert(&module.record.path));
        if has_clash || self.prepare(true).is_err() {
            return false;
        }
        let record = self.blank_record(plan, None);
        let is_published = self.takeover(name, &record, plan).is_none()
            && self.spares_others(name, modules)
            && self.publish(name, plan, modules, rebuild).is_ok();
        self.records.unlock();
        is_published
    }

    /// Whether each of the modules' files is missing, or right already, or as the unit's record has it.
    fn spares_others(&mut self, name: &str, modules: &[Rendered]) -> bool {
        let earlier = self.records.get(name).into_iter().flat_map(|unit| &unit.modules);
        let own: FxHashMap<PathBuf, String> = earlier
            .flat_map(|module| module.files(&self.path))
            .map(|(path, hash)| (path, hash.clone()))
            .collect();
        let files = Vec::from_iter(modules.iter().flat_map(|module| module.record.files(&self.path)));
        files.into_iter().all(|(path, hash)| match self.inspect(&path) {
            Ok(Some(found)) => found == *hash || own.get(&path) == Some(&found),
            Ok(None) => Stamp::of(&path).is_none(),
            Err(_) => false,
        })
    }

    /// Publishes modules by their records alone, if all their files are in place. Returns whether they are.
    pub fn confirm(&mut self, name: &str, plan: &UnitPlan, modules: &[ModuleRecord]) -> bool {
        let record = UnitRecord { modules: modules.to_vec(), ..self.blank_record(plan, modules.first()) };
        let files = Vec::from_iter(modules.iter().flat_map(|module| module.files(&self.path)));
        let is_in_place = self.takeover(name, &record, plan).is_none()
            && modules
                .first()
                .is_some_and(|module| Writer::folder_within(&self.path, module.folder()).is_ok())
            && files
                .iter()
                .all(|(path, hash)| self.inspect(path).is_ok_and(|found| found.as_ref() == Some(hash)));
        if is_in_place {
            self.set_record(name, record);
        }
        is_in_place
    }

    /// A unit's record, with no module in it yet.
    fn blank_record(&mut self, plan: &UnitPlan, first: Option<&ModuleRecord>) -> UnitRecord {
        let driver_options = first.map(|module| module.requirements.build_options.clone());
        UnitRecord {
            source: self.ways.to(&plan.source),
            origin: self.ways.to(&plan.origin),
            defines: plan.options.defines().into_iter().map(str::to_owned).collect(),
            driver_options: driver_options.unwrap_or_default(),
            modules: Vec::new(),
        }
    }

    /// Those of a module's files that must be written.
    fn outdated_files<'a>(
        &mut self,
        module: &'a Rendered,
        earlier: Option<&Hashes>,
    ) -> Result<Vec<Outdated<'a>>> {
        let record = &module.record;
        let (path, hash) = (self.path.join(&record.path), record.hashes.module.clone());
        let mut outdated = Vec::new();
        let on_disk = self.inspect(&path)?;
        if on_disk.as_ref() != Some(&hash) {
            let replaced = earlier.filter(|hashes| on_disk.as_ref() == Some(&hashes.module));
            let is_changed = |kernel: &&String| {
                replaced.and_then(|hashes| hashes.kernels.get(*kernel)) != record.hashes.kernels.get(*kernel)
            };
            let kernels = Some(record.kernels.iter().filter(is_changed).cloned().collect());
            outdated.push(Outdated { path: path.clone(), bytes: module.bytes, hash, kernels });
        }
        for (extension, text) in &module.reflections {
            let path = reflection::path_beside(&path, extension);
            let hash = record.hashes.reflections[*extension].clone();
            if self.inspect(&path)?.as_ref() != Some(&hash) {
                outdated.push(Outdated { path, bytes: text.as_bytes(), hash, kernels: None });
            }
        }
        Ok(outdated)
    }

    /// The hash of the file at an output's path. An input there is refused even if its bytes are right, so that the
    /// mistake does not wait for an edit to show.
    fn inspect(&mut self, path: &Path) -> Result<Option<String>> {
        let Some(stamp) = Stamp::of(path) else { return Ok(None) };
        self.writer.check_entry(path, &stamp).map_err(|error| Message::cannot("write", path, error))?;
        if let Some((_, hash)) = self.known.get(path).filter(|(known, _)| *known == stamp) {
            return Ok(Some(hash.clone()));
        }
        let hash = hash_of_file(path);
        self.known.extend(hash.clone().map(|hash| (path.to_owned(), (stamp, hash))));
        Ok(hash)
    }

    fn write(
        &mut self,
        name: &str,
        intended: &UnitRecord,
        outdated: Vec<Outdated>,
        rebuild: &mut Rebuild,
    ) -> Result<()> {
        let Some(first) = outdated.first() else { return Ok(()) };
        let announce = || self.records.announce(name, intended);
        in_folder(&self.path, announce).map_err(|error| Message::cannot("write", &first.path, error))?;
        for Outdated { path, bytes, hash, kernels } in outdated {
            let stamp = in_folder(path.parent().unwrap_or(&path), || self.writer.replace(&path, bytes))
                .map_err(|error| Message::cannot("write", &path, error))?;
            if let Some(kernels) = kernels {
                rebuild.kernels.extend(kernels);
                rebuild.written.push(path.clone());
            }
            self.known.insert(path, (stamp, hash));
        }
        Ok(())
    }

    /// For a unit that has no modules to give: those that an earlier build left stay, if they are still whole.
    pub fn keep(&mut self, name: &str) {
        let Some(mut record) = self.records.get(name).cloned() else { return };
        record.modules.retain(|module| !self.claims.has(&module.path) && self.is_intact(module));
        self.set_record(name, record);
    }

    fn is_intact(&self, module: &ModuleRecord) -> bool {
        hash_of_file(&self.path.join(&module.path)).as_ref() == Some(&module.hashes.module)
    }

    /// Protects files that the project reads at other times, but for those that a build wrote here.
    pub fn spare_unless_own(&mut self, paths: &[PathBuf]) {
        if paths.is_empty() {
            return;
        }
        let modules = self.records.units().flat_map(|(_, unit)| &unit.modules);
        let own: FxHashSet<Identity> =
            modules.filter_map(|module| Identity::of(&self.path.join(&module.path))).collect();
        for path in paths.iter().filter(|path| Identity::of(path).is_some_and(|file| !own.contains(&file))) {
            self.writer.add_input(path);
        }
    }

    /// A warning for the first unit that takes its name from a source of another build.
    fn takeover(&self, name: &str, record: &UnitRecord, plan: &UnitPlan) -> Option<Message> {
        let earlier = self.records.get(name).filter(|_| !self.has_warned_of_takeover)?;
        if earlier.source == record.source || earlier.origin == record.origin {
            return None;
        }
        let other = files::relative(&self.ways.follow(&earlier.source)?, Path::new(""));
        let (label, folder) = (plan.label(), files::or_current(&self.path).display());
        let text = format!("`{label}` takes the place of `{}` in `{folder}`", other.display());
        let advice = "a module is named by its source's path within the PATH; `--out-dir` keeps builds apart";
        Some(Message::warning(text).help(advice))
    }

    /// Removes the modules of units that are gone. Other builds may share the folder, so a unit that this one
    /// does not know is gone only if its source is, or if it came from where this one has looked.
    pub fn remove_departed(
        &mut self,
        origins: &[PathBuf],
        is_planned: impl Fn(&str) -> bool,
        rebuild: &mut Rebuild,
    ) {
        self.ways = Ways::new(&self.path);
        let origins: FxHashSet<String> = origins.iter().map(|origin| self.ways.to(origin)).collect();
        let is_gone =
            |unit: &UnitRecord| origins.contains(&unit.origin) || self.ways.follow(&unit.source).is_none();
        let departed = self.records.units().filter(|(name, unit)| !is_planned(name) && is_gone(unit));
        for name in departed.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.stale.extend(self.records.set(&name, None).into_iter().flat_map(|unit| unit.modules));
        }
        self.remove_stale(rebuild);
    }

    /// Removes the manifest, and the files that it lists and that are still as a build wrote them. A folder that a
    /// build made goes too, if nothing else is in it.
    pub fn clean(&mut self, rebuild: &mut Rebuild) -> Result<()> {
        self.enter()?;
        let names: Vec<String> = self.records.units().map(|(name, _)| name.clone()).collect();
        for name in &names {
            self.stale.extend(self.records.set(name, None).into_iter().flat_map(|unit| unit.modules));
        }
        self.remove_stale(rebuild);
        // What could not be removed stays on record, for another try.
        if !rebuild.problems.is_empty() || manifest::Manifest::load(&self.path).is_none() {
            return Ok(());
        }
        let (manifest, ignore_file) = (self.path.join(manifest::FILE_NAME), self.path.join(IGNORE_FILE));
        self.writer.remove(&manifest).map_err(|error| Message::cannot("remove", &manifest, error))?;
        let is_alone = fs::read_dir(&self.path).is_ok_and(|entries| entries.count() == 1);
        if is_alone && files::holds(&ignore_file, IGNORE_ALL) {
            let removed =
                fs::remove_file(&ignore_file).and_then(|()| fs::remove_dir(files::real_path(&self.path)));
            removed.map_err(|error| Message::cannot("remove", &self.path, error))?;
        }
        Ok(())
    }

    /// Replaces a unit's record, and notes the modules of the old one that had other files.
    fn set_record(&mut self, name: &str, record: UnitRecord) {
        let earlier = self.records.set(name, (!record.modules.is_empty()).then_some(record));
        let modules = self.records.get(name).into_iter().flat_map(|unit| &unit.modules);
        let kept: FxHashMap<&str, &Hashes> = modules.map(|module| (&*module.path, &module.hashes)).collect();
        let is_kept = |module: &ModuleRecord| {
            kept.get(&*module.path)
                .is_some_and(|now| now.reflections.keys().eq(module.hashes.reflections.keys()))
        };
        self.stale
            .extend(earlier.into_iter().flat_map(|unit| unit.modules).filter(|module| !is_kept(module)));
    }

    /// Removes each stale file, unless it is now another unit's or someone has put another file in its place.
    fn remove_stale(&mut self, rebuild: &mut Rebuild) {
        if self.stale.is_empty() {
            return;
        }
        let modules = self.records.units().flat_map(|(_, unit)| &unit.modules);
        let listed: FxHashSet<PathBuf> =
            modules.flat_map(|module| module.files(&self.path)).map(|(path, _)| path).collect();
        for module in mem::take(&mut self.stale) {
            let Ok(folder) = Writer::folder_within(&self.path, module.folder()) else { continue };
            for (path, hash) in module.files(&self.path).filter(|(path, _)| !listed.contains(path)) {
                self.known.remove(&path);
                if hash_of_file(&path).as_ref() != Some(hash) {
                    continue;
                }
                match self.writer.remove(&path) {
                    Ok(true) if path.ends_with(&module.path) => rebuild.removed.push(path),
                    Ok(_) => {}
                    Err(error) => rebuild.add_problems([Message::cannot("remove", &path, error)]),
                }
            }
            Writer::remove_empty_folders(&self.path, &folder);
        }
    }
}

/// Writes, and makes the folder if that turns out to be missing.
fn in_folder<T>(folder: &Path, mut write: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    match write() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| write())
        }
        outcome => outcome,
    }
}
