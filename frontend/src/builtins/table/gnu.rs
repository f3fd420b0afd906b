//! The builtins of gcc and clang that kernels use. Those for C's math library are in `spelling`.

use super::prelude::*;
use crate::builtins::lowering::Gnu::*;

const SOURCE: Pattern = const_pointer(READABLE, VOID);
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
        "__builtin_rotateleft8" => Rotate, "Rotates the bits to the left.";
        "__builtin_rotateright8" => Gnu(RotateRight), "Rotates the bits to the right.";
    }
    ALWAYS, [(USHORT, USHORT) -> USHORT;] {
        "__builtin_rotateleft16" => Rotate, "Rotates the bits to the left.";
        "__builtin_rotateright16" => Gnu(RotateRight), "Rotates the bits to the right.";
    }
    ALWAYS, [(UINT, UINT) -> UINT;] {
        "__builtin_rotateleft32" => Rotate, "Rotates the bits to the left.";
        "__builtin_rotateright32" => Gnu(RotateRight), "Rotates the bits to the right.";
    }
    ALWAYS, [(ULONG, ULONG) -> ULONG;] {
        "__builtin_rotateleft64" => Rotate, "Rotates the bits to the left.";
        "__builtin_rotateright64" => Gnu(RotateRight), "Rotates the bits to the right.";
    }

    ALWAYS, [(ANY_INTEGER, ANY_INTEGER, pointer(WRITABLE, T)) -> BOOL, for INTEGERS.scalars();] {
        "__builtin_add_overflow" => Gnu(Overflow(Op::IAdd)), "Stores the sum, and tells whether it did not fit.";
        "__builtin_sub_overflow" => Gnu(Overflow(Op::ISub)), "Stores the difference, and tells whether it did not fit.";
        "__builtin_mul_overflow" => Gnu(Overflow(Op::IMul)), "Stores the product, and tells whether it did not fit.";
    }
    ALWAYS, [(INT, INT, pointer(WRITABLE, INT)) -> BOOL;] {
        "__builtin_sadd_overflow" => Gnu(Overflow(Op::IAdd)), "`__builtin_add_overflow` of `int`s.";
        "__builtin_ssub_overflow" => Gnu(Overflow(Op::ISub)), "`__builtin_sub_overflow` of `int`s.";
        "__builtin_smul_overflow" => Gnu(Overflow(Op::IMul)), "`__builtin_mul_overflow` of `int`s.";
    }
    ALWAYS, [(UINT, UINT, pointer(WRITABLE, UINT)) -> BOOL;] {
        "__builtin_uadd_overflow" => Gnu(Overflow(Op::IAdd)), "`__builtin_add_overflow` of `uint`s.";
        "__builtin_usub_overflow" => Gnu(Overflow(Op::ISub)), "`__builtin_sub_overflow` of `uint`s.";
        "__builtin_umul_overflow" => Gnu(Overflow(Op::IMul)), "`__builtin_mul_overflow` of `uint`s.";
    }
    ALWAYS, [(LONG, LONG, pointer(WRITABLE, LONG)) -> BOOL;] {
        "__builtin_saddl_overflow" | "__builtin_saddll_overflow" => Gnu(Overflow(Op::IAdd)), "`__builtin_add_overflow` of `long`s.";
        "__builtin_ssubl_overflow" | "__builtin_ssubll_overflow" => Gnu(Overflow(Op::ISub)), "`__builtin_sub_overflow` of `long`s.";
        "__builtin_smull_overflow" | "__builtin_smulll_overflow" => Gnu(Overflow(Op::IMul)), "`__builtin_mul_overflow` of `long`s.";
    }
    ALWAYS, [(ULONG, ULONG, pointer(WRITABLE, ULONG)) -> BOOL;] {
        "__builtin_uaddl_overflow" | "__builtin_uaddll_overflow" => Gnu(Overflow(Op::IAdd)), "`__builtin_add_overflow` of `ulong`s.";
        "__builtin_usubl_overflow" | "__builtin_usubll_overflow" => Gnu(Overflow(Op::ISub)), "`__builtin_sub_overflow` of `ulong`s.";
        "__builtin_umull_overflow" | "__builtin_umulll_overflow" => Gnu(Overflow(Op::IMul)), "`__builtin_mul_overflow` of `ulong`s.";
    }

    ALWAYS, [(DESTINATION, SOURCE, SIZE) -> DESTINATION;] {
        "__builtin_memcpy" => Gnu(CopyMemory), "Copies bytes between objects that do not overlap.";
    }
    ALWAYS, [(DESTINATION, INT, SIZE) -> DESTINATION;] {
        "__builtin_memset" => Gnu(FillMemory), "Sets bytes to one value.";
    }
    ALWAYS, [(SOURCE) -> VOID; (SOURCE, INT) -> VOID; (SOURCE, INT, INT) -> VOID;] {
        "__builtin_prefetch" => Gnu(Nothing), "Hints that memory will soon be used.";
    }
    ALWAYS, [(BOOL) -> VOID;] {
        "__builtin_assume" => Gnu(Nothing), "Promises that a condition holds.";
    }
}
