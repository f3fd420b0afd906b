//! Templates' heads and arguments (C++17 17.1 to 17.3).

use std::sync::Arc;

use smallvec::SmallVec;

use super::class::record_kind;
use super::name::NameRole;
use crate::check::Declaration;
use crate::check::cpp::{Qualifier, Templated, Wanted};
use crate::diagnostic::errors;
use crate::parse::declarator::Naming;
use crate::parse::{Parsed, Parser};
use crate::scope::Entity;
use crate::scope::cpp::{DefaultArgument, Head, Product, Sort, TemplateParameter};
use crate::syntax::{Token, TokenIndex, TokenKind, sym};
use crate::types::{Arguments, PathSegment, RecordKind, RecordName, TemplateArgument, Type};

const ARGUMENT_ENDS: [crate::syntax::Symbol; 5] = [sym::COMMA, sym::GT, sym::SHR, sym::ELLIPSIS, sym::GE];

impl Parser<'_, '_> {
    /// `(template head?)+ declaration`. The first heads have `bindings` for their arguments, if this is a member
    /// that is being read for an instance of its class.
    pub(super) fn template_declaration(&mut self, bindings: &[Arguments]) -> Parsed<()> {
        let (frame, level) = (self.check.env.frame().clone(), self.check.env.level());
        let outcome = self
            .template_heads(bindings)
            .and_then(|templated| self.nested(|parser| parser.templated(&templated)));
        self.check.env.replace_frame(frame);
        self.check.env.replace_level(level);
        outcome
    }

    fn template_heads(&mut self, mut bindings: &[Arguments]) -> Parsed<Templated> {
        if self.check.scopes.is_in_block() {
            return Err(self.fail(errors::template_in_function()));
        }
        let outermost = self.check.env.frame().clone();
        let (start, is_replay, is_instantiation) =
            (self.here(), !bindings.is_empty(), self.ahead(1).symbol() != sym::LT);
        let mut templated = Templated {
            head: Arc::default(),
            frame: outermost.clone(),
            start,
            outermost,
            is_instantiation,
            is_replay,
        };
        while self.eat(sym::TEMPLATE) && self.is(sym::LT) {
            let head = self.template_head()?;
            templated.frame = self.check.env.frame().clone();
            templated.head = Arc::default();
            if head.parameters.is_empty() {
                continue;
            }
            match bindings.split_off_first() {
                Some(arguments) if arguments.len() != head.parameters.len() => {
                    return Err(crate::parse::Abandoned);
                }
                Some(arguments) => {
                    _ = self.check.env.replace_frame(head.bind(&templated.frame, &arguments.list()))
                }
                None => {
                    self.check.env.replace_frame(head.bind(&templated.frame, &head.patterns().list()));
                    self.check.env.replace_level(head.level.saturating_add(1));
                    templated.head = Arc::new(head);
                }
            }
        }
        Ok(templated)
    }

    /// `head: < (parameter (, parameter)*)? >`
    fn template_head(&mut self) -> Parsed<Head> {
        let (frame, level) = (self.check.env.frame().clone(), self.check.env.level());
        let mut head = Head { parameters: Vec::new(), level };
        self.check.env.replace_level(level.saturating_add(1));
        let outcome = self.angled(|parser| {
            let parameter = parser.template_parameter()?;
            if let Some(name) =
                parameter.name.filter(|&name| head.parameters.iter().any(|other| other.name == Some(name)))
            {
                parser.check.log.error(parameter.start.token, errors::duplicate_template_parameter(name));
            }
            head.parameters.push(parameter);
            parser.check.env.replace_frame(head.bind(&frame, &head.patterns().list()));
            Ok(())
        });
        self.check.env.replace_frame(frame);
        self.check.env.replace_level(level);
        outcome.map(|()| head)
    }

    /// `parameter: ((template head)? (class | typename) ...? name? | specifiers declarator) (= argument)?`
    fn template_parameter(&mut self) -> Parsed<TemplateParameter> {
        let start = self.check.env.spot(self.here());
        let is_template = self.eat(sym::TEMPLATE);
        if is_template {
            self.template_head()?;
        }
        let ends = |token: Token| {
            matches!(token.symbol(), sym::COMMA | sym::GT | sym::SHR | sym::EQ | sym::ELLIPSIS)
        };
        let is_type = matches!(self.symbol(), sym::CLASS | sym::TYPENAME)
            && (ends(self.ahead(1)) || ends(self.ahead(2)));
        let named = self.check.env.packs().named_count();
        let (sort, is_pack, name, ty) = if is_type || is_template {
            self.advance();
            let is_pack = self.eat(sym::ELLIPSIS);
            (
                if is_template { Sort::Template } else { Sort::Type },
                is_pack,
                self.name().inspect(|_| _ = self.advance()),
                Type::VOID,
            )
        } else {
            let declaration = self.value_parameter()?;
            (Sort::Value, declaration.is_pack, declaration.name, declaration.ty.bare())
        };
        let length = is_pack
            .then(|| self.check.env.packs().take_named(named))
            .and_then(|packs| Some(packs.first()?.0));
        if let Some(name) = name {
            let tokens = start.token.0 as usize..self.position;
            self.check.noting(|notes| notes.template_parameter(name, sort, ty, tokens));
        }
        let default = self
            .eat(sym::EQ)
            .then(|| DefaultArgument { start: self.check.env.spot(self.here()), head: None });
        if default.is_some() {
            self.template_argument(&|| false)?;
        }
        Ok(TemplateParameter { name, sort, is_pack, length, ty, start, default })
    }

    pub(super) fn value_parameter(&mut self) -> Parsed<Declaration> {
        let specifiers = self.specifiers()?;
        let declaration = self.declared(&specifiers, Naming::Optional)?;
        let ty = declaration.ty;
        if !(ty.is_dependent()
            || ty.underlying().is_integer()
            || ty.is_pointer()
            || ty.as_reference().is_some())
        {
            self.check
                .log
                .error(specifiers.start, errors::template_parameter_type(ty.without_incidental_space()));
        }
        Ok(declaration)
    }

    /// `< (rule (, rule)*)? >`, inside which a `>` is no operator.
    fn angled(&mut self, rule: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.expect(sym::LT)?;
        let outer = std::mem::replace(&mut self.angle_depth, self.depth + 1);
        let outcome = if matches!(self.symbol(), sym::GT | sym::SHR) {
            Ok(())
        } else {
            self.nested(|parser| parser.comma_separated(rule))
        };
        self.angle_depth = outer;
        outcome.and_then(|()| self.close_angle())
    }

    /// Takes a `>`, which may be the first character of a longer token.
    pub(super) fn close_angle(&mut self) -> Parsed<()> {
        let rest = match self.symbol() {
            sym::SHR => sym::GT,
            sym::GE => sym::EQ,
            sym::SHR_EQ => sym::GE,
            _ => return self.expect(sym::GT),
        };
        self.token = Token::new(TokenKind::Punctuator, rest);
        Ok(())
    }

    /// `arguments: < (argument ...? (, argument ...?)*)? >`
    pub(super) fn template_arguments(&mut self, takes_references: &dyn Fn() -> bool) -> Parsed<Arguments> {
        let mut arguments = SmallVec::<[_; 8]>::new();
        self.angled(|parser| {
            if let Some(pack) = parser.whole_pack()? {
                arguments.extend_from_slice(&pack.list());
                return Ok(());
            }
            parser.expandable(
                |parser| parser.template_argument(takes_references),
                |_, element| {
                    arguments.push(if element.is_open_ended {
                        element.value.expansion()
                    } else {
                        element.value
                    })
                },
            )
        })?;
        Ok(Arguments::of(&arguments))
    }

    /// `name ...`, if it names a pack of known integers or types. That is the pack as it stands, with no need to read the
    /// name again for each element. Sequences of indices and lists of types are passed on so, and are long.
    fn whole_pack(&mut self) -> Parsed<Option<Arguments>> {
        let Some(name) =
            self.name().filter(|_| self.ahead(1).symbol() == sym::ELLIPSIS && !self.check.is_indexing())
        else {
            return Ok(None);
        };
        let Some(pack) = self.check.known_pack(name, self.here()) else { return Ok(None) };
        self.check.mode.count_expansion(2 * pack.len()).map_err(|limit| self.fail(limit))?;
        self.seek(self.position + 2);
        self.cpp.peeked = None;
        Ok(Some(pack))
    }

    /// `argument: template-name | type-name | constant-expression`
    pub(super) fn template_argument(
        &mut self,
        takes_references: &dyn Fn() -> bool,
    ) -> Parsed<TemplateArgument> {
        let (start, reported) = (self.position, self.check.log.count());
        if let Some(argument) = self.named_argument()? {
            return Ok(argument);
        }
        if self.starts_type_at(0) {
            let (at, ty) = (self.here(), self.type_name_or_placeholder()?);
            return Ok(self.type_argument(ty, at));
        }
        let value = self.evaluated(Self::conditional, |parser, value| {
            parser.check.value_argument(value, takes_references)
        })?;
        Ok(value.unwrap_or_else(|| TemplateArgument::Type(self.dependent_since(start, reported))))
    }

    /// An argument that is only a name, as most are, and so need not go through the rules of types or expressions.
    fn named_argument(&mut self) -> Parsed<Option<TemplateArgument>> {
        let at = self.here();
        let Some((name, end)) = self.starts_name().then(|| self.peek_name()).flatten() else {
            return Ok(None);
        };
        let next = end.1.symbol();
        let argument = match name.entity() {
            _ if !ARGUMENT_ENDS.contains(&next) => return Ok(None),
            // After a value it is an operator.
            Some(Entity::Constant(..) | Entity::Dependent(Sort::Value, _)) if next == sym::GE => {
                return Ok(None);
            }
            Some(&Entity::Dependent(Sort::Value | Sort::Template, pattern)) => {
                TemplateArgument::Type(pattern)
            }
            Some(&Entity::Template(path, _)) => TemplateArgument::Template(path),
            _ if name
                .found
                .as_ref()
                .is_some_and(|found| found.membership.is_some_and(|it| !it.is_open_to_all())) =>
            {
                return Ok(None);
            }
            Some(&Entity::Constant(ty, bits)) if ty.is_integer() => TemplateArgument::Value(ty.bare(), bits),
            Some(&Entity::Type(ty)) if ty.as_reference().is_none() => {
                let ty = self.check.types().available_type(ty, at);
                self.type_argument(ty, at)
            }
            _ => return Ok(None),
        };
        self.skip_peeked_name();
        Ok(Some(argument))
    }

    fn type_argument(&mut self, ty: Type, at: TokenIndex) -> TemplateArgument {
        TemplateArgument::Type(self.check.types().forbid_deduced(ty, at, "a template's argument").canonical())
    }

    fn templated(&mut self, templated: &Templated) -> Parsed<()> {
        if self.is(sym::USING) && templated.own_head().is_some() {
            return self.alias_template(templated);
        }
        let (mark, checkpoint) = (self.mark(), self.check.checkpoint());
        if self.is(sym::ENUM) && self.postpone_enum(templated)? {
            return Ok(());
        }
        self.rewind(mark);
        let is_friend = self.eat(sym::FRIEND);
        if matches!(self.symbol(), sym::CLASS | sym::STRUCT | sym::UNION)
            && self.class_template(templated, is_friend)?
        {
            return Ok(());
        }
        self.rewind(mark);
        self.check.roll_back(checkpoint);
        self.simple_declaration(Some(templated))
    }

    /// Returns whether the declaration defines an enum of a class template, which is then left for each instance.
    fn postpone_enum(&mut self, templated: &Templated) -> Parsed<bool> {
        self.advance();
        _ = self.eat(sym::CLASS) || self.eat(sym::STRUCT);
        let name = self.qualified_name(NameRole::Declared)?;
        let Some(Qualifier::Type(class)) =
            name.qualifier.filter(|_| matches!(self.symbol(), sym::COLON | sym::L_BRACE))
        else {
            return Ok(false);
        };
        if class.is_dependent() {
            self.check.postpone_member(class, name.id, Some(templated), name.at);
            self.skip_declaration();
        }
        Ok(class.is_dependent())
    }

    /// `using name = type-name ;`
    fn alias_template(&mut self, templated: &Templated) -> Parsed<()> {
        self.advance();
        let name = self.qualified_name(NameRole::Declared)?;
        let start = self.here();
        self.aliased(Self::type_name_or_placeholder)?;
        self.check.declare_template(Product::Alias, RecordKind::Struct, &name, templated, start, Some(start));
        self.expect_semicolon()
    }

    /// Returns whether the declaration is that of a class template, whose body is then skipped.
    fn class_template(&mut self, templated: &Templated, is_friend: bool) -> Parsed<bool> {
        let head = self.class_head()?;
        let rest = self.starts_class_body().then(|| self.here());
        let Some(name) = head.name.filter(|_| rest.is_some() || self.is(sym::SEMICOLON)) else {
            return Ok(false);
        };
        if rest.is_none() {
            self.check.forbid_early_layout(Type::VOID, head.attributes, name.at);
        }
        let kind = record_kind(head.key);
        match name.qualifier {
            Some(Qualifier::Type(class)) if class.is_dependent() && !is_friend => {
                self.check.postpone_member(class, name.id, Some(templated), name.at)
            }
            _ if templated.own_head().is_none() => return Ok(false),
            _ if is_friend => {
                let found = name
                    .found
                    .or_else(|| self.check.lookup().unqualified(name.id, Wanted::NonMember, name.at));
                let template = match found.as_ref().and_then(|found| found.entity()) {
                    Some(&Entity::Template(template, _)) => template,
                    _ => self
                        .check
                        .env
                        .frame()
                        .namespace
                        .child(PathSegment::Type(kind, RecordName::Tag(name.id))),
                };
                self.check.befriend(template, name.at);
            }
            _ => self.check.declare_template(Product::Class, kind, &name, templated, head.start, rest),
        }
        let end = self.past_class_body();
        self.seek(end);
        self.gnu_attributes(&mut Default::default())?;
        self.expect_semicolon().map(|()| true)
    }
}
