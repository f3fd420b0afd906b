//! Holds a module to SPIR-V's rules and to OpenCL's or Vulkan's, with Khronos's `spirv-val`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

/// Where the header of a little-endian module has its minor version.
const MINOR_VERSION_BYTE: usize = 5;

pub fn validate(module: &[u8]) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, module)?;
    if let Some(complaint) = complaint(file.path(), &[])? {
        bail!("invalid SPIR-V: {complaint}");
    }
    // The validator has OpenCL's rules only up to SPIR-V 1.2, and does not know what extensions allow.
    if module[MINOR_VERSION_BYTE] <= 2
        && let Some(complaint) = complaint(file.path(), &["--target-env", "opencl2.2"])?
        && !(complaint.contains("Capability ") && complaint.contains(" is not allowed"))
        && !complaint.contains("MS must be 0")
    {
        bail!("invalid for OpenCL: {complaint}");
    }
    Ok(())
}

pub fn validate_for_vulkan(module: &[u8]) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, module)?;
    if let Some(complaint) = complaint(file.path(), &["--target-env", "vulkan1.2", "--scalar-block-layout"])?
    {
        bail!("invalid for Vulkan: {complaint}");
    }
    Ok(())
}

fn complaint(module: &Path, options: &[&str]) -> Result<Option<String>> {
    let verdict = Command::new("spirv-val")
        .args(options)
        .arg(module)
        .output()
        .context("cannot start spirv-val: run the tests with `tests/run`, which installs it")?;
    Ok((!verdict.status.success()).then(|| String::from_utf8_lossy(&verdict.stderr).into_owned()))
}
