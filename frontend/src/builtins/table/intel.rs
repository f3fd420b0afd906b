//! What `cl_intel_subgroups` has beyond Khronos's sub-group functions.

use super::prelude::*;
use crate::builtins::gate::Gate;
use crate::types::Access::{ReadOnly, ReadWrite, WriteOnly};
use crate::types::ImageShape::D2;

const INTEL: Gate = With(Feature::IntelSubGroups);
const WORDS: Numbers = INTEGERS_32.or(SINGLES);
const OTHERS: Numbers = Numbers::of(&[Scalar::Long, Scalar::ULong, Scalar::Half, Scalar::Double]).scalars();

const SOURCE: Pattern = const_pointer(GLOBAL, UINT);
const SINK: Pattern = pointer(GLOBAL, UINT);
const READABLE_IMAGES: Domain = Domain::Images(&[D2], &[ReadOnly, ReadWrite]);
const WRITABLE_IMAGES: Domain = Domain::Images(&[D2], &[WriteOnly, ReadWrite]);
/// A byte within a row, and a row.
const CORNER: Pattern = vector(Scalar::Int, 2);
const UINT2: Pattern = vector(Scalar::UInt, 2);
const UINT4: Pattern = vector(Scalar::UInt, 4);
const UINT8: Pattern = vector(Scalar::UInt, 8);

chapter! {
    INTEL, [(T, UINT) -> T, for WORDS; (T, UINT) -> T, for OTHERS;] {
        "intel_sub_group_shuffle" => Core(Op::SubgroupShuffleINTEL), "The value of the work-item at an index.";
        "intel_sub_group_shuffle_xor" => Core(Op::SubgroupShuffleXorINTEL), "The value at this index xor a mask.";
    }
    INTEL, [(T, T, UINT) -> T, for WORDS; (T, T, UINT) -> T, for OTHERS;] {
        "intel_sub_group_shuffle_down" => Core(Op::SubgroupShuffleDownINTEL),
            "The first value at this index plus a delta, or the second if that is past the sub-group.";
        "intel_sub_group_shuffle_up" => Core(Op::SubgroupShuffleUpINTEL),
            "The second value at this index minus a delta, or the first if that is before the sub-group.";
    }
    INTEL, [(SOURCE) -> UINT; (T, CORNER) -> UINT, for READABLE_IMAGES;] {
        "intel_sub_group_block_read" => SubGroupBlock(Op::SubgroupBlockReadINTEL, Op::SubgroupImageBlockReadINTEL),
            "Reads a word for each work-item of the sub-group, at once.";
    }
    INTEL, [(SINK, UINT) -> VOID; (T, CORNER, UINT) -> VOID, for WRITABLE_IMAGES;] {
        "intel_sub_group_block_write" => SubGroupBlock(Op::SubgroupBlockWriteINTEL, Op::SubgroupImageBlockWriteINTEL),
            "Writes a word for each work-item of the sub-group, at once.";
    }
    INTEL, [(SOURCE) -> UINT2; (T, CORNER) -> UINT2, for READABLE_IMAGES;] {
        "intel_sub_group_block_read2" => SubGroupBlock(Op::SubgroupBlockReadINTEL, Op::SubgroupImageBlockReadINTEL),
            "Reads two words for each work-item of the sub-group, at once.";
    }
    INTEL, [(SINK, UINT2) -> VOID; (T, CORNER, UINT2) -> VOID, for WRITABLE_IMAGES;] {
        "intel_sub_group_block_write2" => SubGroupBlock(Op::SubgroupBlockWriteINTEL, Op::SubgroupImageBlockWriteINTEL),
            "Writes two words for each work-item of the sub-group, at once.";
    }
    INTEL, [(SOURCE) -> UINT4; (T, CORNER) -> UINT4, for READABLE_IMAGES;] {
        "intel_sub_group_block_read4" => SubGroupBlock(Op::SubgroupBlockReadINTEL, Op::SubgroupImageBlockReadINTEL),
            "Reads four words for each work-item of the sub-group, at once.";
    }
    INTEL, [(SINK, UINT4) -> VOID; (T, CORNER, UINT4) -> VOID, for WRITABLE_IMAGES;] {
        "intel_sub_group_block_write4" => SubGroupBlock(Op::SubgroupBlockWriteINTEL, Op::SubgroupImageBlockWriteINTEL),
            "Writes four words for each work-item of the sub-group, at once.";
    }
    INTEL, [(SOURCE) -> UINT8; (T, CORNER) -> UINT8, for READABLE_IMAGES;] {
        "intel_sub_group_block_read8" => SubGroupBlock(Op::SubgroupBlockReadINTEL, Op::SubgroupImageBlockReadINTEL),
            "Reads eight words for each work-item of the sub-group, at once.";
    }
    INTEL, [(SINK, UINT8) -> VOID; (T, CORNER, UINT8) -> VOID, for WRITABLE_IMAGES;] {
        "intel_sub_group_block_write8" => SubGroupBlock(Op::SubgroupBlockWriteINTEL, Op::SubgroupImageBlockWriteINTEL),
            "Writes eight words for each work-item of the sub-group, at once.";
    }
}
