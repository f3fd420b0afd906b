//! The forms of statements that C lacks (C++17 9.4, 9.5): declarations in conditions, initializers before them,
//! `if constexpr` and range-`for`.

use crate::check::cpp::Init;
use crate::parse::declarator::Naming;
use crate::parse::statement::Purpose;
use crate::parse::{Parsed, Parser};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{ExprId, ExprKind, StmtId, StmtKind, Unroll};
use crate::types::Type;

impl Parser<'_, '_> {
    /// Whether the `if` that begins here declares something, or is `constexpr`.
    pub fn if_needs_own_block(&mut self) -> bool {
        self.ahead(1).symbol() == sym::CONSTEXPR
            || self.looking_ahead(2, |parser| parser.has_semicolon() || parser.starts_type_at(0))
    }

    /// Whether there is one before the `)` that closes what is open here.
    pub fn has_semicolon(&mut self) -> bool {
        self.looking_ahead(0, |parser| {
            parser.skip_to(&[sym::SEMICOLON, sym::R_PAREN]);
            parser.is(sym::SEMICOLON)
        })
    }

    /// The value that `rule` gives, converted for its purpose. Its temporaries end with it.
    pub fn cpp_full_expression(
        &mut self,
        purpose: Purpose,
        rule: impl FnOnce(&mut Self) -> Parsed<ExprId>,
    ) -> Parsed<ExprId> {
        let (start, at) = (self.check.checkpoint(), self.here());
        let value = rule(self)?;
        let value = match purpose {
            Purpose::Effect if self.ends_statement_expression() => self.check.result_of_statements(value),
            Purpose::Effect => {
                self.check.warn_of_dropped_object(value, at);
                self.check.for_effect(value)
            }
            Purpose::Condition => self.check.cpp_condition(value),
            Purpose::Switch => self.check.switch_operand(value),
        };
        Ok(self.check.full_expression(start, value))
    }

    /// `(expression | braced-list)?`, after `return`.
    pub fn cpp_return(&mut self, at: TokenIndex) -> Parsed<StmtId> {
        let start = self.check.checkpoint();
        let value = match self.symbol() {
            sym::SEMICOLON => None,
            sym::L_BRACE => Some(self.braced_list()?),
            _ => Some(self.expression()?),
        };
        Ok(self.check.cpp_return(value, start, at))
    }

    /// `( { block-item* } )`
    pub(super) fn cpp_statement_expression(&mut self) -> Parsed<ExprId> {
        let outer = self.cpp.result_block.replace(self.check.scopes.depth() + 1);
        let value = self.primary();
        self.cpp.result_block = outer;
        value
    }

    fn ends_statement_expression(&self) -> bool {
        self.is(sym::SEMICOLON)
            && (self.ahead(1).symbol(), self.ahead(2).symbol()) == (sym::R_BRACE, sym::R_PAREN)
            && self.cpp.result_block == Some(self.check.scopes.depth())
    }

    fn push(&mut self, kind: StmtKind, at: TokenIndex) {
        self.pending_stmts.push(self.check.tree.statement(kind, at));
    }

    /// `condition-variable: specifiers declarator init`. The variable goes onto the pending statements.
    pub fn condition_variable(&mut self, purpose: Purpose) -> Parsed<ExprId> {
        let specifiers = self.specifiers()?;
        let declaration = self.declared(&specifiers, Naming::Required)?;
        if !matches!(self.symbol(), sym::EQ | sym::L_BRACE) {
            return Err(self.expected("the initializer that a condition's variable needs"));
        }
        let variable = self.local_variable(&declaration, Self::init)?;
        self.cpp_full_expression(purpose, |parser| Ok(parser.check.use_place(variable, declaration.at)))
    }

    /// `if constexpr ( init-statement? condition ) statement (else statement)?`
    pub fn constexpr_if(&mut self) -> Parsed<StmtId> {
        let at = self.advance();
        self.advance();
        self.expect(sym::L_PAREN)?;
        if self.has_semicolon() {
            self.init_statement()?;
        }
        let start = self.check.checkpoint();
        let condition = self.condition(Purpose::Condition)?;
        self.expect(sym::R_PAREN)?;
        let value = self.check.constant_condition(condition, "the condition of `if constexpr`");
        self.check.discard_since(start);
        let holds = value.unwrap_or(false);
        let condition = self.check.tree.constant(Type::BOOL, holds.into(), at);
        // With no value, the condition is wrong or waits for a template's arguments. A template is checked whole,
        // and an editor wants all of it.
        let checks_both = self.check.env.level() > 0 || self.check.is_indexing();
        let is_kept = |arm: bool| value.map_or(checks_both, |value| value == arm);

        let reaches_test = self.check.control.is_reachable();
        self.check.control.set_reachable(reaches_test && holds);
        let then = self.constexpr_arm(is_kept(true))?;
        let then_ends = self.check.control.is_reachable();
        self.check.control.set_reachable(reaches_test && !holds);
        let otherwise = if self.eat(sym::ELSE) { self.constexpr_arm(is_kept(false))? } else { None };
        self.check.control.set_reachable(then_ends || self.check.control.is_reachable());
        let then = then.unwrap_or_else(|| self.block_since(self.pending_stmts.len(), at));
        Ok(self.check.tree.statement(StmtKind::If { condition, then, otherwise }, at))
    }

    fn constexpr_arm(&mut self, is_kept: bool) -> Parsed<Option<StmtId>> {
        if is_kept { self.substatement().map(Some) } else { self.discarded_statement().map(|()| None) }
    }

    /// An instance does not have it at all. Elsewhere it is checked, but counts for nothing (9.4.1).
    fn discarded_statement(&mut self) -> Parsed<()> {
        if self.check.env.frame().is_templated {
            return self.skip_statement();
        }
        let (returns, start) = (self.check.function.suspend_returns(), self.check.checkpoint());
        let outcome = self.substatement();
        self.check.discard_since(start);
        self.check.function.resume_returns(returns);
        self.check.control.set_reachable(false);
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

    /// One turn of a loop. Its condition's variable lives for one turn, so the test is inside the loop.
    pub fn push_turn(&mut self, condition: ExprId, step: Option<ExprId>, body: StmtId, at: TokenIndex) {
        let Some(step) = step else {
            let otherwise = Some(self.check.tree.statement(StmtKind::Break, at));
            return self.push(StmtKind::If { condition, then: body, otherwise }, at);
        };
        // The variable outlives the step, even after a `continue`. So an inner loop has the step, which goes on
        // with the outer one.
        let next_turn =
            [StmtKind::Expr(step), StmtKind::Continue].map(|kind| self.check.tree.statement(kind, at));
        let next_turn = self.check.tree.block(&next_turn, at);
        let step = Some(self.check.tree.node(ExprKind::Statements(next_turn, None), Type::VOID, at));
        self.push(StmtKind::Loop { condition: Some(condition), step, body, unroll: Unroll::Unspecified }, at);
        self.push(StmtKind::Break, at);
    }

    /// A loop whose body is the pending statements from `first` on.
    pub fn loop_around(
        &mut self,
        first: usize,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        unroll: Unroll,
        at: TokenIndex,
    ) -> StmtId {
        let body = self.block_since(first, at);
        self.check.tree.statement(StmtKind::Loop { condition, step, body, unroll }, at)
    }

    /// `range-for: for ( specifiers declarator : initializer-clause ) statement`, after the `(`.
    pub fn range_for(&mut self, unroll: Unroll, at: TokenIndex) -> Parsed<StmtId> {
        let specifiers = self.specifiers()?;
        let declaration = self.declared(&specifiers, Naming::Required)?;
        let (colon, pending) = (self.here(), self.check.begin_range(self.here()));
        self.expect(sym::COLON)?;
        let range = if self.is(sym::L_BRACE) { self.braced_list()? } else { self.expression()? };
        self.expect(sym::R_PAREN)?;
        let range = self.check.end_local(pending, &Init::Copy(range), &mut self.pending_stmts);
        let iteration = self.check.iterate(range, colon, &mut self.pending_stmts);

        let (first, is_reached) = (self.pending_stmts.len(), self.check.control.is_reachable());
        self.local_variable(&declaration, |parser| {
            let element = parser.check.current_element(&iteration, colon);
            parser.check.warn_of_copied_element(&declaration, element);
            Ok(Init::Copy(element))
        })?;
        let (body, _) = self.loop_body()?;
        self.check.control.set_reachable(is_reached);
        self.pending_stmts.push(body);
        Ok(self.loop_around(first, Some(iteration.condition), Some(iteration.step), unroll, at))
    }
}
