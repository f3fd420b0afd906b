//! Reads a caller's arguments, and refuses those that can be seen to be wrong. Each function here requires that a
//! pointer is null or valid, for as long as its result is used.

use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::slice;

use spvc_db::Request;

/// `spvcl_input`.
#[repr(C)]
pub struct Input {
    source: *const c_char,
    source_size: usize,
    name: *const c_char,
    options: *const *const c_char,
    option_count: usize,
    device_info: *const c_char,
}

impl Input {
    pub unsafe fn request(&self) -> Result<Request<'_>, &'static str> {
        // SAFETY: All the pointers are the caller's.
        unsafe {
            let device = string(self.device_info).map(CStr::to_str).transpose();
            Ok(Request {
                source: text(self.source, self.source_size)?.ok_or("`source` is NULL")?,
                name: path(self.name),
                options: self.options()?,
                device: device.map_err(|_| "`device_info` is not UTF-8")?,
            })
        }
    }

    unsafe fn options(&self) -> Result<Vec<String>, &'static str> {
        if self.option_count == 0 {
            return Ok(Vec::new());
        } else if self.options.is_null() {
            return Err("`options` is NULL, but `option_count` is not 0");
        }
        let read = |&option: &*const c_char| {
            // SAFETY: The array holds the caller's pointers.
            let option = unsafe { string(option) }.ok_or("an option is NULL")?;
            option.to_str().map(String::from).map_err(|_| "an option is not UTF-8")
        };
        // SAFETY: It is not null, and the caller gave the count.
        unsafe { array(self.options, self.option_count) }?.iter().map(read).collect()
    }
}

pub unsafe fn path(start: *const c_char) -> Option<PathBuf> {
    // SAFETY: The pointer is the caller's.
    unsafe { string(start) }.map(|path| OsStr::from_bytes(path.to_bytes()).into())
}

/// With a size of 0, it ends with a NUL.
pub unsafe fn text<'a>(start: *const c_char, size: usize) -> Result<Option<&'a [u8]>, &'static str> {
    if start.is_null() || size == 0 {
        // SAFETY: The pointer is the caller's.
        return Ok(unsafe { string(start) }.map(CStr::to_bytes));
    }
    // SAFETY: It is not null, and the caller gave the size.
    unsafe { array(start.cast(), size) }.map(Some)
}

unsafe fn string<'a>(start: *const c_char) -> Option<&'a CStr> {
    // SAFETY: It is not null, and the header says that strings end with a NUL.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) })
}

/// `start` must not be null.
unsafe fn array<'a, T>(start: *const T, count: usize) -> Result<&'a [T], &'static str> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err("a size or a count is negative, or larger than any memory");
    }
    // SAFETY: A slice can be this long.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}
