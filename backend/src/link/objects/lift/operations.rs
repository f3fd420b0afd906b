//! Sends each instruction of a block to what lifts it, and lifts those on numbers, atomics and groups.

use spirv::{Decoration, FPRoundingMode, GroupOperation, Op, OpenclStd100Op, Scope};

use super::Lifted;
use super::declarations::unsupported;
use super::function::{Lifter, ill_typed};
use super::signatures::{self, Number};
use crate::ir::{AddressSpace, Effect, Operand, Type, TypeId, Value};
use crate::spirv::{Instruction, Kind, Word};
use crate::target::vulkan::NO_ENQUEUE;
use crate::target::vulkan::data::is_chain;

impl Lifter<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction) -> Lifted<()> {
        use Op::*;
        let value = match instruction.op {
            Phi
            | Nop
            | NoLine
            | LoopMerge
            | SelectionMerge
            | LifetimeStart
            | LifetimeStop
            | AssumeTrueKHR
            | SubgroupBlockPrefetchINTEL
            | LoopControlINTEL => None,
            // It is lifted where it is used.
            SampledImage => None,
            Line => {
                self.line(instruction);
                None
            }
            ExtInst if !self.is_of_opencl(instruction) => None,
            Variable => self.local_variable(instruction)?,
            _ if instruction.ty == 0 => return self.effect(instruction),
            _ => Some(self.computation(instruction)?),
        };
        let is_value = |&value: &Value| self.builder.describe(self.builder.type_of(value)) != Type::Void;
        self.values.extend(value.filter(is_value).map(|value| (instruction.result, (value, self.block))));
        Ok(())
    }

    fn effect(&mut self, instruction: &Instruction) -> Lifted<()> {
        let operands = match instruction.op {
            Op::Store => return self.store_instruction(instruction),
            Op::CopyMemory | Op::CopyMemorySized => return self.copy_instruction(instruction),
            Op::ImageWrite => self.image_write(instruction)?,
            Op::AtomicStore | Op::AtomicFlagClear => self.atomic_operands(instruction)?,
            Op::SubgroupBlockWriteINTEL => {
                let data = self.value(instruction.word(1))?;
                vec![self.block_pointer(instruction, self.builder.type_of(data))?.into(), data.into()]
            }
            Op::ControlBarrier | Op::MemoryBarrier | Op::GroupWaitEvents => {
                self.operands(&instruction.operands)?
            }
            op => return Err(unsupported(op)),
        };
        self.builder.effect(instruction.op, &operands);
        Ok(())
    }

    /// An instruction that has a result.
    pub(super) fn computation(&mut self, instruction: &Instruction) -> Lifted<Value> {
        use Op::*;
        let ty = self.ty(instruction.ty)?;
        let is_pointer = |this: &Self, ty| this.pointee(ty).is_ok();
        let value = match instruction.op {
            Load => self.load_instruction(instruction)?,
            op if is_chain(op) => self.access_chain(instruction)?,
            FunctionCall => return self.call(instruction),
            ExtInst => self.library_function(instruction, ty)?,
            Undef if self.is_aggregate(instruction.ty) => self.temporary(instruction.ty)?,
            Undef => self.builder.undefined(ty),
            CopyObject | CopyLogical | ExpectKHR => self.typed(instruction.word(0), instruction.ty)?,
            CompositeExtract => self.extract(instruction)?,
            CompositeInsert => self.insert(instruction)?,
            CompositeConstruct => self.construct(instruction, ty)?,
            VectorShuffle => self.shuffle(instruction)?,
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => self.extended_arithmetic(instruction)?,
            Select => self.select(instruction, ty)?,
            PtrCastToGeneric
            | GenericCastToPtr
            | GenericCastToPtrExplicit
            | ConvertPtrToU
            | ConvertUToPtr => self.cast(instruction, ty)?,
            Bitcast
                if is_pointer(self, instruction.ty)
                    || is_pointer(self, self.definition(instruction.word(0))?.ty) =>
            {
                self.cast(instruction, ty)?
            }
            PtrEqual | PtrNotEqual | PtrDiff => self.compare_pointers(instruction, ty)?,
            GenericPtrMemSemantics => {
                let (pointer, word) = (self.pointer(instruction.word(0))?, self.builder.ty(Type::Int(32)));
                self.builder.instruction(GenericPtrMemSemantics, word, &[pointer.into()])
            }
            ImageSampleExplicitLod | ImageRead => self.image_read(instruction, ty)?,
            ImageQueryFormat | ImageQueryOrder | ImageQuerySizeLod | ImageQuerySize | ImageQueryLevels
            | ImageQuerySamples => self.image_query(instruction, ty)?,
            GroupAsyncCopy => self.async_copy(instruction)?,
            SubgroupBlockReadINTEL => {
                let pointer = self.block_pointer(instruction, ty)?;
                self.builder.instruction(SubgroupBlockReadINTEL, ty, &[pointer.into()])
            }
            op if matches!(Effect::of(op), Effect::Atomic(_)) => {
                let operands = self.atomic_operands(instruction)?;
                let op = if op == AtomicCompareExchangeWeak { AtomicCompareExchange } else { op };
                self.builder.instruction(op, ty, &operands)
            }
            _ => self.on_numbers(instruction, ty)?,
        };
        if self.builder.type_of(value) == ty { Ok(value) } else { Err(ill_typed(instruction)) }
    }

    pub(super) fn operands(&mut self, words: &[Word]) -> Lifted<Vec<Operand>> {
        let operand = |word: &Word| match word.kind {
            Kind::Id => self.value(word.value).map(Operand::Value),
            _ => Ok(Operand::Literal(word.value)),
        };
        words.iter().map(operand).collect()
    }

    pub(super) fn number(&self, value: Value) -> Number {
        Number::of(&self.builder, self.builder.type_of(value))
    }

    fn select(&mut self, select: &Instruction, ty: TypeId) -> Lifted<Value> {
        let mut condition = self.value(select.word(0))?;
        let (yes, no) = (self.typed(select.word(1), select.ty)?, self.typed(select.word(2), select.ty)?);
        if self.number(condition) == Number::BOOL {
            condition = self.builder.splat(condition, self.builder.shape(ty).1);
        }
        if self.builder.type_of(condition) != self.builder.bools_like(ty) {
            return Err(ill_typed(select));
        }
        Ok(self.builder.op(Op::Select, ty, &[condition, yes, no]))
    }

    fn compare_pointers(&mut self, instruction: &Instruction, ty: TypeId) -> Lifted<Value> {
        let addresses = [self.address(instruction.word(0))?, self.address(instruction.word(1))?];
        if instruction.op != Op::PtrDiff {
            let (op, bool) = (
                if instruction.op == Op::PtrEqual { Op::IEqual } else { Op::INotEqual },
                self.builder.ty(Type::Bool),
            );
            return Ok(self.builder.op(op, bool, &addresses));
        }
        if !Number::of(&self.builder, ty).is_integer() {
            return Err(ill_typed(instruction));
        }
        let element = self.layout(self.pointee(self.definition(instruction.word(0))?.ty)?)?;
        let (long, stride) = (self.builder.type_of(addresses[0]), self.builder.int(64, element.size.max(1)));
        let bytes = self.builder.op(Op::ISub, long, &addresses);
        let count = self.builder.op(Op::SDiv, long, &[bytes, stride]);
        Ok(self.builder.op(Op::SConvert, ty, &[count]))
    }

    /// An instruction whose operands and result are all scalars or vectors.
    fn on_numbers(&mut self, instruction: &Instruction, ty: TypeId) -> Lifted<Value> {
        let op = instruction.op;
        // Only the instructions that enqueue have a function for an operand.
        if instruction.uses().any(|id| self.pool.nodes.get(&id).is_some_and(|node| node.is_function())) {
            return Err(NO_ENQUEUE.into());
        }
        let operands = self.operands(&instruction.operands)?;
        let values: Vec<Value> = operands.iter().filter_map(|operand| operand.value()).collect();
        let numbers: Vec<Number> = values.iter().map(|&value| self.number(value)).collect();
        let result = Number::of(&self.builder, ty);
        let scope = values.first().and_then(|&scope| Scope::from_u32(self.builder.bits(scope)? as u32));
        let operation = match operands.get(1) {
            Some(&Operand::Literal(word)) => GroupOperation::from_u32(word),
            _ => None,
        };
        let fits = signatures::core(op, result, &numbers)
            .or_else(|| signatures::group(op, scope, operation, result, numbers.get(1..)?));
        if !fits.ok_or_else(|| unsupported(op))? {
            return Err(ill_typed(instruction));
        }
        let is_cluster_size = |&size: &Value| self.builder.bits(size).is_some_and(u64::is_power_of_two);
        if operation == Some(GroupOperation::ClusteredReduce) && !values.last().is_some_and(is_cluster_size) {
            return Err("a cluster's size must be a constant power of two".into());
        }
        Ok(match (op, &values[..]) {
            (Op::VectorTimesScalar, &[vector, scalar]) => {
                let factor = self.builder.splat(scalar, result.lanes);
                self.builder.op(Op::FMul, ty, &[vector, factor])
            }
            (Op::BitCount, &[value]) => {
                let count =
                    self.builder.extended(OpenclStd100Op::popcount, self.builder.type_of(value), &operands);
                self.builder.op(Op::UConvert, ty, &[count])
            }
            (Op::SMod | Op::FMod, &[left, right]) => self.modulus(op, left, right),
            (Op::LessOrGreater, _) => self.builder.op(Op::FOrdNotEqual, ty, &values),
            (Op::Bitcast | Op::UConvert | Op::SConvert | Op::FConvert, &[value]) if numbers[0] == result => {
                value
            }
            _ => self.decorated(instruction, ty, &operands, &values),
        })
    }

    fn decorated(
        &mut self,
        instruction: &Instruction,
        ty: TypeId,
        operands: &[Operand],
        values: &[Value],
    ) -> Value {
        let (pool, id) = (self.pool, instruction.result);
        let saturation = pool.decorations(id, Decoration::SaturatedConversion).next();
        let rounding = pool.decorations(id, Decoration::FPRoundingMode).find_map(FPRoundingMode::from_u32);
        let fast_math = pool.decorations(id, Decoration::FPFastMathMode).next();
        let decorations = [
            saturation.map(|_| (Decoration::SaturatedConversion, None)),
            rounding.map(|mode| (Decoration::FPRoundingMode, Some(mode as u32))),
            fast_math.map(|mode| (Decoration::FPFastMathMode, Some(mode))),
        ];
        if operands.len() == values.len() && decorations.iter().all(Option::is_none) {
            return self.builder.op(instruction.op, ty, values);
        }
        let value = self.builder.instruction(instruction.op, ty, operands);
        for (decoration, literal) in decorations.into_iter().flatten() {
            self.builder.decorate(value, decoration, literal);
        }
        value
    }

    /// The remainder that has the divisor's sign.
    fn modulus(&mut self, op: Op, left: Value, right: Value) -> Value {
        let [remainder, differs, is_less, add] = match op {
            Op::SMod => [Op::SRem, Op::INotEqual, Op::SLessThan, Op::IAdd],
            _ => [Op::FRem, Op::FOrdNotEqual, Op::FOrdLessThan, Op::FAdd],
        };
        let builder = &mut self.builder;
        let ty = builder.type_of(left);
        let (bools, zero) = (builder.bools_like(ty), builder.zero(ty));
        let rest = builder.op(remainder, ty, &[left, right]);
        let signs = [rest, right].map(|value| builder.op(is_less, bools, &[value, zero]));
        let conditions =
            [builder.op(Op::LogicalNotEqual, bools, &signs), builder.op(differs, bools, &[rest, zero])];
        let (is_opposite, sum) =
            (builder.op(Op::LogicalAnd, bools, &conditions), builder.op(add, ty, &[rest, right]));
        builder.op(Op::Select, ty, &[is_opposite, sum, rest])
    }

    fn atomic_operands(&mut self, atomic: &Instruction) -> Lifted<Vec<Operand>> {
        use Op::*;
        let mut operands = self.operands(&atomic.operands)?;
        let object = match atomic.op {
            AtomicFlagTestAndSet | AtomicFlagClear => self.builder.ty(Type::Int(32)),
            AtomicStore => self.value(atomic.word(3)).map(|value| self.builder.type_of(value))?,
            _ => self.ty(atomic.ty)?,
        };
        let number = Number::of(&self.builder, object);
        let fits = match atomic.op {
            AtomicFlagTestAndSet => self.ty(atomic.ty)? == self.builder.ty(Type::Bool),
            AtomicLoad | AtomicStore | AtomicExchange => number.is_integer() || number.is_float(),
            AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => number.is_float(),
            _ => number.is_integer(),
        };
        let first_value =
            if matches!(atomic.op, AtomicCompareExchange | AtomicCompareExchangeWeak) { 4 } else { 3 };
        let mut values = operands[first_value..].iter().filter_map(|operand| operand.value());
        if !fits || !values.all(|value| self.builder.type_of(value) == object) {
            return Err(ill_typed(atomic));
        }
        let pointer = self.target(atomic.word(0))?;
        operands[0] = self.builder.cast_pointee(pointer, object).into();
        Ok(operands)
    }

    fn async_copy(&mut self, copy: &Instruction) -> Lifted<Value> {
        let (target, source) = (self.target(copy.word(1))?, self.pointer(copy.word(2))?);
        let element = self.stored_type(self.pointee(self.definition(copy.word(1))?.ty)?)?;
        let mut values = vec![self.value(copy.word(0))?];
        values.extend([target, source].map(|pointer| self.builder.cast_pointee(pointer, element)));
        values.extend([self.size(copy.word(3))?, self.size(copy.word(4))?, self.value(copy.word(5))?]);
        let event = self.builder.ty(Type::Event);
        let has_local_side =
            [target, source].iter().any(|&side| self.builder.pointee(side).0 == AddressSpace::Local);
        if self.builder.type_of(values[5]) != event || !has_local_side {
            return Err(ill_typed(copy));
        }
        Ok(self.builder.op(Op::GroupAsyncCopy, event, &values))
    }

    /// The first operand of a sub-group's block read or write of a type.
    fn block_pointer(&mut self, access: &Instruction, data: TypeId) -> Lifted<Value> {
        let (pointer, (element, _)) = (self.pointer(access.word(0))?, self.builder.shape(data));
        if !Number::of(&self.builder, element).is_integer() {
            return Err(ill_typed(access));
        }
        Ok(self.builder.cast_pointee(pointer, element))
    }
}
