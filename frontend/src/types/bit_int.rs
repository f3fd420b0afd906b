//! `_BitInt(N)` of C23, up to 64 bits.

use std::fmt;

use super::{Scalar, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitInt {
    pub width: u8,
    pub is_signed: bool,
}

impl BitInt {
    pub const MAX_WIDTH: u8 = 64;

    pub fn ty(self) -> Type {
        Type::derived(TypeKind::BitInt(self))
    }

    /// The narrowest integer with room for it. The spare bits extend its value.
    pub fn storage(self) -> Scalar {
        let signed = match self.width {
            ..=8 => Scalar::Char,
            9..=16 => Scalar::Short,
            17..=32 => Scalar::Int,
            _ => Scalar::Long,
        };
        if self.is_signed { signed } else { signed.to_unsigned() }
    }

    /// The first of `int`, `uint`, `long` and `ulong` that holds all its values.
    pub fn holder(self) -> Scalar {
        let wide = self.storage().promoted();
        if u32::from(self.width) < wide.bits() { wide.to_signed() } else { wide }
    }

    /// The bits that are stored for a value, modulo its range.
    pub fn wrap(self, bits: u64) -> u64 {
        let spare = u64::BITS - u32::from(self.width);
        let value = if self.is_signed {
            ((bits << spare) as i64 >> spare).into()
        } else {
            (bits << spare >> spare).into()
        };
        self.storage().wrap(value)
    }
}

impl fmt::Display for BitInt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_BitInt({})", if self.is_signed { "" } else { "unsigned " }, self.width)
    }
}

impl Type {
    #[inline]
    pub fn as_bit_int(self) -> Option<BitInt> {
        if let TypeKind::BitInt(integer) = self.interned_kind()? { Some(integer) } else { None }
    }
}
