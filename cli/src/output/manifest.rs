//! `spvc-manifest.json`, which tells a host what each module is, and tells spvc which files are its own.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use spvc_db::{Module, Requirements};
use xxhash_rust::xxh3::xxh3_128;

use super::reflection;
use crate::files;

pub const FILE_NAME: &str = "spvc-manifest.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    pub units: BTreeMap<String, UnitRecord>,
}

/// Paths start at the output folder, so that it can move with the sources.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitRecord {
    pub source: String,
    pub origin: String,
    pub defines: Vec<String>,
    pub driver_options: Vec<String>,
    pub modules: Vec<ModuleRecord>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModuleRecord {
    pub path: String,
    pub kernels: Vec<String>,
    #[serde(default)]
    pub requirements: Requirements,
    pub hashes: Hashes,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hashes {
    pub module: String,
    /// Of each kernel's code, by name.
    pub kernels: BTreeMap<String, String>,
    /// Of each file that describes the module, by its extension.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub reflections: BTreeMap<String, String>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self { version: VERSION, units: BTreeMap::new() }
    }
}

impl Manifest {
    /// A manifest that is missing, damaged or of another version vouches for no file.
    pub fn load(folder: &Path) -> Option<Self> {
        let mut manifest: Self =
            serde_json::from_slice(&files::read_regular(&folder.join(FILE_NAME)).ok()?).ok()?;
        manifest.units.retain(|_, unit| unit.stays_inside());
        (manifest.version == VERSION).then_some(manifest)
    }

    pub fn to_json(&self) -> io::Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }
}

impl UnitRecord {
    /// What a host reads of the record.
    pub fn without_hashes(&self) -> Self {
        let mut record = self.clone();
        record.modules.iter_mut().for_each(|module| module.hashes = Hashes::default());
        record
    }

    /// The manifest is only a file, so its paths may lead anywhere, and its extensions be none at all.
    pub fn stays_inside(&self) -> bool {
        let is_extension = |text: &String| text.chars().all(char::is_alphanumeric);
        self.modules.iter().all(|module| {
            Path::new(&module.path).components().all(|part| matches!(part, Component::Normal(_)))
                && module.hashes.reflections.keys().all(is_extension)
        })
    }
}

impl ModuleRecord {
    pub fn is_of(&self, module: &Module) -> bool {
        self.hashes.module == hexadecimal(module.hash)
    }

    /// Within the output folder.
    pub fn folder(&self) -> &Path {
        Path::new(&self.path).parent().unwrap_or(Path::new(""))
    }

    /// The module's reflections and the module, each with its hash.
    pub fn files<'a>(&'a self, out_dir: &Path) -> impl Iterator<Item = (PathBuf, &'a String)> + use<'a> {
        let module = out_dir.join(&self.path);
        let last = (module.clone(), &self.hashes.module);
        let beside =
            move |(extension, hash): (&String, _)| (reflection::path_beside(&module, extension), hash);
        self.hashes.reflections.iter().map(beside).chain([last])
    }
}

/// Spells paths from the output folder, as the manifest has them.
pub struct Ways {
    out_dir: PathBuf,
    to_folders: FxHashMap<PathBuf, PathBuf>,
}

impl Ways {
    pub fn new(out_dir: &Path) -> Self {
        Self { out_dir: out_dir.to_owned(), to_folders: FxHashMap::default() }
    }

    pub fn to(&mut self, path: &Path) -> String {
        let (folder, name) = path.parent().zip(path.file_name()).unwrap_or((path, "".as_ref()));
        let way = self.to_folders.entry(folder.to_owned()).or_insert_with(|| {
            let by_spelling = files::relative(folder, &self.out_dir);
            // A `..` leads elsewhere if the output folder is reached through a link.
            let [from, reached, meant] =
                [&self.out_dir, &self.out_dir.join(&by_spelling), folder].map(files::real_path);
            if reached == meant { by_spelling } else { files::relative(&meant, &from) }
        });
        // The way to the output folder, or to one above it, does not pass through the folder above that.
        let is_above = || files::absolute(&self.out_dir).starts_with(files::absolute(path));
        let way = if way.ends_with("..") && is_above() {
            files::relative(path, &self.out_dir)
        } else {
            way.join(name)
        };
        files::portable(files::or_current(&files::tidy(&way)))
    }

    /// Where a way leads, unless it is certain that nothing is there. A build that spelled the output folder in
    /// another way may have meant it by its spelling.
    pub fn follow(&self, way: &str) -> Option<PathBuf> {
        let path = self.out_dir.join(way);
        let is_absent = |path: &PathBuf| {
            path.metadata()
                .is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
        };
        [files::absolute(&path), files::real_path(&path)].into_iter().find(|path| !is_absent(path))
    }
}

/// `None` for anything but a regular file, a link to one included.
pub fn hash_of_file(path: &Path) -> Option<String> {
    if path.is_symlink() {
        return None;
    }
    Some(hash_of(&files::read_regular(path).ok()?))
}

pub fn hash_of(bytes: &[u8]) -> String {
    hexadecimal(xxh3_128(bytes))
}

pub fn hexadecimal(hash: u128) -> String {
    format!("{hash:032x}")
}
