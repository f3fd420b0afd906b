//! Holds a kernel against the limits of the device that it is compiled for.

use spirv::AccessQualifier;

use super::entry_points::Written;
use crate::ir::Kernel;
use crate::target::vulkan::interface::Argument;
use crate::target::vulkan::{FloatWidths, Settings};

/// A message for each limit that it passes. `widths` are those that it computes with.
pub(super) fn excesses(
    settings: &Settings,
    attributes: &Kernel,
    kernel: &Written,
    widths: FloatWidths,
) -> Vec<String> {
    let (limits, interface) = (settings.limits, &kernel.interface);
    let count = |is_counted: fn(&Argument) -> bool| {
        interface.arguments.iter().filter(|&argument| is_counted(argument)).count() as u64
    };
    let images = count(|argument| matches!(argument, Argument::Image { .. }));
    let sampled = count(
        |argument| matches!(argument, Argument::Image { image, .. } if image.access == AccessQualifier::ReadOnly),
    );
    let extents = attributes.work_group_size.into_iter().flatten();
    let amounts = [
        (kernel.local_memory, "bytes of local memory", settings.local_memory_bytes),
        (
            extents.fold(1, |items: u64, extent| items.saturating_mul(extent.into())),
            "work-items in a group",
            limits.work_items,
        ),
        (
            interface.uniforms.map_or(0, |uniforms| uniforms.end.into()),
            "bytes in a uniform buffer",
            limits.uniform_bytes,
        ),
        (sampled, "`read_only` images", limits.sampled_images),
        (images - sampled, "images that can be written", limits.storage_images),
        (count(|argument| matches!(argument, Argument::Sampler { .. })), "samplers", limits.samplers),
    ];
    let mut messages = Vec::new();
    for (amount, what, limit) in amounts {
        if let Some(limit) = limit.filter(|&limit| amount > limit.into()) {
            messages.push(format!("this kernel needs {amount} {what}, and the device has {limit}"));
        }
    }
    if let (Some(size), Some(least), Some(largest)) =
        (attributes.sub_group_size, limits.least_sub_group, limits.largest_sub_group)
        && !(size.is_power_of_two() && (least..=largest).contains(&size))
    {
        messages
            .push(format!("this kernel needs sub-groups of {size}, and the device has {least} to {largest}"));
    }
    let tied = widths & settings.tied_in_denormals;
    let flushed = settings.flush_denormals - settings.preserve_denormals;
    if tied.intersects(settings.preserve_denormals) && tied.intersects(flushed) {
        messages.push("the options keep denormals of one of this kernel's types and flush those of another, and the device treats them alike".into());
    }
    messages
}
