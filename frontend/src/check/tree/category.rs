//! Value categories (C++17 6.10). The tree knows only places and values, so the rest is kept beside it.

use super::TreeBuilder;
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{AddressSpace, Qualifiers, ReferenceKind, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    Lvalue,
    Xvalue,
    Prvalue,
}

/// What is a glvalue in C++ but a value in the tree. It becomes a place only if one is needed, since that
/// takes its address and so keeps a variable out of registers.
#[derive(Clone, Copy)]
pub(crate) enum Latent {
    /// A constant, with the variable that holds it.
    Variable(ExprId),
    /// An assignment or a prefix increment, with its target.
    Assignment(ExprId),
    Comma(ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId, Type),
}

/// The latest expression that was a name, or a member by its name.
#[derive(Clone, Copy)]
pub(crate) struct LastName {
    pub expr: ExprId,
    pub declared: Type,
    /// The automatic variable that it is.
    pub variable: Option<ExprId>,
}

impl TreeBuilder {
    /// The type of a glvalue has its qualifiers and address space. Lanes of a vector, images and their kin
    /// count as values, since they have no address.
    pub fn classify(&self, id: ExprId) -> (Type, Category) {
        let Expr { kind, ty, .. } = self[id];
        if ty.space().is_none() {
            return match self.latent.get(&id) {
                Some(&(Latent::Variable(place) | Latent::Assignment(place) | Latent::Comma(_, place))) => {
                    self.classify(place)
                }
                Some(&Latent::Conditional(_, then, _, ty)) => (ty, self.classify(then).1),
                None if self.const_values.contains(&id) => {
                    (ty.bare().qualified(Qualifiers::CONST), Category::Prvalue)
                }
                None => (ty.bare(), Category::Prvalue),
            };
        }
        match kind {
            ExprKind::Swizzle(..) | ExprKind::Lane(..) => (ty.bare(), Category::Prvalue),
            _ if ty.as_opaque().is_some_and(|opaque| !opaque.is_first_class()) => {
                (ty.bare(), Category::Prvalue)
            }
            _ if self.expiring.contains(&id) => (ty.canonical(), Category::Xvalue),
            _ => (ty.canonical(), Category::Lvalue),
        }
    }

    /// `decltype((expression))`.
    pub fn type_with_category(&self, id: ExprId) -> Type {
        match self.classify(id) {
            (ty, Category::Lvalue) => Type::reference(ty, ReferenceKind::Lvalue),
            (ty, Category::Xvalue) => Type::reference(ty, ReferenceKind::Rvalue),
            (ty, Category::Prvalue) => ty,
        }
    }

    /// The type of an expression as a value, without checking that it can be read.
    pub fn decayed_type(&self, id: ExprId) -> Type {
        let ty = self[id].ty;
        match ty.as_array() {
            Some((element, _)) => Type::pointer(element.canonical().or_in_space(AddressSpace::Private)),
            None if ty.as_function().is_some() && ty.space().is_some() => Type::pointer(ty),
            None => ty.bare(),
        }
    }

    /// For a node that has just been made.
    pub fn with_category(&mut self, place: ExprId, is_expiring: bool) -> ExprId {
        if is_expiring {
            self.expiring.insert(place);
        }
        place
    }

    /// The value of a variable that is known, which is still that variable if its address is wanted.
    pub fn constant_in(&mut self, variable: ExprId, bits: u64) -> ExprId {
        let Expr { ty, at, .. } = self[variable];
        let constant = self.constant(ty.bare(), bits, at);
        self.set_latent(constant, Latent::Variable(variable));
        constant
    }

    /// `decltype(expression)`.
    pub fn decltype(&self, id: ExprId) -> Type {
        self.as_name(id).map_or_else(|| self.type_with_category(id), |name| name.declared)
    }

    /// A name in parentheses has another `decltype`, but `return` still moves from it (15.8.3/3).
    pub fn note_parentheses(&mut self, inner: ExprId) {
        let name = self.as_name(inner);
        self.last_name = name.map(|name| LastName { declared: self.type_with_category(inner), ..name });
    }

    pub fn is_static_place(&self, place: ExprId) -> bool {
        let stored = if let ExprKind::Deref(pointer) = self[place].kind { pointer } else { place };
        self.static_captures.contains(&place) || matches!(self[stored].kind, ExprKind::Static(_))
    }

    pub fn describe_argument(&self, id: ExprId) -> String {
        if self.is_list(id) {
            "{…}".into()
        } else {
            self.classify(id).0.without_incidental_space().to_string()
        }
    }

    pub fn latent(&self, id: ExprId) -> Option<Latent> {
        self.latent.get(&id).copied()
    }

    pub fn set_latent(&mut self, id: ExprId, latent: Latent) {
        self.latent.insert(id, latent);
    }

    /// Only a class keeps its `const` as a prvalue.
    pub fn with_constness(&mut self, value: ExprId, declared: Type) -> ExprId {
        if declared.as_class().is_some() && declared.qualifiers().contains(Qualifiers::CONST) {
            self.const_values.insert(value);
        }
        value
    }

    pub fn set_last_name(&mut self, name: Option<LastName>) {
        self.last_name = name;
    }

    /// `None` unless the expression is nothing but a name.
    pub fn as_name(&self, id: ExprId) -> Option<LastName> {
        self.last_name.filter(|name| name.expr == id)
    }
}
