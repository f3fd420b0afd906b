//! Packages the debug build as a release is packaged, and runs the tests of the C and Python libraries on the result.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::build_systems::output;
use crate::isolate::Test;
use crate::layer::driver_variable;

/// They are one test, so that the packaging is done once.
pub fn tests() -> [Test; 1] {
    let libraries = || {
        output(Command::new("../.ci/release").arg("dev"))?;
        let dist = fs::canonicalize("../target/dist-dev")?;
        c(&dist)?;
        python(&dist)
    };
    [Test::new("libraries", libraries).within(Duration::from_secs(1200))]
}

fn c(dist: &Path) -> Result<()> {
    let symbols =
        output(Command::new("readelf").args(["--syms", "--wide"]).arg(dist.join("lib/libspvcl.a")))?;
    let takes_name =
        |line: &str| !line.contains("LOCAL") && (line.contains(" mi_") || line.contains(" _mi_"));
    ensure!(symbols.contains("spvcl_mi_free"), "the archive's symbols were not listed");
    ensure!(!symbols.lines().any(takes_name), "the archive would stand in for an application's mimalloc");

    let build = tempfile::tempdir()?;
    let configure = ["-G", "Ninja", "-S", "../bindings/c/tests", "-B"];
    output(Command::new("cmake").args(configure).arg(build.path()).env("CMAKE_PREFIX_PATH", dist))?;
    output(Command::new("ninja").current_dir(&build))?;
    output(Command::new("ctest").args(["--output-on-failure", "--no-tests=error"]).current_dir(&build))?;
    Ok(())
}

fn python(dist: &Path) -> Result<()> {
    let mut paths = fs::read_dir(dist)?.flatten().map(|entry| entry.path());
    let wheel = paths.find(|path| path.extension() == Some("whl".as_ref())).context("there is no wheel")?;
    let scratch = tempfile::tempdir()?;
    let environment = scratch.path().join("an environment");
    output(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    let python = || Command::new(environment.join("bin/python"));
    // With nothing on the PATH, there is no Rust.
    output(python().args(["-m", "pip", "install", "--no-index"]).arg(&wheel).env("PATH", ""))?;

    let mut tests = python();
    tests.env("SPVC_TEST_WHEEL", wheel).envs(driver_variable());
    output(tests.args(["-m", "unittest", "discover", "--start-directory", "../bindings/python/tests"]))?;
    Ok(())
}
