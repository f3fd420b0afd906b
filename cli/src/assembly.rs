//! `spvc dis` and `spvc as`.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use crate::arguments::Arguments;
use crate::direct;
use crate::report::{Message, Place};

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
    let from_stream = || {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = if input == Path::new(STANDARD_STREAM) { from_stream() } else { fs::read(input) };
    bytes.map_err(|error| Message::cannot("read", input, error))
}
