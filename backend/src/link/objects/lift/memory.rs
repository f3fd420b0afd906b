//! The instructions that make pointers and follow them.

use spirv::{BuiltIn, Decoration, Op};

use super::Lifted;
use super::function::{Lifter, ill_typed};
use crate::build::MemoryAccess;
use crate::ir::{AddressSpace, Operand, Type, TypeId, Value};
use crate::spirv::{Id, Instruction, Kind};
use crate::target::vulkan::data::MOST_BYTES;

/// The masks of a load, a store or a copy, each with its alignment if it has one.
fn masks(access: &Instruction) -> impl Iterator<Item = (spirv::MemoryAccess, Option<u32>)> {
    let masks =
        access.operands.iter().enumerate().filter(|(_, word)| matches!(word.kind, Kind::Enumerant(_)));
    masks.map(|(index, word)| {
        let mask = spirv::MemoryAccess::from_bits_retain(word.value);
        (mask, mask.contains(spirv::MemoryAccess::ALIGNED).then(|| access.word(index + 1)))
    })
}

pub(super) fn is_volatile(access: &Instruction) -> bool {
    masks(access).any(|(mask, _)| mask.contains(spirv::MemoryAccess::VOLATILE))
}

fn access_of(access: &Instruction, natural: u64) -> Lifted<MemoryAccess> {
    let stated = masks(access).map(|(_, alignment)| alignment.map_or(natural, u64::from)).min();
    match stated.unwrap_or(natural) {
        alignment if alignment.is_power_of_two() => {
            Ok(MemoryAccess { alignment, volatile: is_volatile(access) })
        }
        _ => Err("an alignment is not a power of two".into()),
    }
}

impl Lifter<'_> {
    pub(super) fn natural_access(&self, ty: Id) -> Lifted<MemoryAccess> {
        Ok(MemoryAccess::aligned(self.layout(ty)?.alignment))
    }

    pub(super) fn as_bytes(&mut self, pointer: Value) -> Value {
        let byte = self.builder.ty(Type::Int(8));
        self.builder.cast_pointee(pointer, byte)
    }

    pub(super) fn local(&mut self, ty: Id, alignment: u64) -> Lifted<Value> {
        let room = self.room_for(ty)?;
        let variable = self.builder.local(room, alignment);
        Ok(self.as_bytes(variable))
    }

    pub(super) fn temporary(&mut self, ty: Id) -> Lifted<Value> {
        self.local(ty, self.layout(ty)?.alignment)
    }

    pub(super) fn pointer(&mut self, id: Id) -> Lifted<Value> {
        let value = self.value(id)?;
        self.pointee(self.definition(id)?.ty)?;
        match self.builder.instructions.space_of(value) {
            Some(_) => Ok(value),
            None => Err("a pointer is expected".into()),
        }
    }

    /// One that may be written through.
    pub(super) fn target(&mut self, id: Id) -> Lifted<Value> {
        let pointer = self.pointer(id)?;
        match self.builder.pointee(pointer).0 {
            AddressSpace::Constant => Err("constant memory is written".into()),
            _ => Ok(pointer),
        }
    }

    pub(super) fn local_variable(&mut self, declared: &Instruction) -> Lifted<Option<Value>> {
        let (pointee, initializer) = (self.pointee(declared.ty)?, declared.uses().nth(1));
        if self.ty(declared.ty)? != self.pointer_type(AddressSpace::Private) {
            return Err("a variable in a function is not in private memory".into());
        }
        if let Some(&variable) = self.promoted.get(&declared.result) {
            if let Some(initializer) = initializer {
                let value = self.typed(initializer, pointee)?;
                self.builder.write(variable, value);
            }
            return Ok(None);
        }
        let access = MemoryAccess::aligned(self.alignment(declared)?);
        let pointer = self.local(pointee, access.alignment)?;
        initializer.map(|initializer| self.store(pointer, initializer, access)).transpose()?;
        Ok(Some(pointer))
    }

    pub(super) fn load_instruction(&mut self, load: &Instruction) -> Lifted<Value> {
        let from = load.word(0);
        if let Some(&variable) = self.promoted.get(&from).filter(|_| self.code[&from].op == Op::Variable) {
            return Ok(self.builder.read(variable));
        }
        if self.builtin_of(from).is_some() && self.pointee(self.definition(from)?.ty)? == load.ty {
            return self.builtin(from, load.ty);
        }
        let pointer = self.pointer(from)?;
        self.load(pointer, load.ty, access_of(load, self.layout(load.ty)?.alignment)?)
    }

    pub(super) fn load(&mut self, pointer: Value, ty: Id, access: MemoryAccess) -> Lifted<Value> {
        if self.is_aggregate(ty) {
            let copy = self.temporary(ty)?;
            self.copy(copy, pointer, ty, access)?;
            return Ok(copy);
        }
        let (stored, ty) = (self.stored_type(ty)?, self.ty(ty)?);
        let pointer = self.builder.cast_pointee(pointer, stored);
        let value = self.builder.load(pointer, access);
        if stored == ty {
            return Ok(value);
        }
        let zero = self.builder.zero(stored);
        Ok(self.builder.op(Op::INotEqual, ty, &[value, zero]))
    }

    pub(super) fn store_instruction(&mut self, store: &Instruction) -> Lifted<()> {
        let (to, stored) = (store.word(0), self.definition(store.word(1))?);
        if let Some(&variable) = self.promoted.get(&to).filter(|_| self.code[&to].op == Op::Variable) {
            let value = self.typed(stored.result, stored.ty)?;
            self.builder.write(variable, value);
            return Ok(());
        }
        let pointer = self.target(to)?;
        self.store(pointer, stored.result, access_of(store, self.layout(stored.ty)?.alignment)?)
    }

    pub(super) fn store(&mut self, pointer: Value, id: Id, access: MemoryAccess) -> Lifted<()> {
        let &Instruction { op, ty, .. } = self.definition(id)?;
        if !self.is_aggregate(ty) {
            let (mut value, stored) = (self.typed(id, ty)?, self.stored_type(ty)?);
            if self.builder.type_of(value) != stored {
                let [one, zero] = [1, 0].map(|bits| self.builder.constant(stored, bits));
                value = self.builder.op(Op::Select, stored, &[value, one, zero]);
            }
            let pointer = self.builder.cast_pointee(pointer, stored);
            self.builder.store(pointer, value, access);
            return Ok(());
        }
        let source = match op {
            _ if op == Op::Undef || self.layout(ty)?.size == 0 => return Ok(()),
            Op::ConstantNull if self.layout(ty)?.size <= MOST_BYTES => {
                let room = self.room_for(ty)?;
                let (pointer, zero) = (self.builder.cast_pointee(pointer, room), self.builder.zero(room));
                self.builder.store(pointer, zero, access);
                return Ok(());
            }
            _ if self.code.contains_key(&id) => self.value(id)?,
            _ => {
                let stored = self.stored_type(ty)?;
                let (constant, alignment) = (self.initializer(id, stored)?, self.layout(ty)?.alignment);
                let builder = &mut self.builder;
                *self.variables.entry(id).or_insert_with(|| {
                    builder.static_variable(AddressSpace::Constant, stored, alignment, Some(constant))
                })
            }
        };
        self.copy(pointer, source, ty, access)
    }

    /// Copies an object of a type. One side may be a temporary, which is aligned only as that type is.
    pub(super) fn copy(&mut self, target: Value, source: Value, ty: Id, access: MemoryAccess) -> Lifted<()> {
        let layout = self.layout(ty)?;
        if layout.size > 0 {
            let (size, alignment) =
                (self.builder.int(64, layout.size), access.alignment.min(layout.alignment));
            self.builder.copy(target, source, size, MemoryAccess { alignment, ..access });
        }
        Ok(())
    }

    pub(super) fn copy_instruction(&mut self, copy: &Instruction) -> Lifted<()> {
        let (target, source) = (self.target(copy.word(0))?, self.pointer(copy.word(1))?);
        if copy.op == Op::CopyMemory {
            let ty = self.pointee(self.definition(copy.word(0))?.ty)?;
            return self.copy(target, source, ty, access_of(copy, self.layout(ty)?.alignment)?);
        }
        let size = self.size(copy.word(2))?;
        if self.builder.bits(size) != Some(0) {
            self.builder.copy(target, source, size, access_of(copy, 1)?);
        }
        Ok(())
    }

    /// An integer, as a `size_t`.
    pub(super) fn size(&mut self, id: Id) -> Lifted<Value> {
        let (value, long) = (self.value(id)?, self.builder.ty(Type::Int(64)));
        self.integer(value).map(|value| self.builder.op(Op::UConvert, long, &[value]))
    }

    pub(super) fn integer(&self, value: Value) -> Lifted<Value> {
        match self.builder.describe(self.builder.type_of(value)) {
            Type::Int(_) => Ok(value),
            _ => Err("an integer is expected".into()),
        }
    }

    /// The type and the offset of a member, an element or a lane.
    pub(super) fn part(&self, ty: Id, index: u64) -> Lifted<(Id, u64)> {
        let declared = self.declaration(ty)?;
        if matches!(declared.op, Op::TypeArray | Op::TypeVector) {
            return Ok((declared.word(0), self.layout(declared.word(0))?.size.wrapping_mul(index)));
        }
        let offset = self.program.offsets.get(&ty).and_then(|offsets| offsets.get(index as usize));
        Ok((
            declared.word(index as usize),
            *offset.ok_or("an index names a part that its type does not have")?,
        ))
    }

    /// What an access chain adds to its base: indices, each with its stride. Also gives the type that it ends at.
    pub(super) fn steps(
        &mut self,
        chain: &Instruction,
        value: fn(&mut Self, Id) -> Lifted<Value>,
    ) -> Lifted<(Vec<(Value, u64)>, Id)> {
        let mut ty = self.pointee(self.definition(chain.word(0))?.ty)?;
        let mut steps_over = matches!(chain.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
        let mut steps = Vec::new();
        for word in &chain.operands[1..] {
            let index = value(self, word.value).and_then(|index| self.integer(index))?;
            if !std::mem::take(&mut steps_over) {
                if self.declaration(ty)?.op == Op::TypeStruct {
                    let offset;
                    (ty, offset) =
                        self.part(ty, self.builder.bits(index).ok_or("a member's index is not a constant")?)?;
                    steps.push((self.builder.int(64, offset), 1));
                    continue;
                }
                ty = self.part(ty, 0)?.0;
            }
            if self.builder.bits(index) != Some(0) {
                steps.push((index, self.layout(ty)?.size));
            }
        }
        Ok((steps, ty))
    }

    pub(super) fn access_chain(&mut self, chain: &Instruction) -> Lifted<Value> {
        let base = self.pointer(chain.word(0))?;
        let (steps, _) = self.steps(chain, Self::value)?;
        Ok(steps.into_iter().fold(base, |pointer, (index, stride)| self.advance(pointer, index, stride)))
    }

    pub(super) fn advance(&mut self, pointer: Value, index: Value, stride: u64) -> Value {
        if stride == 0 || self.builder.bits(index) == Some(0) {
            return pointer;
        }
        let element =
            if stride == 1 { self.builder.pointee(pointer).1 } else { self.builder.bytes_type(stride) };
        let start = self.builder.cast_pointee(pointer, element);
        let end = self.builder.op(Op::InBoundsPtrAccessChain, self.builder.type_of(start), &[start, index]);
        self.as_bytes(end)
    }

    /// Any cast that has a pointer on either side.
    pub(super) fn cast(&mut self, cast: &Instruction, ty: TypeId) -> Lifted<Value> {
        use AddressSpace::Generic;
        let value = self.value(cast.word(0))?;
        let op = match (self.builder.describe(self.builder.type_of(value)), self.builder.describe(ty)) {
            (Type::Pointer(from, _), Type::Pointer(to, _)) if from == to => return Ok(value),
            (Type::Pointer(Generic, _), Type::Pointer(..)) if cast.op == Op::GenericCastToPtrExplicit => {
                let class = Operand::Literal(cast.word(1));
                return Ok(self.builder.instruction(cast.op, ty, &[value.into(), class]));
            }
            (Type::Pointer(Generic, _), Type::Pointer(..)) => Op::GenericCastToPtr,
            (Type::Pointer(..), Type::Pointer(Generic, _)) => Op::PtrCastToGeneric,
            (Type::Pointer(..), Type::Int(_)) => Op::ConvertPtrToU,
            (Type::Int(_), Type::Pointer(..)) => Op::ConvertUToPtr,
            _ => return Err(ill_typed(cast)),
        };
        Ok(self.builder.instruction(op, ty, &[value.into()]))
    }

    pub(super) fn address(&mut self, id: Id) -> Lifted<Value> {
        let (pointer, long) = (self.pointer(id)?, self.builder.ty(Type::Int(64)));
        Ok(self.builder.instruction(Op::ConvertPtrToU, long, &[pointer.into()]))
    }

    pub(super) fn builtin_of(&self, variable: Id) -> Option<BuiltIn> {
        self.pool.decorations(variable, Decoration::BuiltIn).find_map(BuiltIn::from_u32)
    }

    fn builtin(&mut self, variable: Id, ty: Id) -> Lifted<Value> {
        use BuiltIn::*;
        let (builtin, ty) =
            (self.builtin_of(variable).ok_or("a builtin variable is expected")?, self.ty(ty)?);
        let lanes = match builtin {
            GlobalInvocationId
            | WorkgroupId
            | LocalInvocationId
            | WorkgroupSize
            | EnqueuedWorkgroupSize
            | GlobalSize
            | GlobalOffset
            | NumWorkgroups => 3,
            LocalInvocationIndex
            | WorkDim
            | GlobalLinearId
            | SubgroupMaxSize
            | SubgroupSize
            | NumEnqueuedSubgroups
            | NumSubgroups
            | SubgroupId
            | SubgroupLocalInvocationId => 1,
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => 4,
            _ => return Err(format!("OpenCL has no builtin variable {builtin:?}")),
        };
        let (element, count) = self.builder.shape(ty);
        if count != lanes || !matches!(self.builder.describe(element), Type::Int(32 | 64)) {
            return Err(format!("the builtin variable {builtin:?} has the wrong type"));
        }
        Ok(self.builder.load_builtin(builtin, ty))
    }

    pub(super) fn copy_of_builtin(&mut self, variable: &Instruction) -> Lifted<Value> {
        let ty = self.pointee(variable.ty)?;
        let (value, copy) = (self.builtin(variable.result, ty)?, self.temporary(ty)?);
        let pointer = self.builder.cast_pointee(copy, self.builder.type_of(value));
        self.builder.store(pointer, value, self.natural_access(ty)?);
        Ok(copy)
    }
}
