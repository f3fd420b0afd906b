//! The atomic builtins of gcc and clang. SPIR-V for OpenCL has no atomic access to fewer than 32 bits of an integer.

use super::atomics::{EXPECTED, OBJECT, STORED, WHOLE, WITH_HALF};
use super::prelude::*;
use crate::builtins::lowering::Atomic::*;
use crate::builtins::lowering::Yield::*;

const CELL: Pattern = volatile_pointer(WRITABLE, T);
const READ_CELL: Pattern = const_volatile_pointer(WRITABLE, T);
const SOURCE: Pattern = const_pointer(READABLE, T);
const DESTINATION: Pattern = pointer(WRITABLE, T);
const READ_OBJECT: Pattern = const_volatile_pointer(SHARED.or(GENERIC), ATOMIC);

chapter! {
    ALWAYS, [(CELL, T) -> T, for WHOLE;] {
        "__sync_fetch_and_add" => GnuAtomic(Add, Usual), "Adds atomically, and returns the old value.";
        "__sync_fetch_and_sub" => GnuAtomic(Subtract, Usual), "Subtracts atomically, and returns the old value.";
        "__sync_fetch_and_and" => GnuAtomic(And, Usual), "`&=` atomically, and returns the old value.";
        "__sync_fetch_and_or" => GnuAtomic(Or, Usual), "`|=` atomically, and returns the old value.";
        "__sync_fetch_and_xor" => GnuAtomic(Xor, Usual), "`^=` atomically, and returns the old value.";
        "__sync_fetch_and_nand" => GnuAtomic(Nand, Usual), "Stores `~(old & value)` atomically, and returns the old value.";
        "__sync_add_and_fetch" => GnuAtomic(Add, NewValue), "Adds atomically, and returns the new value.";
        "__sync_sub_and_fetch" => GnuAtomic(Subtract, NewValue), "Subtracts atomically, and returns the new value.";
        "__sync_and_and_fetch" => GnuAtomic(And, NewValue), "`&=` atomically, and returns the new value.";
        "__sync_or_and_fetch" => GnuAtomic(Or, NewValue), "`|=` atomically, and returns the new value.";
        "__sync_xor_and_fetch" => GnuAtomic(Xor, NewValue), "`^=` atomically, and returns the new value.";
        "__sync_nand_and_fetch" => GnuAtomic(Nand, NewValue), "Stores `~(old & value)` atomically, and returns the new value.";
        "__sync_lock_test_and_set" | "__sync_swap" => GnuAtomic(Exchange, Usual), "Stores atomically, and returns the old value.";
    }
    ALWAYS, [(volatile_pointer(WRITABLE, INT), INT) -> INT;] {
        "__sync_fetch_and_min" => GnuAtomic(Min, Usual), "Keeps the lesser value atomically, and returns the old value.";
        "__sync_fetch_and_max" => GnuAtomic(Max, Usual), "Keeps the greater value atomically, and returns the old value.";
    }
    ALWAYS, [(volatile_pointer(WRITABLE, UINT), UINT) -> UINT;] {
        "__sync_fetch_and_umin" => GnuAtomic(Min, Usual), "Keeps the lesser value atomically, and returns the old value.";
        "__sync_fetch_and_umax" => GnuAtomic(Max, Usual), "Keeps the greater value atomically, and returns the old value.";
    }
    ALWAYS, [(CELL, T, T) -> T, for WHOLE;] {
        "__sync_val_compare_and_swap" => GnuAtomic(ExchangeIfEqual, Usual),
            "Stores the last argument if the old value, which it returns, is the second.";
    }
    ALWAYS, [(CELL, T, T) -> BOOL, for WHOLE;] {
        "__sync_bool_compare_and_swap" => GnuAtomic(ExchangeIfEqual, Success),
            "Stores the last argument if the old value is the second, and says whether it did.";
    }
    ALWAYS, [(CELL) -> VOID, for WHOLE;] {
        "__sync_lock_release" => GnuAtomic(Store, Usual), "Stores zero atomically.";
    }
    ALWAYS, [() -> VOID;] {
        "__sync_synchronize" => ThreadFence, "A sequentially consistent fence.";
    }

    ALWAYS, [(READ_CELL, ORDER) -> T, for WHOLE;] {
        "__atomic_load_n" => GnuAtomic(Load, Usual), "Loads atomically.";
    }
    ALWAYS, [(CELL, T, ORDER) -> VOID, for WHOLE;] {
        "__atomic_store_n" => GnuAtomic(Store, Usual), "Stores atomically.";
    }
    ALWAYS, [(CELL, T, ORDER) -> T, for STORED;] {
        "__atomic_fetch_add" => GnuAtomic(Add, Usual), "Adds atomically, and returns the old value.";
        "__atomic_fetch_sub" => GnuAtomic(Subtract, Usual), "Subtracts atomically, and returns the old value.";
        "__atomic_fetch_min" => GnuAtomic(Min, Usual), "Keeps the lesser value atomically, and returns the old value.";
        "__atomic_fetch_max" => GnuAtomic(Max, Usual), "Keeps the greater value atomically, and returns the old value.";
    }
    ALWAYS, [(CELL, T, ORDER) -> T, for WHOLE;] {
        "__atomic_exchange_n" => GnuAtomic(Exchange, Usual), "Stores atomically, and returns the old value.";
        "__atomic_fetch_and" => GnuAtomic(And, Usual), "`&=` atomically, and returns the old value.";
        "__atomic_fetch_or" => GnuAtomic(Or, Usual), "`|=` atomically, and returns the old value.";
        "__atomic_fetch_xor" => GnuAtomic(Xor, Usual), "`^=` atomically, and returns the old value.";
        "__atomic_fetch_nand" => GnuAtomic(Nand, Usual), "Stores `~(old & value)` atomically, and returns the old value.";
        "__atomic_add_fetch" => GnuAtomic(Add, NewValue), "Adds atomically, and returns the new value.";
        "__atomic_sub_fetch" => GnuAtomic(Subtract, NewValue), "Subtracts atomically, and returns the new value.";
        "__atomic_and_fetch" => GnuAtomic(And, NewValue), "`&=` atomically, and returns the new value.";
        "__atomic_or_fetch" => GnuAtomic(Or, NewValue), "`|=` atomically, and returns the new value.";
        "__atomic_xor_fetch" => GnuAtomic(Xor, NewValue), "`^=` atomically, and returns the new value.";
        "__atomic_nand_fetch" => GnuAtomic(Nand, NewValue), "Stores `~(old & value)` atomically, and returns the new value.";
        "__atomic_min_fetch" => GnuAtomic(Min, NewValue), "Keeps the lesser value atomically, and returns the new value.";
        "__atomic_max_fetch" => GnuAtomic(Max, NewValue), "Keeps the greater value atomically, and returns the new value.";
    }
    ALWAYS, [(CELL, EXPECTED, T, BOOL, ORDER, ORDER) -> BOOL, for WHOLE;] {
        "__atomic_compare_exchange_n" => GnuAtomic(CompareExchange, Usual),
            "Stores if the object holds `*expected`, and says whether it did. If not, `*expected` gets its value.";
    }
    ALWAYS, [(READ_CELL, DESTINATION, ORDER) -> VOID, for STORED;] {
        "__atomic_load" => GnuAtomic(Load, InMemory), "Loads atomically, into the second object.";
    }
    ALWAYS, [(CELL, SOURCE, ORDER) -> VOID, for STORED;] {
        "__atomic_store" => GnuAtomic(Store, InMemory), "Stores the value of the second object atomically.";
    }
    ALWAYS, [(CELL, SOURCE, DESTINATION, ORDER) -> VOID, for STORED;] {
        "__atomic_exchange" => GnuAtomic(Exchange, InMemory), "Stores the second object atomically, and puts the old value in the third.";
    }
    ALWAYS, [(CELL, EXPECTED, SOURCE, BOOL, ORDER, ORDER) -> BOOL, for STORED;] {
        "__atomic_compare_exchange" => GnuAtomic(CompareExchange, InMemory), "`__atomic_compare_exchange_n`, with a pointer to the new value.";
    }
    ALWAYS, [(READ_CELL, ORDER, SCOPE) -> T, for WHOLE;] {
        "__scoped_atomic_load_n" => GnuAtomic(Load, Usual), "`__atomic_load_n`, with a scope.";
    }
    ALWAYS, [(CELL, T, ORDER, SCOPE) -> VOID, for WHOLE;] {
        "__scoped_atomic_store_n" => GnuAtomic(Store, Usual), "`__atomic_store_n`, with a scope.";
    }
    ALWAYS, [(CELL, T, ORDER, SCOPE) -> T, for STORED;] {
        "__scoped_atomic_fetch_add" => GnuAtomic(Add, Usual), "`__atomic_fetch_add`, with a scope.";
        "__scoped_atomic_fetch_sub" => GnuAtomic(Subtract, Usual), "`__atomic_fetch_sub`, with a scope.";
        "__scoped_atomic_fetch_min" => GnuAtomic(Min, Usual), "`__atomic_fetch_min`, with a scope.";
        "__scoped_atomic_fetch_max" => GnuAtomic(Max, Usual), "`__atomic_fetch_max`, with a scope.";
    }
    ALWAYS, [(CELL, T, ORDER, SCOPE) -> T, for WHOLE;] {
        "__scoped_atomic_exchange_n" => GnuAtomic(Exchange, Usual), "`__atomic_exchange_n`, with a scope.";
        "__scoped_atomic_fetch_and" => GnuAtomic(And, Usual), "`__atomic_fetch_and`, with a scope.";
        "__scoped_atomic_fetch_or" => GnuAtomic(Or, Usual), "`__atomic_fetch_or`, with a scope.";
        "__scoped_atomic_fetch_xor" => GnuAtomic(Xor, Usual), "`__atomic_fetch_xor`, with a scope.";
        "__scoped_atomic_fetch_nand" => GnuAtomic(Nand, Usual), "`__atomic_fetch_nand`, with a scope.";
        "__scoped_atomic_add_fetch" => GnuAtomic(Add, NewValue), "`__atomic_add_fetch`, with a scope.";
        "__scoped_atomic_sub_fetch" => GnuAtomic(Subtract, NewValue), "`__atomic_sub_fetch`, with a scope.";
        "__scoped_atomic_and_fetch" => GnuAtomic(And, NewValue), "`__atomic_and_fetch`, with a scope.";
        "__scoped_atomic_or_fetch" => GnuAtomic(Or, NewValue), "`__atomic_or_fetch`, with a scope.";
        "__scoped_atomic_xor_fetch" => GnuAtomic(Xor, NewValue), "`__atomic_xor_fetch`, with a scope.";
        "__scoped_atomic_nand_fetch" => GnuAtomic(Nand, NewValue), "`__atomic_nand_fetch`, with a scope.";
        "__scoped_atomic_min_fetch" => GnuAtomic(Min, NewValue), "`__atomic_min_fetch`, with a scope.";
        "__scoped_atomic_max_fetch" => GnuAtomic(Max, NewValue), "`__atomic_max_fetch`, with a scope.";
    }
    ALWAYS, [(CELL, EXPECTED, T, BOOL, ORDER, ORDER, SCOPE) -> BOOL, for WHOLE;] {
        "__scoped_atomic_compare_exchange_n" => GnuAtomic(CompareExchange, Usual),
            "`__atomic_compare_exchange_n`, with a scope.";
    }
    ALWAYS, [(READ_CELL, DESTINATION, ORDER, SCOPE) -> VOID, for STORED;] {
        "__scoped_atomic_load" => GnuAtomic(Load, InMemory), "`__atomic_load`, with a scope.";
    }
    ALWAYS, [(CELL, SOURCE, ORDER, SCOPE) -> VOID, for STORED;] {
        "__scoped_atomic_store" => GnuAtomic(Store, InMemory), "`__atomic_store`, with a scope.";
    }
    ALWAYS, [(CELL, SOURCE, DESTINATION, ORDER, SCOPE) -> VOID, for STORED;] {
        "__scoped_atomic_exchange" => GnuAtomic(Exchange, InMemory), "`__atomic_exchange`, with a scope.";
    }
    ALWAYS, [(CELL, EXPECTED, SOURCE, BOOL, ORDER, ORDER, SCOPE) -> BOOL, for STORED;] {
        "__scoped_atomic_compare_exchange" => GnuAtomic(CompareExchange, InMemory), "`__atomic_compare_exchange`, with a scope.";
    }
    ALWAYS, [(ORDER, SCOPE) -> VOID;] {
        "__scoped_atomic_thread_fence" => ThreadFence, "`__atomic_thread_fence`, with a scope.";
    }
    ALWAYS, [(ORDER) -> VOID;] {
        "__atomic_thread_fence" | "__c11_atomic_thread_fence" => ThreadFence, "A fence with an order.";
        "__atomic_signal_fence" | "__c11_atomic_signal_fence" => CompilerFence,
            "Keeps the compiler from moving accesses across it.";
    }

    CL_2_0, [(OBJECT, T) -> VOID, for WITH_HALF;] {
        "__opencl_atomic_init" | "__c11_atomic_init" => Atomic(Initialize), "`atomic_init`.";
    }
    CL_2_0, [(READ_OBJECT, ORDER, SCOPE) -> T, for WITH_HALF;] {
        "__opencl_atomic_load" => Atomic(Load), "`atomic_load_explicit`.";
    }
    CL_2_0, [(OBJECT, T, ORDER, SCOPE) -> VOID, for WITH_HALF;] {
        "__opencl_atomic_store" => Atomic(Store), "`atomic_store_explicit`.";
    }
    CL_2_0, [(OBJECT, T, ORDER, SCOPE) -> T, for WITH_HALF;] {
        "__opencl_atomic_exchange" => Atomic(Exchange), "`atomic_exchange_explicit`.";
        "__opencl_atomic_fetch_add" => Atomic(Add), "`atomic_fetch_add_explicit`.";
        "__opencl_atomic_fetch_sub" => Atomic(Subtract), "`atomic_fetch_sub_explicit`.";
        "__opencl_atomic_fetch_min" => Atomic(Min), "`atomic_fetch_min_explicit`.";
        "__opencl_atomic_fetch_max" => Atomic(Max), "`atomic_fetch_max_explicit`.";
    }
    CL_2_0, [(OBJECT, T, ORDER, SCOPE) -> T, for WHOLE;] {
        "__opencl_atomic_fetch_and" => Atomic(And), "`atomic_fetch_and_explicit`.";
        "__opencl_atomic_fetch_or" => Atomic(Or), "`atomic_fetch_or_explicit`.";
        "__opencl_atomic_fetch_xor" => Atomic(Xor), "`atomic_fetch_xor_explicit`.";
    }
    CL_2_0, [(OBJECT, EXPECTED, T, ORDER, ORDER, SCOPE) -> BOOL, for STORED;] {
        "__opencl_atomic_compare_exchange_strong" | "__opencl_atomic_compare_exchange_weak" => Atomic(CompareExchange),
            "`atomic_compare_exchange_strong_explicit`.";
    }
    CL_2_0, [(READ_OBJECT, ORDER) -> T, for WITH_HALF;] {
        "__c11_atomic_load" => Atomic(Load), "`atomic_load_explicit`.";
    }
    CL_2_0, [(OBJECT, T, ORDER) -> VOID, for WITH_HALF;] {
        "__c11_atomic_store" => Atomic(Store), "`atomic_store_explicit`.";
    }
    CL_2_0, [(OBJECT, T, ORDER) -> T, for WITH_HALF;] {
        "__c11_atomic_exchange" => Atomic(Exchange), "`atomic_exchange_explicit`.";
        "__c11_atomic_fetch_add" => Atomic(Add), "`atomic_fetch_add_explicit`.";
        "__c11_atomic_fetch_sub" => Atomic(Subtract), "`atomic_fetch_sub_explicit`.";
        "__c11_atomic_fetch_min" => Atomic(Min), "`atomic_fetch_min_explicit`.";
        "__c11_atomic_fetch_max" => Atomic(Max), "`atomic_fetch_max_explicit`.";
    }
    CL_2_0, [(OBJECT, T, ORDER) -> T, for WHOLE;] {
        "__c11_atomic_fetch_and" => Atomic(And), "`atomic_fetch_and_explicit`.";
        "__c11_atomic_fetch_or" => Atomic(Or), "`atomic_fetch_or_explicit`.";
        "__c11_atomic_fetch_xor" => Atomic(Xor), "`atomic_fetch_xor_explicit`.";
    }
    CL_2_0, [(OBJECT, EXPECTED, T, ORDER, ORDER) -> BOOL, for STORED;] {
        "__c11_atomic_compare_exchange_strong" | "__c11_atomic_compare_exchange_weak" => Atomic(CompareExchange),
            "`atomic_compare_exchange_strong_explicit`.";
    }
}
