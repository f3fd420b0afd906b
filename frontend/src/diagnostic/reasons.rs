//! Why the constant evaluator gave up. Each is a clause that completes [`super::errors::not_constant`].

use std::fmt::Display;

use crate::syntax::Symbol;
use crate::types::{Path, RecordId, Type};

macro_rules! reasons {
    ($($name:ident($($parameter:ident: $ty:ty),*) = $text:literal;)*) => {$(
        #[cold]
        pub fn $name($($parameter: $ty),*) -> String {
            std::fmt::format(format_args!($text))
        }
    )*};
}

reasons! {
    // Definitions and calls
    unknown_name(name: Symbol) = "`{name}` is not known here";
    not_declared_constexpr(path: Path) = "`{path}` is not `constexpr`";
    has_errors(name: impl Display) = "`{name}` has errors";
    unknown_value(path: Path) = "the value of `{path}` is not known";
    not_defined_yet(path: Path) = "`{path}` is not defined yet";
    dependent() = "it has an error";
    call_not_constexpr(name: impl Display) = "`{name}` is not constexpr";
    undefined_for_zero(name: &str) = "`{name}` is undefined for zero";
    too_many_calls(limit: u32) = "it nests more than {limit} calls";
    in_function(clause: &str, shown: Symbol) = "{clause}, in `{shown}`";
    no_result() = "it ends without a result";
    jump_out() = "it jumps out of the expression";
    incomplete(ty: Type) = "`{ty}` is incomplete";
    too_many_steps(limit: u64) = "it takes more than {limit} steps";
    too_deep() = "its operations are nested too deeply";

    // Objects and pointers
    dead_object() = "it uses an object whose lifetime has ended";
    change(object: &str) = "it changes {object}";
    uninitialized_read(object: &str) = "it reads {object} where that is uninitialized";
    variable(object: &str) = "{object} is not a constant";
    mutable_member(object: &str) = "it reads a `mutable` member of {object}";
    no_address() = "it takes the address of what has none";
    no_lane(ty: Type, index: i128) = "`{ty}` has no lane {index}";
    volatile_read() = "it reads something volatile";
    change_of_value() = "it changes what is no object";
    null_pointer() = "it goes through a null pointer";
    wild_pointer() = "it goes through a pointer to no object";
    past_the_end() = "it goes past the end of an object";
    wild_arithmetic() = "it moves a pointer to no object";
    out_of_array() = "it moves a pointer out of its array";
    unrelated_difference() = "it subtracts pointers to different objects";
    address_and_number() = "it compares an address with a number";
    unrelated_order() = "it orders pointers to different objects";

    // The result
    escaping_temporary(name: Symbol) = "it leaves the address of a literal or a temporary in `{name}`";
    mixed_union(union: RecordId) = "no one member of `{union}` holds all of its value";
    dangling_result() = "its value points to an object whose lifetime has ended";
    unfixed_address(object: &str) = "its value points to {object}, whose address is not fixed";
    uninitialized_part() = "a part of its value is uninitialized";

    // Operations
    address_as_number() = "it uses an address as a number";
    division_by_zero() = "it divides by zero";
    overflow(exact: i128, scalar: &str) = "{exact} overflows `{scalar}`";
    out_of_range(real: f64, scalar: &str) = "{real:e} is out of the range of `{scalar}`";
    unreachable() = "it reaches `__builtin_unreachable`";
    block() = "it uses a block";
    not_computable(ty: Type) = "this `{ty}` cannot be computed while compiling";
    error_node() = "it has errors";
}
