//! The instructions that make pointers and follow them.

use spirv::{FPRoundingMode, MemorySemantics, Op, OpenclStd100Op as Std};

use super::Legalizer;
use crate::build::MemoryAccess;
use crate::ir::{AddressSpace, Operand, Type, TypeId, Value, is_comparison};
use crate::target::vulkan::data::{DatumName, NOT_AN_ADDRESS, Step, operation, steps};
use crate::target::vulkan::reference::{PushConstantKind, Reference};
use crate::target::vulkan::shader::{Pointer, Values};
use crate::target::vulkan::shape::{Form, Space};

impl<'a> Legalizer<'a> {
    pub(super) fn form_of(&self, pointer: Value) -> Form {
        self.out.shape.form(self.source.pointee(pointer).0, self.class_of(pointer))
    }

    pub(super) fn pointer(&mut self, pointer: Value) -> Pointer {
        let is_constant = self.source.pointee(pointer).0 == AddressSpace::Constant;
        let is_read_only = is_constant || self.is_read_only[pointer.index()];
        let form = self.form_of(pointer);
        Pointer {
            value: self.value(pointer),
            form,
            is_read_only,
            needs_guard: self.needs_guard(pointer, form),
        }
    }

    /// The address of a variable in the module's data, or a constant that is made from one.
    pub(super) fn known_address(&mut self, constant: Value, ty: TypeId) -> Value {
        let pointer = match operation(self.source, constant) {
            (Op::ConvertPtrToU, &[Operand::Value(pointer)]) => pointer,
            _ => constant,
        };
        let address = match self.prepared.statics.address(&self.prepared.ir, pointer) {
            Some((Some(datum), offset)) => {
                let position = self.out.late_constant(Reference::Datum(datum), self.out.address_type);
                let data = self.out.launch(PushConstantKind::ConstantData);
                let start = self.out.binary(Op::IAdd, data, position);
                self.out.add_constant(start, offset)
            }
            Some((None, number)) => self.out.builder.constant(self.out.address_type, number),
            None => return self.out.refuse(NOT_AN_ADDRESS, ty),
        };
        self.out.resize(address, self.out.lane_bits(ty))
    }

    /// The bytes of one of the function's own tables, from where a pointer leads.
    pub(super) fn known_bytes(&self, pointer: Value) -> Option<&'a [u8]> {
        if self.source.pointee(pointer).0 != AddressSpace::Constant {
            return None;
        }
        // Each load asks, so following all the steps of `*p++` would take quadratic time.
        let (Some(DatumName::Static(index)), offset) =
            self.prepared.statics.address_within(16, &self.prepared.ir, pointer)?
        else {
            return None;
        };
        let datum = &self.prepared.data[index as usize];
        datum.bytes.get(usize::try_from(offset).ok()?..).filter(|_| datum.relocations.is_empty())
    }

    pub(super) fn access_chain(&mut self, chain: Value) -> Value {
        let (base, form) = (self.operand(chain, 0), self.form_of(chain));
        self.is_read_only[chain.index()] = self.is_read_only[base.index()];
        let mut pointer = Pointer::new(self.passed(base, self.class_of(chain)), form);
        for step in steps(self.source, self.source[chain].op, self.source.operands(chain)) {
            pointer = match step {
                Step::Constant(bytes) => self.out.advance(pointer, bytes),
                Step::Scaled(index, stride) => {
                    let index = self.value(index);
                    self.out.advance_by(pointer, index, stride)
                }
            };
        }
        pointer.value
    }

    pub(super) fn cast_pointer(&mut self, cast: Value) -> Value {
        let (op, original) = (self.source[cast].op, self.operand(cast, 0));
        if op == Op::ConvertUToPtr {
            let integer = self.value(original);
            let bits = self.out.resize(integer, 64);
            return self.out.pointer_at(bits, self.form_of(cast));
        }
        self.is_read_only[cast.index()] = self.is_read_only[original.index()];
        let pointer = self.pointer(original);
        match op {
            Op::ConvertPtrToU => {
                let (address, ty) = (self.out.address_of(pointer.value, pointer.form), self.type_of(cast));
                self.out.resize(address, self.out.lane_bits(ty))
            }
            Op::GenericPtrMemSemantics => {
                let is_local = self.out.is_in(pointer, Space::Local);
                let kinds = [MemorySemantics::WORKGROUP_MEMORY, MemorySemantics::CROSS_WORKGROUP_MEMORY];
                let [local, other] = kinds.map(|memory| self.out.word(memory.bits()));
                self.out.select(is_local, local, other)
            }
            Op::GenericCastToPtrExplicit => {
                let is_there = self.is_in_space(pointer, self.source.pointee(cast).0);
                let (address, null) =
                    (self.out.address_of(pointer.value, pointer.form), self.out.builder.int(64, 0));
                let address = self.out.select(is_there, address, null);
                self.out.pointer_at(address, self.form_of(cast))
            }
            _ => self.out.change_form(pointer.value, pointer.form, self.form_of(cast)),
        }
    }

    fn is_in_space(&mut self, pointer: Pointer, space: AddressSpace) -> Value {
        let [is_private, is_local] =
            [Space::Private, Space::Local].map(|space| self.out.is_in(pointer, space));
        match space {
            AddressSpace::Private => is_private,
            AddressSpace::Local => is_local,
            _ => {
                let is_in_region = self.out.binary(Op::LogicalOr, is_private, is_local);
                self.out.unary(Op::LogicalNot, is_in_region)
            }
        }
    }

    /// Two pointers into one region are in the order of their indices, so a comparison needs no addresses.
    pub(super) fn compare_indices(&mut self, comparison: Value) -> Option<Value> {
        let op = self.source[comparison].op;
        if !is_comparison(op) {
            return None;
        }
        let [left, right] = [0, 1].map(|side| self.operand(comparison, side));
        let pointer_of =
            |address: Value| (self.source[address].op == Op::ConvertPtrToU).then(|| self.operand(address, 0));
        let (left, right) = (pointer_of(left)?, pointer_of(right)?);
        if !matches!(self.form_of(left), form @ Form::Index(..) if form == self.form_of(right)) {
            return None;
        }
        let signed = match op {
            Op::ULessThan => Op::SLessThan,
            Op::ULessThanEqual => Op::SLessThanEqual,
            Op::UGreaterThan => Op::SGreaterThan,
            Op::UGreaterThanEqual => Op::SGreaterThanEqual,
            other => other,
        };
        let [left, right] = [left, right].map(|pointer| self.value(pointer));
        Some(self.out.compare(signed, left, right))
    }

    fn access(&self, access: Value) -> MemoryAccess {
        let last = self.source.operands(access).len() - 1;
        let alignment = self.literal(access, last).unwrap_or(1).into();
        MemoryAccess { alignment, volatile: self.source.is_volatile(access) }
    }

    pub(super) fn load(&mut self, load: Value) -> Value {
        if let Some(builtin) = self.prepared.ir.loaded_builtin(load) {
            let ty = self.type_of(load);
            return self.out.work_item_value(builtin, ty);
        }
        let (from, ty, access) =
            (self.operand(load, 0), self.stored_type(self.source.type_of(load)), self.access(load));
        let loaded = match self.known_bytes(from).filter(|bytes| bytes.len() as u64 >= self.out.size_of(ty)) {
            Some(bytes) => self.out.constant_of_bytes(bytes, ty),
            None => {
                let pointer = self.pointer(from);
                self.out.load(pointer, ty, access)
            }
        };
        match self.source.describe(self.source.type_of(load)) {
            Type::Pointer(..) => self.out.pointer_at(loaded, self.form_of(load)),
            Type::Sampler | Type::Image(_) => self.out.resize(loaded, 32),
            _ => loaded,
        }
    }

    /// In memory, a sampler or an image is as wide as a pointer.
    fn stored_type(&mut self, ty: TypeId) -> TypeId {
        match self.source.describe(ty) {
            Type::Sampler | Type::Image(_) => self.out.address_type,
            _ => self.ty(ty),
        }
    }

    pub(super) fn store(&mut self, store: Value) {
        let (target, stored) = (self.pointer(self.operand(store, 0)), self.operand(store, 1));
        let value = match self.source.describe(self.source.type_of(stored)) {
            // Lowering stores an aggregate only to clear it.
            Type::Struct | Type::Array(..) => {
                let size = self.source.layout(self.source.type_of(stored)).size;
                return self.out.store_bytes(target, &vec![0; size as usize], self.access(store));
            }
            Type::Pointer(..) => {
                let pointer = self.pointer(stored);
                self.out.address_of(pointer.value, pointer.form)
            }
            Type::Sampler | Type::Image(_) => {
                let word = self.value(stored);
                self.out.resize(word, 64)
            }
            _ => self.value(stored),
        };
        self.out.store(target, value, self.access(store));
    }

    pub(super) fn copy(&mut self, copy: Value) {
        /// A driver can fold what it sees stored, and keep the array in registers.
        const LONGEST_SPELLED_OUT: u64 = 1024;
        let [target, source] = [0, 1].map(|side| self.pointer(self.operand(copy, side)));
        let (size, access) = (self.input(copy, 2), self.access(copy));
        let Some(size) = self.source.bits(self.operand(copy, 2)) else {
            return self.out.copy_elements(target, source, size, 1, access);
        };
        let known = self.known_bytes(self.operand(copy, 1)).filter(|_| size <= LONGEST_SPELLED_OUT);
        match known.and_then(|bytes| bytes.get(..size as usize)) {
            Some(bytes) => self.out.store_bytes(target, bytes, access),
            None => self.out.copy(target, source, size, access),
        }
    }

    /// An instruction of `OpenCL.std` that loads or stores.
    pub(super) fn function_with_pointer(&mut self, call: Value, op: Std, through: Value) -> Option<Value> {
        let source = self.source;
        let others = source.inputs(call).skip(1).filter(|&input| input != through);
        let others: Values = others.map(|input| self.value(input)).collect();
        let (pointer, pointee) = (self.pointer(through), source.pointee(through).1);
        let access = MemoryAccess::aligned(source.layout(pointee).alignment);
        match op {
            Std::prefetch => None,
            Std::fract | Std::frexp | Std::lgamma_r | Std::modf | Std::remquo | Std::sincos => {
                let second_type = self.ty(pointee);
                let (first, second) = self.out.two_results(op, &others, second_type);
                self.out.store(pointer, second, access);
                Some(first)
            }
            _ => self.vector_access(call, op, pointer, &others, access),
        }
    }

    /// `vloadn`, `vstoren` and their kin for halves. `inputs` has the data to store, if any, and then the offset.
    fn vector_access(
        &mut self,
        call: Value,
        op: Std,
        pointer: Pointer,
        inputs: &[Value],
        mut access: MemoryAccess,
    ) -> Option<Value> {
        use Std::*;
        let (&offset, data) = inputs.split_last().expect("it has an offset");
        let ty = if let &[data] = data { self.out.type_of(data) } else { self.type_of(call) };
        let lanes = self.out.lanes_of(ty).1;
        let is_aligned = matches!(op, vloada_halfn | vstorea_halfn | vstorea_halfn_r);
        let stride = access.alignment * u64::from(if is_aligned { lanes.next_power_of_two() } else { lanes });
        if is_aligned {
            access.alignment = stride;
        }
        let pointer = self.out.advance_by(pointer, offset, stride);
        if op == vloadn {
            return Some(self.out.load(pointer, ty, access));
        }
        if op == vstoren {
            self.out.store(pointer, data[0], access);
            return None;
        }
        let short = self.out.int_type(16);
        let halves = self.out.vector_type(short, lanes);
        if data.is_empty() {
            let bits = self.out.load(pointer, halves, access);
            return Some(self.out.by_lanes(ty, &[bits], |out, _, bits| out.float_of_half(bits[0])));
        }
        let rounding =
            self.literal(call, 5).and_then(FPRoundingMode::from_u32).unwrap_or(FPRoundingMode::RTE);
        let bits = self.out.by_lanes(halves, data, |out, _, lane| out.half_bits(lane[0], rounding));
        self.out.store(pointer, bits, access);
        None
    }
}
