//! Declarations in namespaces, classes and blocks (C++17 10).

use super::name::Role;
use crate::check::cpp::{Declaration, Ending, Init, Place, Templated};
use crate::check::{Attributes, Declared, Storage};
use crate::diagnostic::errors;
use crate::parse::declarator::Naming;
use crate::parse::specifier::{Specifiers, Tagged};
use crate::parse::{Parsed, Parser};
use crate::scope::cpp::{Entity, Product, Spot, Traits};
use crate::syntax::{TokenIndex, TokenKind, sym};
use crate::types::{Opaque, Pattern, RecordKind, Type};

impl Parser<'_> {
    /// `declaration: ; | using | namespace-alias | static_assert | template | extern string? template? declaration | simple`
    pub(super) fn cpp_declaration(&mut self) -> Parsed<()> {
        self.cpp.peeked.take_if(|_| self.check.cpp.packs.index.is_some());
        let outcome = match self.symbol() {
            sym::SEMICOLON => self.expect_semicolon(),
            sym::USING => self.using(),
            sym::NAMESPACE => self.namespace_alias(),
            sym::STATIC_ASSERT | sym::_STATIC_ASSERT => self.cpp_static_assertion(),
            sym::TEMPLATE => self.template_declaration(&[]),
            // Every unit makes the instances that it uses, so being told of another's changes nothing.
            sym::EXTERN if self.ahead(1).symbol() == sym::TEMPLATE => {
                self.skip_to(&[sym::SEMICOLON]);
                self.expect_semicolon()
            }
            sym::EXTERN if self.ahead(1).kind() == TokenKind::String => {
                let outer = self.check.cpp.has_c_linkage;
                self.language_linkage()?;
                self.cpp.is_extern = true;
                let outcome = self.nested(Self::cpp_declaration);
                (self.check.cpp.has_c_linkage, self.cpp.is_extern) = (outer, false);
                outcome
            }
            _ => self.simple_declaration(None),
        };
        self.check.forbid_unexpanded_packs();
        outcome
    }

    /// `extern string`
    pub(super) fn language_linkage(&mut self) -> Parsed<()> {
        let at = TokenIndex(self.advance().0 + 1);
        match self.string_bytes()?.as_deref() {
            Some(language @ (b"C" | b"C++")) => self.check.cpp.has_c_linkage = language == b"C",
            _ => _ = self.check.error(at, errors::unknown_language_linkage()),
        }
        Ok(())
    }

    /// `inline? namespace attributes (name (:: name)*)? {`
    pub(super) fn namespace_head(&mut self) -> Parsed<()> {
        let (is_inline, at) = (self.eat(sym::INLINE), self.advance());
        self.cpp_attributes(&mut Attributes::default())?;
        if self.name().is_none() {
            self.check.open_namespace(None, is_inline, at);
        }
        while let Some(name) = self.name() {
            let at = self.advance();
            self.check.open_namespace(Some(name), is_inline, at);
            if !self.eat(sym::COLON_COLON) {
                break;
            }
        }
        self.cpp_attributes(&mut Attributes::default())?;
        self.expect(sym::L_BRACE)
    }

    /// `namespace name = name ;`
    fn namespace_alias(&mut self) -> Parsed<()> {
        if self.ahead(2).symbol() != sym::EQ {
            return Err(self.fail(errors::misplaced_namespace()));
        }
        self.advance();
        let (alias, at) = self.expect_name()?;
        self.advance();
        let name = self.qualified_name(Role::Use)?;
        if let Some(namespace) = self.check.require_namespace(&name) {
            self.check.declare(alias, Entity::Namespace(namespace), at);
        }
        self.expect_semicolon()
    }

    /// `using (namespace name | name attributes = type-id | name ...? (, name ...?)*) ;`
    fn using(&mut self) -> Parsed<()> {
        self.advance();
        if self.eat(sym::NAMESPACE) {
            let name = self.qualified_name(Role::Use)?;
            self.check
                .require_namespace(&name)
                .into_iter()
                .for_each(|namespace| self.check.nominate(namespace, name.at));
        } else if self.name().is_some()
            && matches!(self.ahead(1).symbol(), sym::EQ | sym::L_BRACKET | sym::__ATTRIBUTE__)
        {
            let (name, at) = self.expect_name()?;
            let (ty, attributes) = self.aliased(Self::type_id_or_placeholder)?;
            self.check.declare_alias(name, &Declared { attributes, ..Declared::of(ty, at) });
        } else {
            let mut names = Vec::new();
            self.comma_separated(|parser| {
                parser.expandable(|parser| parser.qualified_name(Role::Use), |_, name| names.push(name.value))
            })?;
            names.iter().for_each(|name| self.check.using_declaration(name));
        }
        self.expect_semicolon()
    }

    /// `attributes = type`, after the name of an alias.
    pub(super) fn aliased(&mut self, type_rule: fn(&mut Self) -> Parsed<Type>) -> Parsed<(Type, Attributes)> {
        let (at, mut attributes) = (self.here(), Attributes::default());
        self.cpp_attributes(&mut attributes)?;
        self.expect(sym::EQ)?;
        let mut ty = type_rule(self)?;
        if let Some(vector) = attributes.vector.take() {
            ty = self.check.vector_type(ty, vector, at);
        }
        Ok((self.in_declared_space(ty, &mut attributes, at), attributes))
    }

    /// `rule (, rule)*`
    pub(super) fn comma_separated(&mut self, mut rule: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        rule(self)?;
        while self.eat(sym::COMMA) {
            rule(self)?;
        }
        Ok(())
    }

    /// `static_assert ( constant-expression (, string+)? ) ;`
    fn cpp_static_assertion(&mut self) -> Parsed<()> {
        let at = self.advance();
        let (holds, message) = self.parenthesized(|parser| {
            let holds = parser.constant_expression(|parser, condition| {
                parser.check.constant_condition(condition, "this condition")
            })?;
            Ok((holds, if parser.eat(sym::COMMA) { parser.string_bytes()? } else { None }))
        })?;
        if let Some(holds) = holds {
            let condition = self.check.constant(crate::types::Type::BOOL, holds.into(), at);
            self.check.static_assertion(condition, message, at);
        }
        self.expect_semicolon()
    }

    /// `simple: specifiers (init-declarator (, init-declarator)*)? ; | specifiers declarator function-ending`
    pub(super) fn simple_declaration(&mut self, templated: Option<&Templated>) -> Parsed<()> {
        let (start, reported) = (self.here(), self.check.diagnostics.len());
        let mut specifiers = self.specifiers_where(!self.check.is_in_block())?;
        if std::mem::take(&mut self.cpp.is_extern) {
            specifiers.storage = specifiers.storage.or(Some(Storage::Extern));
        }
        if templated.is_some_and(|templated| templated.is_instantiation) {
            self.check.forgive_access(reported);
        }
        if self.is(sym::SEMICOLON) {
            self.without_declarators(&specifiers, templated, start);
            return self.expect_semicolon();
        }
        let mut first_auto = None;
        loop {
            let naming = if self.is(sym::COLON) && self.check.cpp.class.is_some() {
                Naming::Absent
            } else {
                Naming::Required
            };
            let declared = self.cpp_declared(&specifiers, naming, start);
            if let Some((class, name, at)) = self.cpp.postponed.take() {
                self.check.forgive_access(reported);
                match class.as_pattern() {
                    _ if !specifiers.traits.contains(Traits::FRIEND) => {
                        self.check.postpone_member(class, name, templated, at)
                    }
                    // Which of its members is meant shows only in an instance, so all of them get the access.
                    Some(Pattern::Instance(template, _)) => self.check.befriend(template, at),
                    _ => {}
                }
                self.skip_declaration();
                return Ok(());
            }
            let declaration = declared?;
            if declaration
                .name
                .as_ref()
                .is_some_and(|name| name.qualifier.is_some() || name.arguments.is_some())
                || declaration.plain.ty.as_function().is_some()
                    && self.check.cpp.definitions.is_some()
                    && declaration.name.as_ref().is_some_and(|name| name.id.as_str().starts_with("operator"))
            {
                self.check.forgive_access(reported);
            }
            let (at, is_auto) = (declaration.plain.at, specifiers.ty.as_pattern() == Some(Pattern::Auto));
            self.check.cpp.last_auto = None;
            if self.init_declarator(declaration, templated)? {
                return Ok(());
            }
            if let Some(deduced) = self.check.cpp.last_auto.filter(|_| is_auto)
                && let first = *first_auto.get_or_insert(deduced)
                && first != deduced
            {
                self.check.error(at, errors::inconsistent_auto(deduced, first));
            }
            if templated.is_some() || !self.eat(sym::COMMA) {
                return self.expect_semicolon();
            }
        }
    }

    /// Skips to the end of a member that is read later, or not at all.
    pub(super) fn skip_declaration(&mut self) {
        if self.check.cpp.class.is_none() {
            return self.seek(self.tokens.len());
        }
        self.skip_to(&[sym::SEMICOLON, sym::BODY, sym::R_BRACE]);
        _ = self.eat(sym::SEMICOLON) || self.eat(sym::BODY);
    }

    fn without_declarators(
        &mut self,
        specifiers: &Specifiers,
        templated: Option<&Templated>,
        at: TokenIndex,
    ) {
        let class = specifiers.ty.as_class();
        if specifiers.traits.contains(Traits::FRIEND) {
            self.check.forbid_deduced(specifiers.ty, at, "a friend");
            class.into_iter().for_each(|class| self.check.befriend(class, at));
        } else if let Some(class) =
            class.filter(|_| templated.is_some_and(|templated| templated.is_instantiation))
        {
            self.check.instantiate_members(class, at);
        } else if specifiers.tagged != Some(Tagged::AnonymousRecord) {
            self.declare_nothing(specifiers, at);
        } else if self.check.is_in_block() {
            if specifiers.attributes.alignment.is_some() {
                self.check.error(at, errors::anonymous_union_alignment());
            }
            self.check.bind_anonymous(specifiers.ty, specifiers.storage, at, &mut self.pending_stmts);
        } else if self.check.cpp.class.is_some() {
            let member = Declared { attributes: specifiers.attributes, ..Declared::of(specifiers.ty, at) };
            self.check.add_data_member(&Declaration::of(member, Traits::empty()), None, None);
        } else {
            self.check.error(at, errors::anonymous_union_at_namespace_scope());
        }
    }

    /// What follows a declarator. Returns whether that was a function's body, which ends the declaration.
    fn init_declarator(
        &mut self,
        mut declaration: Declaration,
        templated: Option<&Templated>,
    ) -> Parsed<bool> {
        let Declared { name, at, ty, storage, .. } = declaration.plain;
        let is_in_block = self.check.is_in_block();
        let is_member = self.check.cpp.class.is_some() && !is_in_block;
        if !declaration.bindings.is_empty() && !is_in_block {
            return Err(self.fail(errors::binding_at_namespace_scope()));
        }
        if !declaration.bindings.is_empty() && ty.referent().as_pattern() != Some(Pattern::Auto) {
            self.check.error(at, errors::binding_without_auto());
        }
        match name {
            Some(name) if storage == Some(Storage::Typedef) => {
                self.check.declare_alias(name, &declaration.plain)
            }
            Some(_) if ty.as_function().is_some() => {
                return self.function_declaration(&declaration, templated);
            }
            _ if declaration.traits.intersects(Traits::FRIEND | Traits::TYPELESS | Traits::EXPLICIT) => {
                return Err(self.fail(errors::expected_function()));
            }
            Some(_)
                if ty.as_opaque() == Some(Opaque::Sampler)
                    && !is_member
                    && (!is_in_block || storage.is_some() || ty.space().is_some()) =>
            {
                let init = self.init()?;
                self.check.declare_sampler(&declaration, &init);
            }
            _ if is_in_block && (storage != Some(Storage::Extern) || name.is_none()) => {
                self.local_variable(&declaration, Self::init)?;
            }
            _ if is_member && (storage != Some(Storage::Static) || name.is_none()) => {
                if templated.is_some() {
                    self.check.error(at, errors::data_member_template());
                }
                let width = if self.eat(sym::COLON) { Some(self.conditional()?) } else { None };
                self.attributes(&mut declaration.plain.attributes)?;
                self.forbid_type_attributes(&mut declaration.plain.attributes, at);
                let initializer = self.skip_init();
                self.check.add_data_member(&declaration, width, initializer);
            }
            _ => {
                let (initializer, name) =
                    (self.skip_init(), declaration.name.as_mut().expect("it has a name"));
                match templated
                    .filter(|t| t.own_head().is_some() || (name.arguments.is_some() && !t.is_instantiation))
                {
                    Some(templated) => self.check.declare_template(
                        Product::Variable,
                        RecordKind::Struct,
                        name,
                        templated,
                        declaration.start,
                        initializer,
                    ),
                    None => {
                        self.apply(name);
                        self.check.declare_cpp_variable(&declaration, templated, initializer.is_some());
                    }
                }
            }
        }
        Ok(false)
    }

    /// Declares a variable in a block, with the initializer that `init` gives once it is in scope.
    pub(super) fn local_variable(
        &mut self,
        declaration: &Declaration,
        init: impl FnOnce(&mut Self) -> Parsed<Init>,
    ) -> Parsed<Place> {
        let pending = self.check.begin_local(declaration);
        // One that cannot be parsed still counts, so that its lack is not a second error.
        let (mut init, outcome) = match init(self) {
            Ok(init) => (init, Ok(())),
            Err(abandoned) => (Init::Copy(self.check.error_node(self.here())), Err(abandoned)),
        };
        let pending = self.check.for_bindings(pending, declaration, &mut init);
        let place = self.check.end_local(pending, &init, &mut self.pending_stmts);
        if !declaration.bindings.is_empty() {
            self.check.bind_parts(declaration, place, &mut self.pending_stmts);
        }
        outcome.map(|()| place)
    }

    /// `init: (= initializer-clause | arguments | braced-list)?`
    pub(super) fn init(&mut self) -> Parsed<Init> {
        Ok(match self.symbol() {
            sym::EQ => {
                self.advance();
                Init::Copy(self.initializer_clause()?)
            }
            sym::L_PAREN => Init::Direct(self.arguments()?),
            sym::L_BRACE => Init::List(self.braced_list()?),
            _ => Init::Default,
        })
    }

    /// Skips an `init`, and gives its first token if there is one.
    fn skip_init(&mut self) -> Option<TokenIndex> {
        let start = matches!(self.symbol(), sym::EQ | sym::L_PAREN | sym::L_BRACE).then(|| self.here())?;
        if self.eat(sym::EQ) {
            self.skip_initializer()
        } else {
            self.seek(self.past_group(self.position))
        }
        Some(start)
    }

    /// Returns whether it has a body.
    fn function_declaration(
        &mut self,
        declaration: &Declaration,
        templated: Option<&Templated>,
    ) -> Parsed<bool> {
        let (ending, name) = (self.function_ending()?, declaration.name.as_ref().expect("it has a name"));
        let is_guide = declaration.traits.contains(Traits::TYPELESS)
            && !matches!(name.id, sym::CONSTRUCTOR | sym::DESTRUCTOR | sym::CONVERSION);
        match is_guide.then(|| self.check.look_up(name.id, crate::check::cpp::Wanted::Scope, name.at)) {
            Some(Some(found)) if let Some(&Entity::Template(template, _)) = found.entity() => {
                self.check.declare_guide(template, declaration, templated)
            }
            Some(_) => _ = self.check.error(name.at, errors::missing_result_type()),
            None => self.check.declare_cpp_function(declaration, templated, ending),
        }
        Ok(matches!(ending, Ending::Body { .. }))
    }

    /// `function-ending: (= (default | delete) | initializers? body)?`. The body is skipped.
    fn function_ending(&mut self) -> Parsed<Ending> {
        let (item, start) = (self.check.item(), TokenIndex(self.position as u32));
        if matches!(self.symbol(), sym::OVERRIDE | sym::FINAL)
            || (self.is(sym::EQ) && self.ahead(1).symbol() == sym::ZERO)
        {
            return Err(self.excluded("virtual functions"));
        }
        let own = Ending::Body { item: self.check.cpp.item, shift: 0, start };
        Ok(match self.symbol() {
            _ if item.has_body() && start == item.body_start => {
                self.seek(self.tokens.len());
                own
            }
            sym::EQ if matches!(self.ahead(1).symbol(), sym::DEFAULT | sym::DELETE) => {
                let ending =
                    if self.ahead(1).symbol() == sym::DEFAULT { Ending::Default } else { Ending::Delete };
                self.seek(self.position + 2);
                ending
            }
            sym::BODY => {
                self.advance();
                let (member, inquiry) = (self.check.spot(start).member_item(), self.check.cpp.inquiry);
                if inquiry.program.position(member).is_none() {
                    return Err(self.expected("a body"));
                }
                let body = inquiry.item(Spot { item: member, token: TokenIndex(0) }).body_start;
                Ending::Body { item: member, shift: start.0.saturating_sub(body.0), start: body }
            }
            sym::TRY => return Err(self.excluded("exceptions")),
            sym::L_BRACE if self.check.is_in_block() => {
                return Err(self.fail(errors::nested_function()));
            }
            sym::L_BRACE | sym::COLON if !self.check.is_in_block() => {
                self.skip_body();
                own
            }
            _ => Ending::Nothing,
        })
    }

    /// Skips a body in a local class. The braces of an initializer follow its name, and the body's do not.
    fn skip_body(&mut self) {
        let mut is_initializer = self.is(sym::COLON);
        loop {
            self.skip_to(&[sym::L_BRACE, sym::R_BRACE]);
            if !self.is(sym::L_BRACE) {
                return;
            }
            is_initializer &= !matches!(
                self.tokens[self.position - 1].symbol(),
                sym::R_PAREN | sym::R_BRACE | sym::ELLIPSIS
            );
            self.seek(self.past_group(self.position));
            if !is_initializer {
                return;
            }
        }
    }
}
