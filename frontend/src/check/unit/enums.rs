//! The integers that an enum of C++ is stored in and promoted to (C++17 7.6, 10.2).

use super::Unit;
use crate::scope::Entity;
use crate::scope::cpp::ClassTraits;
use crate::syntax::{Symbol, TokenIndex};
use crate::types::{Path, PathSegment, RecordKind, RecordName, Scalar, Type};

/// The enum that a builtin name is, or is an enumerator of.
pub fn builtin_enum(name: Symbol) -> Option<Type> {
    let tag = ["memory_order", "memory_scope"].into_iter().find(|tag| name.text().starts_with(tag))?;
    let path = Path::ROOT.child(PathSegment::Type(RecordKind::Struct, RecordName::Tag(Symbol::intern(tag))));
    Some(Type::enumeration(path, Scalar::Int))
}

impl Unit<'_, '_> {
    pub fn enum_is(&mut self, ty: Type, traits: ClassTraits, at: TokenIndex) -> bool {
        ty.as_enum().and_then(|path| self.class(path, at)).is_some_and(|scope| scope.is(traits))
    }

    pub fn is_scoped_enum(&mut self, ty: Type, at: TokenIndex) -> bool {
        self.enum_is(ty, ClassTraits::SCOPED_ENUM, at)
    }

    /// An enum with no fixed type and no negative enumerator needs no sign in a bit-field.
    pub fn bit_field_type(&mut self, ty: Type, at: TokenIndex) -> Type {
        if ty.as_enum().and_then(Path::name).and_then(builtin_enum) == Some(ty.bare()) {
            return Type::UINT.qualified_like(ty);
        }
        let scope = ty
            .as_enum()
            .and_then(|path| self.class(path, at))
            .filter(|scope| !scope.is(ClassTraits::FIXED_ENUM));
        let Some((scope, scalar)) = scope.zip(ty.underlying().as_scalar()) else { return ty };
        let is_negative =
            |entity: &Entity| matches!(*entity, Entity::Constant(_, bits) if scalar.value_of(bits) < 0);
        let has_sign = scope.members.values().any(|member| is_negative(&member.entity));
        if has_sign { ty } else { Type::scalar(scalar.to_unsigned()).qualified_like(ty) }
    }

    /// `__underlying_type`. The tree holds a small enum in the `int` that it is promoted to, even if this has no sign.
    pub fn underlying_type(&mut self, ty: Type, at: TokenIndex) -> Type {
        let integer = self.bit_field_type(ty, at).underlying().unqualified();
        let is_packed_to_char = integer == Type::CHAR && !self.enum_is(ty, ClassTraits::FIXED_ENUM, at);
        if is_packed_to_char || self.enum_is(ty, ClassTraits::TWIN_ENUM, at) {
            integer.twin()
        } else {
            integer
        }
    }

    /// The integer that an enum is first promoted to (C++17 7.6/3, 4).
    pub fn promoted_enum(&mut self, ty: Type, at: TokenIndex) -> Type {
        match ty.underlying().as_scalar() {
            Some(scalar) if !self.enum_is(ty, ClassTraits::FIXED_ENUM, at) => Type::scalar(scalar.promoted()),
            _ => self.underlying_type(ty, at),
        }
    }
}
