//! What a module for Vulkan adds to its description, and to the constants for C and Rust.

use serde::Serialize;
use serde_json::Value;
use spvc_backend::{ModuleLayout, VulkanDescription};

use super::host::Constant;
use super::{Description, Kernel, Requirements};

impl Description {
    /// Only the linker knows these.
    pub fn add_vulkan(&mut self, linked: VulkanDescription) {
        self.vulkan = Some(linked.layout);
        for (kernel, linked) in self.kernels.iter_mut().zip(linked.kernels) {
            kernel.vulkan = Some(linked.layout);
            kernel.local_memory = linked.local_memory;
            kernel.requirements = Requirements::new(&linked.requirements);
            for (argument, layout) in kernel.arguments.iter_mut().zip(linked.arguments) {
                argument.vulkan = Some(layout);
            }
        }
    }
}

type Constants = Vec<(String, Constant)>;

pub(super) fn module_constants(layout: &ModuleLayout) -> Constants {
    let mut constants = Constants::new();
    let mut number = |name: String, number: u32| constants.push((name, Constant::Number(number.into())));
    for (axis, &constant) in ["x", "y", "z"].iter().zip(layout.work_group_size_constants.iter().flatten()) {
        number(format!("work_group_size_{axis}_constant"), constant);
    }
    layout.work_dim_constant.into_iter().for_each(|constant| number("work_dim_constant".into(), constant));
    layout.printf_buffer_size.into_iter().for_each(|size| number("printf_buffer_size".into(), size));
    for pushed in &layout.push_constants {
        let kind = json(&pushed.kind);
        number(format!("{}_offset", kind.as_str().unwrap_or_default()), pushed.offset);
    }
    for sampler in &layout.literal_samplers {
        constants.extend(fields(&format!("literal_sampler_{}", sampler.binding), sampler));
    }
    if let Some(digits) = &layout.constant_data {
        let bytes = digits
            .as_bytes()
            .chunks(2)
            .filter_map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
        constants.push(("constant_data".into(), Constant::Bytes(bytes.collect())));
    }
    for string in &layout.printf_strings {
        constants.extend(fields(&format!("printf_{}", string.id), string));
    }
    constants
}

pub(super) fn kernel_constants(kernel: &Kernel) -> Constants {
    let mut constants = fields(&kernel.name, &kernel.vulkan);
    for (index, argument) in kernel.arguments.iter().enumerate() {
        let name = argument.name.clone().unwrap_or_else(|| index.to_string());
        constants.extend(fields(&format!("{}_argument_{name}", kernel.name), &argument.vulkan));
    }
    constants
}

/// A constant for each field that the JSON has a value for, so that the forms cannot differ.
fn fields(prefix: &str, object: &impl Serialize) -> Constants {
    let Value::Object(members) = json(object) else { return Constants::new() };
    let constant = |value| match value {
        Value::Bool(truth) => Some(Constant::Number(truth.into())),
        Value::Number(number) => number.as_u64().map(Constant::Number),
        Value::String(text) => Some(Constant::Text(text)),
        // No argument of `printf` is larger than a `long16`.
        Value::Array(sizes) if !sizes.is_empty() => {
            Some(Constant::Bytes(sizes.iter().filter_map(|size| Some(size.as_u64()? as u8)).collect()))
        }
        _ => None,
    };
    members
        .into_iter()
        .filter_map(|(key, value)| Some((format!("{prefix}_{key}"), constant(value)?)))
        .collect()
}

fn json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("it has no maps")
}
