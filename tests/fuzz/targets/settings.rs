//! `spvc.toml`, to the options of a source or to a message.

#![no_main]

use std::fs;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use spvc_fuzz::project::{Config, FILE_NAME};
use spvc_fuzz::report::Format;

fuzz_target!(|input: &[u8]| {
    spvc_fuzz::enter_scratch_folder();
    fs::write(FILE_NAME, input).unwrap();
    let source = Path::new("gemm.cl");
    let messages = match Config::load(Path::new(FILE_NAME)) {
        Ok(config) => {
            config.exclude.matches(source, false);
            config.first_options_for(source);
            config.unused_sections([source].into_iter())
        }
        Err(message) => vec![message],
    };
    messages.iter().for_each(|message| message.print(Format::Human));
    // Truncating a file makes ext4 write it to disk.
    fs::remove_file(FILE_NAME).unwrap();
});
