//! The math, integer, geometric and relational functions.

use smallvec::SmallVec;
use spirv::{Op, OpenclStd100Op as StdOp, PackedVectorFormat};
use spvc_backend::{Operand, Type, Value};

use super::{Call, operands};
use crate::builtins::lowering::Signedness::{self, Signed, Unsigned};

impl Call<'_> {
    /// `OpenCL.std` has no forms that mix vectors and scalars, as `fmin(float4, float)` does.
    pub(super) fn elementwise(&mut self, op: StdOp) -> Value {
        let lanes = self.result_lanes();
        let arguments: SmallVec<[Value; 4]> = (self.arguments.iter().zip(&*self.overload.parameters))
            .map(
                |(&value, ty)| {
                    if ty.as_scalar().is_some() { self.builder.splat(value, lanes) } else { value }
                },
            )
            .collect();
        self.extended(op, &arguments)
    }

    pub(super) fn test(&mut self, op: Op) -> Value {
        let ty = self.builder.bools_like(self.result);
        let bools = self.builder.op(op, ty, self.arguments);
        self.truth(bools)
    }

    pub(super) fn top_bits(&mut self, op: Op) -> Value {
        let mut is_set = self.compare(Op::SLessThan, self.arguments[0], 0);
        if self.lanes(is_set) > 1 {
            let bool = self.builder.ty(Type::Bool);
            is_set = self.builder.op(op, bool, &[is_set]);
        }
        self.truth(is_set)
    }

    pub(super) fn dot(&mut self) -> Value {
        if self.element(0).is_float() {
            let op = if self.lanes(self.arguments[0]) == 1 { Op::FMul } else { Op::Dot };
            return self.builder.op(op, self.result, self.arguments);
        }
        let [left, right] =
            [0, 1].map(|index| if self.element(index).is_signed_integer() { Signed } else { Unsigned });
        self.integer_dot(left, right, None)
    }

    pub(super) fn packed_dot(&mut self, left: Signedness, right: Signedness) -> Value {
        self.integer_dot(left, right, Some(PackedVectorFormat::PackedVectorFormat4x8Bit))
    }

    fn integer_dot(
        &mut self,
        left: Signedness,
        right: Signedness,
        format: Option<PackedVectorFormat>,
    ) -> Value {
        let (plain, accumulating) = match (left, right) {
            (Signed, Signed) => (Op::SDot, Op::SDotAccSat),
            (Unsigned, Unsigned) => (Op::UDot, Op::UDotAccSat),
            _ => (Op::SUDot, Op::SUDotAccSat),
        };
        let mut operands = operands(self.arguments);
        if (left, right) == (Unsigned, Signed) {
            operands.swap(0, 1);
        }
        operands.extend(format.map(|format| Operand::Literal(format as u32)));
        self.builder.instruction(
            if self.arguments.len() == 2 { plain } else { accumulating },
            self.result,
            &operands,
        )
    }
}
