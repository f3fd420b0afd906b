//! Every `-W` flag: its name, what switches it on, and a line on what it means.

/// What switches a warning on. Where clang has the warning, it is as in clang, since users build with `-Werror`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tier {
    Default,
    All,
    Extra,
    Conversion,
    /// Only its own name does.
    Named,
}

macro_rules! warnings {
    ($($variant:ident = $name:literal, $tier:ident, $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Warning {
            $(#[doc = $meaning] $variant,)*
        }

        const TABLE: &[(Warning, &str, Tier, &str)] = &[$((Warning::$variant, $name, Tier::$tier, $meaning),)*];
    };
}

warnings! {
    UnknownOption = "unknown-warning-option", Default, "A `-W` option names no warning. `-Werror` leaves it a warning";
    UnknownExtension = "unknown-extension-option", Default, "`-cl-ext=` has a name that is misspelt, or is no extension's";

    // Text and directives
    Directive = "#warnings", Default, "`#warning`";
    PragmaMessage = "#pragma-messages", Default, "`#pragma message` or `#pragma GCC warning`. `-Werror` leaves it a warning";
    LooseSplice = "backslash-newline-escape", Default, "Blanks come between a `\\` and the end of its line";
    BuiltinMacroRedefined = "builtin-macro-redefined", Default, "`__LINE__` or its like is defined or undefined";
    Comment = "comment", Default, "A block comment holds `/*`";
    SplitToken = "compound-token-split-by-macro", All, "A macro writes only one half of the `({` or `})` of a statement expression";
    ContinuedComment = "continued-comment", All, "A `\\` makes the next line part of a `//` comment";
    ExpansionToDefined = "expansion-to-defined", Default, "A macro with no parameters expands to `defined`";
    ExtraTokens = "extra-tokens", Default, "Tokens follow a complete directive";
    HeaderGuard = "header-guard", Default, "A header's guard defines another macro than it tests";
    IgnoredPragma = "ignored-pragmas", Default, "A known pragma is malformed or misplaced";
    IncludeNextOutsideHeader = "include-next-outside-header", Default, "`#include_next` is in the main file";
    InvalidPpToken = "invalid-pp-token", Default, "A quote in a macro's definition is never closed";
    MacroRedefined = "macro-redefined", Default, "A macro is defined again, differently";
    MisleadingIndentation = "misleading-indentation", All, "A statement is indented as if the condition before it guarded it";
    NullCharacter = "null-character", Default, "A null byte is between tokens";
    OnceOutsideHeader = "pragma-once-outside-header", Default, "`#pragma once` is in the main file";
    PragmaPack = "pragma-pack", Default, "The main file has `#pragma pack(push)`, and no `pop`";
    SystemHeaderOutsideHeader = "pragma-system-header-outside-header", Default, "`#pragma GCC system_header` is in the main file";
    Trigraphs = "trigraphs", Default, "A trigraph such as `??!` is replaced";
    UnicodeHomoglyph = "unicode-homoglyph", Default, "A letter in a name looks like an operator";
    UnicodeWhitespace = "unicode-whitespace", Default, "A blank between tokens is not ASCII";
    UnicodeZeroWidth = "unicode-zero-width", Default, "A name holds an invisible character";
    UnknownDirectives = "unknown-directives", Default, "A conditional group holds a directive such as `#elseif`";
    UnknownPragmas = "unknown-pragmas", All, "A pragma is unknown";

    // Literals, declarations and initializers
    BracedScalar = "braced-scalar-init", Default, "A scalar in a list has braces of its own";
    ArrayParameter = "array-parameter", All, "A parameter has another length in a function's definition than in its prototype";
    DefaultConstField = "default-const-init-field-unsafe", Default, "A private struct with a `const` member has no initializer, in C";
    DefaultConstVariable = "default-const-init-var-unsafe", Default, "A private `const` variable has no initializer, in C";
    Deprecated = "deprecated-declarations", Default, "A name that is `deprecated` is used";
    DuplicateSpecifier = "duplicate-decl-specifier", Default, "`const`, `volatile` or `restrict` is written twice";
    ExcessInitializers = "excess-initializers", Default, "An initializer has more elements than its object";
    ExternInitializer = "extern-initializer", Default, "An `extern` variable has an initializer";
    IgnoredAttribute = "ignored-attributes", Default, "An attribute has no effect where it stands";
    IgnoredQualifiers = "ignored-qualifiers", Extra, "A function's result is `const` or `volatile`";
    ImplicitlyUnsigned = "implicitly-unsigned-literal", Default, "A decimal literal fits in no signed type, in plain C";
    InitializerOverrides = "initializer-overrides", Default, "A list initializes one part twice";
    LiteralRange = "literal-range", Default, "A floating literal is too large or too small for its type, or no `float` can equal it";
    LongLong = "long-long", Default, "`long long`, which OpenCL C reserves";
    Main = "main", Default, "A variable with external linkage is named `main`, in C";
    ManyBraces = "many-braces-around-scalar-init", Default, "A scalar has two pairs of braces";
    MissingBraces = "missing-braces", All, "An aggregate in a list has no braces of its own";
    MissingDeclaration = "missing-declarations", Default, "A declaration declares nothing";
    MissingFieldInitializers = "missing-field-initializers", Extra, "A list with no designators stops short of its struct's end";
    Multichar = "multichar", Default, "A character constant has several characters";
    NanInfinityDisabled = "nan-infinity-disabled", Default, "`INFINITY` or `NAN` is used under `-cl-finite-math-only`";
    Rgba = "opencl-unsupported-rgba", Default, "A component is named `r`, `g`, `b` or `a` before OpenCL C 3.0";
    Reorder = "reorder-ctor", All, "A constructor's initializers are not in the order in which they run";
    Shadow = "shadow", Named, "A variable hides another";
    SpirCompat = "spir-compat", Default, "A sampler has no valid addressing mode, and so is given none";
    StaticInInline = "static-in-inline", Default, "A header's `inline` function with external linkage uses a `static` name, in C";
    StaticLocalInInline = "static-local-in-inline", Default, "An `inline` function with external linkage has a `static` variable that can change, in C";
    StringConcatenation = "string-concatenation", Extra, "Two strings in a list of strings have no comma between them";
    TentativeArray = "tentative-definition-array", Default, "An array at file scope never gets a length";
    TypedefRedefinition = "typedef-redefinition", Default, "A typedef is repeated, in OpenCL C";
    UnknownAttribute = "unknown-attributes", Default, "An attribute is unknown";
    UnknownEscape = "unknown-escape-sequence", Default, "An escape sequence is unknown";
    UnterminatedString = "unterminated-string-initialization", Extra, "An array has no room for the end of its string";
    VexingParse = "vexing-parse", Default, "`T x();` in a block declares a function";

    // Precedence
    Parentheses = "parentheses", Default, "`if (a = b)`, `a & b == c`, `a < b < c` or `a + (b > c) ? d : e`";
    BitwiseConditionalParentheses = "bitwise-conditional-parentheses", Default, "`a & (b > c) ? d : e`";
    BitwiseOpParentheses = "bitwise-op-parentheses", All, "Different bitwise operators have no parentheses, as in `a & b ^ c`";
    DanglingElse = "dangling-else", Default, "An `else` follows two `if`s with no braces";
    LogicalNotParentheses = "logical-not-parentheses", Default, "`!a == b` or `!a & b`";
    LogicalOpParentheses = "logical-op-parentheses", All, "The two logical operators are mixed with no parentheses";
    OverloadedShiftParentheses = "overloaded-shift-op-parentheses", Default, "`a << b == c`, where `<<` is overloaded";
    ParenthesesEquality = "parentheses-equality", Default, "`if ((a == b))`, which looks like an assignment that was meant";
    ShiftOpParentheses = "shift-op-parentheses", Default, "`a << b + c`";

    // Operators
    BitwiseInsteadOfLogical = "bitwise-instead-of-logical", All, "A bitwise operator joins two tests that both have effects";
    BoolOperation = "bool-operation", All, "`~` is applied to a truth value";
    CharSubscripts = "char-subscripts", All, "An index is a `char`, which may be negative";
    ConstantLogicalOperand = "constant-logical-operand", Default, "`a && 4`, where a bitwise operator was probably meant";
    DivisionByZero = "division-by-zero", Default, "An integer is divided by a constant 0";
    IntInBoolContext = "int-in-bool-context", All, "The result of `<<` is tested, where `<` was probably meant";
    IntegerOverflow = "integer-overflow", Default, "Arithmetic on signed constants overflows";
    SelfAssign = "self-assign", All, "`a = a`";
    SelfAssignField = "self-assign-field", Default, "The same for a member, in C++";
    SelfAssignOverloaded = "self-assign-overloaded", All, "The same for an object of a class";
    ShiftCountNegative = "shift-count-negative", Default, "A shift count is negative, in plain C. OpenCL defines every shift";
    ShiftCountOverflow = "shift-count-overflow", Default, "A shift count is not less than its operand's width, in plain C";
    ShiftNegativeValue = "shift-negative-value", Default, "A negative constant is shifted left, in plain C";
    ShiftOverflow = "shift-overflow", Default, "Shifting a signed constant left overflows, in plain C";
    SizeofArrayArgument = "sizeof-array-argument", Default, "`sizeof` measures a parameter that is declared as an array";
    SizeofArrayDecay = "sizeof-array-decay", Default, "`sizeof (array + 1)`, which measures a pointer";
    SizeofArrayDiv = "sizeof-array-div", Default, "An array's size is divided by the size of another type than its elements'";
    SizeofPointerDiv = "sizeof-pointer-div", Default, "`sizeof p / sizeof *p`, where `p` is a pointer";
    UnevaluatedExpression = "unevaluated-expression", Default, "The operand of `sizeof` changes a variable";
    Unsequenced = "unsequenced", Default, "A variable is changed and used with no order between the two, as in `i = i++`";
    XorUsedAsPow = "xor-used-as-pow", Default, "`2 ^ 8` or `10 ^ 3`";
    AtomicMemoryOrdering = "atomic-memory-ordering", Default, "One of clang's atomic builtins has an order that its access cannot have";

    // Comparisons
    ArrayCompare = "array-compare", Default, "Two arrays are compared by their addresses, in C++";
    EnumCompare = "enum-compare", Default, "Values of two different enums are compared";
    EnumCompareSwitch = "enum-compare-switch", Default, "A `switch` on one enum has a case of another, in C++";
    SignCompare = "sign-compare", Extra, "A value that may be negative is compared with an unsigned one";
    StringCompare = "string-compare", Default, "A string literal is compared by its address";
    TautologicalCompare = "tautological-compare", Default, "A value is compared with itself, or an array with another";
    TautologicalBitwise = "tautological-bitwise-compare", All, "The constant bits decide a test, as in `(a & 4) == 3`";
    TautologicalConstant = "tautological-constant-compare", Default, "A test of a truth value has one outcome, as in `flag > 1`";
    TautologicalOutOfRange = "tautological-constant-out-of-range-compare", Default, "A value is compared with a constant that its type cannot hold";
    TautologicalNegation = "tautological-negation-compare", All, "`a && !a`";
    TautologicalOverlap = "tautological-overlap-compare", All, "Two tests of a variable have one outcome, as in `a > 5 && a < 3`";
    TautologicalPointer = "tautological-pointer-compare", Default, "An array or a variable's address is compared with null";
    TautologicalUndefined = "tautological-undefined-compare", Default, "`this` or a reference's address is compared with null";

    // Implicit conversions
    BitFieldConstantConversion = "bitfield-constant-conversion", Default, "A constant does not fit in its bit-field";
    SingleBitConversion = "single-bit-bitfield-constant-conversion", Default, "1 is stored in a signed bit-field of one bit";
    ConstantConversion = "constant-conversion", Default, "An integer constant does not fit in the type that it is converted to";
    ConstIntFloatConversion = "implicit-const-int-float-conversion", Default, "An integer constant is rounded to a floating type";
    EnumEnumCast = "implicit-enum-enum-cast", Default, "A value of one enum is converted to another, in C";
    LiteralConversion = "literal-conversion", Default, "A floating literal is changed by a conversion to an integer";
    NullConversion = "null-conversion", Default, "`nullptr` initializes a `bool`";
    BitFieldEnumConversion = "bitfield-enum-conversion", Conversion, "A bit-field is given a value of an enum, and cannot hold all its enumerators";
    EnumFloatConversion = "enum-float-conversion", Conversion, "An operator has an enum and a floating value for its operands";
    FloatConversion = "float-conversion", Conversion, "A floating value is converted to an integer, or is tested";
    FloatOverflowConversion = "float-overflow-conversion", Conversion, "The same for a constant that is out of range";
    FloatZeroConversion = "float-zero-conversion", Conversion, "The same for a constant that becomes 0";
    ImplicitFloatConversion = "implicit-float-conversion", Conversion, "A floating value is converted to a narrower floating type";
    ImplicitIntConversion = "implicit-int-conversion", Conversion, "An integer is converted to a type that may not hold it";
    IntConversionOnNegation = "implicit-int-conversion-on-negation", Conversion, "The same for the result of a unary `-`";
    IntFloatConversion = "implicit-int-float-conversion", Conversion, "An integer is converted to a floating type that may round it";
    Shorten64To32 = "shorten-64-to-32", Conversion, "An integer of 64 bits, such as a `size_t`, is converted to one of 32";
    SignConversion = "sign-conversion", Conversion, "A conversion may change an integer's sign";
    StringConversion = "string-conversion", Conversion, "A string literal is converted to `bool`";

    // Pointers and arrays
    AddressOfPackedMember = "address-of-packed-member", Default, "A pointer to a packed member may be misaligned";
    ArrayBounds = "array-bounds", Default, "A constant index is outside its array";
    CompareDistinctPointers = "compare-distinct-pointer-types", Default, "Pointers to different types are compared";
    ConditionalTypeMismatch = "conditional-type-mismatch", Default, "The arms of `?:` are a pointer and an integer";
    Dangling = "dangling", Default, "A pointer is initialized with the address of a temporary";
    DanglingField = "dangling-field", Default, "A constructor makes a member point or refer to its parameter";
    IncompatiblePointers = "incompatible-pointer-types", Default, "A pointer converts to one of another type with no cast";
    DiscardedQualifiers = "incompatible-pointer-types-discards-qualifiers", Default, "A conversion of a pointer drops `const` or `volatile`";
    IntConversion = "int-conversion", Default, "An integer and a pointer convert with no cast";
    IntToPointerCast = "int-to-pointer-cast", Default, "A pointer is cast from a narrower integer";
    IntToVoidPointerCast = "int-to-void-pointer-cast", Default, "The same for a pointer to `void`";
    NonLiteralNull = "non-literal-null-conversion", Default, "A constant other than `0` is taken for a null pointer";
    NonNull = "nonnull", Default, "An argument or a result is null, and an attribute says that it never is";
    NullDereference = "null-dereference", Default, "A null pointer constant is read or written through";
    NullPointerArithmetic = "null-pointer-arithmetic", Extra, "A number is added to a null pointer constant";
    NullPointerSubtraction = "null-pointer-subtraction", Extra, "A null pointer constant is subtracted from a pointer";
    PointerBoolConversion = "pointer-bool-conversion", Default, "An array or a variable's address is tested";
    PointerCompare = "pointer-compare", Default, "A pointer is compared with `'\\0'`";
    PointerIntegerCompare = "pointer-integer-compare", Default, "A pointer is compared with an integer";
    PointerSign = "pointer-sign", Default, "A pointer converts to one to an integer of the other sign with no cast";
    PointerToIntCast = "pointer-to-int-cast", Default, "A pointer is cast to a narrower integer";
    VoidPointerToIntCast = "void-pointer-to-int-cast", Default, "The same for a pointer to `void`";
    PointerToEnumCast = "pointer-to-enum-cast", Default, "The same for a cast to an enum";
    VoidPointerToEnumCast = "void-pointer-to-enum-cast", Default, "The same for a cast of a pointer to `void` to an enum";
    PointerTypeMismatch = "pointer-type-mismatch", Default, "The arms of `?:` point to different types";
    ReturnStackAddress = "return-stack-address", Default, "A function returns the address of its own variable or temporary";
    StringPlusChar = "string-plus-char", Default, "A character is added to a pointer to characters";
    StringPlusInt = "string-plus-int", Default, "An integer is added to a string literal";
    UndefinedBoolConversion = "undefined-bool-conversion", Default, "`this` or a reference's address is tested";
    VoidPointerDereference = "void-ptr-dereference", Default, "`*` is applied to a pointer to `void`, in C";

    // `printf`
    Format = "format", Default, "A `printf` format does not match the types of its arguments";
    FormatExtraArguments = "format-extra-args", Default, "It has fewer conversions than arguments";
    FormatMissingArguments = "format-insufficient-args", Default, "It has more conversions than arguments";
    FormatInvalidSpecifier = "format-invalid-specifier", Default, "It has an unknown conversion";
    FormatVersion = "format-pedantic", Extra, "It has `z` or `t` before OpenCL C 3.1";
    FormatSecurity = "format-security", Default, "It is no literal, and has no arguments";

    // Statements
    EmptyBody = "empty-body", Default, "A `;` is the whole body of an `if` or a `switch`, or of a loop that seems to have another";
    EmptyInitStatement = "empty-init-stmt", Extra, "`if (; a)`, in C++";
    ForLoopAnalysis = "for-loop-analysis", All, "Nothing changes the variables of a `for`'s condition, or its counter is stepped twice";
    InvalidNoReturn = "invalid-noreturn", Default, "A function that is `noreturn` returns";
    RangeLoopConstruct = "range-loop-construct", All, "The `const` variable of a range-`for` is a costly copy of each element";
    MissingReturn = "return-type", Default, "A function can end without returning a value";
    Switch = "switch", Default, "A `switch` on an enum lacks an enumerator and a `default`, or has a case that is no enumerator";
    SwitchBool = "switch-bool", Default, "A `switch` is on a truth value";

    // What is unset or unused
    Uninitialized = "uninitialized", All, "A variable is read before anything can have set it";
    SometimesUninitialized = "sometimes-uninitialized", All, "One way out of a branch always leads to such a read";
    UninitializedConstPointer = "uninitialized-const-pointer", All, "A function is given an unset variable through a pointer to `const`";
    UninitializedConstReference = "uninitialized-const-reference", All, "The same through a reference";
    StaticSelfInit = "static-self-init", Default, "A `static` variable in a function is read by its own initializer";
    UnneededInternal = "unneeded-internal-declaration", All, "A `static` function or variable of the main file is only measured";
    UnusedButSetParameter = "unused-but-set-parameter", Extra, "A parameter is set and never read";
    UnusedButSetVariable = "unused-but-set-variable", All, "A variable is set and never read";
    UnusedComparison = "unused-comparison", Default, "A statement only compares";
    UnusedConstVariable = "unused-const-variable", All, "A `const` variable of the main file has internal linkage and is never used";
    UnusedFunction = "unused-function", All, "A `static` function is never used, unless it is `inline` and in a header";
    UnusedLabel = "unused-label", All, "No `goto` names a label";
    UnusedLambdaCapture = "unused-lambda-capture", All, "A lambda never uses a variable that it captures";
    UnusedLocalTypedef = "unused-local-typedef", All, "A typedef in a function is never used";
    UnusedParameter = "unused-parameter", Extra, "A parameter is never used";
    UnusedPrivateField = "unused-private-field", All, "A private data member is at most initialized";
    UnusedResult = "unused-result", Default, "The result of a function that is `warn_unused_result` or `nodiscard` is dropped";
    UnusedValue = "unused-value", Default, "A statement or the left of a `,` only computes a value, and no macro wrote it";
    UnusedVariable = "unused-variable", All, "A variable in a function, or a `static` one of the main file, is never used";
    UnusedVolatile = "unused-volatile-lvalue", Default, "A statement names a `volatile` object of a class, or casts to a reference to `volatile`, and so reads nothing";

    // Classes and functions of C++
    ClassConversion = "class-conversion", Default, "A conversion function gives its own class, a base or `void`";
    DefaultedFunctionDeleted = "defaulted-function-deleted", Default, "A reference or a `const` member deletes a function that is `= default`";
    DeprecatedCopy = "deprecated-copy", Extra, "An implicit way to copy is used, and the class has the other as `= default`";
    DeprecatedCopyProvided = "deprecated-copy-with-user-provided-copy", Extra, "The same where the other has a body";
    InaccessibleBase = "inaccessible-base", Default, "A direct base is a base of another too";
    InvalidOffsetof = "invalid-offsetof", Default, "`offsetof` is applied to a class that has no standard layout";
    MismatchedTags = "mismatched-tags", All, "One declaration says `class`, and another `struct`";
    UndefinedInline = "undefined-inline", Default, "An `inline` function is called, and the unit does not define it";

    // Kernels
    DivergentBarrier = "divergent-barrier", Default, "Only some work-items reach a barrier or a collective function";
    ConditionalBarrier = "conditional-barrier", All, "Whether all work-items reach one depends on the launch or the data";
    LocalRace = "local-race", Default, "One work-item reads local memory that another writes, with no barrier between";
    LikelyLocalRace = "likely-local-race", All, "The same, for the size of group that the kernel's arrays suggest, or for some arguments";
    IrreducibleFlow = "irreducible-flow", Default, "A loop has more than one entry, which a driver need not support";
    DoubleLiteral = "double-literal", Extra, "A `double` constant makes arithmetic on a `float` happen in `double`";
    LocalMemorySize = "local-memory-size", Extra, "A kernel's variables take more local memory than the limit";
    ConstantMemorySize = "constant-memory-size", Extra, "A kernel's variables take more constant memory than the limit";
}

/// What a name stands for beside the warning that has it, if one does. Members are warnings or groups.
#[rustfmt::skip]
const GROUPS: &[(&str, &[&str])] = &[
    ("all", &["comment", "format", "multichar", "parentheses", "return-type", "self-assign", "sizeof-array-argument",
        "sizeof-array-decay", "string-plus-int", "switch", "switch-bool", "tautological-compare", "trigraphs", "unused"]),
    ("extra", &["initializer-overrides"]),
    ("conversion", &["bool-conversion", "constant-conversion", "enum-conversion", "implicit-float-conversion",
        "int-conversion", "literal-conversion", "non-literal-null-conversion", "null-conversion"]),
    ("most", &["all"]),
    ("", &["extra"]),
    ("bitfield-constant-conversion", &["single-bit-bitfield-constant-conversion"]),
    ("bool-conversion", &["pointer-bool-conversion", "undefined-bool-conversion"]),
    ("bool-operation", &["bitwise-instead-of-logical"]),
    ("comment", &["continued-comment"]),
    ("constant-conversion", &["bitfield-constant-conversion"]),
    ("dangling", &["dangling-field", "return-stack-address"]),
    ("default-const-init-unsafe", &["default-const-init-field-unsafe", "default-const-init-var-unsafe"]),
    ("deprecated", &["deprecated-declarations", "deprecated-copy"]),
    ("deprecated-copy", &["deprecated-copy-with-user-provided-copy"]),
    ("enum-compare", &["enum-compare-switch"]),
    ("enum-conversion", &["implicit-enum-enum-cast", "enum-float-conversion"]),
    ("float-conversion", &["float-overflow-conversion", "float-zero-conversion"]),
    ("format", &["format-extra-args", "format-insufficient-args", "format-invalid-specifier", "format-security"]),
    ("implicit-float-conversion", &["implicit-int-float-conversion"]),
    ("implicit-int-conversion", &["implicit-int-conversion-on-negation", "shorten-64-to-32"]),
    ("implicit-int-float-conversion", &["implicit-const-int-float-conversion"]),
    ("incompatible-pointer-types", &["compare-distinct-pointer-types", "incompatible-pointer-types-discards-qualifiers",
        "pointer-sign", "pointer-type-mismatch"]),
    ("int-conversion", &["conditional-type-mismatch", "pointer-integer-compare"]),
    ("int-to-pointer-cast", &["int-to-void-pointer-cast"]),
    ("local-race", &["likely-local-race"]),
    ("loop-analysis", &["for-loop-analysis", "range-loop-analysis"]),
    ("parentheses", &["bitwise-conditional-parentheses", "bitwise-op-parentheses", "dangling-else",
        "logical-not-parentheses", "logical-op-parentheses", "overloaded-shift-op-parentheses", "parentheses-equality", "shift-op-parentheses"]),
    ("pointer-to-enum-cast", &["void-pointer-to-enum-cast"]),
    ("pointer-to-int-cast", &["void-pointer-to-int-cast", "pointer-to-enum-cast"]),
    ("pragmas", &["ignored-pragmas", "pragma-pack", "unknown-pragmas"]),
    ("range-loop-analysis", &["range-loop-construct"]),
    ("reorder", &["reorder-ctor"]),
    ("self-assign", &["self-assign-field", "self-assign-overloaded"]),
    ("shadow-all", &["shadow"]),
    ("tautological-compare", &["tautological-bitwise-compare", "tautological-constant-compare",
        "tautological-negation-compare", "tautological-overlap-compare", "tautological-pointer-compare",
        "tautological-undefined-compare"]),
    ("tautological-constant-compare", &["tautological-constant-out-of-range-compare"]),
    ("uninitialized", &["sometimes-uninitialized", "static-self-init", "uninitialized-const-pointer", "uninitialized-const-reference"]),
    ("unused", &["unused-but-set-variable", "unused-function", "unused-label", "unused-lambda-capture",
        "unused-local-typedef", "unused-private-field", "unused-value", "unused-variable"]),
    ("unused-function", &["unneeded-internal-declaration"]),
    ("unused-value", &["unevaluated-expression", "unused-comparison", "unused-result"]),
    ("unused-variable", &["unused-const-variable"]),
];

impl Warning {
    /// What follows `-W`. It is clang's name where clang has the same warning.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// Each warning's name, what switches it on, and what it means.
    pub fn descriptions() -> impl Iterator<Item = [&'static str; 3]> {
        TABLE.iter().map(|&(_, name, tier, meaning)| match tier {
            Tier::Default => [name, "default", meaning],
            Tier::All => [name, "`-Wall`", meaning],
            Tier::Extra => [name, "`-Wextra`", meaning],
            Tier::Conversion => [name, "`-Wconversion`", meaning],
            Tier::Named => [name, "its name", meaning],
        })
    }

    /// Whether it is given only in a unit's main file. The preprocessor cannot tell, since units share its results.
    pub fn is_for_main_file(self) -> bool {
        matches!(
            self,
            Self::IncludeNextOutsideHeader
                | Self::OnceOutsideHeader
                | Self::PragmaPack
                | Self::SystemHeaderOutsideHeader
        )
    }
}

const WORDS: usize = TABLE.len().div_ceil(64);

/// A set of warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Warnings([u64; WORDS]);

impl Warnings {
    pub(crate) const DEFAULT: Self = Self::of_tier(Tier::Default);
    /// Those that `-Wall` adds, and so on.
    pub(crate) const ALL: Self = Self::of_tier(Tier::All);
    pub(crate) const EXTRA: Self = Self::of_tier(Tier::Extra);
    pub(crate) const CONVERSION: Self = Self::of_tier(Tier::Conversion);

    pub const fn of(mut warnings: &[Warning]) -> Self {
        let mut words = [0; WORDS];
        while let [first, rest @ ..] = warnings {
            words[*first as usize / 64] |= 1 << (*first as usize % 64);
            warnings = rest;
        }
        Self(words)
    }

    const fn of_tier(tier: Tier) -> Self {
        let (mut words, mut row) = ([0; WORDS], 0);
        while row < TABLE.len() {
            words[row / 64] |= ((TABLE[row].2 as u8 == tier as u8) as u64) << (row % 64);
            row += 1;
        }
        Self(words)
    }

    /// One warning or a group.
    pub fn named(name: &str) -> Option<Self> {
        let own = match name {
            "all" => Some(Self::ALL),
            "extra" => Some(Self::EXTRA),
            "conversion" => Some(Self::CONVERSION),
            "everything" => Some(Self([u64::MAX; WORDS])),
            _ => TABLE.iter().find(|row| row.1 == name).map(|row| Self::of(&[row.0])),
        };
        let members = GROUPS.iter().filter(|group| group.0 == name).flat_map(|group| group.1);
        own.into_iter().chain(members.filter_map(|member| Self::named(member))).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn contains(self, warning: Warning) -> bool {
        self.meets(Self::of(&[warning]))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }

    pub(super) fn set(&mut self, members: Self, are_in: bool) {
        for (own, members) in self.0.iter_mut().zip(members.0) {
            *own = if are_in { *own | members } else { *own & !members };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_member_of_a_group_is_known() {
        for member in GROUPS.iter().flat_map(|group| group.1) {
            assert!(Warnings::named(member).is_some(), "{member}");
        }
    }

    #[test]
    fn a_group_switches_on_no_warning_of_another_tier() {
        for (name, tier) in
            [("all", Warnings::ALL), ("extra", Warnings::EXTRA), ("conversion", Warnings::CONVERSION)]
        {
            let named = Warnings::named(name).unwrap();
            assert_eq!(named.union(Warnings::DEFAULT), tier.union(Warnings::DEFAULT), "{name}");
        }
    }
}
