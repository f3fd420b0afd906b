//! What a name can stand for, in any of the languages. Lookup gives an entity, and two bodies that were given equal
//! ones mean the same.

use std::sync::Arc;

use super::COverloads;
use super::cpp::{Function, Nominator, Overloads, Product, Sort, Variable};
use crate::builtins::{Builtin, BuiltinFunction};
use crate::diagnostic::NameKind;
use crate::syntax::Symbol;
use crate::tree::Constant;
use crate::types::{Arguments, Opaque, Path, RecordId, Signature, TemplateArgument, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Entity {
    Type(Type),
    /// An enumerator, a template's argument or a sampler, which has bits but no storage.
    Constant(Type, u64),
    /// A sampler that is only declared so far. It cannot be used until its definition gives the bits.
    ExternSampler(Type),
    Builtin(BuiltinFunction),

    // A function or variable of C has no tokens to be read again. So it holds no place, and a body that uses it stays
    // valid however its declaration is spelled.
    CVariable(CVariable),
    CFunction(CFunction),
    /// Functions with the `overloadable` attribute.
    COverloads(COverloads),

    // Only C++ has the rest.
    /// A template's argument that is a pointer or a reference to a variable.
    Address(Type, Path),
    Variable(Arc<Variable>),
    /// A static of an enclosing function, with the type that it is declared with.
    Static(Arc<Variable>, Type),
    /// A structured binding, or a member of an anonymous union, in a namespace. The route is of fields, or is one index.
    Part(Arc<Variable>, Arc<[u32]>),
    Functions(Overloads),
    Template(Path, Product),
    Namespace(Path),
    /// Stands for the using-directives of a scope that has any, under `sym::USING_DIRECTIVE`.
    Nominated(Nominator),
    /// A data member, by the fields that lead to it through anonymous unions and structs.
    Field(Path, Arc<[u32]>),
    /// A value or a template that waits for a template's arguments, with its pattern.
    Dependent(Sort, Type),
    Pack(Sort, Arguments),
    /// A variable of an enclosing function that is not captured, so that only its type can be used, and its value if
    /// that is known.
    Uncaptured {
        declared: Type,
        /// Whether it would be `const` if it were captured.
        is_const: bool,
        value: Option<Arc<Constant>>,
    },
    /// The fields of a closure that hold a variable or, if there is a count, a pack.
    Captured {
        first: u32,
        count: Option<u32>,
        is_static: bool,
    },
}

impl Entity {
    /// `None` for one that the dialect lacks.
    pub fn of_builtin(builtin: Builtin) -> Option<Self> {
        match builtin {
            Builtin::Type(ty) => Some(Entity::Type(ty)),
            Builtin::Constant(ty, bits) => Some(Entity::Constant(ty, bits)),
            Builtin::Function(function) => Some(Entity::Builtin(function)),
            Builtin::Unavailable(_) => None,
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(
            self,
            Entity::Builtin(_) | Entity::CFunction(_) | Entity::COverloads(_) | Entity::Functions(_)
        )
    }

    /// Whether it could stand where a name of this kind was unknown.
    pub fn may_be(&self, kind: NameKind) -> bool {
        match kind {
            NameKind::Value => !self.is_function(),
            NameKind::Function => self.is_function(),
            NameKind::Type => matches!(self, Entity::Type(_)),
            NameKind::Member => false,
        }
    }

    /// Whether it is a sampler, be it defined or only declared `extern`.
    pub fn is_sampler(&self) -> bool {
        let (Entity::Constant(ty, _) | Entity::ExternSampler(ty)) = self else { return false };
        ty.as_opaque() == Some(Opaque::Sampler)
    }

    pub fn uncaptured(declared: Type) -> Self {
        Entity::Uncaptured { declared, is_const: false, value: None }
    }

    /// What a template's parameter stands for.
    pub fn of_argument(sort: Sort, argument: TemplateArgument) -> Self {
        match argument {
            TemplateArgument::Type(ty) if sort == Sort::Type => Entity::Type(ty),
            // An element of an enclosing function's pack of parameters.
            TemplateArgument::Type(ty) if sort == Sort::Value && !ty.is_dependent() => Entity::uncaptured(ty),
            TemplateArgument::Type(pattern) => Entity::Dependent(sort, pattern),
            TemplateArgument::Value(ty, bits) => Entity::Constant(ty, bits),
            TemplateArgument::Address(ty, variable) => Entity::Address(ty, variable),
            TemplateArgument::Template(path) if path.is_type() => Entity::Template(path, Product::Class),
            TemplateArgument::Template(path) => Entity::Template(path, Product::Alias),
            TemplateArgument::Pack(pack) => Entity::Pack(sort, pack),
        }
    }

    /// Whether it can come before `::`.
    pub fn is_scope(&self) -> bool {
        matches!(
            self,
            Entity::Type(_)
                | Entity::Namespace(_)
                | Entity::Template(_, Product::Class | Product::Alias)
                | Entity::Dependent(Sort::Template, _)
                | Entity::Pack(Sort::Type | Sort::Template, _)
        )
    }

    pub fn overloads(&self) -> Option<&Overloads> {
        if let Entity::Functions(functions) = self { Some(functions) } else { None }
    }

    pub fn functions(&self) -> &[Arc<Function>] {
        if let Entity::Functions(functions) = self { functions } else { &[] }
    }
}

/// A variable of C, by all that a use depends on. Its name is its linkage name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CVariable {
    pub ty: Type,
    pub alignment: u64,
    /// The value, if it cannot change and is not an array.
    pub value: Option<Arc<Constant>>,
}

/// A function of C, by all that a call depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CFunction {
    pub linkage_name: Symbol,
    pub ty: Type,
    pub never_returns: bool,
}

impl CFunction {
    pub fn signature(&self) -> Signature {
        self.ty.as_function().expect("a function has a function type")
    }
}

/// What follows `struct`, `union` or `enum`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Record(RecordId),
    /// With the integer type that holds its values.
    Enum(Type),
}

impl Tag {
    pub fn ty(self) -> Type {
        match self {
            Tag::Record(id) => Type::record(id),
            Tag::Enum(ty) => ty,
        }
    }
}
