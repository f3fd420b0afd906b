//! Triples, versions of SPIR-V, features, devices and `-g`.

use crate::support::{Project, kernel};

const DOUBLES: &str =
    "kernel void k(global float *out) {\n    double wide = out[1];\n    *out = wide * wide;\n}\n";
const SUM: &str = "kernel void k(global int *out) { *out = out[1] + out[2]; }";

/// As `clinfo` prints a device that loads no SPIR-V, and then one that does.
const CLINFO: &str = "\
  Platform Extensions                             cl_khr_icd cl_khr_fp64
  Device Name                                     First
  Device Version                                  OpenCL 3.0 Vendor
    IL version                                    (n/a)
  Device Extensions                               cl_khr_fp64
  Device Name                                     Second
  Device Version                                  OpenCL 3.0 Vendor
  Device OpenCL C features                        __opencl_c_int64                0xc00000 (3.0.0)
                                                  __opencl_c_atomic_scope_device  0xc00000 (3.0.0)
  Address bits                                    32, Little-Endian
  Image support                                   No
    IL version                                    SPIR-V_1.0 SPIR-V_1.2
  Device Extensions                               cl_khr_fp16 cl_khr_icd
  Device Extensions with Version                  cl_khr_fp16                     0x400000 (1.0.0)
";

/// As the conformance suite writes one.
fn device(extensions: &str, spirv: &str) -> String {
    format!(
        "CL_DEVICE_ADDRESS_BITS=64\nCL_DEVICE_EXTENSIONS=\"{extensions}\"\nCL_DEVICE_IL_VERSION=\"SPIR-V_{spirv}\"\n\
         CL_DEVICE_VERSION=\"OpenCL 2.1 Vendor\"\nCL_DEVICE_IMAGE_SUPPORT=1\nCL_DEVICE_NAME=\"Device\"\n"
    )
}

pub fn output(project: &Project, line: &str) -> String {
    String::from_utf8(project.run(line).succeeds().stdout).unwrap()
}

/// Each word is a macro that is defined or, after `!`, one that is not.
#[track_caller]
fn check_macros(options: &str, expected: &str) {
    let test = |word: &str| {
        let (directive, name) = word.strip_prefix('!').map_or(("ifndef", word), |name| ("ifdef", name));
        format!("#{directive} {name}\n#error {word}\n#endif\n")
    };
    let source: String = expected.split_whitespace().map(test).collect();
    Project::new(&[("k.cl", &source), ("clinfo", CLINFO)]).run(&format!("-c k.cl {options}")).succeeds();
}

#[test]
fn each_triple_has_its_own_macros() {
    check_macros("-target spirv64v1.3-unknown-unknown", "__SPIRV__ __SPIRV64__ !__SPIRV32__ !__SPIR__");
    check_macros("-target spirv32-unknown-opencl", "__SPIRV32__ !__SPIRV64__ !__LP64__");
    check_macros("-target spir64", "__SPIR__ __SPIR64__ !__SPIRV__ !__SPIRV64__");
    check_macros("-target spir-unknown-unknown", "__SPIR32__ !__SPIR64__");
}

#[test]
fn switches_reach_the_macros_and_what_depends_on_them() {
    check_macros(
        "-cl-std=CL3.0 -cl-ext=-cl_khr_fp64",
        "!__opencl_c_fp64 !__opencl_c_ext_fp64_local_atomic_add cl_khr_fp16",
    );
    check_macros(
        "-cl-std=CL3.0 -cl-ext=-all,+cl_khr_fp16,+cl_khr_icd",
        "cl_khr_fp16 !cl_khr_fp64 !__IMAGE_SUPPORT__",
    );
    check_macros(
        "-cl-std=CL2.0 -cl-ext=-all",
        "__opencl_c_generic_address_space __IMAGE_SUPPORT__ !cl_khr_fp16",
    );
    check_macros("-cl-ext=-cl_khr_fp64 -cl-ext=+cl_khr_fp64", "cl_khr_fp64");
}

#[test]
fn a_device_sets_what_no_option_names() {
    let has = "cl_khr_fp16 __opencl_c_atomic_scope_device __SPIRV32__";
    let lacks = "!cl_khr_fp64 !__IMAGE_SUPPORT__ !__opencl_c_generic_address_space";
    check_macros("-cl-std=CL3.0 --device-info clinfo", &format!("{has} {lacks}"));
    check_macros("-cl-ext=+cl_khr_fp64 -target spirv64 --device-info clinfo", "cl_khr_fp64 __SPIRV64__");
    Project::new(&[("k.cl", SUM)])
        .run("k.cl --device-info k.cl")
        .ends_with(1)
        .says("lists no device's extensions");
}

#[test]
fn what_is_off_says_what_switches_it_on() {
    for (source, off) in [
        (DOUBLES, "cl_khr_fp64"),
        ("kernel void k(global int *x) {\n*x = bit_reverse(*x); }", "cl_khr_extended_bit_ops"),
        ("kernel void k(global int *x) {\ngeneric int *y = x; }", "__opencl_c_generic_address_space"),
        (
            "kernel void k(global atomic_int *x) {\natomic_load_explicit(x, memory_order_seq_cst, memory_scope_work_group); }",
            "__opencl_c_atomic_order_seq_cst",
        ),
        (
            "kernel void k(global atomic_int *x) {\natomic_load_explicit(x, memory_order_acquire, memory_scope_work_group); }",
            "__opencl_c_atomic_order_acq_rel",
        ),
        (
            "kernel void k(global atomic_int *x) {\natomic_load_explicit(x, memory_order_relaxed); }",
            "__opencl_c_atomic_scope_device",
        ),
        ("kernel void k(global long *x) {\natom_min(x, 1L); }", "cl_khr_int64_extended_atomics"),
        ("kernel void k(global long *x) {\natom_inc(x); }", "cl_khr_int64_base_atomics"),
        ("kernel void k(\nimage2d_t image) {}", "__opencl_c_images"),
    ] {
        let project = Project::new(&[("k.cl", source)]);
        project
            .run("-cl-std=CL3.0 -cl-ext=-all k.cl")
            .ends_with(1)
            .says("k.cl:2:")
            .says(&format!("`-cl-ext=+{off}`"));
        project.run(&format!("-cl-std=CL3.0 -cl-ext=-all,+{off} k.cl")).succeeds();
    }
}

#[test]
fn without_doubles_literals_and_printf_use_float() {
    let project =
        Project::new(&[("k.cl", r#"kernel void k(global float *x) { printf("%f", *x * 0.1 * M_PI); }"#)]);
    assert!(output(&project, "-S -o - k.cl").contains("Float64"));
    assert!(!output(&project, "-S -o - k.cl -cl-ext=-cl_khr_fp64").contains("Float64"));
}

#[test]
fn a_version_is_a_ceiling() {
    let shuffle = "kernel void k(global int *x) {\n    *x = sub_group_shuffle(*x, 0);\n}";
    let project = Project::new(&[("k.cl", shuffle), ("sum.cl", SUM), ("clinfo", CLINFO)]);
    for ceiling in ["--spirv-version 1.2", "-target spirv64v1.2", "--device-info clinfo -cl-ext=+all"] {
        project
            .run(&format!("-cl-std=CL2.0 k.cl {ceiling}"))
            .ends_with(1)
            .says("k.cl:2:")
            .says("needs SPIR-V 1.3");
    }
    project.run("-cl-std=CL2.0 k.cl --spirv-version 1.3").succeeds();
    project.run("k.spv -o linked.spv --spirv-version 1.2").ends_with(1).says("`k.spv` needs SPIR-V 1.3");
    project.run("sum.cl --spirv-version 1.6").succeeds();
    assert_eq!(project.read("sum.spv"), Project::module_of(SUM));
}

#[test]
fn a_hint_needs_a_named_version() {
    let project = Project::new(&[(
        "k.cl",
        "kernel void k(image1d_t in, global uint4 *x, int n) {\n\
         #pragma unroll 4\n\
         for (int i = 0; i < n; i++) x[i] = read_imageui(in, i); }",
    )]);
    for (options, has_hint) in [("", false), ("--spirv-version 1.3", false), ("--spirv-version 1.4", true)] {
        let text = output(&project, &format!("-S -o - k.cl {options}"));
        assert_eq!([text.contains("ZeroExtend"), text.contains("PartialCount 4")], [has_hint; 2]);
    }
}

#[test]
fn no_signed_wrap_is_written_as_the_device_takes_it() {
    let project = Project::new(&[("k.cl", SUM)]);
    for (extensions, spirv, expected) in [
        ("cl_khr_spirv_no_integer_wrap_decoration", "1.0", (true, true)),
        ("", "1.4", (true, false)),
        ("", "1.3", (false, false)),
    ] {
        project.write("device", device(extensions, spirv));
        let text = output(&project, "-S -o - k.cl --device-info device");
        assert_eq!((text.contains("NoSignedWrap"), text.contains("OpExtension")), expected, "{spirv}");
    }
}

#[test]
fn the_extension_for_no_signed_wrap_can_be_switched() {
    let project = Project::new(&[("k.cl", SUM), ("device", &device("", "1.0"))]);
    for (options, expected) in [
        ("-cl-ext=-all --spirv-version 1.0", (false, false)),
        ("-cl-ext=-all", (true, false)),
        ("-cl-ext=-cl_khr_spirv_no_integer_wrap_decoration --spirv-version 1.3", (false, false)),
        ("-cl-ext=-SPV_KHR_no_integer_wrap_decoration --spirv-version 1.4", (true, false)),
        ("-cl-ext=-all,+cl_khr_spirv_no_integer_wrap_decoration", (true, true)),
        ("-cl-ext=+cl_khr_spirv_no_integer_wrap_decoration --device-info device", (true, true)),
    ] {
        let text = output(&project, &format!("-S -o - k.cl {options}"));
        assert_eq!((text.contains("NoSignedWrap"), text.contains("OpExtension")), expected, "{options}");
    }
}

#[test]
fn a_barrier_has_an_order_that_the_device_takes() {
    // With `WorkgroupMemory`.
    const SEQUENTIAL: &str = "%uint_272";
    const ACQUIRE_RELEASE: &str = "%uint_264";
    let project = Project::new(&[
        ("k.cl", "kernel void k(void) { barrier(CLK_LOCAL_MEM_FENCE); mem_fence(CLK_LOCAL_MEM_FENCE); }"),
        ("clinfo", CLINFO),
        ("old", &device("", "1.0").replace("2.1", "1.2")),
    ]);
    for (options, semantics) in [
        ("", SEQUENTIAL),
        ("--device-info old", SEQUENTIAL),
        ("--device-info old -cl-std=CL3.0", SEQUENTIAL),
        ("--device-info clinfo", ACQUIRE_RELEASE),
        ("-cl-ext=-__opencl_c_atomic_order_seq_cst", ACQUIRE_RELEASE),
        ("-cl-std=CL3.0", ACQUIRE_RELEASE),
    ] {
        let text = output(&project, &format!("-S -o - k.cl {options}"));
        let barriers = text.lines().filter(|line| line.contains("Barrier") && line.ends_with(semantics));
        assert_eq!(barriers.count(), 2, "{options}: {text}");
    }
}

#[test]
fn the_embedded_profile_gets_no_mad() {
    let project = Project::new(&[
        ("k.cl", "kernel void k(global float *x) { *x = x[1] * x[2] + x[3]; }"),
        ("device", &format!("CL_DEVICE_PROFILE=EMBEDDED_PROFILE\n{}", device("", "1.0"))),
    ]);
    assert!(!output(&project, "-S -o - k.cl --device-info device").contains(" mad "));
}

#[test]
fn the_conformance_suite_can_call_it() {
    let source =
        format!("#if __OPENCL_VERSION__ == 210 && !defined cl_khr_fp64\n{}#endif", kernel("k", "VALUE"));
    let project = Project::new(&[("k.cl", &source), ("device", &device("cl_khr_fp16", "1.0"))]);
    project.run("--mode=spir-v --source=k.cl --output=a.spv --cl-device-info=device -- -DVALUE=1").succeeds();
    project
        .run("--source k.cl --output b.spv --cl-device-info device --mode spir-v -- -D VALUE=1")
        .succeeds();
    assert_eq!(project.read("a.spv"), project.read("b.spv"));
    assert!(output(&project, "dis a.spv -o -").contains("OpEntryPoint"));
    project.run("--mode=binary --source=k.cl").ends_with(1).says("the only mode");
}

#[test]
fn a_summary_names_optional_capabilities_from_the_cache_too() {
    let project = Project::new(&[("k.cl", DOUBLES)]);
    for _ in 0..2 {
        let run = project.run("build").succeeds();
        run.says("Needs Float64, which a device may lack, for k.cl:2; `-cl-ext=-cl_khr_fp64` turns it off");
    }
    project.write("k.cl", SUM);
    assert!(!project.run("build").succeeds().stderr.contains("Needs"));
}

#[test]
fn a_watcher_follows_the_device() {
    let project = Project::new(&[
        ("kernels/k.cl", DOUBLES),
        ("kernels/spvc.toml", "device-info = '../device'"),
        ("device", &device("cl_khr_fp64", "1.0")),
    ]);
    let watcher = project.watch("kernels");
    assert_eq!(watcher.next("finished")["errors"], 0);
    project.save("device", &device("", "1.0"));
    assert_eq!(watcher.next("finished")["errors"], 1);
}

#[test]
fn lines_follow_an_edit_that_compiles_nothing() {
    let source = "#include \"twice.h\"\nkernel void k(global int *out) {\n    *out = twice(*out);\n}\n";
    let twice = "int twice(int operand) {\n    int product = operand * 2;\n    return product;\n}\n";
    let project = Project::new(&[("k.cl", source), ("twice.h", twice)]);
    let watcher = project.watch("-g");
    watcher.next("finished");
    project.save("twice.h", &format!("\n\n\n\n\n{twice}"));
    assert_eq!(watcher.next("finished")["functions"]["checked"], 0);

    project.run("-g k.cl").succeeds();
    assert_eq!(project.read("spvc-out/k.spv"), project.read("k.spv"));
    let text = output(&project, "dis k.spv -o -");
    let lines: Vec<_> =
        text.lines().filter_map(|line| line.split_once("OpLine ")?.1.split(' ').nth(1)).collect();
    assert_eq!(lines[..3], ["6", "7", "8"]);
    assert!(["\"twice.h\"", "\"k.cl\"", "\"operand\"", "\"product\""].iter().all(|name| text.contains(name)));
    assert!(!output(&project, "-S -o - k.cl").contains("OpLine"));
}

#[test]
fn a_write_to_a_mip_level_must_be_asked_for_and_keeps_its_level() {
    let source = "kernel void k(write_only image2d_t image, int level) { write_imagef(image, (int2)0, level, (float4)1); }";
    let project = Project::new(&[("k.cl", source)]);
    project.run("-c -cl-std=CL2.0 k.cl").ends_with(1).says("-cl-ext=+cl_khr_mipmap_image_writes");
    let text = output(&project, "-S -o - -cl-std=CL2.0 -cl-ext=+cl_khr_mipmap_image_writes k.cl");
    assert!(text.contains("Lod %level") && text.contains("ImageMipmap"), "{text}");
}
