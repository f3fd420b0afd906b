//! Errors in the declarations that only C++ has.

use std::fmt::Display;

use crate::syntax::Symbol;
use crate::types::{Path, Type};

messages! {
    // Names and namespaces
    shadowed_template_parameter(name: Symbol) = "`{name}` is already a template's parameter";
    misplaced_auto(what: &str) = "{what} cannot have `auto` in its type";
    template_needs_arguments_in(template: Path, what: &str) as template_needs_arguments =
        "the template `{template}` needs arguments in {what}";
    not_a_namespace(name: Symbol) = "`{name}` is not a namespace";
    using_directive_in_class() = "a class cannot have a using-directive";
    unqualified_using_declaration() = "a using-declaration needs a qualified name";
    not_a_base(base: Path, class: Path) = "`{base}` is not a base of `{class}`";
    using_member_outside_class() = "only a class can have a using-declaration for a member of a class";
    reference_to_void() = "there are no references to `void`";
    pointer_to_reference() = "there are no pointers to references";
    not_an_enum(name: impl Display) = "`{name}` is not an enum";
    ambiguous_in_namespaces(name: Symbol) as ambiguous_name =
        "`{name}` is ambiguous: more than one namespace in view declares it";
    ambiguous_in_bases(name: Symbol, path: Path) as ambiguous_name =
        "`{name}` is ambiguous: more than one base of `{path}` has it";
    excluded_from_cpp(feature: &str) = "C++ for OpenCL has no {feature}";
    unclosed_scope() as unclosed_brace = "the brace that this opens is never closed";
    not_a_type(name: Symbol) = "`{name}` is not a type";
    malformed_remove_address_space() = "expected `__remove_address_space<T>::type`";
    not_a_template(name: Symbol) = "`{name}` is not a template";
    type_without_members(ty: Type) = "`{ty}` has no members";
    invalid_qualifier(name: Symbol) = "`{name}` is not a class, an enum or a namespace";
    destructor_name() = "a destructor has the name of its class";
    missing_typename(name: Symbol) = "`{name}` depends on a template's parameter, so it needs `typename` before it";

    // Declarators
    unknown_language_linkage() = "the language must be \"C\" or \"C++\"";
    misplaced_namespace() = "a namespace can only be defined in another namespace";
    inconsistent_auto(deduced: Type, first: Type) =
        "`auto` is `{deduced}` here, but `{first}` earlier in this declaration";
    anonymous_union_alignment() = "the alignment of an anonymous union must stand after `union`";
    anonymous_union_at_namespace_scope() = "an anonymous union in a namespace must be `static`";
    tuple_binding_at_namespace_scope() as binding_at_namespace_scope =
        "a structured binding that calls `get` is not supported outside a function";
    misplaced_binding() = "a structured binding cannot be a member or a template";
    binding_without_auto() = "a structured binding must be declared with `auto`";
    expected_function() = "only a function can be declared like this";
    data_member_template() = "a data member that is a template must be `static`";
    missing_result_type() = "this function needs a type for its result";
    array_of_references() = "there are no arrays of references";
    zero_length_array() = "an array cannot have a length of zero";
    trailing_result_without_auto() = "a function with its result after `->` must have a plain `auto` before its name";

    // Classes
    ambiguous_base(base: Path, derived: Path) = "`{base}` is an ambiguous base of `{derived}`";
    inaccessible_base(base: Path, derived: Path) = "`{base}` is an inaccessible base of `{derived}`";
    inaccessible_member(name: impl Display, visibility: &str, declaring: Path) =
        "`{name}` is a {visibility} member of `{declaring}`";
    member_of_inaccessible_base(name: impl Display, declaring: Path, naming: Path) as inaccessible_base =
        "`{name}` is a member of `{declaring}`, which is an inaccessible base of `{naming}`";
    member_named_as_class() = "a member cannot have the name of its class";
    class_key_mismatch(name: Symbol, keyword: &str) as tag_mismatch =
        "`{name}` is declared as something other than a {keyword}";
    misplaced_layout_attribute() = "`packed` and `aligned` can stand only on the definition of a class";
    specialization_after_instantiation(path: Path) = "`{path}` is specialized after it has been instantiated";
    nested_redefinition(path: Path) = "`{path}` is defined inside itself";
    incomplete_base(ty: Type) = "the base `{ty}` is incomplete";
    non_class_base(ty: Type) = "the base `{ty}` is not a class";
    union_inheritance(ty: Type) = "the base `{ty}` cannot be one, since unions do not inherit";
    final_base(ty: Type) = "the base `{ty}` is `final`";
    duplicate_base(ty: Type) = "the base `{ty}` is given twice";
    too_many_bases(limit: u32) = "a class can have at most {limit} bases, direct and indirect";
    constexpr_data_member() = "a `constexpr` data member must be `static`";
    mutable_const_member() = "a `mutable` member cannot be `const` or a reference";
    reference_in_union() = "a union cannot hold a reference";
    union_default_initializers() = "only one member of a union can have an initializer";
    member_length_from_initializer() = "a member's initializer cannot give it its length";
    friend_outside_class() = "only a class can have a friend";
    virtual_base() = "virtual bases are not supported";
    aligned_enum() = "an enum cannot be given an alignment";

    // Constructors and other special members
    deleted_function(path: Path, parameters: &str) = "`{path}({parameters})` is deleted";
    union_member_not_trivial(ty: Type) = "the union's member of `{ty}` needs a function of its own";
    reference_member_assignment() = "a reference cannot be made to refer to another object";
    rvalue_reference_copy() = "an rvalue reference cannot be copied";
    union_member_copy() as union_member_not_trivial = "a member of the union has its own way to be copied";
    unknown_member_initializer(name: Symbol, class: Path) =
        "`{name}` is neither a data member nor a direct base of `{class}`";
    dangling_member_reference() = "this reference would be bound to a temporary that ends with its initializer";
    delegation_with_initializers() = "a constructor that delegates can have no other initializer";
    duplicate_member_initializer() = "this is initialized twice";
    union_member_initializers() = "only one member of a union can be initialized";
    uninitialized_member(name: Symbol) = "`{name}` is `const` or a reference, so it must be initialized";
    recursive_default_initializer() = "a default initializer here needs itself";

    // Functions and operators
    result_mismatch(deduced: Type, earlier: Type) =
        "this returns `{deduced}`, but an earlier `return` gave `{earlier}`";
    named_returns_void(name: Symbol) as return_value_in_void = "`{name}` returns `void`, not a value";
    named_must_return(name: Symbol) as missing_return_value = "`{name}` must return a value";
    mixed_reference_qualifiers() = "overloads with the same parameters must all have `&` or `&&` after them, or none";
    missing_default_argument() = "a parameter after one with a default argument needs one too";
    member_redeclaration(path: Path) as redeclaration = "`{path}` is already declared in this class";
    overloaded_kernel(path: Path) as conflicting_types = "`{path}` is a kernel, so it cannot be overloaded";
    overloaded_c_linkage(path: Path) = "`{path}` has the linkage of C, so it cannot be overloaded";
    overloaded_on_result(path: Path) as conflicting_types = "`{path}` differs from an earlier declaration only in its result";
    using_declaration_conflict(path: Path) = "`{path}` conflicts with a function that a using-declaration brought";
    constexpr_mismatch(path: Path) = "`{path}` is `constexpr` in only one of its declarations";
    noexcept_mismatch(path: Path) = "`{path}` is `noexcept` in only one of its declarations";
    late_deletion(path: Path) = "`{path}` can be deleted only where it is first declared";
    late_template_default_argument(path: Path) = "only the first declaration of the template `{path}` can have default arguments";
    duplicate_default_argument(path: Path) = "`{path}` already has a default for this argument";
    no_matching_declaration(name: &str, kind: &str, scope: Path) = "this `{name}` matches no {kind} in `{scope}`";
    asm_name_on_template() = "a template cannot be given a name with `__asm`, since each instance needs its own";
    kernel_member() = "a kernel cannot be a member of a class";
    kernel_template() = "a kernel cannot be a template";
    kernel_argument_not_trivial() as kernel_argument_type =
        "a kernel's argument cannot be of a class with its own way to be copied or destroyed";
    misplaced_member_qualifiers() = "only a member function with an object can have these qualifiers";
    special_function_not_member() = "a constructor, destructor or conversion must be a member that is not static";
    misplaced_explicit() = "only a constructor or a conversion function can be `explicit`";
    constructor_result() = "a constructor cannot have a result";
    conversion_function_result() = "a conversion function has no type before its name";
    specifier_outside_class() = "`static` and `explicit` belong only on a member's declaration in its class";
    member_in_wrong_namespace() = "a member can be defined only in a namespace that encloses it";
    misplaced_mutable() = "only a data member can be `mutable`";
    unexpected_parameters() = "this function cannot have parameters";
    copy_constructor_by_value() = "a copy constructor must take a reference";
    invalid_defaulted_function() = "only a special member function can be defaulted";
    kernel_argument_layout(wanted: &str, class: Path) as kernel_argument_type =
        "a kernel's argument must {wanted}, which `{class}` is not";
    operator_not_member(name: Symbol) = "`{name}` must be a member that is not static";
    operator_operand_count(name: Symbol) = "`{name}` cannot have this many operands";
    operator_without_class_operand(name: Symbol) = "`{name}` must have an operand of a class or an enum";
    postfix_operator_parameter(name: Symbol) = "`{name}` must take an `int`, to be the postfix one";
    operator_default_argument(name: Symbol) = "`{name}` cannot have default arguments";
    recursive_noexcept(path: Path) = "whether `{path}` is `noexcept` depends on itself";

    // Variables
    binding_count(ty: Type, count: u64, given: usize) = "`{ty}` has {count} parts, but {given} names are given";
    not_decomposable(ty: Type) = "`{ty}` cannot be taken apart";
    not_a_range(ty: Type) = "`{ty}` is not a range: it is neither an array nor a class";
    jump_past_initialization() = "this jump passes over the initialization of a variable";
    local_variable_specifier() = "a variable in a function cannot be `mutable`, `explicit` or a friend";
    local_memory_reference() = "a `local` variable cannot hold a reference, since nothing initializes it";
    constexpr_with_destructor(ty: Type) = "a `constexpr` variable cannot be of `{ty}`, which has a destructor";
    static_reference_to_temporary() = "a `static` reference to private memory cannot be bound to a temporary";
    static_member_in_local_class() = "a local class cannot have a static data member";
    static_member_initializer() = "a static data member with an initializer in its class must be `const` or `inline`";
    no_static_member(owner: Path, name: Symbol) = "`{owner}` declares no static variable `{name}`";
    type_not_deduced(path: Path) as used_before_deduction = "`{path}` is used before its type is deduced";
    template_initializer_side_effect(path: Path) = "the initializer of a template's variable cannot change `{path}`";
    this_constant_uninitialized() as uninitialized_constant = "this variable is constant, so it needs an initializer";
    member_pointers_too_large(limit: u64) =
        "an object with pointers to members can be cleared only up to {limit} bytes";
}
