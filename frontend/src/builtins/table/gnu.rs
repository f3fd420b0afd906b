//! The builtins of gcc and clang that kernels use. Those for C's math library are in `spelling`.

use super::prelude::*;
use crate::builtins::lowering::Gnu::*;

const UCHAR: Pattern = scalar(Scalar::UChar);
const USHORT: Pattern = scalar(Scalar::UShort);
const LONG: Pattern = scalar(Scalar::Long);
const ULONG: Pattern = scalar(Scalar::ULong);
const DESTINATION: Pattern = pointer(WRITABLE, VOID);

chapter! {
    ALWAYS, [(UINT) -> INT;] {
        "__builtin_clz" => Gnu(Count(StdOp::clz)), "Counts the zero bits above the highest one.";
        "__builtin_ctz" => Gnu(Count(StdOp::ctz)), "Counts the zero bits below the lowest one.";
        "__builtin_popcount" => Gnu(Count(StdOp::popcount)), "Counts the bits that are set.";
        "__builtin_ffs" => Gnu(FindFirstSet), "The position of the lowest set bit, from 1, or 0 if none is.";
        "__builtin_parity" => Gnu(Parity), "1 if an odd number of bits is set.";
    }
    ALWAYS, [(ULONG) -> INT;] {
        "__builtin_clzl" | "__builtin_clzll" => Gnu(Count(StdOp::clz)), "`__builtin_clz` of 64 bits.";
        "__builtin_ctzl" | "__builtin_ctzll" => Gnu(Count(StdOp::ctz)), "`__builtin_ctz` of 64 bits.";
        "__builtin_popcountl" | "__builtin_popcountll" => Gnu(Count(StdOp::popcount)), "`__builtin_popcount` of 64 bits.";
        "__builtin_ffsl" | "__builtin_ffsll" => Gnu(FindFirstSet), "`__builtin_ffs` of 64 bits.";
        "__builtin_parityl" | "__builtin_parityll" => Gnu(Parity), "`__builtin_parity` of 64 bits.";
    }
    ALWAYS, [(INT) -> INT;] {
        "__builtin_abs" => Std(StdOp::s_abs), "The absolute value.";
    }
    ALWAYS, [(LONG) -> LONG;] {
        "__builtin_labs" | "__builtin_llabs" => Std(StdOp::s_abs), "The absolute value.";
    }
    ALWAYS, [(USHORT) -> USHORT;] { "__builtin_bswap16" => Gnu(SwapBytes), "Reverses the order of the bytes."; }
    ALWAYS, [(UINT) -> UINT;] { "__builtin_bswap32" => Gnu(SwapBytes), "Reverses the order of the bytes."; }
    ALWAYS, [(ULONG) -> ULONG;] { "__builtin_bswap64" => Gnu(SwapBytes), "Reverses the order of the bytes."; }
    ALWAYS, [(UCHAR, UCHAR) -> UCHAR;] {
        "__builtin_rotateleft8" => Std(StdOp::rotate), "Rotates the bits to the left.";
        "__builtin_rotateright8" => Gnu(RotateRight), "Rotates the bits to the right.";
    }
    ALWAYS, [(USHORT, USHORT) -> USHORT;] {
        "__builtin_rotateleft16" => Std(StdOp::rotate), "Rotates the bits to the left.";
        "__builtin_rotateright16" => Gnu(RotateRight), "Rotates the bits to the right.";
    }
    ALWAYS, [(UINT, UINT) -> UINT;] {
        "__builtin_rotateleft32" => Std(StdOp::rotate), "Rotates the bits to the left.";
        "__builtin_rotateright32" => Gnu(RotateRight), "Rotates the bits to the right.";
    }
    ALWAYS, [(ULONG, ULONG) -> ULONG;] {
        "__builtin_rotateleft64" => Std(StdOp::rotate), "Rotates the bits to the left.";
        "__builtin_rotateright64" => Gnu(RotateRight), "Rotates the bits to the right.";
    }

    ALWAYS, [(DESTINATION, const_pointer(READABLE, VOID), SIZE) -> DESTINATION;] {
        "__builtin_memcpy" => Gnu(CopyMemory), "Copies bytes between objects that do not overlap.";
    }
    ALWAYS, [(DESTINATION, INT, SIZE) -> DESTINATION;] {
        "__builtin_memset" => Gnu(FillMemory), "Sets bytes to one value.";
    }
    ALWAYS, [(BOOL) -> VOID;] {
        "__builtin_assume" => Gnu(Nothing), "Promises that a condition holds.";
    }
}
