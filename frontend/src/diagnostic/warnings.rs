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
    pragma_message(text: &str) in PragmaMessage = "{text}";
    unknown_pragma(start: &str) in UnknownPragmas = "`#pragma {start}` is unknown, so it is ignored";
    needless_operand(directive: Symbol) as extra_tokens in ExtraTokens = "`#{directive}` ignores what follows it";
    builtin_macro_changed(name: Symbol) in BuiltinMacroRedefined = "`{name}` is the compiler's own macro";
    expansion_to_defined() in ExpansionToDefined = "a macro expands to `defined` here, which compilers read differently";
    once_in_main_file() in OnceOutsideHeader = "`#pragma once` is for headers, and this is the main file";
    system_header_in_main_file() in SystemHeaderOutsideHeader = "this pragma is for headers, and this is the main file";
    include_next_in_main_file() in IncludeNextOutsideHeader = "`#include_next` is for headers, and this is the main file";
    broken_guard(tested: &str, defined: &str) in HeaderGuard = "this file's guard tests `{tested}`, but defines `{defined}`";
    nested_comment() in Comment = "this `/*` is inside a comment, which the first `*/` ends";
    continued_comment() in ContinuedComment = "this `\\` makes the next line part of the comment";
    loose_splice() in LooseSplice = "blanks follow this `\\`, and not every compiler joins the lines";
    trigraph() in Trigraphs = "this trigraph is replaced by one character";
    unicode_blank(code: u32) in UnicodeWhitespace = "U+{code:04X} is taken for a space";
    null_character() in NullCharacter = "this null byte is taken for a space";
    unicode_homoglyph(code: u32, other: char) in UnicodeHomoglyph = "U+{code:04X} is part of this name, though it looks like `{other}`";
    unicode_zero_width(code: u32) in UnicodeZeroWidth = "this name holds U+{code:04X}, which cannot be seen";
    misspelt_directive(name: &str, meant: &str) in UnknownDirectives = "`#{name}` is no directive, so it is not taken for `#{meant}`";
    unclosed_quote() in InvalidPpToken = "this quote is never closed";
    unmatched_pack_push() in PragmaPack = "`pack(push)` has no `pack(pop)`";
    misleading_indentation(keyword: Symbol) in MisleadingIndentation =
        "this statement is placed as if the `{keyword}` guarded it, but it comes after";
    ignored_rounding_pragma() in IgnoredPragma = "`FENV_ROUND` is ignored: SPIR-V always rounds to the nearest";
    split_token(token: &str) in SplitToken = "the two halves of this `{token}` come from different macros";
    unknown_extension_option(name: &str) in UnknownExtension = "`-cl-ext=` has the unknown name `{name}`";
    misspelt_extension_option(name: &str, meant: &str) as unknown_extension_option in UnknownExtension =
        "`-cl-ext=` has the unknown name `{name}`; did you mean `{meant}`?";
    unknown_warning_option(option: &str) in UnknownOption = "unknown warning option `-W{option}`";

    // The parser and the checker
    missing_return(function: &str) in MissingReturn = "{function} can end without returning a value";
    int_conversion(from: Type, to: Type) in IntConversion = "`{from}` is converted to `{to}` without a cast";
    excess_initializers(ty: Type) in ExcessInitializers = "more initializers than `{ty}` has room for";
    literal_range(spelling: Symbol, ty: Type) in LiteralRange = "`{spelling}` is too large for `{ty}`";
    multicharacter_constant() in Multichar = "this constant has more than one character";
    unknown_escape(escape: char) in UnknownEscape = "unknown escape `\\{escape}`";
    unknown_attribute(name: Symbol) in UnknownAttribute = "unknown attribute `{name}`";
    empty_declaration() in MissingDeclaration = "this declaration declares nothing";
    chained_comparison() in Parentheses = "this compares the result of the comparison before it";
    long_long() in LongLong = "OpenCL C reserves `long long` for 128 bits; it is taken as `long`";
    extra_pragma_tokens() in IgnoredPragma = "the rest of this pragma is ignored";
    unroll_without_loop() in IgnoredPragma = "this unroll hint is not followed by a loop";
    incompatible_pointers(to: Type, from: Type) in IncompatiblePointers = "expected `{to}`, found `{from}`";
    discarded_qualifiers(to: Type, from: Type) in DiscardedQualifiers =
        "expected `{to}`, found `{from}`, whose qualifiers are lost";
    pointer_sign(to: Type, from: Type) as incompatible_pointers in PointerSign = "expected `{to}`, found `{from}`";
    mixed_pointer_arms(left: Type, right: Type) as incompatible_pointers in PointerTypeMismatch =
        "`{left}` and `{right}` are mixed without a cast";
    mixed_arms(left: Type, right: Type) as int_conversion in ConditionalTypeMismatch =
        "`{left}` and `{right}` are mixed without a cast";
    mixed_pointers(left: Type, right: Type) as incompatible_pointers in CompareDistinctPointers =
        "`{left}` and `{right}` are mixed without a cast";
    mixed_pointer_and_integer(left: Type, right: Type) as int_conversion in PointerIntegerCompare =
        "`{left}` and `{right}` are mixed without a cast";
    non_literal_null(to: Type) in NonLiteralNull = "this constant is 0, so it is taken for a null `{to}`";
    literal_underflow(spelling: Symbol, ty: Type) as literal_range in LiteralRange =
        "`{spelling}` is too small for `{ty}`, and becomes 0";
    duplicate_specifier(keyword: Symbol) in DuplicateSpecifier = "`{keyword}` is written twice";
    qualified_result() in IgnoredQualifiers = "a qualifier has no effect on a function's result";
    extern_initializer() in ExternInitializer = "this `extern` variable has an initializer, so it is defined here";
    overriding_initializer() in InitializerOverrides = "this initializer replaces an earlier one";
    missing_braces() in MissingBraces = "this begins an aggregate that has no braces of its own";
    missing_field_initializer(name: Symbol) in MissingFieldInitializers = "this list has no initializer for `{name}`";
    braced_scalar() in BracedScalar = "these braces are around a scalar";
    many_braces() in ManyBraces = "a scalar has more than one pair of braces";
    unterminated_string(ty: Type) in UnterminatedString = "`{ty}` has no room for the 0 that ends this string";
    reordered_initializer() in Reorder = "this initializer runs earlier than the one before it";
    invalid_addressing_mode() in SpirCompat = "this sampler has no valid addressing mode";
    rgba_component(name: Symbol) in Rgba = "`.{name}` needs OpenCL C 3.0";
    vexing_parse(name: Symbol) in VexingParse = "this declares `{name}` as a function, and not as a variable";
    implicitly_unsigned(spelling: Symbol) in ImplicitlyUnsigned = "`{spelling}` fits in no signed type, so it is unsigned";
    typedef_redefinition(name: Symbol) in TypedefRedefinition = "the typedef `{name}` is repeated, which OpenCL C does not allow";
    tentative_array(name: Symbol) in TentativeArray = "`{name}` never gets a length, so it has one element";
    variable_named_main() in Main = "a variable with external linkage cannot be named `main` in a valid program";
    unset_constant(name: Symbol) in DefaultConstVariable = "`{name}` is `const` and has no initializer, so it never gets a value";
    unset_constant_member(name: Symbol, member: Symbol) in DefaultConstField =
        "`{name}` has no initializer, so its `const` member `{member}` never gets a value";

    // Classes and functions of C++
    needless_conversion(ty: Type) in ClassConversion = "a conversion to `{ty}` never calls this function";
    defaulted_and_deleted(member: Symbol) in DefaultedFunctionDeleted = "this function is `= default`, but the member `{member}` deletes it";
    deprecated_copy(class: Type, used: &str) in DeprecatedCopy =
        "`{class}` declares this, so its implicit {used} is deprecated";
    deprecated_copy_provided(class: Type, used: &str) as deprecated_copy in DeprecatedCopyProvided =
        "`{class}` declares this, so its implicit {used} is deprecated";
    inaccessible_base(base: Type, other: Type) in InaccessibleBase = "`{base}` is a base of `{other}` too, so the direct one cannot be named";
    invalid_offsetof(class: Type) in InvalidOffsetof = "`{class}` has no standard layout, so `offsetof` need not work on it";
    mismatched_tags(name: Symbol, key: Symbol, earlier: Symbol) in MismatchedTags = "`{name}` is a `{key}` here, but was a `{earlier}`";
    undefined_inline(name: Symbol) in UndefinedInline = "`{name}` is `inline`, and this unit does not define it";
    copied_element(name: Symbol, ty: Type) in RangeLoopConstruct = "`{name}` is a copy of each `{ty}`";
    null_as_bool() in NullConversion = "`nullptr` is converted to `false`";
    unused_object(class: Type) as unused_value in UnusedValue = "a `{class}` is meant to be used";
    unused_private_field(name: Symbol) in UnusedPrivateField = "the private member `{name}` is never used";

    // Precedence
    assignment_as_condition() in Parentheses = "this condition is an assignment";
    binds_first(inner: Symbol, outer: Symbol) in Parentheses = "this `{inner}` is evaluated before the `{outer}`";
    arithmetic_before_conditional(inner: Symbol) as binds_first in Parentheses = "this `{inner}` is evaluated before the `?:`";
    bitwise_before_conditional(inner: Symbol) as binds_first in BitwiseConditionalParentheses =
        "this `{inner}` is evaluated before the `?:`";
    sum_before_shift(inner: Symbol, outer: Symbol) as binds_first in ShiftOpParentheses =
        "this `{inner}` is evaluated before the `{outer}`";
    mixed_bitwise(inner: Symbol, outer: Symbol) as binds_first in BitwiseOpParentheses =
        "this `{inner}` is evaluated before the `{outer}`";
    mixed_logical(inner: Symbol, outer: Symbol) as binds_first in LogicalOpParentheses =
        "this `{inner}` is evaluated before the `{outer}`";
    overloaded_shift_first(inner: Symbol, outer: Symbol) as binds_first in OverloadedShiftParentheses =
        "this `{inner}` is evaluated before the `{outer}`";
    not_before(inner: Symbol, outer: Symbol) as binds_first in LogicalNotParentheses =
        "this `{inner}` is evaluated before the `{outer}`";
    parenthesized_equality() in ParenthesesEquality = "this comparison has the extra parentheses that mark an assignment";
    dangling_else() in DanglingElse = "this `else` belongs to the inner `if`";

    // Operators
    division_by_zero() in DivisionByZero = "this divides by zero";
    integer_overflow(ty: Type, exact: i128) in IntegerOverflow = "the result, {exact}, does not fit in `{ty}`";
    negative_shift_count() in ShiftCountNegative = "this shift count is negative";
    large_shift_count(ty: Type) in ShiftCountOverflow = "this shift count is not less than the width of `{ty}`";
    negative_shifted() in ShiftNegativeValue = "shifting a negative number left is undefined";
    shift_overflow(ty: Type, exact: i128) in ShiftOverflow = "the result, {exact}, does not fit in `{ty}`";
    xor_as_power(base: u64, exponent: u64) in XorUsedAsPow = "`^` is exclusive or, so this is not {base} to the power of {exponent}";
    constant_logical_operand(operator: Symbol) in ConstantLogicalOperand = "`{operator}` only asks whether this constant is 0";
    complement_of_truth() in BoolOperation = "`~` of a truth value is never 0";
    bitwise_on_tests(operator: Symbol) in BitwiseInsteadOfLogical = "`{operator}` evaluates both of these tests, with their effects";
    shift_as_condition() in IntInBoolContext = "the result of this `<<` is only tested against 0";
    char_index() in CharSubscripts = "this index is a `char`, which may be negative";
    self_assignment() in SelfAssign = "this assigns a variable to itself";
    member_self_assignment() as self_assignment in SelfAssignField = "this assigns a member to itself";
    object_self_assignment() as self_assignment in SelfAssignOverloaded = "this assigns an object to itself";
    unsequenced(name: Symbol) in Unsequenced = "`{name}` is changed here and used elsewhere in the expression, in no defined order";
    size_of_parameter(name: Symbol, ty: Type) in SizeofArrayArgument = "the parameter `{name}` is a `{ty}`, so this is the size of a pointer";
    size_of_decayed(ty: Type) in SizeofArrayDecay = "this is the size of a `{ty}`, and not of the array";
    pointer_size_divided() in SizeofPointerDiv = "this divides the size of a pointer, and not that of an array";
    array_size_divided(element: Type) in SizeofArrayDiv = "this is not the number of elements, each of which is a `{element}`";
    unevaluated_effect() in UnevaluatedExpression = "the operand of `sizeof` is not evaluated, so this changes nothing";
    invalid_order(access: &str) in AtomicMemoryOrdering = "{access} cannot have this order";
    nonfinite_constant() in NanInfinityDisabled = "this value is not finite, and the options promise that all are";

    // Comparisons
    self_comparison(outcome: bool) in TautologicalCompare = "this compares a value with itself, so it is always {outcome}";
    distinct_arrays(outcome: bool) in TautologicalCompare = "two arrays have different addresses, so this is always {outcome}";
    arrays_compared() in ArrayCompare = "this compares the addresses of two arrays, and not their elements";
    string_compared() in StringCompare = "this compares the address of a string, and not its characters";
    out_of_range_comparison(ty: Type, constant: i128, outcome: bool) in TautologicalOutOfRange =
        "no `{ty}` is {constant}, so this is always {outcome}";
    truth_comparison(outcome: bool) in TautologicalConstant = "a truth value is 0 or 1, so this is always {outcome}";
    bitwise_tautology(outcome: bool) in TautologicalBitwise = "the constant bits make this always {outcome}";
    overlapping_tests(outcome: bool) in TautologicalOverlap = "these two tests together are always {outcome}";
    negated_test(outcome: bool) in TautologicalNegation = "a test and its negation together are always {outcome}";
    address_compared() in TautologicalPointer = "this address is never null";
    referent_compared() in TautologicalUndefined = "this address is never null in a valid program";
    address_tested() in PointerBoolConversion = "this address is never null, so the test is always true";
    referent_tested() in UndefinedBoolConversion = "this address is never null in a valid program, so the test is always true";
    inexact_equality(ty: Type, outcome: bool) as literal_range in LiteralRange =
        "no `{ty}` equals this literal, so the comparison is always {outcome}";
    pointer_and_character() in PointerCompare = "this compares a pointer with a character, which is taken for null";
    mixed_signs(signed: Type, unsigned: Type) in SignCompare = "`{signed}` is compared as `{unsigned}`, so a negative value is large";
    case_of_other_enum(own: &str, other: &str) in EnumCompareSwitch = "this `switch` is on the enum `{own}`, and this case is of `{other}`";
    mixed_enums(left: &str, right: &str) in EnumCompare = "this compares values of the enums `{left}` and `{right}`";

    // Implicit conversions
    truncated_constant(to: Type, old: &str, new: &str) as changed_constant in ConstantConversion =
        "the conversion to `{to}` changes {old} to {new}";
    truncated_literal(to: Type, old: &str, new: &str) as changed_constant in LiteralConversion =
        "the conversion to `{to}` changes {old} to {new}";
    rounded_constant(to: Type, old: &str, new: &str) as changed_constant in ConstIntFloatConversion =
        "the conversion to `{to}` changes {old} to {new}";
    vanished_constant(to: Type, old: &str, new: &str) as changed_constant in FloatZeroConversion =
        "the conversion to `{to}` changes {old} to {new}";
    literal_out_of_range(to: Type, old: &str) as constant_out_of_range in LiteralConversion = "{old} does not fit in `{to}`";
    constant_out_of_range(to: Type, old: &str) in FloatOverflowConversion = "{old} does not fit in `{to}`";
    truncated_bit_field(width: u8, value: i128) in BitFieldConstantConversion = "{value} does not fit in a bit-field of {width} bits";
    single_bit_field() in SingleBitConversion = "a signed bit-field of one bit holds this 1 as -1";
    narrowed_integer(from: Type, to: Type) as lossy_conversion in ImplicitIntConversion = "the conversion of `{from}` to `{to}` may drop bits";
    narrowed_negation(from: Type, to: Type) as lossy_conversion in IntConversionOnNegation = "the conversion of `{from}` to `{to}` may drop bits";
    tested_float(from: Type) as lossy_conversion in FloatConversion = "this `{from}` is only tested against 0";
    narrowed_to_32_bits(from: Type, to: Type) as lossy_conversion in Shorten64To32 = "the conversion of `{from}` to `{to}` may drop bits";
    changed_sign(from: Type, to: Type) as lossy_conversion in SignConversion = "the conversion of `{from}` to `{to}` may change the sign";
    dropped_fraction(from: Type, to: Type) as lossy_conversion in FloatConversion = "the conversion of `{from}` to `{to}` drops any fraction";
    narrowed_float(from: Type, to: Type) as lossy_conversion in ImplicitFloatConversion = "the conversion of `{from}` to `{to}` may round";
    rounded_integer(from: Type, to: Type) as lossy_conversion in IntFloatConversion = "the conversion of `{from}` to `{to}` may round";
    string_as_bool() in StringConversion = "this string is converted to `true`";
    enum_and_float(ty: Type) in EnumFloatConversion = "this value of an enum is converted to `{ty}`";
    enum_in_bit_field(name: &str, width: u8) in BitFieldEnumConversion = "this bit-field of {width} bits cannot hold every enumerator of `{name}`";
    enum_to_enum(from: &str, to: &str) in EnumEnumCast = "a value of the enum `{from}` is converted to the enum `{to}`";

    // Pointers
    null_dereference() in NullDereference = "this goes through a null pointer";
    null_arithmetic() in NullPointerArithmetic = "arithmetic on a null pointer is undefined";
    null_subtraction() in NullPointerSubtraction = "subtracting a null pointer is undefined";
    narrow_pointer_cast(from: Type, to: Type) in PointerToIntCast = "`{to}` has fewer bits than `{from}`";
    narrow_void_pointer_cast(from: Type, to: Type) as narrow_pointer_cast in VoidPointerToIntCast = "`{to}` has fewer bits than `{from}`";
    narrow_integer_cast(from: Type, to: Type) in IntToPointerCast = "`{from}` has fewer bits than `{to}`";
    narrow_integer_cast_to_void(from: Type, to: Type) as narrow_integer_cast in IntToVoidPointerCast =
        "`{from}` has fewer bits than `{to}`";
    pointer_to_enum(from: Type, to: Type) as narrow_pointer_cast in PointerToEnumCast = "`{to}` has fewer bits than `{from}`";
    void_pointer_to_enum(from: Type, to: Type) as narrow_pointer_cast in VoidPointerToEnumCast = "`{to}` has fewer bits than `{from}`";
    void_dereference() in VoidPointerDereference = "this pointer is to `void`, so `*` gives no value";
    null_argument(name: Symbol) in NonNull = "this argument is null, and `{name}` says that it never is";
    null_result() in NonNull = "this result is null, and the function says that it never is";
    dangling_pointer(name: Symbol) in Dangling = "`{name}` points to this temporary, which ends with the declaration";
    dangling_member(name: Symbol) in DanglingField = "`{name}` ends with the constructor, and a member keeps its address";
    packed_member_address(name: Symbol) in AddressOfPackedMember = "`{name}` is packed, so a pointer to it may be misaligned";
    returned_variable(name: Symbol) as returned_address in ReturnStackAddress = "`{name}` ends when the function returns its address";
    returned_temporary() as returned_address in ReturnStackAddress = "this temporary ends when the function returns its address";
    string_plus_integer() in StringPlusInt = "adding to a string moves along it, and appends nothing";
    string_plus_character() in StringPlusChar = "adding a character to a pointer moves it, and appends nothing";

    // Statements and names
    empty_body(keyword: Symbol) in EmptyBody = "this `;` is the whole body of the `{keyword}`";
    empty_init_statement() in EmptyInitStatement = "this `;` ends a statement that does nothing";
    switch_on_truth() in SwitchBool = "this `switch` is on a truth value";
    unhandled_enumerators(names: &str) in Switch = "this `switch` has no `default`, and no case for {names}";
    foreign_case(value: i128, name: &str) in Switch = "the enum `{name}` has no enumerator that is {value}";
    unchanging_condition() in ForLoopAnalysis = "nothing in the loop changes the variables of this condition";
    stepped_twice(name: Symbol) in ForLoopAnalysis = "`{name}` is stepped both here and in the loop's head";
    deprecated_call(name: Symbol) in Deprecated = "`{name}` is deprecated";
    invalid_noreturn(name: Symbol) in InvalidNoReturn = "`{name}` is `noreturn`, but returns here";
    static_in_inline(name: Symbol) in StaticInInline = "each unit has its own `{name}`, and this `inline` function has external linkage";
    static_local_in_inline(name: Symbol) in StaticLocalInInline = "each unit that has this `inline` function may have its own `{name}`";
    static_self_init(name: Symbol) in StaticSelfInit = "`{name}` is read by its own initializer";
    array_parameter(here: &str, earlier: &str) in ArrayParameter = "this parameter has {here}, but its prototype has {earlier}";
    only_measured(name: Symbol) in UnneededInternal = "`{name}` is only measured, so it gives no code";
    shadow(name: Symbol) in Shadow = "this `{name}` hides another";
    joined_strings() in StringConcatenation = "this string is joined to the one before it";
    sometimes_unset(name: Symbol, outcome: bool) in SometimesUninitialized =
        "`{name}` is read before it is set whenever this condition is {outcome}";
    unset_in_case(name: Symbol) as sometimes_unset in SometimesUninitialized =
        "`{name}` is read before it is set whenever this case is taken";
    unset_through_pointer(name: Symbol) in UninitializedConstPointer = "`{name}` is not set, and the callee can only read it";
    unset_through_reference(name: Symbol) in UninitializedConstReference = "`{name}` is not set, and the callee can only read it";
    unused_comparison() as unused_value in UnusedComparison = "this value is never used";
    unused_result(name: Symbol) in UnusedResult = "the result of `{name}` is meant to be used";
    untyped_vector_literal(ty: Type) in UnusedValue = "this `{ty}` literal lacks its type, so every lane gets the last value";
    unread_variable(name: Symbol) in UnusedButSetVariable = "the variable `{name}` is set, but never read";
    unread_parameter(name: Symbol) in UnusedButSetParameter = "the parameter `{name}` is set, but never read";
    unused_constant(name: Symbol) as unused_variable in UnusedConstVariable = "the variable `{name}` is never used";
    unused_label(name: Symbol) in UnusedLabel = "the label `{name}` is never used";
    unused_typedef(name: Symbol) in UnusedLocalTypedef = "the typedef `{name}` is never used";
    unused_capture(name: Symbol) in UnusedLambdaCapture = "the lambda never uses `{name}`";

    // Lints
    unused_volatile() in UnusedVolatile = "this `volatile` object is not read";
    unused_value() in UnusedValue = "this value is never used";
    array_bounds(position: i128, length: i128) in ArrayBounds =
        "the index {position} is outside an array of length {length}";
    double_literal() in DoubleLiteral = "this `double` constant makes an operation on a `float` happen in `double`";
    format_conversion(conversion: &str) in FormatInvalidSpecifier = "`%{conversion}` is not a conversion of `printf`";
    format_needs_version(spelling: &str) in FormatVersion = "`%{spelling}` needs OpenCL C 3.1";
    format_missing_argument(spelling: &str) in FormatMissingArguments = "`%{spelling}` has no argument";
    format_argument_type(spelling: &str, ty: Type) in Format = "`%{spelling}` cannot print `{ty}`";
    format_not_literal() in FormatSecurity = "this format is no literal, so a `%` in it would have no argument";
    format_long_long(spelling: &str) in Format = "`%{spelling}` is for `long long`, which OpenCL C reserves";
    format_extra_argument() in FormatExtraArguments = "the format has no conversion for this argument";
    local_race(reader: usize, writer: usize) in LocalRace =
        "work-item {reader} reads local memory that work-item {writer} writes, with no barrier between";
    likely_local_race(reader: usize, writer: usize) as local_race in LikelyLocalRace =
        "work-item {reader} may read local memory that work-item {writer} writes, with no barrier between";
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
