//! What the language declares before a program begins: types, constants, macros and functions.

use std::sync::Arc;

use crate::dialect::{Dialect, Version};
use crate::syntax::Symbol;
use crate::types::Type;

/// An extension, or an optional feature of OpenCL C 3.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    GenericAddressSpace,
    ProgramScopeGlobalVariables,
    ReadWriteImages,
}

impl Feature {
    /// The extension that `#pragma OPENCL EXTENSION` names.
    pub fn from_name(_name: &str) -> Option<Feature> {
        None
    }

    pub fn exists_in(self, version: Version) -> bool {
        version >= Version::Cl20
    }
}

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

/// A name in the table of builtin functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinFunction(Symbol);

impl BuiltinFunction {
    pub fn name(self) -> Symbol {
        self.0
    }
}

/// What overload resolution needs to know of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    /// Decayed and unqualified.
    pub ty: Type,
    /// An integer constant, which converts to a sampler.
    pub is_constant: bool,
    /// A null pointer constant, which converts to any pointer and to an event.
    pub is_null: bool,
}

/// One overload of a builtin function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overload {
    pub function: BuiltinFunction,
    /// One for each argument of the call, those of a variadic function promoted.
    pub parameters: Arc<[Type]>,
    pub result: Type,
}

/// Why a call has no overload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub message: String,
    pub help: Vec<String>,
}

pub type Resolution = Result<Overload, Mismatch>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoBest {
    NoneViable,
    Ambiguous,
}

pub fn lookup(_name: Symbol, _dialect: &Dialect) -> Option<Builtin> {
    None
}

pub fn resolve(function: BuiltinFunction, _arguments: &[Argument], _dialect: &Dialect) -> Resolution {
    Err(Mismatch { message: format!("`{}` has no overloads", function.name()), help: Vec::new() })
}

/// The index of the best of a program's own `overloadable` functions, given their parameters.
pub fn best_overload(_candidates: &[&[Type]], _arguments: &[Argument]) -> Result<usize, NoBest> {
    Err(NoBest::NoneViable)
}

/// What follows the name in the `#define` of a predefined macro: ` 120`, or `(x) (x)` if it has parameters.
pub fn predefined_macro(_name: &str, _dialect: &Dialect) -> Option<&'static str> {
    None
}

/// `__has_builtin`.
pub fn has_builtin(_name: Symbol, _dialect: &Dialect) -> bool {
    false
}
