//! The options that only the Vulkan target reads, and what they come to together with the device.

use std::collections::{BTreeMap, BTreeSet};

use spvc_backend::{FloatControl, FloatWidths, VulkanFeature, VulkanSettings};
use spvc_frontend::dialect::{CodeOptions, Family};

use super::table::{DriverOptions, Row};
use super::{OptionError, Options, choose};

#[derive(Clone, Copy)]
pub(super) enum Setting {
    PushConstantBytes,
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
    push_constant_bytes: Option<u32>,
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

impl Options {
    pub(super) fn vulkan_lacks(&self) -> BTreeSet<VulkanFeature> {
        self.vulkan.features.iter().filter(|(_, is_on)| !**is_on).map(|(&feature, _)| feature).collect()
    }

    /// `None` unless the target is Vulkan.
    pub(crate) fn vulkan_settings(&self) -> Option<VulkanSettings> {
        if self.dialect.family != Family::Vulkan {
            return None;
        }
        let (code, given, default) = (self.dialect.code, &self.vulkan, VulkanSettings::default());
        let lacks = self.vulkan_lacks();
        let offered = |control: FloatControl| -> FloatWidths {
            FloatWidths::all().iter().filter(|&width| !lacks.contains(&control.feature(width))).collect()
        };
        let has_specials = !code.contains(CodeOptions::FINITE_MATH_ONLY | CodeOptions::NO_SIGNED_ZEROS);
        Some(VulkanSettings {
            push_constant_bytes: given.push_constant_bytes.unwrap_or(default.push_constant_bytes),
            printf_buffer_bytes: given.printf_buffer_bytes.unwrap_or(default.printf_buffer_bytes),
            splits_data: !given.has_whole_data,
            relaxed_math: code.contains(CodeOptions::UNSAFE_MATH),
            exact_division: self.driver.contains(DriverOptions::CORRECTLY_ROUNDED),
            fuses: given.fuses,
            preserve_specials: match has_specials {
                true => offered(FloatControl::PreserveSpecials),
                false => FloatWidths::empty(),
            },
            preserve_denormals: given.preserve_denormals.unwrap_or_default(),
            flush_denormals: given.flush_denormals.unwrap_or_default(),
            round_to_even: given
                .round_to_even
                .unwrap_or(default.round_to_even & offered(FloatControl::RoundToEven)),
            lacks,
        })
    }
}
