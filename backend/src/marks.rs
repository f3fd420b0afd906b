//! What spvc's objects tell its linker beyond SPIR-V. Each mark begins an `OpString`, which other tools pass over, so an
//! object needs no extension for them.

/// Before the name of an export that forbids contraction, which SPIR-V can say only of whole kernels.
pub(crate) const CONTRACTION_OFF: &str = "contraction_off.";

/// Before the name of a kernel that has `ContractionOff` only since it calls an import, which may need that.
pub(crate) const CONTRACTION_UNKNOWN: &str = "contraction_unknown.";

/// Before an option that the host must give to `clBuildProgram`.
pub(crate) const BUILD_OPTION: &str = "build_option.";
