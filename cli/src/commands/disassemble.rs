//! `spvc dis`.

use super::assemble::{read, write};
use crate::arguments::Arguments;
use crate::output::destination::Destination;
use crate::report::{Message, Result};

pub fn run(arguments: &Arguments) -> Result<()> {
    let input = &arguments.paths[0];
    let text = spvc_db::disassemble(&read(input)?).map_err(|error| Message::cannot("read", input, error))?;
    write(text.as_bytes(), Destination::standard_output(), arguments)
}
