//! What an object has to know of the symbols that it shares with others.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spvc_backend::Changer;
use spvc_frontend::scope::cpp::Use;
use spvc_frontend::syntax::Symbol;
use spvc_frontend::types::Type;

use super::Linker;
use crate::queries::checking::Surroundings;
use crate::reflection::Program;

/// By the index of each variable that other units may have too, the initializers that change it.
pub(super) type Changers = BTreeMap<u32, Vec<Changer>>;

/// A use of each function and variable of C++, by its linkage name. Only a use has the declaration of an import.
pub(super) type Uses<'db> = FxHashMap<Symbol, &'db Use>;

impl<'db> Linker<'db> {
    /// The file scope as it is at the end of the unit.
    pub(super) fn surroundings(&self) -> Surroundings<'db> {
        Surroundings::new(self.db, self.unit, self.scope, u32::MAX)
    }

    pub(super) fn all_changers(&self) -> &Changers {
        self.changers.get_or_init(|| {
            let mut changers = Changers::new();
            let Some(program) = &self.scope.program else { return changers };
            for change in program.changes_at_start_up(&self.surroundings()) {
                if let Some(variable) = self.catalog.named(change.variable) {
                    changers.entry(variable).or_default().push(change.changer.map(|name| name.to_string()));
                }
            }
            changers
        })
    }

    fn use_of(&self, name: Symbol) -> Option<&'db Use> {
        self.scope.program.as_ref()?;
        let uses = self.uses.get_or_init(|| {
            let instances = self.catalog.instance_indices();
            let all = (0..self.scope.definitions.len() as u32).chain(instances);
            let uses = all.filter_map(|index| self.checked_at(index)).flat_map(|checked| &checked.uses);
            uses.map(|used| (used.linkage_name, used)).collect()
        });
        uses.get(&name).copied()
    }

    pub(super) fn alignment_of_import(&self, name: Symbol) -> Option<u64> {
        match self.scope.variable(name) {
            Some(variable) => Some(variable.alignment),
            _ => self.use_of(name)?.alignment(),
        }
    }

    /// The type of a function or a variable and, for an imported method, that of its object.
    pub(super) fn types_of(&self, name: &str) -> Vec<Type> {
        let symbol = Symbol::intern(name);
        let defined = self.checked(name).map(|checked| checked.header.ty);
        match defined.or_else(|| Some(self.scope.symbol(symbol)?.ty)) {
            Some(ty) => vec![ty],
            None => self.use_of(symbol).into_iter().flat_map(Use::types).collect(),
        }
    }
}
