//! What some code needs of a device, and which code is responsible.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use spirv::{Capability, Op};

use super::graph::Graph;
use crate::SpirvVersion;
use crate::binary::Binary;
use crate::ir::{Position, Requirement};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// The lowest that will do.
    pub version: SpirvVersion,
    /// Each with the first code that needs it, if that is known. Those of every module, and `Linkage`, are left out.
    pub capabilities: BTreeMap<Capability, Option<Cause>>,
    pub extensions: BTreeSet<Cow<'static, str>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The name of the definition that `at` lies in.
    pub definition: String,
    pub at: Position,
}

impl Needs {
    /// What a finished module declares.
    pub(crate) fn declared_by(binary: &Binary) -> Self {
        let all = |op| binary.instructions.iter().filter(move |instruction| instruction.op == op);
        let capabilities = all(Op::Capability)
            .filter_map(|declared| Capability::from_u32(declared.word(0)))
            .filter(|capability| {
                !matches!(capability, Capability::Addresses | Capability::Kernel | Capability::Linkage)
            });
        Self {
            version: binary.version,
            capabilities: capabilities.map(|capability| (capability, None)).collect(),
            extensions: all(Op::Extension).map(|declared| declared.text(0).into()).collect(),
        }
    }

    pub(super) fn of(graph: &Graph) -> Self {
        let mut needs = Needs::default();
        let mut until_core = BTreeSet::new();
        for (_, fragment) in &graph.postorder {
            for (requirement, at) in fragment.requirements() {
                match requirement {
                    Requirement::Version(needed) => needs.version = needs.version.max(needed),
                    Requirement::Capability(capability) => {
                        let cause = || Some(Cause { definition: fragment.definition().into(), at });
                        needs.capabilities.entry(capability).or_insert_with(cause);
                    }
                    Requirement::Extension(name) => _ = needs.extensions.insert(name.into()),
                    Requirement::ExtensionBefore(name, core) => _ = until_core.insert((name, core)),
                }
            }
        }
        let not_yet_core = until_core.into_iter().filter(|&(_, core)| needs.version < core);
        needs.extensions.extend(not_yet_core.map(|(name, _)| name.into()));
        if needs.capabilities.contains_key(&Capability::Float16) {
            needs.capabilities.remove(&Capability::Float16Buffer);
        }
        needs
    }
}
