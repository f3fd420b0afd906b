//! The forms of statements that C lacks (C++17 9.4, 9.5): declarations in conditions, initializers before them,
//! `if constexpr` and range-`for`.

use crate::check::Attributes;
use crate::check::cpp::Init;
use crate::parse::declarator::Naming;
use crate::parse::grammar::Purpose;
use crate::parse::{Abandoned, Parsed, Parser};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{ExprId, ExprKind, StmtId, StmtKind, Unroll};
use crate::types::Type;

impl Parser<'_> {
    pub(super) fn is_extended_statement(&mut self) -> bool {
        match self.symbol() {
            sym::IF if self.ahead(1).symbol() == sym::CONSTEXPR => true,
            sym::IF | sym::SWITCH | sym::WHILE => {
                self.looking_ahead(2, |parser| parser.has_semicolon() || parser.starts_condition_variable())
            }
            sym::FOR | sym::TRY => true,
            // A declaration is a statement too, so it can be the body of another.
            _ => self.starts_standard_attribute() || self.grammar.starts_declaration(self),
        }
    }

    /// Whether there is one before the `)` that closes what is open here.
    fn has_semicolon(&mut self) -> bool {
        self.looking_ahead(0, |parser| {
            parser.skip_to(&[sym::SEMICOLON, sym::R_PAREN]);
            parser.is(sym::SEMICOLON)
        })
    }

    fn starts_condition_variable(&mut self) -> bool {
        self.starts_type_at(0)
    }

    pub(super) fn extended_statement(&mut self, unroll: Unroll) -> Parsed<()> {
        if self.starts_standard_attribute() {
            self.cpp_attributes(&mut Attributes::default())?;
            return self.nested(Self::block_item);
        }
        if self.grammar.starts_declaration(self) {
            return self.cpp_declaration();
        }
        let block = self.check.block_depth() + 1;
        let outer = self.check.cpp.condition_block.replace(block);
        let statement = match self.symbol() {
            sym::IF => self.in_block(Self::cpp_if),
            sym::SWITCH => self.in_block(Self::cpp_switch),
            sym::WHILE => self.in_block(|parser| parser.cpp_while(unroll)),
            sym::FOR => self.in_block(|parser| parser.cpp_for(unroll)),
            _ => Err(self.excluded("exceptions")),
        };
        self.check.cpp.condition_block = outer;
        self.pending_stmts.push(statement?);
        Ok(())
    }

    pub(super) fn converted_for(&mut self, purpose: Purpose, value: ExprId) -> ExprId {
        match purpose {
            Purpose::Effect if self.ends_statement_expression() => self.check.result_of_statements(value),
            Purpose::Effect => self.check.for_effect(value),
            Purpose::Condition => self.check.cpp_condition(value),
            Purpose::Switch => self.check.switch_operand(value),
        }
    }

    /// `( { block-item* } )`
    pub(super) fn cpp_statement_expression(&mut self) -> Parsed<ExprId> {
        let outer = self.cpp.result_block.replace(self.check.block_depth() + 1);
        let value = self.primary();
        self.cpp.result_block = outer;
        value
    }

    fn ends_statement_expression(&self) -> bool {
        self.is(sym::SEMICOLON)
            && (self.ahead(1).symbol(), self.ahead(2).symbol()) == (sym::R_BRACE, sym::R_PAREN)
            && self.cpp.result_block == Some(self.check.block_depth())
    }

    fn push(&mut self, kind: StmtKind, at: TokenIndex) {
        self.pending_stmts.push(self.check.statement(kind, at));
    }

    /// `( init-statement?`
    fn open_condition(&mut self) -> Parsed<()> {
        self.expect(sym::L_PAREN)?;
        if self.has_semicolon() { self.init_statement() } else { Ok(()) }
    }

    /// `condition: expression | specifiers declarator init`. A variable goes onto the pending statements.
    fn cpp_condition(&mut self, purpose: Purpose) -> Parsed<ExprId> {
        if !self.starts_condition_variable() {
            return self.grammar.full_expression(self, purpose);
        }
        let (start, specifiers) = (self.here(), self.type_specifiers()?);
        let declaration = self.cpp_declared(&specifiers, Naming::Required, start)?;
        if !matches!(self.symbol(), sym::EQ | sym::L_BRACE) {
            return Err(self.expected("the initializer that a condition's variable needs"));
        }
        let variable = self.local_variable(&declaration, Self::init)?;
        let (start, value) = (self.check.checkpoint(), self.check.use_place(variable, declaration.plain.at));
        let value = self.converted_for(purpose, value);
        Ok(self.check.full_expression(start, value))
    }

    /// `if constexpr? ( init-statement? condition ) statement (else statement)?`
    fn cpp_if(&mut self) -> Parsed<()> {
        let (at, is_constexpr) = (self.advance(), self.eat(sym::CONSTEXPR));
        self.open_condition()?;
        let start = self.check.checkpoint();
        let mut condition = self.cpp_condition(Purpose::Condition)?;
        self.expect(sym::R_PAREN)?;
        let mut known = None;
        if is_constexpr {
            known = Some(self.check.constant_condition(condition, "the condition of `if constexpr`"));
            self.check.discard_since(start);
            condition = self.check.constant(Type::BOOL, known.flatten().unwrap_or(false).into(), at);
        }
        // An editor wants both arms of a template that has no arguments.
        known.take_if(|known| known.is_none() && self.check.is_indexing());
        let reaches_test = self.check.is_reachable();
        let arm = |parser: &mut Self, is_for: bool, is_written: bool| {
            parser
                .check
                .set_reachable(reaches_test && parser.check.may_differ_from(Some(condition), !is_for));
            let is_discarded =
                known == Some(Some(!is_for)) || (known == Some(None) && parser.check.cpp.level == 0);
            let statement = if !is_written {
                None
            } else if is_discarded {
                parser.discarded_statement()?;
                None
            } else {
                Some(parser.substatement()?)
            };
            Ok((statement, parser.check.is_reachable()))
        };
        let (then, then_ends) = arm(self, true, true)?;
        let has_else = self.eat(sym::ELSE);
        let (otherwise, otherwise_ends) = arm(self, false, has_else)?;
        self.check.set_reachable(then_ends || otherwise_ends);
        let then = then.unwrap_or_else(|| self.block_since(self.pending_stmts.len(), at));
        self.push(StmtKind::If { condition, then, otherwise }, at);
        Ok(())
    }

    /// An instance does not have it at all. Elsewhere it is checked, but counts for nothing (9.4.1).
    fn discarded_statement(&mut self) -> Parsed<()> {
        if self.check.cpp.frame.is_templated {
            return self.skip_statement();
        }
        let (returns, start) = (self.check.suspend_returns(), self.check.checkpoint());
        let outcome = self.substatement();
        self.check.discard_since(start);
        self.check.resume_returns(returns);
        self.check.set_reachable(false);
        outcome.map(drop)
    }

    fn skip_statement(&mut self) -> Parsed<()> {
        self.hints_skipped();
        let skip_group = |parser: &mut Self| parser.seek(parser.past_group(parser.position));
        match self.symbol() {
            _ if self.at_end() => return Err(self.expected("a statement")),
            sym::L_BRACE => skip_group(self),
            keyword @ (sym::IF | sym::SWITCH | sym::WHILE | sym::FOR) => {
                self.advance();
                self.eat(sym::CONSTEXPR);
                skip_group(self);
                self.nested(Self::skip_statement)?;
                if keyword == sym::IF && self.eat(sym::ELSE) {
                    self.nested(Self::skip_statement)?;
                }
            }
            keyword => {
                if keyword == sym::DO {
                    self.advance();
                    self.nested(Self::skip_statement)?;
                }
                self.skip_to(&[sym::SEMICOLON, sym::R_BRACE]);
                self.expect_semicolon()?;
            }
        }
        Ok(())
    }

    fn hints_skipped(&mut self) {
        while matches!(self.symbol(), sym::PRAGMA_UNROLL | sym::PRAGMA_NOUNROLL) {
            self.skip_to(&[sym::PRAGMA_END]);
            self.advance();
        }
    }

    /// `switch ( init-statement? condition ) statement`
    fn cpp_switch(&mut self) -> Parsed<()> {
        let at = self.advance();
        self.open_condition()?;
        let value = self.cpp_condition(Purpose::Switch)?;
        self.expect(sym::R_PAREN)?;
        self.check.begin_switch(value);
        let body = self.substatement();
        let statement = self.check.end_switch(body.ok(), at).ok_or(Abandoned)?;
        self.pending_stmts.push(statement);
        Ok(())
    }

    /// `while ( condition ) statement`
    fn cpp_while(&mut self, unroll: Unroll) -> Parsed<()> {
        let at = self.advance();
        self.expect(sym::L_PAREN)?;
        self.rest_of_loop(false, unroll, at)
    }

    /// `for ( (init-statement condition? ; expression? | specifiers declarator : initializer-clause) ) statement`
    fn cpp_for(&mut self, unroll: Unroll) -> Parsed<()> {
        let at = self.advance();
        self.expect(sym::L_PAREN)?;
        if !self.has_semicolon() {
            return self.range_for(unroll, at);
        }
        self.init_statement()?;
        self.rest_of_loop(true, unroll, at)
    }

    /// From the condition on. A variable there lives for one turn, so the test is then inside the loop.
    fn rest_of_loop(&mut self, has_step: bool, unroll: Unroll, at: TokenIndex) -> Parsed<()> {
        let first = self.pending_stmts.len();
        let condition = if has_step && self.is(sym::SEMICOLON) {
            None
        } else {
            Some(self.cpp_condition(Purpose::Condition)?)
        };
        if has_step {
            self.expect_semicolon()?;
        }
        let step = if has_step && !self.is(sym::R_PAREN) {
            Some(self.grammar.full_expression(self, Purpose::Effect)?)
        } else {
            None
        };
        self.expect(sym::R_PAREN)?;
        let has_variable = self.pending_stmts.len() > first;
        let mut statement = self.loop_with(condition, step, unroll, at)?;
        if let (true, StmtKind::Loop { condition: Some(condition), body, .. }) =
            (has_variable, self.check.tree[statement].kind)
        {
            self.push_turn(condition, step, body, at);
            statement = self.loop_around(first, None, None, unroll, at);
        }
        self.pending_stmts.push(statement);
        Ok(())
    }

    /// One turn of a loop, in the scope of its condition's variable.
    fn push_turn(&mut self, condition: ExprId, step: Option<ExprId>, body: StmtId, at: TokenIndex) {
        let Some(step) = step else {
            let otherwise = Some(self.check.statement(StmtKind::Break, at));
            return self.push(StmtKind::If { condition, then: body, otherwise }, at);
        };
        // The variable outlives the step, even after a `continue`. So an inner loop has the step, which goes on
        // with the outer one.
        let next_turn = [StmtKind::Expr(step), StmtKind::Continue].map(|kind| self.check.statement(kind, at));
        let next_turn = self.check.tree.add_stmts(&next_turn);
        let next_turn = self.check.statement(StmtKind::Block(next_turn), at);
        let step = Some(self.check.node(ExprKind::Statements(next_turn, None), Type::VOID, at));
        self.push(StmtKind::Loop { condition: Some(condition), step, body, unroll: Unroll::Unspecified }, at);
        self.push(StmtKind::Break, at);
    }

    /// A loop whose body is the pending statements from `first` on.
    fn loop_around(
        &mut self,
        first: usize,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        unroll: Unroll,
        at: TokenIndex,
    ) -> StmtId {
        let body = self.block_since(first, at);
        self.check.statement(StmtKind::Loop { condition, step, body, unroll }, at)
    }

    fn range_for(&mut self, unroll: Unroll, at: TokenIndex) -> Parsed<()> {
        let (start, specifiers) = (self.here(), self.type_specifiers()?);
        let declaration = self.cpp_declared(&specifiers, Naming::Required, start)?;
        let (colon, pending) = (self.here(), self.check.begin_range(self.here()));
        self.expect(sym::COLON)?;
        let range = if self.is(sym::L_BRACE) { self.braced_list()? } else { self.expression()? };
        self.expect(sym::R_PAREN)?;
        let range = self.check.end_local(pending, &Init::Copy(range), &mut self.pending_stmts);
        let iteration = self.check.iterate(range, colon, &mut self.pending_stmts);

        let (first, is_reached) = (self.pending_stmts.len(), self.check.is_reachable());
        self.local_variable(&declaration, |parser| {
            Ok(Init::Copy(parser.check.current_element(&iteration, colon)))
        })?;
        let (body, _) = self.loop_body()?;
        self.check.set_reachable(is_reached);
        self.pending_stmts.push(body);
        let statement = self.loop_around(first, Some(iteration.condition), Some(iteration.step), unroll, at);
        self.pending_stmts.push(statement);
        Ok(())
    }
}
