//! Compile options.

use std::path::PathBuf;

use spvc_frontend::dialect::Dialect;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub(crate) dialect: Dialect,
    /// `-D` and `-U`, in order.
    pub(crate) macros: Vec<MacroOption>,
    /// `-I`, in order.
    pub(crate) include_paths: Vec<PathBuf>,
    /// `-include`, in order.
    pub(crate) forced_includes: Vec<PathBuf>,
    /// `-w`.
    pub(crate) no_warnings: bool,
    /// `-Werror`.
    pub(crate) warnings_are_errors: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MacroOption {
    /// `NAME`, `NAME=VALUE` or `NAME(PARAMETERS)=VALUE`.
    Define(String),
    Undefine(String),
}
