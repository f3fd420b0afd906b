//! Structs and unions: who they are, and what a unit defines them to be.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use spvc_backend::SharedStruct;

use super::{Layout, Path, Type, TypeTables};
use crate::fingerprint::Fingerprint;
use crate::syntax::Symbol;

/// The identity of a struct or union. It is a path, never a position or a layout, so it survives edits and
/// is the same in every unit that includes the declaration. Each unit has its own definition of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecordId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecordKind {
    Struct,
    Union,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecordOwner {
    File,
    /// The function or variable in whose body or parameters it is declared, and how many records were
    /// declared there before it.
    Body(Symbol, u32),
    /// The record among whose members it is defined without a tag.
    Record(RecordId),
    /// A class of C++, whose whole identity this is.
    Path(Path),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecordName {
    Tag(Symbol),
    /// It has no tag, and this is the first name that its declaration declares.
    Declarator(Symbol),
    /// It has no name at all, and this many such records of its owner come before it.
    Ordinal(u32),
}

impl RecordId {
    pub fn new(kind: RecordKind, owner: RecordOwner, name: RecordName) -> Self {
        Self(TypeTables::with(|tables| tables.records.intern((kind, owner, name))))
    }

    fn identity(self) -> (RecordKind, RecordOwner, RecordName) {
        TypeTables::with(|tables| tables.records.get(self.0))
    }

    pub fn kind(self) -> RecordKind {
        self.identity().0
    }

    pub fn owner(self) -> RecordOwner {
        self.identity().1
    }

    pub fn name(self) -> RecordName {
        self.identity().2
    }
}

impl RecordKind {
    pub fn keyword(self) -> &'static str {
        match self {
            RecordKind::Struct => "struct",
            RecordKind::Union => "union",
        }
    }
}

impl fmt::Display for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.name() {
            _ if let RecordOwner::Path(path) = self.owner() => path.fmt(f),
            RecordName::Tag(tag) => write!(f, "{} {tag}", self.kind().keyword()),
            RecordName::Declarator(name) => write!(f, "{name}"),
            RecordName::Ordinal(_) => write!(f, "unnamed {}", self.kind().keyword()),
        }
    }
}

impl fmt::Debug for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.identity().fmt(f)
    }
}

#[derive(Debug)]
pub struct Record {
    pub id: RecordId,
    pub fields: Box<[Field]>,
    pub layout: Layout,
    /// How many of its bytes are its own, and all that copying or clearing it may touch. A class of C++ can
    /// lend the padding at its end to a class that derives from it, and an empty one has none at all.
    pub data_size: u64,
    pub class: ClassLayout,
    /// Whether an object must be built where it is to stay, since its class has its own way to copy or
    /// destroy it. It is never an argument: its address is.
    pub is_pinned: bool,
    /// The records that it holds by value, each once.
    pub nested: Box<[Arc<Record>]>,
    /// For each member's name, the field that is that member or, being anonymous, holds it.
    pub members: FxHashMap<Symbol, u32>,
    /// How many levels of arrays and records lie within it, itself included.
    pub depth: u32,
    /// Whether it holds anything `const`, at any depth, and so cannot be assigned to.
    pub has_const_member: bool,
    /// Whether it holds anything `mutable`, at any depth.
    pub has_mutable_member: bool,
    /// Covers the fields, the layout and all that is nested.
    pub fingerprint: Fingerprint,
    /// Set when a function that uses it is first lowered. `None` if each function must declare it.
    pub(crate) shared: OnceLock<Option<Box<SharedRecord>>>,
}

/// A struct that is lowered once for all the functions that use it.
#[derive(Debug)]
pub(crate) struct SharedRecord {
    pub ir: SharedStruct,
    /// For each field, the member of the IR's struct that it is.
    pub field_members: Arc<[Option<u32>]>,
    /// How many structs deep the IR's is.
    pub depth: u32,
}

/// What the Itanium ABI needs to know of a class to place it in another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClassLayout {
    /// It has a size, but no data. No struct of C is.
    pub is_empty: bool,
    pub is_packed: bool,
    /// It is no POD of C++03, so as a base it leaves the padding at its end to what follows.
    pub lends_padding: bool,
    /// The room that it takes as a base, unless it is empty: the ABI's `nvsize`.
    pub base_size: u64,
    /// The size of the largest empty class that it is or holds.
    pub largest_empty: u64,
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Record {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// `None` for an anonymous struct or union, and for a base class. The bases come first.
    pub name: Option<Symbol>,
    /// It has no address space. The last field of a struct may be an array of no or of unknown length.
    pub ty: Type,
    pub offset: u64,
    /// What `aligned`, `packed` and `#pragma pack` have made of its type's.
    pub alignment: u64,
    /// With `[[no_unique_address]]`, only the [`Record::data_size`] of its class is its own.
    pub is_overlapping: bool,
    pub is_mutable: bool,
    /// A bit-field's offset is that of its first byte. In C its type is the one that it is promoted to.
    pub bits: Option<BitRange>,
}

/// Where a bit-field lies, counting from the least significant bit of its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitRange {
    pub start: u8,
    pub width: u8,
    pub is_signed: bool,
    /// The type that it is declared with, which overloads and `_Generic` see.
    pub declared: Type,
}

impl BitRange {
    /// How many bytes it touches.
    pub fn bytes(self) -> u64 {
        u64::from(self.start + self.width).div_ceil(8)
    }
}
