//! Initializers (C99 6.7.8).

use super::{Abandoned, Parsed, Parser};
use crate::check::{Draft, ListCursor};
use crate::diagnostic::{errors, warnings};
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::Type;

impl Parser<'_, '_> {
    /// `initializer: assignment | { (entry (, entry)* ,?)? }`
    pub fn initializer(&mut self, ty: Type) -> Parsed<Draft> {
        if !self.is(sym::L_BRACE) {
            let value = self.assignment()?;
            return Ok(self.check.draft_of(value, ty));
        }
        let at = self.here();
        self.nested(|parser| {
            if ty.is_aggregate() || ty.is_error() {
                parser.aggregate_entries(ty)
            } else if ty.is_vector() {
                let mut parts = Vec::new();
                parser.entries(|parser| parser.vector_part(ty).map(|part| parts.push(part)))?;
                Ok(if parts.is_empty() {
                    parser.check.zero(ty, at)
                } else {
                    Draft::Value(parser.check.vector_of(ty.unqualified(), &parts, at))
                })
            } else {
                let is_outermost = parser.tokens[parser.position - 1].symbol() != sym::L_BRACE;
                if is_outermost && parser.ahead(1).symbol() == sym::L_BRACE {
                    parser.check.log.warn(at, warnings::many_braces());
                }
                let mut drafts = Vec::new();
                parser.entries(|parser| parser.initializer(ty).map(|draft| drafts.push(draft)))?;
                if drafts.len() > 1 {
                    parser.check.report_excess(ty, at);
                }
                Ok(drafts.into_iter().next().unwrap_or_else(|| parser.check.zero(ty, at)))
            }
        })
    }

    /// `assignment | { initializer }`. Braces hold one lane.
    fn vector_part(&mut self, vector: Type) -> Parsed<ExprId> {
        if !self.is(sym::L_BRACE) {
            return self.assignment();
        }
        let (element, _) = vector.shape().expect("a vector type");
        let Draft::Value(lane) = self.initializer(Type::scalar(element))? else {
            unreachable!("a scalar has no parts")
        };
        Ok(lane)
    }

    /// `{ (entry (, entry)* ,?)? }`
    pub(super) fn entries(&mut self, mut entry: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.advance();
        while !self.is(sym::R_BRACE) {
            entry(self)?;
            if !self.eat(sym::COMMA) {
                break;
            }
        }
        self.expect(sym::R_BRACE)
    }

    /// `entry: designation? initializer`
    fn aggregate_entries(&mut self, ty: Type) -> Parsed<Draft> {
        let mut cursor = ListCursor::new(ty);
        // `char text[] = {"abc"}` has a string for the whole.
        let (first, mut whole): (usize, Option<ExprId>) = (self.position + 1, None);
        self.entries(|parser| {
            parser.designation(&mut cursor)?;
            if parser.is(sym::L_BRACE) {
                let at = parser.here();
                let part = parser.check.next_part(&mut cursor, at);
                if part.is_some_and(|part| part.as_scalar().is_some())
                    && parser.ahead(1).symbol() != sym::R_BRACE
                {
                    parser.check.log.warn(at, warnings::braced_scalar());
                }
                let draft = parser.initializer(part.unwrap_or(Type::ERROR))?;
                if part.is_some() {
                    parser.check.put(&mut cursor, draft, at);
                }
                return Ok(());
            }
            let is_first = parser.position == first;
            let value = parser.assignment()?;
            if is_first && ty.is_array() && parser.check.tree.initializes_whole(value, ty) {
                whole = Some(value);
            } else if whole.is_some() {
                return Err(parser.fail(errors::initializer_after_string()));
            } else {
                parser.check.put_expression(&mut cursor, value);
            }
            Ok(())
        })?;
        let end = self.position - 1;
        if self.tokens[first..end].iter().any(|token| token.symbol() != sym::ZERO) {
            self.check.report_omissions(&cursor, TokenIndex(end as u32));
        }
        Ok(whole.map_or_else(|| cursor.finish(), |string| self.check.draft_of(string, ty)))
    }

    /// `designation: (. name | [ conditional (... conditional)? ])+ =`, if there is one.
    fn designation(&mut self, cursor: &mut ListCursor) -> Parsed<()> {
        if !matches!(self.symbol(), sym::DOT | sym::L_BRACKET) {
            return Ok(());
        }
        cursor.restart();
        loop {
            let (mut is_range, is_member) = (false, self.is(sym::DOT));
            self.advance();
            let is_found = if is_member {
                let (name, at) = self.expect_name()?;
                self.check.designate_member(cursor, name, at)
            } else {
                let first = self.conditional()?;
                is_range = self.eat(sym::ELLIPSIS);
                let last = if is_range { self.conditional()? } else { first };
                self.expect(sym::R_BRACKET)?;
                self.check.designate_elements(cursor, first, last)
            };
            if !is_found {
                return Err(Abandoned);
            }
            if is_range || !matches!(self.symbol(), sym::DOT | sym::L_BRACKET) {
                return self.expect(sym::EQ);
            }
            self.check.descend(cursor);
        }
    }
}
