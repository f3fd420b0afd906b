//! The entry points for programs.

use std::ffi::{c_char, c_void};
use std::ptr::{self, null_mut};

use opencl_sys::*;

use super::{answer, bytes, list, object, put, status, text};
use crate::Result;
use crate::compiler::{Artifact, Kind};
use crate::driver::{self, Context, DeviceId, call, check};
use crate::objects::{self, Input, PROGRAMS, Program, Request};

type Notify = Option<unsafe extern "C" fn(cl_program, *mut c_void)>;

pub unsafe extern "C" fn create_with_source(
    context: cl_context,
    count: cl_uint,
    strings: *mut *const c_char,
    lengths: *const usize,
    status: *mut cl_int,
) -> cl_program {
    unsafe {
        object(status, |status| {
            let handle = call!(clCreateProgramWithSource(context, count, strings, lengths, status));
            if !handle.is_null() {
                driver::Program::retain(handle)
                    .and_then(Program::adopt)
                    .inspect_err(|_| _ = call!(clReleaseProgram(handle)))?;
            }
            Ok(handle)
        })
    }
}

pub unsafe extern "C" fn create_with_binary(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    lengths: *const usize,
    binaries: *mut *const u8,
    statuses: *mut cl_int,
    status: *mut cl_int,
) -> cl_program {
    unsafe {
        object(status, |status| {
            // The driver judges lists that are malformed.
            let given = binaries_by_device(count, devices, lengths, binaries).unwrap_or_default();
            if !given.iter().any(|(_, binary)| Artifact::is_binary(binary)) {
                return Ok(call!(clCreateProgramWithBinary(
                    context, count, devices, lengths, binaries, statuses, status
                )));
            }
            let (outcome, each) = match Program::with_binaries(Context::new(context), &given) {
                Ok(program) => (Ok(program.into_raw()), vec![CL_SUCCESS; given.len()]),
                Err((status, each)) => (Err(status), each),
            };
            if !statuses.is_null() {
                ptr::copy_nonoverlapping(each.as_ptr(), statuses, each.len());
            }
            outcome
        })
    }
}

unsafe fn binaries_by_device<'a>(
    count: cl_uint,
    devices: *const cl_device_id,
    lengths: *const usize,
    binaries: *const *const u8,
) -> Result<Vec<(DeviceId, &'a [u8])>> {
    unsafe {
        let each = list(count, lengths)?.iter().zip(list(count, binaries)?);
        let binaries = each.map(|(&length, binary)| bytes(length, binary.cast()).unwrap_or_default());
        Ok(device_list(count, devices)?.into_iter().zip(binaries).collect())
    }
}

pub unsafe extern "C" fn retain(handle: cl_program) -> cl_int {
    status(|| {
        PROGRAMS.retain(handle);
        check(unsafe { call!(clRetainProgram(handle)) })
    })
}

pub unsafe extern "C" fn release(handle: cl_program) -> cl_int {
    status(|| {
        PROGRAMS.release(handle);
        check(unsafe { call!(clReleaseProgram(handle)) })
    })
}

pub unsafe extern "C" fn build(
    handle: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    status(|| unsafe {
        let Some(program) = PROGRAMS.get(handle) else {
            return check(call!(clBuildProgram(handle, count, devices, options, notify, data)));
        };
        check_callback(notify, data)?;
        let (devices, options) = (device_list(count, devices)?, text(options).unwrap_or_default());
        let outcome =
            program.build(Request { kind: Kind::Executable, devices, options, headers: Vec::new() })?;
        notify.inspect(|notify| notify(handle, data));
        outcome
    })
}

pub unsafe extern "C" fn compile(
    handle: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    header_count: cl_uint,
    headers: *const cl_program,
    names: *mut *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    status(|| unsafe {
        let Some(program) = PROGRAMS.get(handle) else {
            return check(call!(clCompileProgram(
                handle,
                count,
                devices,
                options,
                header_count,
                headers,
                names,
                notify,
                data
            )));
        };
        check_callback(notify, data)?;
        let header = |(&name, &header)| {
            Ok((text(name).ok_or(CL_INVALID_VALUE)?, driver::Program::retain(header)?.source()?))
        };
        let headers = list(header_count, names)?
            .iter()
            .zip(list(header_count, headers)?)
            .map(header)
            .collect::<Result<_>>()?;
        let (devices, options) = (device_list(count, devices)?, text(options).unwrap_or_default());
        let outcome = program.build(Request { kind: Kind::Object, devices, options, headers })?;
        notify.inspect(|notify| notify(handle, data));
        outcome
    })
}

pub unsafe extern "C" fn link(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    input_count: cl_uint,
    inputs: *const cl_program,
    notify: Notify,
    data: *mut c_void,
    status: *mut cl_int,
) -> cl_program {
    unsafe {
        object(status, |status| {
            let handles = list(input_count, inputs).unwrap_or_default();
            if handles.iter().all(|&handle| PROGRAMS.get(handle).is_none()) {
                return Ok(call!(clLinkProgram(
                    context,
                    count,
                    devices,
                    options,
                    input_count,
                    inputs,
                    notify,
                    data,
                    status
                )));
            }
            check_callback(notify, data)?;
            let input = |&handle| match PROGRAMS.get(handle) {
                Some(program) => Ok(Input::Ours(program)),
                None => driver::Program::retain(handle).map(Input::Drivers),
            };
            let inputs: Vec<Input> = handles.iter().map(input).collect::<Result<_>>()?;
            let (devices, options) = (device_list(count, devices)?, text(options).unwrap_or_default());
            let (program, outcome) = objects::link(Context::new(context), devices, &options, &inputs)?;
            put(status, outcome.err().unwrap_or(CL_SUCCESS));
            let Some(handle) = program.map(driver::Program::into_raw) else { return Ok(null_mut()) };
            notify.inspect(|notify| notify(handle, data));
            Ok(handle)
        })
    }
}

pub unsafe extern "C" fn get_info(
    handle: cl_program,
    name: cl_program_info,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    status(|| unsafe {
        match PROGRAMS.get(handle) {
            Some(program) if name == CL_PROGRAM_BINARIES => {
                return get_binaries(&program, room, value.cast(), size);
            }
            Some(program) if let Some(info) = program.info(name)? => return answer(info, room, value, size),
            _ => {}
        }
        check(call!(clGetProgramInfo(handle, name, room, value, size)))
    })
}

/// The application gives a list of places, each of which is null or has room for its device's binary.
unsafe fn get_binaries(
    program: &Program,
    room: usize,
    places: *const *mut u8,
    size: *mut usize,
) -> Result<()> {
    let needed = program.device_count() * size_of::<*mut u8>();
    if !places.is_null() {
        if room < needed {
            return Err(CL_INVALID_VALUE);
        }
        program.for_each_binary(|index, binary| unsafe {
            let place = places.add(index).read();
            if !place.is_null() {
                ptr::copy_nonoverlapping(binary.as_ptr(), place, binary.len());
            }
        });
    }
    unsafe { put(size, needed) };
    Ok(())
}

pub unsafe extern "C" fn get_build_info(
    handle: cl_program,
    device: cl_device_id,
    name: cl_program_build_info,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    status(|| unsafe {
        match PROGRAMS.get(handle) {
            Some(program) if let Some(info) = program.build_info(DeviceId::new(device), name)? => {
                answer(info, room, value, size)
            }
            _ => check(call!(clGetProgramBuildInfo(handle, device, name, room, value, size))),
        }
    })
}

unsafe fn device_list(count: cl_uint, devices: *const cl_device_id) -> Result<Vec<DeviceId>> {
    unsafe { Ok(list(count, devices)?.iter().map(|&device| DeviceId::new(device)).collect()) }
}

fn check_callback(notify: Notify, data: *mut c_void) -> Result<()> {
    if notify.is_none() && !data.is_null() { Err(CL_INVALID_VALUE) } else { Ok(()) }
}
