//! What the language declares before a program begins: types, constants, macros and functions.

mod advice;
mod cpp_macros;
mod gate;
pub mod lowering;
mod macros;
mod names;
mod needed_features;
mod ranking;
mod resolve;
mod signature;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod type_names;
mod type_traits;

use std::sync::Arc;

pub use advice::on_atomic_object;
use gate::Gate;
use lowering::{Lowering, MemoryOrder, MemoryScope, Modes};
pub use macros::{may_be_predefined, predefined_macro, predefined_macro_names};
pub use names::{macro_names, names};
pub use ranking::{NoBest, best_overload, fits_cleanly};
pub use resolve::resolve;
pub use signature::Prototype;
pub(crate) use type_traits::TypeTrait;

use crate::diagnostic::Message;
use crate::dialect::{Dialect, Language};
use crate::syntax::Symbol;
use crate::types::{PathSegment, Scalar, Type};

/// What a name means where the program has not declared it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// An image type is `read_only` until a qualifier says otherwise.
    Type(Type),
    /// An enumerator, such as `memory_order_relaxed`.
    Constant(Type, u64),
    Function(BuiltinFunction),
    /// It is not in this dialect, or it is a reserved type. The sentence says what would make it available.
    Unavailable(String),
}

impl Builtin {
    fn needs(name: &str, gate: Gate, dialect: &Dialect) -> Builtin {
        Builtin::Unavailable(format!("`{name}` needs {}", gate.remedy(dialect)))
    }
}

/// A name in the table of builtin functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinFunction(Symbol);

impl BuiltinFunction {
    pub(crate) fn lowering(self, dialect: &Dialect) -> Lowering {
        self.entry(dialect).0.lowering
    }

    pub fn name(self) -> Symbol {
        self.0
    }

    /// One sentence on what it does.
    pub fn documentation(self, dialect: &Dialect) -> &'static str {
        self.entry(dialect).0.documentation
    }

    /// The type that its name spells, such as `uint4` for `intel_sub_group_block_read4`.
    pub(crate) fn named_type(self, dialect: &Dialect) -> Option<Type> {
        self.entry(dialect).1.named
    }

    fn entry(self, dialect: &Dialect) -> (&'static table::Entry, spelling::Suffix) {
        let name = self.0.text();
        let (key, suffix) = spelling::split(&name, dialect);
        (table::find(key).expect("`lookup` found the function"), suffix)
    }
}

/// What overload resolution needs to know of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    /// Decayed and unqualified, but a twin stays one.
    pub ty: Type,
    /// An `int` holds all its values, as it does those of a narrow bit-field of any type.
    pub promotes_to_int: bool,
    /// An integer constant, which converts to a sampler.
    pub is_constant: bool,
    /// A null pointer constant, which converts to any pointer and to an event.
    pub is_null: bool,
}

impl Argument {
    /// One of which only the type is known.
    pub fn of_type(ty: Type) -> Self {
        let promotes_to_int = ty.underlying().as_scalar().is_some_and(|scalar| scalar <= Scalar::Int);
        Self { ty, promotes_to_int, is_constant: false, is_null: false }
    }

    /// The integer that an enum with a `: type` is promoted to before any other.
    fn fixed_type(self) -> Option<Type> {
        let is_fixed = matches!(self.ty.as_enum()?.segment(), PathSegment::Enum { is_fixed: true, .. });
        is_fixed.then(|| if self.ty.is_twin() { self.ty.underlying().twin() } else { self.ty.underlying() })
    }

    /// No builtin takes a twin or an enum, so each stands for what it is promoted to. `long long` is taken as `long`.
    fn for_builtin(self, lowering: Lowering) -> Self {
        let named = self.fixed_type().unwrap_or(self.ty);
        let stored = named.without_c_enum().unqualified();
        // `as_type` is an operator on bits, and no set of overloads.
        match stored.as_scalar().filter(|_| named != stored && lowering != Lowering::Reinterpret) {
            Some(scalar) => Self { ty: Type::scalar(scalar.promoted()), ..self },
            None if let Some(integer) = stored.as_bit_int() => {
                Self { ty: Type::scalar(integer.holder()), ..self }
            }
            None => Self { ty: stored, ..self },
        }
    }
}

/// One overload of a builtin function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overload {
    pub function: BuiltinFunction,
    /// One for each argument of the call, those of a variadic function promoted.
    pub parameters: Arc<[Type]>,
    pub result: Type,
    pub lowering: Lowering,
    pub modes: Modes,
}

/// Why a call has no overload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub message: Message,
    pub help: Vec<String>,
}

pub type Resolution = Result<Overload, Mismatch>;

pub fn lookup(name: Symbol, dialect: &Dialect) -> Option<Builtin> {
    let text = name.text();
    if text.starts_with("__builtin_va_") {
        return Some(Builtin::Unavailable(dialect.lacks("variadic functions")));
    }
    if matches!(&*text, "__builtin_trap" | "__builtin_debugtrap") {
        return Some(Builtin::Unavailable("SPIR-V for OpenCL has no instruction that stops a kernel".into()));
    }
    if !dialect.has_opencl_library() && !is_the_compilers(&text) {
        return None;
    }
    type_names::lookup(&text, dialect).or_else(|| {
        let gate = table::find(spelling::split(&text, dialect).0)?.gate;
        Some(if gate.admits(dialect) {
            Builtin::Function(BuiltinFunction(name))
        } else {
            Builtin::needs(&text, gate, dialect)
        })
    })
}

/// The type of OpenCL that has this name, such as `uint` or `memory_order`.
pub(crate) fn type_named(name: Symbol, dialect: &Dialect) -> Option<Type> {
    match dialect.has_opencl_library().then(|| type_names::lookup(&name.text(), dialect))? {
        Some(Builtin::Type(ty)) => Some(ty),
        _ => None,
    }
}

fn is_the_compilers(name: &str) -> bool {
    ["__builtin_", "__sync_", "__atomic_", "__c11_atomic_", "__opencl_atomic_", "__scoped_atomic_"]
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

/// Whether it is one of those that take types, which clang has as keywords or templates.
pub(crate) fn is_builtin_of_cpp(name: &str) -> bool {
    TypeTrait::named(name).is_some()
        || matches!(
            name,
            "__builtin_addressof" | "__builtin_bit_cast" | "__make_integer_seq" | "__type_pack_element"
        )
}

/// `__has_builtin`, which asks about the compiler's builtins and not about OpenCL's library.
pub fn has_builtin(name: Symbol, dialect: &Dialect) -> bool {
    if dialect.language == Language::Cpp && is_builtin_of_cpp(&name.text()) {
        return true;
    }
    is_the_compilers(&name.text())
        && (dialect.keywords().contains(name) || matches!(lookup(name, dialect), Some(Builtin::Function(_))))
}
