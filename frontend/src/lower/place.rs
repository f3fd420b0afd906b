//! Places, and reading and writing them. What has no address and is no aggregate never touches memory.

use spirv::Op;
use spvc_backend::{Value, Variable};

use super::Lowerer;
use super::memory::Memory;
use super::types::{ir_space, shape};
use crate::syntax::Symbol;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Lanes, LocalId};
use crate::types::{BitRange, Opaque, Type};

#[derive(Clone, Copy)]
pub(super) enum Storage {
    Variable(Variable),
    Memory(Memory),
    /// Something that is only read.
    Value(Value),
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    storage: Storage,
    part: Part,
}

/// How much of what is stored a place is.
#[derive(Clone, Copy)]
enum Part {
    Whole,
    /// This many lanes of a vector.
    Swizzle(Lanes, u8),
    /// By an index as wide as a pointer.
    Lane(Value),
    /// A bit-field, which begins in the first byte.
    Bits(BitRange),
}

impl From<Storage> for Place {
    fn from(storage: Storage) -> Self {
        Place { storage, part: Part::Whole }
    }
}

impl Lowerer<'_> {
    #[inline]
    pub(super) fn local(&mut self, id: LocalId) -> Storage {
        self.locals[id.0 as usize].unwrap_or_else(|| self.new_local(id))
    }

    fn new_local(&mut self, id: LocalId) -> Storage {
        let local = self.tree[id];
        let wants_memory =
            (local.ty.is_volatile() || self.keeps_locals_in_memory) && local.ty.as_opaque().is_none();
        let storage = if local.address_taken || local.ty.is_aggregate() || wants_memory {
            let memory = self.allocate(local.ty, local.alignment);
            if let Some(name) = self.debug_name(id) {
                self.builder.name(memory.pointer, name.text());
            }
            Storage::Memory(memory)
        } else {
            let ty = self.value_type(local.ty);
            Storage::Variable(self.builder.variable(ty))
        };
        *self.locals[id.0 as usize].insert(storage)
    }

    /// Evaluates a place without reading it. Any other expression becomes a place that can only be read.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = self.tree[id];
        self.nested_at(expr.at, |this| match expr.kind {
            ExprKind::Local(local) => this.local(local).into(),
            ExprKind::Temporary(local, initializer) => this.initialize_local(local, initializer).into(),
            ExprKind::Static(object) if expr.ty.as_opaque() == Some(Opaque::Sampler) => {
                let bits = this.tree[object].value.as_ref().and_then(|value| value.bits());
                Storage::Value(this.sampler(bits.expect("a static sampler is initialized"))).into()
            }
            ExprKind::Static(object) if let Some(name) = this.tree[object].variable => {
                this.global(name, expr.ty)
            }
            ExprKind::Static(object) => {
                let variable = this.static_variable(object);
                let pointer = this.pointer_to(variable, expr.ty);
                Storage::Memory(Memory { pointer, ty: expr.ty, alignment: this.tree[object].alignment })
                    .into()
            }
            ExprKind::Global(name) => this.global(name, expr.ty),
            ExprKind::Deref(pointer) => {
                Storage::Memory(Memory { ty: expr.ty, ..this.pointee(pointer) }).into()
            }
            ExprKind::Member(whole, index) => {
                let whole = this.aggregate(whole);
                let part = this.record(whole.ty).fields[index as usize].bits.map_or(Part::Whole, Part::Bits);
                Place { storage: Storage::Memory(this.field(whole, index as usize)), part }
            }
            ExprKind::Swizzle(whole, lanes) => {
                Place { part: Part::Swizzle(lanes, shape(expr.ty).1), ..this.place(whole) }
            }
            ExprKind::Lane(whole, index) => this.lane(whole, index),
            _ => Storage::Value(this.value(id)).into(),
        })
    }

    fn global(&mut self, name: Symbol, ty: Type) -> Place {
        let (stored, alignment) = (self.memory_type(ty), self.alignment_of(ty));
        let pointer = self.builder.global(&name.text(), ir_space(ty), stored, alignment);
        Storage::Memory(Memory { pointer, ty, alignment }).into()
    }

    /// A place that is known to be in memory.
    pub(super) fn memory(&mut self, id: ExprId) -> Memory {
        match self.place(id) {
            Place { storage: Storage::Memory(memory), part: Part::Whole } => memory,
            _ => unreachable!("aggregates, and what has its address taken, are in memory"),
        }
    }

    /// What a pointer points to. One that is made from a place keeps that place's alignment, which for a
    /// member of a packed struct is less than its type's.
    pub(super) fn pointee(&mut self, id: ExprId) -> Memory {
        let expr = self.tree[id];
        let ty = expr.ty.pointee().expect("it is a pointer");
        self.nested_at(expr.at, |this| match expr.kind {
            ExprKind::AddressOf(place) => this.memory(place),
            ExprKind::Decay(array) => {
                let (array, first) = (this.memory(array), this.size(0));
                this.element(array, first)
            }
            ExprKind::Offset(BinaryOp::Add, base, count)
                if let ExprKind::Decay(array) = this.tree[base].kind =>
            {
                let (array, index) = (this.memory(array), this.index(count));
                this.element(array, index)
            }
            ExprKind::Offset(op, base, count) => {
                let (base, count) = (this.pointee(base), this.index(count));
                let alignment = this.alignment_at(base.alignment, ty, count);
                Memory { pointer: this.offset(op, base.pointer, ty, count), ty, alignment }
            }
            _ => Memory { pointer: this.value(id), ty, alignment: this.alignment_of(ty) },
        })
    }

    /// An integer, made as wide as a pointer.
    pub(super) fn index(&mut self, id: ExprId) -> Value {
        let Expr { kind, ty, .. } = self.tree[id];
        let constant = if let ExprKind::Constant(bits) = kind { Some((ty, bits)) } else { None };
        if let Some(&known) = constant.and_then(|constant| self.indices.get(&constant)) {
            return known;
        }
        let value = self.value(id);
        let index = self.convert(value, ty, self.dialect.size_type());
        self.indices.extend(constant.map(|constant| (constant, index)));
        index
    }

    fn lane(&mut self, whole: ExprId, index: ExprId) -> Place {
        let Place { storage, part } = self.place(whole);
        let mut index = self.index(index);
        if let Part::Swizzle(lanes, count) = part {
            let lanes: Vec<Value> = lanes.take(count).map(|lane| self.size(lane.into())).collect();
            let lanes = self.builder.vector(&lanes);
            index = self.builder.op(Op::VectorExtractDynamic, self.builder.type_of(index), &[lanes, index]);
        }
        Place { storage, part: Part::Lane(index) }
    }

    pub(super) fn read(&mut self, place: Place) -> Value {
        let whole = match place.storage {
            Storage::Variable(variable) => self.builder.read(variable),
            Storage::Memory(memory) if let Part::Bits(range) = place.part => self.read_bits(memory, range),
            Storage::Memory(memory) => self.load(memory),
            Storage::Value(value) => value,
        };
        let shape = || self.builder.shape(self.builder.type_of(whole));
        match place.part {
            Part::Whole | Part::Bits(_) => whole,
            Part::Lane(index) => self.builder.op(Op::VectorExtractDynamic, shape().0, &[whole, index]),
            Part::Swizzle(lanes, count) => {
                let (element, length) = shape();
                let existing = |lane: u8| Some(u32::from(lane)).filter(|&lane| lane < length);
                match (count, existing(lanes.get(0))) {
                    (1, Some(lane)) => self.builder.extract(whole, lane),
                    (1, None) => self.builder.undefined(element),
                    _ => self.builder.shuffle(whole, whole, lanes.take(count).map(existing)),
                }
            }
        }
    }

    /// Writes a value, and gives what the place then holds.
    pub(super) fn assign(&mut self, place: Place, value: Value) -> Value {
        self.write(place, value);
        match (place.storage, place.part) {
            (Storage::Memory(memory), Part::Bits(range)) => self.cut_to_width(value, memory.ty, range),
            _ => value,
        }
    }

    pub(super) fn write(&mut self, place: Place, value: Value) {
        match (place.storage, place.part) {
            (Storage::Variable(variable), Part::Whole) => self.builder.write(variable, value),
            (Storage::Variable(variable), Part::Lane(index)) => {
                let old = self.builder.read(variable);
                let new =
                    self.builder.op(Op::VectorInsertDynamic, self.builder.type_of(old), &[old, value, index]);
                self.builder.write(variable, new);
            }
            (Storage::Variable(variable), Part::Swizzle(lanes, count)) => {
                let mut vector = self.builder.read(variable);
                let (_, length) = self.builder.shape(self.builder.type_of(vector));
                for (lane, part) in self.lanes_to_write(lanes, count, length, value) {
                    vector = self.builder.insert(vector, lane, part);
                }
                self.builder.write(variable, vector);
            }
            (Storage::Memory(memory), Part::Whole) => self.store(memory, value),
            (Storage::Memory(memory), Part::Lane(index)) => self.store_lane(memory, index, value),
            (Storage::Memory(memory), Part::Swizzle(lanes, count)) => {
                for (lane, part) in self.lanes_to_write(lanes, count, shape(memory.ty).1.into(), value) {
                    let index = self.size(lane.into());
                    self.store_lane(memory, index, part);
                }
            }
            (Storage::Memory(memory), Part::Bits(range)) => self.write_bits(memory, range, value),
            (Storage::Variable(_), Part::Bits(_)) => unreachable!("records are in memory"),
            (Storage::Value(_), _) => unreachable!("only places are assigned to"),
        }
    }

    /// The lanes that a swizzle names in a vector of this length, each with its part of the value.
    fn lanes_to_write(&mut self, lanes: Lanes, count: u8, length: u32, value: Value) -> Vec<(u32, Value)> {
        let existing = lanes.take(count).map(u32::from).zip(0..).filter(|&(lane, _)| lane < length);
        existing
            .map(|(lane, position)| {
                (lane, if count == 1 { value } else { self.builder.extract(value, position) })
            })
            .collect()
    }

    /// The other lanes are left alone, since other work-items may be writing them.
    fn store_lane(&mut self, vector: Memory, index: Value, value: Value) {
        let ty = Type::scalar(shape(vector.ty).0).qualified(vector.ty.qualifiers());
        let pointer = self.element_pointer(vector.pointer, ty, index);
        self.store(Memory { pointer, ty, alignment: self.alignment_at(vector.alignment, ty, index) }, value);
    }
}
