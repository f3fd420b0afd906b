//! Structs and unions as the IR's structs. A field is a member at its offset where it can be. A union's fields overlap
//! and a bit-field has no address, so those are reached by offset, within members that only hold their bytes.

use std::rc::Rc;

use spvc_backend::{Layout as IrLayout, Type as IrType, TypeId, limits};

use super::Lowerer;
use super::types::ir_space;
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
    depth: u32,
}

impl Representation {
    /// A field that has no member is reached by its offset.
    pub fn member_of(&self, field: usize) -> Option<u32> {
        *self.field_members.get(field)?
    }
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    ty: TypeId,
    /// The field that it is, unless it only holds bytes.
    field: Option<usize>,
    offset: u64,
    size: u64,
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
        let mut representation = None;
        if record.id.kind() == RecordKind::Struct && record.fields.len() <= MOST_FIELDS {
            let mut members = self.nested(|this| this.field_members(record));
            // Templates are full of empty classes, and with its bytes as a member one needs no pass to pad it.
            if members.is_empty() {
                members.extend(self.storage_member(Layout { alignment: 1, ..record.layout }));
            }
            representation = self.declare_struct(record, &members);
        }
        let representation = representation.unwrap_or_else(|| {
            let storage = self.storage_member(record.layout);
            self.declare_struct(record, storage.as_slice()).expect("integers are not nested")
        });
        self.records.entry(record.id).or_insert(Rc::new(representation)).clone()
    }

    fn field_members(&mut self, record: &Record) -> Vec<Member> {
        let mut members: Vec<Member> = Vec::with_capacity(record.fields.len());
        for (index, field) in record.fields.iter().enumerate() {
            let class = field.ty.as_record().and_then(|id| self.checked.record(id));
            match (field.bits, class) {
                // Bit-fields get members for their bytes, since a driver need not keep what is in padding.
                (Some(range), _) => {
                    let offset = members.last().map_or(0, |last| last.offset + last.size).max(field.offset);
                    let layout = Layout { size: field.offset + range.bytes() - offset, alignment: 1 };
                    members.extend(self.storage_member(layout).map(|bytes| Member { offset, ..bytes }));
                }
                (_, Some(class)) if class.data_size == 0 => {}
                (_, Some(class)) if self.lends_bytes(class, record, index) => {
                    let moved =
                        |inner: Member| Member { field: None, offset: field.offset + inner.offset, ..inner };
                    members.extend(self.data_members(class).into_iter().map(moved));
                }
                _ => {
                    let member = self.members.get(&field.ty).copied().or_else(|| self.new_member(field.ty));
                    if let Some(member) = member {
                        members.push(Member { field: Some(index), offset: field.offset, ..member });
                    }
                }
            }
        }
        members
    }

    /// Whether later data of a record lies in the last bytes of the class that is its field `index`.
    fn lends_bytes(&self, class: &Record, record: &Record, index: usize) -> bool {
        if class.data_size == class.layout.size {
            return false;
        }
        let next = record.fields[index + 1..].iter().find(|field| self.data_size_of(field.ty) > 0);
        record.fields[index].offset + class.layout.size > next.map_or(record.data_size, |next| next.offset)
    }

    /// A class that lends its last bytes cannot be one member, so these stand in its place.
    fn data_members(&mut self, class: &Record) -> Vec<Member> {
        match class.id.kind() {
            RecordKind::Struct => self.nested(|this| this.field_members(class)),
            RecordKind::Union => {
                Vec::from_iter(self.storage_member(Layout { size: class.data_size, alignment: 1 }))
            }
        }
    }

    /// What all fields of a type have in common. `None` if they take no room.
    fn new_member(&mut self, ty: Type) -> Option<Member> {
        let size = self.size_of(ty);
        if size == 0 {
            return None;
        }
        let element = ty.innermost();
        let depth = element.as_record().map_or(0, |_| self.representation(self.record(element)).depth);
        let points_to_record = element.is_pointer() && leads_to_record(element);
        let member_type = if points_to_record { self.type_by_name(ty) } else { self.memory_type(ty) };
        Some(*self.members.entry(ty).or_insert(Member {
            ty: member_type,
            field: None,
            offset: 0,
            size,
            depth,
        }))
    }

    /// A type with the record that it leads to given only by name. So a struct depends on none that it does not hold,
    /// and one that points to itself is no cycle.
    fn type_by_name(&mut self, ty: Type) -> TypeId {
        let derived = match ty.kind() {
            TypeKind::Array(element, length) => {
                IrType::Array(self.nested(|this| this.type_by_name(element)), length.unwrap_or(1).max(1))
            }
            TypeKind::Pointer(pointee) => {
                IrType::Pointer(ir_space(pointee), self.nested(|this| this.type_by_name(pointee)))
            }
            TypeKind::Record(id) => return self.builder.incomplete_struct_type(&path(id)),
            _ => unreachable!("the type leads to a record"),
        };
        self.builder.ty(derived)
    }

    /// Integers that fill a union, the bytes of bit-fields, or a struct that is too long or too deep.
    fn storage_member(&mut self, Layout { size, alignment }: Layout) -> Option<Member> {
        if size == 0 {
            return None;
        }
        let unit = match alignment {
            1 => Type::CHAR,
            2 => Type::scalar(Scalar::Short),
            4 => Type::INT,
            8 => Type::LONG,
            _ => Type::vector(Scalar::Int, 4),
        };
        let array = IrType::Array(self.memory_type(unit), size / self.size_of(unit));
        Some(Member { ty: self.builder.ty(array), field: None, offset: 0, size, depth: 0 })
    }

    /// `None` if it would be nested deeper than SPIR-V allows.
    fn declare_struct(&mut self, record: &Record, members: &[Member]) -> Option<Representation> {
        let mut types = Vec::with_capacity(members.len());
        let mut offsets = Vec::with_capacity(members.len());
        let mut field_members =
            vec![None; members.iter().rev().find_map(|last| last.field).map_or(0, |last| last + 1)];
        let mut depth = 1;
        for member in members {
            if let Some(field) = member.field {
                field_members[field] = Some(types.len() as u32);
            }
            types.push(member.ty);
            offsets.push(member.offset);
            depth = depth.max(member.depth + 1);
        }
        // One level is kept for the struct that an initializer may put around it, and one for its chunks.
        if depth + 2 > limits::STRUCT_DEPTH {
            return None;
        }
        let layout = IrLayout { size: record.layout.size, alignment: record.layout.alignment };
        let ty = self.builder.struct_type(&path(record.id), &types, offsets, layout);
        Some(Representation { ty, members: types, field_members, depth })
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
            RecordName::Tag(tag) => path.extend([".", &tag.text()]),
            RecordName::Declarator(name) => path.extend([":", &name.text()]),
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
