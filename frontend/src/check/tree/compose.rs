//! Small pieces of tree that many rules are made of. None of them checks anything, so none can fail.

use super::{Latent, TreeBuilder};
use crate::check::Value;
use crate::syntax::TokenIndex;
use crate::tree::{BinaryOp, Constant, Expr, ExprId, ExprKind, Static, fold};
use crate::types::{AddressSpace, Type};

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

    #[inline]
    pub fn folded_or(&mut self, folded: Option<u64>, kind: ExprKind, ty: Type, at: TokenIndex) -> ExprId {
        let operation = self.node(kind, ty, at);
        folded.map_or(operation, |bits| self.constant(ty, bits, at))
    }

    pub fn negate(&mut self, value: Value, at: TokenIndex) -> ExprId {
        let folded = self.scalar_bits(value).map(|(scalar, bits)| fold::negate(scalar, bits));
        self.folded_or(folded, ExprKind::Negate(value.id), self.ranked_type(value.ty, &[value]), at)
    }

    pub fn hidden_static(&mut self, ty: Type, alignment: u64, at: TokenIndex) -> ExprId {
        let ty = ty.in_space(AddressSpace::Global);
        let id =
            self.add(Static { name: None, ty, alignment, value: Some(Constant::Zero), variable: None, at });
        self.node(ExprKind::Static(id), ty, at)
    }

    pub fn mark_address_taken(&mut self, place: ExprId) {
        match self[place].kind {
            ExprKind::Local(local) | ExprKind::Temporary(local, _) => {
                self[local].address_taken = true;
            }
            ExprKind::Member(whole, _) => self.mark_address_taken(whole),
            _ => {}
        }
    }

    /// A test that has just been made gives a `bool`, where C's gives an `int`.
    pub fn as_truth(&mut self, test: ExprId) -> ExprId {
        let expr = &mut self[test];
        if expr.ty == Type::INT {
            expr.ty = Type::BOOL;
        }
        test
    }

    /// C's rules fold a signed overflow, which must not be a constant here.
    pub fn unfold_overflow(&mut self, result: ExprId, op: BinaryOp, operands: [ExprId; 2]) {
        let Expr { ty, at, .. } = self[result];
        let (Some(value), [Some(a), Some(b)]) = (self.integer(result), operands.map(|id| self.integer(id)))
        else {
            return;
        };
        let exact = match op {
            BinaryOp::Add => a.checked_add(b),
            BinaryOp::Subtract => a.checked_sub(b),
            BinaryOp::Multiply => a.checked_mul(b),
            _ => return,
        };
        if let Some(scalar) =
            ty.as_scalar().filter(|scalar| scalar.is_signed_integer() && exact != Some(value))
        {
            let [left, right] = [a, b].map(|value| self.constant(ty, scalar.wrap(value), at));
            self[result].kind = ExprKind::Binary(op, left, right);
        }
    }

    pub fn as_assignment(&mut self, result: ExprId, place: ExprId) -> ExprId {
        if !self.is_dependent(result) {
            self.set_latent(result, Latent::Assignment(place));
        }
        result
    }

    pub fn pick(&mut self, vector: ExprId, lanes: &[u8], at: TokenIndex) -> ExprId {
        let expr = self[vector];
        let (element, length) = expr.ty.shape().expect("a vector type");
        let ty = Type::vector(element, lanes.len() as u8).qualified_like(expr.ty);
        let kind = match expr.kind {
            ExprKind::Swizzle(whole, inner) if lanes.iter().all(|&lane| lane < length) => {
                ExprKind::Swizzle(whole, lanes.iter().map(|&lane| inner.get(lane)).collect())
            }
            // The fourth lane of a three-lane swizzle is nowhere in the whole, so this is not a place.
            ExprKind::Swizzle(..) => {
                let copy = self.node(ExprKind::Convert(vector), expr.ty.unqualified(), at);
                return self.pick(copy, lanes, at);
            }
            _ => ExprKind::Swizzle(vector, lanes.iter().copied().collect()),
        };
        self.node(kind, ty, at)
    }
}
