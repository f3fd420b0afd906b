//! `spvc init`.

use std::fs;

use crate::arguments::Arguments;
use crate::files::Writer;
use crate::project::CONFIG_NAME;
use crate::report::{Message, Result, say};

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = arguments.paths.first().cloned().unwrap_or_default();
    let path = folder.join(CONFIG_NAME);
    fs::create_dir_all(&folder)
        .and_then(|()| Writer::create(&path, include_bytes!("../project/template.toml")))
        .map_err(|error| Message::cannot("create", &path, error))?;
    say(&format!("Wrote {}", path.display()));
    Ok(())
}
