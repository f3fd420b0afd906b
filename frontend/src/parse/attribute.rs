//! `__attribute__((…))` and `[[…]]`, and the operands of each attribute in any spelling.

use super::{Parsed, Parser};
use crate::check::{Attributes, TypeQualifiers, VectorAttribute};
use crate::diagnostic::{errors, warnings};
use crate::dialect::Version;
use crate::lex::{Attribute, CallCautions};
use crate::scope::Inlining;
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};
use crate::tree::Unroll;
use crate::types::{AddressSpace, Type};

/// What `aligned` means with no operand, to clang, to the drivers and to the host's compiler.
const DEFAULT_ALIGNMENT: u64 = 16;

impl Parser<'_, '_> {
    /// `attributes: (gnu-attributes | standard-attribute)*`
    #[inline]
    pub(super) fn attributes(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        self.gnu_attributes(attributes)?;
        while self.standard_attribute(attributes)? {
            self.gnu_attributes(attributes)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn starts_standard_attribute(&self) -> bool {
        self.is(sym::L_BRACKET) && self.ahead(1).symbol() == sym::L_BRACKET
    }

    /// `standard-attribute: alignas ( … ) | [[ … ]]`, if there is one.
    #[inline]
    pub(super) fn standard_attribute(&mut self, attributes: &mut Attributes) -> Parsed<bool> {
        if self.is_cpp && self.eat(sym::ALIGNAS) {
            self.alignas_operands(attributes)?;
        } else if self.starts_standard_attribute() {
            self.bracketed_attributes(attributes)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// `[[ (using name :)? ((name ::)? attribute)? (, ((name ::)? attribute)?)* ]]`
    fn bracketed_attributes(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        self.seek(self.position + 2);
        let mut common_vendor = None;
        if self.is(sym::USING) && self.ahead(2).symbol() == sym::COLON {
            common_vendor = Some(self.ahead(1).symbol().text());
            self.seek(self.position + 3);
        }
        while !self.is(sym::R_BRACKET) && !self.at_end() {
            let mut vendor = common_vendor.clone();
            // C has no token `::`.
            let is_two_colons = [1, 2].map(|distance| self.ahead(distance).symbol()) == [sym::COLON; 2];
            if is_two_colons || self.ahead(1).symbol() == sym::COLON_COLON {
                vendor = Some(self.symbol().text());
                self.seek(self.position + 2 + usize::from(is_two_colons));
            }
            // An unknown one has to be ignored. It is worth a warning if it would count under another vendor.
            let name = self.symbol().text();
            let known = Attribute::scoped(vendor.as_deref(), &name);
            if known.is_some() || Attribute::gnu(&name).is_some_and(Attribute::changes_meaning) {
                self.attribute(known, attributes)?;
            } else if vendor.is_none() && matches!(&*name, "deprecated" | "nodiscard" | "noreturn") {
                attributes.cautions |= CallCautions::of_attribute(&name);
            }
            self.skip_to(&[sym::COMMA, sym::R_BRACKET]);
            self.eat(sym::COMMA);
        }
        self.expect(sym::R_BRACKET)?;
        self.expect(sym::R_BRACKET)
    }

    /// `gnu-attributes: (__attribute__ (( attribute? (, attribute?)* )))*`
    #[inline]
    pub(super) fn gnu_attributes(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        while matches!(self.symbol(), sym::__ATTRIBUTE | sym::__ATTRIBUTE__) {
            self.advance();
            self.parenthesized(|parser| parser.parenthesized(|parser| parser.attribute_list(attributes)))?;
        }
        Ok(())
    }

    fn attribute_list(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        loop {
            if self.token.kind() == TokenKind::Identifier {
                self.attribute(Attribute::gnu(&self.symbol().text()), attributes)?;
            }
            if !self.eat(sym::COMMA) {
                return Ok(());
            }
        }
    }

    /// `attribute: identifier (( … ))?`
    pub(super) fn attribute(&mut self, known: Option<Attribute>, attributes: &mut Attributes) -> Parsed<()> {
        let (name, at) = (self.symbol(), self.advance());
        let has_operands = self.is(sym::L_PAREN);
        match known {
            Some(Attribute::Aligned) => {
                let alignment = if has_operands {
                    let operand = self.parenthesized(Self::conditional)?;
                    self.check.alignment(operand)
                } else {
                    Some(DEFAULT_ALIGNMENT)
                };
                attributes.alignment = attributes.alignment.max(alignment);
                attributes.has_aligned = true;
            }
            Some(Attribute::Packed) => attributes.packed = true,
            Some(Attribute::NoUniqueAddress) => attributes.no_unique_address = true,
            Some(Attribute::Space(_)) if !self.check.dialect.names_address_spaces() => {
                self.check.log.error(at, errors::address_space_in_plain_c());
            }
            Some(Attribute::Space(space)) => self.add_space(&mut attributes.space, Some(space), at),
            Some(Attribute::Overloadable) => attributes.overloadable = true,
            Some(Attribute::AlwaysInline) => attributes.inlining = Inlining::Always,
            Some(Attribute::NoInline) => attributes.inlining = Inlining::Never,
            Some(Attribute::GnuInline) => attributes.gnu_inline = true,
            Some(Attribute::NoThrow) => attributes.nothrow = true,
            Some(Attribute::RequiredWorkGroupSize) => {
                attributes.kernel.required_work_group_size = self.counts()?
            }
            Some(Attribute::WorkGroupSizeHint) => attributes.kernel.work_group_size_hint = self.counts()?,
            Some(Attribute::RequiredSubGroupSize) => {
                attributes.kernel.required_sub_group_size = self.counts()?.map(|[size]| size);
            }
            Some(Attribute::VectorTypeHint) => {
                let ty = self.parenthesized(Self::type_name)?.unqualified();
                attributes.kernel.vector_type_hint = self.check.types().vector_type_hint(ty, at);
            }
            Some(Attribute::VectorLanes) if self.is_cpp => {
                attributes.vector = self.parenthesized(Self::cpp_vector_lanes)?
            }
            Some(Attribute::VectorLanes) => {
                attributes.vector = self.counts()?.map(|[n]| VectorAttribute::Lanes(n))
            }
            Some(Attribute::VectorBytes) => {
                attributes.vector = self.counts()?.map(|[n]| VectorAttribute::Bytes(n))
            }
            Some(Attribute::UnrollHint) if has_operands => {
                let count = self.parenthesized(Self::conditional)?;
                attributes.unroll = self.check.unroll_count(count);
            }
            Some(Attribute::UnrollHint) => attributes.unroll = Unroll::Fully,
            Some(Attribute::Harmless) => {
                self.check_hint(name, at);
                attributes.cautions |= match CallCautions::of_attribute(&name.text()) {
                    CallCautions::ARGUMENTS_ARE_NOT_NULL if has_operands => self.listed_arguments(),
                    cautions => cautions,
                };
                self.skip_operands();
            }
            Some(Attribute::Unsupported) => {
                self.check.log.error(at, errors::unsupported_attribute(name));
                self.skip_operands();
            }
            None => {
                self.check.log.warn(at, warnings::unknown_attribute(name));
                self.skip_operands();
            }
        }
        Ok(())
    }

    /// Those that the operands of `nonnull` name by plain numbers, and that have bits of their own.
    fn listed_arguments(&self) -> CallCautions {
        let operands = self.tokens[self.position + 1..self.past_group(self.position)]
            .split(|token| matches!(token.symbol(), sym::COMMA | sym::R_PAREN));
        let position = |operand: &[Token]| match operand {
            [number] => number.symbol().text().parse::<usize>().ok()?.checked_sub(1),
            _ => None,
        };
        operands.filter_map(position).map(CallCautions::not_null).collect::<CallCautions>()
            - CallCautions::not_null(usize::MAX)
    }

    /// The rules that clang has for an attribute that changes nothing. Its operands come next.
    fn check_hint(&mut self, name: Symbol, at: TokenIndex) {
        let dialect = &self.check.dialect;
        if name.text() == "nosvm" && dialect.restricts_c() && dialect.version < Version::Cl20 {
            self.check
                .log
                .error(at, errors::construct_needs_feature("the attribute `nosvm` needs", "OpenCL C 2.0"));
        }
        let has_operands = self.is(sym::L_PAREN) && self.ahead(1).symbol() != sym::R_PAREN;
        if has_operands && Attribute::takes_no_operands(&name.text()) {
            self.check.log.error(at, errors::attribute_takes_no_operands(name));
        }
    }

    fn skip_operands(&mut self) {
        if self.is(sym::L_PAREN) {
            self.seek(self.past_group(self.position));
        }
    }

    /// Adds an address space to those that are written in one place, which must agree.
    pub(super) fn add_space(
        &mut self,
        written: &mut Option<AddressSpace>,
        new: Option<AddressSpace>,
        at: TokenIndex,
    ) {
        if let Some((first, second)) = written.zip(new).filter(|(first, second)| first != second) {
            self.check.types().report_two_spaces(first, second, at);
        }
        *written = written.or(new);
    }

    /// A declarator's type, in the address space that an attribute beside its name gives it.
    pub(super) fn in_declared_space(
        &mut self,
        ty: Type,
        attributes: &mut Attributes,
        at: TokenIndex,
    ) -> Type {
        if attributes.space.is_none() || ty.as_function().is_some() {
            self.forbid_type_attributes(attributes, at);
            return ty;
        }
        self.check.types().qualify(
            ty,
            TypeQualifiers { space: attributes.space.take(), ..TypeQualifiers::default() },
            at,
        )
    }

    /// Refuses the attributes that make another type, where there is none for them to apply to.
    pub(super) fn forbid_type_attributes(&mut self, attributes: &mut Attributes, at: TokenIndex) {
        if attributes.space.take().is_some() {
            self.check.log.error(at, errors::misplaced_address_space_attribute());
        }
        if attributes.vector.take().is_some() {
            self.check.log.error(at, errors::misplaced_vector_attribute());
        }
    }

    /// `( conditional (, conditional)* )`, with `N` positive constants.
    fn counts<const N: usize>(&mut self) -> Parsed<Option<[u32; N]>> {
        self.parenthesized(|parser| {
            let mut counts = [0; N];
            for (position, count) in counts.iter_mut().enumerate() {
                if position > 0 {
                    parser.expect(sym::COMMA)?;
                }
                let operand = parser.conditional()?;
                *count = parser.check.positive_count(operand).unwrap_or(0);
            }
            Ok((!counts.contains(&0)).then_some(counts))
        })
    }
}
