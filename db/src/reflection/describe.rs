//! Gathers a module's description from its kernels' checked results.

use rustc_hash::FxHashMap;
use spvc_backend::Definitions;
use spvc_frontend::dialect::{Dialect, Target};
use spvc_frontend::lower::{argument_qualifiers, argument_type_name};
use spvc_frontend::scope::{Checked, Parameter, Role};
use spvc_frontend::types::{
    self, AddressSpace, Opaque, Record, RecordId, RecordKind, RecordName, Records, Scalar, Type, TypeKind,
};

use super::host::Names;
use super::requirements::limit_orders_and_scopes;
use super::{Argument, Description, Field, Kernel, Requirements, Storage, Struct, room_for};

const VERSION: u32 = 1;

/// The unit that a module was linked from, with the records of its file scope.
pub(crate) trait Program<'db>: Definitions + Records {
    fn dialect(&self) -> &Dialect;

    /// By its linkage name.
    fn checked(&self, name: &str) -> Option<&'db Checked>;
}

pub(crate) fn describe(program: &dyn Program, module: &spvc_backend::Module) -> Description {
    let target = program.dialect().target;
    let mut describer =
        Describer { program, target, met: Vec::new(), names: FxHashMap::default(), taken: Names::default() };
    let kernels = module
        .kernels
        .iter()
        .filter_map(|kernel| describer.kernel(&kernel.name, module.vulkan.is_some()))
        .collect();
    // Describing a struct meets those that it holds or points to.
    let mut structs = Vec::new();
    while let Some(&(record, records)) = describer.met.get(structs.len()) {
        structs.push((record.depth, describer.record(record, records)));
    }
    structs.sort_by_key(|&(depth, _)| depth);
    Description {
        version: VERSION,
        address_bits: target.pointer_bytes() * 8,
        requirements: Requirements::new(&module.requirements),
        kernels,
        structs: structs.into_iter().map(|(_, described)| described).collect(),
        vulkan: None,
    }
}

struct Describer<'a, 'db> {
    program: &'a dyn Program<'db>,
    target: Target,
    /// Each struct so far, with where it was found.
    met: Vec<(&'a Record, &'a dyn Records)>,
    names: FxHashMap<RecordId, String>,
    taken: Names,
}

impl<'a, 'db: 'a> Describer<'a, 'db> {
    fn kernel(&mut self, name: &str, is_for_vulkan: bool) -> Option<Kernel> {
        let checked = self.program.checked(name)?;
        let Role::Function { parameters, kernel: Some(attributes), .. } = &checked.header.role else {
            return None;
        };
        // The linker for Vulkan tells what each kernel needs.
        let (mut needs, reached) =
            if is_for_vulkan { Default::default() } else { spvc_backend::reach(name, self.program) };
        limit_orders_and_scopes(&mut needs, |feature| self.program.dialect().has(feature));
        let reached = reached.into_iter().filter_map(|name| self.program.checked(name));
        let local_memory = room_for(reached.flat_map(local_variables));
        Some(Kernel {
            name: name.into(),
            arguments: parameters.iter().map(|parameter| self.argument(parameter, checked)).collect(),
            reqd_work_group_size: attributes.required_work_group_size,
            work_group_size_hint: attributes.work_group_size_hint,
            vec_type_hint: attributes.vector_type_hint.map(|ty| ty.to_string()),
            reqd_sub_group_size: attributes.required_sub_group_size,
            local_memory,
            requirements: Requirements::new(&needs),
            vulkan: None,
        })
    }

    /// With the answers of `clGetKernelArgInfo`.
    fn argument(&mut self, &Parameter { name, ty, .. }: &Parameter, records: &'a dyn Records) -> Argument {
        let access = match ty.as_opaque() {
            Some(Opaque::Image(_, access) | Opaque::Pipe(_, access)) => Some(access),
            _ => None,
        };
        let content = if let Some(Opaque::Pipe(packet, _)) = ty.as_opaque() { packet } else { ty };
        let space = ty.pointee().and_then(Type::space).or(access.map(|_| AddressSpace::Global));
        Argument {
            name: name.map(|name| name.to_string()),
            r#type: argument_type_name(ty),
            size: ty.layout(self.target, records).map_or(0, |layout| layout.size),
            address_space: space.unwrap_or(AddressSpace::Private).name().into(),
            access: access.map(|access| access.name().into()),
            qualifiers: argument_qualifiers(ty).split_whitespace().map(Into::into).collect(),
            r#struct: self.meet(content, records),
            vulkan: None,
        }
    }

    /// The name of the struct that a type is derived from, if that is complete.
    fn meet(&mut self, ty: Type, nearest: &'a dyn Records) -> Option<String> {
        let id = ty.derivations().find_map(Type::as_record)?;
        if let Some(name) = self.names.get(&id) {
            return Some(name.clone());
        }
        let places: [&'a dyn Records; 2] = [self.program, nearest];
        self.met.push(places.into_iter().find_map(|records| Some((records.record(id)?, records)))?);
        let name = self.taken.unique(match id.name() {
            RecordName::Tag(name) | RecordName::Declarator(name) => name.to_string(),
            RecordName::Ordinal(_) => "unnamed".into(),
        });
        self.names.insert(id, name.clone());
        Some(name)
    }

    fn record(&mut self, record: &'a Record, records: &'a dyn Records) -> Struct {
        Struct {
            name: self.names[&record.id].clone(),
            union: record.id.kind() == RecordKind::Union,
            size: record.layout.size,
            alignment: record.layout.alignment,
            fields: with_inherited(record, records).iter().map(|field| self.field(field, records)).collect(),
        }
    }

    fn field(&mut self, field: &types::Field, records: &'a dyn Records) -> Field {
        let (mut element, mut dimensions) = (field.ty, Vec::new());
        while let Some((inner, length)) = element.as_array() {
            dimensions.push(length.unwrap_or(0));
            element = inner;
        }
        element = element.underlying();
        if let TypeKind::Vector(_, lanes) = element.kind() {
            dimensions.push(lanes.next_power_of_two().into());
        }
        let storage = match (field.bits, element.kind(), self.meet(element, records)) {
            (Some(bits), ..) => Storage::Bits { start: bits.start, width: bits.width },
            (_, TypeKind::Record(_), Some(name)) => Storage::Struct(name),
            (
                _,
                TypeKind::Scalar(scalar)
                | TypeKind::Atomic(scalar)
                | TypeKind::AtomicPointer(_, scalar)
                | TypeKind::Vector(scalar, _),
                _,
            ) => {
                match scalar.bits().into() {
                    // A host would take it for a `half`.
                    bits if scalar == Scalar::BFloat => Storage::Unsigned(bits),
                    bits if scalar.is_float() => Storage::Float(bits),
                    bits if scalar.is_signed_integer() => Storage::Signed(bits),
                    bits => Storage::Unsigned(bits),
                }
            }
            _ => Storage::Unsigned(self.target.pointer_bytes() * 8),
        };
        let whole_size = || match field.ty.as_record().and_then(|id| records.record(id)) {
            Some(class) if field.is_overlapping => class.data_size,
            _ => field.ty.layout(self.target, records).map_or(0, |layout| layout.size),
        };
        Field {
            name: field.name.map(|name| name.to_string()),
            r#type: field.ty.to_string(),
            offset: field.offset,
            size: field.bits.map_or_else(whole_size, |bits| bits.bytes()),
            storage,
            dimensions,
        }
    }
}

/// The size and alignment of each that a definition has.
fn local_variables(checked: &Checked) -> impl Iterator<Item = (u64, u64)> {
    let objects = checked.tree.statics.iter().filter(|object| object.ty.space() == Some(AddressSpace::Local));
    objects.map(|object| (checked.layout(object.ty).map_or(0, |layout| layout.size), object.alignment))
}

/// A record's fields, with those of its bases in their place. A base itself may overlap what follows it.
fn with_inherited(record: &Record, records: &dyn Records) -> Vec<types::Field> {
    let (mut fields, mut pending) = (Vec::new(), Vec::from_iter(record.fields.iter().rev().copied()));
    while let Some(field) = pending.pop() {
        let is_base = field.name.is_none() && field.ty.as_class().is_some_and(|class| class.name().is_some());
        match field.ty.as_record().filter(|_| is_base).and_then(|id| records.record(id)) {
            Some(base) => {
                let shifted =
                    |&inner: &types::Field| types::Field { offset: field.offset + inner.offset, ..inner };
                pending.extend(base.fields.iter().rev().map(shifted));
            }
            None => fields.push(field),
        }
    }
    fields
}
