//! Safe calls to whatever lies below this layer: another layer, or the loader and then the driver.
//!
//! A handle is made only from a pointer that the application or the driver gave for an object of its kind. The driver
//! checks it as it would without the layer, so the calls on it are as safe as the application's own.

#![expect(unsafe_code, reason = "OpenCL is a C interface")]

mod handles;
mod kernel;
mod program;

use std::ffi::c_void;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering};

use bytemuck::Pod;
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{CL_INVALID_OPERATION, CL_SUCCESS, cl_int};

pub use handles::{Context, ContextReference, DeviceId, Memory, Platform, Queue, QueueReference};
pub use kernel::{Buffer, Bytes, Kernel, Setter, Setting};
pub use program::Program;

use crate::Result;

static NEXT: AtomicPtr<cl_icd_dispatch> = AtomicPtr::new(null_mut());

/// A process may load a loader again, or hold two. The latest is sure to be there, and any serves all objects.
pub fn set_next(table: cl_icd_dispatch) {
    NEXT.store(Box::leak(Box::new(table)), Ordering::Release);
}

pub fn next() -> &'static cl_icd_dispatch {
    // SAFETY: it is null, or points to a table that is never freed or changed.
    unsafe { NEXT.load(Ordering::Acquire).as_ref() }
        .expect("the loader initialises a layer before it calls it")
}

/// Calls a function of the next layer. It must stand in an `unsafe` block.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::next().$function.expect(concat!("the loader has ", stringify!($function)))($($argument),*)
    };
}
pub(crate) use call;

pub fn check(status: cl_int) -> Result<()> {
    if status == CL_SUCCESS { Ok(()) } else { Err(status) }
}

/// Runs a `clCreate…` function, which is given where to put its status.
fn create(function: impl FnOnce(*mut cl_int) -> *mut c_void) -> Result<*mut c_void> {
    let mut status = CL_INVALID_OPERATION;
    let object = function(&mut status);
    check(status).map(|()| object)
}

/// A `clGet…Info` function, less the arguments that say what is asked.
trait Query: Fn(usize, *mut c_void, *mut usize) -> cl_int + Sized {
    fn value<T: Pod>(self) -> Result<T> {
        let mut value = T::zeroed();
        check(self(size_of::<T>(), ptr::from_mut(&mut value).cast(), null_mut())).map(|()| value)
    }

    fn list<T: Pod>(self) -> Result<Vec<T>> {
        let mut size = 0;
        check(self(0, null_mut(), &mut size))?;
        let mut list = vec![T::zeroed(); size.div_ceil(size_of::<T>())];
        if size > 0 {
            check(self(size, list.as_mut_ptr().cast(), null_mut()))?;
        }
        Ok(list)
    }

    /// A source may have NULs within it, where the application counted one in the length of a string.
    fn bytes(self) -> Result<Vec<u8>> {
        let mut bytes = self.list()?;
        bytes.retain(|&byte| byte != 0);
        Ok(bytes)
    }

    fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }
}

impl<F: Fn(usize, *mut c_void, *mut usize) -> cl_int> Query for F {}
