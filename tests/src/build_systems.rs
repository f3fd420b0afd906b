//! Runs the examples that use spvc from Make, CMake, Cargo and Python.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::examples::binary;
use crate::isolate::Test;
use crate::layer::{command_with_layer, driver_variable};
use crate::validate::validate;

pub fn tests() -> [Test; 4] {
    [
        Test::new("examples/make", make),
        Test::new("examples/cmake", cmake),
        Test::new("examples/cargo", || prints_right_result(&mut Command::new(binary("embedded")?))),
        Test::new("examples/pyopencl", pyopencl),
    ]
    .map(|test| test.within(Duration::from_secs(900)))
}

pub fn output(command: &mut Command) -> Result<String> {
    let run = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {command:?}"))?;
    let printed = String::from_utf8(run.stdout)?;
    ensure!(run.status.success(), "{command:?} ended with {}:\n{printed}", run.status);
    Ok(printed)
}

fn prints_right_result(command: &mut Command) -> Result<()> {
    let printed = output(command)?;
    ensure!(printed.contains("matches the host's"), "it printed: {printed}");
    Ok(())
}

/// The kernels and one build script in a scratch folder, and the script's folder. Only `filter.cl` includes
/// `extra header.h`, whose name must be quoted in a dependency file.
fn project(script: &str) -> Result<(TempDir, PathBuf)> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join(Path::new(script).parent().context("a script has a folder")?);
    fs::create_dir(&folder)?;
    for name in ["common.h", "filter.cl", "matrix.cl", "reduction.cl", script] {
        let prefix = if name == "filter.cl" { "#include \"extra header.h\"\n" } else { "" };
        fs::write(
            scratch.path().join(name),
            prefix.to_owned() + &fs::read_to_string(Path::new("../examples").join(name))?,
        )?;
    }
    fs::write(scratch.path().join("extra header.h"), "")?;
    Ok((scratch, folder))
}

/// Builds everything, then nothing, then just what a header reaches.
fn follows_headers(sources: &Path, modules: &Path, build: &mut Command) -> Result<()> {
    let mut built = || -> Result<Vec<&str>> {
        let printed = output(build)?;
        Ok(["matrix.spv", "reduction.spv", "filter.spv"]
            .into_iter()
            .filter(|name| printed.contains(name))
            .collect())
    };
    let first = built()?;
    ensure!(first.len() == 3, "the first build made {first:?}");
    first.iter().try_for_each(|name| validate(&fs::read(modules.join(name))?))?;
    let second = built()?;
    ensure!(second.is_empty(), "with nothing changed, it made {second:?}");

    let header = fs::File::options().write(true).open(sources.join("extra header.h"))?;
    header.set_modified(SystemTime::now() + Duration::from_secs(2))?;
    let third = built()?;
    ensure!(third == ["filter.spv"], "after an edit to one unit's header, it made {third:?}");
    Ok(())
}

fn make() -> Result<()> {
    let (scratch, folder) = project("make/Makefile")?;
    follows_headers(
        scratch.path(),
        &folder,
        Command::new("make").current_dir(&folder).env("SPVC", binary("spvc")?),
    )
}

fn cmake() -> Result<()> {
    let (scratch, folder) = project("cmake/CMakeLists.txt")?;
    let compiler = format!("-DSPVC={}", binary("spvc")?.display());
    output(Command::new("cmake").current_dir(&folder).args(["-G", "Ninja", "-B", "out", &compiler]))?;
    follows_headers(
        scratch.path(),
        &folder.join("out"),
        Command::new("ninja").current_dir(folder.join("out")),
    )
}

/// The second start finds PyOpenCL's cache and spvc's warm, so nothing is compiled or built.
fn pyopencl() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut run = Command::new(command_with_layer()?);
    run.args(["run", "--strict", "--cache-dir"]).arg(scratch.path());
    run.args(["python3", "../examples/pyopencl/row_sums.py"]);
    run.envs(driver_variable()).env("XDG_CACHE_HOME", scratch.path());
    for summary in ["1 program compiled, 1 kernel built", "0 programs compiled, 0 kernels built"] {
        let Output { status, stdout, stderr } = run.output()?;
        let said = String::from_utf8([stdout, stderr].concat())?;
        ensure!(
            status.success() && said.contains("matches the host's") && said.contains(summary),
            "it said: {said}"
        );
    }
    Ok(())
}
