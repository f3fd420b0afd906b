//! The functions that an application gets by name. They lead straight to the driver, which would not know the layer's
//! kernels, so each that takes a kernel has a stand-in here.

use std::ffi::{CStr, c_char, c_void};
use std::mem;
use std::ptr::null_mut;

use opencl_sys::*;

use super::kernels::{on_device, on_queue, platform_of, set_execution, set_pointer};
use super::{guard, status};
use crate::Result;
use crate::driver::{Platform, call, check};

const USM_POINTER: &CStr = c"clSetKernelArgMemPointerINTEL";
const ARM_POINTER: &CStr = c"clSetKernelArgSVMPointerARM";
const DEVICE_POINTER: &CStr = c"clSetKernelArgDevicePointerEXT";
const ARM_EXECUTION: &CStr = c"clSetKernelExecInfoARM";
const SUB_GROUP_INFO: &CStr = c"clGetKernelSubGroupInfoKHR";
const KHR_LOCAL_SIZE: &CStr = c"clGetKernelSuggestedLocalWorkSizeKHR";
const INTEL_LOCAL_SIZE: &CStr = c"clGetKernelSuggestedLocalWorkSizeINTEL";
const CONCURRENT_GROUPS: &CStr = c"clGetKernelMaxConcurrentWorkGroupCountINTEL";
const RECORD_LAUNCH: &CStr = c"clCommandNDRangeKernelKHR";

const CL_COMMAND_BUFFER_QUEUES: cl_uint = 0x1294;

fn stand_in(name: &CStr) -> Option<*mut c_void> {
    let all = [
        (USM_POINTER, set_usm_pointer as *mut c_void),
        (ARM_POINTER, set_arm_pointer as _),
        // Its address is a 64-bit integer, which is passed as a pointer is only where those are as wide.
        #[cfg(target_pointer_width = "64")]
        (DEVICE_POINTER, set_device_pointer as _),
        (ARM_EXECUTION, set_arm_execution_info as _),
        (SUB_GROUP_INFO, get_sub_group_info as _),
        (KHR_LOCAL_SIZE, get_khr_local_size as _),
        (INTEL_LOCAL_SIZE, get_intel_local_size as _),
        (CONCURRENT_GROUPS, get_concurrent_groups as _),
        (RECORD_LAUNCH, record_launch as _),
    ];
    all.into_iter().find_map(|(known, function)| (known == name).then_some(function))
}

pub unsafe extern "C" fn get_address(name: *const c_char) -> *mut c_void {
    unsafe { substitute(name, || call!(clGetExtensionFunctionAddress(name))) }
}

pub unsafe extern "C" fn get_address_for_platform(
    platform: cl_platform_id,
    name: *const c_char,
) -> *mut c_void {
    unsafe { substitute(name, || call!(clGetExtensionFunctionAddressForPlatform(platform, name))) }
}

unsafe fn substitute(name: *const c_char, ask_driver: impl FnOnce() -> *mut c_void) -> *mut c_void {
    let choose = || {
        let drivers = ask_driver();
        if drivers.is_null() || name.is_null() {
            return Ok(drivers);
        }
        Ok(stand_in(unsafe { CStr::from_ptr(name) }).unwrap_or(drivers))
    };
    guard(choose).unwrap_or(null_mut())
}

/// The driver's function. `F` must be the type of a pointer to it.
unsafe fn function<F>(platform: Platform, name: &CStr) -> Result<F> {
    Ok(unsafe { mem::transmute_copy(&platform.function(name)?) })
}

unsafe extern "C" fn set_usm_pointer(kernel: cl_kernel, index: cl_uint, pointer: *const c_void) -> cl_int {
    unsafe { set_pointer(kernel, Some(USM_POINTER), index, pointer) }
}

unsafe extern "C" fn set_arm_pointer(kernel: cl_kernel, index: cl_uint, pointer: *const c_void) -> cl_int {
    unsafe { set_pointer(kernel, Some(ARM_POINTER), index, pointer) }
}

unsafe extern "C" fn set_device_pointer(kernel: cl_kernel, index: cl_uint, pointer: *const c_void) -> cl_int {
    unsafe { set_pointer(kernel, Some(DEVICE_POINTER), index, pointer) }
}

unsafe extern "C" fn set_arm_execution_info(
    kernel: cl_kernel,
    name: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    unsafe { set_execution(kernel, Some(ARM_EXECUTION), name, size, value) }
}

/// The loader has an entry for this one too.
pub unsafe extern "C" fn get_sub_group_info(
    handle: cl_kernel,
    device: cl_device_id,
    name: cl_kernel_sub_group_info,
    input_size: usize,
    input: *const c_void,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    status(|| unsafe {
        on_device(handle, device, |kernel, device| {
            call!(clGetKernelSubGroupInfoKHR(kernel, device, name, input_size, input, room, value, size))
        })
    })
}

/// Three questions about a launch have the same parameters.
macro_rules! questions_about_launches {
    ($($stand_in:ident: $name:ident),*) => {$(
        unsafe extern "C" fn $stand_in(
            queue: cl_command_queue,
            handle: cl_kernel,
            dimensions: cl_uint,
            offset: *const usize,
            sizes: *const usize,
            answer: *mut usize,
        ) -> cl_int {
            type Ask =
                unsafe extern "C" fn(cl_command_queue, cl_kernel, cl_uint, *const usize, *const usize, *mut usize) -> cl_int;
            status(|| unsafe {
                let ask: Ask = function(platform_of(handle)?, $name)?;
                on_queue(handle, queue, |kernel| ask(queue, kernel, dimensions, offset, sizes, answer))
            })
        }
    )*};
}

questions_about_launches!(
    get_khr_local_size: KHR_LOCAL_SIZE,
    get_intel_local_size: INTEL_LOCAL_SIZE,
    get_concurrent_groups: CONCURRENT_GROUPS
);

type GetInfo = unsafe extern "C" fn(*mut c_void, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

unsafe extern "C" fn record_launch(
    buffer: *mut c_void,
    queue: cl_command_queue,
    properties: *const c_void,
    handle: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    wait_count: cl_uint,
    waits: *const cl_uint,
    point: *mut cl_uint,
    command: *mut *mut c_void,
) -> cl_int {
    type Record = unsafe extern "C" fn(
        *mut c_void,
        cl_command_queue,
        *const c_void,
        cl_kernel,
        cl_uint,
        *const usize,
        *const usize,
        *const usize,
        cl_uint,
        *const cl_uint,
        *mut cl_uint,
        *mut *mut c_void,
    ) -> cl_int;
    status(|| unsafe {
        let platform = platform_of(handle)?;
        let record: Record = function(platform, RECORD_LAUNCH)?;
        // A null queue means the buffer's only one.
        let mut target = queue;
        if queue.is_null() {
            let ask: GetInfo = function(platform, c"clGetCommandBufferInfoKHR")?;
            check(ask(
                buffer,
                CL_COMMAND_BUFFER_QUEUES,
                size_of_val(&target),
                (&raw mut target).cast(),
                null_mut(),
            ))?;
        }
        on_queue(handle, target, |kernel| {
            record(
                buffer, queue, properties, kernel, dimensions, offset, global, local, wait_count, waits,
                point, command,
            )
        })
    })
}
