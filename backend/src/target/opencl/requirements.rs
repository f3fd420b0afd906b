//! What one definition asks of a module and of a device. Each requirement keeps the first place that has it, so that a
//! refusal can point there.

use spirv::{Capability, Decoration, Op};

use super::capabilities::{self, Prerequisite};
use super::features::DeviceFeature;
use super::view::InDefinition;
use crate::ir::{Definition, Identity, Position, Type, Value};
use crate::spirv::SpirvVersion;

/// Something that a module must declare, or that its device must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Requirement {
    Capability(Capability),
    Extension(&'static str),
    /// An extension that is part of SPIR-V from this version on.
    ExtensionBefore(&'static str, SpirvVersion),
    Version(SpirvVersion),
    Feature(DeviceFeature),
}

type Located = Vec<(Requirement, Position)>;

/// Sorted, and each once.
pub(super) fn requirements(definition: &Definition) -> Located {
    let mut found = of_code(definition);
    add_declarations(definition, &mut found);
    add_features(definition, &mut found);
    if definition.annotations.iter().any(|annotation| annotation.decoration == Decoration::NoSignedWrap) {
        let extension =
            Requirement::ExtensionBefore("SPV_KHR_no_integer_wrap_decoration", SpirvVersion::V1_4);
        found.push((extension, definition.at));
    }
    let kernel = definition.function().and_then(|function| function.kernel.as_ref());
    if kernel.is_some_and(|kernel| kernel.sub_group_size.is_some()) {
        found.extend(with_prerequisites(Capability::SubgroupDispatch).map(|needed| (needed, definition.at)));
    }
    found.extend(definition.least_version.map(|(version, at)| (Requirement::Version(version), at)));
    found.sort_unstable_by_key(|&(requirement, at)| (requirement, at.0));
    found.dedup_by_key(|&mut (requirement, _)| requirement);
    found
}

fn with_prerequisites(capability: Capability) -> impl Iterator<Item = Requirement> {
    let prerequisites =
        capabilities::prerequisites(capability).iter().map(|&prerequisite| match prerequisite {
            Prerequisite::Version(version) => Requirement::Version(version),
            Prerequisite::Extension(name) => Requirement::Extension(name),
            Prerequisite::ExtensionBefore(name, version) => Requirement::ExtensionBefore(name, version),
        });
    prerequisites.chain([Requirement::Capability(capability)])
}

/// An instruction whose result is unused counts too. A program that calls a builtin which the device lacks is then
/// refused whatever becomes of the result.
fn of_code(definition: &Definition) -> Located {
    let instructions = &definition.instructions;
    let mut found = Located::new();
    let mut add = |requirement, value: Value| {
        if found.iter().all(|&(known, _)| known != requirement) {
            found.push((requirement, instructions[value].at));
        }
    };
    for &value in &instructions.uncommon {
        let code = InDefinition(instructions, value);
        if let Some(version) = capabilities::version_of_operands(code) {
            add(Requirement::Version(version), value);
        }
        capabilities::of_code(code, &mut |capability| {
            with_prerequisites(capability).for_each(|needed| add(needed, value))
        });
    }
    for identity in &definition.identities {
        if let Identity::Builtin(builtin) = *identity
            && let Some(capability) = capabilities::of_builtin(builtin)
            && let Some(load) =
                instructions.all().find(|&value| definition.loaded_builtin(value) == Some(builtin))
        {
            with_prerequisites(capability).for_each(|needed| add(needed, load));
        }
    }
    found
}

fn add_declarations(definition: &Definition, found: &mut Located) {
    let instructions = &definition.instructions;
    for &value in &definition.declarations {
        capabilities::of_declaration(InDefinition(instructions, value), &mut |mut capability| {
            if capability == Capability::Float16Buffer && has_half_values(definition) {
                capability = Capability::Float16;
            }
            found.push((Requirement::Capability(capability), instructions[value].at));
        });
    }
}

fn add_features(definition: &Definition, found: &mut Located) {
    let instructions = &definition.instructions;
    // Here only live code counts. Most functions have none that could need a feature.
    let is_suspect = |&value: &Value| instructions[value].op != Op::ExtInst;
    let code = if instructions.uncommon.iter().any(is_suspect) { definition.code() } else { &[] };
    for &value in definition.declarations.iter().chain(code) {
        let mut need = |feature| found.push((Requirement::Feature(feature), instructions[value].at));
        match definition.identity(value) {
            Some(&Identity::Builtin(builtin)) => {
                DeviceFeature::of_builtin(builtin).into_iter().for_each(need)
            }
            _ => DeviceFeature::of_instruction(
                InDefinition(instructions, value),
                definition.source.version,
                &mut need,
            ),
        }
    }
}

/// Whether `half` is used for more than pointing to it.
fn has_half_values(definition: &Definition) -> bool {
    let instructions = &definition.instructions;
    let code = definition.function().into_iter().flat_map(|function| function.values());
    let mut types =
        definition.declarations.iter().copied().chain(code).filter_map(|value| instructions[value].ty);
    types.any(|ty| instructions.describe(instructions.shape(ty).0) == Type::Float(16))
}
