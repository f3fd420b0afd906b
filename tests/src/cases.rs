//! Runs the self-checking programs in `cases/`, each as a program and as an object, and as a program for Vulkan.

use anyhow::{Context, Result, bail, ensure};
use spvc_db::{Output, Severity};
use spvc_example_host::device::{Argument, Device};

use crate::assembly::survives_assembly;
use crate::compile::{Expected, compile, compile_for, listing, module};
use crate::isolate::Test;
use crate::linking::link;
use crate::source::Source;
use crate::target::{Kernel, Target};

/// The length of the kernel's `out`.
const OUT_INTS: usize = 1024;

pub fn tests() -> Result<Vec<Test>> {
    let test = |case: Source| {
        Test::new(case.name(), move || {
            check(&case, Output::Program).context("as a program")?;
            check(&case, Output::Object).context("as an object")
        })
    };
    Ok(Source::all_in("cases")?.into_iter().map(test).collect())
}

/// A case that is rejected never reaches a target.
pub fn vulkan_tests() -> Result<Vec<Test>> {
    let accepted = Source::all_in("cases")?.into_iter().filter(|case| case.header("reject").is_none());
    let test =
        |case: Source| Test::new(Target::Vulkan.test_name(case.name()), move || check_on_vulkan(&case));
    Ok(accepted.map(test).collect())
}

fn check_on_vulkan(case: &Source) -> Result<()> {
    let compilation = compile_for(Target::Vulkan, case, Output::Program)?;
    if case.header("not-on-vulkan").is_some() {
        let is_refused = compilation.diagnostics.iter().any(|diagnostic| {
            diagnostic.severity == Severity::Error
                && diagnostic.location.as_ref().is_some_and(|at| at.path == case.path)
        });
        ensure!(is_refused, "no error in the case among:\n{}", listing(&compilation));
        return Ok(());
    }
    let module = module(&compilation)?;
    let Some(values) = case.header("expect") else { return Ok(()) };
    check_values(case, &Target::Vulkan.load(module, "", "test")?, values)
}

fn check(case: &Source, output: Output) -> Result<()> {
    let compilation = compile(case, output)?;
    for expected in expected_diagnostics(case)? {
        let met = compilation.diagnostics.iter().any(|diagnostic| expected.is_met_by(diagnostic, case));
        ensure!(met, "missing {expected:?} among:\n{}", listing(&compilation));
    }
    if let (Output::Object, [object]) = (output, &compilation.modules[..]) {
        survives_assembly(&object.bytes)?;
        link(&object.bytes, &[], Output::Object)?;
    }
    match (case.header("expect"), case.header("reject"), case.header("compile-only")) {
        (Some(values), None, None) => run(case, module(&compilation)?, values),
        (None, Some(_), None) => Ok(()),
        (None, None, Some(_)) => module(&compilation).map(drop),
        _ => bail!("a case needs exactly one of `expect`, `reject` and `compile-only`"),
    }
}

fn expected_diagnostics(case: &Source) -> Result<Vec<Expected<'_>>> {
    let mut expected = Vec::new();
    match (case.header("reject"), case.header("kind"), case.header("message")) {
        (Some(line), kind @ Some(_), text) => {
            let text = text.unwrap_or("");
            expected.push(Expected {
                severity: Severity::Error,
                line: line.parse()?,
                kind,
                flag: None,
                text,
            });
        }
        (Some(_), None, _) => bail!("`reject` needs `kind`"),
        (None, None, None) => {}
        (None, ..) => bail!("`kind` and `message` go with `reject`"),
    }
    for warning in case.headers("warning") {
        let (line, text) = warning.split_once(' ').context("`warning` takes a line and a text")?;
        expected.push(Expected {
            severity: Severity::Warning,
            line: line.parse()?,
            kind: None,
            flag: None,
            text,
        });
    }
    Ok(expected)
}

pub fn run(case: &Source, module: &[u8], values: &str) -> Result<()> {
    let device = Device::open()?;
    let _queue = case.header("device-queue").map(|_| device.default_device_queue()).transpose()?;
    let kernel = device.load(module, &case.options()?.driver_options().join(" "), "test")?;
    check_values(case, &Kernel::OpenCl(kernel, device), values)
}

pub fn check_values(case: &Source, kernel: &Kernel, values: &str) -> Result<()> {
    let expected: Vec<i32> = values.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    ensure!(!expected.is_empty(), "`expect` has no values");
    let items = case.header("items").map_or(Ok(1), str::parse)?;

    let mut out = [0; OUT_INTS];
    kernel.run([items], [items], &mut [Argument::buffer(&mut out)])?;

    if let Some(index) = expected.iter().zip(out).position(|(&expected, actual)| expected != actual) {
        bail!("out[{index}] is wrong\n     got {:?}\nexpected {expected:?}", &out[..expected.len()]);
    }
    Ok(())
}
