//! The specifiers of classes and enums (C++17 12, 10.2).

use std::sync::Arc;

use super::name::NameRole;
use crate::check::cpp::Name;
use crate::check::{Attributes, Storage};
use crate::diagnostic::errors;
use crate::parse::specifier::{Specifiers, Tagged};
use crate::parse::{Parsed, Parser};
use crate::scope::cpp::{Class, Publication, Traits, Visibility};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::types::{Arguments, Path, RecordKind, RecordName, Type};

pub(super) fn record_kind(key: Symbol) -> RecordKind {
    if key == sym::UNION { RecordKind::Union } else { RecordKind::Struct }
}

fn visibility(keyword: Symbol) -> Option<Visibility> {
    match keyword {
        sym::PUBLIC => Some(Visibility::Public),
        sym::PROTECTED => Some(Visibility::Protected),
        sym::PRIVATE => Some(Visibility::Private),
        _ => None,
    }
}

/// `class-key attributes name?`
pub(super) struct ClassHead {
    pub key: Symbol,
    pub start: TokenIndex,
    pub attributes: Attributes,
    pub name: Option<Name>,
}

impl Parser<'_, '_> {
    pub(super) fn class_head(&mut self) -> Parsed<ClassHead> {
        let (key, start, mut attributes) = (self.symbol(), self.advance(), Attributes::default());
        self.attributes(&mut attributes)?;
        let name = if self.starts_name() { Some(self.qualified_name(NameRole::Declared)?) } else { None };
        Ok(ClassHead { key, start, attributes, name })
    }

    pub(super) fn starts_class_body(&self) -> bool {
        let opens = |symbol: Symbol| matches!(symbol, sym::L_BRACE | sym::COLON);
        opens(self.symbol()) || (self.is(sym::FINAL) && opens(self.ahead(1).symbol()))
    }

    /// The position after the body that begins here.
    pub(super) fn past_class_body(&mut self) -> usize {
        self.looking_ahead(0, |parser| {
            parser.skip_to(&[sym::L_BRACE, sym::SEMICOLON, sym::LT]);
            while parser.is(sym::LT) {
                let past_arguments = parser.looking_ahead(0, Self::past_angles);
                parser.seek(past_arguments.unwrap_or(parser.position + 1));
                parser.skip_to(&[sym::L_BRACE, sym::SEMICOLON, sym::LT]);
            }
            if parser.is(sym::L_BRACE) { parser.past_group(parser.position) } else { parser.position }
        })
    }

    /// `class-specifier: class-head class-body?`
    pub(super) fn class_specifier(&mut self, specifiers: &mut Specifiers) -> Parsed<Type> {
        let mut head = self.class_head()?;
        let kind = record_kind(head.key);
        head.name.iter_mut().for_each(|name| self.apply(name));
        specifiers.tagged = Some(if head.name.is_some() { Tagged::Names } else { Tagged::AnonymousRecord });
        if !self.starts_class_body() {
            let Some(name) = head.name else { return Err(self.expected("a name")) };
            let ty = match self.is(sym::SEMICOLON) && !specifiers.traits.contains(Traits::FRIEND) {
                true => self.check.declare_class(kind, &name).map_or(Type::ERROR, Path::ty),
                false => self.check.elaborated_class(kind, &name),
            };
            self.forbid_type_attributes(&mut head.attributes, name.at);
            self.check.forbid_early_layout(ty, head.attributes, name.at);
            return Ok(ty);
        }
        let (at, end) = (head.name.as_ref().map_or(head.start, |name| name.at), self.past_class_body());
        let path = match &head.name {
            Some(name) => self.check.declare_class(kind, name),
            None => {
                let label = self.typedef_name_at(end, specifiers);
                Some(self.check.new_type(kind, label.map(RecordName::Declarator)))
            }
        };
        let qualifier = head.name.as_ref().and_then(|name| name.qualifier);
        let is_alone = head.name.as_ref().is_some_and(|name| name.arguments.is_none())
            && self.tokens.get(end).is_some_and(|token| token.symbol() == sym::SEMICOLON);
        let Some(path) = path else {
            self.seek(end);
            return Ok(Type::ERROR);
        };
        if is_alone
            && path.is_in_instance()
            && !path.is_local()
            && self.check.env.open_class().is_some()
            && self.check.env.frame().is_templated
        {
            self.check.postpone_class(path, head.start, self.here(), at);
            self.seek(end);
        } else if let Some(class) =
            self.within(qualifier, |parser| parser.class_body(path, &head, None, at))?
        {
            self.check.scopes.publish(Publication::Class(class));
        }
        let begins_declaration = matches!(
            self.symbol(),
            sym::CLASS
                | sym::STRUCT
                | sym::ENUM
                | sym::TEMPLATE
                | sym::NAMESPACE
                | sym::USING
                | sym::KERNEL
                | sym::__KERNEL
        );
        if begins_declaration || super::specifier::simple_type(self.symbol()).is_some() {
            self.expect_semicolon()?;
        }
        Ok(path.ty())
    }

    /// The name by which a typedef identifies the class or enum that ends at a position.
    fn typedef_name_at(&self, end: usize, specifiers: &Specifiers) -> Option<Symbol> {
        self.tokens
            .get(end)
            .and_then(|&token| self.name_of(token))
            .filter(|_| specifiers.storage == Some(Storage::Typedef))
    }

    /// `class-body: final? (: base (, base)*)? { member* } attributes`
    pub(super) fn class_body(
        &mut self,
        path: Path,
        head: &ClassHead,
        bindings: Option<Arguments>,
        at: TokenIndex,
    ) -> Parsed<Option<Arc<Class>>> {
        let frame = if self.check.scopes.is_in_block() {
            let end = self.past_class_body();
            self.check.noting(|notes| notes.enclosure(self.position - 1..end, &[]));
            self.check.local_frame(&self.tokens[self.position - 1..end], at)
        } else {
            self.check.env.frame().clone()
        };
        let outside = self.check.enter_class_scope(frame);
        let default = if head.key == sym::CLASS { Visibility::Private } else { Visibility::Public };
        let outcome = if self.check.begin_class(path, default, bindings, at) {
            let (is_final, mut attributes) = (self.eat(sym::FINAL), head.attributes);
            let outcome = self
                .nested(|parser| parser.bases_and_members(default))
                .and_then(|()| self.gnu_attributes(&mut attributes));
            self.forbid_type_attributes(&mut attributes, at);
            let class = self.check.end_class(attributes, is_final);
            outcome.map(|()| Some(class))
        } else {
            let end = self.past_class_body();
            self.seek(end);
            Ok(None)
        };
        self.check.leave_class_scope(outside);
        outcome
    }

    fn bases_and_members(&mut self, default: Visibility) -> Parsed<()> {
        if self.eat(sym::COLON) && self.comma_separated(|parser| parser.base(default)).is_err() {
            self.skip_to(&[sym::L_BRACE]);
        }
        self.expect(sym::L_BRACE)?;
        while !self.is(sym::R_BRACE) && !self.at_end() {
            let start = self.position;
            if let Some(visibility) =
                visibility(self.symbol()).filter(|_| self.ahead(1).symbol() == sym::COLON)
            {
                self.check.env.set_visibility(visibility);
                self.seek(start + 2);
            } else if self.cpp_declaration().is_err() {
                self.seek(start);
                self.skip_declaration();
            }
        }
        self.expect(sym::R_BRACE)
    }

    /// `base: attributes visibility? name ...?`
    fn base(&mut self, default: Visibility) -> Parsed<()> {
        self.attributes(&mut Attributes::default())?;
        let written = visibility(self.symbol()).inspect(|_| _ = self.advance());
        if self.is(sym::VIRTUAL) {
            return Err(self.fail(errors::virtual_base()));
        }
        let base = |parser: &mut Self| {
            parser.check.env.take_names_parameter();
            let name = parser.qualified_name(NameRole::Type)?;
            let ty = parser.named_cpp_type(&name);
            Ok((
                parser.check.types().forbid_deduced(ty, name.at, "a base"),
                parser.check.env.take_names_parameter(),
                name.at,
            ))
        };
        self.expandable(base, |parser, element| {
            let (ty, is_dependent, at) = element.value;
            parser.check.add_base(ty, written.unwrap_or(default), is_dependent, at);
        })
    }

    /// `enum (class | struct)? attributes name? (: specifiers)? ({ (enumerator (, enumerator)* ,?)? } attributes)?`
    pub(super) fn cpp_enum_specifier(&mut self, specifiers: &mut Specifiers) -> Parsed<Type> {
        let (start, mut attributes) = (self.advance(), Attributes::default());
        let is_scoped = self.eat(sym::CLASS) || self.eat(sym::STRUCT);
        self.attributes(&mut attributes)?;
        let name = if self.starts_name() { Some(self.qualified_name(NameRole::Declared)?) } else { None };
        let written = if self.eat(sym::COLON) { Some(self.nested(Self::specifiers)?.ty) } else { None };
        let written = written.map(|ty| self.check.types().forbid_deduced(ty, start, "an enum"));
        specifiers.tagged = Some(Tagged::Names);
        let has_body = self.is(sym::L_BRACE);
        match &name {
            None if !has_body || is_scoped => return Err(self.expected("a name")),
            Some(name) if !has_body && !is_scoped && written.is_none() => {
                return Ok(self.check.elaborated_enum(name));
            }
            _ => {}
        }
        let end = self.past_class_body();
        let (label, at) =
            (self.typedef_name_at(end, specifiers), name.as_ref().map_or(start, |name| name.at));
        let mut open = self.check.begin_enum(name.as_ref(), label, written, is_scoped, at);
        let mut enumerator = |parser: &mut Self| {
            let (name, at) = parser.expect_name()?;
            parser.attributes(&mut Attributes::default())?;
            let fold = |parser: &mut Self, value| parser.check.folded_integer(value, "an enumerator's value");
            let value = if parser.eat(sym::EQ) { Some(parser.constant_expression(fold)?) } else { None };
            parser.check.add_cpp_enumerator(&mut open, name, value, at);
            Ok(())
        };
        let outcome = if has_body {
            self.entries(&mut enumerator).and_then(|()| self.gnu_attributes(&mut attributes))
        } else {
            Ok(())
        };
        self.forbid_type_attributes(&mut attributes, at);
        if attributes.alignment.is_some() {
            self.check.log.error(at, errors::aligned_enum()).help("align the variable or the member");
        }
        let ty = self.check.end_enum_of_cpp(open, has_body, attributes.packed);
        outcome.map(|()| ty)
    }
}
