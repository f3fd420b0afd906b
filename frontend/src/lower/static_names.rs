//! What a module calls the statics of a function. The linker knows those of C++ by these names.

use rustc_hash::FxHashMap;

use crate::dialect::Language;
use crate::mangle;
use crate::scope::Checked;
use crate::syntax::Symbol;
use crate::tree::Static;
use crate::types::{AddressSpace, Type};

/// One for each of the tree's statics.
pub(super) fn of(checked: &Checked) -> Vec<Option<String>> {
    let function = checked.header.linkage_name;
    let is_mangled = checked.dialect.language == Language::Cpp && checked.header.is_function();
    let mut counts: FxHashMap<Option<Symbol>, u32> = FxHashMap::default();
    let mut by_place = FxHashMap::default();
    let name_of = |object: &Static| match (object.name, object.ty.space()) {
        (name, space) if !is_mangled || space == Some(AddressSpace::Local) => {
            Some(format!("{function}.{}", name?))
        }
        (None, Some(AddressSpace::Constant)) => None,
        // The flag that says whether a static has been initialized stands at that one's token.
        (None, _)
            if object.ty.unqualified() == Type::BOOL
                && let Some(&guarded) = by_place.get(&object.at) =>
        {
            Some(mangle::guard_name(guarded).to_string())
        }
        (name, _) => {
            let ordinal = *counts.entry(name).and_modify(|count| *count += 1).or_default();
            let mangled = mangle::static_name(function, name, ordinal);
            by_place.entry(object.at).or_insert(mangled);
            Some(mangled.to_string())
        }
    };
    checked.tree.statics.iter().map(name_of).collect()
}
