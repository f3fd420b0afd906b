//! Constants, and the variables at module scope that they initialize.
//!
//! A constant has its type's own form where it can. A union, a sparse array or a very long one cannot, and
//! becomes a packed struct of its pieces with zeros between them. Its variable is used through a cast.

use spirv::{Op, SamplerAddressingMode, SamplerFilterMode};
use spvc_backend::{AddressSpace as IrSpace, Definition, Type as IrType, TypeId, Value, limits};

use super::Lowerer;
use super::types::ir_space;
use crate::tree::{Address, Constant, Object, StaticId};
use crate::types::{BitRange, Opaque, Type};

#[derive(Clone, Copy)]
pub(super) enum StaticState {
    Unused,
    BeingDefined,
    Defined(Value),
}

/// Where a constant goes within the whole, and the IR's type for it there.
#[derive(Clone, Copy)]
struct Subobject {
    ty: Type,
    stored: TypeId,
    offset: u64,
}

/// A run of a constant's bytes.
struct Piece {
    value: Value,
    offset: u64,
    size: u64,
}

/// How a constant came out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// As one piece of its object's type.
    Whole,
    Scattered,
}

impl Lowerer<'_> {
    /// Lowers a variable at file scope.
    pub(super) fn variable(mut self, value: &Constant, alignment: u64) -> Definition {
        let ty = self.checked.header.ty;
        let variable = self.define(ir_space(ty), ty, alignment, Some(value));
        self.builder.finish_variable(variable)
    }

    /// As [`Self::variable`], but with its own type if that can hold the value, since other linkers make no casts.
    pub(super) fn exported_variable(mut self, value: &Constant, alignment: u64) -> Definition {
        let ty = self.checked.header.ty;
        let (mut initializer, own) = (self.initial_value(ty, value), self.memory_type(ty));
        if self.builder.type_of(initializer) != own {
            initializer = self.builder.retype_constant(initializer, own).unwrap_or(initializer);
        }
        let stored = self.builder.type_of(initializer);
        let variable = self.builder.static_variable(ir_space(ty), stored, alignment, Some(initializer));
        self.builder.finish_variable(variable)
    }

    /// The variable of a static, whose pointee may not be the static's type.
    pub(super) fn static_variable(&mut self, id: StaticId) -> Value {
        let object = &self.tree[id];
        let space = ir_space(object.ty);
        self.nested_at(object.at, |this| match this.statics[id.0 as usize] {
            StaticState::Defined(variable) => variable,
            StaticState::BeingDefined => {
                this.builder
                    .error("this initializer leads back to its own address, which SPIR-V cannot express");
                this.define(space, object.ty, object.alignment, None)
            }
            StaticState::Unused => {
                this.statics[id.0 as usize] = StaticState::BeingDefined;
                let variable = this.define(space, object.ty, object.alignment, object.value.as_ref());
                if let Some(name) = &this.static_names[id.0 as usize] {
                    this.builder.name(variable, name);
                }
                this.statics[id.0 as usize] = StaticState::Defined(variable);
                variable
            }
        })
    }

    /// A new variable at module scope, whose pointee is the type that its initializer comes out with.
    pub(super) fn define(
        &mut self,
        space: IrSpace,
        ty: Type,
        alignment: u64,
        value: Option<&Constant>,
    ) -> Value {
        let stored = self.memory_type(ty);
        let initializer = value.map(|value| self.initial_value(ty, value));
        let stored = initializer.map_or(stored, |initializer| self.builder.type_of(initializer));
        self.builder.static_variable(space, stored, alignment, initializer)
    }

    fn initial_value(&mut self, ty: Type, value: &Constant) -> Value {
        let (stored, mut pieces) = (self.memory_type(ty), Vec::new());
        match self.add_pieces(Subobject { ty, stored, offset: 0 }, value, &mut pieces) {
            Form::Whole => pieces[0].value,
            Form::Scattered => self.join(&pieces, self.size_of(ty)),
        }
    }

    /// The value of a scalar, a pointer, a sampler or an event, from its bits.
    pub(super) fn constant_value(&mut self, ty: Type, bits: u64) -> Value {
        let value_type = self.value_type(ty);
        match ty.as_opaque() {
            Some(Opaque::Sampler) => self.sampler(bits),
            // Drivers have all bits set in a reservation that is not valid, and take a null one for the first packet.
            Some(Opaque::Reservation) => {
                let invalid = self.size(u64::MAX);
                self.pun(invalid, self.dialect.size_type(), ty)
            }
            _ if bits == 0 => self.builder.zero(value_type),
            _ if ty.is_pointer() => {
                let address = self.size(bits);
                self.builder.constant_op(Op::ConvertUToPtr, value_type, &[address])
            }
            _ => self.builder.constant(value_type, bits),
        }
    }

    /// The value of a constant that is no array and no record.
    pub(super) fn constant_as_value(&mut self, ty: Type, constant: &Constant) -> Value {
        if let Some(bits) = constant.bits() {
            return self.constant_value(ty, bits);
        }
        let stored = self.memory_type(ty);
        self.leaf(stored, constant)
    }

    /// The fields are those of the `CLK_` macros.
    pub(super) fn sampler(&mut self, bits: u64) -> Value {
        const NORMALIZED: u64 = 0x01;
        const ADDRESSING: u64 = 0x0E;
        const LINEAR: u64 = 0x20;
        let addressing = SamplerAddressingMode::from_u32((bits & ADDRESSING) as u32 >> 1)
            .unwrap_or(SamplerAddressingMode::None);
        let filter = if bits & LINEAR == 0 { SamplerFilterMode::Nearest } else { SamplerFilterMode::Linear };
        self.builder.sampler(addressing, bits & NORMALIZED != 0, filter)
    }

    /// A constant that is zero, or is no array and no record.
    fn leaf(&mut self, stored: TypeId, constant: &Constant) -> Value {
        match (constant, self.builder.describe(stored)) {
            (Constant::Zero | Constant::Bits(0), _) => self.builder.zero(stored),
            (&Constant::Bits(bits), IrType::Pointer(..)) => {
                let address = self.size(bits);
                self.builder.constant_op(Op::ConvertUToPtr, stored, &[address])
            }
            (&Constant::Bits(bits), IrType::Sampler) => self.sampler(bits),
            (&Constant::Bits(bits), _) => self.builder.constant(stored, bits),
            (Constant::Address(address), _) => self.constant_address(**address, stored),
            (Constant::Aggregate(_), _) => {
                let (element, count) = self.builder.shape(stored);
                let lanes: Vec<Value> =
                    (0..count).map(|lane| self.leaf(element, constant.part(lane.into()))).collect();
                self.builder.composite(stored, &lanes)
            }
        }
    }

    fn constant_address(&mut self, address: Address, stored: TypeId) -> Value {
        let variable = match self.tree.resolved(address.object) {
            Object::Static(id) => self.static_variable(id),
            Object::Global(name, ty) => {
                let pointee = self.memory_type(ty);
                self.builder.global_address(&name.text(), ir_space(ty), pointee, self.alignment_of(ty))
            }
        };
        let (byte, (space, _)) = (self.memory_type(Type::CHAR), self.builder.pointee(variable));
        let byte_pointer = self.builder.ty(IrType::Pointer(space, byte));
        let mut pointer = self.builder.constant_op(Op::Bitcast, byte_pointer, &[variable]);
        if address.offset != 0 {
            let offset = self.size(address.offset as u64);
            pointer = self.builder.constant_op(Op::PtrAccessChain, byte_pointer, &[pointer, offset]);
        }
        let IrType::Pointer(wanted_space, wanted_pointee) = self.builder.describe(stored) else {
            return self.builder.constant_op(Op::ConvertPtrToU, stored, &[pointer]);
        };
        if wanted_space != space {
            let generic = self.builder.ty(IrType::Pointer(wanted_space, byte));
            pointer = self.builder.constant_op(Op::PtrCastToGeneric, generic, &[pointer]);
        }
        if wanted_pointee == byte {
            pointer
        } else {
            self.builder.constant_op(Op::Bitcast, stored, &[pointer])
        }
    }

    fn add_pieces(&mut self, object: Subobject, constant: &Constant, pieces: &mut Vec<Piece>) -> Form {
        let whole = match constant {
            Constant::Aggregate(parts) if object.ty.is_array() => {
                self.nested(|this| this.array(object, parts, pieces))
            }
            Constant::Aggregate(parts) if object.ty.is_aggregate() => {
                self.nested(|this| this.fields(object, parts, Form::Whole, pieces))
            }
            _ => Some(self.leaf(object.stored, constant)),
        };
        let Some(value) = whole else { return Form::Scattered };
        pieces.push(Piece { value, offset: object.offset, size: self.size_of(object.ty) });
        Form::Whole
    }

    /// The whole array, or `None` once its pieces are added.
    fn array(
        &mut self,
        object: Subobject,
        parts: &[(u64, Constant)],
        pieces: &mut Vec<Piece>,
    ) -> Option<Value> {
        /// So many zeros are spelled out for each element that is not zero.
        const ZEROS_PER_PART: u64 = 16;
        let (ty, length) = object.ty.as_array()?;
        let IrType::Array(stored, _) = self.builder.describe(object.stored) else {
            unreachable!("it is an array")
        };
        let (start, size) = (pieces.len(), self.size_of(ty));
        let forms = parts.iter().map(|(index, part)| {
            self.add_pieces(Subobject { ty, stored, offset: object.offset + index * size }, part, pieces)
        });
        if forms.max() == Some(Form::Scattered) {
            return None;
        }

        let elements: Vec<(u64, Value)> =
            parts.iter().zip(pieces.drain(start..)).map(|(part, piece)| (part.0, piece.value)).collect();
        let longest = limits::CONSTITUENTS as u64;
        if let Some(length) =
            length.filter(|&length| length <= longest.min((parts.len() as u64 + 1) * ZEROS_PER_PART))
        {
            return Some(self.run(stored, &elements, 0..length.max(1)));
        }
        for run in elements.chunk_by(|&(a, _), &(b, _)| b - a <= ZEROS_PER_PART && a / longest == b / longest)
        {
            let (first, end) = (run[0].0, run[run.len() - 1].0 + 1);
            let value = self.run(stored, run, first..end);
            pieces.push(Piece { value, offset: object.offset + first * size, size: (end - first) * size });
        }
        None
    }

    /// An array of the elements with these indices, of which those that are not given are zero.
    fn run(&mut self, element: TypeId, given: &[(u64, Value)], indices: std::ops::Range<u64>) -> Value {
        let mut elements = vec![self.builder.zero(element); (indices.end - indices.start) as usize];
        for &(index, value) in given {
            elements[(index - indices.start) as usize] = value;
        }
        let ty = self.builder.ty(IrType::Array(element, elements.len() as u64));
        self.builder.composite(ty, &elements)
    }

    /// The whole record if that is wanted and can be had, or `None` once its pieces are added.
    fn fields(
        &mut self,
        object: Subobject,
        parts: &[(u64, Constant)],
        wanted: Form,
        pieces: &mut Vec<Piece>,
    ) -> Option<Value> {
        let record = self.record(object.ty);
        let representation = self.representation_with_members(record);
        let (start, mut members) = (pieces.len(), Vec::new());
        for (index, part) in parts {
            let (field, member) = (record.fields[*index as usize], representation.member_of(*index as usize));
            if self.data_size_of(field.ty) == 0 {
                continue;
            }
            if let Some(range) = field.bits {
                self.add_bit_field(object.offset + field.offset, range, part, pieces);
                members.push(None);
                continue;
            }
            let stored = member
                .map_or_else(|| self.memory_type(field.ty), |member| representation.members[member as usize]);
            let inner = Subobject { ty: field.ty, stored, offset: object.offset + field.offset };
            // As one piece, a base would cover the fields that it lends its last bytes to.
            if member.is_none() && self.data_size_of(field.ty) < self.size_of(field.ty) {
                if let Constant::Aggregate(parts) = part {
                    self.nested(|this| this.fields(inner, parts, Form::Scattered, pieces));
                    members.push(None);
                }
                continue;
            }
            let form = self.add_pieces(inner, part, pieces);
            members.push(member.filter(|_| form == Form::Whole));
        }

        let members: Vec<u32> =
            members.into_iter().collect::<Option<_>>().filter(|_| wanted == Form::Whole)?;
        let mut values: Vec<Value> = representation.members.iter().map(|&ty| self.builder.zero(ty)).collect();
        for (member, piece) in members.into_iter().zip(pieces.drain(start..)) {
            values[member as usize] = piece.value;
        }
        Some(self.builder.composite(representation.ty, &values))
    }

    /// Adds a piece for each byte. The first may be shared with the bit-field before.
    fn add_bit_field(&mut self, offset: u64, range: BitRange, value: &Constant, pieces: &mut Vec<Piece>) {
        let Some(bits) = value.bits() else {
            return self.builder.error("a bit-field cannot be initialized with an address");
        };
        let shared =
            pieces.pop_if(|last| last.offset == offset).and_then(|last| self.builder.bits(last.value));
        let own = u128::from(bits & u64::MAX >> (64 - range.width)) << range.start;
        let bytes = (own | u128::from(shared.unwrap_or(0))).to_le_bytes();
        for (offset, byte) in (offset..offset + range.bytes()).zip(bytes) {
            pieces.push(Piece { value: self.number(Type::CHAR, byte.into()), offset, size: 1 });
        }
    }

    /// A constant of `size` bytes from its pieces, which are in order.
    fn join(&mut self, pieces: &[Piece], size: u64) -> Value {
        let (mut values, mut end) = (Vec::new(), 0);
        let ends = pieces.iter().map(|piece| (piece.offset, Some(piece))).chain([(size, None)]);
        for (offset, piece) in ends {
            if offset > end {
                let gap = self.builder.bytes_type(offset - end);
                values.push(self.builder.zero(gap));
            }
            values.extend(piece.map(|piece| piece.value));
            end = offset + piece.map_or(0, |piece| piece.size);
        }
        while values.len() > limits::STRUCT_MEMBERS {
            values = values
                .chunks(limits::STRUCT_MEMBERS)
                .map(|chunk| self.builder.packed_composite(chunk))
                .collect();
        }
        self.builder.packed_composite(&values)
    }
}
