//! The atomic functions of OpenCL C 1.x, and those that 2.0 took from C11.

use super::prelude::*;
use crate::builtins::lowering::Atomic::*;

const WORDS: Numbers = INTEGERS_32.scalars();
const EXCHANGED: Numbers = WORDS.or(SINGLES).scalars();
pub(super) const WHOLE: Numbers = INTEGERS_32_64.scalars();
pub(super) const STORED: Numbers = WHOLE.or(Numbers::of(&[Scalar::Float, Scalar::Double])).scalars();
pub(super) const WITH_HALF: Numbers = WHOLE.or(FLOATS).scalars();
const FLAGS: Numbers = Numbers::of(&[Scalar::Int]).scalars();

const CELL: Pattern = volatile_pointer(SHARED, T);
/// A member or a reference is generic in C++, so clang gives that language these overloads.
const ANY_CELL: Pattern = volatile_pointer(GENERIC, T);
pub(super) const OBJECT: Pattern = volatile_pointer(SHARED.or(GENERIC), ATOMIC);
pub(super) const EXPECTED: Pattern = pointer(WRITABLE, T);

chapter! {
    CL_1_1, [(CELL, T) -> T, for WORDS; (ANY_CELL, T) -> T, for WORDS, if CPP;] {
        "atomic_add" => Atomic(Add), "Adds atomically, and returns the old value.";
        "atomic_sub" => Atomic(Subtract), "Subtracts atomically, and returns the old value.";
        "atomic_min" => Atomic(Min), "Keeps the lesser value atomically, and returns the old value.";
        "atomic_max" => Atomic(Max), "Keeps the greater value atomically, and returns the old value.";
        "atomic_and" => Atomic(And), "`&=` atomically, returning the old value.";
        "atomic_or" => Atomic(Or), "`|=` atomically, returning the old value.";
        "atomic_xor" => Atomic(Xor), "`^=` atomically, returning the old value.";
    }
    CL_1_1, [(CELL, T) -> T, for EXCHANGED; (ANY_CELL, T) -> T, for EXCHANGED, if CPP;] {
        "atomic_xchg" => Atomic(Exchange), "Stores atomically, and returns the old value.";
    }
    CL_1_1, [(CELL) -> T, for WORDS; (ANY_CELL) -> T, for WORDS, if CPP;] {
        "atomic_inc" => Atomic(Increment), "Adds 1 atomically, and returns the old value.";
        "atomic_dec" => Atomic(Decrement), "Subtracts 1 atomically, and returns the old value.";
    }
    CL_1_1, [(CELL, T, T) -> T, for WORDS; (ANY_CELL, T, T) -> T, for WORDS, if CPP;] {
        "atomic_cmpxchg" => Atomic(ExchangeIfEqual), "Stores the last argument if the old value, which it returns, is the second.";
    }

    ALWAYS, [(CELL, T) -> T, for WHOLE;] {
        "atom_add" => Atomic(Add), "`atomic_add`, for 64-bit integers too.";
        "atom_sub" => Atomic(Subtract), "`atomic_sub`, for 64-bit integers too.";
        "atom_min" => Atomic(Min), "`atomic_min`, for 64-bit integers too.";
        "atom_max" => Atomic(Max), "`atomic_max`, for 64-bit integers too.";
        "atom_and" => Atomic(And), "`atomic_and`, for 64-bit integers too.";
        "atom_or" => Atomic(Or), "`atomic_or`, for 64-bit integers too.";
        "atom_xor" => Atomic(Xor), "`atomic_xor`, for 64-bit integers too.";
        "atom_xchg" => Atomic(Exchange), "`atomic_xchg`, for 64-bit integers too.";
    }
    ALWAYS, [(CELL) -> T, for WHOLE;] {
        "atom_inc" => Atomic(Increment), "`atomic_inc`, for 64-bit integers too.";
        "atom_dec" => Atomic(Decrement), "`atomic_dec`, for 64-bit integers too.";
    }
    ALWAYS, [(CELL, T, T) -> T, for WHOLE;] {
        "atom_cmpxchg" => Atomic(ExchangeIfEqual), "`atomic_cmpxchg`, for 64-bit integers too.";
    }

    CL_2_0, [(OBJECT, T) -> VOID, for WITH_HALF;] {
        "atomic_init" => Atomic(Initialize), "Gives an atomic object its first value, not atomically.";
    }
    With(Feature::SequentialOrder), [(OBJECT, T) -> VOID, for WITH_HALF;] {
        "atomic_store" => Atomic(Store), "Stores atomically.";
    }
    CL_2_0, [(OBJECT, T, ORDER) -> VOID, for WITH_HALF; (OBJECT, T, ORDER, SCOPE) -> VOID, for WITH_HALF;] {
        "atomic_store_explicit" => Atomic(Store), "`atomic_store`, with an order and a scope.";
    }
    With(Feature::SequentialOrder), [(OBJECT) -> T, for WITH_HALF;] {
        "atomic_load" => Atomic(Load), "Loads atomically.";
    }
    CL_2_0, [(OBJECT, ORDER) -> T, for WITH_HALF; (OBJECT, ORDER, SCOPE) -> T, for WITH_HALF;] {
        "atomic_load_explicit" => Atomic(Load), "`atomic_load`, with an order and a scope.";
    }
    With(Feature::SequentialOrder), [(OBJECT, T) -> T, for WITH_HALF;] {
        "atomic_exchange" => Atomic(Exchange), "Stores atomically, and returns the old value.";
        "atomic_fetch_add" => Atomic(Add), "Adds atomically, and returns the old value.";
        "atomic_fetch_sub" => Atomic(Subtract), "Subtracts atomically, and returns the old value.";
        "atomic_fetch_min" => Atomic(Min), "Keeps the lesser value atomically, and returns the old value.";
        "atomic_fetch_max" => Atomic(Max), "Keeps the greater value atomically, and returns the old value.";
    }
    CL_2_0, [(OBJECT, T, ORDER) -> T, for WITH_HALF; (OBJECT, T, ORDER, SCOPE) -> T, for WITH_HALF;] {
        "atomic_exchange_explicit" => Atomic(Exchange), "`atomic_exchange`, with an order and a scope.";
        "atomic_fetch_add_explicit" => Atomic(Add), "`atomic_fetch_add`, with an order and a scope.";
        "atomic_fetch_sub_explicit" => Atomic(Subtract), "`atomic_fetch_sub`, with an order and a scope.";
        "atomic_fetch_min_explicit" => Atomic(Min), "`atomic_fetch_min`, with an order and a scope.";
        "atomic_fetch_max_explicit" => Atomic(Max), "`atomic_fetch_max`, with an order and a scope.";
    }
    With(Feature::SequentialOrder), [(OBJECT, T) -> T, for WHOLE;] {
        "atomic_fetch_and" => Atomic(And), "`&=` atomically, returning the old value.";
        "atomic_fetch_or" => Atomic(Or), "`|=` atomically, returning the old value.";
        "atomic_fetch_xor" => Atomic(Xor), "`^=` atomically, returning the old value.";
    }
    CL_2_0, [(OBJECT, T, ORDER) -> T, for WHOLE; (OBJECT, T, ORDER, SCOPE) -> T, for WHOLE;] {
        "atomic_fetch_and_explicit" => Atomic(And), "`atomic_fetch_and`, with an order and a scope.";
        "atomic_fetch_or_explicit" => Atomic(Or), "`atomic_fetch_or`, with an order and a scope.";
        "atomic_fetch_xor_explicit" => Atomic(Xor), "`atomic_fetch_xor`, with an order and a scope.";
    }
    With(Feature::SequentialOrder), [(OBJECT, EXPECTED, T) -> BOOL, for STORED;] {
        "atomic_compare_exchange_strong" | "atomic_compare_exchange_weak" => Atomic(CompareExchange),
            "Stores if the object holds `*expected`, and says whether it did. If not, `*expected` gets its value.";
    }
    CL_2_0, [
        (OBJECT, EXPECTED, T, ORDER, ORDER) -> BOOL, for STORED;
        (OBJECT, EXPECTED, T, ORDER, ORDER, SCOPE) -> BOOL, for STORED;
    ] {
        "atomic_compare_exchange_strong_explicit" | "atomic_compare_exchange_weak_explicit" => Atomic(CompareExchange),
            "Compares and exchanges, with an order for success, an order for failure and a scope.";
    }
    With(Feature::SequentialOrder), [(OBJECT) -> BOOL, for FLAGS;] {
        "atomic_flag_test_and_set" => Atomic(TestAndSet), "Sets a flag, and says whether it was set before.";
    }
    CL_2_0, [(OBJECT, ORDER) -> BOOL, for FLAGS; (OBJECT, ORDER, SCOPE) -> BOOL, for FLAGS;] {
        "atomic_flag_test_and_set_explicit" => Atomic(TestAndSet), "Tests and sets a flag, with an order and a scope.";
    }
    With(Feature::SequentialOrder), [(OBJECT) -> VOID, for FLAGS;] {
        "atomic_flag_clear" => Atomic(Clear), "Clears a flag.";
    }
    CL_2_0, [(OBJECT, ORDER) -> VOID, for FLAGS; (OBJECT, ORDER, SCOPE) -> VOID, for FLAGS;] {
        "atomic_flag_clear_explicit" => Atomic(Clear), "Clears a flag, with an order and a scope.";
    }
}
