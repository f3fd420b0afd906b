//! Moving between glvalues, their addresses and their values (C++17 7.1, 11.3.2). A reference is a pointer in the tree.

use smallvec::{SmallVec, smallvec};

use crate::check::tree::{Category, Latent};
use crate::check::{Checker, Value};
use crate::syntax::TokenIndex;
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{ReferenceKind, Type};

/// The same assignment, increment or comma, of another place.
fn with_target(kind: ExprKind, target: ExprId) -> ExprKind {
    match kind {
        ExprKind::Assign(_, value) => ExprKind::Assign(target, value),
        ExprKind::Update { op, operand, .. } => {
            ExprKind::Update { op, place: target, operand, yields_old: false }
        }
        ExprKind::Comma(first, _) => ExprKind::Comma(first, target),
        other => other,
    }
}

impl Checker<'_> {
    /// The place that a glvalue is, and any other expression itself.
    pub fn as_place(&mut self, id: ExprId) -> ExprId {
        let Expr { kind, ty: value_type, at } = self.tree[id];
        let Some(latent) = self.tree.latent(id) else { return id };
        let (ty, category) = self.tree.classify(id);
        let pointer = match latent {
            _ if category == Category::Prvalue => return id,
            Latent::Variable(place) => {
                self.need_variable(place);
                return place;
            }
            Latent::Assignment(target) | Latent::Comma(_, target) if self.is_bit_field(target) => {
                return self.bit_field_after(id, target);
            }
            Latent::Assignment(target) => {
                let address = self.address(target);
                let (saved, save) = self.evaluate_once(Value { id: address, ty: Type::pointer(ty) });
                // The address is saved where the target was, which is after the right operand.
                let target = self.tree.node(ExprKind::Deref(save), ty, at);
                let assignment = self.tree.node(with_target(kind, target), value_type, at);
                self.tree.sequence(assignment, saved)
            }
            Latent::Comma(first, second) => {
                let address = self.address(second);
                self.tree.sequence(first, address)
            }
            Latent::Conditional(test, then, otherwise, _) => {
                let [then, otherwise] = [then, otherwise].map(|arm| {
                    let address = self.address(arm);
                    self.tree.retype(address, Type::pointer(ty))
                });
                self.tree.node(ExprKind::Conditional(test, then, otherwise), Type::pointer(ty), at)
            }
        };
        self.referent(pointer, category == Category::Xvalue)
    }

    /// Whether a glvalue is a bit-field, or is an operation that can give one.
    pub fn may_be_bit_field(&mut self, id: ExprId) -> bool {
        let mut pending: SmallVec<[ExprId; 2]> = smallvec![id];
        while let Some(id) = pending.pop() {
            match self.tree.latent(id) {
                Some(Latent::Assignment(target) | Latent::Comma(_, target)) => pending.push(target),
                Some(Latent::Conditional(_, then, otherwise, _)) => pending.extend([then, otherwise]),
                _ if self.is_bit_field(id) => return true,
                _ => {}
            }
        }
        false
    }

    /// The bit-field that an operation gives. It has no address, so that of its object is saved.
    fn bit_field_after(&mut self, operation: ExprId, target: ExprId) -> ExprId {
        let Expr { kind: ExprKind::Member(whole, field), ty, at } = self.tree[target] else {
            unreachable!("a bit-field is a member")
        };
        let address = self.address(whole);
        let address = self.value(address);
        let (saved, save) = self.evaluate_once(address);
        let member_of = |this: &mut Self, pointer| {
            let object = this.referent(pointer, false);
            this.tree.node(ExprKind::Member(object, field), ty, at)
        };
        let (target, Expr { kind, ty: value_type, .. }) = (member_of(self, save), self.tree[operation]);
        let operation = self.tree.node(with_target(kind, target), value_type, at);
        let pointer = self.tree.sequence(operation, saved);
        member_of(self, pointer)
    }

    /// The address of a glvalue, or of a temporary that holds a prvalue.
    pub fn address(&mut self, id: ExprId) -> ExprId {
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
    pub fn referent(&mut self, pointer: ExprId, is_expiring: bool) -> ExprId {
        let Expr { ty, at, .. } = self.tree[pointer];
        let Some(pointee) = ty.pointee() else { return self.tree.error_node(at) };
        if pointee.is_array() {
            self.layout(pointee);
        }
        let place = self.tree.node(ExprKind::Deref(pointer), pointee, at);
        self.tree.with_category(place, is_expiring)
    }

    /// The expression that a value of a declared type gives: for a reference, what its pointer refers to.
    pub fn seen_as(&mut self, stored: ExprId, declared: Type) -> ExprId {
        match declared.as_reference() {
            Some((_, kind)) => self.referent(stored, kind == ReferenceKind::Rvalue),
            None if self.tree[stored].ty.space().is_some() => self.plain_value(stored),
            None => self.tree.with_constness(stored, declared),
        }
    }

    /// An expression that is never evaluated, as a call with this result would be.
    pub fn stand_in(&mut self, declared: Type, at: TokenIndex) -> ExprId {
        let ty = if declared.as_reference().is_some() { declared.stored() } else { declared.bare() };
        let stored = self.tree.node(ExprKind::Error, ty, at);
        self.seen_as(stored, declared)
    }

    /// An expression as a prvalue, read bit by bit.
    pub fn plain_value(&mut self, id: ExprId) -> ExprId {
        let id = self.value(id).id;
        self.tree.retype(id, self.tree[id].ty.bare())
    }
}
