//! Every warning, with the `-W` flag that controls it. `message.rs` says how to read a row.

use crate::syntax::Symbol;
use crate::types::Type;

messages! {
    // The preprocessor
    extra_tokens(directive: Symbol) in ExtraTokens = "`#{directive}` ignores what follows the macro name";
    macro_redefined(name: Symbol) in MacroRedefined = "the macro `{name}` is redefined";
    malformed_fp_contract() in IgnoredPragma = "expected `ON`, `OFF` or `DEFAULT` after `FP_CONTRACT`";
    malformed_diagnostic_pragma() in IgnoredPragma =
        "expected `push`, `pop`, or `ignored`, `warning` or `error` and then \"-Wname\"";
    malformed_extension_pragma() in IgnoredPragma = "expected `NAME : enable` or `NAME : disable` after `EXTENSION`";
    all_extensions_enabled() in IgnoredPragma = "`all` extensions can only be disabled";
    unavailable_extension(lack: &str) in IgnoredPragma = "this pragma is ignored, since it needs {lack}";
    unknown_extension(name: &str) in IgnoredPragma = "the extension `{name}` is unknown, so this pragma is ignored";
    malformed_pack_pragma() in IgnoredPragma =
        "expected `pack(N)`, `pack(push, N)` or `pack(pop)`, with N 1, 2, 4, 8 or 16";
    unmatched_pack_pop() in IgnoredPragma = "`pack(pop)` has no `pack(push)`";
    unmatched_pop_macro(name: Symbol) in IgnoredPragma = "`pop_macro` has no `push_macro` of `{name}`";
    warning_directive(line: &str) in Directive = "{line}";
    unknown_warning_option(option: &str) in UnknownOption = "unknown warning option `-W{option}`";

    // The parser and the checker
    missing_return(function: &str) in MissingReturn = "{function} can end without returning a value";
    int_conversion(from: Type, to: Type) in IntConversion = "`{from}` is converted to `{to}` without a cast";
    kernel_attribute_on_function() in IgnoredAttribute = "attributes for kernels have no effect on other functions";
    excess_initializers(ty: Type) in ExcessInitializers = "more initializers than `{ty}` has room for";
    literal_range(spelling: Symbol, ty: Type) in LiteralRange = "`{spelling}` is too large for `{ty}`";
    multicharacter_constant() in Multichar = "this constant has more than one character";
    unknown_escape(escape: char) in UnknownEscape = "unknown escape `\\{escape}`";
    unknown_attribute(name: Symbol) in UnknownAttribute = "unknown attribute `{name}`";
    empty_declaration() in MissingDeclaration = "this declaration declares nothing";
    chained_comparison() in ChainedComparison = "this compares the result of the comparison before it";
    long_long() in LongLong = "OpenCL C reserves `long long` for 128 bits; it is taken as `long`";
    extra_pragma_tokens() in IgnoredPragma = "the rest of this pragma is ignored";
    unroll_without_loop() in IgnoredPragma = "this unroll hint is not followed by a loop";
    incompatible_pointers(to: Type, from: Type) in IncompatiblePointers = "expected `{to}`, found `{from}`";
    discarded_qualifiers(to: Type, from: Type) in DiscardedQualifiers =
        "expected `{to}`, found `{from}`, whose qualifiers are lost";
    mixed_pointers(left: Type, right: Type) as incompatible_pointers in IncompatiblePointers =
        "`{left}` and `{right}` are mixed without a cast";
    mixed_pointer_and_integer(left: Type, right: Type) as int_conversion in IntConversion =
        "`{left}` and `{right}` are mixed without a cast";

    // Lints
    unused_value() in UnusedValue = "this value is never used";
    array_bounds(position: i128, length: i128) in ArrayBounds =
        "the index {position} is outside an array of length {length}";
    double_literal() in DoubleLiteral = "this `double` constant makes an operation on a `float` happen in `double`";
    format_conversion(conversion: &str) in Format = "`%{conversion}` is not a conversion of `printf`";
    format_needs_version(spelling: &str) in FormatVersion = "`%{spelling}` needs OpenCL C 3.1";
    format_missing_argument(spelling: &str) in Format = "`%{spelling}` has no argument";
    format_argument_type(spelling: &str, ty: Type) in Format = "`%{spelling}` cannot print `{ty}`";
    format_extra_argument() in Format = "the format has no conversion for this argument";
    local_race(reader: usize, writer: usize) in LocalRace =
        "work-item {reader} reads local memory that work-item {writer} writes, with no barrier between";
    irreducible_flow() in IrreducibleFlow = "this loop can be entered in more than one place";
    unused_function(name: Symbol) in UnusedFunction = "the function `{name}` is never used";
    uninitialized_read(name: Symbol) in Uninitialized = "`{name}` is read before it is set";
    unused_parameter(name: Symbol) in UnusedParameter = "the parameter `{name}` is never used";
    unused_variable(name: Symbol) in UnusedVariable = "the variable `{name}` is never used";
    local_memory_size(kernel: Symbol, bytes: u64, limit: u64) in LocalMemorySize =
        "`{kernel}` uses {bytes} bytes of local memory, and the limit is {limit}";
    constant_memory_size(kernel: Symbol, bytes: u64, limit: u64) in ConstantMemorySize =
        "`{kernel}` uses {bytes} bytes of constant memory, and the limit is {limit}";
    divergent_barrier(group: &str, place: &str) in DivergentBarrier = "only some of a {group} reach {place}";
    conditional_barrier(group: &str, place: &str) in ConditionalBarrier = "only some of a {group} may reach {place}";
}
