//! Block literals (OpenCL C 6.14).

use super::declarator::Naming;
use super::{Parsed, Parser};
use crate::check::Attributes;
use crate::scope::Parameter;
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::Type;

impl Parser<'_, '_> {
    /// `block-literal: ^ block-head { block-item* }`
    pub(super) fn block_literal(&mut self) -> Parsed<ExprId> {
        let at = self.advance();
        let (result, parameters) = self.block_head(at)?;
        let first = self.pending_stmts.len();
        self.check.begin_closure(result, &parameters, at);
        let end = self.nested(Self::braces);
        let body = self.block_since(first, at);
        let literal = self.check.end_closure(body, end.as_ref().ok().copied());
        end.map(|_| literal)
    }

    /// `block-head: (function-suffix | specifiers abstract-declarator)?`. The result's type need not be written.
    fn block_head(&mut self, at: TokenIndex) -> Parsed<(Option<Type>, Vec<Parameter>)> {
        let (result, suffix) = match self.symbol() {
            sym::L_BRACE => return Ok((None, Vec::new())),
            sym::L_PAREN => (None, self.function_suffix(&mut Attributes::default())?),
            _ => {
                let specifiers = self.specifiers()?;
                let declaration = self.declared(&specifiers, Naming::Absent)?;
                match declaration.ty.as_function().zip(declaration.function) {
                    Some((signature, suffix)) => (Some(signature.result), suffix),
                    None => {
                        return Ok((Some(self.check.types().result_type(declaration.ty, at)), Vec::new()));
                    }
                }
            }
        };
        self.check.types().forbid_variadic_block(suffix.is_variadic, at);
        Ok((result, suffix.parameters))
    }
}
