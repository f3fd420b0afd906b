//! `spvc init`.

use std::fs;

use super::config::FILE_NAME;
use crate::arguments::Arguments;
use crate::files::Writer;
use crate::report::{Message, say};

pub fn init(arguments: &Arguments) -> Result<(), Message> {
    let folder = arguments.paths.first().cloned().unwrap_or_default();
    let path = folder.join(FILE_NAME);
    fs::create_dir_all(&folder)
        .and_then(|()| Writer::create(&path, include_bytes!("template.toml")))
        .map_err(|error| Message::cannot("create", &path, error))?;
    say(&format!("Wrote {}", path.display()));
    Ok(())
}
