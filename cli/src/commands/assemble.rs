//! `spvc as`.

use std::io;
use std::path::Path;

use spvc_db::Location;

use crate::arguments::Arguments;
use crate::files;
use crate::output::destination::{Destination, STANDARD_STREAM, writer_sparing};
use crate::report::{Message, Result};

pub fn run(arguments: &Arguments) -> Result<()> {
    let input = &arguments.paths[0];
    let bytes = read(input)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let module = spvc_db::assemble(&text).map_err(|error| {
        Message::error(error.message).at(Some(Location::in_text(input, &text, error.span)))
    })?;
    write(&module, Destination::after(input, "spv"), arguments)
}

pub(super) fn read(input: &Path) -> Result<Vec<u8>> {
    let bytes = if input == Path::new(STANDARD_STREAM) {
        files::read_to_end(io::stdin())
    } else {
        files::read_named(input)
    };
    bytes.map_err(|error| Message::cannot("read", input, error))
}

pub(super) fn write(bytes: &[u8], default: Destination, arguments: &Arguments) -> Result<()> {
    Destination::or(arguments.out_file.as_deref(), default)?.write(bytes, &mut writer_sparing([], arguments))
}
