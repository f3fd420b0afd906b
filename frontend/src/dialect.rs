//! Everything besides its tokens and its file scope that gives a function its meaning.

mod features;
mod switches;

use bitflags::bitflags;
use spvc_backend::SpirvVersion;
pub use spvc_backend::Target;

pub use self::features::Feature;
pub use self::switches::FeatureSet;
use crate::syntax::Keywords;
use crate::types::{AddressSpace, Scalar, Type};

/// Results are shared between units of one dialect, so `-D`, `-I` and paths have no place here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub language: Language,
    pub version: Version,
    pub target: Target,
    pub family: Family,
    pub code: CodeOptions,
    /// What the device lacks or `-cl-ext=` turns off, with all that depends on it.
    pub switched_off: FeatureSet,
    /// The features that are [opt-in](Feature::is_opt_in), and that `-cl-ext=` names. Also the extensions that the
    /// device offers in an earlier version than their own.
    pub opted_in: FeatureSet,
    /// A hint is written only if this version of SPIR-V has it, so that it raises no module's version unasked.
    pub hints: SpirvVersion,
}

/// How the triple names the target. In the front end it changes only the predefined macros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Family {
    #[default]
    SpirV,
    Spir,
    Vulkan,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Language {
    #[default]
    OpenCl,
    /// Plain C, freestanding.
    C(Standard),
    /// C++ for OpenCL: 1.0 builds on OpenCL C 2.0, and 2021 on 3.0.
    Cpp,
}

/// An edition of C. All of C11 is accepted in each, so it only sets `__STDC_VERSION__`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Standard {
    C99,
    C11,
    #[default]
    C17,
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
    Cl31,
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
        /// The device has the embedded profile, in which `mad` may be less accurate than a product and a sum.
        const INEXACT_MAD = 1 << 11;
        /// `-ffp-contract=fast`: products and sums may be fused across statements.
        const FAST_CONTRACTION = 1 << 12;
        /// The device is of OpenCL 1.x, which takes only sequentially consistent fences.
        const SEQUENTIAL_FENCES = 1 << 13;
        /// The device takes `NoSignedWrap` only as a part of SPIR-V 1.4, and not as an extension.
        const CORE_WRAP_DECORATIONS = 1 << 14;
        /// `-g`: names and source lines.
        const DEBUG_INFORMATION = 1 << 15;
        /// `-ffp-contract=off`.
        const NO_CONTRACTION = 1 << 7;
    }
}

impl Dialect {
    /// Whether programs may use an extension or optional feature.
    pub fn has(&self, feature: Feature) -> bool {
        match self.language {
            Language::OpenCl | Language::Cpp => {
                (feature.exists_in(self.version) || self.opted_in.contains(feature)) && !self.is_off(feature)
            }
            Language::C(_) => feature.is_part_of_c(),
        }
    }

    fn is_off(&self, feature: Feature) -> bool {
        self.switched_off.contains(feature) || feature.is_opt_in() && !self.opted_in.contains(feature)
    }

    /// If a feature is switched off, the end of a sentence that names it and says what would switch it on.
    pub fn lack_of(&self, feature: Feature) -> Option<String> {
        self.is_off(feature).then(|| {
            let off = feature.prerequisites().filter(|&needed| self.switched_off.contains(needed));
            let names: Vec<_> = off.chain([feature]).map(Feature::name).collect();
            format!("`{}`, which is off; `-cl-ext=+{}` switches it on", feature.name(), names.join(",+"))
        })
    }

    /// Whether literals and overloads may have this type.
    pub fn computes_with(&self, scalar: Scalar) -> bool {
        match scalar {
            Scalar::Half => !self.switched_off.contains(Feature::Fp16),
            Scalar::Double => !self.switched_off.contains(Feature::Fp64),
            _ => true,
        }
    }

    pub fn keywords(&self) -> Keywords {
        match self.language {
            Language::OpenCl if self.version >= Version::Cl20 => Keywords::OPENCL_2,
            Language::OpenCl => Keywords::OPENCL,
            Language::C(_) => Keywords::C,
            Language::Cpp => Keywords::CPP,
        }
    }

    /// Whether OpenCL's types, functions and macros are declared before a program begins.
    pub fn has_opencl_library(&self) -> bool {
        !matches!(self.language, Language::C(_))
    }

    /// Whether OpenCL C's restrictions on C hold (6.11): no bit-fields, no `register`, no `main` and so on.
    pub fn restricts_c(&self) -> bool {
        !matches!(self.language, Language::C(_))
    }

    /// Whether types show their address spaces. Where they do not, every pointer is generic.
    pub fn names_address_spaces(&self) -> bool {
        !matches!(self.language, Language::C(_))
    }

    /// What to blame for a construct that SPIR-V lacks: the language, if that forbids it too.
    pub fn restrictor(&self) -> &'static str {
        if self.restricts_c() { "OpenCL C" } else { "SPIR-V" }
    }

    /// A note that says why a construct is refused.
    pub fn lacks(&self, construct: &str) -> String {
        format!("{} has no {construct}", self.restrictor())
    }

    /// The address space of a pointer that is made from an object in `space`.
    pub fn space_of_address(&self, space: AddressSpace) -> AddressSpace {
        if self.names_address_spaces() { space } else { AddressSpace::Generic }
    }

    /// Where string literals are. A generic pointer cannot reach constant memory.
    pub fn string_space(&self) -> AddressSpace {
        if self.names_address_spaces() { AddressSpace::Constant } else { AddressSpace::Global }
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

    /// Where a variable at file scope, or a `static` one, is if it does not say.
    pub fn program_scope_space(&self) -> Option<AddressSpace> {
        self.has(Feature::ProgramScopeGlobalVariables).then_some(AddressSpace::Global)
    }
}
