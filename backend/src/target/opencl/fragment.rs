//! One definition as SPIR-V words with ids of its own. It is what the database keeps of a function, and all that linking
//! reads, so an edit costs one new fragment and a copy of the others.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::OnceLock;

use smol_str::SmolStr;

use super::contraction::Contraction;
use super::entry_point::EntryPoint;
use super::requirements::Requirement;
use super::words::Words;
use crate::ContentHash;
use crate::ir::{AddressSpace, Identity, Position, Source, Usage};

/// One emitted definition. It names all that it shares with others, so it holds in any module.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub(crate) code: Code,
    /// Only what a kernel reaches is ever asked for it.
    pub(super) hash: OnceLock<ContentHash>,
    pub(crate) at: Position,
    /// Where each of the references is first made.
    pub(crate) reference_positions: Vec<Position>,
    /// Where each of the requirements first arises.
    pub(super) requirement_positions: Vec<Position>,
    /// Empty unless source lines are wanted.
    pub(crate) line_sites: Vec<LineSite>,
    pub(crate) errors: Vec<(Position, String)>,
    pub(crate) nested: Vec<Fragment>,
    /// The definition that it is nested in, whose tokens its positions count.
    pub(crate) owner: Option<SmolStr>,
}

/// An instruction of a function's body that an `OpLine` may precede.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineSite {
    pub word: usize,
    /// Of its block.
    pub label: u32,
    pub at: Position,
}

/// Ids count from zero: the declarations, and then the function, its parameters, its blocks and its results.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Code {
    pub name: SmolStr,
    pub source: Source,
    pub requirements: Vec<Requirement>,
    pub id_count: u32,
    pub declarations: Vec<Declaration>,
    /// Their instructions, each with zero for its result.
    pub declaration_words: Words,
    pub identities: Vec<Identity>,
    pub references: Vec<Reference>,
    /// The ids of its variables at module scope, builtin ones included.
    pub variables: Vec<(u32, AddressSpace)>,
    /// The names of those that last from one kernel to the next.
    pub static_names: Vec<SmolStr>,
    pub names: Words,
    pub annotations: Words,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Declaration {
    Shared(Span),
    Static(Span),
    /// With an index into [`Code::identities`].
    Identified(Span, u32),
    /// An index into [`Code::references`].
    Reference(u32),
}

/// The spans and indexes follow from the order of the declarations, so hashing them would only take time.
impl Hash for Declaration {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(self).hash(hasher);
    }
}

/// One instruction of [`Code::declaration_words`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub start: u32,
    pub length: u16,
    /// Which of its words is the result.
    pub result: u8,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

#[derive(Clone, Debug, Hash)]
pub(crate) struct Reference {
    pub name: SmolStr,
    pub usage: Usage,
    /// The id of the function type, or of the pointer type, that it is used as.
    pub ty: u32,
}

#[derive(Clone, Debug, Hash)]
pub(crate) enum Kind {
    Function(Box<FunctionCode>),
    Variable { id: u32, ty: u32, space: AddressSpace },
    Types,
}

/// A function, in the parts between which linking may add instructions.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct FunctionCode {
    pub id: u32,
    pub ty: u32,
    pub result: u32,
    pub parameter_count: u32,
    pub kernel: Option<EntryPoint>,
    pub contraction: Contraction,
    pub parameter_names: Words,
    pub parameter_annotations: Words,
    /// `OpFunction` and the parameters.
    pub signature: Words,
    /// The first label and the variables.
    pub prologue: Words,
    pub body: Words,
}

impl Fragment {
    pub fn name(&self) -> &str {
        &self.code.name
    }

    pub fn hash(&self) -> ContentHash {
        *self.hash.get_or_init(|| ContentHash::of(&self.code))
    }

    /// The names of the functions and variables that it uses. A name may come more than once.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        let parts = std::iter::once(self).chain(&self.nested);
        parts.flat_map(|part| &part.code.references).map(|reference| &*reference.name)
    }

    pub(crate) fn enqueues(&self) -> bool {
        self.code.references.iter().any(|reference| reference.usage == Usage::Enqueue)
    }

    /// Where it first uses a function or a variable.
    pub fn position_of(&self, name: &str) -> Option<Position> {
        Some(self.reference_positions[self.references().position(|used| used == name)?])
    }

    /// The name of the definition whose tokens its positions count.
    pub(crate) fn definition(&self) -> &str {
        self.owner.as_deref().unwrap_or(self.name())
    }

    pub(crate) fn requirements(&self) -> impl Iterator<Item = (Requirement, Position)> {
        self.code.requirements.iter().copied().zip(self.requirement_positions.iter().copied())
    }

    pub(crate) fn function(&self) -> Option<&FunctionCode> {
        if let Kind::Function(function) = &self.code.kind { Some(function) } else { None }
    }

    /// Of its function, if it has one.
    pub(crate) fn word_count(&self) -> usize {
        self.function().map_or(0, |code| code.signature.len() + code.prologue.len() + code.body.len())
    }

    pub(crate) fn kernel(&self) -> Option<&EntryPoint> {
        self.function()?.kernel.as_ref()
    }
}
