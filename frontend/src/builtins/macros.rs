//! The predefined macros.

use super::cpp_macros;
use crate::dialect::{CodeOptions, Dialect, Family, Feature, Language, Standard, Target, Version};

/// Each text is what follows the name in a `#define`.
enum Definition {
    Always(&'static str),
    With(Feature, &'static str),
    Computed(fn(&Dialect) -> Option<&'static str>),
}

/// What follows the name in the `#define` of a predefined macro: ` 120`, or `(x) (x)` if it has parameters.
pub fn predefined_macro(name: &str, dialect: &Dialect) -> Option<&'static str> {
    if !dialect.has_opencl_library() && !is_common_with_c(name) {
        return None;
    }
    if dialect.language == Language::Cpp
        && let Some(text) = cpp_macros::definition(name, dialect.version)
    {
        return text;
    }
    match MACROS.get(name) {
        Some(Definition::Always(text)) => Some(text),
        Some(&Definition::With(feature, text)) => dialect.has(feature).then_some(text),
        Some(Definition::Computed(text)) => text(dialect),
        None => Feature::from_name(name).filter(|&feature| dialect.has(feature)).map(|_| " 1"),
    }
}

/// Every distinct identifier of a unit is asked about, and most can be turned away by how they begin.
pub fn may_be_predefined(name: &str) -> bool {
    name.starts_with(|first: char| first == '_' || first.is_ascii_uppercase())
        || name.starts_with("cl")
        || name.starts_with("kernel_")
}

/// Every name that is a predefined macro in some dialect.
pub fn predefined_macro_names() -> impl Iterator<Item = &'static str> {
    MACROS.keys().copied().chain(Feature::names()).chain(cpp_macros::names())
}

/// C reserves only names with an underscore in front. Of those, it lacks the ones that speak of OpenCL.
fn is_common_with_c(name: &str) -> bool {
    let prefixes = ["__OPENCL_", "__opencl_", "__IMAGE_", "__kernel_", "__cl_"];
    name.starts_with('_') && !prefixes.iter().any(|prefix| name.starts_with(prefix))
}

fn standard(dialect: &Dialect) -> Option<&'static str> {
    Some(match dialect.language {
        Language::OpenCl | Language::Cpp | Language::C(Standard::C99) => " 199901L",
        Language::C(Standard::C11) => " 201112L",
        Language::C(Standard::C17) => " 201710L",
    })
}

fn version(dialect: &Dialect) -> Option<&'static str> {
    Some(match dialect.version {
        Version::Cl10 => " 100",
        Version::Cl11 => " 110",
        Version::Cl12 => " 120",
        Version::Cl20 => " 200",
        Version::Cl30 => " 300",
        Version::Cl31 => " 310",
    })
}

fn by_width(dialect: &Dialect, narrow: &'static str, wide: &'static str) -> Option<&'static str> {
    Some(if dialect.target == Target::Spirv64 { wide } else { narrow })
}

fn on_triple(dialect: &Dialect, family: Family, target: Target) -> Option<&'static str> {
    (dialect.family == family && dialect.target == target).then_some(" 1")
}

fn in_plain_c(dialect: &Dialect, text: &'static str) -> Option<&'static str> {
    (!dialect.has_opencl_library()).then_some(text)
}

fn since_2_0(dialect: &Dialect, text: &'static str) -> Option<&'static str> {
    (dialect.version >= Version::Cl20).then_some(text)
}

macro_rules! macros {
    (
        constants { $($($name:tt)|+ = $value:literal,)* }
        optional { $($feature:ident: $($optional_name:tt = $optional_value:literal),+;)* }
        computed { $($($computed_name:tt)|+ => $compute:expr,)* }
    ) => {
        static MACROS: phf::Map<&str, Definition> = phf::phf_map! {
            $($($name)|+ => Definition::Always(concat!(" ", $value)),)*
            $($($optional_name => Definition::With(Feature::$feature, concat!(" ", $optional_value)),)+)*
            $($($computed_name)|+ => Definition::Computed($compute),)*
        };
    };
}

macros! {
    constants {
        // The language and the compiler.
        "__spvc__" | "__STDC__" = "1",
        // Programs ask for clang where they want its dialect, as they ask clang for GCC.
        "__clang__" = "1", "__clang_major__" = "22", "__clang_minor__" = "1", "__clang_patchlevel__" = "0",
        "__clang_version__" = "\"22.1.0 (spvc)\"",
        "__VERSION__" = "\"spvc, compatible with Clang 22.1.0\"",
        "__clang_literal_encoding__" = "\"UTF-8\"", "__clang_wide_literal_encoding__" = "\"UTF-32\"",
        "__cl_clang_bitfields" | "__cl_clang_non_portable_kernel_param_types" | "cl_clang_storage_class_specifiers" = "1",
        "__cl_clang_function_pointers" | "__cl_clang_variadic_functions" = "1",
        "__NO_MATH_ERRNO__" = "1",
        "__STDC_HOSTED__" = "0",
        "__STDC_NO_COMPLEX__" | "__STDC_NO_THREADS__" | "__STDC_NO_VLA__" | "__STDC_NO_ATOMICS__" = "1",
        "__STDC_UTF_16__" | "__STDC_UTF_32__" = "1",
        "CL_VERSION_1_0" = "100", "CL_VERSION_1_1" = "110", "CL_VERSION_1_2" = "120",
        "CL_VERSION_2_0" = "200", "CL_VERSION_3_0" = "300", "CL_VERSION_3_1" = "310",
        "NULL" = "((void *)0)",

        // The target.
        "__ENDIAN_LITTLE__" | "__LITTLE_ENDIAN__" = "1",
        "__BYTE_ORDER__" | "__ORDER_LITTLE_ENDIAN__" = "1234",
        "__ORDER_BIG_ENDIAN__" = "4321",
        "__ORDER_PDP_ENDIAN__" = "3412",
        "__SIZEOF_SHORT__" = "2",
        "__SIZEOF_INT__" | "__SIZEOF_WCHAR_T__" | "__SIZEOF_WINT_T__" | "__SIZEOF_FLOAT__" = "4",
        "__SIZEOF_LONG__" | "__SIZEOF_LONG_LONG__" | "__SIZEOF_DOUBLE__" | "__SIZEOF_LONG_DOUBLE__" = "8",
        "__INT8_TYPE__" | "__INT_LEAST8_TYPE__" | "__INT_FAST8_TYPE__" = "signed char",
        "__UINT8_TYPE__" | "__UINT_LEAST8_TYPE__" | "__UINT_FAST8_TYPE__" = "unsigned char",
        "__INT16_TYPE__" | "__INT_LEAST16_TYPE__" | "__INT_FAST16_TYPE__" = "short",
        "__UINT16_TYPE__" | "__UINT_LEAST16_TYPE__" | "__UINT_FAST16_TYPE__" = "unsigned short",
        "__INT32_TYPE__" | "__INT_LEAST32_TYPE__" | "__INT_FAST32_TYPE__" = "int",
        "__UINT32_TYPE__" | "__UINT_LEAST32_TYPE__" | "__UINT_FAST32_TYPE__" = "unsigned int",
        "__INT64_TYPE__" | "__INT_LEAST64_TYPE__" | "__INT_FAST64_TYPE__" | "__INTMAX_TYPE__" = "long",
        "__UINT64_TYPE__" | "__UINT_LEAST64_TYPE__" | "__UINT_FAST64_TYPE__" | "__UINTMAX_TYPE__" = "unsigned long",
        "__WCHAR_TYPE__" | "__WINT_TYPE__" = "int",
        "__CHAR16_TYPE__" = "unsigned short", "__CHAR32_TYPE__" = "unsigned int",

        // The limits of integers.
        "CHAR_BIT" | "__CHAR_BIT__" = "8",
        "CHAR_MAX" | "SCHAR_MAX" | "__SCHAR_MAX__" = "127",
        "CHAR_MIN" | "SCHAR_MIN" = "(-127 - 1)",
        "UCHAR_MAX" = "255",
        "SHRT_MAX" | "__SHRT_MAX__" = "32767",
        "SHRT_MIN" = "(-32767 - 1)",
        "USHRT_MAX" = "65535",
        "INT_MAX" | "__INT_MAX__" | "__WCHAR_MAX__" | "__WINT_MAX__" | "FP_ILOGBNAN" = "2147483647",
        "INT_MIN" | "FP_ILOGB0" = "(-2147483647 - 1)",
        "UINT_MAX" = "0xffffffff",
        "LONG_MAX" | "__LONG_MAX__" | "__LONG_LONG_MAX__" | "__INTMAX_MAX__" = "0x7fffffffffffffffL",
        "LONG_MIN" = "(-0x7fffffffffffffffL - 1)",
        "ULONG_MAX" = "0xffffffffffffffffUL",
        "__INT8_MAX__" | "__INT_LEAST8_MAX__" | "__INT_FAST8_MAX__" = "127",
        "__UINT8_MAX__" | "__UINT_LEAST8_MAX__" | "__UINT_FAST8_MAX__" = "255",
        "__INT16_MAX__" | "__INT_LEAST16_MAX__" | "__INT_FAST16_MAX__" = "32767",
        "__UINT16_MAX__" | "__UINT_LEAST16_MAX__" | "__UINT_FAST16_MAX__" = "65535",
        "__INT32_MAX__" | "__INT_LEAST32_MAX__" | "__INT_FAST32_MAX__" = "2147483647",
        "__UINT32_MAX__" | "__UINT_LEAST32_MAX__" | "__UINT_FAST32_MAX__" = "4294967295U",
        "__INT64_MAX__" | "__INT_LEAST64_MAX__" | "__INT_FAST64_MAX__" = "9223372036854775807L",
        "__UINT64_MAX__" | "__UINT_LEAST64_MAX__" | "__UINT_FAST64_MAX__" | "__UINTMAX_MAX__" = "18446744073709551615UL",
        "__BOOL_WIDTH__" = "1", "__SHRT_WIDTH__" = "16",
        "__INT_WIDTH__" | "__WCHAR_WIDTH__" | "__WINT_WIDTH__" = "32",
        "__LONG_WIDTH__" | "__LLONG_WIDTH__" | "__INTMAX_WIDTH__" | "__UINTMAX_WIDTH__" = "64",

        // The limits of floating point.
        "FLT_RADIX" | "DBL_RADIX" | "HALF_RADIX" | "__FLT_RADIX__" = "2",
        "FLT_DIG" | "__FLT_DIG__" = "6", "DBL_DIG" | "__DBL_DIG__" = "15",
        "HALF_DIG" | "__FLT16_DIG__" = "3",
        "FLT_MANT_DIG" | "__FLT_MANT_DIG__" = "24", "DBL_MANT_DIG" | "__DBL_MANT_DIG__" = "53",
        "HALF_MANT_DIG" | "__FLT16_MANT_DIG__" = "11",
        "FLT_MAX_10_EXP" | "__FLT_MAX_10_EXP__" = "38", "DBL_MAX_10_EXP" | "__DBL_MAX_10_EXP__" = "308",
        "HALF_MAX_10_EXP" | "__FLT16_MAX_10_EXP__" = "4",
        "FLT_MAX_EXP" | "__FLT_MAX_EXP__" = "128", "DBL_MAX_EXP" | "__DBL_MAX_EXP__" = "1024",
        "HALF_MAX_EXP" | "__FLT16_MAX_EXP__" = "16",
        "FLT_MIN_10_EXP" | "__FLT_MIN_10_EXP__" = "(-37)", "DBL_MIN_10_EXP" | "__DBL_MIN_10_EXP__" = "(-307)",
        "HALF_MIN_10_EXP" | "__FLT16_MIN_10_EXP__" = "(-4)",
        "FLT_MIN_EXP" | "__FLT_MIN_EXP__" = "(-125)", "DBL_MIN_EXP" | "__DBL_MIN_EXP__" = "(-1021)",
        "HALF_MIN_EXP" | "__FLT16_MIN_EXP__" = "(-13)",
        "__FLT_DECIMAL_DIG__" = "9", "__DBL_DECIMAL_DIG__" | "__DECIMAL_DIG__" = "17", "__FLT16_DECIMAL_DIG__" = "5",
        "__FLT_DENORM_MIN__" = "0x1.0p-149f", "__DBL_DENORM_MIN__" = "0x1.0p-1074", "__FLT16_DENORM_MIN__" = "0x1.0p-24f16",
        "__FLT_HAS_DENORM__" | "__FLT_HAS_INFINITY__" | "__FLT_HAS_QUIET_NAN__" = "1",
        "__DBL_HAS_DENORM__" | "__DBL_HAS_INFINITY__" | "__DBL_HAS_QUIET_NAN__" = "1",
        "__FLT16_HAS_DENORM__" | "__FLT16_HAS_INFINITY__" | "__FLT16_HAS_QUIET_NAN__" = "1",
        "__FLT16_MAX__" = "0x1.ffcp15f16", "__FLT16_MIN__" = "0x1.0p-14f16", "__FLT16_EPSILON__" = "0x1.0p-10f16",
        "FLT_MAX" | "__FLT_MAX__" | "MAXFLOAT" = "0x1.fffffep127f",
        "FLT_MIN" | "__FLT_MIN__" = "0x1.0p-126f",
        "FLT_EPSILON" | "__FLT_EPSILON__" = "0x1.0p-23f",
        "DBL_MAX" | "__DBL_MAX__" = "0x1.fffffffffffffp1023",
        "DBL_MIN" | "__DBL_MIN__" = "0x1.0p-1022",
        "DBL_EPSILON" | "__DBL_EPSILON__" = "0x1.0p-52",
        "HALF_MAX" = "0x1.ffcp15h",
        "HALF_MIN" = "0x1.0p-14h",
        "HALF_EPSILON" = "0x1.0p-10h",
        "HUGE_VAL" = "(__builtin_huge_val())",
        "HUGE_VALF" = "(__builtin_huge_valf())",
        "INFINITY" = "(__builtin_inff())",
        "NAN" = "(__builtin_nanf(\"\"))",

        // Mathematical constants, as `double`, `float` and `half`.
        "M_E" = "2.71828182845904523536", "M_E_F" = "2.718281828459f", "M_E_H" = "2.718281h",
        "M_LOG2E" = "1.44269504088896340736", "M_LOG2E_F" = "1.442695040888f", "M_LOG2E_H" = "1.442695h",
        "M_LOG10E" = "0.43429448190325182765", "M_LOG10E_F" = "0.434294481903f", "M_LOG10E_H" = "0.434294h",
        "M_LN2" = "0.69314718055994530942", "M_LN2_F" = "0.693147180559f", "M_LN2_H" = "0.693147h",
        "M_LN10" = "2.30258509299404568402", "M_LN10_F" = "2.302585092994f", "M_LN10_H" = "2.302585h",
        "M_PI" = "3.14159265358979323846", "M_PI_F" = "3.141592653589f", "M_PI_H" = "3.141592h",
        "M_PI_2" = "1.57079632679489661923", "M_PI_2_F" = "1.570796326794f", "M_PI_2_H" = "1.570796h",
        "M_PI_4" = "0.78539816339744830962", "M_PI_4_F" = "0.785398163397f", "M_PI_4_H" = "0.785398h",
        "M_1_PI" = "0.31830988618379067154", "M_1_PI_F" = "0.318309886183f", "M_1_PI_H" = "0.318309h",
        "M_2_PI" = "0.63661977236758134308", "M_2_PI_F" = "0.636619772367f", "M_2_PI_H" = "0.636619h",
        "M_2_SQRTPI" = "1.12837916709551257390", "M_2_SQRTPI_F" = "1.128379167095f", "M_2_SQRTPI_H" = "1.128379h",
        "M_SQRT2" = "1.41421356237309504880", "M_SQRT2_F" = "1.414213562373f", "M_SQRT2_H" = "1.414213h",
        "M_SQRT1_2" = "0.70710678118654752440", "M_SQRT1_2_F" = "0.707106781186f", "M_SQRT1_2_H" = "0.707106h",

        "CLK_LOCAL_MEM_FENCE" = "1",
        "CLK_GLOBAL_MEM_FENCE" = "2",

        // The orders and scopes of clang's atomic builtins.
        "__ATOMIC_RELAXED" = "0", "__ATOMIC_CONSUME" = "1", "__ATOMIC_ACQUIRE" = "2", "__ATOMIC_RELEASE" = "3",
        "__ATOMIC_ACQ_REL" = "4", "__ATOMIC_SEQ_CST" = "5",
        "__OPENCL_MEMORY_SCOPE_WORK_ITEM" = "0", "__OPENCL_MEMORY_SCOPE_WORK_GROUP" = "1",
        "__OPENCL_MEMORY_SCOPE_DEVICE" = "2", "__OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES" = "3",
        "__OPENCL_MEMORY_SCOPE_SUB_GROUP" = "4",
        "__MEMORY_SCOPE_SYSTEM" = "0", "__MEMORY_SCOPE_DEVICE" = "1", "__MEMORY_SCOPE_WRKGRP" = "2",
        "__MEMORY_SCOPE_WVFRNT" = "3", "__MEMORY_SCOPE_SINGLE" = "4", "__MEMORY_SCOPE_CLUSTR" = "5",

        // The fields of a sampler: bit 0, bits 1 to 3, and bits 4 and 5.
        "CLK_NORMALIZED_COORDS_FALSE" = "0", "CLK_NORMALIZED_COORDS_TRUE" = "1",
        "CLK_ADDRESS_NONE" = "0", "CLK_ADDRESS_CLAMP_TO_EDGE" = "2", "CLK_ADDRESS_CLAMP" = "4",
        "CLK_ADDRESS_REPEAT" = "6", "CLK_ADDRESS_MIRRORED_REPEAT" = "8",
        "CLK_FILTER_NEAREST" = "0x10", "CLK_FILTER_LINEAR" = "0x20",

        // Channel orders and channel types have the host API's numbers.
        "CLK_R" = "0x10B0", "CLK_A" = "0x10B1", "CLK_RG" = "0x10B2", "CLK_RA" = "0x10B3",
        "CLK_RGB" = "0x10B4", "CLK_RGBA" = "0x10B5", "CLK_BGRA" = "0x10B6", "CLK_ARGB" = "0x10B7",
        "CLK_INTENSITY" = "0x10B8", "CLK_LUMINANCE" = "0x10B9", "CLK_Rx" = "0x10BA", "CLK_RGx" = "0x10BB",
        "CLK_RGBx" = "0x10BC", "CLK_DEPTH" = "0x10BD", "CLK_DEPTH_STENCIL" = "0x10BE", "CLK_sRGB" = "0x10BF",
        "CLK_sRGBx" = "0x10C0", "CLK_sRGBA" = "0x10C1", "CLK_sBGRA" = "0x10C2", "CLK_ABGR" = "0x10C3",
        "CLK_SNORM_INT8" = "0x10D0", "CLK_SNORM_INT16" = "0x10D1",
        "CLK_UNORM_INT8" = "0x10D2", "CLK_UNORM_INT16" = "0x10D3",
        "CLK_UNORM_SHORT_565" = "0x10D4", "CLK_UNORM_SHORT_555" = "0x10D5", "CLK_UNORM_INT_101010" = "0x10D6",
        "CLK_SIGNED_INT8" = "0x10D7", "CLK_SIGNED_INT16" = "0x10D8", "CLK_SIGNED_INT32" = "0x10D9",
        "CLK_UNSIGNED_INT8" = "0x10DA", "CLK_UNSIGNED_INT16" = "0x10DB", "CLK_UNSIGNED_INT32" = "0x10DC",
        "CLK_HALF_FLOAT" = "0x10DD", "CLK_FLOAT" = "0x10DE",
        "CLK_UNORM_INT24" = "0x10DF", "CLK_UNORM_INT_101010_2" = "0x10E0",
        "CLK_UNSIGNED_INT_RAW10_EXT" = "0x10E3", "CLK_UNSIGNED_INT_RAW12_EXT" = "0x10E4",
        "CLK_UNORM_INT10X6_EXT" = "0x10E1", "CLK_UNORM_INT_2_101010_EXT" = "0x10E5",
        "CLK_UNSIGNED_INT10X6_EXT" = "0x10E6", "CLK_UNSIGNED_INT12X4_EXT" = "0x10E7",
        "CLK_UNSIGNED_INT14X2_EXT" = "0x10E8", "CLK_UNORM_INT12X4_EXT" = "0x10E9", "CLK_UNORM_INT14X2_EXT" = "0x10EA",
    }
    optional {
        Pipes: "CLK_NULL_RESERVE_ID" = "((reserve_id_t)0)";
        Fp16: "__half" = "half";
        DeviceEnqueue:
            "MAX_WORK_DIM" = "3",
            "CLK_NULL_QUEUE" = "((queue_t)0)", "CLK_NULL_EVENT" = "((clk_event_t)0)",
            "CLK_ENQUEUE_FLAGS_NO_WAIT" = "0", "CLK_ENQUEUE_FLAGS_WAIT_KERNEL" = "1",
            "CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP" = "2", "CLK_PROFILING_COMMAND_EXEC_TIME" = "1",
            "CL_COMPLETE" = "0", "CL_RUNNING" = "1", "CL_SUBMITTED" = "2", "CL_QUEUED" = "3",
            "CLK_SUCCESS" = "0", "CLK_OUT_OF_RESOURCES" = "(-5)", "CLK_INVALID_ARG_SIZE" = "(-51)",
            "CLK_INVALID_EVENT_WAIT_LIST" = "(-57)", "CLK_EVENT_ALLOCATION_FAILURE" = "(-100)",
            "CLK_ENQUEUE_FAILURE" = "(-101)", "CLK_INVALID_QUEUE" = "(-102)", "CLK_INVALID_NDRANGE" = "(-160)",
            "CLK_DEVICE_QUEUE_FULL" = "(-161)";
    }
    computed {
        "__OPENCL_VERSION__" | "__OPENCL_C_VERSION__" => version,
        "__STDC_VERSION__" => standard,
        // clang claims to be this GCC. The drivers that are made from it do not.
        "__GNUC__" => |dialect| in_plain_c(dialect, " 4"),
        "__GNUC_MINOR__" => |dialect| in_plain_c(dialect, " 2"),
        "__GNUC_PATCHLEVEL__" | "__GNUC_STDC_INLINE__" => |dialect| in_plain_c(dialect, " 1"),
        // As in clang, where only OpenCL is optimised by default.
        "__OPTIMIZE__" => |dialect| dialect.has_opencl_library().then_some(" 1"),
        "__NO_INLINE__" => |dialect| (!dialect.has_opencl_library()).then_some(" 1"),
        "__FAST_RELAXED_MATH__" | "__FAST_MATH__" => |dialect| dialect.code.contains(CodeOptions::FAST_RELAXED_MATH).then_some(" 1"),
        "__FINITE_MATH_ONLY__" => |dialect| {
            Some(if dialect.code.contains(CodeOptions::FINITE_MATH_ONLY) { " 1" } else { " 0" })
        },
        "__kernel_exec" | "kernel_exec" => |_| {
            Some("(X, T) __kernel __attribute__((work_group_size_hint(X, 1, 1))) __attribute__((vec_type_hint(T)))")
        },

        "__EMBEDDED_PROFILE__" => |dialect| dialect.code.contains(CodeOptions::INEXACT_MAD).then_some(" 1"),
        "__IMAGE_SUPPORT__" => |dialect| (!dialect.switched_off.contains(Feature::Images)).then_some(" 1"),

        "__SPIRV__" | "__SPIRV" => |dialect| (dialect.family == Family::SpirV).then_some(" 1"),
        "__SPIR__" | "__SPIR" => |dialect| (dialect.family == Family::Spir).then_some(" 1"),
        "__SPIRV32__" | "__SPIRV32" => |dialect| on_triple(dialect, Family::SpirV, Target::Spirv32),
        "__SPIRV64__" | "__SPIRV64" => |dialect| on_triple(dialect, Family::SpirV, Target::Spirv64),
        "__SPIR32__" | "__SPIR32" => |dialect| on_triple(dialect, Family::Spir, Target::Spirv32),
        "__SPIR64__" | "__SPIR64" => |dialect| on_triple(dialect, Family::Spir, Target::Spirv64),
        "__LP64__" | "_LP64" => |dialect| (dialect.target == Target::Spirv64).then_some(" 1"),
        "__SIZEOF_POINTER__" | "__SIZEOF_SIZE_T__" | "__SIZEOF_PTRDIFF_T__" => |dialect| by_width(dialect, " 4", " 8"),
        "__POINTER_WIDTH__" | "__SIZE_WIDTH__" | "__PTRDIFF_WIDTH__" | "__INTPTR_WIDTH__" | "__UINTPTR_WIDTH__" => |dialect| {
            by_width(dialect, " 32", " 64")
        },
        "__SIZE_TYPE__" | "__UINTPTR_TYPE__" => |dialect| by_width(dialect, " unsigned int", " unsigned long"),
        "__PTRDIFF_TYPE__" | "__INTPTR_TYPE__" => |dialect| by_width(dialect, " int", " long"),
        "__PTRDIFF_MAX__" | "__INTPTR_MAX__" => |dialect| by_width(dialect, " 2147483647", " 0x7fffffffffffffffL"),
        "__SIZE_MAX__" | "__UINTPTR_MAX__" => |dialect| by_width(dialect, " 0xffffffffU", " 0xffffffffffffffffUL"),

        "CLK_IMAGE_MEM_FENCE" => |dialect| since_2_0(dialect, " 4"),
        "ATOMIC_VAR_INIT" => |dialect| since_2_0(dialect, "(value) (value)"),
        "ATOMIC_FLAG_INIT" => |dialect| since_2_0(dialect, " 0"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_macro_is_turned_away_by_its_beginning() {
        assert_eq!(predefined_macro_names().find(|name| !may_be_predefined(name)), None);
    }
}
