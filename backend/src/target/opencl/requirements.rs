//! The capabilities, extensions and features that a definition's types, instructions and decorations need.

use spirv::{AccessQualifier, Capability, Decoration, Dim, ExecutionMode, Op, StorageClass};

use crate::analysis::InDefinition;
use crate::ir::{Definition, Identity, Position, Requirement, Type, TypeId};
use crate::{DeviceFeature, SpirvVersion};

/// Sorted, and each once, with the first place that needs it.
pub(super) fn requirements(definition: &Definition) -> Vec<(Requirement, Position)> {
    let instructions = &definition.instructions;
    let mut requirements = definition.requirements.clone();
    let mut capabilities = Vec::new();
    for &value in &definition.declarations {
        match instructions.describe(TypeId(value)) {
            Type::Int(8) => capabilities.push(Capability::Int8),
            Type::Int(16) => capabilities.push(Capability::Int16),
            Type::Int(64) => capabilities.push(Capability::Int64),
            Type::Float(16) if has_half_values(definition) => capabilities.push(Capability::Float16),
            Type::Float(16) => capabilities.push(Capability::Float16Buffer),
            Type::Float(64) => capabilities.push(Capability::Float64),
            Type::Vector(_, 8 | 16) => capabilities.push(Capability::Vector16),
            Type::Pointer(StorageClass::Generic, _) => capabilities.push(Capability::GenericPointer),
            Type::Image(image) => {
                capabilities.push(Capability::ImageBasic);
                capabilities.extend(
                    (image.access == AccessQualifier::ReadWrite).then_some(Capability::ImageReadWrite),
                );
                capabilities.extend((image.dimensions == Dim::Dim1D).then_some(Capability::Sampled1D));
                capabilities
                    .extend((image.dimensions == Dim::DimBuffer).then_some(Capability::SampledBuffer));
            }
            Type::Pipe(_) | Type::Other(Op::TypeReserveId) => capabilities.push(Capability::Pipes),
            Type::Other(Op::TypeQueue | Op::TypeDeviceEvent) => capabilities.push(Capability::DeviceEnqueue),
            Type::SAMPLER => capabilities.push(Capability::ImageBasic),
            Type::Other(Op::ConstantSampler) => capabilities.push(Capability::LiteralSampler),
            _ => {}
        }
        let at = instructions[value].at;
        requirements
            .extend(capabilities.drain(..).map(|capability| (Requirement::Capability(capability), at)));
    }

    if definition.annotations.iter().any(|annotation| annotation.decoration == Decoration::NoSignedWrap) {
        let extension =
            Requirement::ExtensionBefore("SPV_KHR_no_integer_wrap_decoration", SpirvVersion::V1_4);
        requirements.push((extension, definition.at));
    }
    let kernel = definition.function().and_then(|function| function.kernel.as_ref());
    if kernel.is_some_and(|kernel| kernel.modes.iter().any(|(mode, _)| *mode == ExecutionMode::SubgroupSize))
    {
        requirements.push((Requirement::Capability(Capability::SubgroupDispatch), definition.at));
        requirements.push((Requirement::Version(SpirvVersion::V1_1), definition.at));
    }
    add_features(definition, &mut requirements);
    requirements.sort_unstable_by_key(|&(requirement, at)| (requirement, at.0));
    requirements.dedup_by_key(|&mut (requirement, _)| requirement);
    requirements
}

fn add_features(definition: &Definition, requirements: &mut Vec<(Requirement, Position)>) {
    let instructions = &definition.instructions;
    let code = definition.function().map_or(&[][..], |function| &function.code);
    for &value in definition.declarations.iter().chain(code) {
        let mut need = |feature| requirements.push((Requirement::Feature(feature), instructions[value].at));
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
