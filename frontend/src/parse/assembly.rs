//! `asm` with no instructions, which programs use to hide a value from the optimiser or to keep accesses in order.

use super::{Parsed, Parser};
use crate::check::cpp::Cast;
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
        let (start, mut effects) = (self.check.checkpoint(), Vec::new());
        self.parenthesized(|parser| {
            parser.no_instructions().and_then(|()| parser.assembly_operands(&mut effects))
        })?;
        // An output may be in a temporary, which has to last until the input is assigned.
        if self.is_cpp {
            let all = self.check.tree.all_of(effects, at);
            effects = vec![self.check.full_expression(start, all)];
        }
        effects.into_iter().for_each(|effect| self.push_effect(effect));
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
    fn assembly_operands(&mut self, effects: &mut Vec<ExprId>) -> Parsed<()> {
        let (mut list, mut outputs) = (0, Vec::new());
        loop {
            match self.symbol() {
                sym::COLON => list += 1,
                sym::COLON_COLON => list += 2,
                _ => break,
            }
            self.advance();
            while self.is(sym::L_BRACKET) || self.token.kind() == TokenKind::String {
                effects.extend(self.assembly_operand(list, &mut outputs)?);
                if !self.eat(sym::COMMA) {
                    break;
                }
            }
        }
        // No instruction changes them.
        effects.extend(outputs.into_iter().flatten().map(|output| self.unused_operand(output)));
        Ok(())
    }

    /// An input whose constraint is an output's number shares that one's register, and so is assigned to it.
    fn assembly_operand(&mut self, list: u32, outputs: &mut Vec<Option<ExprId>>) -> Parsed<Option<ExprId>> {
        if self.is(sym::L_BRACKET) {
            self.seek(self.past_group(self.position));
        }
        let (at, constraint) = (self.here(), self.string_bytes()?.unwrap_or_default());
        let constraint = String::from_utf8_lossy(&constraint);
        let is_tied = constraint.contains(|character: char| character.is_ascii_digit() || character == '[');
        let tied_to = constraint.parse().ok().and_then(|number: usize| outputs.get_mut(number)?.take());
        Ok(match (list, tied_to) {
            (3.., _) => (constraint == "memory").then(|| self.check.compiler_fence(at)),
            (1, _) => {
                outputs.push(Some(self.parenthesized(Self::expression)?));
                None
            }
            (_, Some(output)) => {
                let input = self.parenthesized(Self::expression)?;
                Some(self.assign(None, output, input, at))
            }
            _ if is_tied => return Err(self.fail(errors::inline_assembly())),
            _ => Some(self.parenthesized(Self::expression).map(|input| self.unused_operand(input))?),
        })
    }

    fn unused_operand(&mut self, operand: ExprId) -> ExprId {
        let at = self.check.tree[operand].at;
        if self.is_cpp {
            self.check.cpp_cast(Cast::Static, Type::VOID, operand, at)
        } else {
            self.check.cast(Type::VOID, operand, at)
        }
    }

    fn push_effect(&mut self, effect: ExprId) {
        let at = self.check.tree[effect].at;
        self.pending_stmts.push(self.check.tree.statement(StmtKind::Expr(effect), at));
    }
}
