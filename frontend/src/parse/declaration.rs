//! Declarations at file scope and in blocks (C99 6.7, 6.9; C++17 10).

use super::declarator::Naming;
use super::specifier::{Specifiers, Tagged};
use super::{Parsed, Parser};
use crate::check::cpp::Templated;
use crate::check::{Declaration, Draft, PendingVariable, Storage};
use crate::diagnostic::{Anchor, errors, warnings};
use crate::index::Usage;
use crate::scope::cpp::Traits;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{Constant, Content};
use crate::types::{Pattern, Type};

impl Parser<'_, '_> {
    /// `head: (declaration | specifiers declarator)*`, where the second is that of a function's definition.
    /// There is more than one only where a mistake has hidden the end of an item.
    pub(super) fn head(&mut self) {
        if self.tokens.is_empty() && self.body_follows {
            self.expected("a declaration");
        }
        while !self.at_end() {
            let start = self.position;
            if self.eat(sym::SEMICOLON) || self.declaration().is_ok() {
                continue;
            }
            // After a missing `;`, the next declaration is right here. In C++ it would too often be a member
            // of a class whose head has gone wrong.
            let lacks_semicolon =
                self.check.log.since(0).last().is_some_and(|last| matches!(last.anchor, Anchor::After(_)));
            if self.is_cpp || self.position == start || !lacks_semicolon || !self.starts_type_at(0) {
                return;
            }
        }
    }

    /// `declaration: static-assertion | simple-declaration`, or one that only C++ has.
    pub fn declaration(&mut self) -> Parsed<()> {
        match self.symbol() {
            sym::__ASM | sym::__ASM__ => self.assembly_declaration(),
            _ if self.is_cpp => self.cpp_declaration(),
            sym::_STATIC_ASSERT => self.static_assertion(),
            _ => self.simple_declaration(None),
        }
    }

    /// `simple-declaration: specifiers (init-declarator (, init-declarator)*)? ;`. A function's body ends it too.
    pub(super) fn simple_declaration(&mut self, templated: Option<&Templated>) -> Parsed<()> {
        let reported = self.check.log.count();
        let specifiers =
            if self.is_cpp { self.declaration_specifiers(templated)? } else { self.specifiers()? };
        if self.is(sym::SEMICOLON) {
            if !(self.is_cpp && self.declares_by_specifiers(&specifiers, templated)) {
                self.declare_nothing(&specifiers);
            }
            return self.expect_semicolon();
        }
        let mut first_auto = None;
        loop {
            let is_padding = self.is(sym::COLON) && self.is_in_class();
            let declared =
                self.declared(&specifiers, if is_padding { Naming::Absent } else { Naming::Required });
            if self.cpp.postponed.is_some() {
                self.postpone_member(&specifiers, templated, reported);
                return Ok(());
            }
            let mut declaration = declared?;
            if self.is_cpp {
                self.begin_cpp_declarator(&declaration, reported)?;
            }
            if self.init_declarator(&mut declaration, templated)? {
                return Ok(());
            }
            if self.is_cpp && specifiers.ty.as_pattern() == Some(Pattern::Auto) {
                self.require_same_auto(&mut first_auto, declaration.at);
            }
            if templated.is_some() || !self.eat(sym::COMMA) {
                return self.expect_semicolon();
            }
        }
    }

    /// Declares what a declarator names, and reads what follows it. Returns whether that is a body.
    fn init_declarator(
        &mut self,
        declaration: &mut Declaration,
        templated: Option<&Templated>,
    ) -> Parsed<bool> {
        let Declaration { name, ty, storage, traits, .. } = *declaration;
        match name {
            Some(name) if storage == Some(Storage::Typedef) => self.check.declare_typedef(name, declaration),
            Some(name) if ty.as_function().is_some() => return self.function(name, declaration, templated),
            _ if traits.intersects(Traits::FRIEND | Traits::TYPELESS | Traits::EXPLICIT) => {
                return Err(self.fail(errors::expected_function()));
            }
            _ if self.is_in_class() && (storage != Some(Storage::Static) || name.is_none()) => {
                self.data_member(declaration, templated)?
            }
            _ => return self.variable(declaration, templated),
        }
        Ok(false)
    }

    pub(super) fn declare_nothing(&mut self, specifiers: &Specifiers) {
        if specifiers.tagged != Some(Tagged::Names) && !specifiers.ty.is_error() {
            self.check.log.warn(specifiers.start, warnings::empty_declaration());
        }
    }

    /// Declares a function. Returns whether it has a body, which is read later.
    fn function(
        &mut self,
        name: Symbol,
        declaration: &Declaration,
        templated: Option<&Templated>,
    ) -> Parsed<bool> {
        let has_body = if self.is_cpp {
            if self.looks_like_variable(declaration) {
                self.check
                    .log
                    .warn(declaration.at, warnings::vexing_parse(name))
                    .help("remove the parentheses");
            }
            self.cpp_function_declaration(declaration, templated)?
        } else {
            let body = (self.body_follows && self.at_end()).then_some(TokenIndex(self.position as u32));
            self.check.declare_function(name, declaration, body);
            let usage = if body.is_some() { Usage::Definition } else { Usage::Declaration };
            self.check.noting(|notes| notes.name(name, declaration.at, usage));
            body.is_some()
        };
        if self.is(sym::L_BRACE) && self.check.scopes.is_in_block() {
            return Err(self.fail(errors::nested_function()));
        }
        Ok(has_body)
    }

    /// Whether it is `T name();` in a block.
    fn looks_like_variable(&self, declaration: &Declaration) -> bool {
        let after_name = self.tokens.iter().skip(declaration.at.0 as usize + 1).take(2);
        self.check.scopes.is_in_block()
            && !self.is_in_class()
            && declaration.storage.is_none()
            && after_name.map(|token| token.symbol()).eq([sym::L_PAREN, sym::R_PAREN])
            && declaration.ty.as_function().is_some_and(|signature| !signature.result.is_void())
    }

    /// Declares a variable, with its initializer. Returns whether that is the item's body.
    fn variable(&mut self, declaration: &mut Declaration, templated: Option<&Templated>) -> Parsed<bool> {
        let has_initializer =
            self.is(sym::EQ) || self.is_cpp && matches!(self.symbol(), sym::L_PAREN | sym::L_BRACE);
        let variable = match declaration.name {
            Some(name) if self.check.is_constant_sampler(declaration) && !self.is_in_class() => {
                return self.constant_sampler(name, declaration, has_initializer).map(|()| false);
            }
            Some(name) if !self.is_cpp => self.check.begin_variable(name, declaration, has_initializer),
            _ => return self.cpp_variable(declaration, templated).map(|()| false),
        };
        let has_body = self.initializer_is_body();
        if self.check.scopes.is_in_block() {
            self.block_variable(variable)?;
        } else {
            self.program_variable(variable)?;
        }
        Ok(has_body)
    }

    /// The initializer of a sampler that is only a name for its bits, which is read at once wherever it is.
    fn constant_sampler(
        &mut self,
        name: Symbol,
        declaration: &Declaration,
        has_initializer: bool,
    ) -> Parsed<()> {
        let ty = self.check.begin_sampler(declaration, has_initializer);
        let (draft, outcome) = if self.is_cpp {
            let init = self.init()?;
            (self.check.sampler_draft(ty, &init), Ok(()))
        } else {
            self.initializer_or_error(ty)
        };
        self.check.end_sampler(name, declaration, ty, draft);
        outcome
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
        let reported = self.check.log.count();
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
            Err(abandoned) => (Some(Draft::Value(self.check.tree.error_node(self.here()))), Err(abandoned)),
        }
    }

    /// `initializer (, | ;)`, as the definition of a variable at file scope.
    pub fn variable_initializer(&mut self, ty: Type) -> Content {
        self.check.scopes.open_block();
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

    /// `static-assertion: (_Static_assert | static_assert) ( conditional (, string+)? ) ;`
    pub fn static_assertion(&mut self) -> Parsed<()> {
        let at = self.advance();
        let (condition, message) = self.parenthesized(|parser| {
            let condition =
                if parser.is_cpp { parser.asserted_condition()? } else { parser.conditional()? };
            Ok((condition, if parser.eat(sym::COMMA) { parser.string_bytes()? } else { None }))
        })?;
        self.check.static_assertion(condition, message, at);
        self.expect_semicolon()
    }
}
