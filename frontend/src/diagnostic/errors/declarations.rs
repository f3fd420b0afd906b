//! Errors in types and declarations, in all the languages.

use std::fmt::Display;

use crate::syntax::Symbol;
use crate::types::{RecordId, Type};

messages! {
    // Syntax
    expected_before_body(what: &str) as syntax = "expected {what}, found `{{`";
    expected_at_end(what: &str) as syntax = "expected {what} after this";
    expected_in_pragma(what: &str) as syntax = "expected {what} before the end of the pragma";
    expected_found_keyword(what: &str, found: Symbol) as syntax = "expected {what}, found the keyword `{found}`";
    expected_found(what: &str, found: Symbol) as syntax = "expected {what}, found `{found}`";
    nesting_too_deep(limit: u32) = "this is nested more than {limit} levels deep";
    specifier_in_type_name() = "a type name cannot have a storage class, or the specifiers of a function";
    initializer_after_string() as too_many_initializers = "nothing can follow the string that fills this array";

    // Specifiers and attributes
    function_specifier(keyword: &str) = "only a function can be `{keyword}`";
    storage_class_needs_version() as missing_feature = "`static` and `extern` need OpenCL C 1.2";
    attribute_operand_range() = "this operand must be positive, and fit in 32 bits";
    invalid_alignment(limit: u64) = "an alignment must be a power of two, up to {limit}";
    invalid_vector_type() = "a vector has 2, 3, 4, 8 or 16 integers or floats";
    invalid_vector_hint(ty: Type) = "`{ty}` is not a type that can be vectorized";
    static_assertion(explanation: &str) = "this static assertion fails{explanation}";
    address_space_in_plain_c() = "plain C has no address spaces";
    unsupported_attribute(name: Symbol) = "the attribute `{name}` is not supported";
    misplaced_address_space_attribute() = "an attribute for an address space cannot stand here";
    misplaced_vector_attribute() = "an attribute for a vector cannot stand here";
    missing_type() = "this declaration has no type";
    long_double() = "OpenCL C has no `long double`";
    invalid_type_specifiers() = "these words do not make a type together";
    two_access_qualifiers() = "an image or a pipe can have only one access qualifier";
    two_storage_classes() = "a declaration can have only one storage class";
    auto_type_extension() = "`__auto_type` is not supported; use `typeof`";
    unsupported_keyword(language: &str, keyword: Symbol) = "{language} has no `{keyword}`";

    // Types and the features that they need
    type_needs_feature(ty: Type, lack: &str) as missing_feature = "`{ty}` needs {lack}";
    construct_needs_feature(subject_and_verb: &str, lack: &str) as missing_feature = "{subject_and_verb} {lack}";
    restrict_non_pointer(ty: Type) = "only a pointer can be `restrict`, not `{ty}`";
    read_write_pipe() = "a pipe cannot be `read_write`";
    misplaced_access_qualifier(access: &str) = "only an image or a pipe can be `{access}`";
    two_address_spaces(first: &str, second: &str) = "a type cannot be both `{first}` and `{second}`";
    type_too_deep(limit: usize) = "this type is more than {limit} levels deep";
    pointer_to_opaque(ty: Type) = "there are no pointers to the builtin type `{ty}`";
    variable_length_array() as not_constant = "an array's length must be a constant";
    negative_array_length() = "an array's length cannot be negative";
    array_element_type(ty: Type) = "there are no arrays of `{ty}`";
    array_element_alignment() = "the size of an array's element must be a multiple of its alignment";
    type_too_large(limit: u64) = "this type is too large: an object must have fewer than {limit} bytes";
    result_type(problem: &str) = "a function cannot return {problem}";
    pipe_packet_type(packet: Type) = "a pipe cannot carry `{packet}`";
    bit_int_width() = "a `_BitInt` has from 1 to 64 bits";
    bit_int_in_cpp() = "`_BitInt` is not supported in C++";
    builtin_type_redefinition(name: Symbol, ty: Type) = "`{name}` is a type of the language, and cannot become `{ty}`";
    atomic_in_plain_c() = "`_Atomic` is not supported in plain C";
    atomic_needs_version() as missing_feature = "`_Atomic` needs OpenCL C 2.0";
    no_atomic_type(value: Type) = "`{value}` has no atomic type";
    size_of_bit_field() = "a bit-field has no size in bytes";
    vec_step_operand(ty: Type) = "`vec_step` needs a scalar or a vector, not `{ty}`";
    not_an_integer_constant(what: &str) as not_constant = "{what} must be an integer constant";
    incomplete_type(what: &str, problem: &str, ty: Type) = "{what} has the {problem} type `{ty}`";
    half_needs_feature(what: &str, lack: &str) as missing_feature = "{what} needs {lack}";
    half_not_enabled(what: &str) = "{what} needs the extension `cl_khr_fp16`";
    function_pointer(language: &str) = "{language} has no function pointers";
    function_pointer_or_reference() as function_pointer = "C++ for OpenCL has no pointers or references to functions";

    // Structs, unions and enums
    enum_base_type(ty: Type) = "an enum's type must be an integer, not `{ty}`";
    not_an_enum_tag(tag: Symbol, id: RecordId) as tag_mismatch = "`{tag}` is the tag of `{id}`, not of an enum";
    undefined_enum(tag: Symbol) as unknown_type = "`enum {tag}` is not defined";
    enumerator_range(name: Symbol, room: &str) = "`{name}` does not fit in {room}";
    forward_enum_layout() = "an enum that is named before its definition must be laid out as an `int`";
    tag_redeclaration(tag: Symbol) as redefinition = "`{tag}` is already a tag in this scope";
    tag_mismatch(tag: Symbol, keyword: &str) = "`{tag}` is already the tag of something other than a {keyword}";
    duplicate_member(record: RecordId, name: Symbol) as redeclaration = "`{record}` already has a member `{name}`";
    bit_field_type(ty: Type) = "a bit-field must be an integer, not `{ty}`";
    named_zero_width_bit_field() as bit_field_width = "a bit-field with a name cannot have a width of zero";
    bit_field_width(ty: Type, most: u32) = "the width of a `{ty}` bit-field must be from 0 to {most}";
    opaque_member(noun: &str) = "{noun} cannot be a member";
    member_storage_class() = "a member cannot have a storage class";
    member_address_space() = "a member is in the address space of its record, and cannot name one";
    misplaced_flexible_array() = "only the last member of a struct can be an array with no length";
    bit_field(language: &str) = "{language} has no bit-fields";

    // Names and redeclarations
    redeclaration(name: Symbol) = "`{name}` is already declared in this scope";
    redefinition(name: impl Display) = "`{name}` is already defined";
    static_after_external(name: impl Display) as linkage_mismatch = "`{name}` is `static` here, but was not before";
    function_as_value(name: Symbol) = "the function `{name}` can only be called";
    type_as_value(name: Symbol) = "expected an expression, found the type `{name}`";
    conflicting_types(name: Symbol, ty: Type, earlier: Type) = "`{name}` is `{ty}` here, but was `{earlier}`";
    sampler_before_definition(name: Symbol) = "the sampler `{name}` must be defined before it is used";
    undeclared_function(name: Symbol) = "call of the undeclared function `{name}`";
    unknown_type(name: Symbol) = "unknown type `{name}`";
    undeclared_identifier(name: Symbol) = "undeclared identifier `{name}`";
    redeclared_as_function(name: Symbol) as redeclaration = "`{name}` is already declared, and not as a function";
    linkage_name_taken(name: Symbol, linkage_name: Symbol) as duplicate_linkage_name =
        "`{name}` has the linkage name of another declaration, `{linkage_name}`";
    redeclared_as_variable(name: Symbol) as redeclaration = "`{name}` is already declared, and not as a variable";
    linkage_mismatch(name: Symbol) = "`{name}` is `static` in only one of its declarations";
    duplicate_linkage_name(linkage_name: Symbol) = "another definition has the linkage name `{linkage_name}`";

    // Functions and kernels
    definition_without_parameters() = "a function's definition must have a parameter list of its own";
    parameter_storage_class() = "a parameter cannot have a storage class";
    void_parameter() = "a parameter cannot be `void`";
    block_parameter() = "a parameter cannot be a block";
    parameter_address_space() = "a parameter is always private";
    overaligned_parameter() = "a struct that is passed by value cannot be aligned more than its type is";
    late_asm_name() = "`__asm` must give a function its name in its first declaration";
    static_function_in_block() = "a function that is declared in a block cannot be `static`";
    overload_in_block(name: Symbol) =
        "this is another function than the `{name}` outside, so it must be declared at file scope";
    function_storage_class() = "a function cannot be `auto` or `register`";
    reserved_name(prefix: &str) = "for Vulkan, the names that begin with `{prefix}` belong to spvc's own library";
    function_named_main() = "a function cannot be called `main`";
    kernel_attribute_on_function() = "only a kernel can have an attribute for work-groups, sub-groups or a vector type";
    attribute_takes_no_operands(name: Symbol) = "the attribute `{name}` takes no operands";
    printf_result() as conflicting_types = "`printf` is built in, and returns `int`";
    atomic_initializer() = "only an atomic object in global memory can have an initializer";
    access_contradicts_typedef(written: &str, ty: Type) as two_access_qualifiers =
        "`{written}` contradicts the typedef, which is for `{ty}`";
    variadic_function() = "OpenCL C has no variadic functions, apart from `printf`";
    static_kernel() = "a kernel cannot be `static`";
    kernel_result() = "a kernel must return `void`";
    kernel_argument_type(problem: &str) = "a kernel's argument cannot be {problem}";
    printf_definition() = "the builtin `printf` cannot be defined";
    nested_function() = "a function cannot be defined inside another; is a `}}` missing before it?";
    variadic_definition() as variadic_function = "SPIR-V has no variadic functions, so this one cannot be defined";

    // Variables
    local_memory_initializer() = "a `local` variable cannot have an initializer";
    asm_name_on_variable() = "only a function can be given another name with `__asm`";
    automatic_at_file_scope() = "only a variable in a function can be `auto` or `register`";
    image_variable() = "an image can only be a parameter";
    pipe_variable() = "a pipe can only be a parameter";
    extern_block() = "a block variable cannot be `extern`";
    static_event_or_reservation() = "a `clk_event_t` or a `reserve_id_t` cannot outlive a call";
    mutable_static_sampler() = "a sampler that outlives a call must be `const` or `constant`";
    sampler_address_space() = "a sampler cannot be in global or local memory";
    event_address_space() = "an event can only be in private memory";
    static_address_space() = "a variable that outlives a call must be `global` or `constant`";
    static_not_in_constant() as static_address_space =
        "a variable that outlives a call must be in the constant address space";
    kernel_scope_variable() = "a `local` or `constant` variable must be in the outermost block of a kernel";
    automatic_address_space() =
        "a variable in a function cannot be `global` or `generic`, though what it points to can";
    extern_mismatch(name: Symbol) as conflicting_types = "`{name}` is declared differently at file scope";
    uninitialized_constant(name: Symbol) = "`{name}` is constant, so it needs an initializer";
    extern_initializer_in_block() = "an `extern` declaration in a block cannot have an initializer";

    // Initializers
    scalar_needs_braces(ty: Type) as initializer_needs_braces = "`{ty}` has no parts, so its initializer needs braces";
    flexible_array_initializer() = "a flexible or empty array cannot be given elements";
    overridden_initializer() = "a later initializer replaces a part of this value";
    designator_for_non_array(ty: Type) = "`{ty}` has no elements to designate";
    designator_range(ty: Type) = "this designator is outside `{ty}`";
    range_value_not_constant() as not_constant = "the value for a range of elements must be constant";
    too_many_range_copies(limit: u64) = "ranges can repeat at most {limit} values in one definition";
    initializer_needs_braces(ty: Type) = "the initializer of `{ty}` needs braces";
    initializer_not_constant() as not_constant = "this initializer is not a compile-time constant";
    compound_literal_address_space() = "a compound literal in a function is always in private memory";
}
