//! Declarators, parameter lists and type-ids (C++17 11.1 to 11.3).

use super::name::Role;
use crate::check::cpp::{Declaration, Name, Named, Qualifier, Suffix};
use crate::check::{Attributes, Declared, Derivation, Storage, TypeQualifiers};
use crate::diagnostic::errors;
use crate::parse::declarator::Naming;
use crate::parse::specifier::Specifiers;
use crate::parse::{Abandoned, Parsed, Parser};
use crate::scope::Parameter;
use crate::scope::cpp::{Entity, Sort, Traits};
use crate::syntax::{Symbol, TokenIndex, TokenKind, sym};
use crate::tree::ExprId;
use crate::types::{Pattern, ReferenceKind, Signature, Type};

enum Step {
    Pointer(TypeQualifiers),
    MemberPointer(Type, TypeQualifiers),
    Reference(ReferenceKind),
    Array(Option<ExprId>),
    DependentArray(Type),
    Function(Box<Suffix>),
}

#[derive(Default)]
struct Declarator {
    name: Option<Name>,
    at: TokenIndex,
    /// From the name outwards.
    steps: Vec<(Step, TokenIndex)>,
    attributes: Attributes,
    is_pack: bool,
    bindings: Vec<(Symbol, TokenIndex)>,
    /// Whether parentheses after the name can only be parameters, and not an initializer.
    is_function_if_parenthesized: bool,
}

impl Parser<'_> {
    /// A type where nothing could deduce an `auto`, or a class template's arguments.
    pub(super) fn type_id(&mut self) -> Parsed<Type> {
        let (at, ty) = (self.here(), self.type_id_or_placeholder()?);
        Ok(self.check.forbid_deduced(ty, at, "this operand"))
    }

    /// `type-id: specifiers abstract-declarator`
    pub(super) fn type_id_or_placeholder(&mut self) -> Parsed<Type> {
        let (at, specifiers) = (self.here(), self.type_specifiers()?);
        if specifiers.storage.is_some()
            || specifiers.is_inline
            || specifiers.is_kernel
            || !specifiers.traits.is_empty()
        {
            self.check.error(at, errors::specifier_in_cpp_type_name());
        }
        Ok(self.cpp_declared(&specifiers, Naming::Absent, at)?.plain.ty)
    }

    pub(super) fn type_specifiers(&mut self) -> Parsed<Specifiers> {
        self.specifiers_where(false)
    }

    /// Specifiers, where a declaration may or may not lack a type.
    pub(super) fn specifiers_where(&mut self, may_lack_type: bool) -> Parsed<Specifiers> {
        let outer = std::mem::replace(&mut self.cpp.may_lack_type, may_lack_type);
        let specifiers = self.specifiers();
        self.cpp.may_lack_type = outer;
        // Qualifiers on a reference come to nothing.
        specifiers.map(|s| {
            if s.ty.as_reference().is_some() { Specifiers { ty: s.ty.unqualified(), ..s } } else { s }
        })
    }

    /// `specifiers pointer-operator*`, as after `operator`.
    pub(super) fn conversion_type(&mut self) -> Parsed<Type> {
        let mut ty = self.type_specifiers()?.ty;
        let mut attributes = Attributes::default();
        while let Some((step, at)) = self.pointer_operator(&mut attributes)? {
            self.forbid_type_attributes(&mut attributes, at);
            ty = self.stepped(ty, &step, at);
        }
        Ok(ty)
    }

    /// A declarator, applied to specifiers that began at `start`.
    pub(super) fn cpp_declared(
        &mut self,
        specifiers: &Specifiers,
        naming: Naming,
        start: TokenIndex,
    ) -> Parsed<Declaration> {
        let Specifiers { mut ty, storage, is_inline, is_kernel, attributes, traits, .. } = *specifiers;
        let is_member = self.check.cpp.class.is_some() && !self.check.is_in_block();
        let is_function_if_parenthesized = naming != Naming::Required
            || is_member
            || ty.is_void() && !self.is(sym::STAR)
            || self.cpp.is_function;
        let mut declarator =
            Declarator { at: self.here(), attributes, is_function_if_parenthesized, ..Declarator::default() };
        let outer = self.check.cpp.frame.clone();
        let outcome = self.cpp_declarator(&mut declarator, naming, traits);
        self.check.cpp.frame = outer;
        outcome?;
        let Declarator { name, at, steps, mut attributes, is_pack, bindings, .. } = declarator;
        self.cpp_attributes(&mut attributes)?;
        if let Some(conversion) = name.as_ref().filter(|name| name.id == sym::CONVERSION) {
            ty = conversion.ty.unwrap_or(Type::ERROR);
        }
        if let Some(vector) = attributes.vector.take() {
            ty = self.check.vector_type(ty, vector, at);
        }
        for (step, at) in steps.iter().rev() {
            ty = self.stepped(ty, step, *at);
        }
        ty = self.in_declared_space(ty, &mut attributes, at);
        let function = steps
            .into_iter()
            .next()
            .and_then(|(step, _)| if let Step::Function(suffix) = step { Some(*suffix) } else { None });
        if let Some(suffix) =
            function.as_ref().filter(|_| naming == Naming::Absent || storage == Some(Storage::Typedef))
        {
            ty = self.check.named_function_type(ty, suffix, at);
        }
        let plain = Declared {
            name: name.as_ref().map(|name| name.id),
            at,
            ty,
            storage,
            is_inline,
            is_kernel,
            attributes,
            parameters: None,
        };
        Ok(Declaration {
            plain,
            traits,
            name,
            function,
            is_pack,
            bindings,
            start,
            end: TokenIndex(self.position as u32),
        })
    }

    fn stepped(&mut self, base: Type, step: &Step, at: TokenIndex) -> Type {
        if !self.check.may_derive(base, at) {
            return Type::ERROR;
        }
        match *step {
            Step::Pointer(qualifiers) => {
                let pointer = self.check.cpp_pointer_to(base, at);
                self.check.qualify(pointer, qualifiers, at)
            }
            Step::MemberPointer(class, qualifiers) => {
                let pointer = self.check.member_pointer_to(class, base, at);
                self.check.qualify(pointer, qualifiers, at)
            }
            Step::Reference(kind) => self.check.reference_to(base, kind, at),
            Step::Array(_) | Step::DependentArray(_) if base.as_reference().is_some() => {
                self.check.invalid_type(at, errors::array_of_references())
            }
            Step::Array(Some(length))
                if self.check.cpp.is_substituting && self.check.bits(length) == Some(0) =>
            {
                self.check.invalid_type(at, errors::zero_length_array())
            }
            // A class can have a static array of itself. Any other use of it is refused for its size.
            Step::Array(Some(length))
                if base.innermost().as_class().is_some_and(|class| self.check.cpp.inquiry.is_open(class)) =>
            {
                Type::array(base, self.check.bits(length))
            }
            Step::Array(length) => {
                self.check.derive(base, &Derivation::Array(length, TypeQualifiers::default()), at)
            }
            Step::DependentArray(length) => {
                Type::pattern(Pattern::Array { element: base.bare(), length }).qualified_like(base)
            }
            Step::Function(ref suffix) => self.function_type(base, suffix, at),
        }
    }

    pub(super) fn function_type(&mut self, base: Type, suffix: &Suffix, at: TokenIndex) -> Type {
        if suffix.result.is_some() && base.as_pattern() != Some(Pattern::Auto) && !base.is_void() {
            self.check.error(at, errors::trailing_result_without_auto());
        }
        let written = self.check.forbid_bare_template(suffix.result.unwrap_or(base), at, "a result");
        // A value is in no address space, whichever one its type was taken from.
        let is_taken = self.check.cpp.frame.is_templated || suffix.result.is_some();
        let written = if is_taken { written.without_space() } else { written.without_incidental_space() };
        let result = if self.check.result_type(written, at).is_error() {
            Type::ERROR
        } else if written.as_class().is_some() {
            written.canonical()
        } else {
            written.bare()
        };
        let parameters = suffix.parameters.iter().map(|parameter| parameter.ty.bare()).collect();
        Type::function(Signature { result, parameters, variadic: suffix.is_variadic, is_noexcept: false })
    }

    /// `pointer-operator: (class ::)? * qualifier* | & | &&`, if there is one.
    fn pointer_operator(&mut self, attributes: &mut Attributes) -> Parsed<Option<(Step, TokenIndex)>> {
        if self.starts_member_pointer() {
            let (class, at) = (self.class_of_member_pointer()?, self.here());
            self.expect(sym::STAR)?;
            return Ok(Some((Step::MemberPointer(class, self.qualifiers(attributes)?), at)));
        }
        let kind = match self.symbol() {
            sym::STAR => None,
            sym::AMP => Some(ReferenceKind::Lvalue),
            sym::AMP_AMP => Some(ReferenceKind::Rvalue),
            sym::CARET => return Err(self.excluded("blocks")),
            _ => return Ok(None),
        };
        let (at, qualifiers) = (self.advance(), self.qualifiers(attributes)?);
        Ok(Some((kind.map_or(Step::Pointer(qualifiers), Step::Reference), at)))
    }

    /// `declarator: pointer-operator declarator | (...? name | ( declarator ) | [ names ])? (array-suffix | function-suffix)*`
    fn cpp_declarator(&mut self, declarator: &mut Declarator, naming: Naming, traits: Traits) -> Parsed<()> {
        self.cpp_attributes(&mut declarator.attributes)?;
        if let Some(step) = self.pointer_operator(&mut declarator.attributes)? {
            self.nested(|parser| parser.cpp_declarator(declarator, naming, traits))?;
            declarator.steps.push(step);
            return Ok(());
        }
        declarator.is_pack |= naming == Naming::Optional && self.eat(sym::ELLIPSIS);
        declarator.at = self.here();
        let opens_parameters =
            |parser: &mut Self| matches!(parser.ahead(1).symbol(), sym::R_PAREN) || parser.starts_type_at(1);
        if self.is(sym::L_PAREN) && (naming == Naming::Required || !opens_parameters(self)) {
            self.parenthesized(|parser| parser.cpp_declarator(declarator, naming, traits))?;
            declarator.is_function_if_parenthesized |= !declarator.steps.is_empty();
        } else if naming == Naming::Required && self.eat(sym::L_BRACKET) {
            declarator.bindings.push(self.expect_name()?);
            while self.eat(sym::COMMA) {
                declarator.bindings.push(self.expect_name()?);
            }
            return self.expect(sym::R_BRACKET);
        } else if naming == Naming::Required || (naming == Naming::Optional && self.name().is_some()) {
            self.declarator_name(declarator, traits)?;
        }
        loop {
            self.cpp_attributes(&mut declarator.attributes)?;
            let at = self.here();
            let step = match self.symbol() {
                sym::L_BRACKET => self.cpp_array_suffix()?,
                sym::L_PAREN if declarator.is_function_if_parenthesized || self.starts_parameters() => {
                    Step::Function(Box::new(self.function_suffix(&mut declarator.attributes)?))
                }
                _ => return Ok(()),
            };
            declarator.steps.push((step, at));
        }
    }

    /// What follows a qualified name is looked up in the scope that it names.
    fn declarator_name(&mut self, declarator: &mut Declarator, traits: Traits) -> Parsed<()> {
        let mut name = self.qualified_name(Role::Declared)?;
        let is_in_class =
            self.check.cpp.frame.classes().next().and_then(|class| class.name()) == Some(name.id);
        if traits.contains(Traits::TYPELESS) && name.qualifier.is_none() && is_in_class {
            (name.id, name.arguments) = (sym::CONSTRUCTOR, None);
        }
        match name.qualifier {
            Some(Qualifier::Type(class)) if class.is_dependent() => {
                self.cpp.postponed = Some((class, name.id, name.at));
                return Err(Abandoned);
            }
            Some(qualifier) if let Some(scope) = qualifier.path() => {
                self.check.cpp.frame = self.check.cpp.frame.entering(scope)
            }
            _ => {}
        }
        declarator.is_function_if_parenthesized |= traits.contains(Traits::TYPELESS)
            || name.id.as_str().starts_with("operator")
                && self.tokens[name.at.0 as usize].symbol() == sym::OPERATOR;
        (declarator.at, declarator.name) = (name.at, Some(name));
        Ok(())
    }

    fn starts_parameters(&mut self) -> bool {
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

    /// `[ constant-expression? ]`
    fn cpp_array_suffix(&mut self) -> Parsed<Step> {
        self.advance();
        let (start, reported) = (self.position, self.check.diagnostics.len());
        let step = if self.is(sym::R_BRACKET) {
            Step::Array(None)
        } else if let Some(parameter) = self.lone_value_parameter(&[sym::R_BRACKET])? {
            Step::DependentArray(parameter)
        } else {
            let length = self.constant_expression(|parser, length| {
                parser.check.folded_integer(length, "an array's length")
            })?;
            if self.check.is_dependent(length) && !self.check.has_errors_since(reported) {
                Step::DependentArray(self.dependent_since(start, reported))
            } else {
                Step::Array(Some(length))
            }
        };
        self.expect(sym::R_BRACKET).map(|()| step)
    }

    /// The pattern of a dependent name that is all there is before one of `ends`, and so may be deduced.
    pub(super) fn lone_value_parameter(&mut self, ends: &[Symbol]) -> Parsed<Option<Type>> {
        let pattern =
            self.starts_name().then(|| self.peek_name()).flatten().and_then(|(name, end)| {
                match name.entity() {
                    Some(&Entity::Dependent(Sort::Value | Sort::Template, pattern))
                        if ends.contains(&end.1.symbol()) =>
                    {
                        Some(pattern)
                    }
                    _ => None,
                }
            });
        pattern.map(|pattern| self.qualified_name(Role::Use).map(|_| pattern)).transpose()
    }

    /// `( parameters ) qualifier* (& | &&)? (mutable | constexpr | noexcept | attributes)* (-> type-id)?`
    pub(super) fn function_suffix(&mut self, attributes: &mut Attributes) -> Parsed<Suffix> {
        self.check.open_block();
        let (this, was_function) = (self.check.cpp.this, std::mem::take(&mut self.cpp.is_function));
        let suffix = self.cpp_parameter_list().and_then(|suffix| self.after_parameters(suffix, attributes));
        (self.check.cpp.this, self.cpp.is_function) = (this, was_function);
        self.check.close_block();
        suffix
    }

    pub(super) fn after_parameters(
        &mut self,
        mut suffix: Suffix,
        attributes: &mut Attributes,
    ) -> Parsed<Suffix> {
        loop {
            self.cpp_attributes(attributes)?;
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
            let class = self.check.cpp.frame.classes().next();
            if let Some(class) = class {
                let object = class.injected_type().qualified(suffix.qualifiers.qualifiers);
                self.check.cpp.this = Some(self.check.unevaluated_this(object, self.here()));
            }
            suffix.result = Some(self.nested(Self::type_id_or_placeholder)?);
        }
        Ok(suffix)
    }

    /// A member's condition may need its whole class, and an instance's is not part of its type. So those are left
    /// until they are needed (18.4/13).
    fn declared_condition(&mut self, suffix: &mut Suffix) {
        let frame = &self.check.cpp.frame;
        let (is_member, is_templated) = (frame.classes().next().is_some(), frame.is_templated);
        suffix.has_condition = is_member || is_templated;
        if !is_member && (!is_templated || self.check.cpp.level > 0) {
            let holds = matches!(self.noexcept_condition(), Ok(Some(true)));
            suffix.traits.set(Traits::NOEXCEPT, holds && !is_templated);
        }
    }

    /// `( constant-expression )`
    pub(super) fn noexcept_condition(&mut self) -> Parsed<Option<bool>> {
        self.parenthesized(|parser| {
            parser.constant_expression(|parser, condition| {
                parser.check.constant_condition(condition, "this condition")
            })
        })
    }

    /// `( (void | parameter ...? (, parameter ...?)* (,? ...)?)? )`. The names go in the current block.
    pub(super) fn cpp_parameter_list(&mut self) -> Parsed<Suffix> {
        let mut suffix = Suffix { start: self.here(), ..Suffix::default() };
        self.parenthesized(|parser| {
            if parser.is(sym::VOID) && parser.ahead(1).symbol() == sym::R_PAREN {
                parser.advance();
            }
            while !parser.is(sym::R_PAREN) {
                suffix.is_variadic = parser.eat(sym::ELLIPSIS);
                if suffix.is_variadic
                    || parser.parameter_or_pack(&mut suffix).map(|()| !parser.eat(sym::COMMA))?
                {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(suffix)
    }

    fn parameter_or_pack(&mut self, suffix: &mut Suffix) -> Parsed<()> {
        let (first, name) = (suffix.parameters.len(), std::cell::Cell::new(None));
        let parameter = |parser: &mut Self| {
            let (start, specifiers) = (parser.here(), parser.type_specifiers()?);
            let declaration = parser.cpp_declared(&specifiers, Naming::Optional, start)?;
            name.set(declaration.plain.name.map(|name| (name, declaration.plain.at)));
            Ok((parser.check.cpp_parameter(declaration.plain), declaration.is_pack))
        };
        let is_pack = self.expansion(parameter, |_, element| {
            let Parameter { ty, .. } = element.value;
            let ty = if element.is_open_ended { Type::pattern(Pattern::Expansion(ty.bare())) } else { ty };
            suffix.parameters.push(Parameter { ty, ..element.value });
        })?;
        let default = self.eat(sym::EQ).then(|| self.here());
        if default.is_some() {
            self.skip_initializer();
        }
        suffix.defaults.resize(suffix.parameters.len(), default);
        let Some((name, at)) = name.get() else { return Ok(()) };
        let places: Vec<_> = suffix.parameters[first..]
            .iter()
            .map(|&parameter| self.check.unevaluated_parameter(parameter))
            .collect();
        suffix.packs.extend(is_pack.then_some((name, at, first..suffix.parameters.len())));
        self.check.declare_local(
            name,
            if is_pack { Named::Places(places.into()) } else { Named::Place(places[0]) },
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
