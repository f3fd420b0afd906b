//! Conversions between scalars, vectors and pointers, by value and by bits.

use spirv::Op;
use spvc_backend::{AddressSpace as IrSpace, Type as IrType, Value};

use super::Lowerer;
use super::arithmetic::by_class;
use super::types::{ir_space, plain, shape};
use crate::tree::BinaryOp;
use crate::types::{BitInt, Scalar, Type};

impl Lowerer<'_> {
    /// C's conversion: between scalars and pointers in any mixture, or between vectors of one length.
    #[inline]
    pub(super) fn convert(&mut self, value: Value, from: Type, to: Type) -> Value {
        if from.unqualified() == to.unqualified() {
            value
        } else {
            self.convert_to_other_type(value, from, to)
        }
    }

    fn convert_to_other_type(&mut self, value: Value, from: Type, to: Type) -> Value {
        if from.is_null_pointer() && to.is_pointer() {
            return self.constant_value(to, 0);
        }
        if let Some(integer) = to.as_bit_int() {
            let stored = self.convert(value, from, to.underlying());
            return self.extended_from_width(stored, integer);
        }
        // The host may have left anything in the spare bits.
        let value = from.as_bit_int().map_or(value, |integer| self.extended_from_width(value, integer));
        let (from, to) = (plain(from), plain(to));
        let size_type = self.dialect.size_type();
        match (from.is_pointer(), to.pointee()) {
            _ if from == to => value,
            _ if to == Type::BOOL => self.is_nonzero(value, from),
            (false, None) => self.convert_number(value, from, to),
            (true, Some(pointee)) => self.convert_pointer(value, pointee),
            (true, None) => {
                let address = self.address(value);
                self.convert(address, size_type, to)
            }
            (false, Some(_)) => {
                let (address, ty) = (self.convert(value, from, size_type), self.value_type(to));
                self.builder.op(Op::ConvertUToPtr, ty, &[address])
            }
        }
    }

    fn extended_from_width(&mut self, stored: Value, integer: BitInt) -> Value {
        let (ty, spare) =
            (Type::scalar(integer.storage()), u64::from(integer.storage().bits() - u32::from(integer.width)));
        let high = self.with_number(BinaryOp::ShiftLeft, ty, stored, spare);
        self.with_number(BinaryOp::ShiftRight, ty, high, spare)
    }

    fn convert_number(&mut self, value: Value, from: Type, to: Type) -> Value {
        let ((source, _), (target, _)) = (shape(from), shape(to));
        if source == Scalar::Bool {
            return self.choose_number(value, to, one(target));
        }
        if source == Scalar::BFloat {
            let (wide, float) = self.bfloat_as_float(value, from);
            return self.convert(wide, float, to);
        } else if target == Scalar::BFloat {
            return self.rounded_to_bfloat(value, from);
        }
        let op = match (source.is_float(), target.is_float()) {
            (true, _) => by_class(target, [Op::ConvertFToS, Op::ConvertFToU, Op::FConvert]),
            (false, true) => by_class(source, [Op::ConvertSToF, Op::ConvertUToF, Op::FConvert]),
            (false, false) => by_class(source, [Op::SConvert, Op::UConvert, Op::FConvert]),
        };
        let ty = self.value_type(to);
        self.builder.op(op, ty, &[value])
    }

    /// `bits` where the condition holds, and zero elsewhere.
    fn choose_number(&mut self, condition: Value, ty: Type, bits: u64) -> Value {
        let [yes, no] = [bits, 0].map(|bits| self.number(ty, bits));
        self.builder.op(Op::Select, self.builder.type_of(yes), &[condition, yes, no])
    }

    /// The result of a comparison: 1 for a scalar, and -1 in a vector's lanes.
    pub(super) fn truth_as_integer(&mut self, truth: Value, ty: Type) -> Value {
        if plain(ty) == Type::BOOL {
            return truth;
        }
        self.choose_number(truth, ty, if ty.is_vector() { u64::MAX } else { 1 })
    }

    /// A change of address space keeps the pointee, so the type changes in a step of its own.
    pub(super) fn convert_pointer(&mut self, mut pointer: Value, pointee: Type) -> Value {
        let ((old_space, old_pointee), space) = (self.builder.pointee(pointer), ir_space(pointee));
        if old_space != space {
            let op = if space == IrSpace::Generic { Op::PtrCastToGeneric } else { Op::GenericCastToPtr };
            let ty = self.builder.ty(IrType::Pointer(space, old_pointee));
            pointer = self.builder.op(op, ty, &[pointer]);
        }
        self.pointer_to(pointer, pointee)
    }

    /// A pointer as a `size_t`.
    pub(super) fn address(&mut self, pointer: Value) -> Value {
        let ty = self.value_type(self.dialect.size_type());
        self.builder.op(Op::ConvertPtrToU, ty, &[pointer])
    }

    /// `as_type`, between types of one size. A 3-vector counts as a 4-vector.
    pub(super) fn reinterpret(&mut self, value: Value, from: Type, to: Type) -> Value {
        let size_type = self.dialect.size_type();
        match (plain(from).shape(), plain(to).shape()) {
            (None, None) => self.convert(value, from, to),
            (None, Some(_)) => {
                let address = self.address(value);
                self.reinterpret(address, size_type, to)
            }
            (Some(_), None) => {
                let address = self.reinterpret(value, from, size_type);
                self.convert(address, size_type, to)
            }
            (Some((element, 3)), Some((_, lanes))) if lanes != 3 => {
                let padded = self.builder.pad(value);
                self.reinterpret(padded, Type::vector(element, 4), to)
            }
            (Some((_, lanes)), Some((element, 3))) if lanes != 3 => {
                let padded = self.reinterpret(value, from, Type::vector(element, 4));
                self.builder.unpad(padded)
            }
            (Some(_), Some(_)) => {
                let ty = self.value_type(to);
                self.builder.op(Op::Bitcast, ty, &[value])
            }
        }
    }
}

/// The bits of the number 1.
fn one(scalar: Scalar) -> u64 {
    match scalar {
        Scalar::BFloat => 0x3F80,
        Scalar::Half => 0x3C00,
        Scalar::Float => 1f32.to_bits().into(),
        Scalar::Double => 1f64.to_bits(),
        _ => 1,
    }
}
