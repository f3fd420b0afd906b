//! Where the user keeps the cache, and how large it may grow. The command and the OpenCL layer must agree on both.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use super::Cache;

const LIMIT_VARIABLE: &str = "SPVC_CACHE_MAX_MIB";
const DEFAULT_MAX_MIB: u64 = 1024;

impl Cache {
    /// The environment variable that names the folder.
    pub const FOLDER_VARIABLE: &str = "SPVC_CACHE_DIR";

    /// The folder that [`Self::FOLDER_VARIABLE`] names.
    pub fn named_folder() -> Option<PathBuf> {
        variable(Self::FOLDER_VARIABLE).map(PathBuf::from)
    }

    /// That folder, or else `spvc` in the user's cache folder.
    pub fn usual_folder() -> Option<PathBuf> {
        Self::named_folder().or_else(|| Some(dirs::cache_dir()?.join("spvc")))
    }

    /// One with the limit of `SPVC_CACHE_MAX_MIB`, or the default. `warn` is told if that is no number.
    pub fn with_usual_limit(folder: impl Into<PathBuf>, warn: impl FnOnce(String)) -> Self {
        let max_mib = variable(LIMIT_VARIABLE).map_or(DEFAULT_MAX_MIB, |value| {
            let value = value.to_string_lossy();
            value.parse().unwrap_or_else(|_| {
                warn(format!(
                    "{LIMIT_VARIABLE} must be a whole number, not `{value}`; using {DEFAULT_MAX_MIB}"
                ));
                DEFAULT_MAX_MIB
            })
        });
        Self::new(folder, max_mib.saturating_mul(1 << 20))
    }
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
