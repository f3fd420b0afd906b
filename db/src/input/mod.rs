//! What the queries start from: the text of files, and the settings of units. These are salsa's inputs, and so the
//! only values whose change can outdate a result.

mod file_system;
mod files;
mod unit;

pub use file_system::{Disk, FileSystem, MemoryFileSystem};
pub use files::BITCODE_MAGIC;
pub(crate) use files::{Buffer, File, Files, Spelled, Text, decode};
pub(crate) use unit::{Drafts, Unit, UnitSettings};
pub use unit::{Output, UnitId};
