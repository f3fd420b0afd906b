//! The builtins that Vulkan lacks or computes too loosely, as OpenCL C. This crate only holds the text: whoever links
//! compiles the functions that are asked for.

/// How the name of each function begins.
pub const LIBRARY_PREFIX: &str = "__spvc_";

macro_rules! files {
    ($($name:literal)*) => {
        /// The text of one of the library's files. `numeric.cl` includes the others.
        pub fn library_file(name: &str) -> Option<&'static str> {
            match name {
                $($name => Some(include_str!(concat!("library/", $name))),)*
                _ => None,
            }
        }
    };
}

files! {
    "arc.cl" "bits.cl" "common.cl" "conversion.cl" "erf.cl" "exact.cl" "exponential.cl" "extended.cl"
    "fma.cl" "format.cl" "gamma.cl" "generic.cl" "geometric.cl" "hyperbolic.cl" "integer.cl" "logarithm.cl"
    "numeric.cl" "polynomials.cl" "power.cl" "reduction.cl" "remainder.cl" "trigonometric.cl"
}
