//! Judges an argument while the driver has no kernel to ask. One that is plainly right waits for the launch. Anything else
//! has the kernel built, so that the application gets the driver's own verdict, however strict or lenient that is.

use opencl_sys::*;
use spvc_db::Argument;

use super::MEMORY;
use crate::driver::{Context, Memory, Setting};

const IMAGE_TYPES: [(&str, cl_mem_object_type); 6] = [
    ("image1d_t", CL_MEM_OBJECT_IMAGE1D),
    ("image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY),
    ("image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER),
    ("image2d_t", CL_MEM_OBJECT_IMAGE2D),
    ("image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY),
    ("image3d_t", CL_MEM_OBJECT_IMAGE3D),
];

/// The flags that say no more than who may read and write a memory object, and where it is.
const PLAIN_FLAGS: cl_mem_flags = CL_MEM_READ_WRITE
    | CL_MEM_READ_ONLY
    | CL_MEM_WRITE_ONLY
    | CL_MEM_USE_HOST_PTR
    | CL_MEM_ALLOC_HOST_PTR
    | CL_MEM_COPY_HOST_PTR
    | CL_MEM_HOST_READ_ONLY
    | CL_MEM_HOST_WRITE_ONLY
    | CL_MEM_HOST_NO_ACCESS;

/// What a parameter takes.
enum Takes {
    Value,
    LocalMemory,
    Buffer,
    /// With the flag that forbids the kernel's access.
    Image(cl_mem_object_type, cl_mem_flags),
    /// A pipe, a queue, a rarer image, or a sampler, whose value a driver may take at once.
    Other,
}

impl Takes {
    fn of(parameter: &Argument) -> Self {
        if let Some(access) = &parameter.access {
            let forbidding = match access.as_str() {
                "read_only" => CL_MEM_WRITE_ONLY,
                "write_only" => CL_MEM_READ_ONLY,
                _ => CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
            };
            let image = IMAGE_TYPES.iter().find(|(name, _)| *name == parameter.r#type);
            return image.map_or(Self::Other, |&(_, kind)| Self::Image(kind, forbidding));
        }
        match (parameter.address_space.as_str(), parameter.r#type.as_str()) {
            ("local", _) => Self::LocalMemory,
            ("global" | "constant", _) => Self::Buffer,
            (_, "sampler_t" | "queue_t") => Self::Other,
            _ => Self::Value,
        }
    }
}

pub fn is_plainly_right(parameter: &Argument, setting: &Setting, context: Context) -> bool {
    let is_memory = |bytes: &[u8], kind: cl_mem_object_type, allowed: cl_mem_flags| {
        Memory::in_argument(bytes).is_some_and(|memory| {
            MEMORY.get(memory.raw()).is_some()
                && memory.value(CL_MEM_TYPE) == Ok(kind)
                && memory.context() == Ok(context)
                && memory.value::<cl_mem_flags>(CL_MEM_FLAGS).is_ok_and(|flags| flags & !allowed == 0)
        })
    };
    match (Takes::of(parameter), setting) {
        (Takes::Value, Setting::Value { bytes, .. }) => bytes.len() as u64 == parameter.size,
        (Takes::LocalMemory, &Setting::Size { size, .. }) => size > 0,
        (Takes::Buffer, &Setting::Size { size, .. }) => size == size_of::<cl_mem>(),
        (Takes::Buffer, Setting::Pointer { .. }) => true,
        (Takes::Buffer, Setting::Value { bytes, .. }) => {
            bytes[..] == [0; size_of::<cl_mem>()] || is_memory(bytes, CL_MEM_OBJECT_BUFFER, PLAIN_FLAGS)
        }
        (Takes::Image(kind, forbidding), Setting::Value { bytes, .. }) => {
            is_memory(bytes, kind, PLAIN_FLAGS & !forbidding)
        }
        _ => false,
    }
}
