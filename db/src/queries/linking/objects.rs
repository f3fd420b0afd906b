//! What the back end needs besides the objects to link them for Vulkan: the settings, the library and the device's limits.

use spvc_backend::{
    Module, ObjectError, Position, Prepared, PreparedDefinitions, Requirement, SourceLine, VulkanSettings,
};

use super::linker::objection_for_vulkan;
use crate::Options;
use crate::queries::Db;
use crate::queries::library::Library;

pub(crate) struct VulkanLinker<'a> {
    options: &'a Options,
    settings: VulkanSettings,
    library: &'a Library,
}

impl<'a> VulkanLinker<'a> {
    /// From the options of each input. `None` unless one is for Vulkan. The settings hold for the whole module, so its
    /// arithmetic is as strict as any input asks.
    pub fn new(db: &'a dyn Db, inputs: impl IntoIterator<Item = &'a Options>) -> Option<Self> {
        let mut all = inputs.into_iter().filter_map(|options| Some((options, options.vulkan_settings()?)));
        let (options, mut settings) = all.next()?;
        for (_, other) in all {
            settings.relaxed_math &= other.relaxed_math;
            settings.exact_division |= other.exact_division;
            settings.preserve_specials |= other.preserve_specials;
        }
        Some(Self { options, settings, library: &db.shared().library })
    }

    pub fn link(&self, objects: &[impl AsRef<[u8]>], splits: bool) -> Result<Vec<Module>, Vec<ObjectError>> {
        spvc_backend::link_objects_for_vulkan(objects, splits, self, &self.settings)
    }
}

impl PreparedDefinitions for VulkanLinker<'_> {
    fn prepared(&self, name: &str) -> Option<&Prepared> {
        self.library.function(name)
    }

    fn objection_to(&self, requirement: Requirement) -> Option<String> {
        objection_for_vulkan(self.options, &self.options.dialect, requirement)
    }

    fn lines(&self, _: &str, _: &[Position]) -> Vec<SourceLine> {
        Vec::new()
    }
}
