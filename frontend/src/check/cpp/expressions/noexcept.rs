//! The `noexcept` operator, and which functions it holds for (C++17 8.3.7, 18.4). Nothing throws, so a function's
//! condition is worked out only when the operator needs it. By then its class is complete.

use std::sync::Arc;

use crate::check::cpp::{Checkpoint, Reread};
use crate::check::{Checker, FunctionSuffix, TypeQualifiers};
use crate::diagnostic::errors;
use crate::scope::cpp::{Function, Traits};
use crate::scope::{Answer, Entity, Question};
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{ObjectQualifiers, Signature, Type};

impl Checker<'_> {
    /// `noexcept(operand)`, where the operand began at `start`. The ends of its temporaries count too.
    pub fn noexcept_operator(&mut self, start: Checkpoint, operand: ExprId, at: TokenIndex) -> ExprId {
        if self.tree.is_dependent(operand) {
            return operand;
        }
        let effect = if self.tree[operand].ty.is_aggregate() { self.for_effect(operand) } else { operand };
        self.end_unevaluated(start, effect);
        match self.are_noexcept_since(start, at) {
            Some(holds) => self.tree.constant(Type::BOOL, holds.into(), at),
            None => self.tree.error_node(at),
        }
    }

    pub(super) fn are_noexcept_since(&mut self, start: Checkpoint, at: TokenIndex) -> Option<bool> {
        let calls = self.effects.calls.split_off(start.calls);
        calls.iter().try_fold(true, |holds, function| Some(self.is_noexcept(function, at)? && holds))
    }

    /// `None` if that is dependent or wrong.
    pub(super) fn is_noexcept(&mut self, function: &Arc<Function>, at: TokenIndex) -> Option<bool> {
        let follows_subobjects = function.is(Traits::DEFAULTED) || function.name() == sym::DESTRUCTOR;
        let is_promised = function.is(Traits::NOEXCEPT | Traits::NOTHROW);
        if is_promised || (function.noexcept_condition.is_none() && !follows_subobjects) {
            return Some(is_promised);
        }
        if function.path.is_pattern() {
            return None;
        }
        if let Answer::Entity(Entity::Constant(_, bits)) =
            self.unit().ask(Question::Noexcept(function.clone()), at)
        {
            return Some(bits != 0);
        }
        if self.log.hard_errors.is_empty() && self.env.level == 0 {
            self.log.error(at, errors::recursive_noexcept(function.path));
        }
        None
    }

    /// The type of a typedef or a type-id that ends in `suffix`.
    pub fn named_function_type(&mut self, ty: Type, suffix: &FunctionSuffix, at: TokenIndex) -> Type {
        let holds = match self.env.condition_of(suffix, &self.env.frame) {
            Some(condition) => self.noexcept_condition(&condition, None, at),
            None => Some(suffix.traits.contains(Traits::NOEXCEPT)),
        };
        match ty.as_function().zip(holds) {
            Some((signature, is_noexcept)) => {
                let TypeQualifiers { qualifiers, space, .. } = suffix.qualifiers;
                let object = ObjectQualifiers { qualifiers, space, reference: suffix.reference };
                Type::function(Signature { is_noexcept, object, ..signature })
            }
            None => Type::ERROR,
        }
    }

    /// Answers the question. Without a condition, it is as `noexcept` as what it calls for its subobjects.
    pub fn work_out_noexcept(&mut self, function: &Function) -> Option<Answer> {
        let (at, declaration) = (self.stand_at(function.spot()), &function.declaration);
        let holds = match &function.noexcept_condition {
            Some(condition) => self.noexcept_condition(condition, function.receiver, at),
            None => self.elsewhere(declaration.start, declaration.frame.clone(), at, |this| {
                let start = this.checkpoint();
                this.defaulted_body(function, at);
                // Those are reasons for it to be deleted, or a union's own destructor has dealt with them.
                this.log.truncate(start.diagnostics);
                this.are_noexcept_since(start, at)
            }),
        };
        holds.map(|holds| Answer::Entity(Entity::Constant(Type::BOOL, holds.into())))
    }
}
