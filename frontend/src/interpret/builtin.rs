//! The builtins of gcc and clang that work on the bits of an integer. OpenCL's own functions are not `constexpr`.

use smallvec::SmallVec;
use spirv::OpenclStd100Op as StdOp;

use super::arithmetic::{Value, negate, shape};
use super::{Eval, Frame, fault};
use crate::builtins::Overload;
use crate::builtins::lowering::{Gnu, Lowering};
use crate::diagnostic::reasons;
use crate::tree::ExprList;

impl Frame<'_, '_> {
    pub(super) fn builtin(&mut self, overload: &Overload, arguments: ExprList) -> Eval<Value> {
        let name = overload.function.name().text();
        let refusal = || fault(reasons::call_not_constexpr(&name));
        let ty = overload.parameters.first().copied().filter(|ty| ty.is_integer());
        let Some(ty) = ty.filter(|_| name.starts_with("__builtin_")) else { return refusal() };
        let operands = self.tree[arguments].iter().map(|&argument| self.bits(argument));
        let operands = operands.collect::<Eval<SmallVec<[u64; 2]>>>()?;
        let (scalar, first) = (shape(ty).0, operands[0]);
        let width = scalar.bits();
        let rotated = |count: u32| {
            let shifted = u128::from(first) << (count % width);
            scalar.wrap((shifted | shifted >> width) as i128)
        };
        Ok(Value::from_bits(match overload.lowering {
            Lowering::Gnu(Gnu::Count(StdOp::popcount)) => first.count_ones().into(),
            Lowering::Gnu(Gnu::Count(_)) if first == 0 => {
                return fault(reasons::undefined_for_zero(&name));
            }
            Lowering::Gnu(Gnu::Count(StdOp::clz)) => (first.leading_zeros() - (u64::BITS - width)).into(),
            Lowering::Gnu(Gnu::Count(StdOp::ctz)) => first.trailing_zeros().into(),
            Lowering::Gnu(Gnu::FindFirstSet) => ((first.trailing_zeros() + 1) % (u64::BITS + 1)).into(),
            Lowering::Gnu(Gnu::Parity) => (first.count_ones() % 2).into(),
            Lowering::Gnu(Gnu::SwapBytes) => first.swap_bytes() >> (u64::BITS - width),
            Lowering::Gnu(Gnu::RotateRight) => rotated((operands[1] as u32).wrapping_neg()),
            Lowering::Std(StdOp::rotate) => rotated(operands[1] as u32),
            Lowering::Std(StdOp::s_abs) if scalar.value_of(first) < 0 => {
                negate(self.view.root.rules, ty, &[first])?[0]
            }
            Lowering::Std(StdOp::s_abs) => first,
            Lowering::Gnu(Gnu::Nothing) => return Ok(Value::void()),
            _ => return refusal(),
        }))
    }
}
