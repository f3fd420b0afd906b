//! `vulkan-reload [FILE]` compiles `row_sums` for Vulkan and runs it, and again whenever one of its files is saved.
//!
//! The session remembers its work, so a save compiles only the functions that it changed.

use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::{Result, anyhow, bail};
use spvc_db::{Compilation, Options, Output, Session};
use spvc_example_vulkan::{Argument, Buffer, Device, Program, Range, Validation};

const POLL: Duration = Duration::from_millis(50);

fn main() -> Result<()> {
    let device = Device::open(Validation::Off)?;
    let path = env::args_os().nth(1).unwrap_or("examples/reduction.cl".into());
    let mut session = Session::new();
    let unit = session.add_unit(path, Options::parse(["-target", "vulkan"])?, Output::Program);

    eprintln!("Running on {}. Edit the kernel and save it. Press Enter to stop.", device.name);
    let keyboard = thread::spawn(|| io::stdin().lines().next());
    loop {
        let start = Instant::now();
        let compilation = session.compile(unit).map_err(|_| anyhow!("the build was cancelled"))?;
        let took = start.elapsed();
        match row_sums(&device, &compilation) {
            Ok(result) => println!("compiled in {took:.1?}: {result}"),
            Err(error) => println!("error: {error:#}"),
        }

        let files = || compilation.files.iter().chain(&compilation.missing_files);
        while files().filter(|file| session.reload(file)).count() == 0 {
            if keyboard.is_finished() {
                return Ok(());
            }
            thread::sleep(POLL);
        }
    }
}

/// Runs the kernel on small whole numbers, whose sums are exact in any order.
fn row_sums(device: &Device, compilation: &Compilation) -> Result<String> {
    for diagnostic in &compilation.diagnostics {
        let place = diagnostic.location.as_ref().map(|at| format!("{}:{}: ", at.path.display(), at.line));
        eprintln!("{}{}", place.unwrap_or_default(), diagnostic.message);
    }
    let [module] = &compilation.modules[..] else { bail!("the source gives no module") };

    let (rows, width, group) = (6, 1000, 64);
    let elements: Vec<f32> = (0..rows * width).map(|index| (index * 7 % 11) as f32).collect();
    let matrix = Buffer::new(device, &elements)?;
    let sums = Buffer::new(device, &vec![0.0_f32; rows as usize])?;
    let arguments = [
        Argument::Buffer(&matrix),
        Argument::value(&width),
        Argument::Buffer(&sums),
        Argument::Local { bytes: group * size_of::<f32>() as u32 },
    ];
    let program = Program::load(device, &module.bytes)?;
    let outcome = program.run("row_sums", &Range::new([rows * group], [group]), &arguments)?;

    let sums: Vec<f32> = sums.read()?;
    let on_host: Vec<f32> = elements.chunks(width as usize).map(|row| row.iter().sum()).collect();
    let verdict = if sums == on_host { "matches" } else { "differs from" };
    Ok(format!("{}{sums:?}, which {verdict} the host's result", outcome.printed))
}
