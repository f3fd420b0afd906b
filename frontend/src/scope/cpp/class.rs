//! Classes, and enums as the scopes of their enumerators.

use std::sync::Arc;

use bitflags::bitflags;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Frame, Function, Overloads, Spot};
use crate::lex::CallCautions;
use crate::scope::Entity;
use crate::syntax::{Symbol, TokenIndex};
use crate::types::{Arguments, Path, Record, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub path: Path,
    /// Its own name, which it has as a member too.
    pub tag: Option<Symbol>,
    pub at: Spot,
    /// That of its members.
    pub frame: Frame,
    /// For an instance, the arguments of the template or of the partial specialization that made it.
    pub bindings: Option<Arguments>,
    pub members: FxHashMap<Symbol, Member>,
    /// They are the first fields of the record, and the data members the rest.
    pub bases: Vec<Base>,
    pub data: Vec<DataMember>,
    /// How many base subobjects it has, at any depth.
    pub base_count: u32,
    /// Classes, functions and templates.
    pub friends: FxHashSet<Path>,
    /// Those that it declares, which argument-dependent lookup finds.
    pub friend_functions: FxHashMap<Symbol, Overloads>,
    /// The bases whose constructors it inherits.
    pub inherits: Vec<Path>,
    pub traits: ClassTraits,
    pub cautions: CallCautions,
    /// `None` until its closing brace, and for an enum.
    pub record: Option<Arc<Record>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visibility {
    #[default]
    Public,
    Protected,
    Private,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub entity: Entity,
    /// Each function has its own.
    pub visibility: Visibility,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Base {
    pub class: Path,
    pub visibility: Visibility,
    /// Unqualified lookup does not look into a base that a template's parameter chose.
    pub is_dependent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DataMember {
    /// `None` for an anonymous union or struct.
    pub name: Option<Symbol>,
    /// It may be a reference.
    pub ty: Type,
    pub is_mutable: bool,
    pub visibility: Visibility,
    /// The `=` or `{` of its default initializer.
    pub initializer: Option<TokenIndex>,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ClassTraits: u16 {
        // Each of these four holds only if it does for every subobject, and spares overload resolution.
        /// Default-initialization is allowed, and does nothing.
        const STARTS_BARE = 1 << 0;
        /// Any object of the class can be copied, bit by bit.
        const COPIES_BITS = 1 << 1;
        const ASSIGNS_BITS = 1 << 2;
        /// Destruction is allowed, and does nothing.
        const ENDS_BARE = 1 << 3;

        const AGGREGATE = 1 << 4;
        const EMPTY = 1 << 5;
        /// A subobject is a pointer to a member, whose null is not all zeros.
        const HOLDS_MEMBER_POINTER = 1 << 6;
        const HOLDS_REFERENCE = 1 << 14;
        const FINAL = 1 << 7;
        const ENUM = 1 << 11;
        const STANDARD_LAYOUT = 1 << 12;
        /// It declares an enum whose enumerators may be given after its closing brace.
        const HAS_OPAQUE_ENUM = 1 << 13;
        const SCOPED_ENUM = 1 << 8;
        const FIXED_ENUM = 1 << 9;
        /// Its fixed type is a [`Type::twin`], which the enum's own type does not record.
        const TWIN_ENUM = 1 << 15;
        /// An enum that is declared without its enumerators.
        const OPAQUE_ENUM = 1 << 10;
    }
}

impl Class {
    pub fn new(path: Path, at: Spot, frame: Frame) -> Self {
        Self {
            path,
            tag: path.name().filter(|_| path.is_tagged()),
            at,
            frame,
            bindings: None,
            members: FxHashMap::default(),
            bases: Vec::new(),
            data: Vec::new(),
            base_count: 0,
            friends: FxHashSet::default(),
            friend_functions: FxHashMap::default(),
            inherits: Vec::new(),
            traits: ClassTraits::empty(),
            cautions: CallCautions::empty(),
            record: None,
        }
    }

    pub fn is(&self, traits: ClassTraits) -> bool {
        self.traits.contains(traits)
    }

    pub fn is_enum(&self) -> bool {
        self.is(ClassTraits::ENUM)
    }

    pub fn is_union(&self) -> bool {
        self.path.is_union()
    }

    /// The member functions of a name that the class itself declares.
    pub fn functions(&self, name: Symbol) -> &[Arc<Function>] {
        self.members.get(&name).map_or(&[], |member| member.entity.functions())
    }

    /// The bases and data members, as the record numbers them.
    pub fn subobject_count(&self) -> u32 {
        (self.bases.len() + self.data.len()) as u32
    }

    /// `None` for a base.
    pub fn data_member(&self, field: u32) -> Option<&DataMember> {
        self.data.get((field as usize).checked_sub(self.bases.len())?)
    }

    pub fn subobject_type(&self, field: u32) -> Type {
        self.data_member(field).map_or_else(|| self.bases[field as usize].class.ty(), |member| member.ty)
    }
}

impl Visibility {
    pub fn name(self) -> &'static str {
        match self {
            Visibility::Public => "public",
            Visibility::Protected => "protected",
            Visibility::Private => "private",
        }
    }
}
