//! spvc in the place of clspv, as clvk calls it.

use crate::support::{Project, kernel};
use crate::targets::output;

const PHYSICAL: &str = "-arch=spir64 -physical-storage-buffers";

const FROM_CLVK: &str = "-cl-single-precision-constant -cl-kernel-arg-info -rounding-mode-rte=16,32 -fp64=0 \
    -rewrite-packed-structs -std430-ubo-layout -decorate-nonuniform -hack-convert-to-float -arch=spir64 \
    -physical-storage-buffers -cl-arm-integer-dot-product --use-native-builtins=ceil,fabs, -spv-version=1.6 \
    -max-pushconstant-size=256 -max-ubo-size=65536 -global-offset -long-vector -module-constants-in-storage-buffer \
    -enable-printf -printf-buffer-size=1024 -cl-arm-non-uniform-work-group-size";

fn assembly(source: &str, flags: &str) -> String {
    let project = Project::new(&[("k.cl", source)]);
    project.run(&format!("k.cl {flags}")).succeeds();
    output(&project, "dis a.spv")
}

#[test]
fn clvks_flags_set_the_targets_settings() {
    let source = "typedef struct { float x[40]; } Large;
        kernel void k(global float *out, Large large) { *out = large.x[3] * 2; }";
    let text = assembly(source, FROM_CLVK);
    assert!(text.contains("GLCompute") && text.contains("RoundingModeRTE 32"), "{text}");
    assert!(!text.contains("Uniform") && !text.contains("Denorm"), "{text}");
    let text = assembly(source, &format!("{PHYSICAL} --denorm-preserve=16 -denorm-preserve 32,64"));
    assert!(
        text.contains("Uniform") && text.contains("DenormPreserve 32") && !text.contains("RTE"),
        "{text}"
    );
}

#[test]
fn macros_promise_only_what_the_flags_offer() {
    let project = Project::new(&[("k.cl", "")]);
    let defines = |flags: &str, name: &str| {
        output(&project, &format!("k.cl -E -dM {PHYSICAL} {flags}")).contains(&format!("#define {name} "))
    };
    assert!(defines("", "cl_khr_fp64") && !defines("-fp64=0", "cl_khr_fp64"));
    assert!(defines("-fp16", "cl_khr_fp16") && !defines("--fp16=false", "cl_khr_fp16"));
    assert!(defines("", "__IMAGE_SUPPORT__") && !defines("-images=0", "__IMAGE_SUPPORT__"));
    assert!(!defines("", "cl_khr_int64_base_atomics") && !defines("", "cl_intel_subgroups"));
    let listed = "-cl-std=CL3.0 -enable-feature-macros=__opencl_c_images,__opencl_c_subgroups";
    assert!(defines(listed, "__opencl_c_subgroups") && !defines(listed, "__opencl_c_generic_address_space"));
}

#[test]
fn what_the_device_lacks_is_an_error_at_its_line() {
    let project = Project::new(&[("k.cl", "kernel void k(global char *out) {\n    *out += 1;\n}\n")]);
    let run = |flag: &str| project.run(&format!("k.cl {PHYSICAL} {flag}"));
    run("-int8=0").ends_with(1).says("`shaderInt8`");
    run("-no-8bit-storage=ubo,ssbo").ends_with(1).says("`storageBuffer8BitAccess`").says("k.cl:2:");
    run("-no-8bit-storage=ubo -no-8bit-storage=pushconstant -no-16bit-storage=ssbo").succeeds();
}

#[test]
fn other_interfaces_are_refused_with_the_setting_to_use() {
    let project = Project::new(&[("k.cl", &kernel("k", "1"))]);
    project.run("k.cl -arch=spir64 -long-vector").ends_with(1).says("CLVK_PHYSICAL_ADDRESSING=1");
    project.run("k.cl -arch=spir -physical-storage-buffers").ends_with(1).says("CLVK_SPIRV_ARCH=spir64");
    project.run(&format!("k.cl {PHYSICAL} -spv-version=1.3")).ends_with(1).says("Vulkan 1.2");
    project.run(&format!("k.cl {PHYSICAL} -fp16=maybe")).ends_with(1).says("`-fp16` takes 0, 1");
    project.run(&format!("k.cl {PHYSICAL} --output-format=ll")).ends_with(1).says("spv, bc, c");
    project.run(&format!("k.cl {PHYSICAL} -max-ubo-size")).ends_with(1).says("needs a value");
    assert_eq!(project.files_in(""), ["k.cl"]);
}

#[cfg(unix)]
#[test]
fn the_name_alone_makes_it_clspv() {
    let project = Project::new(&[("k.cl", &kernel("k", "1"))]);
    project.link("clspv", env!("CARGO_BIN_EXE_spvc"));
    let mut command = std::process::Command::new(project.path("clspv"));
    command.args(["--no-cache", "k.cl"]).current_dir(project.path(""));
    crate::support::Run::of(&mut command).ends_with(1).says("-physical-storage-buffers");
    crate::support::Run::of(command.args(PHYSICAL.split(' '))).succeeds();
    assert!(output(&project, "dis a.spv").contains("GLCompute"));
}

#[test]
fn a_program_may_have_no_kernel() {
    let text = assembly("int f(void) { return 1; }", FROM_CLVK);
    assert!(text.contains("OpCapability Shader") && !text.contains("Reflection"), "{text}");
}

#[test]
fn a_module_can_be_an_initializer() {
    let project = Project::new(&[("k.cl", &kernel("k", "1"))]);
    project.run(&format!("k.cl {PHYSICAL} --output-format c")).succeeds();
    assert!(project.read("a.spvinc").starts_with(b"{119734787,\n66816,\n"));
}

#[test]
fn objects_are_linked_into_a_shader() {
    let user = format!("int f(void);\n{}", kernel("k", "f()"));
    let project = Project::new(&[("f.cl", "int f(void) { return 77; }"), ("k.cl", &user)]);
    for name in ["f", "k"] {
        project.run(&format!("{name}.cl {FROM_CLVK} --output-format=bc -o {name}.bc")).succeeds();
    }
    project.run(&format!("k.bc f.bc {FROM_CLVK} -x ir")).succeeds();
    let text = output(&project, "dis a.spv");
    assert!(text.contains("GLCompute") && text.contains(" 77\n"), "{text}");
    project.run(&format!("f.bc {FROM_CLVK} -x ir")).succeeds();
    project.run(&format!("k.bc {FROM_CLVK} -x ir")).ends_with(1).says("`f`");
}

#[test]
fn objects_pass_for_bitcode_and_are_read_again() {
    let project =
        Project::new(&[("f.cl", "int f(void) { return 7; }"), ("g.cl", "int g(void) { return 8; }")]);
    for name in ["f", "g"] {
        project.run(&format!("{name}.cl {FROM_CLVK} --output-format=bc -o {name}.bc")).succeeds();
    }
    project.run(&format!("f.bc g.bc {FROM_CLVK} -x ir --output-format=bc -o library.bc")).succeeds();
    let library = project.read("library.bc");
    assert_eq!(library[..4], *b"BC\xc0\xde");
    let text = spvc_db::disassemble(&library[4..]).unwrap();
    assert!(text.contains("\"f\" Export") && text.contains("\"g\" Export"), "{text}");
    project.write("llvm.bc", b"BC\xc0\xde\x35\x14\0\0");
    project.run(&format!("llvm.bc {FROM_CLVK} -x ir")).ends_with(1).says("LLVM's bitcode");
}
