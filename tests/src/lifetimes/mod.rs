//! Random C++ statements make, copy, move and destroy objects in the order that g++ does on the host, both as
//! generated code and when they are run while compiling, as the initializers of program-scope variables.

mod forms;
mod generate;

use std::ops::RangeInclusive;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use spvc_example_host::device::Argument;

use crate::isolate::Test;
use crate::seeds;
use crate::source::Source;
use crate::target::Target;

const SEEDS_OF_A_PROGRAM: u64 = 25;
/// The size of the prelude's `Log`.
const LOG_INTS: usize = 1024;
const EVENTS: [&str; 10] =
    ["", "make", "copy", "move", "end", "assign", "move-assign", "call", "value", "size"];

pub fn tests(target: Target) -> Result<Vec<Test>> {
    let test = |seeds: RangeInclusive<u64>| {
        let (name, seeds) = (format!("{}-{}", seeds.start(), seeds.end()), Vec::from_iter(seeds));
        Test::new(target.test_name(format!("lifetimes/{name}")), move || check(target, &name, &seeds))
    };
    // A Vulkan driver inlines everything, and lavapipe then takes long over a large program.
    let (quick, length) = if target == Target::Vulkan { (1..=3, 1) } else { (1..=50, SEEDS_OF_A_PROGRAM) };
    Ok(seeds::batches("SPVC_LIFETIME_SEEDS", quick, length)?.into_iter().map(test).collect())
}

/// Its kernel gives two logs for each seed: one that it records, and one that the program starts with.
fn program(seeds: &[u64], is_for_clang: bool) -> String {
    let (mut text, mut body) = (format!("#define LOG_INTS {LOG_INTS}\n"), String::new());
    text += include_str!("prelude.clcpp");
    for &seed in seeds {
        text += &format!(
            "\n{}global Log early{seed} = record<Seed{seed}>();\n",
            generate::class(seed, is_for_clang)
        );
        body += &format!("*logs++ = record<Seed{seed}>(); *logs++ = early{seed};\n");
    }
    text + &format!("kernel void test(global int *out) {{\nauto logs = (global Log *)out;\n{body}}}\n")
}

fn on_host(compiler: &str, source: &str, ints: usize) -> Result<Vec<u32>> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("program");
    let mut build = Command::new(compiler);
    build.args(["-std=c++17", "-w", &format!("-DOUT_INTS={ints}"), "-include", "scoreboard/host.hpp"]);
    let built = build
        .args(["-x", "c++", source, "-o"])
        .arg(&program)
        .output()
        .with_context(|| format!("cannot run {compiler}"))?;
    ensure!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let ran = Command::new(&program).output()?;
    ensure!(ran.status.success(), "on the host, {source} ends with {}", ran.status);
    let values = String::from_utf8(ran.stdout)?;
    values.split_whitespace().map(|value| Ok(value.parse::<i32>()?.cast_unsigned())).collect()
}

fn on_device(target: Target, source: &Source, ints: usize) -> Result<Vec<u32>> {
    let mut out = vec![0; ints];
    // The driver would spend most of the time on inlining.
    let kernel = target.build(source, "-cl-std=CL2.0 -cl-opt-disable", "test")?;
    kernel.run([1], [1], &mut [Argument::buffer(&mut out)])?;
    Ok(out)
}

/// The events of a log around a position.
fn excerpt(log: &[u32], position: usize) -> String {
    let events = log[1..].iter().skip(position.saturating_sub(4)).take(12).take_while(|&&event| event != 0);
    let show = |&event: &u32| {
        format!("{} {}, ", EVENTS.get(event as usize / 1_000_000).unwrap_or(&"mixed"), event % 1_000_000)
    };
    events.map(show).collect()
}

fn check(target: Target, name: &str, seeds: &[u64]) -> Result<()> {
    let path = format!("{}/lifetimes-{target:?}-{name}.clcpp", env!("CARGO_TARGET_TMPDIR"));
    let compiler = env::var("SPVC_LIFETIME_PEER").unwrap_or_else(|_| "g++".into());
    let source = Source { path: "lifetimes.clcpp".into(), text: program(seeds, compiler.contains("clang")) };
    let ints = seeds.len() * 2 * LOG_INTS;
    fs::write(&path, &source.text)?;
    let (expected, actual) =
        (on_host(&compiler, &path, ints)?, on_device(target, &source, ints).context(path.clone())?);
    ensure!(expected.len() == ints, "the host gave {} values, not {ints}", expected.len());

    let runs = seeds.iter().flat_map(|seed| [(seed, "generated code"), (seed, "initializer")]);
    let logs = expected.chunks(LOG_INTS).zip(actual.chunks(LOG_INTS));
    let mut differences = String::new();
    for ((seed, how), (expected, actual)) in runs.zip(logs) {
        ensure!(expected[0] > 0, "seed {seed} logs nothing");
        if expected != actual {
            let position = expected[1..].iter().zip(&actual[1..]).take_while(|(a, b)| a == b).count();
            let [expected, actual] = [expected, actual].map(|log| excerpt(log, position));
            differences +=
                &format!("seed {seed}, {how}, event {position}\n  host {expected}\n  spvc {actual}\n");
        }
    }
    ensure!(differences.is_empty(), "in {path}:\n{differences}");
    Ok(())
}
