//! The specifiers that C++ adds (C++17 10.1), and how a type or a declaration is told from an expression.

use super::name::NameRole;
use crate::check::cpp::{Name, Qualifier};
use crate::check::{Attributes, VectorAttribute};
use crate::diagnostic::{NameKind, errors};
use crate::parse::specifier::{Specifiers, TypeWords};
use crate::parse::{Parsed, Parser};
use crate::scope::Entity;
use crate::scope::cpp::{Product, Sort, Traits};
use crate::syntax::{Symbol, TokenKind, sym};
use crate::types::{Pattern, Scalar, Type};

/// What C++ makes of the token at which a specifier could begin.
pub(in crate::parse) enum Specifier {
    /// It is for the rule of C to say.
    Common,
    Taken,
    /// The specifiers have ended.
    Absent,
}

/// The type of a keyword that is one by itself.
pub(super) fn simple_type(keyword: Symbol) -> Option<Type> {
    let mut words = TypeWords::default();
    match keyword {
        sym::WCHAR_T => Some(Type::INT.twin()),
        sym::CHAR16_T => Some(Type::scalar(Scalar::UShort).twin()),
        sym::CHAR32_T => Some(Type::UINT.twin()),
        _ => words.add(keyword).then(|| words.ty())?,
    }
}

/// The name of the template parameter that a generic lambda has for the `auto` at a position.
pub(super) fn invented_name(position: usize) -> Symbol {
    Symbol::intern(&format!("auto {position}"))
}

impl Parser<'_, '_> {
    pub fn cpp_specifier(&mut self, specifiers: &mut Specifiers, words: &mut TypeWords) -> Parsed<Specifier> {
        let (keyword, at) = (self.symbol(), self.here());
        if self.starts_name() || keyword == sym::TILDE {
            return if words.is_empty() {
                self.type_by_name(specifiers, words)
            } else {
                Ok(Specifier::Absent)
            };
        }
        match keyword {
            sym::CONSTEXPR => specifiers.traits |= Traits::CONSTEXPR,
            sym::FRIEND => specifiers.traits |= Traits::FRIEND,
            sym::EXPLICIT => specifiers.traits |= Traits::EXPLICIT,
            sym::MUTABLE => specifiers.traits |= Traits::MUTABLE,
            sym::VIRTUAL => self.check.log.excluded(at, "virtual functions"),
            sym::THREAD_LOCAL => self.check.log.excluded(at, "`thread_local`"),
            sym::REGISTER => {
                self.check.log.error(at, errors::unsupported_keyword("C++ for OpenCL", keyword)).is_certain =
                    true
            }
            sym::WCHAR_T | sym::CHAR16_T | sym::CHAR32_T => {
                words.set_base(simple_type(keyword).unwrap_or(Type::ERROR), true)
            }
            sym::AUTO => words.set_base(self.auto(), true),
            _ => return self.compound_specifier(specifiers, words),
        }
        self.advance();
        Ok(Specifier::Taken)
    }

    fn compound_specifier(
        &mut self,
        specifiers: &mut Specifiers,
        words: &mut TypeWords,
    ) -> Parsed<Specifier> {
        let ty = match self.symbol() {
            sym::CLASS | sym::STRUCT | sym::UNION => self.class_specifier(specifiers)?,
            sym::ENUM => self.cpp_enum_specifier(specifiers)?,
            sym::UNDERLYING_TYPE => {
                let (at, ty) = (self.advance(), self.parenthesized(Self::type_name)?);
                match ty.as_enum() {
                    Some(_) => self.check.unit().underlying_type(ty, at),
                    None if ty.is_dependent() => Type::pattern(Pattern::Member(ty, sym::UNDERLYING_TYPE)),
                    None => self.check.log.invalid_type(at, errors::not_an_enum(ty)),
                }
            }
            _ if self.is(sym::ALIGNAS) || self.starts_standard_attribute() => {
                return self.attributes(&mut specifiers.attributes).map(|()| Specifier::Taken);
            }
            _ => return Ok(Specifier::Common),
        };
        words.set_base(ty, true);
        Ok(Specifier::Taken)
    }

    fn auto(&mut self) -> Type {
        let is_in_lambda = self.check.env.frame().is_templated;
        let invented = is_in_lambda
            .then(|| self.check.template_parameter(invented_name(self.position), self.here()))
            .flatten();
        invented.unwrap_or(Type::pattern(Pattern::Auto))
    }

    /// A name where the type should be. It may instead be that of a function with no type before it.
    fn type_by_name(&mut self, specifiers: &mut Specifiers, words: &mut TypeWords) -> Parsed<Specifier> {
        if self.starts_typeless_declarator() {
            specifiers.traits |= Traits::TYPELESS;
            words.set_base(Type::VOID, true);
            return Ok(Specifier::Absent);
        }
        // As in C, a new name before one of these is the declarator's, and it is the type that is missing.
        let ends_declarator = matches!(self.ahead(1).symbol(), sym::EQ | sym::L_PAREN | sym::L_BRACKET);
        if self.cpp.may_lack_type
            && ends_declarator
            && self.peek_name().is_some_and(|(name, _)| name.found.is_none())
        {
            return Ok(Specifier::Absent);
        }
        let name = self.qualified_name(NameRole::Use)?;
        let ty = self.named_cpp_type(&name);
        words.set_base(ty, true);
        Ok(Specifier::Taken)
    }

    /// The type that a name has to be.
    pub(super) fn named_cpp_type(&mut self, name: &Name) -> Type {
        self.check.unit().check_name_access(name);
        let id = name.id;
        name.as_type().unwrap_or_else(|| match name.entity() {
            Some(&Entity::Dependent(_, ty)) if ty.is_error() => ty,
            Some(Entity::Dependent(Sort::Value, _)) if name.qualifier.is_some() => {
                self.check.log.error(name.at, errors::missing_typename(id)).is_certain = true;
                Type::ERROR
            }
            Some(Entity::Template(..) | Entity::Dependent(Sort::Template, _)) => {
                self.check.log.invalid_type(name.at, errors::template_needs_arguments(id))
            }
            _ if name.found.is_some() => self.check.log.invalid_type(name.at, errors::not_a_type(id)),
            _ => {
                self.check.report_unknown(name, NameKind::Type);
                Type::ERROR
            }
        })
    }

    /// A constructor, a destructor, a conversion function or a deduction guide.
    fn starts_typeless_declarator(&mut self) -> bool {
        if matches!(self.symbol(), sym::TILDE | sym::OPERATOR) {
            return true;
        }
        if !self.cpp.may_lack_type {
            return false;
        }
        let class = self.check.env.frame().classes().next();
        let Some((name, end)) = self.peek_name().map(|(name, end)| (name.clone(), end)) else { return false };
        if matches!(name.id, sym::CONSTRUCTOR | sym::DESTRUCTOR | sym::CONVERSION)
            || end.1.symbol() != sym::L_PAREN
        {
            return name.id != sym::DECLTYPE
                && name.as_type().is_none()
                && name.qualifier.is_some()
                && name.ty.is_some()
                || name.id == sym::CONSTRUCTOR;
        }
        let symbol = |position: usize| self.tokens.get(position).map(|token| token.symbol());
        match name.entity() {
            Some(Entity::Template(_, Product::Class)) => symbol(self.past_group(end.0)) == Some(sym::ARROW),
            _ => {
                name.qualifier.is_none()
                    && class.and_then(|class| class.name()) == Some(name.id)
                    && !matches!(symbol(end.0 + 1), Some(sym::STAR | sym::AMP))
            }
        }
    }

    /// `alignas ( … )`, after the keyword.
    pub fn alignas_operands(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let raise = |_: &mut Self, element: super::pack::Element<Option<u64>>| {
            attributes.alignment = attributes.alignment.max(element.value)
        };
        self.parenthesized(|parser| parser.expandable(Self::alignas_operand, raise)).map(drop)
    }

    /// The operand of `ext_vector_type`, which may wait for a template's arguments.
    pub fn cpp_vector_lanes(&mut self) -> Parsed<Option<VectorAttribute>> {
        if let Some(parameter) = self.lone_value_parameter(sym::R_PAREN)? {
            return Ok(Some(VectorAttribute::Pattern(parameter)));
        }
        let (start, reported) = (self.position, self.check.log.count());
        Ok(Some(match self.constant_expression(|parser, lanes| parser.check.positive_count(lanes))? {
            Some(lanes) => VectorAttribute::Lanes(lanes),
            None => VectorAttribute::Pattern(self.dependent_since(start, reported)),
        }))
    }

    /// Whether a type begins here, and not a conversion `T(…)` or `T{…}`. It moves on, so look ahead for it.
    pub fn starts_type_id(&mut self, may_declare: bool) -> bool {
        if self.starts_name() && !self.is(sym::OPERATOR) {
            match self.peek_name() {
                Some((name, end)) if name.as_type().is_some() => self.rewind(end),
                _ => return false,
            }
            if self.is(sym::COLON_COLON) && self.ahead(1).symbol() == sym::STAR {
                return false;
            }
        } else if self.token.kind() == TokenKind::Identifier && simple_type(self.symbol()).is_some() {
            self.advance();
        } else {
            return self.keywords.has_specifier(self.symbol());
        }
        match self.symbol() {
            sym::L_PAREN => self.starts_nested_declarator(may_declare),
            symbol => symbol != sym::L_BRACE,
        }
    }

    /// What can be a declaration is one (9.8, 11.2). With no function pointers, few forms can be both.
    fn starts_nested_declarator(&mut self, may_declare: bool) -> bool {
        if self.looking_ahead(1, Self::starts_member_pointer) {
            return true;
        }
        let is_prefix = |symbol: Symbol| {
            matches!(symbol, sym::STAR | sym::AMP | sym::AMP_AMP | sym::CONST | sym::ELLIPSIS | sym::CARET)
        };
        let prefixes = (1..).take_while(|&distance| is_prefix(self.ahead(distance).symbol())).count();
        let is_named = self.name_of(self.ahead(1 + prefixes)).is_some();
        let after =
            self.tokens.get(self.past_group(self.position)).map_or(sym::EMPTY, |token| token.symbol());
        let inner = self.ahead(1 + prefixes + usize::from(is_named)).symbol();
        if inner == sym::R_PAREN && (prefixes > 0 || is_named) {
            let is_initializer = after == sym::L_PAREN
                && self
                    .tokens
                    .get(self.past_group(self.past_group(self.position)))
                    .is_some_and(|end| end.symbol() == sym::SEMICOLON);
            let ends_declarator = may_declare
                && (is_initializer
                    || matches!(
                        after,
                        sym::SEMICOLON | sym::EQ | sym::COMMA | sym::L_BRACKET | sym::L_BRACE
                    ));
            let is_abstract = prefixes > 0 && (!is_named || matches!(after, sym::L_BRACKET | sym::L_PAREN));
            if is_abstract || (ends_declarator && !self.starts_type_at(1)) {
                return true;
            }
        }
        let end = self.past_group(self.position);
        let ends = |symbol| {
            matches!(
                symbol,
                sym::COMMA | sym::GT | sym::SHR | sym::ELLIPSIS | sym::CONST | sym::VOLATILE | sym::NOEXCEPT
            )
        };
        let ends_argument = ends(after)
            || matches!(after, sym::AMP | sym::AMP_AMP)
                && self.tokens.get(end + 1).is_some_and(|next| ends(next.symbol()));
        self.angle_depth == self.depth
            && ends_argument
            && (self.ahead(1).symbol() == sym::R_PAREN || self.starts_type_at(1))
    }

    /// Whether a name that is not a type stands where only one can: before another name.
    pub fn is_unknown_cpp_type(&mut self) -> bool {
        let Some((name, end)) =
            (self.starts_name() && !self.is(sym::ASM)).then(|| self.peek_name()).flatten()
        else {
            return false;
        };
        if name.found.is_none() {
            return self.starts_declarator_at(end.0);
        }
        let is_unknown = matches!(name.qualifier, Some(Qualifier::Type(ty)) if ty.is_dependent());
        let is_template = matches!(name.entity(), Some(Entity::Template(..)));
        (is_unknown || is_template) && self.name_of(end.1).is_some()
    }
}
