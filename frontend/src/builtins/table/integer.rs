//! The integer functions, with those of the extensions for bit fields and dot products.

use super::prelude::*;
use crate::builtins::lowering::Signedness::{Signed, Unsigned};

const NARROW: Numbers =
    INTEGERS_32.or(Numbers::of(&[Scalar::Char, Scalar::UChar, Scalar::Short, Scalar::UShort]));
const CHAR4: Pattern = vector(Scalar::Char, 4);
const UCHAR4: Pattern = vector(Scalar::UChar, 4);

chapter! {
    ALWAYS, [(T) -> UNSIGNED, for INTEGERS;] {
        "abs" => StdInteger(StdOp::s_abs, StdOp::u_abs), "The absolute value, as an unsigned integer.";
    }
    ALWAYS, [(T, T) -> UNSIGNED, for INTEGERS;] {
        "abs_diff" => StdInteger(StdOp::s_abs_diff, StdOp::u_abs_diff), "|x - y|, without overflow.";
    }
    ALWAYS, [(T, T) -> T, for INTEGERS;] {
        "add_sat" => StdInteger(StdOp::s_add_sat, StdOp::u_add_sat), "x + y, saturated.";
        "sub_sat" => StdInteger(StdOp::s_sub_sat, StdOp::u_sub_sat), "x - y, saturated.";
        "hadd" => StdInteger(StdOp::s_hadd, StdOp::u_hadd), "(x + y) >> 1, without overflow.";
        "rhadd" => StdInteger(StdOp::s_rhadd, StdOp::u_rhadd), "(x + y + 1) >> 1, without overflow.";
        "mul_hi" => StdInteger(StdOp::s_mul_hi, StdOp::u_mul_hi), "The high half of the product.";
        "rotate" => Rotate, "Rotates the bits to the left.";
    }
    ALWAYS, [(T, T, T) -> T, for INTEGERS;] {
        "mad_hi" => StdInteger(StdOp::s_mad_hi, StdOp::u_mad_hi), "mul_hi(a, b) + c.";
        "mad_sat" => StdInteger(StdOp::s_mad_sat, StdOp::u_mad_sat), "a * b + c, saturated.";
    }
    ALWAYS, [(T) -> T, for INTEGERS;] {
        "clz" => Std(StdOp::clz), "Counts the zero bits above the highest one.";
    }
    CL_2_0, [(T) -> T, for INTEGERS;] {
        "ctz" => Std(StdOp::ctz), "Counts the zero bits below the lowest one.";
    }
    CL_1_2, [(T) -> T, for INTEGERS;] {
        "popcount" => Std(StdOp::popcount), "Counts the bits that are set.";
    }
    ALWAYS, [(T, UNSIGNED) -> WIDER, for NARROW;] {
        "upsample" => StdInteger(StdOp::s_upsample, StdOp::u_upsample), "Joins a high half and a low half.";
    }
    ALWAYS, [(T, T) -> T, for INTEGERS_32;] {
        "mul24" => StdInteger(StdOp::s_mul24, StdOp::u_mul24), "The product of two values that fit in 24 bits.";
    }
    ALWAYS, [(T, T, T) -> T, for INTEGERS_32;] {
        "mad24" => StdInteger(StdOp::s_mad24, StdOp::u_mad24), "mul24(x, y) + z.";
    }

    With(Feature::ExtendedBitOperations), [(T, T, UINT, UINT) -> T, for INTEGERS;] {
        "bitfield_insert" => Core(Op::BitFieldInsert), "Replaces a field, given its offset and its width.";
    }
    With(Feature::ExtendedBitOperations), [(T, UINT, UINT) -> SIGNED, for INTEGERS;] {
        "bitfield_extract_signed" => Core(Op::BitFieldSExtract), "A field, extended by its top bit.";
    }
    With(Feature::ExtendedBitOperations), [(T, UINT, UINT) -> UNSIGNED, for INTEGERS;] {
        "bitfield_extract_unsigned" => Core(Op::BitFieldUExtract), "A field, extended by zeros.";
    }
    With(Feature::ExtendedBitOperations), [(T) -> T, for INTEGERS;] {
        "bit_reverse" => Core(Op::BitReverse), "Reverses the order of the bits.";
    }

    With(Feature::DotProductOfVectors), [
        (UCHAR4, UCHAR4, UINT) -> UINT;
        (CHAR4, CHAR4, INT) -> INT;
        (UCHAR4, CHAR4, INT) -> INT;
        (CHAR4, UCHAR4, INT) -> INT;
    ] {
        "dot_acc_sat" => Dot, "dot(a, b) + c, saturated.";
    }
    With(Feature::DotProductOfPacked), [(UINT, UINT) -> UINT;] {
        "dot_4x8packed_uu_uint" => PackedDot(Unsigned, Unsigned), "The dot product of unsigned bytes.";
    }
    With(Feature::DotProductOfPacked), [(UINT, UINT) -> INT;] {
        "dot_4x8packed_ss_int" => PackedDot(Signed, Signed), "The dot product of signed bytes.";
        "dot_4x8packed_us_int" => PackedDot(Unsigned, Signed), "The dot product of unsigned and signed bytes.";
        "dot_4x8packed_su_int" => PackedDot(Signed, Unsigned), "The dot product of signed and unsigned bytes.";
    }
    With(Feature::DotProductOfPacked), [(UINT, UINT, UINT) -> UINT;] {
        "dot_acc_sat_4x8packed_uu_uint" => PackedDot(Unsigned, Unsigned), "`dot_acc_sat` of unsigned bytes.";
    }
    With(Feature::DotProductOfPacked), [(UINT, UINT, INT) -> INT;] {
        "dot_acc_sat_4x8packed_ss_int" => PackedDot(Signed, Signed), "`dot_acc_sat` of signed bytes.";
        "dot_acc_sat_4x8packed_us_int" => PackedDot(Unsigned, Signed), "`dot_acc_sat` of unsigned and signed bytes.";
        "dot_acc_sat_4x8packed_su_int" => PackedDot(Signed, Unsigned), "`dot_acc_sat` of signed and unsigned bytes.";
    }
}
