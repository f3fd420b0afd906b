//! The layer has no command line, so all that it is told is in the environment when the loader initialises it.

use std::env;
use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::sync::LazyLock;

use spvc_db::Cache;

/// Its paths are absolute, since the application may change its working folder.
pub struct Settings {
    /// The driver's own compiler is never called.
    pub is_strict: bool,
    pub cache: Option<Cache>,
    /// The files and folders that may be edited while the application runs.
    pub watched: Vec<PathBuf>,
    /// The file that gets a line for each event.
    pub report: Option<PathBuf>,
    /// What is wrong with the variables.
    pub warnings: Vec<String>,
}

pub static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
    let mut warnings = Vec::new();
    let folder = if is_on("SPVC_NO_CACHE") { None } else { Cache::usual_folder().and_then(absolute) };
    let cache = folder.map(|folder| Cache::with_usual_limit(folder, |text| warnings.push(text)));

    let list = variable("SPVC_WATCH").unwrap_or_default();
    let watched: Vec<PathBuf> = env::split_paths(&list).filter_map(absolute).collect();
    let missing = watched.iter().filter(|path| !path.exists());
    warnings.extend(missing.map(|path| format!("there is no `{}` to watch", path.display())));

    let report = variable("SPVC_REPORT").and_then(|path| absolute(path.into()));
    Settings { is_strict: is_on("SPVC_STRICT"), cache, watched, report, warnings }
});

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| value != "0")
}

/// `None` for an empty path.
fn absolute(path: PathBuf) -> Option<PathBuf> {
    path::absolute(path).ok()
}
