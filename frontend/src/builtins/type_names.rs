//! The names of builtin types and of their enumerators.

use super::gate::{ALWAYS, CL_1_2, CL_2_0, Gate, SUB_GROUPS_2_0};
use super::{Builtin, MemoryOrder, MemoryScope};
use crate::dialect::{Dialect, Feature, Version};
use crate::types::{Access, ImageShape, Opaque, Scalar, Type};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Scalar(Scalar),
    Size,
    Difference,
    Atomic(Scalar),
    AtomicSize,
    AtomicDifference,
    Image(ImageShape),
    Opaque(Opaque),
    Order(MemoryOrder),
    Scope(MemoryScope),
}

const ENQUEUE: Gate = Gate::With(Feature::DeviceEnqueue);
const DEPTH: Gate = Gate::With(Feature::DepthImages);
const MULTISAMPLED: Gate = Gate::With(Feature::MultisampledImages);

pub(super) static NAMES: phf::Map<&str, (Gate, Meaning)> = phf::phf_map! {
    "size_t" | "uintptr_t" => (ALWAYS, Meaning::Size),
    "ptrdiff_t" | "intptr_t" => (ALWAYS, Meaning::Difference),
    "sampler_t" => (ALWAYS, Meaning::Opaque(Opaque::Sampler)),
    "event_t" => (ALWAYS, Meaning::Opaque(Opaque::Event)),
    "cl_mem_fence_flags" => (ALWAYS, Meaning::Scalar(Scalar::UInt)),

    "reserve_id_t" => (Gate::With(Feature::Pipes), Meaning::Opaque(Opaque::Reservation)),
    "queue_t" => (ENQUEUE, Meaning::Opaque(Opaque::Queue)),
    "clk_event_t" => (ENQUEUE, Meaning::Opaque(Opaque::DeviceEvent)),
    "ndrange_t" => (ENQUEUE, Meaning::Opaque(Opaque::NdRange)),
    "kernel_enqueue_flags_t" | "clk_profiling_info" => (ENQUEUE, Meaning::Scalar(Scalar::Int)),

    "image1d_t" => (CL_1_2, Meaning::Image(ImageShape::D1)),
    "image1d_array_t" => (CL_1_2, Meaning::Image(ImageShape::D1Array)),
    "image1d_buffer_t" => (CL_1_2, Meaning::Image(ImageShape::D1Buffer)),
    "image2d_t" => (ALWAYS, Meaning::Image(ImageShape::D2)),
    "image2d_array_t" => (CL_1_2, Meaning::Image(ImageShape::D2Array)),
    "image2d_depth_t" => (DEPTH, Meaning::Image(ImageShape::D2Depth)),
    "image2d_array_depth_t" => (DEPTH, Meaning::Image(ImageShape::D2ArrayDepth)),
    "image2d_msaa_t" => (MULTISAMPLED, Meaning::Image(ImageShape::D2Msaa)),
    "image2d_array_msaa_t" => (MULTISAMPLED, Meaning::Image(ImageShape::D2ArrayMsaa)),
    "image2d_msaa_depth_t" => (MULTISAMPLED, Meaning::Image(ImageShape::D2MsaaDepth)),
    "image2d_array_msaa_depth_t" => (MULTISAMPLED, Meaning::Image(ImageShape::D2ArrayMsaaDepth)),
    "image3d_t" => (ALWAYS, Meaning::Image(ImageShape::D3)),

    "atomic_int" | "atomic_flag" => (CL_2_0, Meaning::Atomic(Scalar::Int)),
    "atomic_uint" => (CL_2_0, Meaning::Atomic(Scalar::UInt)),
    "atomic_long" => (CL_2_0, Meaning::Atomic(Scalar::Long)),
    "atomic_ulong" => (CL_2_0, Meaning::Atomic(Scalar::ULong)),
    "atomic_half" => (Gate::SinceWith(Version::Cl20, Feature::FloatAtomics), Meaning::Atomic(Scalar::Half)),
    "atomic_float" => (CL_2_0, Meaning::Atomic(Scalar::Float)),
    "atomic_double" => (CL_2_0, Meaning::Atomic(Scalar::Double)),
    "atomic_size_t" | "atomic_uintptr_t" => (CL_2_0, Meaning::AtomicSize),
    "atomic_ptrdiff_t" | "atomic_intptr_t" => (CL_2_0, Meaning::AtomicDifference),

    "memory_order" | "memory_scope" => (CL_2_0, Meaning::Scalar(Scalar::UInt)),
    "memory_order_relaxed" => (CL_2_0, Meaning::Order(MemoryOrder::Relaxed)),
    "memory_order_acquire" => (CL_2_0, Meaning::Order(MemoryOrder::Acquire)),
    "memory_order_release" => (CL_2_0, Meaning::Order(MemoryOrder::Release)),
    "memory_order_acq_rel" => (CL_2_0, Meaning::Order(MemoryOrder::AcquireRelease)),
    "memory_order_seq_cst" => (Gate::With(Feature::SequentialOrder), Meaning::Order(MemoryOrder::Sequential)),
    "memory_scope_work_item" => (CL_2_0, Meaning::Scope(MemoryScope::WorkItem)),
    "memory_scope_sub_group" => (SUB_GROUPS_2_0, Meaning::Scope(MemoryScope::SubGroup)),
    "memory_scope_work_group" => (CL_2_0, Meaning::Scope(MemoryScope::WorkGroup)),
    "memory_scope_device" => (Gate::With(Feature::DeviceScope), Meaning::Scope(MemoryScope::Device)),
    "memory_scope_all_svm_devices" | "memory_scope_all_devices" =>
        (Gate::With(Feature::AllDevicesScope), Meaning::Scope(MemoryScope::AllDevices)),
};

pub(super) fn lookup(name: &str, dialect: &Dialect) -> Option<Builtin> {
    if let Some(ty) = arithmetic_type(name) {
        return Some(Builtin::Type(ty));
    }
    let Some(&(gate, meaning)) = NAMES.get(name) else {
        return is_reserved(name)
            .then(|| Builtin::Unavailable(format!("`{name}` is reserved for a future type of OpenCL C")));
    };
    if !gate.admits(dialect) {
        return Some(Builtin::needs(name, gate, dialect));
    }
    let atomic = |ty: Type| Type::atomic(ty.as_scalar().expect("sizes are scalars")).marked_pointer_sized();
    Some(Builtin::Type(match meaning {
        Meaning::Scalar(scalar) => Type::scalar(scalar),
        Meaning::Size => dialect.size_type().marked_pointer_sized(),
        Meaning::Difference => dialect.difference_type().marked_pointer_sized(),
        Meaning::Atomic(value) => Type::atomic(value),
        Meaning::AtomicSize => atomic(dialect.size_type()),
        Meaning::AtomicDifference => atomic(dialect.difference_type()),
        Meaning::Image(shape) => Type::opaque(Opaque::Image(shape, Access::ReadOnly)),
        Meaning::Opaque(opaque) => Type::opaque(opaque),
        Meaning::Order(order) => return Some(Builtin::Constant(Type::INT, order as u64)),
        Meaning::Scope(scope) => return Some(Builtin::Constant(Type::INT, scope as u64)),
    }))
}

/// `uint`, `float4` and the like, but not `bool`.
pub(super) fn arithmetic_type(name: &str) -> Option<Type> {
    let (stem, lanes) = split_lanes(name)?;
    let element = Scalar::ALL
        .into_iter()
        .find(|&scalar| !matches!(scalar, Scalar::Bool | Scalar::BFloat) && scalar.name() == stem)?;
    Some(Type::vector(element, lanes))
}

/// Takes a vector length off the end of a name. It is 1 where the name ends in no digit.
pub(super) fn split_lanes(name: &str) -> Option<(&str, u8)> {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let lanes = match &name[stem.len()..] {
        "" => 1,
        "2" => 2,
        "3" => 3,
        "4" => 4,
        "8" => 8,
        "16" => 16,
        _ => return None,
    };
    Some((stem, lanes))
}

/// The specification's "Reserved Data Types".
fn is_reserved(name: &str) -> bool {
    match split_lanes(name) {
        Some(("bool" | "quad" | "ulonglong", _) | ("complex" | "imaginary", 1)) => true,
        // A matrix, such as `float4x4`.
        Some((rows, 2..)) => {
            matches!(rows.strip_suffix('x').and_then(split_lanes), Some(("float" | "double", 2..)))
        }
        _ => false,
    }
}
