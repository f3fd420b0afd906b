//! Temporaries and destruction (C++17 15.2, 15.4).

use super::category::Category;
use super::{Checkpoint, Named};
use crate::check::{Checker, Infix};
use crate::scope::cpp::ClassTraits;
use crate::syntax::{TokenIndex, sym};
use crate::tree::{BinaryOp, Comparison, Expr, ExprId, ExprKind, Initializer, StmtKind, Unroll};
use crate::types::{AddressSpace, Qualifiers, Type};

impl Checker<'_> {
    /// A glvalue as a place, or a prvalue in a temporary that lives to the end of the full-expression.
    pub(super) fn materialized(&mut self, id: ExprId) -> ExprId {
        let (ty, category) = self.classify(id);
        let at = self.tree[id].at;
        if category != Category::Prvalue || ty.holds_error() {
            return self.as_place(id);
        }
        if self.require_layout(ty, at, "this temporary").is_none() {
            return self.error_node(at);
        }
        let place = self.temporary(ty.in_space(AddressSpace::Private), Initializer::Value(id), at);
        if self.needs_destruction(ty, at) {
            self.cpp.temporaries.push(place);
        }
        self.with_category(place, true)
    }

    /// Whether destroying it takes a call, or might not be allowed.
    pub(super) fn needs_destruction(&mut self, ty: Type, at: TokenIndex) -> bool {
        let class = ty.innermost().as_class().and_then(|path| self.complete_class(path, at));
        class.is_some_and(|class| !class.is(ClassTraits::ENDS_BARE))
    }

    /// An expression whose value is not used.
    pub fn for_effect(&mut self, id: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self.tree[id];
        if ty.is_aggregate() && (ty.space().is_some() || self.needs_destruction(ty, at)) {
            let address = self.address(id);
            return self.node(ExprKind::Convert(address), Type::VOID, at);
        }
        self.discarded(id)
    }

    /// The last expression of `({ … })`, which is copied before the variables there are destroyed.
    pub fn result_of_statements(&mut self, id: ExprId) -> ExprId {
        let ty = self.decayed_type(id);
        if ty.is_void() { id } else { self.copy_initialize(ty, id) }
    }

    /// Ends a full-expression that began at `start`. Each temporary gets a flag, since it may be made in only
    /// one arm of a condition. Where it is not, lowering folds the flag away.
    pub fn full_expression(&mut self, start: Checkpoint, value: ExprId) -> ExprId {
        self.forbid_unexpanded_packs();
        let (mut resets, mut cleanups) = (Vec::new(), Vec::new());
        for temporary in self.cpp.temporaries.split_off(start.temporaries).into_iter().rev() {
            let Expr { kind: kind @ ExprKind::Temporary(local, _), ty, at } = self.tree[temporary] else {
                continue;
            };
            let object = self.node(ExprKind::Local(local), ty, at);
            let Some(destruction) = self.destruction(object, at) else { continue };
            let flag = self.add_local(None, Type::BOOL, at);
            let flag = self.node(ExprKind::Local(flag), self.tree[flag].ty, at);
            let [reset, set] = [0, 1].map(|bits| {
                let bits = self.constant(Type::BOOL, bits, at);
                self.node(ExprKind::Assign(flag, bits), Type::BOOL, at)
            });
            let made = self.node(kind, ty, at);
            let address = self.address_of(made, at);
            let flagged = self.node(ExprKind::Finally(address, set), self.tree[address].ty, at);
            self.tree.exprs[temporary.0 as usize].kind = ExprKind::Deref(flagged);
            resets.push(reset);
            cleanups.push(self.only_if(flag, destruction));
        }
        if cleanups.is_empty() {
            return value;
        }
        let Expr { ty, at, .. } = self.tree[value];
        let (resets, cleanups) = (self.all_of(resets, at), self.all_of(cleanups, at));
        let guarded = self.node(ExprKind::Finally(value, cleanups), ty.bare(), at);
        self.sequence(resets, guarded)
    }

    pub fn forbid_unexpanded_packs(&mut self) {
        if self.cpp.packs.index.is_none()
            && let Some(&(_, at)) = std::mem::take(&mut self.cpp.packs.named).first()
        {
            self.error(at, "this pack is not expanded")
                .help("add `...` after the pattern that holds it")
                .is_certain = true;
        }
    }

    pub(super) fn only_if(&mut self, condition: ExprId, effect: ExprId) -> ExprId {
        let at = self.tree[effect].at;
        let (effect, nothing) = (self.all_of([effect], at), self.nothing(at));
        self.node(ExprKind::Conditional(condition, effect, nothing), Type::VOID, at)
    }

    /// Takes the temporaries that a reference or an aggregate of references is bound to out of the
    /// full-expression, and gives them. They live as long as the variable.
    pub(super) fn extend_lifetimes(&mut self, value: ExprId, is_reference: bool, extended: &mut Vec<ExprId>) {
        let Expr { kind, ty, at } = self.tree[value];
        match kind {
            _ if is_reference && let Some(whole) = leads_into(kind) => {
                self.extend_lifetimes(whole, true, extended)
            }
            ExprKind::Comma(_, inner) | ExprKind::Construct(_, inner) => {
                self.extend_lifetimes(inner, is_reference, extended)
            }
            ExprKind::Temporary(local, initializer) if is_reference => {
                if let Initializer::Value(held) = self.tree[initializer] {
                    self.extend_lifetimes(held, false, extended);
                }
                if let Some(position) = self.cpp.temporaries.iter().position(|&other| other == value) {
                    self.cpp.temporaries.remove(position);
                    extended.push(self.node(ExprKind::Local(local), ty, at));
                }
            }
            ExprKind::Object(initializer_id) if !self.cpp.temporaries.is_empty() => {
                let mut values = Vec::new();
                let initializer = std::mem::replace(
                    &mut self.tree.initializers[initializer_id.0 as usize],
                    Initializer::Aggregate(Box::default()),
                );
                self.parts_of(&initializer, ty, at, &mut values);
                self.tree.initializers[initializer_id.0 as usize] = initializer;
                values
                    .into_iter()
                    .for_each(|(part, is_reference)| self.extend_lifetimes(part, is_reference, extended));
            }
            _ => {}
        }
    }

    /// Whether a reference with this initializer would have to keep a temporary alive.
    pub(super) fn binds_temporary(&self, value: ExprId) -> bool {
        match self.tree[value].kind {
            ExprKind::Temporary(..) => true,
            ExprKind::Comma(_, last) => self.binds_temporary(last),
            kind => leads_into(kind).is_some_and(|whole| self.binds_temporary(whole)),
        }
    }

    /// The values in an aggregate's initializer, each with whether it is for a reference.
    fn parts_of(
        &mut self,
        initializer: &Initializer,
        ty: Type,
        at: TokenIndex,
        values: &mut Vec<(ExprId, bool)>,
    ) {
        let Initializer::Aggregate(parts) = initializer else { return };
        let (class, is_list) = (
            ty.as_class().and_then(|path| self.class(path, at)),
            super::initializer_list::listed_type(ty).is_some(),
        );
        for (index, part) in parts {
            let element = || ty.as_array().map_or(Type::ERROR, |(element, _)| element);
            let ty = class.as_ref().map_or_else(element, |class| class.subobject_type(*index as u32));
            match *part {
                Initializer::Value(value) => values.push((value, is_list || ty.as_reference().is_some())),
                _ => self.parts_of(part, ty, at, values),
            }
        }
    }

    /// What destroys the object at a place, if anything has to. The place has no side effects.
    pub(super) fn destruction(&mut self, place: ExprId, at: TokenIndex) -> Option<ExprId> {
        let ty = self.tree[place].ty;
        if !self.needs_destruction(ty, at) {
            return None;
        }
        if ty.is_array() {
            return self.for_each_element(&[place], true, |this, elements| this.destruction(elements[0], at));
        }
        let destructors = self.special_members(ty.as_class()?, sym::DESTRUCTOR, at);
        let address = self.address(place);
        let unqualified = self.retype(address, Type::pointer(ty.without(Qualifiers::all())));
        let object = self.referent(unqualified, false);
        let destructor = self.choose_special(&destructors, Some(object), &[], ty, at)?;
        (!self.is_trivial(&destructor, at)).then(|| self.call_chosen(&destructor, Some(object), &[], at))
    }

    /// A loop over arrays of one length, in step.
    pub(super) fn for_each_element(
        &mut self,
        arrays: &[ExprId],
        backwards: bool,
        action: impl FnOnce(&mut Self, &[ExprId]) -> Option<ExprId>,
    ) -> Option<ExprId> {
        let Expr { ty, at, .. } = self.tree[arrays[0]];
        let (size_type, length) = (self.dialect.size_type().bare(), ty.as_array()?.1?);
        let counter = self.add_local(None, size_type, at);
        let count = self.node(ExprKind::Local(counter), self.tree[counter].ty, at);
        let last = self.constant(size_type, length.saturating_sub(1), at);
        let index = if backwards {
            self.infix(Infix::Arithmetic(BinaryOp::Subtract), last, count, at)
        } else {
            count
        };
        let elements: Vec<ExprId> =
            arrays.iter().map(|&array| self.builtin_subscript(array, index, at)).collect();

        let start = self.checkpoint();
        let effect = action(self, &elements)?;
        let effect = self.full_expression(start, effect);

        let (zero, end) = (self.constant(size_type, 0, at), self.constant(size_type, length, at));
        let begin = self.assign(count, zero, at);
        let condition = self.infix(Infix::Compare(Comparison::Less), count, end, at);
        let (condition, step) =
            (Some(self.condition(condition)), Some(self.step(BinaryOp::Add, count, false, at)));
        let body = self.statement(StmtKind::Expr(effect), at);
        let repeat =
            self.statement(StmtKind::Loop { condition, step, body, unroll: Unroll::Unspecified }, at);
        let repeat = self.node(ExprKind::Statements(repeat, None), Type::VOID, at);
        Some(self.sequence(begin, repeat))
    }

    /// `object.~T()`.
    pub fn explicit_destruction(&mut self, object: ExprId, named: Type, at: TokenIndex) -> ExprId {
        let ty = self.tree[object].ty;
        if ty.is_dependent() || named.is_dependent() {
            return self.error_node(at);
        }
        if ty.bare() != named.bare() && self.distance_to_base(ty, named, at).is_none() {
            return self.invalid_for(&[ty, named], at, format!("`~{named}` cannot destroy `{}`", ty.bare()));
        }
        let object = named.as_class().map_or(object, |class| self.base_part(object, class, true));
        let (place, save) = self.pin_down(object);
        let destruction = self.destruction(place, at);
        self.all_of([save].into_iter().chain(destruction), at)
    }

    /// A place with no side effects for a glvalue, and what has to be evaluated first.
    pub(super) fn pin_down(&mut self, object: ExprId) -> (ExprId, ExprId) {
        let address = self.address(object);
        let address = self.value(address);
        let (saved, save) = self.evaluate_once(address);
        (self.referent(saved, false), save)
    }

    /// The variable that a lone name is, if it is an automatic one.
    pub fn automatic_variable(&self, named: &Named) -> Option<ExprId> {
        let Named::Place(place) = named else { return None };
        let is_own = matches!(self.tree[place.expr].kind, ExprKind::Local(_))
            || self.cpp.function.pinned_parameters.contains(&place.expr);
        (is_own && place.declared.as_reference().is_none()).then_some(place.expr)
    }
}

/// The operand whose object, or a part of it, an expression still stands for.
fn leads_into(kind: ExprKind) -> Option<ExprId> {
    match kind {
        ExprKind::Convert(whole)
        | ExprKind::AddressOf(whole)
        | ExprKind::Deref(whole)
        | ExprKind::Member(whole, _)
        | ExprKind::Decay(whole)
        | ExprKind::Offset(_, whole, _) => Some(whole),
        _ => None,
    }
}
