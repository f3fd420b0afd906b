//! The numeric builtins keep to the specification's error limits, on special and seeded random arguments.

mod arguments;
mod conversion;
mod integer;
mod precise;
mod real;
mod references;

use std::fmt::Write;

use anyhow::{Result, ensure};
use spvc_db::Output;
use spvc_example_host::device::{Argument, Device};

use crate::compile::{compile, module};
use crate::isolate::Test;
use crate::seeds;
use crate::source::Source;

/// The work-items of a launch, and so the tries of each builtin.
pub const ITEMS: usize = 2048;

/// The bits of the arguments `x`, `y`, `z` and `n`, which is an `int`.
type Record = [u64; 4];

/// Where the builtins run.
#[derive(Clone, Copy)]
pub struct Target {
    pub name: &'static str,
    /// Launches `test(global ulong *out, global ulong *in)` as [`ITEMS`] work-items, and returns `out`, which is as
    /// long as `in`.
    pub run: fn(source: &Source, input: &[u8]) -> Result<Vec<u8>>,
    /// Whether a denormal may count as zero, in arguments and results.
    pub may_flush: bool,
}

/// One expression under test.
struct Case {
    expression: String,
    /// The type of the expression.
    result: &'static str,
    arguments: Vec<Record>,
    /// The error in ULP of a result's bits. An integer's is zero or infinite.
    error: Box<dyn Fn(Record, u64) -> f64>,
    limit: f64,
}

impl Case {
    fn exact(
        expression: String,
        result: &'static str,
        arguments: Vec<Record>,
        is_right: impl Fn(Record, u64) -> bool + 'static,
    ) -> Self {
        let error = Box::new(move |record, bits| if is_right(record, bits) { 0.0 } else { f64::INFINITY });
        Self { expression, result, arguments, error, limit: 0.0 }
    }
}

pub fn tests() -> Result<Vec<Test>> {
    let target = Target { name: "library", run: run_library, may_flush: false };
    let vulkan = Target { name: "vulkan", run: run_on_vulkan, may_flush: true };
    let mut tests = tests_on(target, &TYPES)?;
    tests.extend(tests_on(vulkan, &TYPES)?);
    Ok(tests)
}

pub const TYPES: [&str; 6] = ["float", "double", "int", "uint", "long", "ulong"];

/// A test for each type of argument.
pub fn tests_on(target: Target, types: &[&'static str]) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for seed in seeds::chosen("SPVC_MATH_SEEDS", 1..=1)? {
        for &ty in types {
            tests.push(Test::new(format!("math/{}/{ty}/{seed}", target.name), move || {
                check(target, ty, seed)
            }));
        }
    }
    Ok(tests)
}

fn check(target: Target, ty: &'static str, seed: u64) -> Result<()> {
    let random = &mut fastrand::Rng::with_seed(seed);
    let mut cases = match arguments::Format::named(ty) {
        Some(format) => real::cases(format, target.may_flush, random),
        None => integer::cases(ty, random),
    };
    cases.extend(conversion::cases(ty, target.may_flush, random));

    let input: Vec<Record> = cases.iter().flat_map(|case| case.arguments.iter().copied()).collect();
    let output = (target.run)(&source(ty, &cases), bytemuck::cast_slice(&input))?;
    ensure!(output.len() == size_of_val(&input[..]), "the output is not as long as the input");
    let results: Vec<u64> = output.chunks(size_of::<u64>()).map(bytemuck::pod_read_unaligned).collect();

    let (mut table, mut failures) = (String::new(), String::new());
    for (case, results) in cases.iter().zip(results.chunks(ITEMS)) {
        let tries = case.arguments.iter().zip(results);
        let errors = tries.map(|(&record, &bits)| ((case.error)(record, bits), record, bits));
        let (error, record, bits) = errors.max_by(|a, b| a.0.abs().total_cmp(&b.0.abs())).unwrap_or_default();
        let Case { expression, limit, .. } = case;
        writeln!(table, "{expression}: {error:.2} of {limit}")?;
        if error.is_nan() || error > *limit {
            writeln!(failures, "{expression} is {error} ULP off, over {limit}: {record:x?} gave {bits:x}")?;
        }
    }
    std::fs::write(format!("{}/math-{}-{ty}-{seed}.txt", env!("CARGO_TARGET_TMPDIR"), target.name), table)?;
    ensure!(failures.is_empty(), "{failures}");
    Ok(())
}

/// The unsigned type of the same size.
fn word(ty: &str) -> &'static str {
    if matches!(ty, "double" | "long" | "ulong") { "ulong" } else { "uint" }
}

fn source(ty: &str, cases: &[Case]) -> Source {
    let mut body = String::new();
    for (index, Case { expression, result, .. }) in cases.iter().enumerate() {
        body += &format!("    TRY({index}, as_{}(({result})({expression})))\n", word(result));
    }
    let word = word(ty);
    let text = format!(
        "// options: -cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt\n\
         #define T {ty}\n\
         #define T4 {ty}4\n\
         #define WORD {word}\n\
         #ifndef divide\n\
         #define divide(x, y) ((x) / (y))\n\
         #define to_half(mode, x) ({{ ushort bits; vstore_half##mode(x, 0, (private half *)&bits); bits; }})\n\
         #define from_half(x) ({{ ushort bits = x; vload_half(0, (private half *)&bits); }})\n\
         #endif\n\
         #define LOAD(index) as_{ty}(({word})in[4 * at + index])\n\
         #define TRY(index, value) {{ \\\n\
             size_t at = index * {ITEMS} + get_global_id(0); \\\n\
             T x = LOAD(0), y = LOAD(1), z = LOAD(2), second; \\\n\
             int n = in[4 * at + 3], whole; \\\n\
             out[at] = value; \\\n\
         }}\n\
         kernel void test(global ulong *out, global ulong *in) {{\n{body}}}\n"
    );
    Source { path: "math.cl".into(), text }
}

/// Runs the Vulkan target's library on the OpenCL device, in place of the device's own builtins. That keeps the
/// denormals which Vulkan's drivers may flush.
fn run_library(source: &Source, input: &[u8]) -> Result<Vec<u8>> {
    let text = format!("// options: -include kernels/numeric-library.h\n{}", source.text);
    let compilation = compile(&Source { text, ..source.clone() }, Output::Program)?;
    let device = Device::open()?;
    let kernel = device.load(module(&compilation)?, "", "test")?;
    let (mut output, mut input) = (vec![0; input.len()], input.to_vec());
    device.run(&kernel, [ITEMS], [1], &mut [Argument::Buffer(&mut output), Argument::Buffer(&mut input)])?;
    Ok(output)
}

fn run_on_vulkan(source: &Source, input: &[u8]) -> Result<Vec<u8>> {
    let kernel = crate::target::Target::Vulkan.build(source, "", "test")?;
    let (mut output, mut input) = (vec![0; input.len()], input.to_vec());
    kernel.run([ITEMS], [64], &mut [Argument::Buffer(&mut output), Argument::Buffer(&mut input)])?;
    Ok(output)
}
