//! Operators (C++17 16.5): an overloaded one is a call, and a builtin one is C's, on converted operands.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::check::cpp::{Call, Candidate, Qualifier, Wanted};
use crate::check::tree::{Category, Latent};
use crate::check::{Checker, Infix, Prefix, common_space};
use crate::diagnostic::errors;
use crate::scope::cpp::{ClassTraits, Function, Traits};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind};
use crate::types::{BitRange, Path, Qualifiers, Scalar, Type};

fn function_name(operator: Symbol) -> Symbol {
    Symbol::intern(&format!("operator{operator}"))
}

/// The first of two pointees that are pointers, with the qualifiers that either has at each level. Each level above
/// one that gains a qualifier becomes `const` (8/4). `None` if they differ in more than that.
fn with_qualifiers_of_both(a: Type, b: Type) -> Option<Type> {
    let both = a.qualifiers() | b.qualifiers();
    if a.bare() == b.bare() {
        return Some(a.qualified(both));
    }
    let inner = with_qualifiers_of_both(a.pointee()?, b.pointee()?)?;
    Some(Type::pointer(inner).qualified_like(a).qualified(both | Qualifiers::CONST))
}

impl Checker<'_> {
    /// `operator` is how it is spelled.
    pub fn cpp_infix(
        &mut self,
        operator: Symbol,
        op: Infix,
        left: ExprId,
        right: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        if let Some(call) = self.overloaded(operator, &[left, right], at) {
            return call;
        }
        let (left_type, right_type) = (self.tree[left].ty.bare(), self.tree[right].ty.bare());
        let [left, right] = match op {
            Infix::Logical(_) if !left_type.is_vector() && !right_type.is_vector() => {
                [left, right].map(|operand| self.cpp_condition(operand))
            }
            Infix::Compare(_) if left_type == right_type && left_type.as_enum().is_some() => {
                [left, right].map(|operand| self.tree.retype(operand, left_type.underlying()))
            }
            _ if let Some(numbers) = self.comparable_members(op, [left, right]) => numbers,
            _ => [left, right].map(|operand| self.promoted_operand(operand)),
        };
        let [left, right] = match op {
            Infix::Compare(_) => match self.as_one_pointer(left, right, at) {
                Ok(operands) => operands,
                Err(error) => return error,
            },
            _ => [left, right],
        };
        let result = self.infix(op, left, right, at);
        match op {
            Infix::Arithmetic(op) => {
                self.tree.unfold_overflow(result, op, [left, right]);
                result
            }
            _ => self.tree.as_truth(result),
        }
    }

    /// Two operands in their composite pointer type (8/4), if either is a pointer.
    pub(super) fn as_one_pointer(
        &mut self,
        left: ExprId,
        right: ExprId,
        at: TokenIndex,
    ) -> Result<[ExprId; 2], ExprId> {
        let (a, b) = (self.tree.decayed_type(left), self.tree.decayed_type(right));
        let common = match (a.pointee(), b.pointee()) {
            _ if a.holds_error() || b.holds_error() => return Ok([left, right]),
            (None, None) => return Ok([left, right]),
            (Some(_), None) if self.tree.is_zero(right) => return Ok([left, self.tree.zero_for(right, a)]),
            (None, Some(_)) if self.tree.is_zero(left) => return Ok([self.tree.zero_for(left, b), right]),
            (Some(x), Some(y)) => {
                let shape = [x, y].into_iter().find(|ty| ty.is_void()).unwrap_or_else(|| {
                    match self.unit().distance_to_base(x, y, at) {
                        Some(_) => y,
                        None => x,
                    }
                });
                let shape =
                    with_qualifiers_of_both(x, y).unwrap_or(shape.qualified(x.qualifiers() | y.qualifiers()));
                common_space(x, y).map(|space| Type::pointer(shape.in_space(space)))
            }
            _ => None,
        };
        match common
            .filter(|&to| [left, right].into_iter().all(|id| self.standard_sequence(id, to).is_some()))
        {
            Some(to) => Ok([left, right].map(|operand| self.copy_initialize(to, operand))),
            None => Err(self.invalid(at, errors::no_common_type(a, b))),
        }
    }

    pub fn cpp_prefix(&mut self, operator: Symbol, operand: ExprId, at: TokenIndex) -> ExprId {
        if let Some(call) = self.overloaded(operator, &[operand], at) {
            return call;
        }
        let op = match operator {
            sym::AMP => {
                if self.tree.classify(operand).1 == Category::Xvalue {
                    return self.invalid(at, errors::address_of_temporary());
                }
                let place = self.as_place(operand);
                return self.address_of(place, at);
            }
            sym::STAR => {
                let pointer = self.builtin_operand(operand);
                return self.dereference(pointer, at);
            }
            sym::PLUS_PLUS | sym::MINUS_MINUS => return self.builtin_step(operator, operand, false, at),
            sym::BANG if !self.tree[operand].ty.is_vector() => {
                let truth = self.cpp_condition(operand);
                let result = self.prefix(Prefix::Not, truth, at);
                return self.tree.as_truth(result);
            }
            sym::PLUS if self.tree.decayed_type(operand).is_pointer() => return self.plain_value(operand),
            sym::BANG => Prefix::Not,
            sym::PLUS => Prefix::Plus,
            sym::MINUS => Prefix::Minus,
            _ => Prefix::Complement,
        };
        let operand = self.promoted_operand(operand);
        let result = self.prefix(op, operand, at);
        self.tree.retype(result, self.tree[result].ty)
    }

    pub fn cpp_postfix(&mut self, operator: Symbol, operand: ExprId, at: TokenIndex) -> ExprId {
        let marker = self.tree.constant(Type::INT, 0, at);
        self.overloaded(operator, &[operand, marker], at)
            .unwrap_or_else(|| self.builtin_step(operator, operand, true, at))
    }

    fn builtin_step(
        &mut self,
        operator: Symbol,
        operand: ExprId,
        yields_old: bool,
        at: TokenIndex,
    ) -> ExprId {
        let place = self.target(operand);
        if self.tree[place].ty.bare() == Type::BOOL {
            return self.invalid(at, errors::bool_operand(operator));
        }
        let op = if operator == sym::PLUS_PLUS { BinaryOp::Add } else { BinaryOp::Subtract };
        if self.tree.atomic_value(place).is_some_and(Scalar::is_integer) {
            let one = self.tree.constant(Type::INT, 1, at);
            return self.atomic_update(Some(op), place, one, yields_old, at).expect("the object is atomic");
        }
        let result = self.step(op, place, yields_old, at);
        if yields_old { result } else { self.tree.as_assignment(result, place) }
    }

    /// The place that a builtin operator changes.
    fn target(&mut self, operand: ExprId) -> ExprId {
        let is_class = self.tree[operand].ty.as_class().is_some();
        match self.tree.classify(operand).1 {
            _ if is_class => self.builtin_operand(operand),
            Category::Xvalue => self.plain_value(operand),
            _ => self.as_place(operand),
        }
    }

    /// `=`, or `op=` if there is an `op`.
    pub fn cpp_assign(
        &mut self,
        operator: Symbol,
        op: Option<BinaryOp>,
        left: ExprId,
        right: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        if self.tree.any_dependent(&[left, right]) {
            return self.tree.error_node(at);
        }
        // A bit-field has no address to choose, so each arm is assigned by itself.
        if let Some(Latent::Conditional(test, then, otherwise, ty)) = self.tree.latent(left)
            && (self.is_bit_field(then) || self.is_bit_field(otherwise))
        {
            let right = self.promoted_operand(right);
            let right = self.value(right);
            let (right, save) = self.evaluate_once(right);
            let [then, otherwise] =
                [then, otherwise].map(|arm| self.cpp_assign(operator, op, arm, right, at));
            let chosen = self.tree.node(ExprKind::Conditional(test, then, otherwise), ty.bare(), at);
            return self.tree.sequence(save, chosen);
        }
        if let Some(result) = self.atomic_update(op, left, right, false, at) {
            return result;
        }
        if let Some(op) = op {
            if let Some(call) = self.overloaded(operator, &[left, right], at) {
                return self.right_operand_first(call);
            }
            let (place, operand) = (self.target(left), self.promoted_operand(right));
            let result = self.compound_assign(op, place, operand, at);
            return self.tree.as_assignment(result, place);
        }
        let ty = self.tree[left].ty;
        let Some(path) = ty.as_class() else {
            let place = self.target(left);
            return self.assign_bits(place, right, at);
        };
        let Some(class) = self.unit().complete_class(path, at) else {
            return self.invalid(at, errors::assignment_to_incomplete(path));
        };
        if !(class.is(ClassTraits::ASSIGNS_BITS | ClassTraits::COPIES_BITS)
            && self.tree[right].ty.bare() == ty.bare())
        {
            let operators = self.lookup().special_members_for(path, sym::ASSIGN_OPERATOR, &[right], at);
            let Some(chosen) = self.choose_special(&operators, Some(left), &[right], ty, at) else {
                return self.tree.error_node(at);
            };
            if !self.is_trivial(&chosen, at) {
                let call = self.call_chosen(&chosen, Some(left), &[right], at);
                return self.right_operand_first(call);
            }
            let source = self.copy_initialize(chosen.signature().parameters[0], right);
            let (source, place) = (self.referent(source, false), self.materialized(left));
            let result = self.tree.node(ExprKind::Assign(place, source), ty.bare(), at);
            return self.tree.as_assignment(result, place);
        }
        let place = self.materialized(left);
        self.assign_bits(place, right, at)
    }

    /// Gives the call of an overloaded assignment the order of the builtin one (16.3.1.2/2).
    fn right_operand_first(&mut self, result: ExprId) -> ExprId {
        let call = if let ExprKind::Deref(pointer) = self.tree[result].kind { pointer } else { result };
        let Expr { kind: ExprKind::Call(name, arguments), ty, at } = self.tree[call] else { return result };
        let &[left, right] = &self.tree[arguments] else { return result };
        let (right, save) = self.saved_argument(right);
        let arguments = self.tree.nodes.add_exprs(&[left, right]);
        let reordered = self.tree.node(ExprKind::Call(name, arguments), ty, at);
        self.tree[call].kind = ExprKind::Comma(save, reordered);
        result
    }

    fn assign_bits(&mut self, place: ExprId, value: ExprId, at: TokenIndex) -> ExprId {
        if self.modifiable(place, at).is_none() {
            return self.tree.error_node(at);
        }
        let ty = self.tree[place].ty.bare();
        // A class's `operator=` binds a reference, which it reads only after the left operand has run.
        let is_read_late = ty.as_class().is_some()
            && !self.tree.has_no_effects(place)
            && !matches!(self.tree[value].kind, ExprKind::Call(..));
        let value = if is_read_late { self.materialized(value) } else { self.copy_initialize(ty, value) };
        let result = self.tree.node(ExprKind::Assign(place, value), ty, at);
        self.tree.as_assignment(result, place)
    }

    pub fn cpp_comma(&mut self, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        self.overloaded(sym::COMMA, &[left, right], at).unwrap_or_else(|| self.builtin_comma(left, right, at))
    }

    pub(super) fn builtin_comma(&mut self, left: ExprId, right: ExprId, at: TokenIndex) -> ExprId {
        let (left, (ty, category)) = (self.for_effect(left), self.tree.classify(right));
        if category != Category::Prvalue && (ty.is_aggregate() || ty.as_function().is_some()) {
            let address = self.address(right);
            let address = self.tree.sequence(left, address);
            return self.referent(address, category == Category::Xvalue);
        }
        let result = self.tree.node(ExprKind::Comma(left, right), ty.bare(), at);
        if category != Category::Prvalue {
            self.tree.set_latent(result, Latent::Comma(left, right));
        }
        result
    }

    pub fn cpp_subscript(&mut self, base: ExprId, index: ExprId, at: TokenIndex) -> ExprId {
        if self.tree.any_dependent(&[base, index]) {
            return self.tree.error_node(at);
        }
        self.member_operator(sym::INDEX_OPERATOR, base, &[index], at).unwrap_or_else(|| {
            let [base, index] = [base, index].map(|operand| self.builtin_operand(operand));
            if !self.tree[base].ty.is_integer() {
                return self.builtin_subscript(base, index, at);
            }
            // In `i[p]` the integer comes first (8.2.1).
            let count = self.value(base);
            let (count, save) = self.evaluate_once(count);
            let element = match self.tree.decayed_type(index).is_pointer() {
                true => self.builtin_subscript(index, count, at),
                false => self.builtin_subscript(count, index, at),
            };
            let element = self.builtin_comma(save, element, at);
            self.as_place(element)
        })
    }

    pub fn builtin_subscript(&mut self, base: ExprId, index: ExprId, at: TokenIndex) -> ExprId {
        let base = if self.tree[base].ty.is_array() { self.materialized(base) } else { base };
        let is_expiring = self.tree[base].ty.is_array() && self.tree.classify(base).1 == Category::Xvalue;
        let element = self.subscript(base, index, at);
        self.tree.with_category(element, is_expiring)
    }

    /// An operand as C's rules know it: a class by its one conversion, and an enum as its integer.
    pub fn builtin_operand(&mut self, id: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self.tree[id];
        if ty.shape().is_some() {
            id
        } else if self.tree.is_list(id) {
            self.invalid(at, errors::untyped_list())
        } else if ty.is_null_pointer() {
            self.tree.zero_for(id, Type::INT)
        } else if ty.as_member_pointer().is_some() {
            self.invalid_for(&[ty], at, errors::member_pointer_as_number(ty.bare()))
        } else if self.tree.atomic_value(id).is_some() {
            self.loaded(id)
        } else if ty.as_enum().is_some() && !self.unit().is_scoped_enum(ty, at) {
            let (stored, promoted) =
                (self.tree.retype(id, ty.underlying()), self.unit().promoted_enum(ty, at));
            self.as_if_cast(promoted, stored, at)
        } else if let Some(natural) = self.natural_type(id) {
            let converted = self.copy_initialize(natural, id);
            let converted = self.seen_as(converted, natural);
            self.builtin_operand(converted)
        } else {
            id
        }
    }

    /// The same for arithmetic, in which a bit-field is an `int` if that holds all its values (7.6/5).
    fn promoted_operand(&mut self, id: ExprId) -> ExprId {
        let (ty, operand) = (self.tree[id].ty, self.builtin_operand(id));
        let promoted = match self.bit_range(id).filter(|_| ty.is_integer()) {
            Some(BitRange { width: ..32, .. } | BitRange { width: 32, is_signed: true, .. }) => Type::INT,
            Some(BitRange { width: 32, .. }) => Type::UINT,
            _ => return operand,
        };
        self.copy_initialize(promoted, operand)
    }

    /// The one type that is not a class to which an object converts by itself.
    pub(super) fn natural_type(&mut self, id: ExprId) -> Option<Type> {
        let Expr { ty, at, .. } = self.tree[id];
        let mut results = SmallVec::<[Type; 2]>::new();
        for function in self.unit().conversion_functions(ty.as_class()?, at) {
            if function.head.is_none()
                && !function.is(Traits::EXPLICIT)
                && self.object_sequence(id, &function).is_some()
            {
                results.push(self.result_of(&function, at));
            }
        }
        results.retain(|result| result.referent().as_class().is_none());
        let first = *results.first()?;
        let decayed = |ty: Type| ty.referent().pointee().map_or(ty.referent().bare(), Type::bare);
        results.iter().all(|&other| decayed(other) == decayed(first)).then_some(first)
    }

    /// The call of an operator that only a member can be, if the object's class has it.
    pub(super) fn member_operator(
        &mut self,
        name: Symbol,
        object: ExprId,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> Option<ExprId> {
        let ty = self.tree[object].ty;
        let class = ty.as_class()?;
        let found = self.lookup().qualified(Qualifier::Type(ty), name, Wanted::Anything, at)?;
        let what = || format!("`{class}::{name}`");
        let functions = self.lookup().shortlist_of(Some(found), arguments, at);
        let Some(chosen) = self.choose(&functions, Call::new(Some(object), arguments, at), &what) else {
            return Some(self.tree.error_node(at));
        };
        self.check_function_access(&chosen, Some(class), Some(object), at);
        Some(self.call_chosen(&chosen, Some(object), arguments, at))
    }

    /// The call that an operator stands for, unless it is the builtin one.
    pub(super) fn overloaded(
        &mut self,
        operator: Symbol,
        operands: &[ExprId],
        at: TokenIndex,
    ) -> Option<ExprId> {
        if operands.iter().all(|&operand| self.tree[operand].ty.shape().is_some()) {
            return None;
        }
        if self.tree.any_dependent(operands) {
            return Some(self.tree.error_node(at));
        }
        let types: SmallVec<[Type; 2]> =
            operands.iter().map(|&operand| self.tree[operand].ty.bare()).collect();
        let has_class = types.iter().any(|ty| ty.as_class().is_some());
        if !has_class && types.iter().all(|ty| ty.as_enum().is_none()) {
            return None;
        }
        let name = function_name(operator);
        let class: Option<Path> = types[0].as_class();
        let members =
            class.and_then(|class| self.lookup().in_class(class, name, Wanted::Anything, false, at));
        let members = self.lookup().shortlist_of(members, &operands[1..], at);
        let others = self.lookup().unqualified(name, Wanted::NonMember, at);
        let mut others = self.lookup().shortlist_of(others, operands, at);
        self.lookup().add_associated(&mut others, name, operands, false);

        let (as_member, as_other) =
            (Call::new(Some(operands[0]), &operands[1..], at), Call::new(None, operands, at));
        let mut candidates = self.candidates(&others, as_other);
        // With no class among the operands, only a function that names an enum of theirs counts (16.3.1.2).
        let names_enum = |function: &Arc<Function>| {
            let parameters = &function.signature().parameters;
            let mut pairs = parameters.iter().zip(&types);
            pairs.any(|(parameter, &ty)| ty.as_enum().is_some() && parameter.referent().bare() == ty)
        };
        candidates.retain(|candidate| has_class || candidate.function.as_ref().is_some_and(names_enum));
        let member_candidates = self.candidates(&members, as_member);
        let is_always_builtin = operator == sym::COMMA || (operator == sym::AMP && operands.len() == 1);
        let builtin = if is_always_builtin { None } else { self.builtin_operator(operands) };
        if candidates.is_empty() && member_candidates.is_empty() {
            let is_logical = matches!(operator, sym::BANG | sym::AMP_AMP | sym::PIPE_PIPE);
            others.extend(members);
            if is_always_builtin || is_logical || builtin.is_some() || others.is_empty() {
                return None;
            }
            self.report_no_best(&others, &[], as_other, &format!("`{name}`"));
            return Some(self.tree.error_node(at));
        }
        candidates.extend(builtin);
        candidates.iter_mut().for_each(|candidate| _ = candidate.sequences.remove(0));
        candidates.extend(member_candidates);
        let Ok(best) = self.best_of(&candidates) else {
            self.report_no_best(&others, &candidates, as_other, &format!("`{name}`"));
            return Some(self.tree.error_node(at));
        };
        let function = best.function.clone()?;
        let call = if function.receiver.is_some() { as_member } else { as_other };
        self.check_function_access(&function, class, call.object, at);
        Some(self.call_chosen(&function, call.object, call.arguments, at))
    }

    /// Of all the builtin candidates (16.6), the one that takes each operand as it most naturally converts.
    fn builtin_operator(&mut self, operands: &[ExprId]) -> Option<Candidate> {
        let mut parameters = SmallVec::<[Type; 2]>::new();
        for &operand in operands {
            let (ty, at) = (self.tree.decayed_type(operand), self.tree[operand].at);
            let ty = if ty.as_class().is_some() { self.natural_type(operand)?.referent().bare() } else { ty };
            let scalar = ty.underlying().as_scalar().filter(|_| !self.unit().is_scoped_enum(ty, at));
            parameters.push(scalar.map_or(ty, |scalar| Type::scalar(scalar.promoted())));
        }
        self.builtin_candidate(operands, &parameters)
    }
}
