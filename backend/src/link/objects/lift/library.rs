//! The functions of `OpenCL.std`.

use spirv::OpenclStd100Op::{self as Std, *};

use super::Lifted;
use super::function::Lifter;
use super::signatures::{self, Class, Number};
use crate::ir::{Operand, Type, TypeId, Value};
use crate::spirv::{Instruction, Word};

impl Lifter<'_> {
    /// The other sets that the reader knows have no effect, or cannot stand in a module for OpenCL.
    pub(super) fn is_of_opencl(&self, call: &Instruction) -> bool {
        let name = self.pool.definition(call.word(0)).map(|set| set.text(0)).unwrap_or_default();
        !name.starts_with("NonSemantic.") && !name.contains("DebugInfo")
    }

    pub(super) fn library_function(&mut self, call: &Instruction, ty: TypeId) -> Lifted<Value> {
        let set = self.declaration(call.word(0))?.text(0);
        let op = Std::from_u32(call.word(1)).filter(|_| set == "OpenCL.std");
        let op = op.ok_or_else(|| format!("a kernel cannot use the instructions of `{set}`"))?;
        let words = &call.operands[2..];
        let operands = match op {
            prefetch => return Ok(self.builder.undefined(ty)),
            printf => self.printf_operands(words, ty)?,
            vloadn | vload_half | vload_halfn | vloada_halfn => self.vector_operands(op, words, Some(ty))?,
            vstoren | vstore_half | vstore_half_r | vstore_halfn | vstore_halfn_r | vstorea_halfn
            | vstorea_halfn_r => {
                self.vector_operands(op, words, None)?.filter(|_| self.builder.describe(ty) == Type::Void)
            }
            fract | modf | sincos | frexp | lgamma_r | remquo => self.operands_with_pointer(op, words, ty)?,
            _ => self.plain_operands(op, words, ty)?,
        };
        let operands = operands.ok_or_else(|| format!("the operands of `{op:?}` do not fit it"))?;
        Ok(self.builder.extended(op, ty, &operands))
    }

    /// `None` if they do not fit, here and below.
    fn plain_operands(&mut self, op: Std, words: &[Word], ty: TypeId) -> Lifted<Option<Vec<Operand>>> {
        let result = Number::of(&self.builder, ty);
        let mut values = Vec::new();
        for word in words {
            let value = self.value(word.value)?;
            // clang leaves the scalars of `fmax(vector, scalar)` and its kin as they are.
            let is_scalar = self.number(value).is_integer() || self.number(value).is_float();
            values.push(if is_scalar { self.builder.splat(value, result.lanes) } else { value });
        }
        let numbers: Vec<Number> = values.iter().map(|&value| self.number(value)).collect();
        Ok(signatures::library(op, result, &numbers).then(|| values.into_iter().map(Operand::from).collect()))
    }

    fn operands_with_pointer(&mut self, op: Std, words: &[Word], ty: TypeId) -> Lifted<Option<Vec<Operand>>> {
        let Some((pointer, others)) = words.split_last() else { return Ok(None) };
        let Some(mut operands) = self.plain_operands(op, others, ty)? else { return Ok(None) };
        let word = self.builder.ty(Type::Int(32));
        let words = self.builder.vector_type(word, self.builder.shape(ty).1);
        let (pointer, second) =
            (self.target(pointer.value)?, if matches!(op, fract | modf | sincos) { ty } else { words });
        operands.push(self.builder.cast_pointee(pointer, second).into());
        Ok(Some(operands))
    }

    /// For a load of the type `loaded`, or a store.
    fn vector_operands(
        &mut self,
        op: Std,
        words: &[Word],
        loaded: Option<TypeId>,
    ) -> Lifted<Option<Vec<Operand>>> {
        let mut operands = self.operands(words)?;
        let (offset, data) = match loaded {
            Some(ty) => (0, ty),
            None => (1, self.value(words[0].value).map(|data| self.builder.type_of(data))?),
        };
        let (number, through) = (Number::of(&self.builder, data), words[offset + 1].value);
        let element = match op {
            vloadn | vstoren if number.is_arithmetic() => self.builder.shape(data).0,
            vloadn | vstoren => return Ok(None),
            _ if number.class != Class::Float
                || number.bits == 16
                || (loaded.is_some() && number.bits != 32) =>
            {
                return Ok(None);
            }
            _ => self.builder.ty(Type::Float(16)),
        };
        let pointer = if loaded.is_some() { self.pointer(through)? } else { self.target(through)? };
        operands[offset] = self.size(words[offset].value)?.into();
        operands[offset + 1] = self.builder.cast_pointee(pointer, element).into();
        Ok(Some(operands))
    }

    fn printf_operands(&mut self, words: &[Word], ty: TypeId) -> Lifted<Option<Vec<Operand>>> {
        let mut operands = vec![self.pointer(words[0].value)?.into()];
        for word in &words[1..] {
            let value = self.value(word.value)?;
            let value = if self.number(value).is_arithmetic() { value } else { self.pointer(word.value)? };
            operands.push(value.into());
        }
        Ok((Number::of(&self.builder, ty) == Number::WORD).then_some(operands))
    }
}
