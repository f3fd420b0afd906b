//! Primary expressions and calls (C99 6.5.1).

use super::{Parsed, Parser};
use crate::check::scopes::Meaning;
use crate::dialect::Feature;
use crate::index::Usage;
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};
use crate::tree::ExprId;
use crate::types::Type;

impl<'a> Parser<'_, 'a> {
    /// `primary: name | call | literal | ( expression ) | ({ block }) | block-literal | intrinsic`
    #[inline]
    pub fn primary(&mut self) -> Parsed<ExprId> {
        let symbol = self.symbol();
        match self.token.kind() {
            TokenKind::Identifier if self.keywords.contains(symbol) => self.keyword_expression(),
            TokenKind::Identifier => {
                let (at, meaning) = (self.advance(), self.check.scopes.meaning(symbol));
                self.check.noting(|notes| notes.name(symbol, at, Usage::Use));
                if self.is(sym::L_PAREN) && (meaning.is_function() || meaning == Meaning::Undeclared) {
                    return self.call(symbol, meaning, at);
                }
                Ok(self.check.name_expression(symbol, meaning, at))
            }
            TokenKind::Number => {
                let at = self.advance();
                Ok(self.check.number(symbol, at))
            }
            TokenKind::Character => {
                let at = self.advance();
                Ok(self.check.literals().character(symbol, at))
            }
            TokenKind::String => {
                let (parts, at) = self.strings()?;
                Ok(self.check.literals().string(parts, at))
            }
            _ if symbol == sym::L_PAREN => self.grouped(),
            _ if symbol == sym::CARET && self.check.dialect.has(Feature::DeviceEnqueue) => {
                self.block_literal()
            }
            _ => Err(self.expected("an expression")),
        }
    }

    fn keyword_expression(&mut self) -> Parsed<ExprId> {
        match self.symbol() {
            keyword @ (sym::TRUE | sym::FALSE) => {
                let at = self.advance();
                Ok(self.check.tree.constant(Type::BOOL, (keyword == sym::TRUE).into(), at))
            }
            sym::FUNC | sym::FUNCTION | sym::PRETTY_FUNCTION => {
                let at = self.advance();
                Ok(self.check.function_name(at))
            }
            _ => self.intrinsic(),
        }
    }

    /// `call: name arguments`, after the name.
    fn call(&mut self, name: Symbol, callee: Meaning, at: TokenIndex) -> Parsed<ExprId> {
        self.with_arguments(|parser, arguments| parser.check.call(name, callee, arguments, at))
    }

    fn grouped(&mut self) -> Parsed<ExprId> {
        if self.ahead(1).symbol() == sym::L_BRACE {
            return self.parenthesized(Self::statement_expression);
        }
        // `(min)(a, b)` is how a function is called when a macro has its name.
        let opened =
            1 + usize::from(self.ahead(1).symbol() == sym::L_PAREN && self.ahead(4).symbol() == sym::R_PAREN);
        if self.ahead(opened + 1).symbol() == sym::R_PAREN
            && self.ahead(2 * opened + 1).symbol() == sym::L_PAREN
            && let Some(name) = self.name_of(self.ahead(opened))
            && let callee = self.check.scopes.meaning(name)
            && callee.is_function()
        {
            let at = TokenIndex((self.position + opened) as u32);
            self.check.noting(|notes| notes.name(name, at, Usage::Use));
            self.seek(self.position + 2 * opened + 1);
            return self.call(name, callee, at);
        }
        self.parenthesized(Self::expression)
    }

    /// `string+`
    fn strings(&mut self) -> Parsed<(&'a [Token], TokenIndex)> {
        let (start, at) = (self.position, self.here());
        while self.token.kind() == TokenKind::String {
            self.advance();
        }
        if self.position == start {
            Err(self.expected("a string"))
        } else {
            Ok((&self.tokens[start..self.position], at))
        }
    }

    pub(super) fn string_bytes(&mut self) -> Parsed<Option<Vec<u8>>> {
        let (parts, at) = self.strings()?;
        Ok(self.check.literals().string_bytes(parts, at))
    }
}
