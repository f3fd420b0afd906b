//! Vector loads and stores, barriers and fences, asynchronous copies, address spaces and `printf`.

use spirv::{MemorySemantics, Scope};

use super::prelude::*;
use crate::builtins::lowering::HalfLayout::{Aligned, Packed};

const WIDE_FLOATS: Numbers = Numbers::of(&[Scalar::Float, Scalar::Double]).scalars();

chapter! {
    ALWAYS, [(SIZE, const_pointer(READABLE, T)) -> T_N, for NUMBERS.scalars();] {
        "vload<n>" => VectorLoad, "Reads a vector at p + offset * n, which need only be aligned for an element.";
    }
    ALWAYS, [(T_N, SIZE, pointer(WRITABLE, T)) -> VOID, for NUMBERS.scalars();] {
        "vstore<n>" => VectorStore, "Writes a vector at p + offset * n, which need only be aligned for an element.";
    }
    ALWAYS, [(SIZE, const_pointer(READABLE, HALF)) -> NAMED;] {
        "vload_half<n>" => HalfLoad(Packed), "Reads halves at p + offset * n, as floats.";
        "vloada_half<n>" => HalfLoad(Aligned), "Reads an aligned vector of halves, as floats.";
    }
    ALWAYS, [(T_N, SIZE, pointer(WRITABLE, HALF)) -> VOID, for WIDE_FLOATS;] {
        "vstore_half<n>" => HalfStore(Packed), "Rounds to halves, and writes them at p + offset * n.";
        "vstorea_half<n>" => HalfStore(Aligned), "Rounds to halves, and writes them as an aligned vector.";
    }

    ALWAYS, [(FENCE_FLAGS) -> VOID;] {
        "barrier" => Barrier(Scope::Workgroup), "Waits for the whole work-group, and orders the named memory.";
        "mem_fence" => Fence(MemorySemantics::ACQUIRE_RELEASE), "Orders this work-item's loads and stores.";
        "read_mem_fence" => Fence(MemorySemantics::ACQUIRE), "Orders this work-item's loads.";
        "write_mem_fence" => Fence(MemorySemantics::RELEASE), "Orders this work-item's stores.";
    }
    CL_2_0, [(FENCE_FLAGS) -> VOID; (FENCE_FLAGS, SCOPE) -> VOID;] {
        "work_group_barrier" => Barrier(Scope::Workgroup), "`barrier`, with a scope for the memory that it orders.";
    }
    With(Feature::SubGroups), [(FENCE_FLAGS) -> VOID; (FENCE_FLAGS, SCOPE) -> VOID, if CL_2_0;] {
        "sub_group_barrier" => Barrier(Scope::Subgroup), "Waits for the whole sub-group, and orders the named memory.";
    }
    CL_2_0, [(FENCE_FLAGS, ORDER, SCOPE) -> VOID;] {
        "atomic_work_item_fence" => WorkItemFence, "A fence on the named memory, with an order and a scope.";
    }

    ALWAYS, [
        (pointer(LOCAL, T), const_pointer(GLOBAL, T), SIZE, EVENT) -> EVENT, for NUMBERS;
        (pointer(GLOBAL, T), const_pointer(LOCAL, T), SIZE, EVENT) -> EVENT, for NUMBERS;
    ] {
        "async_work_group_copy" => AsyncCopy, "Starts a copy between global and local memory, as a work-group.";
    }
    CL_1_1, [
        (pointer(LOCAL, T), const_pointer(GLOBAL, T), SIZE, SIZE, EVENT) -> EVENT, for NUMBERS;
        (pointer(GLOBAL, T), const_pointer(LOCAL, T), SIZE, SIZE, EVENT) -> EVENT, for NUMBERS;
    ] {
        "async_work_group_strided_copy" => AsyncCopy, "`async_work_group_copy`, with a stride in global memory.";
    }
    With(Feature::ExtendedAsyncCopies), [
        (pointer(LOCAL, VOID), SIZE, const_pointer(GLOBAL, VOID), SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, EVENT) -> EVENT;
        (pointer(GLOBAL, VOID), SIZE, const_pointer(LOCAL, VOID), SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, EVENT) -> EVENT;
    ] {
        "async_work_group_copy_2D2D" => AsyncCopyLines, "Starts a copy of a rectangle, as a work-group.";
    }
    With(Feature::ExtendedAsyncCopies), [
        (pointer(LOCAL, VOID), SIZE, const_pointer(GLOBAL, VOID), SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, EVENT)
            -> EVENT;
        (pointer(GLOBAL, VOID), SIZE, const_pointer(LOCAL, VOID), SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, EVENT)
            -> EVENT;
    ] {
        "async_work_group_copy_3D3D" => AsyncCopyLines, "Starts a copy of a box, as a work-group.";
    }
    ALWAYS, [(INT, pointer(PRIVATE.or(GENERIC), EVENT)) -> VOID;] {
        "wait_group_events" => WaitForCopies, "Waits for asynchronous copies to finish.";
    }
    ALWAYS, [(const_pointer(GLOBAL, T), SIZE) -> VOID, for NUMBERS;] {
        "prefetch" => Std(StdOp::prefetch), "Asks for elements to be brought into the cache.";
    }

    With(Feature::GenericAddressSpace), [(pointer(GENERIC, T)) -> pointer(GLOBAL, T), for Domain::Pointees;] {
        "to_global" => NarrowPointer, "The pointer if it points into global memory, and otherwise null.";
    }
    With(Feature::GenericAddressSpace), [(pointer(GENERIC, T)) -> pointer(LOCAL, T), for Domain::Pointees;] {
        "to_local" => NarrowPointer, "The pointer if it points into local memory, and otherwise null.";
    }
    With(Feature::GenericAddressSpace), [(pointer(GENERIC, T)) -> pointer(PRIVATE, T), for Domain::Pointees;] {
        "to_private" => NarrowPointer, "The pointer if it points into private memory, and otherwise null.";
    }
    With(Feature::GenericAddressSpace), [(pointer(GENERIC, T)) -> FENCE_FLAGS, for Domain::Pointees;] {
        "get_fence" => FenceOfPointer, "The fence flags for the memory that a pointer points into.";
    }

    CL_1_2, [(const_pointer(CONSTANT, scalar(Scalar::Char)), REST) -> INT;] {
        "printf" => Std(StdOp::printf), "Writes to the host's standard output. `%v4f` and its kin print vectors.";
    }
}
