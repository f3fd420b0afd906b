//! `run-cases` runs each module's `test(global int *out)` as one work-group, and prints a line of JSON as each ends.
//!
//! The line has `module`, and either `error`, or `printed` and `out`, which stops at the last value that is not zero.

use std::fs;
use std::io::{self, Write};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use spvc_example_vulkan::{Argument, Buffer, Device, Program, Range};

const OUT_INTS: usize = 1024;

pub fn run(device: &Device, cases: &[[&str; 2]]) -> Result<()> {
    for &[module, items] in cases {
        let line = run_one(device, module, items)
            .unwrap_or_else(|error| json!({ "module": module, "error": format!("{error:#}") }));
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(())
}

fn run_one(device: &Device, module: &str, items: &str) -> Result<Value> {
    let items = items.parse().with_context(|| format!("`{items}` is not a number of work-items"))?;
    let program = Program::load(device, &fs::read(module)?)?;
    let out = Buffer::new(device, &[0_i32; OUT_INTS])?;
    let outcome = program.run("test", &Range::new([items], [items]), &[Argument::Buffer(&out)])?;
    let values: Vec<i32> = out.read()?;
    let length = values.iter().rposition(|&value| value != 0).map_or(0, |last| last + 1);
    Ok(json!({ "module": module, "out": values[..length], "printed": outcome.printed }))
}
