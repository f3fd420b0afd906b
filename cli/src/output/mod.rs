//! All that the command writes for the user: a project's output folder with its manifest, and the single files of
//! clang's form.

mod claims;
pub mod destination;
mod folder;
mod manifest;
mod records;
pub mod reflection;
mod rendered;

pub use folder::OutputFolder;
pub use manifest::ModuleRecord;
pub use rendered::Rendered;
