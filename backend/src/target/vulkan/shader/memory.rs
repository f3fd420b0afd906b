//! Loads, stores and copies, of any type at any alignment.

use spirv::{Capability, Op, Scope, StorageClass};

use super::pointers::InRegion;
use super::vectors::Lanes;
use super::{Place, Pointer, Shader, operands};
use crate::build::MemoryAccess;
use crate::ir::{Layout, StructLayout, TypeId, Value};
use crate::target::vulkan::cells::{Cell, Cells, WIDEST_CELL, grain_of};
use crate::target::vulkan::flow::Class;
use crate::target::vulkan::reference::{Qualifier, Reference};
use crate::target::vulkan::shape::{Form, Space};

/// A cell, or some of its bits.
pub(in crate::target::vulkan) struct Field {
    pub class: Class,
    pub space: Space,
    pub cell: Cell,
    pub index: Value,
    /// Where its bits begin, unless it is the whole cell.
    pub shift: Option<Value>,
}

/// The offsets and sizes of the accesses that cover some bytes.
pub(in crate::target::vulkan) fn chunks(size: u64) -> impl Iterator<Item = (u64, u64)> {
    let chunk =
        move |offset: u64| (offset < size).then(|| (offset, 1 << (size - offset).min(WIDEST_CELL).ilog2()));
    std::iter::successors(chunk(0), move |&(offset, bytes)| chunk(offset + bytes))
}

/// No device gains from knowing more than a cell's alignment, and a host need not give its buffers more.
fn after(access: MemoryAccess, offset: u64) -> MemoryAccess {
    MemoryAccess { alignment: grain_of(access.alignment | offset), ..access }
}

fn ones(bytes: u64) -> u64 {
    u64::MAX >> (64 - 8 * bytes)
}

impl Shader<'_> {
    pub fn load(&mut self, pointer: Pointer, ty: TypeId, access: MemoryAccess) -> Value {
        let loaded = self.at_place(pointer, access.volatile, &mut |this, place| {
            Some(match place {
                Place::Buffer { address, qualifier } => this.load_buffer(address, qualifier, ty, access),
                Place::Region(region) => this.load_region(region, ty, access),
                Place::Nowhere => this.builder.undefined(ty),
            })
        });
        loaded.expect("each place gives a value")
    }

    pub fn store(&mut self, pointer: Pointer, value: Value, access: MemoryAccess) {
        self.at_place(
            Pointer { is_read_only: false, needs_guard: false, ..pointer },
            access.volatile,
            &mut |this, place| {
                match place {
                    Place::Buffer { address, qualifier } => {
                        this.store_buffer(address, qualifier, value, access)
                    }
                    Place::Region(region) => this.store_region(region, value, access),
                    Place::Nowhere => {}
                }
                None
            },
        );
    }

    /// An integer or a vector of words, for so many bytes.
    pub fn chunk_type(&mut self, bytes: u64) -> TypeId {
        if bytes < 4 {
            self.int_type(8 * bytes as u32)
        } else {
            self.builder.vector_type(self.word_type, bytes as u32 / 4)
        }
    }

    /// An array whose indices are all constants stays in registers, so a short copy is no loop.
    pub fn copy(&mut self, target: Pointer, source: Pointer, size: u64, access: MemoryAccess) {
        let is_tagged = |pointer: Pointer| matches!(pointer.form, Form::Tagged(_));
        let longest_without_loop = if is_tagged(target) || is_tagged(source) { 32 } else { 512 };
        let mut copied = 0;
        if size > longest_without_loop {
            let count = self.word((size / WIDEST_CELL) as u32);
            self.copy_elements(target, source, count, WIDEST_CELL, access);
            copied = size - size % WIDEST_CELL;
        }
        for (offset, bytes) in chunks(size - copied) {
            let [target, source] = [target, source].map(|pointer| self.advance(pointer, copied + offset));
            let (ty, access) = (self.chunk_type(bytes), after(access, copied + offset));
            let chunk = self.load(source, ty, access);
            self.store(target, chunk, access);
        }
    }

    pub fn copy_elements(
        &mut self,
        target: Pointer,
        source: Pointer,
        count: Value,
        size: u64,
        access: MemoryAccess,
    ) {
        let start = self.like(count, 0);
        self.count(start, count, |this, index| {
            let [target, source] = [target, source].map(|pointer| this.advance_by(pointer, index, size));
            this.copy(target, source, size, after(access, size));
            this.with(Op::IAdd, index, 1)
        });
    }

    pub fn constant_of_bytes(&mut self, bytes: &[u8], ty: TypeId) -> Value {
        let (element, _) = self.lanes_of(ty);
        let lane = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let lanes = bytes[..self.size_of(ty) as usize].chunks(self.lane_bits(ty) as usize / 8);
        let lanes: Lanes = lanes.map(|bytes| self.builder.constant(element, lane(bytes))).collect();
        self.vector(&lanes)
    }

    pub fn store_bytes(&mut self, target: Pointer, bytes: &[u8], access: MemoryAccess) {
        for (offset, size) in chunks(bytes.len() as u64) {
            let (ty, target) = (self.chunk_type(size), self.advance(target, offset));
            let chunk = self.constant_of_bytes(&bytes[offset as usize..], ty);
            self.store(target, chunk, after(access, offset));
        }
    }

    pub fn buffer_pointer(&mut self, address: Value, qualifier: Option<Qualifier>, ty: TypeId) -> Value {
        match self.lane_bits(ty) {
            8 => self.require(Capability::StorageBuffer8BitAccess),
            16 => self.require(Capability::StorageBuffer16BitAccess),
            _ => {}
        }
        let pointer_type = self.pointer_type(StorageClass::PhysicalStorageBuffer, ty);
        let Some(qualifier) = qualifier else {
            return self.builder.instruction(Op::ConvertUToPtr, pointer_type, &[address.into()]);
        };
        let block = TypeId(self.refer(Reference::Block(qualifier), Op::TypeStruct, Some(ty)));
        let whole: Layout = self.builder.instructions.layout(ty);
        self.builder.instructions.set_struct_layout(block, StructLayout { whole, offsets: vec![0] });
        let block_pointer = self.pointer_type(StorageClass::PhysicalStorageBuffer, block);
        let block = self.builder.instruction(Op::ConvertUToPtr, block_pointer, &[address.into()]);
        let member = self.word(0);
        self.builder.instruction(Op::AccessChain, pointer_type, &operands(&[block, member]))
    }

    /// The type in which narrow lanes move, if they fill whole words. That is quicker, and needs no capability.
    fn as_words(&mut self, ty: TypeId, access: MemoryAccess) -> Option<TypeId> {
        let size = self.size_of(ty);
        let fills_words = self.lane_bits(ty) < 32 && access.alignment >= 4 && size.is_multiple_of(4);
        fills_words.then(|| self.vector_type(self.word_type, size as u32 / 4))
    }

    /// A shader's scalars are aligned, so one that is not goes in pieces.
    fn load_buffer(
        &mut self,
        address: Value,
        qualifier: Option<Qualifier>,
        ty: TypeId,
        access: MemoryAccess,
    ) -> Value {
        let load = |this: &mut Self, ty: TypeId, index: u32| {
            let offset = u64::from(index) * this.size_of(ty);
            let address = this.add_constant(address, offset);
            let pointer = this.buffer_pointer(address, qualifier, ty);
            this.builder.load(pointer, after(access, offset))
        };
        if let Some(words) = self.as_words(ty, access) {
            let words = self.of_parts(words, load);
            return self.reinterpret(words, ty);
        }
        if 8 * access.alignment >= self.lane_bits(ty).into() {
            return self.of_parts(ty, load);
        }
        let piece_type = self.chunk_type(access.alignment);
        let count = (self.size_of(ty) / access.alignment) as u32;
        let piece = |index| {
            let piece = load(self, piece_type, index);
            self.resize(piece, 32)
        };
        let pieces = (0..count).map(piece).collect();
        self.join(pieces, access.alignment, ty)
    }

    fn store_buffer(
        &mut self,
        address: Value,
        qualifier: Option<Qualifier>,
        mut value: Value,
        access: MemoryAccess,
    ) {
        if let Some(words) = self.as_words(self.type_of(value), access) {
            value = self.reinterpret(value, words);
        }
        let pieces: Lanes = if 8 * access.alignment >= self.width(value).into() {
            (0..self.parts_of(self.type_of(value)).1).map(|index| self.part(value, index)).collect()
        } else {
            let pieces = self.cut(value, access.alignment).into_iter();
            pieces.map(|piece| self.resize(piece, 8 * access.alignment as u32)).collect()
        };
        for (piece, index) in pieces.into_iter().zip(0..) {
            let ty = self.type_of(piece);
            let offset = index * self.size_of(ty);
            let address = self.add_constant(address, offset);
            let pointer = self.buffer_pointer(address, qualifier, ty);
            self.builder.store(pointer, piece, after(access, offset));
        }
    }

    fn cell_type(&mut self, cell: Cell) -> TypeId {
        let element = self.int_type(cell.bits.into());
        self.builder.vector_type(element, cell.lanes.into())
    }

    pub fn cell_pointer(&mut self, field: &Field) -> Value {
        let class = if field.space == Space::Local { StorageClass::Workgroup } else { StorageClass::Private };
        let ty = self.cell_type(field.cell);
        self.element(Reference::Region(field.class, field.space), class, ty, field.index)
    }

    /// The `size` bytes that lie `offset` bytes after a pointer, as far as they are within the cell of the first.
    pub fn field(&mut self, region: InRegion, offset: u64, size: u64) -> Field {
        let InRegion { class, space, cells: Cells { cell, unit, .. }, index } = region;
        let units = self.add_constant(index, offset / u64::from(unit));
        let index = self.with(Op::ShiftRightLogical, units, (cell.bytes() / u64::from(unit)).ilog2().into());
        let shift = (size < cell.bytes()).then(|| self.bits_before(region, offset));
        Field { class, space, cell, index, shift }
    }

    /// How far into its cell a byte lies.
    fn bits_before(&mut self, InRegion { cells, index, .. }: InRegion, offset: u64) -> Value {
        let unit = u64::from(cells.unit);
        let units = self.add_constant(index, offset / unit);
        let within = self.with(Op::BitwiseAnd, units, cells.cell.bytes() / unit - 1);
        self.with(Op::IMul, within, 8 * unit)
    }

    /// For a piece that may be misaligned: where it begins in its cell, and the field of its last byte.
    fn overhang(&mut self, region: InRegion, offset: u64, size: u64) -> Option<(Value, Field)> {
        let Cells { cell, unit, alignment } = region.cells;
        if size <= alignment.into() {
            return None;
        }
        let shift = self.bits_before(region, offset);
        if self.builder.bits(shift).is_some_and(|shift| shift + 8 * size <= cell.bits.into()) {
            return None;
        }
        let last = self.field(region, offset + size - u64::from(unit), unit.into());
        Some((self.resize(shift, cell.bits.into()), last))
    }

    /// The size of the pieces in which a value is moved.
    fn piece_size(&self, cells: Cells, ty: TypeId, access: MemoryAccess) -> u64 {
        access.alignment.min(grain_of(self.size_of(ty))).max(cells.unit.into()).min(cells.cell.bytes())
    }

    /// Volatility means something only where other work-items can write.
    fn cell_operands(&self, space: Space, access: MemoryAccess, values: &[Value]) -> super::Operands {
        let mut all = operands(values);
        if access.volatile && space == Space::Local {
            all.push(crate::ir::Operand::Literal(spirv::MemoryAccess::VOLATILE.bits()));
        }
        all
    }

    fn load_cell(&mut self, field: &Field, access: MemoryAccess) -> Value {
        let (ty, pointer) = (self.cell_type(field.cell), self.cell_pointer(field));
        self.builder.instruction(Op::Load, ty, &self.cell_operands(field.space, access, &[pointer]))
    }

    pub fn load_region(&mut self, region: InRegion, ty: TypeId, access: MemoryAccess) -> Value {
        let cells = region.cells;
        let size = self.piece_size(cells, ty, access);
        let mut pieces = Lanes::new();
        for offset in (0..self.size_of(ty)).step_by(size as usize) {
            let mut field = self.field(region, offset, size);
            let mut cell = self.load_cell(&field, access);
            if let Some((shift, last)) = self.overhang(region, offset, size) {
                let next = self.load_cell(&last, access);
                cell = self.funnel(cell, next, shift);
                field.shift = field.shift.map(|_| self.word(0));
            }
            if self.size_of(ty) == cells.cell.bytes() && field.shift.is_none() {
                return self.reinterpret(cell, ty);
            }
            match field.shift {
                Some(shift) => pieces.push(self.extract_bits(cell, shift, size)),
                None => pieces.extend(self.cut(cell, (cells.cell.bits / 8).into())),
            }
        }
        self.join(pieces, size.min((cells.cell.bits / 8).into()), ty)
    }

    /// The low half of two integers that are shifted right together. No shift is by a whole width, which is undefined.
    fn funnel(&mut self, low: Value, high: Value, shift: Value) -> Value {
        let rest = self.with(Op::BitwiseXor, shift, (self.width(low) - 1).into());
        let (low, high) =
            (self.binary(Op::ShiftRightLogical, low, shift), self.with(Op::ShiftLeftLogical, high, 1));
        let high = self.binary(Op::ShiftLeftLogical, high, rest);
        self.binary(Op::BitwiseOr, low, high)
    }

    /// As a word.
    pub fn extract_bits(&mut self, cell: Value, shift: Value, bytes: u64) -> Value {
        let shift = self.resize(shift, self.width(cell));
        let lowered = self.binary(Op::ShiftRightLogical, cell, shift);
        let masked = self.with(Op::BitwiseAnd, lowered, ones(bytes));
        self.resize(masked, 32)
    }

    /// The mask that clears some bytes of a cell, and a piece at their place.
    pub fn place_bits(&mut self, piece: Value, shift: Value, bytes: u64, cell_bits: u32) -> (Value, Value) {
        let [piece, shift] = [piece, shift].map(|value| self.resize(value, cell_bits));
        let ones = self.like(piece, ones(bytes));
        let [mask, placed] = [ones, piece].map(|bits| self.binary(Op::ShiftLeftLogical, bits, shift));
        (self.unary(Op::Not, mask), placed)
    }

    pub fn store_region(&mut self, region: InRegion, value: Value, access: MemoryAccess) {
        let cells = region.cells;
        let (ty, cell) = (self.type_of(value), cells.cell);
        let (size, cell_type) = (self.piece_size(cells, ty, access), self.cell_type(cell));
        let pieces: Lanes = if size < cell.bytes() {
            self.cut(value, size)
        } else if self.size_of(ty) == size {
            [self.reinterpret(value, cell_type)].into_iter().collect()
        } else {
            let lanes = self.cut(value, (cell.bits / 8).into());
            let whole_cell = |lanes: &[Value]| self.join(lanes.into(), (cell.bits / 8).into(), cell_type);
            lanes.chunks(cell.lanes.into()).map(whole_cell).collect()
        };
        for (piece, offset) in pieces.into_iter().zip((0..).step_by(size as usize)) {
            let field = self.field(region, offset, size);
            let Some((shift, last)) = self.overhang(region, offset, size) else {
                self.store_piece(&field, piece, size, access);
                continue;
            };
            let fits = self.compare_with(Op::ULessThanEqual, shift, u64::from(cell.bits) - 8 * size);
            self.choose(fits, |this, fits| {
                match fits {
                    true => this.store_piece(&field, piece, size, access),
                    false => this.store_across([&field, &last], piece, size, shift, access),
                }
                None
            });
        }
    }

    fn store_piece(&mut self, field: &Field, piece: Value, size: u64, access: MemoryAccess) {
        let Some(shift) = field.shift else { return self.store_cell(field, piece, access) };
        let (kept, placed) = self.place_bits(piece, shift, size, field.cell.bits.into());
        self.store_bits(field, kept, placed, access);
    }

    fn store_across(
        &mut self,
        [first, last]: [&Field; 2],
        piece: Value,
        size: u64,
        shift: Value,
        access: MemoryAccess,
    ) {
        let width = self.width(shift);
        let (kept, placed) = self.place_bits(piece, shift, size, width);
        self.store_bits(first, kept, placed, access);

        let (piece, ones, width) =
            (self.resize(piece, width), self.like(shift, ones(size)), self.like(shift, width.into()));
        let stored = self.binary(Op::ISub, width, shift);
        let [mask, placed] = [ones, piece].map(|bits| self.binary(Op::ShiftRightLogical, bits, stored));
        let kept = self.unary(Op::Not, mask);
        self.store_bits(last, kept, placed, access);
    }

    fn store_cell(&mut self, field: &Field, value: Value, access: MemoryAccess) {
        let pointer = self.cell_pointer(field);
        self.builder.effect(Op::Store, &self.cell_operands(field.space, access, &[pointer, value]));
    }

    fn store_bits(&mut self, field: &Field, kept: Value, placed: Value, access: MemoryAccess) {
        if field.space == Space::Local {
            return self.store_beside_others(field, kept, placed);
        }
        let old = self.load_cell(field, access);
        let cleared = self.binary(Op::BitwiseAnd, old, kept);
        let new = self.binary(Op::BitwiseOr, cleared, placed);
        self.store_cell(field, new, access);
    }

    /// Other work-items may be writing the rest of the cell, or the same part, which must then have one of their values.
    fn store_beside_others(&mut self, field: &Field, kept: Value, placed: Value) {
        let (ty, scope, relaxed) = (self.type_of(placed), self.word(Scope::Workgroup as u32), self.word(0));
        self.until(|this| {
            let cell = this.cell_pointer(field);
            let expected = this.builder.instruction(Op::AtomicLoad, ty, &operands(&[cell, scope, relaxed]));
            let others = this.binary(Op::BitwiseAnd, expected, kept);
            let desired = this.binary(Op::BitwiseOr, others, placed);
            let inputs = operands(&[cell, scope, relaxed, relaxed, desired, expected]);
            let found = this.builder.instruction(Op::AtomicCompareExchange, ty, &inputs);
            this.compare(Op::IEqual, found, expected)
        });
    }
}
