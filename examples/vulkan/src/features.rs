//! Creates a logical device with everything that a compute module may declare, as far as the device has it.

use std::ffi::CStr;

use anyhow::{Result, ensure};
use ash::{ext, khr, vk};

pub(crate) fn create_device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    queue_family: u32,
) -> Result<ash::Device> {
    // SAFETY: the device is this instance's.
    let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
    let is_offered = |name: &CStr| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name));

    let mut vulkan_1_1 = vk::PhysicalDeviceVulkan11Features::default();
    let mut vulkan_1_2 = vk::PhysicalDeviceVulkan12Features::default();
    let mut features =
        vk::PhysicalDeviceFeatures2::default().push_next(&mut vulkan_1_1).push_next(&mut vulkan_1_2);
    let mut extensions = Vec::new();
    macro_rules! where_offered {
        ($($vendor:ident::$extension:ident $(: $features:ident)?,)*) => {$(
            $(let mut $extension = vk::$features::default();)?
            if is_offered($vendor::$extension::NAME) {
                extensions.push($vendor::$extension::NAME.as_ptr());
                $(features = features.push_next::<vk::$features>(&mut $extension);)?
            }
        )*};
    }
    where_offered! {
        ext::shader_atomic_float: PhysicalDeviceShaderAtomicFloatFeaturesEXT,
        ext::shader_atomic_float2: PhysicalDeviceShaderAtomicFloat2FeaturesEXT,
        ext::subgroup_size_control: PhysicalDeviceSubgroupSizeControlFeatures,
        khr::format_feature_flags2,
        khr::maintenance4: PhysicalDeviceMaintenance4Features,
        khr::portability_subset: PhysicalDevicePortabilitySubsetFeaturesKHR,
        khr::shader_clock: PhysicalDeviceShaderClockFeaturesKHR,
        khr::shader_expect_assume: PhysicalDeviceShaderExpectAssumeFeaturesKHR,
        khr::shader_float_controls2: PhysicalDeviceShaderFloatControls2FeaturesKHR,
        khr::shader_integer_dot_product: PhysicalDeviceShaderIntegerDotProductFeatures,
        khr::shader_maximal_reconvergence: PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR,
        khr::shader_non_semantic_info,
        khr::shader_subgroup_rotate: PhysicalDeviceShaderSubgroupRotateFeaturesKHR,
        khr::shader_subgroup_uniform_control_flow: PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR,
        khr::workgroup_memory_explicit_layout: PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR,
        khr::zero_initialize_workgroup_memory: PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures,
    }
    // SAFETY: the chain has only structures that the device knows.
    unsafe { instance.get_physical_device_features2(physical, &mut features) };
    ensure!(features.features.shader_int64 == vk::TRUE, "the device has no 64-bit integers");
    // Bounds checks would slow only shaders that bind their buffers, and so flatter those that take addresses.
    features.features.robust_buffer_access = vk::FALSE;

    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .push_next(&mut features);
    // SAFETY: the device offered every feature and extension.
    Ok(unsafe { instance.create_device(physical, &info, None) }?)
}
