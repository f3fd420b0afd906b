//! Every `-W` flag: its name, what switches it on, and a line on what it means.

/// What switches a warning on. Where clang has the warning, it is as in clang, since users build with `-Werror`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tier {
    Default,
    All,
    Extra,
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

    Directive = "#warnings", Default, "`#warning`";
    ExtraTokens = "extra-tokens", Default, "Tokens follow a complete directive";
    IgnoredPragma = "ignored-pragmas", Default, "A known pragma is malformed or misplaced";
    MacroRedefined = "macro-redefined", Default, "A macro is defined again, differently";

    ArrayBounds = "array-bounds", Default, "A constant index is outside its array";
    ChainedComparison = "parentheses", Default, "Comparisons are chained, as in `a < b < c`";
    DiscardedQualifiers = "incompatible-pointer-types-discards-qualifiers", Default, "A conversion of a pointer drops `const` or `volatile`";
    ExcessInitializers = "excess-initializers", Default, "An initializer has more elements than its object";
    Format = "format", Default, "A `printf` format does not match its arguments";
    FormatVersion = "format-pedantic", Extra, "A `printf` format has `z` or `t` before OpenCL C 3.1";
    IgnoredAttribute = "ignored-attributes", Default, "An attribute has no effect where it stands";
    IncompatiblePointers = "incompatible-pointer-types", Default, "A pointer converts to one of another type with no cast";
    IntConversion = "int-conversion", Default, "An integer and a pointer convert with no cast";
    LiteralRange = "literal-range", Default, "A floating literal is too large for its type";
    LongLong = "long-long", Default, "`long long`, which OpenCL C reserves";
    MissingDeclaration = "missing-declarations", Default, "A declaration declares nothing";
    MissingReturn = "return-type", Default, "A function can end without returning a value";
    Multichar = "multichar", Default, "A character constant has several characters";
    Uninitialized = "uninitialized", All, "A variable is read before anything can have set it";
    UnknownAttribute = "unknown-attributes", Default, "An attribute is unknown";
    UnknownEscape = "unknown-escape-sequence", Default, "An escape sequence is unknown";
    UnusedFunction = "unused-function", All, "A `static` function that is not `inline` is never used";
    UnusedParameter = "unused-parameter", Extra, "A parameter is never used";
    UnusedValue = "unused-value", Default, "A statement only computes a value, and no macro wrote it";
    UnusedVariable = "unused-variable", All, "A variable in a function is never used";

    DivergentBarrier = "divergent-barrier", Default, "Only some work-items reach a barrier or a collective function";
    ConditionalBarrier = "conditional-barrier", All, "Whether all work-items reach one depends on the launch or the data";
    LocalRace = "local-race", Default, "One work-item reads local memory that another wrote, with no barrier between";
    IrreducibleFlow = "irreducible-flow", Default, "A loop has more than one entry, which a driver need not support";
    DoubleLiteral = "double-literal", Extra, "A `double` constant makes arithmetic on a `float` happen in `double`";
    LocalMemorySize = "local-memory-size", Extra, "A kernel's variables take more local memory than the limit";
    ConstantMemorySize = "constant-memory-size", Extra, "A kernel's variables take more constant memory than the limit";
}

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
        })
    }
}

/// A set of warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Warnings(u64);

impl Warnings {
    pub(super) const DEFAULT: Self = Self::of_tier(Tier::Default);

    pub const fn of(mut warnings: &[Warning]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = warnings {
            (bits, warnings) = (bits | 1 << *first as u32, rest);
        }
        Self(bits)
    }

    const fn of_tier(tier: Tier) -> Self {
        let (mut bits, mut row) = (0, 0);
        while row < TABLE.len() {
            bits |= ((TABLE[row].2 as u8 == tier as u8) as u64) << row;
            row += 1;
        }
        Self(bits)
    }

    /// One warning or a group.
    pub fn named(name: &str) -> Option<Self> {
        use Warning::*;
        Some(match name {
            "all" | "most" => Self::of_tier(Tier::All).union(Self::of(&[Format, MissingReturn, UnusedValue])),
            "extra" | "" => Self::of_tier(Tier::Extra),
            "everything" => Self(u64::MAX),
            "unused" => Self::of(&[UnusedFunction, UnusedValue, UnusedVariable]),
            "incompatible-pointer-types" => Self::of(&[IncompatiblePointers, DiscardedQualifiers]),
            _ => Self::of(&[TABLE.iter().find(|row| row.1 == name)?.0]),
        })
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, warning: Warning) -> bool {
        self.meets(Self::of(&[warning]))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn set(&mut self, members: Self, are_in: bool) {
        self.0 = if are_in { self.0 | members.0 } else { self.0 & !members.0 };
    }
}
