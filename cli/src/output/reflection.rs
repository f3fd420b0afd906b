//! The files that `--reflect` puts beside a module.

use std::path::{Path, PathBuf};

use spvc_db::{Module, Reflection};

use crate::report::{Message, Result};

/// The module's whole name stays in it, so that `blur.cl` never overwrites a `blur.h` of the user's.
pub fn path_beside(module: &Path, extension: &str) -> PathBuf {
    module.with_added_extension(extension)
}

/// Describes a module that goes to `path`.
pub fn text(module: &Module, path: &Path, form: Reflection) -> Result<String> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = module.reflect(form, &name);
    text.ok_or_else(|| Message::error("`--reflect` describes only kernels that are compiled from source"))
}
