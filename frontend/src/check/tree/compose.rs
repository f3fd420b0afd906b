//! Small pieces of tree that many rules are made of. None of them checks anything, so none can fail.

use super::TreeBuilder;
use crate::check::Value;
use crate::syntax::TokenIndex;
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::Type;

impl TreeBuilder {
    /// The same node again, for another use of a name.
    pub fn repeated(&mut self, id: ExprId, at: TokenIndex) -> ExprId {
        let Expr { kind, ty, .. } = self[id];
        self.node(kind, ty, at)
    }

    /// The same bits as a prvalue of another type: an enum and its integer, or two pointers.
    pub fn retype(&mut self, id: ExprId, ty: Type) -> ExprId {
        let Expr { kind, ty: from, at } = self[id];
        match kind {
            _ if from.is_error() => id,
            ExprKind::Constant(_) => self.node(kind, ty, at),
            _ if from == ty && !self.latent.contains_key(&id) && !self.const_values.contains(&id) => id,
            _ if from == ty => self.node(kind, ty, at),
            _ => self.node(ExprKind::Convert(id), ty, at),
        }
    }

    /// The same value, but no longer a place.
    pub fn without_place(&mut self, value: Value) -> ExprId {
        let expr = self[value.id];
        if expr.ty.space().is_some() {
            self.node(ExprKind::Convert(value.id), value.ty, expr.at)
        } else {
            value.id
        }
    }

    /// A value that is no place, under another name of its type.
    pub fn named_as(&mut self, id: ExprId, ty: Type) -> ExprId {
        let expr = self[id];
        match expr.kind {
            _ if expr.ty.bare() == ty || expr.ty.as_scalar().is_none() => id,
            ExprKind::Constant(_) => self.node(expr.kind, ty, expr.at),
            _ => self.node(ExprKind::Convert(id), ty, expr.at),
        }
    }

    /// A null pointer constant as the zero of another type. One of `nullptr`'s type may have effects.
    pub fn zero_for(&mut self, null: ExprId, ty: Type) -> ExprId {
        let zero = self.constant(ty, 0, self[null].at);
        if self.bits(null).is_some() { zero } else { self.sequence(null, zero) }
    }

    /// Evaluates the first for its effects, and gives the value of the second.
    pub fn sequence(&mut self, first: ExprId, second: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self[second];
        self.node(ExprKind::Comma(first, second), ty.bare(), at)
    }

    pub fn nothing(&mut self, at: TokenIndex) -> ExprId {
        let zero = self.constant(Type::INT, 0, at);
        self.node(ExprKind::Convert(zero), Type::VOID, at)
    }

    /// Evaluates each for its effects, and is `void`.
    pub fn all_of(&mut self, effects: impl IntoIterator<Item = ExprId>, at: TokenIndex) -> ExprId {
        let chain = effects.into_iter().reduce(|first, second| self.sequence(first, second));
        let nothing = self.nothing(at);
        chain.map_or(nothing, |chain| self.sequence(chain, nothing))
    }

    pub fn only_if(&mut self, condition: ExprId, effect: ExprId) -> ExprId {
        let at = self[effect].at;
        let (effect, nothing) = (self.all_of([effect], at), self.nothing(at));
        self.node(ExprKind::Conditional(condition, effect, nothing), Type::VOID, at)
    }

    /// Builds a value in the object at a place, which holds none yet.
    pub fn emplace(&mut self, place: ExprId, value: ExprId, at: TokenIndex) -> ExprId {
        self.node(ExprKind::Emplace(place, value), Type::VOID, at)
    }
}
