//! The output folder: writes the modules that changed, and removes those that no unit gives any more.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use spvc_db::{Module, Output};
use xxhash_rust::xxh3::xxh3_128;

use super::manifest::{self, Hashes, Manifest, ModuleRecord, UnitRecord};
use crate::project::UnitPlan;
use crate::report::{Message, Rebuild};
use crate::{files, reflection};

pub struct OutputFolder {
    path: PathBuf,
    manifest: Manifest,
    /// The units whose records this process has seen to be true of the disk. Their modules need no reading.
    verified: FxHashSet<String>,
    /// The units whose records differ from the manifest on disk.
    unsaved: BTreeSet<String>,
    /// Whether they differ in more than hashes.
    is_rearranged: bool,
    has_warned_of_takeover: bool,
}

impl OutputFolder {
    pub fn open(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            manifest: Manifest::load(path),
            verified: FxHashSet::default(),
            unsaved: BTreeSet::new(),
            is_rearranged: false,
            has_warned_of_takeover: false,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_rearranged(&self) -> bool {
        self.is_rearranged
    }

    /// Whether the folder has lost its manifest since it was written. If so, all that it held is in doubt.
    pub fn was_deleted(&mut self) -> bool {
        let was_deleted = !self.verified.is_empty() && !self.path.join(manifest::FILE_NAME).exists();
        if was_deleted {
            *self = Self::open(&self.path);
        }
        was_deleted
    }

    /// Makes these the modules of a unit.
    pub fn publish(
        &mut self,
        name: &str,
        plan: &UnitPlan,
        modules: &[Module],
        rebuild: &mut Rebuild,
    ) -> Result<(), Message> {
        let was_verified = self.verified.remove(name);
        let earlier = self.manifest.units.get(name).map_or(&[][..], |unit| &unit.modules);
        let mut records = Vec::with_capacity(modules.len());
        for module in modules {
            let mut record = describe(name, plan.output, module);
            let earlier =
                earlier.iter().find(|earlier| earlier.path == record.path).map(|earlier| &earlier.hashes);
            let path = self.path.join(&record.path);
            let on_disk = if was_verified && path.exists() {
                earlier.map(|hashes| hashes.module.clone())
            } else {
                hash_of_file(&path)
            };
            if on_disk.as_ref() != Some(&record.hashes.module) {
                self.write(&path, &module.bytes).map_err(|error| Message::cannot("write", &path, error))?;
                let replaced = earlier.filter(|hashes| on_disk.as_ref() == Some(&hashes.module));
                let is_changed = |kernel: &&String| {
                    replaced.and_then(|hashes| hashes.kernels.get(*kernel))
                        != record.hashes.kernels.get(*kernel)
                };
                rebuild.kernels.extend(record.kernels.iter().filter(is_changed).cloned());
                rebuild.written.push(path.clone());
            }
            for (extension, text) in reflection::write(module, &path, &plan.options)? {
                record.hashes.reflections.insert(extension.into(), hexadecimal(xxh3_128(text.as_bytes())));
            }
            if let Some(earlier) = earlier {
                remove_reflections(
                    &path,
                    earlier,
                    |extension| !record.hashes.reflections.contains_key(extension),
                    rebuild,
                );
            }
            records.push(record);
        }

        let record = (!records.is_empty()).then(|| UnitRecord {
            source: self.way_to(&plan.source),
            origin: self.way_to(&plan.origin),
            defines: plan.options.defines().into_iter().map(str::to_owned).collect(),
            driver_options: plan.options.driver_options_for(&plan.source),
            modules: records,
        });
        if !was_verified && let Some(warning) = self.takeover(name, plan) {
            self.has_warned_of_takeover = true;
            rebuild.add_problems([warning]);
        }
        if record.is_some() {
            self.verified.insert(name.to_owned());
        }
        self.set_record(name, record, rebuild);
        Ok(())
    }

    /// A warning for the first unit that takes its name from a source of another build.
    fn takeover(&self, name: &str, plan: &UnitPlan) -> Option<Message> {
        let earlier = self.manifest.units.get(name).filter(|_| !self.has_warned_of_takeover)?;
        if earlier.source == self.way_to(&plan.source) || earlier.origin == self.way_to(&plan.origin) {
            return None;
        }
        let other = files::relative(&self.path.join(&earlier.source), Path::new(""));
        let (label, folder) = (plan.label(), files::or_current(&self.path).display());
        let text = format!("`{label}` takes the place of `{}` in `{folder}`", other.display());
        let advice = "a module is named by its source's path within the PATH; `--out-dir` keeps builds apart";
        other.exists().then(|| Message::error(text).help(advice).into_warning())
    }

    /// Removes the modules of units that are gone. Other builds may share the folder, so a unit that this one
    /// does not know is gone only if its source is, or if it came from where this one has looked.
    pub fn remove_departed(
        &mut self,
        origins: &[PathBuf],
        is_planned: impl Fn(&str) -> bool,
        rebuild: &mut Rebuild,
    ) {
        let origins: FxHashSet<String> = origins.iter().map(|origin| self.way_to(origin)).collect();
        let is_gone = |unit: &UnitRecord| {
            origins.contains(&unit.origin) || !files::absolute(&self.path.join(&unit.source)).exists()
        };
        let departed = self.manifest.units.iter().filter(|(name, unit)| !is_planned(name) && is_gone(unit));
        for name in departed.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.verified.remove(&name);
            self.set_record(&name, None, rebuild);
        }
    }

    /// Replaces a unit's record, and removes the modules that only the old one had.
    fn set_record(&mut self, name: &str, record: Option<UnitRecord>, rebuild: &mut Rebuild) {
        let earlier = self.manifest.units.remove(name);
        if earlier != record {
            self.unsaved.insert(name.to_owned());
            self.is_rearranged |= earlier.as_ref().map(UnitRecord::without_hashes)
                != record.as_ref().map(UnitRecord::without_hashes);
            let kept: FxHashSet<&str> =
                record.iter().flat_map(|unit| &unit.modules).map(|kept| &*kept.path).collect();
            for module in earlier.iter().flat_map(|unit| &unit.modules) {
                if !kept.contains(&*module.path) {
                    self.remove(module, rebuild);
                }
            }
        }
        self.manifest.units.extend(record.map(|record| (name.to_owned(), record)));
    }

    /// Removes a module, unless someone has put another file in its place, and the folders that this empties.
    fn remove(&self, module: &ModuleRecord, rebuild: &mut Rebuild) {
        let path = self.path.join(&module.path);
        remove_reflections(&path, &module.hashes, |_| true, rebuild);
        if hash_of_file(&path).as_ref() != Some(&module.hashes.module) {
            return;
        }
        if let Err(error) = fs::remove_file(&path) {
            return rebuild.add_problems([Message::cannot("remove", &path, error)]);
        }
        for folder in path.ancestors().skip(1) {
            if folder == self.path || fs::remove_dir(folder).is_err() {
                break;
            }
        }
        rebuild.removed.push(path);
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        match files::replace(path, bytes) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let is_new = !files::or_current(&self.path).exists();
                fs::create_dir_all(path.parent().unwrap_or(path))?;
                // A folder that was already there may hold files that belong in the repository.
                if is_new {
                    fs::write(self.path.join(".gitignore"), "*\n")?;
                }
                files::replace(path, bytes)
            }
            outcome => outcome,
        }
    }

    /// Lays this process's records over those on disk, which another build may have added to.
    pub fn save_manifest(&mut self) -> Result<(), Message> {
        let folder = files::or_current(&self.path);
        if self.unsaved.is_empty() || !folder.exists() {
            return Ok(());
        }
        // Where a folder cannot be locked, builds that end together may lose a record, but never a module.
        let _lock = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
        let mut merged = Manifest::load(folder);
        for name in &self.unsaved {
            match self.manifest.units.get(name) {
                Some(record) => merged.units.insert(name.clone(), record.clone()),
                None => merged.units.remove(name),
            };
        }
        merged
            .save(folder)
            .map_err(|error| Message::cannot("write", &self.path.join(manifest::FILE_NAME), error))?;
        self.unsaved.clear();
        self.is_rearranged = false;
        Ok(())
    }

    fn way_to(&self, path: &Path) -> String {
        files::portable(files::or_current(&files::relative(path, &self.path)))
    }
}

fn describe(unit_name: &str, output: Output, module: &Module) -> ModuleRecord {
    let path = match module.kernels.first() {
        Some(kernel) if output == Output::ProgramPerKernel => format!("{unit_name}/{}.spv", kernel.name),
        _ => format!("{unit_name}.spv"),
    };
    let kernel_hashes =
        module.kernels.iter().map(|kernel| (kernel.name.clone(), hexadecimal(kernel.code_hash)));
    ModuleRecord {
        path,
        kernels: module.kernels.iter().map(|kernel| kernel.name.clone()).collect(),
        hashes: Hashes {
            module: hexadecimal(xxh3_128(&module.bytes)),
            kernels: kernel_hashes.collect(),
            ..Hashes::default()
        },
    }
}

/// Removes the unwanted files that were written beside a module, unless someone has changed them.
fn remove_reflections(
    module: &Path,
    hashes: &Hashes,
    is_unwanted: impl Fn(&str) -> bool,
    rebuild: &mut Rebuild,
) {
    // The manifest is only a file, so what it gives may be no extension at all.
    let is_extension = |text: &str| text.chars().all(char::is_alphanumeric);
    for (extension, hash) in
        hashes.reflections.iter().filter(|(text, _)| is_extension(text) && is_unwanted(text))
    {
        let path = reflection::path_beside(module, extension);
        if hash_of_file(&path).as_ref() == Some(hash)
            && let Err(error) = fs::remove_file(&path)
        {
            rebuild.add_problems([Message::cannot("remove", &path, error)]);
        }
    }
}

fn hash_of_file(path: &Path) -> Option<String> {
    // Reading a pipe or a device might never end.
    let bytes = path.is_file().then(|| fs::read(path))?.ok()?;
    Some(hexadecimal(xxh3_128(&bytes)))
}

fn hexadecimal(hash: u128) -> String {
    format!("{hash:032x}")
}
