//! Evaluates the root tree's expression, and turns what is then in memory into a constant.

use rustc_hash::FxHashMap;

use super::bytes::{Bytes, Datum};
use super::memory::{ObjectId, Origin, elements, extend_bit_field, read_bit_field};
use super::pointer::Pointer;
use super::{Eval, Frame, Machine, Outcome, Stop, TreeView, fault};
use crate::diagnostic::reasons;
use crate::tree::{Address, Constant, ExprId, Object, Static, StaticId};
use crate::types::{AddressSpace, Field, Record, RecordKind, Type};

impl Frame<'_, '_> {
    pub(super) fn outcome(&mut self, id: ExprId) -> Eval<Outcome> {
        let (view, ty) = (self.view, self.tree[id].ty.unqualified());
        let home = view.root.object.map(|object| self.machine.static_object(view, object));
        if let Some(home) = home {
            let size = view.size_of(ty);
            let allocation = self.machine.allocation(home)?;
            let bytes = allocation.bytes.insert(Bytes::default());
            bytes.write(0..if ty.is_aggregate() { size } else { 0 }, Datum::Bits(0));
            allocation.size = size;
        }
        let mut reader = Reader::default();
        let value = if ty.is_aggregate() && self.machine.is_folding() {
            self.known_part(id)?
        } else if ty.is_aggregate() {
            let home = home.map(|home| home.widened(view.size_of(ty)));
            let home = home.unwrap_or_else(|| self.machine.allocate(view, None, ty));
            self.build(home, id)?;
            reader.object(self.machine, home)?
        } else if ty.is_vector() {
            Constant::from_parts((0..).zip(self.value(id)?.lanes()?.into_iter().map(Constant::from_bits)))
        } else {
            let datum = self.value(id)?.datum();
            reader.leaf(self.machine, ty, datum)?
        };
        let is_changed = |(&origin, &id): (&Origin, &ObjectId)| match origin {
            Origin::Global(name)
                if self.machine.objects[&id].bytes.is_some()
                    && home.is_none_or(|home| home.object != Some(id)) =>
            {
                Some((name, id))
            }
            _ => None,
        };
        let mut changed: Vec<_> = self.machine.lasting.iter().filter_map(is_changed).collect();
        changed.sort_by_key(|(name, _)| name.text());
        let mut changes = Vec::new();
        for (name, id) in changed {
            let (mut reader, start) = (Reader::default(), Pointer::to(id, self.machine.objects[&id].size));
            let value = reader.object(self.machine, start)?;
            if !value.is_self_contained() {
                return fault(reasons::escaping_temporary(name));
            }
            changes.push((name, value));
        }
        Ok(Outcome { value, statics: reader.statics, changes })
    }
}

#[derive(Default)]
struct Reader {
    statics: Vec<Static>,
    promoted: FxHashMap<ObjectId, StaticId>,
}

/// One object that is being read.
struct Source<'s> {
    view: TreeView<'s>,
    bytes: &'s Bytes,
    /// Within a union, what is uninitialized is zero.
    is_in_union: bool,
    /// The [`weight`] of all that is read so far.
    weight: u64,
}

/// How much would be lost if a datum were left out.
fn weight(datum: Datum) -> u64 {
    match datum {
        Datum::Bits(bits) => bits.count_ones().into(),
        Datum::Address(_) => 1,
    }
}

impl Reader {
    fn object(&mut self, machine: &mut Machine, start: Pointer) -> Eval<Constant> {
        let allocation = machine.allocation(start)?;
        let (ty, size, user) = (allocation.ty, allocation.size, allocation.user);
        let bytes = machine.inspect(start, size, |bytes, _| bytes.clone())?;
        machine.with_view(user, |machine, view| {
            self.part(machine, &mut Source { view, bytes: &bytes, is_in_union: false, weight: 0 }, 0, ty)
        })
    }

    fn part(&mut self, machine: &mut Machine, source: &mut Source, offset: u64, ty: Type) -> Eval<Constant> {
        machine.nested(|machine| {
            if let Some((element, length)) = elements(ty) {
                return self.array(machine, source, offset, element, length);
            }
            if ty.is_aggregate() {
                return self.record(machine, source, offset, source.view.record_of(ty)?);
            }
            let range = offset..offset + source.view.size_of(ty);
            let datum = match source.bytes.read(range.clone()) {
                Some(datum) => datum,
                None if source.is_in_union => Datum::Bits(source.bytes.gather(range).0 as u64),
                None => return uninitialized(),
            };
            source.weight += weight(datum);
            self.leaf(machine, ty, datum)
        })
    }

    fn array(
        &mut self,
        machine: &mut Machine,
        source: &mut Source,
        offset: u64,
        element: Type,
        length: u64,
    ) -> Eval<Constant> {
        let (size, mut parts, mut index) = (source.view.size_of(element), Vec::new(), 0);
        while index < length && size > 0 {
            let start = offset + index * size;
            parts.push((index, self.part(machine, source, start, element)?));
            // One blank element stands for all those that follow it.
            index += ((source.bytes.blank_until(start) - start) / size).clamp(1, length);
        }
        Ok(Constant::from_parts(parts))
    }

    fn record(
        &mut self,
        machine: &mut Machine,
        source: &mut Source,
        offset: u64,
        record: &Record,
    ) -> Eval<Constant> {
        if record.id.kind() == RecordKind::Struct {
            let fields = record.fields.iter().map(|field| self.field(machine, source, offset, field));
            return Ok(Constant::from_parts((0..).zip(fields.collect::<Eval<Vec<_>>>()?)));
        }
        let weights: Vec<u64> =
            source.bytes.runs(offset..offset + record.data_size).map(|run| weight(run.datum)).collect();
        machine.spend(weights.len() as u64)?;
        let whole: u64 = weights.into_iter().sum();
        if whole == 0 {
            return Ok(Constant::Zero);
        }
        for (index, field) in (0..).zip(&record.fields) {
            let mut trial = Source { is_in_union: true, weight: 0, ..*source };
            let value = self.field(machine, &mut trial, offset, field)?;
            if trial.weight == whole {
                source.weight += whole;
                return Ok(Constant::from_parts([(index, value)]));
            }
        }
        // The member of an outer union that holds this one is then passed over.
        if source.is_in_union { Ok(Constant::Zero) } else { fault(reasons::mixed_union(record.id)) }
    }

    fn field(
        &mut self,
        machine: &mut Machine,
        source: &mut Source,
        offset: u64,
        field: &Field,
    ) -> Eval<Constant> {
        let Some(range) = field.bits else {
            return self.part(machine, source, offset + field.offset, field.ty);
        };
        machine.spend(1)?;
        let (bits, is_initialized) = read_bit_field(source.bytes, offset + field.offset, range);
        if !is_initialized && !source.is_in_union {
            return uninitialized();
        }
        source.weight += weight(Datum::Bits(bits));
        Ok(Constant::from_bits(super::arithmetic::shape(field.ty).0.wrap(extend_bit_field(range, bits))))
    }

    fn leaf(&mut self, machine: &mut Machine, ty: Type, datum: Datum) -> Eval<Constant> {
        let pointer = match datum {
            Datum::Bits(bits) => return Ok(Constant::from_bits(bits)),
            Datum::Address(pointer) => pointer,
        };
        let is_static = machine.root.object.is_some();
        let wanted_space = ty.pointee().and_then(Type::space);
        let allocation = machine.allocation(pointer).map_err(|_| Stop::Fault(reasons::dangling_result()))?;
        let object = match allocation.origin {
            Origin::Global(name) => Object::Global(name, allocation.ty),
            Origin::Static(None, id) if allocation.ty.space() != Some(AddressSpace::Local) => {
                Object::Static(id)
            }
            Origin::Static(Some(_), _) if allocation.is_immutable() => {
                let ty = allocation.ty;
                self.promote(machine, pointer, ty)?
            }
            Origin::Evaluation
                if is_static
                    && allocation.name.is_none()
                    && let Some(space) = lasting_space(wanted_space) =>
            {
                let ty = allocation.ty.in_space(space);
                self.promote(machine, pointer, ty)?
            }
            _ => {
                return fault(reasons::unfixed_address(&allocation.describe()));
            }
        };
        Ok(Constant::Address(Box::new(Address { object, offset: pointer.offset as i64 })))
    }

    /// Makes an object a static of the root tree.
    fn promote(&mut self, machine: &mut Machine, pointer: Pointer, ty: Type) -> Eval<Object> {
        let object = pointer.object.expect("an address has an object");
        if let Some(&known) = self.promoted.get(&object) {
            return Ok(Object::Static(known));
        }
        let position = self.statics.len();
        let id = StaticId((machine.root.tree.statics.len() + position) as u32);
        self.promoted.insert(object, id);
        let allocation = machine.allocation(pointer)?;
        let (start, user) = (Pointer::to(object, allocation.size), allocation.user);
        let layout = machine.with_view(user, |_, view| ty.layout(view.root.target, &view));
        let alignment = layout.map_or(1, |layout| layout.alignment);
        self.statics.push(Static { name: None, ty, alignment, value: None, variable: None, at: machine.at });
        self.statics[position].value = Some(self.object(machine, start)?);
        Ok(Object::Static(id))
    }
}

/// Where a temporary can last, if a pointer into this space leads to it.
fn lasting_space(wanted: Option<AddressSpace>) -> Option<AddressSpace> {
    match wanted? {
        AddressSpace::Generic | AddressSpace::Global => Some(AddressSpace::Global),
        AddressSpace::Constant => Some(AddressSpace::Constant),
        AddressSpace::Private | AddressSpace::Local => None,
    }
}

fn uninitialized() -> Eval<Constant> {
    fault(reasons::uninitialized_part())
}
