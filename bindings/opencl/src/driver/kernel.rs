//! One reference to a kernel of the driver's, and the calls that set its arguments, as values that can wait for it.

use std::ffi::{CStr, c_void};
use std::mem::transmute;
use std::ptr::{self, null, null_mut};

use opencl_sys::cl_function_types::{clSetKernelArgSVMPointer_t, clSetKernelExecInfo_t};
use opencl_sys::*;
use smallvec::SmallVec;

use super::program::c_string;
use super::{Context, Platform, Program, Queue, call, check, create, next};
use crate::Result;

/// Most arguments are a handle or a number, and setting one then allocates nothing.
pub type Bytes = SmallVec<[u8; 16]>;

/// One call that changes a kernel.
#[derive(Clone)]
pub enum Setting {
    /// `clSetKernelArg`.
    Value { index: cl_uint, bytes: Bytes },
    /// The same with a null value, as for local memory.
    Size { index: cl_uint, size: usize },
    /// `clSetKernelArgSVMPointer`, or its kin.
    Pointer { index: cl_uint, address: usize, setter: Setter },
    /// `clSetKernelExecInfo`, or its kin. `None` is a null value.
    Execution { name: cl_kernel_exec_info, bytes: Option<Bytes>, setter: Setter },
}

/// Extensions have functions with the parameters of the core ones.
#[derive(Clone, Copy)]
pub enum Setter {
    Core,
    Extension(Platform, &'static CStr),
}

pub struct Kernel(usize);

impl Kernel {
    pub fn new(program: &Program, name: &str) -> Result<Self> {
        let name = c_string(name)?;
        // SAFETY: the name ends in a NUL.
        let handle = create(|status| unsafe { call!(clCreateKernel(program.raw(), name.as_ptr(), status)) })?;
        Ok(Self(handle.expose_provenance()))
    }

    pub fn raw(&self) -> cl_kernel {
        ptr::with_exposed_provenance_mut(self.0)
    }

    /// # Safety
    /// The application or the driver has given the handle as a kernel.
    pub unsafe fn platform_of(handle: cl_kernel) -> Result<Platform> {
        // SAFETY: the caller's promise, and `Query` passes room of the size that it names.
        Context::of(|room, value, size| unsafe {
            call!(clGetKernelInfo(handle, CL_KERNEL_CONTEXT, room, value, size))
        })?
        .platform()
    }

    pub fn set(&self, setting: &Setting) -> Result<()> {
        // SAFETY: it is a kernel for as long as `self` lives.
        unsafe { setting.apply_to(self.raw()) }
    }

    /// Enqueues one work-item of a kernel whose one argument is a buffer.
    pub fn run_on(&self, buffer: &Buffer, queue: Queue) -> Result<()> {
        self.set(&Setting::Value { index: 0, bytes: Bytes::from_slice(&buffer.0.to_ne_bytes()) })?;
        // SAFETY: there is one dimension, and no event.
        check(unsafe {
            call!(clEnqueueNDRangeKernel(queue.raw(), self.raw(), 1, null(), &1, &1, 0, null(), null_mut()))
        })
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: this is the reference that it holds.
        unsafe { call!(clReleaseKernel(self.raw())) };
    }
}

impl Setting {
    /// # Safety
    /// The application or the driver has given the handle as a kernel.
    pub unsafe fn apply_to(&self, kernel: cl_kernel) -> Result<()> {
        // SAFETY: each size is that of its bytes, and a `Setter` names a function of the core one's type.
        check(unsafe {
            match *self {
                Self::Value { index, ref bytes } => {
                    call!(clSetKernelArg(kernel, index, bytes.len(), bytes.as_ptr().cast()))
                }
                Self::Size { index, size } => call!(clSetKernelArg(kernel, index, size, null())),
                Self::Pointer { index, address, setter } => {
                    let function = match setter.extension()? {
                        Some(function) => transmute::<*mut c_void, clSetKernelArgSVMPointer_t>(function),
                        None => next().clSetKernelArgSVMPointer,
                    };
                    function.ok_or(CL_INVALID_OPERATION)?(
                        kernel,
                        index,
                        ptr::with_exposed_provenance(address),
                    )
                }
                Self::Execution { name, ref bytes, setter } => {
                    let function = match setter.extension()? {
                        Some(function) => transmute::<*mut c_void, clSetKernelExecInfo_t>(function),
                        None => next().clSetKernelExecInfo,
                    };
                    let (size, value) =
                        bytes.as_ref().map_or((0, null()), |bytes| (bytes.len(), bytes.as_ptr()));
                    function.ok_or(CL_INVALID_OPERATION)?(kernel, name, size, value.cast())
                }
            }
        })
    }
}

impl Setter {
    fn extension(self) -> Result<Option<*mut c_void>> {
        match self {
            Self::Core => Ok(None),
            Self::Extension(platform, name) => Ok(Some(platform.function(name)?.as_ptr())),
        }
    }
}

/// One reference to a buffer. The driver keeps it until the commands that use it are done.
pub struct Buffer(usize);

impl Buffer {
    pub fn new(context: Context, size: usize) -> Result<Self> {
        // SAFETY: there is no host pointer.
        create(|status| unsafe {
            call!(clCreateBuffer(context.raw(), CL_MEM_READ_WRITE, size, null_mut(), status))
        })
        .map(|handle| Self(handle.expose_provenance()))
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: this is the reference that it holds.
        unsafe { call!(clReleaseMemObject(ptr::with_exposed_provenance_mut(self.0))) };
    }
}
