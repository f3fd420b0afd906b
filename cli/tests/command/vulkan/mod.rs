//! `-target vulkan` in the subcommands and in projects.

mod device;
mod reflection;

use serde_json::json;

use crate::support::{Project, kernel};
use crate::targets::output;

const DOUBLES: &str = "kernel void k(global double *out) {\n    *out += 1;\n}\n";

fn is_shader(project: &Project, module: &str) -> bool {
    output(project, &format!("dis {module}")).contains("OpEntryPoint GLCompute")
}

#[test]
fn a_project_names_the_target_and_its_manifest_has_vulkans_requirements() {
    let project = Project::new(&[("spvc.toml", "target = \"vulkan\"\nstd = \"CL2.0\""), ("k.cl", DOUBLES)]);
    let run =
        project.run("build").succeeds().says("Needs shaderFloat64, which a device may lack, for k.cl:2");
    assert!(!run.stderr.contains("clBuildProgram") && !run.stderr.contains("cl_khr"), "{}", run.stderr);
    assert!(is_shader(&project, "spvc-out/k.spv"));
    let unit = &project.manifest()["units"]["k"];
    let requirements = &unit["modules"][0]["requirements"];
    assert_eq!(
        requirements["vulkan_features"],
        json!([
            "bufferDeviceAddress",
            "shaderInt64",
            "shaderFloat64",
            "shaderSignedZeroInfNanPreserveFloat64"
        ])
    );
    assert_eq!([&requirements["opencl_extensions"], &unit["driver_options"]], [&json!([]); 2]);

    project.build("-target spirv64");
    assert!(!is_shader(&project, "spvc-out/k.spv"));
}

#[test]
fn the_cache_gives_the_same_files_and_tells_settings_apart() {
    let project =
        Project::new(&[("k.cl", "kernel void k(global int *out, int16 value) { *out = value.s9; }")]);
    let files = |options: &str| {
        project.build(&format!("-target vulkan --reflect json {options}"));
        let files = ["spvc-out/k.spv", "spvc-out/k.spv.json"].map(|path| project.read(path));
        project.remove("spvc-out");
        files
    };
    let first = files("");
    assert_eq!(files(""), first);
    assert_ne!(files("--max-pushconstant-size 64"), first);
}

#[test]
fn check_gives_the_targets_errors() {
    let project = Project::new(&[("k.cl", "kernel void k(\n    read_only pipe int in) {}")]);
    project.run("check -cl-std=CL2.0").succeeds();
    project.run("check -cl-std=CL2.0 -target vulkan").ends_with(1).says("k.cl:2:").says("pipes");
}

#[test]
fn watch_rewrites_a_shader() {
    let project = Project::new(&[("k.cl", &kernel("k", "1"))]);
    let watcher = project.watch("-target vulkan");
    watcher.writes(&["k.spv"]);
    project.save("k.cl", &kernel("k", "2"));
    watcher.writes(&["k.spv"]);
    project.run("k.cl -target vulkan -o clean.spv").succeeds();
    assert_eq!(project.read("spvc-out/k.spv"), project.read("clean.spv"));
}

#[test]
fn kernels_can_be_split() {
    let project = Project::new(&[("k.cl", &(kernel("a", "1") + &kernel("b", "2")))]);
    project.build("-target vulkan --split-kernels");
    let modules = project.modules();
    assert!(
        modules.len() == 2 && modules.iter().all(|module| is_shader(&project, &format!("spvc-out/{module}")))
    );
}

#[test]
fn a_shader_survives_its_assembly_text() {
    let project = Project::new(&[("k.cl", "kernel void k(int x) { printf(\"%d\\n\", x); }")]);
    project.run("k.cl -target vulkan").succeeds();
    project.run("dis k.spv -o k.spvasm").succeeds();
    project.run("as k.spvasm -o again.spv").succeeds();
    assert!(is_shader(&project, "again.spv"));
    // The ids are numbered anew.
    assert_eq!(project.read("again.spv").len(), project.read("k.spv").len());
}

#[test]
fn what_cannot_go_with_it_is_refused() {
    let project = Project::new(&[("k.cl", &kernel("k", "1"))]);
    project.run("run -target vulkan -- true").ends_with(2).says("clvk");
    for (options, reason) in [
        ("--spirv-version 1.3", "needs SPIR-V 1.5"),
        ("--vulkan-features=-shaderInt9", "use one of"),
        ("--vulkan-features=-shaderInt64", "every module"),
        ("--denorm-preserve 8", "16, 32, 64, none"),
        ("--max-pushconstant-size -1", "a number of bytes"),
    ] {
        project.run(&format!("k.cl -target vulkan {options}")).ends_with(1).says(reason);
    }
}

#[test]
fn a_kernel_is_reported_as_changed_by_which_array_is_passed_and_which_function_is_called() {
    let source = |arrays, callee| {
        format!(
            "int f(int x) {{ return x + 1; }}\nint g(int x) {{ return x + 2; }}\nint h(int x) {{ return {callee}(x); }}\n\
             int less(int *p, int *q, int i) {{ return p[i] - q[i]; }}\n\
             kernel void k(global int *out) {{\n    int a[2] = {{9, 9}}, b[2] = {{2, 2}};\n    \
             *out = f(*out) + g(*out) + h(*out) + less({arrays}, out[1]);\n}}\n{}",
            kernel("other", "1")
        )
    };
    let project = Project::new(&[("a.cl", &source("a, b", "f"))]);
    let watcher = project.watch("-target vulkan");
    watcher.writes(&["a.spv"]);
    for edited in [source("b, a", "f"), source("b, a", "g")] {
        project.save("a.cl", &edited);
        assert_eq!(watcher.writes(&["a.spv"])["kernels"], json!(["k"]));
    }
}
