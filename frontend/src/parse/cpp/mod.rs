//! The grammar that C++ adds, and its side of [`Grammar`].

mod class;
mod declaration;
mod declarator;
mod definition;
mod expression;
mod lambda;
mod name;
mod pack;
mod primary;
mod replay;
mod specifier;
mod statement;
mod template;

pub(crate) use definition::{declare, declare_program, definition};
pub(crate) use replay::Replayed;

use super::grammar::{Grammar, Purpose, Specifier};
use super::specifier::{Specifiers, TypeWords};
use super::{Parsed, Parser};
use crate::check::{Checker, Infix, VectorAttribute};
use crate::diagnostic::errors;
use crate::syntax::{Symbol, Token, TokenIndex, sym};
use crate::tree::{BinaryOp, ExprId, StmtId, Unroll};
use crate::types::Type;

pub(super) struct Cpp;

/// What the parser keeps for C++.
#[derive(Default)]
pub(super) struct State {
    /// The last name that was read ahead, since that may have instantiated templates.
    peeked: Option<Box<name::Peeked>>,
    /// The class, name and token of a declarator that turned out to be of a member of a class template.
    postponed: Option<(Type, Symbol, TokenIndex)>,
    /// Whether the specifiers that are being read may be a constructor's or the like, which have no type.
    may_lack_type: bool,
    /// Whether the declarator is known to be a function's.
    is_function: bool,
    /// Whether `extern "C"` comes right before the declaration.
    is_extern: bool,
    /// The depth of the innermost statement expression's own block.
    result_block: Option<usize>,
}

/// A position to come back to. The token there may be the second half of a `>>`.
#[derive(Clone, Copy)]
struct Mark(usize, Token);

impl Parser<'_> {
    fn mark(&self) -> Mark {
        Mark(self.position, self.token)
    }

    fn rewind(&mut self, Mark(position, token): Mark) {
        (self.position, self.token) = (position, token);
    }

    /// Looks at what comes `distance` tokens ahead, and comes back.
    fn looking_ahead<T>(&mut self, distance: usize, look: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        if distance > 0 {
            self.seek(self.position + distance);
        }
        let seen = look(self);
        self.rewind(mark);
        seen
    }

    /// Reports a part of C++ that C++ for OpenCL leaves out, and gives up on what holds it.
    fn excluded(&mut self, feature: &str) -> super::Abandoned {
        self.fail(errors::excluded_from_cpp(feature))
    }
}

fn operator_at(check: &Checker, at: TokenIndex) -> Symbol {
    check.item().tokens[at.0 as usize].symbol()
}

impl Grammar for Cpp {
    fn unary(&self, parser: &mut Parser) -> Parsed<ExprId> {
        parser.member_selection()
    }

    fn assigned(&self, parser: &mut Parser) -> Parsed<ExprId> {
        parser.initializer_clause()
    }

    fn infix(&self, check: &mut Checker, op: Infix, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        // The token is a `>>` if its first half has closed a template's arguments.
        let operator = if op == Infix::Compare(crate::tree::Comparison::Greater) {
            sym::GT
        } else {
            operator_at(check, at)
        };
        check.cpp_infix(operator, op, left, right, at)
    }

    fn assign(
        &self,
        check: &mut Checker,
        op: Option<BinaryOp>,
        left: ExprId,
        right: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        check.cpp_assign(operator_at(check, at), op, left, right, at)
    }

    fn comma(&self, check: &mut Checker, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        check.cpp_comma(left, right, at)
    }

    fn conditional(
        &self,
        check: &mut Checker,
        test: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        check.cpp_conditional(test, then, otherwise, at)
    }

    fn full_expression(&self, parser: &mut Parser, purpose: Purpose) -> Parsed<ExprId> {
        let start = parser.check.checkpoint();
        let value = parser.expression()?;
        let value = parser.converted_for(purpose, value);
        Ok(parser.check.full_expression(start, value))
    }

    fn return_statement(&self, parser: &mut Parser, at: TokenIndex) -> Parsed<StmtId> {
        let start = parser.check.checkpoint();
        let value = match parser.symbol() {
            sym::SEMICOLON => None,
            sym::L_BRACE => Some(parser.braced_list()?),
            _ => Some(parser.expression()?),
        };
        Ok(parser.check.cpp_return(value, start, at))
    }

    fn extends_statement(&self, parser: &mut Parser) -> bool {
        parser.is_extended_statement()
    }

    fn extended_statement(&self, parser: &mut Parser, unroll: Unroll) -> Parsed<()> {
        parser.extended_statement(unroll)
    }

    fn starts_type_at(&self, parser: &mut Parser, distance: usize) -> bool {
        parser.looking_ahead(distance, |parser| parser.starts_type_id(false))
    }

    fn type_name(&self, parser: &mut Parser) -> Parsed<Type> {
        parser.type_id()
    }

    fn specifier(
        &self,
        parser: &mut Parser,
        specifiers: &mut Specifiers,
        words: &mut TypeWords,
    ) -> Parsed<Specifier> {
        parser.cpp_specifier(specifiers, words)
    }

    fn vector_lanes(&self, parser: &mut Parser) -> Parsed<Option<VectorAttribute>> {
        parser.parenthesized(|parser| {
            if let Some(parameter) = parser.lone_value_parameter(&[sym::R_PAREN])? {
                return Ok(Some(VectorAttribute::Pattern(parameter)));
            }
            let (start, reported) = (parser.position, parser.check.diagnostics.len());
            let lanes = parser.constant_expression(|parser, lanes| parser.check.positive_count(lanes))?;
            Ok(Some(lanes.map_or_else(
                || VectorAttribute::Pattern(parser.dependent_since(start, reported)),
                VectorAttribute::Lanes,
            )))
        })
    }

    fn starts_declaration(&self, parser: &mut Parser) -> bool {
        parser.looking_ahead(0, Parser::starts_cpp_declaration)
    }

    fn block_declaration(&self, parser: &mut Parser) -> Parsed<()> {
        parser.cpp_declaration()
    }
}
