//! `--reflect` tells a host of Vulkan where everything goes.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, Run};

const SOURCE: &str = r#"
constant int table[2] = {1, 0x0302};
constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;
kernel void small(global int *out, char tag, local float2 *scratch, read_only image2d_t image) {
    local int tile[8];
    tile[*out] = table[out[1]] + get_image_channel_order(image);
    scratch[*out] = read_imagef(image, nearest, (float2)1).xy;
    printf("\"%d\"\n", tile[out[2]] + tag);
}
kernel void large(global long *out, long16 wide) { *out = wide.s3; }"#;

fn without_nulls(object: &Value) -> Value {
    object.as_object().unwrap().clone().into_iter().filter(|(_, value)| !value.is_null()).collect()
}

#[test]
fn json_has_the_layout() {
    let project = Project::new(&[("k.cl", SOURCE)]);
    project.run("k.cl -target vulkan --reflect json --printf-buffer-size 64").succeeds();
    let module: Value = serde_json::from_slice(&project.read("k.spv.json")).unwrap();
    assert_eq!(
        module["vulkan"],
        json!({
            "work_group_size_constants": [0, 1, 2],
            "work_dim_constant": null,
            "push_constants": [
                {"kind": "constant_data", "offset": 0, "size": 8},
                {"kind": "printf_buffer", "offset": 8, "size": 8},
            ],
            "literal_samplers": [{"set": 0, "binding": 0, "mask": 0x12}],
            "constant_data": "0100000002030000",
            "printf_buffer_size": 64,
            "printf_strings": [{"id": 0, "text": "\"%d\"\n", "argument_sizes": [4]}],
        })
    );
    let (small, large) = (&module["kernels"][0], &module["kernels"][1]);
    let layouts = |kernel: &Value| -> Vec<Value> {
        kernel["arguments"]
            .as_array()
            .unwrap()
            .iter()
            .map(|argument| without_nulls(&argument["vulkan"]))
            .collect()
    };
    assert_eq!(
        layouts(small),
        [
            json!({"kind": "pointer_push_constant", "offset": 24, "size": 8}),
            json!({"kind": "pod_push_constant", "offset": 32, "size": 1}),
            json!({"kind": "workgroup", "spec_constant": 4, "element_size": 8}),
            json!({"kind": "sampled_image", "set": 1, "binding": 0,
                "channel_order_offset": 16, "channel_data_type_offset": 20}),
        ]
    );
    assert_eq!(
        layouts(large)[1],
        json!({"kind": "pod_uniform", "set": 1, "binding": 0, "offset": 24, "size": 128})
    );
    assert_eq!(
        small["vulkan"],
        json!({"push_constant_size": 36, "uniform_buffer_size": 0, "may_use_printf": true})
    );
    assert_eq!(
        large["vulkan"],
        json!({"push_constant_size": 16, "uniform_buffer_size": 152, "may_use_printf": false})
    );
    assert_eq!([&small["local_memory"], &large["local_memory"]], [32, 0]);
    assert_eq!(large["requirements"]["vulkan_features"], json!(["bufferDeviceAddress", "shaderInt64"]));
    assert!(small["requirements"]["vulkan_features"].as_array().unwrap().contains(&json!("shaderInt8")));
    assert_eq!(module["requirements"], small["requirements"]);
}

#[test]
fn a_linked_module_is_described_too() {
    let user = "double f(void); kernel void a(global float *out) { *out = f(); }";
    let other =
        "double f(void) { return get_global_id(0); } kernel void b(int x, global int *out) { *out = x; }";
    let project = Project::new(&[("a.cl", user), ("b.cl", other)]);
    project.run("a.cl b.cl -target vulkan -cl-std=CL2.0 --reflect json").succeeds();
    let module: Value = serde_json::from_slice(&project.read("a.spv.json")).unwrap();
    let has_doubles =
        |kernel: &Value| kernel["requirements"]["vulkan_features"].to_string().contains("shaderFloat64");
    let (a, b) = (&module["kernels"][0], &module["kernels"][1]);
    assert!(has_doubles(a) && !has_doubles(b), "{module}");
    assert_eq!(module["requirements"]["build_options"], json!([]));
    assert_eq!(b["arguments"][1]["vulkan"]["kind"], "pointer_push_constant");
    project.run("a.cl b.cl -target vulkan --vulkan-features=-shaderFloat64").ends_with(1).says("cl_khr_fp64");
}

#[test]
fn hosts_compile_the_same_facts() {
    let c = r#"
        #include <string.h>
        #include "k.spv.h"
        int main(void) {
            return !(k_small_argument_tag_offset == 32 && k_small_argument_scratch_spec_constant == 4
                && k_large_uniform_buffer_size == 152 && k_printf_buffer_offset == 8 && k_constant_data[5] == 3
                && k_literal_sampler_0_mask == 0x12 && k_work_group_size_z_constant == 2
                && k_printf_0_argument_sizes[0] == 4 && !strcmp(k_printf_0_text, "\"%d\"\n")
                && !strcmp(k_small_argument_image_kind, "sampled_image"));
        }"#;
    let rust = r#"
        mod k { include!("k.spv.rs"); }
        fn main() {
            assert_eq!((k::SPIRV[0], k::SMALL_ARGUMENT_IMAGE_SET, k::SMALL_MAY_USE_PRINTF), (0x07230203, 1, 1));
            assert_eq!((k::CONSTANT_DATA, k::PRINTF_0_TEXT), (&[1, 0, 0, 0, 2, 3, 0, 0][..], "\"%d\"\n"));
        }"#;
    let project = Project::new(&[("k.cl", SOURCE), ("host.c", c), ("host.rs", rust)]);
    project.run("k.cl -target vulkan --reflect c,rust").succeeds();
    for (compiler, options) in [
        ("cc", "-std=c11 -pedantic -Wall -Wextra -Werror host.c"),
        ("rustc", "--edition 2024 -D warnings host.rs"),
    ] {
        let mut compile = Command::new(compiler);
        Run::of(compile.args(options.split(' ')).args(["-o", "host"]).current_dir(project.path("")))
            .succeeds();
        Run::of(&mut Command::new(project.path("host"))).succeeds();
    }
}
