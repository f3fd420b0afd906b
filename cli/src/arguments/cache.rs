//! Which disk cache a command uses, by its flags and the environment.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use spvc_db::Cache;

use super::{Arguments, Command};
use crate::report::Message;

const FOLDER_VARIABLE: &str = "SPVC_CACHE_DIR";
const LIMIT_VARIABLE: &str = "SPVC_CACHE_MAX_MIB";
const DEFAULT_MAX_MIB: u64 = 1024;
pub const MIB: u64 = 1 << 20;

/// What the command line says of the cache. The last word on it holds.
#[derive(Default)]
pub enum Choice {
    #[default]
    Usual,
    Folder(PathBuf),
    Off,
}

pub fn chosen(arguments: &Arguments) -> Option<Cache> {
    let is_on_by_default = matches!(arguments.command, Command::Build | Command::Watch | Command::Cache);
    let folder = match &arguments.cache {
        Choice::Off => return None,
        Choice::Folder(folder) => folder.clone(),
        Choice::Usual => match variable(FOLDER_VARIABLE) {
            Some(folder) => folder.into(),
            None => is_on_by_default.then(dirs::cache_dir)??.join("spvc"),
        },
    };
    let max_mib = variable(LIMIT_VARIABLE).map_or(DEFAULT_MAX_MIB, |value| {
        let value = value.to_string_lossy();
        value.parse().unwrap_or_else(|_| {
            let text =
                format!("{LIMIT_VARIABLE} must be a whole number, not `{value}`; using {DEFAULT_MAX_MIB}");
            Message::warning(text).print(arguments.format);
            DEFAULT_MAX_MIB
        })
    });
    Some(Cache::new(folder, max_mib.saturating_mul(MIB)))
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// A cache that cannot be written fails no build.
pub fn warn(error: &io::Error, arguments: &Arguments) {
    let advice = "`--cache-dir` names another folder, and `--no-cache` does without";
    Message::warning(error.to_string()).help(advice).print(arguments.format);
}

#[derive(Clone, Copy)]
pub enum Action {
    Info,
    Clean,
}

impl Action {
    pub fn of(arguments: &Arguments) -> Option<Self> {
        let [word] = arguments.paths.as_slice() else { return None };
        match word.to_str().filter(|_| arguments.option_words.is_empty())? {
            "info" => Some(Self::Info),
            "clean" => Some(Self::Clean),
            _ => None,
        }
    }
}
