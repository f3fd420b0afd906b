//! Pointers to functions and variadic functions, which clang's pragmas let a program name. SPIR-V has neither, so
//! they serve to choose overloads and to work out types, as libraries of type traits use them.

use std::sync::Arc;

use crate::check::Checker;
use crate::check::cpp::Name;
use crate::diagnostic::errors;
use crate::scope::cpp::{Function, Subject};
use crate::syntax::TokenIndex;
use crate::tree::ExprId;
use crate::types::{ObjectQualifiers, ReferenceKind, Signature, Type};

impl Checker<'_> {
    /// What evaluates the arguments for a `...`, if they do anything. They are not passed: with no `va_start`, a
    /// function that spvc compiles cannot read them.
    pub fn spare_arguments(
        &mut self,
        function: &Arc<Function>,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> Option<ExprId> {
        let signature = function.signature();
        if !signature.variadic {
            return None;
        }
        if !self.mode.is_unevaluated && !self.unit().is_defined(Subject::Function(function.clone()), at) {
            return Some(self.invalid(at, errors::variadic_without_body(function.path)));
        }
        let mut effects = Vec::new();
        for &argument in arguments.iter().skip(signature.parameters.len()) {
            let ty = self.tree.decayed_type(argument);
            if ty.as_class().is_some() || ty.is_void() {
                let copy = self.copy_initialize(ty, argument);
                effects.push(self.for_effect(copy));
            } else if !self.tree.has_no_effects(argument) {
                effects.push(self.for_effect(argument));
            }
        }
        (!effects.is_empty()).then(|| self.tree.all_of(effects, at))
    }

    /// `name` or `&name` in an operand that never runs, if it is one function and may be pointed to.
    pub fn function_operand(&mut self, name: &Name, is_address: bool) -> Option<ExprId> {
        let at = name.at;
        if !self.mode.is_unevaluated || !self.types().allows_function_pointers(at) {
            return None;
        }
        let [function] = name.found.as_ref()?.functions() else { return None };
        if function.head.is_some() || (function.receiver.is_some() && !is_address) {
            return None;
        }
        self.check_function_access(function, None, None, at);
        let object = function.receiver.map_or_else(ObjectQualifiers::default, |receiver| ObjectQualifiers {
            qualifiers: receiver.ty.qualifiers(),
            space: receiver.ty.space().filter(|&space| space != self.dialect.default_pointee_space()),
            reference: receiver.reference,
        });
        let result = self.result_of(function, at);
        let is_noexcept = self.is_noexcept(function, at) == Some(true);
        let ty = Type::function(Signature { result, is_noexcept, object, ..function.signature().clone() });
        let ty = match function.receiver {
            Some(_) => self.types().member_pointer_to(function.path.owner().ty(), ty, at),
            None if is_address => self.types().cpp_pointer_to(ty, at),
            None => self.types().reference_to(ty, ReferenceKind::Lvalue, at),
        };
        Some(if ty.is_dependent() { self.tree.error_node(at) } else { self.stand_in(ty, at) })
    }

    /// clang asks whether the pragma holds where a template is used, and libclcxx counts on the failure. An instance
    /// here is the same for all its uses, so the unit's last declaration stands for them.
    pub fn refuses_function_reference(&mut self, referent: Type) -> bool {
        self.mode.is_substituting
            && referent.as_function().is_some()
            && self
                .scopes
                .answerer()
                .program
                .items()
                .last()
                .is_some_and(|(_, last)| !last.pragmas.function_pointers_enabled)
    }

    /// The call of a reference or a pointer to a function, of which only the type can be had.
    pub(super) fn call_by_type(
        &mut self,
        callee: ExprId,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> Option<ExprId> {
        let ty = self.tree[callee].ty;
        let Signature { result, parameters, variadic, .. } = ty.pointee().unwrap_or(ty).as_function()?;
        if !self.mode.is_unevaluated {
            return Some(self.invalid(at, errors::indirect_call()));
        }
        if arguments.len() < parameters.len() || (arguments.len() > parameters.len() && !variadic) {
            return Some(self.invalid(at, errors::indirect_argument_count(ty.bare(), arguments.len())));
        }
        for (&argument, &parameter) in arguments.iter().zip(parameters.iter()) {
            self.copy_initialize(parameter, argument);
        }
        Some(self.stand_in(result, at))
    }
}
