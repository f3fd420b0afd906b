//! Places, and reading and writing them.

use smallvec::SmallVec;

use super::arithmetic::{Value, shape};
use super::bytes::Datum;
use super::folding::{may_have_fixed_address, unfoldable};
use super::memory::{Origin, extend_bit_field, read_bit_field, write_bit_field};
use super::pointer::Pointer;
use super::{Eval, Frame, FrameSlot, fault};
use crate::diagnostic::reasons;
use crate::tree::{Expr, ExprId, ExprKind, LocalId, Object};
use crate::types::{BitRange, Type};

/// Lanes of a vector. `None` is the fourth of three.
type Picks = SmallVec<[Option<u8>; 8]>;

pub(super) enum EvalPlace {
    Whole(Pointer),
    /// By its first byte.
    BitField(Pointer, BitRange),
    Lanes(Pointer, Picks),
    /// Something that is only read.
    Value(Value),
}

impl Frame<'_, '_> {
    /// The object that this call keeps in a slot, which is made when it is first wanted.
    pub(super) fn own(&mut self, slot: FrameSlot) -> Pointer {
        *self.slots.entry(slot).or_insert_with(|| match slot {
            FrameSlot::Local(id) => self.machine.allocate(self.view, self.tree[id].name, self.tree[id].ty),
            FrameSlot::Value(id) => self.machine.allocate(self.view, None, self.tree[id].ty),
        })
    }

    fn local(&mut self, id: LocalId) -> Pointer {
        let local = &self.tree[id];
        let is_own = self.view.definition.is_some()
            || self.slots.contains_key(&FrameSlot::Local(id))
            || self.own_from.is_some_and(|from| from < local.at);
        if is_own {
            self.own(FrameSlot::Local(id))
        } else {
            self.machine.lasting(self.view, Origin::Outer(id), local.name, local.ty)
        }
    }

    /// An unnamed local that is given a value belongs to the expression that does so.
    pub(super) fn claim_if_unnamed(&mut self, place: ExprId) {
        if let ExprKind::Local(local) = self.tree[place].kind
            && self.tree[local].name.is_none()
        {
            self.own(FrameSlot::Local(local));
        }
    }

    /// Evaluates a place without reading it. An aggregate that is none is given one.
    pub(super) fn place(&mut self, id: ExprId) -> Eval<EvalPlace> {
        let Expr { kind, ty, at } = self.tree[id];
        let whole = match kind {
            _ if self.machine.is_folding() && !may_have_fixed_address(self.tree[id]) => {
                return Err(unfoldable());
            }
            ExprKind::Local(local) => self.local(local),
            ExprKind::Static(object) => self.machine.static_object(self.view, Object::Static(object)),
            ExprKind::Global(name) => self.machine.static_object(self.view, Object::Global(name, ty)),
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
                let object = self.own(FrameSlot::Value(id));
                self.build(object, id).map(|()| object)?
            }
            _ => return self.value(id).map(EvalPlace::Value),
        };
        Ok(EvalPlace::Whole(whole))
    }

    pub(super) fn address(&mut self, id: ExprId) -> Eval<Pointer> {
        match self.place(id)? {
            EvalPlace::Whole(pointer) => Ok(pointer),
            _ => fault(reasons::no_address()),
        }
    }

    fn assign_aggregate(&mut self, place: ExprId, value: ExprId) -> Eval<Pointer> {
        let source = self.address(value)?;
        self.claim_if_unnamed(place);
        let target = self.address(place)?;
        self.machine.copy(target, source, self.view.data_size_of(self.tree[place].ty))?;
        Ok(target)
    }

    fn member(&mut self, whole: ExprId, index: u32) -> Eval<EvalPlace> {
        let pointer = self.address(whole)?;
        self.field(pointer, self.tree[whole].ty, index as usize).map(|(place, _)| place)
    }

    pub(super) fn field(&self, whole: Pointer, ty: Type, index: usize) -> Eval<(EvalPlace, Type)> {
        let field = self.view.record_of(ty)?.fields[index];
        let place = match field.bits {
            Some(range) => EvalPlace::BitField(whole.part(field.offset, range.bytes())?, range),
            None if self.machine.is_folding() => EvalPlace::Whole(self.wrapped(whole, field.offset.into())),
            None => EvalPlace::Whole(whole.part(field.offset, self.view.size_of(field.ty))?),
        };
        Ok((place, field.ty))
    }

    fn lane(&mut self, whole: ExprId, index: ExprId) -> Eval<EvalPlace> {
        let (vector, ty, index) = (self.place(whole)?, self.tree[whole].ty, self.integer(index)?);
        match u8::try_from(index).ok().filter(|&lane| lane < shape(ty).1) {
            Some(lane) => pick(vector, ty, [lane]),
            None => fault(reasons::no_lane(ty.unqualified(), index)),
        }
    }

    pub(super) fn read(&mut self, place: &EvalPlace, ty: Type) -> Eval<Value> {
        let (scalar, count) = shape(ty);
        match *place {
            EvalPlace::Value(ref value) => Ok(value.clone()),
            _ if ty.is_volatile() => fault(reasons::volatile_read()),
            EvalPlace::Whole(vector) if count > 1 => self.read_lanes(vector, ty, (0..count).map(Some)),
            EvalPlace::Whole(pointer) => self.machine.load(pointer, self.view.size_of(ty)).map(Value::from),
            EvalPlace::Lanes(vector, ref picks) => self.read_lanes(vector, ty, picks.iter().copied()),
            EvalPlace::BitField(pointer, range) => {
                let read = |bytes: &_, _| read_bit_field(bytes, pointer.offset, range);
                match self.machine.inspect(pointer, range.bytes(), read)? {
                    (bits, true) => Ok(Value::from_bits(scalar.wrap(extend_bit_field(range, bits)))),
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
    ) -> Eval<Value> {
        let size = shape(ty).0.bytes();
        let read = |pick: Option<u8>| {
            let Some(lane) = pick else { return Ok(0) };
            Ok(Value::from(self.machine.load(vector.part(u64::from(lane) * size, size)?, size)?).lanes()?[0])
        };
        picks.map(read).collect::<Eval<_>>().map(Value::Lanes)
    }

    /// Gives what the place then holds.
    pub(super) fn write(&mut self, place: &EvalPlace, ty: Type, value: Value) -> Eval<Value> {
        let (scalar, count) = shape(ty);
        match *place {
            EvalPlace::Value(_) => return fault(reasons::change_of_value()),
            EvalPlace::Whole(vector) if count > 1 => {
                self.write_lanes(vector, ty, (0..count).map(Some), &value)?
            }
            EvalPlace::Whole(pointer) => self.machine.store(pointer, self.view.size_of(ty), value.datum())?,
            EvalPlace::Lanes(vector, ref picks) => {
                self.write_lanes(vector, ty, picks.iter().copied(), &value)?
            }
            EvalPlace::BitField(pointer, range) => {
                let bits = value.lanes()?[0];
                self.machine.spend(range.bytes())?;
                write_bit_field(self.machine.change(pointer, range.bytes())?.0, pointer.offset, range, bits);
                return Ok(Value::from_bits(scalar.wrap(extend_bit_field(range, bits))));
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
    ) -> Eval {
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
pub(super) fn pick(vector: EvalPlace, ty: Type, lanes: impl IntoIterator<Item = u8>) -> Eval<EvalPlace> {
    let picks = lanes.into_iter().map(|lane| Some(lane).filter(|&lane| lane < shape(ty).1));
    Ok(match vector {
        EvalPlace::Whole(pointer) | EvalPlace::BitField(pointer, _) => {
            EvalPlace::Lanes(pointer, picks.collect())
        }
        EvalPlace::Lanes(pointer, outer) => {
            EvalPlace::Lanes(pointer, picks.map(|pick| outer[usize::from(pick?)]).collect())
        }
        EvalPlace::Value(value) => {
            let lanes = value.lanes()?;
            EvalPlace::Value(Value::Lanes(
                picks.map(|pick| pick.map_or(0, |lane| lanes[usize::from(lane)])).collect(),
            ))
        }
    })
}
