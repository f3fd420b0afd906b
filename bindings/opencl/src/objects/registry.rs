//! Finds the layer's objects by their handles, with no pointer followed. An object is here for as long as the
//! application holds a reference to it.

use std::ffi::c_void;
use std::sync::Arc;

use parking_lot::RwLock;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Kernel, Program};

pub static PROGRAMS: Registry<Program> = Registry::new();
pub static KERNELS: Registry<Kernel> = Registry::new();
/// These are the driver's, and are only known to be valid.
pub static MEMORY: Registry<()> = Registry::new();

pub struct Registry<T>(RwLock<FxHashMap<usize, Entry<T>>>);

struct Entry<T> {
    object: Arc<T>,
    references: u32,
}

impl<T> Registry<T> {
    const fn new() -> Self {
        Self(RwLock::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    pub fn get(&self, handle: *mut c_void) -> Option<Arc<T>> {
        self.0.read().get(&handle.addr()).map(|entry| entry.object.clone())
    }

    /// With one reference.
    pub fn add(&self, handle: *mut c_void, object: Arc<T>) {
        self.0.write().insert(handle.addr(), Entry { object, references: 1 });
    }

    pub(super) fn references(&self, handle: *mut c_void) -> u32 {
        self.0.read().get(&handle.addr()).map_or(0, |entry| entry.references)
    }

    /// Returns whether the handle is here.
    pub fn retain(&self, handle: *mut c_void) -> bool {
        self.0.write().get_mut(&handle.addr()).map(|entry| entry.references += 1).is_some()
    }

    /// Returns whether the handle was here.
    pub fn release(&self, handle: *mut c_void) -> bool {
        let mut entries = self.0.write();
        let Some(entry) = entries.get_mut(&handle.addr()) else { return false };
        entry.references -= 1;
        let last = if entry.references == 0 { entries.remove(&handle.addr()) } else { None };
        // Dropping an object calls the driver, which may call the application back.
        drop(entries);
        drop(last);
        true
    }

    /// Leaves the handle to the driver from now on. The caller holds the object.
    pub(super) fn forget(&self, handle: *mut c_void) {
        self.0.write().remove(&handle.addr());
    }
}
