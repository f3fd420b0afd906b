//! The builtins of gcc and clang that kernels use. Those for C's math library are in `spelling`.

use super::prelude::*;
use crate::builtins::lowering::Gnu::*;

const SOURCE: Pattern = const_pointer(READABLE, VOID);
const DESTINATION: Pattern = pointer(WRITABLE, VOID);
const UNSIGNED_INTEGERS: Numbers =
    Numbers::of(&[Scalar::UChar, Scalar::UShort, Scalar::UInt, Scalar::ULong]).scalars();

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
    ALWAYS, [(USHORT) -> INT;] {
        "__builtin_clzs" => Gnu(Count(StdOp::clz)), "`__builtin_clz` of 16 bits.";
        "__builtin_ctzs" => Gnu(Count(StdOp::ctz)), "`__builtin_ctz` of 16 bits.";
    }
    ALWAYS, [(T) -> INT, for UNSIGNED_INTEGERS; (T, INT) -> INT, for UNSIGNED_INTEGERS;] {
        "__builtin_clzg" => Gnu(Count(StdOp::clz)), "`__builtin_clz` of any unsigned type, with a result for zero.";
        "__builtin_ctzg" => Gnu(Count(StdOp::ctz)), "`__builtin_ctz` of any unsigned type, with a result for zero.";
    }
    ALWAYS, [(T) -> INT, for UNSIGNED_INTEGERS;] {
        "__builtin_popcountg" => Gnu(Count(StdOp::popcount)), "`__builtin_popcount` of any unsigned type.";
    }
    ALWAYS, [(LONG) -> INT;] {
        "__builtin_clrsbl" | "__builtin_clrsbll" => Gnu(RedundantSignBits), "`__builtin_clrsb` of 64 bits.";
    }
    ALWAYS, [(INT) -> INT;] {
        "__builtin_clrsb" => Gnu(RedundantSignBits), "Counts the bits after the sign bit that equal it.";
        "__builtin_abs" => Std(StdOp::s_abs), "The absolute value.";
    }
    ALWAYS, [(LONG) -> LONG;] {
        "__builtin_labs" | "__builtin_llabs" => Std(StdOp::s_abs), "The absolute value.";
    }
    ALWAYS, [(USHORT) -> USHORT;] { "__builtin_bswap16" => Gnu(SwapBytes), "Reverses the order of the bytes."; }
    ALWAYS, [(UINT) -> UINT;] { "__builtin_bswap32" => Gnu(SwapBytes), "Reverses the order of the bytes."; }
    ALWAYS, [(ULONG) -> ULONG;] { "__builtin_bswap64" => Gnu(SwapBytes), "Reverses the order of the bytes."; }
    ALWAYS, [(UCHAR) -> UCHAR;] { "__builtin_bitreverse8" => Gnu(ReverseBits), "Reverses the order of the bits."; }
    ALWAYS, [(USHORT) -> USHORT;] { "__builtin_bitreverse16" => Gnu(ReverseBits), "Reverses the order of the bits."; }
    ALWAYS, [(UINT) -> UINT;] { "__builtin_bitreverse32" => Gnu(ReverseBits), "Reverses the order of the bits."; }
    ALWAYS, [(ULONG) -> ULONG;] { "__builtin_bitreverse64" => Gnu(ReverseBits), "Reverses the order of the bits."; }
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
    ALWAYS, [(UCHAR, UCHAR, UCHAR, pointer(WRITABLE, UCHAR)) -> UCHAR;] {
        "__builtin_addcb" => Gnu(WithCarry(Op::IAdd)), "Adds with a carry, and stores the next carry.";
        "__builtin_subcb" => Gnu(WithCarry(Op::ISub)), "Subtracts with a borrow, and stores the next borrow.";
    }
    ALWAYS, [(USHORT, USHORT, USHORT, pointer(WRITABLE, USHORT)) -> USHORT;] {
        "__builtin_addcs" => Gnu(WithCarry(Op::IAdd)), "Adds with a carry, and stores the next carry.";
        "__builtin_subcs" => Gnu(WithCarry(Op::ISub)), "Subtracts with a borrow, and stores the next borrow.";
    }
    ALWAYS, [(UINT, UINT, UINT, pointer(WRITABLE, UINT)) -> UINT;] {
        "__builtin_addc" => Gnu(WithCarry(Op::IAdd)), "Adds with a carry, and stores the next carry.";
        "__builtin_subc" => Gnu(WithCarry(Op::ISub)), "Subtracts with a borrow, and stores the next borrow.";
    }
    ALWAYS, [(ULONG, ULONG, ULONG, pointer(WRITABLE, ULONG)) -> ULONG;] {
        "__builtin_addcl" | "__builtin_addcll" => Gnu(WithCarry(Op::IAdd)), "Adds with a carry, and stores the next carry.";
        "__builtin_subcl" | "__builtin_subcll" => Gnu(WithCarry(Op::ISub)), "Subtracts with a borrow, and stores the next borrow.";
    }

    ALWAYS, [(T) -> T, for NUMBERS;] {
        "__builtin_elementwise_abs" => StdNumber(StdOp::s_abs, StdOp::u_abs, StdOp::fabs), "The absolute value of each lane.";
    }
    ALWAYS, [(T, T) -> T, for NUMBERS;] {
        "__builtin_elementwise_max" => StdNumber(StdOp::s_max, StdOp::u_max, StdOp::fmax), "The greater of each two lanes.";
        "__builtin_elementwise_min" => StdNumber(StdOp::s_min, StdOp::u_min, StdOp::fmin), "The lesser of each two lanes.";
    }
    ALWAYS, [(T) -> T, for INTEGERS;] {
        "__builtin_elementwise_bitreverse" => Gnu(ReverseBits), "Reverses the order of the bits in each lane.";
    }
    ALWAYS, [(T) -> ELEMENT, for INTEGERS.vectors();] {
        "__builtin_reduce_add" => Gnu(Reduce(Op::IAdd)), "The sum of the lanes.";
        "__builtin_reduce_mul" => Gnu(Reduce(Op::IMul)), "The product of the lanes.";
        "__builtin_reduce_and" => Gnu(Reduce(Op::BitwiseAnd)), "The bits that are set in every lane.";
        "__builtin_reduce_or" => Gnu(Reduce(Op::BitwiseOr)), "The bits that are set in any lane.";
        "__builtin_reduce_xor" => Gnu(Reduce(Op::BitwiseXor)), "The bits that are set in an odd number of lanes.";
    }
    ALWAYS, [(T) -> ELEMENT, for NUMBERS.vectors();] {
        "__builtin_reduce_max" => Gnu(ReduceStd(StdOp::s_max, StdOp::u_max, StdOp::fmax)), "The greatest lane.";
        "__builtin_reduce_min" => Gnu(ReduceStd(StdOp::s_min, StdOp::u_min, StdOp::fmin)), "The least lane.";
    }

    ALWAYS, [(DESTINATION, SOURCE, SIZE) -> VOID;] {
        "__builtin_memcpy_inline" => Gnu(CopyMemory), "`__builtin_memcpy`, with no result.";
    }
    ALWAYS, [(DESTINATION, INT, SIZE) -> VOID;] {
        "__builtin_memset_inline" => Gnu(FillMemory), "`__builtin_memset`, with no result.";
    }
    ALWAYS, [(DESTINATION, SOURCE, SIZE) -> DESTINATION;] {
        "__builtin_memmove" => Gnu(MoveMemory), "Copies bytes between objects that may overlap.";
        "__builtin_memcpy" => Gnu(CopyMemory), "Copies bytes between objects that do not overlap.";
    }
    ALWAYS, [(DESTINATION, INT, SIZE) -> DESTINATION;] {
        "__builtin_memset" => Gnu(FillMemory), "Sets bytes to one value.";
    }
    ALWAYS, [(const_pointer(READABLE, scalar(Scalar::Char))) -> SIZE;] {
        "__builtin_strlen" => Gnu(StringLength), "The number of characters before the first zero.";
    }
    ALWAYS, [(const_pointer(READABLE, T)) -> T, for NUMBERS;] {
        "__builtin_nontemporal_load" => Gnu(NontemporalLoad), "Reads what will not soon be read again.";
    }
    ALWAYS, [(LIKE_T, pointer(WRITABLE, T)) -> VOID, for NUMBERS;] {
        "__builtin_nontemporal_store" => Gnu(NontemporalStore), "Writes what will not soon be read.";
    }

    ALWAYS, [(const_pointer(READABLE, HALF)) -> FLOAT;] { "__builtin_load_halff" => Gnu(LoadHalf), "Reads a half, as a float."; }
    ALWAYS, [(FLOAT, pointer(WRITABLE, HALF)) -> VOID;] { "__builtin_store_halff" => Gnu(StoreHalf), "Rounds to a half, and writes it."; }
    ALWAYS, [(const_pointer(READABLE, HALF)) -> DOUBLE;] { "__builtin_load_half" => Gnu(LoadHalf), "Reads a half, as a double."; }
    With(Feature::Fp64), [(DOUBLE, pointer(WRITABLE, HALF)) -> VOID;] { "__builtin_store_half" => Gnu(StoreHalf), "Rounds to a half, and writes it."; }
    ALWAYS, [(HALF) -> HALF;] { "__builtin_canonicalizef16" => Gnu(Canonicalize), "The value, as arithmetic would give it."; }
    ALWAYS, [(FLOAT) -> FLOAT;] { "__builtin_canonicalizef" => Gnu(Canonicalize), "The value, as arithmetic would give it."; }
    ALWAYS, [(DOUBLE) -> DOUBLE;] { "__builtin_canonicalize" => Gnu(Canonicalize), "The value, as arithmetic would give it."; }

    ALWAYS, [(SOURCE, SIZE) -> pointer(READABLE, VOID); (SOURCE, SIZE, SIZE) -> pointer(READABLE, VOID);] {
        "__builtin_assume_aligned" => Gnu(Identity), "The pointer, with a promise of its alignment.";
    }
    ALWAYS, [(LONG) -> LONG;] {
        "__builtin_unpredictable" => Gnu(Identity), "The value, with a hint that a branch on it is hard to predict.";
    }
    ALWAYS, [(LONG, LONG, FLOAT) -> LONG;] {
        "__builtin_expect_with_probability" => Gnu(Identity), "The first value, with a hint of how often it is the second.";
    }
    ALWAYS, [(SOURCE) -> VOID; (SOURCE, INT) -> VOID; (SOURCE, INT, INT) -> VOID;] {
        "__builtin_prefetch" => Gnu(Nothing), "Hints that memory will soon be used.";
    }
    ALWAYS, [(BOOL) -> VOID;] {
        "__builtin_assume" => Gnu(Nothing), "Promises that a condition holds.";
    }
}
