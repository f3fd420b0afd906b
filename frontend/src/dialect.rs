//! Everything besides its tokens and its file scope that gives a function its meaning.

use bitflags::bitflags;
pub use spvc_backend::Target;

pub use crate::builtins::Feature;
use crate::types::{AddressSpace, Scalar, Type};

/// Results are shared between units of one dialect, so `-D`, `-I` and paths have no place here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub version: Version,
    pub target: Target,
    pub code: CodeOptions,
}

/// A version of OpenCL C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    Cl10,
    Cl11,
    #[default]
    Cl12,
    Cl20,
    Cl30,
}

bitflags! {
    /// The build options that change the generated code, with all that they imply.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct CodeOptions: u16 {
        const SINGLE_PRECISION_CONSTANT = 1 << 0;
        const MAD_ENABLE = 1 << 1;
        const NO_SIGNED_ZEROS = 1 << 2;
        const UNSAFE_MATH = 1 << 3;
        const FINITE_MATH_ONLY = 1 << 4;
        const FAST_RELAXED_MATH = 1 << 5;
        /// `-fwrapv`: signed arithmetic wraps.
        const WRAPPING_SIGNED = 1 << 6;
    }
}

impl Dialect {
    /// Whether programs may use an extension or optional feature.
    pub fn has(&self, feature: Feature) -> bool {
        feature.exists_in(self.version)
    }

    /// Where a pointer points when its declaration does not say.
    pub fn default_pointee_space(&self) -> AddressSpace {
        if self.has(Feature::GenericAddressSpace) { AddressSpace::Generic } else { AddressSpace::Private }
    }

    /// `size_t` and `uintptr_t`.
    pub fn size_type(&self) -> Type {
        Type::scalar(if self.target == Target::Spirv64 { Scalar::ULong } else { Scalar::UInt })
    }

    /// `ptrdiff_t` and `intptr_t`.
    pub fn difference_type(&self) -> Type {
        Type::scalar(if self.target == Target::Spirv64 { Scalar::Long } else { Scalar::Int })
    }
}
