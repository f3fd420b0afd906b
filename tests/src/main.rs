//! The end-to-end tests: sources go through `Session`, modules through spirv-val, and kernels to a device.

mod assembly;
mod build_systems;
mod cases;
mod compile;
mod declarations;
mod diagnostics;
mod examples;
mod isolate;
mod kernels;
mod layer;
mod layouts;
mod libraries;
mod lifetimes;
mod linking;
mod math;
mod seeds;
mod source;
mod target;
mod validate;
mod vectors;
mod vulkan;
mod vulkan_linking;
mod vulkan_programs;

use std::process::ExitCode;

use anyhow::Result;

use self::target::Target;

fn main() -> Result<ExitCode> {
    // Paths are then relative to this folder, and serve as the tests' names.
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    let mut tests = cases::tests()?;
    tests.extend(declarations::tests()?);
    tests.extend(diagnostics::tests()?);
    tests.extend(kernels::tests(Target::OpenCl));
    tests.extend(vectors::tests(Target::OpenCl)?);
    tests.extend(math::tests()?);
    tests.extend(layouts::tests(Target::OpenCl)?);
    tests.extend(lifetimes::tests(Target::OpenCl)?);
    tests.extend(vulkan::tests()?);
    tests.extend(assembly::tests());
    tests.extend(linking::tests());
    tests.extend(examples::tests());
    tests.extend(build_systems::tests());
    tests.extend(layer::tests());
    tests.extend(libraries::tests());
    isolate::run(tests)
}
