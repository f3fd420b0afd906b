//! The options that only the Vulkan target reads, and what they come to together with the device.

use std::collections::{BTreeMap, BTreeSet};

use spvc_backend::{FloatControl, FloatWidths, VulkanFeature, VulkanSettings};
use spvc_frontend::dialect::{CodeOptions, Feature, FeatureSet};

use super::table::{DriverOptions, Row};
use super::vulkan_device::VulkanDevice;
use super::{OptionError, Options, choose};

#[derive(Clone, Copy)]
pub(super) enum Setting {
    PushConstantBytes,
    LocalMemoryBytes,
    PrintfBufferBytes,
    Features,
    PreserveDenormals,
    FlushDenormals,
    RoundToEven,
    Fuses,
    WholeData,
}

/// `None` leaves the choice to the device, or to the default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct VulkanOptions {
    pub device: Option<VulkanDevice>,
    push_constant_bytes: Option<u32>,
    local_memory_bytes: Option<u32>,
    printf_buffer_bytes: Option<u32>,
    features: BTreeMap<VulkanFeature, bool>,
    preserve_denormals: Option<FloatWidths>,
    flush_denormals: Option<FloatWidths>,
    round_to_even: Option<FloatWidths>,
    fuses: bool,
    has_whole_data: bool,
}

const WIDTHS: &[(&str, FloatWidths)] = &[
    ("16", FloatWidths::HALF),
    ("32", FloatWidths::FLOAT),
    ("64", FloatWidths::DOUBLE),
    ("none", FloatWidths::empty()),
];

impl VulkanOptions {
    pub fn set(&mut self, setting: Setting, row: &Row, value: &str) -> Result<(), OptionError> {
        let bytes =
            || value.parse().map(Some).map_err(|_| OptionError::needs(row, "a number of bytes", value));
        match setting {
            Setting::PushConstantBytes => self.push_constant_bytes = bytes()?,
            Setting::LocalMemoryBytes => self.local_memory_bytes = bytes()?,
            Setting::PrintfBufferBytes => self.printf_buffer_bytes = bytes()?,
            Setting::Features => self.switch_features(value)?,
            Setting::PreserveDenormals => add_widths(&mut self.preserve_denormals, value)?,
            Setting::FlushDenormals => add_widths(&mut self.flush_denormals, value)?,
            Setting::RoundToEven => add_widths(&mut self.round_to_even, value)?,
            Setting::Fuses => self.fuses = true,
            Setting::WholeData => self.has_whole_data = true,
        }
        Ok(())
    }

    fn switch_features(&mut self, list: &str) -> Result<(), OptionError> {
        let features: Vec<_> = VulkanFeature::ALL.iter().map(|&feature| (feature.name(), feature)).collect();
        for switch in list.split(',').filter(|switch| !switch.is_empty()) {
            let (name, is_on) = (switch.strip_prefix(['+', '-']).unwrap_or(switch), !switch.starts_with('-'));
            let feature = choose("feature of Vulkan", name, &features)?;
            if !is_on && VulkanFeature::OF_EVERY_MODULE.contains(&feature) {
                return Err(OptionError::bad_value(format!("every module for Vulkan needs `{name}`")));
            }
            self.features.insert(feature, is_on);
        }
        Ok(())
    }
}

/// Lists add up, until a `none`.
fn add_widths(widths: &mut Option<FloatWidths>, list: &str) -> Result<(), OptionError> {
    for name in list.split(',').filter(|name| !name.is_empty()) {
        let width = choose("width", name, WIDTHS)?;
        *widths = Some(if width.is_empty() { width } else { widths.unwrap_or_default() | width });
    }
    Ok(())
}

impl VulkanOptions {
    fn lacks(&self) -> BTreeSet<VulkanFeature> {
        let by_device = |feature| self.device.as_ref().is_none_or(|device| !device.lacks.contains(feature));
        let has = |feature| self.features.get(feature).copied().unwrap_or_else(|| by_device(feature));
        VulkanFeature::ALL.iter().filter(|&feature| !has(feature)).copied().collect()
    }
}

impl Options {
    pub(super) fn features_lost_on_vulkan(&self) -> FeatureSet {
        if !self.is_for_vulkan() {
            return FeatureSet::default();
        }
        let lacks = self.vulkan.lacks();
        let has_no_clock =
            lacks.contains(&VulkanFeature::SubGroupClock) && lacks.contains(&VulkanFeature::DeviceClock);
        let lost = lacks.into_iter().flat_map(Feature::resting_on).copied();
        lost.chain(has_no_clock.then_some(Feature::KernelClock)).collect()
    }

    /// `None` unless the target is Vulkan.
    pub(crate) fn vulkan_settings(&self) -> Option<VulkanSettings> {
        if !self.is_for_vulkan() {
            return None;
        }
        let (code, given, default) = (self.dialect.code, &self.vulkan, VulkanSettings::default());
        let (device, lacks) = (given.device.as_ref(), given.lacks());
        // What spvc asks for by itself is what the device offers. Widths that are tied have a mode together or not at all.
        let offered = |control: FloatControl, wanted: FloatWidths, tied: FloatWidths| -> FloatWidths {
            let groups = wanted.iter().map(|width| if tied.contains(width) { tied } else { width });
            groups
                .filter(|group| group.iter().all(|width| !lacks.contains(&control.feature(width))))
                .collect()
        };
        let preserve_specials = match code
            .contains(CodeOptions::FINITE_MATH_ONLY | CodeOptions::NO_SIGNED_ZEROS)
        {
            true => FloatWidths::empty(),
            false => offered(FloatControl::PreserveSpecials, default.preserve_specials, FloatWidths::empty()),
        };
        // OpenCL requires denormal doubles.
        let tied_in_denormals = device.map(|device| device.tied_in_denormals).unwrap_or_default();
        let like_doubles = match tied_in_denormals.contains(FloatWidths::DOUBLE) {
            true => tied_in_denormals,
            false => FloatWidths::DOUBLE,
        };
        let may_flush = self.driver.contains(DriverOptions::DENORMS_ARE_ZERO)
            || given.flush_denormals.is_some_and(|flushed| flushed.intersects(like_doubles));
        let preserve_denormals = match device {
            Some(_) if !may_flush => {
                offered(FloatControl::PreserveDenormals, FloatWidths::DOUBLE, tied_in_denormals)
            }
            _ => default.preserve_denormals,
        };
        let tied_in_rounding = device.map(|device| device.tied_in_rounding).unwrap_or_default();
        let round_to_even = offered(FloatControl::RoundToEven, default.round_to_even, tied_in_rounding);
        let push_constant_bytes = given.push_constant_bytes.or_else(|| device?.push_constant_bytes);
        Some(VulkanSettings {
            push_constant_bytes: push_constant_bytes.unwrap_or(default.push_constant_bytes),
            local_memory_bytes: given.local_memory_bytes.or_else(|| device?.local_memory_bytes),
            limits: device.map(|device| device.limits).unwrap_or_default(),
            tied_in_denormals,
            printf_buffer_bytes: given.printf_buffer_bytes.unwrap_or(default.printf_buffer_bytes),
            splits_data: !given.has_whole_data,
            relaxed_math: code.contains(CodeOptions::UNSAFE_MATH),
            exact_division: self.driver.contains(DriverOptions::CORRECTLY_ROUNDED),
            fuses: given.fuses,
            may_load_idly: device.is_none_or(|device| device.may_be_lavapipe),
            preserve_specials,
            preserve_denormals: given.preserve_denormals.unwrap_or(preserve_denormals),
            flush_denormals: given.flush_denormals.unwrap_or(default.flush_denormals),
            round_to_even: given.round_to_even.unwrap_or(round_to_even),
            lacks,
        })
    }
}
