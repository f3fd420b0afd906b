//! Statements (C99 6.8; C++17 9).

use smallvec::SmallVec;

use super::{Abandoned, Parsed, Parser};
use crate::check::scopes::Meaning;
use crate::check::{Attributes, CaseRange};
use crate::diagnostic::{errors, warnings};
use crate::index::Usage;
use crate::scope::Parameter;
use crate::syntax::{TokenIndex, sym};
use crate::tree::{ExprId, StmtId, StmtKind, Unroll};
use crate::types::Type;

/// What a full expression is for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Effect,
    Condition,
    Switch,
}

impl Parser<'_, '_> {
    /// `function-body: { block-item* }`, in the scope of the parameters.
    pub(super) fn function_body(&mut self, result: Type, parameters: &[Parameter]) -> StmtId {
        let at = self.here();
        self.check.begin_function(result, parameters);
        if let Ok(end) = self.braces() {
            self.pending_stmts.extend(self.check.implicit_return(end));
            self.check.end_function(result, end);
        }
        self.block_since(0, at)
    }

    /// `{ local-labels block-item* }`, onto the pending statements. Returns the closing brace.
    pub(super) fn braces(&mut self) -> Parsed<TokenIndex> {
        let open = self.here();
        self.expect(sym::L_BRACE)?;
        let has_local_labels = self.is(sym::LABEL);
        if has_local_labels {
            self.local_labels();
        }
        while !self.is(sym::R_BRACE) && !self.at_end() {
            let start = self.position;
            if self.block_item().is_err() {
                self.recover(start);
            }
        }
        if has_local_labels {
            self.check.control.end_local_labels();
        }
        if self.at_end() {
            if self.last_error.replace(self.position) != Some(self.position) {
                self.check.log.error(open, errors::unclosed_brace());
            }
            return Err(Abandoned);
        }
        Ok(self.advance())
    }

    /// `local-labels: (__label__ name (, name)* ;)*`
    #[cold]
    fn local_labels(&mut self) {
        let mut names = Vec::new();
        let mut declaration = |parser: &mut Self| loop {
            parser.advance();
            names.push(parser.expect_name()?);
            if !parser.is(sym::COMMA) {
                return parser.expect_semicolon();
            }
        };
        while self.is(sym::LABEL) {
            let start = self.position;
            if declaration(self).is_err() {
                self.recover(start);
            }
        }
        self.check.begin_local_labels(&names);
    }

    /// Takes the pending statements from `first` on, as one statement.
    pub(super) fn block_since(&mut self, first: usize, at: TokenIndex) -> StmtId {
        let statement = match self.pending_stmts[first..] {
            // An initialization would count as one of the enclosing block.
            [only] if !matches!(self.check.tree[only].kind, StmtKind::Initialize(..)) => only,
            ref several => self.check.tree.block(several, at),
        };
        self.pending_stmts.truncate(first);
        statement
    }

    /// Reads a rule whose declarations end with it, as even those in the condition of an `if` do (C99 6.8.4).
    fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.check.scopes.open_block();
        let outcome = rule(self);
        self.check.scopes.close_block();
        outcome
    }

    /// Reads a rule in a block of its own, and gives the statements that it leaves as one.
    fn in_block(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<StmtId> {
        let (first, at) = (self.pending_stmts.len(), self.here());
        let outcome = self.scoped(rule);
        let block = self.block_since(first, at);
        outcome.map(|()| block)
    }

    /// The same for a statement whose parentheses may declare variables, and which comes after those.
    fn with_head(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<StmtId>) -> Parsed<StmtId> {
        let outer = self.check.scopes.begin_condition();
        let statement =
            self.in_block(|parser| rule(parser).map(|statement| parser.pending_stmts.push(statement)));
        self.check.scopes.end_condition(outer);
        statement
    }

    /// `{ block-item* }`, inside the parentheses of a statement expression.
    pub(super) fn statement_expression(&mut self) -> Parsed<ExprId> {
        if !self.check.is_in_function() {
            return Err(self.fail(errors::statement_expression_outside_function()));
        }
        let first = self.pending_stmts.len();
        self.check.control.begin_statement_expression(self.here());
        let outcome = self.scoped(Self::braces);
        let end = self.here();
        let value = self.check.flow().end_statement_expression(&self.pending_stmts[first..], end);
        self.pending_stmts.truncate(first);
        outcome.map(|_| value)
    }

    /// `block-item: label | declaration | statement`
    fn block_item(&mut self) -> Parsed<()> {
        if self.label()? {
            return Ok(());
        }
        if self.starts_declaration() { self.declaration() } else { self.statement() }
    }

    /// `label: name : attributes | case conditional (... conditional)? : | default :`, if there is one.
    fn label(&mut self) -> Parsed<bool> {
        let at = self.here();
        let label = match self.name() {
            Some(name) if self.ahead(1).symbol() == sym::COLON => {
                self.advance();
                self.check.noting(|notes| notes.label(name, at, Usage::Definition));
                self.check.flow().label(name, at)
            }
            None if self.eat(sym::CASE) => {
                let first = self.conditional()?;
                let last = if self.eat(sym::ELLIPSIS) { self.conditional()? } else { first };
                self.check.case(Some(CaseRange { first, last }), at)
            }
            None if self.eat(sym::DEFAULT) => self.check.case(None, at),
            _ => return Ok(false),
        };
        self.pending_stmts.push(label);
        self.expect(sym::COLON)?;
        Ok(true)
    }

    /// `label* statement`, as the body of another statement.
    pub(super) fn substatement(&mut self) -> Parsed<StmtId> {
        let body = |parser: &mut Self| {
            if parser.is(sym::L_BRACE) {
                return parser.braces().map(drop);
            }
            while parser.label()? {}
            // In C++ a declaration is a statement too.
            if parser.is_cpp && parser.starts_declaration() {
                parser.declaration()
            } else {
                parser.statement()
            }
        };
        self.in_block(|parser| parser.nested(body))
    }

    /// `statement: hint* (block | if | switch | loop | jump ; | expression? ;)`, onto the pending statements.
    fn statement(&mut self) -> Parsed<()> {
        let unroll = self.hints()?;
        let statement = match self.symbol() {
            sym::L_BRACE => self.substatement()?,
            sym::IF if self.is_cpp && self.ahead(1).symbol() == sym::CONSTEXPR => {
                self.with_head(Self::constexpr_if)?
            }
            sym::IF => self.with_head(Self::if_statement)?,
            sym::SWITCH => self.with_head(Self::switch_statement)?,
            sym::WHILE => self.with_head(|parser| parser.while_statement(unroll))?,
            sym::DO => self.scoped(|parser| parser.do_statement(unroll))?,
            sym::FOR => self.with_head(|parser| parser.nested(|parser| parser.for_statement(unroll)))?,
            sym::TRY if self.is_cpp => return Err(self.excluded("exceptions")),
            sym::L_BRACKET if self.starts_standard_attribute() => {
                self.attributes(&mut Attributes::default())?;
                return self.nested(Self::block_item);
            }
            sym::SEMICOLON => {
                self.advance();
                return Ok(());
            }
            _ => {
                let statement = self.simple_statement()?;
                self.expect_semicolon()?;
                statement
            }
        };
        self.pending_stmts.push(statement);
        Ok(())
    }

    /// `hint: #pragma unroll conditional? | #pragma nounroll | attributes`
    #[inline]
    fn hints(&mut self) -> Parsed<Unroll> {
        let (at, mut attributes) = (self.here(), Attributes::default());
        loop {
            attributes.unroll = match self.symbol() {
                sym::__ATTRIBUTE | sym::__ATTRIBUTE__ => {
                    self.gnu_attributes(&mut attributes)?;
                    continue;
                }
                sym::PRAGMA_NOUNROLL => {
                    self.advance();
                    Unroll::Never
                }
                sym::PRAGMA_UNROLL => {
                    self.advance();
                    let count = if self.is(sym::PRAGMA_END) { None } else { Some(self.conditional()?) };
                    count.map_or(Unroll::Fully, |count| self.check.unroll_count(count))
                }
                _ => break,
            };
            if !self.is(sym::PRAGMA_END) {
                self.check.log.warn(self.here(), warnings::extra_pragma_tokens());
                self.skip_to(&[sym::PRAGMA_END]);
            }
            self.expect(sym::PRAGMA_END)?;
        }
        if attributes.unroll != Unroll::Unspecified
            && !matches!(self.symbol(), sym::FOR | sym::WHILE | sym::DO)
        {
            self.check.log.warn(at, warnings::unroll_without_loop());
        }
        Ok(attributes.unroll)
    }

    /// `goto name | continue | break | return expression? | assembly | expression`
    fn simple_statement(&mut self) -> Parsed<StmtId> {
        let (keyword, at) = (self.symbol(), self.here());
        if matches!(keyword, sym::GOTO | sym::CONTINUE | sym::BREAK | sym::RETURN) {
            self.advance();
        }
        match keyword {
            sym::GOTO => {
                let (name, at) = self.expect_name()?;
                self.check.noting(|notes| notes.label(name, at, Usage::Use));
                Ok(self.check.flow().goto(name, at))
            }
            sym::CONTINUE => Ok(self.check.flow().continue_statement(at)),
            sym::BREAK => Ok(self.check.flow().break_statement(at)),
            sym::RETURN if self.is_cpp => self.cpp_return(at),
            sym::RETURN => {
                let value = if self.is(sym::SEMICOLON) { None } else { Some(self.expression()?) };
                Ok(self.check.return_statement(value, at))
            }
            sym::__ASM | sym::__ASM__ | sym::ASM
                if self.check.scopes.meaning(keyword) == Meaning::Undeclared =>
            {
                self.assembly_statement()
            }
            _ => {
                let value = self.full_expression(Purpose::Effect)?;
                Ok(self.check.flow().expression(value, at))
            }
        }
    }

    /// An expression that is no part of another, converted for its purpose.
    #[inline]
    pub(super) fn full_expression(&mut self, purpose: Purpose) -> Parsed<ExprId> {
        if self.is_cpp {
            return self.cpp_full_expression(purpose, Self::expression);
        }
        let value = self.expression()?;
        Ok(match purpose {
            Purpose::Effect => self.check.discarded(value),
            Purpose::Condition => self.check.condition(value),
            Purpose::Switch => value,
        })
    }

    /// `condition: expression | condition-variable`
    pub fn condition(&mut self, purpose: Purpose) -> Parsed<ExprId> {
        if self.is_cpp && self.starts_type_at(0) {
            self.condition_variable(purpose)
        } else {
            self.full_expression(purpose)
        }
    }

    /// `init-statement? condition`, in the parentheses of `if` or `switch`. Only C++ has the first.
    fn selector(&mut self, purpose: Purpose) -> Parsed<ExprId> {
        if self.is_cpp && self.has_semicolon() {
            self.init_statement()?;
        }
        self.condition(purpose)
    }

    /// `if: if ( init-statement? condition ) statement (else statement)?`. A chain of `else if` does not nest.
    fn if_statement(&mut self) -> Parsed<StmtId> {
        let mut branches = SmallVec::<[(ExprId, StmtId, TokenIndex); 2]>::new();
        let (mut reaches_test, mut reaches_end) = (self.check.control.is_reachable(), false);
        let otherwise = loop {
            let at = self.advance();
            let condition = self.parenthesized(|parser| parser.selector(Purpose::Condition))?;
            self.check
                .control
                .set_reachable(reaches_test && self.check.tree.may_differ_from(Some(condition), false));
            branches.push((condition, self.substatement()?, at));
            reaches_end |= self.check.control.is_reachable();
            reaches_test &= self.check.tree.may_differ_from(Some(condition), true);
            self.check.control.set_reachable(reaches_test);
            if !self.eat(sym::ELSE) {
                break None;
            } else if !self.is(sym::IF) || self.is_cpp && self.if_needs_own_block() {
                break Some(self.substatement()?);
            }
        };
        self.check.control.set_reachable(reaches_end || self.check.control.is_reachable());
        let chain = branches.into_iter().rfold(otherwise, |otherwise, (condition, then, at)| {
            Some(self.check.tree.statement(StmtKind::If { condition, then, otherwise }, at))
        });
        Ok(chain.expect("there is a first branch"))
    }

    /// `switch: switch ( init-statement? condition ) statement`
    fn switch_statement(&mut self) -> Parsed<StmtId> {
        let at = self.advance();
        let value = self.parenthesized(|parser| parser.selector(Purpose::Switch))?;
        self.check.begin_switch(value);
        let body = self.substatement();
        self.check.flow().end_switch(body.ok(), at).ok_or(Abandoned)
    }

    /// The body of a loop, and whether a `break` leaves it.
    pub(super) fn loop_body(&mut self) -> Parsed<(StmtId, bool)> {
        self.check.control.begin_loop();
        let body = self.substatement();
        let has_break = self.check.control.end_loop();
        Ok((body?, has_break))
    }

    /// `while: while ( condition ) statement`
    fn while_statement(&mut self, unroll: Unroll) -> Parsed<StmtId> {
        let at = self.advance();
        let first = self.pending_stmts.len();
        let condition = self.parenthesized(|parser| parser.condition(Purpose::Condition))?;
        self.rest_of_loop(first, Some(condition), None, unroll, at)
    }

    /// `for: for ( init-statement condition? ; expression? ) statement | range-for`
    fn for_statement(&mut self, unroll: Unroll) -> Parsed<StmtId> {
        let at = self.advance();
        self.expect(sym::L_PAREN)?;
        if self.is_cpp && !self.has_semicolon() {
            return self.range_for(unroll, at);
        }
        self.init_statement()?;
        let first = self.pending_stmts.len();
        let condition =
            if self.is(sym::SEMICOLON) { None } else { Some(self.condition(Purpose::Condition)?) };
        self.expect_semicolon()?;
        let step = if self.is(sym::R_PAREN) { None } else { Some(self.full_expression(Purpose::Effect)?) };
        self.expect(sym::R_PAREN)?;
        self.rest_of_loop(first, condition, step, unroll, at)
    }

    /// `init-statement: declaration | expression? ;`
    pub(super) fn init_statement(&mut self) -> Parsed<()> {
        if self.starts_declaration() {
            return self.declaration();
        }
        if !self.is(sym::SEMICOLON) {
            let (at, start) = (self.here(), self.full_expression(Purpose::Effect)?);
            self.pending_stmts.push(self.check.tree.statement(StmtKind::Expr(start), at));
        }
        self.expect_semicolon()
    }

    /// The body of `for` or `while`. The pending statements from `first` on are those of the condition's variable.
    fn rest_of_loop(
        &mut self,
        first: usize,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        unroll: Unroll,
        at: TokenIndex,
    ) -> Parsed<StmtId> {
        let may_skip = self.check.control.is_reachable() && self.check.tree.may_differ_from(condition, true);
        let (body, has_break) = self.loop_body()?;
        self.check.control.set_reachable(may_skip || has_break);
        if let Some(condition) = condition
            && self.pending_stmts.len() > first
        {
            self.push_turn(condition, step, body, at);
            return Ok(self.loop_around(first, None, None, unroll, at));
        }
        Ok(self.check.tree.statement(StmtKind::Loop { condition, step, body, unroll }, at))
    }

    /// `do: do statement while ( expression ) ;`
    fn do_statement(&mut self, unroll: Unroll) -> Parsed<StmtId> {
        let at = self.advance();
        let (body, has_break) = self.loop_body()?;
        self.expect(sym::WHILE)?;
        let condition = self.parenthesized(|parser| parser.full_expression(Purpose::Condition))?;
        self.expect_semicolon()?;
        let may_finish =
            self.check.control.is_reachable() && self.check.tree.may_differ_from(Some(condition), true);
        self.check.control.set_reachable(may_finish || has_break);
        Ok(self.check.tree.statement(StmtKind::DoWhile { body, condition, unroll }, at))
    }
}
