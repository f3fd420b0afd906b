//! What a module needs of its device and its host. The lines responsible are found only on request, since that is costly.

use serde::{Deserialize, Serialize};
use spvc_backend::{DeviceFeature, ModuleRequirements};
use spvc_frontend::dialect::Feature;

/// All that a module needs. Its fields are those of `requirements` in the reflection and the manifest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Requirements {
    pub spirv_version: String,
    pub capabilities: Vec<String>,
    pub spirv_extensions: Vec<String>,
    /// The device needs one extension or feature from each list.
    pub opencl_extensions: Vec<Vec<String>>,
    /// What a device for Vulkan must have and its host enable, by Vulkan's names.
    #[serde(default)]
    pub vulkan_features: Vec<String>,
    /// What the host must give to `clBuildProgram`.
    pub build_options: Vec<String>,
}

impl Requirements {
    pub(crate) fn new(needs: &ModuleRequirements) -> Self {
        let names = |features: &[Feature]| features.iter().map(|feature| feature.name().into()).collect();
        Self {
            spirv_version: needs.version.to_string(),
            capabilities: needs.capabilities.keys().map(|capability| format!("{capability:?}")).collect(),
            spirv_extensions: needs.extensions.iter().map(ToString::to_string).collect(),
            opencl_extensions: choices(needs).into_iter().map(|choice| names(choice.features)).collect(),
            vulkan_features: needs.vulkan_features.keys().map(|feature| feature.name().into()).collect(),
            build_options: needs.build_options.clone(),
        }
    }

    pub(crate) fn lists(&self, feature: Feature) -> bool {
        self.opencl_extensions.iter().flatten().any(|name| name == feature.name())
    }
}

/// A capability of SPIR-V, or an extension or a feature of OpenCL, that not every device has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Need {
    /// As `OpCapability` names it or, where no capability stands for it, as OpenCL does. For Vulkan, its name
    /// of the feature.
    pub capability: String,
    /// The option that turns it off, and undefines its macros.
    pub option: String,
    /// `None` in a module that was linked or read from a file.
    pub(crate) cause: Option<Cause>,
}

/// The linkage name of a definition, and a token in it.
pub(crate) type Cause = (String, u32);

/// The features of which a device needs one.
struct Choice<'a> {
    name: String,
    features: &'static [Feature],
    cause: Option<&'a spvc_backend::Cause>,
}

/// One that follows from another is left out.
fn choices(needs: &ModuleRequirements) -> Vec<Choice<'_>> {
    if !needs.vulkan_features.is_empty() {
        return Vec::new();
    }
    let capabilities = needs.capabilities.iter().filter_map(|(&capability, cause)| {
        let features = Feature::behind(capability);
        let choice = || Choice { name: format!("{capability:?}"), features, cause: cause.as_ref() };
        (!features.is_empty()).then(choice)
    });
    let features = needs.features.iter().filter_map(|(&needed, cause)| {
        let features = Feature::providing(needed);
        Some(Choice { name: features.first()?.name().into(), features, cause: cause.as_ref() })
    });
    let implies = |a: &Choice, b: &Choice| a.features.iter().all(|feature| b.features.contains(feature));
    let mut choices = Vec::new();
    for choice in capabilities.chain(features) {
        if !choices.iter().any(|known| implies(known, &choice)) {
            choices.retain(|known| !implies(&choice, known));
            choices.push(choice);
        }
    }
    choices
}

pub(crate) fn optional(needs: &ModuleRequirements) -> Vec<Need> {
    let need = |capability, option, cause: Option<&spvc_backend::Cause>| Need {
        capability,
        option,
        cause: cause.map(|cause| (cause.definition.clone(), cause.at.0)),
    };
    let of_opencl = choices(needs).into_iter().map(|Choice { name, features, cause }| {
        let switches: Vec<_> = features.iter().map(|feature| feature.name()).collect();
        need(name, format!("-cl-ext=-{}", switches.join(",-")), cause)
    });
    // A source has no macro by which to do without the others.
    let with_macros =
        needs.vulkan_features.iter().filter(|&(&feature, _)| !Feature::resting_on(feature).is_empty());
    let of_vulkan = with_macros.map(|(feature, cause)| {
        need(feature.name().into(), format!("--vulkan-features=-{}", feature.name()), cause.as_ref())
    });
    of_opencl.chain(of_vulkan).collect()
}

/// An order or a scope that is known only at run time counts as any. This drops those that the source could not name.
pub(crate) fn limit_orders_and_scopes(
    needs: &mut ModuleRequirements,
    can_be_named: impl Fn(Feature) -> bool,
) {
    use DeviceFeature::*;
    needs.features.retain(|&needed, _| {
        !matches!(needed, AcquireReleaseOrder | SequentialOrder | DeviceScope | AllDevicesScope)
            || Feature::providing(needed).iter().any(|&feature| can_be_named(feature))
    });
}
