//! What a module must declare in order to use the instructions of extensions.

use spirv::Op;
use spvc_backend::Requirement::{self, ExtensionBefore, Version};
use spvc_backend::{Builder, SpirvVersion};

/// Where `cl_khr_subgroup_ballot` and its kin have their instructions.
pub(super) const NON_UNIFORM: Requirement = Version(SpirvVersion::V1_3);

const INTEL_SUB_GROUPS: Requirement = Requirement::Extension("SPV_INTEL_subgroups");

/// Leaves out what depends on the operands: the width of an atomic, say, or whether a reduction has clusters.
pub(super) fn require(builder: &mut Builder, op: Op) {
    use {Op::*, Requirement::Extension, spirv::Capability};
    let (capability, others): (_, &[Requirement]) = match op {
        GroupAll | GroupAny | GroupBroadcast | GroupIAdd | GroupFAdd | GroupSMin | GroupUMin | GroupFMin
        | GroupSMax | GroupUMax | GroupFMax => (Capability::Groups, &[]),
        GroupIMulKHR | GroupFMulKHR | GroupBitwiseAndKHR | GroupBitwiseOrKHR | GroupBitwiseXorKHR
        | GroupLogicalAndKHR | GroupLogicalOrKHR | GroupLogicalXorKHR => {
            (Capability::GroupUniformArithmeticKHR, &[Extension("SPV_KHR_uniform_group_instructions")])
        }
        GroupNonUniformElect => (Capability::GroupNonUniform, &[NON_UNIFORM]),
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformAllEqual => {
            (Capability::GroupNonUniformVote, &[NON_UNIFORM])
        }
        GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst
        | GroupNonUniformBallot
        | GroupNonUniformInverseBallot
        | GroupNonUniformBallotBitExtract
        | GroupNonUniformBallotBitCount
        | GroupNonUniformBallotFindLSB
        | GroupNonUniformBallotFindMSB => (Capability::GroupNonUniformBallot, &[NON_UNIFORM]),
        GroupNonUniformShuffle | GroupNonUniformShuffleXor => {
            (Capability::GroupNonUniformShuffle, &[NON_UNIFORM])
        }
        GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => {
            (Capability::GroupNonUniformShuffleRelative, &[NON_UNIFORM])
        }
        GroupNonUniformRotateKHR => {
            (Capability::GroupNonUniformRotateKHR, &[NON_UNIFORM, Extension("SPV_KHR_subgroup_rotate")])
        }
        BitFieldInsert | BitFieldSExtract | BitFieldUExtract | BitReverse => {
            (Capability::BitInstructions, &[Extension("SPV_KHR_bit_instructions")])
        }
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => {
            (Capability::DotProduct, &[ExtensionBefore("SPV_KHR_integer_dot_product", SpirvVersion::V1_6)])
        }
        BuildNDRange
        | GetKernelWorkGroupSize
        | GetKernelPreferredWorkGroupSizeMultiple
        | GetKernelNDrangeSubGroupCount
        | GetKernelNDrangeMaxSubGroupSize => (Capability::DeviceEnqueue, &[]),
        SubgroupShuffleINTEL
        | SubgroupShuffleDownINTEL
        | SubgroupShuffleUpINTEL
        | SubgroupShuffleXorINTEL => (Capability::SubgroupShuffleINTEL, &[INTEL_SUB_GROUPS]),
        SubgroupBlockReadINTEL | SubgroupBlockWriteINTEL => {
            (Capability::SubgroupBufferBlockIOINTEL, &[INTEL_SUB_GROUPS])
        }
        SubgroupImageBlockReadINTEL | SubgroupImageBlockWriteINTEL => {
            (Capability::SubgroupImageBlockIOINTEL, &[INTEL_SUB_GROUPS])
        }
        ReadClockKHR => (Capability::ShaderClockKHR, &[Extension("SPV_KHR_shader_clock")]),
        _ => return,
    };
    builder.require(Requirement::Capability(capability));
    others.iter().for_each(|&requirement| builder.require(requirement));
}
