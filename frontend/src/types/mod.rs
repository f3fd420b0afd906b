//! Types. A [`Type`] is four bytes that mean the same in every unit, so results can be shared.

mod bit_int;
mod cpp;
mod display;
mod lanes;
mod layout;
mod opaque;
mod path;
mod pattern;
mod record;
mod scalar;
mod tables;

use std::sync::Arc;

pub use bit_int::BitInt;
use bitflags::bitflags;
pub use cpp::{ObjectQualifiers, ReferenceKind};
pub(crate) use lanes::named_lanes;
pub use layout::{Layout, Records};
pub use opaque::{Access, ImageShape, Opaque};
pub use path::{FunctionName, Path, PathSegment, Receiver};
pub use pattern::{Arguments, Pattern, TemplateArgument};
pub(crate) use record::SharedRecord;
pub use record::{BitRange, ClassLayout, Field, Record, RecordId, RecordKind, RecordName, RecordOwner};
pub use scalar::Scalar;
pub use tables::TooManyTypes;
pub(crate) use tables::TypeTables;

/// An interned [`TypeKind`] with its qualifiers, its address space and what typedefs add to it.
/// Those of an array belong to its elements too (C99 6.7.3).
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Type(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// What could not be checked. It is compatible with everything, so one mistake gives one error.
    Error,
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    /// The pointee has an address space, unless it is a pattern.
    Pointer(Type),
    /// The length is `None` while the array is incomplete.
    Array(Type, Option<u64>),
    Record(RecordId),
    Function(SignatureId),
    Atomic(Scalar),
    /// `_Atomic` of a pointer, which is stored as the integer.
    AtomicPointer(Type, Scalar),
    Opaque(Opaque),
    /// The tree converts it to a scalar before it computes with it.
    BitInt(BitInt),
    /// Only declarations have one. The checked tree has a pointer in its place.
    Reference(Type, ReferenceKind),
    /// The tree gives it the type of its integer before it computes with it.
    Enum(Path, Scalar),
    NullPointer(Scalar),
    /// A pointer to a data member, which is stored as the integer.
    MemberPointer {
        class: Type,
        member: Type,
        storage: Scalar,
    },
    Pattern(Pattern),
}

impl TypeKind {
    #[inline]
    fn derived_from(self) -> Option<Type> {
        match self {
            TypeKind::Pointer(inner)
            | TypeKind::AtomicPointer(inner, _)
            | TypeKind::Array(inner, _)
            | TypeKind::Reference(inner, _)
            | TypeKind::MemberPointer { member: inner, .. } => Some(inner),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SignatureId(u32);

impl SignatureId {
    pub fn get(self) -> Signature {
        TypeTables::with(|tables| tables.signatures.get(self.0))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    /// Adjusted and unqualified.
    pub parameters: Arc<[Type]>,
    pub variadic: bool,
    /// Only in a type that C++ names. A function's own condition is worked out later, and is not in its signature.
    pub is_noexcept: bool,
    /// Likewise only in a type that C++ names, as in `int (C::*)() const &`.
    pub object: ObjectQualifiers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Private = 1,
    Global,
    Constant,
    Local,
    Generic,
}

impl AddressSpace {
    pub fn name(self) -> &'static str {
        match self {
            AddressSpace::Private => "private",
            AddressSpace::Global => "global",
            AddressSpace::Constant => "constant",
            AddressSpace::Local => "local",
            AddressSpace::Generic => "generic",
        }
    }

    /// Whether a pointer into `other` converts implicitly to a pointer into this space.
    pub fn encloses(self, other: AddressSpace) -> bool {
        self == other || (self == AddressSpace::Generic && other != AddressSpace::Constant)
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u32 {
        const CONST = 1 << 0;
        const VOLATILE = 1 << 1;
        const RESTRICT = 1 << 2;
    }
}

// Above the qualifiers, a type's bits hold its address space, its typedef's marks and its kind's number.
const SPACE_SHIFT: u32 = 3;
const SPACE_MASK: u32 = 0b111 << SPACE_SHIFT;
const POINTER_SIZED: u32 = 1 << 6;
const ALIGN_SHIFT: u32 = 7;
const ALIGN_MASK: u32 = 0b1111 << ALIGN_SHIFT;
const TWIN: u32 = 1 << 11;
const KIND_SHIFT: u32 = 12;
const MOST_KINDS: u32 = 1 << (u32::BITS - KIND_SHIFT);

/// The lengths of vectors, after that of a scalar.
const LANE_COUNTS: [u8; 6] = [1, 2, 3, 4, 8, 16];
const FIRST_ARITHMETIC: usize = 2;
const FIXED_COUNT: usize = FIRST_ARITHMETIC + LANE_COUNTS.len() * Scalar::ALL.len();

// Two more runs of numbers need no table. That of a pointer to a fixed kind holds the pointee's number, address space
// and qualifiers, and that of a record holds its id.
const FIRST_POINTER: u32 = FIXED_COUNT as u32;
const POINTEE_SHIFT: u32 = SPACE_SHIFT + SPACE_MASK.count_ones();
const POINTEE_MASK: u32 = (1 << POINTEE_SHIFT) - 1;
const FIRST_INTERNED: u32 = FIRST_POINTER + ((FIXED_COUNT as u32) << POINTEE_SHIFT);
const FIRST_RECORD: u32 = MOST_KINDS / 2;

/// The kinds that are numbered in advance, so that making or reading one takes no lock and no hashing.
static FIXED: [TypeKind; FIXED_COUNT] = {
    let mut kinds = [TypeKind::Error; FIXED_COUNT];
    let mut number = 1;
    while number < FIXED_COUNT {
        kinds[number] = match number.checked_sub(FIRST_ARITHMETIC) {
            None => TypeKind::Void,
            Some(n) if n < Scalar::ALL.len() => TypeKind::Scalar(Scalar::ALL[n]),
            Some(n) => {
                TypeKind::Vector(Scalar::ALL[n % Scalar::ALL.len()], LANE_COUNTS[n / Scalar::ALL.len()])
            }
        };
        number += 1;
    }
    kinds
};

impl Type {
    pub const ERROR: Type = Type(0);
    pub const VOID: Type = Type(1 << KIND_SHIFT);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const CHAR: Type = Type::scalar(Scalar::Char);
    pub const INT: Type = Type::scalar(Scalar::Int);
    pub const UINT: Type = Type::scalar(Scalar::UInt);
    pub const LONG: Type = Type::scalar(Scalar::Long);
    pub const ULONG: Type = Type::scalar(Scalar::ULong);
    pub const HALF: Type = Type::scalar(Scalar::Half);
    pub const FLOAT: Type = Type::scalar(Scalar::Float);
    pub const DOUBLE: Type = Type::scalar(Scalar::Double);

    /// The largest alignment that a typedef can give a type.
    pub const MAX_ALIGNMENT: u64 = 1 << 14;

    #[inline]
    pub const fn scalar(scalar: Scalar) -> Type {
        Type((FIRST_ARITHMETIC as u32 + scalar as u32) << KIND_SHIFT)
    }

    /// A vector, or for one lane the scalar itself.
    pub fn vector(element: Scalar, lanes: u8) -> Type {
        let row = LANE_COUNTS.iter().position(|&count| count == lanes).expect("a valid vector length");
        Type(Type::scalar(element).0 + (((row * Scalar::ALL.len()) as u32) << KIND_SHIFT))
    }

    pub fn is_lane_count(lanes: u64) -> bool {
        LANE_COUNTS.iter().any(|&count| u64::from(count) == lanes)
    }

    pub fn pointer(pointee: Type) -> Type {
        debug_assert!(
            pointee.space().is_some() || pointee.is_dependent(),
            "`{pointee}` has no address space"
        );
        let pointee = Type(pointee.0 & !POINTER_SIZED);
        if pointee.number() < FIRST_POINTER && pointee == pointee.unqualified().qualified_like(pointee) {
            return Type::numbered(
                FIRST_POINTER + (pointee.number() << POINTEE_SHIFT | pointee.0 & POINTEE_MASK),
            );
        }
        Type::derived(TypeKind::Pointer(pointee))
    }

    pub fn array(element: Type, length: Option<u64>) -> Type {
        let bare = Type(element.0 & !(Qualifiers::all().bits() | SPACE_MASK));
        Type::derived(TypeKind::Array(bare, length)).qualified_like(element)
    }

    pub fn record(id: RecordId) -> Type {
        if id.0 >= MOST_KINDS - FIRST_RECORD {
            TooManyTypes.unwind();
        }
        Type::numbered(FIRST_RECORD + id.0)
    }

    pub fn function(signature: Signature) -> Type {
        let id = SignatureId(TypeTables::with(|tables| tables.signatures.intern(signature)));
        Type::derived(TypeKind::Function(id))
    }

    pub fn atomic(value: Scalar) -> Type {
        Type::derived(TypeKind::Atomic(value))
    }

    pub fn atomic_pointer(pointer: Type, storage: Scalar) -> Type {
        Type::derived(TypeKind::AtomicPointer(pointer, storage))
    }

    pub fn is_atomic(self) -> bool {
        matches!(self.kind(), TypeKind::Atomic(_) | TypeKind::AtomicPointer(..))
    }

    pub fn opaque(opaque: Opaque) -> Type {
        Type::derived(TypeKind::Opaque(opaque))
    }

    fn derived(kind: TypeKind) -> Type {
        let number = FIRST_INTERNED + TypeTables::with(|tables| tables.kinds.intern(kind));
        if number >= FIRST_RECORD {
            TooManyTypes.unwind();
        }
        Type::numbered(number)
    }

    #[inline]
    fn numbered(number: u32) -> Type {
        Type(number << KIND_SHIFT)
    }

    #[inline]
    fn number(self) -> u32 {
        self.0 >> KIND_SHIFT
    }

    #[inline]
    pub fn kind(self) -> TypeKind {
        match self.number() {
            number @ ..FIRST_POINTER => FIXED[number as usize],
            number @ FIRST_POINTER..FIRST_INTERNED => TypeKind::Pointer(fixed_pointee(number)),
            number @ FIRST_INTERNED..FIRST_RECORD => kind_in_table(number),
            number => TypeKind::Record(RecordId(number - FIRST_RECORD)),
        }
    }

    /// The kind, if it is in the table. Most types have none there, and so fail a test for such a kind at once.
    #[inline]
    fn interned_kind(self) -> Option<TypeKind> {
        (FIRST_INTERNED..FIRST_RECORD).contains(&self.number()).then(|| kind_in_table(self.number()))
    }

    /// The type of a value: no qualifiers, no address space, nothing from a typedef.
    #[inline]
    pub fn unqualified(self) -> Type {
        Type(self.0 >> KIND_SHIFT << KIND_SHIFT)
    }

    #[inline]
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers::from_bits_truncate(self.0)
    }

    /// Adds qualifiers.
    #[inline]
    pub fn qualified(self, qualifiers: Qualifiers) -> Type {
        Type(self.0 | qualifiers.bits())
    }

    /// Adds the qualifiers and takes the address space of `whole`, as a part of it does.
    #[inline]
    pub fn qualified_like(self, whole: Type) -> Type {
        Type(self.0 & !SPACE_MASK | whole.0 & (Qualifiers::all().bits() | SPACE_MASK))
    }

    #[inline]
    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    /// Every object has one. A value has none.
    #[inline]
    pub fn space(self) -> Option<AddressSpace> {
        use AddressSpace::*;
        [None, Some(Private), Some(Global), Some(Constant), Some(Local), Some(Generic), None, None]
            [((self.0 & SPACE_MASK) >> SPACE_SHIFT) as usize]
    }

    #[inline]
    pub fn in_space(self, space: AddressSpace) -> Type {
        Type(self.0 & !SPACE_MASK | (space as u32) << SPACE_SHIFT)
    }

    pub fn without_space(self) -> Type {
        Type(self.0 & !SPACE_MASK)
    }

    pub fn or_in_space(self, space: AddressSpace) -> Type {
        self.in_space(self.space().unwrap_or(space))
    }

    /// Marks `size_t` and its kin, which a kernel cannot take since the host does not know their size.
    pub fn marked_pointer_sized(self) -> Type {
        Type(self.0 | POINTER_SIZED)
    }

    pub fn is_pointer_sized(self) -> bool {
        self.0 & POINTER_SIZED != 0
    }

    /// The alignment that a typedef's `aligned` attribute puts in place of the natural one.
    #[inline]
    pub fn declared_alignment(self) -> Option<u64> {
        ((self.0 & ALIGN_MASK) >> ALIGN_SHIFT).checked_sub(1).map(|log| 1 << log)
    }

    pub fn aligned(self, alignment: u64) -> Type {
        debug_assert!(alignment.is_power_of_two() && alignment <= Type::MAX_ALIGNMENT);
        Type(self.0 & !ALIGN_MASK | (alignment.ilog2() + 1) << ALIGN_SHIFT)
    }

    #[inline]
    pub fn is_error(self) -> bool {
        self.unqualified() == Type::ERROR
    }

    /// Whether it is, or is derived from, what could not be checked: a mistake, or a template's parameter.
    pub fn holds_error(self) -> bool {
        matches!(self.core_kind(), TypeKind::Error | TypeKind::Pattern(_))
    }

    /// The kind of the last of its [`Type::derivations`].
    #[inline]
    pub fn core_kind(self) -> TypeKind {
        let mut kind = self.kind();
        while let Some(inner) = kind.derived_from() {
            kind = inner.kind();
        }
        kind
    }

    /// The type itself, then what it points to or is an array of, and so on.
    pub fn derivations(self) -> impl Iterator<Item = Type> {
        std::iter::successors(Some(self), |ty| ty.kind().derived_from())
    }

    #[inline]
    pub fn is_void(self) -> bool {
        self.unqualified() == Type::VOID
    }

    #[inline]
    pub fn as_scalar(self) -> Option<Scalar> {
        Scalar::ALL.get(((self.0 >> KIND_SHIFT) as usize).wrapping_sub(FIRST_ARITHMETIC)).copied()
    }

    /// The element and length of a vector, or a scalar and 1.
    #[inline]
    pub fn shape(self) -> Option<(Scalar, u8)> {
        match *FIXED.get((self.0 >> KIND_SHIFT) as usize)? {
            TypeKind::Scalar(scalar) => Some((scalar, 1)),
            TypeKind::Vector(element, lanes) => Some((element, lanes)),
            _ => None,
        }
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self.shape().is_some_and(|(_, lanes)| lanes > 1)
    }

    /// A scalar integer or `bool`.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.as_scalar().is_some_and(Scalar::is_integer)
    }

    #[inline]
    pub fn pointee(self) -> Option<Type> {
        if (FIRST_POINTER..FIRST_INTERNED).contains(&self.number()) {
            return Some(fixed_pointee(self.number()));
        }
        if let TypeKind::Pointer(pointee) = self.interned_kind()? { Some(pointee) } else { None }
    }

    #[inline]
    pub fn is_pointer(self) -> bool {
        self.pointee().is_some()
    }

    /// An array's element, with the array's qualifiers and address space, and its length.
    #[inline]
    pub fn as_array(self) -> Option<(Type, Option<u64>)> {
        match self.interned_kind()? {
            TypeKind::Array(element, length) => Some((element.qualified_like(self), length)),
            _ => None,
        }
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.as_array().is_some()
    }

    /// What is left when every dimension of an array is taken off.
    #[inline]
    pub fn innermost(mut self) -> Type {
        while let Some((element, _)) = self.as_array() {
            self = element;
        }
        self
    }

    #[inline]
    pub fn as_record(self) -> Option<RecordId> {
        self.number().checked_sub(FIRST_RECORD).map(RecordId)
    }

    /// An array, a struct or a union.
    #[inline]
    pub fn is_aggregate(self) -> bool {
        self.as_record().is_some() || self.is_array()
    }

    /// Unlike one of C++, it is compatible with its integer, and converts as that does.
    #[inline]
    pub fn is_c_enum(self) -> bool {
        self.as_enum().is_some_and(|path| matches!(path.segment(), PathSegment::Enum { .. }))
    }

    /// The integer of an enum of C, and any other type itself.
    #[inline]
    pub fn without_c_enum(self) -> Type {
        if self.is_c_enum() { self.underlying().qualified_like(self) } else { self }
    }

    pub fn as_function(self) -> Option<Signature> {
        if let TypeKind::Function(signature) = self.interned_kind()? { Some(signature.get()) } else { None }
    }

    #[inline]
    pub fn as_opaque(self) -> Option<Opaque> {
        if let TypeKind::Opaque(opaque) = self.interned_kind()? { Some(opaque) } else { None }
    }

    /// Whether the two are compatible (C99 6.2.7), their outermost qualifiers and address spaces aside.
    pub fn is_compatible(self, other: Type) -> bool {
        if self.bare() == other.bare() {
            return true;
        }
        match (self.kind(), other.kind()) {
            (TypeKind::Error, _) | (_, TypeKind::Error) => true,
            (TypeKind::Enum(a, _), TypeKind::Enum(b, _)) => a == b,
            (TypeKind::Enum(_, a), TypeKind::Scalar(b)) | (TypeKind::Scalar(a), TypeKind::Enum(_, b)) => {
                a == b && self.is_twin() == other.is_twin() && (self.is_c_enum() || other.is_c_enum())
            }
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => {
                a.qualifiers() == b.qualifiers() && a.space() == b.space() && a.is_compatible(b)
            }
            (TypeKind::Array(a, m), TypeKind::Array(b, n)) => {
                (m == n || m.is_none() || n.is_none()) && a.is_compatible(b)
            }
            (TypeKind::Function(a), TypeKind::Function(b)) => {
                let (a, b) = (a.get(), b.get());
                a.result.is_compatible(b.result) && a.has_parameters_of(&b)
            }
            _ => false,
        }
    }
}

#[inline]
fn fixed_pointee(pointer: u32) -> Type {
    let packed = pointer - FIRST_POINTER;
    Type(Type::numbered(packed >> POINTEE_SHIFT).0 | packed & POINTEE_MASK)
}

#[inline(never)]
fn kind_in_table(number: u32) -> TypeKind {
    TypeTables::with(|tables| tables.kinds.get(number - FIRST_INTERNED))
}

impl Signature {
    /// The parameters, and then the result.
    pub fn parts(&self) -> impl Iterator<Item = Type> {
        self.parameters.iter().copied().chain([self.result])
    }

    pub fn has_parameters_of(&self, other: &Signature) -> bool {
        self.variadic == other.variadic
            && self.parameters.len() == other.parameters.len()
            && self.parameters.iter().zip(other.parameters.iter()).all(|(a, b)| a.is_compatible(*b))
    }
}
