//! The instructions that put vectors, arrays and structs together and take them apart.

use spirv::{Op, OpenclStd100Op as Std};

use super::Lifted;
use super::function::{Lifter, ill_typed};
use crate::build::MemoryAccess;
use crate::ir::{Type, TypeId, Value};
use crate::spirv::{Id, Instruction, Word};

impl Lifter<'_> {
    /// Where literal indices lead within an aggregate's copy, and the type there.
    fn part_of_copy(
        &mut self,
        copy: Value,
        mut ty: Id,
        indices: &[Word],
    ) -> Lifted<(Value, Id, MemoryAccess)> {
        let (whole, mut offset) = (self.layout(ty)?, 0u64);
        for index in indices {
            let (part, within) = self.part(ty, index.value.into())?;
            (ty, offset) = (part, offset.saturating_add(within));
        }
        if offset.saturating_add(self.layout(ty)?.size) > whole.size {
            return Err("an index names a part that its type does not have".into());
        }
        let (alignment, offset) =
            (1 << (whole.alignment | offset).trailing_zeros(), self.builder.int(64, offset));
        Ok((self.advance(copy, offset, 1), ty, MemoryAccess::aligned(alignment)))
    }

    /// The one index of an instruction on a vector.
    fn lane_index(&self, vector: Value, indices: &[Word]) -> Option<u32> {
        match (self.builder.describe(self.builder.type_of(vector)), indices) {
            (Type::Vector(_, lanes), [index]) if index.value < lanes => Some(index.value),
            _ => None,
        }
    }

    pub(super) fn extract(&mut self, extract: &Instruction) -> Lifted<Value> {
        let (whole, ty) = (self.value(extract.word(0))?, self.definition(extract.word(0))?.ty);
        if !self.is_aggregate(ty) {
            let lane = self.lane_index(whole, &extract.operands[1..]).ok_or_else(|| ill_typed(extract))?;
            return Ok(self.builder.extract(whole, lane));
        }
        let (pointer, part, access) = self.part_of_copy(whole, ty, &extract.operands[1..])?;
        self.load(pointer, part, access)
    }

    pub(super) fn insert(&mut self, insert: &Instruction) -> Lifted<Value> {
        let (whole, indices) = (self.typed(insert.word(1), insert.ty)?, &insert.operands[2..]);
        if !self.is_aggregate(insert.ty) {
            let lane = self.lane_index(whole, indices).ok_or_else(|| ill_typed(insert))?;
            let value = self.typed(insert.word(0), self.part(insert.ty, 0)?.0)?;
            return Ok(self.builder.insert(whole, lane, value));
        }
        let copy = self.load(whole, insert.ty, self.natural_access(insert.ty)?)?;
        self.store_part(copy, insert.ty, indices, insert.word(0))?;
        Ok(copy)
    }

    fn store_part(&mut self, copy: Value, ty: Id, indices: &[Word], id: Id) -> Lifted<()> {
        let (pointer, part, access) = self.part_of_copy(copy, ty, indices)?;
        self.typed(id, part)?;
        self.store(pointer, id, access)
    }

    pub(super) fn construct(&mut self, construct: &Instruction, ty: TypeId) -> Lifted<Value> {
        if self.is_aggregate(construct.ty) {
            let copy = self.temporary(construct.ty)?;
            for (part, index) in construct.operands.iter().zip(0..) {
                self.store_part(copy, construct.ty, &[Word::id(index)], part.value)?;
            }
            return Ok(copy);
        }
        let mut lanes = Vec::new();
        for part in &construct.operands {
            let part = self.value(part.value)?;
            match self.builder.shape(self.builder.type_of(part)).1 {
                1 => lanes.push(part),
                count => lanes.extend((0..count).map(|lane| self.builder.extract(part, lane))),
            }
        }
        match self.builder.describe(ty) {
            Type::Vector(element, count)
                if lanes.len() == count as usize
                    && lanes.iter().all(|&lane| self.builder.type_of(lane) == element) =>
            {
                Ok(self.builder.vector(&lanes))
            }
            _ => Err(ill_typed(construct)),
        }
    }

    pub(super) fn shuffle(&mut self, shuffle: &Instruction) -> Lifted<Value> {
        let (first, second) = (self.value(shuffle.word(0))?, self.value(shuffle.word(1))?);
        let lanes =
            shuffle.operands[2..].iter().map(|lane| Some(lane.value).filter(|&lane| lane != u32::MAX));
        match [first, second].map(|vector| self.builder.describe(self.builder.type_of(vector))) {
            [Type::Vector(element, left), Type::Vector(other, right)]
                if element == other && lanes.clone().flatten().all(|lane| lane < left + right) =>
            {
                Ok(self.builder.shuffle(first, second, lanes))
            }
            _ => Err(ill_typed(shuffle)),
        }
    }

    /// The arithmetic that gives a struct of a low and a high part.
    pub(super) fn extended_arithmetic(&mut self, instruction: &Instruction) -> Lifted<Value> {
        let [(member, _), (second_member, _)] =
            [self.part(instruction.ty, 0)?, self.part(instruction.ty, 1)?];
        let (left, right) =
            (self.typed(instruction.word(0), member)?, self.typed(instruction.word(1), member)?);
        let ty = self.builder.type_of(left);
        if member != second_member || !matches!(self.builder.describe(self.builder.shape(ty).0), Type::Int(_))
        {
            return Err(ill_typed(instruction));
        }
        let builder = &mut self.builder;
        let (low, high) = match instruction.op {
            Op::UMulExtended | Op::SMulExtended => {
                let high = if instruction.op == Op::SMulExtended { Std::s_mul_hi } else { Std::u_mul_hi };
                (
                    builder.op(Op::IMul, ty, &[left, right]),
                    builder.extended(high, ty, &[left.into(), right.into()]),
                )
            }
            op => {
                let low =
                    builder.op(if op == Op::IAddCarry { Op::IAdd } else { Op::ISub }, ty, &[left, right]);
                let (bools, [one, zero]) =
                    (builder.bools_like(ty), [1, 0].map(|bits| builder.constant(ty, bits)));
                let compared = if op == Op::IAddCarry { [low, left] } else { [left, right] };
                let wraps = builder.op(Op::ULessThan, bools, &compared);
                (low, builder.op(Op::Select, ty, &[wraps, one, zero]))
            }
        };
        let copy = self.temporary(instruction.ty)?;
        for (value, index) in [low, high].into_iter().zip(0..) {
            let (pointer, _, access) = self.part_of_copy(copy, instruction.ty, &[Word::id(index)])?;
            let pointer = self.builder.cast_pointee(pointer, ty);
            self.builder.store(pointer, value, access);
        }
        Ok(copy)
    }
}
