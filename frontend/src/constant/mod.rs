//! Values that are known while compiling.

use crate::syntax::Symbol;
use crate::tree::StaticId;
use crate::types::Type;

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
