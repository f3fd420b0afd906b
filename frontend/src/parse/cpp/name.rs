//! Names, with their qualifiers and template arguments (C++17 8.1.4, 17.2). Each part is looked up as it is
//! read, since that is what says whether a `<` opens arguments.

use crate::check::cpp::{BuiltinTemplate, Found, Name, Qualifier, Wanted};
use crate::check::scopes::Meaning;
use crate::diagnostic::{NameKind, errors};
use crate::parse::cursor::Mark;
use crate::parse::{Abandoned, Parsed, Parser};
use crate::scope::Entity;
use crate::scope::cpp::{Head, Product, Program, Sort};
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};
use crate::types::{Path, Pattern, TemplateArgument, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameRole {
    Use,
    /// It can only be a type, as after `typename`.
    Type,
    /// It is being declared, so it may be new, and its last template is not applied.
    Declared,
    /// It follows the `.` after an object of this type.
    Member(Type),
}

pub(in crate::parse) struct Peeked {
    start: usize,
    pack_index: Option<usize>,
    end: Mark,
    /// `None` after a syntax error.
    name: Option<Name>,
    packs: Vec<(usize, TokenIndex)>,
}

impl Parser<'_, '_> {
    pub(super) fn starts_name(&self) -> bool {
        self.name().is_some()
            || matches!(self.symbol(), sym::DECLTYPE | sym::TYPENAME | sym::OPERATOR)
            || (self.is(sym::COLON_COLON) && !matches!(self.ahead(1).symbol(), sym::NEW | sym::DELETE))
    }

    /// The name that begins here, and what follows it. It is read only once, however often it is looked at.
    pub(super) fn peek_name(&mut self) -> Option<(&Name, Mark)> {
        let pack_index = self.check.env.packs().element();
        if self
            .cpp
            .peeked
            .as_ref()
            .is_none_or(|peeked| (peeked.start, peeked.pack_index) != (self.position, pack_index))
        {
            let (start, named) = (self.mark(), self.check.env.packs().named_count());
            let name = self.read_name(NameRole::Use).ok();
            let packs = self.check.env.packs().take_named(named);
            self.cpp.peeked = Some(Peeked { start: start.0, pack_index, end: self.mark(), name, packs });
            self.rewind(start);
        }
        let peeked = self.cpp.peeked.as_ref()?;
        Some((peeked.name.as_ref()?, peeked.end))
    }

    pub(super) fn qualified_name(&mut self, role: NameRole) -> Parsed<Name> {
        let here = (self.position, self.check.env.packs().element());
        match &mut self.cpp.peeked {
            Some(peeked) if role == NameRole::Use && (peeked.start, peeked.pack_index) == here => {
                let name = peeked.name.take();
                self.skip_peeked_name();
                name.ok_or(Abandoned)
            }
            other => {
                *other = None;
                self.read_name(role)
            }
        }
    }

    /// Goes past the name that [`Self::peek_name`] has just given.
    pub(super) fn skip_peeked_name(&mut self) {
        let Some(Peeked { end, ref packs, .. }) = self.cpp.peeked else { return };
        for &(length, at) in packs {
            self.check.env.packs().name(length, at);
        }
        self.cpp.peeked = None;
        self.rewind(end);
    }

    /// `name: typename? (:: | decltype ::)? (template? id arguments? ::)* template? id arguments?`
    #[inline]
    fn read_name(&mut self, role: NameRole) -> Parsed<Name> {
        match self.name() {
            Some(id)
                if role == NameRole::Use && !matches!(self.ahead(1).symbol(), sym::COLON_COLON | sym::LT) =>
            {
                Ok(self.plain_name(id))
            }
            _ => self.compound_name(role),
        }
    }

    /// Most names are one identifier.
    fn plain_name(&mut self, id: Symbol) -> Name {
        let at = self.advance();
        self.check.noting(|notes| notes.begin_lookup());
        let mut name = Name::new(id, at, self.check.lookup().unqualified(id, Wanted::Anything, at));
        self.end_lookup(&mut name, false);
        name
    }

    /// Tells an editor what was found, and puts a pack's element in its place.
    fn end_lookup(&mut self, name: &mut Name, is_qualified: bool) {
        self.check.noting(|notes| notes.lookup(name, is_qualified));
        if let Some(found) = name.found.as_mut().filter(|found| found.named.is_pack()) {
            found.named = self.check.without_pack(found.named.clone(), name.at);
        }
    }

    fn compound_name(&mut self, role: NameRole) -> Parsed<Name> {
        let is_type = self.eat(sym::TYPENAME) || role == NameRole::Type;
        let mut qualifier = self.eat(sym::COLON_COLON).then_some(Qualifier::Namespace(Path::ROOT));
        let mut previous = sym::EMPTY;
        let mut name = loop {
            if let Some(qualifier) = qualifier {
                self.note_qualifier(qualifier);
            }
            let mut name = match self.symbol() {
                sym::DECLTYPE => {
                    let (at, mut ty) = (self.here(), self.decltype()?);
                    if self.is(sym::COLON_COLON) {
                        ty = self.check.types().forbid_deduced(ty, at, "a qualifier");
                    }
                    Name::new(sym::DECLTYPE, at, Some(Found::of(Entity::Type(ty))))
                }
                _ => self.name_part(qualifier, role, is_type, previous)?,
            };
            if !self.is(sym::COLON_COLON) {
                if role != NameRole::Declared {
                    self.apply(&mut name);
                }
                break name;
            }
            self.apply(&mut name);
            if self.ahead(1).symbol() == sym::STAR {
                break name;
            }
            (qualifier, previous) = (Some(self.as_qualifier(&name)), name.id);
            self.advance();
        };
        match name.entity() {
            Some(&Entity::Dependent(Sort::Value, ty)) if is_type => {
                name.found = Some(Found::of(Entity::Type(ty)))
            }
            _ if is_type && name.as_type().is_none() => {
                match name.found {
                    Some(_) => self.check.invalid(name.at, errors::not_a_type(name.id)),
                    None => self.check.report_unknown(&name, NameKind::Type),
                };
                name.found = Some(Found::of(Entity::Type(Type::ERROR)));
            }
            _ => {}
        }
        Ok(name)
    }

    /// The last token was a `.`, `->` or `::`.
    pub(super) fn note_qualifier(&mut self, qualifier: Qualifier) {
        let operator = TokenIndex(self.position as u32 - 1);
        self.check.noting(|notes| notes.qualifier(qualifier, operator));
        // With no name after the operator yet, nothing else would make the instance that an editor asks about.
        if self.check.is_indexing()
            && self.name().is_none()
            && let Qualifier::Type(ty) = qualifier
            && let Some(class) = ty.as_class()
        {
            self.check.unit().class(class, operator);
        }
    }

    /// `template? id arguments?`. `previous` is the id before the last `::`.
    fn name_part(
        &mut self,
        qualifier: Option<Qualifier>,
        role: NameRole,
        is_type: bool,
        previous: Symbol,
    ) -> Parsed<Name> {
        let object = if let NameRole::Member(ty) = role { Some(Qualifier::Type(ty)) } else { None };
        let is_template = qualifier.or(object).is_some() && self.eat(sym::TEMPLATE);
        let mut name = Name { qualifier, ..self.unqualified_id(qualifier, role)? };
        let (id, at, is_scope) = (name.id, name.at, self.is(sym::COLON_COLON));
        if let Some(class @ Qualifier::Type(_)) = qualifier
            && matches!(self.symbol(), sym::L_PAREN | sym::SEMICOLON | sym::COMMA | sym::ELLIPSIS)
            && !(is_type || object.is_some())
            && (id == previous || class.path().and_then(Path::name) == Some(id))
            && class.path().is_none_or(|path| {
                path.ty() == path.injected_type()
                    && self.check.unit().class(path, at).is_none_or(|scope| !scope.is_enum())
            })
        {
            if let Qualifier::Type(class) = class {
                self.check.noting(|notes| notes.structor(class, at));
            }
            return Ok(Name { id: sym::CONSTRUCTOR, ..name });
        }
        let wanted = if is_scope || (role == NameRole::Type && qualifier.is_none()) {
            Wanted::Scope
        } else {
            Wanted::Anything
        };
        self.check.noting(|notes| notes.begin_lookup());
        name.found = match qualifier.or(object) {
            _ if id == sym::DESTRUCTOR => None,
            Some(scope) => self.check.lookup().qualified(scope, id, wanted, at),
            None if role == NameRole::Declared && !is_scope && !self.is(sym::LT) => None,
            None => self.check.lookup().unqualified(id, wanted, at),
        };
        // After an object of a dependent type, a class that is in view may still qualify the member.
        if object.is_some()
            && qualifier.is_none()
            && !is_template
            && matches!(name.entity(), Some(Entity::Dependent(..)))
            && (is_scope || self.is(sym::LT))
        {
            name.found = self
                .check
                .lookup()
                .unqualified(id, Wanted::Scope, at)
                .filter(|found| is_scope || matches!(found.entity(), Some(Entity::Template(..))))
                .or(name.found);
        }
        if name.found.is_none() && qualifier.is_none() {
            match object {
                Some(_) if is_scope || self.is(sym::LT) => {
                    name.found = self.check.lookup().unqualified(id, Wanted::Scope, at)
                }
                None if self.is(sym::LT)
                    && let Some(template) = BuiltinTemplate::named(id) =>
                {
                    let arguments = self.template_arguments(&|| false)?;
                    let ty = self.check.apply_builtin_template(template, arguments, at);
                    return Ok(Name { found: Some(Found::of(Entity::Type(ty))), ..name });
                }
                None if self.is(sym::LT) && id.text() == "__remove_address_space" => {
                    return self.without_address_space(name);
                }
                _ => {}
            }
            name.qualifier = object.filter(|_| name.found.is_none());
        }
        let is_qualified = qualifier.is_some() || object.is_some_and(Qualifier::is_dependent);
        self.end_lookup(&mut name, is_qualified);
        if self.is(sym::LT)
            && (is_template
                || role == NameRole::Declared
                || takes_arguments(&name, is_type)
                || self.may_be_member_template(&name))
        {
            let program = self.check.scopes.answerer().program;
            name.arguments = Some(self.template_arguments(&|| takes_references(&name, program))?);
            // After a class's own name, arguments are for its template.
            if let Some(&Entity::Type(ty)) = name.entity()
                && let Some(template) = template_of(ty)
            {
                name.found = Some(Found::of(Entity::Template(template, Product::Class)));
            }
        }
        Ok(name)
    }

    /// Only a parameter's own members are known to need `template`. Of what is merely computed from one, such as
    /// an element by a dependent index, the type may well be known.
    fn may_be_member_template(&mut self, name: &Name) -> bool {
        let Some(&Entity::Dependent(Sort::Value, member)) = name.entity() else { return false };
        let tokens = self.tokens;
        let is_call = |end: usize| tokens.get(end).is_some_and(|next| next.symbol() == sym::L_PAREN);
        let is_scope = |end: usize| tokens.get(end).is_some_and(|next| next.symbol() == sym::COLON_COLON);
        match self.looking_ahead(0, Self::past_angles) {
            // The name of a constructor, outside its class, needs no `template` either.
            Some(end) => (member.is_error() && is_call(end)) || (self.cpp.may_lack_type && is_scope(end)),
            None => false,
        }
    }

    /// `__remove_address_space<T>::type`, which the language declares.
    fn without_address_space(&mut self, name: Name) -> Parsed<Name> {
        let arguments = self.template_arguments(&|| false)?;
        self.expect(sym::COLON_COLON)?;
        let (&[TemplateArgument::Type(ty)], "type") = (&*arguments.list(), &*self.symbol().text()) else {
            return Err(self.fail(errors::malformed_remove_address_space()));
        };
        self.advance();
        let ty =
            if ty.is_dependent() { Type::pattern(Pattern::Member(ty, name.id)) } else { ty.without_space() };
        Ok(Name { found: Some(Found::of(Entity::Type(ty))), ..name })
    }

    /// Puts a template's instance in its place, if it has arguments.
    pub(super) fn apply(&mut self, name: &mut Name) {
        let Some(arguments) = name.arguments else { return };
        let instance = match name.entity() {
            Some(&Entity::Template(template, _)) => self.check.unit().applied(template, arguments, name.at),
            Some(&Entity::Dependent(Sort::Template, template)) => {
                Entity::Type(Type::pattern(Pattern::Applied(template, arguments)))
            }
            Some(&Entity::Dependent(_, Type::ERROR)) => return,
            Some(&Entity::Dependent(sort, member)) => Entity::Dependent(
                sort,
                Type::pattern(Pattern::Member(member, Symbol::intern(&format!("<{arguments}>")))),
            ),
            Some(Entity::Functions(_)) | None => return,
            Some(_) => Entity::Type(self.check.log.invalid_type(name.at, errors::not_a_template(name.id))),
        };
        if let Some(found) = &mut name.found {
            found.named = Meaning::Entity(instance);
        }
    }

    /// Whether `class::*` begins here. It goes by the tokens alone, since what comes instead may be a new name.
    pub fn starts_member_pointer(&mut self) -> bool {
        let may_be_scope = |parser: &Self| {
            parser.is(sym::DECLTYPE)
                || (parser.name().is_some() && matches!(parser.ahead(1).symbol(), sym::COLON_COLON | sym::LT))
        };
        (self.is(sym::COLON_COLON) || may_be_scope(self))
            && self.looking_ahead(0, |parser| {
                parser.eat(sym::COLON_COLON);
                while may_be_scope(parser) {
                    parser.advance();
                    let end = match parser.symbol() {
                        sym::LT => parser.past_angles(),
                        sym::L_PAREN => Some(parser.past_group(parser.position)),
                        _ => Some(parser.position),
                    };
                    let Some(end) = end else { return false };
                    parser.seek(end);
                    if !parser.eat(sym::COLON_COLON) {
                        return false;
                    }
                    if parser.is(sym::STAR) {
                        return true;
                    }
                    parser.eat(sym::TEMPLATE);
                }
                false
            })
    }

    /// `name ::`, before the `*` of a pointer to a member.
    pub fn class_of_member_pointer(&mut self) -> Parsed<Type> {
        let name = self.qualified_name(NameRole::Use)?;
        self.expect(sym::COLON_COLON)?;
        Ok(match self.as_qualifier(&name) {
            Qualifier::Type(class) => class,
            Qualifier::Namespace(path) => self.check.log.invalid_type(name.at, errors::not_a_class(path)),
        })
    }

    fn as_qualifier(&mut self, name: &Name) -> Qualifier {
        self.check.unit().check_name_access(name);
        match name.entity() {
            Some(&Entity::Namespace(path)) => return Qualifier::Namespace(path),
            Some(&(Entity::Type(ty) | Entity::Dependent(_, ty)))
                if ty.is_dependent() && ty.as_reference().is_none()
                    || Qualifier::Type(ty).path().is_some() =>
            {
                return Qualifier::Type(ty.bare());
            }
            Some(&Entity::Type(ty)) => self.check.log.error_for(
                &[ty],
                name.at,
                errors::type_without_members(ty.without_incidental_space()),
            ),
            Some(Entity::Template(..)) => {
                self.check.log.reject(name.at, errors::template_needs_arguments(name.id))
            }
            None if name.id.text() == "std" => _ = self.check.require_namespace(name),
            None => _ = self.check.report_unknown(name, NameKind::Type),
            Some(_) => self.check.log.reject(name.at, errors::invalid_qualifier(name.id)),
        }
        Qualifier::Type(Type::ERROR)
    }

    /// `id: identifier | ~ type | operator (symbol | type | "" suffix)`
    fn unqualified_id(&mut self, qualifier: Option<Qualifier>, role: NameRole) -> Parsed<Name> {
        let at = self.here();
        if self.eat(sym::TILDE) {
            let ty = Some(self.destructor_type(qualifier, role)?);
            return Ok(Name { ty, ..Name::new(sym::DESTRUCTOR, at, None) });
        }
        if !self.eat(sym::OPERATOR) {
            return self.expect_name().map(|(id, at)| Name::new(id, at, None));
        }
        let (symbol, kind) = (self.symbol(), self.token.kind());
        let is_pair = matches!(
            (symbol, self.ahead(1).symbol()),
            (sym::L_PAREN, sym::R_PAREN) | (sym::L_BRACKET, sym::R_BRACKET)
        );
        let is_allocation = matches!(symbol, sym::NEW | sym::DELETE);
        if kind == TokenKind::Identifier && !is_allocation || symbol == sym::COLON_COLON {
            let ty = match qualifier {
                // The type may be a member's, which is known only for an instance.
                Some(class) if class.is_dependent() && role == NameRole::Declared => Type::ERROR,
                Some(class) if class.is_dependent() => {
                    let reported = self.check.log.count();
                    self.conversion_type()?;
                    self.check.log.truncate(reported);
                    Type::ERROR
                }
                _ => self.within(qualifier, Self::conversion_type)?,
            };
            let ty = self.check.types().forbid_bare_template(ty, at, "a result");
            return Ok(Name { ty: Some(ty), ..Name::new(sym::CONVERSION, at, None) });
        }
        let is_unusable = matches!(
            symbol,
            sym::DOT
                | sym::QUESTION
                | sym::COLON
                | sym::SEMICOLON
                | sym::L_BRACE
                | sym::R_BRACE
                | sym::R_PAREN
        );
        if self.at_end() || is_unusable || (matches!(symbol, sym::L_PAREN | sym::L_BRACKET) && !is_pair) {
            return Err(self.expected("an operator that can be overloaded"));
        }
        self.advance();
        let mut spelling = format!("operator{}{symbol}", if is_allocation { " " } else { "" });
        if is_pair
            || (kind == TokenKind::String && self.name().is_some())
            || (symbol == sym::ARROW && self.is(sym::STAR))
        {
            spelling += &self.symbol().text();
            self.advance();
        } else if is_allocation && self.eat(sym::L_BRACKET) {
            self.expect(sym::R_BRACKET)?;
            spelling += "[]";
        }
        Ok(Name::new(Symbol::intern(&spelling), at, None))
    }

    fn destructor_type(&mut self, qualifier: Option<Qualifier>, role: NameRole) -> Parsed<Type> {
        let class = match (qualifier, role) {
            (Some(Qualifier::Type(ty)), _) | (None, NameRole::Member(ty)) => Some(ty.bare()),
            _ => self.check.env.open_class().map(Path::ty),
        };
        let is_own = |class: &Type| {
            self.name().is_some_and(|name| {
                class.is_dependent() || class.as_class().and_then(Path::name) == Some(name)
            })
        };
        let Some(class) = class.filter(is_own) else {
            let name = self.qualified_name(NameRole::Type)?;
            let ty = self.check.types().forbid_deduced(
                name.as_type().unwrap_or(Type::ERROR),
                name.at,
                "a destructor",
            );
            if role == NameRole::Declared && Some(ty) != class {
                return Err(self.fail(errors::destructor_name()));
            }
            return Ok(ty);
        };
        let at = self.advance();
        self.check.noting(|notes| notes.structor(class, at));
        if self.is(sym::LT) {
            self.template_arguments(&|| false)?;
        }
        Ok(class)
    }

    /// Reads a rule in the scope that a qualifier names.
    pub(super) fn within<T>(&mut self, qualifier: Option<Qualifier>, rule: impl FnOnce(&mut Self) -> T) -> T {
        let Some(scope) = qualifier.and_then(Qualifier::path) else { return rule(self) };
        let outer = self.check.env.enter(scope);
        let outcome = rule(self);
        self.check.env.replace_frame(outer);
        outcome
    }

    /// `decltype ( (auto | expression) )`
    fn decltype(&mut self) -> Parsed<Type> {
        let (start, reported) = (self.advance().0 as usize, self.check.log.count());
        let ty = self.parenthesized(|parser| match parser.eat(sym::AUTO) {
            true => Ok(Type::pattern(Pattern::DecltypeAuto)),
            false => parser.unevaluated(Self::expression).map(|operand| parser.check.tree.decltype(operand)),
        })?;
        Ok(if ty.holds_error() && !ty.is_deduced() { self.dependent_since(start, reported) } else { ty })
    }

    /// The pattern for the dependent tokens from `start` on, or an error if they have had one since `reported`.
    /// Two declarations of a template spell it alike, apart from their parameters' names (17.5.6.1).
    pub(super) fn dependent_since(&mut self, start: usize, reported: usize) -> Type {
        if self.check.log.has_errors_since(reported) {
            return Type::ERROR;
        }
        let parameters: Vec<_> = self.check.env.frame().parameters().collect();
        let spelling = |token: &Token| match parameters.iter().find(|(name, _)| *name == token.symbol()) {
            Some((_, entity)) => format!("{entity:?} "),
            None => self.check.scopes.parameter_spelling(token.symbol()),
        };
        Type::unknown(
            &self.tokens[start..self.position.min(self.tokens.len())]
                .iter()
                .map(spelling)
                .collect::<String>(),
        )
    }
}

fn template_of(ty: Type) -> Option<Path> {
    match ty.as_pattern() {
        Some(Pattern::Instance(template, _)) => Some(template),
        _ => ty.as_class().filter(|class| class.arguments().is_some()).map(Path::primary),
    }
}

/// This needs no question: if it changes, so does what the template gives for the arguments.
fn takes_references(name: &Name, program: &Program) -> bool {
    let template = match name.entity() {
        Some(&Entity::Template(path, _)) => Some(path),
        Some(&Entity::Type(ty)) => template_of(ty),
        Some(Entity::Functions(functions)) => {
            return functions
                .iter()
                .filter_map(|function| function.head.as_deref())
                .any(Head::takes_references);
        }
        _ => None,
    };
    template.and_then(|path| program.template(path)).is_some_and(|template| template.head.takes_references())
}

fn takes_arguments(name: &Name, is_type: bool) -> bool {
    match name.entity() {
        Some(Entity::Template(..) | Entity::Dependent(Sort::Template, _)) => true,
        Some(&Entity::Dependent(_, ty)) => {
            is_type || ty.is_error() && matches!(name.qualifier, Some(Qualifier::Type(Type::ERROR)))
        }
        Some(Entity::Functions(functions)) => functions.has_template(),
        Some(&Entity::Type(ty)) => template_of(ty).is_some_and(|template| template.name() == Some(name.id)),
        _ => false,
    }
}
