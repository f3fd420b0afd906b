//! The disk cache, which only ever saves time: one that is missing or cannot be written fails no build.

use std::io;
use std::sync::Once;

use crate::report;
use crate::settings::SETTINGS;

/// As [`spvc_db::Cache::get`].
pub fn get<T>(key: &str, accept: impl FnMut(&[u8]) -> Option<T>) -> Option<T> {
    SETTINGS.cache.as_ref()?.get(key.as_bytes(), accept)
}

/// `make` is called only if there is a cache.
pub fn put(key: &str, make: impl FnOnce() -> Option<Vec<u8>>) {
    if let Some(cache) = &SETTINGS.cache
        && let Some(bytes) = make()
    {
        warn_once(cache.put(key.as_bytes(), &bytes));
    }
}

pub fn warn_once(written: io::Result<()>) {
    static WARNING: Once = Once::new();
    if let Err(error) = written {
        WARNING.call_once(|| report::say(&format!("warning: {error}")));
    }
}
