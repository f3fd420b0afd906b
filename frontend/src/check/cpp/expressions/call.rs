//! Calls: of named functions, of members, of objects, and of the builtins with arguments of C++.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::builtins::{self, Builtin, BuiltinFunction};
use crate::check::cpp::{Call, Found, Membership, Name, Reread};
use crate::check::scopes::Meaning;
use crate::check::{Checker, Value};
use crate::diagnostic::{NameKind, errors};
use crate::lex::CallCautions;
use crate::scope::Entity;
use crate::scope::cpp::{Function, Subject, Traits};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{Path, PathSegment, Type};

impl Checker<'_> {
    /// `name(arguments)` or `object.name(arguments)`, where the name means functions or nothing.
    pub fn call_named(
        &mut self,
        object: Option<ExprId>,
        name: &Name,
        arguments: &[ExprId],
        allows_adl: bool,
    ) -> ExprId {
        let at = name.at;
        let membership = name.found.as_ref().and_then(|found| found.membership);
        let found = name.found.as_ref().and_then(Found::overloads);
        let mut functions = found.map_or(Vec::new(), |found| {
            self.lookup().shortlist(found, arguments, name.arguments.is_some(), at)
        });
        if name.id == sym::CONVERSION {
            let to = name.ty.unwrap_or(Type::ERROR);
            let instance = |function: Arc<Function>| {
                if function.head.is_some() {
                    self.deducer().instance_for_conversion(&function, to, at)
                } else {
                    Some(function)
                }
            };
            functions = functions
                .into_iter()
                .filter_map(instance)
                .filter(|function| function.signature().result == to.bare())
                .collect();
        }
        let has_dependent_arguments = name.arguments.is_some_and(|arguments| arguments.is_dependent())
            || matches!(name.entity(), Some(Entity::Dependent(..)));
        if self.tree.any_dependent(arguments)
            || has_dependent_arguments
            || object.is_some_and(|o| self.tree.is_dependent(o))
        {
            // A generic lambda captures `this` if some instance of the call might need it.
            if let (None, Some(membership), Some(found)) = (object, membership, found)
                && self.trial.is_some()
                && found.iter().any(|function| function.receiver.is_some())
                && let Some(this) = self.implicit_object(membership.naming, at)
            {
                self.note_odr_use(this);
            }
            return self.tree.error_node(at);
        }
        // The builtins are declared in the global namespace, beside whatever the program adds there.
        let builtin = match name.found.as_ref().map(|found| &found.named) {
            Some(&Meaning::Entity(Entity::Builtin(builtin))) => Some(builtin),
            _ if functions.iter().any(|function| self.lookup().is_beside_builtins(function, name)) => {
                match builtins::lookup(name.id, &self.dialect) {
                    Some(Builtin::Function(builtin)) => Some(builtin),
                    _ => None,
                }
            }
            _ => None,
        };
        if allows_adl && object.is_none() && name.qualifier.is_none() && membership.is_none() {
            self.lookup().add_associated(&mut functions, name.id, arguments, name.arguments.is_some());
        }
        if functions.is_empty() {
            return match builtin {
                Some(builtin) => self.call_builtin_with(builtin, arguments, at),
                // A template's own class may bring the function with it, in an instance.
                None if self.env.level > 0
                    && arguments.iter().any(|&id| self.tree[id].ty.shape().is_none()) =>
                {
                    self.tree.error_node(at)
                }
                None => self.report_unknown(name, NameKind::Function),
            };
        }
        let object = object.or_else(|| self.implicit_object(membership?.naming, at));
        let call = Call { template_arguments: name.arguments, ..Call::new(object, arguments, at) };
        let mut candidates = self.candidates(&functions, call);
        if let Some(builtin) = builtin.filter(|_| name.arguments.is_none()) {
            if let Some(parameters) = self.builtin_parameters(builtin, arguments) {
                // A prototype that repeats a builtin's, and is never given a body, means the builtin.
                candidates.retain(|candidate| {
                    let own =
                        candidate.function.as_ref().filter(|own| *own.signature().parameters == *parameters);
                    own.is_none_or(|own| {
                        own.is(Traits::DELETED) || self.unit().is_defined(Subject::Function(own.clone()), at)
                    })
                });
                candidates.extend(self.builtin_candidate(arguments, &parameters));
            }
            if name.id == sym::PRINTF && functions.iter().all(|function| function.signature().variadic) {
                return self.call_builtin_with(builtin, arguments, at);
            }
        }
        match (self.best_of(&candidates).map(|best| best.function.clone()), builtin) {
            (Ok(Some(function)), _) => {
                self.noting(|notes| notes.call(name, Some(&function)));
                if let Some(object) = object.filter(|_| function.receiver.is_some()) {
                    self.note_odr_use(object);
                }
                let naming = membership.map(|membership| membership.naming);
                self.check_function_access(&function, naming, object, at);
                let object = object.zip(naming).map(|(object, naming)| self.base_part(object, naming, true));
                self.call_chosen(&function, object, arguments, at)
            }
            (Ok(None), Some(builtin)) => {
                self.noting(|notes| notes.call(name, None));
                self.call_builtin_with(builtin, arguments, at)
            }
            _ => {
                self.report_no_best(&functions, &candidates, call, &format!("`{}`", functions[0].path));
                self.tree.error_node(at)
            }
        }
    }

    /// `*this`, if it is of a class that has the members of `class`.
    pub(super) fn implicit_object(&mut self, class: Path, at: TokenIndex) -> Option<ExprId> {
        let this = self.this_pointer(at)?;
        let own = self.tree[this].ty.pointee()?;
        self.unit().distance_to_class(own, class, at)?;
        Some(self.referent(this, false))
    }

    pub fn check_function_access(
        &mut self,
        function: &Function,
        naming: Option<Path>,
        object: Option<ExprId>,
        at: TokenIndex,
    ) {
        let (declaring, visibility) = (function.home, function.visibility);
        let is_open =
            naming.is_some_and(|naming| Membership { naming, declaring, visibility }.is_open_to_all());
        if declaring.is_type() && !is_open {
            let object =
                object.filter(|_| function.receiver.is_some()).and_then(|o| self.tree[o].ty.as_class());
            let membership =
                Membership { naming: naming.or(object).unwrap_or(declaring), declaring, visibility };
            self.unit().check_access(
                membership,
                object,
                std::fmt::from_fn(|f| f.write_str(&function.path.shown_alone())),
                at,
            );
        }
    }

    fn builtin_parameters(&mut self, builtin: BuiltinFunction, arguments: &[ExprId]) -> Option<Arc<[Type]>> {
        let checkpoint = self.checkpoint();
        let values: SmallVec<[Value; 8]> = arguments
            .iter()
            .map(|&argument| {
                let operand = self.builtin_operand(argument);
                self.value(operand)
            })
            .collect();
        self.roll_back(checkpoint);
        let is_sound = values.iter().all(|value| !value.ty.holds_error());
        let overload =
            is_sound.then(|| builtins::resolve(builtin, &self.describe(&values), &self.dialect).ok())??;
        Some(overload.parameters)
    }

    fn call_builtin_with(
        &mut self,
        builtin: BuiltinFunction,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> ExprId {
        let operands: SmallVec<[ExprId; 8]> = arguments.iter().map(|&id| self.builtin_operand(id)).collect();
        self.call(builtin.name(), Meaning::Entity(Entity::Builtin(builtin)), &operands, at)
    }

    /// `callee(arguments)`, where the callee is an object.
    pub fn call_object(&mut self, callee: ExprId, arguments: &[ExprId], at: TokenIndex) -> ExprId {
        if self.tree.is_dependent(callee) || self.tree.any_dependent(arguments) {
            return self.tree.error_node(at);
        }
        if let Some(result) = self.call_by_type(callee, arguments, at) {
            return result;
        }
        self.member_operator(sym::CALL_OPERATOR, callee, arguments, at)
            .unwrap_or_else(|| self.call_value(callee, arguments, at))
    }

    /// A function's result, for which its body is checked if it is deduced.
    pub fn result_of(&mut self, function: &Arc<Function>, at: TokenIndex) -> Type {
        let declared = function.signature().result;
        if !declared.is_deduced() {
            return declared;
        }
        let deduced = match function.path == self.declarations.owner {
            true => Some(self.function.result).filter(|result| !result.is_deduced()),
            false => self.unit().body(Subject::Function(function.clone()), at).map(|body| body.ty),
        };
        deduced.unwrap_or_else(|| self.log.invalid_type(at, errors::result_not_deduced(function.path)))
    }

    /// Calls the function that overload resolution chose.
    pub fn call_chosen(
        &mut self,
        function: &Arc<Function>,
        object: Option<ExprId>,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> ExprId {
        let (this, ignored) = match (function.receiver, object) {
            (Some(receiver), Some(object)) => {
                // A using-declaration makes a base's member as accessible as itself.
                let object = self.base_part(object, function.home, false);
                let object = self.base_part(object, function.path.owner(), false);
                let address = self.address(object);
                (Some(self.tree.retype(address, Type::pointer(receiver.ty))), None)
            }
            (Some(_), None) => {
                return self.invalid(at, errors::call_needs_object(function.path));
            }
            (None, object) => (None, object.map(|object| self.for_effect(object))),
        };
        self.call_with_this(function, this, ignored, arguments, at)
    }

    /// `ignored` is evaluated first, as the object of a static member is.
    pub fn call_with_this(
        &mut self,
        function: &Arc<Function>,
        this: Option<ExprId>,
        ignored: Option<ExprId>,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> ExprId {
        let passed = self.passed_arguments(function, this, arguments, at);
        let spare = self.spare_arguments(function, arguments, at);
        let ignored =
            ignored.into_iter().chain(spare).reduce(|first, second| self.tree.sequence(first, second));
        self.call_with_passed(function, &passed, ignored, at)
    }

    /// Initializes the parameters, and gives what the tree passes for them, after `this`.
    pub fn passed_arguments(
        &mut self,
        function: &Arc<Function>,
        this: Option<ExprId>,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> SmallVec<[ExprId; 8]> {
        let mut passed: SmallVec<[ExprId; 8]> = this.into_iter().collect();
        if self.unit().is_deleted(function, at) {
            return passed;
        }
        for (index, &parameter) in function.signature().parameters.iter().enumerate() {
            let value = match (arguments.get(index), function.defaults.get(index)) {
                (Some(&argument), _) => self.copy_initialize(parameter, argument),
                (None, Some(Some(default))) => {
                    let from_last = function.defaults.len() - 1 - index;
                    let holder = function.path.child(PathSegment::DefaultArgument(from_last as u32));
                    self.with_local_types_of(holder, |this| this.default_argument(default, parameter, at))
                }
                (None, _) => self.tree.error_node(at),
            };
            passed.push(if self.unit().is_pinned(parameter, at) { self.address(value) } else { value });
        }
        passed
    }

    /// A variable for an argument that is evaluated ahead of its call, and what puts the argument there.
    pub fn saved_argument(&mut self, passed: ExprId) -> (ExprId, ExprId) {
        let Expr { ty, at, .. } = self.tree[passed];
        if ty.holds_error() || self.tree.bits(passed).is_some() {
            return (passed, self.tree.nothing(at));
        }
        self.evaluate_once(Value { id: passed, ty: ty.bare() })
    }

    pub fn call_with_passed(
        &mut self,
        function: &Arc<Function>,
        passed: &[ExprId],
        ignored: Option<ExprId>,
        at: TokenIndex,
    ) -> ExprId {
        if self.unit().is_deleted(function, at) {
            return self.report_deleted(function, at);
        }
        let result = self.result_of(function, at);
        // The operand of `decltype` makes no object.
        let needs_layout = result.as_record().is_some() && !self.mode.is_unevaluated;
        if result.holds_error() || needs_layout && self.require_layout(result, at, "the result").is_none() {
            return self.tree.error_node(at);
        }
        self.effects.calls.push(function.clone());
        let start = self.checkpoint();
        let name = self.note_use(Subject::Function(function.clone()), at);
        let list = self.tree.nodes.add_exprs(passed);
        let mut call = self.tree.node(ExprKind::Call(name, list), result.stored().bare(), at);
        if function.cautions.contains(CallCautions::NEVER_RETURNS) {
            self.tree.nodes.written.final_calls.push(call);
        }
        // SPIR-V has no recursion, so a recursive function can only be of use if it is computed here.
        // A body that is checked for the interpreter folds nothing, or it could come to need itself.
        let is_for_interpreter = self.function.is_constexpr && !self.scopes.is_recording();
        let is_foldable = function.is(Traits::CONSTEXPR)
            && !(self.mode.is_unevaluated || self.mode.is_speculative || is_for_interpreter)
            && result.underlying().as_scalar().is_some()
            && passed.iter().all(|&argument| self.tree.bits(argument).is_some());
        if is_foldable && let Some(bits) = self.constant_value(call).ok().and_then(|value| value.bits()) {
            self.discard_since(start);
            call = self.tree.constant(result.bare(), bits, at);
        }
        let call = ignored.map_or(call, |ignored| self.tree.sequence(ignored, call));
        self.seen_as(call, result)
    }
}
