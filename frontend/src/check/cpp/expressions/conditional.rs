//! Conditions, and `?:` (C++17 8.16).

use crate::check::Checker;
use crate::check::cpp::covers;
use crate::check::tree::{Category, Latent};
use crate::diagnostic::errors;
use crate::syntax::TokenIndex;
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{ReferenceKind, Type};

impl Checker<'_> {
    /// The contextual conversion to `bool`, for which an `explicit` function will do.
    pub fn cpp_condition(&mut self, id: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self.tree[id];
        if ty.as_class().is_some() || ty.as_member_pointer().is_some() {
            return self.direct_initialize(Type::BOOL, &[id], at);
        }
        let operand = self.builtin_operand(id);
        self.condition(operand)
    }

    /// A switch takes any enum, and a class that converts to an integer.
    pub fn switch_operand(&mut self, id: ExprId) -> ExprId {
        let operand = self.builtin_operand(id);
        let ty = self.tree[operand].ty;
        if ty.as_enum().is_some() { self.tree.retype(operand, ty.underlying()) } else { operand }
    }

    pub fn cpp_conditional(
        &mut self,
        test: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        if self.tree.any_dependent(&[test, then.unwrap_or(test), otherwise]) {
            return self.tree.error_node(at);
        }
        let Some(then) = then.filter(|_| !self.tree[test].ty.is_vector()) else {
            let (test, otherwise) = (self.builtin_operand(test), self.builtin_operand(otherwise));
            let then = then.map(|then| self.builtin_operand(then));
            return self.conditional(test, then, otherwise, at);
        };
        let test = self.cpp_condition(test);
        let [then, otherwise] = self.reconciled(then, otherwise);
        let ((a, category), (b, other_category)) = (self.tree.classify(then), self.tree.classify(otherwise));
        let common =
            [(a, b), (b, a)].into_iter().find(|&(from, to)| from.bare() == to.bare() && covers(from, to));
        if let Some((_, ty)) = common.filter(|_| category == other_category && category != Category::Prvalue)
        {
            let value = match ty.is_aggregate() || ty.as_function().is_some() {
                true => self.stand_in(ty.bare(), at),
                false => {
                    let arms = [then, otherwise].map(|arm| self.plain_value(arm));
                    self.choice(test, arms, at)
                }
            };
            self.tree.set_latent(value, Latent::Conditional(test, then, otherwise, ty));
            return if ty.is_aggregate() || ty.as_function().is_some() {
                self.as_place(value)
            } else {
                value
            };
        }
        if a.bare() == b.bare() && !a.is_array() {
            if a.as_opaque().is_some() {
                return self.conditional(test, Some(then), otherwise, at);
            }
            let arms = [then, otherwise]
                .map(|arm| if a.is_void() { arm } else { self.copy_initialize(a.bare(), arm) });
            // A class keeps the `const` of either arm, so that the result is not moved from.
            let chosen = self.choice(test, arms, at);
            return self.seen_as(chosen, a.bare().qualified(a.qualifiers() | b.qualifiers()));
        }
        if a.is_void() || b.is_void() {
            return self.invalid(at, errors::conditional_void_arm());
        }
        if let Some(arms) = self.as_one_member_pointer([then, otherwise]) {
            return self.choice(test, arms, at);
        }
        let [then, otherwise] = [then, otherwise].map(|arm| self.builtin_operand(arm));
        match self.as_one_pointer(then, otherwise, at) {
            Ok([then, otherwise]) => {
                let result = self.conditional(test, Some(then), otherwise, at);
                self.tree.retype(result, self.tree[result].ty)
            }
            Err(error) => error,
        }
    }

    /// Between two prvalues of one type.
    fn choice(&mut self, test: ExprId, [then, otherwise]: [ExprId; 2], at: TokenIndex) -> ExprId {
        match self.tree.bits(test) {
            Some(bits) => {
                let chosen = self.tree.repeated(if bits == 0 { otherwise } else { then }, at);
                self.seen_as(chosen, self.tree[chosen].ty.bare())
            }
            None => {
                self.tree.node(ExprKind::Conditional(test, then, otherwise), self.tree[then].ty.bare(), at)
            }
        }
    }

    /// The arms, where one is of a class, with one converted to match the other if only one can be.
    fn reconciled(&mut self, then: ExprId, otherwise: ExprId) -> [ExprId; 2] {
        let (a, b) = (self.tree[then].ty, self.tree[otherwise].ty);
        if a.bare() == b.bare() || (a.as_class().is_none() && b.as_class().is_none()) {
            return [then, otherwise];
        }
        let converted = |this: &mut Self, arm: ExprId, to: Type| {
            let stored = this.copy_initialize(to, arm);
            this.seen_as(stored, to)
        };
        match (self.type_to_match(then, otherwise), self.type_to_match(otherwise, then)) {
            (Some(to), None) => [converted(self, then, to), otherwise],
            (None, Some(to)) => [then, converted(self, otherwise, to)],
            _ => [then, otherwise],
        }
    }

    fn type_to_match(&mut self, arm: ExprId, other: ExprId) -> Option<Type> {
        let ((from, own_category), (ty, category)) = (self.tree.classify(arm), self.tree.classify(other));
        let at = self.tree[arm].at;
        let binds = (own_category, category) == (Category::Lvalue, Category::Lvalue)
            && self.unit().distance_to_base(from, ty, at).is_some()
            && covers(from, ty);
        let to =
            if binds { Type::reference(ty, ReferenceKind::Lvalue) } else { self.tree.decayed_type(other) };
        self.sequence_to(arm, to, true).map(|_| to)
    }
}
