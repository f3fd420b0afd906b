//! Errors in the expressions and initializers that only C++ has.

use std::fmt::Display;

use crate::syntax::Symbol;
use crate::types::{Path, Type};

messages! {
    // Initialization
    designator_for_non_aggregate(ty: Type) = "`{ty}` is not an aggregate, so its list cannot have designators";
    too_many_initializers(ty: Type) = "more initializers than `{ty}` has room for";
    explicit_constructor(ty: Type) = "this constructor of `{ty}` is `explicit`, so the list needs the type before it";
    narrowing(from: Type, to: Type) = "`{from}` is narrowed to `{to}` in a list";
    too_many_constructed_elements(limit: u64) = "a list can leave at most {limit} elements to their constructor";
    omitted_reference(ty: Type) as uninitialized_reference = "this list leaves out a reference of `{ty}`";
    scalar_initializer_count(ty: Type, count: usize) as too_many_initializers =
        "`{ty}` takes one initializer, not {count}";
    string_too_long(ty: Type) = "`{ty}` has no room for this string and its terminator";
    reference_binding(to: Type, what: &str) = "`{to}` cannot be bound to {what}";
    ambiguous_conversion(from: &str, to: Type) = "the conversion of `{from}` to `{to}` is ambiguous";
    incomplete_object(path: Path) as incomplete_type = "cannot make an object of the incomplete type `{path}`";
    uninitialized_reference() = "a reference needs an initializer";
    initializer_list_layout(ty: Type) as malformed_initializer_list =
        "`{ty}` must hold only a pointer to its elements, and then their number";
    auto_list_without_library() =
        "`auto` cannot be deduced from a list: there is no `std::initializer_list` without the standard library";
    auto_list_not_deduced() as auto_not_deduced =
        "`auto` can be deduced only from `=` and a list of values of one type";
    initializer_list_not_template() as malformed_initializer_list = "`std::initializer_list` must be a class template";

    // Members and pointers to them
    destructor_type_mismatch(named: Type, ty: Type) = "`~{named}` cannot destroy `{ty}`";
    member_needs_object(name: Symbol) = "`{name}` is not static, so it needs an object";
    not_captured(name: Symbol) = "`{name}` is of an enclosing function, and is not captured";
    template_needs_arguments(name: Symbol) = "the template `{name}` needs arguments";
    namespace_as_value(name: Symbol) = "expected an expression, found the namespace `{name}`";
    not_in_global_namespace(name: Symbol) as not_in_namespace = "the global namespace has no `{name}`";
    not_in_namespace(namespace: Path, name: Symbol) = "the namespace `{namespace}` has no `{name}`";
    misplaced_this() = "there is no `this` here: it is only in a member function that is not static";
    endless_arrow(class: Path) = "`operator->` of `{class}` never leads to a pointer";
    member_pointer_type(member: Type) = "a pointer to a member cannot be to `{member}`";
    not_a_class(name: impl Display) = "`{name}` is not a class";
    not_a_member_pointer(pointer: Type) = "expected a pointer to a member, found `{pointer}`";
    member_pointer_class_mismatch(pointer: Type, whole: Type) = "`{pointer}` does not point to a member of `{whole}`";

    // Calls, operators and casts
    assignment_to_const() as not_assignable = "cannot assign to what is `const`";
    atomic_assignment() = "one atomic object cannot be assigned to another";
    atomic_operator(ty: Type) = "`{ty}` does not have this operator";
    result_not_deduced(path: Path) as used_before_deduction = "`{path}` is used before its result's type is deduced";
    call_needs_object(path: Path) as member_needs_object = "`{path}` is not static, so a call of it needs an object";
    invalid_named_cast(name: &str, from: &str, to: Type) as invalid_cast = "{name} cannot convert `{from}` to `{to}`";
    allocator_result() = "`operator new` must return a pointer";
    new_of_reference() = "`new` cannot make a reference";
    no_operator_new() = "there is no `operator new`";
    new_in_address_space(ty: Type, space: &str) = "`new` cannot make a `{ty}` in {space} memory";
    conditional_void_arm() = "only one arm of this `?:` is `void`";
    no_common_type(a: Type, b: Type) = "`{a}` and `{b}` have no type in common";
    address_of_temporary() as not_addressable = "cannot take the address of a temporary";
    bool_operand(operator: Symbol) as invalid_operands = "cannot apply `{operator}` to `bool`";
    assignment_to_incomplete(path: Path) as not_assignable = "cannot assign to the incomplete type `{path}`";
    untyped_list() = "a list in braces needs a type here";
    member_pointer_as_number(ty: Type) = "`{ty}` is a pointer to a member, and no number";
    no_matching_call(what: &str, object: &str, types: &str) as no_matching_overload =
        "{what} cannot be called{object} with `({types})`";
    no_matching_overload(what: &str, object: &str, types: &str) =
        "no overload of {what} can be called{object} with `({types})`";
    ambiguous_call(what: &str, types: &str) = "the call of {what} with `({types})` is ambiguous";
    variadic_without_body(path: Path) as variadic_function =
        "SPIR-V has no variadic functions, so `{path}` can be called only if this unit defines it";
    indirect_call() = "SPIR-V cannot call through a pointer or a reference to a function";
    indirect_argument_count(ty: Type, count: usize) as argument_count = "`{ty}` does not take {count} arguments";
    delete_operand(ty: Type) = "`delete` needs a pointer to an object, not `{ty}`";
    new_length(ty: Type) = "the length of a new array must be an integer, not `{ty}`";
    new_without_length() = "a new array needs a length, or a list that gives one";
    new_array_initializer() = "a new array can be initialized only by `()` or a list";
    bit_cast_operands(from: Type, to: Type) as invalid_cast =
        "`{from}` and `{to}` must be trivially copyable and of one size, to be cast bit by bit";
    trait_operand_count(count: usize) = "this trait does not take {count} types";

    // Lambdas
    invalid_capture(name: Symbol) = "`{name}` cannot be captured, since it is not a variable of the enclosing function";
    lambdas_too_deep(limit: u32) = "lambdas that capture are nested more than {limit} levels deep here";
    unevaluated_lambda() = "a lambda cannot be in the operand of `sizeof`, `decltype` or `noexcept`";
    lambda_without_body() = "this lambda has no body";
    redundant_capture(name: Symbol) = "`{name}` is already captured in this way by default";
}
