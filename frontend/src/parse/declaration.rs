//! Declarations at file scope and in blocks (C99 6.7, 6.9).

use super::declarator::Naming;
use super::specifier::{Specifiers, Tagged};
use super::{Parsed, Parser};
use crate::check::{Declared, Draft, PendingVariable, Storage};
use crate::constant::Constant;
use crate::diagnostic::{Anchor, errors, warnings};
use crate::index::Usage;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::Content;
use crate::types::Type;

/// What differs between the file scope and a block: how a variable's declaration ends.
type VariableRule<'a> = fn(&mut Parser<'a>, PendingVariable) -> Parsed<()>;

impl<'a> Parser<'a> {
    /// `head: (declaration | specifiers declarator)*`, where the second is that of a function's definition.
    /// There is more than one only where a mistake has hidden the end of an item.
    pub(super) fn head(&mut self) {
        if self.tokens.is_empty() && self.body_follows {
            self.expected("a declaration");
        }
        while !self.at_end() {
            let start = self.position;
            if self.eat(sym::SEMICOLON) || self.declaration(Self::program_variable).is_ok() {
                continue;
            }
            // After a missing `;`, the next declaration is right here.
            let lacks_semicolon =
                self.check.diagnostics.last().is_some_and(|last| matches!(last.anchor, Anchor::After(_)));
            if self.position == start || !lacks_semicolon || !self.starts_type_at(0) {
                return;
            }
        }
    }

    pub(super) fn c_block_declaration(&mut self) -> Parsed<()> {
        self.declaration(Self::block_variable)
    }

    /// `declaration: static-assertion | specifiers (init-declarator (, init-declarator)*)? ;`
    fn declaration(&mut self, variable_rule: VariableRule<'a>) -> Parsed<()> {
        if self.is(sym::_STATIC_ASSERT) {
            return self.static_assertion();
        }
        let (at, specifiers) = (self.here(), self.specifiers()?);
        if self.eat(sym::SEMICOLON) {
            self.declare_nothing(&specifiers, at);
            return Ok(());
        }
        loop {
            let (declared, _) = self.declared(&specifiers, Naming::Required)?;
            let name = declared.name.expect("a name is required");
            if declared.storage == Some(Storage::Typedef) {
                self.check.declare_typedef(name, &declared);
            } else if declared.ty.as_function().is_some() {
                if self.function(name, declared)? {
                    return Ok(());
                }
            } else {
                let variable = self.check.begin_variable(name, &declared);
                let is_last = self.initializer_is_body();
                variable_rule(self, variable)?;
                if is_last {
                    return Ok(());
                }
            }
            if !self.eat(sym::COMMA) {
                return self.expect_semicolon();
            }
        }
    }

    pub(super) fn declare_nothing(&mut self, specifiers: &Specifiers, at: TokenIndex) {
        if specifiers.tagged != Some(Tagged::Names) && !specifiers.ty.is_error() {
            self.check.warn(at, warnings::empty_declaration());
        }
    }

    /// Declares a function. Returns whether its body comes next, which ends the head.
    fn function(&mut self, name: Symbol, declared: Declared) -> Parsed<bool> {
        let body = (self.body_follows && self.at_end()).then_some(TokenIndex(self.position as u32));
        let at = declared.at;
        self.check.declare_function(name, declared, body);
        self.check.note_name(name, at, if body.is_some() { Usage::Definition } else { Usage::Declaration });
        if self.is(sym::L_BRACE) && self.check.is_in_function() {
            return Err(self.fail(errors::nested_function()));
        }
        Ok(body.is_some())
    }

    /// Whether the head ends with this `=`, and the initializer is the item's body.
    fn initializer_is_body(&self) -> bool {
        self.body_follows && self.position + 1 == self.tokens.len() && self.is(sym::EQ)
    }

    /// `(= initializer)?`, in a block.
    fn block_variable(&mut self, variable: PendingVariable) -> Parsed<()> {
        let (draft, outcome) = self.initializer_or_error(variable.ty);
        let initialization = self.check.end_block_variable(variable, draft);
        self.pending_stmts.extend(initialization);
        outcome
    }

    /// `(= initializer)?`, at file scope, where an initializer is skipped unless declarations can depend on it.
    fn program_variable(&mut self, variable: PendingVariable) -> Parsed<()> {
        let initializer = self.is(sym::EQ).then_some(TokenIndex(self.position as u32 + 1));
        let reported = self.check.diagnostics.len();
        let (draft, outcome) = if variable.is_read_by_file_scope() && !self.initializer_is_body() {
            self.initializer_or_error(variable.ty)
        } else {
            if initializer.is_some() {
                self.skip_to(&[sym::COMMA, sym::SEMICOLON]);
            }
            (None, Ok(()))
        };
        self.check.end_program_variable(variable, initializer, draft, reported);
        outcome
    }

    /// `(= initializer)?`. One that cannot be parsed still counts, so that its lack is not a second error.
    fn initializer_or_error(&mut self, ty: Type) -> (Option<Draft>, Parsed<()>) {
        if !self.eat(sym::EQ) {
            return (None, Ok(()));
        }
        match self.initializer(ty) {
            Ok(draft) => (Some(draft), Ok(())),
            Err(abandoned) => (Some(Draft::Value(self.check.error_node(self.here()))), Err(abandoned)),
        }
    }

    /// `initializer (, | ;)`, as the definition of a variable at file scope.
    pub(super) fn variable_initializer(&mut self, ty: Type) -> Content {
        self.check.open_block();
        let Ok(draft) = self.initializer(ty) else { return Content::Variable(Constant::Zero) };
        // Where the item simply stops, its head has had the error.
        if !self.is(sym::COMMA) && !self.at_end() && self.expect_semicolon().is_err() {
            return Content::Variable(Constant::Zero);
        }
        match ty.as_block() {
            Some(_) => self.check.program_block(&draft),
            None => Content::Variable(self.check.static_value(&draft)),
        }
    }

    /// `static-assertion: _Static_assert ( conditional (, string+)? ) ;`
    pub(super) fn static_assertion(&mut self) -> Parsed<()> {
        let at = self.advance();
        let (condition, message) = self.parenthesized(|parser| {
            let condition = parser.conditional()?;
            Ok((condition, if parser.eat(sym::COMMA) { parser.string_bytes()? } else { None }))
        })?;
        self.check.static_assertion(condition, message, at);
        self.expect_semicolon()
    }
}
