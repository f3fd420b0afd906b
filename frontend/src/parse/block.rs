//! Block literals (OpenCL C 6.14).

use super::declarator::Naming;
use super::{Parsed, Parser};
use crate::check::Derivation;
use crate::scope::Parameter;
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::Type;

impl Parser<'_> {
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

    /// `block-head: (parameter-list | specifiers abstract-declarator)?`. The result's type need not be written.
    fn block_head(&mut self, at: TokenIndex) -> Parsed<(Option<Type>, Box<[Parameter]>)> {
        if self.is(sym::L_BRACE) {
            return Ok((None, Box::default()));
        }
        if self.is(sym::L_PAREN) {
            let Derivation::Function { parameters, variadic } = self.parameter_list()? else {
                unreachable!("a parameter list derives a function")
            };
            self.check.forbid_variadic_block(variadic, at);
            return Ok((None, parameters));
        }
        let specifiers = self.specifiers()?;
        let (declared, _) = self.declared(&specifiers, Naming::Absent)?;
        Ok(match declared.ty.as_function().zip(declared.parameters) {
            Some((signature, parameters)) => {
                self.check.forbid_variadic_block(signature.variadic, at);
                (Some(signature.result), parameters)
            }
            None => (Some(self.check.result_type(declared.ty, at)), Box::default()),
        })
    }
}
