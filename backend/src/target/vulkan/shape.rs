//! All that a function's code depends on besides its own IR. Instances with equal shapes share their words.

use super::cells::{Cells, Texel};
use super::data::SamplerKey;
use super::flow::Class;
use crate::ir::AddressSpace;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// One for each class of the function's flow.
    pub classes: Vec<ClassShape>,
    /// Where each of the function's objects begins in its region, in bytes.
    pub offsets: Vec<u32>,
    /// For each of the flow's calls, the most that it reaches.
    pub calls: Vec<Convergence>,
    pub modes: Modes,
}

/// How much it matters which work-items run some code together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Convergence {
    #[default]
    None,
    /// It is a function of those work-items of a sub-group that come to it.
    Partial,
    /// All of a group must come to it, as to a barrier.
    Whole,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Modes {
    /// Work-items talk through global memory, so its accesses must be marked as coherent.
    pub is_coherent: bool,
    /// Entry points [write addresses](super::relocation) into tables, so no memory can be marked as unchanging.
    pub relocates: bool,
    /// See [`Shader::guarded`](super::shader::Shader::guarded).
    pub guards_loads: bool,
    /// The driver's `Fma` rounds once.
    pub fuses: bool,
    pub relaxed_math: bool,
    pub exact_division: bool,
    /// The library keeps its divisors in range by itself.
    pub is_library: bool,
}

/// What the pointers or the handles of one class may lead to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ClassShape {
    pub private: Option<Cells>,
    pub local: Option<Cells>,
    pub is_global: bool,
    pub must_normalize: bool,
    pub texel: Texel,
    /// Empty unless there are several.
    pub sampler_choices: Box<[SamplerKey]>,
}

/// The two address spaces whose objects lie in regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Private,
    Local,
}

impl From<Space> for AddressSpace {
    fn from(space: Space) -> Self {
        match space {
            Space::Private => Self::Private,
            Space::Local => Self::Local,
        }
    }
}

/// How a pointer is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A buffer's device address.
    Address,
    /// A word that counts a region's units.
    Index(Class, Space),
    /// The 64 bits that a pointer into a region has in memory. It is for a class that integers may come into, which
    /// must come out as they were.
    Wide(Class, Space),
    /// A device address, or a tag for one of the class's regions with an offset.
    Tagged(Class),
}

impl ClassShape {
    pub fn cells(&self, space: Space) -> Option<Cells> {
        match space {
            Space::Private => self.private,
            Space::Local => self.local,
        }
    }
}

impl Shape {
    pub fn of(&self, class: Class) -> &ClassShape {
        &self.classes[class.index()]
    }

    pub fn form(&self, space: AddressSpace, class: Option<Class>) -> Form {
        let Some(class) = class else { return Form::Address };
        let ClassShape { private, local, is_global, .. } = *self.of(class);
        match (space, private.is_some(), local.is_some()) {
            (AddressSpace::Private, ..) if is_global => Form::Wide(class, Space::Private),
            (AddressSpace::Local, ..) if is_global => Form::Wide(class, Space::Local),
            (AddressSpace::Private, ..) => Form::Index(class, Space::Private),
            (AddressSpace::Local, ..) => Form::Index(class, Space::Local),
            (AddressSpace::Generic, true, false) if !is_global => Form::Index(class, Space::Private),
            (AddressSpace::Generic, false, true) if !is_global => Form::Index(class, Space::Local),
            (AddressSpace::Generic, true, _) | (AddressSpace::Generic, _, true) => Form::Tagged(class),
            _ => Form::Address,
        }
    }
}
