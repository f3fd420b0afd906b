//! Runs the kernel that `build.rs` compiled. The program needs no files and no compiler.

use anyhow::{Result, ensure};
use spvc_example_host::device::Device;
use spvc_example_host::examples::EXAMPLES;

const MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/matrix.spv"));

fn main() -> Result<()> {
    let [product, ..] = EXAMPLES;
    let outcome = product.run_module(&Device::open()?, MODULE)?;
    println!("{}: {outcome}", product.kernel);
    ensure!(outcome.is_right(), "the result is wrong");
    Ok(())
}
