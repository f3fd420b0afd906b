//! Conversions, the relational functions and shuffles.

use super::prelude::*;

const SHUFFLED: Numbers = NUMBERS.with_lengths(&[2, 4, 8, 16]);

chapter! {
    ALWAYS, [(T_N) -> NAMED, for NUMBERS.scalars();] {
        "convert_<type>" => Convert, "Converts each lane. `_sat` saturates, and `_rte` and its kin choose the rounding.";
    }
    ALWAYS, [(T) -> NAMED, for Domain::SameSize;] {
        "as_<type>" => Reinterpret, "The same bits as another type of the same size.";
    }

    ALWAYS, [(T, T) -> TRUTH, for FLOATS;] {
        "isequal" => Test(Op::FOrdEqual), "x == y.";
        "isnotequal" => Test(Op::FUnordNotEqual), "x != y.";
        "isgreater" => Test(Op::FOrdGreaterThan), "x > y.";
        "isgreaterequal" => Test(Op::FOrdGreaterThanEqual), "x >= y.";
        "isless" => Test(Op::FOrdLessThan), "x < y.";
        "islessequal" => Test(Op::FOrdLessThanEqual), "x <= y.";
        "islessgreater" => Test(Op::FOrdNotEqual), "x < y or x > y.";
        "isordered" => Test(Op::Ordered), "Whether neither argument is a NaN.";
        "isunordered" => Test(Op::Unordered), "Whether either argument is a NaN.";
    }
    ALWAYS, [(T) -> TRUTH, for FLOATS;] {
        "isfinite" => Test(Op::IsFinite), "Whether x is neither infinite nor a NaN.";
        "isinf" => Test(Op::IsInf), "Whether x is infinite.";
        "isnan" => Test(Op::IsNan), "Whether x is a NaN.";
        "isnormal" => Test(Op::IsNormal), "Whether x is finite, not zero and not subnormal.";
        "signbit" => Test(Op::SignBitSet), "Whether the sign bit is set.";
    }
    ALWAYS, [(T) -> INT, for SIGNED_INTEGERS;] {
        "any" => TopBits(Op::Any), "Whether the top bit of any lane is set.";
        "all" => TopBits(Op::All), "Whether the top bit of every lane is set.";
    }
    ALWAYS, [(T, T, T) -> T, for NUMBERS;] {
        "bitselect" => Std(StdOp::bitselect), "Each bit from b where that of c is set, and otherwise from a.";
    }
    ALWAYS, [(T, T, SIGNED) -> T, for NUMBERS; (T, T, UNSIGNED) -> T, for NUMBERS;] {
        "select" => Std(StdOp::select), "c ? b : a. A vector chooses by the top bit of each lane.";
    }

    CL_1_1, [
        (T, resized(UNSIGNED, 2)) -> resized(T, 2), for SHUFFLED;
        (T, resized(UNSIGNED, 4)) -> resized(T, 4), for SHUFFLED;
        (T, resized(UNSIGNED, 8)) -> resized(T, 8), for SHUFFLED;
        (T, resized(UNSIGNED, 16)) -> resized(T, 16), for SHUFFLED;
    ] {
        "shuffle" => Std(StdOp::shuffle), "The lanes of a vector that a mask names.";
    }
    CL_1_1, [
        (T, T, resized(UNSIGNED, 2)) -> resized(T, 2), for SHUFFLED;
        (T, T, resized(UNSIGNED, 4)) -> resized(T, 4), for SHUFFLED;
        (T, T, resized(UNSIGNED, 8)) -> resized(T, 8), for SHUFFLED;
        (T, T, resized(UNSIGNED, 16)) -> resized(T, 16), for SHUFFLED;
    ] {
        "shuffle2" => Std(StdOp::shuffle2), "The lanes of two vectors that a mask names.";
    }
}
