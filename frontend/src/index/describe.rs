//! Declarations and the parts of types, in the words of the language.

use super::NameKind;
use crate::scope::cpp::{Product, Sort};
use crate::scope::{Entity, FileScope};
use crate::syntax::Symbol;
use crate::types::{AddressSpace, Field, Records, Scalar, Type, named_lanes};

/// An overloaded function has the type of its latest overload. `None` for what no name in a program stands for.
pub(crate) fn kind_and_type(entity: &Entity) -> Option<(NameKind, Option<Type>)> {
    Some(match *entity {
        Entity::Type(ty) => (NameKind::Type, Some(ty)),
        Entity::Constant(ty, _) => (NameKind::Constant, Some(ty)),
        Entity::Variable(ref variable) | Entity::Static(ref variable, _) => {
            (NameKind::Variable, Some(variable.ty))
        }
        Entity::Functions(ref functions) => {
            (NameKind::Function, functions.latest().map(|function| function.ty))
        }
        Entity::CVariable(ref variable) => (NameKind::Variable, Some(variable.ty)),
        Entity::CFunction(function) => (NameKind::Function, Some(function.ty)),
        Entity::COverloads(ref overloads) => {
            (NameKind::Function, overloads.last().map(|function| function.ty))
        }
        Entity::ExternSampler(ty) => (NameKind::Variable, Some(ty)),
        Entity::Builtin(_) => (NameKind::Function, None),
        Entity::Template(_, Product::Variable) | Entity::Uncaptured { .. } | Entity::Part(..) => {
            (NameKind::Variable, None)
        }
        Entity::Template(..) | Entity::Dependent(Sort::Type | Sort::Template, _) => (NameKind::Type, None),
        Entity::Dependent(..) | Entity::Pack(..) | Entity::Address(..) => (NameKind::Constant, None),
        Entity::Namespace(_) => (NameKind::Namespace, None),
        Entity::Field(..) => (NameKind::Member, None),
        Entity::Nominated(_) | Entity::Captured { .. } => return None,
    })
}

/// What a name is at the end of a unit of C, if the program declares it at file scope.
pub fn global_name(scope: &FileScope, name: Symbol) -> Option<(NameKind, Option<Type>)> {
    kind_and_type(scope.view(u32::MAX).name(name)?)
}

/// A declaration of `declarator`, which leaves unsaid that an object is private.
pub fn declaration_text(ty: Type, declarator: &str) -> String {
    let ty = if ty.space() == Some(AddressSpace::Private) { ty.without_space() } else { ty };
    ty.declare(declarator.to_owned())
}

/// What may follow a value of this type and a `.`: the members of a record, with those of its anonymous members,
/// or the commonest swizzles of a vector. A swizzle's offset is that of its first lane.
pub fn members(ty: Type, records: &dyn Records) -> Vec<Field> {
    if let Some((element, lanes @ 2..)) = ty.shape() {
        return swizzles(element, lanes);
    }
    let fields = ty.as_record().and_then(|id| records.record(id)).map_or(&[][..], |record| &record.fields);
    let flattened = |field: &Field| match field.name {
        Some(_) => vec![*field],
        None => {
            let inner = members(field.ty, records).into_iter();
            inner.map(|inner| Field { offset: field.offset + inner.offset, ..inner }).collect()
        }
    };
    fields.iter().flat_map(flattened).collect()
}

fn swizzles(element: Scalar, lanes: u8) -> Vec<Field> {
    const NAMES: &str =
        "x y z w xy yz zw xyz xyzw lo hi even odd s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 sa sb sc sd se sf";
    let swizzle = |name: &str| {
        let picked = named_lanes(name, lanes)?;
        let (ty, offset) =
            (Type::vector(element, picked.len() as u8), element.bytes() * u64::from(picked[0]));
        Some(Field {
            name: Some(Symbol::intern(name)),
            ty,
            offset,
            alignment: element.bytes(),
            is_overlapping: false,
            is_mutable: false,
            bits: None,
        })
    };
    NAMES.split(' ').filter_map(swizzle).collect()
}
