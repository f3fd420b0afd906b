//! `__attribute__((…))`.

use super::{Parsed, Parser};
use crate::check::{Attributes, VectorAttribute};
use crate::diagnostic::Warning;
use crate::scope::Inlining;
use crate::syntax::{TokenKind, sym};
use crate::tree::Unroll;

#[derive(Clone, Copy)]
enum Attribute {
    Aligned,
    Packed,
    Overloadable,
    Inlining(Inlining),
    RequiredWorkGroupSize,
    WorkGroupSizeHint,
    VectorTypeHint,
    RequiredSubGroupSize,
    VectorLanes,
    VectorBytes,
    UnrollHint,
    /// A promise or a hint that nothing here depends on.
    Harmless,
    /// It would change what the program means, so passing over it would give wrong code.
    Unsupported,
}

/// What `aligned` means with no operand: the alignment of `long16`, the largest type.
const LARGEST_ALIGNMENT: u64 = 128;

fn attribute(name: &str) -> Option<Attribute> {
    let name = name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name);
    Some(match name {
        "aligned" => Attribute::Aligned,
        "packed" => Attribute::Packed,
        "overloadable" => Attribute::Overloadable,
        "always_inline" => Attribute::Inlining(Inlining::Always),
        "noinline" => Attribute::Inlining(Inlining::Never),
        "reqd_work_group_size" => Attribute::RequiredWorkGroupSize,
        "work_group_size_hint" => Attribute::WorkGroupSizeHint,
        "vec_type_hint" => Attribute::VectorTypeHint,
        "intel_reqd_sub_group_size" => Attribute::RequiredSubGroupSize,
        "ext_vector_type" => Attribute::VectorLanes,
        "vector_size" => Attribute::VectorBytes,
        "opencl_unroll_hint" => Attribute::UnrollHint,
        "annotate" | "artificial" | "cold" | "const" | "convergent" | "deprecated" | "endian"
        | "fallthrough" | "flatten" | "format" | "gnu_inline" | "hot" | "leaf" | "malloc" | "may_alias"
        | "maybe_unused" | "nodebug" | "noduplicate" | "nonnull" | "noreturn" | "nosvm" | "nothrow"
        | "optnone" | "pure" | "unused" | "used" | "visibility" | "warn_unused_result" | "weak" => {
            Attribute::Harmless
        }
        "address_space" | "alias" | "cleanup" | "constructor" | "destructor" | "mode" => {
            Attribute::Unsupported
        }
        _ => return None,
    })
}

/// `__has_attribute`.
pub fn has_attribute(name: &str) -> bool {
    !matches!(attribute(name), None | Some(Attribute::Unsupported))
}

impl Parser<'_> {
    /// `attributes: (__attribute__ (( attribute? (, attribute?)* )))*`
    #[inline]
    pub(super) fn attributes(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        while matches!(self.symbol(), sym::__ATTRIBUTE | sym::__ATTRIBUTE__) {
            self.advance();
            self.parenthesized(|parser| parser.parenthesized(|parser| parser.attribute_list(attributes)))?;
        }
        Ok(())
    }

    fn attribute_list(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        loop {
            if self.token.kind() == TokenKind::Identifier {
                self.attribute(attributes)?;
            }
            if !self.eat(sym::COMMA) {
                return Ok(());
            }
        }
    }

    /// `attribute: identifier (( … ))?`
    pub(super) fn attribute(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let (name, at) = (self.symbol(), self.advance());
        let has_operands = self.is(sym::L_PAREN);
        match attribute(name.as_str()) {
            Some(Attribute::Aligned) if has_operands => {
                let operand = self.parenthesized(Self::conditional)?;
                attributes.alignment = attributes.alignment.max(self.check.alignment(operand));
            }
            Some(Attribute::Aligned) => {
                attributes.alignment = attributes.alignment.max(Some(LARGEST_ALIGNMENT))
            }
            Some(Attribute::Packed) => attributes.packed = true,
            Some(Attribute::Overloadable) => attributes.overloadable = true,
            Some(Attribute::Inlining(inlining)) => attributes.inlining = inlining,
            Some(Attribute::RequiredWorkGroupSize) => {
                attributes.kernel.required_work_group_size = self.counts()?
            }
            Some(Attribute::WorkGroupSizeHint) => attributes.kernel.work_group_size_hint = self.counts()?,
            Some(Attribute::RequiredSubGroupSize) => {
                attributes.kernel.required_sub_group_size = self.counts()?.map(|[size]| size);
            }
            Some(Attribute::VectorTypeHint) => {
                let ty = self.parenthesized(Self::type_name)?.unqualified();
                attributes.kernel.vector_type_hint = self.check.vector_type_hint(ty, at);
            }
            Some(Attribute::VectorLanes) => attributes.vector = self.grammar.vector_lanes(self)?,
            Some(Attribute::VectorBytes) => {
                attributes.vector = self.counts()?.map(|[n]| VectorAttribute::Bytes(n))
            }
            Some(Attribute::UnrollHint) if has_operands => {
                let count = self.parenthesized(Self::conditional)?;
                attributes.unroll = self.check.unroll_count(count);
            }
            Some(Attribute::UnrollHint) => attributes.unroll = Unroll::Fully,
            other => {
                match other {
                    None => {
                        _ = self.check.warn(
                            Warning::UnknownAttribute,
                            at,
                            format!("unknown attribute `{name}`"),
                        )
                    }
                    Some(Attribute::Unsupported) => {
                        self.check.error(at, format!("the attribute `{name}` is not supported"));
                    }
                    Some(_) => {}
                }
                if has_operands {
                    self.seek(self.past_group(self.position));
                }
            }
        }
        Ok(())
    }

    /// `( conditional (, conditional)* )`, with `N` positive constants.
    pub(super) fn counts<const N: usize>(&mut self) -> Parsed<Option<[u32; N]>> {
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
