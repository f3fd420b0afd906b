//! A module as files. Making them needs nothing of the output folder, so any thread can do it.

use std::path::Path;

use spvc_db::{Module, Output};

use super::manifest::{Hashes, ModuleRecord, hash_of, hexadecimal};
use super::reflection;
use crate::project::UnitPlan;
use crate::report::Result;

pub struct Rendered<'a> {
    pub record: ModuleRecord,
    pub(super) bytes: &'a [u8],
    /// Each with its extension.
    pub(super) reflections: Vec<(&'static str, String)>,
}

impl<'a> Rendered<'a> {
    pub fn all(unit_name: &str, plan: &UnitPlan, modules: &'a [Module]) -> Result<Vec<Self>> {
        modules.iter().map(|module| Self::new(unit_name, plan, module)).collect()
    }

    fn new(unit_name: &str, plan: &UnitPlan, module: &'a Module) -> Result<Self> {
        let path = path_of(unit_name, plan.output, module);
        let mut reflections = Vec::new();
        for form in plan.options.reflections() {
            reflections.push((form.extension(), reflection::text(module, Path::new(&path), form)?));
        }
        let kernels = module.kernels.iter();
        let hashes = Hashes {
            module: hexadecimal(module.hash),
            kernels: kernels
                .clone()
                .map(|kernel| (kernel.name.clone(), hexadecimal(kernel.code_hash)))
                .collect(),
            reflections: reflections
                .iter()
                .map(|(kind, text)| (kind.to_string(), hash_of(text.as_bytes())))
                .collect(),
        };
        let kernels = kernels.map(|kernel| kernel.name.clone()).collect();
        let record = ModuleRecord { path, kernels, requirements: module.requirements.clone(), hashes };
        Ok(Self { record, bytes: &module.bytes, reflections })
    }
}

/// Within the output folder.
pub(super) fn path_of(unit_name: &str, output: Output, module: &Module) -> String {
    match module.kernels.first() {
        Some(kernel) if output == Output::ProgramPerKernel => {
            // An `asm` label can give a kernel any name at all.
            let is_unfit = |character: char| matches!(character, '/' | '\\') || character.is_control();
            format!("{unit_name}/{}.spv", kernel.name.replace(is_unfit, "_"))
        }
        _ => format!("{unit_name}.spv"),
    }
}
