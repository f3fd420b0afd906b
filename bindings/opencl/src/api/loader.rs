//! What the ICD loader calls, by `cl_layer.h`.

use std::ffi::c_void;
use std::sync::{LazyLock, Once};
use std::{mem, ptr};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_layer::{
    CL_LAYER_API_VERSION, CL_LAYER_API_VERSION_100, CL_LAYER_NAME, cl_layer_properties,
};
use opencl_sys::*;

use super::{answer, extensions, kernels, memory, programs, put, status};
use crate::driver::{self, DeviceId, call, check};
use crate::objects::Answer;
use crate::report::{self, Event};
use crate::settings::SETTINGS;
use crate::{compiler, device};

const ENTRIES: usize = size_of::<cl_icd_dispatch>() / size_of::<usize>();

/// The loader fills the entries that are null from the next layer.
static TABLE: LazyLock<Table> = LazyLock::new(|| {
    Table(cl_icd_dispatch {
        clGetDeviceInfo: Some(get_device_info),
        clGetExtensionFunctionAddress: Some(extensions::get_address),
        clGetExtensionFunctionAddressForPlatform: Some(extensions::get_address_for_platform),

        clCreateBuffer: Some(memory::create_buffer),
        clCreateSubBuffer: Some(memory::create_sub_buffer),
        clCreateImage: Some(memory::create_image),
        clCreateImage2D: Some(memory::create_image_2d),
        clRetainMemObject: Some(memory::retain),
        clReleaseMemObject: Some(memory::release),

        clCreateProgramWithSource: Some(programs::create_with_source),
        clCreateProgramWithBinary: Some(programs::create_with_binary),
        clRetainProgram: Some(programs::retain),
        clReleaseProgram: Some(programs::release),
        clBuildProgram: Some(programs::build),
        clCompileProgram: Some(programs::compile),
        clLinkProgram: Some(programs::link),
        clGetProgramInfo: Some(programs::get_info),
        clGetProgramBuildInfo: Some(programs::get_build_info),

        clCreateKernel: Some(kernels::create),
        clCreateKernelsInProgram: Some(kernels::create_all),
        clCloneKernel: Some(kernels::clone),
        clRetainKernel: Some(kernels::retain),
        clReleaseKernel: Some(kernels::release),
        clSetKernelArg: Some(kernels::set_argument),
        clSetKernelArgSVMPointer: Some(kernels::set_svm_pointer),
        clSetKernelExecInfo: Some(kernels::set_execution_info),
        clGetKernelInfo: Some(kernels::get_info),
        clGetKernelArgInfo: Some(kernels::get_argument_info),
        clGetKernelWorkGroupInfo: Some(kernels::get_work_group_info),
        clGetKernelSubGroupInfo: Some(kernels::get_sub_group_info),
        clGetKernelSubGroupInfoKHR: Some(extensions::get_sub_group_info),
        clGetKernelSuggestedLocalWorkSize: Some(kernels::get_suggested_local_size),
        clEnqueueNDRangeKernel: Some(kernels::enqueue),
        clEnqueueTask: Some(kernels::enqueue_task),
        ..empty_table()
    })
});

struct Table(cl_icd_dispatch);

// SAFETY: it holds only the addresses of functions, and is never changed.
unsafe impl Send for Table {}
unsafe impl Sync for Table {}

fn empty_table() -> cl_icd_dispatch {
    // SAFETY: each entry is a pointer that may be null.
    unsafe { mem::zeroed() }
}

#[unsafe(export_name = "clGetLayerInfo")]
unsafe extern "C" fn get_layer_info(
    name: cl_uint,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    status(|| {
        let info = match name {
            CL_LAYER_API_VERSION => Answer::value(CL_LAYER_API_VERSION_100),
            CL_LAYER_NAME => Answer::text(concat!("spvc ", env!("CARGO_PKG_VERSION"))),
            _ => return Err(CL_INVALID_VALUE),
        };
        unsafe { answer(info, room, value, size) }
    })
}

/// ocl-icd 2.3 calls only this.
#[unsafe(export_name = "clInitLayer")]
unsafe extern "C" fn initialise(
    count: cl_uint,
    next: *const cl_icd_dispatch,
    our_count: *mut cl_uint,
    ours: *mut *const cl_icd_dispatch,
) -> cl_int {
    status(|| {
        if next.is_null() || our_count.is_null() || ours.is_null() {
            return Err(CL_INVALID_VALUE);
        }
        // An older loader's table is shorter, and it never calls the functions past its end.
        let (count, mut table) = (ENTRIES.min(count as usize), empty_table());
        unsafe { ptr::copy_nonoverlapping(next.cast::<usize>(), ptr::from_mut(&mut table).cast(), count) };
        driver::set_next(table);

        static GREETING: Once = Once::new();
        GREETING.call_once(|| {
            SETTINGS.warnings.iter().for_each(|warning| report::say(warning));
            report::record(Event::Loaded);
        });
        unsafe {
            put(our_count, count as cl_uint);
            put(ours, &TABLE.0);
        }
        Ok(())
    })
}

/// Newer loaders pass over a layer that lacks this. No property has a meaning yet.
#[unsafe(export_name = "clInitLayerWithProperties")]
unsafe extern "C" fn initialise_with_properties(
    count: cl_uint,
    next: *const cl_icd_dispatch,
    our_count: *mut cl_uint,
    ours: *mut *const cl_icd_dispatch,
    _properties: *const cl_layer_properties,
) -> cl_int {
    unsafe { initialise(count, next, our_count, ours) }
}

/// See [`compiler::version_suffix`].
unsafe extern "C" fn get_device_info(
    handle: cl_device_id,
    name: cl_device_info,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    status(|| unsafe {
        let id = DeviceId::new(handle);
        if name == CL_DRIVER_VERSION && device::takes_spirv(id) {
            return answer(Answer::text(&(id.text(name)? + &compiler::version_suffix())), room, value, size);
        }
        check(call!(clGetDeviceInfo(handle, name, room, value, size)))
    })
}
