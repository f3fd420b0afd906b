//! Declarators, parameter lists and type names (C99 6.7.5, 6.7.6; C++17 11.1 to 11.3).

use smallvec::SmallVec;

use super::specifier::Specifiers;
use super::{Parsed, Parser};
use crate::check::{Attributes, Declaration, Derivation, FunctionSuffix, Storage, TypeQualifiers};
use crate::diagnostic::errors;
use crate::scope::cpp::Frame;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::types::{ReferenceKind, Type};

/// Whether a declarator has a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    /// In a parameter.
    Optional,
    /// In a type name.
    Absent,
}

/// A declarator that is being read.
pub(super) struct Declarator {
    /// It has the type of the specifiers until the derivations are applied.
    pub declaration: Declaration,
    naming: Naming,
    /// From the name outwards, which is the reverse of the order in which they apply.
    derivations: SmallVec<[(Derivation, TokenIndex); 2]>,
    /// Whether parentheses after the name could hold an initializer, as in `T x(1)`.
    pub may_have_initializer: bool,
    /// The frame to go back to, once a qualified name has entered its own.
    pub outer_frame: Option<Frame>,
}

impl Parser<'_, '_> {
    /// A type name where nothing could deduce an `auto`, or a class template's arguments.
    pub(super) fn type_name(&mut self) -> Parsed<Type> {
        let at = self.here();
        let ty = self.type_name_or_placeholder()?;
        Ok(if self.is_cpp { self.check.types().forbid_deduced(ty, at, "this operand") } else { ty })
    }

    /// `type-name: specifiers abstract-declarator`
    pub(super) fn type_name_or_placeholder(&mut self) -> Parsed<Type> {
        let specifiers = self.specifiers()?;
        let Specifiers { start, ty, storage, is_inline, is_kernel, traits, .. } = specifiers;
        if storage.is_some() || is_inline || is_kernel || !traits.is_empty() {
            self.check.log.error(start, errors::specifier_in_type_name());
        }
        if matches!(self.symbol(), sym::R_PAREN | sym::COMMA | sym::GT | sym::SHR | sym::SEMICOLON) {
            return Ok(ty);
        }
        Ok(self.declared(&specifiers, Naming::Absent)?.ty)
    }

    /// `declarator attributes asm-label?`, applied to its specifiers.
    pub(super) fn declared(&mut self, specifiers: &Specifiers, naming: Naming) -> Parsed<Declaration> {
        let Specifiers { start, ty, storage, is_inline, is_kernel, attributes, traits, .. } = *specifiers;
        let mut declarator = Declarator {
            declaration: Declaration {
                storage,
                is_inline,
                is_kernel,
                attributes,
                traits,
                ..Declaration::of(ty, start)
            },
            naming,
            derivations: SmallVec::new(),
            may_have_initializer: self.is_cpp && naming == Naming::Required && self.may_declare_variable(ty),
            outer_frame: None,
        };
        let outcome = self.declarator(&mut declarator);
        if let Some(frame) = declarator.outer_frame.take() {
            self.check.env.replace_frame(frame);
        }
        outcome?;
        self.attributes(&mut declarator.declaration.attributes)?;
        if naming == Naming::Required && matches!(self.symbol(), sym::__ASM | sym::__ASM__ | sym::ASM) {
            self.asm_label(&mut declarator.declaration.attributes)?;
        }
        declarator.declaration.end = TokenIndex(self.position as u32);
        self.apply_derivations(&mut declarator);
        Ok(declarator.declaration)
    }

    fn apply_derivations(&mut self, Declarator { declaration, derivations, naming, .. }: &mut Declarator) {
        let Declaration { mut ty, at, storage, .. } = *declaration;
        if let Some(vector) = declaration.attributes.vector.take() {
            ty = self.check.types().vector_type(ty, vector, at);
        }
        let mut outermost = None;
        while let Some((derivation, at)) = derivations.pop() {
            ty = self.check.derive(ty, &derivation, at);
            if let Derivation::Function(suffix) = &derivation
                && self.is_cpp
                && !derivations.is_empty()
            {
                ty = self.check.named_function_type(ty, suffix, at);
            }
            outermost = Some(derivation);
        }
        ty = self.in_declared_space(ty, &mut declaration.attributes, at);
        match outermost {
            Some(Derivation::Function(suffix)) => {
                if self.is_cpp && (*naming == Naming::Absent || storage == Some(Storage::Typedef)) {
                    ty = self.check.named_function_type(ty, &suffix, at);
                }
                declaration.function = Some(suffix);
            }
            Some(Derivation::Array(_, brackets)) => declaration.brackets = brackets,
            _ => {}
        }
        declaration.ty = ty;
    }

    /// `asm-label: __asm ( string+ ) attributes`
    fn asm_label(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        self.advance();
        let label = self.parenthesized(Self::string_bytes)?;
        attributes.linkage_name = label.map(|label| Symbol::intern(&String::from_utf8_lossy(&label)));
        self.attributes(attributes)
    }

    /// `declarator: attributes (pointer-operator declarator | direct-declarator)`
    fn declarator(&mut self, declarator: &mut Declarator) -> Parsed<()> {
        self.attributes(&mut declarator.declaration.attributes)?;
        let Some(derivation) = self.pointer_operator(&mut declarator.declaration.attributes)? else {
            return self.direct_declarator(declarator);
        };
        self.nested(|parser| parser.declarator(declarator))?;
        declarator.derivations.push(derivation);
        Ok(())
    }

    /// `pointer-operator: (* | ^ | & | && | class :: *) qualifiers`, if there is one.
    pub(super) fn pointer_operator(
        &mut self,
        attributes: &mut Attributes,
    ) -> Parsed<Option<(Derivation, TokenIndex)>> {
        let derivation: fn(TypeQualifiers) -> Derivation = match self.symbol() {
            sym::STAR => Derivation::Pointer,
            sym::CARET if self.is_cpp => return Err(self.excluded("blocks")),
            sym::CARET => Derivation::Block,
            _ if !self.is_cpp => return Ok(None),
            sym::AMP => |_| Derivation::Reference(ReferenceKind::Lvalue),
            sym::AMP_AMP => |_| Derivation::Reference(ReferenceKind::Rvalue),
            _ if self.starts_member_pointer() => {
                let class = self.class_of_member_pointer()?;
                let at = self.here();
                self.expect(sym::STAR)?;
                return Ok(Some((Derivation::MemberPointer(class, self.qualifiers(attributes)?), at)));
            }
            _ => return Ok(None),
        };
        let at = self.advance();
        Ok(Some((derivation(self.qualifiers(attributes)?), at)))
    }

    /// `qualifiers: (qualifier | gnu-attributes)*`
    fn qualifiers(&mut self, attributes: &mut Attributes) -> Parsed<TypeQualifiers> {
        if attributes.space.is_some() {
            self.forbid_type_attributes(attributes, self.here());
        }
        let mut qualifiers = TypeQualifiers::default();
        loop {
            self.gnu_attributes(attributes)?;
            self.add_space(&mut qualifiers.space, attributes.space.take(), self.here());
            if !self.qualifier(&mut qualifiers) {
                return Ok(qualifiers);
            }
        }
    }

    /// `direct-declarator: ...? (name | ( declarator ))? (array-suffix | function-suffix)* | binding-list`
    fn direct_declarator(&mut self, declarator: &mut Declarator) -> Parsed<()> {
        let naming = declarator.naming;
        declarator.declaration.is_pack |=
            self.is_cpp && naming == Naming::Optional && self.eat(sym::ELLIPSIS);
        declarator.declaration.at = self.here();
        if self.is(sym::L_PAREN) && (naming == Naming::Required || !self.starts_parameter_list()) {
            self.parenthesized(|parser| parser.declarator(declarator))?;
            declarator.may_have_initializer &= declarator.derivations.is_empty();
        } else if self.is_cpp && naming == Naming::Required && self.is(sym::L_BRACKET) {
            return self.binding_list(&mut declarator.declaration.bindings);
        } else if naming == Naming::Required || naming == Naming::Optional && self.name().is_some() {
            if self.is_cpp {
                self.cpp_declarator_name(declarator)?;
            } else {
                declarator.declaration.name = Some(self.expect_name()?.0);
            }
        }
        loop {
            while self.standard_attribute(&mut declarator.declaration.attributes)? {}
            let at = self.here();
            let derivation = match self.symbol() {
                sym::L_BRACKET => self.array_suffix(naming)?,
                sym::L_PAREN if declarator.may_have_initializer && !self.holds_parameters() => return Ok(()),
                sym::L_PAREN => {
                    Derivation::Function(self.function_suffix(&mut declarator.declaration.attributes)?)
                }
                _ => return Ok(()),
            };
            declarator.derivations.push((derivation, at));
        }
    }

    fn starts_parameter_list(&mut self) -> bool {
        self.ahead(1).symbol() == sym::R_PAREN || self.starts_type_at(1)
    }

    /// `array-suffix: [ qualifier* static? qualifier* length? ]`. Only a parameter of C has more than the length.
    fn array_suffix(&mut self, naming: Naming) -> Parsed<Derivation> {
        self.advance();
        let mut qualifiers = TypeQualifiers::default();
        if naming == Naming::Optional && !self.is_cpp {
            while self.qualifier(&mut qualifiers) {}
            self.eat(sym::STATIC);
            while self.qualifier(&mut qualifiers) {}
        }
        let array = match self.symbol() {
            sym::R_BRACKET => Derivation::Array(None, qualifiers),
            _ if self.is_cpp => self.cpp_array_length()?,
            _ => Derivation::Array(Some(self.nested(Self::assignment)?), qualifiers),
        };
        self.expect(sym::R_BRACKET)?;
        Ok(array)
    }

    /// `function-suffix: parameter-list after-parameters`, in the scope of the parameters.
    pub(super) fn function_suffix(&mut self, attributes: &mut Attributes) -> Parsed<Box<FunctionSuffix>> {
        self.check.scopes.open_parameter_list();
        let was_function = std::mem::take(&mut self.cpp.is_function);
        let suffix = match self.parameter_list() {
            Ok(suffix) if self.is_cpp => self.after_parameters(suffix, attributes),
            outcome => outcome,
        };
        self.cpp.is_function = was_function;
        self.check.scopes.close_parameter_list();
        suffix
    }

    /// `parameter-list: ( (parameter (, parameter)* (, ...)? | ...)? )`. The names go in the current block.
    /// In C++ the last comma is optional.
    pub(super) fn parameter_list(&mut self) -> Parsed<Box<FunctionSuffix>> {
        let mut suffix = Box::new(FunctionSuffix { start: self.here(), ..FunctionSuffix::default() });
        self.parenthesized(|parser| {
            let mut has_more = !parser.is(sym::R_PAREN);
            while has_more {
                if parser.eat(sym::ELLIPSIS) {
                    suffix.is_variadic = true;
                    break;
                } else if parser.is_cpp {
                    parser.parameter_or_pack(&mut suffix)?;
                } else if let Some(declaration) = parser.parameter()? {
                    let parameter = parser.check.parameter(&declaration);
                    parser.check.bind_parameter(parameter);
                    suffix.parameters.push(parameter);
                }
                has_more = parser.eat(sym::COMMA) || (parser.is_cpp && parser.is(sym::ELLIPSIS));
            }
            Ok(())
        })?;
        Ok(suffix)
    }

    /// `parameter: specifiers declarator`. The `void` of `(void)` declares none.
    pub(super) fn parameter(&mut self) -> Parsed<Option<Declaration>> {
        let is_first = self.tokens[self.position - 1].symbol() == sym::L_PAREN;
        // A template's argument cannot empty the list (C++17 11.3.5/4).
        let may_be_argument = self.is_cpp && self.check.env.frame().is_templated && !self.is(sym::VOID);
        let specifiers = self.specifiers()?;
        if specifiers.ty == Type::VOID && is_first && self.is(sym::R_PAREN) && !may_be_argument {
            return Ok(None);
        }
        self.declared(&specifiers, Naming::Optional).map(Some)
    }
}
