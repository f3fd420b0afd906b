//! Finds test sources, and reads the `// key: value` comments that say what must happen to them.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use spvc_db::Options;
use walkdir::WalkDir;

use crate::target::Target;

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        Ok(Self { text: fs::read_to_string(&path)?, path })
    }

    /// Every `.cl`, `.clcpp` and `.c` file under a folder.
    pub fn all_in(folder: &str) -> Result<Vec<Self>> {
        let mut sources = Vec::new();
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if matches!(path.extension().and_then(OsStr::to_str), Some("cl" | "clcpp" | "c")) {
                sources.push(Self::read(path)?);
            }
        }
        ensure!(!sources.is_empty(), "no tests in {folder}");
        Ok(sources)
    }

    /// The path without its extension, spelled alike on every system.
    pub fn name(&self) -> String {
        self.path.with_extension("").display().to_string().replace('\\', "/")
    }

    pub fn headers(&self, key: &str) -> impl Iterator<Item = &str> {
        self.text.lines().filter_map(move |line| {
            Some(line.strip_prefix("// ")?.strip_prefix(key)?.strip_prefix(':')?.trim())
        })
    }

    pub fn header(&self, key: &str) -> Option<&str> {
        self.headers(key).next()
    }

    pub fn options(&self) -> Result<Options> {
        self.options_for(Target::OpenCl)
    }

    pub fn options_for(&self, target: Target) -> Result<Options> {
        let mut words = Vec::from_iter(target.options().iter().map(|&word| word.to_owned()));
        for line in self.headers("options") {
            words.extend(shlex::split(line).context("the options have an open quote")?);
        }
        Ok(Options::parse(words)?)
    }
}
