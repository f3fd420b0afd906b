//! Pack expansions and folds (C++17 17.5.3, 8.1.6). A pattern is read once to find its packs, and then again
//! for each of their elements.

use std::ops::Range;

use crate::check::cpp::PackCursor;
use crate::diagnostic::errors;
use crate::parse::expression::{compound_assignment, infix};
use crate::parse::{Parsed, Parser};
use crate::syntax::{Symbol, TokenIndex, TokenKind, sym};
use crate::tree::ExprId;
use crate::types::Type;

/// An element of a list.
pub(super) struct Element<T> {
    pub value: T,
    /// Whether it stands for all the elements of a pack that has no arguments yet.
    pub is_open_ended: bool,
}

impl Parser<'_, '_> {
    /// `pattern ...?`
    pub(super) fn expandable<T>(
        &mut self,
        pattern: impl Fn(&mut Self) -> Parsed<T>,
        add: impl FnMut(&mut Self, Element<T>),
    ) -> Parsed<()> {
        self.expansion(|parser| Ok((pattern(parser)?, parser.eat(sym::ELLIPSIS))), add).map(drop)
    }

    /// The same for a pattern that says itself whether it is expanded. That is also the result.
    pub(super) fn expansion<T>(
        &mut self,
        pattern: impl Fn(&mut Self) -> Parsed<(T, bool)>,
        mut add: impl FnMut(&mut Self, Element<T>),
    ) -> Parsed<bool> {
        let (start, at, checkpoint) = (self.mark(), self.here(), self.check.checkpoint());
        let packs = self.check.env.packs();
        let (outer, named, was_open_ended) = (packs.cursor(), packs.named_count(), packs.is_open_ended());
        if outer == PackCursor::Outside {
            packs.move_to(PackCursor::Searching);
        }
        let first = pattern(self);
        self.check.env.packs().move_to(outer);
        let (value, is_expansion) = first?;
        if !is_expansion {
            add(self, Element { value, is_open_ended: false });
            return Ok(false);
        }
        let (end, lengths) = (self.mark(), self.check.env.packs().take_named(named));
        let Some(&(length, _)) = lengths.first() else {
            if !self.check.has_errors_after(checkpoint) {
                self.check.log.error(at, errors::expansion_without_pack());
            }
            return Ok(true);
        };
        self.check.roll_back(checkpoint);
        if let Some(&(other, at)) = lengths.iter().find(|(other, _)| *other != length) {
            // A member template's own pack has no length yet, beside one of its class that has.
            if self.check.env.level() > 0 {
                self.rewind(start);
                self.check.env.packs().select(PackCursor::Unbound, false);
                self.cpp.peeked = None;
                let outcome = pattern(self);
                self.check.env.packs().take_named(named);
                self.check.env.packs().select(outer, was_open_ended);
                add(self, Element { value: outcome?.0, is_open_ended: true });
                return Ok(true);
            }
            self.check.log.error(at, errors::pack_length_mismatch(other, length));
            return Ok(true);
        }
        self.check.mode.count_expansion(length * (end.0 - start.0)).map_err(|limit| self.fail(limit))?;
        let outcome = (0..length).try_for_each(|index| {
            self.rewind(start);
            self.check.env.packs().select(PackCursor::Element(index), false);
            self.cpp.peeked = None;
            let (value, _) = pattern(self)?;
            self.check.env.packs().take_named(named);
            let is_open_ended = self.check.env.packs().is_open_ended();
            add(self, Element { value, is_open_ended });
            Ok(())
        });
        self.check.env.packs().select(outer, was_open_ended);
        outcome.map(|()| self.rewind(end)).map(|()| true)
    }

    /// Tells the pattern around a lambda of the packs that the lambda leaves to it, and returns whether there are any.
    /// This is for one with a `...` of its own, which holds each pack whole. Any other holds just one element.
    pub(super) fn name_unexpanded_packs(&mut self, lambda: Range<usize>, at: TokenIndex) -> bool {
        let has_ellipsis = || self.tokens[lambda.clone()].iter().any(|token| token.symbol() == sym::ELLIPSIS);
        if !self.check.env.frame().has_packs
            || self.check.env.packs().cursor() == PackCursor::Outside
            || !has_ellipsis()
        {
            return false;
        }
        let (named, mut names) = (self.check.env.packs().named_count(), Vec::new());
        self.looking_ahead(0, |parser| parser.unexpanded_names(lambda.end, &mut names));
        for name in names {
            self.check.name_if_pack(name, at);
        }
        self.check.env.packs().named_count() > named
    }

    /// Adds the names before `end` that no `...` there applies to. The tokens cannot be parsed yet, so this goes by
    /// their brackets and commas.
    fn unexpanded_names(&mut self, end: usize, names: &mut Vec<Symbol>) {
        let (first, mut element, mut is_fold) = (names.len(), names.len(), false);
        while self.position < end {
            let (position, before) = (self.position, self.tokens[self.position - 1]);
            let group_end = match self.symbol() {
                sym::L_PAREN | sym::L_BRACKET | sym::L_BRACE => Some(self.past_group(position)),
                sym::LT if before.kind() == TokenKind::Identifier => self.looking_ahead(0, Self::past_angles),
                _ => None,
            };
            match (self.symbol(), group_end.filter(|&group_end| group_end <= end)) {
                (_, Some(group_end)) => {
                    self.advance();
                    _ = self.nested(|parser| {
                        parser.unexpanded_names(group_end, names);
                        Ok(())
                    });
                    self.seek(group_end);
                    continue;
                }
                (sym::ELLIPSIS, _) if before.symbol() == sym::SIZEOF => {
                    self.seek(self.past_group(position + 1) - 1)
                }
                (sym::ELLIPSIS, _) => {
                    let is_binary = is_operator(before.symbol()) && before.symbol() == self.ahead(1).symbol();
                    is_fold |= is_binary || matches!(before.symbol(), sym::L_PAREN | sym::COMMA);
                    names.truncate(element);
                }
                (sym::COMMA | sym::SEMICOLON, _) => element = names.len(),
                _ if matches!(before.symbol(), sym::DOT | sym::ARROW | sym::COLON_COLON) => {}
                _ => names.extend(self.name()),
            }
            self.advance();
        }
        if is_fold {
            names.truncate(first);
        }
    }

    /// The `...` of the fold in the parentheses that open here, if they hold one.
    pub(super) fn find_fold(&self) -> Option<usize> {
        if !self.check.env.frame().has_packs {
            return None;
        }
        let symbol = |position: usize| self.tokens.get(position).map_or(sym::R_PAREN, |token| token.symbol());
        let mut position = self.position + 1;
        loop {
            position = match symbol(position) {
                sym::R_PAREN => return None,
                sym::L_PAREN | sym::L_BRACKET | sym::L_BRACE => self.past_group(position),
                sym::ELLIPSIS => {
                    let (before, after) = (symbol(position - 1), symbol(position + 1));
                    let is_binary = before == after && before != sym::GT && before != sym::SHR;
                    let is_fold = before == sym::L_PAREN
                        || (is_operator(before) && (is_binary || after == sym::R_PAREN))
                        || (before == sym::STAR && matches!(after, sym::DOT | sym::ARROW));
                    if is_fold {
                        return Some(position);
                    }
                    position + 1
                }
                _ => position + 1,
            };
        }
    }

    /// `fold: (unary op)? ... (op unary)?`, with its `...` at `ellipsis`.
    pub fn fold(&mut self, ellipsis: usize) -> Parsed<ExprId> {
        let has_left = self.position < ellipsis;
        let symbol = |position: usize| self.tokens.get(position).map_or(sym::EMPTY, |token| token.symbol());
        // `.*` and `->*` are two tokens each.
        let is_selection =
            matches!(symbol(if has_left { ellipsis - 2 } else { ellipsis + 1 }), sym::DOT | sym::ARROW);
        let at =
            TokenIndex(if has_left { ellipsis - 1 - usize::from(is_selection) } else { ellipsis + 1 } as u32);
        let operator = symbol(at.0 as usize);
        let mut operands = Vec::new();
        let is_right_fold = has_left && self.fold_operands(&mut operands)?;
        if has_left {
            self.expect(operator)?;
            if is_selection {
                self.expect(sym::STAR)?;
            }
        }
        self.expect(sym::ELLIPSIS)?;
        let has_right = if is_selection {
            self.eat(operator) && self.eat(sym::STAR)
        } else {
            is_operator(operator) && self.eat(operator)
        };
        let is_left_fold = has_right && self.fold_operands(&mut operands)?;
        if is_left_fold == is_right_fold {
            return Ok(self.check.invalid(at, errors::fold_operands()));
        }
        let mut combine = |left: ExprId, right: ExprId| match infix(operator) {
            Some((op, _)) => self.infix(op, left, right, at),
            None if operator == sym::DOT => self.check.select_member(left, right, at),
            None if operator == sym::ARROW => self.check.select_through(left, right, at),
            None if operator == sym::COMMA => self.comma(left, right, at),
            None => self.assign(compound_assignment(operator), left, right, at),
        };
        let operands = operands.into_iter();
        let folded = if is_left_fold {
            operands.reduce(combine)
        } else {
            operands.rev().reduce(|right, left| combine(left, right))
        };
        self.check.tree.set_last_name(None);
        Ok(folded.unwrap_or_else(|| match operator {
            sym::AMP_AMP | sym::PIPE_PIPE => {
                self.check.tree.constant(Type::BOOL, (operator == sym::AMP_AMP).into(), at)
            }
            sym::COMMA => self.check.tree.nothing(at),
            _ => self.check.invalid(at, errors::empty_fold(operator)),
        }))
    }

    /// Returns whether the operand has a pack.
    fn fold_operands(&mut self, operands: &mut Vec<ExprId>) -> Parsed<bool> {
        let named = self.check.env.packs().named_count();
        let outer = self.check.env.packs().move_to(PackCursor::Outside);
        let operand =
            |parser: &mut Self| Ok((parser.unary()?, parser.check.env.packs().named_count() > named));
        let outcome = self.expansion(operand, |_, element| operands.push(element.value));
        self.check.env.packs().move_to(outer);
        outcome
    }
}

fn is_operator(symbol: Symbol) -> bool {
    infix(symbol).is_some() || compound_assignment(symbol).is_some() || matches!(symbol, sym::COMMA | sym::EQ)
}
