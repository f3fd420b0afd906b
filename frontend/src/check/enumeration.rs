//! The enums of C (C23 6.7.3.3), with clang's choice of their integers.

use super::diagnostics::Diagnostics;
use super::{Attributes, Checker};
use crate::diagnostic::errors;
use crate::index::Usage;
use crate::scope::{Entity, Tag};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::ExprId;
use crate::types::{Path, PathSegment, RecordName, Scalar, Type};

/// An enum between its braces.
pub(crate) struct EnumBuilder {
    /// `None` if nothing can name its type again, so that its integer will do.
    path: Option<Path>,
    /// The type of `enum tag : type`.
    fixed: Option<Type>,
    enumerators: Vec<(Symbol, TokenIndex, i128)>,
}

impl EnumBuilder {
    fn type_with(&self, integer: Type) -> Type {
        let Some((path, scalar)) = self.path.zip(integer.as_scalar()) else { return integer };
        let ty = Type::enumeration(path, scalar);
        if integer.is_twin() { ty.twin() } else { ty }
    }

    fn fits_in(&self, scalar: Scalar) -> bool {
        self.enumerators.iter().all(|&(.., value)| scalar.holds(value))
    }
}

/// The integer of an enum that has no fixed type: the first of `candidates` that holds all its values.
pub(super) fn enum_integer(
    candidates: [Scalar; 8],
    is_packed: bool,
    enumerators: impl Iterator<Item = (Symbol, TokenIndex, i128)> + Clone,
    log: &mut Diagnostics,
) -> Scalar {
    let misfit = |scalar: Scalar| enumerators.clone().find(|&(.., value)| !scalar.holds(value));
    let mut allowed = candidates.into_iter().filter(|&scalar| is_packed || scalar >= Scalar::Int);
    allowed.find(|&scalar| misfit(scalar).is_none()).unwrap_or_else(|| {
        // A value that no integer holds has had its error.
        if let Some((name, at, _)) = misfit(Scalar::Long).filter(|&(.., value)| Scalar::ULong.holds(value)) {
            log.error(at, errors::enumerator_range(name, "an enum that has a negative value"));
        }
        Scalar::Long
    })
}

impl Checker<'_> {
    /// `enum tag`. C has no incomplete enums, but GNU C allows one where its size is not needed.
    pub fn enum_by_tag(
        &mut self,
        tag: Symbol,
        may_be_incomplete: bool,
        attributes: Attributes,
        at: TokenIndex,
    ) -> Type {
        self.noting(|notes| notes.tag(tag, at, Usage::Use));
        match self.scopes.visible_tag(tag) {
            Some(Tag::Enum(ty)) => ty,
            Some(Tag::Record(id)) => self.log.invalid_type(at, errors::not_an_enum_tag(tag, id)),
            None if may_be_incomplete => {
                let ty = incomplete_enum(tag);
                self.scopes.declare_forward(ty, attributes);
                ty
            }
            None => self.log.invalid_type(at, errors::undefined_enum(tag)),
        }
    }

    /// `fixed` is the type that is written after a colon.
    pub fn begin_c_enum(
        &mut self,
        name: Option<RecordName>,
        fixed: Option<(Type, TokenIndex)>,
    ) -> EnumBuilder {
        if let Some((ty, at)) = fixed.filter(|(ty, _)| !ty.is_integer()) {
            self.log.error_for(&[ty], at, errors::enum_base_type(ty));
        }
        let fixed = fixed.map(|(ty, _)| ty.bare()).filter(|ty| ty.is_integer());
        let path = name.map(|name| self.scopes.new_enum(name, fixed.is_some()));
        EnumBuilder { path, fixed, enumerators: Vec::new() }
    }

    pub fn add_enumerator(
        &mut self,
        builder: &mut EnumBuilder,
        name: Symbol,
        value: Option<ExprId>,
        at: TokenIndex,
    ) {
        let next = builder.enumerators.last().map_or(0, |&(.., last)| last + 1);
        let value =
            value.and_then(|value| self.require_integer(value, "an enumerator's value")).unwrap_or(next);
        let fixed = builder.fixed.and_then(Type::as_scalar);
        let candidates = match &fixed {
            Some(fixed) => std::slice::from_ref(fixed),
            None => &[Scalar::Int, Scalar::UInt, Scalar::Long, Scalar::ULong],
        };
        let scalar = candidates.iter().copied().find(|&scalar| scalar.holds(value)).unwrap_or_else(|| {
            let room = if fixed.is_some() { "the enum's type" } else { "any integer type" };
            self.log.error(at, errors::enumerator_range(name, room));
            fixed.unwrap_or(Scalar::ULong)
        });
        let ty = builder.fixed.map_or(Type::scalar(scalar), |fixed| builder.type_with(fixed));
        builder.enumerators.push((name, at, value));
        self.declare_name(name, Entity::Constant(ty, scalar.wrap(value)), at);
    }

    pub fn end_enum(
        &mut self,
        builder: &EnumBuilder,
        tag: Option<Symbol>,
        attributes: Attributes,
        at: TokenIndex,
    ) -> Type {
        let forward = tag.and_then(|tag| self.scopes.take_forward(incomplete_enum(tag)));
        let attributes = attributes.with_layout_of(forward.unwrap_or_default());
        let integer = builder.fixed.unwrap_or_else(|| {
            use Scalar::*;
            let unsigned_first = [UChar, Char, UShort, Short, UInt, Int, ULong, Long];
            let enumerators = builder.enumerators.iter().copied();
            match enum_integer(unsigned_first, attributes.packed, enumerators, &mut self.log) {
                Char => Type::CHAR.twin(),
                other => Type::scalar(other),
            }
        });
        let scalar = integer.as_scalar().expect("an enum has an integer");
        if forward.is_some() && (scalar.bytes() != 4 || attributes.alignment.is_some()) {
            self.log.error(at, errors::forward_enum_layout());
        }
        // Enumerators are `int`s only if all of them can be.
        if builder.fixed.is_none() && !builder.fits_in(Scalar::Int) {
            for &(name, at, value) in &builder.enumerators {
                self.scopes.retype_enumerator(name, Entity::Constant(integer, scalar.wrap(value)), at);
            }
        }
        let ty = builder.type_with(integer);
        if let Some(path) = builder.path.filter(|_| !self.scopes.is_in_block()) {
            let enumerators = builder.enumerators.iter().map(|&(name, _, value)| (name, value));
            self.scopes.builder().define_enum(path, enumerators.collect());
        }
        let ty = attributes.alignment.map_or(ty, |alignment| ty.aligned(alignment));
        match tag {
            Some(tag) if self.scopes.tag_in_current_scope(tag).is_some() => {
                self.log.error(at, errors::tag_redeclaration(tag));
            }
            Some(tag) => self.declare_tag(tag, Tag::Enum(ty), at),
            None => {}
        }
        ty
    }
}

/// What `enum tag` is before its enumerators.
fn incomplete_enum(tag: Symbol) -> Type {
    let path = Path::ROOT.child(PathSegment::Enum { name: RecordName::Tag(tag), is_fixed: false });
    Type::enumeration(path, Scalar::Int)
}
