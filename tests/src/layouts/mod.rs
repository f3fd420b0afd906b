//! Random classes have clang's sizes, alignments and offsets. spvc's are measured by a kernel, so they are those of
//! the module's own types.

mod generate;

use std::fs;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use spvc_example_host::device::Argument;

use self::generate::{Class, PRELUDE, classes};
use crate::isolate::Test;
use crate::linking::run_clang;
use crate::seeds;
use crate::source::Source;
use crate::target::Target;

const SEEDS_IN_A_PROGRAM: u64 = 20;
/// More than any class takes.
const MEMORY_BYTES: usize = 1 << 22;

pub fn tests(target: Target) -> Result<Vec<Test>> {
    // A Vulkan driver inlines everything, and lavapipe then takes long over a large program.
    let (quick, length) = if target == Target::Vulkan { (1..=10, 5) } else { (1..=60, SEEDS_IN_A_PROGRAM) };
    let batches = seeds::batches("SPVC_LAYOUT_SEEDS", quick, length)?;
    let test = |seeds: RangeInclusive<u64>| {
        Test::new(target.test_name(format!("layouts/{}-{}", seeds.start(), seeds.end())), move || {
            check(target, seeds)
        })
    };
    Ok(batches.into_iter().map(test).collect())
}

fn check(target: Target, seeds: RangeInclusive<u64>) -> Result<()> {
    let path = format!("{}/layouts-{target:?}-{}.clcpp", env!("CARGO_TARGET_TMPDIR"), seeds.start());
    let classes: Vec<Class> = seeds.flat_map(classes).collect();
    let source = Source { text: program(&classes), path: path.clone().into() };
    fs::write(&path, &source.text)?;

    let dump = run_clang(&path, &["-fsyntax-only", "-w", "-Xclang", "-fdump-record-layouts-simple"])?;
    let dump = String::from_utf8(dump)?;
    let expected = classes.iter().map(|class| clangs_report(&dump, class)).collect::<Result<Vec<_>>>()?;
    ensure!(
        expected.iter().all(|report| report[0] <= 8 * MEMORY_BYTES as i64),
        "a class in {path} is too large"
    );

    let kernel = target.build(&source, "-cl-std=CL2.0", "test")?;
    let (mut out, mut memory) = (vec![-1i64; expected.iter().map(Vec::len).sum()], vec![0u8; MEMORY_BYTES]);
    kernel.run([1], [1], &mut [Argument::buffer(&mut out), Argument::buffer(&mut memory)])?;

    let mut rest = &out[..];
    for (class, expected) in classes.iter().zip(&expected) {
        let ours = rest.split_off(..expected.len()).expect("`out` has room for all");
        ensure!(ours == expected, "in {path}:\n{}clang {expected:?}\n spvc {ours:?}", class.text);
    }
    Ok(())
}

fn program(classes: &[Class]) -> String {
    let mut text = PRELUDE.to_owned();
    for Class { name, text: definition, .. } in classes {
        // clang lays out only what it needs to.
        text += &format!("{definition}static_assert(sizeof({name}) > 0);\n");
    }
    text += "kernel void test(global long *out, global uchar *memory) {\n";
    text.extend(classes.iter().map(|class| format!("  {}::report(out, memory);\n", class.name)));
    text + "}\n"
}

/// What a class's `report` must give: its size and alignment in bits, its bases' offsets in bytes, and its fields'
/// in bits.
fn clangs_report(dump: &str, class: &Class) -> Result<Vec<i64>> {
    let (_, layout) = dump.split_once(&format!(" {}\n", class.name)).context("clang dumped no layout")?;
    let numbers = |label: &str| -> Result<Vec<i64>> {
        let line = layout.lines().find_map(|line| line.trim_start().strip_prefix(label));
        let words = line.with_context(|| format!("no `{label}`"))?.split(|c: char| !c.is_ascii_digit());
        Ok(words.filter(|word| !word.is_empty()).map(str::parse).collect::<Result<_, _>>()?)
    };
    let mut report = [numbers("Size:")?, numbers("Alignment:")?].concat();
    for (label, reported) in
        [("BaseOffsets:", &class.reported_bases), ("FieldOffsets:", &class.reported_fields)]
    {
        let offsets = numbers(label)?;
        ensure!(offsets.len() == reported.len(), "clang has other parts in {}", class.name);
        report.extend(
            offsets
                .into_iter()
                .zip(reported)
                .filter(|(_, is_reported)| **is_reported)
                .map(|(offset, _)| offset),
        );
    }
    Ok(report)
}
