//! The objects that the layer only asks about. These hold no reference: a program keeps its context and its
//! devices alive, and the others are used only during the application's call.

use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull, null, null_mut};

use bytemuck::Pod;
use opencl_sys::*;

use super::{Query, call, check};
use crate::Result;

macro_rules! handles {
    ($($name:ident: $info:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(usize);

        impl $name {
            /// # Safety
            /// The application or the driver has given it as a handle of this kind.
            #[allow(dead_code, reason = "some kinds come only from the driver's answers and from arguments")]
            pub unsafe fn new(handle: *mut c_void) -> Self {
                Self(handle.expose_provenance())
            }

            pub fn raw(self) -> *mut c_void {
                ptr::with_exposed_provenance_mut(self.0)
            }

            fn query(self, name: cl_uint) -> impl Query {
                // SAFETY: the handle is of this kind, and `Query` passes room of the size that it names.
                move |room, value, size| unsafe { call!($info(self.raw(), name, room, value, size)) }
            }
        }
    )*};
}

handles! {
    Platform: clGetPlatformInfo;
    DeviceId: clGetDeviceInfo;
    Context: clGetContextInfo;
    Queue: clGetCommandQueueInfo;
    Memory: clGetMemObjectInfo;
}

impl Platform {
    pub fn text(self, name: cl_platform_info) -> Result<String> {
        self.query(name).text()
    }

    pub fn function(self, name: &CStr) -> Result<NonNull<c_void>> {
        // SAFETY: the handle is a platform, and the name ends in a NUL.
        let address = unsafe { call!(clGetExtensionFunctionAddressForPlatform(self.raw(), name.as_ptr())) };
        NonNull::new(address).ok_or(CL_INVALID_OPERATION)
    }
}

impl DeviceId {
    pub fn value<T: Pod>(self, name: cl_device_info) -> Result<T> {
        self.query(name).value()
    }

    pub fn text(self, name: cl_device_info) -> Result<String> {
        self.query(name).text()
    }

    pub fn platform(self) -> Result<Platform> {
        self.value(CL_DEVICE_PLATFORM).map(Platform)
    }

    /// The device that this one is a part of.
    pub fn parent(self) -> Option<Self> {
        self.value(CL_DEVICE_PARENT_DEVICE).ok().filter(|&parent| parent != 0).map(Self)
    }

    /// A list of `cl_name_version`s. It is empty for a device before OpenCL 3.0, which refuses the question.
    pub fn names_and_versions(self, name: cl_device_info) -> Vec<(String, cl_version)> {
        let bytes: Vec<u8> = self.query(name).list().unwrap_or_default();
        let read = |entry: &[u8]| {
            let (version, name) = entry.split_first_chunk()?;
            Some((
                CStr::from_bytes_until_nul(name).ok()?.to_string_lossy().into_owned(),
                cl_version::from_ne_bytes(*version),
            ))
        };
        bytes.chunks_exact(size_of::<cl_name_version>()).filter_map(read).collect()
    }

    pub(super) fn all(query: impl Query) -> Result<Vec<Self>> {
        Ok(query.list()?.into_iter().map(Self).collect())
    }
}

impl Context {
    pub fn devices(self) -> Result<Vec<DeviceId>> {
        DeviceId::all(self.query(CL_CONTEXT_DEVICES))
    }

    pub fn platform(self) -> Result<Platform> {
        self.devices()?.first().ok_or(CL_INVALID_CONTEXT)?.platform()
    }

    pub(super) fn of(query: impl Query) -> Result<Self> {
        query.value().map(Self)
    }

    pub fn retain(self) -> Result<ContextReference> {
        // SAFETY: the handle is a context.
        check(unsafe { call!(clRetainContext(self.raw())) }).map(|()| ContextReference(self))
    }
}

pub struct ContextReference(Context);

impl Drop for ContextReference {
    fn drop(&mut self) {
        // SAFETY: this is the reference that it holds.
        unsafe { call!(clReleaseContext(self.0.raw())) };
    }
}

impl Queue {
    pub fn device(self) -> Result<DeviceId> {
        self.query(CL_QUEUE_DEVICE).value().map(DeviceId)
    }

    /// What is enqueued next waits for all that was before, even if the queue is out of order.
    pub fn barrier(self) -> Result<()> {
        // SAFETY: the handle is a queue, and there are no events.
        check(unsafe { call!(clEnqueueBarrierWithWaitList(self.raw(), 0, null(), null_mut())) })
    }

    /// What is enqueued next waits for all that has been on another queue.
    pub fn follow(self, other: Queue) -> Result<()> {
        let mut marker = null_mut();
        // SAFETY: the handles are queues, and the event is the one that the first call made.
        unsafe {
            check(call!(clEnqueueMarkerWithWaitList(other.raw(), 0, null(), &mut marker)))?;
            let flushed = check(call!(clFlush(other.raw())));
            let waiting = check(call!(clEnqueueBarrierWithWaitList(self.raw(), 1, &marker, null_mut())));
            call!(clReleaseEvent(marker));
            flushed.and(waiting)
        }
    }

    pub fn retain(self) -> Result<QueueReference> {
        // SAFETY: the handle is a queue.
        check(unsafe { call!(clRetainCommandQueue(self.raw())) }).map(|()| QueueReference(self))
    }
}

pub struct QueueReference(Queue);

impl QueueReference {
    pub fn get(&self) -> Queue {
        self.0
    }
}

impl Drop for QueueReference {
    fn drop(&mut self) {
        // SAFETY: this is the reference that it holds.
        unsafe { call!(clReleaseCommandQueue(self.0.raw())) };
    }
}

impl Memory {
    /// From the bytes of an argument that the kernel takes as a memory object. `None` for a null one.
    pub fn in_argument(bytes: &[u8]) -> Option<Self> {
        Some(usize::from_ne_bytes(bytes.try_into().ok()?)).filter(|&handle| handle != 0).map(Self)
    }

    pub fn value<T: Pod>(self, name: cl_mem_info) -> Result<T> {
        self.query(name).value()
    }

    pub fn context(self) -> Result<Context> {
        Context::of(self.query(CL_MEM_CONTEXT))
    }
}
