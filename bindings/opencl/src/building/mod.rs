//! Has the driver build modules, which is over 95% of what an application waits for. So it builds each as late as it can,
//! once in a process, and not at all if an earlier process left its binary.

mod ahead;
mod build;
mod executable;
pub mod fallback;
mod trial;
mod variables;

pub use executable::{Executable, Part};
pub use trial::try_options;
