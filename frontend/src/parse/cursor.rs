//! Moving through the tokens, reporting the unexpected ones, and finding the way back after an error.

use super::{Abandoned, Parsed, Parser};
use crate::diagnostic::{Anchor, Message, Note, errors};
use crate::lex::describe_stray;
use crate::stack::with_room;
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};

/// The most parentheses, blocks and the like that may be open at once. A flat chain is not nesting.
const MAX_NESTING: u32 = 4096;

/// A position to come back to. The token there may be the second half of a `>>`.
#[derive(Clone, Copy)]
pub(super) struct Mark(pub usize, pub Token);

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn seek(&mut self, position: usize) {
        self.position = position;
        self.token = self.ahead(0);
    }

    #[inline]
    pub(super) fn ahead(&self, distance: usize) -> Token {
        self.tokens.get(self.position + distance).copied().unwrap_or(Token::END)
    }

    #[inline]
    pub fn symbol(&self) -> Symbol {
        self.token.symbol()
    }

    /// The current token, or the last one if there are no more.
    #[inline]
    pub(super) fn here(&self) -> TokenIndex {
        TokenIndex(self.position.min(self.tokens.len().saturating_sub(1)) as u32)
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.position, self.token)
    }

    pub(super) fn rewind(&mut self, Mark(position, token): Mark) {
        (self.position, self.token) = (position, token);
    }

    /// Looks at what comes `distance` tokens ahead, and comes back.
    pub(super) fn looking_ahead<T>(&mut self, distance: usize, look: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        if distance > 0 {
            self.seek(self.position + distance);
        }
        let seen = look(self);
        self.rewind(mark);
        seen
    }

    pub(super) fn at_end(&self) -> bool {
        self.position >= self.tokens.len()
    }

    /// Takes the current token, and returns where it was.
    #[inline]
    pub fn advance(&mut self) -> TokenIndex {
        let at = TokenIndex(self.position as u32);
        self.seek(self.position + 1);
        at
    }

    #[inline]
    pub fn is(&self, symbol: Symbol) -> bool {
        self.symbol() == symbol
    }

    #[inline]
    pub(super) fn eat(&mut self, symbol: Symbol) -> bool {
        let found = self.is(symbol);
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, symbol: Symbol) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    /// A missing `;` is reported where it belongs, which may be lines before the next token.
    #[inline]
    pub(super) fn expect_semicolon(&mut self) -> Parsed<()> {
        if self.eat(sym::SEMICOLON) {
            return Ok(());
        }
        let (reported, previous) = (self.check.log.count(), TokenIndex(self.position as u32 - 1));
        let (abandoned, is_stray) = (self.expected("`;`"), self.token.kind() == TokenKind::Stray);
        if let Some(diagnostic) = self.check.log.since(reported).first_mut().filter(|_| !is_stray) {
            diagnostic.anchor = Anchor::After(previous);
            if !matches!(self.token.symbol(), sym::R_PAREN | sym::R_BRACKET) {
                diagnostic.note(Note::Insertion(";"));
            }
        }
        Err(abandoned)
    }

    /// The current token, if it is an identifier and not a keyword.
    #[inline]
    pub fn name(&self) -> Option<Symbol> {
        self.name_of(self.token)
    }

    #[inline]
    pub(super) fn name_of(&self, token: Token) -> Option<Symbol> {
        (token.kind() == TokenKind::Identifier && !self.keywords.contains(token.symbol()))
            .then(|| token.symbol())
    }

    pub(super) fn expect_name(&mut self) -> Parsed<(Symbol, TokenIndex)> {
        match self.name() {
            Some(name) => Ok((name, self.advance())),
            None => Err(self.expected("a name")),
        }
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Abandoned {
        let found = self.symbol();
        let message = match self.token.kind() {
            TokenKind::End if self.body_follows => errors::expected_before_body(what),
            TokenKind::End => errors::expected_at_end(what),
            TokenKind::Stray => describe_stray(&found.text()),
            TokenKind::Marker if found == sym::PRAGMA_END => errors::expected_in_pragma(what),
            TokenKind::Identifier if self.keywords.contains(found) => {
                errors::expected_found_keyword(what, found)
            }
            _ => errors::expected_found(what, found),
        };
        self.fail(message)
    }

    /// Reports a syntax error at the current token.
    #[cold]
    pub(super) fn fail(&mut self, message: Message) -> Abandoned {
        if self.last_error.replace(self.position) != Some(self.position) {
            self.check.log.error(self.here(), message).is_certain = true;
        }
        Abandoned
    }

    /// Reads a rule that can hold itself.
    #[inline]
    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            let abandoned = self.fail(errors::nesting_too_deep(MAX_NESTING));
            self.seek(self.tokens.len());
            self.last_error = Some(self.position);
            return Err(abandoned);
        }
        self.depth += 1;
        let result = with_room(self.depth, || rule(self));
        self.depth -= 1;
        result
    }

    /// `( rule )`
    pub(super) fn parenthesized<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(sym::L_PAREN)?;
        let result = self.nested(rule)?;
        self.expect(sym::R_PAREN)?;
        Ok(result)
    }

    /// `rule (, rule)*`
    pub(super) fn comma_separated(&mut self, mut rule: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        rule(self)?;
        while self.eat(sym::COMMA) {
            rule(self)?;
        }
        Ok(())
    }

    /// The position just past the bracket that closes the one at `open`.
    pub(super) fn past_group(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |token: &Token| {
            depth += bracket_step(token.symbol());
            depth <= 0
        };
        self.tokens[open..].iter().position(closes).map_or(self.tokens.len(), |close| open + close + 1)
    }

    /// Skips to the next of `stops` that is outside any brackets.
    pub(super) fn skip_to(&mut self, stops: &[Symbol]) {
        while !self.at_end() && !stops.contains(&self.symbol()) {
            let is_open = bracket_step(self.symbol()) > 0;
            self.seek(if is_open { self.past_group(self.position) } else { self.position + 1 });
        }
    }

    /// Skips the rest of a statement or member that began at `start` and went wrong: past its `;` or its
    /// block, or up to the brace that closes the enclosing one. Only braces are trusted to balance.
    pub(super) fn recover(&mut self, start: usize) {
        if self.at_end() {
            return;
        }
        let step = |symbol: Symbol| i32::from(symbol == sym::L_BRACE) - i32::from(symbol == sym::R_BRACE);
        let read = &self.tokens[start..self.position];
        let mut depth: i32 = read.iter().map(|token| step(token.symbol())).sum();
        let is_loop = self.tokens.get(start).is_some_and(|token| token.symbol() == sym::FOR);
        // The semicolons in the head of a `for` do not end it.
        let mut semicolons = if is_loop { 3 } else { 1 };
        semicolons -= read.iter().filter(|token| token.symbol() == sym::SEMICOLON).count() as i32;
        while !self.at_end() && (depth > 0 || !self.is(sym::R_BRACE)) {
            let symbol = self.symbol();
            self.advance();
            depth += step(symbol);
            semicolons -= i32::from(symbol == sym::SEMICOLON);
            let ends = match symbol {
                sym::SEMICOLON => semicolons <= 0,
                sym::R_BRACE => !matches!(self.symbol(), sym::SEMICOLON | sym::COMMA | sym::R_PAREN),
                _ => false,
            };
            if depth <= 0 && ends && !self.is(sym::ELSE) {
                break;
            }
        }
    }
}

fn bracket_step(symbol: Symbol) -> i32 {
    match symbol {
        sym::L_PAREN | sym::L_BRACKET | sym::L_BRACE => 1,
        sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE => -1,
        _ => 0,
    }
}
