//! The parts of declarators that C lacks (C++17 11.3): qualified names, packs, default arguments and what follows a
//! function's parameters.

use smallvec::SmallVec;

use super::name::NameRole;
use crate::check::cpp::Qualifier;
use crate::check::scopes::Meaning;
use crate::check::{Attributes, Derivation, FunctionSuffix, TypeQualifiers};
use crate::parse::declarator::Declarator;
use crate::parse::specifier::Specifiers;
use crate::parse::{Abandoned, Parsed, Parser};
use crate::scope::Entity;
use crate::scope::cpp::{Sort, Traits};
use crate::syntax::{Symbol, TokenIndex, TokenKind, sym};
use crate::types::{Pattern, ReferenceKind, Type};

impl Parser<'_, '_> {
    /// Specifiers, where a declaration may or may not lack a type.
    pub fn specifiers_where(&mut self, may_lack_type: bool) -> Parsed<Specifiers> {
        let outer = std::mem::replace(&mut self.cpp.may_lack_type, may_lack_type);
        let specifiers = self.specifier_list();
        self.cpp.may_lack_type = outer;
        // Qualifiers on a reference come to nothing.
        specifiers.map(|s| {
            if s.ty.as_reference().is_some() { Specifiers { ty: s.ty.unqualified(), ..s } } else { s }
        })
    }

    /// `specifiers pointer-operator*`, as after `operator`.
    pub(super) fn conversion_type(&mut self) -> Parsed<Type> {
        let mut ty = self.specifiers()?.ty;
        let mut attributes = Attributes::default();
        while let Some((derivation, at)) = self.pointer_operator(&mut attributes)? {
            self.forbid_type_attributes(&mut attributes, at);
            ty = self.check.derive(ty, &derivation, at);
        }
        Ok(ty)
    }

    /// Whether the declarator that begins here could be that of a variable with parentheses for its initializer.
    pub fn may_declare_variable(&self, base: Type) -> bool {
        let is_void = base.is_void() && !self.is(sym::STAR);
        !(is_void || self.is_in_class() || self.cpp.is_function)
    }

    /// `binding-list: [ name (, name)* ]`
    pub fn binding_list(&mut self, names: &mut Vec<(Symbol, TokenIndex)>) -> Parsed<()> {
        self.advance();
        self.comma_separated(|parser| parser.expect_name().map(|name| names.push(name)))?;
        self.expect(sym::R_BRACKET)
    }

    /// What follows a qualified name is looked up in the scope that it names.
    pub fn cpp_declarator_name(&mut self, declarator: &mut Declarator) -> Parsed<()> {
        let mut name = self.qualified_name(NameRole::Declared)?;
        let declaration = &mut declarator.declaration;
        let is_typeless = declaration.traits.contains(Traits::TYPELESS);
        let class_name = || self.check.env.frame().classes().next()?.name();
        if is_typeless && name.qualifier.is_none() && class_name() == Some(name.id) {
            (name.id, name.arguments) = (sym::CONSTRUCTOR, None);
        }
        match name.qualifier {
            Some(Qualifier::Type(class)) if class.is_dependent() => {
                self.cpp.postponed = Some((class, name.id, name.at));
                return Err(Abandoned);
            }
            Some(qualifier) if let Some(scope) = qualifier.path() => {
                declarator.outer_frame = Some(self.check.env.enter(scope));
            }
            _ => {}
        }
        if name.id == sym::CONVERSION {
            declaration.ty = name.ty.unwrap_or(Type::ERROR);
        }
        let is_operator = self.tokens[name.at.0 as usize].symbol() == sym::OPERATOR
            && name.id.text().starts_with("operator");
        declarator.may_have_initializer &= !is_typeless && !is_operator;
        (declaration.name, declaration.at) = (Some(name.id), name.at);
        declaration.full_name = Some(Box::new(name));
        Ok(())
    }

    /// Whether the parentheses that open here hold parameters, and not the arguments of an initializer.
    pub fn holds_parameters(&mut self) -> bool {
        self.looking_ahead(1, |parser| {
            let is_unknown = |parser: &mut Self| {
                let undeclared = parser.name().is_some()
                    && parser.peek_name().is_some_and(|(name, _)| name.found.is_none());
                undeclared && matches!(parser.ahead(1).symbol(), sym::STAR | sym::AMP)
            };
            matches!(parser.symbol(), sym::R_PAREN | sym::ELLIPSIS)
                || parser.starts_standard_attribute()
                || parser.is_unknown_cpp_type()
                || is_unknown(parser)
                || parser.starts_type_id(false)
        })
    }

    /// `length: constant-expression`, which may wait for a template's arguments.
    pub fn cpp_array_length(&mut self) -> Parsed<Derivation> {
        let (start, reported) = (self.position, self.check.log.count());
        if let Some(parameter) = self.lone_value_parameter(sym::R_BRACKET)? {
            return Ok(Derivation::DependentArray(parameter));
        }
        let length = self
            .constant_expression(|parser, length| parser.check.folded_integer(length, "an array's length"))?;
        Ok(if self.check.tree.is_dependent(length) && !self.check.log.has_errors_since(reported) {
            Derivation::DependentArray(self.dependent_since(start, reported))
        } else {
            Derivation::Array(Some(length), TypeQualifiers::default())
        })
    }

    /// The pattern of a dependent name that is all there is before `end`, and so may be deduced.
    pub(super) fn lone_value_parameter(&mut self, end: Symbol) -> Parsed<Option<Type>> {
        let pattern = self.starts_name().then(|| self.peek_name()).flatten().and_then(|(name, next)| {
            match name.entity() {
                Some(&Entity::Dependent(Sort::Value | Sort::Template, pattern)) if next.1.symbol() == end => {
                    Some(pattern)
                }
                _ => None,
            }
        });
        pattern.map(|pattern| self.qualified_name(NameRole::Use).map(|_| pattern)).transpose()
    }

    /// `after-parameters: (qualifier | & | && | mutable | constexpr | noexcept | attributes)* (-> type-name)?`
    pub fn after_parameters(
        &mut self,
        mut suffix: Box<FunctionSuffix>,
        attributes: &mut Attributes,
    ) -> Parsed<Box<FunctionSuffix>> {
        loop {
            self.attributes(attributes)?;
            match self.symbol() {
                _ if self.qualifier(&mut suffix.qualifiers) => continue,
                sym::AMP => suffix.reference = Some(ReferenceKind::Lvalue),
                sym::AMP_AMP => suffix.reference = Some(ReferenceKind::Rvalue),
                sym::MUTABLE => suffix.traits |= Traits::MUTABLE,
                sym::CONSTEXPR => suffix.traits |= Traits::CONSTEXPR,
                sym::NOEXCEPT if self.ahead(1).symbol() == sym::L_PAREN => {
                    self.looking_ahead(1, |parser| parser.declared_condition(&mut suffix));
                    self.seek(self.past_group(self.position + 1) - 1);
                }
                sym::THROW if self.ahead(1).symbol() == sym::L_PAREN => {
                    if self.ahead(2).symbol() != sym::R_PAREN {
                        return Err(self.excluded("exceptions"));
                    }
                    suffix.traits |= Traits::NOEXCEPT;
                    self.seek(self.position + 2);
                }
                sym::NOEXCEPT => suffix.traits |= Traits::NOEXCEPT,
                _ => break,
            }
            self.advance();
        }
        if self.eat(sym::ARROW) {
            let class = self.check.env.frame().classes().next();
            let outer = class.map(|class| {
                let object = class.injected_type().qualified(suffix.qualifiers.qualifiers);
                let this = self.check.unevaluated_this(object, self.here());
                self.check.env.replace_this(Some(this))
            });
            let result = self.nested(Self::type_name_or_placeholder);
            if let Some(outer) = outer {
                self.check.env.replace_this(outer);
            }
            suffix.result = Some(result?);
        }
        Ok(suffix)
    }

    /// A member's condition may need its whole class, and an instance's is not part of its type. So those are left
    /// until they are needed (18.4/13).
    fn declared_condition(&mut self, suffix: &mut FunctionSuffix) {
        let frame = self.check.env.frame();
        let (is_member, is_templated) = (frame.classes().next().is_some(), frame.is_templated);
        suffix.has_condition = is_member || is_templated;
        if !is_member && (!is_templated || self.check.env.level() > 0) {
            let holds = matches!(self.noexcept_condition(), Ok(Some(true)));
            suffix.traits.set(Traits::NOEXCEPT, holds && !is_templated);
        }
    }

    /// `( constant-expression )`
    pub fn noexcept_condition(&mut self) -> Parsed<Option<bool>> {
        self.parenthesized(|parser| {
            parser.constant_expression(|parser, condition| {
                parser.check.constant_condition(condition, "this condition")
            })
        })
    }

    /// `parameter (= initializer-clause)?`, once for each element if it is a pack. The default is skipped.
    pub fn parameter_or_pack(&mut self, suffix: &mut FunctionSuffix) -> Parsed<()> {
        let (first, name) = (suffix.parameters.len(), std::cell::Cell::new(None));
        let parameter = |parser: &mut Self| {
            let Some(declaration) = parser.parameter()? else { return Ok((None, false)) };
            name.set(declaration.name.map(|name| (name, declaration.at)));
            Ok((Some(parser.check.parameter(&declaration)), declaration.is_pack))
        };
        let is_pack = self.expansion(parameter, |_, element| {
            let Some(mut parameter) = element.value else { return };
            if element.is_open_ended {
                parameter.ty = Type::pattern(Pattern::Expansion(parameter.ty.bare()));
            }
            suffix.parameters.push(parameter);
        })?;
        let default = self.eat(sym::EQ).then(|| self.here());
        if default.is_some() {
            self.skip_initializer();
        }
        suffix.defaults.resize(suffix.parameters.len(), default);
        let Some((name, at)) = name.get() else { return Ok(()) };
        let places: SmallVec<[_; 1]> = suffix.parameters[first..]
            .iter()
            .map(|&parameter| self.check.unevaluated_parameter(parameter))
            .collect();
        suffix.packs.extend(is_pack.then_some((name, at, first..suffix.parameters.len())));
        self.check.declare_local(
            name,
            if is_pack { Meaning::Places(places[..].into()) } else { Meaning::Place(places[0]) },
            at,
        );
        Ok(())
    }

    /// Skips an expression whose names may not be declared yet, up to a `,`, `;` or closing bracket.
    pub(super) fn skip_initializer(&mut self) {
        loop {
            self.skip_to(&[sym::COMMA, sym::SEMICOLON, sym::R_PAREN, sym::R_BRACE, sym::LT]);
            if !self.is(sym::LT) {
                return;
            }
            let follows_name = self.tokens[self.position - 1].kind() == TokenKind::Identifier;
            let past_arguments = follows_name.then(|| self.looking_ahead(0, Self::past_angles)).flatten();
            self.seek(past_arguments.unwrap_or(self.position + 1));
        }
    }

    /// The position after the `>` that could close the `<` here.
    pub(super) fn past_angles(&mut self) -> Option<usize> {
        /// Without a bound, a long chain of comparisons would take quadratic time.
        const MOST_OPEN: i32 = 64;
        let mut depth = 0;
        loop {
            self.skip_to(&[sym::LT, sym::GT, sym::SHR, sym::EQ, sym::SEMICOLON, sym::R_PAREN, sym::R_BRACE]);
            depth += match self.symbol() {
                sym::LT if depth < MOST_OPEN => 1,
                sym::GT => -1,
                sym::SHR => -2,
                _ => return None,
            };
            self.advance();
            if depth <= 0 {
                return Some(self.position);
            }
        }
    }
}
