//! The versions and features that builtins wait for.

use std::fmt;

use crate::dialect::{Dialect, Feature, Language, Version};

/// What a dialect needs in order to have a builtin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gate {
    Since(Version),
    With(Feature),
    /// An extension that is older than the version which this part of it needs.
    SinceWith(Version, Feature),
    AnyOf(&'static [Feature]),
    Cpp,
}

pub(super) const ALWAYS: Gate = Gate::Since(Version::Cl10);
pub(super) const CL_1_1: Gate = Gate::Since(Version::Cl11);
pub(super) const CL_1_2: Gate = Gate::Since(Version::Cl12);
pub(super) const CPP: Gate = Gate::Cpp;
pub(super) const CL_2_0: Gate = Gate::Since(Version::Cl20);
pub(super) const SUB_GROUPS_2_0: Gate = Gate::SinceWith(Version::Cl20, Feature::SubGroups);

impl Gate {
    pub fn admits(self, dialect: &Dialect) -> bool {
        match self {
            Gate::Since(version) => dialect.version >= version,
            Gate::With(Feature::SubGroups) => {
                [Feature::SubGroups, Feature::CoreSubGroups, Feature::IntelSubGroups]
                    .into_iter()
                    .any(|source| dialect.has(source))
            }
            Gate::With(feature) => dialect.has(feature),
            Gate::SinceWith(version, feature) => {
                dialect.version >= version && Gate::With(feature).admits(dialect)
            }
            Gate::AnyOf(features) => features.iter().any(|&feature| dialect.has(feature)),
            Gate::Cpp => dialect.language == Language::Cpp && dialect.has(Feature::GenericAddressSpace),
        }
    }

    /// What would open it in a dialect that it does not admit.
    pub fn remedy(self, dialect: &Dialect) -> String {
        match self {
            Gate::With(feature) | Gate::AnyOf(&[feature, ..]) if feature.exists_in(dialect.version) => {
                dialect.lack_of(feature)
            }
            Gate::SinceWith(version, feature) if dialect.version >= version => dialect.lack_of(feature),
            _ => None,
        }
        .unwrap_or_else(|| self.to_string())
    }
}

/// What would open the gate.
impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (version, feature) = match *self {
            Gate::Since(version) | Gate::SinceWith(version, _) => (version, None),
            Gate::With(feature) => (feature.since(), Some(feature)),
            Gate::AnyOf(features) => (features[0].since(), Some(features[0])),
            Gate::Cpp => return f.write_str("C++ for OpenCL"),
        };
        let number = match version {
            Version::Cl10 => "1.0",
            Version::Cl11 => "1.1",
            Version::Cl12 => "1.2",
            Version::Cl20 => "2.0",
            Version::Cl30 => "3.0",
            Version::Cl31 => "3.1",
        };
        write!(f, "`-cl-std=CL{number}` or later")?;
        feature.map_or(Ok(()), |feature| write!(f, ", for `{}`", feature.name()))
    }
}
