//! Arithmetic on the bits of scalar constants, with the results that the device would give.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half};
use rustc_apfloat::{Float, FloatConvert};

use super::{BinaryOp, Comparison};
use crate::types::Scalar;

pub(crate) fn real(scalar: Scalar, bits: u64) -> f64 {
    match scalar {
        Scalar::Half => {
            let wide: Double = Half::from_bits(bits.into()).convert(&mut false).value;
            f64::from_bits(wide.to_bits() as u64)
        }
        Scalar::BFloat => f32::from_bits((bits as u32) << 16).into(),
        Scalar::Float => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// Rounds to nearest. A double holds more than twice the digits of a float, so rounding the result of one
/// operation to a double first changes nothing.
pub fn round(scalar: Scalar, value: f64) -> u64 {
    // Hosts differ in the sign and payload of the NaNs that they make.
    match scalar {
        Scalar::BFloat if value.is_nan() => 0x7FC0,
        Scalar::Half if value.is_nan() => 0x7E00,
        Scalar::Float if value.is_nan() => 0x7FC0_0000,
        _ if value.is_nan() => 0x7FF8 << 48,
        Scalar::Half => {
            let narrow: Half = Double::from_bits(value.to_bits().into()).convert(&mut false).value;
            narrow.to_bits() as u64
        }
        Scalar::BFloat => {
            let narrow: BFloat = Double::from_bits(value.to_bits().into()).convert(&mut false).value;
            narrow.to_bits() as u64
        }
        Scalar::Float => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

pub fn is_true(scalar: Scalar, bits: u64) -> bool {
    if scalar.is_float() { real(scalar, bits) != 0.0 } else { bits != 0 }
}

pub fn convert(from: Scalar, to: Scalar, bits: u64) -> u64 {
    match (from.is_float(), to) {
        _ if from == to => bits,
        (_, Scalar::Bool) => is_true(from, bits).into(),
        (true, _) if to.is_float() => round(to, real(from, bits)),
        (true, _) => to.wrap(real(from, bits) as i128),
        // Going through a double would round twice.
        (false, Scalar::BFloat) => BFloat::from_i128(from.value_of(bits)).value.to_bits() as u64,
        (false, Scalar::Float) => (from.value_of(bits) as f32).to_bits().into(),
        (false, _) if to.is_float() => round(to, from.value_of(bits) as f64),
        (false, _) => to.wrap(from.value_of(bits)),
    }
}

/// Whether two constants are the same number. A NaN is the same as any other.
pub fn are_equal((left, a): (Scalar, u64), (right, b): (Scalar, u64)) -> bool {
    let is_whole = |number: f64, whole: i128| number.fract() == 0.0 && number as i128 == whole;
    match (left.is_float(), right.is_float()) {
        (false, false) => left.value_of(a) == right.value_of(b),
        (false, true) => is_whole(real(right, b), left.value_of(a)),
        (true, false) => is_whole(real(left, a), right.value_of(b)),
        (true, true) => real(left, a) == real(right, b) || real(left, a).is_nan(),
    }
}

pub fn negate(scalar: Scalar, bits: u64) -> u64 {
    if scalar.is_float() { bits ^ 1 << (scalar.bits() - 1) } else { scalar.wrap(-scalar.value_of(bits)) }
}

pub fn complement(scalar: Scalar, bits: u64) -> u64 {
    scalar.wrap((!bits).into())
}

/// `None` where the operation has no result.
pub fn binary(op: BinaryOp, scalar: Scalar, left: u64, right: u64) -> Option<u64> {
    if scalar.is_float() {
        let (left, right) = (real(scalar, left), real(scalar, right));
        let result = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Subtract => left - right,
            BinaryOp::Multiply => left * right,
            BinaryOp::Divide => left / right,
            _ => return None,
        };
        return Some(round(scalar, result));
    }
    let shift = right as u32 % scalar.bits();
    let (left, right) = (scalar.value_of(left), scalar.value_of(right));
    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide => left.checked_div(right)?,
        BinaryOp::Remainder => left.checked_rem(right)?,
        BinaryOp::ShiftLeft => left << shift,
        BinaryOp::ShiftRight => left >> shift,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
    };
    Some(scalar.wrap(result))
}

pub fn compare(comparison: Comparison, scalar: Scalar, left: u64, right: u64) -> bool {
    let order = if scalar.is_float() {
        real(scalar, left).partial_cmp(&real(scalar, right))
    } else {
        Some(scalar.value_of(left).cmp(&scalar.value_of(right)))
    };
    order.map_or(comparison == Comparison::NotEqual, |order| is_met_by(comparison, order))
}

pub fn is_met_by(comparison: Comparison, order: Ordering) -> bool {
    match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::LessOrEqual => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::GreaterOrEqual => order.is_ge(),
    }
}
