//! One reference to a program of the driver's.

use std::ffi::{CString, c_char, c_void};
use std::mem;
use std::ptr::{self, null, null_mut};

use bstr::BString;
use opencl_sys::cl_function_types::clCreateProgramWithIL_t;
use opencl_sys::*;

use super::{Context, DeviceId, Platform, Query, call, check, create};
use crate::Result;

#[derive(Debug)]
#[repr(transparent)]
pub struct Program(usize);

impl Program {
    /// Takes a reference of its own.
    ///
    /// # Safety
    /// The application or the driver has given the handle as a program.
    pub unsafe fn retain(handle: cl_program) -> Result<Self> {
        // SAFETY: the caller's promise.
        check(unsafe { call!(clRetainProgram(handle)) }).map(|()| Self::own(handle))
    }

    fn own(handle: cl_program) -> Self {
        Self(handle.expose_provenance())
    }

    pub fn raw(&self) -> cl_program {
        ptr::with_exposed_provenance_mut(self.0)
    }

    /// Hands the reference to the application.
    pub fn into_raw(self) -> cl_program {
        mem::ManuallyDrop::new(self).raw()
    }

    pub fn try_clone(&self) -> Result<Self> {
        // SAFETY: it is a program for as long as `self` lives.
        unsafe { Self::retain(self.raw()) }
    }

    /// Nothing is compiled yet.
    pub fn with_source(context: Context, source: &[u8]) -> Result<Self> {
        let source = c_string(source)?;
        // SAFETY: there is one string, which ends in a NUL.
        create(|status| unsafe {
            call!(clCreateProgramWithSource(context.raw(), 1, &mut source.as_ptr(), null(), status))
        })
        .map(Self::own)
    }

    /// A platform before OpenCL 2.1 has this function only as an extension.
    pub fn with_il(context: Context, module: &[u8], extension_of: Option<Platform>) -> Result<Self> {
        let function = match extension_of {
            Some(platform) => {
                let address = platform.function(c"clCreateProgramWithILKHR")?.as_ptr();
                // SAFETY: the extension's function has the type of the core one.
                unsafe { mem::transmute::<*mut c_void, clCreateProgramWithIL_t>(address) }
            }
            None => super::next().clCreateProgramWithIL,
        };
        let function = function.ok_or(CL_INVALID_OPERATION)?;
        // SAFETY: the pointer and the length are those of one slice.
        create(|status| unsafe { function(context.raw(), module.as_ptr().cast(), module.len(), status) })
            .map(Self::own)
    }

    pub fn with_binary(context: Context, device: DeviceId, binary: &[u8]) -> Result<Self> {
        let (device, length, mut bytes) = (device.raw(), binary.len(), binary.as_ptr());
        // SAFETY: each list has one member.
        create(|status| unsafe {
            call!(clCreateProgramWithBinary(
                context.raw(),
                1,
                &device,
                &length,
                &mut bytes,
                null_mut(),
                status
            ))
        })
        .map(Self::own)
    }

    pub fn build(&self, devices: &[DeviceId], options: &str) -> Result<()> {
        let (devices, options) = (raw_list(devices), c_string(options)?);
        let count = devices.len() as cl_uint;
        // SAFETY: the count is that of the list, and with no callback the call ends when the build does.
        check(unsafe {
            call!(clBuildProgram(self.raw(), count, devices.as_ptr(), options.as_ptr(), None, null_mut()))
        })
    }

    pub fn compile(&self, devices: &[DeviceId], options: &str, headers: &[(&str, Self)]) -> Result<()> {
        let (devices, options) = (raw_list(devices), c_string(options)?);
        let programs: Vec<cl_program> = headers.iter().map(|(_, program)| program.raw()).collect();
        let names: Vec<CString> = headers.iter().map(|(name, _)| c_string(name)).collect::<Result<_>>()?;
        let names: Vec<*const c_char> = names.iter().map(|name| name.as_ptr()).collect();
        let (programs, names) =
            if headers.is_empty() { (null(), null()) } else { (programs.as_ptr(), names.as_ptr()) };
        // SAFETY: as for `build`.
        check(unsafe {
            call!(clCompileProgram(
                self.raw(),
                devices.len() as cl_uint,
                devices.as_ptr(),
                options.as_ptr(),
                headers.len() as cl_uint,
                programs,
                names.cast_mut(),
                None,
                null_mut(),
            ))
        })
    }

    /// A link that fails may give a program too, which has the log.
    pub fn link(
        context: Context,
        devices: &[DeviceId],
        options: &str,
        inputs: &[Self],
    ) -> (Option<Self>, Result<()>) {
        let Ok(options) = c_string(options) else { return (None, Err(CL_INVALID_LINKER_OPTIONS)) };
        let devices = raw_list(devices);
        let inputs: Vec<cl_program> = inputs.iter().map(Self::raw).collect();
        let mut status = CL_INVALID_OPERATION;
        // SAFETY: as for `build`.
        let handle = unsafe {
            call!(clLinkProgram(
                context.raw(),
                devices.len() as cl_uint,
                devices.as_ptr(),
                options.as_ptr(),
                inputs.len() as cl_uint,
                inputs.as_ptr(),
                None,
                null_mut(),
                &mut status,
            ))
        };
        ((!handle.is_null()).then(|| Self::own(handle)), check(status))
    }

    fn query(&self, name: cl_program_info) -> impl Query {
        // SAFETY: `Query` passes room of the size that it names.
        move |room, value, size| unsafe { call!(clGetProgramInfo(self.raw(), name, room, value, size)) }
    }

    fn build_query(&self, device: DeviceId, name: cl_program_build_info) -> impl Query {
        // SAFETY: as for `query`.
        move |room, value, size| unsafe {
            call!(clGetProgramBuildInfo(self.raw(), device.raw(), name, room, value, size))
        }
    }

    pub fn context(&self) -> Result<Context> {
        Context::of(self.query(CL_PROGRAM_CONTEXT))
    }

    pub fn devices(&self) -> Result<Vec<DeviceId>> {
        DeviceId::all(self.query(CL_PROGRAM_DEVICES))
    }

    pub fn source(&self) -> Result<BString> {
        self.query(CL_PROGRAM_SOURCE).bytes().map(BString::new)
    }

    pub fn log(&self, device: DeviceId) -> String {
        self.build_query(device, CL_PROGRAM_BUILD_LOG).text().unwrap_or_default()
    }

    pub fn size_of_variables(&self, device: DeviceId) -> Result<usize> {
        self.build_query(device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE).value()
    }

    /// Empty if the driver keeps none.
    pub fn binary(&self, device: DeviceId) -> Result<Vec<u8>> {
        let index = self.devices()?.iter().position(|&other| other == device).ok_or(CL_INVALID_DEVICE)?;
        let sizes: Vec<usize> = self.query(CL_PROGRAM_BINARY_SIZES).list()?;
        // Not every driver passes over a null pointer, so each device gets room.
        let mut binaries: Vec<Vec<u8>> = sizes.into_iter().map(|size| vec![0; size]).collect();
        let mut pointers: Vec<*mut u8> = binaries.iter_mut().map(Vec::as_mut_ptr).collect();
        check(self.query(CL_PROGRAM_BINARIES)(
            size_of_val(&*pointers),
            pointers.as_mut_ptr().cast(),
            null_mut(),
        ))?;
        binaries.into_iter().nth(index).ok_or(CL_INVALID_DEVICE)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: this is the reference that it holds.
        unsafe { call!(clReleaseProgram(self.raw())) };
    }
}

fn raw_list(devices: &[DeviceId]) -> Vec<cl_device_id> {
    devices.iter().map(|device| device.raw()).collect()
}

pub(super) fn c_string(text: impl AsRef<[u8]>) -> Result<CString> {
    CString::new(text.as_ref()).map_err(|_| CL_INVALID_VALUE)
}
