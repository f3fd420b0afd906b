//! `spvc-manifest.json`, which tells a host what each module is, and tells spvc which files are its own.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::{fs, io};

use serde::{Deserialize, Serialize};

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

impl Manifest {
    /// A manifest that is missing, damaged or of another version vouches for no file.
    pub fn load(folder: &Path) -> Self {
        let read = || serde_json::from_slice::<Self>(&fs::read(folder.join(FILE_NAME)).ok()?).ok();
        let mut units =
            read().filter(|manifest| manifest.version == VERSION).map(|read| read.units).unwrap_or_default();
        let stays_inside =
            |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        units.retain(|_, unit| unit.modules.iter().all(|module| stays_inside(&module.path)));
        Self { version: VERSION, units }
    }

    pub fn save(&self, folder: &Path) -> io::Result<()> {
        files::replace(&folder.join(FILE_NAME), (serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }
}

impl UnitRecord {
    /// What a host reads of the record.
    pub fn without_hashes(&self) -> Self {
        let mut record = self.clone();
        record.modules.iter_mut().for_each(|module| module.hashes = Hashes::default());
        record
    }
}
