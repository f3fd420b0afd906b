//! Atomic operations, barriers and fences. What a shader has no instruction for is a loop around a compare-and-swap.

use spirv::{Capability, GlslStd450Op as Glsl, MemorySemantics, Op, Scope, StorageClass};

use super::Legalizer;
use crate::build::MemoryAccess;
use crate::ir::{AddressSpace, TypeId, Value};
use crate::target::vulkan::Feature;
use crate::target::vulkan::shader::{InRegion, Place, Shader, Values, operands};
use crate::target::vulkan::shape::Space;

const ALL_MEMORY: MemorySemantics = MemorySemantics::UNIFORM_MEMORY
    .union(MemorySemantics::WORKGROUP_MEMORY)
    .union(MemorySemantics::IMAGE_MEMORY);

/// A shader's scopes and semantics are constants. One that is known only at run time becomes the strongest.
fn scope_of(bits: Option<u64>) -> Scope {
    match bits.and_then(|bits| Scope::from_u32(bits as u32)) {
        Some(Scope::Invocation | Scope::Subgroup) => Scope::Subgroup,
        Some(Scope::Workgroup) => Scope::Workgroup,
        _ => Scope::Device,
    }
}

fn semantics_of(bits: Option<u64>) -> MemorySemantics {
    use MemorySemantics as S;
    let Some(bits) = bits else { return S::SEQUENTIALLY_CONSISTENT | ALL_MEMORY };
    let mut semantics = S::from_bits_truncate(bits as u32);
    semantics.set(S::UNIFORM_MEMORY, semantics.contains(S::CROSS_WORKGROUP_MEMORY));
    semantics -= S::CROSS_WORKGROUP_MEMORY;
    // An order needs some memory, and memory an order.
    if semantics.intersects(ALL_MEMORY) && !(semantics - ALL_MEMORY).is_empty() {
        semantics
    } else {
        S::empty()
    }
}

/// Vulkan has no sequential order. `strongest` takes its place.
fn weakened(semantics: MemorySemantics, strongest: MemorySemantics) -> u32 {
    let is_sequential = semantics.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT);
    if is_sequential { semantics & ALL_MEMORY | strongest } else { semantics }.bits()
}

struct Atomic {
    op: Op,
    /// That of the object.
    ty: TypeId,
    scope: Scope,
    semantics: MemorySemantics,
    /// The operand and, for a comparison, then what is expected.
    values: Values,
}

impl Legalizer<'_> {
    fn constant_operand(&self, value: Value, index: usize) -> Option<u64> {
        self.source.bits(self.operand(value, index))
    }

    pub(super) fn barrier(&mut self, barrier: Value) {
        let first = usize::from(self.source[barrier].op == Op::ControlBarrier);
        let [scope, semantics] = [first, first + 1].map(|index| self.constant_operand(barrier, index));
        let semantics = if scope == Some(Scope::Invocation as u64) {
            // Within one work-item, only images need a fence.
            semantics_of(semantics.map(|bits| {
                bits & !u64::from(
                    (MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY).bits(),
                )
            }))
        } else {
            semantics_of(semantics)
        };
        let group = (first == 1).then(|| scope_of(self.constant_operand(barrier, 0)));
        self.out.synchronize(group, scope_of(scope), semantics);
    }

    pub(super) fn atomic(&mut self, value: Value) -> Option<Value> {
        let (object, original) = (self.operand(value, 0), self.source[value].op);
        let (pointer, ty) = (self.pointer(object), self.ty(self.source.pointee(object).1));
        let first_value = if original == Op::AtomicCompareExchange { 4 } else { 3 };
        let mut values: Values =
            self.source.inputs(value).skip(first_value).map(|input| self.value(input)).collect();
        let (op, implied) = match original {
            Op::AtomicIIncrement => (Op::AtomicIAdd, Some(1)),
            Op::AtomicIDecrement => (Op::AtomicISub, Some(1)),
            Op::AtomicFlagTestAndSet => (Op::AtomicExchange, Some(1)),
            Op::AtomicFlagClear => (Op::AtomicStore, Some(0)),
            other => (other, None),
        };
        values.extend(implied.map(|bits| self.out.builder.constant(ty, bits)));
        let (scope, semantics) =
            (scope_of(self.constant_operand(value, 1)), semantics_of(self.constant_operand(value, 2)));
        let atomic = Atomic { op, ty, scope, semantics, values };
        // Acquiring and releasing let a load pass an earlier store, and a sequential order does not.
        if op == Op::AtomicLoad && semantics.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT) {
            self.out.synchronize(None, scope, semantics);
        }
        let old = self.out.at_place(pointer, false, &mut |out, place| {
            match place {
                Place::Region(region) if region.space == Space::Private => {
                    Some(out.on_private(&atomic, region))
                }
                place => out.on_shared(&atomic, place),
            }
            .filter(|_| op != Op::AtomicStore)
        })?;
        Some(if original == Op::AtomicFlagTestAndSet {
            self.out.compare_with(Op::INotEqual, old, 0)
        } else {
            old
        })
    }
}

impl Shader<'_> {
    /// A barrier for a group, or with none a fence.
    pub(super) fn synchronize(&mut self, group: Option<Scope>, scope: Scope, semantics: MemorySemantics) {
        if group == Some(Scope::Subgroup) || scope == Scope::Subgroup {
            self.require(Capability::GroupNonUniform);
        }
        let words = [scope as u32, weakened(semantics, MemorySemantics::ACQUIRE_RELEASE)];
        let mut values: Values = words.into_iter().map(|word| self.word(word)).collect();
        match group {
            Some(group) => {
                values.insert(0, self.word(group as u32));
                self.builder.effect(Op::ControlBarrier, &operands(&values));
            }
            None if semantics.is_empty() => {}
            None => self.builder.effect(Op::MemoryBarrier, &operands(&values)),
        }
    }

    /// What an operation stores in place of a value.
    fn updated(&mut self, atomic: &Atomic, old: Value) -> Value {
        let Some(&operand) = atomic.values.first() else { return old };
        match atomic.op {
            Op::AtomicIAdd => self.binary(Op::IAdd, old, operand),
            Op::AtomicISub => self.binary(Op::ISub, old, operand),
            Op::AtomicAnd => self.binary(Op::BitwiseAnd, old, operand),
            Op::AtomicOr => self.binary(Op::BitwiseOr, old, operand),
            Op::AtomicXor => self.binary(Op::BitwiseXor, old, operand),
            Op::AtomicFAddEXT => self.binary(Op::FAdd, old, operand),
            Op::AtomicSMin => self.glsl(Glsl::SMin, &[old, operand]),
            Op::AtomicUMin => self.glsl(Glsl::UMin, &[old, operand]),
            Op::AtomicSMax => self.glsl(Glsl::SMax, &[old, operand]),
            Op::AtomicUMax => self.glsl(Glsl::UMax, &[old, operand]),
            Op::AtomicFMinEXT => self.glsl(Glsl::NMin, &[old, operand]),
            Op::AtomicFMaxEXT => self.glsl(Glsl::NMax, &[old, operand]),
            Op::AtomicCompareExchange => {
                let is_expected = self.compare(Op::IEqual, old, atomic.values[1]);
                self.select(is_expected, operand, old)
            }
            _ => operand,
        }
    }

    /// No other work-item can see it.
    fn on_private(&mut self, atomic: &Atomic, region: InRegion) -> Value {
        let access = MemoryAccess::aligned(self.size_of(atomic.ty));
        let old = self.load_region(region, atomic.ty, access);
        let new = self.updated(atomic, old);
        self.store_region(region, new, access);
        old
    }

    /// Works on the word or the cell that the object is in.
    fn on_shared(&mut self, atomic: &Atomic, place: Place) -> Option<Value> {
        let size = self.size_of(atomic.ty);
        match place {
            Place::Nowhere => Some(self.builder.undefined(atomic.ty)),
            Place::Region(region) => {
                let field = self.field(region, 0, size);
                self.on_cell(atomic, Scope::Workgroup, field.shift, &|this| this.cell_pointer(&field))
            }
            Place::Buffer { mut address, .. } => {
                let mut shift = None;
                if size < 4 {
                    let within = self.with(Op::BitwiseAnd, address, 3);
                    address = self.binary(Op::ISub, address, within);
                    shift = Some(self.with(Op::IMul, within, 8));
                }
                let cell = self.int_type(8 * size.max(4) as u32);
                let scope = if atomic.scope == Scope::Device { Scope::Device } else { Scope::Workgroup };
                self.on_cell(atomic, scope, shift, &|this| this.buffer_pointer(address, None, cell))
            }
        }
    }

    fn on_cell(
        &mut self,
        atomic: &Atomic,
        scope: Scope,
        shift: Option<Value>,
        cell: &dyn Fn(&mut Self) -> Value,
    ) -> Option<Value> {
        let apply = |this: &mut Self, op: Op, semantics: MemorySemantics, values: &[Value]| {
            let pointer = cell(this);
            this.native_atomic(op, pointer, scope, semantics, values)
        };
        if shift.is_none() && !self.is_float(atomic.ty) {
            return apply(self, atomic.op, atomic.semantics, &atomic.values);
        }
        let size = self.size_of(atomic.ty);
        let object_in = |this: &mut Self, cell: Value| {
            let bits = shift.map_or(cell, |shift| this.extract_bits(cell, shift, size));
            this.join([bits].into_iter().collect(), size, atomic.ty)
        };
        if atomic.op == Op::AtomicLoad {
            return apply(self, atomic.op, atomic.semantics, &[]).map(|cell| object_in(self, cell));
        }
        let first_guess = apply(self, Op::AtomicLoad, MemorySemantics::empty(), &[])?;
        let guess = self.temporary(self.type_of(first_guess));
        self.write(guess, first_guess);
        self.until(|this| {
            let expected = this.read(guess);
            let old = object_in(this, expected);
            let new = this.updated(atomic, old);
            let mut desired = this.cut(new, size)[0];
            if let Some(shift) = shift {
                let (kept, placed) = this.place_bits(desired, shift, size, this.width(expected));
                let others = this.binary(Op::BitwiseAnd, expected, kept);
                desired = this.binary(Op::BitwiseOr, others, placed);
            }
            let found = apply(this, Op::AtomicCompareExchange, atomic.semantics, &[desired, expected]);
            let found = found.expect("a comparison gives the old value");
            this.write(guess, found);
            this.compare(Op::IEqual, found, expected)
        });
        let replaced = self.read(guess);
        Some(object_in(self, replaced))
    }

    pub(in crate::target::vulkan) fn native_atomic(
        &mut self,
        op: Op,
        pointer: Value,
        scope: Scope,
        semantics: MemorySemantics,
        values: &[Value],
    ) -> Option<Value> {
        use MemorySemantics as S;
        let (space, ty) = self.builder.pointee(pointer);
        if self.lane_bits(ty) == 64 {
            self.require(Capability::Int64Atomics);
            let is_shared = space == AddressSpace::Storage(StorageClass::Workgroup);
            self.require(if is_shared { Feature::SharedInt64Atomics } else { Feature::BufferInt64Atomics });
        }
        let strongest = match op {
            Op::AtomicLoad => S::ACQUIRE,
            Op::AtomicStore => S::RELEASE,
            _ => S::ACQUIRE_RELEASE,
        };
        let mut words = vec![scope as u32, weakened(semantics, strongest)];
        if op == Op::AtomicCompareExchange {
            let acquires = semantics.intersects(S::ACQUIRE | S::ACQUIRE_RELEASE | S::SEQUENTIALLY_CONSISTENT);
            words.push(if acquires { (semantics & ALL_MEMORY | S::ACQUIRE).bits() } else { 0 });
        }
        let mut all = operands(&[pointer]);
        all.extend(words.into_iter().map(|word| self.word(word).into()));
        all.extend(operands(values));
        if op == Op::AtomicStore {
            self.builder.effect(op, &all);
            return None;
        }
        Some(self.builder.instruction(op, ty, &all))
    }
}
