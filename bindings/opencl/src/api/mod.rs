//! The C entry points. Each turns its pointers into values, leaves the decisions to `objects`, and passes on a call about an
//! object that is not the layer's.
//!
//! Every `unsafe` block here rests on one promise: that the application keeps the API's rules for its pointers, as it must
//! without the layer. Where those rules allow a null pointer or make one an error, it is checked.

#![expect(unsafe_code, reason = "OpenCL is a C interface")]

mod extensions;
mod kernels;
mod loader;
mod memory;
mod programs;

use std::ffi::{CStr, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::ptr::{self, null_mut};
use std::slice;

use opencl_sys::*;

use crate::Result;
use crate::objects::Answer;
use crate::report::{self, Event};

/// No panic may unwind into C. The specification has this status for whatever fails within an implementation.
fn guard<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        report::record(Event::Failed("a fault in spvc's layer"));
        Err(CL_OUT_OF_HOST_MEMORY)
    })
}

/// The body of a function that returns a status.
fn status(work: impl FnOnce() -> Result<()>) -> cl_int {
    guard(work).err().unwrap_or(CL_SUCCESS)
}

/// The body of a function that returns an object. `work` is given where the driver may put a status, if it is called.
unsafe fn object(status: *mut cl_int, work: impl FnOnce(&mut cl_int) -> Result<*mut c_void>) -> *mut c_void {
    let mut code = CL_SUCCESS;
    let outcome = guard(|| work(&mut code));
    unsafe { put(status, outcome.err().unwrap_or(code)) };
    outcome.unwrap_or(null_mut())
}

/// Writes to a place that may be null.
unsafe fn put<T>(place: *mut T, value: T) {
    if !place.is_null() {
        unsafe { place.write(value) };
    }
}

/// A count and a pointer, which must be zero and null together.
unsafe fn list<'a, T>(count: cl_uint, first: *const T) -> Result<&'a [T]> {
    match (count, first.is_null()) {
        (0, true) => Ok(&[]),
        (1.., false) => Ok(unsafe { slice::from_raw_parts(first, count as usize) }),
        _ => Err(CL_INVALID_VALUE),
    }
}

/// `None` for a null pointer.
unsafe fn bytes<'a>(size: usize, first: *const c_void) -> Option<&'a [u8]> {
    (!first.is_null()).then(|| unsafe { slice::from_raw_parts(first.cast(), size) })
}

/// `None` for a null pointer.
unsafe fn text(string: *const c_char) -> Option<String> {
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned())
}

/// The last three parameters of every `clGet…Info` function.
unsafe fn answer(Answer(bytes): Answer, room: usize, value: *mut c_void, size: *mut usize) -> Result<()> {
    if !value.is_null() {
        if room < bytes.len() {
            return Err(CL_INVALID_VALUE);
        }
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), value.cast(), bytes.len()) };
    }
    unsafe { put(size, bytes.len()) };
    Ok(())
}
