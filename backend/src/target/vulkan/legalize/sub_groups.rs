//! The functions of sub-groups, Intel's included, as a shader's non-uniform instructions.

use spirv::{BuiltIn, Capability, GroupOperation, Op, Scope};

use super::Legalizer;
use crate::build::MemoryAccess;
use crate::ir::{Operand, Type, TypeId, Value};
use crate::target::vulkan::Feature;
use crate::target::vulkan::shader::{Operands, Pointer, Shader};

/// The instruction for sub-groups that does what one of OpenCL's does, and its capability.
fn counterpart(op: Op) -> Option<(Op, Capability)> {
    use Op::*;
    use spirv::Capability as Needs;
    let arithmetic = |op| (op, Needs::GroupNonUniformArithmetic);
    Some(match op {
        GroupAll | GroupNonUniformAll => (GroupNonUniformAll, Needs::GroupNonUniformVote),
        GroupAny | GroupNonUniformAny => (GroupNonUniformAny, Needs::GroupNonUniformVote),
        GroupNonUniformAllEqual => (op, Needs::GroupNonUniformVote),
        GroupNonUniformElect => (op, Needs::GroupNonUniform),
        GroupBroadcast => (GroupNonUniformBroadcast, Needs::GroupNonUniformBallot),
        GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst
        | GroupNonUniformBallot
        | GroupNonUniformInverseBallot
        | GroupNonUniformBallotBitExtract
        | GroupNonUniformBallotBitCount
        | GroupNonUniformBallotFindLSB
        | GroupNonUniformBallotFindMSB => (op, Needs::GroupNonUniformBallot),
        GroupNonUniformShuffle | GroupNonUniformShuffleXor => (op, Needs::GroupNonUniformShuffle),
        GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => (op, Needs::GroupNonUniformShuffleRelative),
        GroupIAdd | GroupNonUniformIAdd => arithmetic(GroupNonUniformIAdd),
        GroupFAdd | GroupNonUniformFAdd => arithmetic(GroupNonUniformFAdd),
        GroupIMulKHR | GroupNonUniformIMul => arithmetic(GroupNonUniformIMul),
        GroupFMulKHR | GroupNonUniformFMul => arithmetic(GroupNonUniformFMul),
        GroupSMin | GroupNonUniformSMin => arithmetic(GroupNonUniformSMin),
        GroupUMin | GroupNonUniformUMin => arithmetic(GroupNonUniformUMin),
        GroupFMin | GroupNonUniformFMin => arithmetic(GroupNonUniformFMin),
        GroupSMax | GroupNonUniformSMax => arithmetic(GroupNonUniformSMax),
        GroupUMax | GroupNonUniformUMax => arithmetic(GroupNonUniformUMax),
        GroupFMax | GroupNonUniformFMax => arithmetic(GroupNonUniformFMax),
        GroupBitwiseAndKHR | GroupNonUniformBitwiseAnd => arithmetic(GroupNonUniformBitwiseAnd),
        GroupBitwiseOrKHR | GroupNonUniformBitwiseOr => arithmetic(GroupNonUniformBitwiseOr),
        GroupBitwiseXorKHR | GroupNonUniformBitwiseXor => arithmetic(GroupNonUniformBitwiseXor),
        GroupLogicalAndKHR | GroupNonUniformLogicalAnd => arithmetic(GroupNonUniformLogicalAnd),
        GroupLogicalOrKHR | GroupNonUniformLogicalOr => arithmetic(GroupNonUniformLogicalOr),
        GroupLogicalXorKHR | GroupNonUniformLogicalXor => arithmetic(GroupNonUniformLogicalXor),
        _ => return None,
    })
}

impl Legalizer<'_> {
    /// `None` if it is no function of a work-group or a sub-group.
    pub(super) fn group_function(&mut self, value: Value) -> Option<Value> {
        let (original, ty) = (self.source[value].op, self.type_of(value));
        if let Op::SubgroupShuffleINTEL
        | Op::SubgroupShuffleXorINTEL
        | Op::SubgroupShuffleDownINTEL
        | Op::SubgroupShuffleUpINTEL
        | Op::GroupNonUniformRotateKHR = original
        {
            let inputs = self.inputs(value);
            return Some(self.out.computed_shuffle(original, &inputs));
        }
        let (op, capability) = counterpart(original)?;
        let (inputs, operation) =
            (self.inputs(value), self.literal(value, 1).and_then(GroupOperation::from_u32));
        let (scope, inputs) = (self.out.builder.bits(inputs[0]), &inputs[1..]);
        if scope == Some(Scope::Subgroup as u64) {
            let is_clustered = operation == Some(GroupOperation::ClusteredReduce);
            self.out.require(if is_clustered { Capability::GroupNonUniformClustered } else { capability });
            return Some(self.out.in_sub_group(op, ty, operation, inputs));
        }
        let (op, operation) = match op {
            Op::GroupNonUniformBroadcast => return Some(self.out.work_group_broadcast(inputs[0], inputs[1])),
            Op::GroupNonUniformAll => (Op::GroupNonUniformLogicalAnd, GroupOperation::Reduce),
            Op::GroupNonUniformAny => (Op::GroupNonUniformLogicalOr, GroupOperation::Reduce),
            _ => (op, operation?),
        };
        Some(self.out.work_group_scan(op, operation, inputs[0]))
    }

    /// The place of each lane of a block, which are a sub-group's size apart.
    fn block_lane(&mut self, access: Value, lane: u32) -> (Pointer, MemoryAccess) {
        let start = self.operand(access, 0);
        let (pointer, size) = (self.pointer(start), self.source.layout(self.source.pointee(start).1).size);
        let [own, step] = [BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupMaxSize]
            .map(|part| self.out.work_item_words(part));
        let row = self.out.with(Op::IMul, step, lane.into());
        let index = self.out.binary(Op::IAdd, row, own);
        (self.out.advance_by(pointer, index, size), MemoryAccess::aligned(size))
    }

    pub(super) fn read_block(&mut self, read: Value) -> Value {
        let ty = self.type_of(read);
        let (element, count) = self.out.lanes_of(ty);
        let load = |lane| {
            let (pointer, access) = self.block_lane(read, lane);
            self.out.load(pointer, element, access)
        };
        let lanes: Vec<Value> = (0..count).map(load).collect();
        self.out.vector(&lanes)
    }

    pub(super) fn write_block(&mut self, write: Value) {
        let data = self.input(write, 1);
        for (value, lane) in self.out.lanes(data).into_iter().zip(0..) {
            let (pointer, access) = self.block_lane(write, lane);
            self.out.store(pointer, value, access);
        }
    }
}

impl Shader<'_> {
    fn in_sub_group(
        &mut self,
        op: Op,
        ty: TypeId,
        operation: Option<GroupOperation>,
        inputs: &[Value],
    ) -> Value {
        let data = inputs.first().map(|&data| self.lanes_of(self.type_of(data)).0);
        if data.is_some_and(|data| {
            matches!(self.builder.describe(data), Type::Int(8 | 16 | 64) | Type::Float(16))
        }) {
            self.require(Feature::SubGroupExtendedTypes);
        }
        if op == Op::GroupNonUniformBroadcast && self.builder.bits(inputs[1]).is_none() {
            self.require(Feature::DynamicBroadcast);
        }
        let scope = self.word(Scope::Subgroup as u32);
        self.by_parts(ty, inputs, |this, ty, parts| {
            let head = [scope.into()]
                .into_iter()
                .chain(operation.map(|operation| Operand::Literal(operation as u32)));
            let operands: Operands = head.chain(parts.iter().map(|&part| part.into())).collect();
            this.builder.instruction(op, ty, &operands)
        })
    }

    /// The value of a work-item whose number wraps around.
    fn shuffle_from(&mut self, value: Value, source: Value) -> Value {
        self.require(Capability::GroupNonUniformShuffle);
        let size = self.work_item_words(BuiltIn::SubgroupMaxSize);
        let mask = self.with(Op::ISub, size, 1);
        let source = self.binary(Op::BitwiseAnd, source, mask);
        self.in_sub_group(Op::GroupNonUniformShuffle, self.type_of(value), None, &[value, source])
    }

    fn computed_shuffle(&mut self, op: Op, inputs: &[Value]) -> Value {
        let [own, size] = [BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupMaxSize]
            .map(|part| self.work_item_words(part));
        let (current, other, source) = match (op, inputs) {
            (Op::SubgroupShuffleINTEL, &[value, source]) => return self.shuffle_from(value, source),
            (Op::SubgroupShuffleXorINTEL, &[value, mask]) => {
                let source = self.binary(Op::BitwiseXor, own, mask);
                return self.shuffle_from(value, source);
            }
            (Op::SubgroupShuffleDownINTEL, &[current, next, distance]) => {
                (current, next, self.binary(Op::IAdd, own, distance))
            }
            (Op::SubgroupShuffleUpINTEL, &[previous, current, distance]) => {
                (current, previous, self.binary(Op::ISub, own, distance))
            }
            (_, &[_, value, distance, ref cluster @ ..]) => {
                let mask = self.with(Op::ISub, cluster.first().copied().unwrap_or(size), 1);
                let moved = self.binary(Op::IAdd, own, distance);
                let source = self.select_bits(own, moved, mask);
                return self.shuffle_from(value, source);
            }
            _ => unreachable!("a shuffle has a value and a source"),
        };
        let is_current = self.compare(Op::ULessThan, source, size);
        let candidates = [current, other].map(|value| self.shuffle_from(value, source));
        self.by_parts(self.type_of(current), &candidates, |this, _, parts| {
            this.select(is_current, parts[0], parts[1])
        })
    }
}
