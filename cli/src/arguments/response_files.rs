//! `@FILE` on the command line, which stands for the words in that file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::files;

/// Far more than any build nests, and few enough that a file that names itself stops at once.
const MAX_FILES: usize = 1000;

/// Replaces each `@FILE` with its words, which are quoted as in a shell and may name further files.
/// Their paths start at `folder`. Gives the words, and the files.
pub fn expand(
    words: impl Iterator<Item = OsString>,
    folder: &Path,
) -> Result<(Vec<OsString>, Vec<PathBuf>), String> {
    let mut pending: Vec<OsString> = words.collect();
    pending.reverse();
    let (mut expanded, mut read) = (Vec::with_capacity(pending.len()), Vec::new());
    while let Some(word) = pending.pop() {
        let Some(path) = word.to_str().and_then(|word| word.strip_prefix('@')) else {
            expanded.push(word);
            continue;
        };
        read.push(folder.join(path));
        if read.len() > MAX_FILES {
            return Err(format!(
                "`@{path}` leads to more than {MAX_FILES} files of options; does it name itself?"
            ));
        }
        let text = files::read_named_text(&folder.join(path))
            .map_err(|error| format!("cannot read the options in `{path}`: {error}"))?;
        let words = shlex::split(&text).ok_or_else(|| format!("a quote in `{path}` is never closed"))?;
        pending.extend(words.into_iter().rev().map(OsString::from));
    }
    Ok((expanded, read))
}
