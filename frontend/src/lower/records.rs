//! Structs and unions as SPIR-V structs, which have no offsets: padding and `CPacked` reproduce C's layout.

use std::rc::Rc;

use spvc_backend::{Type as IrType, TypeId, limits};

use super::Lowerer;
use super::types::storage_class;
use crate::mangle;
use crate::types::{
    Layout, Record, RecordId, RecordKind, RecordName, RecordOwner, Records, Scalar, Type, TypeKind,
};

/// Each function that uses a struct spells out its members, so a struct of more fields is stored as a union is.
const MOST_FIELDS: usize = 1024;
const _: () = assert!(2 * MOST_FIELDS < limits::STRUCT_MEMBERS, "padding may follow every field");

pub(super) struct Representation {
    pub ty: TypeId,
    pub members: Vec<TypeId>,
    field_members: Vec<Option<u32>>,
    /// The alignment that drivers give the struct, which may be less than C's.
    alignment: u64,
    depth: u32,
}

impl Representation {
    /// A field that has no member is reached by its offset.
    pub fn member_of(&self, field: usize) -> Option<u32> {
        *self.field_members.get(field)?
    }
}

/// A member of a SPIR-V struct.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    ty: TypeId,
    field: Option<usize>,
    offset: u64,
    /// As drivers have it.
    layout: Layout,
    /// How many structs deep its type is.
    depth: u32,
}

impl<'a> Lowerer<'a> {
    pub(super) fn record(&self, ty: Type) -> &'a Record {
        ty.as_record().and_then(|id| self.checked.record(id)).expect("the record is used by value")
    }

    pub(super) fn record_type(&mut self, id: RecordId) -> TypeId {
        match self.checked.record(id) {
            Some(record) => self.representation(record).ty,
            None => self.builder.incomplete_struct_type(&path(id)),
        }
    }

    pub(super) fn representation(&mut self, record: &Record) -> Rc<Representation> {
        if let Some(known) = self.records.get(&record.id) {
            return known.clone();
        }
        let fields = (record.id.kind() == RecordKind::Struct && record.fields.len() <= MOST_FIELDS)
            .then(|| self.nested(|this| this.field_slots(record)));
        let representation = fields.and_then(|slots| self.arrange(record, slots)).unwrap_or_else(|| {
            let storage = self.storage_slot(record.layout);
            self.arrange(record, storage.into_iter().collect()).expect("one member is within the limits")
        });
        self.records.entry(record.id).or_insert(Rc::new(representation)).clone()
    }

    fn field_slots(&mut self, record: &Record) -> Vec<Slot> {
        let mut slots: Vec<Slot> = Vec::with_capacity(record.fields.len());
        for (index, field) in record.fields.iter().enumerate() {
            if let Some(range) = field.bits {
                // Bit-fields get members for their bytes, since a driver need not keep what is in padding.
                let offset = slots.last().map_or(0, |last| last.offset + last.layout.size).max(field.offset);
                let layout = Layout { size: field.offset + range.bytes() - offset, alignment: 1 };
                if layout.size > 0 {
                    slots.push(Slot {
                        ty: self.bytes_type(layout.size),
                        field: None,
                        offset,
                        layout,
                        depth: 0,
                    });
                }
                continue;
            }
            let class = field.ty.as_record().and_then(|id| self.checked.record(id));
            if class.is_some_and(|class| class.data_size == 0) {
                continue;
            }
            if let Some(class) = class
                && class.data_size < class.layout.size
                && field.offset + class.layout.size > self.end_of_room(record, index)
            {
                // What lends its last bytes cannot be one member, so its own members stand here.
                let inner = match class.id.kind() {
                    RecordKind::Struct => self.nested(|this| this.field_slots(class)),
                    RecordKind::Union => {
                        Vec::from_iter(self.storage_slot(Layout { size: class.data_size, alignment: 1 }))
                    }
                };
                slots.extend(inner.into_iter().map(|slot| Slot {
                    field: None,
                    offset: field.offset + slot.offset,
                    ..slot
                }));
                continue;
            }
            let slot = self.slots.get(&field.ty).copied().or_else(|| self.new_slot(field.ty));
            slots.extend(slot.map(|slot| Slot { field: Some(index), offset: field.offset, ..slot }));
        }
        slots
    }

    /// Where the next field's data begins, or else the record's data ends.
    fn end_of_room(&self, record: &Record, index: usize) -> u64 {
        let next = record.fields[index + 1..].iter().find(|field| self.data_size_of(field.ty) > 0);
        next.map_or(record.data_size, |next| next.offset)
    }

    /// What all fields of a type have in common. `None` if they take no room.
    fn new_slot(&mut self, ty: Type) -> Option<Slot> {
        let size = Some(self.size_of(ty)).filter(|&size| size > 0)?;
        let element = ty.innermost().unqualified();
        let nested = element.as_record().map(|_| self.representation(self.record(element)));
        let (alignment, depth) =
            nested.map_or((self.alignment_of(element), 0), |nested| (nested.alignment, nested.depth));
        let layout = Layout { size, alignment };
        let slot = Slot { ty: self.member_type(ty), field: None, offset: 0, layout, depth };
        Some(*self.slots.entry(ty).or_insert(slot))
    }

    /// A member that leads to a record points to bytes instead. So no struct depends on one that it does not
    /// hold, and none needs `OpTypeForwardPointer`, which cannot express every cycle.
    fn member_type(&mut self, ty: Type) -> TypeId {
        match *ty.kind() {
            TypeKind::Array(element, Some(length)) => {
                let element = self.nested(|this| this.member_type(element));
                self.builder.array_type(element, length)
            }
            TypeKind::Pointer(pointee) if leads_to_record(pointee) => {
                let byte = self.memory_type(Type::CHAR);
                self.builder.ty(IrType::Pointer(storage_class(pointee), byte))
            }
            _ => self.memory_type(ty),
        }
    }

    /// Integers that fill a union, or a struct that is too long or too deep.
    fn storage_slot(&mut self, layout: Layout) -> Option<Slot> {
        let unit = match layout.alignment {
            1 => Type::CHAR,
            2 => Type::scalar(Scalar::Short),
            4 => Type::INT,
            8 => Type::LONG,
            _ => Type::vector(Scalar::Int, 4),
        };
        let alignment = self.size_of(unit);
        (layout.size > 0).then(|| {
            let unit = self.memory_type(unit);
            let ty = self.builder.array_type(unit, layout.size / alignment);
            Slot { ty, field: None, offset: 0, layout: Layout { alignment, ..layout }, depth: 0 }
        })
    }

    /// `None` if SPIR-V's limits do not allow it.
    fn arrange(&mut self, record: &Record, slots: Vec<Slot>) -> Option<Representation> {
        let size = record.layout.size;
        let natural = slots.iter().map(|slot| slot.layout.alignment).max().unwrap_or(1);
        let packed = natural > record.layout.alignment
            || slots.iter().any(|slot| !slot.offset.is_multiple_of(slot.layout.alignment));
        let alignment = if packed { 1 } else { natural };

        let mut members = Vec::with_capacity(slots.len());
        let mut field_members = Vec::with_capacity(slots.len());
        let mut end = 0u64;
        for slot in &slots {
            if end.next_multiple_of(if packed { 1 } else { slot.layout.alignment }) != slot.offset {
                members.push(self.bytes_type(slot.offset - end));
            }
            if let Some(field) = slot.field {
                field_members.resize(field, None);
                field_members.push(Some(members.len() as u32));
            }
            members.push(slot.ty);
            end = slot.offset + slot.layout.size;
        }
        if end.next_multiple_of(alignment) != size {
            members.push(self.bytes_type(size - end));
        }

        // One level is kept for the struct that an initializer may put around it, and one for its chunks.
        let depth = slots.iter().map(|slot| slot.depth).max().unwrap_or(0) + 1;
        (depth + 2 <= limits::STRUCT_DEPTH).then(|| {
            let ty = self.builder.struct_type(&path(record.id), &members, packed);
            Representation { ty, members, field_members, alignment, depth }
        })
    }

    pub(super) fn bytes_type(&mut self, count: u64) -> TypeId {
        let byte = self.memory_type(Type::CHAR);
        self.builder.array_type(byte, count)
    }
}

fn leads_to_record(mut ty: Type) -> bool {
    while let Some(pointee) = ty.innermost().pointee() {
        ty = pointee;
    }
    ty.innermost().as_record().is_some()
}

/// A name that no other record of the unit has: its own, and then those of its owners.
pub(super) fn path(mut id: RecordId) -> String {
    let mut path = String::with_capacity(64);
    loop {
        path += id.kind().keyword();
        match id.name() {
            RecordName::Tag(tag) => path.extend([".", tag.as_str()]),
            RecordName::Declarator(name) => path.extend([":", name.as_str()]),
            RecordName::Ordinal(number) => path += &format!(".{number}"),
        }
        match id.owner() {
            RecordOwner::File => return path,
            RecordOwner::Path(class) => return format!("class.{}", mangle::type_name(class)),
            RecordOwner::Body(definition, number) => return format!("{path}@{definition}#{number}"),
            RecordOwner::Record(owner) => id = owner,
        }
        path.push('@');
    }
}
