//! Values, and the operations on numbers that `fold` would let wrap but that C++ leaves undefined.

use smallvec::{SmallVec, smallvec};

use super::bytes::Datum;
use super::pointer::Pointer;
use super::{Eval, Rules, fault};
use crate::diagnostic::reasons;
use crate::tree::{BinaryOp, fold};
use crate::types::{Scalar, Type};

pub(super) type Lanes = SmallVec<[u64; 4]>;

/// A scalar, vector or pointer value.
#[derive(Clone)]
pub(super) enum Value {
    /// One for a scalar or for a pointer to no object, and none for `void`.
    Lanes(Lanes),
    /// A pointer into an object, or an integer that is made from one.
    Address(Pointer),
}

impl Value {
    pub fn void() -> Self {
        Value::Lanes(Lanes::new())
    }

    pub fn from_bits(bits: u64) -> Self {
        Value::Lanes(smallvec![bits])
    }

    pub fn lanes(self) -> Eval<Lanes> {
        match self {
            Value::Lanes(lanes) => Ok(lanes),
            Value::Address(_) => fault(reasons::address_as_number()),
        }
    }

    pub fn datum(&self) -> Datum {
        match self {
            Value::Lanes(lanes) => Datum::Bits(lanes.first().copied().unwrap_or(0)),
            &Value::Address(pointer) => Datum::Address(pointer),
        }
    }

    pub fn pointer(&self) -> Pointer {
        match self.datum() {
            Datum::Bits(bits) => Pointer::from_bits(bits),
            Datum::Address(pointer) => pointer,
        }
    }
}

impl From<Datum> for Value {
    fn from(datum: Datum) -> Self {
        match datum {
            Datum::Bits(bits) => Value::from_bits(bits),
            Datum::Address(pointer) => Value::Address(pointer),
        }
    }
}

impl From<Pointer> for Value {
    fn from(pointer: Pointer) -> Self {
        if pointer.object.is_some() { Value::Address(pointer) } else { Value::from_bits(pointer.offset) }
    }
}

/// The element and the length of a type. A pointer or a handle counts as an unsigned integer.
pub(super) fn shape(ty: Type) -> (Scalar, u8) {
    ty.underlying().shape().unwrap_or((Scalar::ULong, 1))
}

/// Lanes of vectors wrap, as they do in generated code.
pub(super) fn binary(rules: Rules, op: BinaryOp, ty: Type, left: &[u64], right: &[u64]) -> Eval<Lanes> {
    let (scalar, count) = shape(ty);
    let lane = |(&left, &right): (&u64, &u64)| {
        let Some(bits) = fold::binary(op, scalar, left, right) else {
            return fault(reasons::division_by_zero());
        };
        if rules != Rules::Folding && count == 1 && matches!(scalar, Scalar::Int | Scalar::Long) {
            let (left, right) = (scalar.value_of(left), scalar.value_of(right));
            let exact = match op {
                BinaryOp::Add => left + right,
                BinaryOp::Subtract => left - right,
                BinaryOp::Multiply => left * right,
                BinaryOp::Divide | BinaryOp::Remainder => left / right,
                _ => 0,
            };
            if !scalar.holds(exact) {
                return fault(reasons::overflow(exact, scalar.name()));
            }
        }
        Ok(bits)
    };
    left.iter().zip(right).map(lane).collect()
}

pub(super) fn negate(rules: Rules, ty: Type, lanes: &[u64]) -> Eval<Lanes> {
    match shape(ty).0 {
        scalar if scalar.is_float() => Ok(lanes.iter().map(|&bits| fold::negate(scalar, bits)).collect()),
        _ => binary(rules, BinaryOp::Subtract, ty, &[0; 16], lanes),
    }
}

pub(super) fn convert(rules: Rules, from: Scalar, to: Scalar, lanes: &[u64]) -> Eval<Lanes> {
    let lane = |&bits: &u64| {
        if rules != Rules::Folding && from.is_float() && to.is_integer() && to != Scalar::Bool {
            let real = fold::real(from, bits);
            if real.is_nan() || !to.holds(real as i128) {
                return fault(reasons::out_of_range(real, to.name()));
            }
        }
        Ok(fold::convert(from, to, bits))
    };
    lanes.iter().map(lane).collect()
}

pub(super) fn reinterpret(from: Type, to: Type, lanes: &[u64]) -> Lanes {
    let ((from, _), (to, count)) = (shape(from), shape(to));
    let mut bytes = lanes.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(from.bytes() as usize));
    let mut lane = || (0..to.bytes()).map(|byte| u64::from(bytes.next().unwrap_or(0)) << (byte * 8)).sum();
    (0..count).map(|_| lane()).collect()
}

/// The result of a comparison: 1 for a scalar, and -1 in a vector's lanes.
pub(super) fn truths(ty: Type, lanes: impl IntoIterator<Item = bool>) -> Value {
    let (scalar, count) = shape(ty);
    let yes = if count == 1 { 1 } else { scalar.wrap(-1) };
    Value::Lanes(lanes.into_iter().map(|holds| if holds { yes } else { 0 }).collect())
}
