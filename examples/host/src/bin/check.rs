//! `check [FOLDER]` runs the modules that `spvc build examples` wrote to FOLDER, and checks their results.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use spvc_example_host::device::Device;
use spvc_example_host::examples::EXAMPLES;

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("spvc-out".into()));
    let device = Device::open()?;
    for example in EXAMPLES {
        let outcome = example.run(&device, &folder.join(example.unit).with_extension("spv"))?;
        println!("{}: {outcome}", example.kernel);
        ensure!(outcome.is_right(), "`{}` gave a wrong result", example.kernel);
    }
    Ok(())
}
