//! Interned spellings. Those that the compiler itself knows are constants in [`sym`], to match on.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::token::SYMBOL_BITS;
use crate::interner::current_per_thread;

/// The spelling of a token, or any other name. Symbols have no order, since their numbers depend on timing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(pub(super) u32);

pub(crate) struct Symbols {
    /// Those that follow the known ones. Reading one takes no lock.
    spellings: boxcar::Vec<SmolStr>,
    /// One lock, where a `DashMap` would take one for each token: the lexer holds it for many.
    table: Mutex<Table>,
}

current_per_thread!(Symbols);

struct Table {
    entries: HashTable<Entry>,
    /// The spellings of one byte again, which many indices and variables have.
    by_byte: [Option<Symbol>; 0x80],
    spelled_bytes: usize,
}

struct Entry {
    key: Key,
    symbol: Symbol,
}

/// A spelling of up to [`Key::WHOLE`] bytes, padded with zeros and followed by its length. That is compared and hashed
/// without a loop. Of a longer one it is only a digest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Key(u64, u64);

impl Key {
    const WHOLE: usize = 15;

    /// For a spelling of no more than [`Self::WHOLE`] bytes, with whatever follows it.
    #[inline(always)]
    pub fn of_first(bytes: [u8; Self::WHOLE + 1], length: usize) -> Self {
        const MASKS: [u128; Key::WHOLE + 1] = {
            let (mut masks, mut length) = ([0; _], 0);
            while length <= Key::WHOLE {
                masks[length] = (1 << (8 * length)) - 1;
                length += 1;
            }
            masks
        };
        Self::short(u128::from_le_bytes(bytes) & MASKS[length], length)
    }

    #[inline(always)]
    fn of(spelling: &str) -> Self {
        let bytes = spelling.as_bytes();
        let byte = |at: usize| u32::from(bytes[at]) << (8 * at);
        let padded = match bytes.len() {
            0 => 0,
            length @ 1..4 => (byte(0) | byte(length / 2) | byte(length - 1)).into(),
            4..8 => from_ends(bytes, |end| u32::from_le_bytes(end).into()),
            8..=Self::WHOLE => from_ends(bytes, |end| u64::from_le_bytes(end).into()),
            _ => return Self(FxBuildHasher.hash_one(bytes), u64::MAX),
        };
        Self::short(padded, bytes.len())
    }

    #[inline(always)]
    fn short(padded: u128, length: usize) -> Self {
        Self(padded as u64, (padded >> 64) as u64 | (length as u64) << 56)
    }

    fn is_one_byte(self) -> bool {
        self == Self::short(self.0.into(), 1)
    }

    /// The halves of a product are folded together, so that each byte counts in the low bits too.
    #[inline(always)]
    fn hash(self) -> u64 {
        let product = u128::from(self.0 ^ 0x243F_6A88_85A3_08D3) * u128::from(self.1 ^ 0x1319_8A2E_0370_7344);
        product as u64 ^ (product >> 64) as u64
    }
}

/// The bytes as one number, from their first and their last `N`, which may overlap.
#[inline(always)]
fn from_ends<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> u128) -> u128 {
    let (first, last) = bytes.first_chunk().zip(bytes.last_chunk()).expect("there are that many bytes");
    number(*first) | number(*last) << (8 * (bytes.len() - N))
}

impl Default for Symbols {
    fn default() -> Self {
        let mut table = Table {
            entries: HashTable::with_capacity(2 * KNOWN_SPELLINGS.len()),
            by_byte: [None; _],
            spelled_bytes: 0,
        };
        for (number, spelling) in KNOWN_SPELLINGS.iter().enumerate() {
            table.insert(Key::of(spelling), Symbol(number as u32));
        }
        Self { spellings: boxcar::Vec::new(), table: Mutex::new(table) }
    }
}

impl Symbols {
    pub(crate) fn lock(&self) -> LockedSymbols<'_> {
        let table = self.table.lock().unwrap_or_else(PoisonError::into_inner);
        LockedSymbols { spellings: &self.spellings, table }
    }

    pub(crate) fn size(&self) -> usize {
        self.spellings.count() + self.lock().table.spelled_bytes / size_of::<Entry>()
    }

    pub(crate) fn is_crowded(&self) -> bool {
        self.spellings.count() > (1 << SYMBOL_BITS) / 2
    }
}

pub(crate) struct LockedSymbols<'a> {
    spellings: &'a boxcar::Vec<SmolStr>,
    table: MutexGuard<'a, Table>,
}

impl LockedSymbols<'_> {
    #[inline(always)]
    pub fn intern(&mut self, spelling: &str) -> Symbol {
        let key = Key::of(spelling);
        let is_equal = |entry: &Entry| {
            entry.key == key
                && (spelling.len() <= Key::WHOLE || entry.symbol.text_in(self.spellings) == spelling)
        };
        match self.table.entries.find(key.hash(), is_equal) {
            Some(entry) => entry.symbol,
            None => self.add(key, spelling),
        }
    }

    /// The symbol of a spelling that is whole in its key, if it has one yet.
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<Symbol> {
        self.table.entries.find(key.hash(), |entry| entry.key == key).map(|entry| entry.symbol)
    }

    /// The same for one of a single byte.
    #[inline(always)]
    pub fn find_byte(&self, byte: u8) -> Option<Symbol> {
        self.table.by_byte[usize::from(byte & 0x7F)]
    }

    #[inline(never)]
    fn add(&mut self, key: Key, spelling: &str) -> Symbol {
        let number = KNOWN_SPELLINGS.len() + self.spellings.push(SmolStr::new(spelling));
        assert!(number < 1 << SYMBOL_BITS, "too many distinct spellings");
        self.table.spelled_bytes += spelling.len();
        self.table.insert(key, Symbol(number as u32))
    }
}

impl Table {
    fn insert(&mut self, key: Key, symbol: Symbol) -> Symbol {
        if key.is_one_byte() {
            self.by_byte[key.0 as usize] = Some(symbol);
        }
        self.entries.insert_unique(key.hash(), Entry { key, symbol }, |entry| entry.key.hash());
        symbol
    }
}

impl Symbol {
    pub fn intern(spelling: &str) -> Self {
        Symbols::with(|symbols| symbols.lock().intern(spelling))
    }

    /// The spelling. A short one is copied and a long one shared, so this never allocates.
    #[inline]
    pub fn text(self) -> SmolStr {
        match self.index().checked_sub(KNOWN_SPELLINGS.len()) {
            None => SmolStr::new_static(self.known_text()),
            Some(later) => Symbols::with(|symbols| symbols.spellings[later].clone()),
        }
    }

    /// Lends the spelling, which takes less than [`Self::text`] does.
    #[inline]
    pub(crate) fn with_text<R>(self, read: impl FnOnce(&str) -> R) -> R {
        Symbols::with(|symbols| read(self.text_in(&symbols.spellings)))
    }

    #[inline]
    fn text_in(self, spellings: &boxcar::Vec<SmolStr>) -> &str {
        match self.index().checked_sub(KNOWN_SPELLINGS.len()) {
            None => self.known_text(),
            Some(later) => &spellings[later],
        }
    }

    /// The spelling of a symbol from [`sym`].
    #[inline]
    pub(crate) fn known_text(self) -> &'static str {
        KNOWN_SPELLINGS[self.index()]
    }

    /// A small number, for tables that are indexed by symbol.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Appends bytes that tell this symbol from all others in any process. No UTF-8 holds `0xFE` or `0xFF`.
    #[inline]
    pub(super) fn write_portably(self, bytes: &mut Vec<u8>) {
        if self.index() < KNOWN_SPELLINGS.len() {
            bytes.extend_from_slice(&[0xFE, self.0 as u8, (self.0 >> 8) as u8]);
        } else {
            self.with_text(|text| bytes.extend_from_slice(text.as_bytes()));
            bytes.push(0xFF);
        }
    }

    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u32)
    }
}

/// The reserved words of a dialect. The known symbols are so ordered that each dialect's are one run.
#[derive(Clone, Copy)]
pub struct Keywords {
    first: Symbol,
    last: Symbol,
}

impl Keywords {
    pub const C: Keywords = Keywords { first: sym::VOID, last: sym::BUILTIN_UNREACHABLE };
    pub const OPENCL: Keywords = Keywords { first: sym::BOOL, last: sym::VEC_STEP };
    pub const OPENCL_2: Keywords = Keywords { first: sym::PIPE_SPECIFIER, ..Keywords::OPENCL };

    pub const CPP: Keywords = Keywords { first: sym::CLASS, last: sym::ADDRSPACE_CAST };

    #[inline]
    pub fn contains(self, symbol: Symbol) -> bool {
        (self.first.0..=self.last.0).contains(&symbol.0)
    }

    pub fn symbols(self) -> impl Iterator<Item = Symbol> {
        (self.first.0..=self.last.0).map(Symbol)
    }

    /// Whether this is a keyword that can begin a declaration.
    #[inline]
    pub fn has_specifier(self, symbol: Symbol) -> bool {
        (self.first.0..sym::IF.0).contains(&symbol.0)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.with_text(|text| f.write_str(text))
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{self}`")
    }
}

macro_rules! known_symbols {
    ($($(#[$doc:meta])* $name:ident $spelling:literal)*) => {
        const KNOWN_SPELLINGS: &[&str] = &[$($spelling),*];

        pub mod sym {
            use super::Symbol;

            #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Number { $($name),* }

            $($(#[$doc])* pub const $name: Symbol = Symbol(Number::$name as u32);)*
        }
    };
}

known_symbols! {
    EMPTY ""

    L_PAREN "(" R_PAREN ")" L_BRACKET "[" R_BRACKET "]" L_BRACE "{" R_BRACE "}" COMMA "," SEMICOLON ";"
    COLON ":" QUESTION "?" DOT "." ARROW "->" ELLIPSIS "..." PLUS "+" MINUS "-" STAR "*" SLASH "/"
    PERCENT "%" AMP "&" PIPE "|" CARET "^" TILDE "~" BANG "!" SHL "<<" SHR ">>" LT "<" GT ">" LE "<="
    GE ">=" EQ_EQ "==" NE "!=" AMP_AMP "&&" PIPE_PIPE "||" PLUS_PLUS "++" MINUS_MINUS "--" EQ "="
    PLUS_EQ "+=" MINUS_EQ "-=" STAR_EQ "*=" SLASH_EQ "/=" PERCENT_EQ "%=" AMP_EQ "&=" PIPE_EQ "|="
    CARET_EQ "^=" SHL_EQ "<<=" SHR_EQ ">>=" HASH "#" HASH_HASH "##"
    DIGRAPH_L_BRACKET "<:" DIGRAPH_R_BRACKET ":>" DIGRAPH_L_BRACE "<%" DIGRAPH_R_BRACE "%>"
    DIGRAPH_HASH "%:" DIGRAPH_HASH_HASH "%:%:" COLON_COLON "::"

    // C++'s keywords that can begin a declaration.
    CLASS "class" TYPENAME "typename" DECLTYPE "decltype" CONSTEXPR "constexpr" FRIEND "friend"
    EXPLICIT "explicit" MUTABLE "mutable" VIRTUAL "virtual" THREAD_LOCAL "thread_local" ALIGNAS "alignas"
    WCHAR_T "wchar_t" CHAR16_T "char16_t" CHAR32_T "char32_t" UNDERLYING_TYPE "__underlying_type"

    // OpenCL's keywords that can begin a declaration.
    PIPE_SPECIFIER "pipe" BOOL "bool" HALF "half" KERNEL "kernel" __KERNEL "__kernel"
    GLOBAL "global" __GLOBAL "__global" LOCAL "local" __LOCAL "__local" CONSTANT "constant"
    __CONSTANT "__constant" PRIVATE "private" __PRIVATE "__private" GENERIC "generic" __GENERIC "__generic"
    READ_ONLY "read_only" __READ_ONLY "__read_only" WRITE_ONLY "write_only" __WRITE_ONLY "__write_only"
    READ_WRITE "read_write" __READ_WRITE "__read_write"

    // C's keywords that can begin a declaration.
    VOID "void" _BOOL "_Bool" CHAR "char" SHORT "short" INT "int" LONG "long"
    _BIT_INT "_BitInt" __BF16 "__bf16"
    _FLOAT16 "_Float16" FLOAT "float" DOUBLE "double" SIGNED "signed" __SIGNED "__signed" __SIGNED__ "__signed__"
    UNSIGNED "unsigned" _COMPLEX "_Complex" _IMAGINARY "_Imaginary" STRUCT "struct" UNION "union"
    ENUM "enum" TYPEOF "typeof" __TYPEOF "__typeof" __TYPEOF__ "__typeof__" AUTO_TYPE "__auto_type"
    _ATOMIC "_Atomic" TYPEDEF "typedef" EXTERN "extern" STATIC "static" AUTO "auto" REGISTER "register"
    INLINE "inline" __INLINE "__inline" __INLINE__ "__inline__" _NORETURN "_Noreturn"
    _ALIGNAS "_Alignas" __ATTRIBUTE "__attribute" __ATTRIBUTE__ "__attribute__"
    CONST "const" __CONST "__const" __CONST__ "__const__" VOLATILE "volatile" __VOLATILE "__volatile"
    __VOLATILE__ "__volatile__" RESTRICT "restrict" __RESTRICT "__restrict" __RESTRICT__ "__restrict__"

    // C's other keywords, and the builtins that have a grammar of their own or are constants.
    IF "if" ELSE "else" SWITCH "switch" CASE "case" DEFAULT "default" WHILE "while" DO "do" FOR "for"
    GOTO "goto" CONTINUE "continue" BREAK "break" RETURN "return" SIZEOF "sizeof"
    _ALIGNOF "_Alignof" __ALIGNOF "__alignof" __ALIGNOF__ "__alignof__"
    _GENERIC "_Generic" _STATIC_ASSERT "_Static_assert" EXTENSION "__extension__" LABEL "__label__" FUNC "__func__"
    FUNCTION "__FUNCTION__" PRETTY_FUNCTION "__PRETTY_FUNCTION__" __ASM "__asm" __ASM__ "__asm__"
    BUILTIN_ASTYPE "__builtin_astype" BUILTIN_CHOOSE_EXPR "__builtin_choose_expr"
    BUILTIN_CONSTANT_P "__builtin_constant_p" BUILTIN_CONVERTVECTOR "__builtin_convertvector"
    BUILTIN_EXPECT "__builtin_expect" BUILTIN_HUGE_VAL "__builtin_huge_val"
    BUILTIN_HUGE_VALF "__builtin_huge_valf" BUILTIN_INF "__builtin_inf" BUILTIN_INFF "__builtin_inff"
    BUILTIN_NAN "__builtin_nan" BUILTIN_NANF "__builtin_nanf" BUILTIN_OFFSETOF "__builtin_offsetof"
    BUILTIN_SHUFFLEVECTOR "__builtin_shufflevector"
    BUILTIN_TYPES_COMPATIBLE_P "__builtin_types_compatible_p" BUILTIN_UNREACHABLE "__builtin_unreachable"

    // OpenCL's other keywords.
    TRUE "true" FALSE "false" VEC_STEP "vec_step"

    // C++'s other keywords.
    NAMESPACE "namespace" USING "using" TEMPLATE "template" OPERATOR "operator" PUBLIC "public"
    PROTECTED "protected" THIS "this" NULLPTR "nullptr" NEW "new" DELETE "delete" NOEXCEPT "noexcept"
    STATIC_ASSERT "static_assert" ALIGNOF "alignof" TRY "try" CATCH "catch" THROW "throw" TYPEID "typeid"
    STATIC_CAST "static_cast" CONST_CAST "const_cast" REINTERPRET_CAST "reinterpret_cast"
    DYNAMIC_CAST "dynamic_cast" ADDRSPACE_CAST "addrspace_cast"

    // Names that are special only in some places.
    ASM "asm" MAIN "main" PRINTF "printf" FINAL "final" OVERRIDE "override" BEGIN "begin" END "end"
    CALL_OPERATOR "operator()" INDEX_OPERATOR "operator[]" ASSIGN_OPERATOR "operator=" ARROW_OPERATOR "operator->"
    STD "std" INITIALIZER_LIST "initializer_list"
    NEW_OPERATOR "operator new"

    // What C++ declares without a name.
    CONSTRUCTOR "(constructor)" DESTRUCTOR "(destructor)" CONVERSION "(conversion)" USING_DIRECTIVE "(using)"

    // What the preprocessor reads and writes.
    DEFINED "defined" VA_ARGS "__VA_ARGS__" VA_OPT "__VA_OPT__" ZERO "0" ONE "1"
    WORD_AND "and" WORD_AND_EQ "and_eq" WORD_BITAND "bitand" WORD_BITOR "bitor" WORD_COMPL "compl" WORD_NOT "not"
    WORD_NOT_EQ "not_eq" WORD_OR "or" WORD_OR_EQ "or_eq" WORD_XOR "xor" WORD_XOR_EQ "xor_eq"
    /// The stray token of a raw string that takes the rest of its file.
    ENDLESS_RAW_STRING "R\"("

    /// `#pragma unroll` reaches the parser as this marker, its expanded operand if any, and [`PRAGMA_END`].
    PRAGMA_UNROLL "#pragma unroll"
    /// Followed by [`PRAGMA_END`].
    PRAGMA_NOUNROLL "#pragma nounroll"
    PRAGMA_END "end of pragma"
    /// The marker that a class has in place of a member function's body, which is an item of its own.
    BODY "{…}"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_any_length_differ_by_any_byte() {
        let with_one_changed = |length: usize| {
            (0..=length).map(move |changed| {
                String::from_iter((0..length).map(|at| if at == changed { 'a' } else { '\0' }))
            })
        };
        for spelling in (0..40).flat_map(with_one_changed) {
            let symbol = Symbol::intern(&spelling);
            assert_eq!((symbol.text().as_str(), symbol), (&*spelling, Symbol::intern(&spelling)));
            if spelling.len() <= Key::WHOLE {
                let followed = std::array::from_fn(|at| *spelling.as_bytes().get(at).unwrap_or(&b'x'));
                assert!(Key::of_first(followed, spelling.len()) == Key::of(&spelling));
            }
        }
    }
}
