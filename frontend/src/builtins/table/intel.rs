//! What Intel's extensions have beyond Khronos's functions.

use spirv::GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
use spirv::Scope::Subgroup;

use super::prelude::*;
use crate::builtins::gate::Gate::{self, AnyOf};
use crate::builtins::lowering::Lowering;
use crate::types::Access::{ReadOnly, ReadWrite, WriteOnly};
use crate::types::ImageShape::D2;

const INTEL: Gate = With(Feature::IntelSubGroups);
const OF_CHARS: Gate = With(Feature::IntelChars);
const OF_SHORTS: Gate = With(Feature::IntelShorts);
const OF_LONGS: Gate = With(Feature::IntelLongs);
const OF_NARROW_TYPES: Gate = AnyOf(&[Feature::IntelShorts, Feature::IntelChars]);
const OF_OTHER_TYPES: Gate = AnyOf(&[Feature::IntelShorts, Feature::IntelChars, Feature::IntelLongs]);
const IN_LOCAL_MEMORY: Gate = With(Feature::IntelLocalBlocks);
const BFLOAT16: Gate = With(Feature::IntelBfloat16Conversions);

const CHARS: Numbers = Numbers::of(&[Scalar::Char, Scalar::UChar]);
const SHORTS: Numbers = Numbers::of(&[Scalar::Short, Scalar::UShort]);
const WORDS: Numbers = INTEGERS_32.or(SINGLES);
const OTHERS: Numbers = Numbers::of(&[Scalar::Long, Scalar::ULong, Scalar::Half, Scalar::Double]);

const READABLE_IMAGES: Domain = Domain::Images(&[D2], &[ReadOnly, ReadWrite]);
const WRITABLE_IMAGES: Domain = Domain::Images(&[D2], &[WriteOnly, ReadWrite]);
/// A byte within a row, and a row.
const CORNER: Pattern = vector(Scalar::Int, 2);
const READ: Lowering = SubGroupBlock(Op::SubgroupBlockReadINTEL, Op::SubgroupImageBlockReadINTEL);
const WRITE: Lowering = SubGroupBlock(Op::SubgroupBlockWriteINTEL, Op::SubgroupImageBlockWriteINTEL);

chapter! {
    INTEL, [
        (T, UINT) -> T, for WORDS;
        (T, UINT) -> T, for OTHERS;
        (T, UINT) -> T, for SHORTS, if OF_SHORTS;
        (T, UINT) -> T, for CHARS, if OF_CHARS;
    ] {
        "intel_sub_group_shuffle" => IntelShuffle(Op::SubgroupShuffleINTEL), "The value of the work-item at an index.";
        "intel_sub_group_shuffle_xor" => IntelShuffle(Op::SubgroupShuffleXorINTEL), "The value at this index xor a mask.";
    }
    INTEL, [
        (T, T, UINT) -> T, for WORDS;
        (T, T, UINT) -> T, for OTHERS;
        (T, T, UINT) -> T, for SHORTS, if OF_SHORTS;
        (T, T, UINT) -> T, for CHARS, if OF_CHARS;
    ] {
        "intel_sub_group_shuffle_down" => IntelShuffle(Op::SubgroupShuffleDownINTEL),
            "The first value at this index plus a delta, or the second if that is past the sub-group.";
        "intel_sub_group_shuffle_up" => IntelShuffle(Op::SubgroupShuffleUpINTEL),
            "The second value at this index minus a delta, or the first if that is before the sub-group.";
    }

    // The specifications have only scalars. clang's header has vectors too.
    OF_NARROW_TYPES, [(T, UINT) -> T, for SHORTS, if OF_SHORTS; (T, UINT) -> T, for CHARS, if OF_CHARS;] {
        "intel_sub_group_broadcast" => Broadcast(Subgroup), "`sub_group_broadcast` of a narrow integer.";
    }
    OF_NARROW_TYPES, [(T) -> T, for SHORTS.scalars(), if OF_SHORTS; (T) -> T, for CHARS.scalars(), if OF_CHARS;] {
        "intel_sub_group_reduce_add" | "intel_sub_group_reduce_min" | "intel_sub_group_reduce_max"
            => Collective(Subgroup, Reduce),
            "Combines the narrow integers of the sub-group's work-items.";
        "intel_sub_group_scan_inclusive_add" | "intel_sub_group_scan_inclusive_min" | "intel_sub_group_scan_inclusive_max"
            => Collective(Subgroup, InclusiveScan),
            "Combines the narrow integers of the sub-group's work-items, up to and with this one.";
        "intel_sub_group_scan_exclusive_add" | "intel_sub_group_scan_exclusive_min" | "intel_sub_group_scan_exclusive_max"
            => Collective(Subgroup, ExclusiveScan),
            "Combines the narrow integers of the sub-group's work-items before this one.";
    }

    INTEL, [
        (const_pointer(GLOBAL, UINT)) -> NAMED;
        (const_pointer(LOCAL, UINT)) -> NAMED, if IN_LOCAL_MEMORY;
        (T, CORNER) -> NAMED, for READABLE_IMAGES;
    ] {
        "intel_sub_group_block_read<n>" => READ, "Reads words for each work-item of the sub-group, at once.";
    }
    INTEL, [
        (pointer(GLOBAL, UINT), NAMED) -> VOID;
        (pointer(LOCAL, UINT), NAMED) -> VOID, if IN_LOCAL_MEMORY;
        (T, CORNER, NAMED) -> VOID, for WRITABLE_IMAGES;
    ] {
        "intel_sub_group_block_write<n>" => WRITE, "Writes words for each work-item of the sub-group, at once.";
    }
    OF_CHARS, [
        (const_pointer(GLOBAL, UCHAR)) -> NAMED;
        (const_pointer(LOCAL, UCHAR)) -> NAMED, if IN_LOCAL_MEMORY;
        (T, CORNER) -> NAMED, for READABLE_IMAGES;
    ] {
        "intel_sub_group_block_read_uc<n>" => READ, "Reads bytes for each work-item of the sub-group, at once.";
    }
    OF_CHARS, [
        (pointer(GLOBAL, UCHAR), NAMED) -> VOID;
        (pointer(LOCAL, UCHAR), NAMED) -> VOID, if IN_LOCAL_MEMORY;
        (T, CORNER, NAMED) -> VOID, for WRITABLE_IMAGES;
    ] {
        "intel_sub_group_block_write_uc<n>" => WRITE, "Writes bytes for each work-item of the sub-group, at once.";
    }
    With(Feature::IntelBlockPrefetch), [(const_pointer(GLOBAL, UCHAR)) -> VOID;] {
        "intel_sub_group_block_prefetch_uc<n>" => PrefetchBlock, "Asks for a block of bytes to be brought into the cache.";
    }
    OF_SHORTS, [
        (const_pointer(GLOBAL, USHORT)) -> NAMED;
        (const_pointer(LOCAL, USHORT)) -> NAMED, if IN_LOCAL_MEMORY;
        (T, CORNER) -> NAMED, for READABLE_IMAGES;
    ] {
        "intel_sub_group_block_read_us<n>" => READ, "Reads `ushort`s for each work-item of the sub-group, at once.";
    }
    OF_SHORTS, [
        (pointer(GLOBAL, USHORT), NAMED) -> VOID;
        (pointer(LOCAL, USHORT), NAMED) -> VOID, if IN_LOCAL_MEMORY;
        (T, CORNER, NAMED) -> VOID, for WRITABLE_IMAGES;
    ] {
        "intel_sub_group_block_write_us<n>" => WRITE, "Writes `ushort`s for each work-item of the sub-group, at once.";
    }
    With(Feature::IntelBlockPrefetch), [(const_pointer(GLOBAL, USHORT)) -> VOID;] {
        "intel_sub_group_block_prefetch_us<n>" => PrefetchBlock, "Asks for a block of `ushort`s to be brought into the cache.";
    }
    OF_OTHER_TYPES, [
        (const_pointer(GLOBAL, UINT)) -> NAMED;
        (const_pointer(LOCAL, UINT)) -> NAMED, if IN_LOCAL_MEMORY;
        (T, CORNER) -> NAMED, for READABLE_IMAGES;
    ] {
        "intel_sub_group_block_read_ui<n>" => READ, "Reads `uint`s for each work-item of the sub-group, at once.";
    }
    OF_OTHER_TYPES, [
        (pointer(GLOBAL, UINT), NAMED) -> VOID;
        (pointer(LOCAL, UINT), NAMED) -> VOID, if IN_LOCAL_MEMORY;
        (T, CORNER, NAMED) -> VOID, for WRITABLE_IMAGES;
    ] {
        "intel_sub_group_block_write_ui<n>" => WRITE, "Writes `uint`s for each work-item of the sub-group, at once.";
    }
    With(Feature::IntelBlockPrefetch), [(const_pointer(GLOBAL, UINT)) -> VOID;] {
        "intel_sub_group_block_prefetch_ui<n>" => PrefetchBlock, "Asks for a block of `uint`s to be brought into the cache.";
    }
    OF_LONGS, [
        (const_pointer(GLOBAL, ULONG)) -> NAMED;
        (const_pointer(LOCAL, ULONG)) -> NAMED, if IN_LOCAL_MEMORY;
        (T, CORNER) -> NAMED, for READABLE_IMAGES;
    ] {
        "intel_sub_group_block_read_ul<n>" => READ, "Reads `ulong`s for each work-item of the sub-group, at once.";
    }
    OF_LONGS, [
        (pointer(GLOBAL, ULONG), NAMED) -> VOID;
        (pointer(LOCAL, ULONG), NAMED) -> VOID, if IN_LOCAL_MEMORY;
        (T, CORNER, NAMED) -> VOID, for WRITABLE_IMAGES;
    ] {
        "intel_sub_group_block_write_ul<n>" => WRITE, "Writes `ulong`s for each work-item of the sub-group, at once.";
    }
    With(Feature::IntelBlockPrefetch), [(const_pointer(GLOBAL, ULONG)) -> VOID;] {
        "intel_sub_group_block_prefetch_ul<n>" => PrefetchBlock, "Asks for a block of `ulong`s to be brought into the cache.";
    }

    BFLOAT16, [(FLOAT) -> USHORT;] {
        "intel_convert_bfloat16_as_ushort" => Core(Op::ConvertFToBF16INTEL), "Rounds to bfloat16, and gives its bits.";
    }
    BFLOAT16, [(USHORT) -> FLOAT;] {
        "intel_convert_as_bfloat16_float" => Core(Op::ConvertBF16ToFINTEL), "The value of a bfloat16's bits.";
    }
    BFLOAT16, [(vector(Scalar::Float, 2)) -> vector(Scalar::UShort, 2);] {
        "intel_convert_bfloat162_as_ushort2" => Core(Op::ConvertFToBF16INTEL), "Rounds to bfloat16, and gives its bits.";
    }
    BFLOAT16, [(vector(Scalar::UShort, 2)) -> vector(Scalar::Float, 2);] {
        "intel_convert_as_bfloat162_float2" => Core(Op::ConvertBF16ToFINTEL), "The value of a bfloat16's bits.";
    }
    BFLOAT16, [(vector(Scalar::Float, 3)) -> vector(Scalar::UShort, 3);] {
        "intel_convert_bfloat163_as_ushort3" => Core(Op::ConvertFToBF16INTEL), "Rounds to bfloat16, and gives its bits.";
    }
    BFLOAT16, [(vector(Scalar::UShort, 3)) -> vector(Scalar::Float, 3);] {
        "intel_convert_as_bfloat163_float3" => Core(Op::ConvertBF16ToFINTEL), "The value of a bfloat16's bits.";
    }
    BFLOAT16, [(vector(Scalar::Float, 4)) -> vector(Scalar::UShort, 4);] {
        "intel_convert_bfloat164_as_ushort4" => Core(Op::ConvertFToBF16INTEL), "Rounds to bfloat16, and gives its bits.";
    }
    BFLOAT16, [(vector(Scalar::UShort, 4)) -> vector(Scalar::Float, 4);] {
        "intel_convert_as_bfloat164_float4" => Core(Op::ConvertBF16ToFINTEL), "The value of a bfloat16's bits.";
    }
    BFLOAT16, [(vector(Scalar::Float, 8)) -> vector(Scalar::UShort, 8);] {
        "intel_convert_bfloat168_as_ushort8" => Core(Op::ConvertFToBF16INTEL), "Rounds to bfloat16, and gives its bits.";
    }
    BFLOAT16, [(vector(Scalar::UShort, 8)) -> vector(Scalar::Float, 8);] {
        "intel_convert_as_bfloat168_float8" => Core(Op::ConvertBF16ToFINTEL), "The value of a bfloat16's bits.";
    }
    BFLOAT16, [(vector(Scalar::Float, 16)) -> vector(Scalar::UShort, 16);] {
        "intel_convert_bfloat1616_as_ushort16" => Core(Op::ConvertFToBF16INTEL), "Rounds to bfloat16, and gives its bits.";
    }
    BFLOAT16, [(vector(Scalar::UShort, 16)) -> vector(Scalar::Float, 16);] {
        "intel_convert_as_bfloat1616_float16" => Core(Op::ConvertBF16ToFINTEL), "The value of a bfloat16's bits.";
    }
}
