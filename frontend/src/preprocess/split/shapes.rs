//! Shapes that a run of tokens can have, told by brackets and keywords alone.

use crate::preprocess::origin::Carried;
use crate::syntax::{Keywords, Symbol, Token, TokenKind, sym};

/// The `{` of `… name[N] = { … };`, whose `=` is at `equals`.
pub(super) fn array_body<T: Carried>(tokens: &[T], equals: usize) -> Option<usize> {
    let mut declarator = &tokens[..equals];
    while last(declarator) == sym::R_BRACKET {
        let outside = before_group(declarator, sym::L_BRACKET, sym::R_BRACKET)?;
        declarator = Some(outside).filter(|outside| outside.len() + 2 < declarator.len())?;
    }
    let (end, initializer) = tokens[equals + 1..].split_last()?;
    let is_array = declarator.len() < equals && declarator.last()?.token().kind() == TokenKind::Identifier;
    let is_whole = is_array && end.token().symbol() == sym::SEMICOLON;
    (is_whole && before_group(initializer, sym::L_BRACE, sym::R_BRACE)?.is_empty()).then_some(equals + 1)
}

/// Whether the tokens look like `type name ( … ) {`, which no statement does.
fn begins_definition<T: Carried>(tokens: &[T]) -> bool {
    const LONGEST_HEAD: usize = 1024;
    let is_word = |carried: &T| {
        let (kind, symbol) = (carried.token().kind(), carried.token().symbol());
        kind == TokenKind::Identifier && (Keywords::C.has_specifier(symbol) || !Keywords::C.contains(symbol))
    };
    let ends_head = |carried: &T| {
        matches!(carried.token().symbol(), sym::L_BRACE | sym::R_BRACE | sym::SEMICOLON | sym::EQ)
    };
    let Some(end) = tokens.iter().take(LONGEST_HEAD).position(ends_head) else { return false };
    let name = before_group(without_attributes(&tokens[..end]), sym::L_PAREN, sym::R_PAREN);
    tokens[end].token().symbol() == sym::L_BRACE
        && matches!(name, Some([first, .., name]) if is_word(first) && is_word(name))
}

fn last<T: Carried>(tokens: &[T]) -> Symbol {
    tokens.last().map_or(sym::EMPTY, |last| last.token().symbol())
}

/// What comes before the bracketed group that `tokens` end with.
fn before_group<T: Carried>(tokens: &[T], open: Symbol, close: Symbol) -> Option<&[T]> {
    if last(tokens) != close {
        return None;
    }
    let mut depth = 0;
    let opening = tokens.iter().rposition(|carried| {
        let symbol = carried.token().symbol();
        depth += i64::from(symbol == close) - i64::from(symbol == open);
        depth == 0
    });
    opening.map(|opening| &tokens[..opening])
}

fn without_attributes<T: Carried>(mut tokens: &[T]) -> &[T] {
    loop {
        if let Some(before) = before_group(tokens, sym::L_PAREN, sym::R_PAREN)
            && matches!(last(before), sym::__ATTRIBUTE__ | sym::__ATTRIBUTE)
        {
            tokens = &before[..before.len() - 1];
        } else if let Some(before) = before_group(tokens, sym::L_BRACKET, sym::R_BRACKET)
            && tokens[before.len() + 1].token().symbol() == sym::L_BRACKET
        {
            tokens = before;
        } else {
            return tokens;
        }
    }
}

/// Whether a `{` after these tokens opens the members of a struct, union or enum.
pub(super) fn ends_with_tag<T: Carried>(tokens: &[T]) -> bool {
    let words =
        tokens.iter().rev().take_while(|carried| carried.token().kind() == TokenKind::Identifier).count();
    let tokens = match &tokens[..tokens.len() - words] {
        // `enum E : type`
        [name @ .., colon] if colon.token().symbol() == sym::COLON => name,
        _ => without_attributes(tokens),
    };
    let is_keyword = |tokens: &[T]| matches!(last(tokens), sym::STRUCT | sym::UNION | sym::ENUM);
    is_keyword(tokens)
        || tokens.split_last().is_some_and(|(_, before)| is_keyword(without_attributes(before)))
}

/// Whether a `{` after these tokens opens a namespace or a linkage specification.
pub(in crate::preprocess) fn opens_scope<T: Carried>(head: &[T]) -> bool {
    let token = |index: usize| head.get(index).map_or(Token::END, |carried| carried.token());
    match (token(0).symbol(), token(1).symbol()) {
        (sym::NAMESPACE, _) | (sym::INLINE, sym::NAMESPACE) => true,
        (sym::EXTERN, _) => head.len() == 2 && token(1).kind() == TokenKind::String,
        _ => false,
    }
}

/// Whether the tokens look like a declaration that no function or class holds.
pub(super) fn begins_outer_declaration<T: Carried>(tokens: &[T]) -> bool {
    let symbol = |index: usize| tokens.get(index).map(|carried| carried.token().symbol());
    match symbol(0) {
        Some(sym::TEMPLATE | sym::NAMESPACE) => true,
        Some(sym::PUBLIC | sym::PROTECTED | sym::PRIVATE) => false,
        Some(sym::CLASS | sym::STRUCT) if matches!(symbol(2), Some(sym::L_BRACE | sym::COLON)) => true,
        _ => begins_definition(tokens),
    }
}
