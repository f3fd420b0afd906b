//! An OpenCL layer that has spvc compile an application's programs, and gives the driver only the kernels that are used.
//! `docs/run.md` says what a user sees.
//!
//! `clBuildProgram` compiles at once, which is quick and gives the errors, into one module for each kernel. The driver
//! builds a module when one of its kernels is first launched, or asked what only the driver knows.
//!
//! Each of these imports only from those below it. Only `api` and `driver` are `unsafe`.
//!
//! | module | job |
//! | --- | --- |
//! | `api` | The C entry points, which turn pointers into values and catch panics |
//! | `objects` | Programs and kernels as the application sees them |
//! | `building` | Has the driver build a module: late, once, and from the cache if it can |
//! | `live` | Compiles a program again when its files change |
//! | `compiler` | Sources and options to modules, and the binaries that hold those |
//! | `device` | What a device says of itself |
//! | `driver` | Safe calls to the next layer, or the driver |
//! | `cache` | The disk cache |
//! | `report` | What the user is told |
//! | `settings` | The environment variables |

mod api;
mod building;
mod cache;
mod compiler;
mod device;
mod driver;
mod live;
mod objects;
mod report;
mod settings;

/// The error is one of OpenCL's codes.
type Result<T, E = opencl_sys::cl_int> = std::result::Result<T, E>;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
