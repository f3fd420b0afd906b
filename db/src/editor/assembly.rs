//! The SPIR-V of one function, as text.

use rustc_hash::FxHashSet;
use spvc_backend::{Definitions, Fragment, ModuleKind, VulkanSettings};
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::{Checked, Place};
use spvc_frontend::syntax::{Token, sym};

use super::analysis::{Analysis, Site};
use crate::queries::{Catalog, Linker};

/// A unit that defines nothing but one function, and imports the rest.
struct Alone<'a>(&'a str, &'a Fragment);

impl Definitions for Alone<'_> {
    fn fragment(&self, name: &str) -> Option<&Fragment> {
        (name == self.0).then_some(self.1)
    }

    fn is_external(&self, _: &str) -> bool {
        true
    }
}

impl<'db> Analysis<'db> {
    pub fn assembly(&self, file: &'db OpenFile, offset: usize) -> Result<Option<String>, String> {
        let Some(definition) = self.function_at(file, offset) else { return Ok(None) };
        let catalog = Catalog::new(self.db, self.unit);
        let declared = catalog.declared(definition);
        let name = declared.header.linkage_name.text();
        self.check_soundness(&catalog, definition)?;
        if let Some(settings) = self.unit.options(self.db).vulkan_settings() {
            return self.assembly_for_vulkan(definition, &name, &settings).map(Some);
        }
        let fragment = catalog.emitted(definition).fragment(self.db);
        let alone = Alone(&name, fragment.map_err(|fault| fault.text())?);
        let module = spvc_backend::link(&[&name], &alone, ModuleKind::Object, self.dialect().target)
            .map_err(|errors| Linker::new(self.db, self.unit).message(&errors[0]).text.into_string())?;
        spvc_backend::disassemble(&module.bytes).map(Some).map_err(|error| error.to_string())
    }

    fn check_soundness(&self, catalog: &Catalog<'db>, definition: u32) -> Result<(), String> {
        let declared = catalog.declared(definition);
        let is_head_sound =
            !self.scope().diagnostics.iter().any(|(item, found)| *item == declared.item && found.is_error());
        // What follows a fatal error is in the file scope, and is not checked.
        let unchecked = catalog.written.count() as usize..self.scope().definitions.len();
        let is_sound = |checked: &Checked| !checked.has_errors();
        if !is_head_sound
            || unchecked.contains(&(definition as usize))
            || !catalog.checked(definition).checked.as_deref().is_ok_and(is_sound)
        {
            return Err(format!("`{}` has no SPIR-V until its errors are mended", declared.header.name));
        }
        Ok(())
    }

    /// A function's code depends on what its callers pass. So this is the module of the first kernel that reaches it,
    /// without the other functions.
    fn assembly_for_vulkan(
        &self,
        definition: u32,
        name: &str,
        settings: &VulkanSettings,
    ) -> Result<String, String> {
        let linker = Linker::new(self.db, self.unit);
        let is_kernel = |&index: &u32| linker.catalog.declared(index).header.is_kernel();
        let mut first_error = None;
        for kernel in [definition].into_iter().chain(linker.roots()).filter(is_kernel) {
            match self.reached_from(&linker, kernel) {
                Ok(reached) if reached.contains(&definition) => {
                    let kernel = linker.catalog.declared(kernel).header.linkage_name.text();
                    let module = spvc_backend::link_for_vulkan(&[&kernel], &linker, settings)
                        .map_err(|errors| linker.message(&errors[0]).text.into_string())?;
                    let text = spvc_backend::disassemble(&module.bytes).map_err(|error| error.to_string())?;
                    return Ok(without_other_functions(&text, name));
                }
                Ok(_) => {}
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        let name = linker.catalog.declared(definition).header.name;
        Err(first_error
            .unwrap_or_else(|| format!("`{name}` has no SPIR-V for Vulkan until a kernel calls it")))
    }

    fn reached_from(&self, linker: &Linker<'db>, kernel: u32) -> Result<FxHashSet<u32>, String> {
        let (mut reached, mut pending) = (FxHashSet::from_iter([kernel]), vec![kernel]);
        while let Some(definition) = pending.pop() {
            self.check_soundness(&linker.catalog, definition)?;
            pending.extend(linker.references(definition).filter(|&used| reached.insert(used)));
        }
        Ok(reached)
    }

    /// The innermost function whose definition holds an offset, as an index into the [`Catalog`]. For a template
    /// that is its first instance.
    fn function_at(&self, file: &'db OpenFile, offset: usize) -> Option<u32> {
        let Place { item, token } = self.place_until(Site::before(file, offset + 1)?)?;
        let catalog = Catalog::new(self.db, self.unit);
        let instances = catalog.instance_indices();
        let holders = self.definitions_in(item).chain(instances).filter_map(|index| {
            let declared = catalog.declared(index);
            let is_template = declared.job.as_ref().is_some_and(|job| job.is_pattern());
            if declared.item != item || !declared.header.is_function() || is_template {
                return None;
            }
            let (own, body) = (self.item(item), declared.header.body?);
            // A lambda, or a member of a local class.
            let is_nested = declared.job.is_some() && body != own.body_start;
            let tokens = declared.header.at.0 as usize..=end_of_braces(&own.tokens, body.0 as usize);
            (!is_nested || tokens.contains(&(token.0 as usize))).then_some((std::cmp::Reverse(body), index))
        });
        let is_within = self.sources(item).next_back().is_some_and(|last| offset <= last.site.bytes().end);
        holders.min().map(|(_, index)| index).filter(|_| is_within)
    }
}

/// Keeps the declarations, and each function that has the name. If none has, its code is within its callers.
fn without_other_functions(assembly: &str, name: &str) -> String {
    let quoted = format!(" \"{name}\"");
    let named =
        assembly.lines().filter_map(|line| line.trim().strip_prefix("OpName ")?.strip_suffix(&quoted));
    let (ids, mut is_kept): (FxHashSet<&str>, _) = (named.collect(), true);
    let keeps = |line: &&str| {
        if let Some((id, _)) = line.split_once(" = OpFunction ").filter(|(id, _)| !id.contains('"')) {
            is_kept = ids.is_empty() || ids.contains(id.trim());
        }
        is_kept
    };
    assembly.split_inclusive('\n').filter(keeps).collect()
}

/// The `}` that closes the first `{` from a token on.
fn end_of_braces(tokens: &[Token], start: usize) -> usize {
    let mut depth = 0;
    let closes = |&position: &usize| {
        let symbol = tokens[position].symbol();
        depth += i32::from(symbol == sym::L_BRACE) - i32::from(symbol == sym::R_BRACE);
        symbol == sym::R_BRACE && depth <= 0
    };
    (start..tokens.len()).find(closes).unwrap_or(tokens.len())
}
