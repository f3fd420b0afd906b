//! The declarations that C lacks, and what C++ adds to a simple one (C++17 10).

use super::name::NameRole;
use crate::check::cpp::{Ending, Init, PackCursor, Templated, Wanted};
use crate::check::scopes::NamedPlace;
use crate::check::{Attributes, Declaration, Storage};
use crate::diagnostic::errors;
use crate::parse::specifier::{Specifiers, Tagged};
use crate::parse::{Parsed, Parser};
use crate::scope::Entity;
use crate::scope::cpp::{Product, Publication, Spot, Traits};
use crate::syntax::{TokenIndex, TokenKind, sym};
use crate::tree::ExprId;
use crate::types::{Pattern, RecordKind, Type};

impl Parser<'_, '_> {
    /// `; | using | namespace-alias | static-assertion | template | extern string? template? declaration | simple-declaration`
    pub fn cpp_declaration(&mut self) -> Parsed<()> {
        self.cpp.peeked.take_if(|_| self.check.env.packs().cursor() != PackCursor::Outside);
        let outcome = match self.symbol() {
            sym::SEMICOLON => self.expect_semicolon(),
            sym::USING => self.using(),
            sym::NAMESPACE => self.namespace_alias(),
            sym::STATIC_ASSERT | sym::_STATIC_ASSERT => self.static_assertion(),
            sym::TEMPLATE => self.template_declaration(&[]),
            // Every unit makes the instances that it uses, so being told of another's changes nothing.
            sym::EXTERN if self.ahead(1).symbol() == sym::TEMPLATE => {
                self.skip_to(&[sym::SEMICOLON]);
                self.expect_semicolon()
            }
            sym::EXTERN if self.ahead(1).kind() == TokenKind::String => {
                let outer = self.check.declarations.has_c_linkage();
                self.language_linkage()?;
                self.cpp.is_extern = true;
                let outcome = self.nested(Self::cpp_declaration);
                self.check.declarations.set_c_linkage(outer);
                self.cpp.is_extern = false;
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
            Some(language @ (b"C" | b"C++")) => self.check.declarations.set_c_linkage(language == b"C"),
            _ => self.check.log.reject(at, errors::unknown_language_linkage()),
        }
        Ok(())
    }

    /// `inline? namespace attributes (name (:: name)*)? {`
    pub(super) fn namespace_head(&mut self) -> Parsed<()> {
        let (is_inline, at) = (self.eat(sym::INLINE), self.advance());
        self.attributes(&mut Attributes::default())?;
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
        self.attributes(&mut Attributes::default())?;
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
        let name = self.qualified_name(NameRole::Use)?;
        if let Some(namespace) = self.check.require_namespace(&name) {
            self.check.declare(alias, Entity::Namespace(namespace), at);
        }
        self.expect_semicolon()
    }

    /// `using (namespace name | name attributes = type-name | name ...? (, name ...?)*) ;`
    fn using(&mut self) -> Parsed<()> {
        self.advance();
        if self.eat(sym::NAMESPACE) {
            let name = self.qualified_name(NameRole::Use)?;
            self.check
                .require_namespace(&name)
                .into_iter()
                .for_each(|namespace| self.check.nominate(namespace, name.at));
        } else if self.name().is_some()
            && matches!(self.ahead(1).symbol(), sym::EQ | sym::L_BRACKET | sym::__ATTRIBUTE__)
        {
            let (name, at) = self.expect_name()?;
            let (ty, attributes) = self.aliased(Self::type_name_or_placeholder)?;
            self.check.declare_typedef(name, &Declaration { attributes, ..Declaration::of(ty, at) });
        } else {
            let mut names = Vec::new();
            self.comma_separated(|parser| {
                parser.expandable(
                    |parser| parser.qualified_name(NameRole::Use),
                    |_, name| names.push(name.value),
                )
            })?;
            names.iter().for_each(|name| self.check.using_declaration(name));
        }
        self.expect_semicolon()
    }

    /// `attributes = type`, after the name of an alias.
    pub(super) fn aliased(&mut self, type_rule: fn(&mut Self) -> Parsed<Type>) -> Parsed<(Type, Attributes)> {
        let (at, mut attributes) = (self.here(), Attributes::default());
        self.attributes(&mut attributes)?;
        self.expect(sym::EQ)?;
        let mut ty = type_rule(self)?;
        if let Some(vector) = attributes.vector.take() {
            ty = self.check.types().vector_type(ty, vector, at);
        }
        Ok((self.in_declared_space(ty, &mut attributes, at), attributes))
    }

    /// `constant-expression`, as a `bool`. One that is dependent or wrong counts as true.
    pub fn asserted_condition(&mut self) -> Parsed<ExprId> {
        let at = self.here();
        let holds = self.constant_expression(|parser, condition| {
            parser.check.constant_condition(condition, "this condition")
        })?;
        Ok(self.check.tree.constant(Type::BOOL, holds.unwrap_or(true).into(), at))
    }

    /// Whether declarations here are the members of a class of C++.
    pub fn is_in_class(&self) -> bool {
        self.is_cpp && self.check.env.open_class().is_some() && !self.check.scopes.is_in_block()
    }

    /// The specifiers of a simple declaration, with what comes before them.
    pub fn declaration_specifiers(&mut self, templated: Option<&Templated>) -> Parsed<Specifiers> {
        let reported = self.check.log.count();
        let mut specifiers = self.specifiers_where(!self.check.scopes.is_in_block())?;
        if std::mem::take(&mut self.cpp.is_extern) {
            specifiers.storage = specifiers.storage.or(Some(Storage::Extern));
        }
        if templated.is_some_and(|templated| templated.is_instantiation) {
            self.check.log.forgive_access(reported);
        }
        Ok(specifiers)
    }

    /// Skips the member of a class template that the last declarator turned out to name.
    pub fn postpone_member(
        &mut self,
        specifiers: &Specifiers,
        templated: Option<&Templated>,
        reported: usize,
    ) {
        let Some((class, name, at)) = self.cpp.postponed.take() else { return };
        self.check.log.forgive_access(reported);
        match class.as_pattern() {
            _ if !specifiers.traits.contains(Traits::FRIEND) => {
                self.check.postpone_member(class, name, templated, at)
            }
            // Which of its members is meant shows only in an instance, so all of them get the access.
            Some(Pattern::Instance(template, _)) => self.check.befriend(template, at),
            _ => {}
        }
        self.skip_declaration();
    }

    /// Comes between a declarator and its initializer. `reported` counts the diagnostics before the declaration.
    pub fn begin_cpp_declarator(&mut self, declaration: &Declaration, reported: usize) -> Parsed<()> {
        if let Some(name) = &declaration.full_name {
            let is_operator = declaration.ty.as_function().is_some()
                && self.check.declarations.is_reading_heads()
                && name.id.text().starts_with("operator");
            // Their specifiers were read before it was known whose access they have.
            if name.qualifier.is_some() || name.arguments.is_some() || is_operator {
                self.check.log.forgive_access(reported);
            }
        }
        if !declaration.bindings.is_empty() && self.is_in_class() {
            return Err(self.fail(errors::misplaced_binding()));
        }
        if !declaration.bindings.is_empty() && declaration.ty.referent().as_pattern() != Some(Pattern::Auto) {
            self.check.log.error(declaration.at, errors::binding_without_auto());
        }
        self.check.declarations.take_last_auto();
        Ok(())
    }

    /// All the declarators of a declaration must deduce one type for its `auto`.
    pub fn require_same_auto(&mut self, first: &mut Option<Type>, at: TokenIndex) {
        let Some(deduced) = self.check.declarations.take_last_auto() else { return };
        let first = *first.get_or_insert(deduced);
        if first != deduced {
            self.check.log.error(at, errors::inconsistent_auto(deduced, first));
        }
    }

    /// Skips to the end of a member that is read later, or not at all.
    pub(super) fn skip_declaration(&mut self) {
        if self.check.env.open_class().is_none() {
            return self.seek(self.tokens.len());
        }
        self.skip_to(&[sym::SEMICOLON, sym::BODY, sym::R_BRACE]);
        _ = self.eat(sym::SEMICOLON) || self.eat(sym::BODY);
    }

    /// Declares a friend, an instance or an anonymous union, if that is what specifiers with no declarator are.
    pub fn declares_by_specifiers(&mut self, specifiers: &Specifiers, templated: Option<&Templated>) -> bool {
        let (class, at) = (specifiers.ty.as_class(), specifiers.start);
        if specifiers.traits.contains(Traits::FRIEND) {
            self.check.types().forbid_deduced(specifiers.ty, at, "a friend");
            class.into_iter().for_each(|class| self.check.befriend(class, at));
        } else if let Some(class) =
            class.filter(|_| templated.is_some_and(|templated| templated.is_instantiation))
        {
            self.check.instantiate_members(class, at);
        } else if let Some(class) = class.filter(|_| templated.is_some_and(Templated::is_specialization)) {
            self.check.scopes.publish(Publication::Specialization(class));
        } else if specifiers.tagged != Some(Tagged::AnonymousRecord) {
            return false;
        } else if self.check.scopes.is_in_block() {
            if specifiers.attributes.alignment.is_some() {
                self.check.log.error(at, errors::anonymous_union_alignment());
            }
            self.check.bind_anonymous(specifiers.ty, specifiers.storage, at, &mut self.pending_stmts);
        } else if self.check.env.open_class().is_some() {
            let member =
                Declaration { attributes: specifiers.attributes, ..Declaration::of(specifiers.ty, at) };
            self.check.add_data_member(&member, None, None);
        } else {
            self.check.declare_anonymous_union(specifiers.ty, specifiers.storage, at);
        }
        true
    }

    /// `(: conditional)? gnu-attributes init`, after the declarator of a member that is not static.
    pub fn data_member(
        &mut self,
        declaration: &mut Declaration,
        templated: Option<&Templated>,
    ) -> Parsed<()> {
        if templated.is_some() {
            self.check.log.error(declaration.at, errors::data_member_template());
        }
        let width = self.bit_field_width(declaration)?;
        let initializer = self.skip_init();
        self.check.add_data_member(declaration, width, initializer);
        Ok(())
    }

    /// `init`, after a variable's declarator. Only that of a variable in a block is read at once.
    pub fn cpp_variable(
        &mut self,
        declaration: &mut Declaration,
        templated: Option<&Templated>,
    ) -> Parsed<()> {
        let Declaration { name, storage, start, .. } = *declaration;
        if self.check.scopes.is_in_block() && (storage != Some(Storage::Extern) || name.is_none()) {
            return self.local_variable(declaration, Self::init).map(drop);
        }
        let initializer = self.skip_init();
        if !declaration.bindings.is_empty() {
            if templated.is_some() {
                return Err(self.fail(errors::misplaced_binding()));
            }
            self.check.declare_bindings(declaration, initializer.is_some());
            return Ok(());
        }
        let name = declaration.full_name.as_mut().expect("it has a name");
        let is_template = |templated: &&Templated| {
            templated.own_head().is_some() || (name.arguments.is_some() && !templated.is_instantiation)
        };
        if let Some(templated) = templated.filter(is_template) {
            self.check.declare_template(
                Product::Variable,
                RecordKind::Struct,
                name,
                templated,
                start,
                initializer,
            );
        } else {
            self.apply(name);
            self.check.declare_cpp_variable(declaration, templated, initializer.is_some());
        }
        Ok(())
    }

    /// Declares a variable in a block, with the initializer that `init` gives once it is in scope.
    pub(super) fn local_variable(
        &mut self,
        declaration: &Declaration,
        init: impl FnOnce(&mut Self) -> Parsed<Init>,
    ) -> Parsed<NamedPlace> {
        let pending = self.check.begin_local(declaration);
        // One that cannot be parsed still counts, so that its lack is not a second error.
        let (mut init, outcome) = match init(self) {
            Ok(init) => (init, Ok(())),
            Err(abandoned) => (Init::Copy(self.check.tree.error_node(self.here())), Err(abandoned)),
        };
        let pending = self.check.for_bindings(pending, declaration, &mut init);
        let place = self.check.end_local(pending, &init, &mut self.pending_stmts);
        if !declaration.bindings.is_empty() {
            self.check.bind_parts(declaration, place, &mut self.pending_stmts);
        }
        outcome.map(|()| place)
    }

    /// `init: (= initializer-clause | arguments | braced-list)?`
    pub fn init(&mut self) -> Parsed<Init> {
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
    pub fn cpp_function_declaration(
        &mut self,
        declaration: &Declaration,
        templated: Option<&Templated>,
    ) -> Parsed<bool> {
        let (ending, name) =
            (self.function_ending()?, declaration.full_name.as_deref().expect("it has a name"));
        let is_guide = declaration.traits.contains(Traits::TYPELESS)
            && !matches!(name.id, sym::CONSTRUCTOR | sym::DESTRUCTOR | sym::CONVERSION);
        match is_guide.then(|| self.check.lookup().unqualified(name.id, Wanted::Scope, name.at)) {
            Some(Some(found)) if let Some(&Entity::Template(template, _)) = found.entity() => {
                self.check.declare_guide(template, declaration, templated)
            }
            Some(_) => self.check.log.reject(name.at, errors::missing_result_type()),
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
        let own = Ending::Body { item: self.check.env.spot(start).item, shift: 0, start };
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
                let (member, answerer) =
                    (self.check.env.spot(start).member_item(), self.check.scopes.answerer());
                if answerer.program.position(member).is_none() {
                    return Err(self.expected("a body"));
                }
                let body = answerer.item(Spot { item: member, token: TokenIndex(0) }).body_start;
                Ending::Body { item: member, shift: start.0.saturating_sub(body.0), start: body }
            }
            sym::TRY => return Err(self.excluded("exceptions")),
            sym::L_BRACE | sym::COLON if !self.check.scopes.is_in_block() => {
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
