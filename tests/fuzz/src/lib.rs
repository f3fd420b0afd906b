//! What the fuzz targets share. libFuzzer ends the process at any panic, even one that a `Session` would catch.

// The command is no library, so the files that read `spvc.toml` and show messages are compiled here again.
#[path = "../../../cli/src/arguments"]
mod arguments {
    pub mod device;
}
#[path = "../../../cli/src/files/mod.rs"]
pub mod files;
#[path = "../../../cli/src/project"]
pub mod project {
    #[expect(dead_code)]
    mod config;
    mod pattern_index;
    #[expect(dead_code)]
    mod variant;

    pub use config::{Config, FILE_NAME};
}
#[path = "../../../cli/src/report"]
pub mod report {
    #[expect(dead_code)]
    mod message;
    mod render;
    mod status;

    pub use message::{Message, Place, Result, did_you_mean};
    pub use render::{Format, print};
    pub use status::Status;
}

mod modules;
mod mutation;
mod sources;

use spvc_db::{Compilation, Reflection};

pub use modules::{link, round_trip};
pub use mutation::mutate_source;
pub use sources::{enter_scratch_folder, unit_of};

/// Prints the diagnostics, and describes the modules.
pub fn show(compilation: &Compilation) {
    // Rendering takes longer than compiling.
    for message in report::Message::all_of(compilation).iter().take(2) {
        message.print(report::Format::Human);
    }
    for module in &compilation.modules {
        for form in [Reflection::Json, Reflection::C, Reflection::Rust] {
            module.reflect(form, "main");
        }
    }
}
