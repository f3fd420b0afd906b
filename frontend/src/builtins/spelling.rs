//! Names that carry a type or a mode, such as `convert_int4_sat_rte`. Each family has one entry in the table.

use spirv::FPRoundingMode;

use super::type_names::{self, arithmetic_type, split_lanes};
use super::{Builtin, Modes, table};
use crate::dialect::Dialect;
use crate::types::{Scalar, Type};

/// What a function's name says besides its entry in the table.
#[derive(Clone, Copy, Default)]
pub(super) struct Suffix {
    /// The type of a conversion, or for loads and stores a vector of the named length.
    pub named: Option<Type>,
    /// The only type that `T` may be.
    pub fixed: Option<Type>,
    pub modes: Modes,
}

/// The key of a function's entry, and what else its name says.
pub(super) fn split<'a>(name: &'a str, dialect: &Dialect) -> (&'a str, Suffix) {
    let parts = if let Some(rest) = name.strip_prefix("convert_") {
        conversion(rest)
    } else if let Some(rest) = name.strip_prefix("as_") {
        reinterpretation(rest, dialect)
    } else if let Some(rest) = name.strip_prefix("__builtin_elementwise_") {
        elementwise_function(rest)
    } else if let Some(rest) = name.strip_prefix("__builtin_") {
        c_library_function(rest)
    } else if name.starts_with("vload") || name.starts_with("vstore") {
        load_or_store(name)
    } else if let Some(rest) = name.strip_prefix("intel_sub_group_block_") {
        block_access(rest)
    } else {
        None
    };
    parts.unwrap_or((name, Suffix::default()))
}

fn conversion(name: &str) -> Option<(&'static str, Suffix)> {
    let (name, rounding) = split_rounding(name);
    let (name, saturated) = name.strip_suffix("_sat").map_or((name, false), |name| (name, true));
    let ty = arithmetic_type(name)?;
    let suffix = Suffix { named: Some(ty), fixed: None, modes: Modes { saturated, rounding } };
    (!saturated || ty.shape()?.0.is_integer()).then_some(("convert_<type>", suffix))
}

fn reinterpretation(name: &str, dialect: &Dialect) -> Option<(&'static str, Suffix)> {
    match type_names::lookup(name, dialect)? {
        Builtin::Type(ty)
            if ty.shape().is_some() && (ty.is_pointer_sized() || arithmetic_type(name).is_some()) =>
        {
            Some(("as_<type>", Suffix { named: Some(ty.unqualified()), ..Suffix::default() }))
        }
        _ => None,
    }
}

fn load_or_store(name: &str) -> Option<(&'static str, Suffix)> {
    let (name, rounding) = split_rounding(name);
    let (stem, lanes) = split_lanes(name)?;
    let key = match (stem, lanes, rounding) {
        ("vload", 2.., None) => "vload<n>",
        ("vstore", 2.., None) => "vstore<n>",
        ("vload_half", _, None) => "vload_half<n>",
        ("vloada_half", _, None) => "vloada_half<n>",
        ("vstore_half", ..) => "vstore_half<n>",
        ("vstorea_half", ..) => "vstorea_half<n>",
        _ => return None,
    };
    let modes = Modes { saturated: false, rounding };
    Some((key, Suffix { named: Some(Type::vector(Scalar::Float, lanes)), fixed: None, modes }))
}

/// What follows `intel_sub_group_block_`, such as `read_us4`.
fn block_access(name: &str) -> Option<(&'static str, Suffix)> {
    let (stem, lanes) = split_lanes(name)?;
    let element = match stem.rsplit('_').next()? {
        "uc" => Scalar::UChar,
        "us" => Scalar::UShort,
        "ul" => Scalar::ULong,
        _ => Scalar::UInt,
    };
    if lanes == 3 || lanes == 16 && element.bits() > 16 {
        return None;
    }
    let key = table::key(&format!("intel_sub_group_block_{stem}<n>"))?;
    Some((key, Suffix { named: Some(Type::vector(element, lanes)), ..Suffix::default() }))
}

/// `__builtin_sqrt`, `__builtin_sqrtf`, `__builtin_sqrtl` and `__builtin_sqrtf16` are overloads of `sqrt`.
fn c_library_function(name: &str) -> Option<(&str, Suffix)> {
    const TYPE_GENERIC: &str = "isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan \
        isnormal isunordered signbit";
    if is_among(TYPE_GENERIC, name) {
        return Some((name, Suffix::default()));
    }
    let endings = [("", Type::DOUBLE), ("f", Type::FLOAT), ("l", Type::DOUBLE), ("f16", Type::HALF)];
    endings.into_iter().find_map(|(ending, ty)| {
        Some((math_function(name.strip_suffix(ending)?)?, Suffix { fixed: Some(ty), ..Suffix::default() }))
    })
}

/// `__builtin_elementwise_sqrt` is `sqrt`, with all its overloads.
fn elementwise_function(name: &str) -> Option<(&str, Suffix)> {
    let key = if is_among("add_sat popcount sub_sat", name) { name } else { math_function(name)? };
    Some((key, Suffix::default()))
}

/// OpenCL's name for a function of C's math library.
fn math_function(name: &str) -> Option<&str> {
    const SAME: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 \
        exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma log log10 log1p log2 logb \
        modf nextafter pow remainder remquo rint round sin sinh sqrt tan tanh tgamma trunc";
    match name {
        "nearbyint" | "roundeven" => Some("rint"),
        "scalbn" => Some("ldexp"),
        "powi" => Some("pown"),
        _ => is_among(SAME, name).then_some(name),
    }
}

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

fn split_rounding(name: &str) -> (&str, Option<FPRoundingMode>) {
    match name.rsplit_once('_') {
        Some((stem, "rte")) => (stem, Some(FPRoundingMode::RTE)),
        Some((stem, "rtz")) => (stem, Some(FPRoundingMode::RTZ)),
        Some((stem, "rtp")) => (stem, Some(FPRoundingMode::RTP)),
        Some((stem, "rtn")) => (stem, Some(FPRoundingMode::RTN)),
        _ => (name, None),
    }
}
