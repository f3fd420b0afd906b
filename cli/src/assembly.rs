//! `spvc dis` and `spvc as`.

use std::io;
use std::path::Path;

use crate::arguments::Arguments;
use crate::destination::{Destination, STANDARD_STREAM, writer_sparing};
use crate::files;
use crate::report::{Message, Place};

pub fn disassemble(arguments: &Arguments) -> Result<(), Message> {
    let input = &arguments.paths[0];
    let text = spvc_db::disassemble(&read(input)?).map_err(|error| Message::cannot("read", input, error))?;
    write(text.as_bytes(), Destination::standard_output(), arguments)
}

pub fn assemble(arguments: &Arguments) -> Result<(), Message> {
    let input = &arguments.paths[0];
    let bytes = read(input)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let module = spvc_db::assemble(&text)
        .map_err(|error| Message::error(error.message).at(Some(Place::in_text(input, &text, error.span))))?;
    write(&module, Destination::after(input, "spv"), arguments)
}

fn read(input: &Path) -> Result<Vec<u8>, Message> {
    let bytes = if input == Path::new(STANDARD_STREAM) {
        files::read_to_end(io::stdin())
    } else {
        files::read_named(input)
    };
    bytes.map_err(|error| Message::cannot("read", input, error))
}

fn write(bytes: &[u8], default: Destination, arguments: &Arguments) -> Result<(), Message> {
    Destination::or(arguments.out_file.as_deref(), default)?.write(bytes, &mut writer_sparing([], arguments))
}
