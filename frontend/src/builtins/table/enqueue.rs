//! Enqueuing kernels from the device, and the events that order them.

use super::prelude::*;
use crate::builtins::gate::Gate;

const ENQUEUE: Gate = With(Feature::DeviceEnqueue);
const WAIT_LIST: Pattern = const_pointer(GENERIC, DEVICE_EVENT);
const NEW_EVENT: Pattern = pointer(GENERIC, DEVICE_EVENT);
/// A size for each dimension.
const EXTENTS: Pattern = const_pointer(READABLE, SIZE);

chapter! {
    ENQUEUE, [
        (QUEUE, INT, NDRANGE, BLOCK, SIZES) -> INT;
        (QUEUE, INT, NDRANGE, UINT, WAIT_LIST, NEW_EVENT, BLOCK, SIZES) -> INT;
    ] {
        "enqueue_kernel" => Launch(Op::EnqueueKernel), "Enqueues a block, with a size for each of its pointers to local memory.";
    }
    ENQUEUE, [(BLOCK) -> UINT;] {
        "get_kernel_work_group_size" => Launch(Op::GetKernelWorkGroupSize), "The largest work-group that can run a block.";
        "get_kernel_preferred_work_group_size_multiple" => Launch(Op::GetKernelPreferredWorkGroupSizeMultiple),
            "What the size of a block's work-groups is best a multiple of.";
    }
    SUB_GROUPS_2_0, [(NDRANGE, BLOCK) -> UINT;] {
        "get_kernel_sub_group_count_for_ndrange" => Launch(Op::GetKernelNDrangeSubGroupCount),
            "How many sub-groups each work-group of a block would have.";
        "get_kernel_max_sub_group_size_for_ndrange" => Launch(Op::GetKernelNDrangeMaxSubGroupSize),
            "The size that the largest sub-group of a block would have.";
    }
    ENQUEUE, [(QUEUE, UINT, WAIT_LIST, NEW_EVENT) -> INT;] {
        "enqueue_marker" => Core(Op::EnqueueMarker), "Enqueues a command that completes when some events have.";
    }
    ENQUEUE, [() -> QUEUE;] {
        "get_default_queue" => Core(Op::GetDefaultQueue), "The default device queue, or `CLK_NULL_QUEUE`.";
    }

    ENQUEUE, [(SIZE) -> NDRANGE; (SIZE, SIZE) -> NDRANGE; (SIZE, SIZE, SIZE) -> NDRANGE;] {
        "ndrange_1D" => NdRange(1), "An ND-range from (global), (global, local) or (offset, global, local).";
    }
    ENQUEUE, [(EXTENTS) -> NDRANGE; (EXTENTS, EXTENTS) -> NDRANGE; (EXTENTS, EXTENTS, EXTENTS) -> NDRANGE;] {
        "ndrange_2D" => NdRange(2), "`ndrange_1D` from arrays of two.";
        "ndrange_3D" => NdRange(3), "`ndrange_1D` from arrays of three.";
    }

    ENQUEUE, [() -> DEVICE_EVENT;] {
        "create_user_event" => Core(Op::CreateUserEvent), "A new event, which `set_user_event_status` completes.";
    }
    ENQUEUE, [(DEVICE_EVENT) -> VOID;] {
        "retain_event" => Core(Op::RetainEvent), "Adds a reference to an event.";
        "release_event" => Core(Op::ReleaseEvent), "Gives up a reference to an event.";
    }
    ENQUEUE, [(DEVICE_EVENT) -> BOOL;] {
        "is_valid_event" => Core(Op::IsValidEvent), "Whether an event exists.";
    }
    ENQUEUE, [(DEVICE_EVENT, INT) -> VOID;] {
        "set_user_event_status" => Core(Op::SetUserEventStatus), "Ends a user event, with `CL_COMPLETE` or a negative error.";
    }
    ENQUEUE, [(DEVICE_EVENT, INT, pointer(GLOBAL, VOID)) -> VOID;] {
        "capture_event_profiling_info" => Core(Op::CaptureEventProfilingInfo),
            "Has two `ulong` times in nanoseconds written once the event's command completes.";
    }
}
