//! `asm` with no instructions, which programs use to hide a value from the optimiser or to keep accesses in order.

use super::statement::Purpose;
use super::{Parsed, Parser};
use crate::diagnostic::errors;
use crate::syntax::{TokenKind, sym};
use crate::tree::{ExprId, StmtId, StmtKind};
use crate::types::Type;

impl Parser<'_, '_> {
    /// `assembly-declaration: __asm ( string+ ) ;`
    pub(super) fn assembly_declaration(&mut self) -> Parsed<()> {
        self.advance();
        self.parenthesized(Self::no_instructions)?;
        self.expect_semicolon()
    }

    /// `assembly: asm (volatile | inline)* ( string+ (: outputs (: inputs (: clobbers)?)?)? )`
    pub(super) fn assembly_statement(&mut self) -> Parsed<StmtId> {
        let (first, at) = (self.pending_stmts.len(), self.advance());
        while matches!(
            self.symbol(),
            sym::VOLATILE
                | sym::__VOLATILE
                | sym::__VOLATILE__
                | sym::INLINE
                | sym::__INLINE
                | sym::__INLINE__
        ) {
            self.advance();
        }
        if self.is(sym::GOTO) {
            return Err(self.fail(errors::inline_assembly()));
        }
        self.parenthesized(|parser| parser.no_instructions().and_then(|()| parser.assembly_operands()))?;
        Ok(self.block_since(first, at))
    }

    fn no_instructions(&mut self) -> Parsed<()> {
        let at = self.here();
        if self.string_bytes()?.is_some_and(|text| !text.trim_ascii().is_empty()) {
            self.check.log.error(at, errors::inline_assembly());
        }
        Ok(())
    }

    /// Two lists of `([ name ])? string+ ( expression )`, and one of `string+`, each after a colon.
    fn assembly_operands(&mut self) -> Parsed<()> {
        let (mut list, mut outputs) = (0, Vec::new());
        loop {
            match self.symbol() {
                sym::COLON => list += 1,
                sym::COLON_COLON => list += 2,
                _ => break,
            }
            self.advance();
            while self.is(sym::L_BRACKET) || self.token.kind() == TokenKind::String {
                self.assembly_operand(list, &mut outputs)?;
                if !self.eat(sym::COMMA) {
                    break;
                }
            }
        }
        // No instruction changes them.
        for output in outputs.into_iter().flatten() {
            let unchanged = self.check.cast(Type::VOID, output, self.check.tree[output].at);
            self.push_effect(unchanged);
        }
        Ok(())
    }

    /// An input whose constraint is an output's number shares that one's register, and so is assigned to it.
    fn assembly_operand(&mut self, list: u32, outputs: &mut Vec<Option<ExprId>>) -> Parsed<()> {
        if self.is(sym::L_BRACKET) {
            self.seek(self.past_group(self.position));
        }
        let (at, constraint) = (self.here(), self.string_bytes()?.unwrap_or_default());
        let constraint = String::from_utf8_lossy(&constraint);
        let is_tied = constraint.contains(|character: char| character.is_ascii_digit() || character == '[');
        let tied_to = constraint.parse().ok().and_then(|number: usize| outputs.get_mut(number)?.take());
        let effect = match (list, tied_to) {
            (3.., _) if constraint == "memory" => self.check.compiler_fence(at),
            (3.., _) => return Ok(()),
            (1, _) if !self.is_cpp => {
                return self.parenthesized(Self::expression).map(|place| outputs.push(Some(place)));
            }
            (_, Some(output)) => {
                let input = self.parenthesized(Self::expression)?;
                self.check.assign(output, input, at)
            }
            _ if is_tied => return Err(self.fail(errors::inline_assembly())),
            _ => {
                let operand = self.parenthesized(|parser| parser.full_expression(Purpose::Effect))?;
                self.check.cast(Type::VOID, operand, at)
            }
        };
        self.push_effect(effect);
        Ok(())
    }

    fn push_effect(&mut self, effect: ExprId) {
        let at = self.check.tree[effect].at;
        self.pending_stmts.push(self.check.tree.statement(StmtKind::Expr(effect), at));
    }
}
