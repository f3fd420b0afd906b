//! What a function's code needs from its module. The linker gives each an id, which may differ from instance to
//! instance.

use serde::{Deserialize, Serialize};
use spirv::BuiltIn;

use super::data::DatumName;
use super::flow::Class;
use super::shape::Space;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reference {
    /// By its number among the flow's calls.
    Callee(u32),
    Library(Box<str>),
    /// `GLSL.std.450`.
    InstructionSet,
    Region(Class, Space),
    /// As a variable of the reference's type.
    Image(Class),
    /// By its position among the class's.
    Sampler(Class, usize),
    Builtin(BuiltIn),
    Launch(Launch),
    /// The constant for `get_work_dim`.
    Dimensions,
    /// A word of local memory for each work-item.
    Exchange,
    /// A struct of one member, which carries a decoration that a pointer cannot.
    Block(Qualifier),
    /// The constant offset of a variable or a literal in the module's data.
    Datum(DatumName),
    /// The constant by which the host knows a string, with the sizes of the values that follow it.
    Format(DatumName, u64, Box<[u32]>),
    /// The constant size of the buffer for `printf`, in words.
    PrintfWords,
    /// The same for any string of the module's data, once its offset is added.
    AllStrings(Box<[u32]>),

    // Only entry points have the rest.
    /// The kernel's instance for a driver that fuses `Fma`.
    FusedKernel,
    /// The constant offset of the [table of relocations](super::relocation) in the module's data.
    Relocations,
    PushConstants,
    Uniforms,
    /// The constant offset, in bytes, of a `local` argument in its region.
    LocalArgument(u32),
    /// The constant size of a work-group.
    GroupSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Qualifier {
    ReadOnly,
    Coherent,
}

/// What is the same for a whole launch. An entry point copies what its kernel needs to private variables, so that
/// functions do not depend on where a kernel has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Launch {
    Pushed(PushConstantKind),
    LocalSize,
}

/// What the host gives for a whole launch, in the order of the push constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PushConstantKind {
    ConstantData,
    PrintfBuffer,
    RegionOffset,
    RegionGroupOffset,
    GlobalOffset,
    GlobalSize,
    EnqueuedLocalSize,
    NumWorkgroups,
}

impl From<PushConstantKind> for Launch {
    fn from(kind: PushConstantKind) -> Self {
        Self::Pushed(kind)
    }
}

impl Launch {
    /// Two for an address, and three for the others.
    pub fn words(self) -> u32 {
        use PushConstantKind::*;
        if matches!(self, Launch::Pushed(ConstantData | PrintfBuffer)) { 2 } else { 3 }
    }
}
