//! When one scope may declare a name again, and what the declarations then come to (C99 6.2.2, 6.7; C++17 6.5).
//! Blocks, the file scope of C, and the classes and namespaces of C++ all go by these rules.

use super::{Entity, Linkage};
use crate::diagnostic::{Message, errors};
use crate::dialect::Language;
use crate::syntax::Symbol;
use crate::types::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Redeclaration {
    /// It adds nothing.
    Repeats,
    /// It takes the earlier one's place.
    Completes,
}

impl Entity {
    /// For any new entity but an overload, or a variable outside a block.
    pub fn redeclared_as(
        &self,
        new: &Entity,
        name: Symbol,
        language: Language,
    ) -> Result<Redeclaration, Message> {
        let (earlier, ty) = match (self, new) {
            (Entity::ExternSampler(_), Entity::Constant(..)) if new.is_sampler() => {
                return Ok(Redeclaration::Completes);
            }
            (_, Entity::ExternSampler(_)) if self.is_sampler() => return Ok(Redeclaration::Repeats),
            (Entity::Constant(..) | Entity::Field(..), _) => return Err(errors::redeclaration(name)),
            _ if self == new => return Ok(Redeclaration::Repeats),
            (&Entity::Type(earlier), &Entity::Type(ty)) => (earlier, ty),
            (Entity::CVariable(earlier), Entity::CVariable(new)) => (earlier.ty, new.ty),
            (Entity::CFunction(earlier), Entity::CFunction(new)) if earlier.ty != new.ty => {
                (earlier.ty, new.ty)
            }
            _ => return Err(errors::redeclaration(name)),
        };
        // C++ has no types that are compatible and yet different.
        let is_distinct = language == Language::Cpp && earlier.canonical() != ty.canonical();
        if (is_distinct && !earlier.holds_error() && !ty.holds_error()) || !is_same_object_type(earlier, ty) {
            return Err(errors::conflicting_types(name, ty, earlier));
        }
        Ok(Redeclaration::Repeats)
    }
}

/// The type of a variable that is declared again. Either declaration may give an array its length.
pub(crate) fn merged_type(name: Symbol, earlier: Type, new: Type) -> Result<Type, Message> {
    if !is_same_object_type(earlier, new) {
        return Err(errors::conflicting_types(name, new, earlier));
    }
    Ok(if matches!(new.as_array(), Some((_, None))) { earlier } else { new })
}

/// `new` is `None` for a declaration that takes the linkage of the earlier one, as one with `extern` does.
pub(crate) fn check_variable_linkage(
    name: Symbol,
    earlier: Linkage,
    new: Option<Linkage>,
) -> Result<(), Message> {
    match new {
        Some(new) if (new == Linkage::Internal) != (earlier == Linkage::Internal) => {
            Err(errors::linkage_mismatch(name))
        }
        _ => Ok(()),
    }
}

fn is_same_object_type(a: Type, b: Type) -> bool {
    a.holds_error()
        || b.holds_error()
        || a.is_compatible(b) && a.qualifiers() == b.qualifiers() && a.space() == b.space()
}
