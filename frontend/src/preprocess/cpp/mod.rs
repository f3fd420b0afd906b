//! What the preprocessor does for C++ alone.

#[cfg(test)]
mod tests;

use crate::builtins::TypeTrait;
use crate::lex::{Attribute, Lexicon};
use crate::syntax::{Token, TokenKind, sym};

/// What `__has_feature` and `__has_extension` know of C++, by clang's names without their `cxx_`.
const FEATURES: &str =
    "access_control_sfinae aggregate_nsdmi alias_templates alignas alignof attributes auto_type
    binary_literals constexpr contextual_conversions decltype decltype_auto decltype_incomplete_return_types
    default_function_template_args defaulted_functions delegating_constructors deleted_functions
    explicit_conversions generalized_initializers generic_lambdas implicit_moves inheriting_constructors
    init_captures inline_namespaces lambdas local_type_template_args noexcept nonstatic_member_init nullptr
    override_control range_for raw_string_literals reference_qualified_functions relaxed_constexpr
    return_type_deduction rvalue_references static_assert strong_enums trailing_return unicode_literals
    unrestricted_unions user_literals variable_templates variadic_templates";

/// Older libraries ask for a type trait as a feature, without its underscores.
pub(super) fn has_feature(name: &str) -> bool {
    match name.strip_prefix("cxx_") {
        Some(name) => FEATURES.split_whitespace().any(|known| known == name),
        None => name == "underlying_type" || TypeTrait::named(&format!("__{name}")).is_some(),
    }
}

/// What `__has_cpp_attribute` and `__has_c_attribute` give, or `None` if the operand is not an attribute's name.
pub(super) fn attribute_version(operand: &[Token], lexicon: Lexicon) -> Option<u32> {
    let word = |token: Token| {
        (token.kind() == TokenKind::Identifier)
            .then(|| token.symbol().text().trim_start_matches("__").trim_end_matches("__").to_owned())
    };
    match *operand {
        [name] if lexicon == Lexicon::C => Some(match &*word(name)? {
            "deprecated" => 201904,
            "fallthrough" => 201910,
            "nodiscard" => 202003,
            "maybe_unused" => 202106,
            "noreturn" | "_Noreturn" => 202202,
            _ => 0,
        }),
        [name] => Some(match &*word(name)? {
            "carries_dependency" | "noreturn" => 200809,
            "deprecated" => 201309,
            "fallthrough" | "maybe_unused" | "nodiscard" => 201603,
            "no_unique_address" => 201803,
            _ => 0,
        }),
        [vendor, ref colons @ .., name] if is_scope_operator(colons) => {
            let (vendor, name) = (word(vendor)?, word(name)?);
            Some(Attribute::scoped(Some(&vendor), &name).is_some_and(Attribute::is_supported).into())
        }
        _ => None,
    }
}

/// C has no token `::`.
fn is_scope_operator(tokens: &[Token]) -> bool {
    let symbols = || tokens.iter().map(|token| token.symbol());
    symbols().eq([sym::COLON_COLON]) || symbols().eq([sym::COLON; 2])
}

/// The punctuator that a word such as `and` stands for (C++17 5.5), or else the token itself. Until expansion
/// is over they stay words, for `#` and `##` to spell: `atomic_ ## and`.
#[inline]
pub(super) fn without_alternative(token: Token) -> Token {
    let meaning = match token.symbol() {
        sym::WORD_AND => sym::AMP_AMP,
        sym::WORD_AND_EQ => sym::AMP_EQ,
        sym::WORD_BITAND => sym::AMP,
        sym::WORD_BITOR => sym::PIPE,
        sym::WORD_COMPL => sym::TILDE,
        sym::WORD_NOT => sym::BANG,
        sym::WORD_NOT_EQ => sym::NE,
        sym::WORD_OR => sym::PIPE_PIPE,
        sym::WORD_OR_EQ => sym::PIPE_EQ,
        sym::WORD_XOR => sym::CARET,
        sym::WORD_XOR_EQ => sym::CARET_EQ,
        _ => return token,
    };
    Token::new(TokenKind::Punctuator, meaning).with_flags(token.flags())
}
