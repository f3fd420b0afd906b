//! What a function's declaration may not say: the rules for kernels, special members and operators.

use crate::check::cpp::{Ending, copies};
use crate::check::{Checker, Declaration};
use crate::diagnostic::errors;
use crate::scope::Parameter;
use crate::scope::cpp::{ClassTraits, Function, Traits};
use crate::syntax::{Symbol, sym};
use crate::types::{Path, Type};

impl Checker<'_> {
    pub(super) fn check_declaration(
        &mut self,
        function: &Function,
        declaration: &Declaration,
        ending: Ending,
    ) {
        let (name, at, is_member) = (function.name(), function.at, function.receiver.is_some());
        let written = declaration.parameters();
        self.check_function(if function.home == Path::ROOT { name } else { sym::EMPTY }, declaration);
        if matches!(ending, Ending::Body { .. }) {
            self.check_definition(declaration);
        }

        if function.is(Traits::KERNEL) && !self.item.pragmas_at(at).any_kernel_arguments {
            written.iter().for_each(|&parameter| self.require_portable(parameter));
        }

        let has_object_qualifiers = declaration.function.as_ref().is_some_and(|suffix| {
            let qualifiers = suffix.qualifiers;
            !qualifiers.qualifiers.is_empty()
                || suffix.reference.is_some()
                || (qualifiers.space.is_some() && !is_member)
        });
        let is_outside = declaration.full_name.as_deref().is_some_and(|name| name.qualifier.is_some())
            && !declaration.traits.contains(Traits::FRIEND);
        let is_structor = matches!(name, sym::CONSTRUCTOR | sym::DESTRUCTOR);
        let is_special = name == sym::DESTRUCTOR
            || (name == sym::CONSTRUCTOR && written.is_empty())
            || (matches!(name, sym::CONSTRUCTOR | sym::ASSIGN_OPERATOR) && copies(function).is_some());
        let is_pinned = |parameter: &Parameter| self.unit().is_pinned(parameter.ty, at);
        let problem = match () {
            _ if function.is(Traits::KERNEL) && function.home.is_type() => errors::kernel_member(),
            _ if function.is(Traits::KERNEL) && function.head.is_some() => errors::kernel_template(),
            _ if function.is(Traits::KERNEL) && written.iter().any(is_pinned) => {
                errors::kernel_argument_not_trivial()
            }
            _ if has_object_qualifiers && (!is_member || is_structor) => {
                errors::misplaced_member_qualifiers()
            }
            _ if function.is(Traits::TYPELESS) && !is_member => errors::special_function_not_member(),
            _ if function.is(Traits::EXPLICIT) && !matches!(name, sym::CONSTRUCTOR | sym::CONVERSION) => {
                errors::misplaced_explicit()
            }
            _ if function.home.is_type() && function.home.name() == Some(name) => {
                errors::constructor_result()
            }
            _ if name == sym::CONVERSION && !function.is(Traits::TYPELESS) => {
                errors::conversion_function_result()
            }
            _ if is_outside
                && function.home.is_type()
                && (declaration.storage.is_some() || function.is(Traits::EXPLICIT)) =>
            {
                errors::specifier_outside_class()
            }
            _ if is_outside && !function.home.ancestors().any(|outer| outer == self.env.frame.namespace) => {
                errors::member_in_wrong_namespace()
            }
            _ if function.is(Traits::MUTABLE) => errors::misplaced_mutable(),
            _ if matches!(name, sym::DESTRUCTOR | sym::CONVERSION) && !written.is_empty() => {
                errors::unexpected_parameters()
            }
            _ if name == sym::CONSTRUCTOR
                && function.required() == 1
                && written[0].ty.bare() == function.home.ty() =>
            {
                errors::copy_constructor_by_value()
            }
            _ if ending == Ending::Default && !is_special => errors::invalid_defaulted_function(),
            _ if declaration.attributes.linkage_name.is_some()
                && (function.head.is_some() || self.env.frame.is_templated) =>
            {
                errors::asm_name_on_template()
            }
            _ => return self.check_operator(name, function),
        };
        self.log.error(at, problem);
    }

    /// The host must be able to lay out what a kernel is given, and to make what it is given by value.
    fn require_portable(&mut self, Parameter { ty, at, .. }: Parameter) {
        let pointee = ty.stored().pointee();
        let Some(class) = pointee.unwrap_or(ty).as_class().and_then(|path| self.unit().class(path, at))
        else {
            return;
        };
        let is_trivial = pointee.is_some()
            || class
                .functions(sym::CONSTRUCTOR)
                .iter()
                .all(|constructor| constructor.required() > 0 || constructor.is(Traits::DEFAULTED));
        if !(class.is(ClassTraits::STANDARD_LAYOUT) && is_trivial) {
            let wanted = if pointee.is_some() { "point to a standard-layout class" } else { "be plain data" };
            self.log.error(at, errors::kernel_argument_layout(wanted, class.path)).help(
                "`#pragma OPENCL EXTENSION __cl_clang_non_portable_kernel_param_types : enable` allows it",
            );
        }
    }

    /// 16.5.
    fn check_operator(&mut self, name: Symbol, function: &Function) {
        let spelling = name.text();
        let Some(operator) = spelling
            .strip_prefix("operator")
            .filter(|rest| rest.starts_with(|c: char| c.is_ascii_punctuation() && !"_\"".contains(c)))
        else {
            return;
        };
        let parameters = &function.signature().parameters;
        let operands = parameters.len() + usize::from(function.receiver.is_some());
        let counts = match operator {
            "()" => 1..=usize::MAX,
            "!" | "~" | "->" => 1..=1,
            "+" | "-" | "*" | "&" | "++" | "--" => 1..=2,
            _ => 2..=2,
        };
        let is_own_type =
            |ty: &Type| ty.is_dependent() || ty.referent().as_class().or(ty.referent().as_enum()).is_some();
        let problem = match () {
            _ if function.receiver.is_none()
                && (function.home.is_type() || matches!(operator, "=" | "()" | "[]" | "->")) =>
            {
                errors::operator_not_member(name)
            }
            _ if !counts.contains(&operands) && !parameters.iter().any(|ty| ty.expanded().is_some()) => {
                errors::operator_operand_count(name)
            }
            _ if function.receiver.is_none() && !parameters.iter().any(is_own_type) => {
                errors::operator_without_class_operand(name)
            }
            _ if matches!(operator, "++" | "--")
                && operands == 2
                && parameters.last().is_some_and(|&last| last != Type::INT && !last.is_dependent()) =>
            {
                errors::postfix_operator_parameter(name)
            }
            _ if operator != "()" && function.required() < parameters.len() => {
                errors::operator_default_argument(name)
            }
            _ => return,
        };
        self.log.error(function.at, problem);
    }
}
