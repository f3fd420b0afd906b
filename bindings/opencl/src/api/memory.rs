//! Notes which memory objects the application holds. The loader follows any handle that it is asked about, so the layer
//! may ask only about these. One that is made in a rarer way is only judged sooner: see `objects/arguments.rs`.

use std::ffi::c_void;
use std::sync::Arc;

use opencl_sys::*;

use super::{object, status};
use crate::driver::{call, check};
use crate::objects::MEMORY;

macro_rules! creators {
    ($($name:ident = $function:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        pub unsafe extern "C" fn $name($($parameter: $ty,)* status: *mut cl_int) -> cl_mem {
            unsafe {
                object(status, |status| {
                    let handle = call!($function($($parameter,)* status));
                    if !handle.is_null() {
                        MEMORY.add(handle, Arc::new(()));
                    }
                    Ok(handle)
                })
            }
        }
    )*};
}

creators! {
    create_buffer = clCreateBuffer(context: cl_context, flags: cl_mem_flags, size: usize, host: *mut c_void);
    create_sub_buffer = clCreateSubBuffer(
        buffer: cl_mem, flags: cl_mem_flags, kind: cl_buffer_create_type, region: *const c_void
    );
    create_image = clCreateImage(
        context: cl_context, flags: cl_mem_flags, format: *const cl_image_format, shape: *const cl_image_desc,
        host: *mut c_void
    );
    create_image_2d = clCreateImage2D(
        context: cl_context, flags: cl_mem_flags, format: *const cl_image_format, width: usize, height: usize,
        pitch: usize, host: *mut c_void
    );
}

pub unsafe extern "C" fn retain(handle: cl_mem) -> cl_int {
    status(|| {
        MEMORY.retain(handle);
        check(unsafe { call!(clRetainMemObject(handle)) })
    })
}

pub unsafe extern "C" fn release(handle: cl_mem) -> cl_int {
    status(|| {
        MEMORY.release(handle);
        check(unsafe { call!(clReleaseMemObject(handle)) })
    })
}
