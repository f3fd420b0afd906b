//! Picks the copy of a variable whose initial value the program is to have.
//!
//! spvc runs the initializers of C++ while compiling, one unit at a time. So where several objects have a variable, each
//! has it as its own initializers left it.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::LinkageType;

use super::pool::Symbol;
use super::{Mention, ObjectError};

/// How the Itanium ABI begins the name of the flag that says whether a variable has been initialized.
pub(super) const GUARD: &str = "_ZGV";

/// The first definition of each name is the one that counts, so this gives it the right copy.
pub(super) fn choose(symbols: &mut [Symbol]) -> Vec<ObjectError> {
    let guards = symbols.iter().filter(|symbol| !symbol.is_marked && symbol.name.starts_with(GUARD));
    let guards: FxHashSet<String> = guards.map(|guard| guard.name.clone()).collect();
    let (mut firsts, mut errors) = (FxHashMap::default(), Vec::new());
    for index in 0..symbols.len() {
        if symbols[index].linkage == LinkageType::Import {
            continue;
        }
        let first = *firsts.entry(symbols[index].name.clone()).or_insert(index);
        let Ok([first, later]) = symbols.get_disjoint_mut([first, index]) else { continue };
        if !first.changers.iter().zip(&later.changers).all(|(a, b)| a.is_some() && a == b) {
            let name = &later.name;
            let message = format!(
                "initializers in two inputs change `{name}`, but each input's run on their own, while it is compiled"
            );
            let places = [(later.object, Mention::Definition), (first.object, Mention::Definition)];
            errors.push(ObjectError::about(name, message, places));
        }
        // clang leaves a variable with a guard zero, for a kernel that few hosts run.
        let has_better_value =
            later.is_marked && first.changers.is_empty() && guards.contains(&guard_of(&first.name));
        if later.changers.len() > first.changers.len() || has_better_value {
            std::mem::swap(&mut first.id, &mut later.id);
            std::mem::swap(&mut first.object, &mut later.object);
            std::mem::swap(&mut first.changers, &mut later.changers);
        }
    }
    errors
}

fn guard_of(variable: &str) -> String {
    match variable.strip_prefix("_Z") {
        Some(mangled) => format!("{GUARD}{mangled}"),
        None => format!("{GUARD}{}{variable}", variable.len()),
    }
}
