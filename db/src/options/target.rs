//! The options that say what a module is for: the triple, the version of SPIR-V, the features and the device.

use spvc_backend::SpirvVersion;
use spvc_frontend::diagnostic::{Message, warnings};
use spvc_frontend::dialect::{CodeOptions, Family, Feature, FeatureSet, Target, Version};

use super::device::{Device, WRAP_EXTENSION};
use super::vulkan_device::{self, VulkanDevice};
use super::{MacroOption, OptionError, Options, choose};

const ARCHITECTURES: &[(&str, (Family, Target))] = &[
    ("spirv64", (Family::SpirV, Target::Spirv64)),
    ("spirv32", (Family::SpirV, Target::Spirv32)),
    ("spir64", (Family::Spir, Target::Spirv64)),
    ("spir", (Family::Spir, Target::Spirv32)),
    ("vulkan", (Family::Vulkan, Target::Spirv64)),
];

/// What may follow the architecture: a vendor, a system and an environment.
const OTHER_PARTS: &[&str] = &["unknown", "opencl", ""];

/// What an option names outranks what the device says, in whichever order they are given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct TargetOptions {
    width: Option<Target>,
    spirv: Option<SpirvVersion>,
    on: FeatureSet,
    off: FeatureSet,
    /// `-cl-ext=+all` or `-all`, for the features that are not named after it.
    all_on: Option<bool>,
    /// The last word on [`WRAP_EXTENSION`].
    wrap_extension: Option<bool>,
    device: Option<Device>,
    has_early_extensions: bool,
}

impl Options {
    /// Compiles for the device that `description` is about: the output of `clinfo`, or the conformance suite's
    /// `KEY=VALUE` lines. It gives the extensions, the features, the newest SPIR-V and the width of pointers,
    /// except where an option names them. The output of `vulkaninfo`, as text or JSON, also makes the target Vulkan.
    pub fn set_device(&mut self, description: &str) -> Result<(), OptionError> {
        if !vulkan_device::is_description(description) {
            (self.target.device, self.vulkan.device) = (Some(Device::parse(description)?), None);
            return Ok(());
        }
        (self.target.device, self.vulkan.device) = (None, Some(VulkanDevice::parse(description)?));
        if self.target.width.is_none() {
            self.set_triple("vulkan")?;
        }
        self.check_device()
    }

    fn check_device(&self) -> Result<(), OptionError> {
        if self.vulkan.device.is_some() && !self.is_for_vulkan() {
            return Err(OptionError::bad_value(
                "the device is for Vulkan, but the target is not; use `-target vulkan`",
            ));
        }
        Ok(())
    }

    /// Offers the device's extensions in every version of the language, as drivers do. Otherwise those that Khronos
    /// wrote for OpenCL C 2.0, such as the sub-groups, need `-cl-std=CL2.0`.
    pub fn offer_extensions_early(&mut self) {
        self.target.has_early_extensions = true;
    }

    /// `ARCHITECTURE[vVERSION][-VENDOR[-SYSTEM[-ENVIRONMENT]]]`
    pub(super) fn set_triple(&mut self, triple: &str) -> Result<(), OptionError> {
        let is_plain = |rest: &str| rest.split('-').all(|part| OTHER_PARTS.contains(&part));
        let first = triple.split_once('-').filter(|(_, rest)| is_plain(rest)).map_or(triple, |parts| parts.0);
        let versioned =
            first.rsplit_once('v').filter(|(name, _)| name.starts_with("spirv") && !first.contains('-'));
        let (family, target) = choose("target", versioned.map_or(first, |parts| parts.0), ARCHITECTURES)?;
        (self.dialect.family, self.target.width) = (family, Some(target));
        self.check_device()?;
        versioned.map_or(Ok(()), |(_, version)| self.set_spirv_version(version))
    }

    pub(super) fn set_spirv_version(&mut self, name: &str) -> Result<(), OptionError> {
        let unknown =
            || OptionError::bad_value(format!("unsupported SPIR-V version `{name}`; use 1.0 to 1.6"));
        let version = SpirvVersion::named(name).ok_or_else(unknown)?;
        self.target.spirv = Some(version);
        Ok(())
    }

    /// `+NAME` and `-NAME`, between commas. As in clang, a name with no sign is switched on.
    pub(super) fn switch_features(&mut self, list: &str) {
        let TargetOptions { on, off, all_on, wrap_extension, .. } = &mut self.target;
        for switch in list.split(',').filter(|switch| !switch.is_empty()) {
            let (name, is_on) = (switch.strip_prefix(['+', '-']).unwrap_or(switch), !switch.starts_with('-'));
            if name == "all" {
                (*on, *off, *all_on) = (FeatureSet::default(), FeatureSet::default(), Some(is_on));
                *wrap_extension = Some(is_on);
            } else if WRAP_EXTENSION.contains(&name) {
                *wrap_extension = Some(is_on);
            } else if let Some(feature) = Feature::from_name(name) {
                for feature in std::iter::once(feature).chain(feature.twin()) {
                    on.set(feature, is_on);
                    off.set(feature, !is_on);
                }
            } else if unknown_extension(name).is_some() {
                self.unknown_extensions.push(name.into());
            }
        }
    }

    /// The warnings about names in the options, which have no place in a source.
    pub(crate) fn unknown_names(&self) -> impl Iterator<Item = Message> {
        let flags = self.unknown_warnings.iter().map(|name| warnings::unknown_warning_option(name));
        flags.chain(self.unknown_extensions.iter().filter_map(|name| unknown_extension(name)))
    }

    /// If a version is above the ceiling, the end of a sentence that says so.
    pub(crate) fn objection_to(&self, needed: SpirvVersion) -> Option<String> {
        let ceiling = self.ceiling().filter(|&ceiling| ceiling < needed)?;
        Some(format!(
            "needs SPIR-V {needed}, but the target stops at {ceiling}; `--spirv-version {needed}` allows it"
        ))
    }

    /// The newest SPIR-V that a module may need.
    fn ceiling(&self) -> Option<SpirvVersion> {
        self.target.spirv.or_else(|| self.target.device.as_ref()?.newest_spirv)
    }

    /// Puts what these options come to into the dialect, once its version is settled.
    pub(super) fn settle_target(&mut self) {
        let ceiling = self.ceiling();
        let lost_on_vulkan = self.features_lost_on_vulkan();
        let (target, dialect) = (&self.target, &mut self.dialect);
        if *target == TargetOptions::default() {
            return;
        }
        let device = target.device.as_ref();
        dialect.target = target.width.or_else(|| device?.target).unwrap_or_default();
        dialect.hints = target.spirv.unwrap_or_default();
        dialect.switched_off = target.switched_off(dialect.version, lost_on_vulkan);
        if dialect.family == Family::Vulkan {
            // The back end needs the hints that tell signed images from unsigned ones.
            (dialect.target, dialect.hints) = (Target::Spirv64, SpirvVersion::V1_5);
        }
        // What the device lacks is switched off, which outranks this.
        let is_opted_in = |feature: &Feature| match feature.exists_in(dialect.version) {
            true if *feature == Feature::TypedLocalArguments && device.is_some() => true,
            true => feature.is_opt_in() && target.on.contains(*feature),
            false => target.has_early_extensions && feature.is_extension() && !feature.is_opt_in(),
        };
        dialect.opted_in = Feature::ALL.iter().copied().filter(is_opted_in).collect();
        if target.wrap_extension.or(device.map(|device| device.takes_wrap_decorations)) == Some(false) {
            // Intel's runtime lists no such extension, and yet miscompiles loops without the decoration.
            let is_core = ceiling.map_or(device.is_none(), |ceiling| ceiling >= SpirvVersion::V1_4);
            dialect.code |=
                if is_core { CodeOptions::CORE_WRAP_DECORATIONS } else { CodeOptions::WRAPPING_SIGNED };
        }
        if device.is_some_and(|device| device.is_embedded) {
            dialect.code |= CodeOptions::INEXACT_MAD;
        }
        let Some(version) = device.and_then(|device| device.version) else { return };
        if version < 200 {
            dialect.code |= CodeOptions::SEQUENTIAL_FENCES;
        }
        const NAME: &str = "__OPENCL_VERSION__";
        if dialect.has_opencl_library() && self.macros.iter().all(|option| option.name() != NAME) {
            self.macros.push(MacroOption::Undefine(NAME.into()));
            self.macros.push(MacroOption::Define(format!("{NAME}={version}")));
        }
    }
}

impl TargetOptions {
    fn switched_off(&self, version: Version, lost_on_vulkan: FeatureSet) -> FeatureSet {
        if self.off.is_empty() && self.all_on.is_none() && self.device.is_none() && lost_on_vulkan.is_empty()
        {
            return FeatureSet::default();
        }
        let is_off = |feature: Feature| match self.all_on {
            _ if self.on.contains(feature) || self.off.contains(feature) => self.off.contains(feature),
            // Before 3.0 these are the language itself, and the parts of an extension follow the extension.
            Some(false) if feature.is_extension() || feature.twin().is_some() => true,
            Some(false) if feature.is_core() && version >= Version::Cl30 => true,
            Some(true) => false,
            _ if lost_on_vulkan.contains(feature) => true,
            _ => self.device.as_ref().is_some_and(|device| device.lacks.contains(feature)),
        };
        let all = Feature::ALL.iter().copied();
        all.filter(|&feature| is_off(feature) || feature.prerequisites().any(is_off)).collect()
    }
}

/// The warning for a name that is no feature's. Scripts pass on a device's whole list, so an extension that adds nothing
/// to the language gets none.
fn unknown_extension(name: &str) -> Option<Message> {
    let is_meant =
        |known: &&str| strsim::osa_distance(name, known) == 1 || known.ends_with(&format!("_{name}"));
    match Feature::ALL.iter().map(|feature| feature.name()).find(is_meant) {
        Some(known) => Some(warnings::misspelt_extension_option(name, known)),
        None if name.starts_with("cl") || name.starts_with("__opencl_c_") => None,
        None => Some(warnings::unknown_extension_option(name)),
    }
}
