//! spvc as a C library. `include/spvcl.h` is its manual, and says what each function requires of its pointers.

#![expect(unsafe_code, reason = "this is a C boundary")]

mod input;
mod result;

use std::ffi::{c_char, c_uint};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use parking_lot::Mutex;
use spvc_db::{Compiler, Severity};

use input::Input;
use result::Outcome;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const NO_DISK: c_uint = 1;

type Session = Mutex<Compiler>;

#[repr(C)]
enum Status {
    Success,
    CompileError,
    InvalidArgument,
    InternalError,
}

/// Unwinding into C would abort the process.
fn guarded<R>(work: impl FnOnce() -> R) -> Option<R> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spvcl_compile(
    session: Option<&Session>,
    input: Option<&Input>,
    result: *mut *const Outcome,
) -> Status {
    if result.is_null() {
        return Status::InvalidArgument;
    }
    let compile = || {
        // SAFETY: The caller keeps the input's pointers valid for the call.
        let request = input.ok_or("`input` is NULL").and_then(|input| unsafe { input.request() });
        match (request, session) {
            (Ok(request), Some(session)) => Outcome::of(session.lock().compile(request)),
            (Ok(request), None) => Outcome::of(Compiler::new(true).compile(request)),
            (Err(reason), _) => {
                (Status::InvalidArgument, Outcome::failure(Severity::Error, "invalid-argument", reason))
            }
        }
    };
    let fault =
        || (Status::InternalError, Outcome::failure(Severity::Fault, "internal-fault", "the library failed"));
    let (status, outcome) = guarded(compile).unwrap_or_else(fault);
    // SAFETY: It is not null, and the caller gave it to be written.
    unsafe { result.write(Box::into_raw(Box::new(outcome))) };
    status
}

#[unsafe(no_mangle)]
extern "C" fn spvcl_result_free(result: Option<Box<Outcome>>) {
    drop(result);
}

#[unsafe(no_mangle)]
extern "C" fn spvcl_session_new(flags: c_uint) -> *mut Session {
    if flags & !NO_DISK != 0 {
        return ptr::null_mut();
    }
    let new = || Box::new(Mutex::new(Compiler::new(flags & NO_DISK == 0)));
    guarded(new).map_or(ptr::null_mut(), Box::into_raw)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spvcl_session_set_file(
    session: Option<&Session>,
    path: *const c_char,
    text: *const c_char,
    size: usize,
) -> Status {
    // SAFETY: The caller keeps both valid for the call.
    let (path, text) = unsafe { (input::path(path), input::text(text, size)) };
    let (Some(session), Some(path), Ok(text)) = (session, path, text) else { return Status::InvalidArgument };
    match guarded(|| session.lock().set_file(path, text.map(Vec::from))) {
        Some(()) => Status::Success,
        None => Status::InternalError,
    }
}

#[unsafe(no_mangle)]
extern "C" fn spvcl_session_free(session: Option<Box<Session>>) {
    guarded(|| drop(session));
}

#[unsafe(no_mangle)]
extern "C" fn spvcl_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
