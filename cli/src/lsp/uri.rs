//! Between URIs and paths (RFC 8089).

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::files;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const RESERVED_IN_PATHS: &AsciiSet = &RESERVED.remove(b'/').remove(b':');

/// A document that is no file, such as `untitled:1`, gets a path in the current folder that no file is likely to have.
pub fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_ref().strip_prefix("file:") else {
        return files::absolute(Path::new(&utf8_percent_encode(uri.as_ref(), RESERVED).to_string()));
    };
    let local = ["//localhost/", "///"].into_iter().find_map(|authority| rest.strip_prefix(authority));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8_lossy();
    // On Windows, a path with a drive replaces the root that it is joined to.
    files::absolute(&Path::new("/").join(&*path))
}

pub fn of_path(path: &Path) -> Uri {
    let path = files::portable(path);
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), RESERVED_IN_PATHS)).into()
}
