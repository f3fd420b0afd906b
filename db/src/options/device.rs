//! Reads a device's description: what `clinfo` prints, plain or raw, or the conformance suite's `KEY=VALUE` lines.

use spvc_backend::SpirvVersion;
use spvc_frontend::dialect::{Feature, FeatureSet, Target};

use super::OptionError;

/// The extension for `NoSignedWrap`, as OpenCL and SPIR-V name it. It adds nothing to the language.
pub(super) const WRAP_EXTENSION: [&str; 2] =
    ["cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Device {
    pub lacks: FeatureSet,
    pub target: Option<Target>,
    pub newest_spirv: Option<SpirvVersion>,
    /// As `__OPENCL_VERSION__` has it.
    pub version: Option<u32>,
    pub takes_wrap_decorations: bool,
    pub is_embedded: bool,
}

/// What a description says of one device.
#[derive(Default)]
struct Section<'text> {
    extensions: Option<&'text str>,
    intermediate_languages: Option<&'text str>,
    version: Option<&'text str>,
    profile: Option<&'text str>,
    address_bits: Option<&'text str>,
    image_support: Option<&'text str>,
    /// Its OpenCL C features and SPIR-V extensions, whose lists go on for many lines.
    listed: Vec<&'text str>,
}

impl Device {
    /// The first device that does not say that it loads no SPIR-V.
    pub fn parse(text: &str) -> Result<Self, OptionError> {
        let sections = sections(text);
        if sections.is_empty() {
            return Err(OptionError::bad_value(
                "this lists no device's extensions, as the output of `clinfo` or `vulkaninfo`, or a \
                 `CL_DEVICE_EXTENSIONS=` line, does",
            ));
        }
        let loads_spirv =
            |section: &&Section| section.intermediate_languages.is_none() || section.newest_spirv().is_some();
        let with_version = sections.iter().find(|section| section.newest_spirv().is_some());
        let section = with_version.or_else(|| sections.iter().find(loads_spirv));
        section.map(Section::device).ok_or_else(|| OptionError::bad_value("no device here loads SPIR-V"))
    }
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let (mut sections, mut section) = (Vec::new(), Section::default());
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        // `clinfo --raw` begins a line with the platform and the device, in brackets.
        let line =
            line.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(line, |parts| parts.1.trim());
        let value = |keys: [&str; 2]| {
            let rest = keys.iter().find_map(|key| line.strip_prefix(key))?;
            let is_whole_key = rest.is_empty() || rest.starts_with([' ', '\t', '=']);
            is_whole_key.then(|| rest.trim_matches([' ', '\t', '=', '"']))
        };
        if value(["CL_DEVICE_NAME", "Device Name"]).is_some() && section.extensions.is_some() {
            sections.push(std::mem::take(&mut section));
        }
        for (field, keys) in [
            (&mut section.extensions, ["CL_DEVICE_EXTENSIONS", "Device Extensions"]),
            (&mut section.intermediate_languages, ["CL_DEVICE_IL_VERSION", "IL version"]),
            (&mut section.version, ["CL_DEVICE_VERSION", "Device Version"]),
            (&mut section.profile, ["CL_DEVICE_PROFILE", "Device Profile"]),
            (&mut section.address_bits, ["CL_DEVICE_ADDRESS_BITS", "Address bits"]),
            (&mut section.image_support, ["CL_DEVICE_IMAGE_SUPPORT", "Image support"]),
        ] {
            *field = field.or_else(|| value(keys));
        }
        let is_listed = |word: &&str| word.starts_with("__opencl_c_") || word.starts_with("SPV_");
        section.listed.extend(words(line).filter(is_listed));
    }
    sections.extend(section.extensions.is_some().then_some(section));
    sections
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ',', ':', '=', '"']).filter(|word| !word.is_empty())
}

impl Section<'_> {
    fn device(&self) -> Device {
        let target = match self.address_bits.and_then(|bits| words(bits).next()) {
            Some("32") => Some(Target::Spirv32),
            Some("64") => Some(Target::Spirv64),
            _ => None,
        };
        Device {
            lacks: Feature::ALL.iter().copied().filter(|&feature| !self.has(feature)).collect(),
            target,
            newest_spirv: self.newest_spirv(),
            version: self.version(),
            takes_wrap_decorations: WRAP_EXTENSION.iter().any(|name| self.lists(name)),
            is_embedded: self.is_embedded(),
        }
    }

    fn is_embedded(&self) -> bool {
        self.profile == Some("EMBEDDED_PROFILE")
    }

    fn lists(&self, name: &str) -> bool {
        self.listed.contains(&name) || words(self.extensions.unwrap_or_default()).any(|word| word == name)
    }

    /// The conformance suite lists no features, so there a feature is taken to be present unless something
    /// else rules it out.
    fn has(&self, feature: Feature) -> bool {
        if let (Feature::Images, Some(support)) = (feature, self.image_support) {
            return ["Yes", "CL_TRUE", "1"].contains(&support);
        }
        // Intel's runtime lists some extensions and none of their parts, which then says nothing about those.
        let whole = |part: Feature| part.prerequisites().filter(|whole| whole.is_extension()).last();
        let is_listed_sibling = |&other: &Feature| whole(other) == whole(feature) && self.lists(other.name());
        if whole(feature).is_some() && !Feature::ALL.iter().any(is_listed_sibling) {
            return true;
        }
        let lists_features = self.listed.iter().any(|word| word.starts_with("__opencl_c_"));
        if lists_features || feature.is_extension() || feature.twin().is_some() {
            return std::iter::once(feature).chain(feature.twin()).any(|feature| self.lists(feature.name()));
        }
        if feature == Feature::CoreInt64 {
            return !self.is_embedded() || self.lists("cles_khr_int64");
        }
        feature == Feature::Images || self.version().is_none_or(|version| version >= 200)
    }

    fn newest_spirv(&self) -> Option<SpirvVersion> {
        let names = words(self.intermediate_languages?).filter_map(|word| word.strip_prefix("SPIR-V_"));
        names.filter_map(SpirvVersion::named).max()
    }

    /// From `OpenCL MAJOR.MINOR ...`.
    fn version(&self) -> Option<u32> {
        let (major, minor) = words(self.version?).nth(1)?.split_once('.')?;
        Some(u32::from(major.parse::<u8>().ok()?) * 100 + u32::from(minor.parse::<u8>().ok()?) * 10)
    }
}
