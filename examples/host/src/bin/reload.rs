//! `reload [FOLDER]` has spvc watch the example kernels, and on each save runs those that changed.
//!
//! The compiler is `$SPVC`, or else `spvc` on the PATH.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, io, thread};

use anyhow::{Context, Result};
use spvc_example_host::device::Device;
use spvc_example_host::examples::EXAMPLES;

fn main() -> Result<()> {
    let device = Device::open()?;
    // The folder starts empty, so the first rebuild writes every module.
    let modules = tempfile::tempdir()?;
    let mut watcher = Command::new(env::var_os("SPVC").unwrap_or("spvc".into()))
        .args(["watch", "--split-kernels", "--message-format", "json", "--out-dir"])
        .arg(modules.path())
        .arg(env::args_os().nth(1).unwrap_or("examples".into()))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot start spvc: put it on the PATH, or set SPVC")?;
    let events = BufReader::new(watcher.stdout.take().context("spvc has no output")?);

    let follower = thread::spawn(move || {
        for line in events.lines().map_while(Result::ok) {
            if let Err(error) = follow(&device, &line) {
                eprintln!("error: {error:#}");
            }
        }
    });
    eprintln!("Edit a kernel and save it. Press Enter to stop.");
    io::stdin().lines().next();
    watcher.kill()?;
    watcher.wait()?;
    follower.join().expect("the thread that follows events panicked");
    Ok(())
}

/// At the end of a rebuild, runs the modules that it wrote. The driver never sees the others again.
fn follow(device: &Device, line: &str) -> Result<()> {
    let event: serde_json::Value = serde_json::from_str(line)?;
    if event["event"] != "finished" {
        return Ok(());
    }
    let written = event["written"].as_array().context("the event does not say what was written")?;
    for path in written.iter().filter_map(|path| path.as_str()).map(Path::new) {
        // With `--split-kernels`, a module has its kernel's name.
        match EXAMPLES.iter().find(|example| path.file_stem() == Some(example.kernel.as_ref())) {
            Some(example) => println!("{}: {}", example.kernel, example.run(device, path)?),
            None => eprintln!("this program has no input for {}", path.display()),
        }
    }
    println!("modules written: {}, errors: {}", written.len(), event["errors"]);
    Ok(())
}
