//! The work-item functions, and what work-groups and sub-groups do together.

use spirv::BuiltIn;
use spirv::GroupOperation::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
use spirv::Scope::{Device, Subgroup, Workgroup};

use super::prelude::*;

const SCALARS: Numbers = NUMBERS.scalars();
const WIDE: Numbers = INTEGERS_32_64.or(FLOATS).scalars();
const NARROW: Numbers = Numbers::of(&[Scalar::Char, Scalar::UChar, Scalar::Short, Scalar::UShort]).scalars();
/// A bit for each work-item of a sub-group.
const BALLOT: Pattern = vector(Scalar::UInt, 4);

chapter! {
    ALWAYS, [() -> UINT;] {
        "get_work_dim" => Variable(BuiltIn::WorkDim), "The number of dimensions in use.";
    }
    ALWAYS, [(UINT) -> SIZE;] {
        "get_global_id" => Dimension(BuiltIn::GlobalInvocationId, 0), "This work-item's index among all.";
        "get_global_size" => Dimension(BuiltIn::GlobalSize, 1), "The number of work-items.";
        "get_local_id" => Dimension(BuiltIn::LocalInvocationId, 0), "This work-item's index in its work-group.";
        "get_local_size" => Dimension(BuiltIn::WorkgroupSize, 1), "The number of work-items in this work-group.";
        "get_group_id" => Dimension(BuiltIn::WorkgroupId, 0), "This work-group's index.";
        "get_num_groups" => Dimension(BuiltIn::NumWorkgroups, 1), "The number of work-groups.";
    }
    CL_1_1, [(UINT) -> SIZE;] {
        "get_global_offset" => Dimension(BuiltIn::GlobalOffset, 0), "The first work-item's global index.";
    }
    CL_2_0, [(UINT) -> SIZE;] {
        "get_enqueued_local_size" => Dimension(BuiltIn::EnqueuedWorkgroupSize, 1), "The size of a full work-group.";
    }
    CL_2_0, [() -> SIZE;] {
        "get_global_linear_id" => Variable(BuiltIn::GlobalLinearId), "`get_global_id` over all dimensions.";
        "get_local_linear_id" => Variable(BuiltIn::LocalInvocationIndex), "`get_local_id` over all dimensions.";
    }
    With(Feature::SubGroups), [() -> UINT;] {
        "get_sub_group_size" => Variable(BuiltIn::SubgroupSize), "The number of work-items in this sub-group.";
        "get_max_sub_group_size" => Variable(BuiltIn::SubgroupMaxSize), "The size of the largest sub-group.";
        "get_num_sub_groups" => Variable(BuiltIn::NumSubgroups), "The number of sub-groups in this work-group.";
        "get_sub_group_id" => Variable(BuiltIn::SubgroupId), "This sub-group's index in its work-group.";
        "get_sub_group_local_id" => Variable(BuiltIn::SubgroupLocalInvocationId), "The index within the sub-group.";
    }
    SUB_GROUPS_2_0, [() -> UINT;] {
        "get_enqueued_num_sub_groups" => Variable(BuiltIn::NumEnqueuedSubgroups), "The sub-groups of a full work-group.";
    }

    With(Feature::DeviceClock), [() -> scalar(Scalar::ULong);] {
        "clock_read_device" => Clock(Device), "A clock that all work-items share.";
    }
    With(Feature::DeviceClock), [() -> vector(Scalar::UInt, 2);] {
        "clock_read_hilo_device" => Clock(Device), "`clock_read_device`, low half first.";
    }
    With(Feature::WorkGroupClock), [() -> scalar(Scalar::ULong);] {
        "clock_read_work_group" => Clock(Workgroup), "A clock that the work-group shares.";
    }
    With(Feature::WorkGroupClock), [() -> vector(Scalar::UInt, 2);] {
        "clock_read_hilo_work_group" => Clock(Workgroup), "`clock_read_work_group`, low half first.";
    }
    With(Feature::SubGroupClock), [() -> scalar(Scalar::ULong);] {
        "clock_read_sub_group" => Clock(Subgroup), "A clock that the sub-group shares.";
    }
    With(Feature::SubGroupClock), [() -> vector(Scalar::UInt, 2);] {
        "clock_read_hilo_sub_group" => Clock(Subgroup), "`clock_read_sub_group`, low half first.";
    }

    With(Feature::WorkGroupCollectives), [(INT) -> INT;] {
        "work_group_all" => Vote(Workgroup, Op::GroupAll), "Whether the predicate holds for all of the work-group.";
        "work_group_any" => Vote(Workgroup, Op::GroupAny), "Whether the predicate holds for any of the work-group.";
    }
    With(Feature::WorkGroupCollectives), [
        (T, SIZE) -> T, for WIDE;
        (T, SIZE, SIZE) -> T, for WIDE;
        (T, SIZE, SIZE, SIZE) -> T, for WIDE;
    ] {
        "work_group_broadcast" => Broadcast(Workgroup), "The value of the work-item with a local index.";
    }
    With(Feature::SubGroups), [(INT) -> INT;] {
        "sub_group_all" => Vote(Subgroup, Op::GroupAll), "Whether the predicate holds for all of the sub-group.";
        "sub_group_any" => Vote(Subgroup, Op::GroupAny), "Whether the predicate holds for any of the sub-group.";
    }
    With(Feature::SubGroups), [
        (T, UINT) -> T, for WIDE;
        (T, UINT) -> T, for NARROW, if With(Feature::SubGroupExtendedTypes);
        (T, UINT) -> T, for NUMBERS.vectors(), if With(Feature::SubGroupExtendedTypes);
    ] {
        "sub_group_broadcast" => Broadcast(Subgroup), "The value of the work-item with an index in the sub-group.";
    }

    With(Feature::SubGroupVote), [() -> INT;] {
        "sub_group_elect" => Group(Op::GroupNonUniformElect), "True for exactly one active work-item.";
    }
    With(Feature::SubGroupVote), [(INT) -> INT;] {
        "sub_group_non_uniform_all" => Vote(Subgroup, Op::GroupNonUniformAll), "`sub_group_all` of those active.";
        "sub_group_non_uniform_any" => Vote(Subgroup, Op::GroupNonUniformAny), "`sub_group_any` of those active.";
    }
    With(Feature::SubGroupVote), [(T) -> INT, for SCALARS;] {
        "sub_group_non_uniform_all_equal" => Group(Op::GroupNonUniformAllEqual), "Whether all active values are equal.";
    }

    With(Feature::SubGroupBallot), [(T, UINT) -> T, for NUMBERS;] {
        "sub_group_non_uniform_broadcast" => Group(Op::GroupNonUniformBroadcast), "The value of an active work-item.";
    }
    With(Feature::SubGroupBallot), [(T) -> T, for SCALARS;] {
        "sub_group_broadcast_first" => Group(Op::GroupNonUniformBroadcastFirst), "The first active work-item's value.";
    }
    With(Feature::SubGroupBallot), [(INT) -> BALLOT;] {
        "sub_group_ballot" => Vote(Subgroup, Op::GroupNonUniformBallot), "A bit for each active work-item's predicate.";
    }
    With(Feature::SubGroupBallot), [(BALLOT) -> INT;] {
        "sub_group_inverse_ballot" => Group(Op::GroupNonUniformInverseBallot), "This work-item's bit of a ballot.";
    }
    With(Feature::SubGroupBallot), [(BALLOT, UINT) -> INT;] {
        "sub_group_ballot_bit_extract" => Group(Op::GroupNonUniformBallotBitExtract), "One bit of a ballot.";
    }
    With(Feature::SubGroupBallot), [(BALLOT) -> UINT;] {
        "sub_group_ballot_bit_count" => CountBallot(Reduce), "Counts the set bits of a ballot.";
        "sub_group_ballot_inclusive_scan" => CountBallot(InclusiveScan), "Counts the set bits up to this work-item's.";
        "sub_group_ballot_exclusive_scan" => CountBallot(ExclusiveScan), "Counts the set bits below this work-item's.";
        "sub_group_ballot_find_lsb" => Group(Op::GroupNonUniformBallotFindLSB), "The lowest set bit of a ballot.";
        "sub_group_ballot_find_msb" => Group(Op::GroupNonUniformBallotFindMSB), "The highest set bit of a ballot.";
    }
    With(Feature::SubGroupBallot), [() -> BALLOT;] {
        "get_sub_group_eq_mask" => Variable(BuiltIn::SubgroupEqMask), "The bit of this work-item.";
        "get_sub_group_ge_mask" => Variable(BuiltIn::SubgroupGeMask), "The bits of this work-item and those above.";
        "get_sub_group_gt_mask" => Variable(BuiltIn::SubgroupGtMask), "The bits of the work-items above this one.";
        "get_sub_group_le_mask" => Variable(BuiltIn::SubgroupLeMask), "The bits of this work-item and those below.";
        "get_sub_group_lt_mask" => Variable(BuiltIn::SubgroupLtMask), "The bits of the work-items below this one.";
    }

    With(Feature::SubGroupShuffle), [(T, UINT) -> T, for SCALARS;] {
        "sub_group_shuffle" => Group(Op::GroupNonUniformShuffle), "The value of the work-item at an index.";
        "sub_group_shuffle_xor" => Group(Op::GroupNonUniformShuffleXor), "The value at this index xor a mask.";
    }
    With(Feature::SubGroupRelativeShuffle), [(T, UINT) -> T, for SCALARS;] {
        "sub_group_shuffle_up" => Group(Op::GroupNonUniformShuffleUp), "The value at this index minus a delta.";
        "sub_group_shuffle_down" => Group(Op::GroupNonUniformShuffleDown), "The value at this index plus a delta.";
    }
    With(Feature::SubGroupRotate), [(T, INT) -> T, for SCALARS;] {
        "sub_group_rotate" => Group(Op::GroupNonUniformRotateKHR), "The value at this index plus a delta, wrapping.";
    }
    With(Feature::SubGroupRotate), [(T, INT, UINT) -> T, for SCALARS;] {
        "sub_group_clustered_rotate" => Group(Op::GroupNonUniformRotateKHR), "`sub_group_rotate` within clusters.";
    }

    With(Feature::WorkGroupCollectives), [(T) -> T, for WIDE;] {
        "work_group_reduce_add" | "work_group_reduce_min" | "work_group_reduce_max"
            => Collective(Workgroup, Reduce),
            "Combines the values of the group's work-items.";
        "work_group_scan_inclusive_add" | "work_group_scan_inclusive_min" | "work_group_scan_inclusive_max"
            => Collective(Workgroup, InclusiveScan),
            "Combines the values of the group's work-items, up to and with this one.";
        "work_group_scan_exclusive_add" | "work_group_scan_exclusive_min" | "work_group_scan_exclusive_max"
            => Collective(Workgroup, ExclusiveScan),
            "Combines the values of the group's work-items before this one.";
    }
    With(Feature::WorkGroupUniformArithmetic), [(T) -> T, for WIDE;] {
        "work_group_reduce_mul" => Collective(Workgroup, Reduce),
            "Combines the values of the group's work-items.";
        "work_group_scan_inclusive_mul" => Collective(Workgroup, InclusiveScan),
            "Combines the values of the group's work-items, up to and with this one.";
        "work_group_scan_exclusive_mul" => Collective(Workgroup, ExclusiveScan),
            "Combines the values of the group's work-items before this one.";
    }
    With(Feature::WorkGroupUniformArithmetic), [(T) -> T, for INTEGERS_32_64.scalars();] {
        "work_group_reduce_and" | "work_group_reduce_or" | "work_group_reduce_xor"
            => Collective(Workgroup, Reduce),
            "Combines the values of the group's work-items.";
        "work_group_scan_inclusive_and" | "work_group_scan_inclusive_or" | "work_group_scan_inclusive_xor"
            => Collective(Workgroup, InclusiveScan),
            "Combines the values of the group's work-items, up to and with this one.";
        "work_group_scan_exclusive_and" | "work_group_scan_exclusive_or" | "work_group_scan_exclusive_xor"
            => Collective(Workgroup, ExclusiveScan),
            "Combines the values of the group's work-items before this one.";
    }
    With(Feature::WorkGroupUniformArithmetic), [(INT) -> INT;] {
        "work_group_reduce_logical_and" | "work_group_reduce_logical_or" | "work_group_reduce_logical_xor"
            => Collective(Workgroup, Reduce),
            "Combines the values of the group's work-items.";
        "work_group_scan_inclusive_logical_and" | "work_group_scan_inclusive_logical_or"
            | "work_group_scan_inclusive_logical_xor" => Collective(Workgroup, InclusiveScan),
            "Combines the values of the group's work-items, up to and with this one.";
        "work_group_scan_exclusive_logical_and" | "work_group_scan_exclusive_logical_or"
            | "work_group_scan_exclusive_logical_xor" => Collective(Workgroup, ExclusiveScan),
            "Combines the values of the group's work-items before this one.";
    }
    With(Feature::SubGroups), [(T) -> T, for WIDE; (T) -> T, for NARROW, if With(Feature::SubGroupExtendedTypes);] {
        "sub_group_reduce_add" | "sub_group_reduce_min" | "sub_group_reduce_max"
            => Collective(Subgroup, Reduce),
            "Combines the values of the group's work-items.";
        "sub_group_scan_inclusive_add" | "sub_group_scan_inclusive_min" | "sub_group_scan_inclusive_max"
            => Collective(Subgroup, InclusiveScan),
            "Combines the values of the group's work-items, up to and with this one.";
        "sub_group_scan_exclusive_add" | "sub_group_scan_exclusive_min" | "sub_group_scan_exclusive_max"
            => Collective(Subgroup, ExclusiveScan),
            "Combines the values of the group's work-items before this one.";
    }
    With(Feature::SubGroupArithmetic), [(T) -> T, for SCALARS;] {
        "sub_group_non_uniform_reduce_add" | "sub_group_non_uniform_reduce_mul"
            | "sub_group_non_uniform_reduce_min" | "sub_group_non_uniform_reduce_max" => NonUniform(Reduce),
            "Combines the values of the active work-items.";
        "sub_group_non_uniform_scan_inclusive_add" | "sub_group_non_uniform_scan_inclusive_mul"
            | "sub_group_non_uniform_scan_inclusive_min" | "sub_group_non_uniform_scan_inclusive_max"
            => NonUniform(InclusiveScan),
            "Combines the values of the active work-items, up to and with this one.";
        "sub_group_non_uniform_scan_exclusive_add" | "sub_group_non_uniform_scan_exclusive_mul"
            | "sub_group_non_uniform_scan_exclusive_min" | "sub_group_non_uniform_scan_exclusive_max"
            => NonUniform(ExclusiveScan),
            "Combines the values of the active work-items before this one.";
    }
    With(Feature::SubGroupArithmetic), [(T) -> T, for INTEGERS.scalars();] {
        "sub_group_non_uniform_reduce_and" | "sub_group_non_uniform_reduce_or"
            | "sub_group_non_uniform_reduce_xor" => NonUniform(Reduce),
            "Combines the values of the active work-items.";
        "sub_group_non_uniform_scan_inclusive_and" | "sub_group_non_uniform_scan_inclusive_or"
            | "sub_group_non_uniform_scan_inclusive_xor" => NonUniform(InclusiveScan),
            "Combines the values of the active work-items, up to and with this one.";
        "sub_group_non_uniform_scan_exclusive_and" | "sub_group_non_uniform_scan_exclusive_or"
            | "sub_group_non_uniform_scan_exclusive_xor" => NonUniform(ExclusiveScan),
            "Combines the values of the active work-items before this one.";
    }
    With(Feature::SubGroupArithmetic), [(INT) -> INT;] {
        "sub_group_non_uniform_reduce_logical_and" | "sub_group_non_uniform_reduce_logical_or"
            | "sub_group_non_uniform_reduce_logical_xor" => NonUniform(Reduce),
            "Combines the values of the active work-items.";
        "sub_group_non_uniform_scan_inclusive_logical_and" | "sub_group_non_uniform_scan_inclusive_logical_or"
            | "sub_group_non_uniform_scan_inclusive_logical_xor" => NonUniform(InclusiveScan),
            "Combines the values of the active work-items, up to and with this one.";
        "sub_group_non_uniform_scan_exclusive_logical_and" | "sub_group_non_uniform_scan_exclusive_logical_or"
            | "sub_group_non_uniform_scan_exclusive_logical_xor" => NonUniform(ExclusiveScan),
            "Combines the values of the active work-items before this one.";
    }
    With(Feature::SubGroupClusteredReduce), [(T, UINT) -> T, for SCALARS;] {
        "sub_group_clustered_reduce_add" | "sub_group_clustered_reduce_mul" | "sub_group_clustered_reduce_min"
            | "sub_group_clustered_reduce_max" => NonUniform(ClusteredReduce),
            "Combines the values within clusters, whose size is a constant power of two.";
    }
    With(Feature::SubGroupClusteredReduce), [(T, UINT) -> T, for INTEGERS.scalars();] {
        "sub_group_clustered_reduce_and" | "sub_group_clustered_reduce_or" | "sub_group_clustered_reduce_xor"
            => NonUniform(ClusteredReduce),
            "Combines the values within clusters, whose size is a constant power of two.";
    }
    With(Feature::SubGroupClusteredReduce), [(INT, UINT) -> INT;] {
        "sub_group_clustered_reduce_logical_and" | "sub_group_clustered_reduce_logical_or"
            | "sub_group_clustered_reduce_logical_xor" => NonUniform(ClusteredReduce),
            "Combines the values within clusters, whose size is a constant power of two.";
    }
}
