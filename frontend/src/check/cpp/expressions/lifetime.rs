//! Making temporaries, and destroying objects (C++17 7.4, 15.4).

use crate::check::scopes::Meaning;
use crate::check::tree::Category;
use crate::check::{Checker, Infix};
use crate::diagnostic::errors;
use crate::syntax::{TokenIndex, sym};
use crate::tree::{BinaryOp, Comparison, Expr, ExprId, ExprKind, Initializer, StmtKind, Unroll};
use crate::types::{AddressSpace, Qualifiers, Type};

impl Checker<'_> {
    /// A glvalue as a place, or a prvalue in a temporary that lives to the end of the full-expression.
    pub fn materialized(&mut self, id: ExprId) -> ExprId {
        let (ty, category) = self.tree.classify(id);
        let at = self.tree[id].at;
        if category != Category::Prvalue || ty.holds_error() {
            return self.as_place(id);
        }
        if self.require_layout(ty, at, "this temporary").is_none() {
            return self.tree.error_node(at);
        }
        let place = self.temporary(ty.in_space(AddressSpace::Private), Initializer::Value(id), at);
        if self.unit().needs_destruction(ty, at) {
            self.effects.temporaries.push(place);
        }
        self.tree.with_category(place, true)
    }

    /// An expression whose value is not used.
    pub fn for_effect(&mut self, id: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self.tree[id];
        if ty.is_aggregate() && (ty.space().is_some() || self.unit().needs_destruction(ty, at)) {
            let address = self.address(id);
            return self.tree.node(ExprKind::Convert(address), Type::VOID, at);
        }
        self.discarded(id)
    }

    /// The last expression of `({ … })`, which is copied before the variables there are destroyed.
    pub fn result_of_statements(&mut self, id: ExprId) -> ExprId {
        let ty = self.tree.decayed_type(id);
        if ty.is_void() { id } else { self.copy_initialize(ty, id) }
    }

    /// What destroys the object at a place, if anything has to. The place has no side effects.
    pub fn destruction(&mut self, place: ExprId, at: TokenIndex) -> Option<ExprId> {
        let ty = self.tree[place].ty;
        if !self.unit().needs_destruction(ty, at) {
            return None;
        }
        if ty.is_array() {
            return self.for_each_element(&[place], true, |this, elements| this.destruction(elements[0], at));
        }
        let destructors = self.unit().special_members(ty.as_class()?, sym::DESTRUCTOR, at);
        let address = self.address(place);
        let unqualified = self.tree.retype(address, Type::pointer(ty.without(Qualifiers::all())));
        let object = self.referent(unqualified, false);
        let destructor = self.choose_special(&destructors, Some(object), &[], ty, at)?;
        (!self.is_trivial(&destructor, at)).then(|| self.call_chosen(&destructor, Some(object), &[], at))
    }

    /// A loop over arrays of one length, in step.
    pub fn for_each_element(
        &mut self,
        arrays: &[ExprId],
        backwards: bool,
        action: impl FnOnce(&mut Self, &[ExprId]) -> Option<ExprId>,
    ) -> Option<ExprId> {
        let Expr { ty, at, .. } = self.tree[arrays[0]];
        let length = self.tree.constant(self.dialect.size_type().bare(), ty.as_array()?.1?, at);
        self.for_each_index(length, backwards, |this, index| {
            let elements: Vec<ExprId> =
                arrays.iter().map(|&array| this.builtin_subscript(array, index, at)).collect();
            action(this, &elements)
        })
    }

    /// A loop over the numbers below `end`, which is a `size_t` with no side effects.
    pub fn for_each_index(
        &mut self,
        end: ExprId,
        backwards: bool,
        action: impl FnOnce(&mut Self, ExprId) -> Option<ExprId>,
    ) -> Option<ExprId> {
        let (size_type, at) = (self.dialect.size_type().bare(), self.tree[end].at);
        let counter = self.add_local(None, size_type, at);
        let count = self.tree.local_place(counter, at);
        let index = if backwards {
            let one = self.tree.constant(size_type, 1, at);
            let last = self.infix(Infix::Arithmetic(BinaryOp::Subtract), end, one, at);
            self.infix(Infix::Arithmetic(BinaryOp::Subtract), last, count, at)
        } else {
            count
        };
        let start = self.checkpoint();
        let effect = action(self, index)?;
        let effect = self.full_expression(start, effect);

        let zero = self.tree.constant(size_type, 0, at);
        let begin = self.assign(count, zero, at);
        let condition = self.infix(Infix::Compare(Comparison::Less), count, end, at);
        let (condition, step) =
            (Some(self.condition(condition)), Some(self.step(BinaryOp::Add, count, false, at)));
        let body = self.tree.statement(StmtKind::Expr(effect), at);
        let repeat =
            self.tree.statement(StmtKind::Loop { condition, step, body, unroll: Unroll::Unspecified }, at);
        let repeat = self.tree.node(ExprKind::Statements(repeat, None), Type::VOID, at);
        Some(self.tree.sequence(begin, repeat))
    }

    /// `object.~T()`.
    pub fn explicit_destruction(&mut self, object: ExprId, named: Type, at: TokenIndex) -> ExprId {
        let ty = self.tree[object].ty;
        if ty.is_dependent() || named.is_dependent() {
            return self.tree.error_node(at);
        }
        if ty.bare() != named.bare() && self.unit().distance_to_base(ty, named, at).is_none() {
            return self.invalid_for(&[ty, named], at, errors::destructor_type_mismatch(named, ty.bare()));
        }
        let object = named.as_class().map_or(object, |class| self.base_part(object, class, true));
        let (place, save) = self.pin_down(object);
        let destruction = self.destruction(place, at);
        self.tree.all_of([save].into_iter().chain(destruction), at)
    }

    /// A place with no side effects for a glvalue, and what has to be evaluated first.
    pub fn pin_down(&mut self, object: ExprId) -> (ExprId, ExprId) {
        let address = self.address(object);
        let address = self.value(address);
        let (saved, save) = self.evaluate_once(address);
        (self.referent(saved, false), save)
    }

    /// The variable that a lone name is, if it is an automatic one.
    pub fn automatic_variable(&self, named: &Meaning) -> Option<ExprId> {
        let Meaning::Place(place) = named else { return None };
        let is_own = matches!(self.tree[place.expr].kind, ExprKind::Local(_))
            || self.function.pinned_parameters.contains(&place.expr);
        (is_own && place.declared.as_reference().is_none()).then_some(place.expr)
    }
}
