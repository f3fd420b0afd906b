//! A shader's vectors have at most four lanes. One of 8 or 16 is held as an array of 4-vectors, its *parts*, which is
//! taken apart for each operation. What is only built to be taken apart again is dropped as dead code.

use smallvec::{SmallVec, smallvec};
use spirv::Op;

use super::{Shader, Values, operands};
use crate::ir::{Home, Operand, Type, TypeId, Value};

pub(in crate::target::vulkan) type Lanes = SmallVec<[Value; 16]>;

const PART_LANES: u32 = 4;

impl Shader<'_> {
    pub fn vector_type(&mut self, element: TypeId, lanes: u32) -> TypeId {
        if lanes <= PART_LANES {
            return self.builder.vector_type(element, lanes);
        }
        let part = self.builder.vector_type(element, PART_LANES);
        self.builder.ty(Type::Array(part, (lanes / PART_LANES).into()))
    }

    /// A vector's element and length, or any other type and 1.
    pub fn lanes_of(&self, ty: TypeId) -> (TypeId, u32) {
        match self.builder.describe(ty) {
            Type::Array(part, count) => (self.builder.shape(part).0, count as u32 * PART_LANES),
            Type::Vector(element, lanes) => (element, lanes),
            _ => (ty, 1),
        }
    }

    /// The type of a part, and how many there are.
    pub fn parts_of(&self, ty: TypeId) -> (TypeId, u32) {
        if let Type::Array(part, count) = self.builder.describe(ty) { (part, count as u32) } else { (ty, 1) }
    }

    pub fn is_wide(&self, ty: TypeId) -> bool {
        self.builder.instructions[ty.0].op == Op::TypeArray
    }

    fn constituent(&mut self, whole: Value, index: u32, ty: TypeId) -> Value {
        let instructions = &self.builder.instructions;
        match (instructions[whole].op, instructions.operand(whole, index as usize)) {
            (Op::CompositeConstruct | Op::ConstantComposite, Some(constituent)) => constituent,
            (Op::Undef, _) => self.builder.undefined(ty),
            _ if self.is_wide(self.type_of(whole)) => {
                self.builder.instruction(Op::CompositeExtract, ty, &[whole.into(), Operand::Literal(index)])
            }
            _ => self.builder.extract(whole, index),
        }
    }

    fn construct(&mut self, ty: TypeId, constituents: &[Value]) -> Value {
        let is_constant = |&value: &Value| {
            let instruction = &self.builder.instructions[value];
            instruction.home == Home::Shared && instruction.op != Op::Undef
        };
        match constituents {
            &[only] => only,
            _ if constituents.iter().all(is_constant) => self.builder.composite(ty, constituents),
            _ => self.builder.instruction(Op::CompositeConstruct, ty, &operands(constituents)),
        }
    }

    /// A value that is not wide is each of its own parts.
    pub fn part(&mut self, value: Value, index: u32) -> Value {
        match self.parts_of(self.type_of(value)) {
            (_, 1) => value,
            (ty, _) => self.constituent(value, index, ty),
        }
    }

    pub fn of_parts(&mut self, ty: TypeId, mut part: impl FnMut(&mut Self, TypeId, u32) -> Value) -> Value {
        let (part_type, count) = self.parts_of(ty);
        let parts: Values = (0..count).map(|index| part(self, part_type, index)).collect();
        self.construct(ty, &parts)
    }

    /// Applies an operation that treats each lane alike. It is given the type of a part of the result.
    pub fn by_parts(
        &mut self,
        ty: TypeId,
        arguments: &[Value],
        mut apply: impl FnMut(&mut Self, TypeId, &[Value]) -> Value,
    ) -> Value {
        if !self.is_wide(ty) {
            return apply(self, ty, arguments);
        }
        self.of_parts(ty, |this, part_type, index| {
            let parts: Values = arguments.iter().map(|&argument| this.part(argument, index)).collect();
            apply(this, part_type, &parts)
        })
    }

    /// A scalar is each of its own lanes.
    pub fn lane(&mut self, vector: Value, lane: u32) -> Value {
        match self.lanes_of(self.type_of(vector)) {
            (_, 1) => vector,
            (element, _) => {
                let part = self.part(vector, lane / PART_LANES);
                self.constituent(part, lane % PART_LANES, element)
            }
        }
    }

    pub fn lanes(&mut self, vector: Value) -> Lanes {
        (0..self.lanes_of(self.type_of(vector)).1).map(|lane| self.lane(vector, lane)).collect()
    }

    /// A vector of these lanes, or the only one.
    pub fn vector(&mut self, lanes: &[Value]) -> Value {
        let ty = self.vector_type(self.type_of(lanes[0]), lanes.len() as u32);
        let mut groups = lanes.chunks(PART_LANES as usize);
        self.of_parts(ty, |this, part, _| {
            this.construct(part, groups.next().expect("each part has its lanes"))
        })
    }

    /// As [`Self::by_parts`], for an operation on scalars.
    pub fn by_lanes(
        &mut self,
        ty: TypeId,
        arguments: &[Value],
        mut apply: impl FnMut(&mut Self, TypeId, &[Value]) -> Value,
    ) -> Value {
        let (element, count) = self.lanes_of(ty);
        let result = |lane| {
            let scalars: Values = arguments.iter().map(|&argument| self.lane(argument, lane)).collect();
            apply(self, element, &scalars)
        };
        let lanes: Lanes = (0..count).map(result).collect();
        self.vector(&lanes)
    }

    /// The first lanes of a vector, with zeros after its end.
    pub fn with_length(&mut self, vector: Value, length: u32) -> Value {
        let (element, old_length) = self.lanes_of(self.type_of(vector));
        if old_length == length {
            return vector;
        }
        let mut lanes = self.lanes(vector);
        lanes.resize(length as usize, self.builder.zero(element));
        self.vector(&lanes)
    }

    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        let lanes: Lanes = smallvec![scalar; lanes as usize];
        self.vector(&lanes)
    }

    pub fn insert(&mut self, vector: Value, lane: u32, value: Value) -> Value {
        self.of_parts(self.type_of(vector), |this, _, index| {
            let part = this.part(vector, index);
            if index != lane / PART_LANES {
                return part;
            }
            if !matches!(
                this.builder.instructions[part].op,
                Op::CompositeConstruct | Op::ConstantComposite | Op::Undef
            ) {
                return this.builder.insert(part, lane % PART_LANES, value);
            }
            let mut lanes = this.lanes(part);
            lanes[(lane % PART_LANES) as usize] = value;
            this.vector(&lanes)
        })
    }

    /// Lanes are numbered through `first` and then `second`. Any other number is an undefined lane.
    pub fn shuffle(&mut self, first: Value, second: Value, picks: impl Iterator<Item = u32>) -> Value {
        let (element, first_length) = self.lanes_of(self.type_of(first));
        let length = first_length + self.lanes_of(self.type_of(second)).1;
        let pick = |pick| match pick {
            _ if pick < first_length => self.lane(first, pick),
            _ if pick < length => self.lane(second, pick - first_length),
            _ => self.builder.undefined(element),
        };
        let lanes: Lanes = picks.map(pick).collect();
        self.vector(&lanes)
    }

    /// By an index of any width.
    pub fn lane_at(&mut self, vector: Value, index: Value) -> Value {
        let (ty, index) = (self.type_of(vector), self.resize(index, 32));
        let (element, length) = self.lanes_of(ty);
        match self.builder.bits(index) {
            Some(lane) if lane < length.into() => return self.lane(vector, lane as u32),
            Some(_) => return self.builder.undefined(element),
            None => {}
        }
        let mut part = self.part(vector, 0);
        for later in 1..self.parts_of(ty).1 {
            let is_there = self.compare_with(Op::UGreaterThanEqual, index, (later * PART_LANES).into());
            let candidate = self.part(vector, later);
            part = self.select(is_there, candidate, part);
        }
        let within = self.with(Op::BitwiseAnd, index, (PART_LANES - 1).into());
        self.builder.op(Op::VectorExtractDynamic, element, &[part, within])
    }

    pub fn insert_at(&mut self, vector: Value, index: Value, value: Value) -> Value {
        let (index, mut lane) = (self.resize(index, 32), 0);
        self.by_lanes(self.type_of(vector), &[vector], |this, _, old| {
            let is_meant = this.compare_with(Op::IEqual, index, lane);
            lane += 1;
            this.select(is_meant, value, old[0])
        })
    }

    /// Combines the lanes from the first on.
    pub fn reduce(&mut self, op: Op, vector: Value) -> Value {
        let lanes = self.lanes(vector).into_iter();
        lanes.reduce(|left, right| self.binary(op, left, right)).expect("a vector has lanes")
    }
}
