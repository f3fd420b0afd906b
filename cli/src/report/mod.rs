//! Everything that a build says.

mod message;
mod render;

pub use message::{Message, did_you_mean};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// With the source line.
    #[default]
    Human,
    /// One line for each place.
    Short,
    /// Events on standard output, beside short diagnostics on standard error.
    Json,
}
