//! The description of a linked module, from those of its inputs.

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_backend::LinkedKernel;

use super::host::Names;
use super::{Description, Kernel, Requirements, Storage, Struct, room_for};

/// `None` if a kernel comes from an input that has no description.
pub(crate) fn join(parts: &[&Description], module: &spvc_backend::Module) -> Option<Description> {
    // Only the whole tells what a kernel reaches, and for Vulkan where its arguments go.
    let requirements = Requirements::new(&module.requirements);

    let (mut names, mut structs, mut kernels) = (Names::default(), Vec::new(), FxHashMap::default());
    let linked: FxHashSet<&str> = module.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
    let mut shared: FxHashMap<Struct, String> = FxHashMap::default();
    for part in parts {
        // Two inputs may mean different structs by one name.
        let mut renamed: FxHashMap<&str, String> = FxHashMap::default();
        for original in &part.structs {
            let mut described = original.clone();
            for field in &mut described.fields {
                if let Storage::Struct(name) = &mut field.storage {
                    *name = renamed[name.as_str()].clone();
                }
            }
            let name = shared.entry(described).or_insert_with_key(|described| {
                let name = names.unique(described.name.clone());
                structs.push(Struct { name: name.clone(), ..described.clone() });
                name
            });
            renamed.insert(&original.name, name.clone());
        }
        for original in part.kernels.iter().filter(|kernel| linked.contains(kernel.name.as_str())) {
            let mut kernel = Kernel { requirements: requirements.clone(), vulkan: None, ..original.clone() };
            kernel.arguments.iter_mut().for_each(|argument| argument.vulkan = None);
            for name in kernel.arguments.iter_mut().filter_map(|argument| argument.r#struct.as_mut()) {
                *name = renamed[name.as_str()].clone();
            }
            kernels.insert(&original.name, kernel);
        }
    }
    let described = |linked: &LinkedKernel| {
        let kernel = kernels.remove(&linked.name)?;
        // It may call a kernel of another input.
        let local_memory = kernel.local_memory.max(room_for(linked.local_variables.iter().copied()));
        Some(Kernel { local_memory, ..kernel })
    };
    let kernels = module.kernels.iter().map(described).collect::<Option<_>>()?;
    let &&Description { version, address_bits, .. } = parts.first()?;
    Some(Description { version, address_bits, requirements, kernels, structs, vulkan: None })
}
