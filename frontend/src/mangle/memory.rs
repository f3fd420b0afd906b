//! What has been mangled before. The name of an instance of a class is long, and much else needs it.

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Component, Mangler};
use crate::interner::{SHARDS, current_per_thread};
use crate::syntax::Symbol;
use crate::types::{Arguments, Path};

/// No guard is held while mangling, which may come back here.
pub(crate) struct Manglings {
    type_names: DashMap<Path, Symbol, FxBuildHasher>,
    /// By the class, and by the [`Mangler::template`] of its member.
    prefixes: DashMap<(Path, Option<Arguments>), Prefix, FxBuildHasher>,
}

current_per_thread!(Manglings);

/// How the names of a class's members begin, and what they can then abbreviate.
struct Prefix {
    text: Box<str>,
    seen: FxHashMap<Component, u32>,
}

impl Default for Manglings {
    fn default() -> Self {
        Self {
            type_names: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            prefixes: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
        }
    }
}

/// What `mangle` gives, which is called once for each path.
pub(super) fn type_name(path: Path, mangle: impl FnOnce() -> Symbol) -> Symbol {
    Manglings::with(|Manglings { type_names, .. }| {
        let known = type_names.get(&path).map(|name| *name);
        known.unwrap_or_else(|| {
            let name = mangle();
            type_names.insert(path, name);
            name
        })
    })
}

impl Mangler {
    /// Writes a class as the first component of a name. `write` is called for the first of its members only.
    pub(super) fn first_prefix(&mut self, class: Path, write: impl FnOnce(&mut Self)) {
        Manglings::with(|Manglings { prefixes, .. }| {
            let (key, start) = ((class, self.template), self.text.len());
            if let Some(known) = prefixes.get(&key) {
                self.text += &known.text;
                return self.seen.clone_from(&known.seen);
            }
            write(self);
            prefixes.insert(key, Prefix { text: self.text[start..].into(), seen: self.seen.clone() });
        })
    }
}
