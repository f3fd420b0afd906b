//! `spvc dis` and `spvc as`.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::arguments::Arguments;
use crate::report::{Message, Place};
use crate::{direct, files};

const STANDARD_STREAM: &str = "-";

pub fn disassemble(arguments: &Arguments) -> Result<(), Message> {
    let input = &arguments.paths[0];
    let text = spvc_db::disassemble(&read(input)?).map_err(|error| Message::cannot("read", input, error))?;
    let destination = arguments.out_file.as_deref().unwrap_or(Path::new(STANDARD_STREAM));
    direct::write(destination, text.as_bytes(), &arguments.paths)
}

pub fn assemble(arguments: &Arguments) -> Result<(), Message> {
    let input = &arguments.paths[0];
    let bytes = read(input)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let module = spvc_db::assemble(&text)
        .map_err(|error| Message::error(error.message).at(Some(Place::in_text(input, &text, error.span))))?;
    direct::write(&direct::destination(arguments, input, "spv"), &module, &arguments.paths)
}

fn read(input: &Path) -> Result<Vec<u8>, Message> {
    let bytes = if input == Path::new(STANDARD_STREAM) {
        files::read_to_end(io::stdin())
    } else {
        File::open(input).and_then(files::read_to_end)
    };
    bytes.map_err(|error| Message::cannot("read", input, error))
}
