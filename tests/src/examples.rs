//! Runs the example programs on the example kernels, as their README says to.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use spvc_example_host::examples::EXAMPLES;

use crate::isolate::Test;
use crate::validate::validate;

const SOURCES: &str = "../examples";
const RIGHT: &str = "matches the host's";

pub fn tests() -> [Test; 3] {
    // These may have to build the programs first.
    [
        Test::new("examples/check", check),
        Test::new("examples/reload", reload),
        Test::new("vulkan/examples/reload", reload_on_vulkan),
    ]
    .map(|test| test.within(Duration::from_secs(900)))
}

pub fn binary(name: &str) -> Result<PathBuf> {
    Ok(escargot::CargoBuild::new().arg("--workspace").bin(name).current_release().run()?.path().to_owned())
}

fn check() -> Result<()> {
    let modules = tempfile::tempdir()?;
    let build = Command::new(binary("spvc")?)
        .args(["build", SOURCES, "-Werror", "--no-cache", "--out-dir"])
        .arg(modules.path())
        .status()?;
    ensure!(build.success(), "spvc build ended with {build}");
    for example in EXAMPLES {
        validate(&fs::read(modules.path().join(example.unit).with_extension("spv"))?)?;
    }
    let run = Command::new(binary("check")?).arg(modules.path()).stderr(Stdio::inherit()).output()?;
    let printed = String::from_utf8(run.stdout)?;
    ensure!(
        run.status.success() && printed.matches(RIGHT).count() == EXAMPLES.len(),
        "check printed:\n{printed}"
    );
    Ok(())
}

fn reload() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let sources = scratch.path().join("kernels");
    fs::create_dir(&sources)?;
    for name in ["common.h", "filter.cl", "matrix.cl", "reduction.cl"] {
        fs::copy(Path::new(SOURCES).join(name), sources.join(name))?;
    }
    // The program stops when its input closes, which it does however this test ends.
    let mut host = Command::new(binary("reload")?)
        .arg(&sources)
        .env("SPVC", binary("spvc")?)
        .env("SPVC_CACHE_DIR", scratch.path().join("cache"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut printed = BufReader::new(host.stdout.take().context("reload has no output")?);

    let (results, _) = next_rebuild(&mut printed)?;
    ensure!(
        results.len() == EXAMPLES.len() && results.iter().all(|line| line.contains(RIGHT)),
        "{results:?}"
    );

    let filter = sources.join("filter.cl");
    let original = fs::read_to_string(&filter)?;
    let mut save = |divisor: &str| {
        let draft = scratch.path().join("draft");
        fs::write(&draft, original.replace("16.0f", divisor))?;
        fs::rename(&draft, &filter)?;
        next_rebuild(&mut printed)
    };
    let only_blur = |results: &[String], verdict| matches!(results, [line] if line.starts_with("blur: ") && line.contains(verdict));

    let (results, _) = save("8.0f")?;
    ensure!(only_blur(&results, "differs from the host's"), "after an edit: {results:?}");
    let (results, summary) = save("undeclared")?;
    ensure!(results.is_empty() && summary.ends_with("errors: 1"), "after a mistake: {results:?} {summary}");
    let (results, _) = save("16.0f")?;
    ensure!(only_blur(&results, RIGHT), "after undoing both: {results:?}");

    let status = host.wait()?;
    ensure!(status.success(), "reload ended with {status}");
    Ok(())
}

fn reload_on_vulkan() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    for name in ["common.h", "reduction.cl"] {
        fs::copy(Path::new(SOURCES).join(name), scratch.path().join(name))?;
    }
    let (source, draft) = (scratch.path().join("reduction.cl"), scratch.path().join("draft"));
    let original = fs::read_to_string(&source)?;
    let mut host = Command::new(binary("vulkan-reload")?)
        .arg(&source)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut printed = BufReader::new(host.stdout.take().context("vulkan-reload has no output")?).lines();
    let mut expect = |text: &str| {
        let line = printed.next().context("vulkan-reload ended early")??;
        ensure!(line.contains(text), "expected {text:?} in {line:?}");
        Ok(())
    };

    expect(RIGHT)?;
    for (first_sum, verdict) in
        [("1.0f", "differs from the host's"), ("undeclared", "error"), ("0.0f", RIGHT)]
    {
        fs::write(&draft, original.replace("0.0f", first_sum))?;
        fs::rename(&draft, &source)?;
        expect(verdict)?;
    }
    let status = host.wait()?;
    ensure!(status.success(), "vulkan-reload ended with {status}");
    Ok(())
}

/// The results and the summary of the next rebuild that had anything to report.
fn next_rebuild(printed: &mut impl BufRead) -> Result<(Vec<String>, String)> {
    let mut results = Vec::new();
    for line in printed.lines() {
        let line = line?;
        match line.strip_prefix("modules written: ") {
            Some("0, errors: 0") => {}
            Some(_) => return Ok((results, line)),
            None => results.push(line),
        }
    }
    bail!("reload ended early, after {results:?}")
}
