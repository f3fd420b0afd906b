//! `--device-info`: compiles for the device that a file describes.

use std::io;
use std::path::Path;

use spvc_db::Options;

use crate::report::{Message, Result};

/// `text` is what came of reading `description`.
pub fn apply(description: &Path, text: io::Result<String>, options: &mut Options) -> Result<()> {
    let text = text.map_err(|error| Message::cannot("read", description, error))?;
    options.set_device(&text).map_err(|error| Message::cannot("take a device from", description, error))
}
