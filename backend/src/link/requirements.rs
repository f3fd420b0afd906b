//! What a whole module requires of a device and of its host. Where spvc compiled the code, each requirement keeps the
//! place that is responsible, so that a user can be shown it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Capability, Decoration, Op, SourceLanguage};

use super::marks;
use crate::ir::Position;
use crate::spirv::{Binary, Id, Instruction, SpirvVersion};
use crate::target::opencl::{DeviceFeature, InModule};
use crate::target::vulkan;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModuleRequirements {
    /// The lowest that will do.
    pub version: SpirvVersion,
    /// Each with the first code that needs it, if that is known. Those of every module, and `Linkage`, are left out.
    pub capabilities: BTreeMap<Capability, Option<Cause>>,
    pub extensions: BTreeSet<Cow<'static, str>>,
    /// Each with its cause, as for the capabilities.
    pub features: BTreeMap<DeviceFeature, Option<Cause>>,
    /// It is empty unless the module is for Vulkan.
    pub vulkan_features: BTreeMap<vulkan::Feature, Option<Cause>>,
    /// What the host must give to `clBuildProgram`, each once.
    pub build_options: Vec<String>,
}

/// How the option begins that `OpSource` stands for.
pub(super) const LANGUAGE_OPTION: &str = "-cl-std=";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The name of the definition that `at` lies in.
    pub definition: String,
    pub at: Position,
}

impl ModuleRequirements {
    /// Of several versions of the language, a driver is to be told the latest.
    pub fn add_build_options(&mut self, options: impl IntoIterator<Item = String>) {
        let all = std::mem::take(&mut self.build_options).into_iter().chain(options);
        let (versions, flags): (Vec<_>, Vec<_>) = all.partition(|option| option.starts_with(LANGUAGE_OPTION));
        let mut seen = BTreeSet::new();
        self.build_options.extend(versions.into_iter().max());
        self.build_options.extend(flags.into_iter().filter(|flag| seen.insert(flag.clone())));
    }

    /// What a finished module declares and uses.
    pub(crate) fn declared_by(binary: &Binary) -> Self {
        let all = |op| binary.instructions.iter().filter(move |instruction| instruction.op == op);
        let capabilities = all(Op::Capability)
            .filter_map(|declared| Capability::from_u32(declared.word(0)))
            .filter(|capability| {
                !matches!(capability, Capability::Addresses | Capability::Kernel | Capability::Linkage)
            });
        let language = all(Op::Source).map(version_of_opencl_c).max().unwrap_or(0);
        let mut required = Self {
            version: binary.version,
            capabilities: capabilities.map(|capability| (capability, None)).collect(),
            extensions: all(Op::Extension).map(|declared| declared.text(0).into()).collect(),
            features: features(binary, language),
            ..Self::default()
        };
        let (major, minor) = (language / 100_000, language / 1000 % 100);
        required.add_build_options((major >= 2).then(|| format!("{LANGUAGE_OPTION}CL{major}.{minor}")));
        required.add_build_options(
            all(Op::String)
                .filter_map(|string| Some(string.text(0).strip_prefix(marks::BUILD_OPTION)?.into())),
        );
        required
    }
}

/// The version that an `OpSource` names or, for C++, builds on.
fn version_of_opencl_c(source: &Instruction) -> u32 {
    match (SourceLanguage::from_u32(source.word(0)), source.word(1)) {
        (Some(SourceLanguage::OpenCL_C), version) => version,
        (Some(SourceLanguage::CPP_for_OpenCL), 202_100..) => 300_000,
        (Some(SourceLanguage::CPP_for_OpenCL | SourceLanguage::OpenCL_CPP), _) => 200_000,
        _ => 0,
    }
}

fn features(binary: &Binary, language: u32) -> BTreeMap<DeviceFeature, Option<Cause>> {
    let results = binary.instructions.iter().filter(|instruction| instruction.result != 0);
    let definitions: FxHashMap<Id, &Instruction> =
        results.map(|instruction| (instruction.result, instruction)).collect();
    let definition = |id| definitions.get(&id).copied();
    let mut features = BTreeMap::new();
    let mut need = |feature| _ = features.insert(feature, None);
    for instruction in &binary.instructions {
        if instruction.op == Op::Decorate && instruction.word(1) == Decoration::BuiltIn as u32 {
            BuiltIn::from_u32(instruction.word(2))
                .and_then(DeviceFeature::of_builtin)
                .into_iter()
                .for_each(&mut need);
        }
        DeviceFeature::of_instruction(InModule { instruction, definition: &definition }, language, &mut need);
    }
    features
}
