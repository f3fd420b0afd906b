//! Which edits a running application can follow. It has made its kernels and set their arguments, and its program's
//! variables hold values.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use spvc_db::{Argument, KernelInterface, Module, ProgramVariable};

use crate::compiler::Artifact;

/// What has changed that must not.
pub fn objection(old: &Artifact, new: &Artifact) -> Option<String> {
    let kernels: FxHashMap<&str, (&Module, &KernelInterface)> =
        interfaces(new).map(|(module, kernel)| (kernel.name.as_str(), (module, kernel))).collect();
    for (old_module, old) in interfaces(old) {
        let name = &old.name;
        let Some((new_module, new)) = kernels.get(name.as_str()) else {
            return Some(format!("the kernel `{name}` is gone"));
        };
        if !old.arguments.iter().map(shape).eq(new.arguments.iter().map(shape))
            || has_moved(&old.arguments, &new.arguments)
            || !old_module.agrees_on_structs(new_module)
        {
            return Some(format!("the parameters of `{name}` have changed"));
        }
        if old.reqd_work_group_size != new.reqd_work_group_size {
            return Some(format!("the required work-group size of `{name}` has changed"));
        }
    }
    let (old, new) = (variables(old), variables(new));
    let changed = old.symmetric_difference(&new).next()?;
    Some(format!("the program's variables have changed, in `{}`", changed.name))
}

fn interfaces(artifact: &Artifact) -> impl Iterator<Item = (&Module, &KernelInterface)> {
    artifact.modules.iter().flat_map(|module| module.interfaces().iter().map(move |kernel| (module, kernel)))
}

/// What an argument's value depends on. Its name and its qualifiers may change.
fn shape(argument: &Argument) -> impl PartialEq {
    (&argument.r#type, argument.size, &argument.address_space, &argument.access)
}

/// Whether a parameter's name is now that of another.
fn has_moved(old: &[Argument], new: &[Argument]) -> bool {
    old.iter().zip(new).any(|(was, is)| was.name != is.name && old.iter().any(|other| other.name == is.name))
}

fn variables(artifact: &Artifact) -> BTreeSet<ProgramVariable> {
    artifact
        .modules
        .iter()
        .filter(|module| module.has_variables())
        .flat_map(|module| module.variables())
        .collect()
}
