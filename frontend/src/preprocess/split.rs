//! Finds where items and their bodies begin and end, by brackets alone.

use super::origin::Carried;
use crate::fingerprint::Fingerprint;
use crate::syntax::{Item, Keywords, PragmaState, Symbol, Token, TokenFlags, TokenIndex, TokenKind, sym};

/// Follows the tokens of one item.
#[derive(Default)]
pub(super) struct Splitter {
    braces: u32,
    /// Parentheses and square brackets, outside braces.
    brackets: u32,
    /// The first `=` outside all brackets.
    initializer: Option<usize>,
    has_several_declarators: bool,
    function_body: Option<usize>,
}

impl Splitter {
    pub fn is_within_braces(&self) -> bool {
        self.braces > 0
    }

    /// Takes `token`, which is the last of `item`.
    #[inline(always)]
    pub fn ends_item<T: Carried>(&mut self, token: Token, item: &[T]) -> bool {
        if self.braces == 0 {
            return self.ends_outside_braces(token, item);
        }
        self.braces += u32::from(token.symbol() == sym::L_BRACE);
        self.braces -= u32::from(token.symbol() == sym::R_BRACE);
        self.braces == 0 && self.function_body.is_some()
    }

    fn ends_outside_braces<T: Carried>(&mut self, token: Token, item: &[T]) -> bool {
        let before = &item[..item.len() - 1];
        match token.symbol() {
            sym::SEMICOLON | sym::R_BRACE => return true,
            sym::L_PAREN | sym::L_BRACKET => self.brackets += 1,
            sym::R_PAREN | sym::R_BRACKET => self.brackets = self.brackets.saturating_sub(1),
            sym::COMMA if self.brackets == 0 => self.has_several_declarators = true,
            sym::EQ if self.brackets == 0 => self.initializer = self.initializer.or(Some(before.len())),
            sym::L_BRACE => {
                self.braces = 1;
                // `name(…) {` is in no expression, so an initializer before it has lost its `;`.
                let is_in_expression = (self.initializer.is_some() && !ends_with_call(before))
                    || (self.brackets > 0 && matches!(last(before), sym::L_PAREN | sym::R_PAREN));
                if !is_in_expression && !ends_with_tag(before) {
                    self.function_body = Some(before.len());
                }
            }
            _ => {}
        }
        false
    }

    /// The `{` of `… name[N] = { … };`.
    fn array_body(&self, tokens: &[Token]) -> Option<usize> {
        let equals = self.initializer.filter(|_| !self.has_several_declarators)?;
        let mut declarator = &tokens[..equals];
        while last(declarator) == sym::R_BRACKET {
            let outside = before_group(declarator, sym::L_BRACKET, sym::R_BRACKET)?;
            declarator = Some(outside).filter(|outside| outside.len() + 2 < declarator.len())?;
        }
        let initializer =
            tokens[equals + 1..].split_last().filter(|(end, _)| end.symbol() == sym::SEMICOLON)?.1;
        let is_array = declarator.len() < equals && declarator.last()?.kind() == TokenKind::Identifier;
        (is_array && before_group(initializer, sym::L_BRACE, sym::R_BRACE)?.is_empty()).then_some(equals + 1)
    }

    /// Makes the item. Its tokens begin at `start` in the run that `states` describes.
    pub fn item<T: Carried>(&self, tokens: &[T], start: u32, states: &[(TokenIndex, PragmaState)]) -> Item {
        let tokens = without_flags(tokens);
        let body_start = self.function_body.or_else(|| self.array_body(&tokens)).unwrap_or(tokens.len());
        new_item(tokens, body_start, start, states)
    }
}

pub(super) fn without_flags<T: Carried>(tokens: &[T]) -> Box<[Token]> {
    tokens.iter().map(|token| token.token().with_flags(TokenFlags::empty())).collect()
}

/// The tokens begin at `start` in the run that `states` describes.
pub(super) fn new_item(
    tokens: Box<[Token]>,
    body_start: usize,
    start: u32,
    states: &[(TokenIndex, PragmaState)],
) -> Item {
    let (earlier, later) = states.split_at(states.partition_point(|(from, _)| from.0 <= start));
    let pragmas = earlier.last().map(|&(_, state)| state).unwrap_or_default();
    let later = later.iter().map(|&(from, state)| (TokenIndex(from.0 - start), state));
    let pragma_changes: Box<[_]> = later.take_while(|(from, _)| (from.0 as usize) < tokens.len()).collect();

    let (head, body) = tokens.split_at(body_start);
    let in_head = pragma_changes.partition_point(|(from, _)| (from.0 as usize) < body_start);
    let head_fingerprint = Fingerprint::of(&(head, pragmas, &pragma_changes[..in_head], body.is_empty()));
    let fingerprint = match body {
        [] => head_fingerprint,
        _ => Fingerprint::of(&(head_fingerprint, body, &pragma_changes)),
    };
    let body_start = TokenIndex(body_start as u32);
    Item {
        tokens,
        body_start,
        is_member: false,
        is_body_read_by_heads: false,
        pragmas,
        pragma_changes,
        head_fingerprint,
        fingerprint,
        portable: Default::default(),
    }
}

/// The length of the first item among tokens that lack a closing brace or semicolon somewhere.
pub(super) fn recover<T: Carried>(tokens: &[T]) -> (usize, Splitter) {
    let mut splitter = Splitter::default();
    for (index, carried) in tokens.iter().enumerate() {
        let token = carried.token();
        if splitter.is_within_braces()
            && token.flags().contains(TokenFlags::COLUMN_ONE)
            && begins_definition(&tokens[index..])
        {
            return (index, splitter);
        }
        if splitter.ends_item(token, &tokens[..=index]) {
            return (index + 1, splitter);
        }
    }
    (tokens.len(), splitter)
}

/// Whether the tokens look like `type name ( … ) {`, which no statement does.
pub(super) fn begins_definition<T: Carried>(tokens: &[T]) -> bool {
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
    while let Some(before) = before_group(tokens, sym::L_PAREN, sym::R_PAREN)
        && matches!(last(before), sym::__ATTRIBUTE__ | sym::__ATTRIBUTE)
    {
        tokens = &before[..before.len() - 1];
    }
    tokens
}

fn ends_with_call<T: Carried>(tokens: &[T]) -> bool {
    let callee =
        before_group(tokens, sym::L_PAREN, sym::R_PAREN).and_then(<[T]>::last).map(|name| name.token());
    callee.is_some_and(|name| name.kind() == TokenKind::Identifier && !Keywords::C.contains(name.symbol()))
}

/// Whether a `{` after these tokens opens the members of a struct, union or enum.
fn ends_with_tag<T: Carried>(tokens: &[T]) -> bool {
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
