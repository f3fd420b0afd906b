//! Errors in expressions and statements, in all the languages.

use crate::syntax::Symbol;
use crate::types::Type;

messages! {
    // Conversions
    atomic_read() = "an atomic object cannot be read directly";
    condition_type(ty: Type) = "a condition must be a scalar, not `{ty}`";
    sampler_from_variable() as not_constant = "only a constant can be made into a sampler";
    type_mismatch(to: Type, from: Type) = "expected `{to}`, found `{from}`";
    address_space_cast(from: Type, to: Type) = "cannot cast `{from}` to `{to}`, which is in another address space";
    invalid_cast(from: Type, to: Type) = "cannot cast `{from}` to `{to}`";
    reinterpret_size(from: Type, to: Type) = "cannot reinterpret `{from}` as `{to}`";
    address_space_mismatch(to: Type, from: Type) =
        "expected `{to}`, found `{from}`, which points into another address space";
    qualifier_mismatch(to: Type, from: Type) = "expected `{to}`, found `{from}`, whose qualifiers would be lost";

    // Operators
    conditional_condition_type(ty: Type) = "the condition of `?:` cannot be `{ty}`";
    conditional_opaque(noun: &str) = "`?:` cannot choose {noun}";
    conditional_lane_mismatch(condition: Type, ty: Type) =
        "`{condition}` cannot select from `{ty}`: their lanes differ in number or width";
    no_member(incomplete: &str, ty: Type, name: Symbol) = "{incomplete}`{ty}` has no member `{name}`";
    arrow_needs_pointer(ty: Type) = "`->` needs a pointer, not `{ty}`";
    disjoint_address_spaces(left: Type, right: Type) = "`{left}` and `{right}` point into different address spaces";
    invalid_operand(operator: Symbol, ty: Type) as invalid_operands = "cannot apply `{operator}` to `{ty}`";
    invalid_operands(operator: Symbol, left: Type, right: Type) = "cannot apply `{operator}` to `{left}` and `{right}`";
    not_dereferenceable(ty: Type) = "cannot dereference `{ty}`";
    not_indexable(ty: Type) = "cannot index `{ty}`";
    index_type(ty: Type) = "an index must be an integer, not `{ty}`";
    not_addressable(problem: &str) = "cannot take the address of {problem}";
    not_assignable(problem: &str) = "cannot assign to {problem}";

    // Vectors
    component_count(ty: Type, length: u8, lanes: usize) = "`{ty}` has {length} components, but {lanes} are given";
    no_component(ty: Type, name: Symbol) = "`{ty}` has no component `{name}`";
    swizzle_length(name: Symbol, count: usize) = "`{name}` names {count} components, and no vector has that many";
    scalar_rank(other: Type, vector: Type) = "the scalar `{other}` has a greater rank than the elements of `{vector}`";
    vector_operand_mismatch(left: Type, right: Type) as invalid_operands = "cannot combine `{left}` with `{right}`";
    lane_conversion(from: Type, to: Type) = "cannot convert the lanes of `{from}` to `{to}`";
    shuffle_operands() = "`__builtin_shufflevector` takes two vectors of one type, and a constant index for each lane";

    // Calls
    builtin_needs_feature(name: Symbol, types: &str, lack: &str) as missing_feature =
        "`{name}` with ({types}) needs {lack}";
    ambiguous_builtin_call(name: Symbol, types: &str) as ambiguous_call =
        "the call of `{name}` with ({types}) is ambiguous";
    builtin_argument_count(name: Symbol, wanted: &str, count: usize) as argument_count =
        "`{name}` takes {wanted}, but the call has {count}";
    builtin_operand_size(name: Symbol, named: Type, found: Type) as reinterpret_size =
        "`{name}` needs an operand of the same size as `{named}`, not `{found}`";
    no_builtin_overload(name: Symbol, types: &str) as no_matching_overload =
        "`{name}` has no overload that takes ({types})";
    not_callable(ty: Type) = "`{ty}` is not a function, and cannot be called";
    block_argument_count(ty: Type, count: usize) as argument_count = "`{ty}` cannot be called with {count} arguments";
    argument_count(name: Symbol, wanted: usize, noun: &str, given: usize) =
        "`{name}` takes {wanted} {noun}, not {given}";
    no_overload_takes(name: Symbol, types: &str) as no_matching_overload = "no overload of `{name}` takes `({types})`";
    several_overloads_take(name: Symbol, types: &str) as ambiguous_call =
        "more than one overload of `{name}` takes `({types})`";
    no_generic_association(subject: Type) = "no association is for `{subject}`";
    nan_payload() = "a NaN's payload must be empty here";
    variadic_call(language: &str, name: Symbol) as variadic_function =
        "{language} has no variadic functions, so `{name}` cannot be called";

    // Blocks
    block_of_non_function(function: Type) = "`^` needs a function type, not `{function}`";
    variadic_block() = "a block cannot be variadic";
    block_result_mismatch(ty: Type, result: Type) as result_mismatch =
        "this block returns `{ty}` here, but `{result}` before";
    too_many_blocks(limit: usize) = "a function can have and enqueue at most {limit} blocks";
    captured_block_variable(name: Symbol) = "a block cannot capture the block variable `{name}`";
    block_expression() = "a block must be a literal or a variable";
    enqueued_block_result() = "a block that runs as a kernel must return `void`";
    enqueued_block_parameter(ty: Type) = "a block that runs as a kernel takes `local void *`, not `{ty}`";
    typed_block_parameter(ty: Type, lack: &str) as enqueued_block_parameter =
        "a block that runs as a kernel takes `local void *`; `{ty}` needs {lack}";
    enqueued_block_sizes(wanted: usize, given: usize) =
        "this block needs a size after it for each parameter: {wanted}, not {given}";
    argument_too_large() = "SPIR-V cannot pass an object of 4 GiB or more";

    // Statements
    duplicate_label(name: Symbol) = "the label `{name}` is defined twice";
    misplaced_break() = "`break` is not inside a loop or a switch";
    misplaced_continue() = "`continue` is not inside a loop";
    return_value_in_void(function: &str) = "{function} returns `void`, not a value";
    missing_return_value(function: &str) = "{function} must return a value";
    unroll_count_range() = "this unroll count is out of range";
    switch_type(ty: Type) = "a switch needs an integer, not `{ty}`";
    label_outside_switch() = "this label is not inside a switch";
    duplicate_default() = "this switch already has a `default`";
    duplicate_case(value: i128) = "this switch already has a case for {value}";
    undefined_label(name: Symbol, scope: &str) = "there is no label `{name}` in this {scope}";
    jump_into_statement_expression() = "cannot jump into a statement expression";
    unclosed_brace() = "this brace is never closed";
    statement_expression_outside_function() = "a statement expression must be inside a function";
    inline_assembly() = "inline assembly cannot be expressed in SPIR-V";
}
