//! `--device-info` with the output of `vulkaninfo`.

use super::{DOUBLES, is_shader};
use crate::support::{Project, Run, kernel};
use crate::targets::output;

const TEXT: &str = "\
==========
VULKANINFO
==========
GPU0:
VkPhysicalDeviceProperties:
\tapiVersion = 1.1.128 (4198528)
\tdeviceName = Old
GPU1:
\tapiVersion = 1.2.170 (4202666)
\tdeviceName = Plain
\tmaxPushConstantsSize       = 256
\tmaxComputeSharedMemorySize = 16384
\tsubgroupSupportedOperations: count = 2
\t\tSUBGROUP_FEATURE_BASIC_BIT
\t\tSUBGROUP_FEATURE_SHUFFLE_BIT
\tdenormBehaviorIndependence = SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL
\tshaderFloat64       = false
\tshaderInt64         = true
\tshaderInt16         = true
\tbufferDeviceAddress = true
";

const JSON: &str = r#"{"capabilities": {"device": {
    "features": {
        "VkPhysicalDeviceFeatures": {"shaderFloat64": false, "shaderInt64": true, "shaderInt16": true},
        "VkPhysicalDeviceVulkan12Features": {"bufferDeviceAddress": true}},
    "properties": {
        "VkPhysicalDeviceProperties": {"apiVersion": 4202666, "deviceName": "Plain",
            "limits": {"maxPushConstantsSize": 256, "maxComputeSharedMemorySize": 16384}},
        "VkPhysicalDeviceVulkan11Properties": {
            "subgroupSupportedOperations": ["VK_SUBGROUP_FEATURE_BASIC_BIT", "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"]}}}}}"#;

/// The plain device, with more features.
fn having(features: &[&str]) -> String {
    features.iter().fold(TEXT.into(), |text, feature| format!("{text}\t{feature} = true\n"))
}

fn compile(device: &str, source: &str, options: &str) -> (Project, Run) {
    let project = Project::new(&[("device", device), ("k.cl", source)]);
    let run = project.run(&format!("k.cl --device-info device {options}"));
    (project, run)
}

fn assembly(device: &str, source: &str, options: &str) -> String {
    let (project, run) = compile(device, source, options);
    run.succeeds();
    output(&project, "dis k.spv")
}

#[test]
fn loads_are_guarded_unless_the_driver_is_known_to_be_another_than_lavapipe() {
    for (driver, is_guarded) in [("", true), ("driverName = llvmpipe", true), ("driverName = radv", false)] {
        let text = assembly(
            &format!("{TEXT}\t{driver}\n"),
            "kernel void k(global int *p) { if (p[0]) p[0] = p[1]; }",
            "",
        );
        assert_eq!(text.contains("LocalInvocationIndex"), is_guarded, "{driver}");
    }
}

#[test]
fn either_form_gives_the_target_the_macros_and_the_limits() {
    let source = "
        #if defined cl_khr_fp64 || defined cl_khr_fp16 || defined cl_khr_int64_base_atomics || defined cl_khr_kernel_clock
        #error the device has none of these
        #elif defined cl_khr_subgroup_ballot || !defined cl_khr_subgroup_shuffle || !defined VULKAN
        #error it has shuffles alone
        #endif
        kernel void k(global long *out, long16 wide) { *out = wide.s3; }";
    let expected = assembly(TEXT, source, "");
    assert!(expected.contains("GLCompute") && !expected.contains("Uniform"), "{expected}");
    for device in [JSON, &TEXT.replace('\n', "\r\n"), &TEXT.replace("1.2.170 (4202666)", "4202666 (1.2.170)")]
    {
        assert_eq!(assembly(device, source, ""), expected);
    }
    assert!(assembly(TEXT, source, "--max-pushconstant-size 128").contains("Uniform"));

    let project =
        Project::new(&[("spvc.toml", "device-info = \"device\""), ("device", JSON), ("k.cl", source)]);
    project.build("");
    assert!(is_shader(&project, "spvc-out/k.spv"));
}

#[test]
fn what_it_lacks_is_an_error_at_the_line_that_needs_it() {
    let (buffer_atomics, shuffle) = ("shaderBufferInt64Atomics", "out[0] = sub_group_shuffle(out[1], 0);");
    for (has, statement, lack) in [
        (&["storageBuffer8BitAccess"][..], "((global char *)out)[1] /= 3;", "shaderInt8"),
        (&["shaderInt8"], "((global char *)out)[1] /= 3;", "storageBuffer8BitAccess"),
        (&[], "((global short *)out)[1] /= 3;", "storageBuffer16BitAccess"),
        (&[], "*out = read_imagei(image, (int2)0).x;", "shaderStorageImageReadWithoutFormat"),
        (&[], "write_imagei(image, (int2)0, (int4)1);", "shaderStorageImageWriteWithoutFormat"),
        (&[], "*out = sub_group_reduce_add((int)*out);", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"),
        (&[], shuffle, "shaderSubgroupExtendedTypes"),
        (
            &["SUBGROUP_FEATURE_BALLOT_BIT"],
            "*out = sub_group_broadcast(7, (uint)*out);",
            "subgroupBroadcastDynamicId",
        ),
        (&[buffer_atomics], "atom_inc(out); *out = atom_inc(shared);", "shaderSharedInt64Atomics"),
    ] {
        let source = format!(
            "kernel void k(global long *out, local long *shared, read_write image2d_t image) {{\n    {statement}\n}}"
        );
        let run = compile(&having(has), &source, "-cl-std=CL2.0").1;
        run.ends_with(1).says(&format!("`{lack}`, which the device lacks")).says("k.cl:2:");
        compile(&having(has), &source, &format!("-cl-std=CL2.0 --vulkan-features=+{lack}")).1.succeeds();
    }
    compile(TEXT, DOUBLES, "").1.ends_with(1).says("cl_khr_fp64");
}

#[test]
fn local_memory_is_limited() {
    let source = |length: u32| {
        format!("kernel void k(global int *i) {{ local int a[{length}]; a[i[0]] = 1; *i = a[i[1]]; }}")
    };
    compile(TEXT, &source(4096), "").1.succeeds();
    compile(TEXT, &source(4097), "")
        .1
        .ends_with(1)
        .says("16388 bytes of local memory, and the device has 16384");
}

#[test]
fn so_is_all_else_that_a_kernel_binds() {
    let kernel = |attribute: &str, parameters: &str| {
        format!("struct big {{ int a[100]; }}; __attribute__(({attribute})) kernel void k({parameters}) {{}}")
    };
    let images = |access: &str| kernel("", &format!("{access} image2d_t a, {access} image3d_t b"));
    for (limit, [least, too_little], source, words) in [
        (
            "maxComputeWorkGroupInvocations",
            [64, 63],
            kernel("reqd_work_group_size(8, 4, 2)", ""),
            "64 work-items",
        ),
        ("maxUniformBufferRange", [400, 399], kernel("", "struct big big"), "400 bytes in a uniform buffer"),
        ("maxPerStageDescriptorSampledImages", [2, 1], images("read_only"), "2 `read_only` images"),
        ("maxPerStageDescriptorStorageImages", [2, 1], images("write_only"), "2 images that can be written"),
        ("maxPerStageDescriptorSamplers", [2, 1], kernel("", "sampler_t a, sampler_t b"), "2 samplers"),
        ("subgroupSize", [16, 8], kernel("intel_reqd_sub_group_size(16)", ""), "sub-groups of 16"),
    ] {
        let with = |value: u32| compile(&format!("{TEXT}\t{limit} = {value}\n"), &source, "-cl-std=CL2.0").1;
        with(least).succeeds();
        with(too_little).ends_with(1).says(words).says("k.cl:1:");
    }
}

#[test]
fn float_controls_are_those_that_it_offers() {
    let doubles = ["shaderFloat64", "shaderDenormPreserveFloat64", "shaderSignedZeroInfNanPreserveFloat64"];
    assert!(!assembly(&having(&doubles[..1]), DOUBLES, "").contains("Preserve"));
    let text = assembly(&having(&doubles), DOUBLES, "");
    assert!(text.contains("DenormPreserve 64") && text.contains("SignedZeroInfNanPreserve 64"), "{text}");
    assert!(!assembly(&having(&doubles), DOUBLES, "-cl-denorms-are-zero").contains("DenormPreserve"));
    assert!(assembly(&having(&doubles), DOUBLES, "--denorm-flush-to-zero 16").contains("DenormPreserve 64"));
    let both = having(&[&doubles[..], &["shaderDenormFlushToZeroFloat32"]].concat());
    let source = "kernel void k(global double *d, global float *f) { *d *= *d; *f *= *f; }";
    let apart = "--denorm-preserve 64 --denorm-flush-to-zero 32";
    compile(&both, source, apart).1.succeeds();
    compile(&both.replace("INDEPENDENCE_ALL", "INDEPENDENCE_NONE"), source, apart)
        .1
        .ends_with(1)
        .says("treats them alike");
    let tied = having(&doubles).replace("INDEPENDENCE_ALL", "INDEPENDENCE_NONE");
    assert!(!assembly(&tied, DOUBLES, "").contains("DenormPreserve"));
    compile(&tied, DOUBLES, "--rounding-mode-rte 64").1.ends_with(1).says("shaderRoundingModeRTEFloat64");
}

#[test]
fn a_device_that_can_run_no_module_is_refused() {
    let plain = &TEXT[TEXT.find("GPU1").unwrap()..];
    for (device, options, reason) in [
        (&TEXT[..TEXT.find("GPU1").unwrap()], "", "`Old` has Vulkan 1.1"),
        (&plain.replace("Address = true", "Address = false"), "", "`Plain` lacks `bufferDeviceAddress`"),
        (&JSON.replace("Int64\": true", "Int64\": false"), "", "lacks `shaderInt64`"),
        (&plain[..plain.find("\tmaxPush").unwrap()], "", "without `--summary`"),
        (&plain.replace("256", "many"), "", "`maxPushConstantsSize` is `many`"),
        (&JSON[..JSON.len() - 1], "", "JSON is wrong"),
        ("VULKANINFO", "", "no device"),
        (TEXT, "-target spirv64", "use `-target vulkan`"),
    ] {
        compile(device, &kernel("k", "1"), options).1.ends_with(1).says(reason);
    }
}
