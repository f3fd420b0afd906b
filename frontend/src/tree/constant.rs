//! Values that are known while compiling.

use super::{StaticId, fold};
use crate::syntax::Symbol;
use crate::types::{AddressSpace, Qualifiers, Scalar, Type};

/// Whether an object of this type keeps the value that it is initialized with.
#[inline]
pub fn is_immutable(ty: Type) -> bool {
    !ty.is_volatile()
        && (ty.qualifiers().contains(Qualifiers::CONST) || ty.space() == Some(AddressSpace::Constant))
}

/// A value of a type that is known from its context.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// All bits zero, for any type.
    Zero,
    /// A scalar, an atomic, a sampler or a pointer made from an integer: its bits, zero-extended.
    Bits(u64),
    /// The elements of an array or a vector, or the fields of a record, by ascending index. The others
    /// are zero. A union has at most one.
    Aggregate(Box<[(u64, Constant)]>),
    /// A pointer, or an integer as wide as one.
    Address(Box<Address>),
}

impl Constant {
    pub fn from_bits(bits: u64) -> Self {
        if bits == 0 { Constant::Zero } else { Constant::Bits(bits) }
    }

    /// An aggregate of parts that come by ascending index. Zeros are left out.
    pub fn from_parts(parts: impl IntoIterator<Item = (u64, Constant)>) -> Self {
        let parts: Box<[_]> = parts.into_iter().filter(|(_, part)| *part != Constant::Zero).collect();
        if parts.is_empty() { Constant::Zero } else { Constant::Aggregate(parts) }
    }

    pub fn bits(&self) -> Option<u64> {
        match *self {
            Constant::Zero => Some(0),
            Constant::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// An element or field of an aggregate.
    pub fn part(&self, index: u64) -> &Constant {
        let Constant::Aggregate(parts) = self else { return &Constant::Zero };
        parts
            .binary_search_by_key(&index, |&(index, _)| index)
            .map_or(&Constant::Zero, |found| &parts[found].1)
    }

    /// How many values it holds, with each aggregate as one more.
    pub fn value_count(&self) -> u64 {
        let Constant::Aggregate(parts) = self else { return 1 };
        1 + parts.iter().map(|(_, part)| part.value_count()).sum::<u64>()
    }

    pub fn holds_address(&self) -> bool {
        self.points_into(&|_| true)
    }

    /// Whether it means the same outside the definition that made it.
    pub fn is_self_contained(&self) -> bool {
        !self.points_into(&|object| matches!(object, Object::Static(_)))
    }

    /// With each object that it points into replaced, unless one cannot be.
    pub fn with_objects(&self, replace: &mut impl FnMut(Object) -> Option<Object>) -> Option<Self> {
        Some(match self {
            Constant::Zero | Constant::Bits(_) => self.clone(),
            Constant::Aggregate(parts) => Constant::Aggregate(
                parts
                    .iter()
                    .map(|(index, part)| Some((*index, part.with_objects(replace)?)))
                    .collect::<Option<_>>()?,
            ),
            Constant::Address(address) => {
                Constant::Address(Box::new(Address { object: replace(address.object)?, ..**address }))
            }
        })
    }

    fn points_into(&self, is_meant: &impl Fn(Object) -> bool) -> bool {
        match self {
            Constant::Zero | Constant::Bits(_) => false,
            Constant::Aggregate(parts) => parts.iter().any(|(_, part)| part.points_into(is_meant)),
            Constant::Address(address) => is_meant(address.object),
        }
    }
}

/// An object with static storage, and an offset in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub object: Object,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// A variable at file scope, with the type that it has where it is used.
    Global(Symbol, Type),
    Static(StaticId),
}

/// The most elements of an array that its value's text has.
const SHOWN_ELEMENTS: u64 = 16;

/// The value of a number, a sampler, or a vector or array of numbers.
pub fn constant_text(ty: Type, value: &Constant) -> Option<String> {
    let (element, length) = match (ty.without_c_enum().shape(), ty.as_array()) {
        (Some((scalar, 1)), _) => return Some(scalar_text(scalar, value.bits()?)),
        (Some((scalar, lanes)), _) => (Type::scalar(scalar), lanes.into()),
        (_, Some((element, length))) if !element.is_array() => (element, length?),
        _ => return ty.as_opaque().and(value.bits()).map(|bits| format!("{bits:#x}")),
    };
    let shown = (0..length.min(SHOWN_ELEMENTS)).map(|index| constant_text(element, value.part(index)));
    let shown = shown.collect::<Option<Vec<_>>>()?.join(", ");
    Some(format!("{{{shown}{}}}", if length > SHOWN_ELEMENTS { ", …" } else { "" }))
}

fn scalar_text(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Double => format!("{:?}", fold::real(scalar, bits)),
        _ if scalar.is_float() => format!("{:?}", fold::real(scalar, bits) as f32),
        _ => scalar.value_of(bits).to_string(),
    }
}
