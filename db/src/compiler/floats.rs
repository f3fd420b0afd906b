//! Constants are folded with the processor's arithmetic. A host in C may have changed its rounding, had it flush
//! subnormal numbers (as `-ffast-math` does), or turned its traps on.

#![expect(unsafe_code, reason = "only the C library can set the floating-point environment")]

use std::ptr;

/// Room for any processor's `fenv_t`.
type Environment = [u64; 16];

/// `FE_DFL_ENV`, in glibc and in musl.
const DEFAULT: *const Environment = ptr::without_provenance(usize::MAX);

unsafe extern "C" {
    fn fegetenv(environment: *mut Environment) -> i32;
    fn fesetenv(environment: *const Environment) -> i32;
}

/// The host's environment. Until it is dropped, this thread and those that it starts have the default one.
pub struct SetAside(Environment);

impl SetAside {
    pub fn new() -> Self {
        let mut hosts = Environment::default();
        // SAFETY: there is room for the host's, and the default is the one that Rust assumes.
        unsafe {
            fegetenv(&mut hosts);
            fesetenv(DEFAULT);
        }
        Self(hosts)
    }
}

impl Drop for SetAside {
    fn drop(&mut self) {
        // SAFETY: `fegetenv` filled it.
        unsafe { fesetenv(&self.0) };
    }
}
