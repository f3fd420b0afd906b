//! The kinds of types that only C++ has: references, enums of their own, classes by path, and patterns.

use super::{AddressSpace, Path, Pattern, Qualifiers, RecordOwner, Scalar, TWIN, Type, TypeKind};
use crate::fingerprint::Fingerprint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    Lvalue,
    Rvalue,
}

/// What follows the parameters in the type of a member function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ObjectQualifiers {
    pub qualifiers: Qualifiers,
    pub space: Option<AddressSpace>,
    pub reference: Option<ReferenceKind>,
}

impl ObjectQualifiers {
    pub fn applied_to(self, ty: Type) -> Type {
        self.space.map_or(ty, |space| ty.in_space(space)).qualified(self.qualifiers)
    }
}

impl Type {
    /// The referent has an address space, unless it is a pattern. References to references collapse.
    pub fn reference(referent: Type, kind: ReferenceKind) -> Type {
        match referent.as_reference() {
            Some((inner, ReferenceKind::Rvalue)) => Type::reference(inner, kind),
            Some(_) => referent.unqualified(),
            None => Type::derived(TypeKind::Reference(referent.canonical(), kind)),
        }
    }

    pub fn enumeration(path: Path, underlying: Scalar) -> Type {
        Type::derived(TypeKind::Enum(path, underlying))
    }

    /// `decltype(nullptr)`, which is stored as the given integer.
    pub fn null_pointer(storage: Scalar) -> Type {
        Type::derived(TypeKind::NullPointer(storage))
    }

    pub fn member_pointer(class: Type, member: Type, storage: Scalar) -> Type {
        Type::derived(TypeKind::MemberPointer { class, member, storage })
    }

    /// The class and the member's type, of a pointer to a member or of its pattern.
    pub fn as_member_pointer(self) -> Option<(Type, Type)> {
        match self.interned_kind()? {
            TypeKind::MemberPointer { class, member, .. }
            | TypeKind::Pattern(Pattern::MemberPointer { class, member }) => Some((class, member)),
            _ => None,
        }
    }

    pub fn pattern(pattern: Pattern) -> Type {
        Type::derived(TypeKind::Pattern(pattern))
    }

    /// The other type that is stored and computed with as this scalar is: `signed char`, `long long`,
    /// `unsigned long long`, `long double`, or in C++ `char16_t`, `wchar_t` and `char32_t`.
    /// [`Type::unqualified`] forgets the difference.
    pub fn twin(self) -> Type {
        Type(self.0 | TWIN)
    }

    pub fn is_twin(self) -> bool {
        self.0 & TWIN != 0
    }

    /// As [`Type::unqualified`], but a twin stays one.
    #[inline]
    pub fn bare(self) -> Type {
        Type(self.unqualified().0 | self.0 & TWIN)
    }

    /// Without what typedefs add, so that types which are the same are equal.
    pub fn canonical(self) -> Type {
        self.bare().qualified_like(self)
    }

    #[inline]
    pub fn as_reference(self) -> Option<(Type, ReferenceKind)> {
        if let TypeKind::Reference(referent, kind) = self.interned_kind()? {
            Some((referent, kind))
        } else {
            None
        }
    }

    /// What a reference refers to, and any other type itself.
    pub fn referent(self) -> Type {
        self.as_reference().map_or(self, |(referent, _)| referent)
    }

    /// The type that the checked tree has for this one: a pointer in place of a reference.
    pub fn stored(self) -> Type {
        self.as_reference().map_or(self, |(referent, _)| Type::pointer(referent))
    }

    #[inline]
    pub fn as_class(self) -> Option<Path> {
        if let RecordOwner::Path(path) = self.as_record()?.owner() { Some(path) } else { None }
    }

    #[inline]
    pub fn as_enum(self) -> Option<Path> {
        if let TypeKind::Enum(path, _) = self.interned_kind()? { Some(path) } else { None }
    }

    #[inline]
    pub fn is_null_pointer(self) -> bool {
        matches!(self.interned_kind(), Some(TypeKind::NullPointer(_)))
    }

    /// The integer that holds an enum, a `_BitInt`, `nullptr` or a pointer to a member, and any other type itself.
    #[inline]
    pub fn underlying(self) -> Type {
        match self.interned_kind() {
            Some(
                TypeKind::Enum(_, scalar)
                | TypeKind::NullPointer(scalar)
                | TypeKind::MemberPointer { storage: scalar, .. },
            ) => Type::scalar(scalar),
            Some(TypeKind::BitInt(integer)) => Type::scalar(integer.storage()),
            _ => self,
        }
    }

    #[inline]
    pub fn as_pattern(self) -> Option<Pattern> {
        if let TypeKind::Pattern(pattern) = self.interned_kind()? { Some(pattern) } else { None }
    }

    /// The pattern for what is dependent and is known only by how it is spelled.
    pub fn unknown(spelling: &str) -> Type {
        Type::pattern(Pattern::Unknown(Fingerprint::of_bytes(spelling.as_bytes()).to_bits() as u64))
    }

    /// The pattern of `pattern...`.
    pub fn expanded(self) -> Option<Type> {
        if let Pattern::Expansion(pattern) = self.as_pattern()? { Some(pattern) } else { None }
    }

    /// Whether it waits for an initializer, or for a `return`.
    pub fn is_deduced(self) -> bool {
        match self.core_kind() {
            TypeKind::Pattern(Pattern::MemberPointer { member, .. }) => member.is_deduced(),
            core => {
                matches!(core, TypeKind::Pattern(Pattern::Auto | Pattern::DecltypeAuto | Pattern::Deduced(_)))
            }
        }
    }

    pub fn without(self, qualifiers: Qualifiers) -> Type {
        Type(self.0 & !qualifiers.bits())
    }

    /// Without an address space that no one has to write, and that deduction therefore picks up unasked.
    pub fn without_incidental_space(self) -> Type {
        let is_incidental = matches!(self.space(), Some(AddressSpace::Private | AddressSpace::Generic));
        if is_incidental { self.without_space() } else { self }
    }

    /// Whether it waits for a template's arguments, or could not be checked.
    pub fn is_dependent(self) -> bool {
        match self.core_kind() {
            TypeKind::Error | TypeKind::Pattern(_) => true,
            TypeKind::Function(signature) => signature.get().parts().any(Type::is_dependent),
            _ => false,
        }
    }
}
