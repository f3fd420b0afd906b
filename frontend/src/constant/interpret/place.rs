//! Places, and reading and writing them.

use smallvec::SmallVec;

use super::arithmetic::{Value, shape};
use super::bytes::Datum;
use super::memory::{Origin, extend_bit_field, read_bit_field, write_bit_field};
use super::pointer::Pointer;
use super::{Frame, Slot, Step, fault};
use crate::constant::{Object, fold};
use crate::diagnostic::reasons;
use crate::tree::{Expr, ExprId, ExprKind, LocalId};
use crate::types::{BitRange, Type};

/// Lanes of a vector. `None` is the fourth of three.
type Picks = SmallVec<[Option<u8>; 8]>;

pub(super) enum Place {
    Whole(Pointer),
    /// By its first byte.
    BitField(Pointer, BitRange),
    Lanes(Pointer, Picks),
    /// Something that is only read.
    Value(Value),
}

impl Frame<'_, '_> {
    /// The object that this call keeps in a slot, which is made when it is first wanted.
    pub(super) fn own(&mut self, slot: Slot) -> Pointer {
        *self.slots.entry(slot).or_insert_with(|| match slot {
            Slot::Local(id) => self.machine.allocate(self.unit, self.tree[id].name, self.tree[id].ty),
            Slot::Value(id) => self.machine.allocate(self.unit, None, self.tree[id].ty),
        })
    }

    fn local(&mut self, id: LocalId) -> Pointer {
        let local = &self.tree[id];
        let is_own = self.unit.definition.is_some()
            || self.slots.contains_key(&Slot::Local(id))
            || self.own_from.is_some_and(|from| from < local.at);
        if is_own {
            self.own(Slot::Local(id))
        } else {
            self.machine.lasting(self.unit, Origin::Outer(id), local.name, local.ty)
        }
    }

    /// An unnamed local that is given a value belongs to the expression that does so.
    pub(super) fn claim_if_unnamed(&mut self, place: ExprId) {
        if let ExprKind::Local(local) = self.tree[place].kind
            && self.tree[local].name.is_none()
        {
            self.own(Slot::Local(local));
        }
    }

    /// Evaluates a place without reading it. An aggregate that is none is given one.
    pub(super) fn place(&mut self, id: ExprId) -> Step<Place> {
        let Expr { kind, ty, at } = self.tree[id];
        let whole = match kind {
            ExprKind::Local(local) => self.local(local),
            ExprKind::Static(object) => self.machine.static_object(self.unit, Object::Static(object)),
            ExprKind::Global(name) => self.machine.static_object(self.unit, Object::Global(name, ty)),
            ExprKind::Deref(pointer) => self.value(pointer)?.pointer(),
            ExprKind::Member(whole, index) => return self.nested(at, |this| this.member(whole, index)),
            ExprKind::Swizzle(whole, lanes) => {
                return self.nested(at, |this| {
                    let vector = this.place(whole)?;
                    pick(vector, this.tree[whole].ty, lanes.take(shape(ty).1))
                });
            }
            ExprKind::Lane(whole, index) => return self.nested(at, |this| this.lane(whole, index)),
            ExprKind::Temporary(local, initializer) => {
                self.nested(at, |this| this.initialize_local(local, initializer))?
            }
            ExprKind::Assign(place, value) if ty.is_aggregate() => {
                self.nested(at, |this| this.assign_aggregate(place, value))?
            }
            _ if ty.is_aggregate() || matches!(kind, ExprKind::Object(_) | ExprKind::Construct(..)) => {
                let object = self.own(Slot::Value(id));
                self.build(object, id).map(|()| object)?
            }
            _ => return self.value(id).map(Place::Value),
        };
        Ok(Place::Whole(whole))
    }

    pub(super) fn address(&mut self, id: ExprId) -> Step<Pointer> {
        match self.place(id)? {
            Place::Whole(pointer) => Ok(pointer),
            _ => fault(reasons::no_address()),
        }
    }

    fn assign_aggregate(&mut self, place: ExprId, value: ExprId) -> Step<Pointer> {
        let source = self.address(value)?;
        self.claim_if_unnamed(place);
        let target = self.address(place)?;
        self.machine.copy(target, source, self.unit.data_size_of(self.tree[place].ty))?;
        Ok(target)
    }

    fn member(&mut self, whole: ExprId, index: u32) -> Step<Place> {
        let pointer = self.address(whole)?;
        self.field(pointer, self.tree[whole].ty, index as usize).map(|(place, _)| place)
    }

    pub(super) fn field(&self, whole: Pointer, ty: Type, index: usize) -> Step<(Place, Type)> {
        let field = self.unit.record_of(ty)?.fields[index];
        let place = match field.bits {
            Some(range) => Place::BitField(whole.part(field.offset, range.bytes())?, range),
            None => Place::Whole(whole.part(field.offset, self.unit.size_of(field.ty))?),
        };
        Ok((place, field.ty))
    }

    fn lane(&mut self, whole: ExprId, index: ExprId) -> Step<Place> {
        let (vector, ty, index) = (self.place(whole)?, self.tree[whole].ty, self.integer(index)?);
        match u8::try_from(index).ok().filter(|&lane| lane < shape(ty).1) {
            Some(lane) => pick(vector, ty, [lane]),
            None => fault(reasons::no_lane(ty.unqualified(), index)),
        }
    }

    pub(super) fn read(&mut self, place: &Place, ty: Type) -> Step<Value> {
        let (scalar, count) = shape(ty);
        match *place {
            Place::Value(ref value) => Ok(value.clone()),
            _ if ty.is_volatile() => fault(reasons::volatile_read()),
            Place::Whole(vector) if count > 1 => self.read_lanes(vector, ty, (0..count).map(Some)),
            Place::Whole(pointer) => self.machine.load(pointer, self.unit.size_of(ty)).map(Value::from),
            Place::Lanes(vector, ref picks) => self.read_lanes(vector, ty, picks.iter().copied()),
            Place::BitField(pointer, range) => {
                let read = |bytes: &_, _| read_bit_field(bytes, pointer.offset, range);
                match self.machine.inspect(pointer, range.bytes(), read)? {
                    (bits, true) => Ok(Value::from_bits(fold::wrap(scalar, extend_bit_field(range, bits)))),
                    (_, false) => self.machine.uninitialized(pointer),
                }
            }
        }
    }

    fn read_lanes(
        &mut self,
        vector: Pointer,
        ty: Type,
        picks: impl Iterator<Item = Option<u8>>,
    ) -> Step<Value> {
        let size = shape(ty).0.bytes();
        let read = |pick: Option<u8>| {
            let Some(lane) = pick else { return Ok(0) };
            Ok(Value::from(self.machine.load(vector.part(u64::from(lane) * size, size)?, size)?).lanes()?[0])
        };
        picks.map(read).collect::<Step<_>>().map(Value::Lanes)
    }

    /// Gives what the place then holds.
    pub(super) fn write(&mut self, place: &Place, ty: Type, value: Value) -> Step<Value> {
        let (scalar, count) = shape(ty);
        match *place {
            Place::Value(_) => return fault(reasons::change_of_value()),
            Place::Whole(vector) if count > 1 => {
                self.write_lanes(vector, ty, (0..count).map(Some), &value)?
            }
            Place::Whole(pointer) => self.machine.store(pointer, self.unit.size_of(ty), value.datum())?,
            Place::Lanes(vector, ref picks) => self.write_lanes(vector, ty, picks.iter().copied(), &value)?,
            Place::BitField(pointer, range) => {
                let bits = value.lanes()?[0];
                self.machine.spend(range.bytes())?;
                write_bit_field(self.machine.change(pointer, range.bytes())?.0, pointer.offset, range, bits);
                return Ok(Value::from_bits(fold::wrap(scalar, extend_bit_field(range, bits))));
            }
        }
        Ok(value)
    }

    fn write_lanes(
        &mut self,
        vector: Pointer,
        ty: Type,
        picks: impl Iterator<Item = Option<u8>>,
        value: &Value,
    ) -> Step {
        let size = shape(ty).0.bytes();
        for (pick, bits) in picks.zip(value.clone().lanes()?) {
            if let Some(lane) = pick {
                self.machine.store(vector.part(u64::from(lane) * size, size)?, size, Datum::Bits(bits))?;
            }
        }
        Ok(())
    }
}

/// Lanes of a vector of the type `ty`.
fn pick(vector: Place, ty: Type, lanes: impl IntoIterator<Item = u8>) -> Step<Place> {
    let picks = lanes.into_iter().map(|lane| Some(lane).filter(|&lane| lane < shape(ty).1));
    Ok(match vector {
        Place::Whole(pointer) | Place::BitField(pointer, _) => Place::Lanes(pointer, picks.collect()),
        Place::Lanes(pointer, outer) => {
            Place::Lanes(pointer, picks.map(|pick| outer[usize::from(pick?)]).collect())
        }
        Place::Value(value) => {
            let lanes = value.lanes()?;
            Place::Value(Value::Lanes(
                picks.map(|pick| pick.map_or(0, |lane| lanes[usize::from(lane)])).collect(),
            ))
        }
    })
}
