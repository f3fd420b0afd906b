//! `--device-info`: compiles for the device that a file describes.

use std::path::Path;

use spvc_db::Options;

use crate::files;
use crate::report::Message;

pub fn apply(description: &Path, options: &mut Options) -> Result<(), Message> {
    let text =
        files::read_named_text(description).map_err(|error| Message::cannot("read", description, error))?;
    options.set_device(&text).map_err(|error| Message::cannot("take a device from", description, error))
}
