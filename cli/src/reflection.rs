//! The files that `--reflect` puts beside a module.

use std::path::{Path, PathBuf};

use spvc_db::{Module, Options};

use crate::files;
use crate::report::Message;

/// The module's whole name stays in it, so that `blur.cl` never overwrites a `blur.h` of the user's.
pub fn path_beside(module: &Path, extension: &str) -> PathBuf {
    module.with_added_extension(extension)
}

/// Brings the files up to date, and returns the extension and text of each.
pub fn write(
    module: &Module,
    path: &Path,
    options: &Options,
) -> Result<Vec<(&'static str, String)>, Message> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let written = options.reflections().map(|form| {
        if path == Path::new("-") {
            return Err(Message::error("`--reflect` writes beside the module, so it needs `-o FILE`"));
        }
        let text = module.reflect(form, &name).ok_or_else(|| {
            Message::error("`--reflect` describes only kernels that are compiled from source")
        })?;
        let path = path_beside(path, form.extension());
        if !files::holds(&path, text.as_bytes()) {
            files::replace(&path, text.as_bytes()).map_err(|error| Message::cannot("write", &path, error))?;
        }
        Ok((form.extension(), text))
    });
    written.collect()
}
