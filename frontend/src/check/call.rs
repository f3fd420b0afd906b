//! Calls of the program's own functions and of builtins.

use smallvec::SmallVec;

use super::closure::Callee;
use super::{Checker, Value};
use crate::builtins::lowering::{Gnu, Lowering, MemoryOrder};
use crate::builtins::{self, Argument, NoBest, Overload, Resolution};
use crate::check::scopes::Meaning;
use crate::diagnostic::{NameKind, Note, errors};
use crate::scope::{CFunction, Entity};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{ExprId, ExprKind, ExprList};
use crate::types::{Scalar, Type};

type Arguments = SmallVec<[Argument; 8]>;

impl Checker<'_> {
    /// `name(arguments…)`, where the name means a function or nothing.
    pub fn call(&mut self, name: Symbol, callee: Meaning, arguments: &[ExprId], at: TokenIndex) -> ExprId {
        let (mut values, mut described) = (SmallVec::<[Value; 8]>::new(), Arguments::new());
        for &argument in arguments {
            let (value, description) = self.call_operand(argument);
            values.push(value);
            described.push(description);
        }
        match callee {
            Meaning::Entity(Entity::CFunction(function)) => {
                match self.better_builtin(name, function, &described) {
                    Some(overload) => self.call_builtin(Ok(overload), &values, at),
                    None => self.call_function(name, function, &values, at),
                }
            }
            Meaning::Undeclared => {
                self.report_undeclared(name, at, NameKind::Function);
                self.tree.error_node(at)
            }
            _ if values.iter().any(|value| value.ty.holds_error()) => self.tree.error_node(at),
            Meaning::Entity(Entity::COverloads(overloads)) => {
                // Nothing beats an exact match, so the others need not be ranked.
                let types: SmallVec<[Type; 8]> = described.iter().map(|argument| argument.ty).collect();
                match overloads.find_like(&types, |own| *own.signature().parameters == *types) {
                    Some(exact) => self.call_function(name, exact, &values, at),
                    None => {
                        let related = overloads.related_to(&described);
                        let fits =
                            |own: &CFunction| builtins::fits_cleanly(&own.signature().parameters, &described);
                        let rivals = if related.iter().any(fits) { related } else { overloads.to_vec() };
                        self.call_overloaded(name, &rivals, &values, &described, at)
                    }
                }
            }
            Meaning::Entity(Entity::Builtin(function)) => {
                if let Some(call) = self.call_on_bits(function, &values, at) {
                    return call;
                }
                let resolution = self.scopes.resolve_builtin(function, &described);
                self.call_builtin(resolution, &values, at)
            }
            _ => unreachable!("`{name}` is not a function"),
        }
    }

    /// What keeps a compiler from moving accesses, as `asm` does if it names memory among what it changes.
    pub fn compiler_fence(&mut self, at: TokenIndex) -> ExprId {
        let order = self.tree.constant(Type::UINT, MemoryOrder::Sequential as u64, at);
        self.call_builtin_named("__atomic_signal_fence", &[order], at)
    }

    /// One that every dialect has, whatever the program has declared.
    pub(super) fn call_builtin_named(&mut self, name: &str, arguments: &[ExprId], at: TokenIndex) -> ExprId {
        let name = Symbol::intern(name);
        let builtin =
            builtins::lookup(name, &self.dialect).and_then(Entity::of_builtin).expect("every dialect has it");
        self.call(name, Meaning::Entity(builtin), arguments, at)
    }

    /// `value(arguments…)`, where the value must be a block.
    pub fn call_value(&mut self, callee: ExprId, arguments: &[ExprId], at: TokenIndex) -> ExprId {
        let ty = self.tree[callee].ty.unqualified();
        let Some(signature) = ty.as_block() else {
            return self.invalid_for(&[ty], at, errors::not_callable(ty));
        };
        if signature.parameters.len() != arguments.len() {
            return self.invalid(at, errors::block_argument_count(ty, arguments.len()));
        }
        let Some(Callee { name, mut captured }) = self.callee(callee) else {
            return self.tree.error_node(at);
        };
        for (&argument, &parameter) in arguments.iter().zip(signature.parameters.iter()) {
            captured.push(self.coerce(argument, parameter));
        }
        let call = self.call_closure(name, &captured, signature.result, at);
        self.tree.node(ExprKind::Comma(callee, call), signature.result, at)
    }

    fn call_function(
        &mut self,
        name: Symbol,
        function: CFunction,
        values: &[Value],
        at: TokenIndex,
    ) -> ExprId {
        let signature = function.signature();
        if signature.variadic && (name != sym::PRINTF || !self.dialect.restricts_c()) {
            return self.invalid(at, errors::variadic_call(self.dialect.restrictor(), name));
        }
        let (wanted, given) = (signature.parameters.len(), values.len());
        if wanted != given {
            let noun = if wanted == 1 { "argument" } else { "arguments" };
            self.log
                .error(at, errors::argument_count(name, wanted, noun, given))
                .note(Note::Declaration(name, "declared here"));
            return self.tree.error_node(at);
        }
        if signature.result.is_aggregate()
            && self.require_layout(signature.result, at, "the result").is_none()
        {
            return self.tree.error_node(at);
        }
        let arguments = self.pass(values, &signature.parameters);
        let call = self.tree.node(ExprKind::Call(function.linkage_name, arguments), signature.result, at);
        if function.never_returns {
            self.tree.nodes.written.final_calls.push(call);
        }
        call
    }

    /// In drivers, a function with a builtin's name is one more overload of it, even without `overloadable`.
    /// Only one that takes just what the builtin takes is meant to replace it.
    fn better_builtin(&mut self, name: Symbol, own: CFunction, arguments: &[Argument]) -> Option<Overload> {
        let builtin = self.scopes.builtin_namesake(name)?;
        let parameters = &*own.signature().parameters;
        let declared: Arguments = parameters.iter().map(|&ty| Argument::of_type(ty)).collect();
        let is_replaced =
            self.scopes.resolve_builtin(builtin, &declared).is_ok_and(|same| *same.parameters == *parameters);
        if is_replaced || arguments.iter().any(|argument| argument.ty.holds_error()) {
            return None;
        }
        let rival = self.scopes.resolve_builtin(builtin, arguments).ok()?;
        (builtins::best_overload(&[parameters, &rival.parameters], arguments) == Ok(1)).then_some(rival)
    }

    /// A program's overloads join those of the builtin with their name, and win a tie.
    fn call_overloaded(
        &mut self,
        name: Symbol,
        overloads: &[CFunction],
        values: &[Value],
        arguments: &[Argument],
        at: TokenIndex,
    ) -> ExprId {
        let signatures: Vec<_> = overloads.iter().map(|own| own.signature()).collect();
        let mut candidates: Vec<&[Type]> = signatures.iter().map(|own| &*own.parameters).collect();
        let namesake = self.scopes.builtin_namesake(name);
        let builtin = namesake.and_then(|function| self.scopes.resolve_builtin(function, arguments).ok());
        let builtin = builtin.filter(|builtin| !candidates.contains(&&*builtin.parameters));
        candidates.extend(builtin.as_ref().map(|builtin| &*builtin.parameters));
        let no_best = match builtins::best_overload(&candidates, arguments).map(|best| overloads.get(best)) {
            Ok(Some(&own)) => return self.call_function(name, own, values, at),
            Ok(None) => return self.call_builtin(Ok(builtin.expect("the last candidate")), values, at),
            Err(no_best) => no_best,
        };
        let types: Vec<String> = arguments.iter().map(|argument| argument.ty.to_string()).collect();
        let message = match no_best {
            NoBest::NoneViable => errors::no_overload_takes(name, &types.join(", ")),
            NoBest::Ambiguous => errors::several_overloads_take(name, &types.join(", ")),
        };
        self.log.error(at, message).note(Note::Declaration(name, "first declared here"));
        self.tree.error_node(at)
    }

    fn call_builtin(&mut self, resolution: Resolution, values: &[Value], at: TokenIndex) -> ExprId {
        match resolution {
            Ok(Overload { lowering: Lowering::Reinterpret, result, .. }) => {
                self.reinterpret(values[0].id, result, at)
            }
            Ok(overload) => {
                let (result, reported) = (overload.result, self.log.count());
                let arguments = match overload.lowering {
                    Lowering::Pipe(..) => self.pipe_arguments(values, &overload, at),
                    Lowering::Launch(_) => self.launch_arguments(values, &overload, at),
                    _ => Some(self.pass(values, &overload.parameters)),
                };
                let Some(arguments) = arguments else { return self.tree.error_node(at) };
                if self.log.count() > reported {
                    self.advise_on_object(&overload, values[0]);
                }
                let may_fold = self.may_fold(&overload, arguments);
                let overload = self.tree.add(overload);
                let call = self.tree.node(ExprKind::Builtin(overload, arguments), result.unqualified(), at);
                if may_fold && let Some(bits) = self.constant_scalar(call) {
                    return self.tree.constant(result.unqualified(), bits, at);
                }
                call
            }
            Err(mismatch) => {
                self.log.error(at, mismatch.message).notes.extend(mismatch.help.into_iter().map(Note::Help));
                self.tree.error_node(at)
            }
        }
    }

    /// An atomic function takes a pointer to the wrong type with a warning, as in drivers. A cast would only hide that.
    fn advise_on_object(&mut self, overload: &Overload, pointer: Value) {
        let Some((object, expected)) = pointer.ty.pointee().zip(overload.parameters[0].pointee()) else {
            return;
        };
        if object.unqualified() != expected.unqualified()
            && let Some(advice) =
                builtins::on_atomic_object(overload.function.name(), overload.lowering, object)
        {
            self.log.help(advice);
        }
    }

    /// Whether a call is worth showing to the interpreter. C++ does that only where it needs a constant.
    fn may_fold(&self, overload: &Overload, arguments: ExprList) -> bool {
        let has_constant_arguments = match overload.lowering {
            Lowering::Gnu(Gnu::StringLength) => true,
            Lowering::Gnu(_) | Lowering::Rotate | Lowering::Std(_) | Lowering::Test(_) => {
                self.tree.nodes[arguments].iter().all(|&argument| self.tree.bits(argument).is_some())
            }
            _ => false,
        };
        has_constant_arguments && overload.result.as_scalar().is_some() && !self.scopes.is_cpp()
    }

    /// An argument of a call as an operand, and as overload resolution sees it.
    fn call_operand(&mut self, argument: ExprId) -> (Value, Argument) {
        let (value, ty) = self.named_value(argument);
        let promotes_to_int = value.ty.as_scalar().is_some_and(|scalar| scalar <= Scalar::Int);
        (value, Argument { ty, promotes_to_int, ..self.describe_one(value) })
    }

    pub fn describe(&self, values: &[Value]) -> Arguments {
        values.iter().map(|&value| self.describe_one(value)).collect()
    }

    fn describe_one(&self, value: Value) -> Argument {
        let ty = if value.ty.as_scalar().is_some() { self.tree[value.id].ty.bare() } else { value.ty };
        Argument {
            is_constant: self.tree.integer(value.id).is_some(),
            is_null: self.is_null(value),
            ..Argument::of_type(ty)
        }
    }

    fn pass(&mut self, values: &[Value], parameters: &[Type]) -> ExprList {
        let converted = self.coerce_all(values, parameters);
        self.tree.nodes.add_exprs(&converted)
    }

    pub(super) fn coerce_all(&mut self, values: &[Value], parameters: &[Type]) -> SmallVec<[ExprId; 8]> {
        let pairs = values.iter().zip(parameters);
        pairs.map(|(&value, parameter)| self.coerce_value(value, parameter.unqualified())).collect()
    }
}
