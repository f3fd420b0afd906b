//! Starts the tests of the OpenCL layer, which are applications in Python, with each kind of loader.

use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::examples::binary;
use crate::isolate::Test;

const TESTS: &str = "../bindings/opencl/tests";

#[derive(Clone, Copy)]
enum Loader {
    /// It calls `clInitLayer`.
    OclIcd,
    /// It calls only `clInitLayerWithProperties`.
    Khronos,
}

/// Whether the tests' own process has the layer.
#[derive(Clone, Copy)]
enum Place {
    Inside(&'static [&'static str]),
    Outside,
}

pub fn tests() -> impl IntoIterator<Item = Test> {
    [
        ("layer/api/ocl-icd", "test_api", Loader::OclIcd, Place::Inside(&[])),
        ("layer/api/khronos", "test_api", Loader::Khronos, Place::Inside(&[])),
        ("layer/live", "test_live", Loader::Khronos, Place::Inside(&["--watch", "."])),
        ("layer/cache", "test_cache", Loader::OclIcd, Place::Outside),
        ("layer/fallback", "test_fallback", Loader::Khronos, Place::Outside),
        ("layer/command", "test_command", Loader::OclIcd, Place::Outside),
        #[cfg(debug_assertions)]
        ("layer/faults", "test_faults", Loader::OclIcd, Place::Outside),
    ]
    .map(|(name, module, loader, place)| {
        Test::new(name, move || run(module, loader, place)).within(Duration::from_secs(900))
    })
}

/// The command, with the layer beside it.
pub fn command_with_layer() -> Result<PathBuf> {
    // Cargo builds no C library for a test.
    let build = escargot::CargoBuild::new().args(["--workspace", "--lib"]).current_release();
    build.exec()?.try_for_each(|message| message.map(drop))?;
    binary("spvc")
}

/// Only Intel's own loader reads the variable that `tests/run` sets.
pub fn driver_variable() -> Option<(&'static str, OsString)> {
    env::var_os("OCL_ICD_FILENAMES").map(|runtime| ("OCL_ICD_VENDORS", runtime))
}

fn run(module: &str, loader: Loader, place: Place) -> Result<()> {
    let (spvc, scratch) = (command_with_layer()?, tempfile::tempdir()?);
    let mut command = match place {
        Place::Inside(flags) => {
            let mut command = Command::new(&spvc);
            command.args(["run", "--strict", "--cache-dir", ".cache"]).args(flags).arg("python3");
            command
        }
        Place::Outside => Command::new("python3"),
    };
    command.args(["-B", "-m", "unittest", module]).current_dir(&scratch).envs(driver_variable());
    command.env("PYTHONPATH", path::absolute(TESTS)?).env("PYTHONDONTWRITEBYTECODE", "1");
    let status = command.env("SPVC", spvc).env("SPVC_TEST_LOADER", loader.path()?).status()?;
    ensure!(status.success(), "{module} ended with {status}");
    Ok(())
}

impl Loader {
    fn path(self) -> Result<PathBuf> {
        let variable = match self {
            Self::OclIcd => "SPVC_TEST_OCL_ICD",
            Self::Khronos => "SPVC_TEST_KHRONOS_LOADER",
        };
        let path =
            env::var_os(variable).with_context(|| format!("{variable} is not set; `tests/run` sets it"))?;
        fs::canonicalize(&path).with_context(|| format!("{variable} names no file"))
    }
}
