//! The builtins of gcc and clang whose results are exact. OpenCL's own functions are no constants.

use smallvec::SmallVec;
use spirv::{Op, OpenclStd100Op as StdOp};

use super::arithmetic::{Value, negate, shape};
use super::bytes::Datum;
use super::folding::unfoldable;
use super::{Eval, Frame, fault};
use crate::builtins::Overload;
use crate::builtins::lowering::{Gnu, Lowering};
use crate::diagnostic::reasons;
use crate::tree::{Constant, ExprId, ExprKind, ExprList, fold};
use crate::types::{Scalar, Type};

impl Frame<'_, '_> {
    pub(super) fn builtin(&mut self, overload: &Overload, arguments: ExprList) -> Eval<Value> {
        let name = overload.function.name().text();
        let is_folding = self.machine.is_folding();
        let refusal =
            || if is_folding { Err(unfoldable()) } else { fault(reasons::call_not_constexpr(&name)) };
        let arguments = &self.tree[arguments];
        if overload.lowering == Lowering::Gnu(Gnu::StringLength) {
            return self
                .literal_length(arguments[0])
                .map_or_else(refusal, |length| Ok(Value::from_bits(length)));
        }
        if matches!(overload.lowering, Lowering::Gnu(Gnu::CopyMemory | Gnu::MoveMemory | Gnu::FillMemory))
            && !is_folding
        {
            return self.write_memory(overload.lowering == Lowering::Gnu(Gnu::FillMemory), arguments);
        }
        let ty = overload.parameters.first().copied().filter(|ty| ty.as_scalar().is_some());
        let Some(ty) = ty.filter(|_| name.starts_with("__builtin_")) else { return refusal() };
        let operands = arguments.iter().map(|&argument| self.bits(argument));
        let operands = operands.collect::<Eval<SmallVec<[u64; 2]>>>()?;
        let bits = match (overload.lowering, shape(ty).0) {
            (Lowering::Gnu(Gnu::Nothing), _) => return Ok(Value::void()),
            (Lowering::Gnu(Gnu::Count(StdOp::clz | StdOp::ctz)), _) if operands[..] == [0] => {
                return fault(reasons::undefined_for_zero(&name));
            }
            (lowering, scalar) if scalar.is_float() => of_floats(lowering, scalar, &operands),
            (Lowering::Std(StdOp::s_abs), _) => Some(self.absolute(ty, operands[0])?),
            (lowering, scalar) => of_integers(lowering, scalar, &operands),
        };
        bits.map_or_else(refusal, |bits| Ok(Value::from_bits(bits)))
    }

    /// `memcpy` and `memmove`, or `memset`.
    fn write_memory(&mut self, is_fill: bool, arguments: &[ExprId]) -> Eval<Value> {
        let mut object = arguments[0];
        while let ExprKind::Convert(inner) | ExprKind::AddressOf(inner) = self.tree[object].kind {
            if matches!(self.tree[object].kind, ExprKind::AddressOf(_)) {
                self.claim_if_unnamed(inner);
            }
            object = inner;
        }
        let (target, source) = (self.value(arguments[0])?.pointer(), self.value(arguments[1])?);
        let size = self.bits(arguments[2])?;
        if is_fill {
            match source.lanes()?[0] & 0xFF {
                0 if size > 0 => self.machine.store(target, size, Datum::Bits(0))?,
                byte => (0..size)
                    .try_for_each(|at| self.machine.store(target.part(at, 1)?, 1, Datum::Bits(byte)))?,
            }
        } else {
            self.machine.copy(target, source.pointer(), size)?;
        }
        Ok(target.into())
    }

    fn absolute(&self, ty: Type, bits: u64) -> Eval<u64> {
        let is_negative = shape(ty).0.value_of(bits) < 0;
        Ok(if is_negative { negate(self.view.root.rules, ty, &[bits])?[0] } else { bits })
    }

    /// `None` unless the pointer is to a string literal.
    fn literal_length(&self, mut pointer: ExprId) -> Option<u64> {
        while let ExprKind::Convert(inner) | ExprKind::Decay(inner) = self.tree[pointer].kind {
            pointer = inner;
        }
        let ExprKind::Static(id) = self.tree[pointer].kind else { return None };
        let literal = &self.tree[id];
        let (element, length) = literal.ty.as_array()?;
        let characters = literal.value.as_ref()?;
        if literal.name.is_some() || element.unqualified() != Type::CHAR {
            return None;
        }
        (0..length?).find(|&index| *characters.part(index) == Constant::Zero)
    }
}

fn of_integers(lowering: Lowering, scalar: Scalar, operands: &[u64]) -> Option<u64> {
    let (first, width) = (operands[0], scalar.bits());
    let unused = u64::BITS - width;
    let rotated = |count: u32| {
        let shifted = u128::from(first) << (count % width);
        scalar.wrap((shifted | shifted >> width) as i128)
    };
    Some(match lowering {
        Lowering::Gnu(Gnu::Count(StdOp::popcount)) | Lowering::Std(StdOp::popcount) => {
            first.count_ones().into()
        }
        Lowering::Gnu(Gnu::Count(_)) if first == 0 => operands[1],
        Lowering::Gnu(Gnu::Count(StdOp::clz)) => (first.leading_zeros() - unused).into(),
        Lowering::Gnu(Gnu::Count(StdOp::ctz)) => first.trailing_zeros().into(),
        Lowering::Gnu(Gnu::FindFirstSet) => ((first.trailing_zeros() + 1) % (u64::BITS + 1)).into(),
        Lowering::Gnu(Gnu::Parity) => (first.count_ones() % 2).into(),
        Lowering::Gnu(Gnu::RedundantSignBits) => {
            let value = scalar.value_of(first) as i64;
            (value.leading_zeros().max(value.leading_ones()) - unused - 1).into()
        }
        Lowering::Gnu(Gnu::SwapBytes) => first.swap_bytes() >> unused,
        Lowering::Gnu(Gnu::ReverseBits) => first.reverse_bits() >> unused,
        Lowering::Gnu(Gnu::RotateRight) => rotated((operands[1] as u32).wrapping_neg()),
        Lowering::Rotate => rotated(operands[1] as u32),
        Lowering::Gnu(Gnu::Identity) => first,
        _ => return None,
    })
}

fn of_floats(lowering: Lowering, scalar: Scalar, operands: &[u64]) -> Option<u64> {
    let (first, last) = (operands[0], operands[operands.len() - 1]);
    let (x, y) = (fold::real(scalar, first), fold::real(scalar, last));
    let sign = 1 << (scalar.bits() - 1);
    let is_unordered = x.is_nan() || y.is_nan();
    Some(match lowering {
        Lowering::Std(StdOp::fabs) => first & !sign,
        Lowering::Std(StdOp::copysign) => first & !sign | last & sign,
        Lowering::Std(StdOp::fmax) if x.is_nan() || x < y => last,
        Lowering::Std(StdOp::fmin) if x.is_nan() || y < x => last,
        Lowering::Std(StdOp::fmax | StdOp::fmin) => first,
        Lowering::Test(op) => u64::from(match op {
            Op::IsNan | Op::Unordered => is_unordered,
            Op::IsInf => x.is_infinite(),
            Op::IsFinite => x.is_finite(),
            // The exponent's bits are those that an infinity has.
            Op::IsNormal => x.is_finite() && first & fold::round(scalar, f64::INFINITY) != 0,
            Op::SignBitSet => first & sign != 0,
            Op::FOrdGreaterThan => x > y,
            Op::FOrdGreaterThanEqual => x >= y,
            Op::FOrdLessThan => x < y,
            Op::FOrdLessThanEqual => x <= y,
            Op::FOrdNotEqual => !is_unordered && x != y,
            _ => return None,
        }),
        _ => return None,
    })
}
