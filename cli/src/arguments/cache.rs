//! Which disk cache a command uses, by its flags and the environment.

use std::io;
use std::path::PathBuf;

use spvc_db::Cache;

use super::{Arguments, Command};
use crate::report::Message;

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
        Choice::Usual if is_on_by_default => Cache::usual_folder()?,
        Choice::Usual => Cache::named_folder()?,
    };
    Some(Cache::with_usual_limit(folder, |text| Message::warning(text).print(arguments.format)))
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
