//! The optional capabilities that a module needs. Their lines are found only on request, since that is costly.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use spvc_backend::Needs;
use spvc_frontend::dialect::Feature;

use crate::Location;

/// A capability of SPIR-V that not every device has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Need {
    /// As `OpCapability` names it.
    pub capability: String,
    /// The option that turns it off, and undefines its macros.
    pub option: String,
    /// `None` in a module that was linked or read from a file.
    pub(crate) cause: Option<Cause>,
}

/// The linkage name of a definition, and a token in it.
pub(crate) type Cause = (String, u32);

pub(crate) fn optional(needs: Needs) -> Vec<Need> {
    let optional =
        needs.capabilities.into_iter().filter(|&(capability, _)| !Feature::behind(capability).is_empty());
    let needs = optional.map(|(capability, cause)| {
        let switches: Vec<_> = Feature::behind(capability).iter().map(|feature| feature.name()).collect();
        Need {
            capability: format!("{capability:?}"),
            option: format!("-cl-ext=-{}", switches.join(",-")),
            cause: cause.map(|cause| (cause.definition, cause.at.0)),
        }
    });
    needs.collect()
}

/// The causes that have been located, which go to the disk cache with their compilation. They follow from the
/// rest of it, so they play no part in comparisons.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct LocatedCauses(Mutex<Vec<(Cause, Location)>>);

impl LocatedCauses {
    pub fn get_or_find(&self, cause: &Cause, find: impl FnOnce() -> Option<Location>) -> Option<Location> {
        if let Some((_, location)) = self.0.lock().ok()?.iter().find(|(known, _)| known == cause) {
            return Some(location.clone());
        }
        let location = find()?;
        self.0.lock().ok()?.push((cause.clone(), location.clone()));
        Some(location)
    }

    pub fn locations_mut(&mut self) -> impl Iterator<Item = &mut Location> {
        self.0.get_mut().into_iter().flatten().map(|(_, location)| location)
    }
}

impl Clone for LocatedCauses {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().map(|causes| causes.clone()).unwrap_or_default()))
    }
}

impl PartialEq for LocatedCauses {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for LocatedCauses {}
