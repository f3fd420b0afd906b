//! The table of capabilities: which instruction needs which, and what a module must have in order to declare one.
//! Emission reads it to add capabilities, and the linker of objects to drop those that only dropped code needed.

use std::collections::BTreeSet;

use spirv::{
    AccessQualifier, BuiltIn, Capability, Dim, GroupOperation, ImageOperands, LoopControl, Op, StorageClass,
};

use super::view::{InModule, View};
use crate::ir::{Atomic, Effect};
use crate::spirv::{Instruction, SpirvVersion};

/// Gives `need` each capability that a type or a constant needs. For `half` that is the one that lets it be pointed to.
pub(super) fn of_declaration(declaration: impl View, need: &mut impl FnMut(Capability)) {
    use Capability::*;
    const GENERIC: u32 = StorageClass::Generic as u32;
    let capability = match (declaration.op(), declaration.literal(0)) {
        (Op::TypeInt, Some(8)) => Int8,
        (Op::TypeInt, Some(16)) => Int16,
        (Op::TypeInt, Some(64)) => Int64,
        (Op::TypeFloat, Some(16)) => Float16Buffer,
        (Op::TypeFloat, Some(64)) => Float64,
        (Op::TypeVector, _) if declaration.literal(1) > Some(4) => Vector16,
        (Op::TypePointer | Op::TypeUntypedPointerKHR, Some(GENERIC)) => GenericPointer,
        (Op::TypeImage, _) => {
            match declaration.literal(1).and_then(Dim::from_u32) {
                Some(Dim::Dim1D) => need(Sampled1D),
                Some(Dim::DimBuffer) => need(SampledBuffer),
                _ => {}
            }
            if declaration.literal(7) == Some(AccessQualifier::ReadWrite as u32) {
                need(ImageReadWrite);
            }
            ImageBasic
        }
        (Op::TypeSampler, _) => ImageBasic,
        (Op::ConstantSampler, _) => LiteralSampler,
        (Op::TypePipe | Op::TypeReserveId, _) => Pipes,
        (Op::TypeQueue | Op::TypeDeviceEvent, _) => DeviceEnqueue,
        _ => return,
    };
    need(capability);
}

pub(super) fn of_builtin(builtin: BuiltIn) -> Option<Capability> {
    use BuiltIn::*;
    let is_mask =
        matches!(builtin, SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask);
    is_mask.then_some(Capability::GroupNonUniformBallot)
}

/// Gives `need` each capability that an instruction of a function needs, beyond those of its types.
#[rustfmt::skip]
#[inline]
pub(super) fn of_code(code: impl View, need: &mut impl FnMut(Capability)) {
    use spirv::{Capability as C, Op::*};
    // The type that an atomic works on.
    let object = || code.operand(0)?.pointee();
    let by_width = |[half, float, double]: [C; 3]| match object().and_then(|ty| ty.literal(0)) {
        Some(16) => half,
        Some(32) => float,
        _ => double,
    };
    let capability = match code.op() {
        GroupAll | GroupAny | GroupBroadcast | GroupIAdd | GroupFAdd | GroupSMin | GroupUMin | GroupFMin | GroupSMax
        | GroupUMax | GroupFMax | GroupIAddNonUniformAMD | GroupFAddNonUniformAMD | GroupSMinNonUniformAMD
        | GroupUMinNonUniformAMD | GroupFMinNonUniformAMD | GroupSMaxNonUniformAMD | GroupUMaxNonUniformAMD
        | GroupFMaxNonUniformAMD => C::Groups,
        GroupIMulKHR | GroupFMulKHR | GroupBitwiseAndKHR | GroupBitwiseOrKHR | GroupBitwiseXorKHR | GroupLogicalAndKHR
        | GroupLogicalOrKHR | GroupLogicalXorKHR => C::GroupUniformArithmeticKHR,
        GroupNonUniformElect => C::GroupNonUniform,
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformAllEqual => C::GroupNonUniformVote,
        GroupNonUniformBroadcast | GroupNonUniformBroadcastFirst | GroupNonUniformBallot | GroupNonUniformInverseBallot
        | GroupNonUniformBallotBitExtract | GroupNonUniformBallotBitCount | GroupNonUniformBallotFindLSB
        | GroupNonUniformBallotFindMSB => C::GroupNonUniformBallot,
        GroupNonUniformShuffle | GroupNonUniformShuffleXor => C::GroupNonUniformShuffle,
        GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => C::GroupNonUniformShuffleRelative,
        GroupNonUniformRotateKHR => C::GroupNonUniformRotateKHR,
        GroupNonUniformIAdd | GroupNonUniformFAdd | GroupNonUniformIMul | GroupNonUniformFMul | GroupNonUniformSMin
        | GroupNonUniformUMin | GroupNonUniformFMin | GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax
        | GroupNonUniformBitwiseAnd | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor | GroupNonUniformLogicalAnd
        | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => {
            let has_clusters = code.literal(1) == Some(GroupOperation::ClusteredReduce as u32);
            if has_clusters { C::GroupNonUniformClustered } else { C::GroupNonUniformArithmetic }
        }
        SubgroupShuffleINTEL | SubgroupShuffleDownINTEL | SubgroupShuffleUpINTEL
        | SubgroupShuffleXorINTEL => C::SubgroupShuffleINTEL,
        SubgroupBlockReadINTEL | SubgroupBlockWriteINTEL => C::SubgroupBufferBlockIOINTEL,
        SubgroupImageBlockReadINTEL | SubgroupImageBlockWriteINTEL => C::SubgroupImageBlockIOINTEL,
        SubgroupBlockPrefetchINTEL => C::SubgroupBufferPrefetchINTEL,
        ConvertFToBF16INTEL | ConvertBF16ToFINTEL => C::BFloat16ConversionINTEL,
        BitFieldInsert | BitFieldSExtract | BitFieldUExtract | BitReverse => C::BitInstructions,
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => {
            let is_packed = code.operand(0).and_then(View::ty).is_some_and(|ty| ty.op() == TypeInt);
            need(if is_packed { C::DotProductInput4x8BitPacked } else { C::DotProductInput4x8Bit });
            C::DotProduct
        }
        BuildNDRange | GetKernelWorkGroupSize | GetKernelPreferredWorkGroupSizeMultiple | GetKernelNDrangeSubGroupCount
        | GetKernelNDrangeMaxSubGroupSize => C::DeviceEnqueue,
        ReadClockKHR => C::ShaderClockKHR,
        ImageWrite if image_operands(code, 3).contains(ImageOperands::LOD) => C::ImageMipmap,
        AtomicFAddEXT => by_width([C::AtomicFloat16AddEXT, C::AtomicFloat32AddEXT, C::AtomicFloat64AddEXT]),
        AtomicFMinEXT | AtomicFMaxEXT => {
            by_width([C::AtomicFloat16MinMaxEXT, C::AtomicFloat32MinMaxEXT, C::AtomicFloat64MinMaxEXT])
        }
        // An object whose type is not known may be that wide.
        op if matches!(Effect::of(op), Effect::Atomic(Atomic::LoadOrStore | Atomic::Update))
            && object().is_none_or(|ty| ty.literal(0) == Some(64)) => C::Int64Atomics,
        _ => return,
    };
    need(capability);
}

/// The version that an instruction needs for the form of its operands, which no capability stands for.
#[inline]
pub(super) fn version_of_operands(code: impl View) -> Option<SpirvVersion> {
    let states_signedness =
        |mask| image_operands(code, mask).intersects(ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND);
    match code.op() {
        Op::ImageRead | Op::ImageSampleExplicitLod if states_signedness(2) => Some(SpirvVersion::V1_4),
        Op::ImageWrite if states_signedness(3) => Some(SpirvVersion::V1_4),
        Op::LoopMerge if code.literal(2)? & LoopControl::PARTIAL_COUNT.bits() != 0 => {
            Some(SpirvVersion::V1_4)
        }
        _ => None,
    }
}

fn image_operands(access: impl View, mask: usize) -> ImageOperands {
    ImageOperands::from_bits_truncate(access.literal(mask).unwrap_or(0))
}

/// What a module must have in order to declare a capability.
#[derive(Clone, Copy)]
pub(super) enum Prerequisite {
    Version(SpirvVersion),
    Extension(&'static str),
    /// An extension that is part of SPIR-V from this version on.
    ExtensionBefore(&'static str, SpirvVersion),
}

#[rustfmt::skip]
pub(super) fn prerequisites(capability: Capability) -> &'static [Prerequisite] {
    use {Capability::*, Prerequisite::*, SpirvVersion::*};
    const FLOAT_ADD: Prerequisite = Extension("SPV_EXT_shader_atomic_float_add");
    match capability {
        SubgroupDispatch => &[Version(V1_1)],
        GroupNonUniform | GroupNonUniformVote | GroupNonUniformArithmetic | GroupNonUniformBallot
        | GroupNonUniformShuffle | GroupNonUniformShuffleRelative | GroupNonUniformClustered => &[Version(V1_3)],
        GroupNonUniformRotateKHR => &[Version(V1_3), Extension("SPV_KHR_subgroup_rotate")],
        GroupUniformArithmeticKHR => &[Extension("SPV_KHR_uniform_group_instructions")],
        SubgroupShuffleINTEL | SubgroupBufferBlockIOINTEL | SubgroupImageBlockIOINTEL => {
            &[Extension("SPV_INTEL_subgroups")]
        }
        SubgroupBufferPrefetchINTEL => &[Extension("SPV_INTEL_subgroup_buffer_prefetch")],
        BFloat16ConversionINTEL => &[Extension("SPV_INTEL_bfloat16_conversion")],
        BitInstructions => &[Extension("SPV_KHR_bit_instructions")],
        DotProduct => &[ExtensionBefore("SPV_KHR_integer_dot_product", V1_6)],
        ShaderClockKHR => &[Extension("SPV_KHR_shader_clock")],
        AtomicFloat16AddEXT => &[FLOAT_ADD, Extension("SPV_EXT_shader_atomic_float16_add")],
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => &[FLOAT_ADD],
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            &[Extension("SPV_EXT_shader_atomic_float_min_max")]
        }
        _ => &[],
    }
}

/// Those of some objects' capabilities that the linked code could need, in order and each once. A device refuses a
/// module for any that it lacks. Other compilers use instructions that this table does not know, so only the
/// capabilities that it can vouch for are dropped.
pub(crate) fn still_needed<'a>(
    declared: &[u32],
    code: impl Iterator<Item = &'a Instruction>,
) -> BTreeSet<u32> {
    use Capability::*;
    let mut used = BTreeSet::new();
    for instruction in code {
        let view = InModule { instruction, definition: &|_| None };
        let mut need = |capability| _ = used.insert(capability);
        of_declaration(view, &mut need);
        of_code(view, &mut need);
    }
    let stays = |capability| match capability {
        Int8 | Int16 | Int64 | Float64 | Vector16 | Int64Atomics | GenericPointer | Pipes | DeviceEnqueue
        | Groups => used.contains(&capability),
        Float16 | Float16Buffer => used.contains(&Float16Buffer),
        ImageBasic | ImageReadWrite | ImageMipmap | LiteralSampler | Sampled1D | Image1D | SampledBuffer
        | ImageBuffer => used.contains(&ImageBasic),
        // The linker decides that afresh.
        Linkage => false,
        _ => true,
    };
    declared.iter().copied().filter(|&number| Capability::from_u32(number).is_none_or(stays)).collect()
}
