//! Errors in the characters and tokens of a file, and in its directives and macros.

use std::fmt::Display;

use crate::syntax::Symbol;

messages! {
    // Characters and literals
    wide_string() = "OpenCL C has no wide strings";
    func_needs_version() as missing_feature = "`__func__` needs OpenCL C 1.2";
    func_outside_function() = "`__func__` is defined only inside a function";
    empty_exponent(spelling: &str) as malformed_number = "the exponent of `{spelling}` has no digits";
    invalid_number_suffix(spelling: &str, suffix: &str) = "`{spelling}` has the invalid suffix `{suffix}`";
    number_without_digits(spelling: &str) as malformed_number = "`{spelling}` has no digits";
    invalid_octal_digit(spelling: &str) as malformed_number = "`{spelling}` is octal, so it cannot have an 8 or a 9";
    integer_too_large(spelling: &str) = "`{spelling}` does not fit in any integer type";
    missing_hexadecimal_exponent(spelling: &str) as malformed_number = "the hexadecimal `{spelling}` needs an exponent";
    invalid_literal_suffix(suffix: &str) = "a literal cannot have the suffix `{suffix}` here";
    literal_not_utf8() as invalid_utf8 = "this literal is not valid UTF-8";
    trailing_backslash() as invalid_escape = "this literal ends in a backslash";
    invalid_escape(written: &str) = "`\\{written}` is not a valid escape";
    empty_character_constant() = "a character constant cannot be empty";
    unclosed_comment() = "this comment never ends";
    directive_after_else() = "only `#endif` may follow `#else`";
    directive_without_if() = "this directive has no `#if`";
    unclosed_conditional() = "this conditional has no `#endif`";
    unclosed_string() = "this string has no closing quote";
    unclosed_character_constant() = "this character constant has no closing quote";
    invalid_utf8() = "this is not valid UTF-8; save the file as UTF-8";
    stray_curly_quote(first: char) as stray_character = "stray curly quote `{first}`; use a straight one";
    stray_dash(first: char, code: u32) as stray_character = "stray dash `{first}` (U+{code:04X}); use `-`";
    stray_byte_order_mark() as stray_character =
        "stray byte-order mark (U+FEFF), as where two files were joined; delete it";
    stray_invisible_character(code: u32) as stray_character = "stray invisible character U+{code:04X}; delete it";
    stray_terminal_escape() as stray_character = "stray escape character, as in a terminal's colour codes; delete them";
    stray_character(first: char) = "stray `{first}`";
    stray_code_point(code: u32) as stray_character = "stray character U+{code:04X}";

    // Directives and includes
    unknown_directive(name: Symbol) = "there is no directive `#{name}`";
    defined_operand() = "`defined` needs a macro name, alone or in parentheses";
    missing_macro_name() = "expected a macro name";
    invalid_macro_name(name: Symbol) = "`{name}` cannot be a macro name";
    malformed_line_directive() = "expected a line number, and perhaps a file name in quotes";
    unreadable_file(path: impl Display, reason: &str) = "cannot read `{path}`: {reason}";
    malformed_include() = "expected \"file\" or <file> after `#include`";
    missing_include(name: &str) = "cannot find the included file `{name}`";
    includes_too_deep(limit: usize) = "includes are nested more than {limit} deep";
    preprocessing_limit() = "preprocessing is too much work: macros or includes multiply here";
    error_directive(line: &str) = "{line}";

    // Conditions
    feature_test_operand(operator: impl Display) = "`{operator}` needs a name in parentheses";
    pragma_operator_operand() = "`_Pragma` needs a string literal in parentheses";
    condition_lacks_operator(found: Symbol) as condition_syntax =
        "expected an operator before `{found}` in the condition";
    condition_too_deep(limit: u32) = "the condition is nested more than {limit} deep";
    condition_division_by_zero() = "the condition divides by zero";
    condition_ends_early() as condition_syntax = "expected a value at the end of the condition";
    not_a_function_like_macro(spelling: &str) = "`{spelling}` is not a function-like macro";
    condition_lacks_value(spelling: &str) as condition_syntax = "expected a value before `{spelling}` in the condition";
    condition_lacks_token(symbol: Symbol) as condition_syntax = "expected `{symbol}` in the condition";
    condition_not_integer(spelling: &str) = "`{spelling}` is not an integer";

    // Macros
    macro_parameter_expected() as macro_parameter_syntax = "expected the name of a macro parameter";
    duplicate_macro_parameter(name: Symbol) = "the macro already has a parameter `{name}`";
    macro_parameters_unclosed() as macro_parameter_syntax = "expected `)` after the macro's parameters";
    paste_operand() = "`##` needs a token on each side";
    va_opt_unclosed() as malformed_va_opt = "`__VA_OPT__` has no `)`";
    malformed_va_opt() = "`__VA_OPT__` needs `(` after it, and cannot be nested";
    stringize_operand() = "`#` must be followed by a macro parameter";
    macros_too_deep(limit: u32) = "macro calls are nested more than {limit} deep";
    unclosed_macro_call(name: Symbol) = "this call of the macro `{name}` has no `)`";
    macro_argument_count(name: Symbol, bound: &str, wanted: usize, plural: &str, given: usize) =
        "the macro `{name}` takes {bound}{wanted} argument{plural}, but is given {given}";
    invalid_paste(spelling: &str) = "pasting gives `{spelling}`, which is not one token";

    // Pragmas
    unsupported_pragma(name: &str) = "this `{name}` pragma is not supported";
    unsupported_fp_option(option: &str) as unsupported_pragma = "`#pragma clang fp` does not support `{option}`";
    pragma_under_relaxed_math(pragma: &str) =
        "`{pragma}` cannot be honoured, since an option relaxes all of the unit's arithmetic";
    attribute_pragma(name: &str) as unsupported_pragma =
        "a pragma cannot apply the attribute `{name}`; write it on each declaration";
    unsupported_alignment_mode(mode: &str) as unsupported_pragma = "the alignment `{mode}` is not supported";
}
