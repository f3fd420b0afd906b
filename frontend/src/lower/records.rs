//! Structs and unions as the IR's structs. A field is a member at its offset where it can be. A union's fields overlap
//! and a bit-field has no address, so those are reached by offset, within members that only hold their bytes.

use std::rc::Rc;
use std::sync::Arc;

use spvc_backend::{Layout as IrLayout, Type as IrType, TypeId, limits, share_struct};

use super::Lowerer;
use super::types::ir_space;
use crate::mangle;
use crate::types::{
    Layout, Record, RecordId, RecordKind, RecordName, RecordOwner, Records, Scalar, SharedRecord, Type,
    TypeKind,
};

/// A function may have to spell out a struct's members, so a struct of more fields is stored as a union is.
const MOST_FIELDS: usize = 1024;
const _: () = assert!(2 * MOST_FIELDS < limits::STRUCT_MEMBERS, "padding may follow every field");

pub(super) struct Representation {
    pub ty: TypeId,
    /// Empty for a shared struct, until [`Lowerer::representation_with_members`] is asked for it.
    pub members: Vec<TypeId>,
    field_members: Arc<[Option<u32>]>,
    depth: u32,
}

impl Representation {
    /// A field that has no member is reached by its offset.
    pub fn member_of(&self, field: usize) -> Option<u32> {
        *self.field_members.get(field)?
    }
}

/// What all the members of one type have in common.
#[derive(Clone, Copy)]
pub(super) struct Member {
    ty: TypeId,
    size: u64,
    /// How many structs deep its type is.
    depth: u32,
}

/// The members of a struct that is being put together.
struct Members {
    types: Vec<TypeId>,
    offsets: Vec<u64>,
    /// For each field, the member that it is. The others only hold bytes.
    of_fields: Vec<Option<u32>>,
    end: u64,
    depth: u32,
}

impl Members {
    fn for_fields(count: usize) -> Self {
        let (types, offsets) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self { types, offsets, of_fields: vec![None; count], end: 0, depth: 1 }
    }

    #[inline]
    fn add(&mut self, member: Option<Member>, offset: u64) -> Option<u32> {
        let Member { ty, size, depth } = member?;
        self.types.push(ty);
        self.offsets.push(offset);
        (self.end, self.depth) = (offset + size, self.depth.max(depth + 1));
        Some(self.types.len() as u32 - 1)
    }

    /// Adds the members of a class that lies at an offset.
    fn append(&mut self, inner: Members, offset: u64) {
        if !inner.types.is_empty() {
            self.types.extend(inner.types);
            self.offsets.extend(inner.offsets.iter().map(|inner| offset + inner));
            (self.end, self.depth) = (offset + inner.end, self.depth.max(inner.depth));
        }
    }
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
        let representation = match self.shared(record) {
            Some(SharedRecord { ir, field_members, depth }) => Representation {
                ty: self.builder.shared_struct_type(ir),
                members: Vec::new(),
                field_members: field_members.clone(),
                depth: *depth,
            },
            None => self.declare_record(record),
        };
        self.records.entry(record.id).or_insert(Rc::new(representation)).clone()
    }

    pub(super) fn representation_with_members(&mut self, record: &Record) -> Rc<Representation> {
        let known = self.representation(record);
        if !known.members.is_empty() || self.shared(record).is_none() {
            return known;
        }
        let mut members = self.struct_members(record).types;
        for (member, index) in members.iter_mut().zip(0..) {
            *member = self.shared_pointer_type(record, index).unwrap_or(*member);
        }
        let whole = Rc::new(Representation { members, field_members: known.field_members.clone(), ..*known });
        self.records.insert(record.id, whole.clone());
        whole
    }

    /// The type that a pointer has as a member, if the struct is shared.
    pub(super) fn shared_pointer_type(&mut self, record: &Record, member: u32) -> Option<TypeId> {
        let shared = self.shared(record)?;
        self.builder.shared_pointer_type(&shared.ir, member)
    }

    /// `None` if this definition declares the members itself, which for a short, plain struct is quicker.
    fn shared<'r>(&mut self, record: &'r Record) -> Option<&'r SharedRecord> {
        if !self.shares_structs {
            return None;
        }
        record.shared.get_or_init(|| is_worth_sharing(record).then(|| self.share(record))?).as_deref()
    }

    fn share(&mut self, record: &Record) -> Option<Box<SharedRecord>> {
        // Finding that out again, for each struct that holds the same one, would be quadratic.
        if record.nested.iter().any(|inner| is_worth_sharing(inner) && self.shared(inner).is_none()) {
            return None;
        }
        let header = &self.checked.header;
        let mut lowerer =
            Lowerer { depth: self.depth, ..Lowerer::for_types(self.checked, header.linkage_name, header.at) };
        let Representation { ty, field_members, depth, .. } = lowerer.declare_record(record);
        Some(Box::new(SharedRecord { ir: share_struct(lowerer.builder, ty)?, field_members, depth }))
    }

    fn declare_record(&mut self, record: &Record) -> Representation {
        let mut representation = None;
        if record.id.kind() == RecordKind::Struct && record.fields.len() <= MOST_FIELDS {
            let members = self.struct_members(record);
            representation = self.declare_struct(record, members);
        }
        representation.unwrap_or_else(|| {
            let storage = self.storage_members(record.layout);
            self.declare_struct(record, storage).expect("integers are not nested")
        })
    }

    fn struct_members(&mut self, record: &Record) -> Members {
        let members = self.nested(|this| this.field_members(record));
        // Templates are full of empty classes, and with its bytes as a member one needs no pass to pad it.
        if members.types.is_empty() {
            return self.storage_members(Layout { alignment: 1, ..record.layout });
        }
        members
    }

    fn field_members(&mut self, record: &Record) -> Members {
        let mut members = Members::for_fields(record.fields.len());
        // Long structs have runs of fields of one type.
        let mut latest: Option<(Type, Option<Member>)> = None;
        for (index, field) in record.fields.iter().enumerate() {
            let class = field.ty.as_record().and_then(|id| self.checked.record(id));
            match (field.bits, class) {
                // Bit-fields get members for their bytes, since a driver need not keep what is in padding.
                (Some(range), _) => {
                    let offset = members.end.max(field.offset);
                    let layout = Layout { size: field.offset + range.bytes() - offset, alignment: 1 };
                    members.add(self.storage_member(layout), offset);
                }
                // What a lambda captures. As a member it would leave the struct with no null value.
                _ if field.ty.as_opaque().is_some_and(|opaque| !opaque.is_first_class()) => {
                    let size = self.size_of(field.ty);
                    members.add(self.storage_member(Layout { size, alignment: size }), field.offset);
                }
                (_, Some(class)) if class.data_size == 0 => {}
                (_, Some(class)) if self.lends_bytes(class, record, index) => {
                    members.append(self.data_members(class), field.offset);
                }
                _ => {
                    let member = match latest {
                        Some((ty, member)) if ty == field.ty => member,
                        _ => self.members.get(&field.ty).copied().or_else(|| self.new_member(field.ty)),
                    };
                    latest = Some((field.ty, member));
                    members.of_fields[index] = members.add(member, field.offset);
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
    fn data_members(&mut self, class: &Record) -> Members {
        match class.id.kind() {
            RecordKind::Struct => self.nested(|this| this.field_members(class)),
            RecordKind::Union => self.storage_members(Layout { size: class.data_size, alignment: 1 }),
        }
    }

    /// `None` if fields of the type take no room.
    fn new_member(&mut self, ty: Type) -> Option<Member> {
        let size = self.size_of(ty);
        if size == 0 {
            return None;
        }
        let element = ty.innermost();
        let depth = element.as_record().map_or(0, |_| self.representation(self.record(element)).depth);
        let member_type = if points_to_record(ty) { self.type_by_name(ty) } else { self.memory_type(ty) };
        Some(*self.members.entry(ty).or_insert(Member { ty: member_type, size, depth }))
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
        Some(Member { ty: self.builder.ty(array), size, depth: 0 })
    }

    fn storage_members(&mut self, layout: Layout) -> Members {
        let mut members = Members::for_fields(0);
        members.add(self.storage_member(layout), 0);
        members
    }

    /// `None` if it would be nested deeper than SPIR-V allows.
    fn declare_struct(&mut self, record: &Record, members: Members) -> Option<Representation> {
        let Members { types, offsets, of_fields: field_members, depth, .. } = members;
        // One level is kept for the struct that an initializer may put around it, and one for its chunks.
        if depth + 2 > limits::STRUCT_DEPTH {
            return None;
        }
        let layout = IrLayout { size: record.layout.size, alignment: record.layout.alignment };
        let ty = self.builder.struct_type(&path(record.id), &types, offsets, layout);
        Some(Representation { ty, members: types, field_members: field_members.into(), depth })
    }
}

fn is_worth_sharing(record: &Record) -> bool {
    const FEWEST_FIELDS: usize = 16;
    /// It bounds the recursion, and keeps well within what SPIR-V can nest.
    const DEEPEST: u32 = 32;
    if record.id.kind() != RecordKind::Struct || record.fields.len() > MOST_FIELDS || record.depth > DEEPEST {
        return false;
    }
    let nested_fields: usize = record.nested.iter().map(|inner| inner.fields.len()).sum();
    record.fields.len() + nested_fields >= FEWEST_FIELDS
        || record.nested.iter().any(|inner| !inner.nested.is_empty())
        || record.fields.iter().any(|field| points_to_record(field.ty))
}

/// Through any number of arrays, and at least one pointer.
fn points_to_record(ty: Type) -> bool {
    let Some(mut ty) = ty.innermost().pointee() else { return false };
    while let Some(pointee) = ty.innermost().pointee() {
        ty = pointee;
    }
    ty.innermost().as_record().is_some()
}

/// A name that no other record of the unit has: its own, and then those of its owners.
pub(super) fn path(mut id: RecordId) -> String {
    let mut path = String::new();
    loop {
        if let RecordOwner::Path(class) = id.owner() {
            return mangle::type_name(class).with_text(|name| ["class.", name].concat());
        }
        path.reserve(64);
        path += id.kind().keyword();
        match id.name() {
            RecordName::Tag(tag) => path.extend([".", &tag.text()]),
            RecordName::Declarator(name) => path.extend([":", &name.text()]),
            RecordName::Ordinal(number) => path += &format!(".{number}"),
        }
        match id.owner() {
            RecordOwner::File | RecordOwner::Path(_) => return path,
            RecordOwner::Body(definition, number) => return format!("{path}@{definition}#{number}"),
            RecordOwner::Record(owner) => id = owner,
        }
        path.push('@');
    }
}
