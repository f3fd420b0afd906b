//! `spvc init`.

use std::fs::{self, File};
use std::io::Write;

use super::config::FILE_NAME;
use crate::arguments::Arguments;
use crate::report::{Message, say};

pub fn init(arguments: &Arguments) -> Result<(), Message> {
    let folder = arguments.paths.first().cloned().unwrap_or_default();
    let path = folder.join(FILE_NAME);
    fs::create_dir_all(&folder)
        .and_then(|()| File::create_new(&path))
        .and_then(|mut file| file.write_all(include_bytes!("template.toml")))
        .map_err(|error| Message::cannot("create", &path, error))?;
    say(&format!("Wrote {}", path.display()));
    Ok(())
}
