//! Reads what `vulkaninfo` prints of a device, as text or as JSON. Both come to names with values.

use std::collections::BTreeSet;

use serde_json::Value;
use spvc_backend::{FloatWidths, VulkanFeature, VulkanLimits};

use super::OptionError;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct VulkanDevice {
    pub lacks: BTreeSet<VulkanFeature>,
    pub push_constant_bytes: Option<u32>,
    pub local_memory_bytes: Option<u32>,
    pub limits: VulkanLimits,
    /// The widths that must all treat denormal numbers alike.
    pub tied_in_denormals: FloatWidths,
    pub tied_in_rounding: FloatWidths,
    pub may_be_lavapipe: bool,
}

/// What is said of one device. A member of a list is a name that is true.
type Facts = Vec<(String, String)>;

const VERSION_KEY: &str = "apiVersion";

pub(super) fn is_description(text: &str) -> bool {
    text.contains(VERSION_KEY) || text.contains("VULKANINFO")
}

impl VulkanDevice {
    /// The first device that can run a module.
    pub fn parse(text: &str) -> Result<Self, OptionError> {
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let devices = if text.starts_with('{') { vec![facts_of_json(text)?] } else { facts_of_text(text) };
        let mut devices = devices.iter().filter(|facts| value(facts, VERSION_KEY).is_some()).map(Self::new);
        let first = devices
            .next()
            .unwrap_or_else(|| Err("this has no device; give the output of `vulkaninfo` unchanged".into()));
        first
            .or_else(|objection| devices.find_map(Result::ok).ok_or(objection))
            .map_err(OptionError::bad_value)
    }

    fn new(facts: &Facts) -> Result<Self, String> {
        let name = value(facts, "deviceName").map_or("the device".into(), |name| format!("`{name}`"));
        let written = value(facts, VERSION_KEY).unwrap_or_default();
        let (major, minor) =
            version(written).ok_or_else(|| format!("`{written}` is no version of Vulkan"))?;
        if (major, minor) < (1, 2) {
            return Err(format!("{name} has Vulkan {major}.{minor}, and spvc's modules need 1.2"));
        }
        if value(facts, VulkanFeature::Int64.name()).is_none() {
            return Err(
                "this lists no features; give the whole output of `vulkaninfo`, without `--summary`".into()
            );
        }
        // Several structures may tell of one feature, and the text leaves the prefix out.
        let has = |feature: &VulkanFeature| {
            let wanted = feature.name().trim_start_matches("VK_");
            facts.iter().any(|(key, value)| key.trim_start_matches("VK_") == wanted && is_true(value))
        };
        if let Some(lack) = VulkanFeature::OF_EVERY_MODULE.iter().find(|feature| !has(feature)) {
            return Err(format!("{name} lacks `{}`, which all of spvc's modules need", lack.name()));
        }
        let limit = |key| {
            let number = |text: &str| text.parse().map_err(|_| format!("`{key}` is `{text}`, and no number"));
            value(facts, key).map(number).transpose()
        };
        Ok(Self {
            lacks: VulkanFeature::ALL.iter().copied().filter(|feature| !has(feature)).collect(),
            push_constant_bytes: limit("maxPushConstantsSize")?,
            local_memory_bytes: limit("maxComputeSharedMemorySize")?,
            limits: VulkanLimits {
                work_items: limit("maxComputeWorkGroupInvocations")?,
                uniform_bytes: limit("maxUniformBufferRange")?,
                sampled_images: limit("maxPerStageDescriptorSampledImages")?,
                storage_images: limit("maxPerStageDescriptorStorageImages")?,
                samplers: limit("maxPerStageDescriptorSamplers")?,
                least_sub_group: limit("minSubgroupSize")?.or(limit("subgroupSize")?),
                largest_sub_group: limit("maxSubgroupSize")?.or(limit("subgroupSize")?),
            },
            tied_in_denormals: tied(value(facts, "denormBehaviorIndependence")),
            tied_in_rounding: tied(value(facts, "roundingModeIndependence")),
            may_be_lavapipe: value(facts, "driverName").is_none_or(|name| name == "llvmpipe"),
        })
    }
}

fn value<'a>(facts: &'a Facts, key: &str) -> Option<&'a str> {
    facts.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
}

fn is_true(value: &str) -> bool {
    value.eq_ignore_ascii_case("true") || value == "1"
}

/// From `1.3.280`, from the number that packs it, or from one with the other in parentheses.
fn version(text: &str) -> Option<(u32, u32)> {
    let first = text.split_whitespace().next()?;
    if let Ok(packed) = first.parse::<u32>() {
        return Some((packed >> 22 & 0x7f, packed >> 12 & 0x3ff));
    }
    let mut parts = first.split('.').map(str::parse);
    Some((parts.next()?.ok()?, parts.next()?.ok()?))
}

fn tied(independence: Option<&str>) -> FloatWidths {
    match independence {
        Some(text) if text.contains("INDEPENDENCE_ALL") => FloatWidths::empty(),
        Some(text) if text.contains("INDEPENDENCE_32_BIT_ONLY") => FloatWidths::HALF | FloatWidths::DOUBLE,
        _ => FloatWidths::all(),
    }
}

/// Each device begins with a line such as `GPU0:`.
fn facts_of_text(text: &str) -> Vec<Facts> {
    let (mut devices, mut facts) = (Vec::new(), Facts::new());
    for line in text.split(['\n', '\r']).map(str::trim) {
        let number = line.strip_prefix("GPU").and_then(|rest| rest.strip_suffix(':'));
        if number.is_some_and(|number| number.parse::<u32>().is_ok()) {
            devices.push(std::mem::take(&mut facts));
        }
        let (key, value) = line.split_once('=').unwrap_or((line, "true"));
        facts.push((key.trim().into(), value.trim().into()));
    }
    devices.push(facts);
    devices
}

fn facts_of_json(text: &str) -> Result<Facts, OptionError> {
    let document: Value = serde_json::from_str(text)
        .map_err(|error| OptionError::bad_value(format!("this JSON is wrong: {error}")))?;
    let (mut facts, mut pending) = (Facts::new(), vec![(None, &document)]);
    while let Some((key, value)) = pending.pop() {
        match (key, value) {
            (_, Value::Object(members)) => {
                pending.extend(members.iter().map(|(key, value)| (Some(key), value)))
            }
            (_, Value::Array(members)) => pending.extend(members.iter().map(|member| (None, member))),
            (None, Value::String(member)) => facts.push((member.clone(), "true".into())),
            (None, _) => {}
            (Some(key), Value::String(text)) => facts.push((key.clone(), text.clone())),
            (Some(key), other) => facts.push((key.clone(), other.to_string())),
        }
    }
    Ok(facts)
}
