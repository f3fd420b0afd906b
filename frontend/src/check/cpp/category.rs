//! Value categories (C++17 6.10). A glvalue is a place of the tree, or can be made into one.

use crate::check::{Checker, Value};
use crate::syntax::TokenIndex;
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{AddressSpace, Qualifiers, ReferenceKind, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Category {
    Lvalue,
    Xvalue,
    Prvalue,
}

/// What is a glvalue in C++ but a value in the tree. It becomes a place only if one is needed, since that
/// takes its address and so keeps a variable out of registers.
#[derive(Clone, Copy)]
pub(super) enum Latent {
    /// A constant, with the variable that holds it.
    Variable(ExprId),
    /// An assignment or a prefix increment, with its target.
    Assignment(ExprId),
    Comma(ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId, Type),
}

impl Checker<'_> {
    /// The type of a glvalue has its qualifiers and address space. Lanes of a vector, images and their kin
    /// count as values, since they have no address.
    pub(super) fn classify(&self, id: ExprId) -> (Type, Category) {
        let Expr { kind, ty, .. } = self.tree[id];
        if ty.space().is_none() {
            return match self.cpp.latent.get(&id) {
                Some(&(Latent::Variable(place) | Latent::Assignment(place) | Latent::Comma(_, place))) => {
                    self.classify(place)
                }
                Some(&Latent::Conditional(_, then, _, ty)) => (ty, self.classify(then).1),
                None if self.cpp.const_values.contains(&id) => {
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
            _ if self.cpp.expiring.contains(&id) => (ty.canonical(), Category::Xvalue),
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
    pub(super) fn decayed_type(&self, id: ExprId) -> Type {
        let ty = self.tree[id].ty;
        match ty.as_array() {
            Some((element, _)) => Type::pointer(element.canonical().or_in_space(AddressSpace::Private)),
            None => ty.bare(),
        }
    }

    /// The place that a glvalue is, and any other expression itself.
    pub fn as_place(&mut self, id: ExprId) -> ExprId {
        let Expr { kind, ty: value_type, at } = self.tree[id];
        let Some(&latent) = self.cpp.latent.get(&id) else { return id };
        let (ty, category) = self.classify(id);
        let pointer = match latent {
            _ if category == Category::Prvalue => return id,
            Latent::Variable(place) => {
                self.need_variable(place);
                return place;
            }
            Latent::Assignment(target) => {
                let address = self.address(target);
                let (saved, save) = self.evaluate_once(Value { id: address, ty: Type::pointer(ty) });
                // The address is saved where the target was, which is after the right operand.
                let target = self.node(ExprKind::Deref(save), ty, at);
                let kind = match kind {
                    ExprKind::Assign(_, value) => ExprKind::Assign(target, value),
                    ExprKind::Update { op, operand, .. } => {
                        ExprKind::Update { op, place: target, operand, yields_old: false }
                    }
                    other => other,
                };
                let assignment = self.node(kind, value_type, at);
                self.sequence(assignment, saved)
            }
            Latent::Comma(first, second) => {
                let address = self.address(second);
                self.sequence(first, address)
            }
            Latent::Conditional(test, then, otherwise, _) => {
                let [then, otherwise] = [then, otherwise].map(|arm| {
                    let address = self.address(arm);
                    self.retype(address, Type::pointer(ty))
                });
                self.node(ExprKind::Conditional(test, then, otherwise), Type::pointer(ty), at)
            }
        };
        self.referent(pointer, category == Category::Xvalue)
    }

    /// The address of a glvalue, or of a temporary that holds a prvalue.
    pub(super) fn address(&mut self, id: ExprId) -> ExprId {
        let place = self.materialized(id);
        let Expr { kind, ty, at } = self.tree[place];
        match kind {
            ExprKind::Deref(pointer) if self.tree[pointer].ty.pointee() == Some(ty) => {
                self.plain_value(pointer)
            }
            _ => self.address_of(place, at),
        }
    }

    /// What a pointer that stands for a reference refers to.
    pub(super) fn referent(&mut self, pointer: ExprId, is_expiring: bool) -> ExprId {
        let Expr { ty, at, .. } = self.tree[pointer];
        let Some(pointee) = ty.pointee() else { return self.error_node(at) };
        if pointee.is_array() {
            self.layout(pointee);
        }
        let place = self.node(ExprKind::Deref(pointer), pointee, at);
        self.with_category(place, is_expiring)
    }

    /// For a node that has just been made.
    pub(super) fn with_category(&mut self, place: ExprId, is_expiring: bool) -> ExprId {
        if is_expiring {
            self.cpp.expiring.insert(place);
        }
        place
    }

    /// The expression that a value of a declared type gives: for a reference, what its pointer refers to.
    pub(super) fn seen_as(&mut self, stored: ExprId, declared: Type) -> ExprId {
        match declared.as_reference() {
            Some((_, kind)) => self.referent(stored, kind == ReferenceKind::Rvalue),
            None if self.tree[stored].ty.space().is_some() => self.plain_value(stored),
            None => {
                if declared.as_class().is_some() && declared.qualifiers().contains(Qualifiers::CONST) {
                    self.cpp.const_values.insert(stored);
                }
                stored
            }
        }
    }

    /// An expression that is never evaluated, as a call with this result would be.
    pub(super) fn stand_in(&mut self, declared: Type, at: TokenIndex) -> ExprId {
        let ty = if declared.as_reference().is_some() { declared.stored() } else { declared.bare() };
        let stored = self.node(ExprKind::Error, ty, at);
        self.seen_as(stored, declared)
    }

    /// The same node again, for another use of a name.
    pub(super) fn repeated(&mut self, id: ExprId, at: TokenIndex) -> ExprId {
        let Expr { kind, ty, .. } = self.tree[id];
        self.node(kind, ty, at)
    }

    /// The same bits as a prvalue of another type: an enum and its integer, or two pointers.
    pub(super) fn retype(&mut self, id: ExprId, ty: Type) -> ExprId {
        let Expr { kind, ty: from, at } = self.tree[id];
        match kind {
            _ if from.is_error() => id,
            ExprKind::Constant(_) => self.node(kind, ty, at),
            _ if from == ty && !self.cpp.latent.contains_key(&id) && !self.cpp.const_values.contains(&id) => {
                id
            }
            _ if from == ty => self.node(kind, ty, at),
            _ => self.node(ExprKind::Convert(id), ty, at),
        }
    }

    /// An expression as a prvalue, read bit by bit.
    pub(super) fn plain_value(&mut self, id: ExprId) -> ExprId {
        let id = self.value(id).id;
        self.retype(id, self.tree[id].ty.bare())
    }

    /// A null pointer constant as the zero of another type. One of `nullptr`'s type may have effects.
    pub(super) fn zero_for(&mut self, null: ExprId, ty: Type) -> ExprId {
        let zero = self.constant(ty, 0, self.tree[null].at);
        if self.bits(null).is_some() { zero } else { self.sequence(null, zero) }
    }

    /// Evaluates the first for its effects, and gives the value of the second.
    pub(super) fn sequence(&mut self, first: ExprId, second: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self.tree[second];
        self.node(ExprKind::Comma(first, second), ty.bare(), at)
    }

    pub fn nothing(&mut self, at: TokenIndex) -> ExprId {
        let zero = self.constant(Type::INT, 0, at);
        self.node(ExprKind::Convert(zero), Type::VOID, at)
    }

    /// Evaluates each for its effects, and is `void`.
    pub(super) fn all_of(&mut self, effects: impl IntoIterator<Item = ExprId>, at: TokenIndex) -> ExprId {
        let chain = effects.into_iter().reduce(|first, second| self.sequence(first, second));
        let nothing = self.nothing(at);
        chain.map_or(nothing, |chain| self.sequence(chain, nothing))
    }
}
