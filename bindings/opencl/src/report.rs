//! What the user is told. `spvc run` sums up a file to which every process appends its events as they happen, so the sum
//! is right even if the application starts others, or crashes.

use std::fs::File;
use std::io::{self, Write};

use crate::settings::SETTINGS;

/// `docs/run.md` lists the lines that these become.
pub enum Event<'a> {
    Loaded,
    Compiled,
    /// With why.
    Failed(&'a str),
    FellBack(&'a str),
    /// With the kernel's name.
    Built(&'a str),
    Cached(&'a str),
}

pub fn record(event: Event) {
    let Some(path) = &SETTINGS.report else {
        // With nobody to sum up, a fall-back must still not pass in silence.
        if let Event::FellBack(reason) = event {
            say(&format!("a program went to the driver's compiler: {reason}"));
        }
        return;
    };
    let (word, detail) = match event {
        Event::Loaded => ("loaded", ""),
        Event::Compiled => ("compiled", ""),
        Event::Failed(reason) => ("failed", reason),
        Event::FellBack(reason) => ("fallback", reason),
        Event::Built(kernel) => ("built", kernel),
        Event::Cached(kernel) => ("cached", kernel),
    };
    let line = format!("{word} {}", detail.replace(['\n', '\r'], " ")).trim_end().to_owned() + "\n";
    // A process that outlives `spvc run` finds the folder gone, and has nobody to tell.
    let _ = File::options()
        .create(true)
        .append(true)
        .open(path)
        .and_then(|mut file| file.write_all(line.as_bytes()));
}

/// Writes a line to standard error.
pub fn say(line: &str) {
    show(&format!("spvc: {line}\n"));
}

pub fn show(text: &str) {
    // With standard error closed, there is nowhere left to complain.
    let _ = io::stderr().write_all(text.as_bytes());
}
