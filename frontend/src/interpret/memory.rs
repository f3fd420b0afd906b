//! Objects: where they come from, how long they live, and who may read or write them.

use std::ops::Range;

use smallvec::SmallVec;

use super::bytes::{Bytes, Datum, Run};
use super::pointer::Pointer;
use super::{Eval, Machine, Rules, TreeName, TreeView, fault};
use crate::diagnostic::reasons;
use crate::syntax::Symbol;
use crate::tree::{Address, Constant, Content, LocalId, Object, StaticId};
use crate::types::{AddressSpace, BitRange, Qualifiers, Type};

/// A run takes about as much memory as this many steps could otherwise fill.
const STEPS_PER_RUN: u64 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ObjectId(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// A variable or a temporary that the evaluation makes.
    Evaluation,
    /// A local of the root tree that is declared outside the expression.
    Outer(LocalId),
    Global(Symbol),
    Static(TreeName, StaticId),
}

pub(super) struct Allocation {
    pub origin: Origin,
    pub name: Option<Symbol>,
    pub ty: Type,
    pub size: u64,
    /// The tree that first named it, which knows its type.
    pub user: TreeName,
    /// `None` for what the evaluation has not made. That is read from its constant, a part at a time.
    pub bytes: Option<Bytes>,
}

impl Allocation {
    pub fn describe(&self) -> String {
        self.name.map_or_else(|| "an unnamed object".into(), |name| format!("`{name}`"))
    }

    pub fn is_immutable(&self) -> bool {
        self.ty.qualifiers().contains(Qualifiers::CONST) || self.ty.space() == Some(AddressSpace::Constant)
    }
}

impl Machine<'_> {
    /// A new object, which is uninitialized.
    pub(super) fn allocate(&mut self, view: TreeView, name: Option<Symbol>, ty: Type) -> Pointer {
        let (size, user, bytes) = (view.size_of(ty), view.name(), Some(Bytes::default()));
        Pointer::to(self.add(Allocation { origin: Origin::Evaluation, name, ty, size, user, bytes }), size)
    }

    fn add(&mut self, allocation: Allocation) -> ObjectId {
        self.object_count += 1;
        self.objects.insert(ObjectId(self.object_count), allocation);
        ObjectId(self.object_count)
    }

    pub(super) fn free(&mut self, pointer: Pointer) {
        pointer.object.and_then(|object| self.objects.remove(&object));
    }

    pub(super) fn lasting(
        &mut self,
        view: TreeView,
        origin: Origin,
        name: Option<Symbol>,
        ty: Type,
    ) -> Pointer {
        let id = self.lasting.get(&origin).copied().unwrap_or_else(|| {
            let size = ty.layout(self.root.target, &view).map_or(i64::MAX as u64, |layout| layout.size);
            let id = self.add(Allocation { origin, name, ty, size, user: view.name(), bytes: None });
            self.lasting.insert(origin, id);
            id
        });
        Pointer::to(id, self.objects[&id].size)
    }

    pub(super) fn static_object(&mut self, view: TreeView, object: Object) -> Pointer {
        match view.tree().resolved(object) {
            Object::Global(name, ty) => self.lasting(view, Origin::Global(name), Some(name), ty),
            Object::Static(id) => {
                let object = &view.tree()[id];
                self.lasting(view, Origin::Static(view.name(), id), object.name, object.ty)
            }
        }
    }

    pub(super) fn allocation(&mut self, pointer: Pointer) -> Eval<&mut Allocation> {
        pointer.range(0)?;
        let allocation = pointer.object.and_then(|object| self.objects.get_mut(&object));
        allocation.map_or_else(|| fault(reasons::dead_object()), Ok)
    }

    /// The same address, for a pointer that changes its type and so may lead to what encloses its target.
    pub(super) fn widen(&self, pointer: Pointer) -> Pointer {
        let allocation = pointer.object.and_then(|object| self.objects.get(&object));
        allocation.map_or(pointer, |allocation| pointer.widened(allocation.size))
    }

    /// Looks at the `size` bytes at an address.
    pub(super) fn inspect<R>(
        &mut self,
        pointer: Pointer,
        size: u64,
        look: impl FnOnce(&Bytes, Range<u64>) -> R,
    ) -> Eval<R> {
        let range = pointer.range(size)?;
        match &self.allocation(pointer)?.bytes {
            Some(bytes) => Ok(look(bytes, range)),
            None => Ok(look(&self.known_bytes(pointer, range.clone())?, range)),
        }
    }

    pub(super) fn change(&mut self, pointer: Pointer, size: u64) -> Eval<(&mut Bytes, Range<u64>)> {
        let (range, is_start_up) = (pointer.range(size)?, self.root.rules == Rules::StartUp);
        let allocation = self.allocation(pointer)?;
        if is_start_up
            && allocation.bytes.is_none()
            && matches!(allocation.origin, Origin::Global(_))
            && !allocation.is_immutable()
        {
            let size = allocation.size;
            let start = Pointer::to(pointer.object.expect("it has an allocation"), size);
            self.allocation(pointer)?.bytes = Some(self.known_bytes(start, 0..size)?);
        }
        match self.allocation(pointer)? {
            Allocation { bytes: Some(bytes), .. } => Ok((bytes, range)),
            allocation => fault(reasons::change(&allocation.describe())),
        }
    }

    pub(super) fn load(&mut self, pointer: Pointer, size: u64) -> Eval<Datum> {
        self.inspect(pointer, size, Bytes::read)?.map_or_else(|| self.uninitialized(pointer), Ok)
    }

    pub(super) fn uninitialized<T>(&mut self, pointer: Pointer) -> Eval<T> {
        fault(reasons::uninitialized_read(&self.allocation(pointer)?.describe()))
    }

    pub(super) fn store(&mut self, pointer: Pointer, size: u64, datum: Datum) -> Eval {
        self.spend(1)?;
        self.change(pointer, size).map(|(bytes, range)| bytes.write(range, datum))
    }

    /// What is uninitialized in the source becomes so in the target.
    pub(super) fn copy(&mut self, target: Pointer, source: Pointer, size: u64) -> Eval {
        if size == 0 {
            return Ok(());
        }
        let runs: SmallVec<[Run; 4]> =
            self.inspect(source, size, |bytes, range| bytes.runs(range).collect())?;
        self.spend(runs.len() as u64 * STEPS_PER_RUN)?;
        let (bytes, range) = self.change(target, size)?;
        bytes.erase(range);
        let moved = |offset: u64| offset - source.offset + target.offset;
        runs.into_iter().for_each(|run| bytes.write(moved(run.start)..moved(run.end), run.datum));
        Ok(())
    }

    pub(super) fn store_constant(
        &mut self,
        view: TreeView,
        target: Pointer,
        ty: Type,
        value: &Constant,
    ) -> Eval {
        let size = view.data_size_of(ty);
        let (bytes, range) = self.change(target, size)?;
        let mut bytes = std::mem::take(bytes);
        bytes.write(range.clone(), Datum::Bits(0));
        self.spread(&mut Spreading { view, bytes: &mut bytes, window: range }, target.offset, ty, value)?;
        *self.change(target, size)?.0 = bytes;
        Ok(())
    }

    /// At least a range of an object that the evaluation has not made.
    fn known_bytes(&mut self, pointer: Pointer, window: Range<u64>) -> Eval<Bytes> {
        let allocation = self.allocation(pointer)?;
        let (origin, user, is_immutable) = (allocation.origin, allocation.user, allocation.is_immutable());
        let is_known = is_immutable || self.root.rules == Rules::StartUp;
        let owner = match origin {
            Origin::Global(name) if is_known => self.definition(user, name).map(|_| Some(name))?,
            _ => user,
        };
        self.with_view(owner, |this, view| {
            let (ty, value) = match (origin, view.definition) {
                (Origin::Outer(local), _) => (view.tree()[local].ty, view.root.locals.get(&local)),
                // One with no name is a temporary that lives as long as a constant.
                (Origin::Static(_, id), _) if is_known || view.tree()[id].name.is_none() => {
                    (view.tree()[id].ty, view.tree()[id].value.as_ref())
                }
                (Origin::Global(_), Some((_, checked)))
                    if is_known && let Content::Variable(value) = &checked.content =>
                {
                    (checked.header.ty.stored(), Some(value))
                }
                _ => (Type::VOID, None),
            };
            let Some(value) = value else {
                return fault(reasons::variable(&this.allocation(pointer)?.describe()));
            };
            if this.root.rules != Rules::StartUp && super::mutable::lies_within(view, ty, window.clone()) {
                return fault(reasons::mutable_member(&this.allocation(pointer)?.describe()));
            }
            // Its user may have known it only as an array of some length.
            pointer.widened(view.size_of(ty).max(pointer.offset)).range(window.end - window.start)?;
            let mut bytes = Bytes::default();
            bytes.write(window.clone(), Datum::Bits(0));
            this.spread(&mut Spreading { view, bytes: &mut bytes, window }, 0, ty, value)?;
            Ok(bytes)
        })
    }

    /// Writes a constant over zeros.
    fn spread(&mut self, into: &mut Spreading, offset: u64, ty: Type, value: &Constant) -> Eval {
        let size = into.view.size_of(ty);
        let datum = match value {
            Constant::Zero => return Ok(()),
            _ if offset >= into.window.end || offset + size <= into.window.start => return Ok(()),
            &Constant::Bits(bits) => Datum::Bits(bits),
            Constant::Address(address) => {
                let Address { object, offset } = **address;
                Datum::Address(self.static_object(into.view, object).moved(offset.into())?)
            }
            Constant::Aggregate(parts) => {
                return self.nested(|this| this.spread_parts(into, offset, ty, parts));
            }
        };
        into.bytes.write(offset..offset + size, datum);
        self.spend(STEPS_PER_RUN)
    }

    fn spread_parts(
        &mut self,
        into: &mut Spreading,
        offset: u64,
        ty: Type,
        parts: &[(u64, Constant)],
    ) -> Eval {
        if let Some((element, _)) = elements(ty) {
            let (size, window) = (into.view.size_of(element), into.window.clone());
            let first = parts.partition_point(|(index, _)| offset + (index + 1) * size <= window.start);
            let mut within =
                parts[first..].iter().take_while(|(index, _)| offset + index * size < window.end);
            return within
                .try_for_each(|(index, part)| self.spread(into, offset + index * size, element, part));
        }
        let record = into.view.record_of(ty)?;
        self.spend(parts.len() as u64)?;
        for (index, part) in parts {
            let field = record.fields[*index as usize];
            match field.bits.zip(part.bits()) {
                Some((range, bits)) => write_bit_field(into.bytes, offset + field.offset, range, bits),
                None => self.spread(into, offset + field.offset, field.ty, part)?,
            }
        }
        Ok(())
    }
}

/// A constant of a tree on its way into memory, of which only a window is wanted.
struct Spreading<'s> {
    view: TreeView<'s>,
    bytes: &'s mut Bytes,
    window: Range<u64>,
}

/// The element and the length of an array or a vector.
pub(super) fn elements(ty: Type) -> Option<(Type, u64)> {
    match ty.shape() {
        Some((element, lanes @ 2..)) => Some((Type::scalar(element), lanes.into())),
        _ => ty.as_array().map(|(element, length)| (element, length.unwrap_or(0))),
    }
}

/// The bits of a field whose first byte is at `offset`, unextended, and whether they are initialized.
pub(super) fn read_bit_field(bytes: &Bytes, offset: u64, range: BitRange) -> (u64, bool) {
    let (bits, count) = bytes.gather(offset..offset + range.bytes());
    ((bits >> range.start) as u64 & u64::MAX >> (64 - range.width), count == range.bytes())
}

/// Uninitialized bits that share its bytes become zero.
pub(super) fn write_bit_field(bytes: &mut Bytes, offset: u64, range: BitRange, value: u64) {
    let (span, mask) = (offset..offset + range.bytes(), ((1u128 << range.width) - 1) << range.start);
    let bits = bytes.gather(span.clone()).0 & !mask | u128::from(value) << range.start & mask;
    span.zip(bits.to_le_bytes()).for_each(|(at, byte)| bytes.write(at..at + 1, Datum::Bits(byte.into())));
}

/// The value of a bit-field, as 64 bits with a sign.
pub(super) fn extend_bit_field(range: BitRange, bits: u64) -> i128 {
    let spare = 64 - range.width;
    if range.is_signed { ((bits << spare) as i64 >> spare).into() } else { (bits << spare >> spare).into() }
}
