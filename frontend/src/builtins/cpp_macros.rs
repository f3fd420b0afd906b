//! The predefined macros in which C++ for OpenCL differs from the OpenCL C that it builds on.

use crate::dialect::Version;

const VERSION: &str = "__OPENCL_CPP_VERSION__";

/// `None` if the name means what it does in OpenCL C, and `Some(None)` if only OpenCL C defines it.
pub(super) fn definition(name: &str, version: Version) -> Option<Option<&'static str>> {
    match name {
        VERSION => Some(Some(if version == Version::Cl20 { " 100" } else { " 202100" })),
        "__OPENCL_C_VERSION__" | "__STDC_VERSION__" => Some(None),
        _ => CONSTANTS.get(name).map(|&text| Some(text)),
    }
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    CONSTANTS.keys().copied().filter(|&name| name != "NULL").chain([VERSION])
}

/// The feature tests are those of C++17, without exceptions, RTTI and allocation.
static CONSTANTS: phf::Map<&str, &str> = phf::phf_map! {
    "NULL" => " nullptr",
    "__cplusplus" => " 201703L",
    "__CL_CPP_VERSION_1_0__" => " 100",
    "__CL_CPP_VERSION_2021__" => " 202100",

    "__cpp_alias_templates" | "__cpp_unicode_characters" | "__cpp_variadic_templates" => " 200704L",
    "__cpp_aggregate_nsdmi" | "__cpp_binary_literals" | "__cpp_decltype_auto" | "__cpp_generic_lambdas"
        | "__cpp_init_captures" | "__cpp_return_type_deduction" | "__cpp_variable_templates" => " 201304L",
    "__cpp_aggregate_bases" | "__cpp_capture_star_this" | "__cpp_constexpr" | "__cpp_fold_expressions"
        | "__cpp_hex_float" | "__cpp_range_based_for" => " 201603L",
    "__cpp_attributes" | "__cpp_nsdmi" | "__cpp_user_defined_literals" => " 200809L",
    "__cpp_decltype" => " 200707L",
    "__cpp_deduction_guides" => " 201703L",
    "__cpp_delegating_constructors" => " 200604L",
    "__cpp_digit_separators" => " 201309L",
    "__cpp_enumerator_attributes" | "__cpp_namespace_attributes" | "__cpp_nested_namespace_definitions"
        | "__cpp_nontype_template_args" | "__cpp_static_assert" => " 201411L",
    "__cpp_guaranteed_copy_elision" | "__cpp_if_constexpr" | "__cpp_inline_variables"
        | "__cpp_nontype_template_parameter_auto" | "__cpp_structured_bindings"
        | "__cpp_template_auto" => " 201606L",
    "__cpp_inheriting_constructors" => " 201511L",
    "__cpp_initializer_lists" | "__cpp_threadsafe_static_init" => " 200806L",
    "__cpp_lambdas" => " 200907L",
    "__cpp_noexcept_function_type" => " 201510L",
    "__cpp_raw_strings" | "__cpp_ref_qualifiers" | "__cpp_unicode_literals" => " 200710L",
    "__cpp_rvalue_references" => " 200610L",
    "__cpp_template_template_args" | "__cpp_variadic_using" => " 201611L",
};
