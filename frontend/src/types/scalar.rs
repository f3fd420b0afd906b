//! The arithmetic types, whose sizes OpenCL C fixes on every target.

/// In order of conversion rank. `char` is signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    /// `__bf16`, the upper half of a `float`.
    BFloat,
    Half,
    Float,
    Double,
}

use Scalar::*;

impl Scalar {
    pub const ALL: [Scalar; 13] =
        [Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, BFloat, Half, Float, Double];

    pub fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            Char => "char",
            UChar => "uchar",
            Short => "short",
            UShort => "ushort",
            Int => "int",
            UInt => "uint",
            Long => "long",
            ULong => "ulong",
            BFloat => "__bf16",
            Half => "half",
            Float => "float",
            Double => "double",
        }
    }

    /// See [`Type::twin`](super::Type::twin).
    pub fn twin_name(self) -> &'static str {
        match self {
            Char => "signed char",
            UShort => "char16_t",
            Int => "wchar_t",
            UInt => "char32_t",
            Long => "long long",
            ULong => "unsigned long long",
            Half => "_Float16",
            Double => "long double",
            _ => self.name(),
        }
    }

    pub const fn bytes(self) -> u64 {
        match self {
            Bool | Char | UChar => 1,
            Short | UShort | BFloat | Half => 2,
            Int | UInt | Float => 4,
            Long | ULong | Double => 8,
        }
    }

    pub const fn bits(self) -> u32 {
        self.bytes() as u32 * 8
    }

    pub fn is_float(self) -> bool {
        self >= BFloat
    }

    /// `bool` counts, as it does in C.
    pub fn is_integer(self) -> bool {
        !self.is_float()
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Char | Short | Int | Long)
    }

    /// The signed integer of the same size.
    pub fn to_signed(self) -> Scalar {
        [Char, Short, Int, Long][self.bytes().ilog2() as usize]
    }

    /// The unsigned integer of the same size.
    pub fn to_unsigned(self) -> Scalar {
        [UChar, UShort, UInt, ULong][self.bytes().ilog2() as usize]
    }

    /// The integer promotions (C99 6.3.1.1).
    pub fn promoted(self) -> Scalar {
        self.max(Int)
    }

    /// The usual arithmetic conversions (C99 6.3.1.8). Every rank is wider than the one below it, so the
    /// higher type always wins.
    pub fn common(self, other: Scalar) -> Scalar {
        self.max(other).promoted()
    }

    /// The mathematical value of an integer with these bits.
    pub fn value_of(self, bits: u64) -> i128 {
        let unused = u64::BITS - self.bits();
        if self.is_signed_integer() { ((bits << unused) as i64 >> unused).into() } else { bits.into() }
    }

    /// The bits of an integer, modulo the range of this type.
    pub fn wrap(self, value: i128) -> u64 {
        value as u64 & (u64::MAX >> (u64::BITS - self.bits()))
    }

    pub fn holds(self, value: i128) -> bool {
        self.value_of(self.wrap(value)) == value
    }
}
