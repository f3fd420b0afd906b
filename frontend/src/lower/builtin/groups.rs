//! The work-item functions, and the collective functions of work-groups and sub-groups.

use spirv::{BuiltIn, GroupOperation, Op, Scope};
use spvc_backend::{Operand, SpirvVersion, Type, TypeId, Value};

use super::{Call, Operands, by_kind, operands};
use crate::types::Scalar;

const DIMENSIONS: u32 = 3;

/// What a reduction or a scan combines its values with, by the end of its name.
struct Combination {
    ending: &'static str,
    /// For signed, unsigned and floating values.
    uniform: [Op; 3],
    non_uniform: [Op; 3],
}

#[rustfmt::skip]
const COMBINATIONS: [Combination; 10] = {
    use Op::*;
    const fn row(ending: &'static str, uniform: [Op; 3], non_uniform: [Op; 3]) -> Combination {
        Combination { ending, uniform, non_uniform }
    }
    [
        row("add", [GroupIAdd, GroupIAdd, GroupFAdd], [GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd]),
        row("min", [GroupSMin, GroupUMin, GroupFMin], [GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin]),
        row("max", [GroupSMax, GroupUMax, GroupFMax], [GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax]),
        row("mul", [GroupIMulKHR, GroupIMulKHR, GroupFMulKHR], [GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul]),
        row("logical_and", [GroupLogicalAndKHR; 3], [GroupNonUniformLogicalAnd; 3]),
        row("logical_or", [GroupLogicalOrKHR; 3], [GroupNonUniformLogicalOr; 3]),
        row("logical_xor", [GroupLogicalXorKHR; 3], [GroupNonUniformLogicalXor; 3]),
        row("and", [GroupBitwiseAndKHR; 3], [GroupNonUniformBitwiseAnd; 3]),
        row("or", [GroupBitwiseOrKHR; 3], [GroupNonUniformBitwiseOr; 3]),
        row("xor", [GroupBitwiseXorKHR; 3], [GroupNonUniformBitwiseXor; 3]),
    ]
};

impl Call<'_> {
    pub(super) fn dimension(&mut self, variable: BuiltIn, out_of_range: u8) -> Value {
        let (dimension, ty) = (self.arguments[0], self.builder.vector_type(self.result, DIMENSIONS));
        let all = self.builder.load_builtin(variable, ty);
        if let Some(known) = self.builder.bits(dimension).filter(|&known| known < DIMENSIONS.into()) {
            return self.builder.extract(all, known as u32);
        }
        // Extracting a lane that is not there is undefined, even if the result goes unused.
        let (in_range, first) = (self.compare(Op::ULessThan, dimension, DIMENSIONS.into()), self.word(0));
        let lane = self.select(in_range, dimension, first);
        let value = self.builder.op(Op::VectorExtractDynamic, self.result, &[all, lane]);
        let otherwise = self.size(out_of_range.into());
        self.select(in_range, value, otherwise)
    }

    /// An instruction whose first operand is a scope.
    pub(super) fn scoped(&mut self, op: Op, ty: TypeId, scope: Scope, rest: &[Operand]) -> Value {
        let mut operands = Operands::from_slice(rest);
        operands.insert(0, self.word(scope as u32).into());
        self.builder.instruction(op, ty, &operands)
    }

    /// As [`Self::scoped`], for an instruction that gives a `bool` where the function gives an `int`.
    fn scoped_test(&mut self, op: Op, scope: Scope, rest: &[Operand]) -> Value {
        let bool = self.builder.ty(Type::Bool);
        let holds = self.scoped(op, bool, scope, rest);
        self.truth(holds)
    }

    fn predicate(&mut self) -> Operand {
        self.compare(Op::INotEqual, self.arguments[0], 0).into()
    }

    pub(super) fn sub_group(&mut self, op: Op) -> Value {
        let operands = operands(self.arguments);
        match (op, self.arguments) {
            (
                Op::GroupNonUniformElect
                | Op::GroupNonUniformAllEqual
                | Op::GroupNonUniformInverseBallot
                | Op::GroupNonUniformBallotBitExtract,
                _,
            ) => return self.scoped_test(op, Scope::Subgroup, &operands),
            (Op::GroupNonUniformRotateKHR, &[_, _, cluster_size]) => self.check_cluster_size(cluster_size),
            (Op::GroupNonUniformBroadcast, &[_, index]) if self.builder.bits(index).is_none() => {
                self.builder.require_version(SpirvVersion::V1_5);
            }
            _ => {}
        }
        self.scoped(op, self.result, Scope::Subgroup, &operands)
    }

    pub(super) fn vote(&mut self, scope: Scope, op: Op) -> Value {
        let predicate = [self.predicate()];
        match op {
            Op::GroupNonUniformBallot => self.scoped(op, self.result, scope, &predicate),
            _ => self.scoped_test(op, scope, &predicate),
        }
    }

    pub(super) fn broadcast(&mut self, scope: Scope) -> Value {
        let index = match &self.arguments[1..] {
            &[index] => index,
            indices => self.builder.vector(indices),
        };
        self.scoped(Op::GroupBroadcast, self.result, scope, &operands(&[self.arguments[0], index]))
    }

    /// The extension has no vectors of `half` or of 64 bits, but Intel's drivers offer some.
    pub(super) fn intel_shuffle(&mut self, op: Op) -> Value {
        let (element, lanes) = self.builder.shape(self.result);
        if lanes == 1 || self.element(0) != Scalar::Half && self.element(0).bits() < 64 {
            return self.builder.instruction(op, self.result, &operands(self.arguments));
        }
        let (&index, vectors) = self.arguments.split_last().expect("the index comes last");
        let shuffled = |lane| {
            let mut operands: Operands =
                vectors.iter().map(|&vector| self.builder.extract(vector, lane).into()).collect();
            operands.push(index.into());
            self.builder.instruction(op, element, &operands)
        };
        let shuffled: Vec<Value> = (0..lanes).map(shuffled).collect();
        self.builder.vector(&shuffled)
    }

    pub(super) fn prefetch_block(&mut self) {
        let named = self.overload.function.named_type(self.dialect).and_then(|ty| ty.shape());
        let (element, lanes) = named.expect("the name has a type");
        let bytes = self.word(element.bytes() as u32 * u32::from(lanes));
        self.builder.effect(Op::SubgroupBlockPrefetchINTEL, &operands(&[self.arguments[0], bytes]));
    }

    pub(super) fn count_ballot(&mut self, operation: GroupOperation) -> Value {
        let operands = [Operand::Literal(operation as u32), self.arguments[0].into()];
        self.scoped(Op::GroupNonUniformBallotBitCount, self.result, Scope::Subgroup, &operands)
    }

    pub(super) fn collective(&mut self, scope: Scope, operation: GroupOperation) -> Value {
        self.combine(scope, operation, |combination| combination.uniform)
    }

    pub(super) fn non_uniform(&mut self, operation: GroupOperation) -> Value {
        if let &[_, cluster_size] = self.arguments {
            self.check_cluster_size(cluster_size);
        }
        self.combine(Scope::Subgroup, operation, |combination| combination.non_uniform)
    }

    fn combine(
        &mut self,
        scope: Scope,
        operation: GroupOperation,
        ops: fn(&Combination) -> [Op; 3],
    ) -> Value {
        let name = self.overload.function.name().text();
        let combination = (COMBINATIONS.iter())
            .find(|combination| name.strip_suffix(combination.ending).is_some_and(|stem| stem.ends_with('_')))
            .expect("a reduction's name says how it combines");
        let [signed, unsigned, float] = ops(combination);
        let op = by_kind(self.element(0), signed, unsigned, float);

        let mut operands = operands(self.arguments);
        operands.insert(0, Operand::Literal(operation as u32));
        if combination.ending.starts_with("logical") {
            operands[1] = self.predicate();
            return self.scoped_test(op, scope, &operands);
        }
        self.scoped(op, self.result, scope, &operands)
    }

    fn check_cluster_size(&mut self, size: Value) {
        if self.builder.is_reachable() && !self.builder.bits(size).is_some_and(u64::is_power_of_two) {
            self.builder.error("the size of a cluster must be a constant power of two");
        }
    }
}
