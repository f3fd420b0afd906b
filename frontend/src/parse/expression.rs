//! Expressions, from the comma down to the postfix operators (C99 6.5).

use smallvec::SmallVec;

use super::{Parsed, Parser};
use crate::check::{Infix, Prefix};
use crate::diagnostic::warnings;
use crate::syntax::{Symbol, TokenIndex, TokenKind, sym};
use crate::tree::{BinaryOp, Comparison, ExprId, LogicalOp};
use crate::types::Type;

const RELATIONAL: u8 = 7;

/// A binary operator with its precedence. The higher binds the tighter.
#[inline]
pub fn infix(symbol: Symbol) -> Option<(Infix, u8)> {
    use Infix::*;
    Some(match symbol {
        sym::STAR => (Arithmetic(BinaryOp::Multiply), 10),
        sym::SLASH => (Arithmetic(BinaryOp::Divide), 10),
        sym::PERCENT => (Arithmetic(BinaryOp::Remainder), 10),
        sym::PLUS => (Arithmetic(BinaryOp::Add), 9),
        sym::MINUS => (Arithmetic(BinaryOp::Subtract), 9),
        sym::SHL => (Arithmetic(BinaryOp::ShiftLeft), 8),
        sym::SHR => (Arithmetic(BinaryOp::ShiftRight), 8),
        sym::LT => (Compare(Comparison::Less), RELATIONAL),
        sym::GT => (Compare(Comparison::Greater), RELATIONAL),
        sym::LE => (Compare(Comparison::LessOrEqual), RELATIONAL),
        sym::GE => (Compare(Comparison::GreaterOrEqual), RELATIONAL),
        sym::EQ_EQ => (Compare(Comparison::Equal), 6),
        sym::NE => (Compare(Comparison::NotEqual), 6),
        sym::AMP => (Arithmetic(BinaryOp::And), 5),
        sym::CARET => (Arithmetic(BinaryOp::Xor), 4),
        sym::PIPE => (Arithmetic(BinaryOp::Or), 3),
        sym::AMP_AMP => (Logical(LogicalOp::And), 2),
        sym::PIPE_PIPE => (Logical(LogicalOp::Or), 1),
        _ => return None,
    })
}

#[inline]
pub(super) fn compound_assignment(symbol: Symbol) -> Option<BinaryOp> {
    Some(match symbol {
        sym::PLUS_EQ => BinaryOp::Add,
        sym::MINUS_EQ => BinaryOp::Subtract,
        sym::STAR_EQ => BinaryOp::Multiply,
        sym::SLASH_EQ => BinaryOp::Divide,
        sym::PERCENT_EQ => BinaryOp::Remainder,
        sym::AMP_EQ => BinaryOp::And,
        sym::PIPE_EQ => BinaryOp::Or,
        sym::CARET_EQ => BinaryOp::Xor,
        sym::SHL_EQ => BinaryOp::ShiftLeft,
        sym::SHR_EQ => BinaryOp::ShiftRight,
        _ => return None,
    })
}

fn step(symbol: Symbol) -> BinaryOp {
    if symbol == sym::PLUS_PLUS { BinaryOp::Add } else { BinaryOp::Subtract }
}

impl Parser<'_, '_> {
    /// `expression: assignment (, assignment)*`
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment()?;
        while self.is(sym::COMMA) {
            let at = self.advance();
            let right = self.assignment()?;
            left = self.comma(left, right, at);
        }
        Ok(left)
    }

    /// `assignment: conditional ((= | op=) assignment)?`
    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        // An index or an argument is mostly one token, which need not go through the rules between.
        if matches!(self.ahead(1).symbol(), sym::COMMA | sym::R_PAREN | sym::R_BRACKET | sym::SEMICOLON)
            && !self.is_cpp
            && (self.token.kind() == TokenKind::Number || self.name().is_some())
        {
            return self.primary();
        }
        let left = self.conditional()?;
        let op = compound_assignment(self.symbol());
        if op.is_none() && !self.is(sym::EQ) {
            return Ok(left);
        }
        let at = self.advance();
        let right = self.nested(if self.is_cpp { Self::initializer_clause } else { Self::assignment })?;
        Ok(self.assign(op, left, right, at))
    }

    /// `conditional: binary (? expression? : conditional)?`
    #[inline]
    pub fn conditional(&mut self) -> Parsed<ExprId> {
        let test = self.binary(0)?;
        if self.is(sym::QUESTION) { self.conditional_chain(test) } else { Ok(test) }
    }

    fn conditional_chain(&mut self, mut last: ExprId) -> Parsed<ExprId> {
        let mut links = SmallVec::<[(ExprId, Option<ExprId>, TokenIndex); 4]>::new();
        while self.is(sym::QUESTION) {
            let at = self.advance();
            let then = if self.is(sym::COLON) { None } else { Some(self.nested(Self::expression)?) };
            self.expect(sym::COLON)?;
            links.push((last, then, at));
            last = self.binary(0)?;
        }
        Ok(links.into_iter().rfold(last, |otherwise, (test, then, at)| {
            if self.is_cpp {
                self.check.cpp_conditional(test, then, otherwise, at)
            } else {
                self.check.conditional(test, then, otherwise, at)
            }
        }))
    }

    /// `binary: unary (operator unary)*`, with the operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Parsed<ExprId> {
        let mut left = self.unary()?;
        let mut previous = 0;
        while let Some((op, precedence)) = infix(self.symbol()).filter(|&(_, precedence)| precedence > floor)
        {
            if self.depth == self.angle_depth && matches!(self.symbol(), sym::GT | sym::SHR) {
                break;
            }
            let at = self.advance();
            if (previous, precedence) == (RELATIONAL, RELATIONAL) {
                self.check.log.warn(at, warnings::chained_comparison());
            }
            let right = self.binary(precedence)?;
            left = self.infix(op, left, right, at);
            previous = precedence;
        }
        Ok(left)
    }

    pub fn comma(&mut self, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        if self.is_cpp { self.check.cpp_comma(left, right, at) } else { self.check.comma(left, right, at) }
    }

    pub fn assign(&mut self, op: Option<BinaryOp>, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        match op {
            _ if self.is_cpp => {
                self.check.cpp_assign(self.tokens[at.0 as usize].symbol(), op, left, right, at)
            }
            Some(op) => self.check.compound_assign(op, left, right, at),
            None => self.check.assign(left, right, at),
        }
    }

    #[inline]
    pub fn infix(&mut self, op: Infix, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        if !self.is_cpp {
            return self.check.infix(op, left, right, at);
        }
        // The token is a `>>` if its first half has closed a template's arguments.
        let is_greater = op == Infix::Compare(Comparison::Greater);
        let operator = if is_greater { sym::GT } else { self.tokens[at.0 as usize].symbol() };
        self.check.cpp_infix(operator, op, left, right, at)
    }

    /// `unary: (prefix-operator | cast)* postfix | sizeof-like`
    #[inline]
    pub(super) fn unary(&mut self) -> Parsed<ExprId> {
        match self.symbol() {
            _ if self.is_cpp => self.member_selection(),
            sym::L_PAREN if self.starts_type_at(1) => self.cast(),
            sym::PLUS | sym::MINUS | sym::TILDE | sym::BANG | sym::STAR | sym::AMP => self.prefixed(),
            sym::PLUS_PLUS | sym::MINUS_MINUS | sym::EXTENSION => self.prefixed(),
            sym::SIZEOF | sym::_ALIGNOF | sym::__ALIGNOF | sym::__ALIGNOF__ => self.type_operator(),
            sym::VEC_STEP if self.keywords.contains(sym::VEC_STEP) => self.type_operator(),
            _ => {
                let operand = self.primary()?;
                self.postfix(operand)
            }
        }
    }

    fn prefixed(&mut self) -> Parsed<ExprId> {
        let (operator, at) = (self.symbol(), self.advance());
        let operand = self.nested(Self::unary)?;
        Ok(match operator {
            sym::PLUS => self.check.prefix(Prefix::Plus, operand, at),
            sym::MINUS => self.check.prefix(Prefix::Minus, operand, at),
            sym::TILDE => self.check.prefix(Prefix::Complement, operand, at),
            sym::BANG => self.check.prefix(Prefix::Not, operand, at),
            sym::STAR => self.check.dereference(operand, at),
            sym::AMP => self.check.address_of(operand, at),
            sym::EXTENSION => operand,
            _ => self.check.step(step(operator), operand, false, at),
        })
    }

    /// `cast: ( type-name ) unary | (vector-literal | compound-literal) postfix`
    fn cast(&mut self) -> Parsed<ExprId> {
        let at = self.here();
        let ty = self.parenthesized(Self::type_name)?;
        if let Some(literal) = self.literal_of(ty, at)? {
            return Ok(literal);
        }
        let operand = self.nested(Self::unary)?;
        Ok(self.check.cast(ty, operand, at))
    }

    /// `compound-literal: ( type-name ) { … }` and `vector-literal: ( type-name ) arguments`, if that is what
    /// follows the type, with the postfix operators after it.
    fn literal_of(&mut self, ty: Type, at: TokenIndex) -> Parsed<Option<ExprId>> {
        let is_list = self.is(sym::L_PAREN) && self.ahead(1).symbol() != sym::L_BRACE;
        let literal = if self.is(sym::L_BRACE) {
            let draft = self.initializer(ty)?;
            self.check.compound_literal(ty, draft, at)
        } else if ty.is_vector() && is_list && !self.starts_type_at(1) {
            self.with_arguments(|parser, parts| parser.check.vector_literal(ty, parts, at))?
        } else {
            return Ok(None);
        };
        self.postfix(literal).map(Some)
    }

    /// `sizeof-like: (sizeof | vec_step | _Alignof) (( type-name ) | unary)`
    fn type_operator(&mut self) -> Parsed<ExprId> {
        let (operator, at) = (self.symbol(), self.advance());
        let operand = if self.is(sym::L_PAREN) && self.starts_type_at(1) {
            let ty = self.parenthesized(Self::type_name)?;
            self.literal_of(ty, at)?.ok_or(ty)
        } else {
            Ok(self.nested(Self::unary)?)
        };
        let ty = operand.map_or_else(|ty| ty, |operand| self.check.measured_type(operand));
        Ok(match operator {
            sym::SIZEOF => self.check.size_of(ty, at),
            sym::VEC_STEP => self.check.lanes_of(ty, at),
            _ => self.check.alignment_of(ty, operand.ok(), at),
        })
    }

    /// `postfix: primary ([ expression ] | . name | -> name | ++ | --)*`, after the primary.
    #[inline]
    pub(super) fn postfix(&mut self, mut operand: ExprId) -> Parsed<ExprId> {
        loop {
            operand = match self.symbol() {
                sym::L_BRACKET => {
                    let at = self.advance();
                    let index = self.nested(Self::expression)?;
                    self.expect(sym::R_BRACKET)?;
                    self.check.subscript(operand, index, at)
                }
                sym::DOT => {
                    self.advance();
                    let (name, at) = self.expect_name()?;
                    self.check.member(operand, name, at)
                }
                sym::ARROW => {
                    self.advance();
                    let (name, at) = self.expect_name()?;
                    self.check.member_through(operand, name, at)
                }
                operator @ (sym::PLUS_PLUS | sym::MINUS_MINUS) => {
                    let at = self.advance();
                    self.check.step(step(operator), operand, true, at)
                }
                sym::L_PAREN => {
                    let at = self.here();
                    self.with_arguments(|parser, arguments| parser.check.call_value(operand, arguments, at))?
                }
                _ => return Ok(operand),
            };
        }
    }

    /// `arguments: ( (assignment (, assignment)*)? )`
    pub(super) fn with_arguments(
        &mut self,
        finish: impl FnOnce(&mut Self, &[ExprId]) -> ExprId,
    ) -> Parsed<ExprId> {
        let mut arguments = SmallVec::<[ExprId; 8]>::new();
        self.parenthesized(|parser| {
            if !parser.is(sym::R_PAREN) {
                arguments.push(parser.assignment()?);
                while parser.eat(sym::COMMA) {
                    arguments.push(parser.assignment()?);
                }
            }
            Ok(())
        })?;
        Ok(finish(self, &arguments))
    }
}
