//! What a module needs is listed whole, wherever its code came from, and what is switched off is refused.

use serde_json::{Value, json};

use crate::support::{Project, kernel};

/// A kernel's parameter and body, and a feature that only it needs.
const USES: &[(&str, &str, &str)] = &[
    ("write_only image3d_t p", "write_imagef(p, (int4)0, (float4)0);", "cl_khr_3d_image_writes"),
    ("image2d_depth_t p", "*out = read_imagef(p, (int2)0);", "cl_khr_depth_images"),
    ("image2d_msaa_t p", "*out = get_image_num_samples(p);", "cl_khr_gl_msaa_sharing"),
    ("image2d_t p", "*out = get_image_num_mip_levels(p);", "cl_khr_mipmap_image"),
    ("image2d_t p, sampler_t s", "*out = read_imagef(p, s, (float2)0, 1.f).x;", "cl_khr_mipmap_image"),
    ("int p", "static global int count; *out = count++;", "__opencl_c_program_scope_global_variables"),
    ("global atomic_int *p", "atomic_fetch_add(p, 1);", "__opencl_c_atomic_order_seq_cst"),
    ("global atomic_int *p", "atomic_fetch_add(p, 1);", "__opencl_c_atomic_scope_device"),
    (
        "global atomic_int *p",
        "atomic_store_explicit(p, 1, memory_order_release);",
        "__opencl_c_atomic_order_acq_rel",
    ),
    (
        "int p",
        "atomic_work_item_fence(p, memory_order_seq_cst, memory_scope_work_group);",
        "__opencl_c_atomic_order_seq_cst",
    ),
    ("int p", "work_group_barrier(p, memory_scope_all_devices);", "__opencl_c_atomic_scope_all_devices"),
    ("int p", "*out = work_group_reduce_add(p);", "__opencl_c_work_group_collective_functions"),
    ("int p", "*out = get_sub_group_id();", "cl_khr_subgroups"),
    ("int p", "sub_group_barrier(p);", "cl_khr_subgroups"),
    ("int2 p", "*out = sub_group_broadcast(p, 0).x;", "cl_khr_subgroup_extended_types"),
    ("int p", "*out = sub_group_elect();", "cl_khr_subgroup_non_uniform_vote"),
    ("int p", "*out = clock_read_work_group();", "__opencl_c_kernel_clock_scope_work_group"),
    ("char4 p", "*out = dot(p, p);", "__opencl_c_integer_dot_product_input_4x8bit"),
    ("local atomic_float *p", "atomic_fetch_add(p, 1);", "__opencl_c_ext_fp32_local_atomic_add"),
    ("global atomic_double *p", "atomic_fetch_max(p, 1);", "__opencl_c_ext_fp64_global_atomic_min_max"),
    ("global atomic_half *p", "*out = atomic_load(p);", "__opencl_c_ext_fp16_global_atomic_load_store"),
    ("global atomic_long *p", "*out = atomic_load(p);", "cl_khr_int64_extended_atomics"),
    ("global ushort *p", "*out = intel_sub_group_block_read_us(p);", "cl_intel_subgroups_short"),
    ("global uchar *p", "intel_sub_group_block_write_uc2(p, (uchar2)1);", "cl_intel_subgroups_char"),
    ("global ulong *p", "*out = intel_sub_group_block_read_ul(p);", "cl_intel_subgroups_long"),
    ("local uint *p", "*out = intel_sub_group_block_read(p);", "cl_intel_subgroup_local_block_io"),
    ("int p", "__sync_fetch_and_add(out, p);", "__opencl_c_atomic_order_seq_cst"),
];

fn project_of(parameter: &str, body: &str) -> Project {
    Project::new(&[("k.cl", &format!("kernel void k(global int *out, {parameter}) {{\n{body} }}"))])
}

fn requirements(project: &Project, line: &str) -> Value {
    project.run(&format!("{line} --reflect json -o p.spv")).succeeds();
    serde_json::from_slice::<Value>(&project.read("p.spv.json")).unwrap()["requirements"].take()
}

fn lists(requirements: &Value, feature: &str) -> bool {
    let choices = requirements["opencl_extensions"].as_array().unwrap();
    choices.iter().any(|names| names.as_array().unwrap().contains(&json!(feature)))
}

#[test]
fn every_feature_that_code_uses_is_listed() {
    for (parameter, body, feature) in USES {
        let project = project_of(parameter, body);
        assert!(lists(&requirements(&project, "-cl-std=CL3.0 k.cl"), feature), "{body}");

        // Only its instructions tell what an object needs.
        project.run("-c -cl-std=CL3.0 k.cl").succeeds();
        project.write("main.cl", kernel("first", "1"));
        project.write("spvc.toml", "[[module]]\nname = 'm'\nsources = ['main.cl', 'k.spv']\n");
        project.remove("k.cl");
        let summary = project.run("build").succeeds().stderr;
        assert!(summary.contains(feature), "{body}: {summary}");
        assert!(lists(&project.manifest()["units"]["m"]["modules"][0]["requirements"], feature), "{body}");
    }
}

#[test]
fn every_feature_that_code_uses_can_be_switched_off() {
    for (parameter, body, feature) in USES {
        let others =
            if *feature == "cl_khr_subgroups" { ",-__opencl_c_subgroups,-cl_intel_subgroups" } else { "" };
        let run = project_of(parameter, body).run(&format!("-cl-std=CL3.0 -cl-ext=-{feature}{others} k.cl"));
        run.ends_with(1).says("k.cl:");
    }
}

#[test]
fn what_every_device_has_is_not_listed() {
    for (options, body) in [
        ("", "atomic_inc(out); barrier(p); mem_fence(CLK_GLOBAL_MEM_FENCE);"),
        (
            "-cl-std=CL3.0",
            "barrier(p); atomic_work_item_fence(p, memory_order_acq_rel, memory_scope_work_group);",
        ),
        (
            "-cl-std=CL3.0",
            "atomic_load_explicit((global atomic_int *)out, memory_order_relaxed, memory_scope_work_group);",
        ),
        (
            "-cl-std=CL3.0 -cl-ext=-all",
            "atomic_inc(out); atomic_load_explicit((global atomic_int *)out, p, p);",
        ),
    ] {
        let project = project_of("int p", body);
        project.write("other.cl", "int other(void) { return 1; }");
        for inputs in ["k.cl", "k.cl other.cl"] {
            assert_eq!(
                requirements(&project, &format!("{options} {inputs}"))["opencl_extensions"],
                json!([]),
                "{body}"
            );
        }
    }
}

#[test]
fn a_linked_module_lists_the_driver_options_of_all_its_inputs() {
    let config = "[[module]]\nname = 'm'\nsources = ['a.cl', 'b.cl', 'c.spv']\n[[file]]\npath = 'b.cl'\nstd = 'CL2.0'\n";
    let project = Project::new(&[
        ("spvc.toml", config),
        ("a.cl", &format!("int f(void), g(void);\n{}", kernel("k", "f() + g()"))),
        ("b.cl", "int f(void) { return 1; }"),
        ("c.cl", "int g(void) { return 2; }"),
    ]);
    for (options, expected) in [
        ("", json!(["-cl-std=CL2.0"])),
        ("-cl-std=CL3.0 -cl-denorms-are-zero", json!(["-cl-std=CL3.0", "-cl-denorms-are-zero"])),
    ] {
        project.run(&format!("-create-library c.cl {options} -o c.spv")).succeeds();
        let summary = project.run("build --reflect json").succeeds().stderr;
        assert!(
            expected.as_array().unwrap().iter().all(|option| summary.contains(option.as_str().unwrap())),
            "{summary}"
        );
        assert_eq!(project.manifest()["units"]["m"]["driver_options"], expected);
        let reflection: Value = serde_json::from_slice(&project.read("spvc-out/m.spv.json")).unwrap();
        assert_eq!(reflection["requirements"]["build_options"], expected);
    }
}
