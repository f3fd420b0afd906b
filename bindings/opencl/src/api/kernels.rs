//! The entry points for kernels.

use std::ffi::{CStr, c_char, c_void};

use opencl_sys::*;

use super::{answer, bytes, object, put, status, text};
use crate::Result;
use crate::driver::{self, Bytes, DeviceId, Queue, Setter, Setting, call, check};
use crate::objects::{KERNELS, Kernel, PROGRAMS};

pub unsafe extern "C" fn create(program: cl_program, name: *const c_char, status: *mut cl_int) -> cl_kernel {
    unsafe {
        object(status, |status| match PROGRAMS.get(program) {
            Some(program) => Kernel::create(&program, &text(name).ok_or(CL_INVALID_VALUE)?),
            None => Ok(call!(clCreateKernel(program, name, status))),
        })
    }
}

pub unsafe extern "C" fn create_all(
    handle: cl_program,
    room: cl_uint,
    kernels: *mut cl_kernel,
    count: *mut cl_uint,
) -> cl_int {
    status(|| unsafe {
        let Some(program) = PROGRAMS.get(handle) else {
            return check(call!(clCreateKernelsInProgram(handle, room, kernels, count)));
        };
        // A kernel that differs between the devices is left out.
        let made: Vec<cl_kernel> =
            program.kernel_names()?.iter().flat_map(|name| Kernel::create(&program, name)).collect();
        let has_room = room as usize >= made.len();
        for (index, &kernel) in made.iter().enumerate() {
            if kernels.is_null() || !has_room {
                KERNELS.release(kernel);
            } else {
                kernels.add(index).write(kernel);
            }
        }
        put(count, made.len() as cl_uint);
        if kernels.is_null() || has_room { Ok(()) } else { Err(CL_INVALID_VALUE) }
    })
}

pub unsafe extern "C" fn clone(handle: cl_kernel, status: *mut cl_int) -> cl_kernel {
    unsafe {
        object(status, |status| {
            Ok(KERNELS
                .get(handle)
                .map_or_else(|| call!(clCloneKernel(handle, status)), |kernel| kernel.duplicate()))
        })
    }
}

pub unsafe extern "C" fn retain(handle: cl_kernel) -> cl_int {
    status(|| if KERNELS.retain(handle) { Ok(()) } else { check(unsafe { call!(clRetainKernel(handle)) }) })
}

pub unsafe extern "C" fn release(handle: cl_kernel) -> cl_int {
    status(|| if KERNELS.release(handle) { Ok(()) } else { check(unsafe { call!(clReleaseKernel(handle)) }) })
}

pub unsafe extern "C" fn set_argument(
    handle: cl_kernel,
    index: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    status(|| unsafe {
        let Some(kernel) = KERNELS.get(handle) else {
            return check(call!(clSetKernelArg(handle, index, size, value)));
        };
        if !value.is_null() {
            kernel.check_size(index, size)?;
        }
        kernel.set(match bytes(size, value) {
            Some(bytes) => Setting::Value { index, bytes: Bytes::from_slice(bytes) },
            None => Setting::Size { index, size },
        })
    })
}

pub unsafe extern "C" fn set_svm_pointer(
    handle: cl_kernel,
    index: cl_uint,
    pointer: *const c_void,
) -> cl_int {
    unsafe { set_pointer(handle, None, index, pointer) }
}

pub unsafe extern "C" fn set_execution_info(
    handle: cl_kernel,
    name: cl_kernel_exec_info,
    size: usize,
    value: *const c_void,
) -> cl_int {
    unsafe { set_execution(handle, None, name, size, value) }
}

pub unsafe fn set_pointer(
    handle: cl_kernel,
    extension: Option<&'static CStr>,
    index: cl_uint,
    pointer: *const c_void,
) -> cl_int {
    unsafe {
        set(handle, extension, |setter| Setting::Pointer {
            index,
            address: pointer.expose_provenance(),
            setter,
        })
    }
}

pub unsafe fn set_execution(
    handle: cl_kernel,
    extension: Option<&'static CStr>,
    name: cl_kernel_exec_info,
    size: usize,
    value: *const c_void,
) -> cl_int {
    if value.is_null() && size > 0 && !handle.is_null() {
        return CL_INVALID_VALUE;
    }
    unsafe {
        set(handle, extension, |setter| Setting::Execution {
            name,
            bytes: bytes(size, value).map(Bytes::from_slice),
            setter,
        })
    }
}

/// `extension` names the function that the application called, if that is not the core one.
unsafe fn set(
    handle: cl_kernel,
    extension: Option<&'static CStr>,
    setting: impl FnOnce(Setter) -> Setting,
) -> cl_int {
    status(|| unsafe {
        let setter = match extension {
            Some(name) => Setter::Extension(platform_of(handle)?, name),
            None => Setter::Core,
        };
        match KERNELS.get(handle) {
            Some(kernel) => kernel.set(setting(setter)),
            None => setting(setter).apply_to(handle),
        }
    })
}

pub unsafe fn platform_of(handle: cl_kernel) -> Result<driver::Platform> {
    KERNELS
        .get(handle)
        .map_or_else(|| unsafe { driver::Kernel::platform_of(handle) }, |kernel| Ok(kernel.platform()))
}

pub unsafe extern "C" fn get_info(
    handle: cl_kernel,
    name: cl_kernel_info,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    status(|| unsafe {
        let ask = |handle| check(call!(clGetKernelInfo(handle, name, room, value, size)));
        match KERNELS.get(handle) {
            Some(kernel) if let Some(info) = kernel.info(name) => answer(info, room, value, size),
            Some(kernel) => ask(kernel.for_query(0)?.0.raw()),
            None => ask(handle),
        }
    })
}

pub unsafe extern "C" fn get_argument_info(
    handle: cl_kernel,
    index: cl_uint,
    name: cl_kernel_arg_info,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    status(|| unsafe {
        match KERNELS.get(handle) {
            Some(kernel) => answer(kernel.argument_info(index, name)?, room, value, size),
            None => check(call!(clGetKernelArgInfo(handle, index, name, room, value, size))),
        }
    })
}

pub unsafe extern "C" fn get_work_group_info(
    handle: cl_kernel,
    device: cl_device_id,
    name: cl_kernel_work_group_info,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    status(|| unsafe {
        if let Some(kernel) = KERNELS.get(handle)
            && let Some(info) = kernel.work_group_info(name)
        {
            kernel.target_of(optional(device))?;
            return answer(info, room, value, size);
        }
        on_device(handle, device, |kernel, device| {
            call!(clGetKernelWorkGroupInfo(kernel, device, name, room, value, size))
        })
    })
}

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
            call!(clGetKernelSubGroupInfo(kernel, device, name, input_size, input, room, value, size))
        })
    })
}

pub unsafe extern "C" fn get_suggested_local_size(
    queue: cl_command_queue,
    handle: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
    suggested: *mut usize,
) -> cl_int {
    status(|| unsafe {
        on_queue(handle, queue, |kernel| {
            call!(clGetKernelSuggestedLocalWorkSize(queue, kernel, dimensions, offset, global, suggested))
        })
    })
}

pub unsafe extern "C" fn enqueue(
    queue: cl_command_queue,
    handle: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    event_count: cl_uint,
    events: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    status(|| unsafe {
        on_queue(handle, queue, |kernel| {
            call!(clEnqueueNDRangeKernel(
                queue,
                kernel,
                dimensions,
                offset,
                global,
                local,
                event_count,
                events,
                event
            ))
        })
    })
}

pub unsafe extern "C" fn enqueue_task(
    queue: cl_command_queue,
    handle: cl_kernel,
    event_count: cl_uint,
    events: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    status(|| unsafe {
        on_queue(handle, queue, |kernel| call!(clEnqueueTask(queue, kernel, event_count, events, event)))
    })
}

/// Calls `ask` with the driver's kernel for a device, and with that device.
pub unsafe fn on_device(
    handle: cl_kernel,
    device: cl_device_id,
    ask: impl FnOnce(cl_kernel, cl_device_id) -> cl_int,
) -> Result<()> {
    let Some(kernel) = KERNELS.get(handle) else { return check(ask(handle, device)) };
    let (kernel, device) = kernel.for_query(kernel.target_of(unsafe { optional(device) })?)?;
    check(ask(kernel.raw(), device.raw()))
}

/// Calls `launch` with the driver's kernel for a queue, which has all its arguments. No lock is held meanwhile, since a
/// driver may call the application back.
pub unsafe fn on_queue(
    handle: cl_kernel,
    queue: cl_command_queue,
    launch: impl FnOnce(cl_kernel) -> cl_int,
) -> Result<()> {
    let Some(kernel) = KERNELS.get(handle) else { return check(launch(handle)) };
    let kernel = kernel.for_launch(unsafe { Queue::new(queue) })?;
    check(launch(kernel.raw()))
}

unsafe fn optional(device: cl_device_id) -> Option<DeviceId> {
    (!device.is_null()).then(|| unsafe { DeviceId::new(device) })
}
