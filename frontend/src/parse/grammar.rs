//! The points at which a language departs from the rules that all share. What is written here is C's way.

use super::specifier::{Specifiers, TypeWords};
use super::{Parsed, Parser};
use crate::check::{Checker, Infix, VectorAttribute};
use crate::syntax::TokenIndex;
use crate::tree::{BinaryOp, ExprId, StmtId, Unroll};
use crate::types::Type;

/// What a full expression is for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Effect,
    Condition,
    Switch,
}

/// What a language makes of the token at which a specifier could begin.
pub(super) enum Specifier {
    /// It is for the shared rule to say.
    Common,
    Taken,
    /// The specifiers have ended.
    Absent,
}

pub(super) trait Grammar {
    fn unary(&self, parser: &mut Parser) -> Parsed<ExprId> {
        parser.c_unary()
    }

    /// The right side of an assignment.
    fn assigned(&self, parser: &mut Parser) -> Parsed<ExprId> {
        parser.assignment()
    }

    fn infix(&self, check: &mut Checker, op: Infix, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        check.infix(op, left, right, at)
    }

    fn assign(
        &self,
        check: &mut Checker,
        op: Option<BinaryOp>,
        left: ExprId,
        right: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        match op {
            Some(op) => check.compound_assign(op, left, right, at),
            None => check.assign(left, right, at),
        }
    }

    fn comma(&self, check: &mut Checker, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        check.comma(left, right, at)
    }

    fn conditional(
        &self,
        check: &mut Checker,
        test: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        check.conditional(test, then, otherwise, at)
    }

    fn full_expression(&self, parser: &mut Parser, purpose: Purpose) -> Parsed<ExprId> {
        let value = parser.expression()?;
        Ok(match purpose {
            Purpose::Effect => parser.check.discarded(value),
            Purpose::Condition => parser.check.condition(value),
            Purpose::Switch => value,
        })
    }

    /// What follows `return`.
    fn return_statement(&self, parser: &mut Parser, at: TokenIndex) -> Parsed<StmtId> {
        let value = if parser.is(crate::syntax::sym::SEMICOLON) { None } else { Some(parser.expression()?) };
        Ok(parser.check.return_statement(value, at))
    }

    /// Whether the statement that begins here has a form that C lacks.
    fn extends_statement(&self, _: &mut Parser) -> bool {
        false
    }

    /// Such a statement, onto the pending ones.
    fn extended_statement(&self, _: &mut Parser, _: Unroll) -> Parsed<()> {
        unreachable!("C extends no statement")
    }

    fn starts_type_at(&self, parser: &mut Parser, distance: usize) -> bool {
        parser.starts_c_type_at(distance)
    }

    fn type_name(&self, parser: &mut Parser) -> Parsed<Type> {
        parser.c_type_name()
    }

    fn specifier(&self, _: &mut Parser, _: &mut Specifiers, _: &mut TypeWords) -> Parsed<Specifier> {
        Ok(Specifier::Common)
    }

    /// The operand of `ext_vector_type`.
    fn vector_lanes(&self, parser: &mut Parser) -> Parsed<Option<VectorAttribute>> {
        Ok(parser.counts()?.map(|[lanes]| VectorAttribute::Lanes(lanes)))
    }

    fn starts_declaration(&self, parser: &mut Parser) -> bool {
        parser.starts_c_declaration()
    }

    fn block_declaration(&self, parser: &mut Parser) -> Parsed<()> {
        parser.c_block_declaration()
    }
}

/// C and OpenCL C.
pub(super) struct C;

impl Grammar for C {}
