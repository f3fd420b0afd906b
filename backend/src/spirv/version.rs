//! SPIR-V's versions. A module has the lowest that its code allows, so that the most devices take it.

use std::fmt;

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SpirvVersion {
    #[default]
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    V1_4,
    V1_5,
    V1_6,
}

impl SpirvVersion {
    pub const ALL: [Self; 7] =
        [Self::V1_0, Self::V1_1, Self::V1_2, Self::V1_3, Self::V1_4, Self::V1_5, Self::V1_6];

    /// Reads `1.4` and the like.
    pub fn named(name: &str) -> Option<Self> {
        let &[b'1', b'.', minor] = name.as_bytes() else { return None };
        Self::ALL.get(usize::from(minor.checked_sub(b'0')?)).copied()
    }

    /// As a module's header has it.
    pub(crate) fn word(self) -> u32 {
        1 << 16 | (self as u32) << 8
    }
}

impl fmt::Display for SpirvVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "1.{}", *self as u32)
    }
}
