//! Runs compiled modules for the scoreboard. It needs only Vulkan's loader, so it can be copied to another machine.

mod cases;
mod compare;

use std::env;

use anyhow::{Result, bail};
use spvc_example_vulkan::{Device, Validation};

const USAGE: &str = "usage: vulkan-runner [--validate] run-cases [MODULE ITEMS]...
       vulkan-runner [--validate] compare PLAN";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let (validation, arguments) = match &arguments[..] {
        ["--validate", rest @ ..] => (Validation::On, rest),
        all => (Validation::Off, all),
    };
    let open = || Device::open(validation).inspect(|device| eprintln!("device: {}", device.name));
    match arguments {
        ["run-cases", rest @ ..] if rest.len() % 2 == 0 => cases::run(&open()?, rest.as_chunks().0),
        ["compare", plan] => compare::run(&open()?, plan.as_ref()),
        _ => bail!(USAGE),
    }
}
