//! Errors in templates, in deduction and in C++'s constant expressions.

use crate::syntax::Symbol;
use crate::types::{Arguments, Path, TemplateArgument, Type};

messages! {
    // Declarations and instances
    instantiation_too_deep(limit: u32) = "templates are instantiated more than {limit} levels deep here";
    too_many_instances(limit: u32) = "this definition needs more than {limit} instances of templates";
    template_in_function() = "a template cannot be declared in a function";
    template_kind_mismatch(name: Symbol) = "`{name}` is not a template of this kind";
    template_parameters_mismatch(name: Symbol) = "`{name}` has other template parameters here than before";
    not_a_member_template(class: Type, name: Symbol) =
        "`{class}` is not a class template that `{name}` could be a member of";
    recursive_template(template: Path, arguments: Arguments) = "`{template}<{arguments}>` depends on itself";
    too_many_template_arguments(path: Path, problem: &str) = "`{path}` has too many arguments: {problem}";
    missing_template_argument(parameter: &str) = "there is no argument for the template parameter {parameter}";
    template_argument_kind(parameter: &str, wanted: &str, argument: TemplateArgument) =
        "the argument for the template parameter {parameter} must be {wanted}, not `{argument}`";
    ambiguous_specialization(path: Path, arguments: Arguments) =
        "more than one specialization of `{path}` fits `<{arguments}>`";
    duplicate_template_parameter(name: Symbol) = "`{name}` is already a parameter of this template";
    template_parameter_type(ty: Type) = "a template's parameter cannot be a `{ty}`";

    // Constants and arguments that are values
    template_argument_unknown_value(variable: Path) as not_constant =
        "this template argument is not a constant, since the value of `{variable}` is not known";
    template_argument_type(ty: Type) = "a template's argument must be an integer, an enum or an address, not `{ty}`";
    template_argument_mismatch(to: Type, from: Type) = "expected a template argument of `{to}`, found `{from}`";
    unnameable_template_argument(path: Path) = "`{path}` cannot be named from this template";
    not_constant(what: &str, reason: &str) = "{what} is not a constant, since {reason}";
    template_argument_address() =
        "an address as a template's argument must be that of a whole variable of a namespace or a class";
    template_argument_range(value: TemplateArgument, to: Type) = "the template argument {value} does not fit in `{to}`";

    // Deduction
    auto_initializer_count() = "`auto` needs one initializer to be deduced from";
    auto_not_deduced(ty: Type, from: &str) = "`{ty}` cannot be deduced from `{from}`";
    malformed_deduction_guide() = "a deduction guide needs `->` and the class that it deduces";
    class_arguments_not_deduced(path: Path, types: &str) =
        "the arguments of the template `{path}` cannot be deduced from `({types})`";

    // Packs
    integer_sequence_arguments(limit: u64) as builtin_template_arguments =
        "`__make_integer_seq` needs a template of types, an integer type and a length from 0 to {limit}";
    pack_element_arguments() as builtin_template_arguments = "`__type_pack_element` needs an index, and more types than that";
    unexpanded_pack() = "this pack is not expanded";
    not_a_pack(name: Symbol) = "`{name}` is not a pack";
    expansion_without_pack() = "there is no pack here for the `...` to expand";
    pack_length_mismatch(other: usize, length: usize) =
        "this pack has {other} elements, but is expanded together with one of {length}";
    expansion_too_large(limit: usize) = "the packs of this definition expand to more than {limit} tokens";
    fold_operands() = "one operand of a fold must have a pack, and the other none";
    empty_fold(operator: Symbol) = "a fold of `{operator}` over an empty pack has no value";
}
