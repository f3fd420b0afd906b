//! Sums up what the reached fragments require. Only then is the module's version known, and with it the extensions.

use std::collections::BTreeSet;

use spirv::Capability;

use super::Definitions;
use super::graph::Graph;
use crate::link::{Cause, ModuleRequirements};
use crate::target::opencl::Requirement;

pub(super) fn of(graph: &Graph, definitions: &dyn Definitions) -> ModuleRequirements {
    let mut required =
        ModuleRequirements { build_options: definitions.build_options(), ..ModuleRequirements::default() };
    let mut until_core = BTreeSet::new();
    for fragment in graph.postorder.iter().map(|&(_, fragment)| fragment).chain(graph.struct_members) {
        for (requirement, at) in fragment.requirements() {
            let cause = || Some(Cause { definition: fragment.definition().into(), at });
            match requirement {
                Requirement::Version(needed) => required.version = required.version.max(needed),
                Requirement::Capability(capability) => {
                    _ = required.capabilities.entry(capability).or_insert_with(cause)
                }
                Requirement::Feature(feature) => _ = required.features.entry(feature).or_insert_with(cause),
                Requirement::Extension(name) => _ = required.extensions.insert(name.into()),
                Requirement::ExtensionBefore(name, core) => _ = until_core.insert((name, core)),
            }
        }
    }
    let not_yet_core = until_core.into_iter().filter(|&(_, core)| required.version < core);
    required.extensions.extend(not_yet_core.map(|(name, _)| name.into()));
    if required.capabilities.contains_key(&Capability::Float16) {
        required.capabilities.remove(&Capability::Float16Buffer);
    }
    required
}
