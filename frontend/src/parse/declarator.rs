//! Declarators, parameter lists and type names (C99 6.7.5, 6.7.6).

use smallvec::SmallVec;

use super::specifier::Specifiers;
use super::{Parsed, Parser};
use crate::check::{Attributes, Declared, Derivation, TypeQualifiers};
use crate::diagnostic::errors;
use crate::scope::Parameter;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::types::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    /// In a parameter.
    Optional,
    /// In a type name.
    Absent,
}

struct Declarator {
    name: Option<Symbol>,
    at: TokenIndex,
    /// From the name outwards, which is the reverse of the order in which they apply.
    derivations: SmallVec<[(Derivation, TokenIndex); 2]>,
    attributes: Attributes,
}

impl Parser<'_> {
    pub(super) fn type_name(&mut self) -> Parsed<Type> {
        self.grammar.type_name(self)
    }

    /// `type-name: specifiers abstract-declarator`
    pub(super) fn c_type_name(&mut self) -> Parsed<Type> {
        let (at, specifiers) = (self.here(), self.specifiers()?);
        if specifiers.storage.is_some() || specifiers.is_inline || specifiers.is_kernel {
            self.check.error(at, errors::specifier_in_type_name());
        }
        if self.is(sym::R_PAREN) {
            return Ok(specifiers.ty);
        }
        Ok(self.declared(&specifiers, Naming::Absent)?.0.ty)
    }

    /// `declarator asm-label? attributes`, applied to its specifiers. The qualifiers are those in the brackets
    /// of an array parameter.
    pub(super) fn declared(
        &mut self,
        specifiers: &Specifiers,
        naming: Naming,
    ) -> Parsed<(Declared, TypeQualifiers)> {
        let Specifiers { mut ty, storage, is_inline, is_kernel, attributes, .. } = *specifiers;
        let mut declarator =
            Declarator { name: None, at: self.here(), derivations: SmallVec::new(), attributes };
        self.declarator(&mut declarator, naming)?;
        let Declarator { name, at, derivations, mut attributes } = declarator;
        self.attributes(&mut attributes)?;
        if naming == Naming::Required && matches!(self.symbol(), sym::__ASM | sym::__ASM__ | sym::ASM) {
            self.advance();
            let label = self.parenthesized(Self::string_bytes)?;
            attributes.linkage_name = label.map(|label| Symbol::intern(&String::from_utf8_lossy(&label)));
            self.attributes(&mut attributes)?;
        }
        if let Some(vector) = attributes.vector.take() {
            ty = self.check.vector_type(ty, vector, at);
        }
        for (derivation, at) in derivations.iter().rev() {
            ty = self.check.derive(ty, derivation, *at);
        }
        ty = self.in_declared_space(ty, &mut attributes, at);
        let (parameters, brackets) = match derivations.into_iter().next() {
            Some((Derivation::Function { parameters, .. }, _)) => {
                (Some(parameters), TypeQualifiers::default())
            }
            Some((Derivation::Array(_, brackets), _)) => (None, brackets),
            _ => (None, TypeQualifiers::default()),
        };
        Ok((Declared { name, at, ty, storage, is_inline, is_kernel, attributes, parameters }, brackets))
    }

    /// `declarator: (* | ^) qualifier* declarator | (name | ( declarator ))? (array-suffix | parameter-list)*`
    fn declarator(&mut self, declarator: &mut Declarator, naming: Naming) -> Parsed<()> {
        self.attributes(&mut declarator.attributes)?;
        if matches!(self.symbol(), sym::STAR | sym::CARET) {
            let derivation = if self.is(sym::STAR) { Derivation::Pointer } else { Derivation::Block };
            let (at, qualifiers) = (self.advance(), self.qualifiers(&mut declarator.attributes)?);
            self.nested(|parser| parser.declarator(declarator, naming))?;
            declarator.derivations.push((derivation(qualifiers), at));
            return Ok(());
        }
        declarator.at = self.here();
        if self.is(sym::L_PAREN) && (naming == Naming::Required || !self.starts_parameter_list()) {
            self.parenthesized(|parser| parser.declarator(declarator, naming))?;
        } else if naming == Naming::Required || naming == Naming::Optional && self.name().is_some() {
            declarator.name = Some(self.expect_name()?.0);
        }
        loop {
            let at = self.here();
            let derivation = match self.symbol() {
                sym::L_BRACKET => self.array_suffix(naming)?,
                sym::L_PAREN => self.parameter_list()?,
                _ => return Ok(()),
            };
            declarator.derivations.push((derivation, at));
        }
    }

    /// `(qualifier | attributes)*`, after a `*`.
    pub(super) fn qualifiers(&mut self, attributes: &mut Attributes) -> Parsed<TypeQualifiers> {
        if attributes.space.is_some() {
            self.forbid_type_attributes(attributes, self.here());
        }
        let mut qualifiers = TypeQualifiers::default();
        loop {
            self.attributes(attributes)?;
            self.add_space(&mut qualifiers.space, attributes.space.take(), self.here());
            if !self.qualifier(&mut qualifiers) {
                return Ok(qualifiers);
            }
        }
    }

    fn starts_parameter_list(&mut self) -> bool {
        self.ahead(1).symbol() == sym::R_PAREN || self.starts_type_at(1)
    }

    /// `array-suffix: [ qualifier* static? qualifier* assignment? ]`
    fn array_suffix(&mut self, naming: Naming) -> Parsed<Derivation> {
        self.advance();
        let mut qualifiers = TypeQualifiers::default();
        if naming == Naming::Optional {
            while self.qualifier(&mut qualifiers) {}
            self.eat(sym::STATIC);
            while self.qualifier(&mut qualifiers) {}
        }
        let length = if self.is(sym::R_BRACKET) { None } else { Some(self.nested(Self::assignment)?) };
        self.expect(sym::R_BRACKET)?;
        Ok(Derivation::Array(length, qualifiers))
    }

    /// `parameter-list: ( (void | parameter (, parameter)* (, ...)?)? )`. An empty one means `(void)`.
    pub(super) fn parameter_list(&mut self) -> Parsed<Derivation> {
        let mut parameters = Vec::new();
        self.check.open_parameter_list();
        let variadic = self.parenthesized(|parser| parser.parameters(&mut parameters));
        self.check.close_parameter_list();
        Ok(Derivation::Function { parameters: parameters.into(), variadic: variadic? })
    }

    /// Returns whether they end in `...`.
    fn parameters(&mut self, parameters: &mut Vec<Parameter>) -> Parsed<bool> {
        if self.is(sym::R_PAREN) {
            return Ok(false);
        }
        while !self.eat(sym::ELLIPSIS) {
            let specifiers = self.specifiers()?;
            if specifiers.ty == Type::VOID && parameters.is_empty() && self.is(sym::R_PAREN) {
                return Ok(false);
            }
            let (declared, brackets) = self.declared(&specifiers, Naming::Optional)?;
            parameters.push(self.check.parameter(&declared, brackets));
            if !self.eat(sym::COMMA) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
